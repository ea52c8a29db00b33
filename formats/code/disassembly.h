// Reads the text that `objdump -d` prints, GNU's or LLVM's, by its bytes.
#ifndef VSHUF_FORMATS_CODE_DISASSEMBLY_H
#define VSHUF_FORMATS_CODE_DISASSEMBLY_H

#include "semantics/code/image.h"
#include "support/error.h"

// Code that may refer to what the dump lacks is pointed at an unmodelled section of this name.
#define DISASSEMBLY_MISSING "a symbol that objdump -d leaves out (give the object file itself)"

bool disassembly_is_text(const char *text);

// Cuts up `text`. The image has its path, and nothing else yet. Leaves the symbols unsorted.
bool disassembly_read(char *text, Image *image, Error *error);

#endif
