import pytest
from operator_projects import PROJECTS, copy_of, edit

import ascendc_lab as lab
from ascendc_lab.cli import main
from ascendc_lab.language import speaking
from ascendc_lab.operators import find_googletest, run_unit_tests, unit_tests

needs_googletest = pytest.mark.skipif(
    find_googletest() is None, reason="GoogleTest is not installed"
)


@needs_googletest
def test_a_good_operator_passes(capsys):
    assert main(["op", "test", str(PROJECTS / "add_example")]) == 0
    assert "5 of 5 tests passed" in capsys.readouterr().out


@needs_googletest
@pytest.mark.parametrize(
    "file, old, new, suite",
    [
        ("op_host/add_example_tiling.cpp", "= tileNum;", "= tileNum + 1;", "AddExampleTiling"),
        (
            "op_host/add_example_infershape.cpp",
            "*context->GetInputShape(0)",
            "{8}",
            "AddExampleInferShape",
        ),
        ("op_kernel/add_example.h", "AscendC::Add(", "AscendC::Sub(", "AddExampleKernel"),
    ],
)
def test_each_kind_of_test_fails_on_its_own_fault(tmp_path, file, old, new, suite):
    folder = copy_of("add_example", tmp_path)
    edit(folder / file, old, new)
    tests = run_unit_tests(folder)
    assert not tests.passed
    assert {name.split(".")[0] for name, passed in tests.results.items() if not passed} == {suite}


@needs_googletest
def test_the_harness_explains_a_failure_in_chinese(tmp_path):
    folder = copy_of("add_example", tmp_path)
    edit(folder / "op_host/add_example_infershape.cpp", "*context->GetInputShape(0)", "{8}")
    with speaking("zh"):
        assert "输出形状的列表是 { { 8 } }，但测试期望" in run_unit_tests(folder).output


def test_without_googletest_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(unit_tests, "find_googletest", lambda: None)
    with pytest.raises(lab.LabError, match="libgtest-dev"):
        run_unit_tests(PROJECTS / "add_example")


def test_a_project_without_tests_does_not_pass():
    with pytest.raises(lab.LabError, match="has no tests"):
        run_unit_tests(PROJECTS / "add_custom")
