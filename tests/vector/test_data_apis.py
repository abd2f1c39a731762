"""The high-level APIs that quantise, filter, sort or rearrange."""

import numpy as np
import pytest
from vector_bench import Bench, assert_close, assert_same, label, random

import ascendc_lab as lab

bench = Bench(
    "using Format = DataFormat;"
    "constexpr TransDataConfig TO_5HD{Format::NCDHW, Format::NDC1HWC0};"
    "constexpr TransDataConfig FROM_5HD{Format::NDC1HWC0, Format::NCDHW};"
    "constexpr TransDataConfig TO_FRACTAL{Format::NCDHW, Format::FRACTAL_Z_3D};"
    "constexpr TransDataConfig FROM_FRACTAL{Format::FRACTAL_Z_3D, Format::NCDHW};"
)
FLOATS = ("half", "float")


def each(statement, *type_lists):
    cases = [bench.case(statement, *types.split()) for types in type_lists]
    return pytest.mark.parametrize("case", cases, ids=label)


@each(
    "AscendQuant(a, b, 12.5f, -3.0f, 640); AscendQuant(c, b, d, e, 64, 64, 640)",
    "int8_t half int8_t half half",
    "int8_t float int8_t float float",
)
def test_quantisation_computes_in_half(case):
    x, (scale, offset) = random(case.types[1], (10, 64)), random("half", (2, 64), 1)
    room = np.zeros(x.shape)
    whole, _, by_channel, *_ = case(room, x, room, scale, offset)
    x = x.astype(np.float16)
    for result, expected in (whole, x * 12.5 - 3), (by_channel, x * scale + offset):
        assert_same(result, np.rint(expected).clip(-128, 127).astype(np.int8))


@each(
    "AscendDequant(a, b, c, {5, 72, 70})",
    "float int32_t float",
    "bfloat16_t int32_t bfloat16_t",
    "half int32_t uint64_t",
)
def test_dequantisation(case):
    x, scale = random("int32_t", (5, 72)) >> 20, random("bfloat16_t", 70).astype(np.float32)
    given = scale.view("u4") + np.uint64(5 << 40) if case.types[2] == "uint64_t" else scale
    result = case(np.zeros((5, 72 if case.types[0] == "float" else 80)), x, given)[0]
    assert_close(result[:, :70], x[:, :70] * scale)


ANTIQUANT = (
    "using T = decltype(a)::PrimType; b.SetSize(64 * 32);"
    "if (m == 0) AscendAntiQuant<int8_t, T, false>(a, b, c, d, 64, {2, 32, 2, 32});"
    "if (m == 1) AscendAntiQuant<int8_t, T, true>(a, b, c, d, 64, {32, 2, 32, 2});"
    "if (m == 2) AscendAntiQuant<int8_t, T, false>(a, b, T(3), T(0.5), 64)"
)


@each(ANTIQUANT, "half int8_t half half", "bfloat16_t int8_t bfloat16_t bfloat16_t")
@pytest.mark.parametrize("mode", [0, 1, 2], ids=["groups of rows", "transposed", "scalars"])
def test_antiquantisation(case, mode):
    x = random("int8_t", (32, 64) if mode == 1 else (64, 32))
    offset, scale = random("bfloat16_t", (2, 32, 2) if mode == 1 else (2, 2, 32)).astype("f8")
    result = case(np.zeros(x.shape), x, offset, scale, m=mode)[0]
    expected = (
        (x + 3.0) / 2 if mode == 2 else (x + offset.repeat(32, mode)) * scale.repeat(32, mode)
    )
    assert_close(result, expected)


@each(
    "DropOutShapeInfo info{5, 96, uint32_t(n)}; DropOut(a, b, c, 0.5f, info)",
    "half half uint8_t",
    "float float uint8_t",
)
@pytest.mark.parametrize("pitch", [96, 128, 12, 14])
def test_drop_out_by_bytes_or_bits(case, pitch):
    x, mask = random(case.types[0], (5, 96)), random("uint8_t", (5, pitch))
    mask = mask % 2 if pitch >= 96 else mask
    keep = mask if pitch >= 96 else np.unpackbits(mask, 1, bitorder="little")
    assert_same(case(x, x, mask, n=pitch)[0], np.where(keep[:, :96], x * 2, 0))


