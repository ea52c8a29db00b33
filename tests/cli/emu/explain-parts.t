An input is a vector wherever it lies, and so is a result.

  $ vshuf-emu explain -e 'movdqu xmm0, [rcx+24]; pshufd xmm0, xmm0, 0x4e; movdqu [rdx-4], xmm0' | grep 'first\|mask'
  32-bit lanes, lowest first; a = [rcx+24]
  [rdx-4] is the v4i32 mask 2,3,0,1
  $ vshuf-emu explain -e 'movups xmm0, [rdi+4]; movups xmm1, [rdi+rsi*2+40]; unpcklps xmm0, xmm1' | grep 'first\|mask'
  32-bit lanes, lowest first; a = [rdi+4], b = [rdi+rsi*2+40]
  xmm0 is the v4f32 mask 0,4,1,5

Each register that is written and not read again is a result.

  $ vshuf-emu explain -e 'movaps xmm2, xmm0; unpckhps xmm2, xmm1; unpcklps xmm0, xmm1' | grep mask
  xmm0 is the v4f32 mask 0,4,1,5
  xmm2 is the v4f32 mask 2,6,3,7

A loop's body starts with the constants that were loaded before it, but not with one that a way there changes.

  $ cat >rows.s <<'END'
  > .globl rows
  > .type rows, @function
  > rows: movdqa .Lcontrol(%rip), %xmm5
  >   pxor %xmm4, %xmm4
  >   xor %eax, %eax
  >   jmp .Lfirst
  >   .p2align 5
  > .Lfirst: movdqu (%rdi,%rax), %xmm0
  >   pshufb %xmm5, %xmm0
  >   movdqu %xmm0, (%rsi,%rax)
  >   add $16, %rax
  >   cmp %rdx, %rax
  >   jb .Lfirst
  >   test %ecx, %ecx
  >   jz .Lsecond
  >   movdqa %xmm1, %xmm5
  > .Lsecond: movdqu (%rdi), %xmm0
  >   punpckldq %xmm4, %xmm0
  >   movdqu %xmm0, (%rsi)
  >   pshufb %xmm5, %xmm0
  >   movdqu %xmm0, 16(%rsi)
  >   dec %r8d
  >   jnz .Lsecond
  >   ret
  > .size rows, .-rows
  > .section .rodata
  > .p2align 4
  > .Lcontrol: .long 0x07060504, 0x03020100, 0x0f0e0d0c, 0x0b0a0908
  > END
  $ vshuf-emu explain rows.s
  vshuf-emu: rows.s:6: jmp: the code is not a straight line, so choose a part with --range; there is --loop 1 (line 8), --loop 2 (line 17)
  [3]
  $ vshuf-emu explain rows.s --loop 1 | grep 'first\|mask'
  32-bit lanes, lowest first; a = [rdi+rax], b = rax, c = rdx
  [rsi+rax] is the v4i32 mask 1,0,3,2
  $ vshuf-emu explain rows.s --loop 2 | grep '^\[rsi'
  [rsi] is the v4i32 mask 0,z,1,z
  [rsi+16] is no shuffle of 32-bit lanes
  $ vshuf-emu explain rows.s --lines 8..9 | grep mask
  xmm0 is the v4i32 mask 1,0,3,2

Addresses are those that objdump prints, in an object and in a library without symbols.

  $ sed /globl/d rows.s | cc -x assembler -c - -o rows.o && cc -shared -nostdlib -s rows.o -o rows.so
  $ at() { objdump -d "$1" | awk -v op="$2" '$0 ~ op { sub(":", "", $1); print "0x" $1; exit }'; }
  $ for file in rows.o rows.so; do
  >   vshuf-emu explain $file --range "$(at $file movdqu)..$(at $file add)" | grep mask
  >   vshuf-emu explain $file --loop "$(at $file pshufb)" | grep mask
  > done
  [rsi+rax] is the v4i32 mask 1,0,3,2
  [rsi+rax] is the v4i32 mask 1,0,3,2
  [rsi+rax] is the v4i32 mask 1,0,3,2
  [rsi+rax] is the v4i32 mask 1,0,3,2
  $ vshuf-emu explain rows.o --range rows+0x20..+42 | grep mask
  xmm0 is the v4i32 mask 1,0,3,2

Mistakes.

  $ for part in '--loop 3' '--loop 0x0' '--range 0x21..0x30' '--range 0x20' '--range 0x30..0x20' '--range 0x900..0x910' '--lines 1..2'; do
  >   vshuf-emu explain rows.o $part
  > done
  vshuf-emu: --loop 3: rows has no such loop; there is --loop 1 (+0x20..+0x38), --loop 2 (+0x40..+0x5b)
  vshuf-emu: --loop 0x0: no innermost loop holds that address
  vshuf-emu: --range 0x21..0x30: no instruction starts there
  vshuf-emu: --range 0x20: give a start and an end, as in 0x4a10..0x4a58
  vshuf-emu: --range 0x30..0x20: the range is empty
  vshuf-emu: --range 0x900..0x910: there is no code there
  vshuf-emu: --lines 1..2: the file has no lines; use --range
  [2]
  $ vshuf-emu explain rows.s --lines 14..18
  vshuf-emu: rows.s:15: jz branches within this code; choose a --range on one side of it
  [3]
