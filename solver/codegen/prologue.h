// How a Routine takes its inputs, and how it hands over its result.
#ifndef VSHUF_SOLVER_CODEGEN_PROLOGUE_H
#define VSHUF_SOLVER_CODEGEN_PROLOGUE_H

#include "solver/codegen/frame.h"

void frame_enter(const Frame *frame, Encoder *encoder);

// `result` is the register that holds it: its own, if it has one. A network has stored its outputs.
void frame_leave(const Frame *frame, Encoder *encoder, unsigned result);

#endif
