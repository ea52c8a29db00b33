// Finds the constants that registers hold at a place, such as a control loaded before a loop.
#ifndef VSHUF_EMU_EXPLAIN_KNOWN_VALUES_H
#define VSHUF_EMU_EXPLAIN_KNOWN_VALUES_H

#include "emu/state.h"
#include "semantics/code/image.h"

// Fills the registers of an empty state. What differs among the ways to the address is undefined.
bool known_values_at(const Image *image, uint64_t address, State *known, Error *error);

#endif
