Each convention, with code that keeps it and twins that break it. The code is written by hand from
the System V i386 ABI and Microsoft's documents.

  $ judge() { printf '%s\n' "${@:3}" | tr ';' '\n' >f.s; echo "$2" | vshuf-verify - f.s --target "$1" | head -1; }
  $ shuffle() { echo "define $1 <4 x float> @f(<4 x float> %a, <4 x float> %b $2) {
  >     %r = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  >     ret <4 x float> %r }"; }

Win64 passes vectors by reference, and saves rsi, rdi and the low halves of xmm6 to xmm15.

  $ win() { judge x86_64-pc-windows-msvc "$(shuffle)" 'movaps (%rcx), %xmm0' "$1"; }
  $ win 'unpcklps (%rdx), %xmm0; ret'
  f: proved
  $ win 'unpcklps %xmm1, %xmm0; ret'
  f: REFUTED   lane 1 should be b[0], but is junk; the code reads xmm1, which holds no argument: if it follows another convention, give --place
  $ win 'movaps (%rdx), %xmm5; unpcklps %xmm5, %xmm0; ret'
  f: proved
  $ win 'movaps (%rdx), %xmm6; unpcklps %xmm6, %xmm0; ret'
  f: REFUTED   f.s:2: xmm6 is not restored before the return
  $ win 'vinsertf128 $1, %xmm0, %ymm6, %ymm6; unpcklps (%rdx), %xmm0; ret'
  f: proved
  $ win 'mov %rdx, %rsi; unpcklps (%rsi), %xmm0; ret'
  f: REFUTED   f.s:2: rsi is not restored before the return
  $ win 'push %rsi; mov %rdx, %rsi; unpcklps (%rsi), %xmm0; pop %rsi; ret'
  f: proved

The callee owns 32 bytes of shadow space, and no red zone.

  $ spill() { echo "movaps %xmm6, $1(%rsp); movaps (%rdx), %xmm6; unpcklps %xmm6, %xmm0; movaps $1(%rsp), %xmm6; ret"; }
  $ win "$(spill 24)"
  f: proved
  $ win "$(spill 40)"
  f: REFUTED   f.s:2: movaps writes 16 bytes and so reaches entry rsp+40, outside the stack frame; the code uses the stack where no argument is: if it follows another convention, give --place, or name its slots in --scratch
  $ win "$(spill -24)"
  f: REFUTED   f.s:2: movaps writes 16 bytes and so reaches entry rsp-24, outside the stack frame
  $ win 'unpcklps (%rdx), %xmm0; ret $8'
  f: REFUTED   f.s:3: rsp is left wrong: the return pops 8 bytes of arguments, and Win64 wants 0

ms_abi is the same on Linux. vectorcall has vectors in registers, and saves as much.

  $ for n in 5 6; do judge x86_64-linux "$(shuffle win64cc)" "movaps (%rcx), %xmm0; movaps (%rdx), %xmm$n; unpcklps %xmm$n, %xmm0; ret"; done
  f: proved
  f: REFUTED   f.s:2: xmm6 is not restored before the return
  $ judge x86_64-linux "$(shuffle win64cc)" 'movaps (%rcx), %xmm0' "$(spill -24)"
  f: REFUTED   f.s:2: movaps writes 16 bytes and so reaches entry rsp-24, outside the stack frame
  $ for n in 5 6; do judge x86_64-windows "$(shuffle x86_vectorcallcc)" "movaps %xmm1, %xmm$n; unpcklps %xmm$n, %xmm0; ret"; done
  f: proved
  f: REFUTED   f.s:1: xmm6 is not restored before the return

