"""Confined children that start once, and answer each question in a process of its own.

The server is `serve_in_forks` in frontend/parser/start.py. It is sent open files, never their
contents, so nothing of one question is left in the process that answers the next.
"""

from __future__ import annotations

import os
import signal
import socket
import subprocess
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from tempfile import TemporaryFile
from typing import IO

from ascendc_lab import limits
from ascendc_lab.toolchain.processes import Access, Finished, as_confined, signal_group, start

_SERVERS_KEPT = 4
_threads = threading.local()  # by process too, since a forked worker must not share its parent's


def ask_fork(command: Sequence[str], access: Access, question: bytes, timeout: float) -> Finished:
    # A guard holds on to the folders that it was given, even if they are replaced.
    folders = tuple(path.stat().st_ino for path in access.read if path.exists())
    servers = vars(_threads).setdefault(str(os.getpid()), lru_cache(_SERVERS_KEPT)(_Server))
    server: _Server = servers(tuple(as_confined(command, access)), folders)
    was_running = server.is_running
    finished = server.ask(question, timeout)
    # A server that ended while it was idle must not cost this question its answer.
    is_lost = was_running and not server.is_running and finished.ending == "exit"
    return server.ask(question, timeout) if is_lost else finished


class _Server:
    def __init__(self, words: Sequence[str], _folders: object) -> None:
        self._words = words
        self._stop: weakref.finalize[..., _Server] | None = None

    @property
    def is_running(self) -> bool:
        return bool(self._stop and self._stop.alive)

    def ask(self, question: bytes, timeout: float) -> Finished:
        with TemporaryFile() as asked, TemporaryFile() as answer, TemporaryFile() as errors:
            asked.write(question)
            asked.seek(0)
            if not self.is_running:
                self._start(errors)
            reply = b""
            try:
                self._control.settimeout(timeout)
                with suppress(ConnectionError):
                    files = [one.fileno() for one in (asked, answer, errors)]
                    socket.send_fds(self._control, [b"?"], files)
                    reply = self._control.recv(1)
            except TimeoutError:
                return Finished(-signal.SIGKILL, "", "", "timeout")
            finally:
                if not reply and self._stop:
                    self._stop()
            return Finished(
                0 if reply else 1, _text(answer) if reply else "", _text(errors), "exit"
            )

    def _start(self, errors: IO[bytes]) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            child = start(self._words, (theirs.fileno(), subprocess.DEVNULL, errors))
        self._stop = weakref.finalize(self, _end, child, self._control)


def _end(child: subprocess.Popen[bytes], control: socket.socket) -> None:
    with child, control:
        signal_group(child, signal.SIGKILL)


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    size = min(os.fstat(file.fileno()).st_size, limits.REPORT_BYTES)
    return file.read(size).decode(errors="replace")
