// Reads an x86 ELF object, library or executable, by the gABI, the two psABIs and ld's script.
#ifndef VSHUF_FORMATS_CODE_OBJECT_ELF_ELF_H
#define VSHUF_FORMATS_CODE_OBJECT_ELF_ELF_H

#include "formats/code/object/elf/elf_file.h"

bool elf_has_magic(const uint8_t *bytes, size_t size);
bool elf_read(const uint8_t *bytes, size_t size, Object *object, Error *error);

// Sets the size, target and origin of an x86-64 relocation by its type's name after "R_X86_64_".
// False unless it is a modelled one that needs no more than its symbol.
bool elf_name_relocation(const char *name, size_t length, ObjectRelocation *relocation);

// The rest is for the files that make up the reader.

// Newer than some <elf.h>.
enum { SECTION_TYPE_RELR = 19, SECTION_TYPE_CREL = 0x40000014 };

// What a type adds to the addend. The relaxable GOT types mean the same whether or not the linker
// rewrites their instruction.
typedef enum {
    REFERS_UNKNOWN,
    REFERS_NOTHING,
    REFERS_SYMBOL,
    REFERS_PLT,  // the symbol, as the loader binds it
    REFERS_SLOT, // its entry in the GOT
    REFERS_GOT,
    REFERS_BOUND, // in a linked file: the symbol as the loader binds it, without an addend in place
    REFERS_BASE,
    REFERS_CHOICE, // what the function at the addend returns
    REFERS_COPY,
    REFERS_THREAD,
} Referent;

typedef struct {
    const char *name;
    unsigned size;
    Referent referent;
    FieldOrigin origin; // FROM_SYMBOL is from the GOT
} RelocationType;

RelocationType elf_relocation_type(bool is_i386, uint64_t number);
void elf_follow_type(const RelocationType *type, ObjectRelocation *relocation);

enum { ELF_INDIRECT_LIMIT = 1024 }; // further indirect functions go unnamed

// What the dynamic section tells the loader.
typedef struct {
    uint64_t lazy_slots; // the address of the PLT's part of the GOT
    bool is_executable;  // and so comes first when symbols are looked up
    bool is_filter;      // its exports are only stand-ins for another library's
    bool writes_text;    // read-only segments are relocated too
    bool has_unread;     // there is something that may relocate in ways that are not read
} ElfDynamic;

typedef struct {
    ElfFile file;
    Object *object;
    Error *error;
    uint64_t base; // added to a linked file's addresses
    ElfDynamic dynamic;
    uint32_t *position;  // of each of the file's sections in the object
    size_t symbol_table; // the one that relocations use, whose entries come first in the object
    size_t symbol_count; // in that
    uint32_t got_symbol;
    ARRAY(uint32_t) loaded, indirect; // a linked file's sections in memory, and indirect symbols
} ElfReader;

void elf_read_dynamic(ElfReader *reader);
bool elf_read_sections(ElfReader *reader);
bool elf_read_symbols(ElfReader *reader);
bool elf_read_relocations(ElfReader *reader);

#endif
