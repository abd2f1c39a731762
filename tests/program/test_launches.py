import os
import signal
import struct
import threading
from pathlib import Path

import ml_dtypes
import numpy as np
import psutil
import pytest

import ascendc_lab as lab
from ascendc_lab import limits
from ascendc_lab.program import quiet

SOURCE = Path(__file__).with_name("launches.asc")
PLAN = {
    "tag": 7,
    "scale": 0.25,
    "range": {"first": -3, "count": 10},
    "shape": [1, 2**40],
    "mode": 1,
    "bias": 1.5,
}
UNPACKED = [7, 0.25, 7, 2**40, 0, 1, 1.5]
X = np.random.default_rng(0).random(512, np.float32)


@pytest.fixture(scope="module")
def kernels():
    return lab.compile(SOURCE, "emulator").kernels


def line_of(text):
    lines = SOURCE.read_text(encoding="utf-8").splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def programs_running():
    return [child for child in psutil.Process().children(True) if child.name() == "program"]


def test_arrays_change_in_place(kernels):
    z = lab.empty((8, 64), np.float32)
    assert np.isnan(z).all()
    run = kernels["add"][8](X, X[::-1].copy(), z, X.size)
    assert np.array_equal(z.ravel(), X + X[::-1])
    assert (run.backend, run.findings, run.summary.blocks) == ("emulator", [], 8)
    assert repr(run) == "add ran 8 blocks on the emulator (Ascend910B1)"


def test_one_array_may_be_input_and_output(kernels):
    x = X.copy()
    kernels["add"][2](x, x, x, x.size)
    assert np.array_equal(x, 2 * X)


def test_a_contiguous_slice_is_written_alone(kernels):
    rows = np.zeros((3, 512), np.float32)
    kernels["add"][2](X, X, rows[1], X.size)
    assert np.array_equal(rows, [0 * X, 2 * X, 0 * X])


def test_profile_launches_and_models(kernels):
    z = lab.empty(X.shape, X.dtype)
    kernels["add"][2].profile(X, X, z, X.size, timing_only=True)
    assert np.isnan(z).all()
    profile = kernels["add"][2].profile(X, X, z, X.size)
    assert (profile.name, profile.source) == ("add", "modelled")
    assert np.array_equal(z, 2 * X)


def test_scalars_of_each_kind(kernels):
    out = lab.empty(6)
    kernels["scalars"][1](out, -128, 2**64 - 1, 3, np.float16(0.5), ml_dtypes.bfloat16(-2), True, 0)
    assert out.tolist() == [-128, 15, 3, 0.5, -2, 1]


@pytest.mark.parametrize("name", ["by_value", "by_pointer", "by_address"])
def test_a_dict_fills_a_nested_struct(kernels, name):
    out = lab.empty(7)
    kernels[name][1](out, PLAN)
    assert out.tolist() == UNPACKED


def test_a_parameter_has_the_type_that_its_name_stands_for():
    program = lab.compile("""#include "kernel_operator.h"
        namespace wide {
        using half = float;
        __global__ __vector__ void show(half value) { AscendC::printf("%f", value); }
        }""")
    assert float(program.kernels["show"][1](1.5).stdout) == 1.5


def test_packed_structs_and_raw_bytes(kernels):
    out = np.zeros(1, np.uint32)
    kernels["packed"][1](out, {"small": 1, "large": 70000})
    assert out[0] == 70001
    kernels["packed"][1](out, struct.pack("=BI", 2, 80000))
    assert out[0] == 80002
    kernels["bits"][1](out, struct.pack("=II", 0x123, 0))
    assert out[0] == 0x12


def test_none_is_a_null_pointer(kernels):
    out = np.full(1, -1, np.int32)
    for value, expected in [(None, 1), (X, 0), (np.zeros(0), 0)]:
        kernels["is_null"][1](out, value)
        assert out[0] == expected


def test_templates(kernels):
    out = np.zeros(1, np.int32)
    kernels["scaled"][1](out, 21)
    assert out[0] == 42
    kernels["scaled"].specialize(np.int32, 5)[1](out, 21)
    assert out[0] == 105
    size = np.zeros(1, np.uint32)
    kernels["size_of<Packed>"][1](size)
    assert size[0] == 5


def test_printing_is_shown_and_kept(kernels, capsys):
    run = kernels["hello"][2]()
    assert "你好 <<<0>>>\n" in run.stdout and "你好 <<<1>>>\n" in run.stdout
    assert capsys.readouterr().out == run.stdout
    with quiet():
        kernels["hello"][2]()
    assert capsys.readouterr().out == ""


def test_unwritten_output_is_reported_until_something_is_stored(kernels):
    z = lab.empty(1024)
    with pytest.raises(lab.KernelError) as caught:
        kernels["add"][2](X, X, z, X.size)
    assert [finding.kind for finding in caught.value.findings] == ["output-unwritten"]
    assert np.isnan(z).all()
    assert np.array_equal(caught.value.run.arrays["z"][:512], 2 * X)
    assert caught.value.write_map("z").png().startswith(b"\x89PNG")
    z[:] = 0
    assert kernels["add"][2](X, X, z, X.size).findings == []


def test_a_failed_launch_shows_a_shared_array_under_each_name(kernels):
    x = np.ones(512, np.float32)
    with pytest.raises(lab.KernelError) as caught:
        kernels["add"][2](x, x, x, 1024)  # the second block runs out of bounds
    assert np.array_equal(caught.value.run.arrays["z"], 2 * x)


