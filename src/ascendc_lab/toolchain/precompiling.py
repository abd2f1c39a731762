"""Precompiled headers, which g++ and clang make and load in different ways."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from ascendc_lab.toolchain import cache
from ascendc_lab.toolchain.compiler import Compiler, read_dependencies


def precompile(
    compiler: Compiler,
    header: Path,
    flags: Sequence[str],
    annotate: Callable[[Path, list[Path]], None] | None = None,
) -> Path:
    """`flags` must find `header` by its name. `annotate` gets the folder and the files read."""
    wrapper = cache.cached_text("precompiled.h", f'#include "{header.name}"\n')
    file = "precompiled.h.pch" if compiler.is_clang else "precompiled.h.gch"

    def build(folder: Path) -> list[Path]:
        arguments = [*flags, "-x", "c++-header", "-MMD", "-MF", "inputs.d", "-o", file]
        # Without this, clang refuses the result once a header is touched, changed or not.
        arguments += ["-Xclang", "-fno-pch-timestamp"] if compiler.is_clang else []
        compiler.run([*arguments, header if compiler.is_clang else wrapper], folder)
        inputs = read_dependencies(folder / "inputs.d")
        (folder / wrapper.name).write_bytes(wrapper.read_bytes())
        if annotate:
            annotate(folder, inputs)
        return inputs

    # The result holds the headers' paths, so installs in different places cannot share it.
    return cache.cached([file, compiler, *flags, header.parts], build).folder / file


def loading_flags(compiler: Compiler, built: Path) -> list[str]:
    if compiler.is_clang:
        return ["-include-pch", str(built)]
    return ["-include", str(built.with_suffix(""))]
