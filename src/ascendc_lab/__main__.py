"""`python -m ascendc_lab` is the `ascendc-lab` command."""

import sys

from ascendc_lab.cli import main

sys.exit(main())
