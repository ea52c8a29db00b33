// Gives sections addresses where the input fixes none.
#ifndef VSHUF_FORMATS_CODE_OBJECT_LAYOUT_H
#define VSHUF_FORMATS_CODE_OBJECT_LAYOUT_H

#include "semantics/code/image.h"
#include "support/error.h"

// Native runs map an image at its own addresses, which this range leaves free.
enum { LAYOUT_START = 0x100000, LAYOUT_END = 0x70000000, LAYOUT_PAGE = 4096 };

// An address on a page of its own, after the image's last section.
uint64_t layout_next(const Image *image, uint64_t alignment);

// Sets the section's address to that, and adds it.
bool layout_add(Image *image, Section *section, Error *error);

// The same, but it may share a page with the piece before it.
bool layout_add_piece(Image *image, Section *section, Error *error);

// Adds a section that stands for an undefined symbol, or for what is not modelled.
bool layout_add_external(Image *image, const char *name, bool is_unmodelled, Error *error);

// Adds a section at the address it has, which must follow the image's last section.
bool layout_add_fixed(Image *image, const Section *section, Error *error);

// What is known of the alignment of an address in a file that is loaded by whole pages.
uint64_t layout_alignment_of(uint64_t address);

#endif
