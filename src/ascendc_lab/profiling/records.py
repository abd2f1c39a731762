"""The parts of a profile. Times are in microseconds, and None means that a file does not say."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path, PurePosixPath
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ascendc_lab.errors import LabError

Source = Literal["modelled", "simulated", "measured"]

# In the order of the runtime's Pipe, with msProf's name for each.
PIPE_COLUMNS = {
    "S": "scalar",
    "V": "vec",
    "M": "cube",
    "MTE1": "mte1",
    "MTE2": "mte2",
    "MTE3": "mte3",
    "FIX": "fixpipe",
}
PIPES = tuple(PIPE_COLUMNS)
# In the order that data flows through them.
UNIT_PIPES = {"aic": ("S", "MTE2", "MTE1", "M", "FIX", "MTE3"), "aiv": ("S", "MTE2", "V", "MTE3")}

# The runtime's timing::Event has the same layout.
EVENT = np.dtype(
    [("start", "f8"), ("end", "f8"), ("label", "u4"), ("core", "u2"), ("pipe", "u1"), ("wait", "?")]
)


class ProfileError(LabError):
    """A profile could not be read, or lacks what was asked of it."""


def require_numbers(**options: object) -> None:
    """Each option is None or a finite number."""
    for name, value in options.items():
        if value is not None and not (isinstance(value, Real) and math.isfinite(value)):
            raise ProfileError(f"{name} must be a finite number, not {value!r}.")


def name_after(folder: Path) -> str:
    """For files that name no kernel. An unpacked archive's names may not be UTF-8."""
    return os.fsencode(folder.resolve().name).decode(errors="replace")


def pipe_key(unit: str, pipe: str) -> str:
    """Such as "aiv_mte2", from "aiv" and "MTE2"."""
    return f"{unit}_{PIPE_COLUMNS[pipe]}"


PIPE_OF_KEY = {pipe_key(unit, pipe): pipe for unit, pipes in UNIT_PIPES.items() for pipe in pipes}


def core_name(unit: str, index: int) -> str:
    return f"{unit.upper()} {index}"


@dataclass
class CoreTime:
    name: str  # such as "AIV 3"
    unit: str  # "aic" or "aiv"
    time_us: float | None
    busy_us: dict[str, float]  # by pipe key


@dataclass
class Operation:
    """One operation at one line of source, totalled over all cores."""

    name: str
    pipe: str = ""
    file: str = ""
    line: int = 0
    instruction: str = ""  # where `name` is an API that issues several
    unit: str = ""  # "aic", "aiv", or empty for both
    count: int = 0
    time_us: float = 0.0
    gm_bytes: int = 0
    elements: int = 0
    conflict_us: float = 0.0

    @property
    def file_name(self) -> str:
        return PurePosixPath(self.file).name


@dataclass
class Totals:
    """What all the cores did together."""

    gm_bytes: float | None = None  # copied to or from global memory
    hbm_bytes: float | None = None  # of those, what L2 did not absorb
    ragged_bytes: float | None = None  # moved only because rows were not aligned
    copies: float | None = None
    conflict_us: float | None = None
    operations: dict[str, float] = field(default_factory=dict)  # by unit
    arithmetic_cycles: dict[str, float] = field(default_factory=dict)  # of one core, at its peak


@dataclass
class Trace:
    """Bars on a timeline. `label` indexes the profile's operations, and `core` indexes `cores`."""

    events: NDArray[np.void]
    cores: list[str]
    is_complete: bool = True

    def lane(self, core: str, pipe: str) -> NDArray[np.void]:
        """The events of one pipe of one core, by start."""
        events = self.events
        chosen: NDArray[np.void] = events[
            (events["core"] == self.cores.index(core)) & (events["pipe"] == PIPES.index(pipe))
        ]
        return chosen.take(np.argsort(chosen["start"], kind="stable"))


def merged(events: NDArray[np.void]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The starts and ends of the stretches that `events`, sorted by start, cover."""
    if not len(events):
        return np.empty(0), np.empty(0)
    reach = np.maximum.accumulate(events["end"])
    opens = np.r_[True, events["start"][1:] > reach[:-1]]
    return events["start"][opens], reach[np.r_[opens[1:], True]]
