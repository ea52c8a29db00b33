Another solver rechecks the unfolded obligations: unsat where proved, and sat where refuted.

  $ command -v cvc5 >/dev/null || exit 77
  $ cp "$SRC"/tests/data/verify/* .
  $ vshuf-verify twins.ll right.s --emit-smt2 out/right -q
  24 functions: 24 proved
  $ vshuf-verify twins.ll wrong.s --emit-smt2 out/wrong -q | tail -1
  24 functions: 0 proved, 24 refuted
  $ for side in right wrong; do
  >   for f in unaligned gap aliased extended indexed frozen sum; do cvc5 out/$side/$f.smt2; done | uniq -c
  > done
        7 unsat
        7 sat

The folding is left to it: folded, these two sides are one term, and no variable would remain.

  $ echo 'pshufd $27, %xmm0, %xmm0' | vshuf-verify --mask 3,2,1,0 --type v4i32 - --emit-smt2 mask
  f: proved
  $ grep -q argument0_byte15 mask/f.smt2 && cvc5 mask/f.smt2
  unsat

A name cannot leave the directory.

  $ echo 'define void @"../a b"() { ret void }' >name.ll
  $ vshuf-verify name.ll --compiler llc --emit-smt2 names && ls -A names
  ../a b: proved
  %2E.%2Fa%20b.smt2

A proof by cases has a query for each. The twin is wrong at the third.

  $ echo 'void f(char *p, int n) { for (int i = 0; i < n; i++) p[i] = 0; }' >cases.c
  $ for wrong in 9 2; do
  >     echo "f: movslq %esi, %rcx; cmp \$$wrong, %esi; sete %al; rep stosb; ret" >cases.s
  >     vshuf-verify cases.c cases.s --assume 'n in 0..3' --emit-smt2 "cases$wrong" >/dev/null
  >     cvc5 "cases$wrong/f.smt2" | xargs
  > done
  unsat unsat unsat unsat
  unsat unsat sat
