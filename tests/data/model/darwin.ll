; Every way in which i386 Darwin reaches data: constants, a table, own and imported variables.
@imported = external global <4 x i32>
@own = global [2 x <4 x i32>] zeroinitializer
@table = internal constant [4 x i32] [i32 3, i32 1, i32 4, i32 5]
define <4 x i32> @constants(<4 x i32> %a) {
  %s = add <4 x i32> %a, <i32 1, i32 2, i32 3, i32 4>
  %r = xor <4 x i32> %s, <i32 5, i32 6, i32 7, i32 8>
  ret <4 x i32> %r
}
define i32 @look_up(i32 %i) {
  %j = and i32 %i, 3
  %p = getelementptr i32, ptr @table, i32 %j
  %r = load i32, ptr %p
  ret i32 %r
}
define <4 x i32> @variables() {
  %a = load <4 x i32>, ptr @imported
  %b = load <4 x i32>, ptr getelementptr (<4 x i32>, ptr @own, i32 1)
  %r = sub <4 x i32> %a, %b
  ret <4 x i32> %r
}
define <4 x i32> @calls(<4 x i32> %a) {
  %r = call <4 x i32> @constants(<4 x i32> %a)
  ret <4 x i32> %r
}
