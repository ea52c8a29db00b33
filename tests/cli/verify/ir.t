  $ command -v llc >/dev/null || exit 77
  $ verdicts() { vshuf-verify "$@" --json | cut -d'"' -f8 | sort | uniq -c | tr -s ' '; }

llc's lowering of each construct is proved.

  $ verdicts "$SRC/tests/data/ir/generic.ll" --compiler 'llc -mattr=+sse2' --isa sse2
   46 proved
  $ verdicts "$SRC/tests/data/ir/generic.ll" --compiler 'llc -mcpu=skylake-avx512' --isa avx512+bmi+bmi2+lzcnt+movbe
   46 proved
  $ verdicts "$SRC/tests/data/ir/intel.ll" --compiler 'llc -mattr=+avx512vl,+avx512vbmi,+avx512vbmi2' --isa avx512vbmi
   40 proved
  $ verdicts "$SRC/tests/data/ir/amd.ll" --compiler 'llc -mattr=+xop' --isa xop
   8 proved

None of those specs is so loose that code which returns at once meets it.

  $ for file in intel amd; do
  > sed -n 's/^define.*@\([a-z0-9_]*\)(.*/\1: ret/p' "$SRC/tests/data/ir/$file.ll" >idle.s
  > verdicts "$SRC/tests/data/ir/$file.ll" idle.s --isa avx512vbmi+xop; done
   39 refuted
   1 unsupported
   8 refuted

Long runs of stores through pointers that may alias must keep their order.

  $ echo 'define void @f(ptr %p, ptr %q) { store <256 x i8> zeroinitializer, ptr %p
  > store <256 x i8> splat (i8 -1), ptr %q  ret void }' >fill.ll
  $ fill() { for at in $(seq 0 16 240); do echo "movups %$1, $at(%$2)"; done; }
  $ start='f: pxor %xmm0, %xmm0; pcmpeqb %xmm1, %xmm1'
  $ (echo "$start"; fill xmm0 rdi; fill xmm1 rsi; echo ret) | verdicts fill.ll -
   1 proved
  $ (echo "$start"; fill xmm1 rsi; fill xmm0 rdi; echo ret) | verdicts fill.ll -
   1 refuted

IR is read as it is saved.

  $ cat >swap.ll <<'EOF'
  > ; "an unclosed quote, and (((
  > define <2 x i64> @swap(<2 x i64>* %p) {
  >   %v = load <2 x i64>, <2 x i64>* %p
  >   %r = shufflevector <2 x i64> %v, <2 x i64> undef, <2 x i32> <i32 1, i32 0>
  >   ret <2 x i64> %r
  > }
  > EOF
  $ echo 'swap: pshufd $0x4e, (%rdi), %xmm0; ret' >swap.s
  $ (printf '\357\273\277'; sed 's/$/\r/' swap.ll) | verdicts - swap.s
   1 proved
  $ opt -passes=debugify swap.ll -S | verdicts - swap.s
   1 proved
  $ opt swap.ll -o swap.bc; verdicts swap.bc swap.s
   1 proved

What is not modelled is named, with its place.

  $ reason() { echo "$1" | vshuf-verify - swap.s | grep -i 'swap:'; }
  $ reason 'define void @swap() { br label %x  x: br label %x }'
  swap: unsupported   <stdin>:1: it runs for more than 2000000 instructions, the limit; assume a smaller size
  $ reason 'define x86_regcallcc void @swap() { ret void }'
  swap: unsupported   <stdin>:1: calling convention 92 is not modelled
  $ reason 'define void @swap(ptr inalloca(i64) %p) { ret void }'
  swap: unsupported   <stdin>:1: the attribute `inalloca` is not modelled; it moves an argument
  $ reason 'define void @swap() "stackrealign" { ret void }'
  swap: unsupported   <stdin>:1: the attribute `stackrealign` is not modelled; it changes the use of the stack
  $ reason 'target triple = "aarch64-linux-gnu" define void @swap() { ret void }'
  swap: unsupported   the target aarch64-linux-gnu is not x86, as x86_64-windows and i686-linux are
  $ reason 'target triple = "x86_64-linux-gnux32" define void @swap() { ret void }'
  swap: unsupported   the conventions of x86_64-linux-gnux32 are not modelled
  $ reason 'declare void @llvm.x86.sse2.psll.w.new() define void @swap() { call void @llvm.x86.sse2.psll.w.new() ret void }'
  swap: unsupported   <stdin>:1: LLVM does not know the intrinsic llvm.x86.sse2.psll.w.new, in `call void @llvm.x86.sse2.psll.w.new()`

Bad input is refused with its place, even where LLVM itself would crash.

  $ sed 's/i32 0>/i32 0/' swap.ll | vshuf-verify - swap.s
  vshuf-verify: <stdin>:5:3: expected end of constant
  [2]
  $ vshuf-verify - swap.s <swap.s
  vshuf-verify: <stdin>:1:1: expected top-level entity; the source must be LLVM IR, as from clang -S -emit-llvm
  [2]
  $ echo 'declare void @swap()' | vshuf-verify - swap.s
  vshuf-verify: <stdin>: no function is defined here
  [2]
  $ echo 'define i32 @swap() { %a = add i32 %a, 1  ret i32 %a }' | vshuf-verify - swap.s
  vshuf-verify: <stdin>: invalid IR: Only PHI nodes may reference their own value! %a = add i32 %a, 1
  [2]
  $ head -c 200 swap.bc | vshuf-verify - swap.s 2>/dev/null
  [2]
  $ (echo '@g = external global'; yes '[1 x' | head -n 100000) | vshuf-verify - swap.s
  vshuf-verify: <stdin>:130: brackets are nested more than 128 deep
  [2]
  $ echo '@g = global <4000000000 x i8> splat (i8 1)' | vshuf-verify - swap.s
  vshuf-verify: <stdin>:1: a vector type has more than 65536 lanes
  [2]
  $ (echo '@g = global ptr'; yes no_cfi | head -n 1000000) | vshuf-verify - swap.s 2>/dev/null
  [2]

A compiler may print an object file, whose header it goes back to fill in.

  $ verdicts "$SRC/examples/verify/blend.ll" --compiler 'llc -filetype=obj'
   2 proved
