import numpy as np
import pytest
from matplotlib.colors import to_rgb

import ascendc_lab as lab
from ascendc_lab.checking.pictures import memory_map, write_map
from ascendc_lab.checking.report import read_report
from ascendc_lab.checking.summary import ArrayUse, BufferUse, LaunchSummary
from ascendc_lab.findings import Finding, Label
from ascendc_lab.plotting import INK, RED

LENGTH = 120_000


def summary(buffers=(), written=()):
    array = ArrayUse("z", 4 * LENGTH, 0, written, raw_stores=False)
    return LaunchSummary("k", "vector", 2, True, 2, (), buffers, (array,))


def columns_of(axes, colour):
    return np.flatnonzero((axes.images[0].get_array()[0] == to_rgb(colour)).all(axis=1)).tolist()


def test_one_unwritten_or_wrong_element_among_many_shows():
    gap = 4 * 60_050
    expected = np.zeros(LENGTH, np.float32)
    actual = expected.copy()
    actual[250] = np.nan
    written = ((0, gap, 0), (gap + 4, 4 * LENGTH, 1))
    writers, mismatches = write_map(summary(written=written), "z", actual, expected).axes
    assert columns_of(writers, INK) == [600]
    assert columns_of(mismatches, RED) == [2]


def test_the_memory_map_says_how_full_ub_is():
    buffers = tuple(BufferUse("UB", "VECIN", at, 24576, "k.asc", 3) for at in (0, 24576))
    assert "48 KiB of 192 KiB in use (25.0%)" in memory_map(summary(buffers)).axes[0].get_title(
        "left"
    )


def test_a_learners_code_stays_text_in_html():
    code = 'if (a <script> b) printf("</pre>");'
    finding = Finding("crash", "error", 1, code, code, code, (Label(code, 1, code, code),), (code,))
    html = finding._repr_html_()
    assert "<script>" not in html
    assert html.count("</pre>") == 1


@pytest.mark.parametrize("line", ["{", "[]", '{"record": "launch"}', '{"record": "finding"}'])
def test_a_damaged_report_is_refused(line):
    with pytest.raises(lab.LabError, match="damaged"):
        read_report(line + "\n", Label)


def test_a_finding_about_a_whole_kernel_points_at_its_name():
    source = '#include "kernel_operator.h"\n__global__ __vector__ void idle(\nGM_ADDR z)\n{\n}\n'
    with pytest.raises(lab.KernelError) as raised:
        lab.compile(source).kernels["idle"][1](lab.empty(8, np.float32))
    assert [(one.kind, one.line) for one in raised.value.findings] == [("output-unwritten", 2)]


def test_backticks_become_code_in_html():
    html = Finding("crash", "error", None, "`z<b>` is short")._repr_html_()
    assert "<code>z&lt;b&gt;</code> is short" in html
