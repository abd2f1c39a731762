"""Follows a source's includes through the learner's own folders."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ascendc_lab.errors import LabError
from ascendc_lab.source.masking import without_comments
from ascendc_lab.source.text import Source, read_source_file

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>)', re.MULTILINE)
COMPUTED_INCLUDE = re.compile(r"^[ \t]*#[ \t]*include[ \t]+\w", re.MULTILINE)


def included_files(source: Source, include_dirs: Sequence[Path]) -> dict[Path, str]:
    """The text of each header that may be read, whatever `#if` it stands under."""
    headers: dict[Path, str] = {}
    waiting = [(source.text, source.folder)]
    while waiting:
        text, folder = waiting.pop()
        for quoted, angled in _INCLUDE.findall(without_comments(text)):
            folders = [folder, *include_dirs] if quoted and folder else include_dirs
            # A header that cannot be read is the compiler's to report.
            with suppress(OSError, ValueError, LabError):
                candidates = (place / (quoted or angled) for place in folders)
                path = next((path.resolve() for path in candidates if path.is_file()), None)
                if path and path not in headers:
                    headers[path] = read_source_file(path)
                    waiting.append((headers[path], path.parent))
    return headers
