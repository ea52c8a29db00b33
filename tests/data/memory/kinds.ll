; RUN: llc < %s -mtriple=x86_64-linux -mattr=+sse4.1
; One function for each way to a proof: constants, globals, sums, choices, the stack and calls.
@table = internal constant [4 x i32] [i32 5, i32 6, i32 7, i32 8]
@shared = global i32 0

define <4 x i32> @constant(<4 x i32> %a) {
  %r = and <4 x i32> %a, <i32 1, i32 2, i32 3, i32 4>
  ret <4 x i32> %r
}

define i32 @globals(i32 %a) {
  %i = and i32 %a, 3
  %p = getelementptr i32, ptr @table, i32 %i
  %t = load i32, ptr %p
  %s = load volatile i32, ptr @shared
  store i32 %t, ptr @shared
  ret i32 %s
}

declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)
define i32 @sums(<4 x i32> %a, i32 %b) {
  %s = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %a)
  %t = mul i32 %b, 9
  %r = sub i32 %s, %t
  ret i32 %r
}

define <4 x i32> @frozen(<4 x i32> %a) {
  %s = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 1, i32 poison, i32 3, i32 0>
  %r = freeze <4 x i32> %s
  ret <4 x i32> %r
}

define i32 @indexed(<4 x i32> %a, i32 %i) {
  %r = extractelement <4 x i32> %a, i32 %i
  ret i32 %r
}

define internal i8 @callee(i8 %a) noinline {
  %r = udiv i8 %a, 3
  ret i8 %r
}

define void @caller(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  %r = call i8 @callee(i8 %a)
  store i8 %r, ptr %q
  store i8 %a, ptr %p
  ret void
}

declare i32 @llvm.vector.reduce.add.v64i32(<64 x i32>)
define i32 @long_sum(ptr %p) {
  %v = load <64 x i32>, ptr %p
  %s = call i32 @llvm.vector.reduce.add.v64i32(<64 x i32> %v)
  ret i32 %s
}

declare i8 @llvm.smax.i8(i8, i8)
define i8 @clamp(i8 %a, i8 %b, i8 %c) {
  %m = call i8 @llvm.smax.i8(i8 %a, i8 %b)
  %s = add i8 %m, %c
  %n = call i8 @llvm.smax.i8(i8 %s, i8 %b)
  %r = sub i8 %n, %a
  ret i8 %r
}

define i32 @structure(ptr byval({i32, i32}) align 8 %s, ptr writable dereferenceable(4) %p) {
  %r = load i32, ptr %s
  ret i32 %r
}

define <32 x i32> @in_memory(ptr %p) {
  %q = load ptr, ptr %p, !dereferenceable !{i64 4}, !noundef !{}
  ret <32 x i32> zeroinitializer
}

define void @pairs(ptr noalias %to, ptr noalias %from) {
  %v = load <6 x i32>, ptr %from, align 4
  %r = shufflevector <6 x i32> %v, <6 x i32> zeroinitializer, <6 x i32> <i32 1, i32 0, i32 6, i32 4, i32 5, i32 2>
  store <6 x i32> %r, ptr %to, align 4
  ret void
}
