Control flow in machine code. Each construct is proved against C, and a twin with one fault is not.

  $ source_is() { printf '#include <stdint.h>\n#include <string.h>\n%s\n' "$1" >f.c; }
  $ code_is() { printf '.globl f\nf:\n%s\n' "$1" | tr ';' '\n' >f.s; }
  $ judge() { vshuf-verify f.c f.s "$@" | head -1 | cut -d ' ' -f 2; }
  $ twin() { sed "$1" f.s >twin.s; vshuf-verify f.c twin.s "${@:2}" | head -1 | cut -d ' ' -f 2; }

Paths that fork meet again, so forty clamps are not 2^40 paths.

  $ source_is 'void f(uint8_t *p) { for (int i = 0; i < 40; i++) p[i] = p[i] > 200 ? 200 : p[i]; }'
  $ code_is 'xor %ecx, %ecx; 1: movzbl (%rdi,%rcx), %eax; cmp $200, %al; jbe 2f; mov $200, %al
  >     2: mov %al, (%rdi,%rcx); inc %ecx; cmp $40, %ecx; jne 1b; ret'
  $ judge; twin s/jbe/jle/; twin 's/$40/$39/'; twin 's/$40/$41/'
  proved
  REFUTED
  REFUTED
  REFUTED

A jump table, a call and a tail call.

  $ source_is 'int f(unsigned k, int x) { return k == 0 ? x + 1 : k == 1 ? x * 2 : k == 2 ? x + 2 : 0; }'
  $ code_is 'cmp $2, %edi; ja .Lnone; mov %edi, %edi; lea .Ltable(%rip), %rdx
  >     movslq (%rdx,%rdi,4), %rax; add %rdx, %rax; jmp *%rax
  >     .Lzero: jmp next; .Lone: lea (%rsi,%rsi), %eax; ret
  >     .Ltwo: call next; mov %eax, %esi; jmp next; .Lnone: xor %eax, %eax; ret
  >     next: lea 1(%rsi), %eax; ret
  >     .section .rodata; .p2align 2; .Ltable: .long .Lzero-.Ltable, .Lone-.Ltable, .Ltwo-.Ltable'
  $ judge; twin 's/.Lzero-.Ltable, .Lone/.Lone-.Ltable, .Lzero/'; twin 's/call next/jmp next/'
  proved
  REFUTED
  REFUTED
  $ twin 's/call next/call elsewhere/'; twin 's/call next/call elsewhere/' --assume 'k in 0..1'
  unsupported
  proved

The library's copies, and the string instructions.

  $ source_is 'void f(char *d, const char *s, size_t n) { memmove(d, s, n); }'
  $ code_is 'jmp memmove'
  $ few=(--assume 'n in 0..9')
  $ judge "${few[@]}"; twin s/memmove/memcpy/ "${few[@]}"
  proved
  REFUTED
  $ twin s/memmove/memcpy/ "${few[@]}" --assume-noalias
  proved
  $ code_is 'push %rax; call memmove; pop %rcx; ret'
  $ judge "${few[@]}"; twin '/push\|pop/d' "${few[@]}"
  proved
  unsupported
  $ code_is 'mov %rdx, %rcx; rep movsb; ret'
  $ judge "${few[@]}" --assume-noalias; judge "${few[@]}"; twin s/movsb/movsw/ "${few[@]}" --assume-noalias
  proved
  REFUTED
  REFUTED
  $ source_is 'void f(long *d, long x) { *d = x; }'
  $ code_is 'push %rsi; lea 0(%rsp), %rax; mov %rsi, (%rax); mov %rax, %rsi; mov $8, %edx; call memcpy
  >     pop %rax; ret'
  $ judge; twin 's/lea 0/lea -64/'
  proved
  REFUTED
  $ source_is 'void f(char *d, int c, size_t n) { memset(d, c, n); }'
  $ code_is 'mov $9, %ecx; jmp __memset_chk'
  $ judge "${few[@]}"; twin 's/$9/$8/' "${few[@]}"
  proved
  REFUTED
  $ code_is 'mov %esi, %eax; mov %rdx, %rcx; rep stosb; ret'
  $ judge "${few[@]}"; twin 's/%esi/%edx/' "${few[@]}"
  proved
  REFUTED