def test_a_finding_quotes_the_learners_line(kernels):
    z = np.zeros(1024, np.float32)
    with pytest.raises(lab.KernelError) as caught:
        kernels["add"][2](X, z.copy(), z, 1024)
    finding = caught.value.findings[0]
    assert (finding.file, finding.line) == ("launches.asc", line_of("// reads x"))
    assert "// reads x" in str(finding)
    assert not z.any()


READ_ONLY = np.broadcast_to(np.zeros(512, np.float32), 512)
OUT = np.zeros(7, np.float32)


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("add", (X, X), r"takes 4 arguments, but was given 2\. Missing: z, n"),
        ("add", (X, X, X, 1, 2), "takes 4 arguments, but was given 5"),
        ("add", ([1.0], X, X, 1), "`x` takes a NumPy array of numbers, but was given a list"),
        ("add", (X, np.array(["a"]), X, 1), "`y` takes a NumPy array of numbers"),
        ("add", (X, X[::2], X, 1), "`y` is not contiguous"),
        ("add", (X, X.astype(">f4"), X, 1), "`y` has swapped bytes"),
        ("add", (X[:300], X[200:], OUT, 1), "`x` and `y` overlap"),
        ("add", (X, X, READ_ONLY, 512), "`z`, which is read-only"),
        ("add", (X, X, X, 512.0), "`n` takes an integer from 0 to 4294967295"),
        ("add", (X, X, X, -1), "`n` takes an integer"),
        ("add", (X, X, X, X), "`n` takes an integer .* an array of float32"),
        ("add", (X, X, {"a": 1}, 1), "`z` is a plain pointer"),
        ("scalars", (np.zeros(6), 0, 0, 0, 0, 0, 0, 0), "`out` takes an array of float32"),
        ("scalars", (OUT, 0, 0, 0, 1e5, 0, 0, 0), "`brief` takes a number that fits half"),
        ("scalars", (OUT, 0, 0, 10**400, 0, 0, 0, 0), "`real` takes a number"),
        ("scalars", (OUT, 0, 0, "1", 0, 0, 0, 0), "`real` takes a number"),
        ("scalars", (OUT, 0, 0, 0, 0, 0, 2, 0), "`flag` takes an integer from 0 to 1"),
        ("by_value", (OUT, PLAN | {"scael": 1}), "`plan` has no field 'scael'.*scale"),
        ("by_value", (OUT, PLAN | {"range": {"first": 1}}), "`plan.range` lacks .*: count"),
        ("by_value", (OUT, PLAN | {"shape": [1] * 4}), "`plan.shape` takes a list of up to 3"),
        ("by_value", (OUT, PLAN | {"shape": [0.5]}), r"`plan.shape\[0\]` takes an integer"),
        ("by_value", (OUT, b"abc"), "`plan` is a struct of 56 bytes, but was given 3"),
        ("by_value", (OUT, 3), "`plan` takes a dict with the fields tag, scale, range"),
        ("bits", (OUT.view(np.uint32), {"rest": 1}), "`value` has private fields or bit-fields"),
        ("size_of", (OUT,), r"do not show T\. Write size_of\.specialize\(T\)"),
    ],
)
def test_a_wrong_argument_is_named(kernels, name, values, message):
    with pytest.raises(lab.LabError, match=message):
        kernels[name][1](*values)


@pytest.mark.parametrize("blocks", [0, -1, 65536, 8.0, "8", True, (2, 2), None])
def test_a_wrong_block_count_is_named(kernels, blocks):
    with pytest.raises(lab.LabError, match="block count is an integer from 1 to 65535"):
        kernels["hello"][blocks]


def test_other_slips(kernels, monkeypatch):
    with pytest.raises(lab.LabError, match=r"as in add\[8\]"):
        kernels["add"](X, X, X, 1)
    with pytest.raises(lab.LabError, match=r"no kernel 'sub'.*add, scalars"):
        kernels["sub"]
    with pytest.raises(lab.LabError, match="`timeout` takes a positive number"):
        kernels["hello"][1](timeout=0)
    with pytest.raises(lab.LabError, match="Cannot make an array"):
        lab.empty(-1)
    with pytest.raises(lab.LabError, match="one launch may use 8 GiB"):
        lab.empty(2**31 + 1)
    monkeypatch.setattr(limits, "DEVICE_MEMORY_BYTES", 3000)
    with pytest.raises(lab.LabError, match="With `y`, the arrays take"):
        kernels["add"][1](X, X.copy(), X, 1)


@pytest.mark.parametrize(
    ("name", "extra", "timeout", "kind"),
    [("spin", (), 1.5, "timeout"), ("crash", (8,), 60, "crash")],
)
def test_a_launch_that_dies_costs_only_itself(kernels, name, extra, timeout, kind):
    out = np.zeros(1, np.int32)
    kernels["is_null"][1](out, X)
    with pytest.raises(lab.KernelError) as caught:
        kernels[name][1](out, *extra, timeout=timeout)
    assert [finding.kind for finding in caught.value.findings] == [kind]
    assert out[0] == 0
    assert not programs_running()


@pytest.mark.parametrize(("name", "kind"), [("chatter", "output-limit"), ("leave", "crash")])
def test_endless_printing_and_early_exit(kernels, capsys, name, kind):
    with pytest.raises(lab.KernelError) as caught:
        kernels[name][1]()
    assert [finding.kind for finding in caught.value.findings] == [kind]
    assert len(capsys.readouterr().out) < 200_000
    assert not programs_running()


def test_an_interrupt_ends_the_launch(kernels):
    finished = threading.Event()

    def interrupt_once_running():
        while not finished.wait(0.2):
            if programs_running():
                return os.kill(os.getpid(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt_once_running).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            kernels["spin"][1](np.zeros(1, np.int32))
    finally:
        finished.set()
        signal.signal(signal.SIGINT, previous)
    assert not programs_running()
