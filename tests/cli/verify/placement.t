A fragment on a JIT's registers. A proof lists what it assumed, in the record too.

  $ v() { printf '%b\n' "$1" >k.s; vshuf-verify k.s "${@:2}" 2>&1 | grep -v '^  '; }
  $ mask=(--mask 3,2,5,4 --type v4f32)
  $ jit=("${mask[@]}" --place a=xmm3 --place b=xmm5 --place result=xmm3)
  $ echo 'shufps $0x1b, %xmm5, %xmm3' >good.s
  $ vshuf-verify "${jit[@]}" --scratch xmm15 good.s
  f: proved
    assumes  place a=xmm3
    assumes  place b=xmm5
    assumes  place result=xmm3
    assumes  scratch xmm15
  $ vshuf-verify "${jit[@]}" good.s --json | grep -o '"assumptions.*\]'
  "assumptions": ["place a=xmm3", "place b=xmm5", "place result=xmm3"]
  $ echo '0f c6 dd 1b' | vshuf-verify "${jit[@]}" - | head -n 1
  f: proved
  $ v 'shufps $0x1a, %xmm5, %xmm3' "${jit[@]}"
  f: REFUTED   lane 0 should be a[3], but is a[2]

Without the places, the reason names the option.

  $ v 'shufps $0x1b, %xmm5, %xmm3' "${mask[@]}"
  f: REFUTED   lane 0 should be a[3], but is a[0]; the code never writes the result to xmm0: if it follows another convention, give --place
  $ v 'shufps $0x1b, %xmm2, %xmm0' "${mask[@]}"
  f: REFUTED   lane 2 should be b[1], but is junk; the code reads xmm2, which holds no argument: if it follows another convention, give --place
  $ v 'movups (%rsi), %xmm0' "${mask[@]}"
  f: REFUTED   k.s:1: movups reads 16 bytes and so reaches 0x3c48edf2d28b69ea, which the source does not make dereferenceable; the code reads rsi, which holds no argument: if it follows another convention, give --place
  $ v 'shufps $0x1b, 24(%rsp), %xmm0' "${mask[@]}"
  f: REFUTED   k.s:1: shufps reads 16 bytes and so reaches entry rsp+24, outside the stack frame; the code uses the stack where no argument is: if it follows another convention, give --place

V8 has a in xmm1, b in xmm2 and the result in xmm1. Its junk may show only in a later lane, or not at
all. A wrong shuffle in the right registers gets no hint.

  $ v 'movaps %xmm1, %xmm0; shufps $0x1b, %xmm2, %xmm0; movaps %xmm0, %xmm1' "${mask[@]}"
  f: REFUTED   lane 0 should be a[3], but is b[3]; the code reads xmm2, which holds no argument: if it follows another convention, give --place
  $ v 'pshufd $0x1b, %xmm1, %xmm0; movaps %xmm0, %xmm1' --mask 3,2,1,0 --type v4f32
  f: REFUTED   lane 0 should be a[3], but is b[3]; the code leaves its last value in xmm1: if it follows another convention, give --place
  $ v 'pshufd $0x1a, %xmm0, %xmm1; movaps %xmm1, %xmm0' --mask 3,2,1,0 --type v4f32
  f: REFUTED   lane 0 should be a[3], but is a[2]

Another of the target's conventions has a name. It holds unless the source asks for a third.

  $ code='movaps (%rcx), %xmm0; shufps $0x1b, (%rdx), %xmm0'
  $ v "$code" "${mask[@]}"
  f: REFUTED   k.s:1: movaps faults unless 0xb768d846e389576c is aligned to 16 bytes, and that alignment is not guaranteed; the code reads rcx, which holds no argument: if it follows another convention, give --place or --convention ms_abi
  $ vshuf-verify k.s "${mask[@]}" --convention ms_abi
  f: proved
    assumes  convention ms_abi
  $ v "$code; xorps %xmm6, %xmm6" "${mask[@]}" --convention ms_abi
  f: REFUTED   k.s:1: xmm6 is not restored before the return
  $ echo 'define i32 @f(i32 %x, i32 %y) { ret i32 %y }' >plain.ll
  $ v 'mov %edx, %eax' plain.ll --isa sse2 --target i686-linux-gnu --convention __fastcall
  f: proved
  $ v 'mov 8(%esp), %eax; ret $8' plain.ll --isa sse2 --target i686-linux-gnu --convention stdcall
  f: proved
  $ v 'mov 8(%esp), %eax; ret' plain.ll --isa sse2 --target i686-linux-gnu --convention stdcall
  f: REFUTED   k.s:1: esp is left wrong: the return pops 0 bytes of arguments, and stdcall wants 8
  $ sed 's/define/& x86_stdcallcc/' plain.ll >stdcall.ll
  $ v 'mov %edx, %eax' stdcall.ll --isa sse2 --target i686-linux-gnu --convention fastcall
  f: unsupported   --convention is fastcall, but the source asks for stdcall
  $ v 'mov %edx, %eax' plain.ll --convention pascal
  vshuf-verify: --convention takes cdecl, vectorcall, stdcall, fastcall, fastcc, ms_abi or sysv_abi, not 'pascal'; --place describes others

