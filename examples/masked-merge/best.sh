#!/bin/bash
# Prints the best code for a merge with one constant side, at three levels.
set -euo pipefail

summary() {
    vshuf-synth logic "$1" --type v4i32 --isa "$2" |
        awk '/^# cost/ { printf "%d%s", $3, $7 == "minimal;" ? "" : "?" }
             /^    [a-z]/ && $1 != "ret" { printf " %s", $1 }'
}

row() {
    printf '%-22s %-26s %-19s %s\n' "$@"
}

row '' sse2 xop avx512
for constant in -1 42; do
    for merge in "(x & m) | ($constant & ~m)" "(x & ~m) | ($constant & m)" \
        "($constant & m) | (y & ~m)" "($constant & ~m) | (y & m)"; do
        row "$merge" "$(summary "$merge" sse2)" "$(summary "$merge" xop)" "$(summary "$merge" avx512)"
    done
done
