"""Rewrites explicit specialisations inside a class, which bisheng accepts and g++ does not.

CATLASS writes every kernel that way, once for each core type. A member function's specialisations
become overloads that exclude one another; a member class's become partial specialisations. Text is
only inserted or blanked within lines, so line numbers stay as they are.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

_TOKEN = re.compile(
    r"""(?P<skipped> //[^\n]* | /\*.*?\*/ | "(?:\\.|[^"\\\n])*" | (?<!\w)'(?:\\.|[^'\\\n])*')
      | [{};] | \btemplate\s*<""",
    re.VERBOSE | re.DOTALL,
)
_NAMESPACE_HEAD = re.compile(r'\bnamespace\b|\bextern\s*"C(\+\+)?"\s*$')
_PARAMETERS = r"template\s*<(?P<parameters>[^<>;{}]*)>"
_LINE_MARKERS = r"(?:\s|^\#[^\n]*)*"
_CLASS = re.compile(
    rf"{_PARAMETERS}{_LINE_MARKERS}(?:struct|class)\s+(?P<name>\w+)\s*(?:<(?P<arguments>[^;{{}}:]*)>)?",
    re.MULTILINE,
)
_FUNCTION = re.compile(
    rf"{_PARAMETERS}[^;{{}}]*?(?P<name>operator\s*\(\)|\b(?!operator\b|__)\w+)\s*"
    r"(?:<(?P<arguments>[^<>;{}()]*)>\s*)?\("
)
# One parameter that is a value, as in `int32_t CORE_TYPE = g_coreType`.
_VALUE_PARAMETER = re.compile(r"\s*(?!class\b|typename\b)[\w:]+\s+(?P<name>\w+)\s*(?:=[^,]*)?")

_Edit = tuple[int, int, str]


def rewrite_member_specialisations(text: str) -> str:
    edits: set[_Edit] = set()
    primaries: dict[tuple[int, str], re.Match[str]] = {}
    for scope, start in _member_templates(text):
        member = _CLASS.match(text, start) or _FUNCTION.match(text, start)
        if member is None:
            continue
        key = scope, member["name"]
        if member["arguments"] is None:
            primaries[key] = member
        elif not member["parameters"].strip() and key in primaries:
            rewrite = _as_partial if member.re is _CLASS else _as_overload
            edits.update(rewrite(primaries[key], member))
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


def _member_templates(text: str) -> Iterator[tuple[int, int]]:
    """Yields where each member template's class opens, and where the template starts."""
    scopes: list[int | None] = [None]  # None stands for a namespace
    statement = 0
    for token in _TOKEN.finditer(text):
        if token["skipped"]:
            continue
        if token[0].startswith("template"):
            if (scope := scopes[-1]) is not None:
                yield scope, token.start()
            continue
        if token[0] == "{":
            is_namespace = _NAMESPACE_HEAD.search(text, statement, token.start())
            scopes.append(None if is_namespace else token.start())
        elif token[0] == "}" and len(scopes) > 1:
            scopes.pop()
        statement = token.end()


def _append(member: re.Match[str], part: str, addition: str) -> _Edit:
    return member.end(part), member.end(part), addition


def _as_partial(primary: re.Match[str], special: re.Match[str]) -> Iterator[_Edit]:
    yield _append(primary, "parameters", ", class = void")
    yield _append(special, "parameters", "class EmuUnused")
    yield _append(special, "arguments", ", EmuUnused")


def _as_overload(primary: re.Match[str], special: re.Match[str]) -> Iterator[_Edit]:
    parameter = _VALUE_PARAMETER.fullmatch(primary["parameters"])
    if parameter is None:
        return  # left for the compiler to refuse
    name, value = parameter["name"], " ".join(special["arguments"].split())
    declaration = " ".join(primary["parameters"].split())
    yield _append(primary, "parameters", f", std::enable_if_t<{name} != ({value}), int> = 0")
    yield _append(
        special, "parameters", f"{declaration}, std::enable_if_t<{name} == ({value}), int> = 0"
    )
    start, end = special.span("arguments")
    yield start - 1, end + 1, re.sub(r"[^\n]", " ", special.string[start - 1 : end + 1])
