What a linker or a loader may still change is never taken as it happens to be in the file.

  $ verdict() {
  >     vshuf-verify --json "$@" 2>&1 | sed -E 's/.*"verdict": *"([a-z]+)".*/\1/' | xargs -d '\n'
  > }
  $ reverses() { verdict --mask 3,2,1,0 --type v4i32 "$@"; }
  $ explain() { vshuf-verify --mask 3,2,1,0 --type v4i32 --function f "$@" 2>&1; }
  $ twins() { echo "$(reverses --function f "$@"), $(verdict --mask 3,2,1,1 --type v4i32 --function f "$@")"; }
  $ control='.long 0x0f0e0d0c, 0x0b0a0908, 0x07060504, 0x03020100'
  $ object() {
  >     printf '%s\n' '.globl f; .type f, @function' "f: $2" ret "${@:3}" '.section .note.GNU-stack' | as -o "$1"
  > }
  $ direct='pshufb k(%rip), %xmm0' through_got='mov k@GOTPCREL(%rip), %rax; pshufb (%rax), %xmm0'

Sections are constant by ld's patterns, not by a name that looks similar.

  $ for section in .rodata.x,\"a\" .data.rel.ro,\"aw\" .data.rel.ro.local.x,\"aw\" .data.rel.rot,\"aw\" \
  >     .data.x,\"a\" .x,\"aw\" .x,\"aT\" .x,\"\" .x,\"ae\" .init_array,\"aw\"; do
  >     object k.o "$direct" ".section $section; .balign 16; k: $control" 2>/dev/null
  >     echo "$section: $(twins k.o)"
  > done
  .rodata.x,"a": proved, refuted
  .data.rel.ro,"aw": proved, refuted
  .data.rel.ro.local.x,"aw": proved, refuted
  .data.rel.rot,"aw": refuted, refuted
  .data.x,"a": refuted, refuted
  .x,"aw": refuted, refuted
  .x,"aT": unsupported, unsupported
  .x,"": unsupported, unsupported
  .x,"ae": unsupported, unsupported
  .init_array,"aw": unsupported, unsupported

In a linked file, it is the program headers that say so.

  $ object k.o "$direct" ".section .data.rel.ro,\"aw\"; .balign 16; k: $control"
  $ ld -shared -z relro k.o -o sealed.so && ld -shared -z norelro k.o -o open.so
  $ twins sealed.so; twins open.so
  proved, refuted
  refuted, refuted

An offset stays with its symbol, and with its entry of a mergeable section, however it is added.

  $ object far.o 'pshufb a+4096(%rip), %xmm0' '.section .rodata.a; .balign 16; a: .zero 16' \
  >     ".section .rodata.b; .balign 16; $control"
  $ reverses far.o
  refuted
  $ entries=".section .rodata.cst16,\"aM\",@progbits,16; .balign 16; j: .zero 16; k: $control"
  $ object own.o 'lea k+32(%rip), %rax; pshufb -32(%rax), %xmm0' "$entries" && twins own.o
  proved, refuted
  $ object next.o 'pshufb j+16(%rip), %xmm0' "$entries" && explain next.o
  f: unsupported   next.o:f+0x0: it reads across entries of .rodata.cst16, which a linker may reorder
  [3]
  $ object next.o 'lea j(%rip), %rax; pshufb 16(%rax), %xmm0' "$entries" && reverses next.o
  unsupported
  $ strings='.section .rodata.str1.1,"aMS",@progbits,1; j: .string "x"; k: .string "\3\2\1"'
  $ echo 'define i32 @f() { ret i32 66051 }' >word.ll
  $ object own.o 'mov k(%rip), %eax' "$strings" && object next.o 'mov j+2(%rip), %eax' "$strings"
  $ verdict word.ll own.o; verdict word.ll next.o
  proved
  unsupported

