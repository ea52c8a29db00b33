; Broken: it uses the lane's number as the immediate, instead of its bit.
;
; Inserting a zero or all-ones element is a blend with that constant, on the bit of its lane.
(declare-const a v8i16)
(declare-const i Lane.8)
(declare-const all-ones Bool)
(define-fun constant () v8i16 (ite all-ones ones.v8i16 zeros.v8i16))
(define-fun element () (_ BitVec 32) (ite all-ones #xffffffff #x00000000))
(define-fun number () Imm8 ((_ zero_extend 5) i))
(define-fun imm () Imm8 number)

(assert (not (and
  (= (pblendw.128 a constant imm) (pinsrw.128.from32 a element number))
  (=> (bvult i #b100) (= (blendps.128 a constant imm) (pinsrd.128.from32 a element number))))))
(check-sat)
