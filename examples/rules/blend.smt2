; A mask whose lane i is always i, i+8 or undefined is one blend, with bit i set for i+8.
(declare-const a v8f32)
(declare-const b v8f32)
(declare-const m Mask.8)
(declare-const imm Imm8)
(define-fun code () v8f32 (vblendps.256 a b imm))
(define-fun in-place ((i Lane.8)) Bool
  (or (= (at.8 m i) (first.8 i)) (= (at.8 m i) (second.8 i)) (= (at.8 m i) undef)))

(push)
(echo "lanes in place")
(assert (forall ((i Lane.8)) (in-place i)))
(assert (forall ((i Lane.8)) (= (bit.8 imm i) (= (at.8 m i) (second.8 i)))))
(assert (not (implements.v8f32 code a b m)))
(check-sat)
(pop)

; A lane may also be known to be zero: the mask says so, or takes any lane of an operand that is
; all zeros. It is then taken from that operand, in place.
(push)
(echo "zero lanes from a zero operand")
(declare-const b-is-zero Bool)
(assert (= (ite b-is-zero b a) zeros.v8f32))
(define-fun known-zero ((i Lane.8)) Bool
  (or (= (at.8 m i) zeroed) (ite b-is-zero (from-second.8 (at.8 m i)) (from-first.8 (at.8 m i)))))
(assert (forall ((i Lane.8)) (or (in-place i) (known-zero i))))
(assert (forall ((i Lane.8))
  (= (bit.8 imm i) (ite (in-place i) (= (at.8 m i) (second.8 i)) b-is-zero))))
(assert (not (implements.v8f32 code a b m)))
(check-sat)
(pop)
