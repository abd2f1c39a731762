"""Orders of calls that a Matmul object must keep straight, and inputs that come from UB."""

from pathlib import Path

import numpy as np
import pytest
from matmul.small_product import (
    BASE_M,
    BASE_N,
    PRODUCT,
    A,
    B,
    K,
    M,
    N,
    four_blocks,
    integers,
    launch,
)
from numpy.testing import assert_array_equal

import ascendc_lab as lab

BLOCKS = PRODUCT.reshape(2, BASE_M, 2, BASE_N).transpose(2, 0, 1, 3).reshape(4, BASE_M, BASE_N)


@pytest.fixture(scope="module")
def kernels():
    return lab.compile(Path(__file__).with_name("sequences.asc")).kernels


@pytest.mark.parametrize(
    "name", ["async_loop_to_ub", "async_counted_first", "abandoned_in_gm", "abandoned_in_ub"]
)
def test_each_block_of_the_last_product_comes_once(kernels, name):
    c = lab.empty(BLOCKS.shape, np.float32)
    launch(kernels[name], A, B, c, four_blocks())
    assert_array_equal(c, BLOCKS)


def test_a_computed_block_keeps_its_shape_through_set_tail(kernels):
    c = lab.empty((BASE_M, BASE_N), np.float32)
    launch(kernels["tail_before_fetch"], A, B, c, four_blocks())
    assert_array_equal(c, BLOCKS[0])


def test_a_scale_holds_from_the_next_block_on(kernels):
    scales, c = np.float32([1, 0.5, 2, -1]), lab.empty(BLOCKS.shape, np.float16)
    words, t = scales.view(np.uint32).astype(np.uint64), four_blocks().replace(baseK=32)
    launch(kernels["scale_for_each_block"], A.astype(np.int8), B.astype(np.int8), c, words, t)
    assert_array_equal(c, BLOCKS * scales[:, None, None])


def test_a_shared_input_is_read_again_by_the_next_pair_of_products(kernels):
    b, c = integers(2, K, N), lab.empty((2, 2, M, N), np.float32)
    launch(kernels["shared_b_refilled"], A, b, np.zeros_like(B), c, four_blocks())
    assert_array_equal(c, np.stack([A.astype("f4") @ b] * 2, axis=1))


@pytest.mark.parametrize("route", range(4), ids=["count", "blocks", "ND to NZ", "DataCopyPad"])
def test_copies_from_ub_to_l1(kernels, route):
    c = lab.empty((M, N), np.float32)
    launch(kernels["a_through_ub"], A, B, c, route, four_blocks())
    assert_array_equal(c, PRODUCT)


@pytest.mark.parametrize(
    ("route", "words"), [(4, "one matrix at a time"), (5, "the same rows"), (6, "system workspace")]
)
def test_a_wrong_copy_from_ub_to_l1_is_explained(kernels, route, words):
    with pytest.raises(lab.KernelError, match=words):
        kernels["a_through_ub"][1](A, B, lab.empty((M, N), np.float32), route, four_blocks())


def test_a_copy_from_ub_to_l1_needs_a_matmul_object(kernels):
    with pytest.raises(lab.KernelError, match="call REGIST_MATMUL_OBJ first"):
        kernels["ub_to_l1_without_matmul"][1]()


def test_an_input_in_ub_keeps_its_last_part_block(kernels):
    a, b, c = integers(3, 7), integers(7, 16), lab.empty((3, 16), np.float32)
    launch(kernels["ragged_a_from_ub"], a, b, c, lab.matmul_tiling(3, 16, 7, cores=1))
    assert_array_equal(c, a.astype("f4") @ b)
