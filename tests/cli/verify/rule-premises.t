A claim whose premises cannot hold is vacuous, however they are spelled. With premises that can
hold, the same claims are refuted, or proved where they are true.

  $ claims() {
  >     echo "(declare-const x Imm8)(define-fun P () Bool $1)(define-fun Q () Bool $2)"
  >     echo '(define-fun given ((p Bool) (q Bool)) Bool (=> p q))'
  >     for claim in '(and (=> P Q) (=> P Q))' '(or (not P) Q)' '(not (and P (not Q)))' '(ite P Q true)' \
  >         '(and (given P Q) (forall ((y Imm8)) (=> (= x y) P Q)))'; do
  >         echo "(push)(assert (not $claim))(check-sat)(pop)"
  >     done
  > }
  $ verdicts() { vshuf-verify rule - | sed -n 's/^<stdin>:[0-9]*: //p' | sort | uniq -c; }
  $ claims '(bvult x #x00)' '(= x #x07)' | verdicts
        5 VACUOUS   the preconditions can never hold together
  $ claims '(bvult x #x01)' '(= x #x07)' | verdicts
        5 REFUTED
  $ claims '(bvult x #x01)' '(= x #x00)' | verdicts
        5 proved

That two things exclude each other is a claim without premises. One vacuous part of several is named.

  $ rule() { echo "(declare-const x Imm8) $*" | vshuf-verify rule -; }
  $ rule '(assert (not (not (and (= x #x00) (= x #x01)))))'
  <stdin>:1: proved
  $ rule '(assert (not (and (=> (bvult x #x00) false) (bvule x x))))'
  <stdin>:1: proved   but the premises of one part can never hold

A refuted claim does not become the premise of the next.

  $ rule '(assert (not (distinct x #x00))) (check-sat) (assert (not (= x #x00))) (check-sat)'
  vshuf-verify: <stdin>:1: this claim would assume that the one on line 1 is false; put each between (push) and (pop)
  [2]