`b[n - 1]` names the bytes before `b`, which are `a`'s, whether by its symbol or only by its section.

  $ for linkage in dso_local internal; do
  >     cat >biased.ll <<END
  > @a = $linkage global [4 x i64] zeroinitializer
  > @b = $linkage global [4 x i64] zeroinitializer
  > @both = global [2 x ptr] [ptr @a, ptr @b]
  > define i64 @f(i64 %n) {
  >   store i64 0, ptr @a
  >   %p = getelementptr i64, ptr getelementptr (i64, ptr @b, i64 -1), i64 %n
  >   %v = load i64, ptr %p
  >   ret i64 %v
  > }
  > END
  >     sed 's/i64 -1/i64 -2/' biased.ll >other.ll
  >     llc -relocation-model=static -filetype=obj biased.ll -o biased.o && ld -e f biased.o -o biased
  >     for code in biased.o biased; do echo "$(verdict biased.ll $code), $(verdict other.ll $code)"; done
  > done
  proved, refuted
  proved, refuted
  proved, refuted
  proved, refuted

Whichever neighbour an address is reckoned from, the load sees the store.

  $ cat >swap.ll <<END
  > @a = internal global [4 x i64] zeroinitializer
  > @b = internal global [4 x i64] zeroinitializer
  > @both = global [2 x ptr] [ptr @a, ptr @b]
  > define i64 @f(i64 %n) {
  >   %w = load i64, ptr @a
  >   %i = and i64 %n, 3
  >   %p = getelementptr i64, ptr @b, i64 %i
  >   %v = load i64, ptr %p
  >   store i64 %w, ptr @b
  >   ret i64 %v
  > }
  > END
  $ start='and $3, %edi; lea a(%rip), %rsi; mov (%rsi), %rcx' store='mov %rcx, 32(%rsi)'
  $ for load in 'mov 32(%rsi,%rdi,8), %rax' 'or $4, %edi; mov (%rsi,%rdi,8), %rax'; do
  >     object right.o "$start; $load; $store" '.bss; .balign 16; a: .zero 32; b: .zero 32'
  >     object wrong.o "$start; $store; $load" '.bss; .balign 16; a: .zero 32; b: .zero 32'
  >     echo "$(verdict swap.ll right.o), $(verdict swap.ll wrong.o)"
  > done
  proved, refuted
  proved, refuted

A weak neighbour may be replaced. One without a name cannot be told from other data.

  $ load='mov 32(%rsi,%rdi,8), %rax'
  $ object weak.o "$start; $load; $store" '.bss; .balign 16; a: .zero 32; .weak b; b: .zero 32'
  $ sed '2s/internal/weak/' swap.ll | verdict - weak.o
  unsupported
  $ object unnamed.o "$start; $load; $store" '.bss; .balign 16; a: .zero 32; .Lb: .zero 32'
  $ sed '2s/internal/private/' swap.ll | vshuf-verify - unnamed.o
  f: unsupported   the code differs, but only where the compiler has removed a static variable, or made it constant
  [3]

The code's static variable is not the program's of the same name, nor the other way round.

  $ object own.o "$start; $load; $store" '.bss; .balign 16; a: .zero 32; b: .zero 32'
  $ sed '2s/internal/weak/' swap.ll | verdict - own.o
  unsupported
  $ echo '.bss; .balign 16; .globl b; b: .zero 32' | as --noexecstack -o other.o && ld -e f own.o other.o -o hiding
  $ verdict swap.ll hiding
  unsupported
  $ object own.o "$start; $load; $store" '.bss; .balign 16; a: .zero 32; .globl b; .hidden b; b: .zero 32'
  $ ld -shared own.o -o hidden.so && sed '2s/internal.*/external global [4 x i64]/' swap.ll | verdict - hidden.so
  proved

A compiler knows that no access crosses a global's border, so that is not refuted.

  $ for last in 0 1; do
  >     object k.o "mov 8(%rdi), %rax; movq \$1, k+8*$last(%rip)"
  >     printf '%s\n' "@k = external dso_local global [$((last + 1)) x i64]" 'define i64 @f(ptr %p) {' \
  >         "store i64 1, ptr getelementptr (i64, ptr @k, i64 $last)" \
  >         '%q = getelementptr inbounds i64, ptr %p, i64 1 %v = load i64, ptr %q ret i64 %v }' | verdict - k.o
  > done
  unsupported
  refuted

