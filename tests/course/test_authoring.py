import numpy as np
import pytest

from ascendc_lab import course
from ascendc_lab.course.authoring.build import stored_output_problems
from ascendc_lab.course.authoring.source import notebook_from
from ascendc_lab.course.pictures.first_kernels import ideal_schedule
from ascendc_lab.errors import KernelError, LabError
from ascendc_lab.findings import Finding

LESSON = """\
::: en
## 2.4 Add
See the [worksheet](../exercises/chapter_02.ipynb).
::: zh
## 2.4 加法

请看
练习册：[这里](../exercises/chapter_02.ipynb)。

```cpp run raises
@include k.asc "void f" "}"
```
"""


@pytest.fixture
def source(tmp_path):
    (tmp_path / "lessons").mkdir()
    (tmp_path / "k.asc").write_text("struct A {\n  void f()\n  {\n    if (x) {\n    }\n  }\n};\n")
    return tmp_path / "lessons" / "02_add.md"


def test_one_source_gives_two_notebooks_with_the_same_code(source):
    source.write_bytes(LESSON.replace("\n", "\r\n").encode("utf-8-sig"))
    english, chinese = notebook_from(source, "en").cells, notebook_from(source, "zh").cells
    assert (
        chinese[0].source
        == "## 2.4 加法\n\n请看练习册：[这里](../../exercises/zh/chapter_02.ipynb)。"
    )
    assert [cell.id for cell in english] == ["2-4-01", "2-4-02"]
    assert english[1] == chinese[1]
    assert english[1].source == "void f()\n{\n  if (x) {\n  }\n}"
    assert english[1].metadata.tags == ["raises-exception"]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("::: zh", "::: en", "02_add.md:1: each `::: en` needs"),
        ("run raises", "run fails", "02_add.md:10: unknown option fails"),
        ('"void f"', '"void g"', "No line holds 'void g'"),
        ('"}"\n```\n', '"}"\n', "never closed"),
        ('"}"\n```\n', '"}"\n```\nstray\n', "02_add.md:13: text must follow"),
    ],
)
def test_a_broken_source_is_refused_at_its_line(source, old, new, complaint):
    source.write_text(LESSON.replace(old, new), encoding="utf-8")
    with pytest.raises(LabError, match=complaint):
        notebook_from(source, "en")


def test_paths_and_warnings_may_not_be_stored():
    outputs = [
        {"output_type": "stream", "name": "stdout", "text": "saved\n/tmp/x1/a.csv\n"},
        {"output_type": "stream", "name": "stderr", "text": "Glyph missing"},
        {"output_type": "stream", "name": "stdout", "text": "op_host/tmp/a.cpp"},
    ]
    cell = {"id": "a", "metadata": {}, "outputs": outputs}
    assert list(stored_output_problems({"cells": [cell]})) == [
        "cell a shows the path /tmp/x1/a.csv",
        "cell a writes to stderr: Glyph missing",
    ]


def test_expect_accepts_only_the_named_failure():
    error = KernelError([Finding("ub-overflow", "error", 3, "too big")])
    with course.expect("ub-overflow") as failure:
        raise error
    assert failure.findings == error.findings
    with pytest.raises(KernelError), course.expect("missing-sync"):
        raise error
    with pytest.raises(LabError, match="ran cleanly"), course.expect("ub-overflow"):
        pass


@pytest.mark.parametrize("actual", [[1.0, np.nan], [1.0, 2.1], [[1.0, 2.0]]])
def test_a_wrong_claim_fails(actual):
    with pytest.raises(AssertionError):
        course.assert_matches(actual, [1.0, 2.0], rtol=1e-3)


def test_an_edit_must_apply_exactly_once():
    assert course.edited("a b", ("a", "c")) == "c b"
    with pytest.raises(LabError, match="2 times"):
        course.edited("a a", ("a", "c"))


def test_a_failing_command_fails_the_cell(capsys):
    with pytest.raises(LabError, match="status 1"):
        course.shell("echo before; false | cat; echo after", quiet=True)
    assert capsys.readouterr().out == "before\n"


def test_the_pipeline_sketch_matches_its_closed_form():
    for tiles in range(1, 9):
        assert ideal_schedule(tiles, buffers=1)["MTE3"][-1] + 1 == 2 * tiles + 1
        assert ideal_schedule(tiles, buffers=2)["MTE3"][-1] + 1 == tiles + 2
