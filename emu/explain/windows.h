// Cuts the memory that code accesses into vectors: its inputs, and its results.
#ifndef VSHUF_EMU_EXPLAIN_WINDOWS_H
#define VSHUF_EMU_EXPLAIN_WINDOWS_H

#include "emu/explain/labelled_memory.h"

// Replaces accesses by windows of at most `width` bytes that cover them and do not overlap. They
// start at multiples of `width` if no access crosses one, and else where the accesses do. Each ends
// with its last accessed byte. False when memory runs out.
bool windows_cut(LabelledRanges *ranges, unsigned width);

// The start of the window that holds the byte, or else the multiple of `width` below it.
LabelledAddress window_start(const LabelledRanges *windows, LabelledAddress byte, unsigned width);

#endif
