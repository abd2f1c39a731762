"""Launches of our own kernels, written from the descriptions of published measurements."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

import ascendc_lab as lab
from ascendc_lab.profiling import Profile

# The published copy kernels overwrite one buffer without waiting, which the checker calls a race.
os.environ["ASCENDC_LAB_CHECK"] = "0"

SIZE = 8192
SOC, TWENTY_CUBE_CORES = "Ascend910B1", "Ascend910B3"
NORM, MDL, STATIC, STATIC_UNIT_FLAG = range(4)  # the variants of matmul_api.asc
# matmul_share.asc has these after the first three.
PRELOADING, STAGGERED, UNIT_FLAG, SHARED_B, SHARED_A_AND_B = range(3, 8)
BY_REPEATS, BY_BLOCKS, BLOCKS_THEN_REPEATS, BY_HALVES = range(4)

Shape = tuple[int, int, int]  # M, N and K


@cache
def program(name: str, soc: str = SOC, **defines: int) -> Any:
    source = Path(__file__).with_name("kernels") / f"{name}.asc"
    return lab.compile(source.resolve(), backend="emulator", soc=soc, defines=defines)


def timed(launch: Any, *arguments: Any, computes: bool = False, l2: str = "cold") -> Profile:
    profile: Profile = launch.profile(*arguments, timing_only=not computes, timeout=1800, l2=l2)
    return profile


def tile_defines(tile: tuple[int, int, int, int]) -> dict[str, Any]:
    return dict(zip(("TILE_M", "TILE_N", "TILE_K", "TILE_K0"), tile, strict=True))


def tiled_plan(shape: Shape) -> dict[str, int]:
    m, n, k = shape
    return {"m": m, "n": n, "k": k, "isBNz": 0, "keepsA": 0, "swizzleColumns": 0, "staggersK": 1}


def l1_plan(steps: tuple[int, int], depths: tuple[int, int]) -> dict[str, int]:
    names = ("stepM", "stepN", "stepKa", "stepKb", "depthA1", "depthB1")
    return dict(zip(names, (1, 1, *steps, *depths), strict=True))


def floats(count: int) -> Any:
    return np.zeros(count, np.float32)


def halves(count: int) -> Any:
    return np.zeros(count, np.float16)


def add(cores: int, tile: int, *, share: int = 1, **changes: int) -> float:
    """A lone core's loop takes seconds, so one `share` of it stands for the whole."""
    count = SIZE * SIZE // share
    plan = {"count": count, "tile": tile, "buffers": 1, "isScalar": 0, "bypassesL2": 0}
    plan |= {"x0": 0, "y0": 32768, "z0": 65536, "x1": 98304, "y1": 131072, "z1": 163840}
    arrays = (halves(count) for _ in range(3))
    launch = program("vector").kernels["add"][cores]
    return (
        share * timed(launch, *arrays, plan | changes, computes="isScalar" in changes).duration_us
    )


def add_in_ub(src1: int, dst: int, block_stride: int = 1, repeat_stride: int = 8) -> float:
    """The measurement is of the loop alone."""
    launch = program("vector").kernels["add_in_ub"][1]
    operands = (0, src1, dst, block_stride, repeat_stride)
    return timed(launch, 1000, *operands).duration_us - timed(launch, 0, *operands).duration_us


def divide_rows(blocks: int, tile_rows: int) -> Profile:
    """Like the reductions, this was timed over repeated launches."""
    launch, rows = program("vector", "Ascend910B4").kernels["divide_rows"][blocks], 131072
    arrays = halves(rows * 16), halves(16), halves(rows * 16)
    return timed(launch, *arrays, rows, tile_rows, l2="warm")


def to_nz(pitch: int) -> Profile:
    return timed(program("vector").kernels["to_nz"][48], halves(SIZE**2), halves(SIZE**2), pitch)


def read(
    kernel: str,
    tile: tuple[int, int],
    *flags: int,
    shape: tuple[int, int] = (12288, 12288),
    **changes: int,
) -> Profile:
    plan = {"rows": shape[0], "columns": shape[1], "tileRows": tile[0], "tileColumns": tile[1]}
    plan |= {"passes": 1, "panels": 1} | changes
    cores = 24 if kernel == "read_to_l1" else 48
    return timed(program("copy").kernels[kernel][cores], halves(shape[0] * shape[1]), plan, *flags)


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
        **l1_plan(steps, (buffers * steps[0], buffers * steps[1])),
    )
    arrays = halves(m * SIZE), halves(SIZE * SIZE), halves(m * SIZE)
    launch = program("matmul_api").kernels["matmul_api"][cores]
    return share * timed(launch, *arrays, tiling, grid[0], variant).duration_us


def matmul_basic(kernel: str, core_m: int) -> Profile:
    c = np.zeros(SIZE * SIZE, np.float16 if kernel == "matmul_half" else np.float32)
    return timed(
        program("matmul_basic").kernels[kernel][24], halves(SIZE**2), halves(SIZE**2), c, core_m
    )


