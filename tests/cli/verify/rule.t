Every example rule is proved, and every twin refuted.

  $ cp "$SRC"/examples/rules/*.smt2 .
  $ vshuf-verify rule $(ls *.smt2 | grep -v broken | LC_ALL=C sort)
  blend-scaling.smt2:11: proved
  blend-then-permute.smt2:17: proved
  blend-wide.smt2:17: v16i16 is one vpblendw: proved
  blend-wide.smt2:29: v16f32 is a move under a write mask: proved
  blend.smt2:14: lanes in place: proved
  blend.smt2:29: zero lanes from a zero operand: proved
  insert-constant.smt2:10: proved
  permute-then-blend.smt2:20: proved
  split.smt2:23: proved
  two-shufps.smt2:43: proved
  $ vshuf-verify rule --json *-broken.smt2 >records
  [1]
  $ wc -l <records; grep -c '"verdict": *"refuted"' records
  10
  10

Records name each claim as the verifier's name a function, and threads keep them in order.

  $ vshuf-verify -j 2 rule --json blend.smt2 split.smt2 | cut -d'"' -f2,4
  function"lanes in place
  function"zero lanes from a zero operand
  function"line 23
  $ vshuf-verify rule --junit report.xml blend.smt2 split-broken.smt2 missing.smt2 >/dev/null 2>&1
  [2]
  $ grep '<testsuites' report.xml
  <testsuites name="vshuf-verify" tests="4" failures="1" errors="1" skipped="0">

So is the rule in the manual. Another solver agrees, and also refutes it without its precondition.

  $ sed -n '/^```smt2/,/^```$/p' "$SRC"/docs/rules.md | grep -v '```' >my.smt2
  $ vshuf-verify rule my.smt2
  my.smt2:11: proved
  $ vshuf-verify rule --prelude my.smt2 | cat - my.smt2 | cvc5 --incremental 2>/dev/null
  unsat
  $ vshuf-verify rule --prelude my.smt2 | cat - my.smt2 | grep -v forall | cvc5 2>/dev/null
  sat

A counterexample shows the mask as a mask, also where a forall binds it.

  $ cat >one.smt2 <<'EOF'
  > (declare-const a v4f32)
  > (define-fun code () v4f32 (shufps.128 a a #x1b))
  > (assert (not (forall ((m Mask.4)) (=> (= m #x07fe02ff) (implements.v4f32 code a a m)))))
  > EOF
  $ vshuf-verify rule one.smt2
  one.smt2:3: REFUTED
    a    = a0 a1 a2 a3
    code = a3 a2 a1 a0
    m    = u,2,z,7
  [1]

Forms take their operands in Intel's order. Undefined bits can be anything.

  $ vshuf-verify rule - <<'EOF'
  > (define-fun a () v4i32 #x000000a3000000a2000000a1000000a0)
  > (define-fun b () v4i32 #x000000b3000000b2000000b1000000b0)
  > (define-fun k () Bits.64 (_ bv6 64))
  > (declare-const junk v2i64)
  > (push)
  > (assert (not (and
  >   (= (palignr.128 a b #x04) #x000000a0000000b3000000b2000000b1)
  >   (= (vpermilps.128.imm.mask a #x1b k b) #x000000b3000000a1000000a2000000b0)
  >   (= (vpermilps.128.maskz a (bvnot b) k) #x00000000000000a1000000a200000000)
  >   (= (vpcmpd.128.k a (pshufd.128 a #x55) #x02) (_ bv3 64))
  >   (= (pextrd.128.to32 b #x02) #x000000b2)
  >   (= (lane.v2i64 (extrq.128.imm a #x04 #x04 junk) #b0) (_ bv10 64))
  >   (= (shufflevector.v4i32 a b #x05fe02ff ones.v4i32) #x000000b100000000000000a2ffffffff))))
  > (check-sat)
  > (pop)
  > (assert (not (= (lane.v2i64 (extrq.128.imm a #x04 #x04 junk) #b1) (_ bv0 64))))
  > EOF
  <stdin>:6: proved
  <stdin>:16: REFUTED
    a    = a0 a1 a2 a3
    b    = b0 b1 b2 b3
    k    = #x0000000000000006
    junk = a0 a1
  [1]
  $ vshuf-verify rule --list vpermilpd | cut -d' ' -f1 | grep 512 | LC_ALL=C sort | xargs
  vpermilpd.512 vpermilpd.512.imm vpermilpd.512.imm.mask vpermilpd.512.imm.maskz vpermilpd.512.mask vpermilpd.512.maskz

Preconditions that cannot hold prove nothing, wherever they stand.

  $ rule() { printf '%s\n' "$@" | vshuf-verify rule --timeout 5 -; }
  $ rule '(declare-const m Mask.4)' '(assert (valid.4 m))' '(assert (= (at.4 m #b00) #x08))' '(assert (not false))'
  <stdin>:4: VACUOUS   the preconditions can never hold together
  [1]
  $ rule '(define-fun f ((x Index)) Bool (=> (bvult x #x00) false))' '(assert (not (f undef)))'
  <stdin>:2: VACUOUS   the preconditions can never hold together
  [1]

Commands that touch files or set options never reach the solver.

  $ rule '(set-option :regular-output-channel "made")' '(assert (not true))'
  vshuf-verify: <stdin>:1: (set-option ...) is not allowed in a rule, which may only declare, define, assert, check-sat, push, pop and echo
  [2]
  $ rule '(assert (not (oops (|set-option| :regular-output-channel made))))'
  vshuf-verify: <stdin>:1: set-option is not allowed here
  [2]
  $ rule '(assert (not #| ( |# true))'
  vshuf-verify: <stdin>:1: #| is not allowed here
  [2]
  $ test -e made
  [1]

Mistakes are named, and are never a pass.

  $ rule '(assert true)'
  vshuf-verify: <stdin>:1: nothing is claimed; the last assertion must be (assert (not CLAIM))
  [2]
  $ rule '(push)' '(assert (not false))' '(pop)'
  vshuf-verify: <stdin>:2: this assertion is never checked; put (check-sat) before the (pop)
  [2]
  $ rule '(assert (not true)'
  vshuf-verify: <stdin>:1: this ( is never closed
  [2]
  $ rule '(define-fun shufps.128 () Bool true)' '(assert (not shufps.128))'
  vshuf-verify: <stdin>:1: vshuf defines shufps.128 itself; remove this or rename it
  [2]
  $ rule '(declare-const a v8f32)' '(assert (not (= a (shufps.256 a a #x00))))' 2>&1 | sed 's/ ((.*;/;/; s/ ((.*//'
  vshuf-verify: <stdin>:2: unknown constant shufps.256; vshuf defines:
  shufps.128
  $ rule '(declare-const a (_ BitVec 4000000000))'
  vshuf-verify: <stdin>:1: widths over 65536 bits are not supported
  [2]

A claim that is too hard times out, and one that grows without end is refused.

  $ echo '(declare-const a Bits.64) (declare-const b Bits.64)
  >   (assert (not (= (bvmul (bvudiv a b) b) (bvsub a (bvurem a b)))))' | vshuf-verify rule --timeout 0.1 -
  <stdin>:2: timeout   time ran out
  [3]
  $ { echo '(define-fun f0 ((x Index)) Index (bvmul x (bvnot x)))'
  >   for i in $(seq 40); do echo "(define-fun f$i ((x Index)) Index (f$((i - 1)) (f$((i - 1)) x)))"; done
  >   echo '(declare-const y Index) (assert (not (= y (f40 y))))'
  > } | vshuf-verify rule -
  vshuf-verify: <stdin>:42: the definitions expand to over 10000000 tokens; name repeated calls with let or a constant
  [2]
