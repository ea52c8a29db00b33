A run follows loops and calls. A register that is copied or stepped before its use gets a buffer too.

  $ cat >reverse.s <<'END'
  > .globl reverse
  > reverse: lea -1(%rsi,%rdx), %rcx
  > 1: call fetch
  >   mov %al, (%rdi)
  >   inc %rdi
  >   dec %rcx
  >   dec %rdx
  >   jnz 1b
  >   ret
  > fetch: movzbl (%rcx), %eax
  >   ret
  > END
  $ vshuf-emu run reverse.s --function reverse --set rdx=5 --set '[rsi]=u8:1,2,3,4,5' --native | tail -2
  [rdi] = 5,4,3,2,1
  native run agrees
  $ vshuf-emu run reverse.s --function reverse --set rdx=3000 | tail -1
  and 30 more rows of memory; choose some with --print
  $ vshuf-emu run -e 'mov rcx, rdi; movups xmm0, [rcx]' --print xmm0
  xmm0 = 0,0,0,0

The limit on steps is an option. Values outlive the emptying of the pool of terms, and so does an undefined one.

  $ code='extrq xmm0, 8, 8; again: add rax, rcx; loop again'
  $ vshuf-emu run -e "$code" --set rcx=50000 --print rax --print xmm0:u64
  rax = 1250025000
  xmm0 = 0,?
  $ vshuf-emu run -e "$code" --set rcx=50000 --steps 1000
  vshuf-emu: -e:1: it runs for more than 1000 instructions; raise --steps, or --set a smaller count
  [3]

A jump table, the stack canary, rep stos and the C library, with a conditional tail call.

  $ cat >pick.s <<'END'
  > .globl pick
  > pick: mov %fs:0x28, %rax; push %rax
  >   lea .Ltable(%rip), %r8
  >   movslq (%r8,%rcx,4), %rax
  >   add %r8, %rax
  >   jmp *%rax
  > .Lfill: mov %rdx, %rcx
  >   mov $7, %al
  >   rep stosb
  >   xor %edx, %edx
  > .Lcopy: pop %rax
  >   cmp %fs:0x28, %rax
  >   jne __stack_chk_fail
  >   test %rdx, %rdx
  >   jne memcpy
  >   ret
  > .Lsmash: incb (%rsp)
  >   jmp .Lcopy
  > .section .rodata
  > .Ltable: .long .Lfill-.Ltable, .Lcopy-.Ltable, .Lsmash-.Ltable
  > END
  $ for way in 0 1 2; do vshuf-emu run pick.s --set rcx=$way --set rdx=3 --set '[rsi]=u8:1,2,3' --native | tail -2; done
  [rdi] = 7,7,7
  native run agrees
  [rdi] = 1,2,3
  native run agrees
  fault: pick.s:13: calls __stack_chk_fail
  native run agrees: pick.s:13: calls __stack_chk_fail

An emulator's unit test gives a register as one number, and ends in hlt.

  $ vshuf-emu run -e 'pshufd xmm0, xmm1, 27; hlt; ud2' --set xmm1=0x4_00000003_00000002_00000001 --native
  xmm0 = 4,3,2,1
  native run agrees
  $ vshuf-emu run -e nop --set xmm1=0x1$(printf %032d 0)
  vshuf-emu: --set xmm1: the number is wider than xmm1
  [2]
  $ vshuf-emu run -e nop --set xmm1=0x1,0x2
  vshuf-emu: --set xmm1: give one hexadecimal number, or lanes as in xmm1=x32:1,2
  [2]
