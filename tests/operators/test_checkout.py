"""An operator that leans on the repository around it, in every way that we know of."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import ascendc_lab as lab
from ascendc_lab.language import speaking
from ascendc_lab.operators import find_googletest, run_unit_tests
from ascendc_lab.operators.calling.arguments import bind
from ascendc_lab.operators.calling.callers import call_through_aclnn
from ascendc_lab.operators.reading.cann_headers import header_for
from ascendc_lab.operators.reading.options import read_options
from ascendc_lab.operators.reading.project import Project, write_texts
from ascendc_lab.toolchain.processes import confined

CHECKOUT = Path(__file__).with_name("checkout")
WINDOW = CHECKOUT / "image/window"
X = np.arange(9, dtype=np.float32)


@pytest.fixture(scope="module")
def window():
    return lab.load_operator(WINDOW)


@pytest.fixture
def copied(tmp_path):
    return shutil.copytree(CHECKOUT, tmp_path / "我的 仓") / "image/window"


def test_the_host_reads_values_and_its_plain_key_selects_a_template(window):
    run = window.run(X, [2, 7], 0.5)
    np.testing.assert_array_equal(run.outputs["y"], X[2:7] * 0.5 + 1)
    assert run.tiling.template_arguments == {"step": "1", "isLong": "1"}


def test_a_refusal_names_the_parameter(window):
    with pytest.raises(lab.KernelError, match="invalid value of bounds: 12; expected at most"):
        window(X, [2, 12], 0.5)
    with speaking("zh"), pytest.raises(lab.KernelError, match="bounds 的取值无效: 12；应为 at"):
        window(X, [2, 12], 0.5)
    with pytest.raises(lab.LabError, match="does not take x=float32, bounds=float64"):
        window(X, [2.5, 7], 0.5)


def test_aclnn_takes_scalars_and_arrays_from_the_host(window):
    run = window.run_caller(WINDOW / "examples/call.cpp")
    assert run.stdout == "21 31 161002"
    assert "an executor serves one call" in run.stderr
    y = lab.empty(5, np.float32)
    call_through_aclnn(window.package(), bind(window.prototype, [X, [2, 7], 3], y, {}), 60)
    np.testing.assert_array_equal(y, X[2:7] * 3 + 1)


def test_a_graph_prototype_with_other_names_is_the_only_warning(window, capsys):
    lab.load_operator(WINDOW)
    said = capsys.readouterr().err
    assert said.count("warning[") == 1 and "REG_OP(Window) lists (image," in said


@pytest.mark.skipif(find_googletest() is None, reason="GoogleTest is not installed")
def test_its_unit_tests_pass():
    tests = run_unit_tests(WINDOW)
    assert tests.passed and len(tests.results) == 4, tests


def test_a_package_needs_no_checkout(copied, tmp_path):
    project = Project.read(copied)
    write_texts(tmp_path / "a/package", project.as_files())
    shutil.rmtree(copied.parents[1])
    restored = Project.from_files(tmp_path / "a/package")
    assert (restored.sources, restored.options) == (project.sources, project.options)


def test_a_mistake_in_a_shared_file_is_shown_there(copied):
    header = copied.parents[1] / "common/inc/op_host/lengths.h"
    header.write_text(header.read_text() + "int broken = nothing;\n")
    with pytest.raises(lab.CompileError) as failure:
        lab.load_operator(copied)
    [label] = failure.value.findings[0].labels
    assert (label.file, label.line) == ("common/inc/op_host/lengths.h", 6)


def test_options_as_windows_saves_them(copied):
    for file in [*copied.rglob("CMakeLists.txt"), *copied.parents[1].rglob("*.json")]:
        comment = "# 中文 (\n" * (file.suffix == ".txt")
        file.write_text(comment + file.read_text(), encoding="utf-8-sig", newline="\r\n")
    project = Project.read(copied)
    assert project.options == Project.read(WINDOW).options
    assert not project.checks.auto_sync


@pytest.mark.parametrize("text", ["", "[{", "[1]", '{"name": "Window"}'])
def test_a_damaged_table_of_options_is_named(copied, text):
    next(copied.parents[1].rglob("*.json")).write_text(text)
    with pytest.raises(lab.LabError, match=r"ascendc_config\.json is not a JSON list"):
        Project.read(copied)


@pytest.mark.parametrize(
    "cmake, auto_sync",
    [
        ("add_kernel_sources(AUTO_SYNC false)", False),
        ("set(S FALSE)\nADD_KERNEL_SOURCES (\n AUTO_SYNC ${S} # why\n)", False),
        ("add_kernel_sources(COMPUTE_UNITS ascend950 AUTO_SYNC false)", True),
        ("#[[\nadd_kernel_sources(AUTO_SYNC false)\n]]", True),
        ("add_ops_compile_options(OP_NAME A OPTIONS --cce-auto-sync=off -O2)", False),
        ("if(A AND (B))\nadd_ops_compile_options(ALL OPTIONS --cce-auto-sync=off)\nendif()", True),
    ],
)
def test_auto_sync_from_cmake(cmake, auto_sync):
    assert read_options("a", {"CMakeLists.txt": cmake}, None).auto_sync == auto_sync


def test_kernel_tests_take_the_macros_of_their_own_set():
    def defines(cmake, test):
        options = read_options("a", {"tests/ut/op_kernel/CMakeLists.txt": cmake}, None)
        return options.defines_of_test(f"tests/ut/op_kernel/{test}.cpp")

    two = 'AddOpTestCase(a "ascend910B1" "-DT=1" "")\nAddOpTestCase(a_int ascend910b -DT=2 "")'
    assert [defines(two, one) for one in ("test_a", "test_a_int")] == [{"T": "1"}, {"T": "2"}]
    assert defines('AddOpTestCase(a "ascend950" "" "")', "test_a") is None


def test_only_a_checkout_gets_headers_by_their_family():
    assert header_for("adv_api/math/asin.h") is None
    assert header_for("adv_api/math/asin.h", by_family=True) == "kernel_operator.h"
    assert header_for("op_common/op_host/util/math_util.h") == "util/math_util.h"


def test_an_answer_that_is_judged_and_a_link_reach_nothing_outside(copied, tmp_path):
    with confined(lambda command, access: command):
        assert not any(name.startswith("../") for name in Project.read(copied).texts)
    header = copied.parents[1] / "common/inc/op_host/lengths.h"
    header.symlink_to(header.rename(tmp_path / "outside.h"))
    assert not any(name.endswith("lengths.h") for name in Project.read(copied).texts)