C leaves the padding of a result open, though clang clears it. A union has none to spare.

  $ echo 'typedef struct { char c; long l[2]; } S; S f(char c, long l) { return (S){c, {l, l}}; }' >padded.c
  $ members='mov %rdi, %rax; mov %rdx, 8(%rdi); mov %rdx, 16(%rdi)'
  $ object right.o "$members; mov %sil, (%rdi)" && object wrong.o "$members; mov %sil, 1(%rdi)"
  $ verdict padded.c right.o; verdict padded.c wrong.o
  proved
  refuted
  $ echo 'typedef union { struct { char c; long l[2]; } s; char b[24]; } U;
  >     U f(char c, long l) { U u = {{c, {l, l}}}; u.b[1] = c; return u; }' >union.c
  $ verdict union.c right.o
  refuted

A pointer that is chosen among globals meets only the one that it is.

  $ cat >choice.ll <<END
  > @a = external dso_local global [4 x i64]
  > @b = external dso_local global [4 x i64]
  > define i64 @f(i64 %n, i1 zeroext %c) {
  >   %p = getelementptr i64, ptr @a, i64 %n
  >   store i64 7, ptr %p
  >   %readable = getelementptr i64, ptr @b, i64 %n
  >   load i64, ptr %readable
  >   %q = select i1 %c, ptr @a, ptr @b
  >   %r = getelementptr i64, ptr %q, i64 %n
  >   %v = load i64, ptr %r
  >   ret i64 %v
  > }
  > END
  $ for move in cmovz cmovnz; do
  >     object k.o "mov \$7, %eax; mov %rax, a(,%rdi,8); test %esi, %esi; $move b(,%rdi,8), %rax"
  >     verdict choice.ll k.o
  > done
  proved
  refuted

In a linked file, `k[n - 1]` starts in whatever section lies before the constant.

  $ printf '%s\n' '@k = internal constant [2 x i64] [i64 5, i64 9], section ".k"' 'define i64 @f(i64 %n) {' \
  >     '%i = sub i64 %n, 1 %p = getelementptr i64, ptr @k, i64 %i %v = load i64, ptr %p ret i64 %v }' >k.ll
  $ for last in 9 8; do
  >     object k.o 'mov k-8(,%rdi,8), %rax' '.section .rodata; .zero 16' ".section .k,\"a\"; .balign 8; k: .quad 5, $last"
  >     ld -e f k.o -o k && verdict k.ll k
  > done
  proved
  refuted

A distance between sections leads from one to the other, but is no known number.

  $ distance=".section .rodata.k; .balign 16; k: $control; .section .rodata.t; .balign 4; t: .long k - t"
  $ object k.o 'lea t(%rip), %rax; movslq (%rax), %rcx; pshufb (%rax,%rcx), %xmm0' "$distance" && twins k.o
  proved, refuted
  $ object k.o 'mov t(%rip), %eax; shr $31, %eax' "$distance"
  $ for sign in 0 1; do echo "define i32 @f() { ret i32 $sign }" | verdict - k.o; done
  refuted
  refuted
  $ object k.o 'mov t(%rip), %eax; pshufb (%rax), %xmm0' ".section .rodata; .balign 16; k: $control; t: .long k"
  $ twins k.o
  proved, refuted

Weak symbols may be replaced until a program is linked. What a proof assumes of others is listed.

  $ object weak.o "$through_got" ".section .rodata; .balign 16; .weak k; k: $control"
  $ ld -shared weak.o -o weak.so && ld -pie -e f --no-relax weak.o -o weak
  $ explain weak.o; reverses weak.so; twins weak
  f: unsupported   weak.o:f+0x0: it uses k, which is weak and may be replaced; verify the linked program
  unsupported
  proved, refuted
  $ object global.o "$through_got" ".section .rodata; .balign 16; .globl k; k: $control"
  $ object hidden.o "$through_got" ".section .rodata; .balign 16; .globl k; .hidden k; k: $control"
  $ object inline.o "$direct" ".section .rodata.k,\"aG\",@progbits,k,comdat; .balign 16; .weak k; k: $control"
  $ ld -shared global.o -o global.so
  $ for code in global.o global.so hidden.o inline.o; do explain $code; twins $code; done
  f: proved
    assumes  no other module interposes the symbols that the code uses
  proved, refuted
  f: proved
    assumes  no other module interposes the symbols that the code uses
  proved, refuted
  f: proved
  proved, refuted
  f: proved
    assumes  all copies of an inline function or constant are alike
  proved, refuted

