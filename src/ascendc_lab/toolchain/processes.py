"""Starts every child process of the package, within limits, and leaves nothing of it behind."""

from __future__ import annotations

import os
import resource
import selectors
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Literal

from ascendc_lab import limits
from ascendc_lab.errors import Interrupted, LabError
from ascendc_lab.language import VARIABLE, current_language, tr

Ending = Literal["exit", "timeout", "output"]
# With CANN, a program is a "device", its build.sh a "builder" and msprof a "profiler".
Role = Literal["compiler", "program", "device", "builder", "profiler"]
_Stream = IO[bytes] | int | None
_Printed = tuple[bytearray, bytearray]  # stdout and stderr

_TICK_SECONDS = 0.1
# After SIGTERM the emulator names the line that was running; it gets this long to do so.
_GRACE_SECONDS = 2.0


@dataclass(frozen=True)
class Access:
    """The files and folders that a command over a learner's code needs, beyond the system's."""

    role: Role
    read: tuple[Path, ...] = ()  # includes the right to execute
    write: tuple[Path, ...] = ()
    variables: tuple[str, ...] = ()  # filled in with those that the command is given


# Returns a command that runs the given one with no more than the given access.
Launcher = Callable[[Sequence[str], Access], Sequence[str]]
_launcher: ContextVar[Launcher | None] = ContextVar("launcher", default=None)


@contextmanager
def confined(launcher: Launcher) -> Iterator[None]:
    """Within this block, `launcher` wraps each command that compiles or runs a learner's code."""
    token = _launcher.set(launcher)
    try:
        yield
    finally:
        _launcher.reset(token)


def is_confined() -> bool:
    return _launcher.get() is not None


def as_confined(command: Sequence[str], access: Access) -> Sequence[str]:
    launcher = _launcher.get()
    return launcher(command, access) if launcher else command


@dataclass(frozen=True)
class Finished:
    returncode: int  # negative: killed by that signal
    stdout: str
    stderr: str
    ending: Ending  # "timeout" and "output" mean that we stopped it

    @property
    def lacked_memory(self) -> bool:
        if self.returncode == -signal.SIGABRT:
            return "bad_alloc" in self.stderr
        return self.returncode == -signal.SIGKILL and self.ending == "exit"


def run_child(
    command: Sequence[str | Path],
    *,
    timeout: float | None,
    cwd: Path | None = None,
    environment: Mapping[str, str] | None = None,
    stdin: IO[bytes] | None = None,
    output_bytes: int = limits.OUTPUT_BYTES,
    echo: bool = False,
    access: Access | None = None,
) -> Finished:
    """`environment` adds to ours. A command without `access` is trusted, and never confined."""
    words: Sequence[str] = [str(word) for word in command]
    if access:
        words = as_confined(words, replace(access, variables=tuple(environment or ())))
    output = None if echo else subprocess.PIPE
    streams = stdin or (None if echo else subprocess.DEVNULL), output, output
    # With `echo` it needs our terminal.
    child = start(words, streams, cwd, environment, own_session=not echo)
    printed = bytearray(), bytearray()
    with child:
        try:
            # A launcher sets limits of its own, and fails if ours changes them meanwhile.
            if not (access and is_confined()):
                _limit_orphan(child, timeout)
            ending = _collect(child, printed, timeout, output_bytes)
            if ending != "exit":
                _stop(child, signal.SIGTERM, printed, output_bytes)
        except KeyboardInterrupt:
            _stop(child, signal.SIGINT, printed, output_bytes)
            raise Interrupted(printed[0].decode(errors="replace")) from None
        finally:
            signal_group(child, signal.SIGKILL)
            child.wait()
    stdout, stderr = (one.decode(errors="replace") for one in printed)
    return Finished(child.returncode, stdout, stderr, ending)


def start_in_background(command: Sequence[str]) -> None:
    """For our own work, whose result nobody waits for. Ctrl+C in our terminal ends it too."""
    start(command, (subprocess.DEVNULL,) * 3, own_session=False)


