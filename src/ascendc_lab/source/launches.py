"""Finds `kernel<<<blocks, ub, stream>>>(`."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ascendc_lab.source.masking import (
    Span,
    skip_space_back,
    skip_template_arguments_back,
    skip_word_back,
)

_LAUNCH = re.compile(r"<<<(?P<configuration>(?:(?!<<<)[^;])*?)>>>(?=\s*+\()")
_KEYWORDS = {"do", "else", "operator", "return"}


@dataclass(frozen=True)
class LaunchSite:
    kernel: Span  # up to the <<<
    configuration: Span


def find_launches(code: str) -> list[LaunchSite]:
    """What is not well formed is left out, for the compiler to explain."""
    sites: list[LaunchSite] = []
    for found in _LAUNCH.finditer(code):
        start = _start_of_name(code, found.start())
        if start is not None and (not sites or start >= sites[-1].configuration[1] + len(">>>")):
            sites.append(LaunchSite((start, found.start()), found.span("configuration")))
    return sites


def _start_of_name(code: str, end: int) -> int | None:
    """Walks back over a name such as `::ops::add<half, 8>`."""
    start = None
    while True:
        end = skip_space_back(code, skip_template_arguments_back(code, skip_space_back(code, end)))
        word = skip_word_back(code, end)
        if word == end or code[word:end] in _KEYWORDS:
            return start
        before = skip_space_back(code, word)
        if not code.endswith("::", 0, before):
            return word
        start = end = before - len("::")
