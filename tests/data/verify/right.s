# Right code for twins.ll.
	.text

unaligned:
	movups (%rdi), %xmm0
	ret

alignment_block:
	movups (%rdi), %xmm0
	movq %xmm0, %rax
	xor (%rsi), %rax
	ret

gap:
	movups (%rdi), %xmm0
	pextrd $3, %xmm0, %eax
	xor (%rdi), %eax
	ret

dereferenceable:
	movups (%rdi), %xmm0
	movd %xmm0, %eax
	ret

aliased:
	movl $1, (%rdi)
	movl $2, (%rsi)
	ret

reload:
	movl $1, (%rdi)
	mov (%rsi), %eax
	ret

aligned_apart:
	mov (%rsi), %eax
	movl $1, 4(%rdi)
	ret

loaded_lane:
	and $3, %esi
	mov (%rdi,%rsi,4), %eax
	ret

either:
	test $1, %dl
	cmovz %rsi, %rdi
	mov (%rdi), %eax
	ret

restrict:
	mov (%rsi), %eax
	movl $1, (%rdi)
	ret

difference:
	sub %rdi, %rsi
	movl $2, (%rdi,%rsi)
	movl $1, (%rdi)
	ret

narrow_store:
	pextrd $2, %xmm0, 8(%rdi)
	movq %xmm0, (%rdi)
	ret

masked_load:
	vmaskmovps (%rdi), %xmm0, %xmm0
	ret

masked_store:
	kmovw %esi, %k1
	vmovups %xmm0, (%rdi){%k1}
	ret

global:
	mov table@GOTPCREL(%rip), %rax
	movaps 16(%rax), %xmm0
	ret

extended:
	movzbl %sil, %eax
	add %edi, %eax
	ret

flag:
	mov %edi, %eax
	and $1, %al
	ret

bit_vector:
	pslld $31, %xmm0
	psrad $31, %xmm0
	ret

hidden_pointer:
	mov (%rsi), %ecx
	mov 4(%rsi), %dl
	mov %ecx, (%rdi)
	mov %dl, 4(%rdi)
	mov %rdi, %rax
	ret

on_stack:
	mov 16(%rsp), %rax
	ret

indexed:
	movaps %xmm0, -24(%rsp)
	and $3, %edi
	movss -24(%rsp,%rdi,4), %xmm0
	ret

frozen:
	punpcklqdq %xmm0, %xmm0
	ret

masked_undef:
	movzbl %dil, %eax
	ret

sum:
	vaddps %xmm0, %xmm1, %xmm0
	blendps $8, %xmm1, %xmm0
	ret
