; Intrinsics of XOP and SSE4a.

define <16 x i8> @vpperm(<16 x i8> %a, <16 x i8> %b, <16 x i8> %c) {
  %r = call <16 x i8> @llvm.x86.xop.vpperm(<16 x i8> %a, <16 x i8> %b, <16 x i8> %c)
  ret <16 x i8> %r
}

define <4 x float> @vpermil2ps(<4 x float> %a, <4 x float> %b, <4 x i32> %c) {
  %r = call <4 x float> @llvm.x86.xop.vpermil2ps(<4 x float> %a, <4 x float> %b, <4 x i32> %c, i8 2)
  ret <4 x float> %r
}

define <4 x double> @vpermil2pd(<4 x double> %a, <4 x double> %b, <4 x i64> %c) {
  %r = call <4 x double> @llvm.x86.xop.vpermil2pd.256(<4 x double> %a, <4 x double> %b, <4 x i64> %c, i8 3)
  ret <4 x double> %r
}

define <2 x i64> @vphaddubq(<16 x i8> %a) {
  %r = call <2 x i64> @llvm.x86.xop.vphaddubq(<16 x i8> %a)
  ret <2 x i64> %r
}

define <2 x i64> @extrq(<2 x i64> %a, <16 x i8> %b) {
  %r = call <2 x i64> @llvm.x86.sse4a.extrq(<2 x i64> %a, <16 x i8> %b)
  ret <2 x i64> %r
}

define <2 x i64> @extrqi(<2 x i64> %a) {
  %r = call <2 x i64> @llvm.x86.sse4a.extrqi(<2 x i64> %a, i8 11, i8 5)
  ret <2 x i64> %r
}

define <2 x i64> @insertq(<2 x i64> %a, <2 x i64> %b) {
  %r = call <2 x i64> @llvm.x86.sse4a.insertq(<2 x i64> %a, <2 x i64> %b)
  ret <2 x i64> %r
}

define <2 x i64> @insertqi(<2 x i64> %a, <2 x i64> %b) {
  %r = call <2 x i64> @llvm.x86.sse4a.insertqi(<2 x i64> %a, <2 x i64> %b, i8 16, i8 8)
  ret <2 x i64> %r
}
