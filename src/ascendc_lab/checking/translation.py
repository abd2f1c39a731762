"""Puts the runtime's messages into the learner's language.

The runtime sends each message as its English pattern and arguments. The files in `zh/` map a
pattern to its Chinese form, which may reorder the arguments as {0}, {1}.
"""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from ascendc_lab.language import current_language


@cache
def chinese_patterns() -> dict[str, str]:
    patterns: dict[str, str] = {}
    for file in sorted(Path(__file__).with_name("zh").glob("*.toml")):
        patterns |= tomllib.loads(file.read_text(encoding="utf-8"))
    return patterns


def render_text(text: str | list[Any]) -> str:
    """`text` is a literal, or a list of a pattern and its arguments."""
    if isinstance(text, str):
        return text
    pattern: str = text[0]
    if current_language() == "zh":
        pattern = chinese_patterns().get(pattern, pattern)
    return pattern.format(*map(render_text, text[1:]))
