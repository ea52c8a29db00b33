"""Verifies gcc -O2's lowerings of random __builtin_shufflevector masks, at every type and level."""

import argparse
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import harness


def varied_masks(type_text: str, count: int, seed: int) -> list[harness.Mask]:
    """Uniform masks, of which every fourth has one input and every fourth has u and z lanes."""
    generator = random.Random(seed)
    masks = harness.random_masks(type_text, count, seed)
    for i, mask in enumerate(masks):
        if i % 4 == 1:
            lanes = [str(int(lane) % mask.type.lanes) for lane in mask.lanes]
            masks[i] = harness.Mask(mask.type, tuple(lanes))
        elif i % 4 == 3:
            lanes = [generator.choice((lane, lane, lane, "u", "z")) for lane in mask.lanes]
            masks[i] = harness.Mask(mask.type, tuple(lanes))
    return masks


def verify(options: argparse.Namespace, type_text: str, level: str) -> Counter[str]:
    masks = varied_masks(type_text, options.count, options.seed)
    compiled = harness.compile_c(options.compiler, harness.masks_c(masks), level, "-Wno-psabi")
    abi = [] if masks[0].type.fits(level) else ["--abi", "gcc"]
    with tempfile.TemporaryDirectory() as scratch:
        code = Path(scratch, "gcc.s")
        code.write_text(compiled.stdout)
        command = [harness.tool("vshuf-verify"), "-", str(code), "--isa", level, "--json", *abi]
        records = harness.run(command, harness.masks_ir(masks), (0, 1, 3)).records()
    counts = Counter[str]()
    for mask, record in zip(masks, records, strict=True):
        # Without SSE2, gcc moves doubles through the x87, which changes signalling NaNs.
        is_quieted = re.search("but is 0x[7f]ff[89a-f]", record.get("reason", ""))
        if record["verdict"] == "refuted" and is_quieted and "\tfld" in compiled.stdout:
            counts["x87"] += 1
            continue
        counts[record["verdict"]] += 1
        if record["verdict"] != "proved":
            print(f"{mask} at {level}: {record['verdict']}: {record['reason']}", flush=True)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", default="gcc")
    parser.add_argument("--count", type=int, default=20, help="masks for each type and level")
    parser.add_argument("--seed", type=int, default=1)
    options, _ = parser.parse_known_args()
    rows, total = [], Counter[str]()
    for level in harness.LEVELS:
        counts = sum((verify(options, name, level) for name in harness.TYPES), Counter[str]())
        rows.append((level, counts.total(), counts["proved"], counts["x87"]))
        total += counts
    harness.print_table(("level", f"lowerings by {options.compiler}", "proved", "use x87"), rows)
    print(f"all proved: {harness.verdict(total['proved'] == total.total())}")
    return 0 if total["proved"] + total["x87"] == total.total() else 1


if __name__ == "__main__":
    sys.exit(main())
