"""Reads the JSON records that the emulator's runtime writes."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ascendc_lab.checking.summary import ArrayUse, BufferUse, InstructionCount, LaunchSummary
from ascendc_lab.checking.translation import render_text
from ascendc_lab.errors import LabError
from ascendc_lab.findings import Finding, Label

# Turns a file and line as the compiler knew them into the file, line and code the learner knows.
Locate = Callable[[str, int], Label]


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    launches: list[LaunchSummary] = field(default_factory=list)


def read_report(text: str, locate: Locate) -> Report:
    report = Report()
    # A program that was killed may leave its last record unfinished.
    for line in text.split("\n")[:-1]:
        try:
            record = json.loads(line)
            if record["record"] == "launch":
                report.launches.append(_launch(record, locate))
            else:
                report.findings.append(_finding(record, locate))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise LabError(
                "The emulator's report is damaged; the program probably wrote through a stray "
                "pointer."
            ) from error
    return report


def _primary_place(file: str, line: int, locate: Locate) -> Label:
    """The runtime knows a kernel by its opening brace, which says nothing on a line of its own."""
    place = locate(file, line)
    if place.code.strip() != "{":
        return place
    above = (locate(file, earlier) for earlier in range(line - 1, max(0, line - 8), -1))
    return next((head for head in above if "__global__" in head.code), place)


def _finding(record: dict[str, Any], locate: Locate) -> Finding:
    labels = []
    for label in record["labels"]:
        place = locate(label["file"], label["line"])
        labels.append(Label(place.file, place.line, place.code, render_text(label["text"])))
    primary = _primary_place(record["file"], record["line"], locate) if record["line"] else None
    return Finding(
        kind=record["kind"],
        severity=record["severity"],
        line=primary.line if primary else None,
        message=render_text(record["message"]),
        fix=render_text(record["fix"]),
        file=primary.file if primary else "",
        labels=(primary, *labels) if primary else tuple(labels),
        notes=tuple(render_text(note) for note in record["notes"]),
    )


def _launch(record: dict[str, Any], locate: Locate) -> LaunchSummary:
    def buffer(fields: dict[str, Any]) -> BufferUse:
        place = locate(fields["file"], fields["line"])
        fields.update(file=place.file, line=place.line)
        return BufferUse(**fields)

    def array(fields: dict[str, Any]) -> ArrayUse:
        fields.update({key: tuple(map(tuple, fields[key])) for key in ("written", "stores")})
        return ArrayUse(**fields)

    return LaunchSummary(
        kernel=record["kernel"],
        core_type=record["core_type"],
        blocks=record["blocks"],
        completed=record["completed"],
        writing_cores=record["writing_cores"],
        instructions=tuple(InstructionCount(**fields) for fields in record["instructions"]),
        buffers=tuple(map(buffer, record["buffers"])),
        arrays=tuple(map(array, record["arrays"])),
    )
