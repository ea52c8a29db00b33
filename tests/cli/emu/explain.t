Each step's lanes, then the equivalent mask.

  $ vshuf-emu explain -e 'unpcklps %xmm1, %xmm0; shufps $0x4e, %xmm0, %xmm0' | grep .
  32-bit lanes, lowest first; a = xmm0, b = xmm1
  unpcklps %xmm1, %xmm0        xmm0 = a0 b0 a1 b1
  shufps $0x4e, %xmm0, %xmm0   xmm0 = a1 b1 a0 b0
  xmm0 is the v4f32 mask 1,5,0,4
    shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 1, i32 5, i32 0, i32 4>
    vshuf-synth 1,5,0,4 --type v4f32

Lanes are as narrow as the code needs, and are followed through general registers and the stack.

  $ vshuf-emu explain -e 'pextrw eax, xmm1, 3; push rax; pinsrw xmm0, [rsp], 0; pop rax; pslldq xmm0, 2' | grep mask
  xmm0 is the v8i16 mask z,11,1,2,3,4,5,6

Two inputs and zeros take two shuffles.

  $ vshuf-emu explain -e 'insertps xmm0, xmm1, 0x98' | tail -4
  xmm0 is the v4f32 mask 0,6,2,z
    %t = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 6, i32 2, i32 poison>
    shufflevector <4 x float> %t, <4 x float> zeroinitializer, <4 x i32> <i32 0, i32 1, i32 2, i32 4>
    vshuf-synth 0,6,2,z --type v4f32

Controls come from the constant pool, or from --set. Without them there is no mask.

  $ printf 'f: pshufb .Lc(%%rip), %%xmm0\nret\n.section .rodata\n.p2align 4\n.Lc: .long 0x07060504, -1, 0x03020100, 0x0f0e0d0c\n' >pool.s
  $ vshuf-emu explain pool.s | grep mask
  xmm0 is the v4i32 mask 1,z,0,3
  $ vshuf-emu explain -e 'vblendmpd ymm0{k1}, ymm0, ymm1' --set k1=6 --json | grep -o '"type.*", '
  "type": "v4f64", "mask": "0,5,6,3",
  $ vshuf-emu explain -e 'vblendmpd ymm0{k1}, ymm0, ymm1' | tail -1
  ymm0 is no shuffle of 64-bit lanes
  $ vshuf-emu explain -e 'psrldq xmm0, 1' --type i32 | sed -n 3p
  psrldq xmm0, 1   xmm0 = * * * *
  $ vshuf-emu explain -e 'addss xmm0, xmm1; shufps xmm0, xmm1, 0x41' | tail -2
  xmm0 is no shuffle of 32-bit lanes
    the lanes that are copies follow the mask 1,u,4,5

What is stored is the result.

  $ vshuf-emu explain -e 'movups xmm0, [rdi]; movups xmm1, [rdi+16]; movaps xmm2, xmm0; unpcklps xmm0, xmm1
  >   unpckhps xmm2, xmm1; movups [rsi], xmm0; movups [rsi+16], xmm2' | grep 'first\|mask'
  32-bit lanes, lowest first; a = [rdi], b = [rdi+16]
  [rsi] is the v4f32 mask 0,4,1,5
  [rsi+16] is the v4f32 mask 2,6,3,7

The manual's picture is current (`make update-docs` redraws it), and code stays text in a picture.

  $ vshuf-emu explain "$SRC/docs/lanes.s" --svg lanes.svg >/dev/null && cmp lanes.svg "$SRC/docs/lanes.svg"
  $ vshuf-emu explain -e 'pshufd $1<<2&255, %xmm0, %xmm0' --svg - | grep -o '>pshufd.*'
  >pshufd $1&lt;&lt;2&amp;255, %xmm0, %xmm0</text>

A line starts at the operand that the instruction read, though the other holds the same lanes.

  $ vshuf-emu explain -e 'movaps xmm1, xmm0; blendps xmm0, xmm1, 15' --svg - | grep -o '<path d="M[0-9]* 250' | head -1
  <path d="M224 250
