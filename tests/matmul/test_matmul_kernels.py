"""The worked kernels in kernels/matmul."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

import ascendc_lab as lab

KERNELS = Path(__file__).parents[2] / "kernels" / "matmul"


@cache
def kernel(name):
    return lab.compile(KERNELS / f"{name}.asc").kernels[name]


def problem(m, n, k):
    rng = np.random.default_rng([m, n, k])
    a, b = (rng.uniform(-1, 1, shape).astype(np.float16) for shape in [(m, k), (k, n)])
    bias = rng.uniform(-1, 1, n).astype(np.float32)
    expected = a.astype(np.float64) @ b.astype(np.float64) + bias
    return (a, b, bias, lab.empty((m, n), np.float32)), expected


def test_mix_mode():
    arrays, expected = problem(1024, 640, 256)
    tiling = lab.matmul_tiling(1024, 640, 256, bias=True, cores=2, base=(128, 128))
    assert kernel("matmul_mix")[tiling.blocks](*arrays, tiling.workspace(), tiling).findings == []
    np.testing.assert_allclose(arrays[-1], expected, atol=1e-4)


@pytest.mark.parametrize("shape", [(1000, 700, 500), (1, 1, 1), (17, 513, 33)])
def test_cube_mode_with_ragged_edges(shape):
    arrays, expected = problem(*shape)
    tiling = lab.matmul_tiling(*shape, bias=True, mode="cube")
    assert kernel("matmul_cube")[tiling.blocks](*arrays, tiling).findings == []
    np.testing.assert_allclose(arrays[-1], expected, atol=1e-4)


@pytest.mark.parametrize("cores", [2, 40])
def test_fused_leaky_relu(cores):
    arrays, expected = problem(1024, 640, 256)
    tiling = lab.matmul_tiling(
        1024, 640, 256, bias=True, cores=cores, base=(128, 128), output="VECIN"
    )
    run = kernel("matmul_leaky_relu")[tiling.blocks](*arrays, 0.25, tiling.workspace(), tiling)
    assert run.findings == []
    np.testing.assert_allclose(arrays[-1], np.maximum(expected, expected / 4), atol=1e-4)


@pytest.mark.parametrize(("m", "n", "left"), [(100, 64, "36 x 64"), (64, 100, "64 x 36")])
def test_a_missing_set_tail_is_explained(m, n, left):
    arrays, _ = problem(m, n, 32)
    tiling = lab.matmul_tiling(m, n, 32, bias=True, single=(64, 64))
    with pytest.raises(lab.KernelError) as caught:
        kernel("matmul_mix")[tiling.blocks](*arrays, tiling.workspace(), tiling)
    (finding,) = caught.value.findings
    assert finding.kind == "matmul-setup"
    assert finding.message == f"this core computes 64 x 64 of C, but only {left} is left for it"
    assert "SetTail" in finding.fix
    assert "IterateAll" in (KERNELS / "matmul_mix.asc").read_text().splitlines()[finding.line - 1]
