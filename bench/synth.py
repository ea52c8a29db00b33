"""Measures vshuf-synth on single masks beside llc and gcc: cost, minimality, time and memory."""

import argparse
import random
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import harness
from harness import Mask, Record, print_table, verdict

# The most that the total cost may be, as a share of llc's, on random masks.
FLOAT_GOALS = {("v8f32", "avx"): 0.70, ("v8f32", "avx2"): 0.86}
INTEGER_GOALS = {
    ("v8i16", "sse2"): 0.63,
    ("v16i8", "sse2"): 0.58,
    ("v16i16", "avx2"): 0.75,
    ("v32i8", "avx2"): 0.90,
    ("v64i8", "avx512"): 0.175,
}
# The most that a whole process may take, as a multiple of llc's.
PROCESS_GOALS = {"v8i16": 10, "v16i8": 15, "v16i16": 4, "v32i8": 4, "v64i8": 4}
MEDIAN_MILLISECONDS = {"avx": 20, "avx2": 3}


@dataclass(frozen=True)
class Options:
    samples: int | None
    seed: int
    types: list[str] | None
    levels: list[str] | None
    jobs: int
    list_open: bool

    def selects(self, type_text: str, level: str) -> bool:
        return type_text in (self.types or [type_text]) and level in (self.levels or [level])

    def masks(self, type_text: str, default_count: int) -> list[Mask]:
        return harness.random_masks(type_text, self.samples or default_count, self.seed)


@dataclass(frozen=True)
class Contest:
    """One mask at one level, as vshuf and each compiler lower it."""

    mask: Mask
    level: str
    record: Record
    code: dict[str, list[str]]

    def cost(self, who: str) -> int:
        return harness.ops_cost(self.code[who], self.mask.type.bytes)

    @property
    def margin(self) -> int:
        """How much cheaper vshuf is than the better compiler."""
        return min(self.cost("llc"), self.cost("gcc")) - self.cost("vshuf")


@dataclass(frozen=True)
class Round:
    contests: list[Contest]
    runs: dict[str, harness.Run]

    def total(self, who: str) -> int:
        return sum(contest.cost(who) for contest in self.contests)

    @property
    def minimal(self) -> int:
        return sum(contest.record["minimal"] for contest in self.contests)

    @property
    def cheaper(self) -> int:
        return sum(contest.margin > 0 for contest in self.contests)

    @property
    def costlier(self) -> int:
        return sum(contest.margin < 0 for contest in self.contests)

    @property
    def milliseconds(self) -> list[float]:
        """The CPU time of each answer, proof included."""
        return [1000 * contest.record["seconds"] for contest in self.contests]


def compete(masks: Sequence[Mask], level: str, options: Options) -> Round:
    runs = {
        "vshuf": harness.synthesize(masks, level, "--time", f"-j{options.jobs}"),
        "llc": harness.compile_ir(harness.masks_ir(masks), level),
        "gcc": harness.compile_c(harness.tool("gcc"), harness.masks_c(masks), level),
    }
    records = runs["vshuf"].records()
    code = {who: harness.functions(runs[who].stdout) for who in ("llc", "gcc")}
    code["vshuf"] = harness.functions("".join(record["asm"] for record in records))
    contests = [
        Contest(mask, level, record, {who: bodies[f"f{i}"] for who, bodies in code.items()})
        for i, (mask, record) in enumerate(zip(masks, records, strict=True))
    ]
    for contest in contests:
        if contest.cost("vshuf") != contest.record["cost"]:
            sys.exit(f"{contest.mask} at {level}: the code does not cost what its record says")
        report(contest, options)
    return Round(contests, runs)


