// A calling convention as data. The prover, the audit and the code generator all read this record.
#ifndef VSHUF_SEMANTICS_CONVENTION_CONVENTION_H
#define VSHUF_SEMANTICS_CONVENTION_CONVENTION_H

#include "semantics/convention/target.h"

#include <stdint.h>

// General registers, by their numbers in an encoding.
enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 };

// Registers in the order in which they are taken.
typedef struct {
    uint8_t count, number[8];
} RegisterOrder;

// A bit for each register that must hold at the return what it held at entry.
typedef struct {
    uint32_t generals;     // besides the stack pointer
    uint32_t xmm, vectors; // the low 16 bytes, or all
    uint32_t masks;
} SavedRegisters;

// Where a vector argument goes that gets no register.
typedef enum {
    VECTORS_ON_STACK,
    VECTORS_BY_REFERENCE,
    INTEGER_VECTORS_BY_REFERENCE, // in LLVM IR; a C compiler passes them all so
} VectorOverflow;

// What the callee takes off the stack, besides the return address.
typedef enum { POPS_NOTHING, POPS_HIDDEN_POINTER, POPS_ARGUMENTS } Popping;

typedef struct {
    const char *name;
    unsigned pointer_bytes; // also of a general register, the return address and a stack slot

    // Floats and vectors count their registers together.
    RegisterOrder argument_generals, argument_vectors;
    unsigned argument_floats; // how many of those vector registers may hold a scalar
    // Further registers for integers and floats that are marked inreg.
    RegisterOrder marked_generals;
    unsigned marked_floats;
    bool halves_need_mark;
    bool marks_words;   // a C compiler marks every integer that fits a register
    bool is_positional; // the n-th argument has the n-th register of its kind, and the n-th slot
    bool floats_only;   // no vector is passed in a register
    VectorOverflow vector_overflow;
    unsigned double_alignment; // on the stack
    // The bits to which zeroext and signext widen an integer of 8 or 16 bits.
    unsigned argument_extension, result_extension;

    RegisterOrder result_generals, result_vectors;
    unsigned result_floats; // how many of those may hold a scalar; the next two go on the x87 stack
    unsigned marked_result_floats;

    SavedRegisters saved;
    Popping popping;
    unsigned stack_alignment; // before the call
    unsigned shadow_bytes;    // the least that the callee owns above the return address
    unsigned red_zone;        // the bytes below the stack pointer that no signal overwrites
    bool probes_stack;        // the stack grows only if its pages are touched in order
} Convention;

// How a function asks to be called.
typedef enum {
    CALL_C,
    CALL_FAST, // LLVM's fastcc
    CALL_STDCALL,
    CALL_FASTCALL,
    CALL_VECTORCALL,
    CALL_MS_ABI,
    CALL_SYSV_ABI,
    CALL_KIND_COUNT
} CallKind;

// As compilers spell it: "vectorcall".
const char *call_kind_name(CallKind kind);

// x86-64 ELF's C convention.
extern const Convention CONVENTION_SYSV;

// NULL if the target has no such convention. Every target has CALL_C.
const Convention *convention_of(Target target, CallKind kind);

#endif
