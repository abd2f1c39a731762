"""Softmax, normalisation and reductions. n is the row length, and m the scratch in bytes."""

import numpy as np
import pytest
from vector_bench import Bench, assert_close, assert_same, random

bench = Bench(
    '#include "tiling/tiling_api.h"\n'
    "constexpr SoftmaxConfig PACKED{true, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};"
    "constexpr CumSumConfig DOWN{false, false, true};"
    "constexpr WelfordUpdateConfig IN_PLACE{true};"
)
ROWS, PITCH = 11, 208
FLOATS = ("half", "float")
SHAPE = f"{{{ROWS}, {PITCH}, {ROWS}, uint32_t(n)}}"
HOST_SHAPE = f"TensorShape({{{ROWS}, {PITCH}}})"
NORM_SHAPE = f"TensorShape({{1, {ROWS}, {PITCH}, n}})"
# With m = 0 an API gets the least scratch that its host helper names, and goes row by row.
scratches = pytest.mark.parametrize(("valid", "scratch"), [(PITCH, 16384), (197, 0), (40, 6000)])


def each(statement, least, tensors, types=FLOATS):
    """`tensors` has T or f for each; the one after them is the scratch, `tmp`."""
    start = (
        "using T [[maybe_unused]] = {}; [[maybe_unused]] uint32_t most = 0, least = 0; {};"
        "auto tmp = buffers[9].Get<uint8_t>(); tmp.SetSize(m ? m : least);"
    )
    cases = [
        bench.case(
            start.format(t, least) + statement, *(t if c == "T" else "float" for c in tensors)
        )
        for t in types
    ]
    return pytest.mark.parametrize("case", cases, ids=types)


def matrix(case, seed=0, scale=2.0):
    return random(case.types[0], (ROWS, PITCH), seed, scale).astype(np.float64)


def blocks(case, index=0):
    return np.zeros((ROWS, 16 if case.types[index] == "half" else 8))


def close(actual, expected):
    expected = np.broadcast_to(expected, actual.shape)
    assert_close(actual, expected, rtol=2e-5, atol=3e-6 * np.abs(expected).max())


SOFTMAX_LEAST = f"least = GetSoftMaxMinTmpSize({HOST_SHAPE}, sizeof(T), false)"


@each(
    f"SoftMax(a, b, c, d, tmp, {{}}, {SHAPE}); SimpleSoftMax(e, b, c, d, tmp, {{}}, {SHAPE});"
    f"LogSoftMax(f, g, h, d, tmp, {{}}, {SHAPE}); SoftMax(d, d, tmp, {{}}, {SHAPE})",
    SOFTMAX_LEAST,
    "TffTTTTT",
)
@scratches
def test_softmax(case, valid, scratch):
    x, figures = matrix(case), blocks(case, 1)
    y, total, top, in_place, simple, logs, _, own_top = case(
        x, figures, figures, x, x, x, blocks(case), blocks(case), n=valid, m=scratch
    )
    largest = x[:, :valid].max(1, keepdims=True)
    e = np.exp(x - largest)[:, :valid]
    for result in y, in_place, simple:
        close(result[:, :valid], e / e.sum(1, keepdims=True))
    close(logs[:, :valid], np.log10(e / e.sum(1, keepdims=True)))
    close(total, e.sum(1, keepdims=True))
    close(top, largest)
    close(own_top, largest)


FLASH = (
    "SoftmaxFlashV2<T, false, false, false, false, {0}>(a, c, d, a, e, c, d, tmp, {{}}, {1});"
    "SoftmaxFlashV2<T, true, false, false, false, {0}>(b, c, d, b, e, c, d, tmp, {{}}, {1})"
)
FLASH_LEAST = f"least = GetSoftMaxFlashV2MinTmpSize({HOST_SHAPE}, sizeof(T), 4, true)"


def check_flash(case, valid, scratch, figures, rescales):
    first, second = matrix(case, 1), matrix(case, 2)
    _, e, total, top, rescale = case(first, second, figures, figures, rescales, n=valid, m=scratch)
    both = np.hstack([first[:, :valid], second[:, :valid]])
    largest = both.max(1, keepdims=True)
    close(e[:, :valid], np.exp(second - largest)[:, :valid])
    close(top, largest)
    close(total, np.exp(both - largest).sum(1, keepdims=True))
    close(rescale, np.exp(first[:, :valid].max(1, keepdims=True) - largest))


