; Target-independent constructs, which llc lowers at every level.

define <8 x float> @widen_odd(<3 x float> %a, <3 x float> %b) {
  %r = shufflevector <3 x float> %a, <3 x float> %b, <8 x i32> <i32 0, i32 3, i32 1, i32 4, i32 2, i32 5, i32 poison, i32 0>
  ret <8 x float> %r
}

define void @stride_three(ptr %in, ptr %x, ptr %y) {
  %v = load <24 x i16>, ptr %in, align 64
  %a = shufflevector <24 x i16> %v, <24 x i16> poison, <8 x i32> <i32 0, i32 3, i32 6, i32 9, i32 12, i32 15, i32 18, i32 21>
  %b = shufflevector <24 x i16> %v, <24 x i16> poison, <8 x i32> <i32 1, i32 4, i32 7, i32 10, i32 13, i32 16, i32 19, i32 22>
  store <8 x i16> %a, ptr %x, align 64
  store <8 x i16> %b, ptr %y, align 64
  ret void
}

define i16 @extract_variable(<8 x i16> %a, i32 %i) {
  %r = extractelement <8 x i16> %a, i32 %i
  ret i16 %r
}

define <4 x float> @insert_variable(<4 x float> %a, float %b, i32 %i) {
  %r = insertelement <4 x float> %a, float %b, i32 %i
  ret <4 x float> %r
}

define <8 x i16> @extend_bits(ptr %p) {
  %v = load <8 x i1>, ptr %p
  %r = sext <8 x i1> %v to <8 x i16>
  ret <8 x i16> %r
}

define <4 x i32> @extend_four_bits(ptr %p) {
  %v = load <4 x i1>, ptr %p
  %r = sext <4 x i1> %v to <4 x i32>
  ret <4 x i32> %r
}

define <4 x i32> @extend_odd_lanes(ptr %p) {
  %v = load <4 x i17>, ptr %p
  %r = zext <4 x i17> %v to <4 x i32>
  ret <4 x i32> %r
}

define void @store_bits(<4 x i32> %a, <4 x i32> %b, ptr %p) {
  %c = icmp ult <4 x i32> %a, %b
  store <4 x i1> %c, ptr %p
  ret void
}

define i16 @sign_bits(<16 x i8> %a) {
  %c = icmp slt <16 x i8> %a, zeroinitializer
  %r = bitcast <16 x i1> %c to i16
  ret i16 %r
}

define <8 x i8> @truncate(<8 x i32> %a) {
  %r = trunc <8 x i32> %a to <8 x i8>
  ret <8 x i8> %r
}

define <2 x i64> @wide_shift(<2 x i64> %a) {
  %w = bitcast <2 x i64> %a to i128
  %s = ashr i128 %w, 24
  %m = and i128 %s, -18446744073709551872
  %r = bitcast i128 %m to <2 x i64>
  ret <2 x i64> %r
}

define i64 @wide_shift_variable(i128 %a, i128 %n) {
  %s = lshr i128 %a, %n
  %r = trunc i128 %s to i64
  ret i64 %r
}

define zeroext i1 @wide_compare(i128 %a, i128 %b) {
  %r = icmp sle i128 %a, %b
  ret i1 %r
}

define <4 x i32> @shift_each(<4 x i32> %a) {
  %r = ashr <4 x i32> %a, <i32 1, i32 8, i32 undef, i32 31>
  ret <4 x i32> %r
}

define <8 x i16> @multiply(<8 x i16> %a, <8 x i16> %b) {
  %m = mul <8 x i16> %a, %b
  %r = sub nsw <8 x i16> %m, %a
  ret <8 x i16> %r
}

define <4 x float> @horizontal_add(<4 x float> %a, <4 x float> %b) {
  %x = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 2, i32 4, i32 poison>
  %y = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %r = fadd <4 x float> %x, %y
  ret <4 x float> %r
}

define <2 x double> @add_subtract(<2 x double> %a, <2 x double> %b) {
  %x = fsub <2 x double> %a, %b
  %y = fadd <2 x double> %a, %b
  %r = shufflevector <2 x double> %x, <2 x double> %y, <2 x i32> <i32 0, i32 3>
  ret <2 x double> %r
}

define <4 x float> @float_select(<4 x float> %a, <4 x float> %b) {
  %c = fcmp ule <4 x float> %a, %b
  %n = fneg <4 x float> %a
  %r = select <4 x i1> %c, <4 x float> %n, <4 x float> %b
  ret <4 x float> %r
}

define <2 x double> @convert(<4 x i32> %a) {
  %x = shufflevector <4 x i32> %a, <4 x i32> poison, <2 x i32> <i32 3, i32 1>
  %r = sitofp <2 x i32> %x to <2 x double>
  ret <2 x double> %r
}

define <4 x i32> @convert_back(<4 x float> %a) {
  %r = fptosi <4 x float> %a to <4 x i32>
  ret <4 x i32> %r
}

define <8 x float> @frozen_half(<4 x float> %a) {
  %u = freeze <4 x float> poison
  %r = shufflevector <4 x float> %a, <4 x float> %u, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  ret <8 x float> %r
}

