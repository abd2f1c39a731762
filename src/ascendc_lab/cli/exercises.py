"""`ascendc-lab exercises`: proves exercises, and writes their worksheets."""

from __future__ import annotations

import argparse
import sys
import textwrap
from pathlib import Path

from ascendc_lab.cli.grading_options import add_own_exercises, at_least
from ascendc_lab.errors import LabError
from ascendc_lab.grading import authoring
from ascendc_lab.grading.exercises.catalog import Catalog, judgeable
from ascendc_lab.grading.exercises.exercise import Exercise
from ascendc_lab.grading.judging.journal import fresh_seed
from ascendc_lab.grading.judging.judge import Settings, class_settings
from ascendc_lab.grading.proof import prove
from ascendc_lab.language import tr
from ascendc_lab.locations import course_root

_MUTANTS = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    check = actions.add_parser(
        "check", help=tr("judge starters, solutions, sample answers and mutants")
    )
    check.add_argument("ids", nargs="*", metavar="ID", help=tr("default: all, or all of your own"))
    check.add_argument(
        "--seed", type=at_least(0), metavar="N", help=tr("the inputs' seed (default: fresh)")
    )
    check.add_argument(
        "--mutants",
        type=at_least(0),
        default=_MUTANTS,
        metavar="N",
        help=tr("try at most N mutants of each solution (default: %(default)s)"),
    )
    check.add_argument("--no-survivors", action="store_true", help=tr("fail if a mutant survives"))
    check.add_argument("--verbose", "-v", action="store_true", help=tr("show the verdicts"))
    build = actions.add_parser("build", help=tr("write worksheets to exercises/ and solutions/"))
    build.add_argument("--out", type=Path, help=tr("the folder for both (default: the course's)"))
    for action in (check, build):
        action.add_argument("--chapter", type=int, metavar="N", help=tr("only this chapter"))
        add_own_exercises(action)


def run(args: argparse.Namespace) -> int:
    catalog = Catalog(args.exercises)
    if getattr(args, "ids", None):
        chosen = catalog.select(args.ids)
    elif args.chapter is not None:
        chosen = catalog.chapter(args.chapter)
    else:
        chosen = catalog.own() or catalog.all()

    if args.action == "check":
        seed = fresh_seed() if args.seed is None else args.seed
        settings = class_settings(seed, "emulator", None, catalog.folders)
        return max([_check(one, settings, args) for one in judgeable(chosen)], default=0)
    if args.exercises and not args.out:
        raise LabError(tr("Give --out, a folder for the worksheets of your own exercises."))
    for chapter in sorted({exercise.chapter for exercise in chosen}):
        own = [exercise for exercise in catalog.own() if exercise.chapter == chapter]
        for path in authoring.write_chapter(
            catalog.chapter(chapter), args.out or course_root(), own
        ):
            print(path)
    return 0


def _check(exercise: Exercise, settings: Settings, args: argparse.Namespace) -> int:
    proof = prove(exercise, settings, args.mutants)
    tally = proof.mutants
    failed = bool(proof.problems or (tally.survivors and args.no_survivors))
    counts = tr(
        "samples: {samples}; mutants: {killed} killed, {harmless} harmless, {alive} surviving",
        samples=proof.samples,
        killed=tally.killed,
        harmless=tally.harmless,
        alive=len(tally.survivors),
    )
    summary = f"  ({counts})" if proof.samples or tally.tried else ""
    print(f"{tr('FAILED') if failed else tr('ok'):6} {exercise.id}{summary}")
    survivors = [
        tr("survives: {place}: {change}", place=one.place, change=one.change)
        for one in tally.survivors
    ]
    verdicts = [f"{name}: {verdict}" for name, verdict in proof.verdicts if args.verbose]
    for text in [*proof.problems, *survivors, *proof.advice, *verdicts]:
        print(textwrap.indent(text, " " * 7))
    sys.stdout.flush()
    return int(failed)