Only scratch registers may change: not an argument, an upper half, a mask or a general register.

  $ for code in 'movaps %xmm5, %xmm6' 'xorps %xmm5, %xmm5' vzeroupper 'kxorw %k1, %k1, %k1' \
  >     'xor %eax, %eax' 'xor %ebx, %ebx; xorps %xmm9, %xmm9; cmp %eax, %ecx'; do
  >     v "shufps \$0x1b, %xmm5, %xmm3; $code" "${jit[@]}" --scratch xmm8-xmm15,rbx
  > done
  f: REFUTED   k.s:1: xmm6 is changed, but is not in --scratch
  f: REFUTED   k.s:1: xmm5 is changed, but is not in --scratch
  f: REFUTED   k.s:1: ymm0 is changed, but is not in --scratch
  f: REFUTED   k.s:1: k1 is changed, but is not in --scratch
  f: REFUTED   k.s:1: rax is changed, but is not in --scratch
  f: proved
  $ saves='vmovups %ymm6, -32(%rsp); vshufps $0x1b, %xmm5, %xmm3, %xmm6; vmovaps %xmm6, %xmm3; vmovups -32(%rsp), %ymm6'
  $ v "$saves" "${jit[@]}" --scratch none --isa avx2
  f: proved
  $ v "$saves" "${jit[@]}" --scratch none --isa avx512
  f: REFUTED   k.s:1: zmm6 is changed, but is not in --scratch
  $ v 'shufps $0x1b, %xmm5, %xmm3; xor %ebx, %ebx' "${jit[@]}"
  f: REFUTED   k.s:1: rbx is not restored before the return; --scratch says what another convention lets change

Memory behind a register has the alignment and the bytes that are stated, and only the result may be
written.

  $ code='movups -32(%rbp), %xmm0; shufps $0x1b, 16(%rbp), %xmm0; movups %xmm0, (%rdi)'
  $ memory=("${mask[@]}" --place 'a=[rbp-32]' --place 'result=[rdi]')
  $ echo "$code" | vshuf-verify - "${memory[@]}" --place 'b=16(%rbp) align 16'
  f: proved
    assumes  the memory behind each register of --place overlaps no other
    assumes  place a=[rbp-32]
    assumes  place result=[rdi]
    assumes  place b=16(%rbp) align 16
  $ v "$code" "${memory[@]}" --place 'b=[rbp+16]'
  f: REFUTED   k.s:1: shufps faults unless rbp+16 is aligned to 16 bytes, and that alignment is not guaranteed
  $ v "$code" "${memory[@]}" --place 'b=[rbp+8] align 16'
  f: REFUTED   k.s:1: shufps faults unless rbp+16 is aligned to 16 bytes, and that alignment is not guaranteed
  $ v "$code; movups %xmm0, -32(%rbp)" "${memory[@]}" --place 'b=[rbp+16] align 16'
  f: REFUTED   k.s:1: movups writes 16 bytes and so reaches rbp-32, which the source does not store to
  $ v "$code; movb \$0, 16(%rdi)" "${memory[@]}" --place 'b=[rbp+16] align 16'
  f: REFUTED   k.s:1: mov writes 1 byte and so reaches rdi+16, which the source does not store to

A result may take an argument's memory, which the code must then read first.

  $ swap=(--mask 1,0 --type v2i64 --place 'a=[rdi]' --place 'result=[rdi]')
  $ v 'mov (%rdi), %rax; mov 8(%rdi), %rcx; mov %rcx, (%rdi); mov %rax, 8(%rdi)' "${swap[@]}"
  f: proved
  $ v 'mov (%rdi), %rax; mov %rax, 8(%rdi); mov 8(%rdi), %rcx; mov %rcx, (%rdi)' "${swap[@]}"
  f: REFUTED   lane 0 should be a[1], but is a[0]

