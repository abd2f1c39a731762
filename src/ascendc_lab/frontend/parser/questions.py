"""What the parser can be asked."""

from __future__ import annotations

from typing import Any

from clang.cindex import TranslationUnit

from ascendc_lab.frontend.decoding import decode
from ascendc_lab.frontend.parser.reading import read
from ascendc_lab.frontend.parser.unit import Unit, parse
from ascendc_lab.frontend.records import Request


def answer(question: str, *arguments: Any) -> object:
    if question == "precompile":
        return _precompile(*arguments)
    # These two are imported late: the judge may start a parser for one source, and never asks them.
    if question == "api":
        from ascendc_lab.frontend.parser.api import declarations

        return declarations(*arguments)
    if question == "complete":
        from ascendc_lab.frontend.parser.completion import candidates

        return list(candidates(decode(Request, arguments[0]), *arguments[1:]))
    return read(Unit(decode(Request, arguments[0])))


def _precompile(header: str, flags: list[str], output: str) -> list[str]:
    """Gives the files that were read. Leaving out the API's bodies spares instantiating them."""
    options = TranslationUnit.PARSE_INCOMPLETE | TranslationUnit.PARSE_SKIP_FUNCTION_BODIES
    unit = parse(header, [*flags, "-x", "c++-header"], [], options)
    unit.save(output)
    return [header, *(one.include.name for one in unit.get_includes())]