@each(FLASH.format("SOFTMAX_DEFAULT_CFG", SHAPE), FLASH_LEAST, "TTffT")
@scratches
def test_softmax_flash_over_two_tiles(case, valid, scratch):
    check_flash(case, valid, scratch, blocks(case, 2), blocks(case))


@each(FLASH.format("PACKED", SHAPE), FLASH_LEAST, "TTTTT", ["float"])
def test_softmax_flash_with_packed_figures(case):
    check_flash(case, 100, 0, np.zeros((ROWS, 1)), np.zeros((ROWS, 1)))


@each(
    f"SoftmaxFlash(a, c, d, a, e, c, d, tmp, tiling, false, {SHAPE});"
    f"SoftmaxFlash(b, c, d, b, e, c, d, tmp, tiling, true, {SHAPE})",
    f"least = GetSoftMaxFlashMinTmpSize({HOST_SHAPE}, sizeof(T), true, false);"
    f"const auto tiling = SoftMaxFlashV2TilingFunc(SoftMaxShapeInfo{SHAPE}, 2, 4, least)",
    "TTffT",
)
@scratches
def test_the_first_softmax_flash_divides_as_it_goes(case, valid, scratch):
    x, figures = np.stack([matrix(case, 1), matrix(case, 2)]), blocks(case, 2)
    _, second, *_, share = case(*x, figures, figures, blocks(case), n=valid, m=scratch)
    e = np.exp(x[..., :valid])
    expected = e / e.sum((0, 2), keepdims=True)
    close(second[:, :valid], expected[1])
    close(share, expected[0].sum(1, keepdims=True))


@each(
    "SoftmaxFlashV3<half, float, false>(a, c, d, e, a, f, c, d, e, tmp, {}, {8,"
    "512, 8, 512, 1, 8, 0.5});"
    "SoftmaxFlashV3<half, float, true>(b, c, d, e, b, f, c, d, e, tmp, {}, {8,"
    "512, 8, 512, 2, 8, 0.5})",
    "GetSoftMaxFlashV3MaxMinTmpSize(TensorShape({8, 512}), 2, 4, most, least, true)",
    "TTfffT",
    ["half"],
)
def test_softmax_flash_v3_undoes_a_shift_by_half_the_mean(case):
    x = random("half", (8, 2, 8, 64), scale=1).astype(np.float64) + np.arange(8)[:, None] / 8
    shifted = (x - x.mean(-1, keepdims=True) / 2).astype(np.float16)
    figures = np.zeros((8, 8))
    tiles = shifted.reshape(8, 2, 512)
    first, second, mean, total, _, rescale = case(
        tiles[:, 0], tiles[:, 1], figures, figures, figures, np.zeros((8, 16))
    )
    e = np.exp(x.reshape(8, 1024))
    found = np.hstack([first * rescale[:, :1].astype(np.float64), second]) / total[:, :1]
    np.testing.assert_allclose(found, e / e.sum(1, keepdims=True), rtol=5e-3)
    close(mean, tiles.astype(np.float64).mean((1, 2))[:, None])


@each(
    f"SoftmaxGrad(a, b, c, tmp, {{}}, false, {SHAPE});"
    f"SoftmaxGradFront(d, b, c, tmp, {{}}, {SHAPE})",
    f"least = GetSoftMaxGradMinTmpSize({HOST_SHAPE}, sizeof(T), false, false)",
    "TTTT",
)
@scratches
def test_softmax_grad(case, valid, scratch):
    dy, y = matrix(case, 1), matrix(case, 2)
    dx, _, _, front = case(y, dy, y, blocks(case), n=valid, m=scratch)
    total = (dy * y)[:, :valid].sum(1, keepdims=True)
    close(front, total)
    close(dx, (dy - total) * y)


