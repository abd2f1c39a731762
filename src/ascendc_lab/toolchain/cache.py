"""A bounded store of build results, addressed by content and shared by concurrent processes.

An entry is the folder `<recipe>/<inputs>/`. The recipe is what is known before a build, such as
flags and source text. The inputs are the files that the build turned out to read. An entry is
built aside and renamed into place, and is checked against its manifest before each use.
"""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from platformdirs import user_cache_path

from ascendc_lab import limits
from ascendc_lab.errors import LabError
from ascendc_lab.language import tr

PACKAGE = Path(__file__).resolve().parents[1]
MANIFEST = "manifest.json"
# Keys name the package by this word, so that installs in different places share entries.
_PACKAGE_WORD = "<package>"
_PREBUILT = "ASCENDC_LAB_PREBUILT"
_IN_USE_SECONDS = 600
_TALLY_UNIT = 64 * 1024
_SETTLED_NS = 2 * 10**9

# Fills an empty folder, and returns the files it read that the recipe does not cover.
Build = Callable[[Path], Iterable[Path]]
_remembered: dict[Hashable, Path] = {}


@dataclass(frozen=True)
class Entry:
    folder: Path
    inputs: tuple[Path, ...]


def cache_folder() -> Path:
    return Path(os.environ.get("ASCENDC_LAB_CACHE") or _usual_folder()).absolute()


def remembered(name: Hashable, find: Callable[[], Path]) -> Path:
    """For builds of our own sources, which need checking only once in a process."""
    name = name, cache_folder()
    if name not in _remembered or not _remembered[name].exists():
        _remembered[name] = find()
    mark_used(_remembered[name].parent)
    return _remembered[name]


def own_builds() -> list[Path]:
    """The folders of what this process has `remembered`. They hold no learner's code."""
    return list(dict.fromkeys(path.parents[1] for path in _remembered.values()))


def private_cache(folder: Path) -> dict[str, str]:
    """The variables with which a child builds in `folder`, and reuses what it may read of ours."""
    return {"ASCENDC_LAB_CACHE": str(folder), _PREBUILT: str(cache_folder())}


def cached(recipe: Iterable[object], build: Build) -> Entry:
    """The entry for `recipe` whose inputs are unchanged. One process builds it if there is none."""
    recipe = list(recipe)
    if entry := lookup(recipe):
        return entry
    home = _home(recipe)
    try:
        home.mkdir(parents=True, exist_ok=True)
        with (home / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            entry = lookup(recipe) or _build(home, build)
        _prune_when_grown(entry)
    except OSError as error:
        raise LabError(
            tr(
                "Could not write to the build cache {cache_folder}: {strerror}. Make room there, "
                "or set ASCENDC_LAB_CACHE to another folder.",
                cache_folder=cache_folder(),
                strerror=error.strerror or error,
            )
        ) from error
    return entry


def lookup(recipe: Iterable[object]) -> Entry | None:
    homes = [_home(recipe)]
    if prebuilt := os.environ.get(_PREBUILT):
        homes.insert(0, Path(prebuilt, homes[0].relative_to(cache_folder())))
    for manifest in (one for home in homes for one in home.glob(f"[0-9a-f]*/{MANIFEST}")):
        # An entry that cannot be read is a miss, and the next build replaces it.
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            record = json.loads(manifest.read_bytes())
            folder = manifest.parent
            inputs = {_restore(name): value for name, value in record["inputs"].items()}
            outputs = {folder / name: value for name, value in record["outputs"].items()}
            if folder.name == key(record["inputs"]) and _match(inputs) and _match(outputs):
                mark_used(folder)
                return Entry(folder, tuple(inputs))
    return None


def cached_text(name: str, text: str) -> Path:
    """A file called `name` that holds `text`, alone in its folder."""

    def write(folder: Path) -> list[Path]:
        (folder / name).write_text(text, encoding="utf-8")
        return []

    return cached(["text", name, text], write).folder / name


def mark_used(folder: Path) -> None:
    with suppress(OSError):
        os.utime(folder)


def file_digest(path: Path) -> str:
    status = path.stat()
    # A file changed twice within one tick of the clock keeps its times, so new ones are reread.
    if time.time_ns() - status.st_ctime_ns < _SETTLED_NS:
        return _read_digest.__wrapped__(path, ())
    return _read_digest(path, (status.st_ino, status.st_size, status.st_ctime_ns))


def prune(budget: int = limits.CACHE_BYTES) -> None:
    """Removes the least recently used entries beyond `budget` bytes, sparing those in use."""
    entries = []
    for folder in (cache_folder() / "builds").glob("*/*/"):
        with suppress(OSError):
            entries.append((folder.stat().st_mtime, _size(folder), folder))
    total = 0
    for _, size, folder in sorted(entries, reverse=True):
        total += size
        # Its time is read again, since another process may have taken it up during the count.
        with suppress(OSError):
            if total > budget and time.time() - folder.stat().st_mtime > _IN_USE_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
    for lock in (cache_folder() / "builds").glob("*/lock"):
        with suppress(OSError):
            idle = time.time() - lock.stat().st_mtime > _IN_USE_SECONDS
            if idle and list(lock.parent.iterdir()) == [lock]:
                shutil.rmtree(lock.parent)


@lru_cache(maxsize=1)
def _usual_folder() -> Path:
    return user_cache_path("ascendc-lab")


@lru_cache(maxsize=8192)
def _read_digest(path: Path, version: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def _match(digests: Mapping[Path, str]) -> bool:
    return all(file_digest(path) == digest for path, digest in digests.items())


def _portable(text: object) -> str:
    return str(text).replace(f"{PACKAGE}/", f"{_PACKAGE_WORD}/")


@lru_cache(maxsize=8192)
def _restore(name: str) -> Path:
    return Path(name.replace(_PACKAGE_WORD, str(PACKAGE), 1))


def key(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


def _home(recipe: Iterable[object]) -> Path:
    return cache_folder() / "builds" / key([_portable(part) for part in recipe])


def _build(home: Path, build: Build) -> Entry:
    for abandoned in home.glob("staging-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    staging = Path(tempfile.mkdtemp(prefix="staging-", dir=home))
    try:
        started = staging.stat().st_mtime_ns
        paths = tuple(path for path in set(build(staging)) if not path.is_relative_to(staging))
        inputs = {_portable(path): _digest_as_built(path, started) for path in paths}
        files = [file for file in staging.rglob("*") if file.is_file()]
        outputs = {str(file.relative_to(staging)): file_digest(file) for file in files}
        (staging / MANIFEST).write_text(json.dumps({"inputs": inputs, "outputs": outputs}))
        folder = home / key(inputs)
        shutil.rmtree(folder, ignore_errors=True)
        return Entry(staging.rename(folder), paths)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _digest_as_built(path: Path, started: int) -> str:
    """A file that was edited during the build gets a digest that nothing will match."""
    with suppress(OSError):
        digest = file_digest(path)
        if not started < path.stat().st_ctime_ns <= time.time_ns():
            return digest
    return f"edited after {started}"


def _prune_when_grown(entry: Entry) -> None:
    """Measuring a full cache takes seconds, so a file's length tallies what is added meanwhile."""
    with (cache_folder() / "added").open("ab", buffering=0) as tally:
        tally.write(bytes(1 + _size(entry.folder) // _TALLY_UNIT))
        if tally.tell() * _TALLY_UNIT > limits.CACHE_BYTES // 8:
            tally.truncate(0)
            prune(limits.CACHE_BYTES * 7 // 8)


def _size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*"))
