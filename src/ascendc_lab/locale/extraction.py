"""Collects our messages: from Python, C++, CMake, templates and the kinds' pages."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from itertools import groupby, takewhile
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from ascendc_lab.frontend.doc_comments import texts_in
from ascendc_lab.frontend.tokens import Token, closing_bracket, tokenize
from ascendc_lab.kind_pages import manual_parts
from ascendc_lab.language import CATALOGUE
from ascendc_lab.locale.cmake import messages_in_cmake
from ascendc_lab.locations import course_root

Message = str | tuple[str, ...]  # a tuple holds the singular and the plural

_PACKAGE = CATALOGUE.parents[1]
_HEADERS = _PACKAGE / "emulator/include"
_TORCH_HEADERS = _PACKAGE / "emulator/framework/torch"
_ADVICE = re.compile(r'#define EMU_\w+_ADVICE[\s\\]+"(.*)"')  # sentences that static_asserts share
_KEYWORDS = {"tr": (1,), "tr_count": (1, 2), "translatable": (1,)}
_KEYWORDS |= {"plotting.figure": (1,), "canvas": (1,)}  # a figure's description


def messages_in_code() -> set[Message]:
    messages: set[Message] = {part.text for part in manual_parts() if not part.is_example}
    messages.update(messages_in_cmake(_PACKAGE))
    for file in _PACKAGE.rglob("*"):
        if file.suffix in (".cpp", ".h", ".hpp"):
            text = file.read_text(encoding="utf-8")
            tokens = list(tokenize(text))
            messages.update(_said_by_runtime(tokens))
            if _HEADERS in file.parents:
                messages.update(texts_in(text))
            if _HEADERS in file.parents or _TORCH_HEADERS in file.parents:
                messages.update(_asserted(tokens), _ADVICE.findall(text))
        elif file.suffix == ".py":
            messages.update(_said_by_python(file))
        elif file.suffix in (".html", ".j2"):
            found = extract_from_file("jinja2.ext:babel_extract", file, _KEYWORDS)
            messages.update(one[1] for one in found)
    for file in (course_root() / "kernels").rglob("*"):
        if file.suffix in (".asc", ".cpp", ".h"):
            messages.update(_asserted(list(tokenize(file.read_text(encoding="utf-8")))))
    return messages


def read_catalogue() -> Catalog:
    with CATALOGUE.open("rb") as file:
        return read_po(file)


def updated_catalogue() -> Catalog:
    """The catalogue with an empty entry for each new message, and none for a removed one."""
    catalogue, messages = read_catalogue(), messages_in_code()
    for entry in list(catalogue):
        if entry.id and entry.id not in messages:
            del catalogue[entry.id]
    for message in messages:
        if message not in catalogue:
            catalogue.add(message)
    return catalogue


def write_catalogue(catalogue: Catalog) -> None:
    # Babel takes "50% of" for a printf format. Ours are all `str.format` patterns.
    for entry in catalogue:
        entry.flags.clear()
    with CATALOGUE.open("wb") as file:
        write_po(file, catalogue, width=0, no_location=True, sort_output=True)


def _said_by_python(file: Path) -> Iterator[Message]:
    """Before Python 3.12, Babel's own reader misses a call inside an f-string."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Call) and (places := _KEYWORDS.get(ast.unparse(node.func))):
            given = node.args[: len(places)]
            texts = tuple(str(one.value) for one in given if isinstance(one, ast.Constant))
            if len(texts) == len(places):
                yield texts if len(texts) > 1 else texts[0]


def _said_by_runtime(tokens: list[Token]) -> Iterator[str]:
    """The pattern of each `say("...")`."""
    for index, token in enumerate(tokens[:-1]):
        if token.text == "say" and tokens[index + 1].text == "(":
            pieces = takewhile(lambda piece: piece.kind == "string", tokens[index + 2 :])
            if pattern := "".join(ast.literal_eval(piece.text) for piece in pieces):
                yield pattern


def _asserted(tokens: list[Token]) -> Iterator[str]:
    """The sentences that a static_assert is given, directly or through one of our macros."""
    for index, token in enumerate(tokens[:-1]):
        is_wanted = token.text == "static_assert" or token.text.startswith("EMU_")
        if is_wanted and token.text != "EMU_MARK" and tokens[index + 1].text == "(":
            inside = tokens[index + 2 : closing_bracket(tokens, index + 1)]
            for _, argument in groupby(inside, key=lambda one: one.text == ","):
                pieces = [one for one in argument if one.text != "#"]
                if all(one.kind in ("string", "word") for one in pieces):
                    texts = (
                        ast.literal_eval(p.text) if p.kind == "string" else "{}" for p in pieces
                    )
                    pattern = "".join(texts)
                    yield from [pattern] * (" " in pattern)
