; A masked merge in its and/or form: each bit comes from x where m is set, and else from y.
define <4 x i32> @merge(<4 x i32> %m, <4 x i32> %x, <4 x i32> %y) {
  %not_m = xor <4 x i32> %m, <i32 -1, i32 -1, i32 -1, i32 -1>
  %from_x = and <4 x i32> %x, %m
  %from_y = and <4 x i32> %y, %not_m
  %merged = or <4 x i32> %from_x, %from_y
  ret <4 x i32> %merged
}
