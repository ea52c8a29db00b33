// Reads vector types and masks in the spellings that people paste, and prints the canonical one.
#ifndef VSHUF_FORMATS_TEXT_MASK_MASK_TEXT_H
#define VSHUF_FORMATS_TEXT_MASK_MASK_TEXT_H

#include "semantics/goal/shuffle.h"
#include "support/error.h"

enum {
    TYPE_TEXT_SIZE = 24,
    MASK_TEXT_SIZE = 6 * MASK_MAX_LANES,
    SHUFFLE_TYPE_SIZE = 2 * TYPE_TEXT_SIZE,
    SHUFFLE_LANES_SIZE = 8 * SHUFFLE_MAX_LANES,
};

// "v8f32", "<8 x float>", "f32x8" or "__m256": a vector of 128, 256 or 512 bits.
bool type_parse(const char *text, VectorType *type, Error *error);

// The usual type with that many lanes, narrowed to fit a register of `register_bytes` if it can
// be: v8f32, but v8i16 in 16 bytes. `lanes` is a power of two from 2 to 64.
VectorType type_natural(unsigned lanes, unsigned register_bytes);

// "f32", "float", "i8", "u16" and so on, as a type of one lane.
bool element_parse(const char *text, VectorType *type, Error *error);

// "v8f32".
void type_text(VectorType type, char text[TYPE_TEXT_SIZE]);

// What is known of a mask besides its text. Nothing, when zeroed.
typedef struct {
    // Of any size, or "v4f32:v8f32" where the result has other lanes than the operands. If NULL, it
    // is what the text states, or else the natural type, which sets `type_guessed`.
    const char *type;
    unsigned register_bytes; // that a guessed type should fit
    unsigned input_count;    // 2 unless given; they are a, b, c, ... where lanes are named
    bool type_guessed;
} MaskReading;

// "0,5,u,=0xff", "<0, 5, undef, 3>", "a0 b1 u a3", llc's "xmm0[0],zero,..." comment, a whole
// shufflevector line, and so on.
bool shuffle_parse(const char *text, MaskReading *reading, Shuffle *shuffle, Error *error);

// The same, where the operands and the result must fill one register.
bool mask_parse(const char *text, MaskReading *reading, Mask *mask, Error *error);

// A line of `TYPE MASK`, each in any spelling, or a shufflevector line.
bool shuffle_parse_typed(const char *line, Shuffle *shuffle, Error *error);

// "v4f32", or "v4f32:v8f32".
void shuffle_type_text(const Shuffle *shuffle, char text[SHUFFLE_TYPE_SIZE]);

// "0,5,u,=0xff".
void shuffle_text(const Shuffle *shuffle, char text[SHUFFLE_LANES_SIZE]);
void mask_text(const Mask *mask, char text[MASK_TEXT_SIZE]);

#endif
