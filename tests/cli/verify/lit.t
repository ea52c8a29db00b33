The directives of a lit test. A later definition may use an earlier one, and nothing after END. counts.

  $ have llc || exit 77
  $ body='define <4 x i32> @f(<4 x i32> %a) {
  >   %r = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 0>
  >   ret <4 x i32> %r
  > }'
  $ write() { { cat; echo "$body"; } >"$1"; }
  $ write defines.ll <<'END'
  > ; DEFINE: %{level} = +sse2
  > ; DEFINE: %{compile} = llc < %s -mtriple=x86_64-- \
  > ; DEFINE:   -mattr=%{level}
  > ; RUN: %{compile} | FileCheck %s
  > ; REDEFINE: %{level} = +avx2
  > ; RUN: %{compile} %if asserts %{ -O0 %} %else %{ -O1 %} | FileCheck %s
  > ; RUN: llc < %s %{unknown}
  > ; END.
  > ; RUN: llc < %s -no-such-option
  > END
  $ vshuf-verify lit defines.ll --compiler llc
  == defines.ll:4: llc -mtriple=x86_64-- -mattr=+sse2
  f: proved
  == defines.ll:6: llc -mtriple=x86_64-- -mattr=+avx2 -O0
  f: proved
  == defines.ll:6: llc -mtriple=x86_64-- -mattr=+avx2 -O1
  f: proved
  defines.ll:7: skipped: %{unknown} needs a lit substitution
  3 functions: 3 proved, 1 run skipped
  75.0% of 4 lowerings proved; the rest by cause:
       1 skipped      %{unknown} needs a lit substitution (defines.ll:7)

Every llc of a line is followed, if it gets the test as it is. No other command runs.

  $ write commands.ll <<'END'
  > ; RUN: llc < %s -mtriple=i686-- -mattr=+sse2 -o %t.1 && llc %s -mtriple=x86_64-- >>%t.2 2>&1; touch ran
  > ; RUN: touch ran || llvm-as < %s | llc -mtriple=i686-apple-darwin -mattr=+avx | grep 'a;b|c'
  > ; RUN: sed s/3/2/ %s | llc -mtriple=x86_64--
  > ; RUN: not llc < %s -mtriple=x86_64-- -O3
  > ; RUN: FileCheck %s < %t.1
  > END
  $ vshuf-verify lit commands.ll --compiler llc; ls ran 2>/dev/null | wc -l
  == commands.ll:1: llc -mtriple=i686-- -mattr=+sse2
  f: proved
  == commands.ll:1: llc -mtriple=x86_64--
  f: proved
  == commands.ll:2: llc -mtriple=i686-apple-darwin -mattr=+avx
  f: proved
  commands.ll:3: skipped: llc does not read this file
  commands.ll:4: skipped: it expects llc to fail
  commands.ll:5: skipped: it runs FileCheck, not llc
  3 functions: 3 proved, 3 runs skipped
  60.0% of 5 lowerings proved; the rest by cause:
       1 skipped      llc does not read this file (commands.ll:3)
       1 skipped      it expects llc to fail (commands.ll:4)
  0

A test without a function is skipped, as is a line with an option that this llc lacks. A crash is not.

  $ mkdir tests && printf '; RUN: llc < %%s -mtriple=x86_64--\n@g = global i32 1\n' >tests/data.ll
  $ write tests/options.ll <<'END'
  > ; RUN: llc < %s -mtriple=x86_64-- -fast-isel-of-another-release
  > ; RUN: llc < %s -mtriple=x86_64-- -regalloc=none-such
  > ; RUN: llc < %s -mtriple=x86_64--
  > END
  $ vshuf-verify lit tests --compiler llc -q
  tests/data.ll:1: llc -mtriple=x86_64--: skipped: it defines no function
  tests/options.ll:1: llc -mtriple=x86_64-- -fast-isel-of-another-release: skipped: this llc has no option -fast-isel-of-another-release
  tests/options.ll:2: llc -mtriple=x86_64-- -regalloc=none-such: skipped: this llc has no option value none-such
  1 function: 1 proved, 3 runs skipped
  33.3% of 3 lowerings proved; the rest by cause:
       1 skipped      this llc has no option -fast-isel-of-another-release (tests/options.ll:1)
       1 skipped      this llc has no option value none-such (tests/options.ll:2)
  $ vshuf-verify lit tests/options.ll --compiler llc --json -q | head -1
  {"function": null, "verdict": "skipped", "reason": "this llc has no option -fast-isel-of-another-release", "lowerings": 1, "source": "tests/options.ll", "run_line": 1}
  $ printf '#!/bin/sh\nkill -SEGV $$\n' >crashes && chmod +x crashes
  $ vshuf-verify lit tests --compiler 'exec ./crashes' 2>&1
  vshuf-verify: tests/data.ll:1: the compiler `exec ./crashes -mtriple=x86_64--` failed with status 139
  vshuf-verify: tests/options.ll:1: the compiler `exec ./crashes -mtriple=x86_64-- -fast-isel-of-another-release` failed with status 139
  vshuf-verify: tests/options.ll:2: the compiler `exec ./crashes -mtriple=x86_64-- -regalloc=none-such` failed with status 139
  vshuf-verify: tests/options.ll:3: the compiler `exec ./crashes -mtriple=x86_64--` failed with status 139
  0 functions: 0 proved
  0.0% of 3 lowerings proved; the rest by cause:
       3 failed       the compiler failed with status 139 (tests/options.ll:1)
  [2]

The summary counts lowerings by cause, the biggest first.

  $ write causes.ll <<'END'
  > ; RUN: llc < %s -mtriple=x86_64--
  > ; RUN: llc < %s -mtriple=x86_64-- -mattr=+avx
  > ; RUN: llc < %s -mtriple=aarch64
  > define void @fence() { fence seq_cst
  >   ret void }
  > define i32 @atomic(ptr %p) { %r = load atomic i32, ptr %p seq_cst, align 4
  >   ret i32 %r }
  > define void @atomic_store(ptr %p) { store atomic i32 0, ptr %p seq_cst, align 4
  >   ret void }
  > END
  $ vshuf-verify lit causes.ll --compiler llc | tail -4
  8 functions: 2 proved, 6 unsupported, 1 run skipped
  25.0% of 8 lowerings proved; the rest by cause:
       4 unsupported  atomic accesses are not modelled (causes.ll:1 atomic)
       2 unsupported  this instruction is not modelled (causes.ll:1 fence)
  $ vshuf-verify lit causes.ll --compiler llc --json | grep -o '"cause": "[^"]*"' | sort -u
  "cause": "atomic accesses are not modelled"
  "cause": "this instruction is not modelled"

A cause drops an instruction's operands, but no words of a sentence.

  $ write sentence.ll <<'END'
  > ; RUN: llc < %s -mtriple=i686-- -mattr=+sse2,-x87
  > END
  $ vshuf-verify lit sentence.ll --compiler llc | tail -1
       1 skipped      i386 without the x87 returns floats elsewhere, which is not modelled (sentence.ll:1)
