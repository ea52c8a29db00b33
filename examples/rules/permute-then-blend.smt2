; Any mask: move each input's elements to where they are wanted, then blend. The two permutes leave
; the other lanes undefined, so that they are free to be lowered in any way.
(declare-const a v8f32)
(declare-const b v8f32)
(declare-const m Mask.8)
(declare-const of-a Mask.8)
(declare-const of-b Mask.8)
(declare-const imm Imm8)
(declare-const junk-a v8f32)
(declare-const junk-b v8f32)

(assert (valid.8 m))
(assert (forall ((i Lane.8)) (let ((x (at.8 m i)))
  (and (= (at.8 of-a i) (ite (from-first.8 x) x undef))
       (= (at.8 of-b i) (ite (from-second.8 x) (first.8 (position.8 x)) undef))
       (= (bit.8 imm i) (from-second.8 x))))))

(define-fun code () v8f32
  (vblendps.256 (shufflevector.v8f32 a a of-a junk-a) (shufflevector.v8f32 b b of-b junk-b) imm))
(assert (not (implements.v8f32 code a b m)))
(check-sat)
