// A mask as it was spelled, before its type is known.
#ifndef VSHUF_FORMATS_TEXT_MASK_MASK_LANES_H
#define VSHUF_FORMATS_TEXT_MASK_MASK_LANES_H

#include "formats/text/type_text.h"

enum { ALL_INPUTS = -1 };

typedef struct {
    int input; // which input `index` counts in, or ALL_INPUTS if they are laid end to end
    int index; // or MASK_ANY or MASK_ZERO
} SpelledLane;

typedef struct {
    SpelledLane lane[MASK_MAX_LANES];
    unsigned count;
    VectorType type;        // has no lanes unless the text states it
    unsigned register_bits; // 0 unless the text names registers
} SpelledMask;

// Any spelling but a shufflevector line: a list of lanes to the end of the text.
bool mask_read_list(const char *text, SpelledMask *mask, Error *error);

// What follows the word "shufflevector".
bool mask_read_shufflevector(const char *text, SpelledMask *mask, Error *error);

#endif
