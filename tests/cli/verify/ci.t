Directories and many files. Code goes with the source of its name, or the only one beside it.

  $ mkdir -p k/sub out && cp "$SRC"/examples/verify/blend.{ll,s} "$SRC"/examples/verify/blend-broken.s . && chmod u+w blend*
  $ cp blend.ll blend.s k && cp blend.ll k/sub/other.ll && cp blend-broken.s k/sub/kernel.s
  $ vshuf-verify k --diagnostics
  k/sub/kernel.s:6: error: blend_hi: refuted: lane 2 should be b[2], but is a[2]
  k/sub/kernel.s:10: error: load_reversed: refuted: pshufd faults unless p is aligned to 16 bytes, and that alignment is not guaranteed
  [1]
  $ vshuf-verify k/blend.ll k/sub/other.ll --compiler llc --function blend_hi --json
  {"function": "blend_hi", "verdict": "proved", "symbol": "blend_hi", "source": "k/blend.ll"}
  {"function": "blend_hi", "verdict": "proved", "symbol": "blend_hi", "source": "k/sub/other.ll"}
  $ cp blend.s out/blend.sse.s && vshuf-verify k/blend.ll k/sub/other.ll out
  == k/blend.ll and out/blend.sse.s
  blend_hi: proved
  load_reversed: proved
  vshuf-verify: k/sub/other.ll: there is no code for it; name its assembly or object after it, or give --compiler
  2 functions: 2 proved
  [2]

JUnit keeps names as text.

  $ echo 'define void @"a<&>"() { ret void }' >k/sub/other.ll
  $ vshuf-verify k blend.ll blend-broken.s --function blend_hi --function 'a<&>' --junit report.xml >/dev/null
  [1]
  $ grep -o '<test[^>]*>\|<failure[^>]*>\|<skipped[^>]*>' report.xml
  <testsuites name="vshuf-verify" tests="3" failures="1" errors="0" skipped="1">
  <testsuite name="k/blend.ll and k/blend.s" tests="1" failures="0" errors="0" skipped="0">
  <testcase classname="k/blend.ll and k/blend.s" name="blend_hi" file="k/blend.s" line="6"/>
  <testsuite name="k/sub/other.ll and k/sub/kernel.s" tests="1" failures="0" errors="0" skipped="1">
  <testcase classname="k/sub/other.ll and k/sub/kernel.s" name="a&lt;&amp;&gt;" file="k/sub/other.ll" line="1">
  <skipped message="unsupported: k/sub/kernel.s has no function of this name">
  <testsuite name="blend.ll and blend-broken.s" tests="1" failures="1" errors="0" skipped="0">
  <testcase classname="blend.ll and blend-broken.s" name="blend_hi" file="blend-broken.s" line="6">
  <failure message="refuted: lane 2 should be b[2], but is a[2]">

A baseline accepts what was already wrong, and fails on what is worse.

  $ gate() { vshuf-verify blend.ll "$1" --baseline base.json --diagnostics "${@:2}"; }
  $ gate blend-broken.s --update-baseline >/dev/null
  vshuf-verify: wrote the baseline base.json
  $ gate blend-broken.s
  blend-broken.s:6: warning: blend_hi: refuted: lane 2 should be b[2], but is a[2]
  blend-broken.s:10: warning: load_reversed: refuted: pshufd faults unless p is aligned to 16 bytes, and that alignment is not guaranteed
  $ gate blend.s --update-baseline && tr -d ' \n' <base.json
  vshuf-verify: wrote the baseline base.json
  {"format":"vshuf-baseline","groups":{"blend.ll":{"blend_hi":{"cost":1,"verdict":"proved"},"load_reversed":{"cost":2,"verdict":"proved"}}},"version":1}
  $ cp base.json before.json
  $ gate blend-broken.s
  blend-broken.s:6: error: blend_hi: refuted: lane 2 should be b[2], but is a[2]
  blend-broken.s:10: error: load_reversed: refuted: pshufd faults unless p is aligned to 16 bytes, and that alignment is not guaranteed
  [1]
  $ sed 's/^blend_hi:/& cpuid/' blend.s >lost.s && gate lost.s
  lost.s:5: error: blend_hi: lost proof: unsupported: cpuid is not modelled
  [1]
  $ sed 's/^blend_hi:/& xorps %xmm2, %xmm2/' blend.s >slower.s && gate slower.s
  slower.s:5: error: blend_hi: cost regression: 2 ops, up from 1
  [1]
  $ (cd k && vshuf-verify ../blend.ll ../blend.s --baseline ../base.json -q)
  2 functions: 2 proved; against the baseline, 0 worse and 0 better
  $ gate blend.s --isa avx
  vshuf-verify: base.json has none of these functions, for these sources at this ISA level; add them with --update-baseline
  [2]
  $ gate missing.s --update-baseline; cmp base.json before.json
  vshuf-verify: missing.s: No such file or directory
  $ sed -i 's/"version": 1/"version": 2/' base.json && gate blend.s
  vshuf-verify: base.json: this baseline has version 2, but this vshuf reads version 1; upgrade vshuf, or remove the file
  [2]
  $ head -c 30 before.json >base.json && gate blend.s --update-baseline
  vshuf-verify: base.json:2: string or '}' expected near end of file; restore the baseline, or remove it to start anew
  [2]

