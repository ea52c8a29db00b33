What the tables refuse, or do not have, makes a function unsupported, and the reason names it.

  $ echo 'f: ret' >idle.s
  $ reason() { echo "$1" | vshuf-verify - "${2:-idle.s}"; }
  $ reason 'define void @f() nounwind "frame-pointer"="all" { ret void, !nosanitize !{} }'
  f: proved
  $ reason 'define void @f() "no-such-setting" { ret void }'
  f: unsupported   <stdin>:1: the attribute `no-such-setting` is not known
  [3]
  $ reason 'define void @f(ptr nest %p) { ret void }'
  f: unsupported   <stdin>:1: the attribute `nest` is not modelled; it moves an argument
  [3]
  $ reason 'define void @f() strictfp { ret void }'
  f: unsupported   <stdin>:1: the attribute `strictfp` is not modelled; it makes rounding modes and float exceptions count
  [3]
  $ reason 'define void @f() { ret void, !novel !{} }'
  f: unsupported   <stdin>:1: a kind of metadata is not known, in `ret void, !novel !0`
  [3]
  $ reason 'define void @f() prologue i8 144 { ret void }'
  f: unsupported   <stdin>:1: @f starts with prologue data, which is not modelled
  [3]
  $ reason 'define void @f() "target-features"="+avx3" { ret void }'
  f: unsupported   <stdin>:1: the feature `avx3` is not known
  [3]
  $ reason 'define void @f() "target-cpu"="k9" { ret void }'
  f: unsupported   <stdin>:1: the CPU `k9` is not known
  [3]
  $ reason 'define void @f(<8 x float> %a, ...) { ret void }'
  f: unsupported   <stdin>:1: passing vectors to a variadic function is not modelled
  [3]
  $ reason 'define void @f() { call void @llvm.donothing() ["deopt"()] ret void }'
  f: unsupported   <stdin>:1: operand bundles are not modelled, in `call void @llvm.donothing() [ "deopt"() ]`
  [3]
  $ reason 'define void @f() { call void @llvm.sideeffect() "novel" ret void }'
  f: unsupported   <stdin>:1: the attribute `novel` is not known, in `call void @llvm.sideeffect() #1`
  [3]
  $ reason 'define void @f() { store i8 0, ptr @g ret void } @g = extern_weak global i8'
  f: unsupported   <stdin>:1: @g is extern_weak and so may be null, which is not modelled, in `store i8 0, ptr @g, align 1`
  [3]
  $ flag() { reason "define void @f() { ret void } !llvm.module.flags = !{!0} !0 = !{i32 1, $1}"; }
  $ flag '!"PIC Level", i32 2'
  f: proved
  $ flag '!"override-stack-alignment", i32 8'
  f: unsupported   <stdin>:1: the module flag `override-stack-alignment` is not modelled
  [3]
  $ flag '!"Novel Flag", i32 0'
  f: unsupported   <stdin>:1: the module flag `Novel Flag` is not known
  [3]

A data layout matters where it is not the target's for a type that is used.

  $ layout='target datalayout = "e-i64:32" define void @f(ptr %p)'
  $ reason "$layout { getelementptr {i32, i32}, ptr %p, i64 0, i32 1 ret void }"
  f: proved
  $ reason "$layout { getelementptr {i32, i64}, ptr %p, i64 0, i32 1 ret void }"
  f: unsupported   <stdin>:1: the file's data layout is not the target's for a type that is used, in `%1 = getelementptr { i32, i64 }, ptr %p, i64 0, i32 1`
  [3]
  $ reason 'target datalayout = "e-p:64:64:64:32" define void @f() { ret void }'
  f: unsupported   <stdin>:1: `p:64:64:64:32` in the data layout is not modelled
  [3]

An address is based on every pointer that has a part in it.

  $ reason 'define void @f(ptr %p, ptr noalias %q) { %a = ptrtoint ptr %p to i64
  > %b = ptrtoint ptr %q to i64 %d = xor i64 %a, %b %s = add i64 %a, %d inttoptr i64 %s to ptr ret void }'
  f: unsupported   <stdin>:1: a pointer made from several, one of them noalias, is not modelled, in `%1 = inttoptr i64 %s to ptr`
  [3]

Where denormals may be flushed, they may compare as zero, in the source or in the code.

  $ echo 'f: movd %xmm0, %eax; add %eax, %eax; sete %al; ret' >bits.s
  $ echo 'f: cmpeqss .Lzero(%rip), %xmm0; movd %xmm0, %eax; ret; .section .rodata; .Lzero: .long 0' >compare.s
  $ compare='{ %r = fcmp oeq float %a, 0.0 ret i1 %r }'
  $ bits='{ %b = bitcast float %a to i32 %c = shl i32 %b, 1 %r = icmp eq i32 %c, 0 ret i1 %r }'
  $ for mode in ieee preserve-sign; do
  >     head="define i1 @f(float %a) \"denormal-fp-math\"=\"$mode\""
  >     reason "$head $compare" bits.s; reason "$head $bits" compare.s; reason "$head $bits" bits.s
  > done
  f: proved
  f: proved
  f: proved
  f: unsupported   <stdin>:1: comparing floats is not modelled where denormals may be flushed, in `%r = fcmp oeq float %a, 0.000000e+00`
  f: unsupported   compare.s:1: cmpss is not modelled where denormals may be flushed
    assumes  no denormal is flushed
  f: proved
    assumes  no denormal is flushed