@each(
    "const auto seven = b.GetValue(7); SelectWithBytesMaskShapeInfo info{5, 48, 64};"
    "Select(a, b, seven, c, e, info); Select(d, seven, b, c, e, info)",
    "half half bool half uint8_t",
    "float float uint16_t float uint8_t",
    "half half int32_t half uint8_t",
)
def test_select_by_bytes(case):
    x, mask = random(case.types[0], (5, 48)), (random("uint8_t", (5, 64)) > 127) * 256
    where_zero, _, _, where_set = case(x, x, mask, x)
    assert_same(where_zero, np.where(mask[:, :48], x[0, 7], x))
    assert_same(where_set, np.where(mask[:, :48], x, x[0, 7]))


@each(
    "const uint32_t to[] = {9, uint32_t(n)}, column[] = {9, 1}, row[] = {1, uint32_t(n)};"
    "using T = decltype(a)::PrimType; Broadcast<T, 2, 1>(a, b, to, column);"
    "if (m) Broadcast<T, 2, 0>(c, b, to, row)",
    *(f"{t} {t} {t}" for t in ("int8_t", *FLOATS)),
)
def test_broadcast(case):
    x = random(case.types[0], 160)
    assert_same(case(np.zeros((9, 13)), x, n=13)[0], x[:9, None].repeat(13, 1))
    columns, _, rows = case(np.zeros((9, 160)), x, np.zeros((9, 160)), n=160, m=1)
    assert_same(columns, x[:9, None].repeat(160, 1))
    assert_same(rows, x[None].repeat(9, 0))


@each(
    "Pad(a, b, {1, 2, 7}, {16, 29, 16, 29}); Pad(c, b, {0, 3, 7}, {16, 32, 16, 29});"
    "UnPad(d, b, {0, 3}, {16, 32})",
    "half half half half",
    "int32_t int32_t int32_t int32_t",
)
def test_pad_and_unpad(case):
    x = random(case.types[0], (16, 32))
    grown, _, overwritten, cut = case(x, x, x, x[:, :29])
    ragged = x.ravel()[: 16 * 29].reshape(16, 29)
    assert_same(grown, np.pad(ragged, [(0, 0), (1, 2)], constant_values=7))
    assert_same(overwritten, np.pad(x[:, :29], [(0, 0), (0, 3)], constant_values=7))
    assert_same(cut, x[:, :29])


