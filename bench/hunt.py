"""Hunts for compiler faults: short sweeps of llc and gcc at every level, until time is up."""

import argparse
import itertools
import json
import random
import shlex
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import harness

OUTCOMES = ("proved", "refuted", "crashed", "hung", "unsupported", "timeout")


def draw_sweep(generator: random.Random, gcc: str | None, level: str) -> list[str]:
    """The options of one sweep, of llc unless a gcc is given."""
    vectors = [harness.VectorType.parse(name) for name in harness.TYPES]
    vector = generator.choices(vectors, [4 if each.fits(level) else 1 for each in vectors])[0]
    features = harness.LEVELS[level].split(",")
    if level.startswith("avx") and generator.random() < 0.25:
        features.append("+gfni")
        level += "+gfni"
    options = ["--type", str(vector), "--isa", level, "--seed", str(generator.getrandbits(32))]
    options += [extra for extra in ("--memory", "--chains") if generator.random() < 0.4]
    if generator.random() < (0.4 if level.startswith("avx512") else 0.1):
        options.append("--write-masks")
    count = 3200 // vector.bytes // (4 if level == "sse" else 1)
    if not gcc:
        command = [harness.llc(), "-O2", f"-mattr={','.join(features)}"]
    else:
        flags = [("-m" if name[0] == "+" else "-mno-") + name[1:] for name in features]
        optimization = generator.choice(("-O1", "-O2", "-O2", "-O3", "-Os"))
        command = [gcc, optimization, *flags, "-S", "-xc", "-", "-o", "-"]
        options += ["--language", "c"]
        count //= 2
    if not gcc or generator.random() < 0.7:
        options.append("--arithmetic")
    return [*options, "--random", str(count), "--compiler", shlex.join(command)]


def hunt(directory: Path, gcc: str, seconds: float, seed: int) -> None:
    generator = random.Random(seed)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    cpu_seconds: dict[str, float] = defaultdict(float)
    start = time.monotonic()
    turns = itertools.cycle(itertools.product(reversed(harness.LEVELS), ("llc", "gcc")))
    for number, (level, name) in enumerate(turns):
        if time.monotonic() - start > seconds:
            break
        options = draw_sweep(generator, gcc if name == "gcc" else None, level)
        path = directory / f"{seed}-{number}.json"
        # Samples catch nearly all wrong code at once, so a hunt does not wait for slow proofs.
        limits = ["-j", "1", "--timeout", "0.25", "--hang-after", "60"]
        places = ["--report", str(path), "--save", str(directory / "failures")]
        command = [harness.tool("vshuf-verify"), "sweep", *options, *limits, *places]
        run = harness.run(command, statuses=(0, 1, 2, 3))
        cpu_seconds[name] += run.cpu_seconds
        if run.status == 2:
            print(f"could not run: {shlex.join(options)}", flush=True)
            continue
        report = json.loads(path.read_text())
        counts[name].update(report["counts"])
        for failure in report["failures"]:
            if failure["outcome"] in ("refuted", "crashed", "hung"):
                print(f"{name} at {level}, {failure['outcome']}: {failure['reduced']}")
                print(f"  {failure['file']}", flush=True)
    rows = [
        (name, tally.total(), *(tally[each] for each in OUTCOMES), f"{cpu_seconds[name]:.0f}")
        for name, tally in counts.items()
    ]
    print(f"\n{time.monotonic() - start:.0f} s by the clock")
    harness.print_table(("compiler", "cases", *OUTCOMES, "CPU s"), rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gcc", default="gcc")
    parser.add_argument("--seconds", type=float, default=60, help="by the clock")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="for the reports and failures")
    options, _ = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        directory = options.keep or Path(scratch)
        directory.mkdir(parents=True, exist_ok=True)
        hunt(directory, harness.tool(options.gcc), options.seconds, options.seed)
    return 0


if __name__ == "__main__":
    sys.exit(main())
