// A checked view of an x86 ELF file's tables. Those of a 32-bit file are widened. Nothing here
// reads outside the file.
#ifndef VSHUF_FORMATS_CODE_OBJECT_ELF_ELF_FILE_H
#define VSHUF_FORMATS_CODE_OBJECT_ELF_ELF_FILE_H

#include "formats/code/object/object.h"

#include <elf.h>
#include <stddef.h>

// Borrows the bytes, which need no alignment.
typedef struct {
    const uint8_t *bytes;
    size_t size;
    bool is_32_bit;
    Elf64_Ehdr header;
    size_t section_count, section_names;
} ElfFile;

typedef struct {
    Elf64_Shdr table, names;
    Elf64_Shdr large_indices; // for files of 65,280 sections and more; else empty
    size_t count;
} ElfSymbols;

typedef struct {
    Elf64_Sym entry;
    const char *name;
    size_t section; // 0 if it lies in none
} ElfSymbol;

// Checks that every section's content lies in the file.
bool elf_open(ElfFile *file, const void *bytes, size_t size, Error *error);

// An index past the table gives an empty section.
Elf64_Shdr elf_section(const ElfFile *file, size_t index);
const char *elf_section_name(const ElfFile *file, const Elf64_Shdr *section);

// The first section of a type, or 0.
size_t elf_find_section(const ElfFile *file, uint32_t type);

// Copies entry `index` of a section that is a table of `size`-byte entries. False past its end.
bool elf_entry(const ElfFile *file, const Elf64_Shdr *table, size_t index, void *entry,
               size_t size);

// The same for a table of words as wide as an address, and for one of relocations.
bool elf_word(const ElfFile *file, const Elf64_Shdr *table, size_t index, uint64_t *word);
bool elf_relocation(const ElfFile *file, const Elf64_Shdr *table, size_t index, Elf64_Rela *entry);

// "" unless `table` is a string table that has the offset.
const char *elf_string(const ElfFile *file, const Elf64_Shdr *table, size_t offset);

// The index is below e_phnum.
Elf64_Phdr elf_segment(const ElfFile *file, size_t index);

ElfSymbols elf_symbols(const ElfFile *file, size_t section);
bool elf_symbol(const ElfFile *file, const ElfSymbols *symbols, size_t index, ElfSymbol *symbol);

#endif
