"""Each published measurement as a launch of one of our kernels."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

import ascendc_lab as lab

# No constant of the model may be chosen with an eye on these ladders.
HELD_OUT = ("matmul-8192-basic", "matmul-gelu", "quant-group-matmul")

# The published copy kernels overwrite one buffer without waiting, which the checker calls a race.
os.environ["ASCENDC_LAB_CHECK"] = "0"

SIZE = 8192
NORM, MDL, STATIC, STATIC_UNIT_FLAG = range(4)


@cache
def program(name: str) -> Any:
    source = Path(__file__).with_name("kernels") / f"{name}.asc"
    return lab.compile(source, backend="emulator", soc="Ascend910B1")


def duration(file: str, kernel: str, blocks: int, *arguments: Any, computes: bool = False) -> float:
    launch = program(file).kernels[kernel][blocks]
    return float(launch.profile(*arguments, timing_only=not computes, timeout=1800).duration_us)


def halves(count: int) -> Any:
    return np.zeros(count, np.float16)


def add(cores: int, tile: int, *, share: int = 1, **changes: int) -> float:
    """A lone core's loop takes seconds, so one `share` of it stands for the whole."""
    count = SIZE * SIZE // share
    plan = {"count": count, "tile": tile, "buffers": 1, "isScalar": 0, "bypassesL2": 0}
    plan |= {"x0": 0, "y0": 32768, "z0": 65536, "x1": 98304, "y1": 131072, "z1": 163840}
    arrays = (halves(count) for _ in range(3))
    return share * duration(
        "vector", "add", cores, *arrays, plan | changes, computes="isScalar" in changes
    )


def add_in_ub(src1: int, dst: int, block_stride: int = 1, repeat_stride: int = 8) -> float:
    """The measurement is of the loop alone."""
    run = partial(duration, "vector", "add_in_ub", 1)
    operands = (0, src1, dst, block_stride, repeat_stride)
    return run(1000, *operands) - run(0, *operands)


def read(
    kernel: str,
    tile: tuple[int, int],
    *flags: int,
    shape: tuple[int, int] = (12288, 12288),
    **changes: int,
) -> float:
    plan = {"rows": shape[0], "columns": shape[1], "tileRows": tile[0], "tileColumns": tile[1]}
    plan |= {"passes": 1, "panels": 1} | changes
    cores = 24 if kernel == "read_to_l1" else 48
    return duration("copy", kernel, cores, halves(shape[0] * shape[1]), plan, *flags)


def matmul_api(
    variant: int,
    grid: tuple[int, int],
    single: tuple[int, int],
    *,
    base: tuple[int, int, int] = (128, 256, 64),
    steps: tuple[int, int] = (1, 1),
    share: int = 1,
) -> float:
    """The MDL variants keep two loads of `steps` base blocks of A and of B in L1."""
    m, cores = SIZE // share, grid[0] * grid[1]
    buffers = 1 if variant == NORM else 2
    tiling = lab.matmul_tiling(
        m, SIZE, SIZE, out_dtype="float16", transpose_b=True, mode="cube", cores=1, base=base
    ).replace(
        usedCoreNum=cores,
        singleCoreM=single[0] // share,
        singleCoreN=single[1],
        stepM=1,
        stepN=1,
        stepKa=steps[0],
        stepKb=steps[1],
        depthA1=buffers * steps[0],
        depthB1=buffers * steps[1],
    )
    arrays = halves(m * SIZE), halves(SIZE * SIZE), halves(m * SIZE)
    return share * duration("matmul_api", "matmul_api", cores, *arrays, tiling, grid[0], variant)


def matmul_basic(kernel: str, core_m: int) -> float:
    c = np.zeros(SIZE * SIZE, np.float16 if kernel == "matmul_half" else np.float32)
    return duration("matmul_basic", kernel, 24, halves(SIZE**2), halves(SIZE**2), c, core_m)


def quant_matmul(kernel: str, ring: int) -> float:
    x, weights = np.zeros(SIZE * 1024, np.int8), np.zeros(8 * 1024 * SIZE, np.int8)
    scales, sums = np.zeros(9 * SIZE, np.float32), np.zeros(24 * ring * 128 * 1024, np.int32)
    return duration("quant_matmul", kernel, 24, x, weights, scales, halves(SIZE**2), sums, ring)


SPREAD_OVER_BANKS = {"x1": 65536, "y0": 32512, "y1": 98048, "z0": 131072, "z1": 163584}
RAGGED, SMALL = (12288, 12287), (6144, 512)

