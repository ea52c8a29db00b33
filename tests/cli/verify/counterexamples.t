A 4x4 transpose with strides, and twins: one with a wrong lane, one that is wrong on rare data at a large stride, and one that stores too much.

  $ cat >t.s <<'END'
  > .macro transpose row=3
  >   xor %r8d, %r8d
  > 1: movzbl (%rdx,%r8), %eax
  >   mov %al, (%rdi)
  >   lea (%rdx,%r8), %r9
  >   movzbl (%r9,%rcx), %eax
  >   mov %al, 1(%rdi)
  >   movzbl (%r9,%rcx,2), %eax
  >   mov %al, 2(%rdi)
  >   imul $\row, %rcx, %rax
  >   movzbl (%r9,%rax), %eax
  >   mov %al, 3(%rdi)
  >   add %rsi, %rdi
  >   inc %r8d
  >   cmp $4, %r8d
  >   jne 1b
  > .endm
  > .globl right, wrong, rare, stray
  > right: transpose
  >   ret
  > wrong: transpose 2
  >   ret
  > rare: transpose
  >   sub %rsi, %rdi
  >   cmpl $0x12345678, (%rdx,%rcx)
  >   jne 2f
  >   cmp $1000, %rsi
  >   jle 2f
  >   notb 1(%rdi)
  > 2: ret
  > stray: transpose
  >   sub %rsi, %rdi
  >   movb $0, 4(%rdi)
  >   ret
  > END
  $ as t.s -o t.o
  $ check() {
  >   vshuf-verify t.o t.o --function "right=$1" --signature 'void(ptr dst, i64 dst_stride, ptr src, i64 src_stride)' \
  >     --assume-noalias --assume "$2" "${@:3}" | grep -v '^  assumes\|^  symbol'
  > }
  $ strides='dst_stride in 4..65536; src_stride in 0..4096'

Lanes have rows and columns. Strides are the smallest that keep the rows apart, and only the memory that matters is listed.

  $ check wrong "$strides" --native
  right: REFUTED   dst[0][3] should be src[3][0], but is src[2][0], with dst_stride = 4, src_stride = 4
    dst[0][0..3]
    source   src[0][0] src[1][0] src[2][0] src[3][0]
    code     src[0][0] src[1][0] src[2][0] src[2][0]      last written at t.o:wrong+0x27
                                           ^^^^^^^^^
    rows     dst[r][c] is lane c at dst + r*dst_stride
             src[r][c] is lane c at src + r*src_stride
    inputs   dst = 0000200000000273
             dst_stride = 4
             src = 000020020000085e
             src_stride = 4
             [src+2*src_stride] = a5
             [src+3*src_stride] = d6
    native   agrees: the counterexample fails here too, and the reference runs as expected
  $ check wrong "$strides" --json | grep -o '"output.*"wrong_lanes": [^ ]*\|"rows.*}]'
  "output": "dst[0]", "first_lane": 0, "wrong_lanes": [3],
  "rows": [{"buffer": "dst", "pitch": "dst_stride"}, {"buffer": "src", "pitch": "src_stride"}]

So it is with a stride that the facts fix, and with one that they leave free.

  $ check wrong 'dst_stride = 64; src_stride = -32' | head -1
  right: REFUTED   dst[0][3] should be src[3][0], but is src[2][0]
  $ check wrong 'dst align 1' | head -1
  right: REFUTED   dst[0][3] should be src[3][0], but is src[2][0], with dst_stride = 4, src_stride = 4

The rare data moves with the stride.

  $ check rare "$strides" | grep 'REFUTED\|\[src+'
  right: REFUTED   dst[3][1] should be src[1][3], but is 0xed, with dst_stride = 1001, src_stride = 4
             [src+src_stride] = 78 56 34 12

