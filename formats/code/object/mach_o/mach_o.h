// Reads an x86-64 Mach-O object, by the rules of Apple's linker.
#ifndef VSHUF_FORMATS_CODE_OBJECT_MACH_O_MACH_O_H
#define VSHUF_FORMATS_CODE_OBJECT_MACH_O_MACH_O_H

#include "formats/code/object/object.h"

bool mach_o_has_magic(const uint8_t *bytes, size_t size);
bool mach_o_read(const uint8_t *bytes, size_t size, Object *object, Error *error);

// The rest is for the reader's two files.

typedef struct {
    char name[16], segment[16];
    uint64_t address, size;
    uint32_t offset, alignment_bits, relocation_offset, relocation_count, flags, reserved[3];
} MachOSection;

typedef struct {
    const uint8_t *bytes;
    size_t size;
    Object *object; // its symbols are the file's, then one for each section
    Error *error;
    bool has_atoms; // sections may be cut at each symbol
    ARRAY(MachOSection) sections;
    uint32_t symbol_count;
    uint64_t claimed; // bytes of content and relocations, which cannot be more than the file has
} MachOReader;

bool mach_o_read_relocations(MachOReader *reader, uint32_t section);

#endif
