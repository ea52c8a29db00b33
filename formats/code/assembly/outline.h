// Works out what a listing leaves unsaid: where its functions start, where a snippet ends, and
// which of its bytes are constants. Bytes that execution can run into always stay in its way.
#ifndef VSHUF_FORMATS_CODE_ASSEMBLY_OUTLINE_H
#define VSHUF_FORMATS_CODE_ASSEMBLY_OUTLINE_H

#include "formats/code/assembly/listing.h"

#include <stdint.h>

typedef struct {
    bool names_function : 1;
    bool starts_snippet : 1; // code without a name
    bool needs_return : 1;   // after it
    bool starts_constant : 1, ends_constant : 1;
    bool stays_in_code : 1; // part of a constant that execution may also run into
} ListingOutline;

// One for each statement, which the caller frees, or NULL.
ListingOutline *outline_listing(const Listing *listing, TargetSystem format, Error *error);

#endif
