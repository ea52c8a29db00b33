The same two functions, in every form that real tools save them in. Each form is also judged against
a wrong source, so that a reader that lost the code or its constants could not pass.

  $ cp "$SRC/tests/data/forms.ll" right.ll
  $ sed 's/i32 1, i32 0>/i32 0, i32 1>/; s/i32 5, i32 4>/i32 4, i32 5>/' right.ll >wrong.ll
  $ cat >k.c <<'END'
  > typedef char Bytes __attribute__((vector_size(16)));
  > typedef float Floats __attribute__((vector_size(16)));
  > Bytes reverse(Bytes a) {
  >     return __builtin_shufflevector(a, a, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
  > }
  > Floats mix(Floats a, Floats b) { return __builtin_shufflevector(a, b, 3, 2, 5, 4); }
  > int main(void) { return 0; }
  > END
  $ compile() { cc -O2 -mssse3 k.c "$@"; }
  $ verdicts() { vshuf-verify --json "$@" | sed -E 's/.*"verdict": *"([a-z]+)".*/\1/' | xargs; }
  $ judge() { for code; do echo "$code: $(verdicts right.ll "$code"), $(verdicts wrong.ll "$code")"; done; }

  $ compile -S -o att.s && compile -S -g -masm=intel -o intel-g.s
  $ llc -mattr=+ssse3 right.ll -o llc.s && llc -mattr=+ssse3 -x86-asm-syntax=intel right.ll -o llc-intel.s
  $ { printf '\357\273\277'; sed 's/$/\r/' llc.s; } >windows.s
  $ sed -E 's/.*/\U&/; s/REVERSE/reverse/g; s/MIX/mix/g' llc-intel.s >upper.s
  $ judge att.s intel-g.s llc.s llc-intel.s windows.s upper.s
  att.s: proved proved, refuted refuted
  intel-g.s: proved proved, refuted refuted
  llc.s: proved proved, refuted refuted
  llc-intel.s: proved proved, refuted refuted
  windows.s: proved proved, refuted refuted
  upper.s: proved proved, refuted refuted

Compiler Explorer keeps only labels, instructions and data.

  $ strip_directives() { awk '$1 !~ /^\./ || $1 ~ /:$|^\.(byte|long|quad)/' "$1"; }
  $ strip_directives att.s >explorer-gcc.s && strip_directives llc-intel.s >explorer-llc.s
  $ judge explorer-gcc.s explorer-llc.s
  explorer-gcc.s: proved proved, refuted refuted
  explorer-llc.s: proved proved, refuted refuted

  $ compile -c -g -o k.o && compile -c -fPIC -mcmodel=large -o large.o && compile -c -fno-pic -mcmodel=large -o absolute.o
  $ compile -shared -fPIC -s -o k.so && compile -pie -fPIE -o pie && compile -no-pie -fno-pic -mcmodel=large -o fixed
  $ judge k.o large.o absolute.o k.so pie fixed
  k.o: proved proved, refuted refuted
  large.o: proved proved, refuted refuted
  absolute.o: proved proved, refuted refuted
  k.so: proved proved, refuted refuted
  pie: proved proved, refuted refuted
  fixed: proved proved, refuted refuted

A dump has no constants.

  $ objdump -dr k.o >object.txt && objdump -d -M intel pie >pie.txt && llvm-objdump -d k.so >llvm.txt
  $ judge object.txt pie.txt llvm.txt
  object.txt: unsupported proved, unsupported refuted
  pie.txt: unsupported proved, unsupported refuted
  llvm.txt: unsupported proved, unsupported refuted
  $ vshuf-verify right.ll object.txt | grep -o 'give the object file itself'
  give the object file itself

Bitcode, standard input, and a JIT's bytes.

  $ llvm-as right.ll -o right.bc && verdicts right.bc - <k.o && verdicts - llc.s <right.ll
  proved proved
  proved proved
  $ echo '0f c6 c1 1b c3' | verdicts --mask 3,2,5,4 --type v4f32 -
  proved
  $ printf '\x0f\xc6\xc1\x1b\xc3' >jit.bin && verdicts --mask 3,2,5,5 --type v4f32 jit.bin
  refuted

The object format tells the convention.

  $ for target in x86_64-apple-macos x86_64-windows-msvc i686-linux; do
  >     for kind in asm obj; do
  >         llc -mtriple=$target -mattr=+ssse3 -filetype=$kind right.ll -o - | vshuf-verify right.ll - -q
  >     done
  > done | uniq -c
        6 2 functions: 2 proved

What cannot be judged.

  $ head -c 300 k.o >cut.o && vshuf-verify right.ll cut.o
  vshuf-verify: cut.o: the ELF file is truncated or damaged (its section table); build it again
  [2]
