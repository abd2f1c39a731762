"""The API reference's limits on the Cube's copies and loads."""

from pathlib import Path

import numpy as np
import pytest

import ascendc_lab as lab


@pytest.fixture(scope="module")
def kernels():
    return lab.compile(Path(__file__).with_name("rules.asc")).kernels


def findings_of(kernel, *arguments):
    try:
        return kernel[1](np.zeros(4096, np.uint8), *arguments).findings
    except lab.KernelError as error:
        return error.findings


def test_matrices_may_interleave_without_overlapping(kernels):
    assert findings_of(kernels["on_cube"], 0) == []


@pytest.mark.parametrize(
    ("breach", "severity", "kind", "words"),
    [
        (1, "warning", "row-pitch", "with this dstNdStride"),
        (2, "warning", "invalid-argument", "dst off a multiple of 32 bytes"),
        (3, "warning", "invalid-argument", "subnormal"),
        (4, "warning", "invalid-argument", "addrMode"),
        (5, "warning", "row-pitch", "with this dstFracGap"),
        (6, "warning", "invalid-argument", "dstNzMatrixStride off a multiple of 32"),
        (7, "warning", "row-pitch", "with this dstNzMatrixStride"),
        (8, "warning", "invalid-argument", "dstNzMatrixStride above 16384"),
        (9, "warning", "row-pitch", "with this dstNzC0Stride"),
        (10, "error", "local-out-of-bounds", "more than L0 holds"),
        (11, "warning", "invalid-argument", "past the boundary of 1024"),
        (12, "warning", "invalid-argument", "dst off a multiple of 128 bytes"),
    ],
)
def test_a_broken_rule_is_named(kernels, breach, severity, kind, words):
    (finding,) = findings_of(kernels["on_cube"], breach)
    assert (finding.severity, finding.kind) == (severity, kind)
    assert words in finding.message


def test_a_slice_larger_than_ub_is_refused_before_it_is_listed(kernels):
    (finding,) = findings_of(kernels["huge_slice"])
    assert "more bytes than UB holds" in finding.message
