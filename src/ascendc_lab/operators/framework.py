"""The emulator's host framework, a library that only operator projects need."""

from __future__ import annotations

from pathlib import Path

from ascendc_lab.emulator.libraries import (
    EMULATOR,
    RUNTIME,
    build_library,
    build_object,
    runtime_library,
)

FRAMEWORK = EMULATOR / "framework"
# Host code runs for microseconds, so the time to compile it is all that counts.
HOST_FLAGS = ("-DEMU_OP_HOST", "-O0")


def framework_library() -> Path:
    sources = sorted(FRAMEWORK.glob("*.cpp"))
    return build_library("ascendc_op", sources, flags=HOST_FLAGS, libraries=[runtime_library()])


def framework_object(name: str, *flags: str) -> Path:
    """The object file of a program that is built on the framework."""
    return build_object(FRAMEWORK / name, [*HOST_FLAGS, f"-I{FRAMEWORK}", f"-I{RUNTIME}", *flags])
