// Relates the assembler's object to the listing that it came from.
#ifndef VSHUF_FORMATS_CODE_ASSEMBLY_LISTING_IMAGE_H
#define VSHUF_FORMATS_CODE_ASSEMBLY_LISTING_IMAGE_H

#include "formats/code/assembly/listing.h"
#include "semantics/code/image.h"

// Gives the loaded object its source lines and its functions' short names, and sorts its symbols.
// Refuses an undefined symbol that no other file would define.
bool listing_finish_image(const Listing *listing, Image *image, Error *error);

#endif
