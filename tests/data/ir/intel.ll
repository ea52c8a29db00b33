; Intrinsics of SSE to AVX-512. llc picks the instruction and the order of its operands.

define <32 x i8> @pshufb(<32 x i8> %a, <32 x i8> %b) {
  %r = call <32 x i8> @llvm.x86.avx2.pshuf.b(<32 x i8> %a, <32 x i8> %b)
  ret <32 x i8> %r
}

define <8 x float> @vpermilps(<8 x float> %a, <8 x i32> %b) {
  %r = call <8 x float> @llvm.x86.avx.vpermilvar.ps.256(<8 x float> %a, <8 x i32> %b)
  ret <8 x float> %r
}

define <2 x double> @vpermilpd(<2 x double> %a, <2 x i64> %b) {
  %r = call <2 x double> @llvm.x86.avx.vpermilvar.pd(<2 x double> %a, <2 x i64> %b)
  ret <2 x double> %r
}

define <8 x i32> @vpermd(<8 x i32> %a, <8 x i32> %b) {
  %r = call <8 x i32> @llvm.x86.avx2.permd(<8 x i32> %a, <8 x i32> %b)
  ret <8 x i32> %r
}

define <8 x i16> @vpermw(<8 x i16> %a, <8 x i16> %b) {
  %r = call <8 x i16> @llvm.x86.avx512.permvar.hi.128(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %r
}

define <4 x float> @vpermi2ps(<4 x float> %a, <4 x i32> %b, <4 x float> %c) {
  %r = call <4 x float> @llvm.x86.avx512.vpermi2var.ps.128(<4 x float> %a, <4 x i32> %b, <4 x float> %c)
  ret <4 x float> %r
}

define <16 x i8> @vpmultishiftqb(<16 x i8> %a, <16 x i8> %b) {
  %r = call <16 x i8> @llvm.x86.avx512.pmultishift.qb.128(<16 x i8> %a, <16 x i8> %b)
  ret <16 x i8> %r
}

define <4 x float> @insertps(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @llvm.x86.sse41.insertps(<4 x float> %a, <4 x float> %b, i8 -100)
  ret <4 x float> %r
}

define <4 x i32> @compress(<4 x i32> %a, <4 x i32> %b, <4 x i1> %c) {
  %r = call <4 x i32> @llvm.x86.avx512.mask.compress.v4i32(<4 x i32> %a, <4 x i32> %b, <4 x i1> %c)
  ret <4 x i32> %r
}

define <4 x float> @expand(<4 x float> %a, <4 x float> %b, <4 x i1> %c) {
  %r = call <4 x float> @llvm.x86.avx512.mask.expand.v4f32(<4 x float> %a, <4 x float> %b, <4 x i1> %c)
  ret <4 x float> %r
}

define <4 x double> @blendvpd(<4 x double> %a, <4 x double> %b, <4 x double> %c) {
  %r = call <4 x double> @llvm.x86.avx.blendv.pd.256(<4 x double> %a, <4 x double> %b, <4 x double> %c)
  ret <4 x double> %r
}

define <16 x i8> @pblendvb(<16 x i8> %a, <16 x i8> %b, <16 x i8> %c) {
  %r = call <16 x i8> @llvm.x86.sse41.pblendvb(<16 x i8> %a, <16 x i8> %b, <16 x i8> %c)
  ret <16 x i8> %r
}

define <2 x i64> @vpternlog(<2 x i64> %a, <2 x i64> %b, <2 x i64> %c) {
  %r = call <2 x i64> @llvm.x86.avx512.pternlog.q.128(<2 x i64> %a, <2 x i64> %b, <2 x i64> %c, i32 114)
  ret <2 x i64> %r
}

define i32 @movmskps(<8 x float> %a) {
  %r = call i32 @llvm.x86.avx.movmsk.ps.256(<8 x float> %a)
  ret i32 %r
}

define i32 @pmovmskb(<32 x i8> %a) {
  %r = call i32 @llvm.x86.avx2.pmovmskb(<32 x i8> %a)
  ret i32 %r
}

define <16 x i16> @packssdw(<8 x i32> %a, <8 x i32> %b) {
  %r = call <16 x i16> @llvm.x86.avx2.packssdw(<8 x i32> %a, <8 x i32> %b)
  ret <16 x i16> %r
}

define <16 x i8> @vpmovdb(<8 x i32> %a, <16 x i8> %b, i8 %c) {
  %r = call <16 x i8> @llvm.x86.avx512.mask.pmov.db.256(<8 x i32> %a, <16 x i8> %b, i8 %c)
  ret <16 x i8> %r
}

define <8 x i16> @vpmovusqw(<2 x i64> %a, <8 x i16> %b, i8 %c) {
  %r = call <8 x i16> @llvm.x86.avx512.mask.pmovus.qw.128(<2 x i64> %a, <8 x i16> %b, i8 %c)
  ret <8 x i16> %r
}

define <8 x i16> @psllw(<8 x i16> %a, <8 x i16> %b) {
  %r = call <8 x i16> @llvm.x86.sse2.psll.w(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %r
}

define <4 x i32> @psrld(<4 x i32> %a, i32 %b) {
  %r = call <4 x i32> @llvm.x86.sse2.psrli.d(<4 x i32> %a, i32 %b)
  ret <4 x i32> %r
}

define <2 x i64> @psraq(<2 x i64> %a) {
  %r = call <2 x i64> @llvm.x86.avx512.psrai.q.128(<2 x i64> %a, i32 300)
  ret <2 x i64> %r
}

define <2 x i64> @psllvq(<2 x i64> %a, <2 x i64> %b) {
  %r = call <2 x i64> @llvm.x86.avx2.psllv.q(<2 x i64> %a, <2 x i64> %b)
  ret <2 x i64> %r
}

define <8 x float> @haddps(<8 x float> %a, <8 x float> %b) {
  %r = call <8 x float> @llvm.x86.avx.hadd.ps.256(<8 x float> %a, <8 x float> %b)
  ret <8 x float> %r
}

define <8 x i16> @phsubsw(<8 x i16> %a, <8 x i16> %b) {
  %r = call <8 x i16> @llvm.x86.ssse3.phsub.sw.128(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %r
}

define <4 x i32> @pmaddwd(<8 x i16> %a, <8 x i16> %b) {
  %r = call <4 x i32> @llvm.x86.sse2.pmadd.wd(<8 x i16> %a, <8 x i16> %b)
  ret <4 x i32> %r
}

define <2 x i64> @psadbw(<16 x i8> %a, <16 x i8> %b) {
  %r = call <2 x i64> @llvm.x86.sse2.psad.bw(<16 x i8> %a, <16 x i8> %b)
  ret <2 x i64> %r
}

define <16 x i8> @psignb(<16 x i8> %a, <16 x i8> %b) {
  %r = call <16 x i8> @llvm.x86.ssse3.psign.b.128(<16 x i8> %a, <16 x i8> %b)
  ret <16 x i8> %r
}

define <4 x float> @maxps(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @llvm.x86.sse.max.ps(<4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}

define <2 x double> @cmppd(<2 x double> %a, <2 x double> %b) {
  %r = call <2 x double> @llvm.x86.sse2.cmp.pd(<2 x double> %a, <2 x double> %b, i8 2)
  ret <2 x double> %r
}

define i32 @ptestc(<2 x i64> %a, <2 x i64> %b) {
  %r = call i32 @llvm.x86.sse41.ptestc(<2 x i64> %a, <2 x i64> %b)
  ret i32 %r
}

define i32 @vtestnzc(<4 x float> %a, <4 x float> %b) {
  %r = call i32 @llvm.x86.avx.vtestnzc.ps(<4 x float> %a, <4 x float> %b)
  ret i32 %r
}

define <16 x i8> @lddqu(ptr %a) {
  %r = call <16 x i8> @llvm.x86.sse3.ldu.dq(ptr %a)
  ret <16 x i8> %r
}

define <4 x float> @maskload(ptr %a, <4 x i32> %b) {
  %r = call <4 x float> @llvm.x86.avx.maskload.ps(ptr %a, <4 x i32> %b)
  ret <4 x float> %r
}

define void @maskstore(ptr %a, <2 x i64> %b, <2 x i64> %c) {
  call void @llvm.x86.avx2.maskstore.q(ptr %a, <2 x i64> %b, <2 x i64> %c)
  ret void
}

define <4 x i32> @masked_load(ptr %a, <4 x i1> %c, <4 x i32> %d) {
  %r = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %a, i32 4, <4 x i1> %c, <4 x i32> %d)
  ret <4 x i32> %r
}

define void @masked_store(<4 x i32> %a, ptr %b, <4 x i1> %d) {
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %a, ptr %b, i32 4, <4 x i1> %d)
  ret void
}

define <4 x i32> @expand_load(ptr %a, <4 x i1> %b, <4 x i32> %c) {
  %r = call <4 x i32> @llvm.masked.expandload.v4i32(ptr %a, <4 x i1> %b, <4 x i32> %c)
  ret <4 x i32> %r
}

define void @compress_store(<4 x i32> %a, ptr %b, <4 x i1> %c) {
  call void @llvm.masked.compressstore.v4i32(<4 x i32> %a, ptr %b, <4 x i1> %c)
  ret void
}

define void @vpmovqw_store(ptr %a, <4 x i64> %b, i8 %c) {
  call void @llvm.x86.avx512.mask.pmovs.qw.mem.256(ptr %a, <4 x i64> %b, i8 %c)
  ret void
}

define <16 x float> @minps(<16 x float> %a, <16 x float> %b) {
  %r = call <16 x float> @llvm.x86.avx512.min.ps.512(<16 x float> %a, <16 x float> %b, i32 4)
  ret <16 x float> %r
}
