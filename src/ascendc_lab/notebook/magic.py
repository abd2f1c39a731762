"""The `%%ascendc` cell magic."""

from __future__ import annotations

import argparse
import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from ascendc_lab import limits
from ascendc_lab.errors import KernelError, LabError
from ascendc_lab.findings import Finding
from ascendc_lab.frontend.outline import outline
from ascendc_lab.frontend.text import Source
from ascendc_lab.language import tr
from ascendc_lab.locale.argparse_phrases import argparse_translated
from ascendc_lab.notebook.cells import Cells
from ascendc_lab.notebook.interrupts import shorten_interrupts
from ascendc_lab.notebook.misplaced_magic import explain_misplaced_magic
from ascendc_lab.notebook.saving import save
from ascendc_lab.notebook.typing_help import help_while_typing
from ascendc_lab.toolchain.options import add_build_options, check_options

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

_HEADER_SUFFIXES = {".h", ".hh", ".hpp", ".inc"}
_SOURCE_SUFFIXES = {".asc", ".cc", ".cce", ".cpp", ".cxx"}
_OPERATOR_FOLDERS = {"op_api", "op_graph", "op_host", "op_kernel"}


class _Options(argparse.ArgumentParser):
    # nbval passes a cell that raises IPython's UsageError, so mistakes are ordinary exceptions.
    def error(self, message: str) -> NoReturn:
        raise LabError(f"%%ascendc: {message}\n{self.format_usage().strip()}")


def register(shell: InteractiveShell) -> None:
    if explain_misplaced_magic in shell.input_transformers_cleanup:
        return
    shell.input_transformers_cleanup.append(explain_misplaced_magic)
    cells = Cells(shell)
    shorten_interrupts(shell)
    if kernel := getattr(shell, "kernel", None):
        help_while_typing(kernel, parse_options)

    def ascendc(line: str, cell: str) -> None:
        """Compiles the cell as Ascend C. Each kernel becomes a Python name; a `main` is run.

        --file PATH     also saves the cell; a header or an operator's file is only saved
        --save-only     with --file, compiles nothing
        --exercise ID   marks the cell as an answer and checks it
        --strict        makes code that a device refuses an error
        --allow KIND    makes that kind of finding a warning
        --no-auto-sync  as --cce-auto-sync=off
        -D NAME=VALUE, -I FOLDER, --soc CHIP, --backend NAME
        --timeout SECONDS, and after `--` the arguments of `main`
        """
        with cells.compiling(cell):
            _run_cell(parse_options(line), cell, cells)

    shell.register_magic_function(ascendc, "cell")


@argparse_translated()
def parse_options(line: str) -> argparse.Namespace:
    parser = _Options(prog="%%ascendc", add_help=False, allow_abbrev=False)
    parser.add_argument("--file", metavar="PATH")
    parser.add_argument("--save-only", action="store_true")
    parser.add_argument("--exercise", metavar="ID")
    parser.add_argument("--timeout", type=float, default=limits.LAUNCH_SECONDS, metavar="SECONDS")
    add_build_options(parser)
    try:
        words = shlex.split(line)
    except ValueError:
        parser.error(tr("no closing quotation, or a backslash at the end"))
    split = words.index("--") if "--" in words else len(words)
    options = parser.parse_args(words[:split])
    options.arguments = words[split + 1 :]
    if options.save_only and not options.file:
        parser.error(tr("--save-only needs --file"))
    chooses_build = options.defines or options.include_dirs or options.soc or options.arguments
    if options.exercise and (chooses_build or options.backend != "auto" or options.save_only):
        parser.error(
            tr("an answer is built as the grader builds it, so --exercise takes only --file")
        )
    return options


def _run_cell(options: argparse.Namespace, cell: str, cells: Cells) -> None:
    source = Source.from_text(cell, "cell", Path.cwd())
    # Blank lines stand for the magic and what is above it, so that line numbers are the editor's.
    above = "\n" * cells.lines_above_magic()
    numbered = f"{above}\n{source.text}"
    if options.file:
        path = Path(options.file).expanduser()
        is_cpp = path.suffix in _HEADER_SUFFIXES | _SOURCE_SUFFIXES
        save(path, numbered if is_cpp else source.text)
        cells.saved(path)
        source = replace(source, folder=path.absolute().parent)
    if options.exercise:
        from ascendc_lab.notebook.exercise import check_answer

        check_answer(options.exercise, above + cell, options.file, cells)
    elif options.file and (options.save_only or not _stands_alone(path, source)):
        print(tr("Saved {}").format(options.file))
    else:
        _build(replace(source, text=numbered), options, cells)


def _build(source: Source, options: argparse.Namespace, cells: Cells) -> None:
    from ascendc_lab.program import compile

    program = compile(
        source,
        options.backend,
        options.soc,
        dict(options.defines),
        options.include_dirs,
        **check_options(options),
    )
    cells.define_kernels(program)
    if not program.has_main:
        names = ", ".join(program.kernels) or tr("no kernels")
        print(tr("Compiled for {}: {}").format(program.place, names))
        return
    run = program.run(*options.arguments, timeout=options.timeout)
    if run.returncode:
        message = tr("main returned {}").format(run.returncode)
        raise KernelError([Finding("exit-status", "error", None, message)], run.stdout)
    print(run)


def _stands_alone(path: Path, source: Source) -> bool:
    from ascendc_lab.emulator.build.reading import meaning_of
    from ascendc_lab.toolchain.target import Target

    if path.suffix in _HEADER_SUFFIXES or not _OPERATOR_FOLDERS.isdisjoint(path.parts[-3:-1]):
        return False
    if path.suffix not in _SOURCE_SUFFIXES - {".asc"}:
        return path.suffix == ".asc"
    # A caller of an operator needs that operator's generated header.
    calls_operator = any(word.startswith("aclnn") for word in outline(source.text).words)
    meaning = meaning_of(Target((source,)))
    return bool(meaning.kernels) or (not calls_operator and meaning.reading().has_main)
