"""Joins wrapped lines of Chinese Markdown, where a line break would be rendered as a space."""

from __future__ import annotations

import re

_CHARACTER = re.compile(r"[\u4e00-\u9fff]")
_PUNCTUATION = re.compile(r"[\u3000-\u303f\uff00-\uffef“”…]")
_MARGIN = re.compile(r"(> ?)? *")
_OWN_LINE = re.compile(r"$|[#|<]|```|\$\$|@include")
_LIST_ITEM = re.compile(r"(?:[-*]|\d+\.) ")
_CLOSING_MARKUP = re.compile(r"(?:\*|\]\([^)]*\))+$")


def unwrapped(markdown: str) -> str:
    lines: list[str] = []
    in_listing = False
    previous = ""
    for line in markdown.split("\n"):
        text = _MARGIN.sub("", line, count=1)
        in_listing ^= text.startswith("```")
        opens_quote = line.startswith(">") and not (lines and lines[-1].startswith(">"))
        if not in_listing and not opens_quote and _runs_on(previous, text):
            lines[-1] += text
        else:
            lines.append(line)
        previous = text
    return "\n".join(lines)


def _runs_on(before: str, after: str) -> bool:
    """Whether two lines are of one paragraph, and no space belongs between them."""
    if _OWN_LINE.match(before) or _OWN_LINE.match(after) or _LIST_ITEM.match(after):
        return False
    last, first = _CLOSING_MARKUP.sub("", before)[-1:], after.lstrip("*[")[:1]
    if _PUNCTUATION.match(last):
        return not before.endswith("*")  # bold that ends in punctuation needs the space
    if _PUNCTUATION.match(first):
        return not after.startswith("*")
    return bool(_CHARACTER.match(last) and _CHARACTER.match(first))
