The example and its broken twin.

  $ cp "$SRC"/examples/verify/* "$SRC"/tests/data/verify/* . && chmod u+w *
  $ vshuf-verify blend.ll blend.s --isa sse4.1
  blend_hi: proved
  load_reversed: proved
  2 functions: 2 proved
  $ vshuf-verify blend.ll blend-broken.s
  blend_hi: REFUTED   lane 2 should be b[2], but is a[2]
    source   a0 a1 b2 b3
    code     a0 a1 a2 b3      last written at blend-broken.s:6: blendps $8, %xmm1, %xmm0
                   ^^
    inputs   a = 04030201 08070605 0c0b0a09 100f0e0d
             b = 44434241 48474645 4c4b4a49 504f4e4d
  load_reversed: REFUTED   blend-broken.s:10: pshufd faults unless p is aligned to 16 bytes, and that alignment is not guaranteed
    inputs   p = 0000200000000bfc
             [p] = 68 e4 5a 49 c2 aa f9 b6 23 ed 07 40 de 5d 05 34
  2 functions: 0 proved, 2 refuted
  [1]
  $ vshuf-verify blend.ll blend-broken.s --json --function blend_hi
  {"function": "blend_hi", "verdict": "refuted", "reason": "lane 2 should be b[2], but is a[2]", "place": "blend-broken.s:6", "instruction": "blendps $8, %xmm1, %xmm0", "counterexample": {"inputs": {"a": ["0x04030201", "0x08070605", "0x0c0b0a09", "0x100f0e0d"], "b": ["0x44434241", "0x48474645", "0x4c4b4a49", "0x504f4e4d"]}, "output": "result", "first_lane": 0, "wrong_lanes": [2], "source": ["a0", "a1", "b2", "b3"], "code": ["a0", "a1", "a2", "b3"], "expected": ["0x04030201", "0x08070605", "0x4c4b4a49", "0x504f4e4d"], "actual": ["0x04030201", "0x08070605", "0x0c0b0a09", "0x504f4e4d"]}, "symbol": "blend_hi"}
  [1]
  $ vshuf-verify blend.ll blend.s --isa ssse3 -q
  blend_hi: REFUTED   blend.s:6: blendps needs sse4.1, but --isa is ssse3
  2 functions: 1 proved, 1 refuted
  [1]

Each part of what "proved" means, with a twin that breaks it.

  $ vshuf-verify twins.ll right.s --isa avx512 -q
  24 functions: 24 proved
  $ vshuf-verify twins.ll wrong.s --isa avx512 | sed -E '/^ /d; s/(reaches|aliases) [^,(]*[^ ,(]/\1 .../; s/^((global|aligned_apart): REFUTED).*/\1/'
  unaligned: REFUTED   wrong.s:5: movaps faults unless p is aligned to 16 bytes, and that alignment is not guaranteed
  alignment_block: REFUTED   wrong.s:9: movups reads 16 bytes and so reaches ..., which the source does not make dereferenceable
  gap: REFUTED   wrong.s:15: movups reads 16 bytes and so reaches ..., which the source does not make dereferenceable
  dereferenceable: REFUTED   wrong.s:21: vmovups reads 32 bytes and so reaches ..., which the source does not make dereferenceable
  aliased: REFUTED   p[0] should be 0x00000002, but is 0x00000001, when q aliases ... (see --assume-noalias)
  reload: REFUTED   the result should be 0x00000001, but is q[0], when q aliases ... (see --assume-noalias)
  aligned_apart: REFUTED
  loaded_lane: REFUTED   wrong.s:45: mov reads 4 bytes and so reaches ..., which the source does not make dereferenceable
  either: REFUTED   wrong.s:51: mov reads 4 bytes and so reaches ..., which the source does not make dereferenceable
  restrict: REFUTED   p[0] should be 0x00000001, but is p[0]
  difference: REFUTED   q[0] should be 0x00000002, but is 0x00000003
  narrow_store: REFUTED   wrong.s:68: movaps writes 16 bytes and so reaches ..., which the source does not store to
  masked_load: REFUTED   wrong.s:73: vandps reads 16 bytes and so reaches ..., which the source does not make dereferenceable
  masked_store: REFUTED   wrong.s:78: vmovups writes 32 bytes and so reaches ..., which the source does not store to
  global: REFUTED
  extended: REFUTED   the result should be 0x00000042, but is 0xd28b6942
  flag: REFUTED   wrong.s:91: rax is not extended as zeroext or signext promises
  bit_vector: REFUTED   lane 1 should be 0xffffffff, but is 0x00000000
  hidden_pointer: REFUTED   wrong.s:99: rax does not give back the hidden return pointer
  on_stack: REFUTED   the result should be h, but is g
  indexed: REFUTED   wrong.s:112: movss reads 4 bytes and so reaches ..., outside the stack frame
  frozen: REFUTED   lane 0 should be 0, but is a[0], and no other value for the frozen bits fits every lane; the code never writes the result to xmm0: if it follows another convention, give --place
  masked_undef: REFUTED   the result should be 0, but is a
  sum: REFUTED   lane 3 should be b[3], but is junk; the code reads xmm2, which holds no argument: if it follows another convention, give --place
  24 functions: 0 proved, 24 refuted

