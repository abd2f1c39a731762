"""Gathers the names that a struct's fields may have. The compiler says which it really has."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from ascendc_lab.source.masking import closing_brackets

_STRUCT = re.compile(r"\b(?:struct|class)\b([\w\s:,<>()]{0,400}+)\{")
_ALIAS = re.compile(r"\busing\s+(\w+)\s*=([^;]{0,1000}+);|\btypedef\b([^;{]{0,1000}+);")
_WORD = re.compile(r"\b[A-Za-z_]\w*")
_NOT_A_NAME = re.compile(r"__attribute__\s*\(\(.*?\)\)|alignas\s*\(.*?\)|\bfinal\b", re.S)
_DECLARATOR = re.compile(r"(?<![\w:])([A-Za-z_]\w*+)\s*+(?=[;,\[={])")
_KEYWORDS = frozenset(
    "bool char const default delete double enum false final float int long noexcept nullptr "  # noqa: SIM905
    "operator override short signed struct class true typename union unsigned void".split()
)


def possible_fields(code: str, types: Iterable[str]) -> list[str]:
    """The data members of each struct that `types` name, and of the structs those use."""
    partners = closing_brackets(code)
    bodies: dict[str, list[tuple[int, int]]] = defaultdict(list)
    related: dict[str, list[str]] = defaultdict(list)
    for found in _STRUCT.finditer(code):
        if (closing := partners.get(found.end() - 1)) is not None:
            words = _WORD.findall(_NOT_A_NAME.sub(" ", found[1]))
            typedef_name = re.compile(r"\s*(\w+)\s*;").match(code, closing + 1)
            for name in [*words[:1], *(typedef_name.groups() if typedef_name else ())]:
                bodies[name].append((found.end(), closing))
                related[name] += words[1:]
    for alias, target, typedef in _ALIAS.findall(code):
        if words := _WORD.findall(f"{target} {alias} {typedef}"):
            related[words[-1]] += words[:-1]

    fields: dict[str, None] = {}
    waiting = [word for type_ in types for word in _WORD.findall(type_)]
    seen: set[str] = set()
    while waiting:
        name = waiting.pop()
        if name in seen or re.fullmatch(r"u?int\d+_t|size_t|half|bfloat16_t|__\w+", name):
            continue
        seen.add(name)
        waiting += related[name]
        for start, end in bodies[name]:
            for member in _data_members(code, start, end, partners):
                waiting += _WORD.findall(member)
                fields |= dict.fromkeys(_DECLARATOR.findall(member))
    return [name for name in fields if name not in _KEYWORDS]


def _data_members(code: str, start: int, end: int, partners: dict[int, int]) -> list[str]:
    """The declarations in a struct's body, without functions, initialisers and array sizes."""
    text = ""
    while found := re.compile(r"[(\[{]").search(code, start, end):
        text += code[start : found.start()]
        closing = partners.get(found.start(), end)
        if found[0] == "{" and re.search(r"\b(struct|union)\s*$", text[-40:]):
            text += ";" + "".join(_data_members(code, found.end(), closing, partners))
        elif found[0] == "{":
            text += ";"
        else:
            text += "(" if found[0] == "(" else "[]"
        start = closing + 1
    members = (re.sub(r"=[^,]*", "", member) for member in (text + code[start:end]).split(";"))
    members = (re.sub(r"(__attribute__|alignas)\s*\(|\b(public|private):", " ", m) for m in members)
    skipped = re.compile(r"\(|\b(static|using|typedef|friend|template|operator)\b")
    return [f"{member};" for member in members if not skipped.search(member)]
