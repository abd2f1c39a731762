"""The `ascendc-lab` command.

Each command is a module here with `add_arguments(parser)` and `run(args) -> int`. Only the
chosen one is imported.
"""

from __future__ import annotations

import argparse
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from ascendc_lab.errors import LabError

COMMANDS = {
    "start": "copy the course to a folder and open it in JupyterLab",
    "doctor": "check the compiler, CANN and the device, and run a kernel",
    "run": "build and run a program",
    "env": "print shell lines that put the emulator's CANN commands in reach",
    "report": "write an HTML report of msProf output",
    "op": "create, build and test operator projects",
    "grade": "grade a folder of submissions",
    "exercises": "list and check exercises, and write their worksheets",
}


class _ShowVersion(argparse.Action):
    """Unlike argparse's own action, this looks the version up only when it is asked for."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(parser.prog, import_module("importlib.metadata").version("ascendc-lab"))
        parser.exit()


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="ascendc-lab", description="Learn Ascend C anywhere.")
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            import_module(f"{__name__}.{name}").add_arguments(command)
    passes_on = words[:1] in (["run"], ["start"]) or words[:2] == ["op", "run"]
    split = words.index("--") if passes_on and "--" in words else len(words)
    args = parser.parse_args(words[:split], argparse.Namespace(passed_on=words[split + 1 :]))
    # As an exception, a request to stop also ends our child processes.
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        return int(import_module(f"{__name__}.{words[0]}").run(args))
    except (LabError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    finally:
        signal.signal(signal.SIGTERM, previous)
