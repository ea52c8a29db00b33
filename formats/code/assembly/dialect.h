// Tells which syntax and which target assembly text is written for, from what only one of them has.
#ifndef VSHUF_FORMATS_CODE_ASSEMBLY_DIALECT_H
#define VSHUF_FORMATS_CODE_ASSEMBLY_DIALECT_H

#include "formats/code/assembly/listing.h"

typedef struct {
    Target target;       // its system is unstated if neither the text nor the caller tells
    TargetSystem format; // of the object to make
    bool needs_llvm;     // an older GNU as would take a register of APX for a symbol
} Dialect;

// Whether the text shows that it is for GNU as, before the first ';' or comment of some line.
bool dialect_is_gnu(const char *text);

bool dialect_starts_as_intel(const Listing *listing);

// What the text shows goes before what the caller expects. Refuses text that shows two targets.
bool dialect_find(const Listing *listing, Target expected, Dialect *dialect, Error *error);

// 64 or 32 if the instruction's operands belong to code of that mode, or else 0.
unsigned instruction_text_bits(const char *text);

// Also those that do not exist, such as xmm32.
bool is_register_name(const char *word, size_t length);

#endif
