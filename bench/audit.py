"""Audits llc's lowerings of a corpus, and verifies every replacement again from its text."""

import argparse
import collections
import tempfile
from pathlib import Path

import harness


def audit(source: Path, level: str, jobs: int) -> collections.Counter[str]:
    verify = harness.tool("vshuf-verify")
    with tempfile.NamedTemporaryFile("w", suffix=".s") as code:
        code.write(harness.compile_ir(source.read_text(), level).stdout)
        code.flush()
        command = [verify, "audit", str(source), code.name, "--isa", level, "--json", f"-j{jobs}"]
        result = harness.run(command, statuses=(0, 1, 3))
    records = result.records()
    replaced = [record for record in records if "asm" in record]
    improved = [record for record in replaced if record["best"] < record["cost"]]
    rechecked = []
    if replaced:
        names = [f"--function={record['function']}" for record in replaced]
        text = "".join(record["asm"] for record in replaced)
        command = [verify, str(source), "-", "--isa", level, "--json", *names]
        rechecked = harness.run(command, text, statuses=(0, 1, 3)).records()
    return collections.Counter(
        {
            "Lowerings": len(records),
            "Shuffles": sum(record["shuffle"] for record in records),
            "Their cost": sum(record.get("cost", 0) for record in records if record["shuffle"]),
            "Improved": len(improved),
            "Saved": sum(record["cost"] - record["best"] for record in improved),
            "Replacements": len(replaced),
            "Proved again": sum(record["verdict"] == "proved" for record in rechecked),
            "CPU ms": round(1000 * result.cpu_seconds),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", help="only the files whose names contain one of these")
    parser.add_argument("--isa", action="append", choices=harness.LEVELS, help="only this level")
    parser.add_argument("-j", "--jobs", type=int, default=1)
    parser.add_argument("-v", "--verbose", action="store_true", help="totals after each file")
    given = parser.parse_args()
    print("## An audit of llc on LLVM's shuffle tests\n", flush=True)
    listing = harness.shared_file("llvm-tests/levels.txt")
    if not listing:
        return
    totals: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for name, *levels in harness.data_lines(listing):
        for level in levels:
            if level in (given.isa or levels) and any(part in name for part in given.files or [""]):
                counts = audit(listing.parent / name, level, given.jobs)
                totals[level].update(counts)
                totals["all"].update(counts)
        if given.verbose:
            print(f"after {name}: {dict(totals['all'])}", flush=True)
    columns = list(totals["all"])
    rows = [[level, *(totals[level][c] for c in columns)] for level in [*harness.LEVELS, "all"]]
    harness.print_table(["Level", *columns], rows)
    met = totals["all"]["Replacements"] == totals["all"]["Proved again"]
    print(f"every replacement passes vshuf-verify: {harness.verdict(met)}\n")


if __name__ == "__main__":
    main()
