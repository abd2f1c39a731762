from pathlib import Path

import numpy as np
import pytest
from cube.fractals import nz, pack, small_integers, zn, zz
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_array_equal

import ascendc_lab as lab

PAD_VALUE = 3
PLAIN = {
    "filterH": 1,
    "filterW": 1,
    "stride": 1,
    "dilation": 1,
    "left": 0,
    "right": 0,
    "top": 0,
    "bottom": 0,
}
PLAIN |= {"mStart": 0, "kStart": 0, "repeats": 1, "repeatStride": 0, "alongK": 0, "boundary": 0}


@pytest.fixture(scope="module")
def kernels():
    return lab.compile(Path(__file__).with_name("loads.asc")).kernels


def slabs_of(image):
    c0 = 32 // image.itemsize
    return [image[..., start : start + c0] for start in range(0, image.shape[2], c0)]


def unfold(image, x):
    pads = [(x["top"], x["bottom"]), (x["left"], x["right"]), (0, 0)]
    step, gap = x["stride"], x["dilation"]
    reach = [(x[side] - 1) * gap + 1 for side in ("filterH", "filterW")]
    columns = []
    for slab in slabs_of(np.pad(image, pads, constant_values=PAD_VALUE)):
        windows = sliding_window_view(slab, reach, (0, 1))[::step, ::step, :, ::gap, ::gap]
        columns.append(np.moveaxis(windows, 2, -1).reshape(np.prod(windows.shape[:2]), -1))
    return np.hstack(columns).astype(np.int32)


def check_unfolding(kernels, image, x, expected):
    stored = np.concatenate([slab.ravel() for slab in slabs_of(image)]).view(np.uint8)
    stored = np.pad(stored, (0, -stored.size % 32))
    x = x | dict(zip(["height", "width", "channels"], image.shape, strict=True))
    b = small_integers(np.random.default_rng(1), (expected.shape[1], 16), image.dtype)
    c = lab.empty((len(expected), 16), np.int32 if b.dtype == np.int8 else np.float32)
    l0b = zn(b, 32 // b.itemsize).view(np.uint8)
    run = kernels[f"convolve_{b.dtype}"][1](stored, l0b, c, x | {"imageBytes": stored.size})
    assert not run.findings
    assert_array_equal(c, expected @ b.astype(np.int32), err_msg=str(x))


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.int8])
@pytest.mark.parametrize("seed", range(6))
def test_image_unfolds_as_numpy_slides_a_window(kernels, dtype, seed):
    rng = np.random.default_rng(seed)
    c0 = 32 // np.dtype(dtype).itemsize
    image = small_integers(rng, (*rng.integers(7, 10, 2), [c0, 4, 2 * c0, c0 + 4][seed % 4]), dtype)
    x = PLAIN | {side: int(rng.integers(3)) for side in ("left", "right", "top", "bottom")}
    x |= {name: int(rng.integers(1, 4)) for name in ("filterH", "filterW")}
    x |= {name: int(rng.integers(1, 3)) for name in ("stride", "dilation")}
    whole = unfold(image, x)
    x |= {"mStart": int(rng.integers(3)), "kStart": c0 * int(whole.shape[1] > 2 * c0)}
    part = whole[x["mStart"] :, x["kStart"] :][:64]
    check_unfolding(kernels, image, x | {"m": part.shape[0], "k": part.shape[1]}, part)


@pytest.mark.parametrize("along_k", [0, 1])
def test_repeats_skip_fractals(kernels, along_k):
    image = small_integers(np.random.default_rng(0), (8, 8, 64), np.float16)
    x = PLAIN | {"m": 16, "k": 16, "repeats": 2, "repeatStride": 3, "alongK": along_k}
    whole, chosen = unfold(image, x), np.r_[0:16, 48:64]
    check_unfolding(kernels, image, x, whole[:16, chosen] if along_k else whole[chosen, :16])


def test_reads_past_the_boundary_wrap_round(kernels):
    image = small_integers(np.random.default_rng(0), (4, 8, 32), np.float16)
    x = PLAIN | {"m": 32, "k": 32, "boundary": 1024}
    check_unfolding(kernels, image, x, np.tile(unfold(image, x)[:, :16], 2))


def test_float_squares_transpose(kernels):
    a, b = small_integers(np.random.default_rng(0), (2, 16, 16), np.float32)
    c = lab.empty((16, 16), np.float32)
    kernels["transpose_float"][1](zz(a, 8).view(np.uint8), zz(b, 8).view(np.uint8), c)
    assert_array_equal(c, a @ b)


def test_int4_squares_transpose(kernels):
    a, b = np.split(small_integers(np.random.default_rng(0), (80, 64), np.int32), [16])
    c = lab.empty((16, 64), np.int32)
    kernels["transpose_int4"][1](pack(a, 4), pack(b, 4), c)
    assert_array_equal(c, a @ b)


def test_fill_leaves_gaps_and_a_load_can_descend(kernels):
    x, y = np.arange(1024, dtype=np.float16).reshape(4, 256), lab.empty((4, 256), np.float16)
    kernels["fill_then_descend"][1](x, y)
    assert_array_equal(y, [np.full(256, 1.5), x[3], np.full(256, 1.5), x[1]])


def test_nd_to_nz_pads_rows_with_zeros_and_skips_blocks(kernels):
    x, y = np.arange(512, dtype=np.float16).reshape(2, 8, 32), lab.empty((2, 10, 2, 16), np.float16)
    kernels["spread_nd_to_nz"][1](x, y)
    assert_array_equal(y[:, :, 0].reshape(2, -1), [nz(matrix[:5, :23], 16, rows=5) for matrix in x])
    assert_array_equal(y[:, :, 1], -1)


def test_nz_to_nd(kernels):
    matrices = np.arange(640, dtype=np.float32).reshape(2, 10, 32)
    y = lab.empty(matrices.shape, np.float32)
    kernels["nz_to_nd"][1](np.array([nz(matrix, 16) for matrix in matrices]), y)
    assert_array_equal(y, matrices)


def test_slices_go_in_and_come_back(kernels):
    x = np.arange(600, dtype=np.float32).reshape(4, 5, 30)
    y, expected = np.zeros_like(x), np.zeros_like(x)
    kernels["slices"][1](x, y, 23)
    chosen = np.ix_([0, 3], [1, 3], np.r_[3:11, 16:24])
    expected[chosen] = x[chosen]
    assert_array_equal(y, expected)
    with pytest.raises(lab.KernelError, match="whole bursts"):
        kernels["slices"][1](x, y, 22)
