Assembly text is read by stated rules, or refused. Each text here is judged as a reversal of four
lanes: `pshufd` by 27 does that, and the bytes 66 0f ef c0 are a `pxor` that clears the result.

  $ judge() {
  >     printf '%b\n' "$1" >"${2:-k.s}"
  >     vshuf-verify --mask 3,2,1,0 --type v4i32 "${2:-k.s}" 2>&1 |
  >         sed -En '1{s/^vshuf-verify: //; s/^[^ ]+: (proved|REFUTED|unsupported).*/\1/; s/; .*//; p}'
  > }
  $ att='pshufd $27, %xmm0, %xmm0' intel='pshufd xmm0, xmm0, 27' clear='.byte 0x66,0x0f,0xef,0xc0'

A line that the C preprocessor would act on is refused, however it is spelled. Others are comments.

  $ for line in '# ifdef A' '#if(0)' '/* */ #/**/if 0'; do judge "f:\n$line\n$att\n# endif\nret" k.S; done
  k.S:4: '# endif' needs the C preprocessor
  k.S:2: '#if(0)' needs the C preprocessor
  k.S:4: '# endif' needs the C preprocessor
  $ judge "# if in doubt\n# include the sign\n## define it\n# 1 \"k.c\"\n$att"
  proved
  $ judge "// off \\\\\n$att"; judge "# off \\\\\n$att" k.S; judge "# 1 \"k.c\"; $att"
  k.s:1: a preprocessor would take the next line into this comment
  k.S:1: a preprocessor would take the next line into this comment
  k.s:1: assemblers differ on what follows a line marker
  $ judge "/ off; $att"; judge "$att /* on\n$clear"; judge 'pshufd $2/**/7, %xmm0, %xmm0'
  k.s:1: a lone / starts a comment for some assemblers only
  k.s:1: this comment never ends
  k.s:1: assemblers differ on a comment inside a word

In Intel text a semicolon starts a comment, but not one that GNU as would run after other code.

  $ judge "f:\n ; $intel\n ret"; judge "f: ; don't add one\n$intel ; not 100%xmm0\n ; pxor xmm0, xmm0\nret"
  REFUTED
  proved
  $ for rest in 'ds pxor xmm0, xmm0' "$clear" '; x: xorps xmm0, xmm0' "$att"; do judge "$intel; $rest"; done
  k.s:1: after ';', 'ds pxor xmm0, xmm0' is a comment to some assemblers and code to GNU as
  k.s:1: after ';', '.byte 0x66,0x0f,0xef,0xc0' is a comment to some assemblers and code to GNU as
  k.s:1: after ';', 'xorps xmm0, xmm0' is a comment to some assemblers and code to GNU as
  k.s:1: after ';', 'pshufd $27, %xmm0, %xmm0' is a comment to some assemblers and code to GNU as

In text for GNU as, it parts statements.

  $ judge "mov %eax, %eax; $att"; judge "$att; $clear"; judge ".intel_syntax noprefix\n$intel; pxor xmm0, xmm0"
  proved
  REFUTED
  REFUTED
  $ judge ".intel_syntax noprefix\n; $intel"
  k.s:2: GNU as would run what follows this ';'

Bytes are code where execution runs or branches into them, even if they are read as data too.

  $ judge 'movaps %xmm0, %xmm1\n.byte 0x66,0x0f,0x70,0xc1,0x1b'; judge '.byte 0x66,0x0f,0x70,0xc0,0x1b'
  proved
  proved
  $ judge 'g: .byte 0x66,0x0f,0x70,0xc0,0x1b\n.L2: ret'
  proved
  $ judge "$att\n$clear"; judge "f: $att\n.L1: $clear\n.L2: ret"; judge ".L1: $clear\n$att"
  REFUTED
  REFUTED
  REFUTED
  $ judge "f: lea .LC0(%rip), %rax\n$att\n.LC0: $clear\n.L2: ret"
  REFUTED
  $ judge "$att\n.data\n.long 1\n.text\n$clear"; judge "$att\n.data\n$clear"
  REFUTED
  proved
  $ judge "$att\n.L1: $clear"; judge "k: $clear\nlea k(%rip), %rax\n$att"
  k.s:2: the unused bytes at .L1 could be code or a constant
  k.s:1: k could be a constant or the start of the code

