#!/usr/bin/env python3
"""Prints solver/cpu/cpu_data.h from llvm-mca's scheduling models. Run it by `make cpu-data`."""

import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace

MODELS = """sandybridge haswell broadwell skylake skylake-avx512 icelake-server sapphirerapids
    alderlake bdver2 znver1 znver2 znver3 znver4""".split()

# Those that the synthesizer draws on.
FAMILIES = {"move", "shuffle", "blend", "permute", "logic", "shift", "resize", "bit field"}
EXTRAS = r"pcmpeqd|psign|^v?pmul(lw|hw|huw|udq)|^v?pmaddwd"
MASK_MAKERS = r"vpmov[bwdq]2m|vptestm[bwdq] k, [xyz]mm, [xyz]mm|kxnor"
# Forms that it never needs, such as stores, or that take the timing of another, as broadcasts do.
UNUSED = r"^\S+ \S+ [mk]|1to|r64|r32(?!.*imm)|gf2|movnt|lddqu|maskmov|pmovu?s[wdq]|pextrd|extractps"

WIDTHS = {"xmm": 16, "ymm": 32, "zmm": 64}
MAX_USES = 6
GROUP = 4  # neighbours in MODELS, which often agree

SLOW_AT_BYTE_MASKS = {"skylake-avx512", "icelake-server", "sapphirerapids"}
BYTES_OR_WORDS = r"[bw]$|qu8$|qu16$|palignr|punpck[lh]wd"
BYTE_MASK_LATENCY = 3

FormKey = tuple[str, int, bool, int]


@dataclass(frozen=True)
class Timing:
    micro_ops: int
    latency: int  # from a register operand
    from_address: int  # of a form that loads
    uses: tuple[tuple[str, int], ...]  # (resource, cycles)


@dataclass
class Model:
    width: int
    ports: dict[str, int]  # of each resource, a bit per port
    timings: dict[FormKey, Timing]  # by form_key

    def row(self, key: FormKey) -> Hashable:
        timing = self.timings.get(key, Timing(0, 0, 0, ()))
        uses = tuple((list(self.ports).index(name), cycles) for name, cycles in timing.uses)
        return timing.micro_ops, timing.latency, timing.from_address, uses


def llvm_mca(lines: list[str], *options: str) -> str:
    """Lines that are no instruction are dropped, so the status is not checked."""
    command = ["llvm-mca", "-mtriple=x86_64", *options]
    text = "\n".join(lines) + "\n"
    done = subprocess.run(command, input=text, text=True, capture_output=True, check=False)
    if not done.stdout:
        raise SystemExit(f"llvm-mca failed: {done.stderr[-500:]}")
    return done.stdout


def spell(form: str) -> str:
    """A form's name, such as `evex vpermd zmm{k}{z}, zmm, m512`, in AT&T syntax."""
    _, mnemonic, operands = form.split(" ", 2)
    named = [re.sub("([xyz]mm)", rf"%\g<1>{i}", o) for i, o in enumerate(operands.split(", "), 1)]
    named = [re.sub(r"^k\b", "%k2", operand) for operand in named]
    text = re.sub(r"\bm\d+", "(%rdi)", ", ".join(reversed(named)))
    for name, operand in ("imm8", "$1"), ("r32", "%eax"), ("{k}", " {%k1}"), ("{z}", " {z}"):
        text = text.replace(name, operand)
    return f"{mnemonic} {text}"


def all_forms(emulator: str) -> list[str]:
    lines = subprocess.check_output([emulator, "list", "--json"]).splitlines()
    listed = [json.loads(line) for line in lines]
    drawn = [f["form"] for f in listed if f["family"] in FAMILIES or re.search(EXTRAS, f["mnemonic"])]
    forms = [spell(name) for name in drawn if not re.search(UNUSED, name)]
    forms += [spell(f["form"]) for f in listed if re.search(MASK_MAKERS, f["form"])]
    stores = [f"vmovups %{size}1, (%rsi)" for size in WIDTHS]
    return [*forms, *stores, "kmovw %eax, %k1"]


def form_key(text: str) -> FormKey:
    """The mnemonic, widest register, whether it has an immediate, and the variant's column."""
    width = max((size for name, size in WIDTHS.items() if name in text), default=16)
    masking = ("{%k" in text) + ("{z}" in text)
    mnemonic = "store" if "%rsi" in text else text.split()[0]
    return mnemonic, width, "$" in text, 2 * masking + ("(" in text)


def read_resources(report: str) -> dict[str, int]:
    listed = re.findall(r"^\[\d+\] +- (\w+):(\d+) ?(.*)$", report, re.MULTILINE)
    ports: dict[str, int] = {}
    used = 0
    for name, count, members in listed:
        if not members:
            ports[name] = ((1 << int(count)) - 1) << used
            used += int(count)
    assert used <= 64
    for name, _, members in listed:
        if members:
            ports[name] = sum({ports[member.strip()] for member in members.split(",")})
    return ports


def own_uses(text: str, ports: dict[str, int]) -> tuple[tuple[str, int], ...]:
    """Without the cycles that llvm-mca lists again under each group that has the port."""
    cycles = {name: int(held or 1) for name, held in re.findall(r"(\w+)(?:\[(\d+)\])?", text)}
    names = list(ports)
    order = sorted(cycles, key=lambda name: (ports[name].bit_count(), names.index(name)))
    for position, name in enumerate(order):
        for group in order[position + 1 :]:
            if ports[name] & ~ports[group] == 0:
                cycles[group] = max(0, cycles[group] - cycles[name])
    uses = tuple((name, cycles[name]) for name in order if cycles[name])
    assert len(uses) <= MAX_USES, text
    return uses