def report(contest: Contest, options: Options) -> None:
    """Lists a mask on which a compiler wins, with the code, or one that is not proved minimal."""
    record = contest.record
    bounds = f"cost {record['cost']}, lower bound {record['lower_bound']}"
    if contest.margin < 0:
        winner = min("llc", "gcc", key=contest.cost)
        print(f"{winner} wins {contest.mask} at {contest.level}: {contest.cost(winner)} ({bounds})")
        for who in (winner, "vshuf"):
            print(f"  {who}:", *contest.code[who], sep="\n    ")
    elif options.list_open and not record["minimal"]:
        print(f"open: {contest.mask} at {contest.level}: {bounds}")


def random_costs(goals: dict[tuple[str, str], float], count: int, options: Options) -> None:
    costs, times = [], []
    for (type_text, level), goal in goals.items():
        if not options.selects(type_text, level):
            continue
        masks = options.masks(type_text, count)
        result = compete(masks, level, options)
        ratio = result.total("vshuf") / result.total("llc")
        is_float = goals is FLOAT_GOALS
        is_exact = result.minimal == len(masks) and result.costlier == 0
        met = ratio <= goal and (is_exact or not is_float)
        means = [f"{result.total(who) / len(masks):.2f}" for who in ("vshuf", "llc", "gcc")]
        name = f"{type_text} {level}"
        costs.append([name, len(masks), *means, result.minimal, result.costlier])
        costs[-1] += [f"{ratio:.3f}", f"{goal:.3g} {verdict(met)}"]

        median, memory = statistics.median(result.milliseconds), result.runs["vshuf"].megabytes
        aim = MEDIAN_MILLISECONDS[level] if is_float else None
        times.append([name, f"{median:.1f}", f"{max(result.milliseconds):.0f}", f"{memory:.0f}"])
        times[-1].append(f"{1000 * result.runs['llc'].cpu_seconds / len(masks):.2f}")
        is_lean = bool(aim and median <= aim and memory < 200)
        times[-1].append(f"{aim} ms, 200 MB {verdict(is_lean)}" if aim else "")
    header = ["Masks", "Count", "vshuf", "llc", "gcc", "Minimal", "Costlier", "Over llc", "Goal"]
    print_table(header, costs)
    print_table(["Masks", "Median ms", "Worst ms", "MB", "llc mean ms", "Goal"], times)


def float_part(options: Options) -> None:
    """Mean cost and CPU time on random two-input v8f32 masks"""
    random_costs(FLOAT_GOALS, 300, options)


def integer_part(options: Options) -> None:
    """Mean cost and CPU time on random two-input byte and word masks"""
    random_costs(INTEGER_GOALS, 100, options)


def tests_part(options: Options) -> None:
    """The masks of LLVM's shuffle tests, at every level that fits, against the better compiler"""
    path = harness.shared_file("masks/llvm-tests.txt")
    if not path:
        return
    every = [Mask.parse(*words) for words in harness.data_lines(path)]
    if options.samples:
        every = random.Random(options.seed).sample(every, min(options.samples, len(every)))
    rounds = {}
    for level in harness.LEVELS:
        masks = [m for m in every if m.type.fits(level) and options.selects(str(m.type), level)]
        if masks:
            rounds[level] = compete(masks, level, options)
    whole = Round([contest for result in rounds.values() for contest in result.contests], {})
    if not whole.contests:
        return
    header = ["Level", "Masks", "vshuf", "llc", "gcc", "Cheaper", "Costlier", "Minimal"]
    print_table(
        [*header, "CPU s", "Worst ms"],
        [
            [level, len(result.contests), *map(result.total, ("vshuf", "llc", "gcc"))]
            + [result.cheaper, result.costlier, f"{result.minimal / len(result.contests):.1%}"]
            + [f"{sum(result.milliseconds) / 1000:.1f}", f"{max(result.milliseconds):.0f}"]
            for level, result in {**rounds, "all": whole}.items()
        ],
    )
    print(f"never costlier: {verdict(whole.costlier == 0)}")
    print(f"90% minimal: {verdict(whole.minimal >= 0.9 * len(whole.contests))}\n")


