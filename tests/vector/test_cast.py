import math
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
from vector_bench import TYPES, Bench, assert_same, edges, label, places, random

bench = Bench()
MODES = ["NONE", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC", "ODD"]
NONE, FIVE = MODES[:1], MODES[1:6]
# The table in the API reference.
PAIRS = {
    "int4b_t": {"half": NONE},
    "int8_t": {"half": NONE},
    "uint8_t": {"half": NONE},
    "int16_t": {"half": NONE + FIVE, "float": NONE},
    "int32_t": {"int16_t": NONE, "int64_t": NONE, "float": NONE + FIVE},
    "int64_t": {"int32_t": NONE, "float": FIVE},
    "half": {
        **dict.fromkeys(["int4b_t", "int8_t", "uint8_t"], NONE + FIVE),
        **{"int16_t": FIVE, "int32_t": FIVE, "float": NONE},
    },
    "bfloat16_t": {"int32_t": FIVE, "float": NONE},
    "float": {
        **dict.fromkeys(["int16_t", "int32_t", "int64_t", "bfloat16_t", "float"], FIVE),
        "half": MODES,
    },
}
FLOATS = ("half", "bfloat16_t", "float")


def whole(value, mode):
    """Rounds a Fraction."""
    away = math.floor(abs(value) + Fraction(1, 2))
    toward_zero = math.trunc(abs(value))
    sign = 1 if value > 0 else -1
    return {
        "FLOOR": math.floor(value),
        "CEIL": math.ceil(value),
        "ROUND": sign * away,
        "TRUNC": sign * toward_zero,
        "ODD": sign * (toward_zero | (toward_zero != abs(value))),
    }.get(mode, round(value))


def to_integer(value, mode, low, high):
    if math.isnan(value):
        return 0
    return min(max(value if math.isinf(value) else whole(Fraction(value), mode), low), high)


def to_float(value, mode, limits):
    if not math.isfinite(value) or value == 0:
        return value
    size = abs(value)
    leading = size.bit_length() - 1 if isinstance(size, int) else math.frexp(size)[1] - 1
    unit = Fraction(2) ** (max(leading, limits.minexp) - limits.nmant)
    result = float(whole(Fraction(value) / unit, mode) * unit)
    if abs(result) <= float(limits.max):
        return result
    stops = mode in ("TRUNC", "ODD", "FLOOR" if value > 0 else "CEIL")
    return math.copysign(float(limits.max) if stops else math.inf, value)


def converted(values, src, dst, mode):
    if dst == src:
        results = [whole(Fraction(v), mode) if math.isfinite(v) else v for v in values]
        return np.array([float(result) for result in results], np.float32)
    if dst in FLOATS:
        limits = ml_dtypes.finfo(TYPES[dst])
        return np.array([to_float(v, mode, limits) for v in values]).astype(TYPES[dst])
    if dst == "int4b_t":
        nibbles = np.array([to_integer(v, mode, -8, 7) for v in values]) & 15
        return (nibbles[::2] | nibbles[1::2] << 4).astype(np.uint8)
    limits = np.iinfo(TYPES[dst])
    return np.array([to_integer(v, mode, limits.min, limits.max) for v in values], TYPES[dst])


def samples(ctype, count=600):
    """Edges, ties at every precision that a result has, and random bits."""
    dtype, generator = TYPES[ctype], np.random.default_rng(4)
    odd = [2**bits + step for bits in (0, 2, 8, 11, 24) for step in (1, 3, 5)] + [65519, 65520]
    powers = (-26, -25, -9, -1, 0, 1, 30) if ctype in FLOATS else (0, 1, 4)
    ties = np.array([sign * k * 2.0**power for k in odd for power in powers for sign in (1, -1)])
    noise = generator.integers(0, 256, count * 8, np.uint8).view(dtype)
    ordinary = random(ctype, 150, scale=100)
    return np.concatenate([edges(ctype), ties.astype(dtype), ordinary, noise])[:count]


@pytest.mark.parametrize(
    "case",
    [
        bench.case("Cast(a, b, RoundMode(m), n)", dst, src)
        for src, targets in PAIRS.items()
        for dst in targets
    ],
    ids=label,
)
def test_every_pair_in_every_mode(case):
    dst, src = case.types
    x = samples(src)
    values = (x.astype(np.float64) if src in FLOATS else x).tolist()
    if src == "int4b_t":
        values = [((byte >> shift & 15) ^ 8) - 8 for byte in values for shift in (0, 4)]
    for mode in PAIRS[src][dst]:
        expected = converted(values, src, dst, mode)
        result = case(np.zeros_like(expected), x, n=len(values), m=MODES.index(mode))[0]
        assert_same(result, expected)
        if mode == "RINT" and dst in FLOATS and dst != src:
            assert_same(result, x.astype(TYPES[dst]))
    missing = next((mode for mode in MODES if mode not in PAIRS[src][dst]), None)
    if missing:
        [finding] = case.findings(n=2, m=MODES.index(missing))
        assert finding.kind == "unsupported-dtype"
        assert f"CAST_{missing}" in finding.message


strided = bench.case("Cast(a, b, RoundMode::CAST_NONE, 40, 3, {2, 1, 16, 5})", "float", "half")


def test_the_wider_type_sets_the_lanes():
    x, expected = random("half", 512), np.zeros(512, np.float32)
    result = strided(expected, x)[0]
    expected[places(4, range(40), 3, 2, 16)] = x[places(2, range(40), 3, 1, 5)]
    assert_same(result, expected)


in_place = bench.case("Cast(a.ReinterpretCast<half>(), a, RoundMode::CAST_RINT, n)", "float")


def test_narrowing_in_place():
    x = random("float", 1000)
    assert_same(in_place(x, n=1000)[0].view(np.float16)[:1000], x.astype(np.float16))


wrapping = bench.case(
    "SetSaturationFlag<SaturationMode::CAST>(false); Cast(a, b, RoundMode::CAST_NONE, n)",
    "int16_t",
    "int32_t",
)


def test_casts_wrap_without_saturation():
    x = random("int32_t", 100)
    assert_same(wrapping(np.zeros(100), x, n=100)[0], x.astype(np.int16))


scaled = bench.case(
    "SetDeqScale(half(0.25)); Cast(a, b, RoundMode::CAST_NONE, n)", "half", "int32_t"
)


def test_int32_to_half_scales():
    x = random("int32_t", 300) >> 12
    assert_same(scaled(np.zeros(300), x, n=300)[0], (x / 4).astype(np.float16))


dequant = bench.case(
    "SetDeqScale(0.25f, -3, true); CastDequant<int8_t, int16_t, false, false>(a, b, n);"
    "VdeqInfo info; for (int i = 0; i < 16; ++i) {"
    "info.vdeqScale[i] = i / 8.0f; info.vdeqOffset[i] = i; info.vdeqSignMode[i] = true; }"
    "SetDeqScale(c, info); CastDequant<int8_t, int16_t, true, true>(a, b, n)",
    "int8_t",
    "int16_t",
    "uint64_t",
)


def test_cast_dequant_fills_half_of_each_block():
    x, lanes = random("int16_t", (12, 16)) >> 6, np.arange(16)
    expected = np.hstack([x / 4 - 3, x * lanes / 8 + lanes])
    result = dequant(np.zeros((12, 32)), x, n=x.size)[0]
    assert_same(result, np.rint(expected).clip(-128, 127).astype(np.int8))


scalars = bench.case(
    "for (int i = 0; i < n; ++i) { const float x = a.GetValue(i); b.SetValue(i, x);"
    "c.SetValue(i, Cast(x)); d.SetValue(i, b.GetValue(i));"
    "e.SetValue(i, Cast<float, int32_t, RoundMode::CAST_ROUND>(x));"
    "f.SetValue(i, Cast<float, half, RoundMode::CAST_ODD>(x));"
    "g.SetValue(i, i * 233 - 70000); h.SetValue(i, x * (1 + 0x1p-40)); }",
    *["float", "half", "bfloat16_t", "float", "int32_t", "half", "half", "half"],
)


def test_scalar_conversions():
    x = samples("float")
    results = scalars(x, *[np.zeros(x.size)] * 7, n=x.size)
    assert_same(results[1], x.astype(np.float16))
    assert_same(results[2], x.astype(ml_dtypes.bfloat16))
    assert_same(results[3], x.astype(np.float16).astype(np.float32))
    assert_same(results[4], converted(x.tolist(), "float", "int32_t", "ROUND"))
    assert_same(results[5], converted(x.tolist(), "float", "half", "ODD"))
    assert_same(results[6], (np.arange(x.size) * 233 - 70000).astype(np.float16))
    # Rounding a double by way of float would land on the ties again.
    assert_same(results[7], (x.astype(np.float64) * (1 + 2.0**-40)).astype(np.float16))


bit_counts = bench.case(
    "const uint64_t x = 0x0100000000000020; const int64_t counts[] = {CountLeadingZero(x),"
    "CountLeadingZero(0), CountBitsCntSameAsSignBit(x), CountBitsCntSameAsSignBit(-1),"
    "GetBitCount<1>(x), GetBitCount<0>(x), GetSFFValue<1>(x),"
    "GetSFFValue<0>(x), GetSFFValue<1>(0)};"
    "for (int i = 0; i < 9; ++i) a.SetValue(i, counts[i])",
    "int64_t",
)


def test_bit_counts():
    assert bit_counts(np.zeros(9))[0].tolist() == [7, 64, 6, -1, 2, 62, 5, 0, -1]
