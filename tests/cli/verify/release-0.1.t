Release 0.1 wrote baseline.json and sweep.json. They are never regenerated, and must be read whole.

  $ command -v llc >/dev/null || exit 77
  $ cp "$SRC"/tests/data/release-0.1/* . && chmod u+w ./* && cp baseline.json kept.json
  $ fields() { python3 -c 'import json, sys
  > for line in sys.stdin: print(*(json.loads(line).get(key) for key in sys.argv[1:]))' "$@"; }
  $ check() { vshuf-verify "$@" --isa avx --baseline baseline.json; }
  $ both() {
  >     { check k.ll k.s "$@"; check --transpose 2x2 --type f64 transpose.s "$@"; } |
  >         fields function verdict cost baseline
  > }

The same code is the same, under each rule of cost: a narrow copy before a wide store and a
network's loads and stores are free, and a copy narrower than the result is not.

  $ both --json --update-baseline 2>/dev/null; cmp baseline.json kept.json
  stored proved 2 same
  wide proved 1 same
  wrong refuted None same
  unknown unsupported None same
  f proved 2 same

An audit gives the same costs.

  $ vshuf-verify audit k.ll k.s --isa avx --json --function stored --function wide | fields cost
  2
  1

Every entry has its effect on other code.

  $ sed -i 's/^\(stored\|wide\|f\):/& vxorps %xmm7, %xmm7, %xmm7;/; s/$1, %eax/$0, %eax/; s/cpuid/xorl %eax, %eax/' ./*.s
  $ both --json
  stored proved 3 cost regression
  wide proved 2 cost regression
  wrong proved 1 improved
  unknown proved 1 improved
  f proved 3 cost regression

The sweep's report keeps its counts and its failure, and adds up with today's other shard.

  $ sweep() {
  >     vshuf-verify sweep --type v2f64 --isa sse2 --compiler 'llc | sed s/unpckhpd/unpcklpd/' \
  >         --reduce 1 --save found "$@"
  > }
  $ vshuf-verify sweep --merge sweep.json
  refuted: 1,3
    reduced  1,3
    reason   lane 0 should be a[1], but is a[0]
    saved    found/v2f64-sse2-2551daa4.ll
  v2f64 at sse2: 15 of 36 proved, 3 refuted, 18 not run
  [1]
  $ sweep --shard 0/2 --report other.json >/dev/null; vshuf-verify sweep --merge sweep.json other.json | tail -n 1 >merged
  $ sweep | tail -n 1 | cmp - merged

Resuming it changes no field, and any other option is another sweep.

  $ cp sweep.json kept.json; sweep --shard 1/2 --report sweep.json >/dev/null; cmp sweep.json kept.json
  $ for other in '--type v2i64' '--isa avx' '--compiler llc' '--abi gcc' '--random 9' '--seed 2' '--shard 0/2'; do
  >     sweep --shard 1/2 --report sweep.json $other 2>&1 | grep -o 'differs in `[a-z_]*`'
  > done | cut -d '`' -f 2 | xargs
  type isa compiler abi random seed shard
  $ for key in write_masks memory chains; do
  >     sed "s/\"$key\": false/\"$key\": true/" kept.json >sweep.json
  >     sweep --shard 1/2 --report sweep.json 2>&1 | grep -c "differs in .$key"
  > done | xargs
  1 1 1
