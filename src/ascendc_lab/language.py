"""The language of messages and plot labels.

The code holds English. `locale/zh.po` holds the Chinese for Python and for the runtime alike.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Literal

Language = Literal["en", "zh"]

VARIABLE = "ASCENDC_LAB_LANG"
CATALOGUE = Path(__file__).with_name("locale") / "zh.po"

_chosen: ContextVar[Language | None] = ContextVar("language", default=None)


def current_language() -> Language:
    """What `speaking` chose; else Chinese when ASCENDC_LAB_LANG starts with "zh", or English."""
    if chosen := _chosen.get():
        return chosen
    return "zh" if os.environ.get(VARIABLE, "").lower().startswith("zh") else "en"


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    """Chooses the language for this thread alone, so that jobs side by side may differ."""
    token = _chosen.set(language)
    try:
        yield
    finally:
        _chosen.reset(token)


def tr(message: str, /, **values: object) -> str:
    """`message` in the current language. Any `values` fill its fields, as with `str.format`."""
    if current_language() == "zh":
        message = chinese_forms().get(message, message)
    return message.format(**values) if values else message


def tr_count(one: str, many: str, count: int, /, **values: object) -> str:
    """Like `tr`, for a message whose English depends on its field `{count}`."""
    if current_language() == "zh":
        return tr(one, count=count, **values)
    return (one if count == 1 else many).format(count=count, **values)


def tr_filled(text: str) -> str:
    """For a message whose `{}` the C++ preprocessor has filled in, so that no pattern is known."""
    if current_language() != "zh" or text in chinese_forms():
        return tr(text)
    matches = ((pattern.fullmatch(text), chinese) for pattern, chinese in _filled_patterns())
    forms = [chinese.format(*map(tr_filled, found.groups())) for found, chinese in matches if found]
    # Of several patterns that fit, the right one leaves the least English.
    return min(forms, key=lambda form: sum(map(str.isascii, form)), default=text)


def translatable(message: str) -> str:
    """Puts a constant in the catalogue. Pass it to `tr` when it is shown."""
    return message


def localized(english: str, chinese: str) -> str:
    """For texts outside the package, and so outside its catalogue: lessons and exercises."""
    return chinese if current_language() == "zh" else english


@cache
def chinese_forms() -> dict[str, str]:
    from babel.messages.pofile import read_po

    with CATALOGUE.open("rb") as file:
        entries = [(entry.id, entry.string) for entry in read_po(file) if entry.id]
    # An entry with a plural holds its forms in tuples, and Chinese has one form.
    return {_first(english): _first(chinese) or _first(english) for english, chinese in entries}


@cache
def _filled_patterns() -> list[tuple[re.Pattern[str], str]]:
    return [
        (re.compile("(.*?)".join(map(re.escape, english.split("{}")))), chinese)
        for english, chinese in chinese_forms().items()
        if english.count("{}") == english.count("{") > 0 and not english.startswith("{")
    ]


def _first(forms: str | tuple[str, ...] | list[str] | None) -> str:
    return forms[0] if isinstance(forms, tuple | list) else forms or ""