A snippet returns before its constants, wherever they are and however they are written.

  $ for order in 3,2,1,0 3,2,0,1; do
  >     judge "vpermilps k(%rip), %xmm0, %xmm0\nk: .irp i,$order\n.long \\\\i\n.endr\nspare: .long 1"
  >     judge "movaps k(%rip), %xmm1\nvpermilps %xmm1, %xmm0, %xmm0\n.p2align 4\nk: .long $order"
  > done
  proved
  proved
  REFUTED
  REFUTED

Conditionals and macros decide what is assembled, and where.

  $ for n in 1 0; do judge ".if $n\n$att\n.else\nnop\n.endif"; done
  proved
  REFUTED
  $ judge "f: $att\n.if 0\nret\n.endif\n.L1: $clear\n.L2: ret"
  REFUTED
  $ judge "f: $att\n.if 0\n.section .debug_info\n.endif\n$clear\n.text\nret"
  REFUTED
  $ judge "n = 0\n.section .debug_info\nn = 27\n.text\npshufd \$n, %xmm0, %xmm0"
  proved
  $ for text in .code16 .altmacro .frobnicate '.incbin"k.s"' '.end\nnop'; do judge "$att\n$text"; done
  k.s:2: .code16 starts 16-bit code, which is not modelled
  k.s:2: .altmacro changes how strings and comments are written
  k.s:2: .frobnicate is not a known directive
  k.s:2: .incbin needs another file, and other files are not read
  k.s:3: the assembler would not read this, after .end

A macro may not have the name of a note, as notes are left out.

  $ for name in .addrsig .cfi_wipe .wipe; do judge ".macro $name\n$clear\n.endm\nf: $att\n$name\nret"; done
  k.s:1: this macro has the name of a directive
  k.s:1: this macro has the name of a directive
  k.s:5: .wipe is not a known directive

A no-break space is a space, but in a string it could be two bytes of data.

  $ for text in '"\xc2\xa0"' '\xc2\xa0"ab" # c\xc2\xa0d'; do judge "f: $att\nret\n.data\n.ascii $text"; done
  k.s:4: a no-break space in a string could be data, or a trace of pasting
  proved

The assembler may not guess.

  $ for text in 'add $1, (%rax)' '.byte 300' 'mov $0x1ffffffff, %eax'; do judge "$text" | cut -d' ' -f1; done
  k.s:1:
  k.s:1:
  k.s:1:
  $ for number in 1Bh 00011011b 0b11011 1Ah 00011010b 027; do judge "pshufd xmm0, xmm0, $number"; done
  proved
  proved
  proved
  REFUTED
  REFUTED
  k.s:1: assemblers differ on the base of 027
  $ for number in 1B '3 | 1 << 3 + 16' '(3 | 1 << 3) + 16'; do judge "pshufd xmm0, xmm0, $number"; done
  k.s:1: 1B could be binary or hexadecimal
  k.s:1: assemblers differ on which operator comes first in 'pshufd xmm0, xmm0, 3 | 1 << 3 + 16'
  proved
  $ judge 'mov eax, FFh'; judge 'movaps xmm0, xmm32'; judge 'mov eax, %ebx'
  k.s:1: FFh would be read as a symbol
  k.s:1: xmm32 would be read as a symbol
  k.s:1: eax would be read as a symbol

To GNU as, a size without `ptr` is an offset.

  $ spill='movups [rsp-48], xmm0\npshufd xmm0, oword [rsp-56], 27'
  $ judge "${spill//48/56}"; judge "${spill//48/40}"; judge ".intel_syntax noprefix\n$spill"
  proved
  REFUTED
  k.s:3: without ptr, GNU as adds the size of 'oword' to the address

Text that shows two targets is refused.

  $ judge ".code32\n$att\nretq"; judge ".def f\n.endef\n.type f,@function\nf: $att"
  k.s:1: '.code32' is for 32-bit code, but line 3 is for 64-bit code
  k.s:3: '.type f,@function' is for another object format than '.def f' on line 1

An instruction that GNU as or the decoder does not know yet costs only its own function.

  $ for new in 'addl %r16d, %eax, %ecx' '.intel_syntax noprefix; mov eax, r16d; .att_syntax'; do
  >     printf '%s\n' "new: $new; $att; ret" "old: $att; ret" >k.s
  >     vshuf-verify --mask 3,2,1,0 --type v4i32 k.s --function new --function old | grep -oE '^(new|old): [a-z]+'
  > done
  new: unsupported
  old: proved
  new: unsupported
  old: proved
  $ judge 'addl %r16d, %eax, %ecx\nshufpz $1, %xmm0, %xmm0' | cut -d' ' -f1
  k.s:2:
