The commands in the READMEs of the transpose, masked-merge and kernel examples print what they show.

  $ replay() {
  >     awk '/^```/ { inside = $0 == "```console"; next } inside' "$1" >shown
  >     grep '^\$ ' shown | while IFS= read -r line; do
  >         echo "$line"
  >         bash -c "${line#$ }" 2>/dev/null </dev/null
  >     done | diff --ignore-trailing-space shown -
  > }
  $ cp "$SRC"/examples/{transpose/transpose.c,masked-merge/{and_or.ll,xor.s,best.sh}} .
  $ replay "$SRC/examples/transpose/README.md"
  $ replay "$SRC/examples/masked-merge/README.md"
  $ cp "$SRC"/examples/kernel/*.c . && replay "$SRC/examples/kernel/README.md"

The transposes are proved as clang lowers them too, where it is installed.

  $ if have clang; then
  >     sed "s|^\$ gcc|$ clang|; /^vshuf finds/,\$d" "$SRC/examples/transpose/README.md" >with-clang
  >     replay with-clang
  > fi

A merge with one operand changed is refuted.

  $ sed 's/pand/pandn/' xor.s >wrong.s
  $ vshuf-verify and_or.ll wrong.s >report
  [1]

Both forms of a merge with a constant side get the same code.

  $ cost() { vshuf-synth logic "$1" --isa avx2 | grep '^# cost'; }
  $ cost '((x ^ 42) & m) ^ 42'; cost '(x & m) | (42 & ~m)'
  # cost 4, lower bound 4: minimal; proved correct
  # cost 4, lower bound 4: minimal; proved correct

A pinned network keeps its meaning under each compiler, also when it fills the high registers.

  $ vshuf-synth transpose 16x16 --type f32 --isa avx512f --emit c-asm >pinned.c
  $ for compiler in gcc $(have clang && echo clang); do
  >     $compiler -O2 -mavx512f -c pinned.c && vshuf-verify --transpose 16x16 --type f32 pinned.o >report || echo "$compiler failed"
  > done

Words can pass through 256-bit float unpacks at avx, for a cost of 80, so the bound is no higher.

  $ vshuf-synth transpose 16x16 --type i16 --isa avx | awk '/^# cost/ { print ($6 + 0 <= 80) }'
  1