def quant_matmul(
    kernel: str, ring: int, *, buffers: int = 2, group_m: int = 1024, cores: int = 24
) -> Profile:
    m = 8 * group_m
    x, weights = np.zeros(m * 1024, np.int8), np.zeros(8 * 1024 * SIZE, np.int8)
    scales, sums = floats(m + 8 * SIZE), np.zeros(cores * ring * 128 * 256, np.int32)
    launch = program("quant_matmul", GROUP_M=group_m).kernels[kernel][cores]
    return timed(launch, x, weights, scales, halves(m * SIZE), sums, ring, buffers)


def matmul_share(
    variant: int,
    shape: Shape,
    single: tuple[int, int],
    *,
    base: Shape = (128, 256, 64),
    steps: tuple[int, int] = (4, 4),
    depths: tuple[int, int] = (8, 8),
    parts_of_k: int = 1,
    is_mix: bool = False,
    soc: str = SOC,
) -> Profile:
    m, n, k = shape
    shares = m // single[0] * -(-n // single[1]) * parts_of_k
    tiling = lab.matmul_tiling(m, n, k, mode="cube", cores=1, base=base).replace(
        usedCoreNum=shares,
        singleCoreM=single[0],
        singleCoreN=single[1],
        singleCoreK=k // parts_of_k,
        **l1_plan(steps, depths),
    )
    arrays = [halves(m * k), halves(k * n), floats(m * n), *[tiling.workspace()] * is_mix]
    built = program("matmul_share", soc, **{"MIX_MODE": 1} if is_mix else {})
    return timed(
        built.kernels["matmul_share"][-(-shares // (1 + is_mix))], *arrays, tiling, variant
    )


def tiled(
    shape: Shape,
    tile: tuple[int, int, int, int],
    *,
    b: Literal["rows", "columns", "NZ"],
    cores: int = 20,
    **changes: int,
) -> Profile:
    m, n, k = shape
    soc = TWENTY_CUBE_CORES if cores == 20 else SOC
    built = program("tiled_matmul", soc, TRANSPOSED_B=int(b == "columns"), **tile_defines(tile))
    plan = tiled_plan(shape) | {"isBNz": int(b == "NZ")} | changes
    return timed(built.kernels["tiled"][cores], halves(m * k), halves(k * n), halves(m * n), plan)


def tiled_quantised(shape: Shape, *, keeps_a: bool) -> Profile:
    m, n, k = shape
    built = program("tiled_matmul", SOC, QUANTISED=1, **tile_defines((128, 256, 512, 128)))
    a, b, ring = np.zeros(m * k, np.int8), np.zeros(n * k, np.int8), floats(24 * 2 * 128 * 256)
    plan = tiled_plan(shape) | {"keepsA": int(keeps_a)}
    return timed(built.kernels["tiled"][24], a, b, halves(m * n), ring, floats(m + n), plan)


def course_gemm(size: int, tile: tuple[int, int, int, int]) -> Profile:
    kernel = program("../../../kernels/gemm/gemm", **tile_defines(tile)).kernels["gemm"]
    return timed(kernel[24], *(halves(size * size) for _ in range(3)), size, size, size)


def reduction(
    kernel: str, shape: tuple[int, int], block: tuple[int, int], tile: tuple[int, int] | None = None
) -> Profile:
    """The published times are of repeated launches, which find their input in L2."""
    names = ("rows", "columns", "blockRows", "blockColumns", "tileRows", "tileColumns")
    plan = dict(zip(names, (*shape, *block, *(tile or block)), strict=True))
    blocks = -(-shape[0] // block[0]) * -(-shape[1] // block[1])
    launch = program("reduction", "Ascend910B4").kernels[kernel][blocks]
    results = floats(shape[1] if kernel.startswith("column") else blocks * block[0])
    return timed(launch, floats(shape[0] * shape[1]), results, plan, l2="warm")


def fused_reduction(
    kernel: str, shape: tuple[int, int], block_rows: int, tile: tuple[int, int]
) -> Profile:
    names = ("rows", "columns", "blockRows", "tileRows", "tileColumns")
    plan = dict(zip(names, (*shape, block_rows, *tile), strict=True))
    launch = program("fused_reduction", "Ascend910B4").kernels[kernel][-(-shape[0] // block_rows)]
    size = shape[0] * shape[1]
    others = [shape[1]] if kernel == "sigmoid_sum" else [size] * 4
    return timed(launch, *map(floats, [size, *others, shape[0]]), plan, l2="warm")


def sum_in_ub(way: int, times: int, count: int) -> float:
    """The measurement is of the loop alone."""
    launch = program("reduction").kernels["sum_in_ub"].specialize(way)[1]
    return timed(launch, times, count).duration_us - timed(launch, 0, count).duration_us
