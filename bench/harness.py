"""What the benchmarks share: timed runs, masks, compilers, and the `ops` cost of assembly."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"

# Each level in llc's -mattr spelling.
LEVELS = {
    "sse": "+sse,-sse2",
    "sse2": "+sse2",
    "ssse3": "+ssse3",
    "sse4.1": "+sse4.1",
    "avx": "+avx",
    "avx2": "+avx2",
    "xop": "+xop",
    "avx512f": "+avx512f",
    "avx512": "+avx512f,+avx512vl,+avx512bw,+avx512dq",
    "avx512vbmi": "+avx512f,+avx512vl,+avx512bw,+avx512dq,+avx512vbmi,+avx512vbmi2",
}

ELEMENTS = ("i8", "i16", "i32", "i64", "f32", "f64")
TYPES = [f"v{bits // int(name[1:])}{name}" for bits in (128, 256, 512) for name in ELEMENTS]

Record = dict[str, Any]


@dataclass(frozen=True)
class Run:
    """A finished process."""

    stdout: str
    status: int
    cpu_seconds: float  # user and system, with its children's
    wall_seconds: float
    megabytes: float  # peak resident size; never below that of this interpreter, which forks it

    def records(self) -> list[Record]:
        """Its output, read as JSON Lines."""
        return [json.loads(line) for line in self.stdout.splitlines()]


def tool(*names: str) -> str:
    """The first of these programs on PATH. Ends the benchmark if there is none."""
    for name in names:
        if path := shutil.which(name):
            return path
    sys.exit(f"{names[0]} is not on PATH")


def llc() -> str:
    return tool("llc-22", "llc")


def run(command: Sequence[str | Path], stdin: str = "", statuses: Iterable[int] = (0,)) -> Run:
    """Runs a command to its end. Any other status than those given ends the benchmark."""
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as output:
        given.write(stdin)
        given.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=given, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            sys.exit(f"status {process.returncode} from: {' '.join(map(str, command))}")
        output.seek(0)
        cpu = usage.ru_utime + usage.ru_stime
        return Run(output.read(), process.returncode, cpu, wall, usage.ru_maxrss / 1024)


def shared_file(name: str) -> Path | None:
    """A file of the shared material, or None after saying that its benchmark is skipped."""
    path = SHARED / name
    if path.exists():
        return path
    print(f"skipped: {path} is missing")
    return None


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints a Markdown table with aligned columns."""
    cells = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |")
    print(flush=True)


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


@dataclass(frozen=True)
class VectorType:
    lanes: int
    kind: str  # "i" or "f"
    lane_bits: int

    @staticmethod
    def parse(text: str) -> "VectorType":
        match = re.fullmatch(r"v(\d+)([if])(\d+)", text)
        if not match:
            raise ValueError(f"{text} is not a vector type")
        return VectorType(int(match[1]), match[2], int(match[3]))

    def __str__(self) -> str:
        return f"v{self.lanes}{self.kind}{self.lane_bits}"

    @property
    def bytes(self) -> int:
        return self.lanes * self.lane_bits // 8

    @property
    def ir_element(self) -> str:
        if self.kind == "i":
            return f"i{self.lane_bits}"
        return {16: "half", 32: "float", 64: "double"}[self.lane_bits]

    @property
    def ir(self) -> str:
        return f"<{self.lanes} x {self.ir_element}>"

    @property
    def c_element(self) -> str:
        if self.kind == "i":
            return {8: "char", 16: "short", 32: "int", 64: "long long"}[self.lane_bits]
        return {16: "_Float16", 32: "float", 64: "double"}[self.lane_bits]

    def fits(self, level: str) -> bool:
        """Whether the level passes this type in one register."""
        if level == "sse":
            return str(self) == "v4f32"
        return self.bytes <= (64 if "512" in level else 16 if "sse" in level else 32)


@dataclass(frozen=True)
class Mask:
    type: VectorType
    lanes: tuple[str, ...]  # an index, "u" or "z"

    @staticmethod
    def parse(type_text: str, mask_text: str) -> "Mask":
        return Mask(VectorType.parse(type_text), tuple(mask_text.split(",")))

    @property
    def text(self) -> str:
        return ",".join(self.lanes)

    def __str__(self) -> str:
        return f"{self.type} {self.text}"

    def stages(self) -> tuple[list[int], list[int] | None]:
        """Indices into a and b, -1 for any; then, if some lane is z, into that result and zeros."""
        first = [int(lane) if lane.isdigit() else -1 for lane in self.lanes]
        if "z" not in self.lanes:
            return first, None
        count = len(first)
        return first, [
            count + i if lane == "z" else -1 if lane == "u" else i
            for i, lane in enumerate(self.lanes)
        ]

    def ir(self, name: str) -> str:
        """An LLVM IR function that applies the mask."""
        vector = self.type.ir

        def shuffle(left: str, right: str, indices: list[int]) -> str:
            lanes = ", ".join(f"i32 {index if index >= 0 else 'undef'}" for index in indices)
            mask = f"<{len(indices)} x i32> <{lanes}>"
            return f"shufflevector {vector} {left}, {vector} {right}, {mask}"

        first, second = self.stages()
        body = f"  %r = {shuffle('%a', '%b', first)}\n"
        if second:
            body += f"  %z = {shuffle('%r', 'zeroinitializer', second)}\n"
        body += f"  ret {vector} {'%z' if second else '%r'}\n"
        return f"define {vector} @{name}({vector} %a, {vector} %b) nounwind {{\n{body}}}\n"

    def c(self, name: str) -> str:
        """A C function that applies the mask, with the typedef that it needs."""
        vector = str(self.type)

        def shuffle(left: str, right: str, indices: list[int]) -> str:
            return f"__builtin_shufflevector({left}, {right}, {', '.join(map(str, indices))})"

        first, second = self.stages()
        value = shuffle("a", "b", first)
        if second:
            value = shuffle(value, f"({vector}){{0}}", second)
        size = f"__attribute__((vector_size({self.type.bytes})))"
        return (
            f"typedef {self.type.c_element} {vector} {size};\n"
            f"{vector} {name}({vector} a, {vector} b) {{ return {value}; }}\n"
        )


