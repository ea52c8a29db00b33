// The registers and the pieces of memory that lanes come from.
#ifndef VSHUF_EMU_EXPLAIN_INPUTS_H
#define VSHUF_EMU_EXPLAIN_INPUTS_H

#include "emu/explain/labelled_memory.h"

// An input, in the order in which they get their letters.
typedef struct {
    enum { IN_VECTOR, IN_GENERAL, IN_MASK, IN_MEMORY } place;
    int64_t number, offset; // of the register or base register, and from the base
    FlowInput input;
    enum { REACHES_RESULT, REACHES_STEP, ONLY_READ } reach;
    unsigned first_seen;
} ExplainedSource;

// Set the first two. Release `windows.items` and `sources.items` with free.
typedef struct {
    const LabelledMemory *memory;
    unsigned vector_bytes;
    LabelledRanges windows; // of what is loaded
    ARRAY(ExplainedSource) sources;
    bool out_of_memory;
} ExplainedInputs;

ZydisRegister vector_register_of(unsigned bytes, unsigned number);

// Traces the bytes back, and notes any new input.
FlowValue inputs_trace(ExplainedInputs *inputs, const char *name, const Term *bytes, unsigned size);

// Lists the inputs in the flow, and renumbers its values. False when memory runs out.
bool inputs_order(ExplainedInputs *inputs, Flow *flow);

#endif