def to_nz(x):
    *outer, rows, columns = x.shape
    return np.swapaxes(x.reshape(*outer, rows, columns // 16, 16), -2, -3)


transposes = bench.case(
    "ConfusionTransposeTiling tiling{{1, 16, 16, 32}}; if (m == 7) tiling = {{48, 32}};"
    "Transpose(a, b, TransposeType(m), tiling)",
    "half",
    "half",
)


def test_transposes_with_a_tiling():
    heads = random("half", (1, 16, 16, 32))
    tokens = heads.swapaxes(1, 2)
    joined, plain = tokens.reshape(1, 16, 512), heads.reshape(-1, 32)[:48]
    sources_and_results = [
        (to_nz(heads), tokens),
        (to_nz(heads), to_nz(tokens)),
        (to_nz(joined), to_nz(heads)),
        (to_nz(joined), heads),
        (to_nz(heads), joined),
        (to_nz(heads), to_nz(joined)),
        (plain, plain.T),
    ]
    for kind, (source, expected) in enumerate(sources_and_results, 1):
        assert_same(transposes(np.zeros(expected.shape), source, m=kind)[0], expected)


formats = bench.case(
    "auto plain = MakeLayout(MakeShape(3, 20, 2, 2, 3), MakeStride());"
    "auto blocked = MakeLayout(MakeShape(3, 2, 2, 2, 3, 16), MakeStride());"
    "auto fractal = MakeLayout(MakeShape(2, 2, 2, 3, 1, 16, 16), MakeStride());"
    "using P = decltype(plain); using B = decltype(blocked); using F = decltype(fractal);"
    "TransData<TO_5HD>(b, a, TransDataParams<P, B>{plain, blocked});"
    "TransData<FROM_5HD>(c, b, TransDataParams<B, P>{blocked, plain});"
    "TransData<TO_FRACTAL>(d, a, TransDataParams<P, F>{plain, fractal});"
    "TransData<FROM_FRACTAL>(e, d, TransDataParams<F, P>{fractal, plain})",
    *["half"] * 5,
)


def test_trans_data():
    x = random("half", (3, 20, 2, 16))
    split = np.pad(x[..., :6], [(0, 13), (0, 12), (0, 0), (0, 0)]).reshape(16, 2, 16, 2, 6)
    blocked, fractal = split[:3].transpose(0, 3, 1, 4, 2), split.transpose(3, 1, 4, 0, 2)
    results = formats(x, np.ones(blocked.shape), 0 * x, np.ones(fractal.shape), 0 * x)
    assert_same(results[1], blocked)
    assert_same(results[3], fractal)
    assert_same(results[2][..., :6], x[..., :6])
    assert_same(results[4][..., :6], x[..., :6])


@each(
    "using T = decltype(a)::PrimType; LocalTensor<T> scores; Concat(scores, a, d, n / 16);"
    "Sort<T, true>(c, scores, b, d, n / 32); Extract(a, b, c, n / 32)",
    *(f"{t} uint32_t {t} {t}" for t in FLOATS),
)
@pytest.mark.parametrize("count", [32, 160, 544, 2048])
def test_full_sort(case, count):
    x = random(case.types[0], count)
    values, indices = case(x, np.arange(count), n=count)
    assert indices.tolist() == np.argsort(-x, kind="stable").tolist()
    assert_same(values, x[indices])


@each(
    "using T = decltype(a)::PrimType; TopK<T, false, true>(a, b, c, d, e, 5, {}, {3, 192, 170}, m);"
    "TopK<T, true, false, false, TopKMode::TOPK_NSMALL>(f, g, c, d, e, 5, {}, {3, 32, 32}, m)",
    *(f"{t} int32_t {t} int32_t bool {t} int32_t" for t in FLOATS),
)
@pytest.mark.parametrize("largest", [0, 1])
def test_top_k(case, largest):
    x, names = random(case.types[0], (3, 192)), np.arange(96).reshape(3, 32) + 1000
    rooms = np.zeros((3, 32 // x.itemsize)), np.zeros((3, 8))
    values, indices, *_, small_values, small_indices = case(
        *rooms, x, names, [0, 1, 0], np.zeros((3, 5)), np.zeros((3, 5)), m=largest
    )

    def best(rows):
        return np.argsort(-rows if largest else rows, kind="stable")[:, :5]

    order = best(x[:, :170])
    assert_same(values[:, :5], np.take_along_axis(x, order, 1))
    assert indices[:, :5].tolist() == [order[0].tolist(), [170] * 5, order[2].tolist()]
    small = x[0, :96].reshape(3, 32)
    assert_same(small_values, np.take_along_axis(small, best(small), 1))
    assert small_indices.tolist() == np.take_along_axis(names, best(small), 1).tolist()


FILL = """#include "kernel_operator.h"
__global__ __vector__ void fill(GM_ADDR z, uint32_t n) {
    AscendC::TPipe pipe;
    AscendC::GlobalTensor<half> out;
    out.SetGlobalBuffer((__gm__ half*)z);
    AscendC::Fill(out, n, half(2));
    AscendC::InitOutput(out[n], 3, half(5));
}"""


def test_fill_global_memory():
    z = np.ones(40_010, np.float16)
    run = lab.compile(FILL, backend="emulator").kernels["fill"][1](z, 40_001)
    assert not run.findings
    assert z.tolist() == [2] * 40_001 + [5] * 3 + [1] * 6
