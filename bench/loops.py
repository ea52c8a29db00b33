"""Scalar C loops against what gcc and clang make of them at -O3, and two wrong twins."""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

import harness

LOOPS = harness.ROOT / "bench" / "loops.c"
LEVELS = ("ssse3", "sse4.1", "avx2", "avx512", "avx512vbmi")
LENGTHS = "n in 0..70"
STRIDES = "stride in 1..65536"

TWIN = """
#include <stdint.h>
void f(uint8_t *restrict dst, const uint8_t *restrict src, int n) {
    for (int i = 0; i < n; i++)
        dst[i] = src[n - 1 - i];
    if (n == WRONG && n > 0)
        dst[n / 2] = 0;
}
"""


def functions() -> list[tuple[str, bool]]:
    """Each loop's name, and whether it has a stride."""
    heads = [line for line in LOOPS.read_text().splitlines() if line.startswith("void ")]
    return [(head[5 : head.index("(")], "stride" in head) for head in heads]


def verify(source: Path, code: Path, *options: str) -> tuple[str, float]:
    """The verdict and the CPU time, with that of clang's front end."""
    command = [harness.tool("vshuf-verify"), str(source), str(code), "--json", *options]
    run = harness.run(command, statuses=(0, 1, 3))
    return str(run.records()[0]["verdict"]), run.cpu_seconds


def prove_loops(compiler: str, level: str, restrict: str, timeout: str, work: Path) -> list[object]:
    """One row of the table."""
    define = f"-DRESTRICT={restrict}"
    code = work / "loops.s"
    code.write_text(harness.compile_c(compiler, LOOPS.read_text(), level, "-O3", define).stdout)
    times, missed = [], []
    for name, has_stride in functions():
        facts = ["--assume", LENGTHS, *(["--assume", STRIDES] if has_stride else [])]
        options = ["--function", name, "--cflags", define, "--isa", level, "--timeout", timeout]
        verdict, seconds = verify(LOOPS, code, *options, *facts)
        times.append(seconds)
        if verdict != "proved":
            missed.append(f"{name}: {verdict}")
    return [
        *(Path(compiler).name, level, restrict or "none"),
        f"{len(times) - len(missed)} of {len(times)}",
        *(f"{statistics.median(times):.2f}", f"{max(times):.2f}", ", ".join(missed)),
    ]


def judge_twin(compiler: str, level: str, length: int, work: Path, *facts: str) -> str:
    source, code = work / "twin.c", work / "twin.s"
    source.write_text(TWIN)
    code.write_text(harness.compile_c(compiler, TWIN, level, "-O3", f"-DWRONG={length}").stdout)
    return verify(source, code, "--cflags", "-DWRONG=0", "--isa", level, *facts)[0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levels", nargs="+", default=LEVELS, choices=harness.LEVELS)
    parser.add_argument("--timeout", default="30", help="seconds for each function")
    arguments = parser.parse_args()
    compilers = [harness.tool("gcc"), harness.tool("clang-22", "clang")]
    targets = [(compiler, level) for compiler in compilers for level in arguments.levels]
    with tempfile.TemporaryDirectory() as directory:
        work = Path(directory)
        rows = [
            prove_loops(compiler, level, restrict, arguments.timeout, work)
            for restrict in ("restrict", "")
            for compiler, level in targets
        ]
        near = [judge_twin(*target, 37, work, "--assume", LENGTHS) for target in targets]
        far = [judge_twin(*target, 100_000, work) for target in targets]
    header = ["compiler", "level", "qualifier", "proved", "median s", "slowest s", "others"]
    harness.print_table(header, rows)
    goals = {
        f"every loop is proved under {LENGTHS}": not any(row[-1] for row in rows),
        "a twin that is wrong only at 37 is refuted": set(near) == {"refuted"},
        "one that is wrong only at 100,000 is not proved": "proved" not in far,
    }
    for goal, met in goals.items():
        print(f"{goal}: {harness.verdict(met)}")
    return 0 if all(goals.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
