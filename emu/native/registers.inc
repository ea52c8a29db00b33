// Assembler macros that move the processor's registers to and from a Registers at %rdi.
#include "emu/native/layout.h"

.macro move_one direction, instruction, register, offset
    .ifc \direction, load
        \instruction \offset(%rdi), \register
    .else
        \instruction \register, \offset(%rdi)
    .endif
.endm

// The vector and mask registers that the REGISTERS_ level in %esi has.
.macro move_vectors direction
    cmp $REGISTERS_AVX, %esi
    ja .Lavx512\@
    je .Lavx\@
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
        move_one \direction, movups, %xmm\n, AT_VECTOR+64*\n
    .endr
    jmp .Ldone\@
.Lavx\@:
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
        move_one \direction, vmovups, %ymm\n, AT_VECTOR+64*\n
    .endr
    jmp .Ldone\@
.Lavx512\@:
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
        move_one \direction, vmovups, %zmm\n, AT_VECTOR+64*\n
    .endr
    cmp $REGISTERS_AVX512F, %esi
    ja .Lwide_masks\@
    .irp n, 0,1,2,3,4,5,6,7
        move_one \direction, kmovw, %k\n, AT_MASK+8*\n
    .endr
    jmp .Ldone\@
.Lwide_masks\@:
    .irp n, 0,1,2,3,4,5,6,7
        move_one \direction, kmovq, %k\n, AT_MASK+8*\n
    .endr
.Ldone\@:
.endm

// All but %rsp and %rdi.
.macro move_general direction
    move_one \direction, movq, %rax, AT_GENERAL+8*0
    move_one \direction, movq, %rcx, AT_GENERAL+8*1
    move_one \direction, movq, %rdx, AT_GENERAL+8*2
    move_one \direction, movq, %rbx, AT_GENERAL+8*3
    move_one \direction, movq, %rbp, AT_GENERAL+8*5
    move_one \direction, movq, %rsi, AT_GENERAL+8*6
    .irp n, 8,9,10,11,12,13,14,15
        move_one \direction, movq, %r\n, AT_GENERAL+8*\n
    .endr
.endm

// Loads every register and goes to %r8:%rdx. iretq sets the stack, the flags and the mode at once.
.macro enter_code
    move_vectors load
    mov %ss, %eax
    push %rax
    pushq AT_GENERAL+8*4(%rdi)
    mov AT_RFLAGS(%rdi), %rax
    and $0x8C5, %eax // OF, SF, ZF, PF and CF
    push %rax
    push %r8
    push %rdx
    move_general load
    mov AT_GENERAL+8*7(%rdi), %rdi
    iretq
.endm
