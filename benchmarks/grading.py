"""Times `ascendc-lab grade` against bare compiles of the same answers, and watches its memory.

python benchmarks/grading.py [--students 100] [--crowd 1000]
"""

import argparse
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

import ascendc_lab as lab
from ascendc_lab.grading.exercises.catalog import Catalog
from ascendc_lab.toolchain.compiler import find_compiler
from ascendc_lab.toolchain.cpus import usable_cpus
from ascendc_lab.toolchain.processes import Access, confined

SOLUTION = Catalog()["vector-sub"].solution()["answer.asc"]


def distinct_answer() -> str:
    return f"{SOLUTION}constexpr uint64_t STUDENT = {secrets.randbits(60)};\n"


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Wall seconds, and the CPU seconds of the whole machine, which must be otherwise idle."""
    before, started = psutil.cpu_times(), time.perf_counter()
    work()
    after = psutil.cpu_times()
    return time.perf_counter() - started, after.user + after.system - before.user - before.system


def grade(count: int, scratch: Path) -> tuple[float, float, float, float]:
    """Wall and CPU seconds, and the peak MiB of the main process and of the largest worker."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for number in range(count):
        cell = {
            "cell_type": "code",
            "source": f"%%ascendc --exercise vector-sub\n{distinct_answer()}",
        }
        (folder / f"{number}.ipynb").write_text(json.dumps({"cells": [cell]}))
    command = [sys.executable, "-m", "ascendc_lab", "grade", folder, "--only", "vector-sub"]
    peaks = [0.0, 0.0]

    def run() -> None:
        with psutil.Popen([*command, "--out", folder / "out"], stdout=subprocess.DEVNULL) as main:
            while main.poll() is None:
                with suppress(psutil.Error):
                    for process in [main, *main.children()]:
                        index = process is not main
                        peaks[index] = max(peaks[index], process.memory_info().rss / 2**20)
                with suppress(psutil.TimeoutExpired):
                    main.wait(0.5)

    wall, cpu = timed(run)
    assert (folder / "out/grades.csv").read_text().count(",10,10") == count
    return wall, cpu, peaks[0], peaks[1]


def compile_bare(count: int, scratch: Path) -> tuple[float, float]:
    """Repeats the compiler commands of one answer, with nothing of ours around them."""
    commands = []
    folder = Path(tempfile.mkdtemp(dir=scratch))

    def spy(command: Sequence[str], access: Access) -> Sequence[str]:
        if command[0] != find_compiler().command[0]:
            return command  # the front end's reading is our cost, not the bare compile's
        staging = access.write[0]
        shutil.copytree(staging, folder / "template", dirs_exist_ok=True)
        commands.append([word.replace(str(staging), ".") for word in command])
        return command

    with confined(spy):
        lab.compile(distinct_answer(), backend="emulator")

    def compile_one(number: int) -> None:
        job = shutil.copytree(folder / "template", folder / str(number))
        for command in commands:
            subprocess.run(command, cwd=job, check=True, stdout=subprocess.DEVNULL)

    with ThreadPoolExecutor(usable_cpus()) as pool:
        return timed(lambda: list(pool.map(compile_one, range(count))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--crowd", type=int, default=1000, help="0 skips the large class")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        grade(1, scratch)  # builds the emulator and the launcher
        bare_wall, bare_cpu = compile_bare(args.students, scratch)
        print(f"{usable_cpus()} cores, load {os.getloadavg()[0]:.1f}")
        print(f"{args.students} bare compiles: {bare_wall:.1f} s wall, {bare_cpu:.1f} s CPU")
        for count in filter(None, [args.students, args.crowd]):
            wall, cpu, main_peak, worker_peak = grade(count, scratch)
            scale = count / args.students
            print(
                f"{count} submissions: {wall:.1f} s wall ({wall / bare_wall / scale:.2f}x), "
                f"{cpu:.1f} s CPU ({cpu / bare_cpu / scale:.2f}x); "
                f"peak {main_peak:.0f} MiB, and {worker_peak:.0f} MiB a worker"
            )


if __name__ == "__main__":
    main()
