"""Sets the timing model beside published Atlas A2 measurements; see docs/timing-model.md.

python benchmarks/timing/calibrate.py [--held-out] [--plot FILE] [PREFIX ...]
"""

from __future__ import annotations

import argparse
import csv
import itertools
import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cases import CASES, HELD_OUT

from ascendc_lab import plotting

MEASUREMENTS = Path(__file__).with_name("measurements.csv")


@dataclass(frozen=True)
class Result:
    name: str
    kind: str
    measured: float
    modelled: float

    @property
    def ladder(self) -> str:
        return self.name.partition(".")[0]

    @property
    def error(self) -> float:
        return self.modelled / self.measured - 1


def meets_targets(title: str, results: Sequence[Result]) -> bool:
    errors = [abs(result.error) for result in results]
    pairs = [
        (slow, fast)
        for slow, fast in itertools.permutations(results, 2)
        if slow.ladder == fast.ladder and slow.measured > 1.1 * fast.measured
    ]
    swapped = [(slow, fast) for slow, fast in pairs if slow.modelled <= fast.modelled]
    median, close = statistics.median(errors), sum(error <= 0.25 for error in errors)
    print(
        f"{title}: median error {median:.1%}, worst {max(errors):.1%}, {close} of {len(errors)} "
        f"within 25%, {len(pairs) - len(swapped)} of {len(pairs)} pairs in order"
    )
    for slow, fast in swapped:
        print(f"  {slow.name} should be slower than {fast.name}")
    return median <= 0.1 and close >= 0.9 * len(errors) and not swapped


@plotting.styled
def plot(results: Sequence[Result], path: Path) -> None:
    figure, (times, errors) = plotting.figure("calibration", size=(9, 4), columns=2, sharex=True)
    span = [20, 3e6]
    times.plot(span, span, color=plotting.MUTED, linewidth=1)
    errors.axhspan(-25, 25, color=plotting.tint(plotting.MUTED, 0.08))
    errors.axhspan(-10, 10, color=plotting.tint(plotting.MUTED, 0.2))
    kinds = list(dict.fromkeys(result.kind for result in results))
    for kind, is_held_out in itertools.product(kinds, (False, True)):
        shown = [r for r in results if r.kind == kind and (r.ladder in HELD_OUT) == is_held_out]
        if not shown:
            continue
        colour = plotting.PALETTE[kinds.index(kind)]
        look = {"marker": "D", "facecolor": "white"} if is_held_out else {"facecolor": colour}
        measured = [result.measured for result in shown]
        label = f"{kind}, {'held out' if is_held_out else 'fitted'}"
        times.scatter(
            measured, [r.modelled for r in shown], 24, edgecolor=colour, label=label, **look
        )
        errors.scatter(measured, [100 * r.error for r in shown], 24, edgecolor=colour, **look)
    times.set(xscale="log", yscale="log", xlim=span, ylim=span, ylabel="modelled (µs)")
    times.set(xlabel="measured (µs)", title="Modelled against published A2 measurements")
    errors.set(xlabel="measured (µs)", ylabel="error (%)", title="Error, with ±10% and ±25% shaded")
    for axis in (times.xaxis, times.yaxis):
        axis.set_ticks([1e2, 1e3, 1e4, 1e5, 1e6], ["100", "1,000", "10,000", "100,000", "10⁶"])
    times.legend(fontsize=9)
    path.write_bytes(figure.png())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefixes", nargs="*", default=[""], help="run only these rows")
    parser.add_argument("--held-out", action="store_true", help="also run the held-out ladders")
    parser.add_argument("--plot", type=Path, help="a PNG file to write")
    args = parser.parse_args()

    results = []
    print(f"{'':<26}{'measured µs':>14}{'modelled µs':>14}{'error':>9}")
    for row in csv.DictReader(MEASUREMENTS.read_text(encoding="utf-8").splitlines()):
        name = row["id"]
        if name.startswith(tuple(args.prefixes)) and (
            args.held_out or not name.startswith(HELD_OUT)
        ):
            result = Result(name, row["kind"], float(row["time_us"]), CASES[name]())
            results.append(result)
            print(
                f"{name:<26}{result.measured:>14,.1f}{result.modelled:>14,.1f}{result.error:>+9.1%}",
                flush=True,
            )
    if not results:
        parser.error("no row has such a prefix")
    if held_out := [result for result in results if result.ladder in HELD_OUT]:
        meets_targets("held out", held_out)
        if fitted := [result for result in results if result not in held_out]:
            meets_targets("fitted", fitted)
    if args.plot:
        plot(results, args.plot)
    return 0 if meets_targets("all", results) else 1


if __name__ == "__main__":
    sys.exit(main())