@each(f"AdjustSoftMaxRes(a, b, 0x3f800000, T(9), {SHAPE})", "", "Tf")
def test_adjust_softmax_result(case):
    x, maxima = matrix(case), np.arange(ROWS)[:, None] % 3
    close(case(x, blocks(case, 1) + maxima, n=PITCH)[0], np.where(maxima == 1, 9, x))


def moments(x, valid):
    return x[:, :valid].mean(1, keepdims=True), x[:, :valid].var(1, keepdims=True)


def norm_tiling(name):
    return (
        f"{name}Tiling tiling; Get{name}NDTilingInfo({NORM_SHAPE}, 0, sizeof(T), false, tiling);"
        f"Get{name}MaxMinTmpSize({NORM_SHAPE}, sizeof(T), false, most, least)"
    )


@each(
    "LayerNorm(a, b, c, d, e, f, tmp, T(0.25), tiling);"
    f"LayerNorm(g, h, i, d, e, f, 0.25f, tmp, {{{ROWS}, uint32_t(n), {PITCH}}}, {{}})",
    norm_tiling("LayerNorm"),
    "TTTTTTTff",
)
@scratches
def test_layer_norm(case, valid, scratch):
    x, (gamma, beta), column = matrix(case), matrix(case, 1)[:2], np.zeros((ROWS, 1))
    results = case(x, column, column, x, gamma, beta, x, column, column, n=valid, m=scratch)
    mean, variance = moments(x, valid)
    rstd = (variance + 0.25) ** -0.5
    y = (x - mean) * rstd * gamma + beta
    for index, expected in {0: y, 1: mean, 2: variance, 6: y, 7: mean, 8: rstd}.items():
        close(results[index], expected)


@each(
    f"Normalize(a, b, c, d, e, f, g, tmp, 0.25f, {{{ROWS}, {PITCH}, {PITCH}}})",
    f"GetNormalizeMaxMinTmpSize({HOST_SHAPE}, sizeof(T), sizeof(T), false, true,"
    f"false, most, least)",
    "TfffTTT",
)
def test_normalize(case):
    x, (gamma, beta) = matrix(case), matrix(case, 1)[:2]
    mean, variance = moments(x, 30)
    y, rstd = case(x, mean, mean, variance, x, gamma, beta)[:2]
    close(rstd, (variance + 0.25) ** -0.5)
    close(y, (x - mean) / np.sqrt(variance + 0.25) * gamma + beta)


BATCH = f"TensorShape({{{ROWS}, 13, 16}})"


@each(
    "BatchNorm(a, b, c, a, d, e, tmp, T(0.25), tiling)",
    f"GetBatchNormMaxMinTmpSize({BATCH}, {BATCH}, sizeof(T), false, most, least);"
    "BatchNormTiling tiling;"
    f"GetBatchNormNDTilingInfo({BATCH}, {BATCH}, least, sizeof(T), false, tiling)",
    "TTTTT",
)
@pytest.mark.parametrize("scratch", [0, 16384])
def test_batch_norm(case, scratch):
    x, (gamma, beta) = matrix(case), matrix(case, 1).T[:2, :, None]
    y, mean, variance, *_ = case(x, x[0], x[0], gamma, beta, m=scratch)
    close(y, (x - x.mean(0)) / np.sqrt(x.var(0) + 0.25) * gamma + beta)
    close(mean, x.mean(0))
    close(variance, x.var(0))


IMAGES = "TensorShape({3, 6, 5, 16})"


