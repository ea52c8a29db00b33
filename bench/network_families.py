"""Generated networks at every level, beside llc's and gcc's code and the level below."""

import argparse
import re
from collections.abc import Iterator
from dataclasses import dataclass

import harness
from harness import VectorType

LEVELS = ["sse2", "ssse3", "sse4.1", "avx", "xop", "avx2", "avx512f", "avx512", "avx512vbmi"]
BELOW = {"avx2": "avx", **{b: a for a, b in zip(LEVELS, LEVELS[1:]) if b != "avx2"}}
SECONDS = 3
ZERO = -1


@dataclass(frozen=True)
class Family:
    """Each record of `size` input elements gives the listed ones."""

    name: str
    bits: int
    size: int
    picks: tuple[int, ...]


def zigzag(side: int) -> tuple[int, ...]:
    def key(i: int) -> tuple[int, int]:
        row, column = divmod(i, side)
        return row + column, row if (row + column) % 2 else column

    return tuple(sorted(range(side * side), key=key))


def families() -> Iterator[Family]:
    for size, count in [(1, 3), (1, 4), (2, 3), (3, 2), (3, 3), (3, 4), (4, 3), (4, 4)]:
        picks = [(size - 1 - i) % size if size == 1 or i < size else ZERO for i in range(count)]
        yield Family(f"pixels {size} to {count}", 8, size, tuple(picks))
    yield Family("pixels 6 to 8", 16, 3, (0, 1, 2, ZERO))
    yield Family("pixels 8 to 6", 16, 4, (0, 1, 2))
    for bits, stride in [(8, 3), (8, 5), (16, 3), (32, 3), (32, 5)]:
        yield Family(f"stride {stride} of i{bits}", bits, stride, (1,))
    for bits, size, part in [(8, 2, 1), (8, 4, 0), (8, 4, 3), (8, 8, 0), (16, 2, 0), (16, 4, 0)]:
        yield Family(f"part {part} of i{bits * size} as i{bits}", bits, size, (part,))
    for bits, side in [(8, 8), (16, 8), (32, 4), (32, 8)]:
        yield Family(f"zigzag {side}x{side} of i{bits}", bits, side * side, zigzag(side))


def vector_bytes(level: str, bits: int) -> int:
    if level.startswith("avx512"):
        return 32 if level == "avx512f" and bits < 32 else 64
    return 32 if level == "avx2" or (level in ("avx", "xop") and bits >= 32) else 16


def whole_vectors(family: Family, lanes: int) -> tuple[int, list[int]]:
    """The fewest records that fill vectors on both sides: their input elements and their mask."""
    records = 1
    while records * family.size % lanes or records * len(family.picks) % lanes:
        records += 1
    starts = range(0, records * family.size, family.size)
    return starts.stop, [ZERO if i == ZERO else at + i for at in starts for i in family.picks]


def network_cost(assembly: str, width: int) -> int | None:
    """By the rules of docs/networks.md, with spills free. None for a loop."""
    cost = 0
    for line in harness.functions(assembly)["f"]:
        if line.startswith("j"):
            return None
        own = harness.instruction_cost(line, width, network=True)
        if access := re.search(r"(-?\d*)\(%r[sd]i\)", line):
            is_elsewhere = int(access[1] or 0) % width != 0 or ("%zmm" in line and width < 64)
            if re.search(r"mov|insert|extract|pinsr|pextr|broadcast", line.split()[0]):
                own = max(own, int(is_elsewhere))
            else:
                own += is_elsewhere
        cost += own
    return cost


def llc_cost(bits: int, count: int, mask: list[int], level: str, width: int) -> int | None:
    given, made = f"<{count} x i{bits}>", f"<{len(mask)} x i{bits}>"
    lanes = ", ".join(f"i32 {count if i == ZERO else i}" for i in mask)
    source = f"""define void @f(ptr noalias %in, ptr noalias %out) nounwind {{
      %v = load {given}, ptr %in, align 1
      %r = shufflevector {given} %v, {given} zeroinitializer, <{len(mask)} x i32> <{lanes}>
      store {made} %r, ptr %out, align 1
      ret void
    }}"""
    return network_cost(harness.compile_ir(source, level).stdout, width)


def gcc_cost(family: Family, count: int, level: str, width: int) -> int | None:
    values = ["0" if i == ZERO else f"in[{family.size} * i + {i}]" for i in family.picks]
    body = "".join(f"out[{len(values)} * i + {k}] = {value};" for k, value in enumerate(values))
    element = f"__UINT{family.bits}_TYPE__"
    source = f"""void f(const {element} *restrict in, {element} *restrict out) {{
        for (int i = 0; i < {count // family.size}; i++) {{ {body} }}
    }}"""
    flags = ["-O3", f"-mprefer-vector-width={8 * width}", "-fno-stack-protector"]
    return network_cost(harness.compile_c("gcc", source, level, *flags).stdout, width)


def own_cost(vector: VectorType, count: int, mask: list[int], level: str) -> tuple[int, float]:
    words = ["z" if i == ZERO else str(i) for i in mask]
    masks = [",".join(words[i : i + vector.lanes]) for i in range(0, len(words), vector.lanes)]
    options = [f"--type={vector}", f"--isa={level}", f"--inputs={count // vector.lanes}", "--json"]
    done = harness.run([harness.tool("vshuf-synth"), "network", *masks, *options])
    return done.records()[0]["cost"], done.cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="*", help=f"of {', '.join(LEVELS)}; all by default")
    parser.add_argument("--family", default="", help="only those whose names contain this")
    arguments = parser.parse_args()
    levels = arguments.levels or LEVELS
    rows, losses, regressions, times = [], [], [], []
    for family in (family for family in families() if arguments.family in family.name):
        row, costs = [family.name], {}
        for level in levels:
            width = vector_bytes(level, family.bits)
            vector = VectorType(8 * width // family.bits, "i", family.bits)
            count, mask = whole_vectors(family, vector.lanes)
            cost, seconds = own_cost(vector, count, mask, level)
            rivals = [
                llc_cost(family.bits, count, mask, level, width),
                gcc_cost(family, count, level, width),
            ]
            best = min(rival for rival in rivals if rival is not None)
            row.append(f"{cost} / {best}")
            times.append(seconds)
            costs[level, width] = cost
            if cost > best:
                losses.append(f"{family.name} at {level}")
            if cost > costs.get((BELOW.get(level, ""), width), cost):
                regressions.append(f"{family.name} at {level}")
        rows.append(row)
    harness.print_table(["vshuf / the better of llc and gcc", *levels], rows)
    print(f"Dearer than a compiler: {len(losses)} of {len(times)} {losses}")
    print(f"Dearer than the level below: {len(regressions)} {regressions}")
    print(f"The slowest took {max(times):.2f} CPU s: {harness.verdict(max(times) <= SECONDS)}")


if __name__ == "__main__":
    main()
