; Broken: the two-and-two case puts the high pair in the order of the low pair.
;
; Any two-input v4f32 mask takes at most two shufps.
(declare-const a v4f32)
(declare-const b v4f32)
(declare-const m Mask.4)
(assert (valid.4 m))

(define-fun in-b ((i Lane.4)) Bool (from-second.4 (at.4 m i)))
(define-fun one ((c Bool)) Index (ite c #x01 #x00))
(define-fun count-b () Index (bvadd (one (in-b #b00)) (one (in-b #b01)) (one (in-b #b10)) (one (in-b #b11))))
(define-fun pos ((i Lane.4)) Lane.4 (position.4 (at.4 m i)))
(define-fun imm ((p0 Lane.4) (p1 Lane.4) (p2 Lane.4) (p3 Lane.4)) Imm8 (concat p3 p2 p1 p0))
(define-fun direct () Imm8 (imm (pos #b00) (pos #b01) (pos #b10) (pos #b11)))

; If most lanes come from b, swap the inputs: x then gives at least two lanes, and y the rest.
(define-fun swap () Bool (bvugt count-b #x02))
(define-fun x () v4f32 (ite swap b a))
(define-fun y () v4f32 (ite swap a b))
(define-fun in-y ((i Lane.4)) Bool (xor swap (in-b i)))
(define-fun low-has-y () Bool (or (in-y #b00) (in-y #b01)))
(define-fun high-has-y () Bool (or (in-y #b10) (in-y #b11)))

; One from y, in lane j: pair it with its neighbour first, as y's element, _, x's element, _.
(define-fun one-from-y () v4f32
  (let ((j (ite (in-y #b00) #b00 (ite (in-y #b01) #b01 (ite (in-y #b10) #b10 #b11)))))
  (let ((pair (shufps.128 y x (imm (pos j) #b00 (pos (bvxor j #b01)) #b00)))
        (even (ite (or (= j #b00) (= j #b10)) #b00 #b10)))
    (ite low-has-y (shufps.128 pair x (imm even (bvxor even #b10) (pos #b10) (pos #b11)))
                   (shufps.128 x pair (imm (pos #b00) (pos #b01) even (bvxor even #b10)))))))

; Two and two, mixed in both halves: gather x's pair and y's pair, then put the four in order.
(define-fun two-and-two () v4f32
  (let ((low-x (ite (in-y #b00) #b01 #b00)) (high-x (ite (in-y #b10) #b11 #b10)))
  (let ((all (shufps.128 x y (imm (pos low-x) (pos high-x)
                                  (pos (bvxor low-x #b01)) (pos (bvxor high-x #b01))))))
    (shufps.128 all all (imm (ite (in-y #b00) #b10 #b00) (ite (in-y #b00) #b00 #b10)
                             (ite (in-y #b00) #b11 #b01) (ite (in-y #b00) #b01 #b11))))))

; When each half has one source, one shufps does.
(define-fun code () v4f32
  (ite (and (= (in-y #b00) (in-y #b01)) (= (in-y #b10) (in-y #b11)))
       (shufps.128 (ite low-has-y y x) (ite high-has-y y x) direct)
       (ite (and low-has-y high-has-y) two-and-two one-from-y)))
(assert (not (implements.v4f32 code a b m)))
(check-sat)
