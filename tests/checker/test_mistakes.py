import mistake_pages as pages
import numpy as np
import pytest

# These cannot be told apart at run time, so the fault that is seen names them as its likely cause.
NAMED_AS_CAUSE = {"row-pitch", "offset-overflow", "tiling-mismatch"}
each_example = pytest.mark.parametrize("example", pages.examples(), ids=lambda one: one.kind)


def test_the_unchanged_kernel_is_right_and_clean():
    findings, x, z = pages.launch(pages.base_kernel())
    assert not findings
    np.testing.assert_array_equal(z, 2 * x)


@each_example
def test_the_mistake_gives_the_documented_message(example):
    findings, _, _ = pages.launch(example.source("-"))
    if example.kind in NAMED_AS_CAUSE:
        assert f"likely cause is {example.kind}" in findings[0].fix
    else:
        assert findings[0].kind == example.kind
    assert pages.as_text(findings) == example.message


@each_example
def test_the_repair_gives_nothing(example):
    findings, _, _ = pages.launch(example.source("+"))
    assert not findings, pages.as_text(findings)
