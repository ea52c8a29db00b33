; Broken: it does not check that the mask repeats, and it merges the wrong way round.
;
; Blends of more than eight lanes.
(declare-const m Mask.16)
(define-fun wants-a ((i Lane.16)) Bool (= (at.16 m i) (first.16 i)))
(define-fun wants-b ((i Lane.16)) Bool (= (at.16 m i) (second.16 i)))
(assert (forall ((i Lane.16)) (or (wants-a i) (wants-b i) (= (at.16 m i) undef))))

; vpblendw has eight bits for both halves, so the mask must repeat, undefined lanes aside.
(push)
(echo "v16i16 is one vpblendw")
(declare-const a v16i16)
(declare-const b v16i16)
(declare-const imm Imm8)
(define-fun code () v16i16 (vpblendw.256 a b imm))
(assert (forall ((i Lane.8))
  (= (bit.8 imm i) (or (wants-b (concat #b0 i)) (wants-b (concat #b1 i))))))
(assert (not (implements.v16i16 code a b m)))
(check-sat)
(pop)

(push)
(echo "v16f32 is a move under a write mask")
(declare-const a v16f32)
(declare-const b v16f32)
(declare-const bits Bits.16)
(define-fun k () Bits.64 ((_ zero_extend 48) bits))
(define-fun code () v16f32 (vmovaps.512.mask a k b))
(assert (forall ((i Lane.16)) (= (bit.16 bits i) (wants-b i))))
(assert (not (and (implements.v16f32 code a b m) (= code (vblendmps.512.mask a b k)))))
(check-sat)
(pop)
