llc's lowerings of wide integers, gathers, float tricks, MMX and inline assembly. Their wrong twins
are in ir_operations_test.c.

  $ have llc || exit 77
  $ cp "$SRC"/tests/data/model/*.ll .
  $ lowered() { vshuf-verify "$1" --compiler "llc -O2 -mattr=$2" -q "${@:3}"; }
  $ lowered integers.ll +avx512vl
  16 functions: 16 proved
  $ lowered floats.ll +sse4.1
  14 functions: 14 proved
  $ for level in +avx2 +avx2,+fast-gather +avx512vl; do lowered gathers.ll $level; done
  6 functions: 6 proved
  6 functions: 6 proved
  6 functions: 6 proved
  $ lowered x86.ll +avx512vl,+avx512dq,+xop
  18 functions: 18 proved
  $ lowered assembly.ll +avx
  6 functions: 6 proved

Assembly that breaks its constraints has no one meaning.

  $ lowered bad-assembly.ll +avx | sed 's/, in `.*//'
  junk: unsupported   bad-assembly.ll:2: the inline assembly uses bits that none of its operands gives
  changes_input: unsupported   bad-assembly.ll:6: the inline assembly changes a register that is no output or clobber
  not_early: unsupported   bad-assembly.ll:10: the inline assembly reads an input after it writes an output that may share its register; mark that with &
  hidden_load: unsupported   bad-assembly.ll:14: the inline assembly accesses memory, but its constraints do not say so
  branches: unsupported   bad-assembly.ll:18: jmp is not modelled in inline assembly
  flag: unsupported   bad-assembly.ll:22: the constraint `{@ccz}` is not modelled
  tied_to_same: unsupported   bad-assembly.ll:26: the inline assembly reads an input after it writes an output that may share its register; mark that with &
  tied_to_base: unsupported   bad-assembly.ll:30: the inline assembly reads an input after it writes an output that may share its register; mark that with &
  guesses_input: unsupported   bad-assembly.ll:35: the inline assembly uses bits that none of its operands gives
  guesses_output: unsupported   bad-assembly.ll:39: the inline assembly changes a register that is no output or clobber
  10 functions: 0 proved, 10 unsupported

i386 Darwin has relocations of its own. A wrong constant, offset or import is seen through each kind.

  $ darwin() {
  >     llc -mtriple=i686-apple-darwin -mattr=+sse2 -relocation-model=$1 darwin.ll -o - | sed "$2" |
  >         vshuf-verify darwin.ll - --target i686-apple-darwin | grep -oE '^[a-z_]+: [a-zA-Z]+' | xargs
  > }
  $ for model in static dynamic-no-pic pic; do darwin $model ''; done
  constants: proved look_up: proved variables: proved calls: proved
  constants: proved look_up: proved variables: proved calls: proved
  constants: proved look_up: proved variables: proved calls: proved
  $ for model in dynamic-no-pic pic; do darwin $model 's/LCPI0_1\([-,]\)/LCPI0_0\1/; s/\(_own.*\)+16/\1/'; done
  constants: REFUTED look_up: proved variables: REFUTED calls: REFUTED
  constants: REFUTED look_up: proved variables: REFUTED calls: REFUTED
  $ darwin pic 's/indirect_symbol.*/indirect_symbol _own/; s/\(long.\)5/\16/'
  constants: REFUTED look_up: REFUTED variables: unsupported calls: REFUTED

MMX intrinsics have these types from LLVM 20 on.

  $ llvm-as mmx.ll 2>/dev/null || exit 77
  $ lowered mmx.ll +ssse3,+mmx
  4 functions: 4 proved
