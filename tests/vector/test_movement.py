import numpy as np
import pytest
from vector_bench import Bench, assert_same, edges, label, places, random

bench = Bench()
WORDS = ("half", "bfloat16_t", "float", "int16_t", "uint32_t")


def each(statement, types, *others):
    cases = [bench.case(statement, t, t, *(other or t for other in others)) for t in types]
    return pytest.mark.parametrize("case", cases, ids=label)


def source(case, count=2048):
    return np.concatenate([edges(case.types[0]), random(case.types[0], count)])[:count]


@each("Duplicate(a, b.GetValue(4), n); Duplicate(c, b.GetValue(7), 21, 3, 2, 20)", WORDS, None)
def test_duplicate(case):
    x = source(case)
    by_count, _, by_repeats = case(x, x, x, n=1099)
    assert_same(by_count, np.where(np.arange(x.size) < 1099, x[4], x))
    x[places(x.itemsize, range(21), 3, 2, 20)] = x[7]
    assert_same(by_repeats, x)


@each("CreateVecIndex(a, b.GetValue(0), n)", ("half", "float", "int16_t", "int32_t"))
def test_create_vec_index(case):
    result = case(np.zeros(1500), [-9], n=1500)[0]
    assert_same(result, np.arange(-9, 1491).astype(result.dtype))


@each("Copy(a, b, 50, 4, {2, 1, 17, 3})", WORDS)
def test_copy(case):
    x = source(case)
    result, expected = case(np.zeros_like(x), x)[0], np.zeros_like(x)
    expected[places(x.itemsize, range(50), 4, 2, 17)] = x[places(x.itemsize, range(50), 4, 1, 3)]
    assert_same(result, expected)


@each("SetMaskCount(); Copy(a, b, 150, 3, {1, 1, 20, 0}); SetMaskNorm(); ResetMask()", ["float"])
def test_copy_in_counter_mode_counts_each_repeat(case):
    x = source(case, 150)
    assert_same(case(np.zeros((3, 160)), x)[0], np.tile(np.pad(x, (0, 10)), (3, 1)))


