define void @stored(<4 x float> %a, <4 x float> %b, ptr %p) {
  %r = shufflevector <4 x float> %b, <4 x float> %a, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  store <8 x float> %r, ptr %p, align 1
  ret void
}
define <8 x float> @wide(<8 x float> %a, <8 x float> %b) { ret <8 x float> %b }
define i32 @wrong() { ret i32 0 }
define i32 @unknown() { ret i32 0 }
