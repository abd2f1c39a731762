import argparse
import ast
import re
import threading
from itertools import groupby
from pathlib import Path
from string import Formatter

import pytest

import ascendc_lab
from ascendc_lab.checking.translation import render_text
from ascendc_lab.cli import COMMANDS, main
from ascendc_lab.frontend.tokens import tokenize
from ascendc_lab.language import current_language, speaking, tr, tr_count, tr_filled
from ascendc_lab.locale.extraction import messages_in_code, read_catalogue

PACKAGE = Path(ascendc_lab.__file__).parent


def first(forms):
    return forms if isinstance(forms, str) else forms[0]


def fields(pattern):
    try:
        names = [name for _, name, _, _ in Formatter().parse(pattern) if name is not None]
    except ValueError:  # a lone brace: the text is shown as it is
        return set()
    return {name or str(index) for index, name in enumerate(names)}


def test_the_catalogue_has_each_message_of_the_code_and_no_other():
    entries = [entry for entry in read_catalogue() if entry.id]
    translated = {entry.id for entry in entries if first(entry.string)}
    used = messages_in_code()
    assert {"missing": used - translated, "stale": {entry.id for entry in entries} - used} == {
        "missing": set(),
        "stale": set(),
    }, "run `make messages`"


def test_each_chinese_form_has_the_fields_of_the_english():
    for entry in read_catalogue():
        if entry.id:
            english = entry.id if isinstance(entry.id, str) else entry.id[1]
            assert fields(first(entry.string)) == fields(english), english


def test_the_package_holds_no_inline_translation():
    inline = [
        f"{file}:{node.lineno}"
        for file in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "localized"
    ]
    assert inline == []


def test_every_sentence_in_our_cpp_is_in_the_catalogue():
    messages = {first(entry.id) for entry in read_catalogue()}
    patterns = "\n".join(message for message in messages if "{}" in message)
    strays = set()
    for file in PACKAGE.rglob("*"):
        if file.suffix in (".h", ".hpp", ".cpp") and "confine" not in file.parts:
            tokens = tokenize(file.read_text(encoding="utf-8"))
            for is_string, run in groupby(tokens, lambda token: token.kind == "string"):
                text = "".join(one.text[1:-1] for one in run) if is_string else ""
                # A header's macro builds its static_assert from pieces.
                is_piece = "include" in file.parts and text in patterns
                if re.search(r"[A-Za-z]+ [a-z]{2,}\b", text) and not is_piece:
                    strays |= {ast.literal_eval(f'"{text}"')} - messages
    assert strays == {
        # Read by our Python, or by whoever builds the runtime.
        *("\nneeds the kernel %s\n", "block local", "ucontext_t has no room for the registers"),
        "SetDeqScale(half scale)",
        # DumpTensor's own words on a device.
        *("shape is [", "], dumpSize is ", ", data is not enough.\n"),
        *(", dumpSize is greater than shapeSize.\n", ", block dim="),
    }


FAULTY_HOST = r"""
#include <cstdio>
#include "acl/acl.h"

int main() {
    void* memory;
    aclrtSetDevice(0);
    aclrtMalloc(&memory, 32, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemset(memory, 16, 0, 32);
    std::printf("%s", aclGetRecentErrMsg());
    aclrtFree(memory);
}
"""


def test_one_program_speaks_either_language():
    program = ascendc_lab.compile(FAULTY_HOST)
    assert program.run().stdout == "aclrtMemset: 32 bytes exceed maxCount, which is 16."
    with speaking("zh"):
        assert program.run().stdout == "aclrtMemset：32 字节超过了 maxCount（16）。"


def test_a_refused_type_is_explained_wholly_in_chinese():
    source = """#include "kernel_operator.h"
        __global__ __vector__ void add() {
            AscendC::LocalTensor<int8_t> bytes;
            AscendC::Add(bytes, bytes, bytes, 32);
        }"""
    with speaking("zh"), pytest.raises(ascendc_lab.CompileError) as failure:
        ascendc_lab.compile(source)
    assert failure.value.findings[0].fix.startswith("先用 Cast 转成 float")


def test_nested_messages_follow_the_language(monkeypatch):
    text = ["{}: read on pipe {}", ["first"], "MTE2"]
    assert render_text(text) == "first: read on pipe MTE2"
    monkeypatch.setenv("ASCENDC_LAB_LANG", "zh")
    assert render_text(text) == "先：在 MTE2 流水线上读取"


def test_plurals():
    forms = "{count} core", "{count} cores"
    assert [tr_count(*forms, 1), tr_count(*forms, 2)] == ["1 core", "2 cores"]
    with speaking("zh"):
        assert tr_count(*forms, 2) == "2 个核"


def test_speaking_leaves_other_threads_alone():
    seen = []
    with speaking("zh"):
        other = threading.Thread(target=lambda: seen.append(tr("error")))
        other.start()
        other.join()
        seen.append(tr("error"))
    assert seen == ["error", "错误"]


@pytest.mark.parametrize("option", ["--lang", "--language"])
@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_takes_a_language(command, option, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, option, "zh", "--help"])
    assert "消息和报告所用的语言" in capsys.readouterr().out
    assert current_language() == "en"


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([], "缺少必需的参数：COMMAND"),
        (["dance"], "'dance' 不在可选范围内"),
        (["explain", "--loudly"], "无法识别的参数：--loudly"),
        (["doctor", "--out"], "参数 --out：需要一个值"),
        (["doctor", "--help"], "显示本帮助并退出"),
    ],
)
def test_argparse_speaks_chinese_and_only_for_us(words, said, capsys):
    with pytest.raises(SystemExit):
        main(["--lang", "zh", *words])
    shown = "".join(capsys.readouterr())
    assert shown.startswith("用法：ascendc-lab") and said in shown and "error" not in shown
    with speaking("zh"):
        assert argparse.ArgumentParser().format_usage().startswith("usage: ")


def test_no_figure_is_described_by_an_f_string():
    described = [
        f"{file}:{node.lineno}"
        for file in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("plotting.figure", "canvas")
        if isinstance(node.args[0], ast.JoinedStr)
    ]
    assert described == [], "use tr(...), so that the description can be Chinese"


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        (
            "[unsupported] A2 has no Neg. Use Muls with -1.",
            "[unsupported] A2 没有 Neg。使用 Muls 乘以 -1。",
        ),
        (
            "[unsupported-dtype] On A2, the mask of Select takes only these types: uint8_t. ",
            "[unsupported-dtype] 在 A2 上，Select 的掩码 只支持这些类型：uint8_t。",
        ),
        ("a learner's own words", "a learner's own words"),
    ],
)
def test_a_message_that_the_preprocessor_filled_in_is_translated(english, chinese):
    with speaking("zh"):
        assert tr_filled(english) == chinese