The stack between the places is the caller's. Under --scratch, so are the arguments.

  $ code='movaps 8(%rsp), %xmm0; shufps $0x1b, 40(%rsp), %xmm0; movups %xmm0, 56(%rsp)'
  $ stack=("${mask[@]}" --place 'a=[rsp+8]' --place 'b=[rsp+40]' --place 'result=[rsp+56]')
  $ v "$code; movups %xmm0, 8(%rsp)" "${stack[@]}"
  f: proved
  $ v "$code; movups %xmm0, 8(%rsp)" "${stack[@]}" --scratch xmm0
  f: REFUTED   k.s:1: entry rsp+8 is the caller's, and is overwritten
  $ v "$code; movups %xmm0, 24(%rsp)" "${stack[@]}"
  f: REFUTED   k.s:1: entry rsp+24 is the caller's, and is overwritten
  $ v 'shufps $0x1b, (%rsp), %xmm0' "${mask[@]}" --place 'b=[rsp]'
  f: REFUTED   k.s:1: shufps faults unless entry rsp is aligned to 16 bytes, and that alignment is not guaranteed
  $ v 'shufps $0x1b, (%rsp), %xmm0' "${mask[@]}" --place 'b=[rsp] align 16'
  f: proved

A value that leaves the stack takes with it its slot, its alignment and the bytes that `ret` pops.

  $ i386=(--target i686-linux-gnu --isa avx2)
  $ v 'mov %edx, %eax; mov %eax, 4(%esp)' plain.ll "${i386[@]}" --place y=edx
  f: proved
  $ v 'mov %edx, %eax; mov %eax, 8(%esp)' plain.ll "${i386[@]}" --place y=edx
  f: REFUTED   k.s:1: entry esp+8 is the caller's, and is overwritten
  $ for bytes in 4 8; do v "mov %edx, %eax; ret \$$bytes" stdcall.ll "${i386[@]}" --place y=edx; done
  f: proved
  f: REFUTED   k.s:1: esp is left wrong: the return pops 8 bytes of arguments, and stdcall wants 4
  $ for bytes in 12 8; do v "mov 12(%esp), %eax; ret \$$bytes" stdcall.ll "${i386[@]}" --place 'y=[esp+12]'; done
  f: proved
  f: REFUTED   k.s:1: esp is left wrong: the return pops 8 bytes of arguments, and stdcall wants 12
  $ echo 'define void @f(ptr sret(i32) %p) { store i32 0, ptr %p  ret void }' >sret.ll
  $ for ret in ret 'ret $4'; do v "movl \$0, (%eax); $ret" sret.ll "${i386[@]}" --place p=eax; done
  f: proved
  f: REFUTED   k.s:1: esp is left wrong: the return pops 4 bytes of arguments, and cdecl wants 0
  $ v 'mov 4(%esp), %eax; movl $0, (%eax); ret $4' sret.ll "${i386[@]}" --scratch none
  f: proved
  $ y='<8 x float>'; echo "define $y @f($y %a, $y %b, $y %c, $y %d, i32 %n) { ret $y %a }" >wide.ll
  $ code='sub $60, %esp; vmovaps %ymm0, (%esp); add $60, %esp'
  $ v "$code" wide.ll "${i386[@]}" --place n=eax
  f: proved
  $ v "$code" wide.ll "${i386[@]}" --place d=ymm3
  f: REFUTED   k.s:1: vmovaps faults unless entry esp-60 is aligned to 32 bytes, and that alignment is not guaranteed

Under --scratch, an argument that Win64 passes by reference must survive too.

  $ code='movaps (%rcx), %xmm0; shufps $0x1b, (%rdx), %xmm0'
  $ v "$code; movaps %xmm0, (%rdx)" "${mask[@]}" --convention ms_abi
  f: proved
  $ v "$code" "${mask[@]}" --convention ms_abi --scratch none
  f: proved
  $ v "$code; movaps %xmm0, (%rdx)" "${mask[@]}" --convention ms_abi --scratch none
  f: REFUTED   k.s:1: movaps writes 16 bytes and so reaches b, which the source does not store to

