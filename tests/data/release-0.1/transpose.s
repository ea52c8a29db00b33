f: vmovups (%rdi), %xmm0; vunpckhpd 16(%rdi), %xmm0, %xmm1; vunpcklpd 16(%rdi), %xmm0, %xmm0
   vmovups %xmm0, (%rsi); vmovups %xmm1, 16(%rsi); ret
