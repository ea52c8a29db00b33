; x86 intrinsics whose operands are masked, narrower than their result, or followed by a rounding mode.
define <16 x i32> @avx512_mask_cvttps2dq_512(<16 x float> %a0, <16 x i32> %a1, i16 %a2) {
  %r = call <16 x i32> @llvm.x86.avx512.mask.cvttps2dq.512(<16 x float> %a0, <16 x i32> %a1, i16 %a2, i32 8)
  ret <16 x i32> %r
}
define <4 x i32> @avx512_mask_cvtpd2dq_128(<2 x double> %a0, <4 x i32> %a1, i8 %a2) {
  %r = call <4 x i32> @llvm.x86.avx512.mask.cvtpd2dq.128(<2 x double> %a0, <4 x i32> %a1, i8 %a2)
  ret <4 x i32> %r
}
define <4 x i32> @avx512_mask_cvttpd2udq_256(<4 x double> %a0, <4 x i32> %a1, i8 %a2) {
  %r = call <4 x i32> @llvm.x86.avx512.mask.cvttpd2udq.256(<4 x double> %a0, <4 x i32> %a1, i8 %a2)
  ret <4 x i32> %r
}
define <2 x i64> @avx512_mask_cvttps2uqq_128(<4 x float> %a0, <2 x i64> %a1, i8 %a2) {
  %r = call <2 x i64> @llvm.x86.avx512.mask.cvttps2uqq.128(<4 x float> %a0, <2 x i64> %a1, i8 %a2)
  ret <2 x i64> %r
}
define <4 x float> @avx512_mask_cvtpd2ps(<2 x double> %a0, <4 x float> %a1, i8 %a2) {
  %r = call <4 x float> @llvm.x86.avx512.mask.cvtpd2ps(<2 x double> %a0, <4 x float> %a1, i8 %a2)
  ret <4 x float> %r
}
define <8 x double> @avx512_mask_cvtps2pd_512(<8 x float> %a0, <8 x double> %a1, i8 %a2) {
  %r = call <8 x double> @llvm.x86.avx512.mask.cvtps2pd.512(<8 x float> %a0, <8 x double> %a1, i8 %a2, i32 4)
  ret <8 x double> %r
}
define <8 x i16> @avx512_mask_vcvtps2ph_128(<4 x float> %a0, <8 x i16> %a2, i8 %a3) {
  %r = call <8 x i16> @llvm.x86.avx512.mask.vcvtps2ph.128(<4 x float> %a0, i32 2, <8 x i16> %a2, i8 %a3)
  ret <8 x i16> %r
}
define i64 @avx512_cvttsd2usi64(<2 x double> %a0) {
  %r = call i64 @llvm.x86.avx512.cvttsd2usi64(<2 x double> %a0, i32 8)
  ret i64 %r
}
define <16 x float> @avx512_sub_ps_512(<16 x float> %a0, <16 x float> %a1) {
  %r = call <16 x float> @llvm.x86.avx512.sub.ps.512(<16 x float> %a0, <16 x float> %a1, i32 4)
  ret <16 x float> %r
}
define <16 x i1> @avx512_mask_cmp_ps_512(<16 x float> %a0, <16 x float> %a1, <16 x i1> %a3) {
  %r = call <16 x i1> @llvm.x86.avx512.mask.cmp.ps.512(<16 x float> %a0, <16 x float> %a1, i32 13, <16 x i1> %a3, i32 8)
  ret <16 x i1> %r
}
define <8 x double> @avx512_mask_gather_dpd_512(<8 x double> %a0, ptr %a1, <8 x i32> %a2, <8 x i1> %a3) {
  %r = call <8 x double> @llvm.x86.avx512.mask.gather.dpd.512(<8 x double> %a0, ptr %a1, <8 x i32> %a2, <8 x i1> %a3, i32 8)
  ret <8 x double> %r
}
define <4 x i32> @avx512_gather3div4_si(<4 x i32> %a0, ptr %a1, <2 x i64> %a2, i8 %a3) {
  %r = call <4 x i32> @llvm.x86.avx512.gather3div4.si(<4 x i32> %a0, ptr %a1, <2 x i64> %a2, i8 %a3, i32 4)
  ret <4 x i32> %r
}
define void @avx512_mask_scatterdiv4_sf(ptr %a0, <2 x i1> %a1, <2 x i64> %a2, <4 x float> %a3) {
  call void @llvm.x86.avx512.mask.scatterdiv4.sf(ptr %a0, <2 x i1> %a1, <2 x i64> %a2, <4 x float> %a3, i32 2)
  ret void
}
define <4 x float> @sse41_round_ss(<4 x float> %a0, <4 x float> %a1) {
  %r = call <4 x float> @llvm.x86.sse41.round.ss(<4 x float> %a0, <4 x float> %a1, i32 9)
  ret <4 x float> %r
}
define <2 x double> @sse41_dppd(<2 x double> %a0, <2 x double> %a1) {
  %r = call <2 x double> @llvm.x86.sse41.dppd(<2 x double> %a0, <2 x double> %a1, i8 49)
  ret <2 x double> %r
}
define <8 x i16> @sse41_phminposuw(<8 x i16> %a0) {
  %r = call <8 x i16> @llvm.x86.sse41.phminposuw(<8 x i16> %a0)
  ret <8 x i16> %r
}
define <8 x i16> @xop_vpshaw(<8 x i16> %a0, <8 x i16> %a1) {
  %r = call <8 x i16> @llvm.x86.xop.vpshaw(<8 x i16> %a0, <8 x i16> %a1)
  ret <8 x i16> %r
}
define <2 x i64> @xop_vpmacsdqh(<4 x i32> %a0, <4 x i32> %a1, <2 x i64> %a2) {
  %r = call <2 x i64> @llvm.x86.xop.vpmacsdqh(<4 x i32> %a0, <4 x i32> %a1, <2 x i64> %a2)
  ret <2 x i64> %r
}
