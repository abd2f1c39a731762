"""Finds the definitions of `__global__` functions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from ascendc_lab.source.masking import (
    Span,
    closing_brackets,
    skip_space_back,
    skip_template_arguments_back,
    skip_word_back,
    split_list,
)

_STRUCTURE = re.compile(
    r"[{};]|\b__global__\b|\b(?P<namespace>(?:inline\s++)?namespace\b[\w\s:]{0,200}+)\{"
)
_ATTRIBUTE = re.compile(r"__\w+__|alignas")
_DECORATION = re.compile(
    r"\[\[[^][]*+\]\]|__attribute__\s*\(\(.{0,200}?\)\)|\b__kfc_workspace__\b", re.S
)
_QUALIFIER = re.compile(r"\b(?:const|volatile|struct|class|enum|typename|__restrict|__\w+__)\b")
_TYPE_WORDS = {"bool", "char", "double", "float", "int", "long", "short", "signed", "unsigned"}
_LONGEST_HEAD = 4000


@dataclass(frozen=True)
class Parameter:
    name: str  # made up when the source gives none
    type: str
    is_pack: bool = False
    is_system_workspace: bool = False
    name_missing_at: int | None = None
    read_as: str | None = None  # the type that the kernel casts this pointer to


@dataclass(frozen=True)
class TemplateParameter:
    name: str
    is_type: bool
    is_optional: bool


@dataclass(frozen=True)
class KernelDefinition:
    name: str
    namespaces: tuple[str, ...]  # each as it was opened, such as "inline namespace v1"
    head: str  # everything before the name
    template: str | None  # what stands inside `template <...>`
    parameters: tuple[Parameter, ...]
    start: int  # of `__global__`
    body: Span

    @property
    def scope(self) -> str:
        names = (opening.partition("namespace")[2].strip() for opening in self.namespaces)
        return "".join(f"{name}::" for name in names if name)

    @property
    def template_parameters(self) -> list[TemplateParameter]:
        items = [(self.template or "")[start:end] for start, end in split_list(self.template or "")]
        return [
            TemplateParameter(
                name=["", *re.findall(r"\w+", item.partition("=")[0])][-1],
                is_type=re.match(r"\s*(typename|class)\b", item) is not None,
                is_optional="=" in item or "..." in item,
            )
            for item in items
        ]


@lru_cache(maxsize=4)  # one build asks about the same text several times
def find_kernels(code: str) -> tuple[KernelDefinition, ...]:
    """What is not well formed is left out, for the compiler to explain."""
    if "__global__" not in code:
        return ()
    partners = closing_brackets(code)
    kernels: list[KernelDefinition] = []
    scopes: list[str | None] = []
    statement = 0
    is_examined = False
    for found in _STRUCTURE.finditer(code):
        if found[0] == "__global__":
            if not is_examined and (not kernels or found.start() > kernels[-1].body[1]):
                namespaces = tuple(scope for scope in scopes if scope)
                kernels += _definition(code, statement, found.end(), namespaces, partners)
            is_examined = True
            continue
        statement, is_examined = found.end(), False
        if found[0] == "}":
            del scopes[-1:]
        elif found[0] != ";":
            scopes.append(found["namespace"])
    return tuple(kernels)


def has_main(code: str) -> bool:
    return re.search(r"\b(?:int|int32_t|auto)\s+main\s*\(", code) is not None


def _definition(
    code: str, start: int, at: int, namespaces: tuple[str, ...], partners: Mapping[int, int]
) -> Iterator[KernelDefinition]:
    qualifier, limit = at - len("__global__"), at + _LONGEST_HEAD
    while (found := re.compile(r"[(;{}]").search(code, at, limit)) and found.start() in partners:
        opening, closing = found.start(), partners[found.start()]
        end = skip_template_arguments_back(code, skip_space_back(code, opening))
        end = skip_space_back(code, end)
        name = code[skip_word_back(code, end) : end]
        if found[0] != "(" or not name:
            return
        if _ATTRIBUTE.fullmatch(name):
            at = closing
            continue
        brace = re.compile(r"[^;{}]{0,200}+\{").match(code, closing)
        if brace and brace.end() - 1 in partners:
            head = code[start : end - len(name)]
            body = (brace.end(), partners[brace.end() - 1])
            parameters = tuple(_parameters(code, opening + 1, closing, body))
            yield KernelDefinition(
                name, namespaces, head, _template(head), parameters, qualifier, body
            )
        return


def _template(head: str) -> str | None:
    opening = re.search(r"\btemplate\s*<", head)
    if not opening:
        return None
    closing = head.rfind(">")
    return " ".join(head[opening.end() : closing].split())


def _parameters(code: str, start: int, end: int, body: Span) -> Iterator[Parameter]:
    if code[start:end].strip() == "void":
        return
    for position, (first, last) in enumerate(split_list(code, start, end), 1):
        declared = code[first:last].partition("=")[0]
        text = " ".join(_DECORATION.sub(" ", declared).split())
        stars = ""
        if text.endswith("]"):
            text, stars = text.partition("[")[0].rstrip(), "*"
        cut = skip_word_back(text, len(text))
        name, type_ = text[cut:], text[:cut].rstrip()
        is_named = (
            name
            and name not in _TYPE_WORDS
            and not _QUALIFIER.fullmatch(name)
            and not type_.endswith("::")
            and _QUALIFIER.sub("", type_).strip()
        )
        yield Parameter(
            name=name if is_named else f"parameter_{position}",
            type=(type_ if is_named else text) + stars,
            is_pack="..." in text,
            is_system_workspace="__kfc_workspace__" in declared,
            name_missing_at=None if is_named else first + len(declared.partition("[")[0]),
            read_as=_read_as(name, code, body) if is_named else None,
        )


def _read_as(name: str, code: str, body: Span) -> str | None:
    patterns = [
        rf"__gm__\s++(?:const\s++)?([\w:]++)\s*+\*\s*+(?:>\s*+\(|\)\s*+\(?)\s*+{name}\b",
        rf"GET_TILING_DATA_WITH_STRUCT\s*+\(\s*+([\w:]++)\s*+,\s*+\w++\s*+,\s*+{name}\b",
    ]
    if re.compile(rf"GET_TILING_DATA\s*+\(\s*+\w++\s*+,\s*+{name}\b").search(code, *body):
        patterns.append(r"REGISTER_TILING_DEFAULT\s*+\(\s*+([\w:]++)")
    found = re.compile("|".join(patterns)).search(code, *body)
    return found[found.lastindex or 0] if found else None