What is not modelled costs only the function that touches it.

  $ good='.text; .globl g; g: pshufd $27, %xmm0, %xmm0; ret'
  $ object tls.o 'mov %fs:k@tpoff, %eax' '.section .tbss; k: .zero 4' "$good"
  $ object size.o 'mov $k@SIZE, %eax; pshufd $27, %xmm0, %xmm0' "$good"
  $ object byte.o 'pshufd $27, %xmm0, %xmm0; .reloc .-1, R_X86_64_8, k' "$good"
  $ object opcode.o 'pshufd $27, %xmm0, %xmm0; .reloc f, R_X86_64_32, k' "$good"
  $ object chosen.o 'pshufd $27, %xmm0, %xmm0' '.type f, @gnu_indirect_function' "$good" 2>/dev/null
  $ for code in tls.o size.o byte.o opcode.o chosen.o; do explain $code; reverses --function g $code; done
  f: unsupported   tls.o:f+0x0: mov eax, dword ptr fs:[0x0000000000105000] is not modelled
  proved
  f: unsupported   size.o:f+0x0: it uses what is not modelled: a relocation of type 32
  proved
  f: unsupported   byte.o:f+0x0: it uses what is not modelled: a relocation of type 14
  proved
  f: unsupported   opcode.o:f+0x0: a relocation changes more than its operands
  proved
  vshuf-verify: chosen.o: f is an indirect function, whose code is chosen at load time; name one of its versions
  proved

So does an instruction of APX or AVX10.2, in text, an object or a dump.

  $ for new in 'add %r16d, %eax' '{nf} add %ecx, %eax' 'vmovdqa32 (%r17), %xmm1' 'vmovd %xmm1, %xmm1'; do
  >     printf '%s\n' '.globl f' "f: $new" 'pshufd $27, %xmm0, %xmm0' ret "$good" >new.s
  >     llvm-mc -filetype=obj new.s -o new.o 2>/dev/null || continue
  >     llvm-objdump -d new.o >new.txt
  >     for code in new.s new.o new.txt; do reverses --function f --function g $code; done
  > done | sort -u
  unsupported proved

A program's copy of a library's constant is zeros in the file. A text relocation is an address.

  $ object data.o nop ".section .rodata; .balign 16; .globl k; .type k, @object; .size k, 16; k: $control"
  $ object k.o "$direct" && ld -shared data.o -o data.so && ld -z relro -e f k.o data.so -o copied
  $ explain copied
  f: unsupported   copied:f+0x0: it uses what is not modelled: data that is copied from a library at load time
  [3]
  $ object k.o 'movabs $k, %rax; pshufb (%rax), %xmm0' ".section .rodata; .balign 16; k: $control"
  $ ld -shared -z notext k.o -o text.so && twins text.so
  proved, refuted

The loader goes by the dynamic tags. One that is not known may change whatever is relocated.

  $ start=$(readelf -d sealed.so | sed -n 's/.*at offset \(0x[0-9a-f]*\).*/\1/p')
  $ printf '\021\0\0\140' | dd of=sealed.so bs=1 seek=$((start)) conv=notrunc status=none
  $ explain sealed.so
  f: unsupported   sealed.so:f+0x0: it uses what is not modelled: an unknown dynamic tag's effect on .data.rel.ro
  [3]