Two kernels under a signature. The first is the reference.

  $ echo 'movups (%rdi), %xmm1; blendps $12, %xmm1, %xmm0; movups %xmm0, (%rsi)' >a.s
  $ echo 'movhps 8(%rdi), %xmm0; movlps %xmm0, (%rsi); movhps %xmm0, 8(%rsi)' >b.s
  $ vshuf-verify a.s b.s --signature '__m128 f(__m128 v, const float *in, float *out)'
  f: proved
  $ vshuf-verify b.s a.s --signature 'v4f32(v4f32, ptr, ptr)' | head -1
  f: REFUTED   a.s:1: movups reads 16 bytes and so reaches b, which the source does not make dereferenceable
  $ vshuf-verify b.s a.s --signature '(<4 x float>, ptr dereferenceable(16), ptr) -> v4f32'
  f: proved
  $ vshuf-verify blend.s blend-broken.s --signature 'v4f32(v4f32, v4f32)' --function blend_hi | head -1
  blend_hi: REFUTED   lane 2 should be b[2], but is a[2]
  $ vshuf-verify blend.s blend.s --signature 'v4f32(ptr)' --function load_reversed=blend_hi | head -1
  load_reversed: REFUTED   lane 0 should be a[3], but is junk; the code reads xmm0, which holds no argument: if it follows another convention, give --place
  $ echo 'xor %ebx, %ebx' | vshuf-verify - a.s --signature 'void()'
  f: unsupported   <stdin>:1: in the reference, rbx is not restored before the return
  [3]
  $ vshuf-verify a.s b.s --signature 'v4f32(v4f32'
  vshuf-verify: --signature: expected ',' or ')' at the end; write it like 'v4f32(v4f32, ptr, i32)'
  [2]

LLVM's tests as they are.

  $ cat - blend.ll >test.ll <<'END'
  > ; RUN: llc < %s -mtriple=x86_64-unknown-unknown -mattr=+sse4.1 | FileCheck %s
  > ; RUN: llc -mtriple x86_64-linux-gnu %s -o - \
  > ; RUN:   -mcpu=skylake -mattr=-avx2 2>&1 | FileCheck %s
  > ; RUN: llc < %s -mtriple=aarch64 | FileCheck %s
  > ; RUN: llc < %s -mtriple=x86_64-apple-darwin | FileCheck %s
  > ; RUN: opt -S < %s; touch ran
  > END
  $ vshuf-verify lit test.ll --compiler llc; ls ran 2>/dev/null | wc -l
  == test.ll:1: llc -mtriple=x86_64-unknown-unknown -mattr=+sse4.1
  blend_hi: proved
  load_reversed: proved
  == test.ll:2: llc -mtriple x86_64-linux-gnu -mcpu=skylake -mattr=-avx2
  blend_hi: proved
  load_reversed: proved
  test.ll:4: skipped: the target aarch64 is not x86, as x86_64-windows and i686-linux are
  == test.ll:5: llc -mtriple=x86_64-apple-darwin
  blend_hi: proved
  load_reversed: proved
  test.ll:6: skipped: it runs opt, not llc
  6 functions: 6 proved, 2 runs skipped
  0
  $ vshuf-verify lit test.ll --compiler 'llc -mattr=+avx' --diagnostics | grep -c 'needs avx.*RUN line 1'
  2
  $ vshuf-verify lit blend.ll --json
  {"function": null, "verdict": "skipped", "reason": "it has no RUN line", "source": "blend.ll"}
  [3]

The example's RUN lines work under lit's shell, and under vshuf-verify lit.

  $ cp "$SRC/examples/ci/lit-test.ll" . && sed -n 's/%s/lit-test.ll/g; s/^; RUN://p' lit-test.ll | sh
  rotate_and_blend: proved
  rotate_and_blend: proved
  $ vshuf-verify lit lit-test.ll -q
  2 functions: 2 proved
