import re
from pathlib import Path
from string import Formatter

import ascendc_lab
from ascendc_lab.checking.translation import chinese_patterns, render_text

EMULATOR = Path(ascendc_lab.__file__).with_name("emulator")
LITERAL = r'"((?:[^"\\]|\\.)*)"'


def english_patterns():
    for file in [*EMULATOR.rglob("*.cpp"), *EMULATOR.rglob("*.h")]:
        code = re.sub(r"^\s*//.*", "", file.read_text(encoding="utf-8"), flags=re.MULTILINE)
        for call in re.finditer(rf"\bsay\(((?:[\s\\]*{LITERAL})+)", code):
            yield "".join(re.findall(LITERAL, call[1])).replace('\\"', '"')


def test_every_message_has_a_chinese_form():
    assert sorted(set(english_patterns()) - set(chinese_patterns())) == []


def test_each_chinese_form_uses_every_argument():
    for english, chinese in chinese_patterns().items():
        fields = [name for _, name, _, _ in Formatter().parse(chinese) if name is not None]
        used = {int(name) if name else index for index, name in enumerate(fields)}
        assert used == set(range(english.count("{}"))), english


def test_nested_messages_follow_the_language(monkeypatch):
    text = ["{}: read on pipe {}", ["first"], "MTE2"]
    assert render_text(text) == "first: read on pipe MTE2"
    monkeypatch.setenv("ASCENDC_LAB_LANG", "zh")
    assert render_text(text) == "先：在 MTE2 流水线上读取"
