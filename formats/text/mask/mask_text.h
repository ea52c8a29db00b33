// Reads vector types and masks in the spellings that people paste, and prints the canonical one.
#ifndef VSHUF_FORMATS_TEXT_MASK_MASK_TEXT_H
#define VSHUF_FORMATS_TEXT_MASK_MASK_TEXT_H

#include "semantics/goal/mask.h"
#include "support/error.h"

enum { TYPE_TEXT_SIZE = 24, MASK_TEXT_SIZE = 6 * MASK_MAX_LANES };

// "v8f32", "<8 x float>", "f32x8" or "__m256": a vector of 128, 256 or 512 bits.
bool type_parse(const char *text, VectorType *type, Error *error);

// The same, where `mask` (may be NULL) settles the lanes that "__m256i" and its kin leave open.
bool type_parse_for_mask(const char *text, const char *mask, VectorType *type, Error *error);

// The usual type with that many lanes, narrowed to fit a register of `register_bytes` if it can
// be: v8f32, but v8i16 in 16 bytes. `lanes` is a power of two from 2 to 64.
VectorType type_natural(unsigned lanes, unsigned register_bytes);

// "f32", "float", "i8", "u16" and so on, as a type of one lane.
bool element_parse(const char *text, VectorType *type, Error *error);

// "v8f32".
void type_text(VectorType type, char text[TYPE_TEXT_SIZE]);

// A mask over two inputs: "0,5,u,3", "<0, 5, undef, 3>", "a0 b1 u a3", llc's "xmm0[0],zero,..."
// comment, a whole shufflevector line, and so on. `type` may be NULL: then it is the one that the
// text states or else the natural one, in which case `*type_guessed` (may be NULL) is set, so that
// the tool can say which it chose.
bool mask_parse(const char *text, const VectorType *type, Mask *mask, bool *type_guessed,
                Error *error);

// The same over `input_count` inputs, which are a, b, c, ... where lanes are named.
bool mask_parse_inputs(const char *text, const VectorType *type, unsigned input_count, Mask *mask,
                       bool *type_guessed, Error *error);

// A line of `TYPE MASK`, each in any spelling, or a shufflevector line.
bool mask_parse_typed(const char *line, Mask *mask, Error *error);

// "0,5,u,3".
void mask_text(const Mask *mask, char text[MASK_TEXT_SIZE]);

#endif
