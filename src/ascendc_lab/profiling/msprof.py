"""Runs a program under CANN's `msprof op`."""

from __future__ import annotations

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from ascendc_lab.chips import soc_names
from ascendc_lab.profiling.profile import Profile
from ascendc_lab.profiling.reading import read_profiles
from ascendc_lab.profiling.records import ProfileError

_SUCCESS = "All task success"
_LOG_LINES = 15


def collect(
    command: Sequence[str],
    *,
    env: Mapping[str, str],
    cwd: str | os.PathLike[str] | None,
    timeout: float | None,
    kernel_name: str | None = None,
    launch_count: int = 1,
    soc: str | None = None,
    simulator: bool = False,
) -> list[Profile]:
    """msProf replays each kernel, so whatever `command` writes is no result to keep."""
    tool = shutil.which("msprof", path=env.get("PATH"))
    if tool is None:
        raise ProfileError("msprof is not on the PATH. Source CANN's set_env.sh, then try again.")
    if simulator and not soc:
        raise ProfileError("CANN's simulator needs to know the chip: pass soc.")
    # msprof refuses an output folder behind a link, or one that others may write to.
    with tempfile.TemporaryDirectory(prefix="msprof") as scratch:
        output = Path(scratch).resolve()
        options = ["simulator", f"--soc-version={soc}"] if simulator else []
        options += [f"--output={output}", f"--launch-count={launch_count}"]
        options += [f"--kernel-name={kernel_name}"] if kernel_name else []
        status, log = _run([tool, "op", *options, *command], env, cwd, timeout)

        # Its exit status is 0 even when the program or its own parsing failed.
        tail = "\n".join(log.splitlines()[-_LOG_LINES:])
        if status != 0 or _SUCCESS not in log:
            raise ProfileError(f"msprof did not finish profiling. Its output ends:\n{tail}")
        try:
            # A device may be a chip whose limits we lack.
            profiles = read_profiles(output, soc=soc if soc in soc_names() else None)
        except ProfileError as error:
            raise ProfileError(
                f"msprof left no usable profile. {error}\nIts output ends:\n{tail}"
            ) from None
    if simulator and kernel_name:  # the simulator's files name no kernel
        for profile in profiles:
            profile.name = kernel_name
    return profiles


def _run(
    command: list[str],
    env: Mapping[str, str],
    cwd: str | os.PathLike[str] | None,
    timeout: float | None,
) -> tuple[int, str]:
    with subprocess.Popen(
        command,
        env=env,
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        umask=0o077,
        start_new_session=True,
    ) as process:
        try:
            log, _ = process.communicate(timeout=timeout)
        except BaseException as error:
            # The program that msprof started must not keep the device.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            if isinstance(error, subprocess.TimeoutExpired):
                raise ProfileError(
                    f"msprof was stopped after {timeout:g} s. Give a longer timeout, or less data."
                ) from None
            raise
    return process.returncode, log
