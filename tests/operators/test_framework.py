from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from operator_projects import PROJECTS, copy_of, edit, random_array

import ascendc_lab as lab
from ascendc_lab.language import speaking
from ascendc_lab.operators.calling.arguments import bind
from ascendc_lab.operators.reading.prototype import Attribute
from ascendc_lab.toolchain.processes import confined

PROBE = Path(__file__).with_name("probe")
X = np.array([3, 5], np.float32)


@pytest.fixture(scope="module")
def probe():
    return lab.load_operator(PROBE, name="Probe")


@pytest.fixture(scope="module")
def sum_list():
    return lab.load_operator(PROBE, name="SumList")


def first_finding(action, *arguments, **options):
    with pytest.raises((lab.KernelError, lab.CompileError)) as failure:
        action(*arguments, **options)
    return failure.value.findings[0]


def test_attributes_defaults_and_optional_inputs(probe):
    assert probe(X, scale=2).tolist() == [5 * (2 + 1 + 2), 3]
    assert probe(X, X, scale=0.5, steps=[10], negate=True).tolist() == [5 * 9.5 + 3, 3]
    with pytest.raises(lab.LabError, match="needs the attribute `scale`"):
        probe(X)
    with pytest.raises(lab.LabError, match="`steps` has the type list_int"):
        probe(X, scale=1, steps=[0.5])


def test_a_workspace_that_was_never_written_is_found(tmp_path):
    project = copy_of(PROBE, tmp_path)
    edit(project / "op_kernel/probe.cpp", "scratch.SetValue(16, in.GetValue(0));", "")
    finding = first_finding(lab.load_operator(project, name="Probe"), X, scale=2)
    assert (finding.kind, "workspace" in finding.fix) == ("uninitialized-read", True)


def test_a_project_with_several_operators_needs_a_name():
    with pytest.raises(lab.LabError, match="Probe, SumList"):
        lab.load_operator(PROBE)


@pytest.mark.parametrize(
    "mode, kind, words, code",
    [
        ("capacity", "tiling-capacity", "Huge takes 10000 bytes", '"capacity"'),
        ("short", "tiling-mismatch", "reads 8 bytes of tiling data", "GET_TILING_DATA"),
        ("blocks", "block-count", "blockDim to 70000", '"blocks"'),
        ("key", "tiling-key", "key 3, but the kernel declares only 1, 2", '"key"'),
        ("attribute", "dtype-mismatch", "scale, is float", '"attribute"'),
        ("null", "crash", "", "GetInputShape(7)"),
        ("refuse", "tiling-failed", "not today", '"refuse"'),
        ("workspace", "global-out-of-bounds", "workspace", "scratch.SetValue"),
    ],
)
def test_host_mistakes_are_explained_at_their_line(probe, mode, kind, words, code):
    finding = first_finding(probe, X, mode=mode, scale=1)
    assert finding.kind == kind
    assert words in str(finding)
    assert code in (PROBE / finding.file).read_text().split("\n")[finding.line - 1]


def test_an_endless_tiling_function_is_stopped(probe):
    assert first_finding(probe, X, mode="endless", scale=1, timeout=0.5).kind == "timeout"


def test_dynamic_inputs_templates_and_in_place_outputs(sum_list):
    xs = [random_array((3, 5), np.int32), np.int32(4), random_array(7, np.int32, 1)]
    total = np.array([100], np.int32)
    run = sum_list.run(xs, total, factor=10)
    assert total[0] == run.outputs["total"][0] == 100 + 10 * sum(np.sum(x) for x in xs)
    # DT_INT32 in the low 8 bits, then the position of 10 among 1 to 3, 100 to 199, 10.
    assert run.tiling.key == 3 | 103 << 8
    assert run.tiling.template_arguments == {"T": "int32_t", "FACTOR": "10"}


@pytest.mark.parametrize(
    "factor, words",
    [
        (7, "FACTOR is 7, but its declaration allows 1, 2, 3, 100, 101,"),
        (7, "111, 112, ..., 10"),
        (2, "T=C_DT_FLOAT, FACTOR=2"),
    ],
)
def test_template_values_must_be_declared_and_selected(sum_list, factor, words):
    finding = first_finding(sum_list, [X], X.copy(), factor=factor)
    assert (finding.kind, finding.file) == ("tiling-key", "op_host/probe.cpp")
    assert words in finding.message


