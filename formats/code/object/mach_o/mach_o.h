// Reads an x86-64 or i386 Mach-O object, by the rules of Apple's linker.
#ifndef VSHUF_FORMATS_CODE_OBJECT_MACH_O_MACH_O_H
#define VSHUF_FORMATS_CODE_OBJECT_MACH_O_MACH_O_H

#include "formats/code/object/object.h"

bool mach_o_has_magic(const uint8_t *bytes, size_t size);
bool mach_o_read(const uint8_t *bytes, size_t size, Object *object, Error *error);

// The rest is for the reader's own files.

enum { MACH_O_POINTERS = 0x6 }; // the type of a section that the loader fills with addresses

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
    bool is_32_bit;
    bool has_atoms; // sections may be cut at each symbol
    ARRAY(MachOSection) sections;
    uint32_t symbol_count;
    uint32_t indirect_offset, indirect_count; // the table of the symbols that pointers are to
    uint64_t claimed; // bytes of content and relocations, which cannot be more than the file has
} MachOReader;

bool mach_o_read_relocations(MachOReader *reader, uint32_t section);
bool mach_o_read_i386_relocations(MachOReader *reader, uint32_t section);

// `index` is a symbol's, or else a section's from 1. A field that names a section holds addresses
// as the file has them, which `*start` is one of.
bool mach_o_find_symbol(const MachOReader *reader, uint32_t index, bool names_symbol,
                        uint32_t *symbol, uint64_t *start);

#endif
