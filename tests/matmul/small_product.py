"""The product that the tests of Matmul's modes share. Its sums are exact in every type."""

from functools import cache

import numpy as np

import ascendc_lab as lab

M, N, K = 64, 96, 80
BASE_M, BASE_N = 32, 48


def integers(*shape, dtype=np.float16, limit=4):
    return np.random.default_rng(shape).integers(-limit, limit + 1, shape).astype(dtype)


A, B = integers(M, K), integers(K, N)
PRODUCT = A.astype(np.float32) @ B.astype(np.float32)


@cache
def four_blocks():
    return lab.matmul_tiling(M, N, K, cores=1, base=(BASE_M, BASE_N, 16))


def launch(kernel, *arguments):
    assert kernel[1](*arguments).findings == []
