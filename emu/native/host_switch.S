// Switches the host's processor to the code under test, and back. See host.c.
#include "emu/native/registers.inc"

    .text
    .globl host_enter, host_leave
    .hidden host_enter, host_leave

    .type host_enter, @function
host_enter:
    .irp register, rbx, rbp, r12, r13, r14, r15
        push %\register
    .endr
    mov %rsp, (%rcx)
    enter_code

    .type host_leave, @function
host_leave:
    move_vectors save
    cmp $REGISTERS_SSE, %esi
    je 1f
    vzeroupper
1:  .irp register, r15, r14, r13, r12, rbp, rbx
        pop %\register
    .endr
    ret

    .section .note.GNU-stack, "", @progbits
