A fragment for a JIT's registers, which leaves its inputs as they are.

  $ jit=(--place a=xmm3 --place b=xmm5 --place result=xmm9 --scratch xmm15)
  $ vshuf-synth 3,2,5,4 --type v4f32 --fragment "${jit[@]}"
  # v4f32 3,2,5,4 at sse2 --place a=xmm3 --place b=xmm5 --place result=xmm9 --scratch xmm15 --fragment
  # assumed: --isa sse2
  # cost 1, lower bound 1: minimal among whole-lane moves; proved correct
      movaps      %xmm3, %xmm9                        # a0 a1 a2 a3
      shufps      $0x1b, %xmm5, %xmm9                 # a3 a2 b1 b0
  $ vshuf-synth 3,2,5,4 --type v4f32 --fragment --place 'b=[rsp+24]' --place 'result=[rdi+8]'
  # v4f32 3,2,5,4 at sse2 --place 'b=[rsp+24]' --place 'result=[rdi+8]' --fragment
  # assumed: --isa sse2
  # cost 1, lower bound 1: minimal among whole-lane moves; proved correct
  # not counted: 1 move, for values that are passed in memory
      shufps      $0x1b, 24(%rsp), %xmm0              # a3 a2 b1 b0
      movups      %xmm0, 8(%rdi)
  $ vshuf-synth 3,2,5,4 --type v4f32 "${jit[@]}" --json | grep -o '"placement": *"[^"]*"\|"c":'
  "placement": "--place a=xmm3 --place b=xmm5 --place result=xmm9 --scratch xmm15"

The printed text is proved too, in both syntaxes. `again` takes the problem as each tool
spells it, then the options that they share.

  $ again() {
  >     for syntax in att intel; do
  >         vshuf-synth $1 "${@:3}" --emit $syntax >k.s &&
  >             vshuf-verify $2 k.s "${@:3}" | head -n 1
  >     done | uniq
  > }
  $ bytes=1,17,3,3,30,9,8,7,22,5,4,19,2,1,0,31
  $ again "$bytes --fragment" "--mask $bytes" --type v16i8 --isa ssse3 "${jit[@]}"
  f: proved
  $ again "transpose 4x4 --fragment" "--transpose 4x4" --type f32 --isa sse2 --place in=rax --place out=rbx --scratch xmm8-xmm13
  f: proved

Without xmm0 there is no blendv, and without a mask register no write mask. Without a general
register, a write mask comes from memory.

  $ blend=0,17,18,3,4,5,22,7,24,9,10,27,12,29,30,15
  $ vshuf-synth $blend --type v16i8 --isa sse4.1 --fragment "${jit[@]}" | grep -c blendv
  0
  [1]
  $ for scratch in xmm15 k3 k3,r10; do
  >     vshuf-synth 1,0,z,2,5,4,7,z,9,z,11,10,13,12,15,z --type v16i32 --isa avx512f --fragment --scratch $scratch | awk '/^    v|^    [km]/ { print $1 }' | xargs
  > done
  vpshufd vpsllvd
  kmovw vpshufd
  mov kmovw vpshufd

With too few registers, a function borrows one, and a fragment fails.

  $ again $bytes "--mask $bytes" --type v16i8 --isa ssse3 --scratch none
  f: proved
  $ grep -c 'rsp' k.s
  2
  $ vshuf-synth $bytes --type v16i8 --isa ssse3 --scratch none --fragment
  vshuf-synth: no sequence that was found fits: too few vector registers may change; add to --scratch
  [3]

A constant takes no register where it can be an operand.

  $ vshuf-synth 0,z,2,3,4,5,6,z --type v8i16 --fragment --scratch none | awk '/^    [a-z]/ { print $1 }'
  pand

Logic has its variables' names.

  $ vshuf-synth logic 'x & ~y' --isa avx --fragment --place x=xmm7 --place 'y=[rsi]' --place result=xmm7 | tail -n 2
      vmovdqu     (%rsi), %xmm0                       # y
      vpandn      %xmm7, %xmm0, %xmm7                 # x & ~y

