"""Proves llc's code for each target, as text and as objects, and refutes it against wrong twins."""

import argparse
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import harness
import signatures

ON_I386 = ("ccc", "fastcc", "x86_stdcallcc", "x86_fastcallcc")

# Each triple with the conventions of its random signatures. Masks take the first.
TARGETS = {
    "i686-linux-gnu": ("ccc", *ON_I386),
    "i686-pc-windows-msvc": (*ON_I386, "x86_vectorcallcc"),
    "x86_64-apple-darwin": ("ccc", "ccc", "fastcc", "win64cc"),
    "x86_64-pc-windows-msvc": ("ccc", "fastcc", "x86_vectorcallcc", "x86_64_sysvcc"),
    "x86_64-w64-windows-gnu": ("ccc",),
    "x86_64-linux-gnu": ("win64cc", "win64cc", "ccc", "fastcc"),
}
LEVELS = ("sse2", "ssse3", "sse4.1", "avx", "avx2", "avx512f", "avx512", "avx512vbmi")


class Trials:
    """The verdicts on one target's code, against its source and against the twins."""

    def __init__(self, triple: str, verbose: bool) -> None:
        self.triple, self.verbose = triple, verbose
        self.right: Counter[str] = Counter()
        self.twins: Counter[str] = Counter()

    def verify(self, functions: Sequence[str], code: Path, level: str, wanted: str) -> list[str]:
        command = [harness.tool("vshuf-verify"), "-", str(code), "--isa", level, "--json"]
        records = harness.run(command, self.module(functions), (0, 1, 3)).records()
        for function, record in zip(functions, records, strict=True):
            is_false = record["verdict"] in ("proved", "refuted")
            if record["verdict"] != wanted and (self.verbose or is_false):
                print(f"{self.triple} {level} {code.name}: {record['verdict']}, not {wanted}:")
                print(f"{record.get('reason', '')}\n{function}")
        return [record["verdict"] for record in records]

    def module(self, functions: Sequence[str]) -> str:
        return f'target triple = "{self.triple}"\n' + "".join(functions)

    def run(self, right: Sequence[str], twins: Sequence[str], level: str, *options: str) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            for kind, name in (("asm", "code.s"), ("obj", "code.o")):
                code = Path(scratch) / name
                flags = [f"-mattr={harness.LEVELS[level]}", f"-filetype={kind}", *options]
                harness.run([harness.llc(), "-O2", *flags, "-o", code], self.module(right))
                self.right.update(self.verify(right, code, level, "proved"))
                self.twins.update(self.verify(twins, code, level, "refuted"))


def another_mask(mask: harness.Mask, generator: random.Random) -> harness.Mask:
    """One lane differs."""
    lanes, sources = list(mask.lanes), 2 * mask.type.lanes
    lane = generator.randrange(len(lanes))
    lanes[lane] = str((int(lanes[lane]) + generator.randrange(1, sources)) % sources)
    return harness.Mask(mask.type, tuple(lanes))


def try_masks(trials: Trials, level: str, count: int, generator: random.Random) -> None:
    """Types wider than the level count too. Every other level is position-independent."""
    masks = [
        harness.random_masks(generator.choice(harness.TYPES), 1, generator.getrandbits(32))[0]
        for _ in range(count)
    ]
    convention = f"define {TARGETS[trials.triple][0]}"
    right = [mask.ir(f"f{i}").replace("define", convention) for i, mask in enumerate(masks)]
    twins = [
        another_mask(mask, generator).ir(f"f{i}").replace("define", convention)
        for i, mask in enumerate(masks)
    ]
    trials.run(right, twins, level, *(["-relocation-model=pic"] * (LEVELS.index(level) % 2)))


def try_signatures(trials: Trials, level: str, count: int, generator: random.Random) -> None:
    drawn = [
        signatures.draw_function(generator, f"f{i}", generator.choice(TARGETS[trials.triple]))
        for i in range(count)
    ]
    trials.run([each.right for each in drawn], [each.twin for each in drawn], level)


def follow_run_lines() -> bool:
    test = harness.shared_file("llvm-tests/vector-shuffle-512-v8.ll")
    if not test:
        return True
    command = [harness.tool("vshuf-verify"), "lit", str(test), "-q", "--compiler", harness.llc()]
    result = harness.run(command, statuses=(0, 1, 3))
    print(f"{test.name}: {result.stdout}")
    return result.status == 0 and "skipped" not in result.stdout


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", default=["masks", "signatures", "lit"])
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--levels", nargs="+", choices=LEVELS, default=LEVELS)
    parser.add_argument("--count", type=int, default=50, help="for each target and level")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="show what is undecided too")
    options, _ = parser.parse_known_args()
    met = True
    for part, attempt in (("masks", try_masks), ("signatures", try_signatures)):
        rows = []
        for triple in options.targets if part in options.parts else ():
            trials = Trials(triple, options.verbose)
            for level in options.levels:
                generator = random.Random(f"{options.seed} {part} {triple} {level}")
                attempt(trials, level, options.count, generator)
            total, proved = trials.right.total(), trials.right["proved"]
            holds = not trials.right["refuted"] and not trials.twins["proved"]
            decided = min(proved, trials.twins["refuted"]) / total
            holds &= decided >= (1 if part == "masks" else 0.9)
            met &= holds
            counts = (proved, trials.right["refuted"], trials.twins["refuted"])
            rows.append((triple, total, *counts, harness.verdict(holds)))
        if rows:
            harness.print_table((part, "cases", "proved", "refuted", "twins refuted", ""), rows)
    return int(not ("lit" not in options.parts or follow_run_lines()) or not met)


if __name__ == "__main__":
    sys.exit(main())
