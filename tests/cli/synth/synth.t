An answer is a whole assembly file, with the lanes of each line.

  $ vshuf-synth 0,4,1,5
  # v4f32 0,4,1,5 at sse2
  # assumed: --type v4f32 --isa sse2
  # cost 1, lower bound 1: minimal among whole-lane moves; proved correct
  .text
  .globl f
  .type f, @function
  .p2align 4
  f:
      unpcklps    %xmm1, %xmm0                        # a0 b0 a1 b1
      ret
  .size f, .-f
  .section .note.GNU-stack,"",@progbits

Options stand on either side of the command, and a mask may be unquoted or start with -1.

  $ fields() { python3 -c 'import json, sys
  > for line in sys.stdin: print(*(json.loads(line)[key] for key in sys.argv[1:]))' "$@"; }
  $ vshuf-synth --isa sse4.1 mask 0 1 2 Z --json | fields type mask isa cost lower_bound minimal
  v4f32 0,1,2,z sse4.1 1 1 True
  $ vshuf-synth -1,5,2,7 --type '<4 x i32>' --isa avx2 --json | fields type mask isa cost
  v4i32 u,5,2,7 avx2 1
  $ vshuf-synth 7,6,5,4,3,2,1,0 --isa ssse3 | sed -n 1,2p
  # v8i16 7,6,5,4,3,2,1,0 at ssse3
  # assumed: --type v8i16
  $ vshuf-synth 7,6,5,4,3,2,1,0 --type f64x8 | sed -n 1,2p
  # v8f64 7,6,5,4,3,2,1,0 at avx512f
  # assumed: --isa avx512f

Each kind of output is proved against the mask from its text; a different mask is refuted.

  $ check() {
  >   vshuf-synth $2 --type $1 --isa $3 --emit $4 >out || return
  >   case $4 in
  >     c*) gcc -O2 -Wall -Wextra -Werror $(sed -n 's|^// Compile with||p' out) -S -o out.s -x c out;;
  >     *) cp out out.s;;
  >   esac && vshuf-verify --mask ${5:-$2} --type $1 --isa $3 out.s --json | fields verdict; }
  $ check v8f32 8,z,1,2,15,u,5,6 avx intel
  proved
  $ check v8f32 8,z,1,2,15,u,5,6 avx c
  proved
  $ check v8f32 8,z,1,2,15,u,5,6 avx att 8,z,1,2,15,u,6,5
  refuted
  $ check v16i16 3,17,z,9,30,2,2,u,8,25,1,0,z,15,16,4 avx512 c
  proved
  $ check v8i16 0,1,2,3,4,13,6,7 sse2 c-asm
  proved

With SSE alone, llc passes integer vectors as scalars.

  $ check v4i32 5,0,3,6 sse att
  proved
  $ check v2i64 3,0 sse att
  proved

The user can rule instructions and constants out, hoist constants, or keep an input in memory.

  $ reverse=15,14,13,12,11,10,9,8,7,6,5,4,3,2,1,0
  $ vshuf-synth $reverse --isa ssse3 --json | fields cost
  2
  $ vshuf-synth $reverse --isa ssse3 --free-constants --json | fields cost rules
  1 --free-constants
  $ vshuf-synth $reverse --isa ssse3 --no-constants --timeout 0.05 | grep -c '%rip'
  0
  [1]
  $ vshuf-synth 0,4,1,5 --exclude unpcklps,VPUNPCKLDQ | grep -c '^ *\(unpcklps\|punpckldq\)'
  0
  [1]
  $ vshuf-synth 3,3,3,3,3,3,3,3 --isa avx --memory a | grep -o 'vbroadcastss.*%ymm0'
  vbroadcastss 12(%rdi), %ymm0
  $ vshuf-synth 1,0,3,2,5,4,7,6 --type v8bf16 --isa xop --json | fields type cost
  v8bf16 1

The second engine agrees, and certifies.

  $ vshuf-synth 0,5,2,7 --engine z3 --json | fields cost minimal
  2 True
  $ vshuf-synth 0,5,2,7 --emit-smt2 query.smt2 --json | fields cost certified && grep -c check-sat query.smt2
  2 True
  1
  $ vshuf-synth 0,5,2,7 --native | grep -o 'native: agrees'
  native: agrees
  $ vshuf-synth 0,5,2,7 --cost latency --cpu skylake --json | fields cpu latency
  skylake 1

A batch keeps its order and its names past a bad line, and is one file.

  $ printf '# masks\r\nv4f32 1,0,3,2\r\n\r\nv4f32 0,1,2\r\nv8i32 0,8,1,9,4,12,5,13 # unpack\r\n' >masks
  $ vshuf-synth batch masks -j2 --json 2>errors | fields function line type isa cost; cat errors
  f0 2 v4f32 sse2 1
  f2 5 v8i32 avx2 1
  vshuf-synth: masks:4: mask has 3 lanes, but v4f32 has 4
  $ vshuf-synth batch masks --isa avx2 >all.s 2>/dev/null
  [2]
  $ vshuf-verify --mask 0,8,1,9,4,12,5,13 --type v8i32 --function f2 all.s --json | fields verdict
  proved
  $ vshuf-synth batch - </dev/null
  vshuf-synth: <stdin> has no masks; write one a line, as in: v4f32 0,5,u,3
  [2]

Networks and logic.

  $ vshuf-synth transpose 3x3 --type f32 --isa sse2 --emit c >net.c && gcc -O2 -Wall -Werror -S net.c
  $ vshuf-verify --transpose 3x3 --type f32 net.s --json | fields verdict
  proved
  $ vshuf-synth transpose 16x16 --type i8 --isa sse2 >net.s
  $ vshuf-verify --transpose 16x16 --type i8 net.s --json | fields verdict
  proved
  $ vshuf-synth network 0,4,1,5 2,10,3,11 --json | fields mask inputs cost
  0,4,1,5;2,10,3,11 3 2
  $ vshuf-synth logic 'x & m | y & ~m' --isa xop --json | fields variables cost
  ['m', 'x', 'y'] 1

Bad usage names its cause and the way out.

  $ vshuf-synth 0,1,2 --type v4f32
  vshuf-synth: mask has 3 lanes, but v4f32 has 4
  [2]
  $ vshuf-synth network 0,1,2,3 --type v4f64 --isa sse4.1
  vshuf-synth: v4f64 needs 256-bit registers, but those of sse4.1 have 128 bits; use --isa avx or a narrower type
  [2]
  $ vshuf-synth 1,0 --type v2f64 --isa sse
  vshuf-synth: v2f64 cannot be returned with sse alone; use --isa sse2
  [2]
  $ vshuf-synth 0,1,2,3 --emit rust
  vshuf-synth: --emit takes att, intel, c or c-asm, not 'rust'
  [2]
  $ vshuf-synth 0,1,2,3 --exclude shufsp
  vshuf-synth: --exclude: 'shufsp' is no instruction; `vshuf-emu list` names them
  [2]
  $ vshuf-synth 0,1,2,3 --name 'f; g'
  vshuf-synth: --name: a function's name is letters, digits and _, and does not start with a digit
  [2]
  $ vshuf-synth transpose 4x4 --certify
  vshuf-synth: --certify is for mask and batch
  [2]
  $ vshuf-synth tranpose 4x4
  vshuf-synth: 'tranpose' is neither a command nor a mask; see --help
  [2]
  $ vshuf-synth
  vshuf-synth: give a mask, such as 0,5,u,3, or a command; see --help
  [2]
  $ vshuf-synth 0,1,2,3 >/dev/full
  vshuf-synth: cannot write the output: No space left on device
  [2]