def reported_part(options: Options) -> None:
    """Masks that were reported as badly lowered"""
    path = harness.shared_file("masks/reported.txt")
    if not path:
        return
    rows = []
    for type_text, mask_text, level, known in harness.data_lines(path):
        if options.selects(type_text, level):
            [contest] = compete([Mask.parse(type_text, mask_text)], level, options).contests
            goal = f"{known} {verdict(contest.cost('vshuf') <= int(known))}"
            rows.append([contest.mask, level, *map(contest.cost, ("vshuf", "llc", "gcc")), goal])
    print_table(["Mask", "Level", "vshuf", "llc", "gcc", "Best known"], rows)


def engines_part(options: Options) -> None:
    """The search against --engine z3 on random v8f32 masks at avx2, in CPU time"""
    masks = options.masks("v8f32", 20)
    search, z3 = (harness.synthesize(masks, "avx2", "-j1", "--engine", e) for e in ("search", "z3"))
    agree = sum(a["cost"] == b["cost"] for a, b in zip(search.records(), z3.records(), strict=True))
    ratio = z3.cpu_seconds / search.cpu_seconds
    row = [len(masks), agree, f"{search.cpu_seconds:.2f}", f"{z3.cpu_seconds:.2f}", f"{ratio:.0f}"]
    header = ["Masks", "Same cost", "Search s", "Z3 s", "Ratio", "Goal"]
    print_table(header, [[*row, f"30 {verdict(ratio >= 30 and agree == len(masks))}"]])


def one_process(mask: Mask, level: str) -> harness.Run:
    command = ["mask", mask.text, "--type", str(mask.type), "--isa", level]
    return harness.run([harness.tool("vshuf-synth"), *command])


def process_part(options: Options) -> None:
    """A whole process for each random v8f32 mask at avx2, proof included, in CPU time"""
    ours, theirs = [], []
    for mask in options.masks("v8f32", 100):
        ours.append(1000 * one_process(mask, "avx2").cpu_seconds)
        theirs.append(1000 * harness.compile_ir(mask.ir("f"), "avx2").cpu_seconds)
    usual = statistics.median(theirs)
    rows = []
    for name, pick, goal in (("median", statistics.median(ours), 1), ("worst", max(ours), 10)):
        ratio = pick / usual
        rows.append([name, f"{pick:.1f}", f"{usual:.1f}", f"{ratio:.2f}"])
        rows[-1].append(f"{goal} {verdict(ratio <= goal)}")
    print_table(["Mask", "vshuf ms", "llc median ms", "Ratio", "Goal"], rows)


def waiting_part(options: Options) -> None:
    """A whole process for each random byte or word mask, as a multiple of llc's median CPU time"""
    rows = []
    for type_text, level in INTEGER_GOALS:
        if not options.selects(type_text, level):
            continue
        ours, theirs = [], []
        for mask in options.masks(type_text, 30):
            ours.append(one_process(mask, level).cpu_seconds)
            theirs.append(harness.compile_ir(mask.ir("f"), level).cpu_seconds)
        usual, goal = statistics.median(theirs), PROCESS_GOALS[type_text]
        median, worst = statistics.median(ours) / usual, max(ours) / usual
        rows.append([f"{type_text} {level}", len(ours), f"{median:.1f}", f"{worst:.1f}"])
        rows[-1].append(f"{goal} {verdict(worst <= goal)}")
    print_table(["Masks", "Count", "Median", "Worst", "Goal"], rows)


def limits_part(options: Options) -> None:
    """The slowest and the largest process over random masks of each type, at every level"""
    rows = []
    for type_text in harness.TYPES:
        runs = [
            (one_process(mask, level), level)
            for level in harness.LEVELS
            for mask in options.masks(type_text, 2)
            if mask.type.fits(level) and options.selects(type_text, level)
        ]
        if runs:
            seconds, level = max((run.cpu_seconds, level) for run, level in runs)
            memory = max(run.megabytes for run, _ in runs)
            met = verdict(seconds <= 2 and memory <= 500)
            rows.append([type_text, len(runs), f"{seconds:.2f}", level, f"{memory:.0f}", met])
    print_table(["Type", "Runs", "Worst s", "At", "Most MB", "2 s, 500 MB"], rows)


