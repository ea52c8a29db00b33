// Reads NASM's syntax, through nasm.
#ifndef VSHUF_FORMATS_CODE_LISTINGS_NASM_H
#define VSHUF_FORMATS_CODE_LISTINGS_NASM_H

#include "formats/code/assembly/listing.h"
#include "support/buffer.h"

typedef struct {
    Listing listing; // of the marked instructions
    Buffer text;
    unsigned bits; // as stated, or 0
} NasmSource;

// Whether a line has a word that NASM knows and GNU as does not, and none shows the reverse.
bool nasm_is_text(const char *text);

// Cuts up `text`. The image has its path, and nothing else yet. Leaves the symbols sorted.
bool nasm_read(char *text, Target expected, Image *image, Error *error);

// Its first half, which runs no nasm. Either way, the caller frees the source.
bool nasm_prepare(const char *name, char *text, NasmSource *source, Error *error);
void nasm_source_free(NasmSource *source);

#endif
