# blend.ll for SSE4.1.
	.text
	.globl	blend_hi, load_reversed

blend_hi:
	blendps	$12, %xmm1, %xmm0
	ret

load_reversed:
	movups	(%rdi), %xmm0
	shufps	$27, %xmm0, %xmm0
	ret
