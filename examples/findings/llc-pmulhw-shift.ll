; RUN: llc < %s -mtriple=x86_64-linux
; llc 22 emits pmulhw + psrlw: the top bit of a negative result is lost
define <8 x i16> @f(<8 x i16> %a, <8 x i16> %b) {
  %x = sext <8 x i16> %a to <8 x i64>
  %y = sext <8 x i16> %b to <8 x i64>
  %m = mul <8 x i64> %x, %y
  %s = ashr <8 x i64> %m, <i64 17, i64 17, i64 17, i64 17, i64 17, i64 17, i64 17, i64 17>
  %r = trunc <8 x i64> %s to <8 x i16>
  ret <8 x i16> %r
}
