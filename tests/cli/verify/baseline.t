Jobs that update one baseline at once lose nothing. Each reads the file before any writes it, as
its compiler waits for the others.

  $ echo 'define void @f() { ret void }' | tee a.ll b.ll c.ll >/dev/null
  $ cat >meet <<'END'
  > touch "$1.ready"; until [ -e a.ready ] && [ -e b.ready ] && [ -e c.ready ]; do sleep 0.02; done; echo 'f: ret'
  > END
  $ for job in a b c; do
  >     vshuf-verify $job.ll --compiler "cd '$PWD' && sh meet $job" --baseline all.json --update-baseline >/dev/null 2>&1 &
  > done; wait
  $ keys() { python3 -c 'import json, sys
  > for key, group in json.load(open(sys.argv[1]))["groups"].items(): print(key + ":", *group)' "$1"; }
  $ keys all.json
  a.ll: f
  b.ll: f
  c.ll: f

A file that is added beside another changes no key, so it hides no lost proof, and is not held to
the other's entries.

  $ mkdir k && printf 'define void @%s() { ret void }\n' f g | tee k/x.ll k/y.ll >/dev/null
  $ printf 'f: ret\ng: ret\n' | tee k/x.s k/y.sse.s >good.s && printf 'f: cpuid\nret\ng: ret\n' >lost.s
  $ gate() { vshuf-verify k --baseline base.json --diagnostics "$@"; }
  $ gate --update-baseline; keys base.json
  vshuf-verify: wrote the baseline base.json
  k/x.ll: f g
  k/y.ll and k/y.sse.s: f g
  $ cp lost.s k/x.avx.s && cp lost.s k/y.s && gate
  k/x.avx.s:1: warning: f: unsupported: cpuid is not modelled
  k/y.s:1: warning: f: unsupported: cpuid is not modelled
  $ cp lost.s k/x.s && cp lost.s k/y.sse.s && gate | grep error
  k/x.s:1: error: f: lost proof: unsupported: cpuid is not modelled
  k/y.sse.s:1: error: f: lost proof: unsupported: cpuid is not modelled
  $ as good.s -o k/x.o && gate | grep -c 'x.s:1: error'
  1

Release 0.1 named the code only where a source had several files. Both of its spellings serve.

  $ rm k/x.o k/x.avx.s k/y.s && cp base.json kept.json
  $ sed -i 's|"k/x.ll"|"k/x.ll and k/x.s"|; s| and k/y.sse.s||' base.json && gate | grep -c 'lost proof'
  2

An entry that matches nothing is reported, and dropped by an update. Those of other jobs stay.

  $ cp kept.json base.json && cp good.s k/x.s && cp good.s k/y.sse.s
  $ vshuf-verify k/x.ll k/x.s --isa avx --baseline base.json --update-baseline >/dev/null 2>&1
  $ vshuf-verify a.ll good.s --baseline base.json --update-baseline >/dev/null 2>&1
  $ sed -i /@g/d k/x.ll && mv k/y.sse.s k/y.avx.s && gate
  vshuf-verify: base.json: g of k/x.ll matches nothing any more; drop it with --update-baseline
  vshuf-verify: base.json: f of k/y.ll and k/y.sse.s matches nothing any more; drop it with --update-baseline
  vshuf-verify: base.json: g of k/y.ll and k/y.sse.s matches nothing any more; drop it with --update-baseline
  $ gate --function f
  $ gate --update-baseline 2>/dev/null; gate; keys base.json
  a.ll: f
  k/x.ll: f
  k/x.ll at avx: f g
  k/y.ll and k/y.avx.s: f g
  $ rm k/y.* && (cd k && vshuf-verify . --baseline ../base.json --diagnostics 2>&1 | grep -c 'of k/y.ll')
  2
