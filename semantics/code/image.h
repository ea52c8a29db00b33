// Machine code and its data, laid out at addresses with relocations applied.
#ifndef VSHUF_SEMANTICS_CODE_IMAGE_H
#define VSHUF_SEMANTICS_CODE_IMAGE_H

#include "support/array.h"

#include <stdint.h>

typedef enum {
    SECTION_CODE,
    SECTION_CONSTANT,
    SECTION_WRITABLE, // its bytes are only initial values
    SECTION_EXTERNAL, // stands for the undefined symbol of its name, and has no bytes
} SectionKind;

// Sections lie below 2 GiB and do not touch. Real addresses will differ, so all that may be relied
// on is `alignment`; `address` is an odd multiple of it wherever the input fixes no address.
typedef struct {
    char *name;
    SectionKind kind;
    uint64_t address, size, alignment;
    uint8_t *bytes;      // NULL if all zero or unknown
    uint64_t entry_size; // if not 0, a linker may yet merge and reorder entries of this size
} Section;

typedef struct {
    char *name;
    uint64_t address, size; // without a stated size, up to the section's end
    bool is_function;
    bool is_weak; // a linker may yet replace it with another file's
} Symbol;

// The source line of the instruction at an address.
typedef struct {
    uint64_t address;
    unsigned line;
    char *text; // as written, without its comment
} SourceLine;

// Empty when zeroed. Owns all that it points to.
typedef struct {
    char *path; // for messages
    ARRAY(Section) sections;
    ARRAY(Symbol) symbols;   // sorted by name
    ARRAY(SourceLine) lines; // sorted by address; empty for binary input
    bool data_assumed;       // a stripped listing's data was taken as aligned and read-only

    // The sorted addresses of the fields that hold an absolute address, GOT entries included. An
    // executable linked for `fixed_addresses` has more such fields, which it does not list.
    ARRAY(uint64_t) pointers;
    bool has_weak_data; // set by image_sort_symbols
    bool fixed_addresses;
    // The code may hold the distances between sections, as it is linked or was built for the large
    // code model. An offset from one section may then lead into another.
    bool fixed_distances;
} Image;

enum { IMAGE_PLACE_SIZE = 400 };

void image_free(Image *image);

// These copy their arguments, and are false when memory runs out.
bool image_add_section(Image *image, const Section *section);
bool image_add_symbol(Image *image, const Symbol *symbol);

// Call after the last symbol is added.
void image_sort_symbols(Image *image);

// These return NULL if there is none.
const Symbol *image_symbol(const Image *image, const char *name);
const Section *image_section_at(const Image *image, uint64_t address);
const SourceLine *image_line_at(const Image *image, uint64_t address);

// "kernel.s:14", or "kernel.o:f+0x1c" without source lines.
void image_place(const Image *image, uint64_t address, char place[IMAGE_PLACE_SIZE]);

#endif
