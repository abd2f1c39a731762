import platform
from pathlib import Path

import numpy as np
import pytest

import ascendc_lab as lab

TEXT = Path(__file__).with_name("stray.asc").read_text()


def line_of(remark):
    return next(n for n, line in enumerate(TEXT.split("\n"), 1) if line.endswith(f"// {remark}"))


@pytest.fixture(scope="module")
def kernels():
    return lab.compile(TEXT).kernels


def only_error(launch, *arguments):
    with pytest.raises(lab.KernelError) as raised:
        launch(*arguments)
    [finding] = raised.value.findings
    return finding


def test_a_stray_pointer_is_reported_at_its_line_with_its_caller(kernels):
    finding = only_error(kernels["stray"][1], np.zeros(8, np.float32), 5000)
    assert (finding.kind, finding.line) == ("global-out-of-bounds", line_of("stray"))
    assert [(one.line, one.text) for one in finding.labels if one.text] == [
        (line_of("its caller"), "called from here")
    ]


def test_a_crash_is_reported_at_its_line(kernels):
    finding = only_error(kernels["follow_null"][1], np.zeros(1, np.int32), None)
    assert (finding.kind, finding.line) == ("crash", line_of("follow_null"))


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86 faults on it")
def test_a_division_by_zero_is_reported_at_its_line(kernels):
    [finding] = kernels["divide"][1](np.zeros(1, np.int32), 0).findings
    assert (finding.severity, finding.line) == ("warning", line_of("divide"))


def test_a_trampled_stack_still_gives_a_finding(kernels):
    finding = only_error(kernels["trample"][1], 24)
    assert finding.kind == "crash"
    assert finding.line >= line_of("trample")


def test_without_addr2line_the_last_call_stands_in(kernels, monkeypatch):
    monkeypatch.setattr("ascendc_lab.toolchain.compiler.Compiler.tool", lambda *_: "absent")
    finding = only_error(kernels["follow_null"][1], np.zeros(1, np.int32), None)
    assert finding.line == line_of("follow_null") - 1
    assert "last Ascend C call" in str(finding)
