Each kind of fact makes right code provable, and a weaker fact leaves it refuted.

  $ source_is() { printf '#include <stddef.h>\n#include <stdint.h>\n%s\n' "$1" >f.c; }
  $ code_is() { printf '.globl f\nf:\n%s\n' "$1" | tr ';' '\n' >f.s; }
  $ under() { vshuf-verify f.c f.s "${@/#/--assume=}" 2>&1 | head -1 | cut -d ' ' -f 2; }

Values, by name or by position.

  $ source_is 'int f(int x) { return x / 4; }'
  $ code_is 'mov %edi, %eax; sar $2, %eax; ret'
  $ under 'x in 0..1000000'; under 'arg0 in -64..64 step 4'; under 'x = -8'
  proved
  proved
  proved
  $ under 'x in -1..1000000'; under 'arg0 in -64..64 step 2'; under 'x = -7'
  REFUTED
  REFUTED
  REFUTED
  $ under 'x in 0..3' 'x in 5..9'
  unsupported
  $ vshuf-verify f.c f.s --assume 'y = 1' >/dev/null 2>&1
  [2]

A fact is about one parameter, even if that is named like another's position.

  $ source_is 'int f(int arg1, int arg2) { return arg1 + arg2; }'
  $ code_is 'mov $6, %eax; ret'
  $ under 'arg1 = 3'; under 'arg1 = 3' 'arg2 = 3'
  REFUTED
  proved
  $ vshuf-verify f.s f.s --signature 'int f(int, int a)' --assume 'a = 3' 2>&1 | grep -o 'the name.*'
  the name fits two parameters; rename one

An empty span has no page, and facts that no element meets are noticed where none is read.

  $ source_is 'int f(const char *p, int n) { return n ? p[0] * 0 : 0; }'
  $ code_is 'mov 16(%rdi), %al; xor %eax, %eax; ret'
  $ under 'p readable 16..17'; under 'p readable 16..16'
  proved
  REFUTED
  $ code_is 'xor %eax, %eax; ret'
  $ for low in 1285 1286; do under 'n in 0..3' 'p[i8] in 1..5' "p[i16] in $low..1500"; done
  proved
  unsupported

Alignment, and spans.

  $ source_is 'void f(char *restrict d, const char *restrict s) { for (int i = 0; i < 12; i++) d[i] = s[i]; }'
  $ code_is 'movups (%rsi), %xmm0; movq %xmm0, (%rdi); pextrd $2, %xmm0, 8(%rdi); ret'
  $ under 's readable 0..16'; under 's align 16'; under 's readable 0..15'; under 's align 4'
  proved
  proved
  REFUTED
  REFUTED
  $ code_is 'movups (%rsi), %xmm0; pinsrd $3, 12(%rdi), %xmm0; movups %xmm0, (%rdi); ret'
  $ under 's readable 0..16' 'd writable 0..16'; under 's readable 0..16' 'd readable 0..16'
  proved
  REFUTED

A writable byte must keep its value.

  $ code_is 'movups (%rsi), %xmm0; movups %xmm0, (%rdi); ret'
  $ under 's readable 0..16' 'd writable 0..16'
  REFUTED

A long row with gaps is read one byte too far.

  $ source_is 'void f(char *restrict d, const char *restrict s) { for (int i = 0; i < 2000; i++) d[i] = s[2 * i]; }'
  $ code_is 'xor %ecx, %ecx; 1: movzwl (%rsi,%rcx,2), %eax; mov %al, (%rdi,%rcx); inc %ecx
  >     cmp $2000, %ecx; jne 1b; ret'
  $ under; under 's align 2'
  REFUTED
  proved

Elements: a sum in 16 bits is right only while it cannot overflow.

  $ source_is 'int f(const int16_t *c) { int s = 0; for (int i = 0; i < 8; i++) s += c[i]; return s; }'
  $ code_is 'movups (%rdi), %xmm0; phaddw %xmm0, %xmm0; phaddw %xmm0, %xmm0; phaddw %xmm0, %xmm0
  >     movd %xmm0, %eax; cwtl; ret'
  $ under 'c[i16] in -4096..4095'; under 'c[i16] in -4096..4096'; under
  proved
  REFUTED
  REFUTED

A stride stays symbolic, and rows that overlap are covered too.

  $ source_is 'void f(char *d, ptrdiff_t stride) { d[0] = 1; d[1] = 2; d[stride] = 3; }'
  $ code_is 'movb $3, (%rdi,%rsi); movw $0x0201, (%rdi); ret'
  $ under 'stride in 2..65536'; under 'stride in -65536..-1'; under 'stride in 1..65536'
  proved
  proved
  REFUTED

