// A disassembler's output as an object, with a relocation wherever the real file may have one.
#ifndef VSHUF_FORMATS_CODE_DUMP_H
#define VSHUF_FORMATS_CODE_DUMP_H

#include "formats/code/object/object.h"
#include "support/buffer.h"

typedef enum {
    DUMPED_FROM_UNKNOWN, // there is no heading
    DUMPED_FROM_OBJECT,
    DUMPED_FROM_FILE, // whose name does not tell its kind
    DUMPED_FROM_BYTES,
    DUMPED_BY_DEBUGGER,
} DumpOrigin;

typedef struct {
    DumpOrigin origin;
    uint64_t lowest; // address
    bool shows_relocations, has_stubs;
} DumpedFile;

// Rows at consecutive addresses. Each run becomes a section.
typedef struct {
    uint64_t start, size; // as printed
    size_t first_byte, file;
} DumpRun;

typedef struct {
    uint32_t run;
    unsigned line;
    uint64_t offset;
    const char *text;
} DumpRow;

// Empty when zeroed. Borrows the dump's text.
typedef struct {
    Object object; // the headings' symbols, and the relocations
    Buffer bytes;
    ARRAY(DumpedFile) files;
    ARRAY(DumpRun) runs;
    ARRAY(DumpRow) rows;
} Dump;

void dump_free(Dump *dump);

// Adds a relocation against a name, or NULL if what it refers to is unknown.
bool dump_add_reference(Dump *dump, ObjectRelocation relocation, const char *name, Error *error);

bool dump_link(Dump *dump, Image *image, Error *error);

#endif