The processor guards only pages, but a stray store shows in the byte.

  $ check stray "$strides" --native | grep 'REFUTED\|native'
  right: REFUTED   t.o:stray+0x39: mov writes 1 byte and so reaches dst+3*dst_stride+4, which the source does not store to, with dst_stride = 4, src_stride = 4
    native   agrees: that byte is overwritten here too, and the reference runs as expected

Of a long loop, the first wrong length and one row of lanes are shown. One that runs away is refuted where it leaves its buffer.

  $ cat >copy.s <<'END'
  > .globl right, late, runaway
  > right: mov %edx, %ecx
  >   rep movsb
  >   ret
  > late: cmp $150, %edx
  >   jb right
  >   movzbl 140(%rsi), %r8d
  >   call right
  >   mov %r8b, -1(%rdi)
  >   ret
  > runaway: movzwl (%rsi), %eax
  >   mov %ax, (%rdi)
  >   add $2, %rsi
  >   add $2, %rdi
  >   sub $2, %edx
  >   jnz runaway
  >   ret
  > END
  $ copy() {
  >   vshuf-verify copy.s copy.s --function "right=$1" --signature 'void(ptr dst, ptr src, i32 n)' --assume-noalias \
  >     --assume "$2" --native | grep -v '^  assumes\|^  symbol\| = 0000'
  > }
  $ copy late 'n in 145..200'
  right: REFUTED   dst[149] should be src[149], but is src[140], with n = 150
    dst[144..149]
    source   src144 src145 src146 src147 src148 src149
    code     src144 src145 src146 src147 src148 src140      last written at copy.s:9: mov %r8b, -1(%rdi)
                                                ^^^^^^
             n = 150
             [src+140] = e1
             [src+149] = fd
    native   agrees: the counterexample fails here too, and the reference runs as expected
  $ copy runaway 'n in 2..9'
  right: REFUTED   copy.s:12: mov writes 2 bytes and so reaches dst+3, which the source does not store to, with n = 3
             n = 3
             [src] = 62
             [src+1] = 42
             [src+2] = 30
    native   agrees: that byte is overwritten here too, and the reference runs as expected
  $ copy runaway 'n in 2..8 step 2'
  right: proved
    native   agrees: right on 16 inputs

A switch in a loop: the paths meet again in each round.

  $ cat >switch.s <<'END'
  > .globl by_table, by_choice, twin
  > by_table: lea .Ltable(%rip), %r8
  > 1: movzbl (%rsi), %eax
  >   and $3, %eax
  >   xor %ecx, %ecx
  >   cmp $1, %al
  >   ja 2f
  >   movslq (%r8,%rax,4), %rax
  >   add %r8, %rax
  >   jmp *%rax
  > 3: inc %ecx
  > 4: inc %ecx
  > 2: mov %cl, (%rdi)
  >   inc %rdi
  >   inc %rsi
  >   dec %edx
  >   jnz 1b
  >   ret
  > .macro choose lowest
  > 1: movzbl (%rsi), %eax
  >   and $3, %eax
  >   mov $2, %ecx
  >   sub %eax, %ecx
  >   mov $\lowest, %eax
  >   cmovb %eax, %ecx
  >   mov %cl, (%rdi)
  >   inc %rdi
  >   inc %rsi
  >   dec %edx
  >   jnz 1b
  >   ret
  > .endm
  > by_choice: choose 0
  > twin: choose 1
  > .section .rodata
  > .Ltable: .long 3b-.Ltable, 4b-.Ltable
  > END
  $ as switch.s -o switch.o
  $ for other in by_choice twin; do
  >   vshuf-verify switch.o switch.o --function by_table=$other --signature 'void(ptr dst, ptr src, i32 n)' \
  >     --assume-noalias --assume 'n = 4' --native | grep '^by\|native'
  > done
  by_table: proved
    native   agrees: right on 16 inputs
  by_table: REFUTED   dst[0] should be 0, but is 0x01
    native   agrees: the counterexample fails here too, and the reference runs as expected
