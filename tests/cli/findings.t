The inputs of docs/findings.md. The wrong code is spelled out here, so a compiler may be fixed.

  $ cp "$SRC"/examples/findings/* .
  $ verdict() { printf 'f: %s; ret\n' "$2" | tr ';' '\n' >f.s; vshuf-verify "$1" f.s "${@:3}" 2>&1 | awk 'NR == 1 { print $2 }'; }
  $ verdict llc-pmaddwd.ll 'pmaddwd %xmm1, %xmm0'
  REFUTED
  $ verdict llc-pmaddwd.ll 'pmaddwd %xmm1, %xmm0; pshufd $0xe1, %xmm0, %xmm0'
  proved
  $ high='vpmulhw %xmm1, %xmm0, %xmm0'
  $ verdict llc-pmulhw.ll "$high; vpmovzxwq %xmm0, %ymm0" --isa avx2
  REFUTED
  $ verdict llc-pmulhw.ll "$high; vpmovsxwq %xmm0, %ymm0; vpsllq \$16, %ymm0, %ymm0; vpsrlq \$16, %ymm0, %ymm0" --isa avx2
  proved
  $ for shift in psrlw psraw; do verdict llc-pmulhw-shift.ll "pmulhw %xmm1, %xmm0; $shift \$1, %xmm0"; done
  REFUTED
  proved
  $ for at in 0 96; do
  >     verdict llc-interleave.ll "mov $at(%rdi), %rax; mov $at+8(%rdi), %rcx; mov %rax, 32(%rsi); mov %rcx, 64(%rsi)"
  > done
  REFUTED
  proved
  $ verdict llc-ternlog.ll 'kmovw %esi, %k1; vpternlogd $65, (%rdi), %zmm1, %zmm0 {%k1}' --isa avx512f
  REFUTED
  $ verdict llc-ternlog.ll 'kmovw %esi, %k1; vpternlogd $9, (%rdi), %zmm1, %zmm0 {%k1}' --isa avx512f
  proved
  $ verdict llc-extend-crash.ll 'vpmovqd %zmm1, %ymm1; vpaddd %xmm1, %xmm0, %xmm0' --isa avx512f
  proved

The page names every input.

  $ for input in *.ll *.c; do grep -qF "findings/$input)" "$SRC/docs/findings.md" || echo "$input"; done

gcc's average.

  $ command -v clang >/dev/null || exit 77
  $ verdict gcc-average.c 'movdqu (%rsi), %xmm0; movdqu (%rdx), %xmm1; pavgb %xmm1, %xmm0; movups %xmm0, (%rdi)'
  REFUTED