Other targets have their conventions, symbols and sections.

  $ vshuf-synth 0,5,z,3 --type v4f32 --target x86_64-pc-windows-msvc
  # v4f32 0,5,z,3 at sse2 --target x86_64-pc-windows-msvc
  # assumed: --isa sse2
  # cost 3, lower bound 3: minimal among whole-lane moves; proved correct
  .text
  .globl f
  .def f; .scl 2; .type 32; .endef
  .p2align 4
  f:
      movss       4(%rdx), %xmm0                      # b1 z z z
      shufps      $0xc4, (%rcx), %xmm0                # b1 z a0 a3
      shufps      $0xd2, %xmm0, %xmm0                 # a0 b1 z a3
      ret
  $ vshuf-synth 0,z,2,3,4,5,6,z --type v8i16 --target x86_64-apple-darwin
  # v8i16 0,z,2,3,4,5,6,z at sse2 --target x86_64-apple-darwin
  # assumed: --isa sse2
  # cost 2, lower bound 2: minimal among whole-lane moves; proved correct
  .text
  .globl _f
  .p2align 4
  _f:
      pand        Lf_0(%rip), %xmm0                   # a0 z a2 a3 a4 a5 a6 z
      ret
  .section __TEXT,__const
  .balign 16
  Lf_0:
      .short 0xffff, 0, 0xffff, 0xffff, 0xffff, 0xffff, 0xffff, 0
  $ vshuf-synth 0,z,2,3,4,5,6,z --type v8i16 --target i686-pc-windows-msvc
  # v8i16 0,z,2,3,4,5,6,z at sse2 --target i686-pc-windows-msvc
  # assumed: --isa sse2
  # cost 2, lower bound 2: minimal among whole-lane moves; proved correct
  .text
  .globl _f
  .def _f; .scl 2; .type 32; .endef
  .p2align 4
  _f:
      pand        Lf_0, %xmm0                         # a0 z a2 a3 a4 a5 a6 z
      ret
  .section .rdata,"dr"
  .balign 16
  Lf_0:
      .short 0xffff, 0, 0xffff, 0xffff, 0xffff, 0xffff, 0xffff, 0
  $ for target in x86_64-pc-windows-msvc x86_64-apple-darwin i686-linux-gnu i686-pc-windows-msvc; do
  >     again $bytes "--mask $bytes" --type v16i8 --isa ssse3 --target $target
  >     again "transpose 8x8" "--transpose 8x8" --type f32 --isa avx --target $target
  > done | uniq -c | xargs
  8 f: proved

Windows decorates the names of its other conventions as clang does, so the text tells which it follows.

  $ for call in x86_64:vectorcall i686:vectorcall i686:stdcall i686:fastcall; do
  >     for problem in 'mask 3,2,5,4 --type v4f32' 'transpose 4x4 --type f32'; do
  >         vshuf-synth $problem --target ${call%:*}-pc-windows-msvc --convention ${call#*:} >k.s
  >         echo $(grep ':$\| ret' k.s) $(vshuf-verify --$problem k.s --target ${call%:*}-pc-windows-msvc | head -n 1)
  >     done
  > done
  f@@32: ret f: proved
  f@@16: ret f: proved
  f@@32: ret f: proved
  f@@8: ret f: proved
  _f@32: ret f: proved
  _f@8: ret $8 f: proved
  @f@32: ret f: proved
  @f@8: ret f: proved
  $ again $bytes "--mask $bytes" --type v16i8 --isa ssse3 --convention ms_abi
  f: proved
  $ vshuf-synth 3,2,5,4 --convention vectorcall
  vshuf-synth: the convention vectorcall is not modelled on x86-64
  [3]

Win64's saved registers are put back.

  $ vshuf-synth transpose 8x8 --type f32 --isa avx --target x86_64-pc-windows-msvc | grep -c 'xmm6.*rsp\|rsp.*xmm6'
  2

The assembler turns the notes on a frame into unwind data.

  $ for problem in '8x8 --type i16 --isa sse2' '8x8 --type f32 --isa avx --emit intel'; do
  >     vshuf-synth transpose $problem --target x86_64-pc-windows-msvc | tee k.s | grep -E 'rsp|rbp' | grep -v '#\|^.seh' | head -n 4
  >     llvm-mc -triple x86_64-pc-windows-msvc -filetype=obj k.s -o k.obj
  >     llvm-readobj --unwind k.obj | grep -oE '(ALLOC|SAVE|PUSH|SET)_.*'
  > done
      sub         $56, %rsp
      movdqa      %xmm6, (%rsp)
      movdqa      %xmm7, 16(%rsp)
      movdqa      %xmm8, 32(%rsp)
  SAVE_XMM128 reg=XMM8, offset=0x20
  SAVE_XMM128 reg=XMM7, offset=0x10
  SAVE_XMM128 reg=XMM6, offset=0x0
  ALLOC_SMALL size=56
      push        rbp
      mov         rbp, rsp
      and         rsp, -32
      sub         rsp, 96
  SET_FPREG reg=RBP, offset=0x0
  PUSH_NONVOL reg=RBP

Mistakes.

  $ vshuf-synth 3,2,5,4 --place c=xmm3
  vshuf-synth: --place 'c=xmm3': no function has a value c; they are arg0, arg1, ... by position, and result
  [2]
  $ vshuf-synth 3,2,5,4 --place a=xmm1
  vshuf-synth: --place puts a where the convention has b; give b a --place too
  [2]
  $ vshuf-synth 3,2,5,4 --place a=xmm17 --isa avx2
  vshuf-synth: --place: the level cannot name xmm17; use --isa avx512
  [2]
  $ vshuf-synth 3,2,5,4 --place a=rax:rdx
  vshuf-synth: synthesis needs each vector whole in one vector register, or in memory
  [3]
  $ vshuf-synth 3,2,5,4 --fragment --emit c
  vshuf-synth: C leaves registers to the compiler; drop --target, --convention, --place, --scratch and --fragment
  [2]
