// Turns a listing into input for an assembler.
#ifndef VSHUF_FORMATS_CODE_ASSEMBLY_LISTING_TRANSLATE_H
#define VSHUF_FORMATS_CODE_ASSEMBLY_LISTING_TRANSLATE_H

#include "formats/code/assembly/listing.h"
#include "support/buffer.h"

// With a statement's index after it, the label that marks where that statement's code starts.
#define LISTING_MARK "vshuf.statement."

enum { LISTING_FIRST_LINE = 2 };

// Statement i becomes line LISTING_FIRST_LINE + i of `source`. `*data_assumed` tells if data had to
// be placed.
bool listing_translate(const Listing *listing, TargetSystem format, Buffer *source,
                       bool *data_assumed, Error *error);

#endif
