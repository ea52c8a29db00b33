// Reaches a kernel's buffers: its pointers and strides, and a few registers for rows further off.
#ifndef VSHUF_SOLVER_CODEGEN_ADDRESSES_H
#define VSHUF_SOLVER_CODEGEN_ADDRESSES_H

#include "solver/codegen/frame.h"

// The general registers in which the pointers and strides that a program uses arrive.
uint32_t addresses_arriving(const Program *program, const Linkage *linkage);

// Takes registers from `frame->free`. False if there are too few.
bool addresses_plan(const Program *program, Frame *frame);

// Fetches pointers, and widens and scales strides. The stack pointer is still that at entry.
void addresses_enter(const Frame *frame, Encoder *encoder);

// May first add instructions that work out the row.
Operand address_operand(Frame *frame, Encoder *encoder, BufferPlace place, unsigned size);

#endif
