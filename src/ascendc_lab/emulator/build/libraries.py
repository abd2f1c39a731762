"""Builds the emulator's shared libraries from cached objects."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextvars import copy_context
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path
from typing import Any

from ascendc_lab.chips import CHIPS_FILE, facts_as_cpp
from ascendc_lab.language import CATALOGUE, tr
from ascendc_lab.locale.cpp import catalogue_as_cpp
from ascendc_lab.toolchain import cache
from ascendc_lab.toolchain.compiler import BuildFailed, find_compiler, read_dependencies
from ascendc_lab.toolchain.cpus import usable_cpus
from ascendc_lab.toolchain.linker import (
    IS_APPLE,
    library_flags,
    own_code_flags,
    shared_object_flags,
)
from ascendc_lab.toolchain.precompiling import loading_flags, precompile
from ascendc_lab.toolchain.progress import progress

EMULATOR = Path(__file__).resolve().parents[1]
INCLUDE = EMULATOR / "include"
RUNTIME = EMULATOR / "runtime"
RUNTIME_FILE = "libascendc_emu.so"

# Results must not depend on whether the host fuses a multiply with an add.
LANGUAGE_FLAGS = ("-std=c++17", "-fPIC", "-ffp-contract=off", "-fno-strict-aliasing", "-pthread")
_LIBRARY_FLAGS = (*LANGUAGE_FLAGS, "-O2", f"-ffile-prefix-map={cache.PACKAGE}/=ascendc_lab/")
# On macOS, ucontext_t has room for the registers only with these. Elsewhere, the flags let the
# runtime call and inline its own functions directly, as Apple's tools do anyway.
_RUNTIME_FLAGS = (
    ("-D_XOPEN_SOURCE=700", "-D_DARWIN_C_SOURCE") if IS_APPLE else ("-fno-semantic-interposition",)
)
_RUNTIME_LINK_FLAGS = () if IS_APPLE else own_code_flags(and_data=False)
# A kernel of copies and basic vector calls needs none of these folders of the runtime.
_ADVANCED_PARTS = {"cube", "highlevel", "matmul", "operator", "tiling"}
# Little of a launch's time is spent in these, and at -O1 they compile in half the time.
_LIGHT_PARTS = {"acl", "debug", "inspector", "matmul", "operator", "tiling", "usage"}
# Files that the runtime includes, and what writes each.
GENERATED = {"chip_facts.inc": facts_as_cpp, "chinese.inc": catalogue_as_cpp}

Task = Callable[[], object]


@dataclass(frozen=True)
class Library:
    """A shared library of our own sources. The sources of each part are compiled as one file."""

    file: str
    parts: Sequence[Sequence[Path]]
    flags: Sequence[str] = ()
    link_flags: Sequence[str] = ()
    common_header: Path | None = None  # precompiled, and loaded before each part

    def find(self) -> Path | None:
        entry = cache.lookup(self._recipe)
        return entry.folder / self.file if entry else None

    def build(self, meanwhile: Task | None = None) -> Path:
        """`meanwhile` shares the CPUs with the compilers, if there is anything to compile."""
        if found := self.find():
            return found
        objects = self._compile_parts(meanwhile)

        def link(folder: Path) -> list[Path]:
            paths = [str(entry.folder / "object.o") for entry in objects]
            flags = [*self.link_flags, "-ldl", *shared_object_flags(self.file)]
            find_compiler().run(["-shared", "-pthread", *paths, *flags, "-o", self.file], folder)
            inputs = (path for one in objects for path in one.inputs)
            return [CHIPS_FILE, CATALOGUE, *inputs, *filter(None, [self.common_header])]

        return cache.cached(self._recipe, link).folder / self.file

    @cached_property
    def _recipe(self) -> list[object]:
        sources = [source for part in self.parts for source in part]
        flags = (*_LIBRARY_FLAGS, *self.flags, *self.link_flags)
        return [self.file, find_compiler(), *flags, *sources, *map(cache.file_digest, sources)]

    def _compile_parts(self, meanwhile: Task | None) -> list[cache.Entry]:
        flags = [*self.flags, f"-I{INCLUDE}", f"-I{RUNTIME}"]
        compile_part = partial(_compile, own_flags=flags, common_header=self.common_header)
        # The largest first, so that no CPU is left with a long part at the end.
        ordered = sorted(self.parts, key=lambda part: -sum(one.stat().st_size for one in part))
        pool = ThreadPoolExecutor(usable_cpus())
        try:
            others = [pool.submit(copy_context().run, meanwhile)] if meanwhile else []
            jobs = {
                part[0]: pool.submit(copy_context().run, compile_part, part) for part in ordered
            }
            everything: list[Future[Any]] = [*others, *jobs.values()]
            with progress(tr("Building the emulator (once)"), len(everything)) as advance:
                for job in as_completed(everything):
                    job.result()
                    advance()
            return [jobs[part[0]].result() for part in self.parts]
        finally:
            pool.shutdown(cancel_futures=True)


def runtime_library(meanwhile: Task | None = None) -> Path:
    return cache.remembered(("runtime", find_compiler()), lambda: _runtime().build(meanwhile))


def nearest_runtime(meanwhile: Task | None = None) -> Path:
    """The whole runtime if it is built. Otherwise one that lacks the advanced parts."""

    def choose() -> Path:
        return _runtime().find() or _runtime(without=_ADVANCED_PARTS).build(meanwhile)

    return cache.remembered(("nearest runtime", find_compiler()), choose)


def build_library(
    name: str,
    sources: Sequence[Path],
    *,
    include_dirs: Sequence[Path] = (),
    flags: Sequence[str] = (),
    libraries: Sequence[Path] = (),
    common_header: Path | None = None,
) -> Path:
    """`lib<name>.so` from our own `sources`, each compiled alone, linked against `libraries`."""
    flags = [*flags, *(f"-I{folder}" for folder in include_dirs)]
    parts = [[source] for source in sources]
    return Library(f"lib{name}.so", parts, flags, library_flags(libraries), common_header).build()


def build_object(source: Path, flags: Sequence[str] = ()) -> Path:
    """An object file from one of our own sources."""
    return _compile([source], [*flags, f"-I{INCLUDE}"]).folder / "object.o"


def _runtime(without: frozenset[str] | set[str] = frozenset()) -> Library:
    """Compiling each folder as one file takes little over half the time of its files one by one."""
    folders = groupby(sorted(RUNTIME.glob("*/*.cpp")), lambda source: source.parent.name)
    parts = [list(sources) for folder, sources in folders if folder not in without]
    common_header = RUNTIME / "standard_library.h"
    return Library(RUNTIME_FILE, parts, _RUNTIME_FLAGS, _RUNTIME_LINK_FLAGS, common_header)


def _compile(
    sources: Sequence[Path], own_flags: Sequence[str], common_header: Path | None = None
) -> cache.Entry:
    compiler, flags = find_compiler(), [*_LIBRARY_FLAGS, *own_flags]
    for name, text_of in GENERATED.items():
        if any(name.encode() in source.read_bytes() for source in sources):
            flags.append(f"-I{cache.cached_text(name, text_of()).parent}")
    *earlier, last = sources
    if last.parent.parent == RUNTIME and last.parent.name in _LIGHT_PARTS:
        flags.append("-O1")

    def build(folder: Path) -> list[Path]:
        loads = []
        if common_header:
            built = precompile(compiler, common_header, [*_LIBRARY_FLAGS, *own_flags])
            loads = loading_flags(compiler, built)
        loads += [word for source in earlier for word in ("-include", str(source))]
        try:
            compiler.run([*flags, *loads, "-pipe", "-MMD", "-c", last, "-o", "object.o"], folder)
        except BuildFailed as failure:
            raise BuildFailed(
                tr(
                    "{compiler} could not build the emulator's {file}. The emulator needs C++17; "
                    "CXX chooses another compiler.\n{output}",
                    compiler=compiler.version,
                    file=f"{last.parent.name}/" if earlier else last.name,
                    output=str(failure)[:4000],
                )
            ) from None
        inputs = read_dependencies(folder / "object.d")
        return [path for path in inputs if not path.is_relative_to(cache.cache_folder())]

    # Each install precompiles the header for itself, so the recipe names only what it holds.
    digests = [cache.file_digest(path) for path in (*sources, common_header) if path]
    return cache.cached(["object", compiler, *flags, *sources, *digests], build)
