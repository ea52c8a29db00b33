// How a Routine takes its inputs, and how it hands over its result.
#ifndef VSHUF_SOLVER_CODEGEN_PROLOGUE_H
#define VSHUF_SOLVER_CODEGEN_PROLOGUE_H

#include "solver/codegen/frame.h"

void frame_enter(const Frame *frame, Encoder *encoder);

// `results` are the registers that hold the outputs: their own, if they have such.
void frame_leave(const Frame *frame, Encoder *encoder, const unsigned *results);

#endif
