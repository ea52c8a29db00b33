Shuffles are found however they are written: by logic, by elements, or between a load and a store.

  $ cat >source.ll <<'END'
  > define <4 x float> @best(<4 x float> %a, <4 x float> %b) {
  >   %r = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  >   ret <4 x float> %r
  > }
  > define <4 x float> @"by *elements*"(i32 %unused, <4 x float> %a, <4 x float> %b) {
  >   %x = extractelement <4 x float> %b, i32 0 ; the low lane
  >   %r = insertelement <4 x float> %b, float %x, i32 1
  >   %y = extractelement <4 x float> %b, i32 2
  >   %s = insertelement <4 x float> %r, float %y, i32 3
  >   ret <4 x float> %s
  > }
  > define <2 x i64> @by_logic(<2 x i64> %a, <2 x i64> %b) {
  >   %x = xor <2 x i64> %a, %b
  >   %m = and <2 x i64> %x, <i64 0, i64 -1>
  >   %r = xor <2 x i64> %m, %a
  >   ret <2 x i64> %r
  > }
  > define void @in_memory(ptr %out, ptr %in) {
  >   %a = load <4 x i32>, ptr %in
  >   %r = shufflevector <4 x i32> %a, <4 x i32> poison, <2 x i32> <i32 3, i32 1>
  >   store <2 x i32> %r, ptr %out
  >   ret void
  > }
  > define <4 x i32> @sum(<4 x i32> %a, <4 x i32> %b) {
  >   %r = add <4 x i32> %a, %b
  >   ret <4 x i32> %r
  > }
  > END
  $ cat >code.s <<'END'
  > best: unpcklps %xmm1, %xmm0
  >   ret
  > "by *elements*": shufps $0x88, %xmm1, %xmm1
  >   unpcklps %xmm1, %xmm1
  >   movaps %xmm1, %xmm0
  >   ret
  > by_logic: pxor %xmm0, %xmm1
  >   psrldq $8, %xmm1
  >   pslldq $8, %xmm1
  >   pxor %xmm1, %xmm0
  >   ret
  > in_memory: movdqu (%rsi), %xmm0
  >   pshufd $7, %xmm0, %xmm0
  >   movq %xmm0, (%rdi)
  >   ret
  > sum: paddd %xmm1, %xmm0
  >   ret
  > END
  $ fields() { python3 -c 'import json, sys
  > for line in sys.stdin: print(*(json.loads(line).get(key) for key in sys.argv[1:]))' "$@"; }
  $ vshuf-verify audit source.ll code.s --isa sse4.1 --json | fields function verdict mask cost best
  best proved 0,4,1,5 1 1
  by *elements* proved 0,0,2,2 2 1
  by_logic proved 0,3 4 1
  in_memory proved 3,1,u,u 3 2
  sum proved None 1 1

Several outputs are compared too.

  $ cat >two.ll <<'END'
  > define void @split(<4 x float> %a, <4 x float> %b, ptr %even, ptr %odd) {
  >   %e = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  >   %o = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  >   store <4 x float> %e, ptr %even, align 4
  >   store <4 x float> %o, ptr %odd, align 4
  >   ret void
  > }
  > END
  $ cat >two.s <<'END'
  > split: vunpcklps %xmm1, %xmm0, %xmm2
  >   vunpckhps %xmm1, %xmm0, %xmm3
  >   vunpcklps %xmm3, %xmm2, %xmm0
  >   vunpckhps %xmm3, %xmm2, %xmm1
  >   vmovups %xmm0, (%rdi)
  >   vmovups %xmm1, (%rsi)
  >   ret
  > END
  $ vshuf-verify audit two.ll two.s --isa avx | grep '^# f'
  # function split: cost 6 can be 4 for 32 bytes in 2 outputs

The report has the biggest saving first, and is itself code that verifies.

  $ vshuf-verify audit source.ll code.s --isa sse4.1 >better.s; grep '^# [Ff]' better.s
  # function by_logic: cost 4 can be 1, which is minimal, for v2i64 0,3
  # function by *elements*: cost 2 can be 1, which is minimal, for v4f32 0,0,2,2
  # function in_memory: cost 3 can be 2 for v4i32 3,1,u,u
  # function sum: passed over: byte 0 of the result is computed: it is neither a byte of an input nor a constant
  # Functions: 5 (5 proved, 0 refuted). Pure shuffles: 4. Improved: 3, saving 5.
  $ vshuf-verify source.ll better.s --isa sse4.1 --json --function by_logic --function in_memory \
  >   --function 'by *elements*' | fields verdict
  proved
  proved
  proved

Markdown has all that a bug report needs.

  $ vshuf-verify audit source.ll code.s --isa sse4.1 --markdown --function 'by *elements*' | sed '/^The cost/d; /^    .text/,$d'
  ## Shuffle lowerings that can be improved at sse4.1
  
  Functions: 1 (1 proved, 0 refuted). Pure shuffles: 1. Improved: 1, saving 1.
  
  
  ### by \*elements\*
  
  cost 2 can be 1, which is minimal, for v4f32 0,0,2,2
  
  Source:
  
      define <4 x float> @"by *elements*"(i32 %unused, <4 x float> %a, <4 x float> %b) {
        %x = extractelement <4 x float> %b, i32 0 ; the low lane
        %r = insertelement <4 x float> %b, float %x, i32 1
        %y = extractelement <4 x float> %b, i32 2
        %s = insertelement <4 x float> %r, float %y, i32 3
        ret <4 x float> %s
      }
  
  Current code:
  
      shufps $0x88, %xmm1, %xmm1
      unpcklps %xmm1, %xmm1
      movaps %xmm1, %xmm0
      ret
  
  Proved replacement:
  

A sequence that needs more alignment than the source has is not offered.

  $ sed 's/ptr %in$/ptr %in, align 4/' source.ll >unaligned.ll
  $ vshuf-verify audit unaligned.ll code.s --isa sse4.1 --json --function in_memory | fields cost best asm
  3 3 None

For a CPU, only what is faster there counts. The cycles are those that llvm-mca 22 gives: Haswell has
one port for shuffles and three for blends and logic, and Zen 3 has two for shuffles.

  $ shuffle() {
  >   echo "define <4 x float> @$1(<4 x float> %a, <4 x float> %b) {"
  >   echo "  %r = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 $2, i32 $3, i32 $4, i32 $5>"
  >   printf '  ret <4 x float> %%r\n}\n'
  > }
  $ { shuffle short 0 5 2 7; shuffle once 0 4 1 5; shuffle again 1 0 3 2; shuffle twice 3 2 1 0
  >   shuffle thrice 2 3 0 1; shuffle logic 1 0 3 2; } >cpu.ll
  $ cat >cpu.s <<'END'
  > short: vmovshdup %xmm1, %xmm1
  >   vblendps $10, %xmm1, %xmm0, %xmm0
  >   ret
  > once: vshufps $0x44, %xmm1, %xmm0, %xmm0
  >   vshufps $0xd8, %xmm0, %xmm0, %xmm0
  >   ret
  > again: vpshufd $0x1b, %xmm0, %xmm0
  >   vpshufd $0x4e, %xmm0, %xmm0
  >   ret
  > twice: vpshufd $0xb1, %xmm0, %xmm1
  >   vpshufd $0x4e, %xmm1, %xmm0
  >   ret
  > thrice: vpshufd $0xb1, %xmm0, %xmm0
  >   vpshufd $0x1b, %xmm0, %xmm0
  >   ret
  > logic: vpshufd $0xb1, %xmm0, %xmm0
  >   vpand %xmm0, %xmm0, %xmm0
  >   ret
  > END
  $ vshuf-verify audit cpu.ll cpu.s --cpu haswell --json | fields function cpu cycles best_cycles cost best pattern
  short haswell 1.0 0.3333333333333333 2 1 vmovshdup + vblendps -> vblendps
  once haswell 2.0 1.0 2 1 vshufps + vshufps -> vunpcklps
  again haswell 2.0 1.0 2 1 vpshufd + vpshufd -> vshufps
  twice haswell 2.0 1.0 2 1 vpshufd + vpshufd -> vshufps
  thrice haswell 2.0 1.0 2 1 vpshufd + vpshufd -> vshufps
  logic haswell 1.0 1.0 2 2 None
  $ vshuf-verify audit cpu.ll cpu.s --cpu znver3 --json --function once | fields cycles best_cycles cycles_exact
  1.0 0.5 True
  $ vshuf-verify audit cpu.ll cpu.s --isa avx2 --json --function logic | fields cost best cycles
  2 1 None

More instructions can be faster.

  $ cat >low.ll <<'END'
  > define <2 x i64> @low(<2 x i64> %a, ptr %p) {
  >   %x = load i64, ptr %p
  >   %r = insertelement <2 x i64> %a, i64 %x, i32 0
  >   ret <2 x i64> %r
  > }
  > END
  $ printf 'low: vpinsrq $0, (%%rdi), %%xmm0, %%xmm0\n ret\n' >low.s
  $ vshuf-verify audit low.ll low.s --cpu haswell --json | fields cycles best_cycles cost best
  1.0 0.5 1 2

Findings are grouped by pattern, and the pattern that saves most comes first.

  $ vshuf-verify audit cpu.ll cpu.s --cpu haswell >faster.s; grep '^# [Ffp]' faster.s
  # pattern vpshufd + vpshufd -> vshufps: 3 functions, saving 3.00 cycles
  # function again: 2.00 cycles can be 1.00; cost 2 can be 1, which is minimal, for v4f32 1,0,3,2
  # function twice: 2.00 cycles can be 1.00; cost 2 can be 1, which is minimal, for v4f32 3,2,1,0
  # function thrice: 2.00 cycles can be 1.00; cost 2 can be 1, which is minimal, for v4f32 2,3,0,1
  # pattern vshufps + vshufps -> vunpcklps: 1 function, saving 1.00 cycles
  # function once: 2.00 cycles can be 1.00; cost 2 can be 1, which is minimal, for v4f32 0,4,1,5
  # pattern vmovshdup + vblendps -> vblendps: 1 function, saving 0.67 cycles
  # function short: 1.00 cycles can be 0.33; cost 2 can be 1, which is minimal, for v4f32 0,5,2,7
  # Functions: 6 (6 proved, 0 refuted). Pure shuffles: 6. Improved: 5, saving 4.67 cycles on haswell.
  $ vshuf-verify cpu.ll faster.s --isa haswell --json --function short --function thrice | fields verdict
  proved
  proved

Markdown shows each pattern once, and names the compiler.

  $ cat >cc <<'END'
  > case "$*" in *--version) printf 'Some compiler:\n  release 7.1.0\n' ;; *) cat cpu.s ;; esac
  > END
  $ vshuf-verify audit cpu.ll --cpu haswell --compiler 'sh cc 2>&1 | cat' --markdown | grep -E '^(#|- |Compiler|Version)'
  ## Shuffle lowerings that can be faster on haswell
  Compiler: sh cc 2&gt;&amp;1 \| cat
  Version: release 7.1.0
  ### `vpshufd + vpshufd -> vshufps`: 3 functions, saving 3.00 cycles
  #### again
  - twice: 2.00 cycles can be 1.00; cost 2 can be 1, which is minimal, for v4f32 3,2,1,0
  - thrice: 2.00 cycles can be 1.00; cost 2 can be 1, which is minimal, for v4f32 2,3,0,1
  ### `vshufps + vshufps -> vunpcklps`: 1 function, saving 1.00 cycles
  #### once
  ### `vmovshdup + vblendps -> vblendps`: 1 function, saving 0.67 cycles
  #### short
  $ vshuf-verify audit cpu.ll --isa avx --compiler 'cat cpu.s #' --markdown --function once | grep ^Version
  Version: unknown

