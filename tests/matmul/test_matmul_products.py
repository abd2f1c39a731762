"""Matmul agrees with NumPy over random shapes, types, transposes, biases and core counts."""

import itertools
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import ascendc_lab as lab

C_TYPES = {
    "float16": "half",
    "bfloat16": "bfloat16_t",
    "float32": "float",
    "int8": "int8_t",
    "int4": "int4b_t",
    "int32": "int32_t",
}
NUMPY_TYPES = {"bfloat16": ml_dtypes.bfloat16, "int4": np.int8}
CASES_PER_VARIANT = 3


@dataclass(frozen=True)
class Variant:
    dtype: str
    transpose_a: bool = False
    transpose_b: bool = False
    config: str = "CFG_NORM"
    out: str = ""
    bias: str = ""
    nz: str = ""  # the matrices that are in NZ format
    by_block: bool = False

    @property
    def sums(self):
        return "int32" if self.dtype.startswith("int") else "float32"

    @property
    def name(self):
        layout = "NT"[self.transpose_a] + "NT"[self.transpose_b]
        parts = [self.dtype, layout, self.config, self.out, self.bias, self.nz]
        return "_".join(filter(None, [*parts, "blocks" * self.by_block]))

    def source(self):
        def matrix(letter, dtype, transposed=False):
            form = "NZ" if letter in self.nz else "ND"
            return f"InGm<{C_TYPES[dtype]}, {int(transposed)}, CubeFormat::{form}>"

        return f"""
__global__ __aicore__ void {self.name}(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR c,
                                       TCubeTiling t) {{
    Product<{matrix("a", self.dtype, self.transpose_a)},
            {matrix("b", self.dtype, self.transpose_b)}, {matrix("c", self.out or self.sums)},
            InGm<{C_TYPES[self.bias or self.sums]}>, {self.config}, {int(self.by_block)}>(
        a, b, bias, c, t);
}}"""


BOTH = (False, True)
VARIANTS = {
    "cube": [
        *(
            Variant(*choice)
            for choice in itertools.product(
                ("float16", "float32", "int8"), BOTH, BOTH, ("CFG_NORM", "CFG_MDL")
            )
        ),
        Variant("int4", config="CFG_MDL"),
        Variant("int4", transpose_b=True),
        Variant("bfloat16", True, out="bfloat16"),
        Variant("float16", out="float16", bias="float16", by_block=True),
        Variant("float16", nz="abc"),
        Variant("float32", True, False, "CFG_MDL", nz="ab"),
        Variant("int8", False, False, "CFG_MDL", nz="b"),
    ],
    "mix": [
        Variant("float16"),
        Variant("float16", True, True, "CFG_MDL", by_block=True),
        Variant("bfloat16", False, True, "CFG_MDL"),
        Variant("float32", True, by_block=True),
        Variant("int8"),
    ],
}


@cache
def kernels(mode):
    header = "#define ASCENDC_CUBE_ONLY\n" if mode == "cube" else ""
    source = header + '#include "product.h"\n' + "".join(v.source() for v in VARIANTS[mode])
    return lab.compile(source, include_dirs=[Path(__file__).parent]).kernels


def to_nz(matrix, c0):
    rows, columns = matrix.shape
    return np.ascontiguousarray(matrix.reshape(rows, columns // c0, c0).transpose(1, 0, 2))


def stored(matrix, variant, transposed, is_nz):
    matrix = np.ascontiguousarray(matrix.T if transposed else matrix)
    matrix = matrix.astype(NUMPY_TYPES.get(variant.dtype, variant.dtype))
    if variant.dtype == "int4":
        return matrix[:, 0::2] & 15 | matrix[:, 1::2] << 4
    return to_nz(matrix, 32 // matrix.itemsize) if is_nz else matrix


def random_tiling(rng, variant, mode):
    unit = 32 if variant.nz else 2 if variant.dtype == "int4" else 1
    m, n, k = (int(np.ceil(2 ** rng.uniform(0, 9) / unit) * unit) for _ in range(3))
    tiling = lab.matmul_tiling(
        m,
        n,
        k,
        dtype=variant.dtype,
        out_dtype=variant.out or None,
        bias=bool(rng.integers(2)),
        bias_dtype=variant.bias or None,
        transpose_a=variant.transpose_a,
        transpose_b=variant.transpose_b,
        mode=mode,
        cores=int(rng.choice([1, 2, 3, 7, 24])),
        order=str(rng.choice(["M", "N"])),
    )
    if rng.integers(3) == 0:
        return tiling
    # Small blocks and buffers, so that small matrices too go round every loop.
    unit = {"int4": 64, "int8": 32 if variant.nz else 16}.get(variant.dtype, 16)
    base_m, base_n, base_k = (int(unit * rng.integers(1, 4)) for _ in range(3))
    step_a, step_b = (int(rng.choice([1, 2, 4])) for _ in range(2))
    fewer, more = sorted(-(-k // (base_k * step)) for step in (step_a, step_b))
    if more % fewer and variant.config == "CFG_MDL":  # which needs one to divide the other
        step_b = step_a
    copies_a, copies_b, l0a, l0b, l0c = (int(rng.integers(1, 3)) for _ in range(5))
    return tiling.replace(
        baseM=min(base_m, 64),
        baseN=base_n,
        baseK=base_k,
        stepM=1,
        stepN=1,
        stepKa=step_a,
        stepKb=step_b,
        depthA1=step_a * copies_a,
        depthB1=step_b * copies_b,
        dbL0A=l0a,
        dbL0B=l0b,
        dbL0C=l0c,
    )


def check_random_product(rng, variant, mode):
    tiling = random_tiling(rng, variant, mode)
    # Small integers make every sum exact in every type, so nothing hides in a tolerance.
    a = rng.integers(-7, 8, (tiling.M, tiling.Ka))
    b = rng.integers(-7, 8, (tiling.Kb, tiling.N))
    bias = rng.integers(-99, 100, tiling.N).astype(variant.bias or variant.sums)
    out_type = NUMPY_TYPES.get(variant.out, variant.out or variant.sums)
    expected = (a @ b + bias * tiling.isBias).astype(variant.sums).astype(out_type)
    if "c" in variant.nz:
        expected = to_nz(expected, 16)
    c = lab.empty(expected.shape, expected.dtype)

    run = kernels(mode)[variant.name][tiling.blocks](
        stored(a, variant, variant.transpose_a, "a" in variant.nz),
        stored(b, variant, variant.transpose_b, "b" in variant.nz),
        bias,
        c,
        tiling,
    )

    assert run.findings == [], dict(tiling)
    assert np.array_equal(c, expected), dict(tiling)


@pytest.mark.parametrize(
    ("mode", "variant"),
    [pytest.param(mode, v, id=f"{mode}-{v.name}") for mode in VARIANTS for v in VARIANTS[mode]],
)
def test_random_products_equal_numpy(mode, variant):
    rng = np.random.default_rng(list(f"{mode}{variant.name}".encode()))
    for _ in range(CASES_PER_VARIANT):
        check_random_product(rng, variant, mode)