A name means its default version. No definition of a duplicate name is preferred.

  $ printf '%s\n' '.globl old, new' 'old: pshufd $26, %xmm0, %xmm0; ret' 'new: pshufd $27, %xmm0, %xmm0; ret' \
  >     '.symver old, f@V1' '.symver new, f@@V2' | as -o versions.o
  $ echo 'V1 { global: f; local: *; }; V2 { global: f; } V1;' >versions.map
  $ ld -shared --version-script versions.map versions.o -o full.so && strip full.so -o stripped.so
  $ for code in versions.o full.so stripped.so; do echo "$(twins $code), $(reverses --function f@V1 $code)"; done
  proved, refuted, refuted
  proved, refuted, refuted
  proved, refuted, refuted
  $ for n in 26 27; do echo ".type f, @function; f: pshufd \$$n, %xmm0, %xmm0; ret" | as -o $n.o; done
  $ ld -shared 26.o 27.o -o both.so && ld -r 26.o 27.o -o both.o && objdump -d 26.o 27.o >both.txt
  $ explain both.so
  vshuf-verify: both.so: f is defined more than once; add #1, #2, ... to the name to choose one, in the file's order
  [2]
  $ for code in both.so both.o both.txt; do reverses --function 'f#1' --function 'f#2' $code; done
  refuted proved
  refuted proved
  refuted proved

