  $ command -v clang >/dev/null || exit 77
  $ cc='clang -O2 -S -xc - -o -'
  $ sweep() { vshuf-verify sweep --language c -j 1 --hang-after 100 "$@"; }

Masks go through C, with or without zero lanes.

  $ sweep --type v2f64 --isa sse2 --compiler "$cc"
  v2f64 at sse2: 36 of 36 proved
  $ sweep --type v2f64 --isa sse2 --compiler "$cc" --no-zeros --json | tee records | grep -c proved; grep -c '"mask": "[^"]*z' records
  25
  0
  [1]

A vector that is wider than the level's registers goes through a pointer, so no convention is in the way.

  $ sweep --type v8f32 --isa sse2 --compiler "$cc" --random 12 --memory --chains
  v8f32 at sse2: 12 of 12 proved
  $ sweep --type v8i64 --isa avx512f --compiler "$cc -mavx512f" --random 12 --write-masks
  v8i64 at avx512f: 12 of 12 proved

A lane that a select takes from elsewhere is defined, even if the shuffle leaves it undefined.

  $ sweep --type v2i64 --isa sse2 --compiler "$cc" --write-masks
  v2i64 at sse2: 36 of 36 proved
  $ sweep --type v2i64 --isa sse2 --compiler "sed 's/(~/(/' | $cc" --write-masks --reduce 0 >/dev/null
  [1]

The C of arithmetic, with operators and with loops, means what its IR does.

  $ sweep --type v4i32 --isa avx2 --compiler "$cc -mavx2" --arithmetic --random 60 --timeout 0.3 --json >records
  [3]
  $ grep -cvE '"verdict": "(proved|timeout)"' records; grep -c 'in loops' records
  0
  35
  $ test "$(grep -c '"proved"' records)" -ge 45

A failure is saved as C, with its meaning as IR.

  $ sweep --type v2f64 --isa sse2 --compiler "$cc | sed s/unpckhpd/unpcklpd/" --save found | grep -v native
  refuted: 1,3
    reduced  1,3
    reason   lane 0 should be a[1], but is a[0]
    saved    found/v2f64-sse2-2551daa4.c
  by cause:
         4 refuted, as found/v2f64-sse2-2551daa4.c
  v2f64 at sse2: 32 of 36 proved, 4 refuted
  $ tail -n 4 found/*.c
  fp64x2 f0(fp64x2 a, fp64x2 b) {
      fp64x2 v2 = __builtin_shufflevector(a, b, 1, 3);
      return v2;
  }
  $ for source in found/*.c found/*.ll; do vshuf-verify $source found/*.s >/dev/null; echo $?; done
  1
  1

An instruction beyond the level is one cause, wherever it stands.

  $ sweep --type v2f64 --isa sse2 --compiler "$cc | sed 's/unpckhpd/pmuldq/'" | tail -n 3
  by cause:
         4 refuted, as sweep-failures/v2f64-sse2-2551daa4.c
  v2f64 at sse2: 32 of 36 proved, 4 refuted

A command that wants IR is refused.

  $ sweep --type v2f64 --isa sse2 --compiler false
  vshuf-verify: --compiler fails on the simplest functions: the compiler `false` failed with status 1. It must read C on stdin and print assembly, as `gcc -O2 -S -xc - -o -` does
  [2]
  $ sweep --type v2f64 --isa sse2 --compiler "$cc" --language rust 2>&1 | head -n 1
  vshuf-verify sweep: --language takes ir or c, not 'rust'
