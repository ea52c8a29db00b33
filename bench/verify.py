"""Times vshuf-verify on one core, beside the llc whose output it proves."""

import argparse
import sys
import tempfile
from pathlib import Path

import harness

FUNCTIONS = 4096
SCALING_LIMIT = 13.0  # "about ten times"
MEGABYTES_LIMIT = 1024


def compile_and_verify(source: Path, level: str, scratch: Path) -> tuple[harness.Run, harness.Run]:
    code = scratch / "code.s"
    target = ["-mtriple=x86_64-linux-gnu", f"-mattr={harness.LEVELS[level]}"]
    compiled = harness.run([harness.llc(), "-O2", *target, source, "-o", code])
    options = ["--isa", level, "--json", "-j", "1"]
    return compiled, harness.run(
        [harness.tool("vshuf-verify"), source, code, *options], statuses=(0, 1, 3)
    )


def row(name: str, runs: list[tuple[harness.Run, harness.Run]], goal: float) -> list[object]:
    verdicts = [record["verdict"] for _, verified in runs for record in verified.records()]
    llc_seconds = sum(compiled.cpu_seconds for compiled, _ in runs)
    seconds = sum(verified.cpu_seconds for _, verified in runs)
    return [
        name,
        f"{verdicts.count('proved')} of {len(verdicts)}",
        f"{llc_seconds:.2f}",
        f"{seconds:.2f}",
        f"{1000 * seconds / len(verdicts):.3f}",
        f"{max(verified.megabytes for _, verified in runs):.0f}",
        f"{seconds / llc_seconds:.2f}",
        f"{goal:g}: {harness.verdict(seconds <= goal * llc_seconds)}",
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a tenth of the work")
    quick = parser.parse_args().quick
    rows = []
    with tempfile.TemporaryDirectory() as directory:
        scratch = Path(directory)
        if levels := harness.shared_file("llvm-tests/levels.txt"):
            work = [(line[0], level) for line in harness.data_lines(levels) for level in line[1:]]
            runs = [
                compile_and_verify(levels.parent / file, level, scratch)
                for file, level in work[:: 10 if quick else 1]
            ]
            rows.append(row(f"LLVM's tests, {len(runs)} processes", runs, 2))

        sized = []
        count = FUNCTIONS // 10 if quick else FUNCTIONS
        for functions in (count, 10 * count):
            source = scratch / "masks.ll"
            source.write_text(harness.masks_ir(harness.random_masks("v8f32", functions)))
            sized.append(compile_and_verify(source, "avx2", scratch))
            rows.append(row(f"{functions} random v8f32 masks, avx2", sized[-1:], 1))

    header = ("input", "proved", "llc s", "verify s", "ms each", "MB", "ratio", "goal")
    harness.print_table(header, rows)
    (_, small), (_, large) = sized
    scaling = large.cpu_seconds / small.cpu_seconds
    met = scaling <= SCALING_LIMIT and large.megabytes < MEGABYTES_LIMIT
    print(
        f"Ten times the functions take {scaling:.1f} times as long, in {large.megabytes:.0f} MB: "
        f"{harness.verdict(met)}"
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
