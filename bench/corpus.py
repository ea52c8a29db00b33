"""Verifies llc's lowerings of a directory of IR files, and counts what is not proved by cause.

The directory's levels.txt has lines of `FILE LEVEL...`. The status is 1 if under 99% are proved, or
if anything is refuted but llc's known vpternlog fault.
"""

import argparse
import os
import re
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import harness

REQUIRED_SHARE = 0.99
KNOWN_FAULT = "llc commutes a masked vpternlog wrongly to fold a load"


@dataclass(frozen=True)
class Lowering:
    name: str
    verdict: str
    cause: str
    reason: str


def has_known_fault(file: str, instructions: list[str]) -> bool:
    """See https://github.com/llvm/llvm-project/issues/157929."""
    folded = (re.match(r"vpternlog.*\(.*\{%k", line) for line in instructions)
    return "vpternlog" in file and any(folded)


def cause_of(reason: str) -> str:
    """The reason without its place, its quotation and its numbers."""
    reason = re.sub(r"^\S+:\d+: ", "", reason)
    return re.sub(r"\b\d+\b", "N", re.sub(r",? (in `|\(?(last written )?at \S+:\d+).*", "", reason))


def verify(options: argparse.Namespace, file: str, level: str) -> list[Lowering]:
    source = options.corpus / file
    code = options.assembly / f"{file.replace('/', '_')}.{level}.s"
    if not code.exists():
        target = ["-mtriple=x86_64-linux-gnu", f"-mattr={harness.LEVELS[level]}"]
        harness.run([harness.tool(options.llc), "-O2", *target, source, "-o", code])
    command = [harness.tool("vshuf-verify"), source, code, "--isa", level, "--json", "-j", "1"]
    lowerings = []
    for record in harness.run(command, statuses=(0, 1, 3)).records():
        function, verdict, reason = record["function"], record["verdict"], record.get("reason", "")
        known = verdict == "refuted" and has_known_fault(
            file, harness.functions(code.read_text()).get(function, [])
        )
        cause = KNOWN_FAULT if known else cause_of(reason)
        lowerings.append(Lowering(f"{file} {level} {function}", verdict, cause, reason))
    return lowerings


def report(lowerings: list[Lowering], verbose: bool) -> bool:
    causes: dict[tuple[str, str], list[Lowering]] = defaultdict(list)
    for lowering in lowerings:
        if lowering.verdict != "proved":
            causes[lowering.verdict, lowering.cause].append(lowering)
    ranked = sorted(causes.items(), key=lambda item: -len(item[1]))
    if ranked:
        rows = [(len(group), *key, group[0].name) for key, group in ranked]
        harness.print_table(("lowerings", "verdict", "cause", "first"), rows)

    unexplained = [x for x in lowerings if x.verdict == "refuted" and x.cause != KNOWN_FAULT]
    for lowering in [x for _, group in ranked for x in group] if verbose else unexplained:
        print(f"{lowering.name}: {lowering.verdict}: {lowering.reason}")
    counts = Counter(lowering.verdict for lowering in lowerings)
    share = counts["proved"] / max(1, len(lowerings))
    tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    print(f"{len(lowerings)} lowerings: {tally}")
    print(f"{share:.2%} proved, of {REQUIRED_SHARE:.0%} required")
    print(f"{len(unexplained)} refuted outside the known fault")
    return share >= REQUIRED_SHARE and not unexplained


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        parser = argparse.ArgumentParser(description=__doc__)
        parser.add_argument("corpus", type=Path)
        parser.add_argument("--llc", default="llc")
        parser.add_argument("--assembly", type=Path, default=scratch, help="keeps and reuses code")
        parser.add_argument("--verbose", action="store_true", help="lists all that is not proved")
        parser.add_argument("--jobs", type=int, default=os.cpu_count())
        options = parser.parse_args()
        levels = options.corpus / "levels.txt"
        if not levels.is_file():
            parser.error(f"{levels} is missing; give it lines of `FILE LEVEL...`")
        work = [(line[0], level) for line in harness.data_lines(levels) for level in line[1:]]
        for file, level in work:
            if level not in harness.LEVELS:
                parser.error(f"{levels}: {level}, for {file}, is none of {' '.join(harness.LEVELS)}")
        options.assembly.mkdir(parents=True, exist_ok=True)
        with ThreadPoolExecutor(options.jobs) as pool:
            results = list(pool.map(lambda item: verify(options, *item), work))
    return 0 if report([x for result in results for x in result], options.verbose) else 1


if __name__ == "__main__":
    sys.exit(main())
