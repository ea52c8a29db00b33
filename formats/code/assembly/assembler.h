// Turns assembly text into an image, through GNU as under limits.
#ifndef VSHUF_FORMATS_CODE_ASSEMBLY_ASSEMBLER_H
#define VSHUF_FORMATS_CODE_ASSEMBLY_ASSEMBLER_H

#include "semantics/code/image.h"
#include "support/error.h"

// Cuts up `text`. The image has its path, and nothing else yet. Leaves the symbols sorted.
bool assemble(char *text, bool is_argument, Image *image, Error *error);

#endif
