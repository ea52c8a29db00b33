; RUN: llc < %s -mtriple=x86_64-linux -mattr=+avx2
; llc 22 takes this for an interleaved store, and stores a[0] and a[1] in place of a[12] and a[13]
define void @f(ptr %a, ptr %out) {
  %v = load <16 x i64>, ptr %a, align 1
  %r = shufflevector <16 x i64> %v, <16 x i64> poison, <16 x i32> <
         i32 poison, i32 poison, i32 poison, i32 poison, i32 12, i32 poison, i32 poison, i32 poison,
         i32 13, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  store <16 x i64> %r, ptr %out, align 1
  ret void
}
