// What the general-purpose instructions are written with: operands by position, and flags.
//
// Their operands are read and written in place and in any order, so they do not fit an Operation.
#ifndef VSHUF_SEMANTICS_X86_SCALAR_H
#define VSHUF_SEMANTICS_X86_SCALAR_H

#include "semantics/arithmetic/bit_functions.h"
#include "semantics/x86/machine.h"

struct Scalar {
    Machine *machine;
    Terms *terms;
    const Instruction *instruction;
    unsigned width; // of the first operand, or of the operation if there is none
    uint32_t variant;
    Error *error;
    bool failed; // memory refused an access; later reads give zeros and writes are dropped
};

#define SCALAR(name, function) ONLY(name), .effect = scalar_execute, .scalar = (function)

bool scalar_execute(Machine *machine, const Instruction *instruction, Error *error);

// Operands are numbered as Zydis lists them, hidden ones last. An immediate comes `width` wide.
Term operand_get(Scalar *s, unsigned index);
void operand_set(Scalar *s, unsigned index, Term value);

Term scalar_load(Scalar *s, Term address, unsigned width);
void scalar_store(Scalar *s, Term address, Term value);

// The general register with this number, as wide as the stack pointer.
ZydisRegister scalar_stack_register(const Scalar *s, unsigned number);
// Adds to the stack pointer, and gives the address that it then holds.
Term scalar_move_stack(Scalar *s, int bytes);

// These move `width` bits.
void scalar_push(Scalar *s, Term value);
Term scalar_pop(Scalar *s);

// Of a jcc, setcc or cmovcc.
Term scalar_condition(Scalar *s);

// A constant as wide as the operation.
static inline Term scalar_number(const Scalar *s, uint64_t value) {
    return term_constant(s->terms, s->width, value);
}

static inline void flag_set(Scalar *s, Flag flag, Term value) {
    s->machine->flag[flag] = value;
}

static inline void flag_clear(Scalar *s, Flag flag) {
    flag_set(s, flag, term_constant(s->terms, 1, 0));
}

static inline void flag_undefine(Scalar *s, Flag flag) {
    flag_set(s, flag, term_fresh(s->terms, 1));
}

void flags_undefine(Scalar *s);

// Sets the zero, sign and parity flags from a result, and clears carry and overflow.
void flags_of_result(Scalar *s, Term result);

#endif
