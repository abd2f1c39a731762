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
from dataclasses import dataclass, field

from ascendc_lab.source.masking import Edit, apply_edits, code_of, without_comments

_TOKEN = re.compile(
    r"[{};]|\btemplate\s*+<|\bconstexpr\s++(?:explicit\s++)?(?P<constructor>\w++)\s*+\("
)
_NAMESPACE_HEAD = re.compile(r"\bnamespace\b|\bextern\s*+$")  # the "C" is blanked
_PARAMETERS = r"template\s*<(?P<parameters>[^<>;{}]*+)>"
_CLASS = re.compile(
    rf"{_PARAMETERS}\s*+(?:struct|class)\s+(?P<name>\w+)\s*(?:<(?P<arguments>[^;{{}}:]{{0,999}})>)?"
)
_FUNCTION = re.compile(
    rf"{_PARAMETERS}[^;{{}}]{{0,999}}?(?P<name>operator\s*\(\)|\b(?!operator\b|__)\w++)\s*+"
    r"(?:<(?P<arguments>[^<>;{}()]*+)>\s*+)?\("
)
# One parameter that is a value, as in `int32_t CORE_TYPE = g_coreType`.
_VALUE_PARAMETER = re.compile(r"\s*(?!class\b|typename\b)[\w:]+\s+(?P<name>\w+)\s*(?:=[^,]*)?")
_BARE_ARRAY = re.compile(r"(?:^|:)\s*+\w++\s++\w++\s*+\[[^\]]++\]\s*+$")
_CLASS_NAME = re.compile(r"\b(?:struct|class)\s+(\w+)[^<>=,]*$")


@dataclass
class _Body:
    """What stands between the braces of a class or a function."""

    head: str
    primaries: dict[str, re.Match[str]] = field(default_factory=dict)
    bare_arrays: list[int] = field(default_factory=list)  # where each declaration ends
    constructors: set[str] = field(default_factory=set)  # the constexpr ones

    def initialisers(self) -> list[Edit]:
        owner = self.constructors and _CLASS_NAME.search(self.head)
        is_constexpr = owner and owner[1] in self.constructors
        return [(end, end, "{}") for end in self.bare_arrays] if is_constexpr else []


def rewrite_member_specialisations(text: str) -> str:
    code = code_of(text)
    edits: set[Edit] = set()
    bodies: list[_Body | None] = []  # None stands for a namespace
    statement = 0
    for token in _TOKEN.finditer(code):
        body, at = bodies[-1] if bodies else None, token.start()
        if token[0] == "{":
            head = code[statement:at]
            bodies.append(None if _NAMESPACE_HEAD.search(head) else _Body(head))
        elif token[0] == "}":
            edits.update(body.initialisers() if body else ())
            del bodies[-1:]
        elif body and token[0] == ";":
            body.bare_arrays += [at] if _BARE_ARRAY.search(code[statement:at]) else []
        elif body and token["constructor"]:
            body.constructors.add(token["constructor"])
        elif body and (member := _CLASS.match(code, at) or _FUNCTION.match(code, at)):
            edits.update(_rewrite(member, body.primaries, text))
        if token[0] in "{};":
            statement = token.end()
    return apply_edits(text, edits)


def _rewrite(
    member: re.Match[str], primaries: dict[str, re.Match[str]], text: str
) -> Iterator[Edit]:
    if member["arguments"] is None:
        primaries[member["name"]] = member
    elif not member["parameters"].strip() and (primary := primaries.get(member["name"])):
        is_class = member.re is _CLASS
        yield from _as_partial(primary, member) if is_class else _as_overload(primary, member, text)


def _append(member: re.Match[str], part: str, addition: str) -> Edit:
    return member.end(part), member.end(part), addition


def _as_partial(primary: re.Match[str], special: re.Match[str]) -> Iterator[Edit]:
    yield _append(primary, "parameters", ", class = void")
    yield _append(special, "parameters", "class EmuUnused")
    yield _append(special, "arguments", ", EmuUnused")


def _as_overload(primary: re.Match[str], special: re.Match[str], text: str) -> Iterator[Edit]:
    parameter = _VALUE_PARAMETER.fullmatch(primary["parameters"])
    if parameter is None:
        return  # left for the compiler to refuse
    start, end = special.span("arguments")
    name, value = parameter["name"], _one_line(text[start:end])
    declaration = _one_line(text[slice(*primary.span("parameters"))])
    yield _append(primary, "parameters", f", std::enable_if_t<{name} != ({value}), int> = 0")
    yield _append(
        special, "parameters", f"{declaration}, std::enable_if_t<{name} == ({value}), int> = 0"
    )
    yield start - 1, end + 1, re.sub(r"[^\n]", " ", text[start - 1 : end + 1])


def _one_line(text: str) -> str:
    return " ".join(without_comments(text).split())