Darwin has a red zone of 128 bytes, and extends narrow results to 32 bits.

  $ for at in -120 -136; do judge x86_64-apple-macos "$(shuffle)" "movaps %xmm1, $at(%rsp); unpcklps $at(%rsp), %xmm0; ret"; done
  f: proved
  f: REFUTED   f.s:1: movaps writes 16 bytes and so reaches entry rsp-136, outside the stack frame
  $ narrow='define zeroext i8 @f(i32 %x) { %r = trunc i32 %x to i8  ret i8 %r }'
  $ judge x86_64-linux "$narrow" 'movl %edi, %eax; ret'
  f: proved
  $ judge x86_64-apple-macos "$narrow" 'movl %edi, %eax; ret'
  f: REFUTED   f.s:1: rax is not extended as zeroext or signext promises
  $ judge x86_64-apple-macos "$narrow" 'movzbl %dil, %eax; ret'
  f: proved

i386 has no red zone. Its stack is aligned to 16 bytes on Linux, and to 4 on Windows.

  $ for target in i686-linux i686-windows; do
  >     judge $target "$(shuffle)" 'subl $28, %esp; movaps %xmm1, (%esp); unpcklps (%esp), %xmm0; addl $28, %esp; retl'
  >     judge $target "$(shuffle)" 'movups %xmm1, -28(%esp); movups -28(%esp), %xmm2; unpcklps %xmm2, %xmm0; retl'
  >     judge $target "$(shuffle)" 'xorl %esi, %esi; unpcklps %xmm1, %xmm0; retl'
  > done
  f: proved
  f: REFUTED   f.s:1: movups writes 16 bytes and so reaches entry esp-28, outside the stack frame
  f: REFUTED   f.s:1: esi is not restored before the return
  f: REFUTED   f.s:2: movaps faults unless entry esp-28 is aligned to 16 bytes, and that alignment is not guaranteed
  f: REFUTED   f.s:1: movups writes 16 bytes and so reaches entry esp-28, outside the stack frame
  f: REFUTED   f.s:1: esi is not restored before the return

Who pops the arguments, and the hidden pointer.

  $ for convention in ccc x86_stdcallcc; do for n in 0 4 8; do
  >     judge i686-windows "$(shuffle $convention ', i32 %i, i32 %j')" "unpcklps %xmm1, %xmm0; retl \$$n"
  > done; done
  f: proved
  f: REFUTED   f.s:2: esp is left wrong: the return pops 4 bytes of arguments, and cdecl wants 0
  f: REFUTED   f.s:2: esp is left wrong: the return pops 8 bytes of arguments, and cdecl wants 0
  f: REFUTED   f.s:2: esp is left wrong: the return pops 0 bytes of arguments, and stdcall wants 8
  f: REFUTED   f.s:2: esp is left wrong: the return pops 4 bytes of arguments, and stdcall wants 8
  f: proved
  $ for n in 4 12; do judge i686-windows "$(shuffle x86_fastcallcc ', i32 inreg %i, i32 inreg %j, i32 %k')" "unpcklps %xmm1, %xmm0; retl \$$n"; done
  f: proved
  f: REFUTED   f.s:2: esp is left wrong: the return pops 12 bytes of arguments, and fastcall wants 4
  $ hidden='define void @f(ptr sret(i32) %p) { store i32 1, ptr %p  ret void }'
  $ for target in i686-linux i686-windows; do for n in 0 4; do
  >     judge $target "$hidden" "movl 4(%esp), %eax; movl \$1, (%eax); retl \$$n"
  > done; done
  f: REFUTED   f.s:3: esp is left wrong: the return pops 0 bytes of arguments, and cdecl wants 4
  f: proved
  f: proved
  f: REFUTED   f.s:3: esp is left wrong: the return pops 4 bytes of arguments, and cdecl wants 0

A float comes back on the x87 stack, which holds nothing else.

  $ second='define float @f(float %a, float %b) { ret float %b }'
  $ judge i686-linux "$second" 'flds 8(%esp); retl'
  f: proved
  $ judge i686-linux "$second" 'flds 4(%esp); retl'
  f: REFUTED   the result should be b, but is a
  $ judge i686-linux "$second" 'flds 4(%esp); flds 8(%esp); retl'
  f: REFUTED   f.s:2: the x87 stack must hold the float results, and nothing else
  $ judge i686-linux "$second" 'flds 8(%esp); flds 4(%esp); fstp %st(0); retl'
  f: proved
  $ judge i686-linux "$second" 'movss 8(%esp), %xmm0; retl'
  f: REFUTED   the x87 stack must hold the float results, and nothing else

