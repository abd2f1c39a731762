from pathlib import Path

import pytest
from finding_kinds import error_kinds

import ascendc_lab as lab


@pytest.fixture(scope="module")
def program():
    return lab.compile(Path(__file__).with_name("whole_program.asc"))


def test_the_cpu_debug_entry_points_run_a_kernel(program):
    run = program.run("twin")
    assert (run.stdout, run.findings) == ("1 2\n", [])


@pytest.mark.parametrize(
    ("what", "kinds"),
    [("clean", []), ("garbage", ["uninitialized-read"]), ("gap", ["output-unwritten"])],
)
def test_copying_undefined_bytes_back_is_a_warning(program, what, kinds):
    findings = program.run(what).findings
    assert [(one.kind, one.severity) for one in findings] == [(kind, "warning") for kind in kinds]


def test_a_fault_reaches_the_host_as_an_acl_error(program):
    with pytest.raises(lab.KernelError, match="global-out-of-bounds") as raised:
        program.run("overrun")
    assert raised.value.stdout == "status 507035\n"


@pytest.mark.parametrize(("what", "kind"), [("call", "invalid-argument"), ("crash", "crash")])
def test_host_mistakes_are_findings(program, what, kind):
    assert error_kinds(program.run, what) == {kind}