@each(
    "GroupNorm(a, b, c, d, e, f, tmp, T(0.25), tiling)",
    f"GetGroupNormMaxMinTmpSize({IMAGES}, sizeof(T), false, n, most, least);"
    f"GroupNormTiling tiling; GetGroupNormNDTilingInfo({IMAGES}, 0, sizeof(T), false, n, tiling)",
    "TTTTTT",
)
@pytest.mark.parametrize(("groups", "scratch"), [(1, 0), (2, 16384), (6, 0)])
def test_group_norm(case, groups, scratch):
    x = random(case.types[0], (3, groups, 480 // groups)).astype(np.float64)
    gamma, beta = matrix(case, 1)[:2, :6, None]
    mean, variance = x.mean(2, keepdims=True), x.var(2, keepdims=True)
    results = case(x.reshape(3, 6, 80), 0 * mean, 0 * mean, x, gamma, beta, n=groups, m=scratch)
    close(results[0], ((x - mean) / np.sqrt(variance + 0.25)).reshape(3, 6, 80) * gamma + beta)
    close(results[1], mean)
    close(results[2], variance)


PADDED = f"TensorShape({{1, {ROWS}, {PITCH}}}), TensorShape({{1, {ROWS}, n}})"


@each(
    "RmsNorm(a, b, c, tmp, T(0.25), tiling)",
    f"GetRmsNormMaxMinTmpSize({NORM_SHAPE}, sizeof(T), most, least); RmsNormTiling tiling;"
    f"GetRmsNormTilingInfo({PADDED}, least, sizeof(T), tiling)",
    "TTT",
)
@scratches
def test_rms_norm(case, valid, scratch):
    x, gamma = matrix(case), matrix(case, 1)[0]
    expected = x / np.sqrt((x[:, :valid] ** 2).mean(1, keepdims=True) + 0.25) * gamma
    close(case(x, x, gamma, n=valid, m=scratch)[0], expected)


@each(
    "DeepNorm(a, b, c, d, e, f, g, tmp, T(3), T(0.25), tiling)",
    f"GetDeepNormMaxMinTmpSize({NORM_SHAPE}, sizeof(T), false, false, most, least);"
    f"DeepNormTiling tiling;"
    f"GetDeepNormTilingInfo({PADDED}, least, sizeof(T), false, false, tiling)",
    "TTTTTTT",
)
def test_deep_norm(case):
    x, gx, (gamma, beta) = matrix(case), matrix(case, 2), matrix(case, 1)[:2]
    mean, variance = moments(3 * x + gx, 197)
    results = case(x, mean, mean, x, gx, beta, gamma, n=197)
    close(results[0], (3 * x + gx - mean) / np.sqrt(variance + 0.25) * gamma + beta)
    close(results[1], mean)
    close(results[2], variance)


@each(
    "LayerNormGrad(a, b, c, d, e, f, g, tmp, T(0.25), tiling);"
    f"LayerNormGradBeta(h, i, b, c, {{1, {ROWS}, {PITCH}, {PITCH}}})",
    norm_tiling("LayerNormGrad"),
    "TTTTTTTTT",
    ["float"],
)
def test_layer_norm_gradients_match_differences(case):
    x, dy, gamma = matrix(case), matrix(case, 2), matrix(case, 1)[0]
    mean, variance = moments(x, PITCH)
    dx, *_, dgamma, dbeta = case(x, x, dy, x, variance, mean, gamma, gamma, gamma, n=PITCH)

    def normalized(values):
        centre, spread = moments(values, PITCH)
        return (values - centre) / np.sqrt(spread + 0.25)

    nudges = np.eye(PITCH) * 1e-5
    slopes = [((normalized(x + d) - normalized(x - d)) * gamma * dy).sum(1) for d in nudges]
    close(dx, np.array(slopes).T / 2e-5)
    close(dgamma, (dy * normalized(x)).sum(0))
    close(dbeta, dy.sum(0))


@each(
    f"for (uint32_t row = 0; row < {ROWS}; ++row) WelfordUpdate<T, float, false, IN_PLACE>("
    f"b, c, b, c, a[row * {PITCH}], {{1, {PITCH},"
    f"row == {ROWS - 1} ? n : {PITCH}u, 1.0f / (row + 1)}});"
    f"WelfordFinalize(d, e, b, c, tmp, {{{ROWS}, {PITCH}, {ROWS}, uint32_t(n), {ROWS - 1},"
    f"{PITCH}u - n, 1.0f / {PITCH}, 1.0f / ({(ROWS - 1) * PITCH} + n)}})",
    f"GetWelfordFinalizeMaxMinTmpSize(TensorShape({{{PITCH}}}), 4, false, most, least)",
    "Tffff",
)
@pytest.mark.parametrize("last", [PITCH, 35])
def test_welford_gives_the_moments_of_a_long_row(case, last):
    x = matrix(case)
    *_, mean, variance = case(x, np.zeros(PITCH), np.zeros(PITCH), [0], [0], n=last)
    row = x.ravel()[: (ROWS - 1) * PITCH + last]
    close(mean, row.mean())
    close(variance, row.var())


ALONG_AXES = (
    f"const uint32_t shape[] = {{{ROWS}, uint32_t(n)}};"
    "Reduce{0}<T, Pattern::Reduce::AR>(a, c, tmp, shape, true);"
    "Reduce{0}<T, Pattern::Reduce::RA>(b, c, tmp, shape, true)"
)
AXIS_CASES = [
    ("Sum", np.sum, "float", "DT_FLOAT"),
    ("Mean", np.mean, "float", "DT_FLOAT"),
    ("Prod", np.prod, "float", "DT_FLOAT"),
    ("Max", np.max, "half", "DT_FLOAT16"),
    ("Min", np.min, "float", "DT_FLOAT"),
    ("Any", np.any, "uint8_t", "DT_UINT8"),
    ("All", np.all, "float", "DT_FLOAT"),
]


def axis_case(name, ctype, host_type):
    return bench.case(
        f"using T = {ctype}; uint32_t most = 0, least = 0; GetReduce{name}MaxMinTmpSize("
        f"TensorShape({{{ROWS}, n}}), ge::{host_type}, ReducePattern::AR, true,"
        f"false, most, least);"
        "auto tmp = d; tmp.SetSize(least);" + ALONG_AXES.replace("{0}", name),
        *[ctype] * 3,
        "uint8_t",
    )


@pytest.mark.parametrize(
    ("case", "reference"),
    [(axis_case(name, *types), reference) for name, reference, *types in AXIS_CASES],
    ids=[name for name, *_ in AXIS_CASES],
)
@pytest.mark.parametrize("length", [29, 221])
def test_reduce_along_either_axis(case, reference, length):
    x = (1 + random("float", (ROWS, length + 3), scale=0.1)).astype(np.float16).astype(np.float64)
    if reference in (np.any, np.all):
        x = (x > 1.2) ^ (reference is np.all)
    rows, columns, _ = case(np.zeros(ROWS), np.zeros(length), x, n=length)
    close(rows.astype(np.float32), reference(x[:, :length], 1))
    close(columns.astype(np.float32), reference(x[:, :length], 0))


@each(
    f"Sum(a, c, tmp, {{{ROWS}, {PITCH}, 197}});Mean<T, float>(b, c, tmp, {{{ROWS}, {PITCH}, 197}})",
    "GetMeanMaxMinTmpSize(197, sizeof(T), 4, false, most, least)",
    "TTT",
)
def test_sum_and_mean(case):
    x = np.rint(matrix(case))
    total, mean, _ = case(np.zeros(ROWS), np.zeros(ROWS), x)
    assert_same(total, x[:, :197].sum(1).astype(total.dtype))
    close(mean, x[:, :197].mean(1))


@each(
    f"CumSum(a, b, c, tmp, {{{ROWS}, {PITCH}}});CumSum<T, DOWN>(d, e, c, tmp, {{{ROWS}, {PITCH}}})",
    f"GetCumSumMaxMinTmpSize({HOST_SHAPE}, sizeof(T), true, false, most, least)",
    "TTTTT",
)
def test_cumulative_sums(case):
    x = matrix(case)
    along, last_along, _, down, last_down = case(x, x[0], x, x, x[0])
    close(along, x.cumsum(1))
    close(down, x.cumsum(0))
    assert_same(last_along, along[-1])
    assert_same(last_down, down[-1])


@each(
    "ReduceXorSum(a, b, c, tmp, n)",
    "GetReduceXorSumMaxMinTmpSize(TensorShape({n}), 2, false, most, least)",
    "TTT",
    ["int16_t"],
)
@pytest.mark.parametrize("shift", [0, 8], ids=["saturated", "in range"])
def test_reduce_xor_sum(case, shift):
    x, y = random("int16_t", (2, 1003)) >> shift
    expected = np.clip((x ^ y).sum(), -32768, 32767)
    assert case([0, 7], x, y, n=x.size)[0].tolist() == [expected, 7]
