"""The `ascendc-lab` command.

Each command is a module here with `add_arguments(parser)` and `run(args) -> int`. Only the
chosen one is imported.
"""

from __future__ import annotations

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from ascendc_lab import language
from ascendc_lab.errors import Interrupted, LabError
from ascendc_lab.language import tr, translatable
from ascendc_lab.locale.argparse_phrases import argparse_translated

COMMANDS = {
    "start": translatable("copy the course to a folder and open it in JupyterLab"),
    "doctor": translatable("check the compiler, CANN and the device, and run a kernel"),
    "run": translatable("build and run a program"),
    "explain": translatable("print the page of a kind of finding, or list the kinds"),
    "env": translatable("print shell lines that put the emulator's CANN commands in reach"),
    "report": translatable("write an HTML report of msProf output"),
    "op": translatable("create, build and test operator projects"),
    "grade": translatable("grade a folder of submissions"),
    "check": translatable("tell what `grade` will give a saved worksheet"),
    "term": translatable("join several assignments' results into one sheet"),
    "gradescope": translatable("write an autograder for Gradescope"),
    "exercises": translatable("list and check exercises, and write their worksheets"),
}


class _ShowVersion(argparse.Action):
    """Unlike argparse's own action, this looks the version up only when it is asked for."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(parser.prog, import_module("importlib.metadata").version("ascendc-lab"))
        parser.exit()


@argparse_translated()
def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    split = words.index("--") if "--" in words else len(words)
    # The language is read first and from any position, since the help itself depends on it.
    chooser = argparse.ArgumentParser(prog="ascendc-lab", add_help=False, allow_abbrev=False)
    add_language(chooser)
    chosen, others = chooser.parse_known_args(words[:split])
    before = os.environ.get(language.VARIABLE, "")
    os.environ[language.VARIABLE] = chosen.lang  # for threads and child processes too
    try:
        return _run([*others, *words[split:]])
    finally:
        os.environ[language.VARIABLE] = before


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lang",
        "--language",
        choices=("en", "zh"),
        default=language.current_language(),
        help=tr("the language of messages and reports"),
    )


def _run(words: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="ascendc-lab", description=tr("Learn Ascend C anywhere."))
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help=tr("print the version"))
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=tr(summary), description=tr(summary))
        add_language(command)
        if words[:1] == [name]:
            import_module(f"{__name__}.{name}").add_arguments(command)
    passes_on = words[:1] in (["run"], ["start"]) or words[:2] == ["op", "run"]
    split = words.index("--") if passes_on and "--" in words else len(words)
    args = parser.parse_args(words[:split], argparse.Namespace(passed_on=words[split + 1 :]))
    # SIGTERM is raised as an exception, so that the usual clean-up ends our child processes.
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        return int(import_module(f"{__name__}.{words[0]}").run(args))
    except (LabError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt as interrupt:
        if isinstance(interrupt, Interrupted) and interrupt.findings:
            print(f"\n{interrupt}", file=sys.stderr)
        return 128 + signal.SIGINT
    finally:
        signal.signal(signal.SIGTERM, previous)
