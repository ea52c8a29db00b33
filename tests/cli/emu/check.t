Forms are listed by mnemonic or pattern, with what they need.

  $ vshuf-emu list shufps
  legacy shufps xmm, m128, imm8                                   sse
  legacy shufps xmm, xmm, imm8                                    sse
  $ vshuf-emu list --isa avx2 'VPERM?' --json | head -1
  {"form": "vex vpermd ymm, ymm, m256", "mnemonic": "vpermd", "family": "permute", "isa": "avx2"}
  $ vshuf-emu list cpuid
  vshuf-emu: no modelled form matches 'cpuid'; see `vshuf-emu list`
  [2]

The manual's table is current; `make update-docs` rewrites it.

  $ vshuf-emu list --markdown | diff - "$SRC/docs/instructions.md"

One form takes every immediate. A sample of all forms agrees with this CPU.

  $ vshuf-emu check --json 'legacy shufps xmm, xmm, imm8'
  {"form": "legacy shufps xmm, xmm, imm8", "oracle": "native", "cases": 256, "mismatches": 0, "faults": 0, "undefined": 0, "excluded": 0, "unsupported": 0}
  $ vshuf-emu check --isa native --sample 200 --seed 5 | grep -v '^native  *200 forms'
  none        0 forms
  no mismatches

A missing Bochs is named, not passed over.

  $ PATH=/nowhere "$(command -v vshuf-emu)" check --bochs --no-native shufps 2>&1 | grep -o 'needs the packages [a-z, -]*'
  needs the packages bochs, bochs-term and vgabios

Samples of AVX-512 and XOP agree with Bochs.

  $ command -v bochs >/dev/null || exit 77
  $ vshuf-emu check --bochs --no-native --sample 20 --seed 5 'evex *' | tail -1
  no mismatches
  $ vshuf-emu check --bochs --no-native 'xop vpcmov xmm*' | grep -o '^bochs *3 forms\|no mismatches'
  bochs       3 forms
  no mismatches
