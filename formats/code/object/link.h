// Makes one image of objects, as a linker and a loader would.
#ifndef VSHUF_FORMATS_CODE_OBJECT_LINK_H
#define VSHUF_FORMATS_CODE_OBJECT_LINK_H

#include "formats/code/object/object.h"
#include "support/key_table.h"

// The functions that an archive is read for. With none, it is read for all.
typedef struct {
    const char *const *names;
    size_t count;
} Roots;

// Links the objects that define the roots, and those that they need in turn. The image has no
// sections yet. Leaves its symbols unsorted.
bool link_objects(const Object *objects, size_t count, Roots roots, Image *image, Error *error);

// The rest is for the files that make up the linker.

// A run of an object's section that became a section of the image.
typedef struct {
    uint64_t offset;
    uint32_t section;
} LinkedPiece;

typedef struct {
    const Object *object;
    bool is_needed;
    ARRAY(LinkedPiece) pieces;
    size_t *first_piece; // for each section, and one more; one that is not loaded has no pieces
} LinkInput;

// A global symbol's definition.
typedef struct {
    uint32_t input, symbol;
    bool is_ambiguous;
} Export;

// Numbers names, and gives each a section of the image.
typedef struct {
    KeyTable keys;
    ARRAY(uint32_t) sections;
} MadeSections;

typedef struct {
    LinkInput *inputs;
    size_t count;
    Image *image;
    Error *error;
    KeyTable export_names;
    ARRAY(Export) exports;
    MadeSections stand_ins, slots;
} Linker;

bool link_add_sections(Linker *linker, LinkInput *input);

// The image's section that has this offset of an object's section, and the address of that offset.
// An offset at the end belongs to the last piece. NO_SECTION if it is not loaded, or if it is
// outside a section that was cut.
uint32_t link_find_piece(const Linker *linker, const LinkInput *input, uint32_t section,
                         uint64_t offset, uint64_t *address);

bool link_collect_exports(Linker *linker);
// What another object defines for an undefined symbol, or NULL.
const Export *link_find_export(const Linker *linker, const ObjectSymbol *symbol);
bool link_list_symbols(Linker *linker);

bool link_relocate(Linker *linker);

static inline const char *source_name(const ObjectSymbol *symbol) {
    return symbol->source_name ? symbol->source_name : symbol->name;
}

#endif
