// Runs code on the model, from a concrete state.
#ifndef VSHUF_EMU_MODEL_EMULATE_H
#define VSHUF_EMU_MODEL_EMULATE_H

#include "emu/state.h"
#include "semantics/code/image.h"

enum { EMULATION_MAX_STEPS = 4000000 };

// Sees the state after each instruction, and the address that it stored to, if it did.
typedef struct {
    void (*step)(void *context, const Instruction *instruction, const State *state,
                 uint64_t stored_to);
    void *context;
} Tracer;

// Runs from `entry` up to the function's own `ret`, which is not executed, or to the end of the
// section. Memory is the state's regions and the image's sections; the image itself is never
// changed. `tracer` may be NULL. Fails, naming the place, with ERROR_FAULT where the processor
// would raise an exception and with ERROR_UNSUPPORTED on what is not modelled; the state is then as
// the run left it.
bool emulate(const Image *image, uint64_t entry, State *state, const Tracer *tracer, Error *error);

#endif
