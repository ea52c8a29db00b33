C is a source, and code. Each construct is proved as cc compiles it, and its twin is refuted.

  $ have clang || exit 77
  $ cp "$SRC"/tests/data/flow/constructs.c "$SRC"/examples/kernel/*.c .
  $ verdicts() { vshuf-verify "$@" | grep -oE '^[A-Za-z0-9_]+: [A-Za-z]+|^  symbol.*'; }
  $ facts=(--isa ssse3 --assume 'n in 0..5' --assume 'stride in 4..4096')
  $ verdicts constructs.c constructs.c "${facts[@]}"
  clamp_in_loop: proved
  local_array: proved
  chosen_pointer: proved
  strided_rows: proved
  intrinsics: proved
  asserted: proved
  $ CC='cc -DTWIN' verdicts constructs.c constructs.c "${facts[@]}"
  clamp_in_loop: REFUTED
  local_array: REFUTED
  chosen_pointer: REFUTED
  strided_rows: REFUTED
  intrinsics: REFUTED
  asserted: REFUTED

The optimizer has no part in the source, whatever the flags: it would have made this a constant.
--compiler gets the file as it was written.

  $ echo '__attribute__((const)) int g(int); int f(int a) { return g(a) * 0 + ONE; }' >"it's.c"
  $ vshuf-verify "it's.c" "it's.c" --cflags '-O3 -DONE=1' | cut -d , -f 1
  f: unsupported   it's.c:1: it calls g
  $ vshuf-verify reference.c --assume 'n = 3' --compiler 'tee seen | cc -O1 -S -o - -x c -' && cmp seen reference.c
  narrow: proved
    assumes  n = 3

Bad input names its cause.

  $ echo 'int f(void) { return LIMIT; }' >bad.c
  $ vshuf-verify bad.c reference.c 2>&1 | grep -c "undeclared identifier 'LIMIT'"
  1
  $ vshuf-verify reference.c missing.c
  vshuf-verify: missing.c: No such file or directory
  [2]
  $ echo 'static int f(void) { return 1; }' >static.c; vshuf-verify static.c reference.c
  vshuf-verify: static.c: no function is defined here
  [2]
  $ vshuf-verify reference.c reference.c --assume 'n = 1' --assume 'count = 1' -q
  1 function: 1 proved
  vshuf-verify: --assume 'count = 1': no function has a parameter count; by position, they are arg0, arg1, ...
  [2]
  $ vshuf-verify audit reference.c reference.c --isa avx2 --assume 'arg2 = 1' --assume 'arg3 = 1' >/dev/null
  vshuf-verify: --assume 'arg3 = 1': no function has a parameter arg3; by position, they are arg0, arg1, ...
  [2]

The first file is the source of the others.

  $ verdicts reference.c avx2.c avx2-broken.c --isa avx2 --assume 'n in 31..33'
  narrow: proved
  narrow: REFUTED

C++ pairs by its symbols, or by plain names where the other side is C.

  $ have g++ || exit 77
  $ cat >clip.cpp <<'END'
  > #include <algorithm>
  > namespace image {
  > template <class T> T clip(T x) { return std::min<T>(std::max<T>(x, 0), HIGH); }
  > int clip_int(int x) { return clip(x); }
  > }
  > short clip(short x) { return image::clip(x); }
  > END
  $ echo 'short clip(short x) { return x < 0 ? 0 : x > 255 ? 255 : x; }' >clip.c
  $ g++ -O2 -c -DHIGH=255 clip.cpp
  $ verdicts clip.cpp clip.o --cflags -DHIGH=255
  _ZN5image8clip_intEi: proved
  _Z4clips: proved
  $ verdicts clip.cpp clip.o --cflags -DHIGH=254 --function image::clip_int
  _ZN5image8clip_intEi: REFUTED
  $ vshuf-verify clip.c clip.o --json
  {"function": "clip", "verdict": "proved", "symbol": "_Z4clips"}

A signature may be a prototype as headers write it.

  $ cc -O1 -c reference.c; cc -O2 -mavx2 -c avx2.c avx2-broken.c
  $ prototype='extern void narrow(pixel dst[__restrict], int16_t const src[restrict 64], /* samples */ signed n);'
  $ verdicts --signature "$prototype" reference.o avx2.o avx2-broken.o --assume 'n = 33'
  narrow: proved
  narrow: REFUTED
  $ reads() { echo "$2" >a.s; echo "$3" >b.s; vshuf-verify --signature "$1" a.s b.s 2>&1 | head -1; }
  $ for type in 'unsigned char c' 'char c' 'ptrdiff_t c' 'enum mode c' 'struct s *c' 'void (*c)(int, int)'; do
  >     reads "int f($type)" 'movl %edi, %eax' 'movzbl %dil, %eax' | cut -d ' ' -f 2
  > done | xargs
  proved REFUTED REFUTED REFUTED REFUTED REFUTED
  $ for length in 'static 2][4' 8; do reads "void f(const int16_t level[$length])" nop 'movups (%rdi), %xmm0'; done
  f: proved
  f: REFUTED   b.s:1: movups reads 16 bytes and so reaches level, which the source does not make dereferenceable
  $ reads 'void f(pixel p)' nop nop
  vshuf-verify: --signature: expected a type at 'pixel p)'; write it like 'v4f32(v4f32, ptr, i32)'
  $ for type in 'unsigned __int64' 'unsigned __int128' 'float _Complex'; do
  >     reads "long f($type)" 'movq %rdi, %rax' 'movl %edi, %eax' | cut -d ' ' -f 2
  > done | xargs
  REFUTED --signature: --signature:
  $ reads 'long double f(void)' nop nop
  vshuf-verify: --signature: expected a type at 'long double f(void)'; write it like 'v4f32(v4f32, ptr, i32)'

Facts bear on a shape too.

  $ vshuf-synth transpose 4x4 --type f32 --isa sse | sed s/movups/movaps/ >aligned.s
  $ verdicts --transpose 4x4 --type f32 aligned.s --assume 'in align 16'
  f: REFUTED
  $ verdicts --transpose 4x4 --type f32 aligned.s --assume 'in align 16' --assume 'out align 16'
  f: proved
