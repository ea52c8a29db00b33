"""Builds many cases in one file, in one way; then links and runs them, and asks for verdicts."""

import json
import resource
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from random import Random

from model import COUNT, SIZES, Function, random_function
from mutants import mutate_assembly, mutate_source
from program import callers_text, functions_text, others_text

FORMS = ("text", "object", "dump", "shared", "archive", "program")
COMPILERS = ("gcc", "clang", "ir")  # the first two get C
SUFFIXES = {"c": ".c", "ir": ".ll"}
C_FLAGS = ["-w", "-fno-strict-aliasing", "-fno-stack-protector"]


@dataclass(frozen=True)
class Outcome:
    function: str
    mutation: str  # empty if there was none
    differs: bool  # in the run, from the source as compiled without optimization
    verdict: str
    reason: str


class ToolFailure(Exception):
    pass


def forbid_core_files() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


class Batch:
    """Its number fixes the compiler, the form and whether it is PIC; the seed fixes the rest."""

    def __init__(self, seed: int, number: int, size: int, folder: Path) -> None:
        self.random = random = Random(f"{seed} {number}")
        self.folder = folder
        self.form = FORMS[number % len(FORMS)]
        self.compiler = COMPILERS[(number + number // len(FORMS)) % len(COMPILERS)]
        self.is_pic = self.form == "shared" or (number + number // 18) % 2 == 0
        self.language = "ir" if self.compiler == "ir" else "c"
        self.functions = [random_function(random, f"case{n}", self.language) for n in range(size)]
        self.linkers: tuple[str, ...] = ("bfd", "bfd", "gold", "lld")
        self.mutants = list(self.functions)
        self.mutations = [""] * size

    def run(self, *command: str, given: str = "", statuses: tuple[int, ...] = (0,)) -> str:
        with (self.folder / "commands").open("a") as log:
            print(shlex.join(command), file=log)
        done = subprocess.run(command, cwd=self.folder, input=given, capture_output=True, text=True)
        if done.returncode not in statuses:
            raise ToolFailure(f"status {done.returncode}: {shlex.join(command)}\n{done.stderr}")
        return done.stdout

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name

    def sometimes(self, *flags: str) -> list[str]:
        return [flag for flag in flags if self.random.random() < 0.2]

    def compile_command(self) -> list[str]:
        random = self.random
        flags = [random.choice(("-O1", "-O2", "-O2", "-O3", "-Os"))]
        flags += ["-fPIC" if self.is_pic else "-fno-pic"]
        if self.is_pic and self.form != "shared" and self.language == "c":
            flags += self.sometimes("-fPIE")
        flags += self.sometimes("-fdata-sections", "-ffunction-sections", "-masm=intel", "-g")
        flags += self.sometimes("-fno-plt", "-fno-semantic-interposition", "-fcf-protection")
        flags += self.sometimes(random.choice(("-mcmodel=medium", "-mcmodel=large")))
        if "-mcmodel=large" in flags and self.compiler != "gcc":  # clang cannot read that back
            flags = [flag for flag in flags if flag != "-masm=intel"]
        if "-mcmodel=large" in flags or "-fno-plt" in flags:  # gold cannot link their TLS
            self.linkers = ("bfd", "lld")
        features = Path("/proc/cpuinfo").read_text().split()
        flags += ["-m" + name for name in self.sometimes("ssse3", "avx2") if name in features]
        return ["gcc" if self.compiler == "gcc" else "clang", *flags, *C_FLAGS]

    def build_code(self) -> None:
        """Makes code.s and code.o, with a quarter of the functions changed in each of two ways."""
        random = self.random
        for at in range(1, len(self.functions), 4):
            self.mutations[at], self.mutants[at] = mutate_source(random, self.functions[at])
        text = functions_text(self.language, self.mutants)
        mutants = self.write("mutants" + SUFFIXES[self.language], text)
        lines = self.run(*self.compile_command(), "-S", mutants, "-o", "-").split("\n")
        for at in range(3, len(self.functions), 4):
            self.mutations[at] = mutate_assembly(random, lines, self.functions[at])
        self.write("code.s", "\n".join(lines))
        self.run("gcc" if self.compiler == "gcc" else "clang", "-c", "code.s")

    def link(self, driver: Path) -> None:
        """Makes the programs `reference` and `program`."""
        suffix = SUFFIXES[self.language]
        source = self.write("source" + suffix, functions_text(self.language, self.functions))
        callers = self.write("callers" + suffix, callers_text(self.language, self.functions))
        # gcc and clang differ on a few structures, and each is right by its own callers.
        compiler = "gcc" if self.compiler == "gcc" else "clang"
        self.run(compiler, "-c", "-O0", "-fPIC", *C_FLAGS, source, callers)
        for name, linkages in (("externs", ("extern", "present")), ("overrides", ("weak",))):
            self.run("as", "-o", f"{name}.o", given=others_text(self.functions, linkages))
        rest = ["-rdynamic", str(driver), "callers.o", "overrides.o", "externs.o"]
        self.run("gcc", "source.o", *rest, "-o", "reference")
        linker = self.random.choice(self.linkers)
        link = ["gcc", "-fuse-ld=" + (linker if shutil.which("ld." + linker) else "bfd")]
        link += ["-Wl,-z,relro,--no-as-needed", *self.sometimes("-Wl,-z,now", "-Wl,-O2")]
        code = ["code.o"]
        if self.form == "shared":
            self.run(*link, "-shared", "code.o", "-o", "code.so")
            code = ["./code.so"]
        kind = "-pie" if self.is_pic else "-no-pie"
        files = self.random.choice(([*code, *rest], [*rest, *code]))
        self.run(*link, kind, *files, "-o", "program")

    def cases_text(self, is_reference: bool) -> str:
        lines = []
        for function, mutant in zip(self.functions, self.mutants):
            words: list[int] = []
            for pointer in function.pointers.values():
                words += [16 if pointer.is_aligned else 1, pointer.is_restricted]
            words += [reach_of(function), len(function.globals)]
            for source, code in zip(function.globals, mutant.globals):
                code = source if is_reference else code
                is_variable = source.is_shown and not source.is_constant
                # Whatever is writable may have been written, unless another file's takes its place.
                is_exposed = source.is_shown and not code.is_constant and code.linkage != "weak"
                words += [source.size, is_variable and code.is_constant, is_variable or is_exposed]
                words += [is_variable and source == mutant.find(source.name)]
            lines.append(" ".join([function.name, *(str(int(word)) for word in words)]))
        return "\n".join([*lines, ""])

    def hashes(self, program: str) -> dict[str, str]:
        output = self.run(f"./{program}", given=self.cases_text(program == "reference"))
        found = dict(line.partition(" ")[::2] for line in output.splitlines())
        if len(found) < len(self.functions) or (program == "reference" and "crash" in output):
            raise ToolFailure(f"./{program} did not run every case")
        return found

    def code_in_form(self) -> str:
        if self.form == "dump":
            tool = self.random.choice(("objdump", "llvm-objdump"))
            flags = self.random.choice((["-d", "code.o"], ["-dr", "code.o"], ["-d", "program"]))
            return self.write("dump.txt", self.run(tool, *flags, *self.sometimes("-Mintel")))
        if self.form == "archive":
            self.run("ar", "rc", "code.a", "externs.o", "code.o")
        names = {"text": "code.s", "object": "code.o", "shared": "code.so", "archive": "code.a"}
        return names.get(self.form, "program")

    def source_arguments(self) -> list[str]:
        if self.language == "ir":
            return ["source.ll"]
        abi = "gcc" if self.compiler == "gcc" else "llvm"
        return ["source.c", "--cflags", " ".join(C_FLAGS), "--abi", abi]

    def outcomes(self, verifier: list[str], driver: Path) -> list[Outcome]:
        self.build_code()
        self.link(driver)
        expected, actual = self.hashes("reference"), self.hashes("program")
        command = [*verifier, "--json", *self.source_arguments(), self.code_in_form()]
        output = self.run(*command, statuses=(0, 1, 3))
        self.write("verdicts.json", output)
        records = {record["function"]: record for record in map(json.loads, output.splitlines())}
        return [
            Outcome(
                name,
                mutation,
                expected[name] != actual[name],
                records[name]["verdict"],
                records[name].get("reason", ""),
            )
            for name, mutation in zip((each.name for each in self.functions), self.mutations)
        ]


def reach_of(function: Function) -> int:
    """How many bytes the function may access behind a pointer."""
    places = [place for place in function.places() if place.bases[0] in ("p", "q", "r")]
    counts = [place.index + 1 if place.indexing == "fixed" else COUNT for place in places]
    return max((count * SIZES[place.element] for count, place in zip(counts, places)), default=1)