class Conversation:
    """A trusted child that stays to answer one line after another. It ends with us."""

    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._lock = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None

    def ask(self, line: bytes, timeout: float) -> Finished:
        """After a crash, a time-out or an interrupt, the next line goes to a new child."""
        with self._lock:
            if not self._child or self._child.poll() is not None:
                self._errors = TemporaryFile()  # noqa: SIM115 (it lasts as long as the child)
                self._child = start(self._command, (subprocess.PIPE,) * 2 + (self._errors,))
            child, errors = self._child, b""
            answer: bytes | None = None
            try:
                answer = _exchange(child, line, timeout)
            finally:
                if not (answer or b"").endswith(b"\n"):
                    with suppress(BrokenPipeError), child, self._errors as file:
                        child.kill()
                        file.seek(0)
                        errors = file.read()
            stdout, stderr = (one.decode(errors="replace") for one in (answer or b"", errors))
            ending: Ending = "timeout" if answer is None else "exit"
            return Finished(child.returncode or 0, stdout, stderr, ending)


def _exchange(child: subprocess.Popen[bytes], line: bytes, timeout: float) -> bytes | None:
    """None if the time ran out."""
    assert child.stdin and child.stdout
    with suppress(BrokenPipeError), selectors.DefaultSelector() as pipes:
        child.stdin.write(line)
        child.stdin.flush()
        pipes.register(child.stdout, selectors.EVENT_READ)
        return child.stdout.readline() if pipes.select(timeout) else None
    return b""


def start(
    command: Sequence[str],
    streams: tuple[_Stream, _Stream, _Stream],
    cwd: Path | None = None,
    environment: Mapping[str, str] | None = None,
    *,
    own_session: bool = True,
) -> subprocess.Popen[bytes]:
    stdin, stdout, stderr = streams
    try:
        return subprocess.Popen(
            command,
            cwd=cwd,
            env={**os.environ, VARIABLE: current_language(), **(environment or {})},
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            start_new_session=own_session,
        )
    except (OSError, ValueError) as error:
        raise LabError(
            tr("Could not start {program}: {error}", program=command[0], error=error)
        ) from error


def _stop(child: subprocess.Popen[bytes], number: int, printed: _Printed, most_bytes: int) -> None:
    """The emulator holds back what its cores print, and hands it over when it is told to stop."""
    signal_group(child, number)
    if _collect(child, printed, _GRACE_SECONDS, most_bytes) == "output":
        with suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE_SECONDS)


def _collect(
    child: subprocess.Popen[bytes], printed: _Printed, timeout: float | None, output_bytes: int
) -> Ending:
    stdout, stderr = printed
    started = time.monotonic()
    with selectors.DefaultSelector() as pipes:
        if child.stdout and child.stderr:
            pipes.register(child.stdout, selectors.EVENT_READ, stdout)
            pipes.register(child.stderr, selectors.EVENT_READ, stderr)
        while True:
            if not pipes.get_map():
                with suppress(subprocess.TimeoutExpired):
                    child.wait(_TICK_SECONDS)
            # A process that the child left running may hold the pipes open for ever.
            exited = child.poll() is not None
            ready = pipes.select(0 if exited or not pipes.get_map() else _TICK_SECONDS)
            for pipe, _ in ready:
                if chunk := os.read(pipe.fd, 1 << 16):
                    pipe.data.extend(chunk)
                else:
                    pipes.unregister(pipe.fileobj)
            if exited and not ready:
                return "exit"
            if len(stdout) + len(stderr) > output_bytes:
                return "output"
            if timeout is not None and time.monotonic() - started > timeout:
                return "timeout"


def _limit_orphan(child: subprocess.Popen[bytes], timeout: float | None) -> None:
    """If we are killed outright, the system still ends a child that loops for ever."""
    if sys.platform == "linux" and timeout is not None:
        with suppress(OSError, ValueError, OverflowError):
            seconds = int((timeout + _GRACE_SECONDS + 1) * (os.cpu_count() or 1))
            resource.prlimit(child.pid, resource.RLIMIT_CPU, (seconds, seconds))


def signal_group(child: subprocess.Popen[bytes], number: int) -> None:
    try:
        os.killpg(child.pid, number)
    except (ProcessLookupError, PermissionError):
        child.send_signal(number)  # it leads no group