The source and the code must be for one target. --isa takes a CPU without SSE.

  $ echo 'movl 4(%esp), %eax; retl' >f.s
  $ echo 'target triple = "x86_64-linux" define i32 @f(i32 %x) { ret i32 %x }' >f.ll
  $ vshuf-verify f.ll f.s
  f: unsupported   the source is for x86-64 ELF, but the code for i386 ELF; --target says which counts
  [3]
  $ vshuf-verify f.ll f.s --target i686-linux --isa i586
  f: proved
  $ echo 'movd 4(%esp), %xmm0; movd %xmm0, %eax; retl' | vshuf-verify f.ll - --target i686-linux --isa i586 | head -1
  f: REFUTED   <stdin>:1: movd needs sse2, but --isa is i686
  $ vshuf-verify f.ll f.s --isa soft-float 2>&1 | head -1
  vshuf-verify: the feature `soft-float` passes floats in general registers, which is not modelled
  $ vshuf-verify f.ll f.s --target armv7-linux 2>&1 | head -1
  vshuf-verify: the target armv7-linux is not x86, as x86_64-windows and i686-linux are

C, sweeps and RUN lines, with position-independent code. Without SSE, llc copies floats through the
x87, which changes a signalling NaN.

  $ have llc || exit 77
  $ echo 'long f(long a, long long b, long c) { return a ^ c ^ (b >> 32); }' >f.c
  $ for target in i686-linux-gnu i686-pc-windows-msvc x86_64-pc-windows-msvc x86_64-apple-macos; do
  >     vshuf-verify f.c --target $target --compiler "clang --target=$target -O2 -S -xc - -o -"
  > done
  f: proved
  f: proved
  f: proved
  f: proved
  $ sweep() { vshuf-verify sweep --type v16i8 --isa ssse3 --random 10 --memory --compiler 'llc -mattr=+ssse3 -relocation-model=pic' --report r.json "$@"; }
  $ sweep --target i686-linux-gnu | tail -1
  v16i8 at ssse3: 10 of 10 proved
  $ sweep
  vshuf-verify: r.json: this report is of a sweep that differs in `target`; name another file, or remove it to start again
  [2]
  $ rm r.json; sweep --target x86_64-pc-windows-msvc | tail -1
  v16i8 at ssse3: 10 of 10 proved
  $ (printf '; RUN: llc < %%s %s\n' -mtriple=i686-- '-march=x86 -mattr=+sse' '-mtriple=x86_64-win32' '-mtriple=i686-- -mattr=-x87'; shuffle) >test.ll
  $ vshuf-verify lit test.ll --compiler llc -q
  == test.ll:1: llc -mtriple=i686--
  f: REFUTED   lane 0 should be a[0], but is 0x7fc00001
    source   a0         b0         a1         b1
    code     0x7fc00001 b0         a1         b1      last written at <compiler output>:17: fstps (%eax)
             ^^^^^^^^^^
    inputs   a = 7f800001 7f000000 0c0b0a09 100f0e0d
             b = 7f000000 7f000000 4c4b4a49 504f4e4d
  test.ll:4: skipped: i386 without the x87 returns floats elsewhere, which is not modelled
  3 functions: 2 proved, 1 refuted, 1 run skipped
  50.0% of 4 lowerings proved; the rest by cause:
       1 refuted      lane N should be a[N], but is N (test.ll:1 f)
       1 skipped      i386 without the x87 returns floats elsewhere, which is not modelled (test.ll:4)
  [1]

