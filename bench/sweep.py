"""Times a sweep of all v4f32 masks beside llc alone, or sweeps llc over every type and level."""

import argparse
import shlex
import sys
import tempfile
from pathlib import Path

import harness

ELEMENTS = ("i8", "i16", "i32", "i64", "f32", "f64")
TYPES = [f"v{bits // int(name[1:])}{name}" for bits in (128, 256, 512) for name in ELEMENTS]
EXTRAS = ["--write-masks", "--memory", "--chains"]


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


def sweep_everything(directory: Path, scale: float) -> int:
    """Half of each sample has extras. Wide types get fewer cases, as llc is slower on them."""
    directory.mkdir(parents=True, exist_ok=True)
    seconds, megabytes = 0.0, 0.0
    for level in harness.LEVELS:
        for type_text in TYPES:
            vector = harness.VectorType.parse(type_text)
            count = scale * 33000 / max(vector.lanes, 4) / (1 if vector.fits(level) else 8)
            for name, extras in (("plain", []), ("extras", EXTRAS)):
                report = directory / f"{type_text}-{level}-{name}.json"
                options = ["--random", str(max(1, round(count))), *extras, "--timeout", "60"]
                places = ["--report", str(report), "--save", str(directory / "failures")]
                done = sweep(type_text, level, compiler(level), *options, *places)
                seconds, megabytes = seconds + done.cpu_seconds, max(megabytes, done.megabytes)
    reports = sorted(directory.glob("*.json"))
    merged = harness.run([harness.tool("vshuf-verify"), "sweep", "--merge", *reports], "", (0, 1, 3))
    print(f"{merged.stdout}this run: {seconds:.0f} CPU s; largest process {megabytes:.0f} MB")
    return merged.status


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--everything", type=Path, metavar="DIR", help="keeps its reports in DIR")
    parser.add_argument("--scale", type=float, default=1, help="1 is over a million lowerings")
    options, _ = parser.parse_known_args()
    if options.everything:
        return sweep_everything(options.everything, options.scale)
    return time_small_sweep()


if __name__ == "__main__":
    sys.exit(main())