A proof says what it took for granted, and a difference that a promise may excuse says which.

  $ echo 'f: mov (%rdi), %eax; mov (%rdi), %eax; ret' >twice.s
  $ reason 'define void @f(ptr %p) { load volatile i32, ptr %p load volatile i32, ptr %p ret void }' twice.s
  f: proved
    assumes  volatile memory changes only when the function stores to it
  $ reason 'define void @f(ptr %p) { load volatile i32, ptr %p ret void }' twice.s | head -n 1
  f: REFUTED   twice.s:1: p is volatile, and this access differs from the source's in number, order or width
  $ reason 'define void @f(ptr %p) { load volatile i32, ptr %p ret void }' | head -n 1
  f: REFUTED   idle.s:1: p is volatile, and the source's load from it is left out
  $ echo 'int f(int *p, short *q) { *p = 1; *q = 2; return *p; }' >types.c
  $ echo 'f: movl $1, (%rdi); movw $2, (%rsi); mov $1, %eax; ret' >types.s
  $ vshuf-verify types.c types.s; vshuf-verify types.c types.s --cflags -fno-strict-aliasing | grep -o '^f: [A-Za-z]*'
  f: proved
    assumes  strict aliasing: accesses of different types do not overlap
  f: REFUTED
  $ reason 'define void @f(ptr readonly %p) { store i8 0, ptr %p ret void }'
  f: unsupported   the code differs, but only where the source makes an access that it says it does not
  [3]
  $ reason 'define void @f(ptr %p) { %q = getelementptr i8, ptr %p, i64 1
  > load i8, ptr %p, align 2 load i8, ptr %q, align 2 ret void }'
  f: proved
    assumes  the source's alignments, which no input meets, are not meant

On a RUN line, each of llc's options is followed, or is a reason to skip the line.

  $ command -v llc >/dev/null || exit 77
  $ lit() { printf '; RUN: llc < %%s -mtriple=x86_64-- %s\n%s\n' "$1" "$2" >test.ll; vshuf-verify lit test.ll --compiler "llc ${3:-}" | grep -E '^f|skipped:'; }
  $ same='define float @f(float %a) { ret float %a }'
  $ for options in '-O0 -verify-machineinstrs -relocation-model pic' -mattr=+soft-float \
  >     -mattr=+sse-unaligned-mem -mattr=-sse -float-abi=soft -stop-after=finalize-isel -novel -mcpu=k9 other.ll
  > do lit "$options" "$same"; done
  f: proved
  test.ll:1: skipped: the feature `soft-float` passes floats in general registers, which is not modelled
  test.ll:1: skipped: the feature `sse-unaligned-mem` lets SSE instructions read unaligned memory, which is not modelled
  test.ll:1: skipped: without SSE, vectors have no calling convention
  test.ll:1: skipped: llc -float-abi=soft changes the calling convention
  test.ll:1: skipped: llc -stop-after=finalize-isel does not simply compile the file
  test.ll:1: skipped: what llc -novel changes is not known
  test.ll:1: skipped: the CPU `k9` is not known
  test.ll:1: skipped: llc reads other.ll too
  $ equal='define i1 @f(float %a, float %b) { %r = fcmp ueq float %a, %b ret i1 %r }'
  $ lit -denormal-fp-math=preserve-sign "$equal" | cut -d, -f1
  f: unsupported   test.ll:2: comparing floats is not modelled where denormals may be flushed

The float rules are the line's: the same code is wrong without the option.

  $ printf '#!/bin/sh\necho "f: cmpeqss %%xmm1, %%xmm0; movd %%xmm0, %%eax; ret"\n' >llc; chmod +x llc
  $ PATH=.:$PATH lit -enable-no-nans-fp-math "$equal" | cut -d' ' -f1,2
  f: unsupported
  $ PATH=.:$PATH lit '' "$equal" | cut -d' ' -f1,2
  f: REFUTED
  $ rm llc

The function's CPU and the line's decide the ISA, and where wide vectors are passed.

  $ second='(<16 x i32> %a, <16 x i32> %b)'
  $ body='{ %r = add <16 x i32> %a, %b ret <16 x i32> %r }'
  $ for attributes in '' '"target-cpu"="haswell"' '"min-legal-vector-width"="256"' \
  >     '"min-legal-vector-width"="256" "prefer-vector-width"="512"' \
  >     '"min-legal-vector-width"="256" "tune-cpu"="znver4"' '"target-features"="-avx512f"'
  > do lit -mcpu=skylake-avx512 "define <16 x i32> @f$second $attributes $body"; done
  f: proved
  f: proved
  f: proved
  f: proved
  f: proved
  f: proved
  $ lit -mcpu=haswell "define <16 x i32> @f$second $body" -mattr=+avx512f | cut -d' ' -f1,2
  f: REFUTED
