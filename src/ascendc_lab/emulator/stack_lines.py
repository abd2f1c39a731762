"""Turns the addresses of a stack into lines of the learner's source."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from ascendc_lab import limits
from ascendc_lab.checking.report import Locate
from ascendc_lab.emulator.libraries import runtime_library
from ascendc_lab.errors import LabError
from ascendc_lab.findings import Label
from ascendc_lab.toolchain import cache
from ascendc_lab.toolchain.compiler import find_compiler
from ascendc_lab.toolchain.processes import Access, run_child
from ascendc_lab.toolchain.target import Binary, Target

_PLACE = re.compile(r"^(.+):([1-9]\d*)(?: \(discriminator \d+\))?$", re.MULTILINE)


def learners_lines(
    binary: Binary, locate_loaded: Locate | None, stack: Sequence[tuple[str, int]]
) -> list[Label]:
    """Innermost first, and each line once. Empty where the compiler has no addr2line."""
    builds, runtime = cache.cache_folder().resolve(), runtime_library().resolve()
    places: list[tuple[str, int]] = []
    for name, frames in groupby(stack, key=lambda frame: frame[0]):
        file = Path(name or binary.path).resolve()
        # The runtime's own frames would only cost time.
        if file.is_relative_to(builds) and file != runtime:
            places += _look_up(file, [address for _, address in frames])
    labels = (_label(binary.target, locate_loaded, *place) for place in dict.fromkeys(places))
    return [label for label in labels if label.code]


def _look_up(file: Path, addresses: Sequence[int]) -> Iterator[tuple[str, int]]:
    command = [
        find_compiler().tool("addr2line"),
        "--inlines",
        "-e",
        str(file),
        *map(hex, addresses),
    ]
    try:
        access = Access("compiler", read=(file,))
        printed = run_child(command, timeout=limits.COMPILE_SECONDS, access=access).stdout
    except LabError:
        return
    yield from ((name, int(line)) for name, line in _PLACE.findall(printed))


def _label(target: Target, locate_loaded: Locate | None, file: str, line: int) -> Label:
    label = target.locate(target.name_in_line_table(file), line)
    return locate_loaded(file, line) if locate_loaded and not label.code else label
