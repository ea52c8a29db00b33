// Holds a concrete state as constant terms, so that the model can execute on it.
#ifndef VSHUF_EMU_MODEL_EMULATOR_H
#define VSHUF_EMU_MODEL_EMULATOR_H

#include "emu/state.h"
#include "semantics/code/image.h"

// Execute with machine_execute on `machine`. Stores reach the state at once, registers on saving.
typedef struct {
    Machine machine;
    Machine saved; // the registers as `state` has them
    State *state;
    const Image *image;
    State written_sections; // copies of the image's writable sections, made at their first store
    uint64_t accessed;      // the address of the last access, even if it faulted
    ByteRange stored;       // the last stores, as far as each followed on from the one before
    Term byte[256];
} Emulator;

// `image` may be NULL.
void emulator_init(Emulator *emulator, Terms *terms, const Image *image);
void emulator_free(Emulator *emulator);

// Takes every register of the state as defined.
void emulator_load(Emulator *emulator, State *state);
// Keeps the state's undefined bytes so.
void emulator_resume(Emulator *emulator, State *state);
void emulator_save(Emulator *emulator);

// Empties the pool and the registers. Any other way of clearing the terms ends the emulator's use.
void emulator_clear_terms(Emulator *emulator);

#endif
