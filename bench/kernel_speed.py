"""Times `vshuf-synth function --cost throughput --cpu native` beside gcc's and clang's -O3."""

import argparse
import re
import statistics
import tempfile
from pathlib import Path

import harness

KERNELS = harness.ROOT / "bench" / "kernel_speed.c"
TIMER = harness.ROOT / "bench" / "kernel_timer.c"
WORST, MEAN = 1.05, 0.60


def compile_library(compiler: str, source: Path, library: Path, *flags: str) -> Path:
    harness.run([compiler, "-shared", "-fPIC", *flags, source, "-o", library])
    return library


def main() -> None:
    every = re.findall(r"^void (\w+)\(", KERNELS.read_text(), re.MULTILINE)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="*", help=f"of {', '.join(every)}; all by default")
    names = parser.parse_args().kernels or every
    if "avx2" not in Path("/proc/cpuinfo").read_text().split():
        print("skipped: this processor lacks AVX2")
        return
    gcc, clang = harness.tool("gcc"), harness.tool("clang-22", "clang")
    synthesize = [harness.tool("vshuf-synth"), "function", str(KERNELS), "--isa=avx2", "--json"]
    synthesize += ["--cost=throughput", "--cpu=native"]
    rows, ratios = [], []
    with tempfile.TemporaryDirectory() as directory:
        work = Path(directory)
        harness.run([gcc, "-O2", TIMER, "-o", work / "timer", "-ldl"])
        flags = ["-O3", "-mavx2", "-mtune=native", "-falign-functions=64"]
        compiled = [
            compile_library(compiler, KERNELS, work / f"{i}.so", *flags)
            for i, compiler in enumerate([gcc, clang])
        ]
        for name in names:
            done = harness.run([*synthesize, "--function", name])
            record = done.records()[0]
            (work / "own.s").write_text(record["asm"])
            own = compile_library(gcc, work / "own.s", work / "own.so")
            timed = harness.run([work / "timer", name, *compiled, own])
            times = [float(line) for line in timed.stdout.split()]
            ratios.append(times[2] / min(times[:2]))
            figures = [f"{figure:.2f}" for figure in [*times, ratios[-1], done.cpu_seconds]]
            rows.append([name, record["cpu"], record["cost"], *figures])
    header = ["Kernel", "CPU", "Cost", "gcc ns", "clang ns", "vshuf ns", "Ratio", "Search s"]
    harness.print_table(header, rows)
    worst, mean = max(ratios), statistics.geometric_mean(ratios)
    print(f"Worst ratio {worst:.2f}, at most {WORST}: {harness.verdict(worst <= WORST)}")
    print(f"Geometric mean {mean:.2f}, at most {MEAN:.2f}: {harness.verdict(mean <= MEAN)}")


if __name__ == "__main__":
    main()
