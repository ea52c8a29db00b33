; Broken: it takes the low half of each input twice.
;
; Each half of any v8f32 shuffle is a blend of two v4f32 shuffles: one of a's halves, one of b's.
(declare-const a v8f32)
(declare-const b v8f32)
(declare-const m Mask.8)
(declare-const junk v4f32)
(assert (valid.8 m))

; An index into one input is already an index into its two halves.
(define-fun within ((second Bool) (x Index)) Index
  (ite (ite second (from-second.8 x) (from-first.8 x)) (first.8 (position.8 x)) undef))
(define-fun gather ((second Bool) (v v8f32) (h Mask.4)) v4f32
  (shufflevector.v4f32 (vextractf128.256 v #x00) (vextractf128.256 v #x00)
    (concat (within second (at.4 h #b11)) (within second (at.4 h #b10))
            (within second (at.4 h #b01)) (within second (at.4 h #b00)))
    junk))
(define-fun in-b ((h Mask.4) (i Lane.4)) (_ BitVec 1) (ite (from-second.8 (at.4 h i)) #b1 #b0))
(define-fun half ((h Mask.4)) v4f32
  (vblendps.128 (gather false a h) (gather true b h)
    (concat #x0 (in-b h #b11) (in-b h #b10) (in-b h #b01) (in-b h #b00))))

(define-fun code () v8f32
  (vinsertf128.256 ((_ zero_extend 128) (half ((_ extract 31 0) m))) (half ((_ extract 63 32) m)) #x01))
(assert (not (implements.v8f32 code a b m)))
(check-sat)
