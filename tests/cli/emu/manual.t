What Bochs cannot judge, against values worked from Intel's manual.

  $ run() { vshuf-emu run -e "$@"; }

An 8-bit displacement counts in elements, and half-precision moves clear what they do not copy.

  $ run '{evex} vpinsrb xmm0, xmm1, [rdi+3], 1; vpextrw [rsi+2], xmm16, 1' --set '[rdi]=u8:1,2,3,4,5,6,7,8' \
  >     --set xmm1=u8:9,9,9 --set xmm16=u16:5,6 --set '[rsi]=u16:0,0,0,0' --print xmm0:v4u8 --print '[rsi]:v4u16'
  xmm0 = 9,4,9,0
  [rsi] = 0,6,0,0
  $ run 'vmovsh xmm0{k1}, [rdi+2]; vmovsh xmm1{k2}, [rdi+2]; vmovsh xmm2{k2}{z}, xmm3, xmm0; vmovsh [rdi+4]{k1}, xmm3' \
  >     --set '[rdi]=u16:1,2,3,4' --set k1=1 --set k2=2 --set xmm0=u16:9,9 --set xmm1=u16:9,9 --set xmm3=u16:7,8 \
  >     --print xmm0:v2u16 --print xmm1:v2u16 --print xmm2:v2u16 --print '[rdi]:v4u16'
  xmm0 = 2,0
  xmm1 = 9,0
  xmm2 = 0,8
  [rdi] = 1,2,7,4
  $ run 'vmovw xmm0, [rdi+2]; vmovw eax, xmm1; vmovw [rdi+4], xmm1; vmovw xmm2, ecx' --set '[rdi]=u16:1,2,3,4' \
  >     --set rax=-1 --set rcx=0x50006 --set xmm0=u16:9,9 --set xmm1=u16:7,8 \
  >     --print xmm0:v2u16 --print rax:u64 --print '[rdi]:v4u16' --print xmm2:v2u16
  xmm0 = 2,0
  rax = 7
  [rdi] = 1,2,7,4
  xmm2 = 6,0

Masks.

  $ run 'kshiftlw k2, k1, 15; kshiftrw k3, k1, 15; vpbroadcastmb2q xmm0, k1' --set k1=0x18003 --set ymm0=u64:9,9,9,9 \
  >     --print k2:u64 --print k3:u64 --print ymm0:u64
  k2 = 32768
  k3 = 1
  ymm0 = 3,3,0,0
  $ run 'vpexpandb xmm0{k1}{z}, [rdi]; vpbroadcastb zmm1{k1}{z}, [rdi]; vpmultishiftqb xmm2{k1}{z}, xmm3, xmm4' \
  >     --set '[rdi]=u8:5,6' --set k1=0b1010 --set xmm3=u8:0,8,0,60 --set xmm4=x64:1000000000000702 \
  >     --print xmm0:v4u8 --print xmm1:v4u8 --print xmm2:v4u8
  xmm0 = 0,5,0,6
  xmm1 = 0,5,0,5
  xmm2 = 0,7,0,33
  $ run 'vpcompressb zmm0, zmm1; vpshufbitqmb k1, xmm1, xmm2' --set xmm1=u8:2,3,4,5 --set xmm2=u8:0,0,0,0,0,0,0,1 \
  >     --print xmm0:v4u8 --print k1:u64
  xmm0 = 2,3,4,5
  k1 = 128

Counts and conversions at their limits. 2^31 + 129 and 2^63 + 1025 lie just past a tie.

  $ run 'vpsravq xmm0, xmm1, xmm2' --set xmm1=i64:-8,8 --set xmm2=u64:64,64 --print xmm0:i64
  xmm0 = -1,0
  $ run 'vcvtudq2ps xmm0, xmm1; vcvtuqq2pd xmm2, xmm3; vcvttpd2uqq xmm4, xmm5' --set xmm1=x32:80000081,80000080 \
  >     --set xmm3=x64:8000000000000401,8000000000000400 --set xmm5=f64:-0.75,9223372036854775808 \
  >     --print xmm0:v2x32 --print xmm2:x64 --print xmm4:x64
  xmm0 = 4f000001,4f000000
  xmm2 = 43e0000000000001,43e0000000000000
  xmm4 = 0000000000000000,8000000000000000

A masked extract needs the lanes that it keeps to be writable, and a masked move does not.

  $ for store in 'vextractf32x4 $0, %ymm0,' 'vmovups %xmm0,'; do
  >     printf 'f: %s kept(%%rip){%%k1}\nret\n.section .rodata\nkept: .zero 16\n' "$store" >store.s
  >     vshuf-emu run store.s --print k1 2>&1 | grep -o 'read-only\|k1 = 0'
  > done
  read-only
  k1 = 0

No proof relies on an empty mask to excuse a misaligned address.

  $ cat >aligned.ll <<'END'
  > define void @loose(ptr %p) { ret void }
  > define void @promised(ptr align 16 noundef %p) { ret void }
  > END
  $ for name in loose promised; do echo "$name: kxorw %k1, %k1, %k1; vmovaps (%rdi), %xmm0{%k1}; ret"; done >aligned.s
  $ vshuf-verify aligned.ll aligned.s | grep -o '^[a-z]*: [a-zA-Z]*\|empty mask'
  loose: unsupported
  empty mask
  promised: proved
