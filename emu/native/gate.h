// Lets the processor run only instructions that were decoded, and that the model knows.
//
// Code is admitted a line at a time, as a run comes to it. Wherever control could leave what is
// admitted, a STOP_OPCODE stands in for the code's own byte. For the child: nothing here allocates.
#ifndef VSHUF_EMU_NATIVE_GATE_H
#define VSHUF_EMU_NATIVE_GATE_H

#include "semantics/code/stepper.h"
#include "semantics/x86/isa.h"

typedef struct {
    const Image *image;
    Isa host;
    uint8_t *marks; // one for each address from `start` on
    uint64_t start;
} CodeGate;

// The image must be mapped. False if memory runs out.
bool gate_open(CodeGate *gate, const Image *image, Isa host);

// Makes the instruction that the stepper just fetched ready to run, if the processor may run it.
// Otherwise `*is_direct` is false, and the caller must do what it does. Fails if nobody can.
bool gate_admit(CodeGate *gate, const Stepper *stepper, bool *is_direct, Error *error);

// Whether an exception there is the gate's.
bool gate_stops_at(const CodeGate *gate, uint64_t address);

#endif
