"""Answers JSON questions.

Its arguments: "lines" or "forks", the folder of the `clang` package, and perhaps a libclang.
"""

import ctypes
import gc
import json
import os
import socket
import sys
from collections.abc import Callable
from importlib import import_module
from os.path import dirname
from types import ModuleType

_SET_CHILD_SUBREAPER = 36


def mount(name: str, folder: str) -> None:
    """Makes a package importable without reading the folder above it, which may hold solutions."""
    sys.modules[name] = ModuleType(name)
    sys.modules[name].__path__ = [folder]


def serve_lines(answer: Callable[..., object], source: int) -> None:
    for line in os.fdopen(source, "rb"):
        print(json.dumps(answer(*json.loads(line))), flush=True)


def serve_in_forks(answer: Callable[..., object], source: int) -> None:
    """Each message brings three files: a question, and those for its answer and its errors."""
    control = socket.socket(fileno=source)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1)  # so that a fork's own forks are seen
    while files := socket.recv_fds(control, 1, 3)[1]:
        if not os.fork():
            control.close()
            gc.disable()
            os.dup2(files[1], 1)
            os.dup2(files[2], 2)
            return serve_lines(answer, files[0])
        for file in files:
            os.close(file)
        os.wait()
        if _has_children():
            return  # the judge then kills them, before they can meet another student's source
        control.send(b".")


def _has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


if __name__ == "__main__":
    mode, bindings, *library = sys.argv[1:]
    if library:
        os.environ.setdefault("LIBCLANG_LIBRARY_FILE", library[0])
    mount("clang", bindings)
    mount("ascendc_lab", "")
    mount("ascendc_lab.frontend", dirname(dirname(__file__)))  # noqa: PTH120 (pathlib imports slowly)
    questions = import_module("ascendc_lab.frontend.parser.questions")
    # A source that includes /dev/stdin must not swallow the next question.
    source = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.setrecursionlimit(50_000)
    (serve_in_forks if mode == "forks" else serve_lines)(questions.answer, source)
    os._exit(0)  # freeing each syntax tree would only cost time
