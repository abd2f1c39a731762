"""Expected text follows the API reference's pages on printf, DumpTensor and assert."""

import numpy as np
import pytest

import ascendc_lab as lab

SOURCE = r"""#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void formats() {
    AscendC::printf("%d %u %x %5.2f %f %s %ld%%\n", -3, 7u, 255, 2.5f, half(0.5), "hi", 1L << 40);
}
__global__ __vector__ void ordered() {
    printf("before\n");
    SyncAll();
    printf("core %d\n", GetBlockIdx());
    PRINTF("after\n");
}
__global__ __vector__ void mismatched() { AscendC::printf("%d %d\n", 1.5f); }
__global__ __vector__ void asserts(int n) { ascendc_assert(n < 3, "n is %d\n", n); }
__global__ __vector__ void traps() { Trap(); }
__global__ __vector__ void endless() { for (;;) AscendC::printf("%30000d", 0); }
__global__ __vector__ void bare() { printf("hello\n"); }
__global__ __vector__ void dumps(__gm__ float* x, uint32_t count, uint32_t rows) {
    GlobalTensor<float> global;
    global.SetGlobalBuffer(x);
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, 128);
    LocalTensor<float> local = buffer.Get<float>();
    DataCopy(local, global, 32);
    const uint32_t shape[] = {rows, 2};
    if (rows) return DumpTensor(local, 4, count, ShapeInfo(2, shape));
    DumpTensor(global, 5, count);
    DumpAccChkPoint(local, 6, 8, 2);
}
#include <cassert>
__global__ __vector__ void standard() { assert(GetBlockIdx() > 0); }
__global__ __vector__ void open_line() { printf("hello"); }
__global__ __vector__ void two_lines() { printf("hello\nagain\n\n"); }
__global__ __vector__ void unqualified() { printf("%d\n", 1.5f); }
__global__ __vector__ void many() { printf("%d%d%d%d%d%d%d%d%d", 1, 2, 3, 4, 5, 6, 7, 8, 9); }
"""
VALUES = np.arange(32, dtype=np.float32)


@pytest.fixture(scope="module")
def kernels():
    return lab.compile(SOURCE).kernels


def test_printf_converts_by_type(kernels):
    assert kernels["formats"][1]().stdout == f"-3 7 ff  2.50 0.500000 hi {2**40}%\n"


def test_each_cores_lines_stay_together_and_in_order(kernels):
    assert kernels["ordered"][2]().stdout == "before\ncore 0\nafter\nbefore\ncore 1\nafter\n"


def test_a_format_that_does_not_suit_its_arguments_is_a_warning(kernels):
    [finding] = kernels["mismatched"][1]().findings
    assert (finding.kind, finding.severity, finding.line) == ("print-format", "warning", 12)


def test_printing_costs_scalar_time(kernels):
    assert kernels["asserts"][1].profile(0).duration_us < 5
    one_call = kernels["formats"][1].profile().pipes["aiv_scalar"]
    assert one_call > 10
    for name in ("bare", "open_line", "two_lines"):
        assert kernels[name][1].profile().pipes["aiv_scalar"] == pytest.approx(one_call, rel=0.1)


def test_an_unqualified_printf_knows_its_line(kernels):
    [finding] = kernels["unqualified"][1]().findings
    assert "void unqualified" in SOURCE.splitlines()[finding.line - 1]
    assert kernels["many"][1]().stdout == "123456789"


def test_a_failed_assertion_ends_the_launch(kernels):
    assert kernels["asserts"][2](2).findings == []
    with pytest.raises(lab.KernelError) as failure:
        kernels["asserts"][2](3)
    assert [(one.kind, one.line) for one in failure.value.findings] == [("assertion-failed", 13)]
    assert failure.value.stdout == "[ASSERT] kernel.asc:13: Assertion `n < 3' failed. n is 3\n"


@pytest.mark.parametrize(
    "name, kind",
    [("traps", "assertion-failed"), ("standard", "assertion-failed"), ("endless", "output-limit")],
)
def test_launches_that_cannot_go_on(kernels, name, kind):
    with pytest.raises(lab.KernelError) as failure:
        kernels[name][1]()
    assert failure.value.findings[0].kind == kind


def test_dumps_of_global_and_local_memory(kernels):
    listed = ", ".join(f"{value:f}" for value in VALUES[:31])
    assert kernels["dumps"][1](VALUES, 32, 0).stdout == (
        "DumpTensor: desc=5, addr=0x0, data_type=float32, position=GM, dump_size=32\n"
        f"[{listed},\n31.000000]\n"
        "DumpTensor: desc=6, addr=0x20, data_type=float32, position=UB, dump_size=2\n"
        "[8.000000, 9.000000]\n"
    )


def test_a_shape_larger_than_the_dump_is_filled_with_dashes(kernels):
    assert kernels["dumps"][1](VALUES, 3, 3).stdout.splitlines()[1:] == [
        "shape is [3, 2], dumpSize is 3, data is not enough.",
        "[[0.000000,1.000000],",
        "[2.000000,-],",
        "[-,-]]",
    ]


def test_a_dump_past_its_buffer_is_reported(kernels):
    with pytest.raises(lab.KernelError) as failure:
        kernels["dumps"][1](VALUES, 40, 1)
    assert failure.value.findings[0].kind == "local-out-of-bounds"


def test_printing_can_be_turned_off():
    silent = lab.compile(SOURCE, defines={"ASCENDC_DUMP": 0}).kernels
    assert [silent[name][1]().stdout for name in ("formats", "bare", "many")] == [""] * 3
