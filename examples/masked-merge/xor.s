# The same merge in its xor form, ((x ^ y) & m) ^ y, with m, x and y in xmm0, xmm1 and xmm2.
	.text
	.globl	merge
merge:
	pxor	%xmm2, %xmm1
	pand	%xmm1, %xmm0
	pxor	%xmm2, %xmm0
	ret
