Listings as V8 (node 20), Go 1.26 and .NET 10 printed them, as debuggers lay them out, and NASM. Each
is also changed, so that a reader that lost code or constants could not pass.

  $ cp "$SRC"/tests/data/listings/* .
  $ brief() { sed -En '1{s/^vshuf-[a-z]+: //; s/^([^ ]+: (proved|REFUTED|unsupported)).*/\1/; s/; .*//; p}'; }
  $ judge() { vshuf-verify --type v4i32 --mask "$@" 2>&1 | brief; }
  $ run() { vshuf-emu run "$@" 2>&1 | brief; }
  $ change() { sed "$1" "$2" >k.txt; }

V8. The bytes count, and not the text.

  $ zip() { run "$@" --set xmm1=u16:0,1,2,3,4,5,6,7 --set xmm2=u16:8,9,10,11,12,13,14,15 --print xmm1:u16; }
  $ zip v8.txt; change s/c5f169ca/c5f161ca/ v8.txt; zip k.txt; grep vpunpck v8.txt >k.txt; zip k.txt
  xmm1 = 4,12,5,13,6,14,7,15
  xmm1 = 0,8,1,9,2,10,3,11
  xmm1 = 4,12,5,13,6,14,7,15
  $ change /vpunpck/d v8.txt; zip k.txt; change '/ nop/d' v8.txt; zip k.txt; change 's/  c3 /  c2 /' v8.txt; zip k.txt
  k.txt:12: this address does not follow from the bytes before it
  k.txt:21: the code has 16 of its 20 bytes
  k.txt:15: the bytes of 'retl' are not that instruction in 64-bit x86 code
  $ cat v8.txt v8.txt >k.txt; zip k.txt
  k.txt: there are 2 functions (wasm-function[0]#1, wasm-function[0]#2)

An address in the JIT's process is unknown, by its relocation or by its use.

  $ unknown() { vshuf-verify --type v4i32 --mask 0,1,2,3 "$1" | grep -o 'unsupported\|unlisted memory.* line [0-9]*' | xargs; }
  $ change 's/\[r10\]/?/' v8-constant.txt; unknown k.txt; change /external/d v8-constant.txt; unknown k.txt
  unsupported unlisted memory at the address on line 12
  unsupported unlisted memory at the address on line 12

Go.

  $ judge 0,4,1,5 go.txt; change 's/c5 f9 62/c5 f9 6a/' go.txt; judge 0,4,1,5 k.txt
  main.Zip: proved
  main.Zip: REFUTED
  $ scale() { run "$1" --set xmm0=f64:2,0 --print xmm0:f64; }
  $ scale go-constant.txt; change 's/00 04 40/00 08 40/' go-constant.txt; scale k.txt
  xmm0 = 5,0
  xmm0 = 6,0
  $ change '/^.f64/,$d' go-constant.txt; judge 0,1,2,3 k.txt
  main.K: unsupported
  $ change '/rel 4/d' go-constant.txt; judge 0,1,2,3 k.txt
  k.txt:8: this row's rel line is missing
  $ change '$d' go.txt; judge 0,4,1,5 k.txt; change 's/c1 c3/c1 d6/' go.txt; judge 0,4,1,5 k.txt
  k.txt:1: main.Zip has 0 of its 5 bytes
  k.txt:1: main.Zip is not x86 code

.NET, by its text and by its bytes.

  $ slide() { run "$1" --set '[rsp+8]=u32:10,11,12,13,14,15,16,273' --print '[rdi]:v8i32'; }
  $ slide dotnet.txt; change s/0000000300000002h/0000000100000000h/ dotnet.txt; slide k.txt
  [rdi] = 12,13,14,15,16,273,0,0
  [rdi] = 10,11,14,15,16,273,0,0
  $ slide dotnet-bytes.txt; change 's/08B1/081B/; s/000000FFh/00000007h/' dotnet-bytes.txt; slide k.txt
  [rdi] = 11,10,13,12,0,0,0,0
  [rdi] = 5,4,3,2,0,0,0,0
  $ change /^RWD32/d dotnet.txt; slide k.txt; change /vpandd/d dotnet-bytes.txt; slide k.txt
  k.txt:14: RWD32 is not defined
  k.txt:16: the method has 14 of its 24 bytes up to here
  $ change 's/vpermd   ymm0, ymm0,/vpermq ymm0,/' dotnet.txt; slide k.txt; change s/X64/ARM64/ dotnet.txt; slide k.txt
  k.txt:13: 'vpermq ymm0, ymmword ptr [rsp+0x08]' is no instruction as it stands
  k.txt:2: this code is for another processor than x86

Debuggers, with bytes and without.

  $ judge 7,3,6,2 visual-studio.txt; change 's/C0 1B/C0 1A/' visual-studio.txt; judge 7,3,6,2 k.txt
  f: proved
  f: REFUTED
  $ change 's/ .\{20\}//' visual-studio.txt; cp k.txt bare.txt
  $ for number in 1Bh 27 26 1B; do change "s/1Bh/$number/" bare.txt; judge 7,3,6,2 k.txt; done
  f: proved
  f: proved
  f: REFUTED
  k.txt:2: the base of 1B is in doubt
  $ lines() { printf '%s\n' "$@" >k.txt; judge 3,2,1,0 k.txt; }
  $ lines '0:000> uf k!flip' 'k!flip:' '00007ff6`a1b21040 660f70c01b  pshufd  xmm0,xmm0,1Bh' '00007ff6`a1b21045 c3  ret'
  flip: proved
  $ lines '00007FF6A1B21040 | 66:0F70C0 1B | pshufd xmm0,xmm0,1B |'
  f: proved
  $ lines 'a.out`flip:' '->  0x100003f80 <+0>: pshufd $0x1b, %xmm0, %xmm0 ; xmm0 = xmm0[3,2,1,0]' '    0x100003f85 <+5>: retq'
  flip: proved
  $ lines 'Dump of assembler code for function flip:' '   0x0000000000001129 <+0>: pshufb 0xece(%rip),%xmm0 # 0x2000' '   0x0000000000001132 <+9>: ret'
  flip: unsupported
  $ lines '00007FF6A1B21040 66 0F 38 00 05 B7 0F 00 00 pshufb xmm0,xmmword ptr [k (07FF6A1B22000h)]'
  f: unsupported
  $ change 2d visual-studio.txt; judge 7,3,6,2 k.txt; change '1a return v;' bare.txt; judge 7,3,6,2 k.txt
  k.txt:2: this address does not follow the instruction before it
  k.txt:2: 'return v;' has no address
  $ lines '00007FF6A1B21040  movdqa xmmword ptr [a],xmm0'
  k.txt:1: a is a name, and not an address

A mangled name pairs with its demangled label, unless overloads share that.

  $ define() { printf 'define <4 x i32> @%s(<4 x i32> %%a) {\n %%r = shufflevector <4 x i32> %%a, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>\n ret <4 x i32> %%r\n}\n' "$@" >f.ll; }
  $ pair() { printf '%s:\n pshufd xmm0, xmm0, %s\n ret\n' "$@" >k.s; vshuf-verify f.ll k.s | grep -oE 'proved|REFUTED|unsupported' | head -1; }
  $ define _Z4flipDv4_i; pair 'flip(int vector[4])' 27; pair 'flip(int vector[4])' 26; pair 'ns::flip(int vector[4])' 27
  proved
  REFUTED
  unsupported
  $ pair 'flip(int vector[4])' 27 'flip(float vector[4])' 27
  unsupported
  $ define _ZN2ns4flipILi3EEEDv4_iS1_; pair 'int __vector(4) ns::flip<3>(int __vector(4))' 27
  proved
  $ define _ZN7example4flip17h0123456789abcdefE; pair example::flip 27
  proved
  $ define _Z4flipDv4_i _Z4flipDv4_j; pair 'flip(int vector[4])' 27
  unsupported

NASM.

  $ have nasm || exit 77
  $ judge 3,2,1,0 kernel.asm; change 's/LANE(3)/LANE(2)/' kernel.asm; judge 3,2,1,0 k.txt
  reverse: proved
  reverse: REFUTED
  $ vshuf-verify --type v4i32 --mask 3,2,1,0 k.txt | grep -o 'k.txt:.*'
  k.txt:8: pshufb xmm0, [order]
  $ change /global/d kernel.asm; judge 3,2,1,0 k.txt; lines 'bits 64' 'pshufd xmm0, xmm0, 0q33'
  reverse: proved
  f: proved
  $ lines 'bits 64' 'pshufd xmm0, xmm0, 27' 'db 0x66, 0x0f, 0xef, 0xc0'
  f: REFUTED
  $ lines 'bits 64' vzerouper | cut -d' ' -f1-5; lines '%include "x86inc.asm"'; lines 'bits 16'
  k.txt:2: read as NASM's syntax:
  k.txt:1: other files are not read
  k.txt:1: a file is read as all 32-bit or all 64-bit code
