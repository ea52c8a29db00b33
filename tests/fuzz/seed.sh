#!/bin/bash
# Writes starting inputs for a fuzz target: seed.sh TARGET DIRECTORY
set -euo pipefail
data=$(cd "$(dirname "$0")/../data" && pwd)
mkdir -p "$2"
cd "$2"

one_seed_per_line() {
    split --lines=1 - seed-
}

compile() {
    cc -O2 -x c - "$@" <<'END'
typedef float V __attribute__((vector_size(16)));
extern V shared;
__thread V own;
static const V table[2] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
const V *const pointer = table;
V f(V a, int i) { return a * table[i] + shared + own; }
END
}

case $1 in
mask)
    one_seed_per_line <<'END'
v4f32 0,5,u,3
__m128i {0x0, 5, -1, z,};
f32x8 a0 b1 u a[3] zero poison undef 7
<4 x i32> <i32 0, i32 5, i32 undef, i32 3>
shufps {{.*#+}} ymm0 = xmm0[0,u],mem[1],zero
%s = shufflevector <2 x double> %"a", <2 x double> <double 0.0, double undef>, <2 x i32> splat (i32 2)
END
    ;;
logic)
    printf '%s\n' '(x & m) | (42 & ~m)' 'a ^ b ^ -0x80 | ~(c & d)' | one_seed_per_line
    ;;
listing)
    compile -S -g -o att.s
    compile -S -masm=intel -o intel.s
    compile -c -o object
    objdump -dr object >dump.txt
    rm object
    cp "$data"/listings/* .
    echo _ZN2ns4flipILi3EEEv >mangled
    printf '.LC0:\n .long 1\nf(int): ; why\n andps xmm0, [rip + f()::k]\n jmp g(int)\n' >stripped.s
    printf '%s\n' '{0x0f, 0xc6}' '00000000: 0fc6 c01b  ....' '00000000  0f c6  |..|' |
        one_seed_per_line
    ;;
elf)
    compile -c -fPIC -o object.o
    compile -c -fPIC -mcmodel=large -o large.o
    compile -shared -fPIC -nostdlib -Wl,-z,noseparate-code,-z,max-page-size=64 -o library.so
    compile -shared -fPIC -nostdlib -Wl,-z,noseparate-code,-z,pack-relative-relocs -o packed.so
    ;;
baseline)
    echo '{"format": "vshuf-baseline", "version": 1, "groups": {"k.ll": {
        "f": {"verdict": "proved", "cost": 3}, "g": {"verdict": "timeout"}}}}' >baseline.json
    ;;
esac
