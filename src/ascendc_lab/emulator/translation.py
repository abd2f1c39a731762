"""Rewrites launches and kernel openings as C++, keeping every line number."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ascendc_lab.emulator.core_types import MIX, declared_core_type
from ascendc_lab.source.includes import COMPUTED_INCLUDE
from ascendc_lab.source.kernels import KernelDefinition, find_kernels
from ascendc_lab.source.launches import find_launches
from ascendc_lab.source.masking import (
    DEFINITION,
    DIRECTIVE,
    Edit,
    apply_edits,
    blank,
    code_of,
    conditional_spans,
    without_literals,
)

_EXECUTION_SPACE = re.compile(r"\[\s*(?:host\s*,\s*aicore|aicore\s*,\s*host|aicore)\s*\]")
_TO_TRANSLATE = re.compile(
    rf"<<<|\b__global__\b|\bKERNEL_TASK_TYPE_DEFAULT\b|{_EXECUTION_SPACE.pattern}"
)
_CORE_TYPE = re.compile(r"\b(?:__global__|__vector__|__cube__|__mix__|KERNEL_TASK_TYPE_DEFAULT)\b")
_OPENS_NAMESPACE = re.compile(r"\bnamespace\b[^;{]*\{")
_COMPUTED_TYPE = re.compile(
    r"__mix__\s*\((?![\d\s,]*\))|KERNEL_TASK_TYPE_DEFAULT\s*\((?!\s*KERNEL_TYPE_\w+\s*\))"
)
_RETURNS_A_VALUE = re.compile(r"\b(?:bool|int|float|double|half|u?int\d+_t)\s*$")
_MUST_BE_VOID = 'static_assert(false, "a kernel returns void; store results in global memory");'
_NO_SUCH_MIX = 'static_assert(false, "__mix__ takes (1, 2), (1, 1), (1, 0) or (0, 1)");'


@dataclass(frozen=True)
class Translation:
    text: str
    core_types: frozenset[str]


def needs_preprocessing(
    text: str, headers: Iterable[str], defines: Mapping[str, str] | None = None
) -> bool:
    """True when a header, a macro or an `#if` has a say in a kernel or a launch."""
    headers = [without_literals(header) for header in headers]
    code = without_literals(text)
    if any(_TO_TRANSLATE.search(header) for header in headers) or _COMPUTED_TYPE.search(code):
        return True
    if any(COMPUTED_INCLUDE.search(part) for part in [code, *headers]):
        return True
    directives = "\n".join(DIRECTIVE.findall(code))
    if _TO_TRANSLATE.search(directives) or _CORE_TYPE.search(directives):
        return True
    conditionals = list(conditional_spans(code))
    if any(_CORE_TYPE.search(code, *span) for span in conditionals):
        return True
    macros = [*DEFINITION.findall("\n".join([*headers, code])), *(defines or {}).items()]
    code = DIRECTIVE.sub(blank, code)
    kernels = find_kernels(code)
    if any(_is_shaped_by_macros(kernel, code, macros) for kernel in kernels):
        return True
    heads = [(kernel.start, kernel.body[0]) for kernel in kernels]
    # Branches that each open a brace hide a kernel's end; branches in its head, its parameters.
    return bool(conditionals) and (
        len(kernels) < code.count("__global__")
        or any(start < at < end for at, _ in conditionals for start, end in heads)
    )


def _is_shaped_by_macros(
    kernel: KernelDefinition, code: str, macros: Iterable[tuple[str, str]]
) -> bool:
    """Whether a macro may give its name, its list of parameters or its namespace."""
    names = {kernel.name}
    for one in kernel.parameters:
        names.update([one.name] if one.name_missing_at is None else re.findall(r"\w+", one.type))
    return any(
        name in names
        or (_OPENS_NAMESPACE.search(value) and code.find(name, 0, kernel.body[0]) >= 0)
        for name, value in macros
    )


def translate(text: str, deduced_core_type: str) -> Translation:
    code = code_of(text)
    edits: list[Edit] = [(*space.span(), blank(space)) for space in _EXECUTION_SPACE.finditer(code)]
    core_types = set()
    for kernel in find_kernels(code):
        declared = declared_core_type(kernel, code)
        core_types.add(declared or deduced_core_type)
        edits += _open_kernel(kernel, text, deduced_core_type if declared is None else declared)
    for site in find_launches(code):
        kernel_name, configuration = text[slice(*site.kernel)], text[slice(*site.configuration)]
        call = f"[&](auto&... emu_args) {{ {kernel_name}(emu_args...); }}"
        end = site.configuration[1] + len(">>>")
        edits.append((site.kernel[0], end, f" ::emu::Launch({configuration}).of({call})"))
    return Translation(apply_edits(text, edits), frozenset(core_types))


def _open_kernel(kernel: KernelDefinition, text: str, core_type: str) -> list[Edit]:
    names = "".join(f", {one.name}{'...' if one.is_pack else ''}" for one in kernel.parameters)
    head = text[kernel.start : kernel.body[0]]
    # Past a line marker of the preprocessor's, counting lines says nothing.
    head_lines = 0 if "\n#" in head else head.count("\n")
    opening = f' EMU_KERNEL("{kernel.name}", {head_lines}, {core_type or MIX}{names}) '
    if _RETURNS_A_VALUE.search(kernel.head):
        opening = _MUST_BE_VOID + opening
    edits = [(kernel.body[0], kernel.body[0], opening + ("" if core_type else _NO_SUCH_MIX))]
    for parameter in kernel.parameters:
        if (at := parameter.name_missing_at) is not None:
            edits.append((at, at, f" {parameter.name}"))
    return edits
