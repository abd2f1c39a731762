"""argparse's own phrases, such as "usage:" and its errors, in the current language."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from ascendc_lab.language import tr, translatable

# Those that our commands can show. Later versions of Python word a few of them differently.
PHRASES = (
    translatable("usage: "),
    translatable("positional arguments"),
    translatable("options"),
    translatable("show this help message and exit"),
    translatable("%(prog)s: error: %(message)s\n"),
    translatable("argument %(argument_name)s: %(message)s"),
    translatable("unrecognized arguments: %s"),
    translatable("not allowed with argument %s"),
    translatable("ignored explicit argument %r"),
    translatable("the following arguments are required: %s"),
    translatable("one of the arguments %s is required"),
    translatable("expected one argument"),
    translatable("expected at most one argument"),
    translatable("expected at least one argument"),
    translatable("ambiguous option: %(option)s could match %(matches)s"),
    translatable("invalid %(type)s value: %(value)r"),
    translatable("invalid choice: %(value)r (choose from %(choices)s)"),
)


@contextmanager
def argparse_translated() -> Iterator[None]:
    """argparse passes each phrase to its global `_`, which is gettext and reads only .mo files."""
    names = vars(argparse)
    before, names["_"] = names["_"], tr
    try:
        yield
    finally:
        names["_"] = before
