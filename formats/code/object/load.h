// Loads an object file, a static library, or a linked ELF file into an image.
#ifndef VSHUF_FORMATS_CODE_OBJECT_LOAD_H
#define VSHUF_FORMATS_CODE_OBJECT_LOAD_H

#include "formats/code/object/link.h"

bool object_has_magic(const void *bytes, size_t size);

// Adds to an image that has no sections yet, and sets its target. Leaves the symbols unsorted.
bool object_load(const void *bytes, size_t size, Image *image, Error *error);

// The same, but of an archive only the members that the roots need.
bool object_load_for(const void *bytes, size_t size, Roots roots, Image *image, Error *error);

#endif
