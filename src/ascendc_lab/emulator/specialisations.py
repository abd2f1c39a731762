"""Rewrites explicit specialisations inside a class, which bisheng accepts and g++ does not.

CATLASS writes every kernel that way, once for each core type. A member function's specialisations
become overloads that exclude one another; a member class's become partial specialisations. Text is
only inserted or blanked within lines, so line numbers stay as they are.

CATLASS also fills member arrays in the bodies of constexpr constructors, which g++ takes only from
C++20 on. Such an array gets an empty initialiser.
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
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/|^#[^\n]*", re.DOTALL | re.MULTILINE)
_BARE_ARRAY = re.compile(r"(?:^|:)\s*\w+\s+\w+\s*\[[^\]]+\]\s*$")
_CLASS_NAME = re.compile(r"\b(?:struct|class)\s+(\w+)[^<>=,]*$")

_Edit = tuple[int, int, str]
_Scope = tuple[int, int]  # where its head starts, and its opening brace


def rewrite_member_specialisations(text: str) -> str:
    edits: set[_Edit] = set()
    primaries: dict[tuple[_Scope, str], re.Match[str]] = {}
    for scope, statement, start in _members(text):
        if text[start] == ";":
            if _is_bare_array(text, scope, statement, start):
                edits.add((start, start, "{}"))
            continue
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


def _members(text: str) -> Iterator[tuple[_Scope, int, int]]:
    """Yields each `template` and `;` outside namespace scope, with where its statement starts."""
    scopes: list[_Scope | None] = [None]  # None stands for a namespace
    statement = 0
    for token in _TOKEN.finditer(text):
        if token["skipped"]:
            continue
        if token[0] == "{":
            is_namespace = _NAMESPACE_HEAD.search(text, statement, token.start())
            scopes.append(None if is_namespace else (statement, token.start()))
        elif token[0] == "}":
            scopes = scopes[:-1] or [None]
        elif (scope := scopes[-1]) is not None:
            yield scope, statement, token.start()
        if not token[0].startswith("template"):
            statement = token.end()


def _is_bare_array(text: str, scope: _Scope, start: int, end: int) -> bool:
    """Whether the statement declares an array in a class that has a constexpr constructor."""
    if not _BARE_ARRAY.search(_COMMENT.sub("", text[start:end])):
        return False
    owner = _CLASS_NAME.search(_COMMENT.sub("", text[slice(*scope)]))
    constructor = owner and re.compile(rf"\bconstexpr\s+(?:explicit\s+)?{owner[1]}\s*\(")
    return bool(constructor and constructor.search(text, scope[1]))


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
