Scalar C goes in, and code comes out under the same name and signature.

  $ cat >pixels.c <<'END'
  > #include <stddef.h>
  > #include <stdint.h>
  > typedef struct { uint8_t r, g, b; } Rgb;
  > void opaque(const Rgb *restrict src, uint32_t *restrict dst, int width) {
  >     for (int i = 0; i < width; i++)
  >         dst[i] = src[i].b | src[i].g << 8 | src[i].r << 16 | 0xffu << 24;
  > }
  > END
  $ vshuf-synth function pixels.c --isa ssse3 --assume 'width = 8' >opaque.s; grep '^#' opaque.s
  # v16i8 function opaque at ssse3
  # assuming width = 8
  # cost 8, lower bound 1: not proved minimal; proved correct
  # lanes: a at src
  $ vshuf-verify pixels.c opaque.s --isa ssse3 --assume 'width = 8' | head -1
  opaque: proved

The C keeps the user's own declarator, and names its level, so it drops into the file.

  $ vshuf-synth function pixels.c --isa ssse3 --assume 'width = 8' --emit c >body.c
  $ grep -B 1 '^void' body.c
  __attribute__((target("ssse3")))
  void opaque(const Rgb *restrict src, uint32_t *restrict dst, int width) {
  $ { sed '/^void/,$d' pixels.c; echo 'void opaque(const Rgb *, uint32_t *, int);'; cat body.c; } >fast.c
  $ cc -O2 -Wall -Wextra -Werror -c fast.c && vshuf-verify pixels.c fast.o --assume 'width = 8' | head -1
  opaque: proved

Planes, strides, buffers in place, and vectors, scalars and structures in registers. Each answer is
checked again as assembly in both syntaxes, and as C that a compiler has built.

  $ cat >many.c <<'END'
  > #include <immintrin.h>
  > #include <stddef.h>
  > #include <stdint.h>
  > typedef struct { __m128 lo, hi; } Pair;
  > void planes(const uint8_t *restrict s, uint8_t *restrict c0, uint8_t *restrict c1) {
  >     for (int i = 0; i < 21; i++) c0[i] = s[2 * i], c1[i] = s[2 * i + 1];
  > }
  > void rows(const int16_t *restrict src, int stride, int16_t *restrict dst, ptrdiff_t pitch) {
  >     for (int i = 0; i < 4; i++)
  >         for (int j = 0; j < 8; j++) dst[j * pitch + i] = src[i * stride + j];
  > }
  > void flip(const uint8_t *src, unsigned step, uint8_t *restrict dst) {
  >     for (int i = 0; i < 6; i++, src -= step) __builtin_memcpy(dst + 4 * i, src, 4);
  > }
  > void in_place(uint32_t *p) { for (int i = 0; i < 9; i++) p[i] = __builtin_bswap32(p[i]); }
  > void overlapping(const __m128i *s, __m128i *d) {
  >     __m128i a = _mm_loadu_si128(s), b = _mm_loadu_si128(s + 1);
  >     _mm_storeu_si128(d, b), _mm_storeu_si128(d + 1, _mm_unpacklo_epi16(a, b));
  > }
  > __m128 mixed(__m128 unused, __m128 a, const float *p, float x) { return (__m128){a[3], p[1], x, 1.0f}; }
  > Pair zip(__m128 a, __m128 b) { return (Pair){_mm_unpacklo_ps(a, b), _mm_unpackhi_ps(a, b)}; }
  > uint64_t column(const uint8_t *p, uint8_t top) {
  >     return p[0] | p[50] << 8 | p[100] << 16 | (uint64_t)top << 56;
  > }
  > END
  $ facts=(--assume 'pitch in 4..4096')
  $ again() { vshuf-verify many.c "$@" "${facts[@]}" | grep -c ': proved'; }
  $ for isa in sse2 avx2; do
  >     vshuf-synth function many.c --isa $isa "${facts[@]}" --emit intel --json >records
  >     python3 -c 'import json
  > for key in "asm", "intel", "c":
  >     print(*(json.loads(line)[key] for line in open("records")), file=open(key, "w"))'
  >     { head -4 many.c; cat c; } >fast.c; mv asm att.s; mv intel intel.s
  >     cc -O2 -m$isa -Wall -Wextra -Werror -c fast.c
  >     echo $isa $(again att.s --isa $isa) $(again intel.s --isa $isa) $(again fast.o)
  > done
  sse2 8 8 8
  avx2 8 8 8

The C compiles and means the same whatever the declarator holds: references, attributes, qualifiers
and parameters without names.

  $ cat >odd.cc <<'END'
  > typedef char V __attribute__((vector_size(16)));
  > void ref(long *__restrict d, const long &x, const long &__restrict y) { d[0] = y, d[1] = x; }
  > void vector(V &d, const V &s) { d = s; }
  > auto trailing(V, V a) -> V { return a; }
  > [[nodiscard]] __attribute__((section(".text.hot"))) const long marked(const long *p) { return p[1]; }
  > END
  $ cat >odd.c <<'END'
  > void kept(long *d, register long x) { d[0] = d[1] = x; }
  > void words(const char *restrict s, char *restrict d) { for (int i = 0; i < 64; i++) d[i] = s[i ^ 3]; }
  > END
  $ rebuilt() {
  >     { grep ^typedef $1; vshuf-synth function $1 --isa $2 --emit c; } >new-$1
  >     cc -O2 -c new-$1 -o new.o && vshuf-verify $1 new.o | tail -1
  > }
  $ rebuilt odd.cc sse2; rebuilt odd.c avx512vbmi2
  4 functions: 4 proved
  2 functions: 2 proved

It is refused where it would lose a convention or a name.

  $ cat >lost.c <<'END'
  > __attribute__((ms_abi)) void windows(long *d, long x) { d[0] = d[1] = x; }
  > void renamed(long *d, long entry) { d[0] = d[1] = entry; }
  > END
  $ vshuf-synth function lost.c --emit c
  vshuf-synth: windows: C leaves registers to the compiler, so it has no target, convention, places or fragments
  vshuf-synth: renamed: its declaration has no parameter entry1; rename that, or use --emit att
  [2]

Widening a stride is part of an address, so two rows cost two accesses whatever its type.

  $ for type in long int short 'unsigned char'; do
  >     echo "void f(const long *s, $type n, long *restrict d) { d[0] = s[0], d[1] = s[n]; }" >rows.c
  >     vshuf-synth function rows.c --isa sse2 --json | grep -o '"cost": *[0-9]*' | tr -dc '0-9\n'
  > done
  2
  2
  2
  2

IR may have several results, and another convention.

  $ cat >wide.ll <<'END'
  > define <8 x float> @swap(<8 x float> %a, <8 x float> %b) {
  >   %r = shufflevector <8 x float> %a, <8 x float> %b, <8 x i32> <i32 4, i32 5, i32 6, i32 7, i32 0, i32 8, i32 1, i32 9>
  >   ret <8 x float> %r
  > }
  > END
  $ fields() { python3 -c 'import json, sys
  > for line in sys.stdin: print(*(json.loads(line).get(key) for key in sys.argv[1:]))' "$@"; }
  $ vshuf-synth function wide.ll --json --isa sse2 | fields function type mask cost
  swap v4f32 4,5,6,7,0,8,1,9 1
  $ vshuf-synth function wide.ll --json | fields isa type
  avx v8f32
  $ for target in x86_64-pc-windows-msvc i686-linux-gnu; do
  >     vshuf-synth function wide.ll --isa avx --target $target >wide.s
  >     vshuf-verify wide.ll wide.s --isa avx --target $target | head -1
  > done
  swap: proved
  swap: proved
  $ vshuf-synth function wide.ll --isa sse2 --target x86_64-pc-windows-msvc
  vshuf-synth: swap: a is passed in parts behind several pointers; use a level with wider registers
  [3]

Machine code needs its signature.

  $ cat >old.s <<'END'
  > old: movdqu (%rdi), %xmm0
  >   pshufd $0xb1, %xmm0, %xmm0
  >   shufpd $1, %xmm0, %xmm0
  >   movdqu %xmm0, (%rsi)
  >   ret
  > END
  $ vshuf-synth function old.s
  vshuf-synth: old.s is machine code, which needs a --signature, such as 'void(ptr src, ptr dst)'
  [2]
  $ vshuf-synth function old.s --signature 'void(ptr, ptr)' --isa sse2 --json | fields function mask cost
  old 3,2,1,0 1
  $ vshuf-synth function old.s --signature 'void f(char *from, char *to)' --name new --emit c | grep '^void'
  void new(const void *from, void *to) {

Facts widen what it may touch.

  $ cat >alpha.c <<'END'
  > void alpha(unsigned char *p) { for (int i = 0; i < 8; i++) p[4 * i + 3] = 255; }
  > void pick(const char *restrict s, char *restrict d) { for (int i = 0; i < 16; i++) d[i] = s[2 * i]; }
  > END
  $ vshuf-synth function alpha.c --isa sse4.1 --json | fields function cost assumptions
  alpha 9 None
  pick 5 None
  $ vshuf-synth function alpha.c --isa sse4.1 --assume 'p writable 0..32' --assume 's readable 0..32' --json |
  >     fields function cost assumptions
  alpha 3 ['p writable 0..32']
  pick 4 ['s readable 0..32']

A function that does more is status 3, and the message names the output or the way out.

  $ cat >more.c <<'END'
  > void adds(const char *restrict s, char *restrict d) { for (int i = 0; i < 16; i++) d[i] = s[i] + (i == 9); }
  > void rare(const char *restrict s, char *restrict d) { for (int i = 0; i < 16; i++) d[i] = s[i] == 77 && s[0] == 1 ? 0 : s[i]; }
  > void aliased(const char *s, char *d) { for (int i = 0; i < 16; i++) d[i] = s[15 - i]; }
  > void counted(const char *restrict s, char *restrict d, int n) { for (int i = 0; i < n; i++) d[i] = s[i]; }
  > void guarded(const char *restrict s, char *restrict d) { if (s[1]) d[2] = s[0]; }
  > END
  $ vshuf-synth function more.c 2>&1 | sed 's/\(refuted\):.*/\1/'; echo ${PIPESTATUS[0]}
  vshuf-synth: adds: byte 9 of d is computed: it is neither a byte of an input nor a constant
  vshuf-synth: rare: the sequence found is withheld, as its proof ended refuted
  vshuf-synth: aliased: byte 1 of d may depend on whether s and d overlap; declare them restrict, or use --assume-noalias
  vshuf-synth: counted: what it does depends on n; fix that, as by --assume 'n = 64'
  vshuf-synth: guarded: whether it writes byte 2 of d depends on its inputs
  3
  $ printf '%s\n' 'define <2 x i64> @picks(<2 x i64> %x, i32 %i) {' '%e = extractelement <2 x i64> %x, i32 %i' \
  >     '%r = insertelement <2 x i64> %x, i64 %e, i32 1' 'ret <2 x i64> %r }' | vshuf-synth function -
  vshuf-synth: picks: byte 8 of the result is computed: it is neither a byte of an input nor a constant
  [3]
  $ vshuf-synth function more.c --function aliased --assume-noalias --isa ssse3 --json | fields cost assumptions
  2 ['noalias: the buffers are disjoint']

Mistakes.

  $ vshuf-synth function more.c --function missing
  vshuf-synth: --function: more.c exports no function 'missing'
  [2]
  $ vshuf-synth function more.c --name g
  vshuf-synth: --name is for one function; choose it with --function
  [2]
  $ vshuf-synth function pixels.c --assume 'width = 4' --assume 'height = 2' >/dev/null
  vshuf-synth: --assume 'height = 2': no function has a parameter height; by position, they are arg0, arg1, ...
  [2]
  $ vshuf-synth 0,1,2,3 --assume 'n = 1'
  vshuf-synth: --function, --signature, --cflags, --assume and --assume-noalias are for function
  [2]

Only that command pays for loading LLVM.

  $ ldd "$(command -v vshuf-synth)" | grep -c LLVM
  0
  [1]
