"""Options that `grade` and `exercises` share."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from pathlib import Path


def add_own_exercises(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--exercises",
        action="append",
        default=[],
        type=Path,
        metavar="DIR",
        help="a folder of your own exercises",
    )


def at_least(least: int) -> Callable[[str], int]:
    def integer(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be at least {least}")
        return int(text)

    return integer