CALLER = r"""
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include "acl/acl.h"
#include "aclnn_probe.h"

int main() {
    aclrtSetDevice(0);
    float values[] = {3, 0, 5, 0};
    void *in, *out, *workspace;
    aclrtMalloc(&in, 16, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc(&out, 8, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(in, 16, values, 16, ACL_MEMCPY_HOST_TO_DEVICE);
    const int64_t two = 2, four = 4;
    auto* x = aclCreateTensor(&two, 1, ACL_FLOAT, &two, 0, ACL_FORMAT_ND, &four, 1, in);
    auto* whole = aclCreateTensor(&two, 1, ACL_INT32, nullptr, 0, ACL_FORMAT_ND, &two, 1, in);
    auto* y = aclCreateTensor(&two, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &two, 1, out);
    uint64_t size;
    aclOpExecutor* executor;
    const auto prepare = [&](aclTensor* input, const char* mode) {
        printf("%d ", aclnnProbeGetWorkspaceSize(input, nullptr, const_cast<char*>(mode), 2.0,
                                                 nullptr, false, y, &size, &executor));
    };
    prepare(nullptr, nullptr);
    prepare(whole, nullptr);
    if (getenv("ASCENDC_LAB_KERNELS") == nullptr) prepare(x, "refuse"), prepare(x, "key");
    prepare(x, nullptr);
    printf("%d ", aclnnProbe(nullptr, size, executor, nullptr));
    aclrtMalloc(&workspace, size, ACL_MEM_MALLOC_HUGE_FIRST);
    printf("%d ", aclnnProbe(workspace, size, executor, nullptr));
    printf("%d ", aclnnProbe(workspace, size, executor, nullptr));
    prepare(x, nullptr);
    aclSetAclOpExecutorRepeatable(executor);
    for (int i = 0; i < 2; ++i) printf("%d ", aclnnProbe(workspace, size, executor, nullptr));
    for (int i = 0; i < 2; ++i) printf("%d ", aclDestroyAclOpExecutor(executor));
    printf("%.23s ", strstr(aclGetRecentErrMsg(), "aclDestroy"));
    aclrtSynchronizeStream(nullptr);
    aclrtMemcpy(values, 8, out, 8, ACL_MEMCPY_DEVICE_TO_HOST);
    printf("%g %g", values[0], values[1]);
}
"""
CALLS = "0 161001 0 161002 0 0 0 0 161002 aclDestroyAclOpExecutor 25 3"


def test_aclnn_gives_canns_codes(probe):
    with pytest.raises(lab.KernelError) as failure:
        probe.run_caller(CALLER)
    assert failure.value.stdout == f"161001 161002 561002 561003 {CALLS}"
    assert "OP_CHECK_IF" in str(failure.value.findings[0])


def test_aclnn_gives_its_reasons_in_chinese(probe, capsys):
    with speaking("zh"), pytest.raises(lab.KernelError):
        probe.run_caller(CALLER)
    assert "[ERROR] aclnnProbe：x 是空指针。 (161001)" in capsys.readouterr().err


def test_confined_code_goes_through_the_launcher():
    roles = []

    def launcher(command, access):
        roles.append(access.role)
        return command

    with confined(launcher):
        probe = lab.load_operator(PROBE, name="Probe")
        assert probe.run_caller(CALLER).stdout == f"161001 161002 {CALLS}"
    assert roles.count("program") >= 4


@pytest.mark.parametrize(
    "file, old, new, kind, words",
    [
        ("op_host", ", ge::FORMAT_ND})", "})", "operator-definition", "x.Format has 3 entries"),
        ("op_host", "ge::DT_INT32}", "ge::DT_UNDEFINED}", "operator-definition", "DT_UNDEFINED"),
        ("op_host", "context->SetBlockDim(cores)", "context->SetCores()", "compile-error", ""),
        (
            "op_kernel",
            "GM_ADDR y, GM_ADDR z, GM_ADDR w",
            "GM_ADDR y, GM_ADDR w",
            "tiling-mismatch",
            "",
        ),
        ("op_kernel", "zGm[offset]", "zGm[offset + 8]", "global-out-of-bounds", ""),
    ],
)
def test_an_edit_is_seen_by_the_next_call(tmp_path, file, old, new, kind, words):
    folder = copy_of("add_custom", tmp_path / "我的 算子")
    add = lab.load_operator(folder)
    line = edit(folder / file / "add_custom.cpp", old, new)
    x = random_array(100, np.float16)
    finding = first_finding(add, x, x)
    assert (finding.kind, finding.file) == (kind, f"{file}/add_custom.cpp")
    assert line - 3 <= finding.line <= line
    assert words in finding.message


def test_a_name_in_the_definition_must_be_an_identifier(tmp_path):
    folder = copy_of("add_custom", tmp_path)
    edit(folder / "op_host/add_custom.cpp", 'Input("y")', 'Input("in/y")')
    with pytest.raises(lab.LabError, match="'in/y' in the OpDef"):
        lab.load_operator(folder)


def test_an_attribute_is_not_taken_for_an_option_of_the_call(probe):
    op = replace(probe.prototype, attributes=(Attribute("timeout", "int", False, 1),))
    with pytest.raises(lab.LabError, match="attribute `timeout`"):
        bind(op, [X], None, {})


def test_sources_as_windows_saves_them(tmp_path):
    folder = copy_of("add_custom", tmp_path)
    for file in [*folder.rglob("*.cpp"), *folder.rglob("*.h")]:
        file.write_text(f"// 中文\n{file.read_text()}", encoding="utf-8-sig", newline="\r\n")
    x = random_array(100, np.float16)
    np.testing.assert_array_equal(lab.load_operator(folder)(x, x), x + x)


def test_a_link_cannot_bring_in_a_file_from_outside(tmp_path):
    folder = copy_of("add_custom", tmp_path)
    header = folder / "op_kernel/add_custom_tiling.h"
    header.unlink()
    header.symlink_to(PROJECTS / "add_custom/op_kernel/add_custom_tiling.h")
    assert "add_custom_tiling.h" in first_finding(lab.load_operator, folder).message


def test_a_virtual_parameter_counts_as_required_with_a_warning(tmp_path, capsys):
    folder = copy_of("add_custom", tmp_path / "add")
    edit(folder / "op_host/add_custom.cpp", "(REQUIRED)", "(VIRTUAL)")
    x = random_array(100, np.float16)
    run = lab.load_operator(folder).run(x, x)
    assert "x counts as REQUIRED" in capsys.readouterr().err
    np.testing.assert_array_equal(run.outputs["z"], x + x)
