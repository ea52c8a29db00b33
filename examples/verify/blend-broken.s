# blend.s with two mistakes: a wrong immediate, and a folded load that needs alignment.
	.text
	.globl	blend_hi, load_reversed

blend_hi:
	blendps	$8, %xmm1, %xmm0
	ret

load_reversed:
	pshufd	$27, (%rdi), %xmm0
	ret
