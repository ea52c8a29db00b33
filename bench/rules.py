"""Times each example rule and its broken twin, and checks their verdicts."""

from harness import ROOT, print_table, run, tool, verdict

LIMIT_SECONDS = 10


def seconds(name: str, expected: str) -> float:
    path = ROOT / "examples" / "rules" / f"{name}.smt2"
    result = run([tool("vshuf-verify"), "rule", "--json", path], statuses=(0, 1))
    if {record["verdict"] for record in result.records()} != {expected}:
        raise SystemExit(f"{path} is not {expected}")
    return result.cpu_seconds


def main() -> None:
    twins = sorted((ROOT / "examples" / "rules").glob("*-broken.smt2"))
    names = [twin.stem.removesuffix("-broken") for twin in twins]
    times = [(seconds(name, "proved"), seconds(f"{name}-broken", "refuted")) for name in names]
    print_table(
        ["Rule", "Proved, s", "Twin refuted, s"],
        ([name, f"{rule:.2f}", f"{twin:.2f}"] for name, (rule, twin) in zip(names, times)),
    )
    slowest = max(time for pair in times for time in pair)
    print(f"each under {LIMIT_SECONDS} s: {verdict(slowest < LIMIT_SECONDS)}")


if __name__ == "__main__":
    main()
