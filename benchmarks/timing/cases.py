"""Each published measurement, by its id in measurements.csv, as one of our launches."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from launches import (
    BLOCKS_THEN_REPEATS,
    BY_BLOCKS,
    BY_HALVES,
    BY_REPEATS,
    MDL,
    NORM,
    PRELOADING,
    SHARED_A_AND_B,
    SHARED_B,
    SIZE,
    STAGGERED,
    STATIC,
    STATIC_UNIT_FLAG,
    TWENTY_CUBE_CORES,
    UNIT_FLAG,
    add,
    add_in_ub,
    course_gemm,
    divide_rows,
    fused_reduction,
    matmul_api,
    matmul_basic,
    matmul_share,
    quant_matmul,
    read,
    reduction,
    sum_in_ub,
    tiled,
    tiled_quantised,
    to_nz,
)

from ascendc_lab.profiling import Profile

SPREAD_OVER_BANKS = {"x1": 65536, "y0": 32512, "y1": 98048, "z0": 131072, "z1": 163584}
RAGGED, SMALL = (12288, 12287), (6144, 512)
WIDE, SKINNY, SQUARISH = (128, 30720, 64), (20, 6144, 16384), (4096, 5120, 4096)
LARGE_TILE, WIDE_TILE = (128, 256, 256, 64), (32, 320, 128, 32)

small_groups = partial(quant_matmul, buffers=1, group_m=128, cores=8)
mix_on_20 = partial(matmul_share, is_mix=True, soc=TWENTY_CUBE_CORES)
small_blocks = partial(mix_on_20, NORM, SQUARISH, base=(64, 64, 256), steps=(1, 1), depths=(2, 2))
preloadable = partial(
    matmul_share,
    shape=(128, 24576, 512),
    single=(128, 1024),
    base=(128, 128, 64),
    steps=(8, 8),
    depths=(8, 16),
)
sigmoid_sum = partial(fused_reduction, "sigmoid_sum", (1000, 8192))
three_products = partial(fused_reduction, "three_products", (16384, 2048))
whole_k = partial(mix_on_20, steps=(6, 6), depths=(6, 6))
two_cores = partial(matmul_share, MDL, (256, 512, 192), (256, 256), steps=(3, 3), depths=(6, 3))
one_fractal = partial(
    matmul_share, NORM, (16, 16, 1024), (16, 16), base=(16, 16, 512), steps=(1, 1), depths=(2, 2)
)


def minimum(count: int, share: int, tile: int | None = None) -> Profile:
    return reduction("minimum", (1, count), (1, share), (1, tile or share))


def rows(kernel: str, shape: tuple[int, int], share: int, tile: tuple[int, int]) -> Profile:
    return reduction(kernel, shape, (share, shape[1]), tile)


def columns(tile: tuple[int, int]) -> Profile:
    return reduction("column_product", (16, 2048), (16, tile[1]), tile)


def column_mean(tile: tuple[int, int]) -> Profile:
    return reduction("column_mean", (1024, 4096), (1024, tile[1]), tile)


def whole_rows(shape: tuple[int, int], tile: tuple[int, int]) -> Profile:
    return rows("row_sum", shape, tile[0], tile)


def float_row_product(tile_n: int, tile_k: int) -> Profile:
    """One row of 5120 floats times 768 columns. Twice as many halves move the same bytes."""
    tile = (16, tile_n, 2 * tile_k, tile_k // 2)
    return tiled((1, 768, 2 * 5120), tile, b="columns", cores=24, staggersK=0)


# A case gives a profile, or the time itself where that is not simply the profile's.
CASES: dict[str, Callable[[], Profile | float]] = {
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
    "matmul-4096x5120-tiling.0": partial(small_blocks, (1024, 2560)),
    "matmul-4096x5120-tiling.1": partial(small_blocks, (512, 1024)),
    "matmul-4096x5120-tiling.2": partial(mix_on_20, NORM, SQUARISH, (512, 1024)),
    "matmul-4096x5120-tiling.3": partial(mix_on_20, MDL, SQUARISH, (512, 1024)),
    "matmul-mdl.0": partial(matmul_share, NORM, (128, 30720, 1024), (128, 1280)),
    "matmul-mdl.1": partial(matmul_share, MDL, (128, 30720, 1024), (128, 1280)),
    "matmul-k-stagger.0": partial(matmul_share, MDL, (768, 2048, 6144), (128, 512)),
    "matmul-k-stagger.1": partial(matmul_share, STAGGERED, (768, 2048, 6144), (128, 512)),
    "matmul-unaligned-n.0": partial(matmul_share, MDL, (1024, 4095, 1024), (128, 1408)),
    "matmul-cube-only.0": partial(matmul_share, NORM, WIDE, (128, 640), is_mix=True),
    "matmul-cube-only.1": partial(matmul_share, NORM, WIDE, (128, 1280)),
    "matmul-const-tiling.0": partial(matmul_share, MDL, WIDE, (128, 1280)),
    "matmul-const-tiling.1": partial(matmul_share, STATIC, WIDE, (128, 1280)),
    "matmul-preload.0": partial(preloadable, MDL),
    "matmul-preload.1": partial(preloadable, PRELOADING),
    "quant-group-matmul-8core.0": partial(small_groups, "one_vector_core", 2),
    "quant-group-matmul-8core.1": partial(small_groups, "two_vector_cores", 2),
    "quant-group-matmul-8core.2": partial(small_groups, "two_vector_cores", 4),
    "quant-group-matmul-8core.3": partial(small_groups, "two_vector_cores", 4, buffers=2),
    "reduce-256.0": partial(sum_in_ub, BY_REPEATS, 100, 256),
    "reduce-256.1": partial(sum_in_ub, BY_BLOCKS, 100, 256),
    "reduce-256.2": partial(sum_in_ub, BLOCKS_THEN_REPEATS, 100, 256),
    "reduce-30000.0": partial(sum_in_ub, BY_REPEATS, 1, 30000),
    "reduce-30000.1": partial(sum_in_ub, BY_HALVES, 1, 30000),
    "min-65536-cores.0": partial(minimum, 65536, 16384),
    "min-65536-cores.1": partial(minimum, 65536, 8192),
    "min-65536-cores.2": partial(minimum, 65536, 2048),
    "min-65536-cores.3": partial(minimum, 65536, 1639),
    "min-65536-cores.4": partial(minimum, 65536, 512),
    "rowmax-16x16-cores.0": partial(rows, "row_max", (16, 16), 16, (16, 16)),
    "rowmax-16x16-cores.1": partial(rows, "row_max", (16, 16), 1, (1, 16)),
    "rowsum-65536x2048.0": partial(rows, "row_sum", (65536, 2048), 64, (64, 256)),
    "rowsum-65536x2048.1": partial(rows, "row_sum", (65536, 2048), 32, (32, 512)),
    "rowsum-65536x2048.2": partial(rows, "row_sum", (65536, 2048), 16, (16, 1024)),
    "rowsum-65536x2048.3": partial(rows, "row_sum", (65536, 2048), 8, (8, 2048)),
    "rowsum-65536x2048.4": partial(rows, "row_sum", (65536, 2048), 4, (4, 2048)),
    "catlass-skinny.0": partial(tiled, SKINNY, LARGE_TILE, b="NZ"),
    "catlass-skinny.1": partial(tiled, SKINNY, WIDE_TILE, b="NZ"),
    "catlass-skinny.2": partial(tiled, SKINNY, LARGE_TILE, b="rows"),
    "catlass-skinny.3": partial(tiled, SKINNY, WIDE_TILE, b="rows"),
    "catlass-2048-tiles.0": partial(course_gemm, 2048, (32, 32, 128, 64)),
    "catlass-2048-tiles.1": partial(course_gemm, 2048, (64, 64, 64, 32)),
    "catlass-2048-tiles.2": partial(course_gemm, 2048, (128, 128, 256, 128)),
    "catlass-quant-512x4096x1024.0": partial(tiled_quantised, (512, 4096, 1024), keeps_a=False),
    "catlass-quant-512x4096x1024.1": partial(tiled_quantised, (512, 4096, 1024), keeps_a=True),
    "catlass-quant-128x16384x1024.0": partial(tiled_quantised, (128, 16384, 1024), keeps_a=False),
    "catlass-quant-128x16384x1024.1": partial(tiled_quantised, (128, 16384, 1024), keeps_a=True),
    "catlass-quant-1024x4096x1024.0": partial(tiled_quantised, (1024, 4096, 1024), keeps_a=False),
    "catlass-quant-1024x4096x1024.1": partial(tiled_quantised, (1024, 4096, 1024), keeps_a=True),
    "min-4m-cores.0": partial(minimum, 2**22, 262144, 16384),
    "min-4m-cores.1": partial(minimum, 2**22, 131072, 16384),
    "min-4m-cores.2": partial(minimum, 2**22, 131072, 8192),
    "min-4m-cores.3": partial(minimum, 2**22, 104858, 16384),
    # The published tile of 32768 floats leaves no room in UB for the minima, so it is halved.
    "min-4m-cores.4": partial(minimum, 2**22, 65536, 16384),
    "rowmean-1000x8192.0": partial(rows, "row_mean", (1000, 8192), 50, (25, 512)),
    "rowmean-1000x8192.1": partial(rows, "row_mean", (1000, 8192), 25, (4, 4096)),
    "rowmean-1000x8192.2": partial(rows, "row_mean", (1000, 8192), 25, (25, 512)),
    "rowmean-1000x8192.3": partial(rows, "row_mean", (1000, 8192), 20, (20, 512)),
    "colprod-16x2048-cores.0": partial(columns, (16, 32)),
    "colprod-16x2048-cores.1": partial(columns, (16, 52)),
    "colprod-16x2048-cores.2": partial(columns, (16, 64)),
    "colprod-16x2048-cores.3": partial(columns, (16, 128)),
    "colprod-16x2048-cores.4": partial(columns, (16, 1024)),
    "colprod-16x2048-cores.5": partial(columns, (8, 2048)),
    "colmean-1024x4096.0": partial(column_mean, (64, 256)),
    "colmean-1024x4096.1": partial(column_mean, (128, 103)),
    "colmean-1024x4096.2": partial(column_mean, (128, 128)),
    "colmean-1024x4096.3": partial(column_mean, (256, 64)),
    "colmean-1024x4096.4": partial(column_mean, (512, 32)),
    "rowmin-2048x262144.0": partial(whole_rows, (2048, 262144), (8, 2048)),
    "rowmin-2048x262144.1": partial(whole_rows, (2048, 262144), (4, 4096)),
    "rowmin-2048x262144.2": partial(whole_rows, (2048, 262144), (2, 8192)),
    "rowmin-2048x262144.3": partial(whole_rows, (2048, 262144), (1, 16384)),
    "rowmax-2048x8192.0": partial(whole_rows, (2048, 8192), (64, 256)),
    "rowmax-2048x8192.1": partial(whole_rows, (2048, 8192), (32, 512)),
    "rowmax-2048x8192.2": partial(whole_rows, (2048, 8192), (52, 256)),
    "div-131072x16.0": partial(divide_rows, 40, 512),
    "div-131072x16.1": partial(divide_rows, 64, 512),
    "div-131072x16.2": partial(divide_rows, 40, 256),
    "nd-to-nz-banks.0": partial(to_nz, 144),
    "nd-to-nz-banks.1": partial(to_nz, 145),
    "catlass-balance.0": partial(tiled, (1024, 576, 6144), LARGE_TILE, b="columns"),
    "catlass-balance.1": partial(tiled, (1024, 576, 6144), (256, 128, 256, 64), b="columns"),
    "catlass-one-row.0": partial(float_row_product, 128, 256),
    "catlass-one-row.1": partial(float_row_product, 32, 1024),
    "catlass-swizzle.0": partial(tiled, (160, 6144, 2048), LARGE_TILE, b="NZ", swizzleColumns=3),
    "catlass-swizzle.1": partial(tiled, (160, 6144, 2048), LARGE_TILE, b="NZ", swizzleColumns=4),
    "matmul-unit-flag.0": partial(matmul_share, MDL, WIDE, (128, 1536), soc=TWENTY_CUBE_CORES),
    "matmul-unit-flag.1": partial(
        matmul_share, UNIT_FLAG, WIDE, (128, 1536), soc=TWENTY_CUBE_CORES
    ),
    "sigmoid-sum.0": partial(sigmoid_sum, 50, (25, 256)),
    "sigmoid-sum.1": partial(sigmoid_sum, 25, (4, 2048)),
    "sigmoid-sum.2": partial(sigmoid_sum, 25, (25, 256)),
    "sigmoid-sum.3": partial(sigmoid_sum, 20, (20, 256)),
    "swiglu-backward.0": partial(three_products, 32, (32, 128)),
    "swiglu-backward.1": partial(three_products, 16, (16, 256)),
    "swiglu-backward.2": partial(three_products, 8, (8, 512)),
    "swiglu-backward.3": partial(three_products, 512, (8, 512)),
    "swiglu-backward.4": partial(three_products, 416, (8, 512)),
    "matmul-shared-ab.0": partial(
        whole_k, NORM, (128, 256, 384), (128, 256), parts_of_k=2, steps=(3, 3)
    ),
    "matmul-shared-ab.1": partial(whole_k, SHARED_A_AND_B, (128, 256, 384), (128, 256)),
    "matmul-shared-b.0": partial(whole_k, NORM, (64, 256, 384), (32, 256), base=(32, 256, 64)),
    "matmul-shared-b.1": partial(whole_k, SHARED_B, (64, 256, 384), (32, 256), base=(32, 256, 64)),
    # The emulator gives NBuffer33MatmulPolicy the plain schedule.
    "matmul-nbuffer33.0": two_cores,
    "matmul-nbuffer33.1": two_cores,
    "matmul-split-k.0": one_fractal,
    "matmul-split-k.1": partial(one_fractal, parts_of_k=2),
}
