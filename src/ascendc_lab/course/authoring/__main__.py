"""python -m ascendc_lab.course.authoring [CHAPTER ...]"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import get_args

import ascendc_lab as lab
from ascendc_lab.course.authoring.build import build
from ascendc_lab.errors import LabError
from ascendc_lab.language import Language


def main() -> None:
    parser = argparse.ArgumentParser(description="Build and run chapters/ from lessons/.")
    parser.add_argument("chapters", nargs="*", type=int, help="chapter numbers; all by default")
    parser.add_argument("--language", choices=["en", "zh"], help="build only this one")
    arguments = parser.parse_args()
    sources = {int(path.name[:2]): path for path in Path.cwd().glob("lessons/[0-9][0-9]_*.md")}
    if not sources or set(arguments.chapters) - set(sources):
        parser.error(f"lessons/ in this folder holds the chapters {sorted(sources)}")
    try:
        # Builds the runtime here, so that its progress bar is in no notebook.
        lab.compile('#include "kernel_operator.h"\nint main() {}', backend="emulator")
        for number in arguments.chapters or sorted(sources):
            for language in [arguments.language] if arguments.language else get_args(Language):
                target = build(sources[number], language)
                size = target.stat().st_size // 1024
                print(f"{target.relative_to(Path.cwd())}: {size} KiB", flush=True)
    except LabError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
