// Runs code on the model, from a concrete state.
#ifndef VSHUF_EMU_MODEL_EMULATE_H
#define VSHUF_EMU_MODEL_EMULATE_H

#include "emu/state.h"
#include "semantics/code/image.h"
#include "semantics/x86/isa.h"

enum { EMULATION_MAX_STEPS = 4000000 };

// Steers a run, and learns how it went. All zeros is the default.
typedef struct {
    // May be NULL. Sees the state after each instruction, and where that stored, if it did.
    void (*step)(void *context, const Instruction *instruction, const State *state,
                 ByteRange stored);
    void *context;
    uint64_t max_steps; // 0 for EMULATION_MAX_STEPS
    bool ends_at_hlt;   // which otherwise traps
    Isa lacking;        // see Stepper
    Budget *budget;     // may be NULL

    uint64_t steps;    // instructions begun
    uint64_t accessed; // the address of the last access, even if it faulted
    uint64_t last;     // the address of the last instruction
} Tracer;

// Runs from `entry` up to the function's own `ret`, which is not executed, or to the end of the
// section. Memory is the state's regions and the image's sections; the image itself is never
// changed. `tracer` may be NULL. Fails, naming the place, with ERROR_FAULT where the processor
// would raise an exception, with ERROR_LIMIT past the steps, and with ERROR_UNSUPPORTED on what is
// not modelled; the state is then as the run left it.
bool emulate(const Image *image, uint64_t entry, State *state, Tracer *tracer, Error *error);

#endif