The report does not depend on the number of threads, nor on the form of the code.

  $ vshuf-verify twins.ll wrong.s --json >one; vshuf-verify twins.ll wrong.s --json -j 3 | cmp - one
  $ as wrong.s -o wrong.o && vshuf-verify twins.ll wrong.o -q --function on_stack | head -1
  on_stack: REFUTED   the result should be h, but is g
  $ vshuf-verify twins.ll wrong.s --assume-noalias --function aliased --function reload
  aliased: proved
    assumes  noalias: the buffers are disjoint
  reload: proved
    assumes  noalias: the buffers are disjoint
  2 functions: 2 proved

The processor agrees with every verdict that it can run.

  $ vshuf-verify twins.ll right.s --native | grep -cE 'native +(agrees|skipped)'
  24
  $ vshuf-verify twins.ll wrong.s --native | grep -cE 'native +(agrees|skipped|inconclusive)'
  24
  $ vshuf-verify blend.ll blend-broken.s --native --function load_reversed | grep -c 'native   agrees: .*fault'
  1

What is not known is not a pass.

  $ echo 'sum: vsubps %xmm0, %xmm1, %xmm0; blendps $8, %xmm1, %xmm0; ret' >float.s
  $ vshuf-verify twins.ll float.s --function sum --function gap
  gap: unsupported   float.s has no function of this name
  sum: unsupported   the only differences found rest on float arithmetic, which is not interpreted
  2 functions: 0 proved, 2 unsupported
  [3]
  $ printf 'blend_hi: call *%%rax\nret\nload_reversed: cpuid\nret\n' | vshuf-verify blend.ll -
  blend_hi: unsupported   <stdin>:1: it goes to an address where no code is known to be
  load_reversed: unsupported   <stdin>:3: cpuid is not modelled
  2 functions: 0 proved, 2 unsupported
  [3]
  $ printf 'global: movaps table+16(%%rip), %%xmm0; ret\n.data\n.long 0\n.globl table\ntable: .zero 32\n' >table.s
  $ vshuf-verify twins.ll table.s --function global
  global: unsupported   table.s:1: the code defines table smaller or less aligned than the source does
  [3]

One function's timeout leaves the others their verdicts.

  $ cat >slow.ll <<'END'
  > define i64 @slow(i64 %a, i64 %b) {
  >   %p = mul i64 %a, %b
  >   %r = lshr i64 %p, 40
  >   ret i64 %r
  > }
  > define i64 @quick(i64 %a) { ret i64 %a }
  > END
  $ cat >slow.s <<'END'
  > # (a & b) * (a | b) + (a & ~b) * (~a & b)
  > slow: mov %rdi, %rax; and %rsi, %rax; mov %rdi, %rcx; or %rsi, %rcx
  >       xor %rax, %rdi; xor %rax, %rsi; imul %rcx, %rax; imul %rsi, %rdi
  >       add %rdi, %rax; shr $40, %rax; ret
  > quick: mov %rdi, %rax; ret
  > END
  $ vshuf-verify slow.ll slow.s --timeout 0.4 | sed 's/; [0-9]* /; N /'; echo "${PIPESTATUS[0]}"
  slow: timeout   undecided after 0.4 s; N random and extreme inputs agreed
  quick: proved
  2 functions: 1 proved, 1 timed out
  3

