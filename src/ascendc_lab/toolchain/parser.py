"""Asks the front end's parser, which runs in a child process."""

from __future__ import annotations

import importlib.util
import json
import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

from ascendc_lab import limits
from ascendc_lab.errors import LabError
from ascendc_lab.language import tr
from ascendc_lab.toolchain.cache import PACKAGE, file_digest, key
from ascendc_lab.toolchain.compiler import BuildFailed, Compiler
from ascendc_lab.toolchain.forking import ask_fork
from ascendc_lab.toolchain.processes import Access, Conversation, Finished, is_confined, run_child

_FRONTEND = PACKAGE / "frontend"
_PYTHON = Path(sys.executable).resolve()


def ask(question: str, *arguments: object, read: tuple[Path, ...] | None = None) -> Any:
    """`read` marks a learner's code, and names the folders that it may include from."""
    line = json.dumps([question, *arguments]).encode() + b"\n"
    if read is not None and is_confined():
        finished = _ask_confined(line, read)
    else:
        finished = _lasting_parser(os.getpid()).ask(line, limits.COMPILE_SECONDS)
    try:
        return json.loads(finished.stdout)
    except (ValueError, RecursionError):
        last_words = finished.stderr.strip().rpartition("\n")[2]
        reason = last_words or tr("it crashed, or ran out of time or memory")
        message = tr("libclang could not read the source: {reason}", reason=reason)
        raise BuildFailed(f"error: {message}") from None


@cache
def parser_version() -> str:
    """Changes with our parser and with libclang, so that no outdated answer is reused."""
    files = [*sorted(_FRONTEND.rglob("*.py")), _bindings() / "cindex.py"]
    libraries = [*_bindings().glob("native/libclang*"), *map(Path, _conda_library())]
    return key([*map(file_digest, files), *(one.stat().st_size for one in libraries)])


@cache
def system_include_flags(compiler: Compiler) -> list[str]:
    """libclang reads the standard library that the compiler will use, but its own intrinsics."""
    command = [*compiler.command, "-x", "c++", "-E", "-v", os.devnull]
    printed = run_child(command, timeout=60, environment={"LC_ALL": "C"}).stderr
    listed = printed.partition("<...> search starts here:\n")[2].partition("End of search")[0]
    folders = [os.path.normpath(line.strip()) for line in listed.splitlines()]
    # Another clang's intrinsics have the same include guards, and would hide the system's stdint.h.
    folders = [folder for folder in folders if Path(folder).parts[-3:-2] != ("clang",)]
    own = _bindings() / "native/resource/include"
    cpp = [folder for folder in folders if "c++" in Path(folder).parts]
    ordered = dict.fromkeys([*cpp, str(own), *folders])
    return ["-nostdinc", *(f"-isystem{folder}" for folder in ordered)]


@cache
def _bindings() -> Path:
    spec = importlib.util.find_spec("clang")
    if not spec or not spec.submodule_search_locations:
        raise LabError(tr("libclang is missing. Install it: pip install libclang-ng"))
    return Path(spec.submodule_search_locations[0])


def _command(mode: str) -> list[str]:
    python = [str(_PYTHON), "-I", "-S", *["-B"] * sys.dont_write_bytecode]
    return [*python, str(_FRONTEND / "parser/start.py"), mode, str(_bindings()), *_conda_library()]


def _conda_library() -> list[str]:
    """conda-forge's build, where it is installed in the version of the bindings."""
    prefix = Path(sys.prefix)
    is_installed = any(prefix.glob("conda-meta/libclang-22.*.json"))
    files = (prefix / "lib" / name for name in ("libclang.so", "libclang.dylib"))
    return [str(file) for file in files if is_installed and file.exists()]


def _ask_confined(line: bytes, read: tuple[Path, ...]) -> Finished:
    """No process reads the code of two students."""
    needed = (_PYTHON, Path(sys.base_prefix, sys.platlibdir), _FRONTEND, _bindings())
    access = Access("compiler", (*needed, *read))
    return ask_fork(_command("forks"), access, line, limits.COMPILE_SECONDS)


@cache
def _lasting_parser(_process_id: int) -> Conversation:
    """Starting takes longer than most answers. A fork must not share its parent's pipes."""
    return Conversation(_command("lines"))
