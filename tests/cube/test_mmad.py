import subprocess
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from cube.fractals import pack, small_integers, zn, zz
from numpy.testing import assert_array_equal

import ascendc_lab as lab

TYPES = [np.float16, ml_dtypes.bfloat16, np.float32, np.int8]


@pytest.fixture(scope="module")
def kernels():
    return lab.compile(Path(__file__).with_name("mmad.asc")).kernels


def multiply(kernel, a, b, *extra, laid_out=None, rounds=1):
    (m, k), n = a.shape, b.shape[1]
    l0a, l0b = laid_out or (zz(a, 32 // a.itemsize), zn(b, 32 // b.itemsize))
    c = lab.empty((rounds * m, n), np.int32 if a.dtype == np.int8 else np.float32)
    sizes = {"m": m, "n": n, "k": k, "aBytes": l0a.nbytes, "bBytes": l0b.nbytes}
    run = kernel[1](l0a.view(np.uint8), l0b.view(np.uint8), c, sizes, *extra)
    assert not run.findings
    return c


def operands(m, n, k, dtype):
    rng = np.random.default_rng([m, n, k])
    a, b = small_integers(rng, (m, k), dtype), small_integers(rng, (k, n), dtype)
    return a, b, a.astype(np.int64) @ b.astype(np.int64)


@pytest.mark.parametrize("dtype", TYPES)
def test_padding_along_k_is_ignored(kernels, dtype):
    a, b, _ = operands(30, 40, 96, dtype)
    c0, k = 32 // a.itemsize, 91
    kernel = kernels[f"of_{a.dtype}"]
    c = multiply(kernel, a[:, :k], b[:k], laid_out=(zz(a, c0), zn(b, c0)))
    assert_array_equal(c, a[:, :k].astype(np.int64) @ b[:k].astype(np.int64))


@pytest.mark.parametrize("dtype", TYPES)
def test_one_row_is_read_as_a_plain_vector(kernels, dtype):
    a, b, expected = operands(1, 50, 200, dtype)
    laid_out = np.pad(a[0], (0, 312)), zn(b, 32 // b.itemsize)
    assert_array_equal(multiply(kernels[f"of_{a.dtype}"], a, b, laid_out=laid_out), expected)


def test_int4(kernels):
    a, b, expected = operands(20, 33, 150, np.int8)
    laid_out = pack(zz(a, 64), 4), pack(zn(b, 64), 4)
    assert_array_equal(multiply(kernels["of_int4"], a, b, laid_out=laid_out), expected)


def test_int8_sums_stay_exact_past_what_a_float_holds(kernels):
    a, b = np.full((16, 4001), 127, np.int8), np.full((4001, 16), -127, np.int8)
    assert_array_equal(multiply(kernels["of_int8"], a, b), -127 * 127 * 4001)


@pytest.mark.parametrize(("to_zero", "expected"), [(0, [0, 0, 2, 1]), (1, [0, 0, 1, 1])])
def test_hf32_keeps_eleven_fraction_bits(kernels, to_zero, expected):
    a = np.float32([1 + np.array([0.25, 0.5, 1.5, 0.75]) / 2**11] * 2)
    c = multiply(kernels["of_hf32"], a, np.eye(4, dtype=np.float32), to_zero)
    assert_array_equal((c[0] - 1) * 2**11, expected)


def test_saturation_mode_leaves_no_infinity_or_nan(kernels):
    a, halves = np.float32([[3e38], [-1e5], [np.nan]]), lab.empty((3, 1), np.float16)
    c = multiply(kernels["saturating"], a, np.float32([[2]]), halves)
    assert_array_equal(c[:, 0], [np.finfo(np.float32).max, -2e5, 0])
    assert_array_equal(halves[:, 0], [65504, -65504, 0])


def test_the_portable_inner_loop_gives_the_same_bits(tmp_path):
    runtime = Path(lab.__file__).parent / "emulator" / "runtime"
    sources = [Path(__file__).with_name("same_bits.cpp"), runtime / "cube" / "product.cpp"]
    program = tmp_path / "same_bits"
    subprocess.run(["c++", "-std=c++17", "-O2", "-I", runtime, *sources, "-o", program], check=True)
    subprocess.run([program], check=True)


def test_sparse_weights_meet_the_elements_that_their_indices_choose(kernels):
    m, n, k = 32, 48, 128
    a, _, _ = operands(m, n, k, np.int8)
    rng = np.random.default_rng(0)
    places = np.sort(rng.random((k // 4, 4, n)).argsort(axis=1)[:, :2], axis=1)
    weights = small_integers(rng, places.shape, np.int8)
    b = np.zeros((k // 4, 4, n), np.int8)
    np.put_along_axis(b, places, weights, axis=1)
    indices = pack(zn((places - [[0], [1]]).reshape(-1, n), 32), 2)
    l0a, l0b = zz(a, 32), zn(weights.reshape(-1, n), 32).view(np.uint8)

    c = lab.empty((m, n), np.int32)
    sizes = {"m": m, "n": n, "k": k, "aBytes": l0a.nbytes, "bBytes": l0b.nbytes}
    kernels["of_sparse"][1](l0a.view(np.uint8), np.concatenate([l0b, indices]), c, sizes)
    assert_array_equal(c, a.astype(np.int32) @ b.reshape(k, n))


def test_half_bias_widens_on_the_way_to_the_table(kernels):
    a, b, product = operands(16, 64, 16, np.float16)
    bias = np.arange(64, dtype=np.float16) / 4
    c = multiply(kernels["with_half_bias"], a, b, bias.view(np.uint8))
    assert_array_equal(c, product + bias)


def test_unit_flags_order_mmad_with_fixpipe(kernels):
    a, b, product = operands(64, 64, 32, np.float16)
    c = multiply(kernels["with_unit_flags"], a, b, 2, 3, 3, rounds=2)
    assert_array_equal(c, np.vstack([2 * product] * 2))


@pytest.mark.parametrize(
    ("size", "flags", "kind", "words"),
    [
        (64, (0, 0, 0), "missing-sync", "FIX"),
        (64, (2, 3, 0), "missing-sync", "FIX"),
        (64, (2, 2, 3), "unpaired-flag", "no Mmad has set"),
        (64, (3, 3, 3), "unpaired-flag", "no Fixpipe has cleared"),
        (64, (2, 3, 2), "unpaired-flag", "no Fixpipe has cleared"),
        (48, (2, 3, 3), "missing-sync", "Mmad"),  # nine fractals need a PipeBarrier
    ],
)
def test_wrong_unit_flags_are_explained(kernels, size, flags, kind, words):
    a, b, _ = operands(size, size, 32, np.float16)
    with pytest.raises(lab.KernelError) as caught:
        multiply(kernels["with_unit_flags"], a, b, *flags, rounds=2)
    assert caught.value.findings[0].kind == kind
    assert words in str(caught.value)
