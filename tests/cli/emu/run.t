A snippet is Intel syntax, or AT&T if its registers have %.

  $ vshuf-emu run -e 'vpunpckhdq ymm0, ymm1, ymm2' --print ymm0:u32 \
  >   --set ymm1=u32:0,1,2,3,4,5,6,7 --set ymm2=u32:8,9,10,11,12,13,14,15
  ymm0 = 2,10,3,11,6,14,7,15
  $ vshuf-emu run -e 'pshufd $0x1b, %xmm1, %xmm0' --set 'XMM1 = i32: 1, -2, 0x10' --native
  xmm0 = 0,16,-2,1
  native run agrees

A trace shows what each step wrote, in the lanes asked for. Registers that name memory get buffers.

  $ printf 'movups (%%rdi), %%xmm0\naddps %%xmm0, %%xmm0\nmovmskps %%xmm0, %%eax\nmovups %%xmm0, 16(%%rsi)\n' >double.s
  $ vshuf-emu run double.s --set '[rdi]=f32:0.25,-50,inf,-0' --trace --print '[rsi+16]:v2f32' --print eax
  movups (%rdi), %xmm0                      xmm0 = 0.25,-50,inf,-0
  addps %xmm0, %xmm0                        xmm0 = 0.5,-100,inf,-0
  movmskps %xmm0, %eax                      eax = 10
  movups %xmm0, 16(%rsi)                    [rsi+16] = 0.5,-100,inf,-0
  [rsi+16] = 0.5,-100
  eax = 10

Write masks, upper bits and undefined results.

  $ vshuf-emu run -e 'vmovdqa32 xmm0{k1}, xmm1' --set k1=0b0101 --set ymm0=u32:9,9,9,9,9,9,9,9 \
  >   --set xmm1=u32:1,2,3,4 --print ymm0 --json
  {"values": [{"place": "ymm0", "lanes": "1,9,3,9,0,0,0,0"}]}
  $ vshuf-emu run -e 'extrq xmm0, 8, 8' --set xmm0=x64:1122334455667788
  xmm0 = 0000000000000077,?

A fault is a result. What is not modelled is never guessed at.

  $ vshuf-emu run -e 'movaps 4(%rdi), %xmm0' --native
  fault: -e:1: the address 0x70800004 is not aligned to 16 bytes
  native run agrees: -e:1: general protection fault (a misaligned or invalid address)
  [1]
  $ vshuf-emu run -e 'cpuid' --native
  vshuf-emu: -e:1: cpuid is not modelled
  [3]
  $ vshuf-emu run -e 'vpperm xmm0, xmm0, xmm0, xmm0; kxorw k1, k1, k1' --print k1 --native | cut -d: -f1
  k1 = 0
  native run skipped

Mistakes.

  $ vshuf-emu run -e nop --set xmm1=1,2,3
  vshuf-emu: --set xmm1: write it as xmm1=u32:0,1,2,3
  [2]
  $ vshuf-emu run -e nop --set xmm1=u32:1,2,3,4,5
  vshuf-emu: --set xmm1: there is room for only 4 lanes of u32
  [2]
  $ vshuf-emu run -e nop --set xmm1=u8:1,256
  vshuf-emu: --set xmm1: lane 1 is '256', which is no u8
  [2]
  $ vshuf-emu run -e nop --print xmm32
  vshuf-emu: --print xmm32: 'xmm32' is no register; name one such as xmm0, ymm1, k2 or rax, or memory as [rdi+16]
  [2]
  $ vshuf-emu run -e nop --print eax:v4u32
  vshuf-emu: --print eax:v4u32: v4u32 is wider than eax
  [2]
  $ vshuf-emu run 'pxor xmm0, xmm0' 2>&1 | head -1
  vshuf-emu run: there is no file 'pxor xmm0, xmm0'; put -e before code
  $ vshuf-emu run -e nop --bochs 2>&1 | head -1
  vshuf-emu run: --bochs is for another subcommand
  $ vshuf-emu run -e nop --print xmm0 >/dev/full
  vshuf-emu: cannot write the output: No space left on device
  [2]

32-bit code has its pointers on the stack, and its floats on the x87's.

  $ copy='movl 4(%esp), %eax; movl 8(%esp), %ecx; movaps 16(%eax), %xmm0; shufps $27, %xmm0, %xmm0; movaps %xmm0, (%ecx)'
  $ vshuf-emu run -e "$copy; flds (%ecx); retl \$8" --set '[[esp+4]+16]=f32:1,2,3,4' --native | grep -v '^e.x\|^native run \(agrees\|skipped\)'
  xmm0 = 4,3,2,1
  [[esp+8]] = 4,3,2,1
  st0 = 4
  $ vshuf-emu explain -e "$copy" | grep 'is the'
  [[esp+8]] is the v4f32 mask 3,2,1,0
  $ vshuf-emu run --target i386 -e 'mov eax, 0xfffffffc; lea eax, [eax+8]'
  eax = 4
  $ vshuf-emu run -e "$copy" --set rdi=1
  vshuf-emu: 32-bit code has no rdi
  [2]
  $ vshuf-emu run -e "$copy" --set '[[eax+4]]=u8:1'
  vshuf-emu: --set [[eax+4]]: a pointer in memory must be an argument's slot, from [esp+4] or [rsp+8] up to 128 bytes
  [2]
