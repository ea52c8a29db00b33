; RUN: llc < %s -mtriple=x86_64-linux -mattr=+avx512f
; llc 22 stops with "Cannot select: v4i64 = zero_extend_vector_inreg"
define <4 x i32> @f(<8 x float> %a, <8 x i64> %b) {
  %i = bitcast <8 x float> %a to <8 x i32>
  %x = sext <8 x i32> %i to <8 x i64>
  %s = add <8 x i64> %x, %b
  %l = shufflevector <8 x i64> %s, <8 x i64> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %r = trunc <4 x i64> %l to <4 x i32>
  ret <4 x i32> %r
}