define i32 @through_alloca(<4 x i32> %a, i64 %i) {
  %m = alloca <4 x i32>, align 16
  store <4 x i32> %a, ptr %m
  %j = and i64 %i, 3
  %p = getelementptr inbounds i32, ptr %m, i64 %j
  %r = load i32, ptr %p
  ret i32 %r
}

@table = private unnamed_addr constant [4 x i32] [i32 3, i32 1, i32 4, i32 1], align 16
@state = dso_local global <4 x i32> zeroinitializer

define <4 x i32> @from_globals() {
  %a = load <4 x i32>, ptr @table
  %b = load <4 x i32>, ptr @state
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  ret <4 x i32> %r
}

define void @copy(ptr noalias %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 24, i1 false)
  ret void
}

define void @fill(ptr %to) {
  call void @llvm.memset.p0.i64(ptr %to, i8 7, i64 20, i1 false)
  ret void
}

define <8 x i16> @smin(<8 x i16> %a, <8 x i16> %b) {
  %r = call <8 x i16> @llvm.smin.v8i16(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %r
}

define <8 x i16> @umax(<8 x i16> %a, <8 x i16> %b) {
  %r = call <8 x i16> @llvm.umax.v8i16(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %r
}

define <8 x i16> @sadd_sat(<8 x i16> %a, <8 x i16> %b) {
  %r = call <8 x i16> @llvm.sadd.sat.v8i16(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %r
}

define <8 x i16> @ssub_sat(<8 x i16> %a, <8 x i16> %b) {
  %r = call <8 x i16> @llvm.ssub.sat.v8i16(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %r
}

define <8 x i16> @uadd_sat(<8 x i16> %a, <8 x i16> %b) {
  %r = call <8 x i16> @llvm.uadd.sat.v8i16(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %r
}

define <8 x i16> @usub_sat(<8 x i16> %a, <8 x i16> %b) {
  %r = call <8 x i16> @llvm.usub.sat.v8i16(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %r
}

define <4 x i32> @absolute(<4 x i32> %a) {
  %r = call <4 x i32> @llvm.abs.v4i32(<4 x i32> %a, i1 false)
  ret <4 x i32> %r
}

define <4 x i32> @funnel_left(<4 x i32> %a, <4 x i32> %b) {
  %r = call <4 x i32> @llvm.fshl.v4i32(<4 x i32> %a, <4 x i32> %b, <4 x i32> splat (i32 40))
  ret <4 x i32> %r
}

define i16 @funnel_right(i16 %a, i16 %b, i16 %c) {
  %r = call i16 @llvm.fshr.i16(i16 %a, i16 %b, i16 %c)
  ret i16 %r
}

define <2 x i64> @swap_bytes(<2 x i64> %a) {
  %r = call <2 x i64> @llvm.bswap.v2i64(<2 x i64> %a)
  ret <2 x i64> %r
}

define <16 x i8> @reverse_bits(<16 x i8> %a) {
  %r = call <16 x i8> @llvm.bitreverse.v16i8(<16 x i8> %a)
  ret <16 x i8> %r
}

define <16 x i8> @population(<16 x i8> %a) {
  %r = call <16 x i8> @llvm.ctpop.v16i8(<16 x i8> %a)
  ret <16 x i8> %r
}

define i32 @leading_zeros(i32 %a) {
  %r = call i32 @llvm.ctlz.i32(i32 %a, i1 true)
  ret i32 %r
}

define i32 @reduce_add(<4 x i32> %a) {
  %r = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %a)
  ret i32 %r
}

define i1 @reduce_or(<4 x i1> %a) {
  %r = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %a)
  ret i1 %r
}

define <4 x float> @copy_sign(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @llvm.copysign.v4f32(<4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}

define <8 x i16> @reverse(<8 x i16> %a) {
  %r = call <8 x i16> @llvm.vector.reverse.v8i16(<8 x i16> %a)
  ret <8 x i16> %r
}

define <8 x i16> @interleave(<4 x i16> %a, <4 x i16> %b) {
  %r = call <8 x i16> @llvm.vector.interleave2.v8i16(<4 x i16> %a, <4 x i16> %b)
  ret <8 x i16> %r
}

define {<4 x i32>, <4 x i32>} @deinterleave(<8 x i32> %a) {
  %r = call {<4 x i32>, <4 x i32>} @llvm.vector.deinterleave2.v8i32(<8 x i32> %a)
  ret {<4 x i32>, <4 x i32>} %r
}

define <4 x i32> @upper_half(<8 x i32> %a) {
  %r = call <4 x i32> @llvm.vector.extract.v4i32.v8i32(<8 x i32> %a, i64 4)
  ret <4 x i32> %r
}

define <8 x i32> @new_upper_half(<8 x i32> %a, <4 x i32> %b) {
  %r = call <8 x i32> @llvm.vector.insert.v8i32.v4i32(<8 x i32> %a, <4 x i32> %b, i64 4)
  ret <8 x i32> %r
}