def corrected(model: str, key: FormKey, timings: dict[FormKey, Timing]) -> Timing:
    """The model's timing, but for the faults that docs/cpu-costs.md lists."""
    mnemonic, width, immediate, column = key
    timing = timings[key]
    latency = timing.latency
    if timing.from_address and latency in (0, timing.from_address):
        register_form = timings.get((mnemonic, width, immediate, column - 1))
        latency = register_form.latency if register_form else 1
    timing = replace(timing, latency=latency)
    is_masked = column >= 2
    if model in SLOW_AT_BYTE_MASKS and is_masked and re.search(BYTES_OR_WORDS, mnemonic):
        delay = max(0, BYTE_MASK_LATENCY - latency)
        from_address = timing.from_address and timing.from_address + delay
        return replace(timing, latency=latency + delay, from_address=from_address)
    return timing


def read_model(name: str, forms: list[str]) -> Model:
    options = [f"-mcpu={name}", "-skip-unsupported-instructions=any", "-resource-pressure=0"]
    report = llvm_mca(forms, *options, "-instruction-tables=full")
    ports = read_resources(report)
    row = r"^ (\d+) +(\d+) +(?:[\d.]+|-) +[*U ]*?(\d+) +(\S*) +[A-Z]\w+ +([a-z].*)$"
    timings: dict[FormKey, Timing] = {}
    for micro_ops, whole, latency, uses, text in re.findall(row, report, re.MULTILINE):
        from_address = int(whole) if "(%rdi)" in text else 0
        timing = Timing(int(micro_ops), int(latency), from_address, own_uses(uses, ports))
        timings.setdefault(form_key(text), timing)
    timings = {key: corrected(name, key, timings) for key in timings}
    width = re.search(r"Dispatch Width: +(\d+)", llvm_mca(["nop"], f"-mcpu={name}"))
    assert width and timings
    # With the busiest resources first, models share more rows. Idle ones bound nothing.
    demand = Counter(used for timing in timings.values() for used, _ in timing.uses)
    return Model(int(width[1]), {used: ports[used] for used, _ in demand.most_common()}, timings)


def braces(items: object) -> str:
    """Nested tuples and lists as a C initializer."""
    if isinstance(items, (tuple, list)):
        return "{" + (",".join(map(braces, items)) or "{0}") + "}"
    return str(items)


def print_array(declaration: str, rows: list[str]) -> None:
    print(f"\nstatic const {declaration} = {{")
    line = "   "
    for row in rows:
        if len(line) + len(row) > 98:
            print(line)
            line = "   "
        line += f" {row},"
    print(f"{line}\n}};")


def number(pool: dict[Hashable, int], item: Hashable) -> int:
    return pool.setdefault(item, len(pool))


def trim(row: list[int]) -> tuple[int, ...]:
    """Without the zeros at its end, which C fills in."""
    return trim(row[:-1]) if len(row) > 1 and not row[-1] else tuple(row)


def main() -> None:
    forms = all_forms(sys.argv[1])
    models = [read_model(name, forms) for name in MODELS]
    timings: dict[Hashable, int] = {(0, 0, 0, ()): 0}
    groups: dict[Hashable, int] = {(0,): 0}
    profiles: dict[Hashable, int] = {(0,): 0}
    rows: dict[tuple[str, int, bool], list[int]] = {}
    for key in sorted({key for model in models for key in model.timings}):
        each = [number(timings, model.row(key)) for model in models]
        profile = [number(groups, trim(each[i : i + GROUP])) for i in range(0, len(each), GROUP)]
        rows.setdefault(key[:3], [0] * 6)[key[3]] = number(profiles, trim(profile))

    stores = [str(rows.pop(("store", width, False))[1]) for width in WIDTHS.values()]
    variants: dict[Hashable, int] = {(0,): 0}
    widths: dict[tuple[str, bool], list[int]] = {}
    for (mnemonic, width, immediate), row in rows.items():
        widths.setdefault((mnemonic, immediate), [0] * 3)[width // 32] = number(variants, trim(row))

    version = re.search(r"LLVM version (\d+)", llvm_mca([], "--version"))
    assert version
    print(f"// Generated from llvm-mca {version[1]} by `make cpu-data`. See solver/cpu/cpu_model.h.")
    print("// clang-format off")
    names = [f"MODEL_{name.upper().replace('-', '_')}" for name in MODELS]
    print("enum {\n" + "".join(f"    {name},\n" for name in names) + "    MODELS\n};")
    resources = [braces([m.width, list(map(hex, m.ports.values()))]) for m in models]
    print_array("CpuModel models[MODELS]", resources)
    print_array("Timing timings[]", list(map(braces, timings)))
    print_array(f"uint16_t groups[][{GROUP}]", list(map(braces, groups)))
    print_array(f"uint16_t profiles[][MODELS / {GROUP} + 1]", list(map(braces, profiles)))
    print_array("uint16_t variants[][6]", list(map(braces, variants)))
    print_array("uint16_t stores[]", stores)
    named = [
        f"{'IMM' if i else 'OP'}({m.upper()})={braces(trim(w))}" for (m, i), w in widths.items()
    ]
    print_array("FormTable forms", named)


if __name__ == "__main__":
    main()
