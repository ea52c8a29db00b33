stored: vmovaps %xmm1, %xmm2; vinsertf128 $1, %xmm0, %ymm2, %ymm0; vmovups %ymm0, (%rdi); ret
wide: vmovaps %xmm0, %xmm2; vmovaps %ymm1, %ymm0; ret
wrong: movl $1, %eax; ret
unknown: cpuid; ret
