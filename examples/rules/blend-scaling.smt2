; Blends of wide and narrow lanes agree when each bit of the immediate is repeated.
(declare-const a v2f64)
(declare-const b v2f64)
(declare-const imm Imm8)

; The low four bits, each twice.
(define-fun scaled ((x Imm8)) Imm8
  (concat ((_ repeat 2) ((_ extract 3 3) x)) ((_ repeat 2) ((_ extract 2 2) x))
          ((_ repeat 2) ((_ extract 1 1) x)) ((_ repeat 2) ((_ extract 0 0) x))))

(assert (not (and
  (= (blendpd.128 a b imm) (blendps.128 a b (scaled imm)) (vpblendd.128 a b (scaled imm)))
  (= (blendps.128 a b imm) (pblendw.128 a b (scaled imm)))
  (= (blendpd.128 a b imm) (pblendw.128 a b (scaled (scaled imm))))
  (= (vblendpd.256 (concat a b) (concat b a) imm)
     (vblendps.256 (concat a b) (concat b a) (scaled imm))
     (vpblendd.256 (concat a b) (concat b a) (scaled imm))))))
(check-sat)
