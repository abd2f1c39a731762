"""The element-wise high-level APIs, against float64."""

import math

import numpy as np
import pytest
from vector_bench import TYPES, Bench, assert_close, assert_same, edges, label, random

bench = Bench()
FLOATS = ("half", "float")
COUNT = 1003


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def gelu(x):
    return 0.5 * x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


def faster_gelu_v2(x):
    rise = -0.1444 * (np.minimum(np.abs(0.7071 * x), 1.769) - 1.769) ** 2 + 0.5
    return x * (np.sign(x) * rise + 0.5)


@np.vectorize
def lgamma(x):
    return math.inf if x <= 0 and x == round(x) else math.lgamma(x)


def digamma(x):
    return (lgamma(x + 1e-6) - lgamma(x - 1e-6)) / 2e-6


# The call, its reference, the range of its inputs, and the absolute error allowed in float.
FUNCTIONS = [
    ("Sigmoid(a, b, n)", sigmoid, (-10, 10), 0),
    ("Silu(a, b, n)", lambda x: x * sigmoid(x), (-10, 10), 0),
    ("Swish<T>(a, b, n, 0.5)", lambda x: x * sigmoid(x / 2), (-10, 10), 0),
    ("Gelu<T, true>(a, b, n)", gelu, (-6, 6), 1e-7),
    ("FasterGelu<T, true>(a, b, n)", lambda x: x * sigmoid(1.702 * x), (-6, 6), 0),
    ("FasterGeluV2<T, true>(a, b, n)", faster_gelu_v2, (-6, 6), 3e-7),
    ("Tanh(a, b, n)", np.tanh, (-12, 12), 1e-7),
    ("Sinh(a, b, n)", np.sinh, (-11, 11), 0),
    ("Cosh(a, b, n)", np.cosh, (-11, 11), 0),
    ("Asinh(a, b, n)", np.arcsinh, (-65504, 65504), 0),
    ("Acosh(a, b, n)", np.arccosh, (1, 65504), 0),
    ("Atanh(a, b, n)", np.arctanh, (-0.99, 0.99), 0),
    ("Sin(a, b, n)", np.sin, (-65504, 65504), 2e-7),
    ("Cos(a, b, n)", np.cos, (-65504, 65504), 2e-7),
    ("Tan(a, b, n)", np.tan, (-1000, 1000), 0),
    ("Asin(a, b, n)", np.arcsin, (-1, 1), 0),
    ("Acos(a, b, n)", np.arccos, (-1, 1), 0),
    ("Atan(a, b, n)", np.arctan, (-1000, 1000), 0),
    ("Erf(a, b, n)", np.vectorize(math.erf), (-5, 5), 0),
    ("Erfc(a, b, n)", np.vectorize(math.erfc), (-5, 5), 0),
    ("Lgamma(a, b, n)", lgamma, (-20.5, 500), 3e-6),
    ("Digamma(a, b, n)", digamma, (0.01, 500), 2e-6),
    ("Digamma(a, b, n)", digamma, (-3.99, -3.01), 1e-5),
    ("Log(a, b, n)", np.log, (0, 1000), 0),
    ("Log2(a, b, n)", np.log2, (0, 1000), 0),
    ("Log10(a, b, n)", np.log10, (0, 1000), 0),
    ("Exp<T, 10>(a, b, n)", np.exp, (-20, 11), 0),
    ("Exp<T, 2>(a, b, n)", lambda x: np.exp(x // 1) * (1 + x % 1 + (x % 1) ** 2 / 2), (-5, 5), 0),
    ("ClampMin<T>(a, b, 1, n)", lambda x: np.maximum(x, 1), (-5, 5), 0),
    ("ClampMax<T>(a, b, 1, n)", lambda x: np.minimum(x, 1), (-5, 5), 0),
]


def case_of(call, ctype, tensors=2):
    return bench.case(f"using T [[maybe_unused]] = {ctype}; {call}", *[ctype] * tensors, "uint8_t")


def spread(low, high, ctype):
    """Evenly over the range, and ever closer to the point nearest 0."""
    centre, closer = np.clip(0, low, high), np.geomspace(1e-7, 1, COUNT // 4)
    near = np.r_[centre + (high - centre) * closer, centre + (low - centre) * closer]
    return np.r_[near, np.linspace(low, high, COUNT - near.size)].astype(TYPES[ctype])


@pytest.mark.parametrize(
    ("case", "reference", "limits", "atol"),
    [(case_of(call, t), *rest) for call, *rest in FUNCTIONS for t in FLOATS],
    ids=label,
)
def test_function(case, reference, limits, atol):
    x = spread(*limits, case.types[0])
    result = case(np.full(COUNT + 5, 7), x, n=COUNT)[0]
    assert_close(result[:COUNT], reference(x.astype(np.float64)), rtol=4e-6, atol=atol)
    assert (result[COUNT:] == 7).all()


AT_EDGES = {
    "Sigmoid": sigmoid,
    "Tanh": np.tanh,
    "Atan": np.arctan,
    "Erf": np.vectorize(math.erf),
    "Floor": np.floor,
    "Ceil": np.ceil,
    "Round": np.rint,
    "Trunc": np.trunc,
    "Frac": lambda x: x - np.trunc(x),
    "Sign": lambda x: np.nan_to_num(np.sign(x)),
}


@pytest.mark.parametrize(
    ("case", "reference"),
    [(case_of(f"{name}(a, b, c)", t), f) for name, f in AT_EDGES.items() for t in FLOATS],
    ids=label,
)
def test_edge_values(case, reference):
    x = np.r_[edges(case.types[0]), random(case.types[0], 500, scale=2)]
    assert_close(case(x, x)[0], reference(x.astype(np.float64)), rtol=2e-6, atol=1e-7)


OF_TWO = [
    ("GeGLU(a, b, c, n)", lambda x, y: x * gelu(y), 1e-6),
    ("SwiGLU(a, b, c, 2.0f, n)", lambda x, y: x * y * sigmoid(2 * y), 0),
    ("ReGlu(a, b, c, d, n)", lambda x, y: x * np.maximum(y, 0), 0),
    ("Fmod(a, b, c, n)", np.fmod, 2e-6),
    ("Power(a, b, c, n)", np.power, 0),
    ("Power(a, b, T(3), n)", lambda x, y: x**3, 0),
    ("Power(a, T(2), c, n)", lambda x, y: 2**y, 0),
    ("Axpy(a, b, T(3), d, n)", lambda x, y: 3 * x + y, 2e-6),
]


@pytest.mark.parametrize(
    ("case", "reference", "atol"),
    [(case_of(call, t, 3), *rest) for call, *rest in OF_TWO for t in FLOATS],
    ids=label,
)
def test_function_of_two(case, reference, atol):
    x, y = random(case.types[0], COUNT, 1), random(case.types[0], COUNT, 2, scale=2)
    y[::2] = np.rint(y[::2])
    x[:40] = np.resize([0, 1, -1], 40)
    expected = reference(x.astype(np.float64), y.astype(np.float64))
    assert_close(case(y, x, y, n=COUNT)[0], expected, rtol=1e-5, atol=atol)


xor = case_of("Xor(a, b, c, n)", "int16_t", 3)


def test_xor():
    x, y = random("int16_t", COUNT, 1), random("int16_t", COUNT, 2)
    assert_same(xor(x, x, y, n=COUNT)[0], x ^ y)


@pytest.mark.parametrize(
    "case",
    [case_of("Arange<T>(a, -5, 3, n)", t) for t in (*FLOATS, "int16_t", "int32_t")],
    ids=label,
)
def test_arange(case):
    result = case(np.zeros(COUNT), n=COUNT)[0]
    assert_same(result, (np.arange(COUNT) * 3 - 5).astype(result.dtype))


in_place = case_of("Gelu(b, b, n)", "half")


def test_gelu_in_half_and_in_place():
    x = spread(-60, 60, "half")
    assert_close(in_place(x, x, n=COUNT)[1], gelu(x.astype(np.float64)), atol=1e-3)


integer_power = case_of("Power(a, b, c, n); Power(a[2048], b, T(3), n)", "int32_t", 3)


def test_power_of_integers():
    bases, exponents = [-3, -2, -1, 0, 1, 2, 7, 2**20 + 1], [-3, -2, 0, 1, 2, 5, 31, 2**31 - 1]
    x, y = (grid.ravel().astype(np.int32) for grid in np.meshgrid(bases, exponents))
    result = integer_power(np.zeros(4096), x, y, n=x.size)[0]
    wrapped = np.power(x, np.abs(y))
    assert_same(result[: x.size], np.where((y < 0) & (np.abs(x) != 1), 0, wrapped))
    assert_same(result[2048 : 2048 + x.size], x**3)


rounding_in_place = case_of("Trunc(a, a, n); Round(b, b, n)", "float")


def test_trunc_and_round_may_work_in_place():
    x = random("float", COUNT)
    truncated, rounded = rounding_in_place(x, x, n=COUNT)
    assert_same(truncated, np.trunc(x))
    assert_same(rounded, np.rint(x))
