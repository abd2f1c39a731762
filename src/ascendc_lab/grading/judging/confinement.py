"""Keeps a submission's compiler and program inside their job."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ascendc_lab import limits
from ascendc_lab.backends import cann_tools
from ascendc_lab.backends.cann_toolkit import Toolkit
from ascendc_lab.language import tr
from ascendc_lab.locations import course_root
from ascendc_lab.toolchain.cache import cache_folder, cached, file_digest, mark_used
from ascendc_lab.toolchain.compiler import BuildFailed, find_compiler
from ascendc_lab.toolchain.processes import Access, Role, run_child

_SOURCES = Path(__file__).with_name("confine")
_SYSTEM = (
    *("/usr", "/lib", "/lib64", "/bin", "/dev/urandom", "/dev/zero"),
    *("/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d", "/etc/alternatives"),
)
_FOR_CANN = (
    *("/etc/ascend_install.info", "/etc/ascend_driver.conf", "/etc/hdcBasic.cfg", "/etc/Ascend"),
    *("/etc/passwd", "/etc/group", "/etc/nsswitch.conf", "/etc/os-release", "/etc/localtime"),
    *("/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/sys"),
)
_IN_A_PREFIX = ("bin", "include", "lib", "lib64", "libexec", "*-linux-gnu", "share/cmake*")
# What each role may do beyond computing; confine/calls.h enforces it.
_FOR_DRIVER = ("threads", "shared-memory", "local-sockets")
LIBERTIES: dict[Role, tuple[str, ...]] = {
    "program": (),
    "compiler": ("threads", "shared-memory", "processes"),
    "device": _FOR_DRIVER,
    "profiler": (*_FOR_DRIVER, "processes"),
    "builder": (*_FOR_DRIVER, "processes", "links"),
}
# Prefixes. Any other variable, such as a JupyterHub token, could be printed into feedback.
_VARIABLES = (
    *("ASCEND", "GTEST_", "PATH=", "TMPDIR=", "LC_ALL=", "LD_LIBRARY_PATH=", "LIBRARY_PATH="),
    *("CPATH=", "CPLUS_INCLUDE_PATH=", "CONDA_BUILD_SYSROOT=", "SDKROOT="),
)
_COMPILER_CPU_SECONDS = 120
_OTHER_CPU_SECONDS = 3600  # only ends a program whose judge was killed


@dataclass(frozen=True)
class Confinement:
    """A launcher for `processes.confined`. `hidden` stays unreadable even below /usr."""

    hidden: tuple[Path, ...] = ()
    memory_bytes: int = 4 * limits.GIB
    toolkit: Toolkit | None = None  # when the job runs through CANN
    guards: tuple[str, ...] | None = None  # all that this machine has, by default

    def active_guards(self) -> tuple[str, ...]:
        return available_guards() if self.guards is None else self.guards

    def __call__(self, command: Sequence[str], access: Access) -> list[str]:
        options, paths = _standing_rules(self, access.role)
        # Such as Python's library, when the course is installed there.
        holders = [path for path in access.read if _holds(path, _hidden(self))]
        read = [path for path in access.read if path not in holders]
        paths = paths | {
            "--read": [*paths["--read"], *map(str, read + _all_but(holders, _hidden(self)))],
            "--write": [*paths["--write"], *map(str, access.write)],
            "--list": [*paths["--list"], *map(str, holders)],
        }
        launcher = _launcher()
        mark_used(launcher.parent)  # or a long run could see it pruned
        words = [str(launcher), *options, *_each("--keep", (f"{one}=" for one in access.variables))]
        words += [word for option, listed in paths.items() for word in _each(option, listed)]
        if "bubblewrap" in self.active_guards():
            words = [*_bubblewrap(paths, launcher), *words]
        return [*words, "--", *command]


@cache
def _hidden(confinement: Confinement) -> list[Path]:
    course = [course_root() / name for name in ("exercises", "solutions", "kernels", "chapters")]
    return [path.resolve() for path in (*confinement.hidden, *course, cache_folder())]


@cache
def _standing_rules(confinement: Confinement, role: Role) -> tuple[list[str], dict[str, list[str]]]:
    """The launcher's options that every command of a role gets, and its paths by option."""
    toolkit, runs_tools = confinement.toolkit, "processes" in LIBERTIES[role]
    read = [*map(Path, _SYSTEM), *_compiler_prefixes()]
    write = [Path("/dev/null")]
    devices = cann_tools.device_files() if role in ("device", "profiler") else []
    if toolkit and role != "program":
        read += [*cann_tools.toolkit_folders(toolkit), *map(Path, _FOR_CANN)]
    if toolkit and runs_tools:
        prefixes = cann_tools.tool_prefixes(toolkit)
        read += [*_installed_in(prefixes), *(prefix / "pyvenv.cfg" for prefix in prefixes)]
        read += cann_tools.python_folders(toolkit)
    if role in ("builder", "profiler"):
        # Each process reads its own part of /proc, and Python's workers meet in /dev/shm.
        read.append(Path("/proc"))
        write.append(Path("/dev/shm"))
    hidden = _hidden(confinement)
    own_folders = [toolkit.root] if toolkit and toolkit.is_emulated else []  # in the hidden cache
    # Python lists a folder before it imports from it, also one that has hidden parts.
    listed = [one for one in read if toolkit and runs_tools and _holds(one, hidden)]
    paths = {
        "--read": [*_all_but(list(dict.fromkeys(read)), hidden), *own_folders],
        "--write": _all_but(write, hidden),
        "--device": devices,
        "--list": listed,
    }
    owners = {path.stat().st_gid for path in (*devices, *([toolkit.root] if toolkit else []))}
    is_compiler = role == "compiler"
    options = [
        # A driver reserves far more address space than it uses.
        "--address-space" if role in ("program", "compiler") else "--data",
        str(confinement.memory_bytes),
        *("--file-size", str(confinement.memory_bytes // 4)),
        *(
            "--cpu",
            str(_COMPILER_CPU_SECONDS if is_compiler else _OTHER_CPU_SECONDS),
            "--core",
            "0",
        ),
        *_each("--keep", _VARIABLES),
        *_each("--group", map(str, sorted(owners))),
        *_each("--allow", LIBERTIES[role]),
        *_each("--guard", confinement.active_guards()),
    ]
    return options, {option: list(map(str, listed)) for option, listed in paths.items()}


def _each(option: str, values: Iterable[str]) -> list[str]:
    return [word for value in values for word in (option, value)]


@cache
def available_guards() -> tuple[str, ...]:
    guards = run_child([_launcher(), "probe"], timeout=60).stdout.split()
    if "landlock" not in guards and has_bubblewrap():
        guards.append("bubblewrap")
    return tuple(guards)


def has_bubblewrap() -> bool:
    trial = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"]
    return bool(shutil.which("bwrap")) and run_child(trial, timeout=60).returncode == 0


def missing_guards(guards: Iterable[str], backend: str = "emulator") -> list[str]:
    """What a submission can still do under these guards."""
    active = set(guards)
    gaps = []
    if active.isdisjoint(["landlock", "bubblewrap", "broker"]):
        gaps.append(tr("read and write your files (no Landlock, bubblewrap or Linux 5.9)"))
    elif backend == "cann" and active.isdisjoint(["landlock", "bubblewrap"]):
        gaps.append(
            tr("reach your files by a race while the NPU is opened (no Landlock or bubblewrap)")
        )
    elif backend == "cann" and active.isdisjoint(["broker", "bubblewrap"]):
        gaps.append(tr("change the modes of your files (no broker or bubblewrap)"))
    if "seccomp" not in active:
        gaps.append(tr("use the network and start processes (no seccomp)"))
    return gaps


def guard_warnings(backend: str) -> list[str]:
    """For an instructor to read before any answer runs on this machine."""
    return [
        tr("WARNING: on this machine, submissions can {gap}.", gap=gap)
        for gap in missing_guards(available_guards(), backend)
    ]


@cache
def _launcher() -> Path:
    compiler = find_compiler()
    flags = ["-std=c++17", "-O1", "-fno-exceptions", "-fno-rtti"]
    flags += [str(_SOURCES / "main.cpp"), "-o", "confine"]

    def build(folder: Path) -> list[Path]:
        try:
            # It runs several times for each answer, and loading libstdc++ is half of its work.
            compiler.run([*flags, "-static"], folder)
        except BuildFailed:
            compiler.run(flags, folder)
        return []

    digests = map(file_digest, sorted(_SOURCES.iterdir()))
    return cached(["confine", compiler, *flags, *digests], build).folder / "confine"


def _compiler_prefixes() -> list[Path]:
    program = Path(find_compiler().command[0])
    return _installed_in(path.parent.parent for path in (program, program.resolve()))


def _installed_in(prefixes: Iterable[Path]) -> list[Path]:
    """What a program outside /usr, such as conda's, keeps beside its bin folder."""
    others = set(prefixes) - {Path("/usr")}
    return sorted(path for prefix in others for one in _IN_A_PREFIX for path in prefix.glob(one))


def _holds(folder: Path, hidden: Sequence[Path]) -> bool:
    inside = os.path.realpath(folder).rstrip("/") + "/"
    return any(str(secret).startswith(inside) for secret in hidden)


def _all_but(paths: Sequence[Path], hidden: Sequence[Path]) -> list[Path]:
    def cover(path: Path) -> Iterator[Path]:
        real = path.resolve()
        if not real.exists() or any(real.is_relative_to(secret) for secret in hidden):
            return
        if not _holds(path, hidden):
            yield path
            return
        for child in path.iterdir():
            # A link to a folder would carry the rule to wherever it points.
            if not (child.is_symlink() and child.is_dir()):
                yield from cover(child)

    return [allowed for path in paths for allowed in cover(path)]


def _bubblewrap(paths: Mapping[str, list[str]], launcher: Path) -> list[str]:
    words = ["bwrap", "--unshare-all", "--die-with-parent"]
    read = [path for path in (*paths["--read"], str(launcher)) if path != "/proc"]
    write = [*paths["--write"], *paths["--device"]]
    for option, listed in (("--ro-bind-try", read), ("--bind-try", write)):
        for path in listed:
            words += ["--dev-bind-try" if path.startswith("/dev/") else option, path, path]
    words += ["--proc", "/proc"] if "/proc" in paths["--read"] else []
    return [*words, "--remount-ro", "/"]