Go spills its arguments to slots that the caller sets aside. They hold junk at entry.

  $ code='movups %xmm1, 8(%rsp); movups 8(%rsp), %xmm2; shufps $0x1b, %xmm2, %xmm0'
  $ v "$code" "${mask[@]}"
  f: REFUTED   k.s:1: movups writes 16 bytes and so reaches entry rsp+8, outside the stack frame; the code uses the stack where no argument is: if it follows another convention, give --place, or name its slots in --scratch
  $ for slots in '[rsp+8..24]' '[rsp+16..24],[rsp+8..16]' '[rsp+8..23]' '[rsp+9..24]' '[rsp+0..24]' '[rbp+8..24]'; do
  >     v "$code" "${mask[@]}" --scratch "xmm2,$slots"
  > done
  f: proved
  f: proved
  f: REFUTED   k.s:1: movups writes 16 bytes and so reaches entry rsp+23, outside the stack frame; the code uses the stack where no argument is: if it follows another convention, give --place, or name its slots in --scratch
  f: REFUTED   k.s:1: entry rsp+8 is the caller's, and is overwritten
  vshuf-verify: --scratch 'xmm2,[rsp+0..24]': the return address is there
  vshuf-verify: --scratch 'xmm2,[rbp+8..24]': expected bytes above the stack pointer, such as [rsp+8..40]; the end is exclusive
  $ v 'shufps $0x1b, 8(%rsp), %xmm0' "${mask[@]}" --scratch '[rsp+8..24]'
  f: REFUTED   lane 2 should be b[1], but is junk; the code uses the stack where no argument is: if it follows another convention, give --place

Every kind of source takes places: here IR with a mask and a structure, a shape, and other code.

  $ cat >f.ll <<'END'
  > define {<8 x float>, i32} @f(<8 x float> %x, <8 x i1> %m, i32 %n) {
  >   %s = select <8 x i1> %m, <8 x float> %x, <8 x float> zeroinitializer
  >   %r = insertvalue {<8 x float>, i32} poison, <8 x float> %s, 0
  >   %t = insertvalue {<8 x float>, i32} %r, i32 %n, 1
  >   ret {<8 x float>, i32} %t
  > }
  > END
  $ code='vinsertf128 $1, %xmm5, %ymm4, %ymm7; vmovaps %ymm7, %ymm7{%k2}{z}; mov %eax, %ebx'
  $ v "$code" f.ll --place x=xmm4:xmm5 --place m=k2 --place arg2=eax --place result0=ymm7 --place result1=rbx
  f: proved
  $ v "$code" f.ll --place x=xmm5:xmm4 --place m=k2 --place arg2=eax --place result0=ymm7 --place result1=rbx
  f: REFUTED   result.0[0] should be x[0], but is x[4]
  $ code='movups (%rax), %xmm0; shufps $0xd8, %xmm0, %xmm0; movups %xmm0, (%rbx)'
  $ v "$code" --transpose 2x2 --type f32 --place in=rax --place out=rbx
  f: proved
  $ v "$code" --transpose 2x2 --type f32 --place in=rbx --place out=rax
  f: REFUTED   k.s:1: movups writes 16 bytes and so reaches in, which the source does not store to
  $ both=(good.s --signature 'v4f32(v4f32, v4f32)' --place a=xmm3 --place b=xmm5 --place result=xmm3)
  $ v 'vshufps $0x1b, %xmm5, %xmm3, %xmm3' "${both[@]}"
  f: proved
  $ v 'vshufps $0x1b, %xmm3, %xmm5, %xmm3' "${both[@]}"
  f: REFUTED   lane 0 should be b[3], but is a[3]

