Moves that experts use. Each limit is the cost of a sequence written by hand.

  $ within() { vshuf-synth "${@:2}" --json | python3 -c 'import json, re, sys
  > answer = json.load(sys.stdin)
  > tricks = sorted(set(re.findall(r"pmul\w+|pmadd\w+|kxnor|vpmov.2m|vptestm|psign|blendv", answer["asm"])))
  > print(answer["cost"] <= int(sys.argv[1]), *tricks)' $1; }
  $ within 2 z,0,2,3,4,5,z,6,z,8,10,11,z,z,z,14 --isa sse2
  True pmullw
  $ within 2 1,z,z,z,5,z,7,z,z,z,11,z,13,z,z,z --isa sse2
  True pmulhuw
  $ within 2 z,0,1,2,3,z,z,z,z,z,z,8,9,10,11,z --isa sse2
  True pmuludq
  $ within 2 1,u,z,z,4,u,7,u --isa sse2
  True pmaddwd
  $ within 4 0,2,4,6,8,10,12,14 --isa sse2
  True pmaddwd
  $ within 3 5,17,12,3,20,9,0,23,14,25,2,7,28,11,30,1 --isa avx
  True blendv
  $ within 3 5,z,7,0,2,z,1,4 --type v8i32 --isa avx2
  True psign
  $ within 3 5,z,31,0,10,z,17,12,22,3,z,28,9,19,1,14 --type v16i32 --isa avx512
  True vpmovd2m
  $ within 3 77,66,73,79,64,70,75,68,$(seq -s, 8 63) --isa avx512
  True kxnor
  $ within 2 5,z,15,0,10,z,1,12 --type v8i32 --isa avx512
  True

Bytes that keep their half of a word are blended from two shuffles of words. llc 22 takes 12.

  $ within 12 16,z,z,19,30,11,8,9,22,7,24,z,4,5,z,1 --isa sse2
  True

Of two sequences of one cost, the faster wins. A load counts once: llvm-mca gives vinsertf128 from
memory 7 cycles.

  $ vshuf-synth 7,6,9,15,2,5,12,7 --type v8i32 --isa avx512 | grep -o 'vperm[a-z2]*'
  vpermt2d
  $ vshuf-synth 0,1,2,3,8,9,10,11 --isa avx2 --cpu skylake --memory b | grep latency
  # on skylake: latency 7, throughput 0.50 cycles

No timeout is too short for an answer.

  $ within 9 $(seq -s, 2 3 125),$(seq -s, 0 3 63) --isa avx512 --timeout 0.001
  True
  $ within 20 8,4,16,7,31,28,30,24,13,6,31,1,24,27,0,28 --isa sse2 --timeout 0.001
  True

A result may be longer or shorter than the operands, and they may be narrower than a register.

  $ code() { vshuf-synth "$@" | grep '^# v\|^# cost\|^    [a-z]' | sed 's/  *# .*//'; }
  $ cat > widen.ll <<'EOF'
  > define <8 x float> @f(<4 x float> %a, <4 x float> %b) {
  >   %r = shufflevector <4 x float> %a, <4 x float> %b, <8 x i32> <i32 4, i32 5, i32 6, i32 7, i32 0, i32 1, i32 2, i32 3>
  >   ret <8 x float> %r
  > }
  > EOF
  $ code "$(grep shufflevector widen.ll)"
  # v4f32:v8f32 4,5,6,7,0,1,2,3 at avx
  # cost 1, lower bound 1: minimal among whole-lane moves; proved correct
      vinsertf128 $1, %xmm0, %ymm1, %ymm0
      ret
  $ code 15,9,12,11 --type v8f32:v4f32 --isa avx2
  # v8f32:v4f32 15,9,12,11 at avx2
  # cost 2, lower bound 2: minimal among whole-lane moves; proved correct
      vmovaps     .Lf_0(%rip), %ymm2
      vpermps     %ymm1, %ymm2, %ymm0
      vzeroupper
      ret
  $ code 0,4,1,5 --type v4i16
  # v4i16 0,4,1,5 at sse2
  # cost 1, lower bound 1: minimal among whole-lane moves; proved correct
      punpcklwd   %xmm1, %xmm0
      ret
  $ code 2,0,4 --type v3f32
  # v3f32 2,0,4 at sse2
  # cost 1, lower bound 1: minimal among whole-lane moves; proved correct
      shufps      $0x12, %xmm1, %xmm0
      ret

A type that is wider than the level takes several registers. The IR is an independent statement of
the same function.

  $ vshuf-synth 4,5,6,7,0,1,2,3 --type v4f32:v8f32 --isa sse2 | vshuf-verify widen.ll - --isa sse2 | grep -o '^f: [a-zA-Z]*'
  f: proved
  $ code 0,8,1,9,2,10,3,11 --type v8f32 --isa sse2
  # v8f32 0,8,1,9,2,10,3,11 at sse2
  # cost 2, lower bound 2: minimal among whole-lane moves; proved correct
      movaps      %xmm0, %xmm1
      unpcklps    %xmm2, %xmm0
      unpckhps    %xmm2, %xmm1
      ret
  $ vshuf-synth 0,8,1,9,2,10,3,11 --type v8f32 --isa sse2 --certify
  vshuf-synth: --certify needs operands and a result that each fill one register of the level
  [2]

llc passes an odd vector that fits no register as scalars, and those on the stack are refused.

  $ vshuf-synth 1,7,3,10,11,2 --type v6f32 --isa sse2
  vshuf-synth: b is passed lane by lane on the stack; widen it to a power of two
  [3]

Constant lanes come by an unpack with a vector of them, or by an OR.

  $ code 0,=1.0,1,=1.0 --type v4f32
  # v4f32 0,=0x3f800000,1,=0x3f800000 at sse2
  # cost 2, lower bound 2: minimal among whole-lane moves; proved correct
      movaps      .Lf_0(%rip), %xmm1
      unpcklps    %xmm1, %xmm0
      ret
  $ code 2,1,0,=255,6,5,4,=255,10,9,8,=255,14,13,12,=255 --isa ssse3
  # v16i8 2,1,0,=0xff,6,5,4,=0xff,10,9,8,=0xff,14,13,12,=0xff at ssse3
  # cost 4, lower bound 2: not proved minimal; proved correct
      pshufb      .Lf_0(%rip), %xmm0
      por         .Lf_1(%rip), %xmm0
      ret
  $ code 0,1,2,=-1 --type v4i32 --isa sse4.1 --no-constants
  # v4i32 0,1,2,=0xffffffff at sse4.1 --no-constants
  # cost 2, lower bound 2: minimal among whole-lane moves; proved correct
      pcmpeqd     %xmm1, %xmm1
      pblendw     $0xc0, %xmm1, %xmm0
      ret
  $ vshuf-synth 0,1,2,=7 --type v4i32 --no-constants
  vshuf-synth: under --no-constants, a constant lane must be zero or all ones
  [3]
  $ vshuf-synth 0,1,2,=7 --type v4i32 --engine z3
  vshuf-synth: the Z3 engine knows no constant lane but zero; do without --engine z3 and --certify
  [3]

The verifier takes the same masks, and tells one constant or one lane from another.

  $ vshuf-synth 0,=7,5 --type v4i32:v3i32 > filled.s
  $ for mask in 0,=7,5 0,=6,5 0,=7,4; do
  >   vshuf-verify --mask $mask --type v4i32:v3i32 filled.s | grep -o '^f: [a-zA-Z]*'
  > done
  f: proved
  f: REFUTED
  f: REFUTED