An `int` stride needs no fact where the source would overflow. Every value short of that is covered.

  $ source_is 'int f(const uint8_t *p, int stride) { int s = 0;
  >     for (int y = 0; y < 4; y++) for (int x = 0; x < 8; x++) s += p[y * stride + x]; return s; }'
  $ rows='movslq %esi, %rsi; pxor %xmm0, %xmm0; pxor %xmm2, %xmm2; .rept 4; movq (%rdi), %xmm1
  >     psadbw %xmm2, %xmm1; paddd %xmm1, %xmm0; add %rsi, %rdi; .endr; movd %xmm0, %eax; 1: ret'
  $ for wrong in 715827880 715827881 -715827882 -715827883; do code_is "cmp \$$wrong, %esi; je 1f; $rows"; under; done
  REFUTED
  proved
  REFUTED
  proved
  $ for wrong in 715827872 715827888; do
  >     code_is "cmp \$$wrong, %esi; je 1f; $rows"; under 'stride in 16..2000000000 step 16'
  > done
  REFUTED
  proved

A sum that overflows only on extreme rows is found under any stride.

  $ source_is 'int f(const uint8_t *p, int stride) { int s = 0;
  >     for (int y = 0; y < 33; y++) for (int x = 0; x < 8; x++) s += p[y * stride + x]; return s; }'
  $ code_is "${rows/rept 4/rept 33}"; under; sed -i s/paddd/paddw/ f.s; under
  proved
  REFUTED

An offset that may wrap around leaves the stride whole.

  $ source_is 'int f(const uint8_t *p, int stride) { return p[0] + p[(int)(3u * stride)]; }'
  $ code_is 'movslq %esi, %rsi; lea (%rsi,%rsi,2), %rsi; movzbl (%rdi,%rsi), %eax; movzbl (%rdi), %ecx
  >     add %ecx, %eax; ret'
  $ under; under 'stride in -700000000..700000000'
  REFUTED
  proved

A loop that peels to alignment is proved for each residue of the pointer.

  $ source_is 'void f(char *d) { for (int i = 0; i < 32; i++) d[i] = 0; }'
  $ code_is 'pxor %xmm0, %xmm0; movups %xmm0, 16(%rdi); 1: test $15, %dil; jz 2f; movb $0, (%rdi)
  >     inc %rdi; jmp 1b; 2: movaps %xmm0, (%rdi); ret'
  $ under; sed -i 's/$15/$7/' f.s; under; under 'd align 16'
  proved
  REFUTED
  proved

Sums and minima, in another order and width.

  $ source_is 'int f(const uint8_t *a, const uint8_t *b) {
  >     int s = 0; for (int i = 0; i < 16; i++) s += a[i] > b[i] ? a[i] - b[i] : b[i] - a[i]; return s; }'
  $ code_is 'movups (%rdi), %xmm0; movups (%rsi), %xmm1; psadbw %xmm1, %xmm0; movhlps %xmm0, %xmm1
  >     paddw %xmm1, %xmm0; pextrw $0, %xmm0, %eax; ret'
  $ under; sed -i s/paddw/paddb/ f.s; under
  proved
  REFUTED
  $ source_is 'int f(const uint8_t *a) { int m = 255; for (int i = 0; i < 16; i++) if (a[i] < m) m = a[i]; return m; }'
  $ code_is 'movups (%rdi), %xmm0; movaps %xmm0, %xmm1; psrlw $8, %xmm1; pminub %xmm1, %xmm0
  >     phminposuw %xmm0, %xmm0; pextrw $0, %xmm0, %eax; ret'
  $ under; sed -i s/pminub/pminsb/ f.s; under
  proved
  REFUTED

Buffers that may overlap: each load may see any earlier store, in both the vector loop and its fallback.

  $ source_is 'void f(int *d, const int *s, int low, int high) {
  >     for (int i = 0; i < 24; i++) d[i] = s[i] < low ? low : s[i] > high ? high : s[i]; }'
  $ gcc -O3 -msse4.1 -S f.c && under
  proved
  $ sed 's/int \*d/int *restrict d/' f.c | gcc -O3 -msse4.1 -S -xc - -o f.s && under
  REFUTED

A size that the source rules out is not covered, and the proof says so.

  $ source_is '#include <assert.h>
  >     void f(char *p, int n) { assert(n < 4); for (int i = 0; i < n; i++) p[i] = 0; }'
  $ code_is 'movslq %esi, %rcx; and $3, %ecx; xor %eax, %eax; rep stosb; ret'
  $ for last in 3 4; do vshuf-verify f.c f.s --assume "n in 0..$last"; done
  f: proved
    assumes  n in 0..3
  f: proved
    assumes  the input is none on which the source aborts or is undefined
    assumes  n in 0..4
