# Code for twins.ll in which each function has one fault.
	.text

unaligned:
	movaps (%rdi), %xmm0
	ret

alignment_block:
	movups (%rsi), %xmm0
	movq %xmm0, %rax
	xor (%rdi), %rax
	ret

gap:
	movups 4(%rdi), %xmm0
	pextrd $2, %xmm0, %eax
	xor (%rdi), %eax
	ret

dereferenceable:
	vmovups (%rdi), %ymm0
	movd %xmm0, %eax
	ret

aliased:
	movl $2, (%rsi)
	movl $1, (%rdi)
	ret

reload:
	mov (%rsi), %eax
	movl $1, (%rdi)
	ret

aligned_apart:
	mov 4(%rsi), %ecx
	movl $1, 4(%rdi)
	mov (%rsi), %eax
	sub 4(%rsi), %ecx
	add %ecx, %eax
	ret

loaded_lane:
	and $7, %esi
	mov (%rdi,%rsi,4), %eax
	ret

either:
	test $1, %dl
	cmovnz %rsi, %rdi
	mov (%rdi), %eax
	ret

restrict:
	mov (%rsi), %eax
	ret

difference:
	movl $1, (%rdi)
	movl $2, (%rsi)
	sub %rdi, %rsi
	movl $3, (%rdi,%rsi)
	ret

narrow_store:
	movaps (%rdi), %xmm1
	blendps $8, %xmm1, %xmm0
	movaps %xmm0, (%rdi)
	ret

masked_load:
	vpsrad $31, %xmm0, %xmm0
	vandps (%rdi), %xmm0, %xmm0
	ret

masked_store:
	kmovw %esi, %k1
	vmovups %ymm0, (%rdi){%k1}
	ret

global:
	movaps table(%rip), %xmm0
	ret

extended:
	movzbl %dil, %eax
	add %esi, %eax
	ret

flag:
	mov %edi, %eax
	ret

bit_vector:
	psrad $31, %xmm0
	ret

hidden_pointer:
	mov (%rsi), %eax
	mov 4(%rsi), %dl
	mov %eax, (%rdi)
	mov %dl, 4(%rdi)
	ret

on_stack:
	mov 8(%rsp), %rax
	ret

indexed:
	movaps %xmm0, -24(%rsp)
	mov %edi, %edi
	movss -24(%rsp,%rdi,4), %xmm0
	ret

frozen:
	nop
	ret

masked_undef:
	mov %edi, %eax
	ret

sum:
	vaddps %xmm0, %xmm1, %xmm0
	blendps $8, %xmm2, %xmm0
	ret