The canary holds unless the code writes over it.

  $ source_is 'int f(int x) { return x; }'
  $ code_is 'sub $24, %rsp; mov %fs:40, %rax; mov %rax, 8(%rsp); mov %edi, 4(%rsp); mov 4(%rsp), %eax
  >     mov 8(%rsp), %rdx; sub %fs:40, %rdx; jne 1f; add $24, %rsp; ret; 1: call __stack_chk_fail'
  $ judge; twin 's/4(%rsp)/6(%rsp)/'
  proved
  REFUTED

A trap is a fault in the code, and outside the domain in a reference.

  $ code_is 'cmp $123456, %edi; je 1f; mov %edi, %eax; ret; 1: ud2'
  $ judge; judge --assume 'x in 0..123455'
  REFUTED
  proved
  $ echo 'f: mov %edi, %eax; ret' >plain.s
  $ vshuf-verify f.s plain.s --signature 'i32(i32)'
  f: proved
    assumes  the input is none on which the source aborts or is undefined
  $ source_is 'int f(int x) { if (x > 9) __builtin_trap(); return x; }'
  $ vshuf-verify f.c plain.s; vshuf-verify f.c plain.s --assume 'x in 0..9'
  f: proved
    assumes  the input is none on which the source aborts or is undefined
  f: proved
    assumes  x in 0..9

What has no bound is never proved, and may still be refuted.

  $ source_is 'void f(char *p, int n) { for (int i = 0; i < n; i++) p[i] = 0; }'
  $ code_is 'xor %ecx, %ecx; 1: cmp %esi, %ecx; jge 2f; cmp $100000, %ecx; sete (%rdi,%rcx)
  >     inc %ecx; jmp 1b; 2: ret'
  $ vshuf-verify f.c f.s | grep -o 'unsupported\|--assume .*'
  unsupported
  --assume 'n in 0..64'
  $ judge --assume 'n in 0..70'; judge --assume 'n = 100001'; twin s/100000/20/
  proved
  REFUTED
  REFUTED
  $ source_is 'void f(void) {}'
  $ code_is '1: jmp 1b'; judge
  unsupported
  $ code_is 'push %rax; call f; pop %rax; ret'; vshuf-verify f.c f.s | grep -o 'calls nest.*limit'
  calls nest more than 32 deep, the limit

With 32-bit addresses, a buffer may lie across the place where their sign changes.

  $ printf 'define void @f(ptr %%p) {\nstore i32 0, ptr %%p, align 1\nret void\n}\n' >f.ll
  $ for below in jb jl; do
  >     code_is "mov 4(%esp), %eax; lea 4(%eax), %edx; 1: movb \$0, (%eax); inc %eax; cmp %edx, %eax; $below 1b; ret"
  >     vshuf-verify f.ll f.s --target i686-linux | head -1 | cut -d ' ' -f 2
  > done
  proved
  REFUTED

A pointer that the source does not use may equal one that is `restrict`.

  $ source_is 'int f(int *restrict d, int *s) { int old = *d; *d = 1; return old; }'
  $ for access in 'nop' 'movl $2, (%rsi)' 'mov (%rsi), %eax'; do
  >     code_is "mov (%rdi), %eax; movl \$1, (%rdi); cmp %rdi, %rsi; jne 1f; $access; 1: ret"; judge
  > done
  proved
  unsupported
  unsupported

So may a byte beside those that it reads. A proof that uses one says that it took them as apart.

  $ source_is 'int f(int *restrict d, long *s) { int old = *d; *d = 1; return old + *(int *)s * 0; }'
  $ for access in 'nop' 'mov 4(%rsi), %eax'; do
  >     code_is "mov (%rdi), %eax; movl \$1, (%rdi); lea 4(%rsi), %rcx; cmp %rdi, %rcx; jne 1f; $access; 1: ret"
  >     vshuf-verify f.c f.s --assume 's align 8' | grep -e proved -e disjoint | xargs
  > done
  f: proved
  f: proved assumes noalias: the buffers are disjoint
