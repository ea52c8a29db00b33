; Two shuffles of four floats. blend.s is right for them; blend-broken.s is not.

define <4 x float> @blend_hi(<4 x float> %a, <4 x float> %b) {
  %r = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 1, i32 6, i32 7>
  ret <4 x float> %r
}

define <4 x float> @load_reversed(ptr %p) {
  %v = load <4 x float>, ptr %p, align 4
  %r = shufflevector <4 x float> %v, <4 x float> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x float> %r
}
