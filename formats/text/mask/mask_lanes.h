// A mask as it was spelled, before its type is known.
#ifndef VSHUF_FORMATS_TEXT_MASK_MASK_LANES_H
#define VSHUF_FORMATS_TEXT_MASK_MASK_LANES_H

#include "formats/text/type_text.h"

enum { ALL_INPUTS = -1, CONSTANT_TEXT_SIZE = 40 };

typedef struct {
    int input; // which input `index` counts in, or ALL_INPUTS if they are laid end to end
    int index; // or MASK_ANY, MASK_ZERO or MASK_CONSTANT
    char constant[CONSTANT_TEXT_SIZE];
} SpelledLane;

typedef struct {
    SpelledLane lane[SHUFFLE_MAX_LANES];
    unsigned count;
    VectorType type;        // of the operands; has no lanes unless the text is a shufflevector
    unsigned register_bits; // 0 unless the text names registers
} SpelledMask;

// Fails unless a shuffle can have an operand or a result of the type.
bool shuffle_check_type(VectorType type, Error *error);

// Any spelling but a shufflevector line: a list of lanes to the end of the text.
bool mask_read_list(const char *text, SpelledMask *mask, Error *error);

// What follows the word "shufflevector".
bool mask_read_shufflevector(const char *text, SpelledMask *mask, Error *error);

// The bits of one lane of the type. False if the text is no such value.
bool mask_read_constant(const char *text, VectorType type, bool is_ir, uint64_t *value);

#endif