Old code with a form that the model lacks gets a lower bound.

  $ cat >scalar.s <<'END'
  > once: vunpcklps %xmm1, %xmm0, %xmm0
  >   vmovq %xmm0, %rax
  >   vpinsrq $0, %rax, %xmm0, %xmm0
  >   vpshufd $0xe4, %xmm0, %xmm0
  >   ret
  > END
  $ vshuf-verify audit cpu.ll scalar.s --cpu haswell --function once | grep '^# f'
  # function once: at least 2.00 cycles can be 1.00; cost 4 can be 1, which is minimal, for v4f32 0,4,1,5

The CPU must be known, and able to run the level.

  $ vshuf-verify audit cpu.ll cpu.s --cpu haswell --isa avx512
  vshuf-verify: --isa has extensions that haswell lacks; lower it or leave it out
  [2]
  $ vshuf-verify audit cpu.ll cpu.s --cpu z80 2>&1 | cut -d ';' -f 1
  vshuf-verify: no timings for CPU 'z80'

Wrong code is replaced whatever it costs.

  $ sed 's/best: unpcklps/best: unpckhps/' code.s >wrong.s
  $ vshuf-verify audit source.ll wrong.s --isa sse4.1 --function best --junit report.xml >fixed.s
  [1]
  $ grep -c 'name="best"><failure message="refuted">lane 0 should be' report.xml
  1
  $ vshuf-verify source.ll fixed.s --function best --json | fields verdict
  proved
  $ vshuf-verify audit source.ll code.s
  vshuf-verify: audit needs --isa, to know what a replacement may use
  [2]
