"""Runs one stand-in: `python -m ascendc_lab.standins bisheng ARGS`."""

import signal
import sys
from importlib import import_module

from ascendc_lab.errors import LabError
from ascendc_lab.locale.argparse_phrases import argparse_translated
from ascendc_lab.standins.embedded import announce


@argparse_translated()
def main(name: str, *words: str) -> int:
    announce(name)
    try:
        return int(import_module(f"ascendc_lab.standins.{name.replace('-', '_')}").run(words))
    except (LabError, OSError) as error:
        print(f"{name}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


sys.exit(main(*sys.argv[1:]))
