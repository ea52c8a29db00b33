"""Networks and bitwise logic beside their best known costs, and what emitted C costs compiled."""

import argparse
import shutil

import harness
from harness import Record, VectorType

# The command, and the best known cost.
KNOWN = [
    ("transpose 4x4 f32 sse", 8),
    ("transpose 4x8 f32 avx", 12),
    ("transpose 8x8 f32 avx", 24),
    ("transpose 4x4 f64 avx", 8),
    ("transpose 8x8 i16 sse2", 24),
    ("transpose 16x16 i8 sse2", 64),
    ("transpose 8x8 f64 avx512f", 24),
    ("transpose 16x16 f32 avx512", 58),
    ("deinterleave 3 v4f32 sse", 5),
    ("deinterleave 3 v8f32 avx", 8),
    ("deinterleave 3 v16i8 ssse3", 12),
]

INTERLEAVED = [
    "v4f32 sse2",
    "v8f32 avx2",
    "v16f32 avx512",
    "v8i16 sse4.1",
    "v16i8 ssse3",
    "v32i8 avx2",
]


def synthesize(case: str, *options: str) -> harness.Run:
    kind, size, element, level = case.split()
    command = [harness.tool("vshuf-synth"), kind, size, "--type", element, "--isa", level]
    return harness.run([*command, *options])


def answer(case: str) -> tuple[Record, float]:
    done = synthesize(case, "--json")
    return done.records()[0], done.cpu_seconds


def matrix(case: str) -> tuple[int, int, VectorType]:
    """Rows, columns, and the type of the whole buffer."""
    kind, size, element, _ = case.split()
    vector = VectorType.parse(element if element.startswith("v") else f"v1{element}")
    if kind == "transpose":
        rows, columns = map(int, size.split("x"))
    else:
        rows, columns = (int(size), vector.lanes)[:: 1 if kind == "interleave" else -1]
    return rows, columns, VectorType(rows * columns, vector.kind, vector.lane_bits)


def cost_of(assembly: str, case: str) -> int:
    """Every case here uses its level's widest vectors."""
    level = case.split()[3]
    vector_bytes = 64 if "512" in level else 32 if "avx" in level else 16
    return harness.ops_cost(harness.functions(assembly)["f"], vector_bytes, network=True)


def llc_cost(case: str) -> int:
    """Of the network as one shufflevector."""
    rows, columns, whole = matrix(case)
    lanes = ", ".join(f"i32 {i % rows * columns + i // rows}" for i in range(whole.lanes))
    source = f"""define void @f(ptr noalias %in, ptr noalias %out) nounwind {{
      %v = load {whole.ir}, ptr %in, align 1
      %r = shufflevector {whole.ir} %v, {whole.ir} poison, <{whole.lanes} x i32> <{lanes}>
      store {whole.ir} %r, ptr %out, align 1
      ret void
    }}"""
    return cost_of(harness.compile_ir(source, case.split()[3]).stdout, case)


def known_networks() -> None:
    rows = []
    for case, best in KNOWN:
        record, seconds = answer(case)
        met = harness.verdict(record["cost"] <= best and seconds < 2)
        found = [record["cost"], record["lower_bound"], best, llc_cost(case)]
        rows.append([case, *found, f"{seconds:.2f}", met])
    harness.print_table(["Network", "Cost", "Lower bound", "Best known", "llc", "CPU s", ""], rows)


def interleaves() -> None:
    rows = []
    slowest = 0.0
    for kind in ["deinterleave", "interleave"]:
        for target in INTERLEAVED:
            row = [f"{kind} {target}"]
            for ways in range(2, 9):
                case = f"{kind} {ways} {target}"
                record, seconds = answer(case)
                slowest = max(slowest, seconds)
                row.append(f"{record['cost']} / {llc_cost(case)}")
            rows.append(row)
    harness.print_table(["vshuf / llc", *map(str, range(2, 9))], rows)
    print(f"The slowest took {slowest:.2f} CPU s.\n")


def compiled_c() -> None:
    compilers = [name for name in ["gcc", "clang-22", "clang"] if shutil.which(name)][:2]
    kinds = [(emit, compiler) for emit in ["c", "c-asm"] for compiler in compilers]
    cases = [(case, "") for case, _ in KNOWN]
    rows = []
    for case, options in [*cases, ("transpose 8x8 f32 avx", "--cost throughput --cpu skylake")]:
        record = synthesize(case, "--json", *options.split()).records()[0]
        row = [f"{case} {options}", record["cost"]]
        for emit, compiler in kinds:
            source = synthesize(case, "--emit", emit, *options.split()).stdout
            row.append(cost_of(harness.compile_c(compiler, source, case.split()[3]).stdout, case))
        rows.append(row)
    harness.print_table(["Network", "Cost", *(", ".join(kind) for kind in kinds)], rows)


def three_input_functions() -> None:
    def expression(table: int) -> str:
        terms = [
            " & ".join(("" if row >> k & 1 else "~") + name for k, name in enumerate("abc"))
            for row in range(8)
            if table >> row & 1
        ]
        return " | ".join(terms) or "a & b & c & 0"

    rows = []
    for level in ["avx2", "xop", "avx512"]:
        command = [harness.tool("vshuf-synth"), "logic", "--type=v8i32", f"--isa={level}", "--json"]
        records = [harness.run([*command, expression(table)]).records()[0] for table in range(256)]
        costs = [record["cost"] for record in records]
        rows.append([level, sum(costs), max(costs), sum(record["minimal"] for record in records)])
    harness.print_table(["All 256 three-input functions", "Total", "Most", "Proved minimal"], rows)


def main() -> None:
    every = [known_networks, interleaves, compiled_c, three_input_functions]
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; all by default")
    for name in parser.parse_args().parts or parts:
        parts[name]()


if __name__ == "__main__":
    main()
