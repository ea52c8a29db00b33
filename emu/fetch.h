// Walks the instructions of straight-line code in an image.
#ifndef VSHUF_EMU_FETCH_H
#define VSHUF_EMU_FETCH_H

#include "semantics/image.h"
#include "semantics/instruction.h"

typedef bool Visitor(void *context, const Instruction *instruction, Error *error);

// Visits each instruction from `entry` up to a `ret` or the end of the section, which is `*end`
// (may be NULL). Stops at the first failure, and puts its place before the message.
bool fetch_each(const Image *image, uint64_t entry, Visitor *visit, void *context, uint64_t *end,
                Error *error);

// Puts the instruction's place before the message.
void fetch_locate(const Image *image, uint64_t address, Error *error);

// The instruction as its source has it, on one line, or else in Intel syntax.
void fetch_text(const Image *image, const Instruction *instruction,
                char text[INSTRUCTION_TEXT_SIZE]);

#endif