def compiled_cost(masks: Sequence[Mask], level: str, compiler: str, source: str) -> tuple[int, int]:
    """What the C costs once compiled, and how many of its functions are then proved."""
    assembly = harness.compile_c(compiler, source, level, "-Wall", "-Wextra", "-Werror").stdout
    bodies = harness.functions(assembly)
    cost = sum(harness.ops_cost(bodies[f"f{i}"], mask.type.bytes) for i, mask in enumerate(masks))
    with tempfile.NamedTemporaryFile("w", suffix=".ll") as ir:
        ir.write(harness.masks_ir(masks))
        ir.flush()
        command = [harness.tool("vshuf-verify"), ir.name, "-", "--isa", level, "--json"]
        records = harness.run(command, assembly, statuses=(0, 1, 3)).records()
    for mask, record in zip(masks, records, strict=True):
        if record["verdict"] != "proved":
            print(f"{compiler} on {mask} at {level}: {record['verdict']}: {record['reason']}")
    return cost, sum(record["verdict"] == "proved" for record in records)


def compiled_part(options: Options) -> None:
    """Total cost of each kind of C once compiled, on masks of LLVM's tests, and its proofs"""
    path = harness.shared_file("masks/llvm-tests.txt")
    if not path:
        return
    every = [Mask.parse(*words) for words in harness.data_lines(path)]
    random.Random(options.seed).shuffle(every)
    compilers = {"gcc": harness.tool("gcc"), "clang": harness.tool("clang-22", "clang")}
    kinds = [(field, name) for field in ("c", "c_asm") for name in compilers]
    rows = []
    for level in harness.LEVELS:
        masks = [m for m in every if m.type.fits(level) and options.selects(str(m.type), level)]
        if not (masks := masks[: options.samples or 50]):
            continue
        records = harness.synthesize(masks, level, "--emit=c-asm", f"-j{options.jobs}").records()
        results = [
            compiled_cost(masks, level, compilers[name], "".join(r[field] for r in records))
            for field, name in kinds
        ]
        costs, proofs = zip(*results)
        proved = f"{sum(proofs)}/{len(kinds) * len(masks)}"
        rows.append([level, len(masks), sum(r["cost"] for r in records), *costs, proved])
    columns = [f"{field.replace('_', '-')}, {name}" for field, name in kinds]
    print_table(["Level", "Masks", "Assembly", *columns, "Proved"], rows)


PARTS: dict[str, Callable[[Options], None]] = {
    "float": float_part,
    "integer": integer_part,
    "tests": tests_part,
    "reported": reported_part,
    "engines": engines_part,
    "process": process_part,
    "waiting": waiting_part,
    "limits": limits_part,
    "compiled": compiled_part,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="parts:\n" + "\n".join(f"  {name:9}{part.__doc__}" for name, part in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="what to measure (default: all)")
    parser.add_argument("-n", "--samples", type=int, help="how many masks in each sample")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--type", action="append", choices=harness.TYPES, metavar="T", help="only these"
    )
    parser.add_argument("--isa", action="append", choices=harness.LEVELS, help="only this level")
    parser.add_argument("-j", "--jobs", type=int, default=1, help="threads for vshuf-synth batch")
    parser.add_argument("--open", action="store_true", help="list masks not proved minimal too")
    given = parser.parse_args()
    for name in set(given.parts) - set(PARTS):
        parser.error(f"no part is named {name}; choose from {', '.join(PARTS)}")
    options = Options(given.samples, given.seed, given.type, given.isa, given.jobs, given.open)
    for name in given.parts or PARTS:
        print(f"## {PARTS[name].__doc__}\n", flush=True)
        PARTS[name](options)


if __name__ == "__main__":
    main()
