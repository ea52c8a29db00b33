; An LLVM lit test that checks what the code does, not how it is spelled. lit runs these lines as
; they are, and `vshuf-verify lit` follows the llc commands in them.
;
; RUN: llc < %s -mtriple=x86_64-unknown-linux-gnu -mattr=+sse4.1 | vshuf-verify %s - --isa sse4.1
; RUN: llc < %s -mtriple=x86_64-unknown-linux-gnu -mcpu=haswell | vshuf-verify %s - --isa haswell

define <8 x float> @rotate_and_blend(<8 x float> %a, <8 x float> %b) nounwind {
  %r = shufflevector <8 x float> %a, <8 x float> %b,
                     <8 x i32> <i32 1, i32 2, i32 11, i32 4, i32 5, i32 poison, i32 7, i32 8>
  ret <8 x float> %r
}
