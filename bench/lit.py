"""Follows the RUN lines of a directory of LLVM's tests, and lists what is not proved by cause.

The status is 1 if under 95% of the lowerings are proved, counting skipped ones, or if anything is
refuted but llc's known faults.
"""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path

import harness

REQUIRED_SHARE = 0.95


def known_fault(record: harness.Record) -> str | None:
    """The fault that explains a refutation; docs/benchmarks.md has both."""
    instruction = record.get("instruction", "")
    if re.fullmatch(r"vpternlog_v16i32_012_(load|broadcast)(0_mask1|1_mask2)", record["function"]):
        return "llc commutes a masked vpternlog wrongly to fold a load"
    if instruction.startswith("fst") and re.search(r"but is 0x[7f]f[c-f]", record["reason"]):
        return "llc copies a float through the x87, which quiets a signalling NaN"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", type=Path, nargs="?")
    parser.add_argument("--llc")
    parser.add_argument("--timeout", default="5", help="CPU seconds for each function")
    parser.add_argument("--jobs", default="0")
    options = parser.parse_args()
    tests = options.tests or harness.shared_file("llvm-tests")
    if not tests:
        return 0
    command = [harness.tool("vshuf-verify"), "lit", str(tests), "--json", "-j", options.jobs]
    command += ["--timeout", options.timeout, "--compiler", options.llc or harness.llc()]
    run = harness.run(command, statuses=(0, 1, 3))

    proved, unexplained = 0, 0
    causes: Counter[tuple[str, str]] = Counter()
    for record in run.records():
        verdict = record["verdict"]
        if verdict == "proved":
            proved += 1
        elif verdict == "skipped":
            causes[verdict, record["reason"]] += record.get("lowerings", 0)
        elif verdict == "refuted" and (fault := known_fault(record)):
            causes[verdict, fault] += 1
        else:
            causes[verdict, record["cause"]] += 1
        if verdict == "refuted" and not known_fault(record):
            unexplained += 1
            print(f"{record['source']}:{record['run_line']} {record['function']}: refuted")
    rows = [(count, *key) for key, count in causes.most_common() if count]
    harness.print_table(("lowerings", "verdict", "cause"), rows)
    total = proved + causes.total()
    met = proved >= REQUIRED_SHARE * total > 0 and not unexplained
    print(f"{proved} of {total} lowerings proved ({proved / max(total, 1):.2%}) in", end=" ")
    print(f"{run.cpu_seconds:.0f} s; {unexplained} refuted outside the known faults:", end=" ")
    print(harness.verdict(met))
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
