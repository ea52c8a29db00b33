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
    "${compiler:-cc}" -O2 -x c - "$@" <<'END'
typedef float V __attribute__((vector_size(16)));
extern V shared;
__thread V own;
static const V table[2] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
const V *const pointer = table;
__attribute__((weak)) const char *name(void) { return "name"; }
V other(V, const char *);
V f(V a, int i) { return other(a * table[i] + shared + own, name()) * 3; }
END
}

# compile_for_others SUFFIX FLAG...
compile_for_others() {
    for target in i686-linux x86_64-apple-macos11 x86_64-windows-msvc i686-windows-gnu; do
        compiler=clang compile -msse2 --target=$target "${@:2}" -o "$target.$1"
    done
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
signature)
    one_seed_per_line <<'END'
v4f32(v4f32, ptr noalias align 16 dereferenceable(64), i32, i1 zeroext, i8 signext)
(f64x2, u16, double, half) -> void
define noundef <8 x i16> @f(<8 x i16> %a, ptr align(4) %p)
extern "C" static inline __m256i f(const __m128d a, __mmask16 k, unsigned long long n) noexcept;
void f(const uint8_t *__restrict src /* row */, struct s &to, enum e, std::size_t n); // note
_Bool f(float m[restrict static 4][4], int16_t (*block)[64], void (*call)(int), signed char c)
END
    ;;
facts)
    one_seed_per_line <<'END'
n in -8..70; arg0 in 0..4096 step 8; %c == 0x7f
s in -9223372036854775808..9223372036854775807 step 64; s in 128..65536
p align 16; p readable -16..80; p writable 0..64; p[uint8_t] in 0..9
v in -2048..2047; w[i32] = 0; xmm15 = 0
END
    printf '%s\n' n=r10d w=xmm8:xmm9 'v=[rbx+16] align 16' 'x=24(%rsp)' c=k1 'result=[r11]' \
        xmm8-xmm15,r10 none 'n in 0..3' >places
    ;;
rule)
    cp "$data"/../../examples/rules/blend{,-wide}.smt2 .
    one_seed_per_line <<'END'
(set-info :a "b""c")(echo "t")(push 1)(declare-fun |a b| () Bool)(assert (not |a b|))(check-sat)(pop)
(define-fun f ((x (_ BitVec 8))) Bool true)(assert (not (forall ((i Imm8)) (f i)))) ; note
(declare-sort S 0)(define-sort T () S)(define-const c Int 1)(assert (not c))(get-value (c))(exit)
END
    ;;
listing | code)
    compile_for_others s -S
    compile -S -g -o att.s
    compile -S -masm=intel -o intel.s
    compile -c -o object
    for options in -d -dr -drw; do objdump $options object >dump$options.txt; done
    compile -shared -fPIC -nostdlib -o object
    objdump -d object >linked.txt
    rm object
    cp "$data"/listings/* .
    printf '%s\n' 'Dump of assembler code for function f:' '   0x1129 <+0>: c3  ret' >gdb.txt
    printf '%s\n' '.macro twice op' '.rept 2' '\op' .endr .endm 'f: twice nop; ret' >macro.s
    echo _ZN2ns4flipILi3EEEv >mangled
    printf '.LC0:\n .long 1\nf(int): ; why\n andps xmm0, [rip + f()::k]\n jmp g(int)\n' >stripped.s
    printf '%s\n' '{0x0f, 0xc6}' '00000000: 0fc6 c01b  ....' '00000000  0f c6  |..|' |
        one_seed_per_line
    ;;
object)
    compile -c -fPIC -o object.o
    compile -c -fPIC -mcmodel=large -o large.o
    compile -shared -fPIC -nostdlib -Wl,-z,noseparate-code,-z,max-page-size=64 -o library.so
    compile -shared -fPIC -nostdlib -Wl,-z,noseparate-code,-z,pack-relative-relocs -o packed.so
    echo 'V1 { global: f; }; V2 { global: name; } V1;' >map
    compile -shared -fPIC -nostdlib -Wl,-z,noseparate-code,--version-script=map -o versions.so
    compile -nostdlib -no-pie -Wl,-z,noseparate-code,-ef,--unresolved-symbols=ignore-all -o program
    compile_for_others o -c -ffunction-sections
    echo '.globl other, shared; other: ret; .data; shared: .zero 16' | as -o a_long_member_name.o
    rm -f map ./*.a
    ar rc gnu.a object.o a_long_member_name.o
    llvm-ar rc --format=darwin darwin.a x86_64-apple-macos11.o
    llvm-ar rc windows.a x86_64-windows-msvc.o
    ;;
lit)
    cp "$data/../../examples/ci/lit-test.ll" .
    one_seed_per_line <<'END'
; RUN: llc < %s -mtriple=x86_64-- -mcpu=skx -mattr=+avx2,-fma,+prefer-256-bit | FileCheck %s
; RUN: llc %s -o - --march x86-64 -O0 -fp-contract=fast "-relocation-model" 'pic' 2>&1 && true
; RUN: llc -denormal-fp-math=preserve-sign -enable-no-nans-fp-math -stop-after=x <%s >%t; cat %t
END
    printf '%s\n' 'target triple = "i686-pc-win32"' "; RUN: llc < %s \\" '; RUN: -mattr=+sse2' >long.ll
    ;;
baseline)
    echo '{"format": "vshuf-baseline", "version": 1, "groups": {"k.ll": {
        "f": {"verdict": "proved", "cost": 3}, "g": {"verdict": "timeout"}}}}' >baseline.json
    ;;
esac
