// The last page of the ROM that runs trials under Bochs. To the host it is only data.
//
// It enters long mode and reads the stream at the start of the ROM: a REGISTERS_ level, then the
// trials. Each trial ends in an exception, whose handler appends the result's differences from the
// trial to a stream in RAM. At the end, the debugger dumps %rbx bytes of that.
#include "emu/native/registers.inc"

#define ADDRESS(label) (ROM_PROGRAM + (label - bochs_program))
#define OFFSET(label) ((ROM_PROGRAM & 0xFFFF) + (label - bochs_program))

// In RAM.
#define PML4 0x10000
#define PDPT 0x11000
#define LOW_DIRECTORY 0x12000
#define TRIAL_DIRECTORY 0x13000
#define ROM_DIRECTORY 0x14000
#define TRIAL_TABLE 0x15000
#define TRIAL_PAGES 0x16000
#define TRIAL 0x20000
#define RESULT 0x21000
#define STREAM_IN 0x22000
#define STREAM_OUT 0x22008
#define LEVEL 0x22010
#define SAVED_RDI 0x22018
#define STACK 0x30000

#define TABLE 0x23 // present, writable and accessed
#define PAGE 0x63  // and dirty
#define LARGE_PAGE 0xE3

.macro copy_vectors count, from, to
    .set done, 0
    .rept \count
        vmovups done+\from, %ymm0
        vmovups %ymm0, done+\to
        .set done, done+32
    .endr
.endm

    .section .rodata
    .globl bochs_program
    .hidden bochs_program
    .type bochs_program, @object
bochs_program:
    .code64
finished:
    hlt

    .code16
real_mode:
    lgdtl %cs:OFFSET(gdt_pointer)
    mov $0x33, %eax // protected mode, with SSE
    mov %eax, %cr0
    ljmpl $0x08, $ADDRESS(protected_mode)

    .code32
protected_mode:
    mov $0x10, %eax
    mov %eax, %ds
    mov %eax, %es
    mov %eax, %ss
    mov $PML4, %edi
    mov $(TRIAL_PAGES-PML4)/4, %ecx
    xor %eax, %eax
    rep stosl
    movl $PDPT+TABLE, PML4
    movl $LOW_DIRECTORY+TABLE, PDPT
    movl $TRIAL_DIRECTORY+TABLE, PDPT+8*(TRIAL_CODE_PAGE>>30)
    movl $ROM_DIRECTORY+TABLE, PDPT+8*3
    .irp n, 0,1,2,3,4,5,6,7
        movl $(\n<<21)+LARGE_PAGE, LOW_DIRECTORY+8*\n
    .endr
    movl $-ROM_BYTES+LARGE_PAGE, ROM_DIRECTORY+8*511
    movl $TRIAL_TABLE+TABLE, TRIAL_DIRECTORY+8*((TRIAL_CODE_PAGE>>21)&511)
    movl $TRIAL_PAGES+PAGE, TRIAL_TABLE+8*((TRIAL_CODE_PAGE>>12)&511)
    movl $TRIAL_PAGES+PAGE_BYTES+PAGE, TRIAL_TABLE+8*((TRIAL_DATA_PAGE>>12)&511)
    mov $PML4, %eax
    mov %eax, %cr3
    mov $0x40620, %eax // PAE, FXSR, XMM exceptions and XSAVE
    mov %eax, %cr4
    mov $0xC0000080, %ecx // EFER
    mov $0x100, %eax      // long mode
    xor %edx, %edx
    wrmsr
    mov $0x80000033, %eax // paging
    mov %eax, %cr0
    ljmp $0x18, $ADDRESS(long_mode)

    .code64
long_mode:
    lidt idt_pointer(%rip)
    mov $0x20, %eax
    ltr %ax
    mov $-ROM_BYTES, %esi
    lodsb
    movzbl %al, %ebx
    mov %ebx, LEVEL
    mov %rsi, STREAM_IN
    movq $ROM_RESULTS, STREAM_OUT
    mov $0x07, %eax // x87, SSE and AVX state
    cmp $REGISTERS_AVX, %ebx
    je 1f
    mov $0xE7, %eax // and AVX-512 state