def random_masks(type_text: str, count: int, seed: int = 1) -> list[Mask]:
    """Uniformly random two-input masks. A smaller count gives a prefix of a larger one."""
    vector = VectorType.parse(type_text)
    generator = random.Random(seed)
    return [
        Mask(vector, tuple(str(generator.randrange(2 * vector.lanes)) for _ in range(vector.lanes)))
        for _ in range(count)
    ]


def data_lines(path: Path) -> list[list[str]]:
    """The words of each line that is neither blank nor a comment."""
    lines = path.read_text().splitlines()
    return [words for line in lines if (words := line.split("#")[0].split())]


def level_flags(level: str) -> list[str]:
    """The level as options of gcc and clang."""
    return [("-m" if item[0] == "+" else "-mno-") + item[1:] for item in LEVELS[level].split(",")]


def compile_ir(source: str, level: str, *options: str) -> Run:
    target = ["-mtriple=x86_64-linux-gnu", f"-mattr={LEVELS[level]}"]
    return run([llc(), "-O2", *target, *options], source)


def compile_c(compiler: str, source: str, level: str, *options: str) -> Run:
    plain = ["-fcf-protection=none", "-fno-stack-protector", "-fno-asynchronous-unwind-tables"]
    if "gcc" in Path(compiler).name:
        plain.append("-fno-ipa-icf")  # equal functions would become jumps to each other
    flags = ["-O2", *plain, *level_flags(level), *options]
    return run([compiler, *flags, "-S", "-o", "-", "-x", "c", "-"], source)


def masks_ir(masks: Sequence[Mask]) -> str:
    """The functions f0, f1, ..., as `vshuf-synth batch` names them."""
    return "".join(mask.ir(f"f{i}") for i, mask in enumerate(masks))


def masks_c(masks: Sequence[Mask]) -> str:
    return "".join(mask.c(f"f{i}") for i, mask in enumerate(masks))


def synthesize(masks: Sequence[Mask], level: str, *options: str) -> Run:
    """One `vshuf-synth batch --json` process; see Run.records."""
    command = [tool("vshuf-synth"), "batch", "-", "--isa", level, "--json", *options]
    return run(command, "".join(f"{mask}\n" for mask in masks))


def functions(assembly: str) -> dict[str, list[str]]:
    """The instructions of each function in AT&T assembly."""
    found: dict[str, list[str]] = {}
    body: list[str] = []
    for line in assembly.splitlines():
        line = " ".join(line.split("#")[0].split())
        if label := re.fullmatch(r"([A-Za-z_][\w.$]*):", line):
            body = found[label[1]] = []
        elif line and not line.startswith("."):
            body.append(line)
    return found


def instruction_cost(instruction: str, vector_bytes: int, network: bool = False) -> int:
    """The `ops` cost, counted from the text so that it also checks the cost that vshuf reports."""
    mnemonic, _, operands = instruction.partition(" ")
    if re.fullmatch(r"retq?|vzeroupper|nop\w?|endbr64", mnemonic):
        return 0
    masked = "{%k" in operands
    if re.search(r"\(%rip\)|(?<![$\w])\.L", operands) and not mnemonic.startswith("lea"):
        loads = re.match(r"v?(mov(?![lh]p)|lddqu|p?broadcast|pmov[sz]x)", mnemonic)
        return 1 if loads and not masked else 2
    if re.fullmatch(r"v?mov([au]p[sd]|dq[au]\d*)", mnemonic) and not masked:
        width = 64 if "%zmm" in operands else 32 if "%ymm" in operands else 16
        return int(width < vector_bytes or ("(" in operands and not network))
    frame = re.match(r"push|pop|leave", mnemonic) or re.search(r"(?<!\()%rsp", operands)
    return int(not (network and frame))


def ops_cost(instructions: Iterable[str], vector_bytes: int, network: bool = False) -> int:
    return sum(instruction_cost(line, vector_bytes, network) for line in instructions)
