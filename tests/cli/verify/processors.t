`rep bsf` runs as tzcnt or as bsf. Outside --isa, the code must be right both ways.

  $ cat >count.ll <<'END'
  > declare i32 @llvm.cttz.i32(i32, i1)
  > declare i32 @llvm.ctlz.i32(i32, i1)
  > define i32 @nonzero(i32 %a) { %n = call i32 @llvm.cttz.i32(i32 %a, i1 true) ret i32 %n }
  > define i32 @any(i32 %a) { %n = call i32 @llvm.cttz.i32(i32 %a, i1 false) ret i32 %n }
  > define i64 @wide(i32 %a) { %n = call i32 @llvm.cttz.i32(i32 %a, i1 false) %w = zext i32 %n to i64 ret i64 %w }
  > define i32 @leading(i32 %a) { %n = call i32 @llvm.ctlz.i32(i32 %a, i1 true) ret i32 %n }
  > define i1 @zero(i32 %a) { %z = icmp eq i32 %a, 0 ret i1 %z }
  > END
  $ judge() {
  >     printf '%s\n' "$2:" "${@:3}" ret | vshuf-verify count.ll - --isa "$1" --function "$2" |
  >         sed -n '1s/   .*; / /; 1s/   .*//; 1p'
  > }
  $ judge sse2 nonzero 'rep bsf %edi, %eax'
  nonzero: proved
  $ judge sse2 any 'rep bsf %edi, %eax'; judge sse2+bmi any 'rep bsf %edi, %eax'
  any: REFUTED tzcnt needs bmi, and otherwise runs as bsf
  any: proved
  $ judge sse2 wide 'mov $32, %eax' 'rep bsf %edi, %eax'; judge sse2 wide 'mov $31, %eax' 'rep bsf %edi, %eax'
  wide: proved
  wide: REFUTED tzcnt needs bmi, and otherwise runs as bsf

Each sets other flags, and `rep bsr` counts from the other end than lzcnt.

  $ judge sse2 zero 'rep bsf %edi, %eax' 'setz %al'; judge sse2 zero 'rep bsf %edi, %eax' 'setc %al'
  zero: REFUTED
  zero: REFUTED tzcnt needs bmi, and otherwise runs as bsf
  $ judge sse2 leading 'lzcnt %edi, %eax'; judge sse2 leading 'rep bsr %edi, %eax' 'xor $31, %eax'
  leading: REFUTED lzcnt needs lzcnt, and otherwise runs as bsr
  leading: REFUTED
  $ judge sse2+lzcnt leading 'lzcnt %edi, %eax'
  leading: proved

A reference may be meant for both processors, or only for the newer.

  $ echo 'rep bsf %edi, %eax' >bare.s && printf '%s\n' 'mov $32, %eax' 'rep bsf %edi, %eax' >safe.s
  $ compare() { vshuf-verify "$1" "$2" --signature 'i32(i32)' --isa sse2 | grep -o '^f: [a-zA-Z]*'; }
  $ compare bare.s bare.s; compare bare.s safe.s; compare safe.s bare.s
  f: proved
  f: proved
  f: REFUTED

Where the manual has a fault and processors do not, there is no verdict. Each case has a twin that
faults on both, and one that faults on neither. The mask comes first.

  $ echo 'define void @f(ptr dereferenceable(4) %p) { ret void }' >four.ll
  $ masked() {
  >     printf '%s\n' "mov \$$2, %eax" 'kmovd %eax, %k1' "$3" | vshuf-verify "$1" - | grep -o '^f: [a-zA-Z]*\|assum.*'
  > }
  $ for shift in vpsllw vpsrlw vpsraw; do masked four.ll 3 "$shift \$3, (%rdi), %ymm1{%k1}"; done | uniq
  f: unsupported
  $ masked four.ll 7 'vpsllw $3, (%rdi), %ymm1{%k1}'; masked four.ll 1 'vpslld $3, (%rdi), %ymm1{%k1}'
  f: REFUTED
  f: proved
  $ masked four.ll 0 'vpsllw (%rdi), %ymm1, %ymm1{%k1}'; masked four.ll 0 'vdbpsadbw $0, (%rdi), %ymm1, %ymm1{%k1}'
  f: REFUTED
  f: REFUTED
  $ for mask in 0x11 0x21 0; do masked four.ll $mask 'vbroadcastf32x4 (%rdi), %ymm1{%k1}'; done
  f: unsupported
  f: REFUTED
  f: proved

Nor does such a read in a reference allow the code to read.

  $ printf '%s\n' 'kxorw %k1, %k1, %k1' 'vpsllw $3, (%rdi), %xmm0{%k1}' >skips.s
  $ echo 'movups (%rdi), %xmm1' | vshuf-verify skips.s - --signature 'v8i16(v8i16, ptr)' | grep -o '^f: [a-z]*'
  f: unsupported

A masked access promises its alignment only if it has a lane.

  $ cat >masked.ll <<'END'
  > declare <4 x float> @llvm.masked.load.v4f32.p0(ptr, i32, <4 x i1>, <4 x float>)
  > define <4 x float> @f(ptr dereferenceable(16) %p, i4 zeroext %k) {
  >   %m = bitcast i4 %k to <4 x i1>
  >   %r = call <4 x float> @llvm.masked.load.v4f32.p0(ptr %p, i32 16, <4 x i1> %m, <4 x float> zeroinitializer)
  >   ret <4 x float> %r
  > }
  > END
  $ load() { printf '%s\n' 'kmovd %esi, %k1' "$@" | vshuf-verify masked.ll - | grep -o '^f: [a-zA-Z]*'; }
  $ load 'vmovups (%rdi), %xmm0{%k1}{z}'
  f: proved
  $ load 'vmovaps (%rdi), %xmm0{%k1}{z}'
  f: unsupported
  $ load 'vmovaps (%rdi), %xmm0' 'vmovaps %xmm0, %xmm0{%k1}{z}'
  f: REFUTED
