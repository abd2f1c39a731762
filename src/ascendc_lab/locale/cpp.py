"""Carries the catalogue into the runtime, for what a compiled program prints itself."""

from __future__ import annotations

import json
import re

from ascendc_lab.language import chinese_forms

_NAMED_FIELD = re.compile(r"\{[a-z_]")  # which only Python's messages have


def catalogue_as_cpp() -> str:
    """The text of chinese.inc: string literals, each English pattern followed by its Chinese."""
    return "".join(
        f'{json.dumps(text, ensure_ascii=False)} "\\0"\n'
        for english, chinese in chinese_forms().items()
        if not _NAMED_FIELD.search(english)
        for text in (english, chinese)
    )
