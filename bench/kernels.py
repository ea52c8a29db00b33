"""Shipped SIMD kernels against their C references: the verdicts' shares, time and memory."""

import argparse
import csv
import re
import statistics
import sys
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import harness
from kernel_families import LIBRARIES, Pair, sample_pairs

SPAN = "-256..4194304"

# The verdict that each kind should get, and the least share of its rows that must.
GOALS = {"moves": ("proved", 0.97), "computes": ("proved", 0.80), "differs": ("refuted", 1.0)}
UNCLASSIFIED = GOALS["computes"]
SCALED_KERNELS = ("ARGBMirrorRow_AVX2", "SwapUVRow_SSSE3", "ARGBToYRow_AVX2")
SCALED_WIDTHS = (32, 192, 1920, 19200)
GOAL_MEGABYTES = 1024
VERDICTS = ("proved", "refuted", "timeout", "unsupported", "error")


def command(pair: Pair, timeout: float) -> list[str | Path]:
    archive = LIBRARIES / f"lib{pair.library}.a"
    facts = [fact.strip() for fact in pair.assumptions.split(";") if fact.strip()]
    for name in re.findall(r"\bptr (\w+)", pair.signature):
        access = "writable" if name.startswith("dst") else "readable"
        facts += [f"{name} align 64", f"{name} {access} {SPAN}"]
    return [
        harness.tool("vshuf-verify"),
        *(archive, archive, "--function", f"{pair.reference}={pair.kernel}"),
        *("--signature", pair.signature, "--timeout", str(timeout)),
        *("--assume-noalias", "--json"),
        *(word for fact in facts for word in ("--assume", fact)),
    ]


@dataclass(frozen=True)
class Outcome:
    pair: Pair
    record: harness.Record
    run: harness.Run

    @property
    def verdict(self) -> str:
        return str(self.record.get("verdict", "error"))

    @property
    def is_expected(self) -> bool:
        return self.verdict == GOALS.get(self.pair.kind, UNCLASSIFIED)[0]


def verify(pair: Pair, timeout: float, *options: str) -> Outcome:
    run = harness.run([*command(pair, timeout), *options], statuses=range(4))
    records = [record for record in run.records() if "verdict" in record]
    return Outcome(pair, records[0] if records else {}, run)


def read_pairs(table: Path) -> list[Pair]:
    with table.open(newline="") as file:
        return [Pair(**row) for row in csv.DictReader(file, delimiter="\t")]


def describe(outcome: Outcome, timeout: float) -> str:
    """One line. A refutation that the table does not expect is run again on this CPU."""
    line = f"{outcome.pair.kernel}: {outcome.verdict} in {outcome.run.cpu_seconds:.2f} s"
    if reason := outcome.record.get("reason"):
        line += f": {reason}"
    if outcome.verdict == "refuted" and not outcome.is_expected:
        native = verify(outcome.pair, timeout, "--native").record.get("native", {})
        line += f" (the CPU: {native.get('outcome', 'not run')})"
    return line


def summary_row(kind: str, outcomes: list[Outcome]) -> list[object]:
    counts = Counter(outcome.verdict for outcome in outcomes)
    wanted, goal = GOALS.get(kind, UNCLASSIFIED)
    share = counts[wanted] / len(outcomes)
    seconds = [outcome.run.cpu_seconds for outcome in outcomes]
    return [
        *(kind, len(outcomes), *(counts[verdict] for verdict in VERDICTS)),
        f"{share:.1%} {wanted}",
        f"{goal:.0%}: {harness.verdict(share >= goal)}",
        *(f"{statistics.median(seconds):.2f}", f"{max(seconds):.2f}"),
    ]


def print_scaling(pairs: list[Pair], timeout: float) -> None:
    """The same kernels at widths that grow tenfold. The first shows what loading the file takes."""
    rows = []
    for pair in pairs:
        row = [pair.kernel]
        for width in SCALED_WIDTHS:
            outcome = verify(replace(pair, assumptions=f"width = {width}"), timeout)
            cost = f"{outcome.run.cpu_seconds:.2f} s, {outcome.run.megabytes:.0f} MB"
            row.append(cost if outcome.is_expected else outcome.verdict)
        rows.append(row)
    harness.print_table(["Width", *map(str, SCALED_WIDTHS)], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", type=Path, help="another table in the format of pairs.tsv")
    parser.add_argument("--kind", action="append", help="only rows of this kind")
    parser.add_argument(
        "--others",
        type=int,
        metavar="N",
        help="instead, N kernels of each family that the table lacks; a library is then a kind",
    )
    parser.add_argument("--seed", type=int, default=1, help="chooses those")
    parser.add_argument("--match", default="", help="only kernels that this pattern finds")
    parser.add_argument("--timeout", type=float, default=10, help="seconds for each row")
    parser.add_argument("--verbose", action="store_true", help="a line for every row")
    options = parser.parse_args()
    table = options.table or harness.shared_file("kernels/pairs.tsv")
    if not table:
        return
    pairs = read_pairs(table)
    if options.others:
        pairs = sample_pairs(options.others, options.seed, {pair.kernel for pair in pairs})
    kinds = options.kind or list(dict.fromkeys(pair.kind for pair in pairs))
    pairs = [pair for pair in pairs if pair.kind in kinds and re.search(options.match, pair.kernel)]
    if not pairs:
        sys.exit(f"no row of {table} is chosen")
    outcomes = []
    for pair in pairs:
        if not (LIBRARIES / f"lib{pair.library}.a").exists():
            print(f"skipped: {pair.kernel}, as lib{pair.library}-dev is not installed")
            continue
        outcomes.append(verify(pair, options.timeout))
        if options.verbose or not outcomes[-1].is_expected:
            print(describe(outcomes[-1], options.timeout), flush=True)
    if not outcomes:
        return
    print()
    by_kind = {kind: [each for each in outcomes if each.pair.kind == kind] for kind in kinds}
    harness.print_table(
        ["Kind", "Rows", *map(str.capitalize, VERDICTS), "Share", "Goal", "Median s", "Most s"],
        [summary_row(kind, rows) for kind, rows in by_kind.items() if rows],
    )
    median = statistics.median(outcome.run.cpu_seconds for outcome in outcomes)
    peak = max(outcome.run.megabytes for outcome in outcomes)
    print(f"median time {median:.2f} s")
    print(f"peak memory {peak:.0f} MB (under 1 GB: {harness.verdict(peak < GOAL_MEGABYTES)})")
    if scaled := [outcome.pair for outcome in outcomes if outcome.pair.kernel in SCALED_KERNELS]:
        print()
        print_scaling(scaled, options.timeout)


if __name__ == "__main__":
    main()