An archive is linked, in either form. A member's constant may be in another, but not in two.

  $ object a_member_with_a_long_name.o "$direct"
  $ for n in 1 2; do echo ".section .rodata; .balign 16; .globl k; k: $control" | as -o k$n.o; done
  $ for format in gnu bsd; do
  >     llvm-ar rc --format=$format $format.a k1.o versions.map a_member_with_a_long_name.o && twins $format.a
  > done
  proved, refuted
  proved, refuted
  $ ar rc twice.a k1.o k2.o a_member_with_a_long_name.o && explain twice.a
  f: unsupported   twice.a:f+0x0: it uses what is not modelled: one of the archive's several definitions of k
  [3]
  $ ar rc lacking.a a_member_with_a_long_name.o && explain lacking.a
  f: unsupported   lacking.a:f+0x0: it uses a symbol that the code does not define: k
  [3]
  $ printf '%s\n' '.globl right, wrong' 'right: pshufd $27, %xmm0, %xmm0; ret' 'wrong: ret' | as -o kernels.o
  $ ar r gnu.a kernels.o
  $ verdict gnu.a gnu.a --signature 'v4i32(v4i32)' --function f=right --function f=wrong
  proved refuted
  $ ar rcT thin.a k1.o && explain thin.a
  vshuf-verify: thin.a: this is a thin archive, which only names its members; give the object file
  [2]
  $ head -c 400 gnu.a >cut.a && explain cut.a
  vshuf-verify: cut.a: the archive file is truncated or damaged (a member's header); build it again
  [2]

In a dump of an object, a field of zeros may await a symbol. `objdump -r` tells which do.

  $ echo 'define i32 @f() { ret i32 0 }' >zero.ll
  $ object zero.o 'mov $0, %eax' "$good" 'mov $k, %eax' && object address.o 'mov $k, %eax' "$good"
  $ for options in -d -dr -drw; do
  >     for code in zero.o address.o; do objdump $options $code | verdict zero.ll -; done | paste -s -d '|'
  > done
  vshuf-verify: <stdin>:8: 'mov    $0x0,%eax' may refer to a constant or code that objdump -d leaves out; give the object file itself|unsupported
  proved|refuted
  proved|refuted
  $ llvm-objdump -dr address.o | verdict zero.ll -
  refuted
  $ ld -e f --defsym k=0 zero.o -o zero && objdump -d zero | verdict zero.ll -
  proved
  $ printf '%s\n' '@k = external dso_local global i32' 'define i32 @f() { %v = load i32, ptr @k ret i32 %v }' >global.ll
  $ for offset in 0 4; do object k.o "mov k+$offset(%rip), %eax" && objdump -dr k.o | verdict global.ll -; done
  proved
  refuted
  $ printf '%s\n' 'Dump of assembler code for function none:' '   0x1129 <+0>: b8 00 00 00 00  mov $0x0,%eax' \
  >     '   0x112e <+5>: c3  ret' >gdb.txt
  $ sed s/@f/@none/ zero.ll | vshuf-verify - gdb.txt
  none: proved
    assumes  the dump is of linked code, so its zeros await no relocation

A dump does not show that a number is the address of a constant, wherever the program lies.

  $ object k.o 'movabs $k, %rax; pshufb (%rax), %xmm0' ".section .rodata; .balign 16; k: $control" "$good"
  $ for start in 0x200000 0x400000 0x7f1200000000; do
  >     ld -e f -Ttext-segment=$start k.o -o k && objdump -d k | reverses --function f --function g -
  > done
  unsupported proved
  unsupported proved
  unsupported proved
  $ object k.o 'lea f(%rip), %rax; movabs $k - f, %rcx; pshufb (%rax,%rcx), %xmm0' ".section .rodata; .balign 16; k: $control"
  $ ld -pie -e f k.o -o k && twins k && objdump -d k | explain -
  proved, refuted
  f: unsupported   <stdin>:11: it uses memory that the listing does not show; give the object file itself
  [3]

A terminal's colours are no part of a dump, but in a string they are data.

  $ objdump -d 27.o | sed 's/66 0f/\x1b[1;33m&\x1b[0m/' >coloured.txt && twins coloured.txt
  proved, refuted
  $ printf 'f: mov k(%%rip), %%eax; ret; .section .rodata; k: .ascii "\033[0m"\n' >string.s
  $ echo 'define i32 @f() { ret i32 u0x6d305b1b }' | verdict - string.s
  proved

Position-independent i386 code reckons from its own address, to constants, variables and jump tables.

  $ cat >table.c <<END
  > int scale;
  > static const int k[4] = {3, 1, 4, 1};
  > int f(int n, int v) {
  >     switch (n & 7) {
  >     case 0: return v + k[v & 3];
  >     case 1: return v ^ scale;
  >     case 2: return v >> 3;
  >     case 3: return v | 9;
  >     case 4: return v & 77;
  >     }
  >     return v;
  > }
  > END
  $ i386() { verdict --target i686-linux-gnu --cflags -msse2 "$@"; }
  $ for compiler in gcc clang; do
  >     $compiler -m32 -O2 -fPIC -c table.c && ld -m elf_i386 -shared table.o -o table.so
  >     sed 's/4, 1}/4, 2}/' table.c >other.c
  >     for code in table.o table.so; do echo "$(i386 table.c $code), $(i386 other.c $code)"; done
  > done
  proved, refuted
  proved, refuted
  proved, refuted
  proved, refuted

A Mach-O object's literals and atoms may move, and its names have an underscore.

  $ mach_o() {
  >     printf '%s\n' '.globl _f' "_f: $2" ret "${@:3}" | llvm-mc -triple=x86_64-apple-macos -filetype=obj -o "$1"
  > }
  $ literals=".literal16; .balign 16; Lj: .zero 16; Lk: $control"
  $ mach_o own.o 'pshufb Lk(%rip), %xmm0' "$literals" && twins own.o
  proved, refuted
  $ mach_o next.o 'lea Lj(%rip), %rax; pshufb 16(%rax), %xmm0' "$literals" && reverses next.o
  unsupported
  $ atoms=".const; .balign 16; _j: .zero 16; _k: $control"
  $ mach_o whole.o 'pshufb _j+16(%rip), %xmm0' "$atoms" && twins whole.o
  proved, refuted
  $ mach_o atoms.o 'pshufb _j+16(%rip), %xmm0' "$atoms" .subsections_via_symbols && reverses atoms.o
  unsupported
  $ mach_o on.o 'nop; _g: pshufd $27, %xmm0, %xmm0' .subsections_via_symbols && reverses --function f --function g on.o
  unsupported proved
  $ mach_o pair.o 'lea _t(%rip), %rax; movslq (%rax), %rcx; pshufb (%rax,%rcx), %xmm0' "$atoms" \
  >     '.const_data; _t: .long _k - _t' .subsections_via_symbols && twins pair.o
  proved, refuted
  $ mach_o got.o 'mov _k@GOTPCREL(%rip), %rax; pshufb (%rax), %xmm0' "$atoms" '.globl _k' && twins got.o
  proved, refuted
  $ mach_o weak.o 'pshufb _k(%rip), %xmm0' "$atoms" '.globl _k; .weak_definition _k' && reverses weak.o
  unsupported
  $ llvm-ar rc --format=darwin darwin.a own.o && twins darwin.a
  proved, refuted
  $ llvm-objdump -d own.o | explain -
  vshuf-verify: <stdin>:2: the file format mach-o 64-bit x86-64 is not x86-64 ELF, whose dumps alone are read; give the object file itself
  [2]
