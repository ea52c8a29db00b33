// Turns assembly text into an image, through GNU as or llvm-mc under limits.
#ifndef VSHUF_FORMATS_CODE_ASSEMBLY_ASSEMBLER_H
#define VSHUF_FORMATS_CODE_ASSEMBLY_ASSEMBLER_H

#include "semantics/code/image.h"
#include "support/error.h"

typedef struct {
    Target expected;  // for what the text does not show
    bool is_argument; // of a command, where a semicolon always parts statements

    // For text that was made from another form, line for line. It is for ELF and for `expected`.
    const char *const *shown; // by line number, the user's text or NULL
    const char *advice;       // for a line that the assembler refuses
} AssemblyOptions;

// Cuts up `text`. The image has its path, and nothing else yet. Leaves the symbols sorted.
bool assemble(char *text, const AssemblyOptions *options, Image *image, Error *error);

#endif
