"""How a lesson asserts its claims, including the claim that something fails."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
from IPython.display import display
from numpy.typing import ArrayLike

from ascendc_lab.course.optional import on_device
from ascendc_lab.errors import FindingsError, LabError
from ascendc_lab.findings import Finding
from ascendc_lab.language import localized


def assert_matches(
    actual: ArrayLike, expected: ArrayLike, *, rtol: float = 0.0, atol: float = 0.0
) -> None:
    """Says that `actual` agrees with NumPy's `expected`, or raises. NaN agrees with nothing."""
    got, wanted = np.asarray(actual, np.float64), np.asarray(expected, np.float64)
    np.testing.assert_allclose(got, wanted, rtol=rtol, atol=atol, equal_nan=False, strict=True)
    count = f"{got.size:,}"
    if rtol or atol:
        limits = f"rtol={rtol:g}, atol={atol:g}"
        english = f"✓ All {count} values match NumPy ({limits})."
        print(localized(english, f"✓ 全部 {count} 个值与 NumPy 一致（{limits}）。"))
    else:
        english = f"✓ All {count} values equal NumPy's exactly."
        print(localized(english, f"✓ 全部 {count} 个值与 NumPy 完全相等。"))


@dataclass
class Failure:
    """What an `expect` block caught."""

    message: str = ""
    findings: list[Finding] = field(default_factory=list)


@contextmanager
def expect(*kinds: str) -> Iterator[Failure]:
    """Shows the refusal that the block must raise, and lets the notebook go on.

    Each of `kinds` must be among the findings, and the first of each is shown.
    With no kinds, any `LabError` will do, and all of it is shown.
    A device has no checker, so there the block may pass, or fail with just an error code.
    """
    failure = Failure()
    try:
        yield failure
    except LabError as error:
        failure.message = str(error)
        failure.findings = error.findings if isinstance(error, FindingsError) else []
        found = {finding.kind for finding in failure.findings}
        if set(kinds) <= found:
            _show(error, failure.findings, kinds)
        elif found == {"acl-error"} and on_device():
            _show(error, failure.findings, ())
            _say_unchecked(kinds)
        else:
            raise
    else:
        if kinds and on_device():
            _say_unchecked(kinds)
            return
        wanted = ", ".join(kinds) or "LabError"
        raise LabError(
            localized(
                f"This ran cleanly, but the lesson expected a failure ({wanted}). If you repaired "
                "it, well done: take the call out of its `with course.expect(...)` block.",
                f"这段代码运行正常，但本节预期它会失败（{wanted}）。如果是你修好了它，"
                "把调用移出 `with course.expect(...)` 即可。",
            )
        )


def _show(error: LabError, findings: list[Finding], kinds: Sequence[str]) -> None:
    if isinstance(error, FindingsError):
        print(error.stdout, end="")
    first_of_kind = {finding.kind: finding for finding in reversed(findings)}
    for finding in [first_of_kind[kind] for kind in kinds] or findings:
        display({"text/plain": str(finding), "text/html": finding._repr_html_()}, raw=True)
    if not findings:
        print(f"{type(error).__name__}: {error}")


def _say_unchecked(kinds: Sequence[str]) -> None:
    names = ", ".join(kinds)
    print(
        localized(
            f"A device has no checker. To see the emulator report {names}, "
            'compile with backend="emulator".',
            f'设备上没有检查器。想看模拟器报告的 {names}，请用 backend="emulator" 编译。',
        )
    )
