// A Routine's frame: which registers it has, and where its inputs, outputs and spills are.
#ifndef VSHUF_SOLVER_CODEGEN_FRAME_H
#define VSHUF_SOLVER_CODEGEN_FRAME_H

#include "solver/codegen/encode.h"
#include "solver/codegen/linkage.h"

typedef struct {
    const Linkage *linkage;
    // Once it is entered: the register of each input, or of the pointer to it, and the outputs'.
    uint8_t input[NETWORK_MAX_VECTORS], output;
    unsigned output_bytes;
    Scratch free;               // for values
    uint32_t borrowed;          // the vector registers among those that must be saved first
    unsigned first;             // the register that a Schedule calls the first
    int mask_general;           // for making write masks, or NO_REGISTER
    unsigned slots, slot_bytes; // for spills; borrowed registers lie after them
} Frame;

// The registers that exist and may change, but for those that hold a pointer.
Scratch frame_scratch(const Program *program, const Linkage *linkage);

// With no spill slots yet. Fails with ERROR_UNSUPPORTED if the scratch registers cannot do.
bool frame_plan(const Program *program, const Linkage *linkage, Frame *frame, Error *error);

// Frees one more vector register, at the price of saving it. False if there is none.
bool frame_borrow(Frame *frame, const Program *program);

// The bytes by which the stack pointer is lowered, after any realigning; 0 if the red zone will do.
unsigned frame_size(const Frame *frame);
bool frame_realigns(const Frame *frame);

// Whether a general register holds the pointer to an input or the output.
bool frame_uses_general(const Frame *frame, const Program *program, unsigned number);

// A general register, as wide as a pointer.
ZydisRegister frame_general(const Frame *frame, unsigned number);

// Part of an input that is in memory.
Operand frame_input(const Frame *frame, const Program *program, int input, unsigned offset,
                    unsigned size);

Operand frame_output(const Frame *frame, const Program *program, unsigned output);

// The start of a spill slot, which is aligned.
Operand frame_slot(const Frame *frame, unsigned slot, unsigned size);

// Part of an aligned vector below the stack pointer at entry.
Operand frame_red_zone(const Frame *frame, unsigned slot, unsigned byte, unsigned size);

#endif
