"""Answers for a CPU beside llc -mcpu's and MLIR's: under llvm-mca, and timed on this host."""

import argparse
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

import harness
from harness import Mask

CPUS = ["skylake", "icelake-server", "sapphirerapids", "znver3", "znver4"]
ITERATIONS = 30

# For latency, each result feeds both inputs of the next run, a cycle later. Moves would not do, as
# llvm-mca loses the dependence through two that it eliminates.
CHAIN = ["vorps %ymm0, %ymm0, %ymm1", "vorps %ymm0, %ymm0, %ymm0"]

Code = Sequence[str]


def body(instructions: Code) -> list[str]:
    return [line for line in instructions if not re.match(r"ret|vzeroupper", line)]


def mca(cpu: str, sequences: Sequence[Code], figure: str, iterations: int) -> list[float]:
    regions = "".join(
        "# LLVM-MCA-BEGIN\n" + "\n".join(code or ["nop"]) + "\n# LLVM-MCA-END\n"
        for code in sequences
    )
    command = [harness.tool("llvm-mca-22", "llvm-mca"), "-mtriple=x86_64", f"-mcpu={cpu}"]
    views = ["-all-views=0", "-summary-view", f"-iterations={iterations}"]
    report = harness.run([*command, *views], regions).stdout
    return [float(value) for value in re.findall(rf"{figure}: +([\d.]+)", report)]


def rate(cpu: str, cost: str, sequences: Sequence[Code]) -> list[float]:
    """Cycles a run. The difference of two run lengths leaves out the cycles to start up."""
    if cost == "throughput":
        return mca(cpu, [body(code) for code in sequences], "Block RThroughput", 1)
    chained = [[*body(code), *CHAIN] for code in sequences]
    short, long = (mca(cpu, chained, "Total Cycles", n * ITERATIONS) for n in (1, 2))
    return [round((b - a) / ITERATIONS - 1, 1) for a, b in zip(short, long)]


def ours(masks: Sequence[Mask], cpu: str, cost: str) -> list[str]:
    done = harness.synthesize(masks, cpu, "--cost", cost, "--cpu", cpu)
    return [record["asm"] for record in done.records()]


def theirs(masks: Sequence[Mask], cpu: str) -> str:
    command = [harness.llc(), "-O2", "-mtriple=x86_64-linux-gnu", f"-mcpu={cpu}"]
    return harness.run([*command, "-relocation-model=pic"], harness.masks_ir(masks)).stdout


def under_mca(masks: Sequence[Mask], cpus: Sequence[str], verbose: bool) -> None:
    rows = []
    for cpu in cpus:
        compiled = list(harness.functions(theirs(masks, cpu)).values())
        for cost in ["throughput", "latency"]:
            found = list(harness.functions("".join(ours(masks, cpu, cost))).values())
            mine, llc = rate(cpu, cost, found), rate(cpu, cost, compiled)
            worse = [i for i in range(len(masks)) if mine[i] > llc[i]]
            for i in worse if verbose else []:
                print(f"{cpu} {cost} {masks[i]}\n  {mine[i]} {found[i]}\n  {llc[i]} {compiled[i]}")
            share = 1 - len(worse) / len(masks)
            met = harness.verdict(share >= 0.98 and sum(mine) < sum(llc))
            rows.append([cpu, cost, f"{share:.1%}", f"{sum(mine):.1f}", f"{sum(llc):.1f}", met])
    harness.print_table(["CPU", "Cost", "No worse", "vshuf cycles", "llc cycles", ""], rows)


def transpose_beside_mlir() -> None:
    source = (harness.ROOT / "examples/transpose/transpose.c").read_text()
    # Unlike clang, gcc keeps the intrinsics as they are written.
    mlir = harness.compile_c("gcc", source, "avx", "-mtune=skylake").stdout
    sequences = {"MLIR's": harness.functions(mlir)["transpose_8x8"]}
    for cost in ["ops", "throughput"]:
        command = [harness.tool("vshuf-synth"), "transpose", "8x8", "--type", "f32", "--isa", "avx"]
        text = harness.run([*command, "--cost", cost, "--cpu", "skylake"]).stdout
        sequences[f"--cost {cost}"] = harness.functions(text)["f"]
    codes = [body(code) for code in sequences.values()]
    bounds = mca("skylake", codes, "Block RThroughput", 1)
    totals = mca("skylake", codes, "Total Cycles", 100)
    harness.print_table(
        ["8x8 f32 on skylake", "Cost", "Block throughput", "Simulated cycles"],
        [
            [name, harness.ops_cost(code, 32, network=True), bound, total / 100]
            for name, code, bound, total in zip(sequences, codes, bounds, totals)
        ],
    )


TIMER = r"""
#include <stdio.h>
#include <time.h>
extern void (*const loops[])(long), (*const loops_end[])(long);
int main(void) {
    double total = 0;
    for (void (*const *loop)(long) = loops; loop < loops_end; loop++) {
        double least = 1e9;
        for (int round = 0; round < 15; round++) {
            struct timespec start, end;
            clock_gettime(CLOCK_MONOTONIC, &start);
            (*loop)(2000);
            clock_gettime(CLOCK_MONOTONIC, &end);
            double taken = (end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec);
            least = taken < least ? taken : least;
        }
        total += least / 2000 / 8;
    }
    printf("%f\n", total / (loops_end - loops));
}
"""


def nanoseconds(files: Sequence[str], cost: str) -> float:
    """The mean time of each function's body, inlined eight times in a loop."""
    link = CHAIN if cost == "latency" else ["vmovaps %ymm14, %ymm0", "vmovaps %ymm15, %ymm1"]
    text = ""
    count = 0
    for number, source in enumerate(files):
        source = re.sub(r"\.L(\w+)", rf".L{number}_\1", source)
        text += source
        for code in harness.functions(source).values():
            unrolled = "\n".join([*body(code), *link] * 8)
            text += f"\n.text\n.p2align 6\nloop{count}:\n{unrolled}\n"
            text += f"dec %rdi\njnz loop{count}\nret\n"
            count += 1
    table = "".join(f".quad loop{i}\n" for i in range(count))
    text += f".data\n.p2align 3\n.globl loops, loops_end\nloops:\n{table}loops_end:\n"
    with tempfile.TemporaryDirectory() as directory:
        (Path(directory) / "loops.s").write_text(text)
        program = Path(directory) / "timer"
        harness.run(["gcc", "-O2", "-o", program, f"{directory}/loops.s", "-x", "c", "-"], TIMER)
        return float(harness.run([program]).stdout)


def on_host(masks: Sequence[Mask]) -> None:
    if " avx2 " not in Path("/proc/cpuinfo").read_text():
        print("skipped: timing on the host needs AVX2")
        return
    compiled = [theirs(masks, "native")]
    rows = []
    for cost in ["throughput", "latency"]:
        mine, llc = nanoseconds(ours(masks, "native", cost), cost), nanoseconds(compiled, cost)
        rows.append([cost, f"{mine:.2f}", f"{llc:.2f}", f"{mine / llc:.2f}"])
    harness.print_table(["On this host", "vshuf ns", "llc ns", "Ratio"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--masks", type=int, default=300)
    parser.add_argument("--cpu", action="append", help="only this CPU, under llvm-mca")
    parser.add_argument("--verbose", action="store_true", help="print each answer that loses")
    options = parser.parse_args()
    masks = harness.random_masks("v8f32", options.masks)
    under_mca(masks, options.cpu or CPUS, options.verbose)
    if not options.cpu:
        transpose_beside_mlir()
        on_host(masks)


if __name__ == "__main__":
    main()
