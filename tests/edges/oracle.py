"""Holds vshuf-verify's verdicts on generated C and IR against really linking and running the code.

A verdict contradicts the run if it proves code that behaves otherwise than its source, or refutes
a compiler's own code that behaves the same. A refuted mutant that behaves the same is only counted:
it may differ on other inputs or in another layout, or touch memory that it must not.
"""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from batch import Batch, Outcome, ToolFailure, forbid_core_files

DRIVER = Path(__file__).resolve().parent.parent / "data" / "edges" / "driver.c"
VERDICTS = ("proved", "refuted", "unsupported", "timeout")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--batches", type=int, default=200)
    parser.add_argument("--first", type=int, default=0, help="the first batch's number")
    parser.add_argument("--size", type=int, default=100, help="the cases in a batch")
    parser.add_argument("--verifier", type=shlex.split, default="vshuf-verify --timeout 0.1")
    parser.add_argument("--keep", type=Path, help="keep each batch's files in this folder")
    parser.add_argument("--explain", action="store_true", help="list what was left undecided")
    return parser.parse_args()


def contradicts(outcome: Outcome) -> bool:
    if outcome.differs:
        return outcome.verdict == "proved"
    return outcome.verdict == "refuted" and not outcome.mutation


def row_of(outcome: Outcome) -> str:
    origin = "mutant" if outcome.mutation else "compiled"
    return f"{origin}, {'differs' if outcome.differs else 'same'}"


def is_open(outcome: Outcome) -> bool:
    """Neither contradicts nor agrees, or shows a compiler at fault."""
    agreeing = "refuted" if outcome.differs else "proved"
    return outcome.verdict != agreeing or row_of(outcome) == "compiled, differs"


def describe(number: int, batch: Batch, outcome: Outcome) -> str:
    way = f"{batch.compiler}, {'PIC' if batch.is_pic else 'not PIC'}, {batch.form}"
    text = f"batch {number} ({way}): {outcome.function} ({outcome.mutation or 'as compiled'}) runs "
    text += f"{'differently' if outcome.differs else 'the same'}, and is {outcome.verdict}"
    return re.sub(": $", "", f"{text}: {outcome.reason}")


def print_table(counts: Counter[tuple[str, str]]) -> None:
    print(f"{'':20}" + "".join(f"{verdict:>12}" for verdict in VERDICTS))
    for row in sorted({row for row, _ in counts}):
        print(f"{row:20}" + "".join(f"{counts[row, verdict]:12}" for verdict in VERDICTS))


def main() -> int:
    options = parse_arguments()
    forbid_core_files()
    counts: Counter[tuple[str, str]] = Counter()
    contradictions = failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        driver = Path(scratch, "driver.o")
        subprocess.run(["gcc", "-O1", "-fPIC", "-c", DRIVER, "-o", driver], check=True)
        for number in range(options.first, options.first + options.batches):
            folder = (options.keep or Path(scratch)) / f"batch-{options.seed}-{number}"
            folder.mkdir(parents=True, exist_ok=True)
            batch = Batch(options.seed, number, options.size, folder)
            try:
                outcomes = batch.outcomes(options.verifier, driver)
            except ToolFailure as failure:
                print(f"FAILURE in batch {number}: {failure}", flush=True)
                failures, outcomes = failures + 1, []
            for outcome in outcomes:
                counts[row_of(outcome), outcome.verdict] += 1
                contradictions += contradicts(outcome)
                if contradicts(outcome):
                    print("CONTRADICTION in", describe(number, batch, outcome), flush=True)
                elif options.explain and is_open(outcome):
                    print(describe(number, batch, outcome), flush=True)
            if not options.keep:
                shutil.rmtree(folder)
    print_table(counts)
    print(f"{counts.total()} cases, {contradictions} contradictions, {failures} failed batches")
    return 1 if contradictions or failures else 0


if __name__ == "__main__":
    sys.exit(main())
