// Runs straight-line code on labelled bytes, to find where each lane comes from.
#ifndef VSHUF_EMU_EXPLAIN_EXPLAIN_H
#define VSHUF_EMU_EXPLAIN_EXPLAIN_H

#include "emu/state.h"
#include "semantics/code/flow.h"
#include "semantics/code/image.h"

enum { EXPLAIN_MAX_INSTRUCTIONS = 10000 };

// All zero for the defaults.
typedef struct {
    Registers values, given; // the bytes that are not zero in `given` start as those of `values`
    // With `lane_bits` 0, the lanes are the widest that move whole. `lanes` may be 0; otherwise it
    // gives the width of the default result.
    VectorType type;
    // The default is what the code stores outside its stack or else its last result, and then the
    // vector registers that it writes and does not read again.
    const ZydisRegister *results;
    size_t result_count;
} Question;

// `code` is a function, with a size of 0, or a part of one, for which see walk_range. A part starts
// with the constants that the code before it leaves in registers. On success the caller frees the
// flow.
bool explain(const Image *image, ByteRange code, const Question *question, Flow *flow,
             Error *error);

#endif
