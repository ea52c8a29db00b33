// A calling convention as data. The prover, the audit and the code generator all read this record.
#ifndef VSHUF_SEMANTICS_CONVENTION_CONVENTION_H
#define VSHUF_SEMANTICS_CONVENTION_CONVENTION_H

#include <stdint.h>

// General registers, by their numbers in an encoding.
enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 };

// Registers in the order in which they are taken.
typedef struct {
    uint8_t count, number[8];
} RegisterOrder;

typedef struct {
    unsigned pointer_bytes; // also of the return address, and of a scalar's slot on the stack

    RegisterOrder argument_generals, argument_vectors;
    RegisterOrder result_generals, result_vectors;
    unsigned result_floats; // how many of those vectors may hold a scalar

    uint32_t saved_generals;  // a bit for each that must be restored, besides the stack pointer
    unsigned stack_alignment; // before the call
    unsigned red_zone;        // the bytes below the stack pointer that no signal overwrites
} Convention;

extern const Convention CONVENTION_SYSV;

#endif
