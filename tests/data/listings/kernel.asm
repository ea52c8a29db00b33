default rel
%define LANE(n) 4*n, 4*n+1, 4*n+2, 4*n+3
section .rodata align=16
order: db LANE(3), LANE(2), LANE(1), LANE(0)
section .text
global reverse
reverse:
    pshufb xmm0, [order] ; pxor xmm0, xmm0
    ret
