Each construct is proved against llc's code, and refuted against that of its twin.

  $ have llc || exit 77
  $ cp "$SRC"/tests/data/flow/constructs.ll .
  $ verdicts() { vshuf-verify "$@" | grep -oE '^[a-z_]+: [A-Za-z]+'; }
  $ verdicts constructs.ll --compiler llc --assume 'n in 0..6'
  diamond: proved
  cases: proved
  swapping_phis: proved
  early_exit: proved
  two_entries: proved
  recursion: proved
  lengths: proved
  library: proved
  division: proved
  $ verdicts constructs.ll --compiler 'sed "s/.*; twin://" | llc' --assume 'n in 0..6'
  diamond: REFUTED
  cases: REFUTED
  swapping_phis: REFUTED
  early_exit: REFUTED
  two_entries: REFUTED
  recursion: REFUTED
  lengths: REFUTED
  library: REFUTED
  division: REFUTED

The rest holds one function to code written by hand.

  $ judge() { echo "$1" >f.ll; echo "$2" >f.s; vshuf-verify f.ll f.s "${@:3}" | head -1; }

Each round of a loop chooses undef anew, unless it is frozen.

  $ rounds() {
  >     judge "define void @f(ptr %p) { %even = mul i8 undef, 2  %v = $1 i8 %even$2  br label %loop
  >         loop: %i = phi i64 [0, %0], [1, %loop]  %at = getelementptr i8, ptr %p, i64 %i
  >         store i8 %v, ptr %at  %again = icmp eq i64 %i, 0  br i1 %again, label %loop, label %end
  >         end: ret void }" 'movw $0x0402, (%rdi)' | cut -d ' ' -f 2
  > }
  $ rounds or ', 0'; rounds freeze
  proved
  unsupported

Branching on poison is undefined, and so is reaching a trap, `unreachable` or `abort`. Neither
excuses other inputs, or a path that is not taken.

  $ overflow() {
  >     judge "define i8 @f(i8 %a) { %b = add $1 i8 %a, 1  %c = icmp sgt i8 %b, %a
  >         br i1 %c, label %x, label %y  x: ret i8 1  y: ret i8 0 }" 'movl $1, %eax'
  > }
  $ overflow nsw; overflow ''
  f: proved
  f: REFUTED   the result should be 0, but is 0x01
  $ fatal() {
  >     judge "declare void @abort()  declare void @exit(i32)
  >         define i8 @f(i8 %a) { %c = icmp ugt i8 %a, 1  br i1 %c, label %x, label %y
  >         x: br label %z  z: $1  y: ret i8 %a }" "movl %edi, %eax; andl \$$2, %eax"
  > }
  $ for end in unreachable 'call void @abort()  ret i8 0' 'call void @llvm.trap()  unreachable'; do fatal "$end" 1; done
  f: proved
  f: proved
  f: proved
  $ fatal unreachable 2; fatal 'ret i8 0' 1
  f: REFUTED   the result should be a, but is 0x00
  f: REFUTED   the result should be 0, but is 0x01
  $ fatal 'call void @exit(i32 0)  unreachable' 1
  f: unsupported   f.ll:2: it calls exit, which the source does not define, in `call void @exit(i32 0)`
  $ judge 'define void @f() { unreachable }' ret
  f: unsupported   the source is defined on no input, so nothing can be shown

A promise binds only the path that makes it.

  $ promise() {
  >     judge "define i8 @f(i8 %a) { %c = icmp ugt i8 %a, 9  br i1 %c, label %x, label %y
  >         x: %d = icmp eq i8 %a, 10  call void @llvm.assume(i1 %d)  ret i8 10  y: ret i8 %a }" "$1"
  > }
  $ promise 'movl %edi, %eax'; promise 'movl $10, %eax'
  f: proved
  f: REFUTED   the result should be a, but is 0x0a

A local starts as undef in every call, and its address is no number.

  $ fresh() {
  >     judge "define internal i8 @g(i1 %c) { %l = alloca [1 x i8]  br i1 %c, label %x, label %y
  >         x: store i8 3, ptr %l  br label %y  y: %v = load i8, ptr %l  ret i8 %v }
  >         define i8 @f() { call i8 @g(i1 true)  %r = call i8 @g(i1 $1)  ret i8 %r }" 'movl $4, %eax' --function f
  > }
  $ fresh false; fresh true
  f: proved
  f: REFUTED   the result should be 0x03, but is 0x04
  $ judge 'define i64 @f() { %l = alloca i8  %n = ptrtoint ptr %l to i64  ret i64 %n }' 'movq %rsp, %rax'
  f: unsupported   f.ll:1: the numeric address of an alloca is not modelled, in `%n = ptrtoint ptr %l to i64`

What has no bound is never proved.

  $ judge 'define i64 @f(ptr %p) { br label %loop  loop: %i = phi i64 [0, %0], [%j, %loop]  %j = add i64 %i, 1
  >     %at = getelementptr i8, ptr %p, i64 %i  %v = load i8, ptr %at  %c = icmp eq i8 %v, 0
  >     br i1 %c, label %end, label %loop  end: ret i64 0 }' 'xorl %eax, %eax'
  f: unsupported   a loop runs for as long as memory or pointers say, which nothing bounds; its first 160 rounds show no fault
  $ judge 'define void @f() { call void @f()  ret void }' ret
  f: unsupported   f.ll:1: calls nest more than 32 deep, the limit, in `call void @f()`
  $ judge 'define void @f(ptr %g) { call void %g()  ret void }' ret
  f: unsupported   f.ll:1: an indirect call is not modelled, in `call void %g()`
