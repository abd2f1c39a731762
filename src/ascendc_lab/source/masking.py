"""Blanks what is not code, keeping every offset, so that patterns can search the rest."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

Span = tuple[int, int]
Edit = tuple[int, int, str]  # a span, and what replaces it

_NOT_CODE = re.compile(
    r"""//(?:\\\n|[^\n])*+
      | /\*.*?(?:\*/|\Z)
      | R"(?P<delimiter>[^\s()\\]{0,16})\(.*?(?:\)(?P=delimiter)"|\Z)
      | "(?:\\.|[^"\\\n])*+"?
      | (?P<number>\b\d\w*+(?:'\w++)++)
      | '(?:\\.|[^'\\\n])*+'?""",
    re.DOTALL | re.VERBOSE,
)
DIRECTIVE = re.compile(r"^[ \t]*+#(?:\\\n|[^\n])*+", re.MULTILINE)
DEFINITION = re.compile(r"^[ \t]*+#\s*+define\s++(\w++)((?:\\\n|[^\n])*+)", re.MULTILINE)
_CONDITIONAL = re.compile(r"^[ \t]*+#[ \t]*+(if|endif)", re.MULTILINE)
_BRACKET = re.compile(r"[()\[\]{}]")


def blank(match: re.Match[str]) -> str:
    return "\n".join(" " * len(line) for line in match[0].split("\n"))


def without_comments(text: str) -> str:
    return _NOT_CODE.sub(lambda found: blank(found) if found[0][0] == "/" else found[0], text)


def without_literals(text: str) -> str:
    """No comments, strings or characters."""
    return _NOT_CODE.sub(lambda found: found["number"] or blank(found), text)


def code_of(text: str) -> str:
    """No comments, strings, characters or preprocessor lines."""
    return DIRECTIVE.sub(blank, without_literals(text))


def conditional_spans(code: str) -> Iterator[Span]:
    """From each outermost `#if` to its `#endif`, in text without literals."""
    depth = start = 0
    for found in _CONDITIONAL.finditer(code):
        if found[1] == "if":
            start = start if depth else found.start()
            depth += 1
        elif depth and not (depth := depth - 1):
            yield start, found.end()
    if depth:
        yield start, len(code)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """An edit that overlaps an earlier one is dropped."""
    pieces = []
    done = 0
    for start, end, replacement in sorted(edits):
        if start >= done:
            pieces += [text[done:start], replacement]
            done = end
    return "".join([*pieces, text[done:]])


def closing_brackets(code: str) -> dict[int, int]:
    """Maps the offset of each (, [ and { that is closed to the offset of its partner."""
    partners = {}
    open_at: dict[str, list[int]] = {"(": [], "[": [], "{": []}
    for found in _BRACKET.finditer(code):
        if found[0] in open_at:
            open_at[found[0]].append(found.start())
        elif waiting := open_at["([{"[")]}".index(found[0])]]:
            partners[waiting.pop()] = found.start()
    return partners


def split_list(code: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """The items between the commas of a parameter list."""
    end = len(code) if end is None else end
    brackets = angles = 0
    for found in re.compile(r"<<|<=|>=|->|[][(){}<>,]").finditer(code, start, end):
        mark = found[0]
        brackets += (mark in ("(", "[", "{")) - (mark in (")", "]", "}"))
        if brackets:
            continue
        angles = max(0, angles + (mark == "<") - (mark == ">"))
        if mark == "," and not angles:
            yield start, found.start()
            start = found.end()
    if code[start:end].strip():
        yield start, end


def skip_space_back(code: str, end: int) -> int:
    while end and code[end - 1].isspace():
        end -= 1
    return end


def skip_word_back(code: str, end: int) -> int:
    while end and (code[end - 1].isalnum() or code[end - 1] == "_"):
        end -= 1
    return end


def skip_template_arguments_back(code: str, end: int) -> int:
    """Where the `<...>` that ends at `end` starts; `end` if there is none."""
    if code[end - 1 : end] != ">":
        return end
    brackets = angles = 0
    for at in range(end - 1, max(-1, end - 10_000), -1):
        mark = code[at]
        brackets += (mark in ")]}") - (mark in "([{")
        if brackets < 0 or mark == ";":
            break
        if not brackets:
            angles += (mark == ">") - (mark == "<")
            if not angles:
                return at
    return end
