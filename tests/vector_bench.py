"""Runs single statements of Ascend C on tensors in UB, many to one compiled kernel."""

from functools import cached_property
from string import ascii_lowercase

import ml_dtypes
import numpy as np

import ascendc_lab as lab

TYPES = {
    "half": np.float16,
    "bfloat16_t": ml_dtypes.bfloat16,
    "float": np.float32,
    "bool": np.bool_,
    "int4b_t": np.uint8,  # two to a byte
    **{
        f"{sign}int{bits}_t": getattr(np, f"{sign}int{bits}")
        for sign in ("", "u")
        for bits in (8, 16, 32, 64)
    },
}
TENSORS, TENSOR_BYTES = 10, 16384

HEAD = f"""#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void bench(GM_ADDR memory, int32_t which, int32_t n, int32_t m) {{
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffers[{TENSORS}];
    GlobalTensor<uint8_t> global;
    global.SetGlobalBuffer(memory);
    for (int i = 0; i < {TENSORS}; ++i) {{
        pipe.InitBuffer(buffers[i], {TENSOR_BYTES});
        DataCopy(buffers[i].Get<uint8_t>(), global[i * {TENSOR_BYTES}], {TENSOR_BYTES});
    }}
    PipeBarrier<PIPE_ALL>();
    switch (which) {{
"""
TAIL = f"""    }}
    PipeBarrier<PIPE_ALL>();
    for (int i = 0; i < {TENSORS}; ++i) {{
        DataCopy(global[i * {TENSOR_BYTES}], buffers[i].Get<uint8_t>(), {TENSOR_BYTES});
    }}
}}
"""


class Bench:
    """Make every case while the module loads: the first run compiles them all."""

    def __init__(self, declarations=""):
        self.head = HEAD.replace("__global__", declarations + "\n__global__")
        self.lines = []

    def case(self, statement, *types):
        """The statement sees tensors a, b, c… of these types, and two integers n and m."""
        tensors = " ".join(
            f"auto {name} = buffers[{index}].Get<{ctype}>();"
            for index, (name, ctype) in enumerate(zip(ascii_lowercase, types, strict=False))
        )
        case = Case(self, len(self.lines), statement, types)
        case.line = (self.head + "".join(self.lines)).count("\n") + 1
        self.lines.append(f"case {len(self.lines)}: {{ {tensors} {statement}; break; }}\n")
        return case

    @cached_property
    def kernel(self):
        source = self.head + "".join(self.lines) + TAIL
        return lab.compile(source, backend="emulator").kernels["bench"]


class Case:
    def __init__(self, bench, index, statement, types):
        self.bench, self.index, self.statement, self.types = bench, index, statement, types

    def __call__(self, *arrays, n=0, m=0):
        """Returns the tensors afterwards, in the arrays' shapes. A finding fails the test."""
        results, findings = self.launch(arrays, n, m)
        assert not findings, [finding.message for finding in findings]
        return results

    def findings(self, *arrays, n=0, m=0):
        try:
            return self.launch(arrays, n, m)[1]
        except lab.KernelError as error:
            return error.findings

    def launch(self, arrays, n, m):
        memory = np.zeros((TENSORS, TENSOR_BYTES), np.uint8)
        views = []
        for row, array, ctype in zip(memory, arrays, self.types, strict=False):
            view = row.view(TYPES[ctype])[: np.size(array)].reshape(np.shape(array))
            view[...] = array
            views.append(view)
        run = self.bench.kernel[1](memory, self.index, n, m)
        return views, run.findings


def label(value):
    """A test id for a parameter."""
    return f"{value.statement}:{','.join(value.types)}"[:90] if isinstance(value, Case) else ""


def edges(ctype):
    dtype = TYPES[ctype]
    if np.issubdtype(dtype, np.integer):
        limits = np.iinfo(dtype)
        return np.array([0, 1, 2, 3, limits.max, limits.max - 1, limits.min, limits.min + 1], dtype)
    limits = ml_dtypes.finfo(dtype)
    sizes = [0, 0.5, 1, 1.5, 2.5, limits.eps / 2, limits.smallest_subnormal, limits.tiny]
    sizes = np.array([*sizes, limits.max, np.inf], np.float64)
    return np.array([*sizes, *-sizes, np.nan]).astype(dtype)


def random(ctype, shape, seed=0, scale=4.0):
    dtype, generator = TYPES[ctype], np.random.default_rng(seed)
    if np.issubdtype(dtype, np.integer):
        return generator.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, True)
    return (generator.standard_normal(shape) * scale).astype(dtype)


def operands(ctype, count):
    """Two arrays that hold every pair of edge values, then random ones."""
    left, right = (grid.ravel() for grid in np.meshgrid(edges(ctype), edges(ctype)))
    rest = count - left.size
    return np.r_[left, random(ctype, rest, 1)], np.r_[right, random(ctype, rest, 2)]


def places(itemsize, lanes, repeats, block_stride=1, repeat_stride=8):
    """The index of each of the `lanes` in each repeat."""
    per_block, lanes = 32 // itemsize, np.asarray(lanes)
    blocks = np.arange(repeats)[:, None] * repeat_stride + lanes // per_block * block_stride
    return blocks * per_block + lanes % per_block


def assert_same(actual, expected):
    """Equal, with NaN equal to NaN."""
    assert actual.dtype == expected.dtype
    if actual.dtype == ml_dtypes.bfloat16:
        actual, expected = actual.astype(np.float32), expected.astype(np.float32)
    np.testing.assert_array_equal(actual, expected)


def assert_close(actual, expected, rtol=None, atol=0.0):
    """By default within a few units in the last place of `actual`'s type."""
    limits = ml_dtypes.finfo(actual.dtype)
    with np.errstate(all="ignore"):
        expected = np.asarray(expected, np.float64).astype(actual.dtype).astype(np.float64)
    rtol = max(rtol or 0, 2 * float(limits.eps))
    atol = max(atol, float(limits.smallest_subnormal))
    np.testing.assert_allclose(actual.astype(np.float64), expected, rtol=rtol, atol=atol)
