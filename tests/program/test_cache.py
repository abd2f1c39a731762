import errno
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ascendc_lab import LabError
from ascendc_lab.emulator.build.libraries import build_library
from ascendc_lab.toolchain import cache
from ascendc_lab.toolchain.compiler import Compiler


@pytest.fixture(autouse=True)
def cold_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ASCENDC_LAB_CACHE", str(tmp_path / "the cache"))


class Copier:
    """A build that copies one input."""

    def __init__(self, source):
        self.source, self.builds = source, 0
        source.write_text("first")

    def __call__(self, folder):
        self.builds += 1
        (folder / "copy").write_text(self.source.read_text())
        return [self.source]

    def result(self, recipe="copy"):
        return cache.cached([recipe], self).folder / "copy"


@pytest.fixture
def copier(tmp_path):
    return Copier(tmp_path / "input")


def test_entries_follow_the_content_of_their_inputs(copier):
    for text, builds in [("first", 1), ("other", 2), ("first", 2)]:
        copier.source.write_text(text)
        assert (copier.result().read_text(), copier.builds) == (text, builds)


def test_an_input_edited_during_the_build_is_not_trusted(copier):
    def build_then_edit(folder):
        inputs = copier(folder)
        time.sleep(0.05)
        copier.source.write_text("edited")
        return inputs

    cache.cached(["copy"], build_then_edit)
    assert copier.result().read_text() == "edited"


@pytest.mark.parametrize("name", ["copy", cache.MANIFEST])
@pytest.mark.parametrize("content", [None, b"", b"frist", b"[]", b'{"inputs": 1, "outputs": {}}'])
def test_a_damaged_entry_is_built_again(copier, name, content):
    file = copier.result().with_name(name)
    file.unlink() if content is None else file.write_bytes(content)
    assert (copier.result().read_text(), copier.builds) == ("first", 2)


def test_sixteen_at_once_share_one_build(copier):
    with ThreadPoolExecutor(16) as pool:
        results = set(pool.map(lambda _: copier.result(), range(16)))
    assert (len(results), copier.builds) == (1, 1)


def test_a_killed_build_leaves_nothing_broken(copier):
    code = (
        "import os; from ascendc_lab.toolchain.cache import cached; "
        "cached(['copy'], lambda f: ((f / 'copy').write_text('half'), os.kill(os.getpid(), 9)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == -signal.SIGKILL
    assert copier.result().read_text() == "first"
    assert not list(cache.cache_folder().rglob("staging-*"))


def test_a_full_disk_is_explained_and_leaves_nothing(copier):
    def fill(folder):
        (folder / "copy").write_text("half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.raises(LabError, match=r"No space left.*ASCENDC_LAB_CACHE"):
        cache.cached(["copy"], fill)
    assert not list(cache.cache_folder().rglob("copy"))
    assert copier.result().read_text() == "first"


def test_pruning_drops_the_least_recently_used(copier):
    old, recent, in_use = (copier.result(name).parent for name in "abc")
    os.utime(old, (1000, 1000))
    os.utime(recent, (2000, 2000))
    cache.prune(2 * sum(file.stat().st_size for file in old.iterdir()))
    assert [folder.exists() for folder in (old, recent, in_use)] == [False, True, True]
    cache.prune(0)
    assert [folder.exists() for folder in (recent, in_use)] == [False, True]


def test_builds_keep_the_cache_within_its_limit(copier, monkeypatch):
    monkeypatch.setattr(cache.limits, "CACHE_BYTES", 4_000_000)
    for number in range(40):
        os.utime(cache.cached_text("large", f"{number:200000}").parent, (number, number))
        assert sum(file.stat().st_size for file in cache.cache_folder().rglob("large")) <= 4_000_000
    assert len(list(cache.cache_folder().rglob("large"))) >= 15


def test_a_header_edit_rebuilds_only_the_objects_that_read_it(tmp_path, monkeypatch):
    (tmp_path / "value.h").write_text("#define VALUE 1\n")
    (tmp_path / "a.cpp").write_text('#include "value.h"\nint a() { return VALUE; }\n')
    (tmp_path / "b.cpp").write_text("int b() { return 2; }\n")
    sources = sorted(tmp_path.glob("*.cpp"))
    first = build_library("two", sources)
    compiled, run = [], Compiler.run

    def record(self, arguments, folder):
        compiled.extend(word for word in arguments if word in sources)
        return run(self, arguments, folder)

    monkeypatch.setattr(Compiler, "run", record)
    (tmp_path / "value.h").write_text("#define VALUE 3\n")
    assert build_library("two", sources).read_bytes() != first.read_bytes()
    assert compiled == sources[:1]


def test_pruning_spares_an_entry_that_is_taken_up_meanwhile(copier, monkeypatch):
    entry = copier.result().parent
    os.utime(entry, (1000, 1000))

    def count_and_use(entries, reverse):
        cache.mark_used(entry)
        return entries

    monkeypatch.setattr(cache, "sorted", count_and_use, raising=False)
    cache.prune(0)
    assert entry.exists()