CASES: dict[str, Callable[[], float]] = {
    "add-8192.0": partial(add, 1, 4096, isScalar=1, share=64),
    "add-8192.1": partial(add, 1, 4096),
    "add-8192.2": partial(add, 48, 4096),
    "add-8192.3": partial(add, 48, 16384),
    "add-8192.4": partial(add, 48, 16384, buffers=2),
    "add-8192.5": partial(add, 48, 16384, buffers=2, bypassesL2=1),
    "add-8192.6": partial(add, 48, 16256, buffers=2, bypassesL2=1, **SPREAD_OVER_BANKS),
    "add-ub-banks.0": partial(add_in_ub, 0x10100, 0x20000),
    "add-ub-banks.1": partial(add_in_ub, 0x4000, 0x10000),
    "add-ub-banks.2": partial(add_in_ub, 0x10000, 0x14100),
    "add-ub-banks.3": partial(add_in_ub, 0x10100, 0x4000),
    "add-ub-banks.4": partial(add_in_ub, 0x10100, 0x4020),
    "add-ub-banks.5": partial(add_in_ub, 0x10100, 0x10100),
    "add-ub-banks.6": partial(add_in_ub, 0x10100, 0x10100, 0, 1),
    "add-ub-banks.7": partial(add_in_ub, 0x10100, 0x10100, 0, 8),
    "gm2ub-tile.0": partial(read, "read_to_ub", (1, 64)),
    "gm2ub-tile.1": partial(read, "read_to_ub", (64, 64)),
    "gm2ub-tile.2": partial(read, "read_to_ub", (64, 1024)),
    "gm2ub-tile.3": partial(read, "read_to_ub", (64, 1024), shape=RAGGED),
    "gm2ub-l2-reuse.0": partial(read, "read_to_ub", (64, 1024), passes=4),
    "gm2ub-l2-reuse.1": partial(read, "read_to_ub", (64, 1024), passes=4, panels=4),
    "gm2ub-same-address.0": partial(read, "read_all_to_ub", (128, 64), 0, shape=SMALL),
    "gm2ub-same-address.1": partial(read, "read_all_to_ub", (128, 64), 1, shape=SMALL),
    "gm2l1-tile.0": partial(read, "read_to_l1", (64, 64)),
    "gm2l1-tile.1": partial(read, "read_to_l1", (64, 256)),
    "gm2l1-tile.2": partial(read, "read_to_l1", (64, 256), shape=RAGGED),
    "matmul-8192-highlevel.0": partial(
        matmul_api, NORM, (1, 1), (SIZE, SIZE), base=(64, 64, 64), share=8
    ),
    "matmul-8192-highlevel.1": partial(matmul_api, NORM, (1, 1), (SIZE, SIZE)),
    "matmul-8192-highlevel.2": partial(matmul_api, NORM, (2, 12), (4096, 683)),
    "matmul-8192-highlevel.3": partial(matmul_api, NORM, (4, 6), (2048, 1536)),
    # B's steps are not published for this one; they are taken to equal A's.
    "matmul-8192-highlevel.4": partial(matmul_api, MDL, (4, 6), (2048, 1536), steps=(2, 2)),
    "matmul-8192-highlevel.5": partial(matmul_api, MDL, (4, 6), (2048, 1536), steps=(8, 4)),
    "matmul-8192-highlevel.6": partial(matmul_api, MDL, (4, 6), (1024, 1536), steps=(8, 4)),
    "matmul-8192-highlevel.7": partial(matmul_api, STATIC, (4, 6), (1024, 1536), steps=(8, 4)),
    "matmul-8192-highlevel.8": partial(
        matmul_api, STATIC_UNIT_FLAG, (4, 6), (1024, 1536), steps=(8, 4)
    ),
    "matmul-8192-basic.0": partial(matmul_basic, "matmul_half", 2048),
    "matmul-8192-basic.1": partial(matmul_basic, "matmul_half", 1024),
    "matmul-gelu.1": partial(matmul_basic, "matmul_float", 2048),
    "matmul-gelu.2": partial(matmul_basic, "matmul_gelu", 2048),
    "quant-group-matmul.0": partial(quant_matmul, "one_vector_core", 1),
    "quant-group-matmul.1": partial(quant_matmul, "two_vector_cores", 1),
    "quant-group-matmul.2": partial(quant_matmul, "two_vector_cores", 4),
}
