; Sources for right.s and wrong.s, which have a function of each name.

@table = external global [8 x i32], align 16

define <4 x i32> @unaligned(ptr %p) {
  %v = load <4 x i32>, ptr %p, align 8
  ret <4 x i32> %v
}

define i64 @alignment_block(ptr %p, ptr %q) {
  %x = load i64, ptr %p, align 16
  %y = load i64, ptr %q, align 8
  %r = xor i64 %x, %y
  ret i64 %r
}

define i32 @gap(ptr %p) {
  %x = load i32, ptr %p
  %q = getelementptr inbounds i32, ptr %p, i64 3
  %y = load i32, ptr %q
  %r = xor i32 %x, %y
  ret i32 %r
}

define i32 @dereferenceable(ptr dereferenceable(16) %p) {
  %x = load i32, ptr %p, align 1
  ret i32 %x
}

define void @aliased(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret void
}

define i32 @reload(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %x = load i32, ptr %q
  ret i32 %x
}

define i32 @aligned_apart(ptr align 16 %p, ptr align 16 %q) {
  %p1 = getelementptr i32, ptr %p, i64 1
  store i32 1, ptr %p1
  %x = load i32, ptr %q
  ret i32 %x
}

define i32 @loaded_lane(ptr %p, i32 %i) {
  %v = load <4 x i32>, ptr %p, align 4
  %r = extractelement <4 x i32> %v, i32 %i
  ret i32 %r
}

define i32 @either(ptr %p, ptr %q, i1 %c) {
  %x = select i1 %c, ptr %p, ptr %q
  %r = load i32, ptr %x
  ret i32 %r
}

define i32 @restrict(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  %x = load i32, ptr %q
  ret i32 %x
}

define void @difference(ptr noalias %p, ptr noalias %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret void
}

define void @narrow_store(ptr %p, <3 x i32> %v) {
  store <3 x i32> %v, ptr %p, align 16
  ret void
}

define <4 x float> @masked_load(ptr %p, <4 x i32> %m) {
  %c = icmp slt <4 x i32> %m, zeroinitializer
  %v = call <4 x float> @llvm.masked.load.v4f32.p0(ptr %p, i32 4, <4 x i1> %c, <4 x float> zeroinitializer)
  ret <4 x float> %v
}

define void @masked_store(ptr %p, i4 %k, <4 x float> %v) {
  %c = bitcast i4 %k to <4 x i1>
  call void @llvm.masked.store.v4f32.p0(<4 x float> %v, ptr %p, i32 4, <4 x i1> %c)
  ret void
}

define <4 x i32> @global() {
  %v = load <4 x i32>, ptr getelementptr (i32, ptr @table, i64 4), align 16
  ret <4 x i32> %v
}

define i32 @extended(i8 zeroext %a, i8 %b) {
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %r = add i32 %x, %y
  ret i32 %r
}

define zeroext i1 @flag(i32 %a) {
  %r = trunc i32 %a to i1
  ret i1 %r
}

define <4 x i32> @bit_vector(<4 x i1> %m) {
  %r = sext <4 x i1> %m to <4 x i32>
  ret <4 x i32> %r
}

define <5 x i8> @hidden_pointer(ptr %p) {
  %v = load <5 x i8>, ptr %p, align 1
  ret <5 x i8> %v
}

define i64 @on_stack(i64, i64, i64, i64, i64, i64, i64 %g, i64 %h) {
  ret i64 %h
}

define float @indexed(<4 x float> %v, i32 %i) {
  %r = extractelement <4 x float> %v, i32 %i
  ret float %r
}

define <2 x i64> @frozen(<2 x i64> %a) {
  %x = freeze <2 x i64> poison
  %r = shufflevector <2 x i64> %x, <2 x i64> poison, <2 x i32> zeroinitializer
  ret <2 x i64> %r
}

define i32 @masked_undef(i32 %a) {
  %r = and i32 undef, 255
  ret i32 %r
}

define <4 x float> @sum(<4 x float> %a, <4 x float> %b) {
  %s = fadd <4 x float> %a, %b
  %r = shufflevector <4 x float> %s, <4 x float> %b, <4 x i32> <i32 0, i32 1, i32 2, i32 7>
  ret <4 x float> %r
}

declare <4 x float> @llvm.masked.load.v4f32.p0(ptr, i32, <4 x i1>, <4 x float>)
declare void @llvm.masked.store.v4f32.p0(<4 x float>, ptr, i32, <4 x i1>)