A compiler command, and the two conventions for a vector that fits no register.

  $ vshuf-verify twins.ll --isa sse2 --compiler 'llc -O2' --diagnostics | cut -d: -f1-6
  $ vshuf-verify blend.ll --compiler 'llc | sed s/retq/ud2/' --diagnostics
  blend.ll:3: error: blend_hi: refuted: ud2 is reached, and aborts the program
  blend.ll:8: error: load_reversed: refuted: ud2 is reached, and aborts the program
  [1]
  $ vshuf-verify blend.ll --compiler 'echo no such target >&2; exit 4'
  vshuf-verify: blend.ll: the compiler `echo no such target >&2; exit 4` failed with status 4:
  no such target
  [2]
  $ echo 'movaps 40(%rsp), %xmm0; movaps 56(%rsp), %xmm1; movaps %xmm0, (%rdi); movaps %xmm1, 16(%rdi); mov %rdi, %rax' >gcc.s
  $ vshuf-verify --mask 8,9,10,11,12,13,14,15 --type v8f32 gcc.s --isa sse2 --abi gcc
  f: proved
  $ vshuf-verify --mask 8,9,10,11,12,13,14,15 --type v8f32 gcc.s --isa sse2 >/dev/null
  [1]

Masks and shapes need no source file.

  $ vshuf-verify --mask 0,1,6,u blend.s --function blend_hi
  vshuf-verify: taking the mask as v4f32; --type chooses another
  blend_hi: proved
  $ cat >transpose.s <<'END'
  > movups (%rdi), %xmm0
  > movups 16(%rdi), %xmm1
  > movaps %xmm0, %xmm2
  > unpcklps %xmm1, %xmm0
  > unpckhps %xmm1, %xmm2
  > movups %xmm0, (%rsi)
  > movups %xmm2, 16(%rsi)
  > END
  $ vshuf-verify --transpose 2x4 --type f32 transpose.s
  f: proved
    assumes  noalias: the buffers are disjoint
  $ vshuf-verify --interleave 2 --type v4f32 transpose.s --json
  {"function": "f", "verdict": "proved", "assumptions": ["noalias: the buffers are disjoint"], "symbol": "f"}
  $ vshuf-verify --deinterleave 2 --type v4f32 transpose.s | head -5
  f: REFUTED   out[1] should be in[2], but is in[4]
    out[0..7]
    source   in0 in2 in4 in6 in1 in3 in5 in7
    code     in0 in4 in1 in5 in2 in6 in3 in7      last written at transpose.s:6: movups %xmm0, (%rsi)
                 ^^^ ^^^ ^^^ ^^^ ^^^ ^^^

Bad usage.

  $ vshuf-verify blend.ll
  vshuf-verify: blend.ll: there is no code for it; name its assembly or object after it, or give --compiler
  [2]
  $ vshuf-verify blend.ll blend.s --function blend_lo
  vshuf-verify: the source has no function blend_lo; without --function, all are listed
  [2]
  $ vshuf-verify --mask 0,1,2 --type v4f32 blend.s
  vshuf-verify: mask has 3 lanes, but v4f32 has 4
  [2]
  $ vshuf-verify --mask 0,1,2,3 --type v4f32 blend.s
  vshuf-verify: blend.s: there are 2 functions (blend_hi, load_reversed); choose one with --function
  [2]
  $ vshuf-verify blend.ll blend.s --compiler llc
  vshuf-verify: blend.s is code, but --compiler and lit take only sources
  [2]
  $ vshuf-verify blend.s blend-broken.s
  vshuf-verify: blend.s: there is no source for it; name its IR or C first, or give --mask, --transpose or --signature
  vshuf-verify: blend-broken.s: there is no source for it; name its IR or C first, or give --mask, --transpose or --signature
  [2]
  $ { echo blend_hi:; yes nop | head -50000; echo ret; } | vshuf-verify blend.ll - --function blend_hi
  blend_hi: unsupported   it has more than 50000 instructions, the limit; split it
  [2]
  $ vshuf-verify blend.ll blend.s --abi msvc
  vshuf-verify: --abi takes llvm or gcc, not 'msvc'
  [2]
  $ : >empty.s; vshuf-verify blend.ll empty.s
  vshuf-verify: empty.s: there is no code in it
  [2]
  $ vshuf-verify blend.ll blend.s >/dev/full
  vshuf-verify: cannot write the output: No space left on device
  [2]
