; Control flow, one construct a function. Each has one line with a wrong twin in its comment.

define <4 x i32> @diamond(<4 x i32> %a, <4 x i32> %b, i32 %k) {
  %c = icmp slt i32 %k, 7 ; twin: %c = icmp sle i32 %k, 7
  br i1 %c, label %then, label %join
then:
  %s = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  br label %join
join:
  %r = phi <4 x i32> [ %s, %then ], [ %b, %0 ]
  ret <4 x i32> %r
}

define i32 @cases(ptr %p, i32 %a) {
  %k = load i8, ptr %p
  switch i8 %k, label %other [ i8 0, label %zero  i8 1, label %both  i8 -2, label %both ] ; twin: switch i8 %k, label %other [ i8 0, label %zero  i8 1, label %both  i8 -3, label %both ]
zero:
  ret i32 %a
both:
  store i8 9, ptr %p
  ret i32 5
other:
  %r = xor i32 %a, 1
  ret i32 %r
}

; Bound one after the other, both phis would get the same value.
define i32 @swapping_phis(i32 %a, i32 %b, i32 %n) {
  br label %loop
loop:
  %x = phi i32 [ %a, %0 ], [ %y, %loop ]
  %y = phi i32 [ %b, %0 ], [ %x, %loop ] ; twin: %y = phi i32 [ %b, %0 ], [ %y, %loop ]
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %x
}

; A path that leaves early keeps the values of its own round.
define i64 @early_exit(ptr dereferenceable(8) %p) {
  br label %loop
loop:
  %i = phi i64 [ 0, %0 ], [ %next, %latch ]
  %next = add i64 %i, 1
  %at = getelementptr i8, ptr %p, i64 %i
  %byte = load i8, ptr %at
  %found = icmp eq i8 %byte, 0
  br i1 %found, label %done, label %latch
latch:
  %more = icmp ult i64 %next, 8 ; twin: %more = icmp ult i64 %next, 7
  br i1 %more, label %loop, label %done
done:
  ret i64 %next
}

define i32 @two_entries(i32 %a, i32 %b) {
  %c = icmp eq i32 %b, 0
  br i1 %c, label %left, label %right
left:
  %x = phi i32 [ %a, %0 ], [ %y1, %right ]
  %i = phi i32 [ 0, %0 ], [ %j, %right ]
  %x1 = xor i32 %x, 12 ; twin: %x1 = xor i32 %x, 13
  %i1 = add i32 %i, 1
  %more = icmp ult i32 %i1, 3
  br i1 %more, label %right, label %done
right:
  %y = phi i32 [ %a, %0 ], [ %x1, %left ]
  %j = phi i32 [ 0, %0 ], [ %i1, %left ]
  %y1 = shl i32 %y, 1
  br label %left
done:
  ret i32 %x1
}

define i32 @recursion(i32 %a, i32 %n) {
  %slot = alloca [1 x i32]
  store i32 %n, ptr %slot
  %c = icmp sle i32 %n, 0
  br i1 %c, label %base, label %deeper
base:
  ret i32 %a
deeper:
  %m = sub i32 %n, 1
  %inner = call i32 @recursion(i32 %a, i32 %m)
  %own = load i32, ptr %slot
  %moved = shl i32 %inner, 3
  %r = or i32 %moved, %own ; twin: %r = or i32 %moved, %m
  ret i32 %r
}

define void @lengths(ptr noalias %to, ptr noalias %from, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %to, i8 7, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %n, i1 false)
  %second = getelementptr i8, ptr %to, i64 1 ; twin: %second = getelementptr i8, ptr %to, i64 2
  call void @llvm.memmove.p0.p0.i64(ptr %second, ptr %to, i64 %n, i1 false)
  ret void
}

define ptr @library(ptr noalias %to, ptr noalias %from, i32 %fill, i64 %n) {
  %a = call ptr @memset(ptr %to, i32 %fill, i64 12)
  %b = call ptr @__memcpy_chk(ptr %a, ptr %from, i64 %n, i64 4) ; twin: %b = call ptr @__memcpy_chk(ptr %a, ptr %from, i64 %n, i64 3)
  ret ptr %b
}

define i32 @division(i8 %a, i8 %b) {
  %x = sext i8 %a to i32
  %y = zext i8 %b to i32
  %q = sdiv i32 %x, 4 ; twin: %q = ashr i32 %x, 2
  %m = srem i32 %x, 3
  %u = udiv i32 %y, 7
  %high = shl i32 %m, 8
  %higher = shl i32 %u, 16
  %low = xor i32 %q, %high
  %r = xor i32 %low, %higher
  ret i32 %r
}

declare ptr @memset(ptr, i32, i64)
declare ptr @__memcpy_chk(ptr, ptr, i64, i64)
