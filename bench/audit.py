"""Audits llc's lowerings of a corpus, and verifies every replacement again from its text.

Then audits for each of three CPUs, and has llvm-mca rate both sides of every finding.
"""

import argparse
import collections
import os
import tempfile
from pathlib import Path

import cpu_costs
import harness

# The level of the corpus that each CPU stands at.
CPUS = {"haswell": "avx2", "znver3": "avx2", "skylake-avx512": "avx512"}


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


def throughputs(cpu: str, codes: list[list[str]]) -> list[tuple[float, float]]:
    """Of each function's body, and of all of it."""
    bodies = [cpu_costs.body(code) for code in codes]
    # llvm-mca warns of every `ret`. A failure still ends the benchmark with its status.
    stderr = os.dup(2)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        figures = cpu_costs.mca(cpu, [*bodies, *codes], "Block RThroughput", 1)
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
    assert len(figures) == 2 * len(codes)
    return [(figures[i] if body else 0, figures[len(codes) + i]) for i, body in enumerate(bodies)]


def audit_on(source: Path, cpu: str, jobs: int, patterns: set[str]) -> collections.Counter[str]:
    compiler = [harness.llc(), "-O2", "-mtriple=x86_64-linux-gnu", f"-mcpu={cpu}"]
    code = harness.run(compiler, source.read_text()).stdout
    command = [harness.tool("vshuf-verify"), "audit", str(source), "-", "--cpu", cpu]
    result = harness.run([*command, "--json", f"-j{jobs}"], code, statuses=(0, 1, 3))
    records = result.records()
    found = [record for record in records if "asm" in record and record["verdict"] != "refuted"]
    counts = collections.Counter(
        {"Lowerings": len(records), "Findings": len(found), "Faster": 0, "Slower": 0}
        | {"Slower with ret": 0, "Cycles agree": 0, "CPU ms": round(1000 * result.cpu_seconds)}
    )
    if not found:
        return counts
    given = harness.functions(code)
    old = [given[record["function"]] for record in found]
    new = [harness.functions(record["asm"])[record["function"]] for record in found]
    figures = throughputs(cpu, old + new)
    for record, before, after in zip(found, figures, figures[len(found) :]):
        patterns.add(record["pattern"])
        # llvm-mca prints one decimal.
        gaps = before[0] - record["cycles"], after[0] - record["best_cycles"]
        agrees = all(abs(gap) < 0.06 for gap in gaps)
        counts["Faster"] += after[0] < before[0]
        counts["Slower"] += after[0] > before[0]
        counts["Slower with ret"] += after[1] > before[1]
        counts["Cycles agree"] += agrees
        if after[0] >= before[0] or after[1] > before[1] or record["cycles_exact"] and not agrees:
            print(
                f"{cpu} {source.name} {record['function']}: {record['pattern']}: said "
                f"{record['cycles']:.2f} -> {record['best_cycles']:.2f}, rated {before} -> {after}"
            )
    return counts


def on_cpus(corpus: dict[Path, list[str]], given: argparse.Namespace) -> None:
    print("## Audits for a CPU, under llvm-mca\n", flush=True)
    totals = {cpu: collections.Counter[str]() for cpu in given.cpu or CPUS}
    patterns: dict[str, set[str]] = {cpu: set() for cpu in totals}
    for source, levels in corpus.items():
        for cpu, total in totals.items():
            if CPUS[cpu] in levels:
                total.update(audit_on(source, cpu, given.jobs, patterns[cpu]))
        if given.verbose:
            print(f"after {source.name}: {[dict(t) for t in totals.values()]}", flush=True)
    total = collections.Counter[str]()
    for counts in totals.values():
        total.update(counts)
    columns = list(total)
    rows = [[cpu, len(patterns[cpu]), *(totals[cpu][c] for c in columns)] for cpu in totals]
    harness.print_table(["CPU", "Patterns", *columns], rows)
    met = total["Findings"] > 0 and not total["Slower"] and not total["Slower with ret"]
    print(f"no finding has a worse block throughput: {harness.verdict(met)}\n")


def at_levels(corpus: dict[Path, list[str]], given: argparse.Namespace) -> None:
    print("## An audit of llc on LLVM's shuffle tests\n", flush=True)
    totals: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for source, levels in corpus.items():
        for level in levels:
            if level in (given.isa or levels):
                counts = audit(source, level, given.jobs)
                totals[level].update(counts)
                totals["all"].update(counts)
        if given.verbose:
            print(f"after {source.name}: {dict(totals['all'])}", flush=True)
    columns = list(totals["all"])
    rows = [[level, *(totals[level][c] for c in columns)] for level in [*harness.LEVELS, "all"]]
    harness.print_table(["Level", *columns], rows)
    met = totals["all"]["Replacements"] == totals["all"]["Proved again"]
    print(f"every replacement passes vshuf-verify: {harness.verdict(met)}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", help="only the files whose names contain one of these")
    parser.add_argument("--isa", action="append", choices=harness.LEVELS, help="only this level")
    parser.add_argument("--cpu", action="append", choices=CPUS, help="only this CPU")
    parser.add_argument("-j", "--jobs", type=int, default=1)
    parser.add_argument("-v", "--verbose", action="store_true", help="totals after each file")
    given = parser.parse_args()
    listing = harness.shared_file("llvm-tests/levels.txt")
    if not listing:
        return
    corpus = {
        listing.parent / name: levels
        for name, *levels in harness.data_lines(listing)
        if any(part in name for part in given.files or [""])
    }
    if given.isa or not given.cpu:
        at_levels(corpus, given)
    if given.cpu or not given.isa:
        on_cpus(corpus, given)


if __name__ == "__main__":
    main()
