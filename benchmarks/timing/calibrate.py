"""Sets the timing model beside published Atlas A2 measurements; see docs/timing-model.md.

python benchmarks/timing/calibrate.py [--held-out] [--plot FILE] [PREFIX ...]
"""

from __future__ import annotations

import argparse
import csv
import itertools
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cases import CASES

from ascendc_lab import plotting
from ascendc_lab.profiling import Profile

MEASUREMENTS = Path(__file__).with_name("measurements.csv")
# No constant of the model may be chosen with an eye on these ladders.
HELD_OUT = Path(__file__).with_name("held_out.txt").read_text(encoding="utf-8").split()
SHORT_US = 45


@dataclass(frozen=True)
class Row:
    id: str
    kind: str
    metric: str
    measured: float
    is_for_order_only: bool  # its method is unclear

    @property
    def ladder(self) -> str:
        return self.id.partition(".")[0]

    @property
    def is_held_out(self) -> bool:
        return self.ladder in HELD_OUT


@dataclass(frozen=True)
class Result:
    row: Row
    modelled: float

    @property
    def error(self) -> float:
        return self.modelled / self.row.measured - 1


def read_rows() -> list[Row]:
    return [
        Row(row["id"], row["kind"], row["metric"], float(row["time_us"]), row["grade"] == "C")
        for row in csv.DictReader(MEASUREMENTS.read_text(encoding="utf-8").splitlines())
    ]


def model(row: Row) -> Result:
    found = CASES[row.id]()
    return Result(row, figure_of(found, row.metric) if isinstance(found, Profile) else found)


def figure_of(profile: Profile, metric: str) -> float:
    times = [core.time_us or 0 for core in profile.cores if core.unit == "aic"]
    if metric == "slowest_core":
        return max(times)
    if metric == "mean_core":
        return statistics.fmean(times)
    return profile.pipes.get(metric, profile.duration_us)


def summarise(title: str, results: Sequence[Result]) -> None:
    errors = [abs(result.error) for result in results if not result.row.is_for_order_only]
    if not errors:
        return
    pairs = [
        (slow, fast)
        for slow, fast in itertools.permutations(results, 2)
        if (slow.row.ladder, slow.row.metric) == (fast.row.ladder, fast.row.metric)
        and slow.row.measured > 1.1 * fast.row.measured
    ]
    swapped = [(slow, fast) for slow, fast in pairs if slow.modelled <= fast.modelled]
    print(
        f"{title}: {len(errors)} rows, median error {statistics.median(errors):.1%}, worst "
        f"{max(errors):.1%}, {len(pairs) - len(swapped)} of {len(pairs)} pairs in order"
    )
    for slow, fast in swapped:
        print(f"  {slow.row.id} should be slower than {fast.row.id}")


def summarise_by_kind(title: str, results: Sequence[Result]) -> None:
    summarise(title, results)
    summarise(f"{title}, under {SHORT_US} µs", [r for r in results if r.row.measured < SHORT_US])
    summarise(f"{title}, longer", [r for r in results if r.row.measured >= SHORT_US])
    for kind in dict.fromkeys(result.row.kind for result in results):
        summarise(f"{title}, {kind}", [result for result in results if result.row.kind == kind])


@plotting.styled
def plot(results: Sequence[Result], path: Path) -> None:
    figure, (times, errors) = plotting.figure("calibration", size=(9, 4), columns=2, sharex=True)
    results = [result for result in results if not result.row.is_for_order_only]
    span = [1, 3e6]
    times.plot(span, span, color=plotting.MUTED, linewidth=1)
    errors.axhspan(-25, 25, color=plotting.tint(plotting.MUTED, 0.08))
    errors.axhspan(-10, 10, color=plotting.tint(plotting.MUTED, 0.2))
    kinds = list(dict.fromkeys(result.row.kind for result in results))
    for kind, is_held_out in itertools.product(kinds, (False, True)):
        shown = [r for r in results if (r.row.kind, r.row.is_held_out) == (kind, is_held_out)]
        if not shown:
            continue
        colour = plotting.PALETTE[kinds.index(kind)]
        look = {"marker": "D", "facecolor": "white"} if is_held_out else {"facecolor": colour}
        measured = [result.row.measured for result in shown]
        label = f"{kind}, {'held out' if is_held_out else 'fitted'}"
        times.scatter(
            measured, [r.modelled for r in shown], 24, edgecolor=colour, label=label, **look
        )
        errors.scatter(measured, [100 * r.error for r in shown], 24, edgecolor=colour, **look)
    times.set(xscale="log", yscale="log", xlim=span, ylim=span, ylabel="modelled (µs)")
    times.set(xlabel="measured (µs)", title="Modelled against published A2 measurements")
    errors.set(xlabel="measured (µs)", ylabel="error (%)", title="Error, with ±10% and ±25% shaded")
    for axis in (times.xaxis, times.yaxis):
        axis.set_ticks([1, 1e2, 1e4, 1e6], ["1", "100", "10,000", "10⁶"])
    times.legend(fontsize=8, loc="upper left")
    path.write_bytes(figure.png())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefixes", nargs="*", default=[""], help="run only these rows")
    parser.add_argument("--held-out", action="store_true", help="also run the held-out ladders")
    parser.add_argument("--plot", type=Path, help="a PNG file to write")
    args = parser.parse_args()

    results = []
    print(f"{'':<32}{'measured µs':>14}{'modelled µs':>14}{'error':>9}")
    for row in read_rows():
        if row.id.startswith(tuple(args.prefixes)) and (args.held_out or not row.is_held_out):
            results.append(result := model(row))
            remark = " held out" * row.is_held_out + " order only" * row.is_for_order_only
            print(
                f"{row.id:<32}{row.measured:>14,.2f}{result.modelled:>14,.2f}"
                f"{result.error:>+9.1%}{remark}",
                flush=True,
            )
    if not results:
        parser.error("no row has such a prefix")
    summarise_by_kind("held out", [result for result in results if result.row.is_held_out])
    summarise_by_kind("fitted", [result for result in results if not result.row.is_held_out])
    if args.plot:
        plot(results, args.plot)


if __name__ == "__main__":
    main()