A register's content at entry. It may be an argument's, and a parameter of that name comes first.

  $ widen=(--mask 0,z,1,z --type v4f32)
  $ echo 'unpcklps %xmm15, %xmm0' | vshuf-verify - "${widen[@]}" --assume 'xmm15 = 0'
  f: proved
    assumes  xmm15 = 0
  $ v 'unpcklps %xmm15, %xmm0' "${widen[@]}"
  f: REFUTED   lane 1 should be 0, but is junk; the code reads xmm15, which holds no argument: if it follows another convention, give --place or --assume 'xmm15 = 0'
  $ v 'unpcklps %xmm15, %xmm0' "${widen[@]}" --assume 'xmm15 = 0x100000000'
  f: REFUTED   lane 3 should be 0, but is 0x00000001
  $ v 'unpcklps %xmm15, %xmm0' "${widen[@]}" --assume 'xmm15 = u32:0,0,5,6'
  f: proved
  $ v 'unpcklps %xmm1, %xmm0' "${widen[@]}" --assume 'xmm1 = 0'
  f: proved
  $ v 'unpcklps %xmm15, %xmm0' "${widen[@]}" --assume 'xmm15 = 0' --assume 'xmm15 = 1'
  f: unsupported   the source is defined on no input, so nothing can be shown
  $ v 'movq %r14, %xmm2; unpcklps %xmm2, %xmm0' "${widen[@]}" --assume 'r14 = 0'
  f: proved
  $ v 'movq %r14, %xmm2; unpcklps %xmm2, %xmm0' "${widen[@]}" --assume 'r14d = 0'
  f: REFUTED   lane 3 should be 0, but is junk; the code reads r14, which holds no argument: if it follows another convention, give --place
  $ echo 'define i32 @f(i32 %dx) { ret i32 %dx }' >dx.ll
  $ v 'mov $4, %eax' dx.ll --assume 'dx = 4'
  f: proved
  $ v 'movzwl %dx, %eax' dx.ll --assume 'dx = 4'
  f: REFUTED   the result should be 0x00000004, but is 0x00002687; the code reads rdx, which holds no argument: if it follows another convention, give --place

An input that the source ignores gives way. Any other mistake is bad usage.

  $ v 'shufps $0x1b, %xmm1, %xmm1' --mask 3,2,1,0 --type v4f32 --place a=xmm1 --place result=xmm1
  f: proved
  $ bad() { vshuf-verify "${mask[@]}" good.s "$@" >out 2>&1; echo "$? $(grep -- 'vshuf-verify\|unsupported' out | head -n 1)"; }
  $ for place in a=xmm1 c=xmm3 a=rax a=xmm32 'a=[rsp-16]' 'a=[esi]' 'a=[rsi] align 3' 'result=[rsp]' a; do
  >     bad --place "$place"
  > done
  2 vshuf-verify: f: --place puts a where the convention has b; give b a --place too
  2 vshuf-verify: --place 'c=xmm3': no function has a value c; they are arg0, arg1, ... by position, and result
  2 vshuf-verify: f: --place 'a=rax': the value has 128 bits, not 64; name a wider register, or several as in xmm0:xmm1
  2 vshuf-verify: --place 'a=xmm32': expected a register such as xmm3 or rax, or memory such as [rsi] or [rsp+24]
  2 vshuf-verify: f: --place 'a=[rsp-16]': a value cannot lie below the stack pointer
  2 vshuf-verify: f: --place 'a=[esi]': an address needs a 64-bit register
  2 vshuf-verify: --place 'a=[rsi] align 3': expected a power of two up to 4096 after align
  2 vshuf-verify: f: --place 'result=[rsp]': the return address is there
  2 vshuf-verify: --place 'a': expected NAME=WHERE, such as a=xmm3, p=rax or result=[rdi]
  $ bad --place a=xmm3 --place b=ymm3
  2 vshuf-verify: f: --place puts a and b in one place
  $ bad --place a=xmm3 --place arg0=xmm4
  2 vshuf-verify: f: --place 'a=xmm3': the value has another place under another name
  $ bad --place 'a=[rsi]' --place 'b=[rsi+8]'
  2 vshuf-verify: f: --place puts a and b in one place
  $ bad --place 'a=[rsi] align 16' --place 'b=[rsi+24] align 16'
  2 vshuf-verify: f: --place 'a=[rsi] align 16' and --place 'b=[rsi+24] align 16' cannot both hold
  $ bad --place a=xmm9 --target i686-linux-gnu
  2 vshuf-verify: f: --place 'a=xmm9': 32-bit code has no such register
  $ echo 'define {i64, i64, i64, i64} @f() { ret {i64, i64, i64, i64} zeroinitializer }' >four.ll
  $ v ret four.ll --place 'result0=[rdi+32]'
  vshuf-verify: f: --place puts two results, or parts of one, in one place
  $ vshuf-verify sweep --type v4f32 --isa sse2 --random 3 --compiler llc --place a=rax
  vshuf-verify: --place 'a=rax': the value has 128 bits, not 64; name a wider register, or several as in xmm0:xmm1
  [2]
  $ bad --scratch rsp
  2 vshuf-verify: --scratch 'rsp': the stack pointer must be restored
  $ bad --assume 'xmm1 = 0x1ffffffffffffffffffffffffffffffff'
  2 vshuf-verify: --assume 'xmm1 = 0x1ffffffffffffffffffffffffffffffff': expected a number that fits the register, or its lanes as in u32:0,1,2,3
