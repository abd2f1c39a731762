"""Source listings, edits, folder trees and tables as notebook output."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path
from textwrap import dedent

from IPython.display import display

from ascendc_lab.errors import LabError
from ascendc_lab.language import localized

_LANGUAGES = {".py": "python", ".sh": "bash", ".json": "json", ".txt": "cmake", ".md": "markdown"}
_DIFF_BACKGROUNDS = {"-": "#d6454528", "+": "#2e9e6b28"}


def excerpt(text: str, first: str = "", last: str = "") -> str:
    """From the first line that holds `first` through the next that holds `last`.

    A `last` of "}" or "};" means the brace that stands alone at the first line's indentation.
    """
    lines = text.splitlines()
    start = next((at for at, line in enumerate(lines) if first in line), None)
    if start is None:
        raise LabError(f"No line holds {first!r}.")
    if not last:
        return dedent("\n".join(lines[start:]))
    indent = lines[start].removesuffix(lines[start].lstrip())
    for at, line in enumerate(lines[start:], start):
        if line == indent + last if last in ("}", "};") else last in line:
            return dedent("\n".join(lines[start : at + 1]))
    raise LabError(f"No line after {first!r} holds {last!r}.")


def show(path: str | Path, first: str = "", last: str = "") -> None:
    """Displays a file with highlighting, or the part of it that `first` and `last` mark."""
    text = excerpt(Path(path).read_text(encoding="utf-8-sig"), first, last)
    fenced = f"````{_LANGUAGES.get(Path(path).suffix, 'cpp')}\n{text}\n````"
    display({"text/markdown": fenced, "text/plain": f"<{Path(path).name}>"}, raw=True)


def edited(source: str | Path, *changes: tuple[str, str]) -> str:
    """`source` with each (old, new) applied; displays the lines that change."""
    before = source.read_text(encoding="utf-8-sig") if isinstance(source, Path) else source
    after = before
    for old, new in changes:
        if (count := after.count(old)) != 1:
            raise LabError(
                localized(
                    f"The text to replace must occur once, but {old!r} occurs {count} times.",
                    f"被替换的文本必须恰好出现一次，但 {old!r} 出现了 {count} 次。",
                )
            )
        after = after.replace(old, new)
    difference = difflib.unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm="")
    rows = [row for row in list(difference)[2:] if row[0] in _DIFF_BACKGROUNDS]
    rows = [f"{row[0]} {row[1:].strip()}" for row in rows]
    painted = "".join(
        f'<div style="background:{_DIFF_BACKGROUNDS[row[0]]};padding:1px 8px">{escape(row)}</div>'
        for row in rows
    )
    if rows:
        html = f'<pre class="mathjax_ignore" style="font-family:monospace">{painted}</pre>'
        display({"text/html": html, "text/plain": "\n".join(rows)}, raw=True)
    return after


def tree(folder: str | Path, *, skip: Sequence[str] = ()) -> None:
    """Prints the files below `folder`, leaving out hidden ones and the names in `skip`."""

    def rows(parent: Path, margin: str) -> Iterator[str]:
        entries = [
            entry
            for entry in sorted(parent.iterdir())
            if entry.name not in (*skip, "__pycache__") and not entry.name.startswith(".")
        ]
        for entry in entries:
            branch, below = ("└── ", "    ") if entry == entries[-1] else ("├── ", "│   ")
            yield margin + branch + entry.name + ("/" if entry.is_dir() else "")
            if entry.is_dir() and not entry.is_symlink():
                yield from rows(entry, margin + below)

    print(f"{Path(folder).name}/", *rows(Path(folder), ""), sep="\n")


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Displays rows as a table. Format numbers first: nbval compares the text."""
    cells = [[str(value) for value in row] for row in rows]
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join(
        "<tr>" + "".join(f"<td>{escape(value)}</td>" for value in row) + "</tr>" for row in cells
    )
    html = (
        f'<table class="mathjax_ignore"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    )
    text = "\n".join(" | ".join(row) for row in [list(headings), *cells])
    display({"text/html": html, "text/plain": text}, raw=True)
