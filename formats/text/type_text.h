// The type spellings, for readers that meet a type inside other text.
#ifndef VSHUF_FORMATS_TEXT_TYPE_TEXT_H
#define VSHUF_FORMATS_TEXT_TYPE_TEXT_H

#include "formats/text/mask/mask_text.h"

// Takes a vector type of any size off the text; see formats/text/scan.h. `*lanes_open` is set for
// "__m128i" and its kin, which come back with 64-bit lanes.
bool scan_type(const char **cursor, VectorType *type, bool *lanes_open);

// Takes an element type off the text, and leaves `type->lanes` alone.
bool scan_element(const char **cursor, VectorType *type);

// Fails, saying that the text is no type.
bool type_refuse(const char *text, Error *error);

// Fails unless the type fills a register.
bool type_check(VectorType type, Error *error);

#endif