@each("Brcb(a, b, 5, {1, 8}); Brcb(c, b, 2, {2, 1})", WORDS, None)
def test_brcb(case):
    x = source(case, 40)
    blocks = np.repeat(x[:, None], 32 // x.itemsize, 1)
    dense, _, interleaved = case(np.zeros_like(blocks), x, np.zeros_like(blocks[:16]))
    assert_same(dense, blocks)
    assert_same(interleaved, blocks[np.arange(16).reshape(2, 8).T.ravel()])


@each("Gather(a, b, c, 64, n); Gather(d, b, c, 0, 30, 2, 9)", WORDS, "uint32_t", None)
def test_gather(case):
    x, indices = source(case), random("uint32_t", 1111) % 1500
    by_count, _, _, by_repeats = case(x[:1111], x, indices * x.itemsize, x, n=1111)
    assert_same(by_count, x[indices + 64 // x.itemsize])
    x[places(x.itemsize, range(30), 2, 1, 9)] = x[indices[places(x.itemsize, range(30), 2)]]
    assert_same(by_repeats, x)


@each("Gatherb(a, b, c, 3, {})", ("uint16_t", "uint32_t"), "uint32_t")
def test_gather_blocks(case):
    x, indices = source(case), random("uint32_t", 24) % 100
    blocks = x.reshape(-1, 32 // x.itemsize)
    assert_same(case(blocks[:24], x, indices * 32)[0], blocks[indices])


KEEP = "uint64_t kept = 0; GatherMask(a, b, {}, kept); c.SetValue(0, kept)"


@each(KEEP.format("m, false, 0, {1, 3, 8, 0}"), ("half", "float"), "int32_t")
@pytest.mark.parametrize(
    ("pattern", "start", "step"),
    [(1, 0, 2), (2, 1, 2), (3, 0, 4), (4, 1, 4), (5, 2, 4), (6, 3, 4), (7, 0, 1)],
)
def test_gather_mask_with_a_fixed_pattern(case, pattern, start, step):
    x = source(case)
    result, _, kept = case(x, x, [0], m=pattern)
    assert_same(result[: kept[0]], x[: 768 // x.itemsize][start::step])


@each(KEEP.format("d, true, 70, {1, 3, 10, 1}"), ["float"], "int32_t", "uint32_t")
def test_gather_mask_with_bits(case):
    x, bits = source(case, 240), random("uint8_t", (3, 256)) > 127
    result, _, kept, _ = case(x, x, [0], np.packbits(bits, bitorder="little").view("u4"))
    assert_same(result[: kept[0]], x.reshape(3, 80)[:, :70][bits[:, :70]])


@each("Transpose(a, b); Transpose(b, b)", ("half", "uint16_t"))
def test_transpose(case):
    x = source(case, 256).reshape(16, 16)
    for result in case(x, x):
        assert_same(result, x.T)


FORMATS = (
    "Transpose(a, b, d, {2, 3, 4, 8, TransposeType::TRANSPOSE_NCHW2NHWC});"
    "Transpose(c, a, d, {2, 3, 4, 8, TransposeType::TRANSPOSE_NHWC2NCHW}); Duplicate<float>("
    "d.ReinterpretCast<float>(), 0, 4096)"
)


@each(FORMATS, ("int8_t", "half", "float"), None, "uint8_t")
def test_transpose_between_nchw_and_nhwc(case):
    x = source(case, 192).reshape(2, 3, 4, 8)
    nhwc, _, back = case(np.zeros((2, 4, 8, 3)), x, np.zeros_like(x))
    assert_same(nhwc, x.transpose(0, 2, 3, 1))
    assert_same(back, x)


LISTS = (
    "using T = decltype(a)::PrimType; LocalTensor<T> to[16], from[16]; uint64_t dst[16], src[16];"
    "for (int i = 0; i < 16; ++i) { to[i] = a[i * n]; from[i] = b[i * 2 * n];"
    "dst[i] = c[i * n].GetPhyAddr(); src[i] = from[i].GetPhyAddr(); }"
    "TransDataTo5HD(to, from, {true, false, 2, 16, 1});"
    "TransDataTo5HD<T>(dst, src, {true, false, 2, 16, 1})"
)


@each(LISTS, ("int8_t", "half", "float"), None)
def test_trans_data_to_5hd(case):
    size = source(case).itemsize
    x = source(case, 1024 // size).reshape(16, -1)
    by_tensors, _, by_addresses = case(np.zeros_like(x), x, np.zeros_like(x), n=32 // size)
    expected = x.T if size > 1 else np.pad(x.T[np.r_[0:16, 32:48]], [(0, 0), (16, 0)])
    assert_same(by_tensors.ravel(), expected.ravel())
    assert_same(by_addresses, by_tensors)


def entries(scores, indices):
    """Sorted entries as pairs of 32-bit words."""
    return np.stack([scores.view(f"u{scores.itemsize}"), indices], -1).astype(np.uint32)


SORT = (
    "Sort32(a, b, c, 8); const uint16_t lengths[] = {32, 32, 32, 32};"
    "const int run = 256 / sizeof(b.GetValue(0));"
    "MrgSort(d, {a, a[run], a[2 * run], a[3 * run]}, {lengths, m == 1, uint16_t(m ? 7 : 15), "
    "uint16_t(m ? 1 : 2)}); uint16_t taken[4]; GetMrgSortResult(taken[0], taken[1], taken[2], "
    "taken[3]); for (int i = 0; i < 4; ++i) e.SetValue(i, taken[i])"
)


@each(SORT, ("half", "float"), "uint32_t", None, "int32_t")
def test_sorts_descend_and_are_stable(case):
    x, indices = np.rint(random(case.types[0], 256)), np.arange(256)
    x[[3, 70]] = np.inf, -np.inf

    def ranked(length, count=256):
        order = np.argsort(-x[:count].reshape(-1, length), kind="stable")
        order = (order + np.arange(0, count, length)[:, None]).ravel()
        return entries(x[order], order)

    room = np.zeros(2048 // x.itemsize)
    runs, _, _, merged, _ = case(room, x, indices, room, np.zeros(4))
    assert_same(runs.view("u4").reshape(-1, 2), ranked(32))
    assert_same(merged.view("u4").reshape(-1, 2), ranked(128))

    *_, merged, taken = case(room, x, indices, room, np.zeros(4), m=1)
    expected = ranked(96, 96)
    lists = expected[:, 1] // 32
    stop = min(np.flatnonzero(lists == index)[-1] for index in range(3)) + 1
    assert taken.tolist() == np.bincount(lists[:stop], minlength=4).tolist()
    assert_same(merged.view("u4").reshape(-1, 2)[:stop], expected[:stop])
    assert not merged.view("u4")[2 * stop :].any()


interpolation = bench.case(
    "BilinearInterpolation(a, b, c, d, 100, 3, m, 2, 272, 2, e)",
    *["half", "half", "uint32_t", "half", "uint8_t"],
)


@pytest.mark.parametrize("weighs_each_block", [0, 1])
def test_bilinear_interpolation(weighs_each_block):
    blocks, weights = np.rint(random("half", (64, 16))), np.rint(random("half", 48, 1))
    chosen = np.random.default_rng(0).integers(0, 64, (2, 3, 8))
    result = interpolation(np.full(600, 7), blocks, chosen * 32, weights, m=weighs_each_block)[0]
    factors = weights.reshape(2, 3, 8, 1) if weighs_each_block else weights[:6].reshape(2, 3, 1, 1)
    sums = (blocks[chosen] * factors).sum(1).reshape(2, 128)
    expected = np.full(600, 7, np.float16)
    expected[places(2, range(100), 2, 2, 17)] = sums[:, :100]
    assert_same(result, expected)
