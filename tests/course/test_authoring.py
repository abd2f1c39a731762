import pytest

from ascendc_lab.course.authoring.build import stored_output_problems
from ascendc_lab.course.authoring.chinese import unwrapped
from ascendc_lab.course.authoring.source import notebook_from
from ascendc_lab.errors import LabError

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


@pytest.mark.parametrize(
    "text",
    [
        "好。¶`x` 是",
        "见¶[练习册](a)",
        "[练习册](a)¶里",
        "**块**¶地",
        "MTE3¶（搬出）",
        "- 甲，¶乙",
        "> 甲¶乙",
    ],
)
def test_a_wrapped_chinese_line_gains_no_space(text):
    margin = {"-": "  ", ">": "> "}.get(text[0], "")
    assert unwrapped(text.replace("¶", "\n" + margin)) == text.replace("¶", "")


@pytest.mark.parametrize(
    "text",
    [
        "调用\n`Add`",
        "**试一试。**\n把",
        "## 标题\n正文",
        "如下：\n- 甲。\n1. 乙。\n| 表 |",
        "正文。\n> 引文。\n>\n> 又一段。",
        "如下：\n```\n甲\n乙\n```\n正文",
    ],
)
def test_a_break_that_means_something_stays(text):
    assert unwrapped(text) == text
