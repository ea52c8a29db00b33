// Reads an i386 or x86-64 COFF object, by Microsoft's PE format specification.
#ifndef VSHUF_FORMATS_CODE_OBJECT_COFF_COFF_H
#define VSHUF_FORMATS_CODE_OBJECT_COFF_COFF_H

#include "formats/code/object/object.h"

#include <string.h>

bool coff_has_magic(const uint8_t *bytes, size_t size);
bool coff_read(const uint8_t *bytes, size_t size, Object *object, Error *error);

// The rest is for the reader's two files.

typedef struct {
    const uint8_t *bytes;
    size_t size;
    Object *object; // it has a symbol for each of the file's records, auxiliary ones too
    Error *error;
    const uint8_t *sections, *symbols;
    uint32_t section_count, symbol_count;
    unsigned number_size; // of a symbol's section number: 2, or 4 in a big object
    const char *names;
    uint32_t names_size;
    uint64_t claimed; // bytes of content and relocations, which cannot be more than the file has
} CoffReader;

enum { COFF_SECTION_SIZE = 40, COFF_SECTION_FLAGS = 36, COFF_SHORT_NAME = 8, COFF_COMDAT = 0x1000 };

// The tables are packed, so their fields are read one by one.
static inline uint32_t coff_number(const uint8_t *field, unsigned size) {
    uint32_t value = 0;
    memcpy(&value, field, size);
    return value;
}

// NULL if the table of long names has no such offset.
static inline const char *coff_long_name(const CoffReader *reader, uint64_t offset) {
    return offset >= 4 && offset < reader->names_size ? reader->names + offset : NULL;
}

bool coff_read_symbols(CoffReader *reader);

#endif
