// The calling convention of a Routine: where arguments are, its frame, and how it returns.
#ifndef VSHUF_SOLVER_CODEGEN_PROLOGUE_H
#define VSHUF_SOLVER_CODEGEN_PROLOGUE_H

#include "solver/codegen/encode.h"

typedef struct {
    unsigned slots, slot_bytes; // for spills
} Frame;

// The register that an argument is in once the routine has been entered.
unsigned convention_input_register(const Program *program, int input);

// A bit for each general register that may hold a value. rax is kept for making write masks.
uint32_t convention_scratch_generals(const Program *program);

// Part of an input that is in memory.
Operand convention_input(const Program *program, int input, unsigned offset, unsigned size);

Operand convention_output(const Program *program, unsigned output);

// The start of a spill slot, which is aligned.
Operand convention_slot(Frame frame, unsigned slot, unsigned size);

void convention_enter(Encoder *encoder, Frame frame);

// With the result, if there is one, in register 0.
void convention_leave(Encoder *encoder, Frame frame);

// Makes a finished routine hand over only the low `size` bytes of its result: stored through the
// pointer that is input `destination` or, if that is negative, returned.
bool convention_deliver(Routine *routine, int destination, unsigned size, Error *error);

#endif
