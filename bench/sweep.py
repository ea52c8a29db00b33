"""Times a sweep of all v4f32 masks beside llc alone, or sweeps llc over every type and level."""

import argparse
import math
import shlex
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness


def compiler(level: str) -> str:
    return shlex.join([harness.llc(), "-O2", f"-mattr={harness.LEVELS[level]}"])


def sweep(type_text: str, level: str, command: str, *options: str | Path) -> harness.Run:
    what = ["--type", type_text, "--isa", level, "--compiler", command, "-j", "1"]
    return harness.run([harness.tool("vshuf-verify"), "sweep", *what, *options], statuses=(0, 1, 3))


def time_small_sweep() -> int:
    """llc's own time is for the same 10,000 functions in a single run."""
    digits = [*map(str, range(8)), "u", "z"]
    vector = harness.VectorType.parse("v4f32")
    masks = [harness.Mask(vector, tuple(digits[int(d)] for d in f"{n:04}")) for n in range(10000)]
    alone = harness.compile_ir(harness.masks_ir(masks), "sse4.1")
    with tempfile.TemporaryDirectory() as scratch:
        swept = sweep("v4f32", "sse4.1", compiler("sse4.1"), "--save", scratch)
    ratio = swept.cpu_seconds / alone.cpu_seconds
    row = (f"{alone.cpu_seconds:.2f}", f"{swept.cpu_seconds:.2f}", f"{ratio:.2f}")
    print(swept.stdout)
    harness.print_table(
        ("llc alone, CPU s", "sweep with its llc, CPU s", "ratio", "all proved within 2x"),
        [(*row, harness.verdict(swept.status == 0 and ratio <= 2))],
    )
    return swept.status


def samples(scale: float) -> Iterator[tuple[str, str, int, list[str]]]:
    """Each type and level, plain and with extras. Wide types get fewer, as llc is slower on them."""
    for level in reversed(harness.LEVELS):
        for vector in map(harness.VectorType.parse, harness.TYPES):
            extras = ["--memory", "--chains", "--write-masks"]
            if level == "sse":
                extras.pop()  # llc branches on each bit
                if vector.ir_element == "double":
                    continue  # llc cannot return these
            count = scale * 8400 * (4 / max(vector.lanes, 4)) ** 1.25
            count /= 1 if vector.fits(level) else 8
            yield str(vector), level, math.ceil(count * 1.5), []
            yield str(vector), level, math.ceil(count), extras


def sweep_everything(directory: Path, scale: float, jobs: int) -> int:
    def run_sample(type_text: str, level: str, count: int, extras: list[str]) -> harness.Run:
        report = directory / f"{type_text}-{level}{'-extras' if extras else ''}.json"
        options = ["--random", str(count), *extras, "--timeout", "60"]
        places = ["--report", str(report), "--save", str(directory / "failures")]
        return sweep(type_text, level, compiler(level), *options, *places)

    directory.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(jobs) as pool:
        runs = list(pool.map(lambda sample: run_sample(*sample), samples(scale)))
    seconds, megabytes = sum(run.cpu_seconds for run in runs), max(run.megabytes for run in runs)
    reports = sorted(directory.glob("*.json"))
    merged = harness.run([harness.tool("vshuf-verify"), "sweep", "--merge", *reports], "", (0, 1, 3))
    print(f"{merged.stdout}this run: {seconds:.0f} CPU s; largest process {megabytes:.0f} MB")
    return merged.status


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--everything", type=Path, metavar="DIR", help="keeps its reports in DIR")
    parser.add_argument("--scale", type=float, default=1, help="1 is over a million lowerings")
    parser.add_argument("--jobs", type=int, default=2)
    options, _ = parser.parse_known_args()
    if options.everything:
        return sweep_everything(options.everything, options.scale, options.jobs)
    return time_small_sweep()


if __name__ == "__main__":
    sys.exit(main())