Paths may each load their own float result. No value stays on the x87 stack across a call.

  $ pick='define float @f(float %x, i1 %c) { %r = select i1 %c, float %x, float 1.0  ret float %r }'
  $ for other in fld1 fldz 'push $0x3ff00000; push $1; fldl (%esp); add $8, %esp'; do
  >     judge i686-linux-gnu "$pick" "testb \$1, 8(%esp); jz 1f; flds 4(%esp); ret; 1: $other; ret"
  > done
  f: proved
  f: REFUTED   the result should be 0x3f800000, but is 0
  f: unsupported   the only differences found rest on float arithmetic, which is not interpreted; 7 random and extreme inputs agreed
  $ call='push $0; push $0; push %esp; call memset; add $12, %esp'
  $ for code in "$call; fld1" "fld1; $call"; do judge i686-linux-gnu 'define float @f() { ret float 1.0 }' "$code; ret"; done
  f: proved
  f: unsupported   f.s:5: it calls memset with values on the x87 stack, which must then be empty

The Hurd aligns the stack as Linux does, and FreeBSD does not.

  $ for target in i686-pc-hurd-gnu i686-unknown-freebsd; do
  >     judge $target "$(shuffle)" 'sub $28, %esp; movaps %xmm1, (%esp); unpcklps (%esp), %xmm0; add $28, %esp; ret'
  > done
  f: proved
  f: REFUTED   f.s:2: movaps faults unless entry esp-28 is aligned to 16 bytes, and that alignment is not guaranteed

Windows wants a large frame probed under any convention.

  $ for target in x86_64-linux-gnu x86_64-pc-windows-msvc; do
  >     judge $target "$(shuffle x86_64_sysvcc)" 'sub $8192, %rsp; push %rax; unpcklps %xmm1, %xmm0; add $8200, %rsp; ret'
  > done
  f: proved
  f: unsupported   f.s:1: frames of more than a page, which Windows wants probed, are not modelled

Both tools take the same targets. Cygwin pops a hidden pointer, which Windows does not.

  $ for target in i386-apple-darwin i686-pc-cygwin; do
  >     vshuf-synth 0,z,2,3,4,5,6,z --type v8i16 --target $target >f.s
  >     vshuf-verify f.s --mask 0,z,2,3,4,5,6,z --type v8i16 --target $target
  > done 2>&1
  f: proved
  vshuf-synth: the conventions of i686-pc-cygwin are not modelled
  vshuf-verify: the conventions of i686-pc-cygwin are not modelled
  [2]
  $ vshuf-synth 0,z,2,3,4,5,6,z --type v8i16 --target i386-apple-darwin | vshuf-verify - --mask 0,z,2,3,4,5,z,7 --type v8i16 --target i386-apple-darwin | head -1
  f: REFUTED   lane 6 should be 0, but is a[6]

llc's code for random masks and signatures is proved, and refuted against twins.

  $ have python3 || exit 77
  $ python3 -B "$SRC/bench/targets.py" --parts masks signatures --count 4 --levels ssse3
  | masks                  | cases | proved | refuted | twins refuted |     |
  | ---------------------- | ----- | ------ | ------- | ------------- | --- |
  | i686-linux-gnu         | 8     | 8      | 0       | 8             | met |
  | i686-pc-windows-msvc   | 8     | 8      | 0       | 8             | met |
  | x86_64-apple-darwin    | 8     | 8      | 0       | 8             | met |
  | x86_64-pc-windows-msvc | 8     | 8      | 0       | 8             | met |
  | x86_64-w64-windows-gnu | 8     | 8      | 0       | 8             | met |
  | x86_64-linux-gnu       | 8     | 8      | 0       | 8             | met |
  
  | signatures             | cases | proved | refuted | twins refuted |     |
  | ---------------------- | ----- | ------ | ------- | ------------- | --- |
  | i686-linux-gnu         | 8     | 8      | 0       | 8             | met |
  | i686-pc-windows-msvc   | 8     | 8      | 0       | 8             | met |
  | x86_64-apple-darwin    | 8     | 8      | 0       | 8             | met |
  | x86_64-pc-windows-msvc | 8     | 8      | 0       | 8             | met |
  | x86_64-w64-windows-gnu | 8     | 8      | 0       | 8             | met |
  | x86_64-linux-gnu       | 8     | 8      | 0       | 8             | met |
  
