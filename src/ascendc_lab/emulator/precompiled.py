"""Precompiles kernel_operator.h, which is most of a small kernel's compile time."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set
from pathlib import Path

from ascendc_lab.emulator.libraries import INCLUDE
from ascendc_lab.source.masking import without_literals
from ascendc_lab.toolchain import cache
from ascendc_lab.toolchain.compiler import Compiler, find_compiler, read_dependencies

_HEADER = INCLUDE / "kernel_operator.h"


def precompiled_header_flags(flags: Sequence[str], earlier_macros: Set[str]) -> list[str]:
    """Flags that load the header first; none if `earlier_macros` could change its meaning."""
    compiler = find_compiler()
    built = cache.remembered((_HEADER, compiler, *flags), lambda: _precompile(compiler, flags))
    if earlier_macros:
        words = built.with_name("words").read_text(encoding="utf-8").split()
        if not earlier_macros.isdisjoint(words) or any(name[0] == "_" for name in earlier_macros):
            return []
    if compiler.is_clang:
        return ["-include-pch", str(built)]
    return ["-include", str(built.with_suffix(""))]


def _precompile(compiler: Compiler, flags: Sequence[str]) -> Path:
    wrapper = cache.cached_text("precompiled.h", f'#include "{_HEADER.name}"\n')
    file = "precompiled.h.pch" if compiler.is_clang else "precompiled.h.gch"

    def build(folder: Path) -> list[Path]:
        arguments = [*flags, "-x", "c++-header", "-MMD", "-MF", "inputs.d", "-o", file]
        # Without this, clang refuses the result once a header is touched, changed or not.
        arguments += ["-Xclang", "-fno-pch-timestamp"] if compiler.is_clang else []
        compiler.run([*arguments, _HEADER if compiler.is_clang else wrapper], folder)
        inputs = read_dependencies(folder / "inputs.d")
        code = without_literals("\n".join(path.read_text(encoding="utf-8") for path in inputs))
        (folder / "words").write_text(" ".join(set(re.findall(r"\w+", code))), encoding="utf-8")
        (folder / wrapper.name).write_bytes(wrapper.read_bytes())
        return inputs

    # The result holds the headers' paths, so installs in different places cannot share it.
    return cache.cached([file, compiler, *flags, INCLUDE.parts], build).folder / file
