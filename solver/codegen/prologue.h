// A Routine's frame: how it takes its inputs, where it spills, and how it hands over its result.
#ifndef VSHUF_SOLVER_CODEGEN_PROLOGUE_H
#define VSHUF_SOLVER_CODEGEN_PROLOGUE_H

#include "solver/codegen/encode.h"
#include "solver/codegen/linkage.h"

typedef struct {
    const Linkage *linkage;
    // Once it is entered: the register of each input, or of the pointer to it, and the outputs'.
    uint8_t input[NETWORK_MAX_VECTORS], output;
    uint32_t free_generals;     // for values; rax is kept for making write masks
    unsigned slots, slot_bytes; // for spills
} Frame;

// With no spill slots yet. Fails if the scratch registers cannot hold what arrives elsewhere.
bool frame_plan(const Program *program, const Linkage *linkage, Frame *frame, Error *error);

// Part of an input that is in memory.
Operand frame_input(const Frame *frame, const Program *program, int input, unsigned offset,
                    unsigned size);

Operand frame_output(const Frame *frame, const Program *program, unsigned output);

// The start of a spill slot, which is aligned.
Operand frame_slot(const Frame *frame, unsigned slot, unsigned size);

void frame_enter(const Frame *frame, Encoder *encoder);

// With the result in register 0, unless the program is a network, which has stored its own.
void frame_leave(const Frame *frame, Encoder *encoder);

#endif
