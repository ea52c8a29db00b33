Two kernels that return in another register than the signature's seem to do nothing.

  $ compare() { printf '%b\n' "$2" >old.s; printf '%b\n' "$3" >new.s; vshuf-verify old.s new.s --signature "$1" "${@:4}" | head -n 2; }
  $ compare 'v8i16(v8i16, v8i16)' 'punpckhwd %xmm2, %xmm1' 'punpcklwd %xmm2, %xmm1'
  f: proved
    assumes  the signature is right, though by it the reference never writes a result
  $ compare 'i32(i32)' 'mov %edi, %ecx' 'xor %ecx, %ecx'
  f: unsupported   old.s: in the reference, the result is never written, so nothing can be shown; check --signature and --place
  $ compare 'v4f32(ptr)' 'movups (%rdi), %xmm1' 'xorps %xmm1, %xmm1'
  f: unsupported   old.s: in the reference, the result is never written, so nothing can be shown; check --signature and --place
  $ compare 'void(ptr)' 'mov (%rdi), %eax' 'ret'
  f: proved
    assumes  the signature is right, though by it the reference never writes a result

Those that write it, or store, need no such remark.

  $ compare 'v8i16(v8i16, v8i16)' 'punpckhwd %xmm1, %xmm0' 'punpcklwd %xmm1, %xmm0' | grep -o REFUTED
  REFUTED
  $ compare 'i32(i32)' 'mov %edi, %eax' 'lea (%rdi), %eax'; compare 'void(ptr)' 'movb $0, (%rdi)' 'movb $0, (%rdi)'
  f: proved
  f: proved

The processor gives the first operand's NaN, so these differ there. A comparison is exact.

  $ compare 'v4f32(v4f32, v4f32)' 'addps %xmm1, %xmm0' 'addps %xmm0, %xmm1\nmovaps %xmm1, %xmm0' --json | grep -o '"assum.*NaN[^]]*\]'
  "assumptions": ["the sign and payload of a computed NaN do not matter"]
  $ compare 'v4f32(v4f32, v4f32)' 'cmpeqps %xmm1, %xmm0' 'cmpeqps %xmm0, %xmm1\nmovaps %xmm1, %xmm0'
  f: proved
  $ compare 'v4f32(v4f32, v4f32)' 'minps %xmm1, %xmm0' 'minps %xmm0, %xmm1\nmovaps %xmm1, %xmm0' | grep -o REFUTED
  REFUTED

A reference that faults on every input shows nothing. With both loads at aligned offsets, it does.

  $ compare 'v4f32(ptr)' 'movaps (%rdi), %xmm0\npaddd 4(%rdi), %xmm0' 'ud2'
  f: unsupported   the source is defined on no input, so nothing can be shown
  $ compare 'v4f32(ptr)' 'movaps (%rdi), %xmm0\npaddd 16(%rdi), %xmm0' 'ud2' | grep -o REFUTED
  REFUTED

A number is no parameter's name.

  $ compare 'i64(i64 16)' 'mov %rdi, %rax' 'mov $16, %eax'
  vshuf-verify: --signature: expected ',' or ')' at '16)'; write it like 'v4f32(v4f32, ptr, i32)'