1:  xor %ecx, %ecx
    xor %edx, %edx
    xsetbv

next_trial:
    mov $STACK, %esp
    mov STREAM_IN, %rsi
next_block:
    movzbl (%rsi), %eax
    inc %rsi
    cmp $STREAM_END, %eax
    ja run_trial
    je end_of_stream
    imul $STREAM_BLOCK, %eax
    copy_vectors STREAM_BLOCK/32, 0(%rsi), TRIAL(%rax)
    add $STREAM_BLOCK, %rsi
    jmp next_block

end_of_stream:
    mov STREAM_OUT, %rbx
    sub $ROM_RESULTS, %rbx
    jmp finished

run_trial:
    mov %rsi, STREAM_IN
    mov $TRIAL, %edi
    mov $TRIAL_CODE_PAGE, %edx
    copy_vectors 1, AT_CODE(%rdi), 0(%rdx)
    mov AT_WINDOW(%rdi), %rax
    copy_vectors WINDOW_BYTES/32, AT_MEMORY(%rdi), 0(%rax)
    mov LEVEL, %esi
    mov $0x18, %r8d
    cmpl $32, AT_BITS(%rdi)
    jne 1f
    mov $0x08, %r8d
1:  enter_code

// The frame lies at the top of the stack, with or without an error code below it.
on_exception:
    mov %rdi, SAVED_RDI
    mov $RESULT, %edi
    move_general save
    mov LEVEL, %esi
    move_vectors save
    copy_vectors (AT_MEMORY-AT_RFLAGS)/32, TRIAL+AT_RFLAGS, AT_RFLAGS(%rdi)
    mov SAVED_RDI, %rax
    mov %rax, AT_GENERAL+8*7(%rdi)
    mov STACK-16, %rax
    mov %rax, AT_GENERAL+8*4(%rdi)
    mov STACK-24, %rax
    mov %rax, AT_RFLAGS(%rdi)
    mov STACK-40, %rax
    mov %rax, AT_STOP(%rdi)
    mov AT_WINDOW(%rdi), %rax
    copy_vectors WINDOW_BYTES/32, 0(%rax), AT_MEMORY(%rdi)

    mov STREAM_OUT, %rsi
    xor %ecx, %ecx
compare_block:
    vmovups (%rdi), %ymm1
    vmovups 32(%rdi), %ymm2
    vxorps TRIAL-RESULT(%rdi), %ymm1, %ymm3
    vxorps TRIAL-RESULT+32(%rdi), %ymm2, %ymm4
    vorps %ymm3, %ymm4, %ymm3
    vptest %ymm3, %ymm3
    jz 1f
    mov %cl, (%rsi)
    vmovups %ymm1, 1(%rsi)
    vmovups %ymm2, 33(%rsi)
    add $1+STREAM_BLOCK, %rsi
1:  add $STREAM_BLOCK, %rdi
    inc %ecx
    cmp $TRIAL_BYTES/STREAM_BLOCK, %ecx
    jb compare_block
    movb $STREAM_NEXT, (%rsi)
    inc %rsi
    mov %rsi, STREAM_OUT
    jmp next_trial

gdt:
    .quad 0
    .quad 0x00CF9B000000FFFF // 32-bit code
    .quad 0x00CF93000000FFFF // data
    .quad 0x00AF9B000000FFFF // 64-bit code
    .word 103, OFFSET(task)  // the task, which names the stack for exceptions
    .byte 0xFF, 0x89, 0, 0xFF
    .quad 0
gdt_pointer:
    .word gdt_pointer-gdt-1
    .long ADDRESS(gdt)

task:
    .zero 36
    .quad STACK
    .zero 60

idt:
    .rept 20
        .word OFFSET(on_exception), 0x18, 0x8E01, 0xFFFF
        .quad 0
    .endr
idt_pointer:
    .word idt_pointer-idt-1
    .long ADDRESS(idt), 0

    .org bochs_program+PAGE_BYTES-16 // where the processor starts
    .code16
    jmp real_mode
    .org bochs_program+PAGE_BYTES
    .size bochs_program, PAGE_BYTES

    .section .note.GNU-stack, "", @progbits
