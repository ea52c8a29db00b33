# The sequence in lanes.svg: rotate eight floats by two with AVX, then blend two in from ymm1.
vperm2f128 $1, %ymm0, %ymm0, %ymm2
vshufps $0x4e, %ymm2, %ymm0, %ymm0
vblendps $0x24, %ymm1, %ymm0, %ymm0
