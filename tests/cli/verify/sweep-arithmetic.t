The faults here are planted with sed, so that no test rests on a compiler's own.

  $ command -v llc >/dev/null || exit 77
  $ sweep() { vshuf-verify sweep --type v8i16 --isa avx2 --arithmetic --timeout 0.5 --hang-after 100 -j 1 "$@"; }
  $ fields() { python3 -c 'import json, sys
  > for line in sys.stdin: print(*(json.loads(line).get(key) for key in sys.argv[1:]), sep=" | ")' "$@"; }

A case is a formula, whatever the shard or the batch.

  $ sweep --random 4 --seed 3 --compiler 'llc -mattr=+avx2' --json | fields function verdict idiom case | tee whole
  f0 | proved | saturating pack | a, b: v8i16; trunc.v8i8(umin(shuffle(shuffle(a, 0,1,3,2), shuffle(b, 0,1,3,2), 0,1,2,3,4,5,6,7), 255))
  f1 | proved | saturating pack | a, b: v8i16; t1 = shuffle(shuffle(a, 0,1), shuffle(b, 6,7), 0,1,2,3); trunc.v4i8(smin(select(sgt(t1, -128), t1, -128), 127))
  f2 | proved | free chain | a, b: v8i16; ashr(xor(bitcast.v8i16(shl(mul(bitcast.v16i8(a), bitcast.v16i8(b)), 4)), a), [8,8,7,8,8,8,8,8])
  f3 | proved | free chain | a, b, c: v8i16; t1 = smax(a, b); select(ult(t1, c), 0, sub(t1, c))
  $ for i in 0 1; do sweep --random 4 --seed 3 --compiler 'llc -mattr=+avx2' --json --shard $i/2 --batch 1; done |
  > fields function verdict idiom case | sort | cmp - whole

Two bugs are two reports, however many cases meet them.

  $ broken='llc -mattr=+avx2 | sed "s/vpmaxsw/vpminsw/; s/vpsrlw/vpsllw/"'
  $ sweep --random 80 --compiler "$broken" --report whole.json --save found >out
  [1]
  $ causes() { python3 -c 'import json, sys
  > for failure in json.load(sys.stdin)["failures"]:
  >     if failure["outcome"] == "refuted": print(failure["cause"]["count"], failure["reduced"])'; }
  $ causes <whole.json
  7 a: v2i32; b: v2i16; lshr(add(lshr(a, 16), zext.v2i32(b)), 1)
  3 a, b: v2i16; select(sgt(a, b), a, b)
  $ sed -n '/^by cause/,$p' out | grep -E 'refuted, as|also'
         7 refuted, as found/v8i16-avx2-e03bdfc6.ll
           also a: v2i16; lshr(a, 5)
           also a: v2i16; trunc.v2i8(ashr(a, 8))
           also a: v2i16; ctpop(a)
         3 refuted, as found/v8i16-avx2-3dd1b52f.ll
           also a, b: v2i16; smax(a, b)

The processor confirms them if it can run them, and the saved files are refuted by themselves.

  $ grep -cE '^  native   (agrees|skipped)' out
  2
  $ for source in $(sed -n 's/.* refuted, as //p' out); do vshuf-verify $source ${source%.ll}.s >/dev/null; echo $?; done
  1
  1

Shards find the same causes again, and merging makes them one.

  $ for i in 0 1; do sweep --random 80 --compiler "$broken" --report $i.json --shard $i/2 --json; done |
  > fields verdict cause | grep -c 'refuted | sweep-failures/.*\.ll'
  10
  $ vshuf-verify sweep --merge 0.json 1.json --json | causes | cut -d ' ' -f 1 | sort -n | xargs
  3 7

A crash is reduced too. The reason is the line that tells of the error.

  $ cat >flaky <<'END'
  > ir=$(cat)
  > case $ir in
  > *"$1"*) printf 'Please report this\nLLVM ERROR: Cannot select: t%s\n' $$ >&2; exit 70;;
  > esac
  > echo "$ir" | llc -mattr=+avx2
  > END
  $ sweep --random 6 --compiler 'sh flaky smax' | grep -E 'reduced|reason|crashed,' | sed 's/t[0-9]*$/tN/'
    reduced  a: v2i64; smax(a, 0)
    reason   the compiler `sh flaky smax` failed with status 70: LLVM ERROR: Cannot select: tN
         1 crashed, as sweep-failures/v8i16-avx2-0231965c.ll

Reports of other sweeps are told apart, and bad usage is refused.

  $ vshuf-verify sweep --type v8i16 --isa avx2 --random 80 --compiler "$broken" --report whole.json
  vshuf-verify: whole.json: this report is of a sweep that differs in `arithmetic`; name another file, or remove it to start again
  [2]
  $ sed 's/"forms"/"shapes"/' whole.json >damaged.json; vshuf-verify sweep --merge damaged.json
  vshuf-verify: damaged.json: the report is damaged; remove it to start again
  [2]
  $ sweep --compiler llc 2>&1 | head -n 1
  vshuf-verify sweep: --arithmetic has no end of cases; say how many with --random N
