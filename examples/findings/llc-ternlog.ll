; RUN: llc < %s -mtriple=x86_64-linux -mattr=+avx512f
; llc 22 emits vpternlogd $65, where the immediate should be 9
define <16 x i32> @f(ptr %p, <16 x i32> %b, <16 x i32> %c, i16 %k) {
  %a = load <16 x i32>, ptr %p
  %t = call <16 x i32> @llvm.x86.avx512.pternlog.d.512(<16 x i32> %a, <16 x i32> %b, <16 x i32> %c, i32 33)
  %m = bitcast i16 %k to <16 x i1>
  %r = select <16 x i1> %m, <16 x i32> %t, <16 x i32> %b
  ret <16 x i32> %r
}
declare <16 x i32> @llvm.x86.avx512.pternlog.d.512(<16 x i32>, <16 x i32>, <16 x i32>, i32)
