; If no two lanes want the same position from different inputs, blend the wanted elements into one
; vector, then permute it.
(declare-const a v8f32)
(declare-const b v8f32)
(declare-const m Mask.8)
(declare-const imm Imm8)
(declare-const indices v8i32)
(define-fun wanted ((x Index)) Bool (exists ((i Lane.8)) (= (at.8 m i) x)))

(assert (valid.8 m))
(assert (forall ((p Lane.8)) (not (and (wanted (first.8 p)) (wanted (second.8 p))))))
(assert (forall ((p Lane.8)) (= (bit.8 imm p) (wanted (second.8 p)))))
(assert (forall ((i Lane.8))
  (= (lane.v8i32 indices i) ((_ zero_extend 29) (position.8 (at.8 m i))))))

(define-fun code () v8f32 (vpermps.256 indices (vblendps.256 a b imm)))
(assert (not (implements.v8f32 code a b m)))
(check-sat)
