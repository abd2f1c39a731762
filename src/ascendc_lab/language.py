"""The language of messages and plot labels."""

import os
from typing import Literal

Language = Literal["en", "zh"]


def current_language() -> Language:
    """Chinese when ASCENDC_LAB_LANG starts with "zh", else English."""
    return "zh" if os.environ.get("ASCENDC_LAB_LANG", "").lower().startswith("zh") else "en"


def localized(english: str, chinese: str) -> str:
    return chinese if current_language() == "zh" else english
