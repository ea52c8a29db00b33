// A checked view of an x86-64 ELF file's tables.
#include "formats/code/object/elf_file.h"

#include <string.h>

static bool holds(const ElfFile *file, uint64_t offset, uint64_t count, uint64_t size) {
    return offset <= file->size && count <= (file->size - offset) / size;
}

static bool has_content(const Elf64_Shdr *section) {
    return section->sh_type != SHT_NOBITS && section->sh_type != SHT_NULL;
}

static bool check_header(const Elf64_Ehdr *header, Error *error) {
    if (header->e_ident[EI_DATA] != ELFDATA2LSB ||
        (header->e_machine != EM_X86_64 && header->e_machine != EM_386))
        return FAIL(error, ERROR_INPUT,
                    "the ELF file is not for x86; compile with --target=x86_64-linux-gnu");
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != EM_X86_64)
        return FAIL(error, ERROR_INPUT,
                    "the ELF file is 32-bit, but only x86-64 is modelled; compile with -m64");
    if (header->e_type != ET_REL && header->e_type != ET_EXEC && header->e_type != ET_DYN)
        return FAIL(error, ERROR_INPUT,
                    "the ELF file is no object, library or executable; give one of those");
    if (header->e_shoff == 0)
        return FAIL(error, ERROR_INPUT,
                    "the ELF file has no section table; give it as it was before stripping");
    return true;
}

bool elf_open(ElfFile *file, const void *bytes, size_t size, Error *error) {
    *file = (ElfFile){.bytes = bytes, .size = size, .section_count = 1};
    const Elf64_Ehdr *header = &file->header;
    if (size < sizeof *header)
        return FAIL_DAMAGED(error, "its header");
    memcpy(&file->header, bytes, sizeof *header);
    if (!check_header(header, error))
        return false;
    if (header->e_shentsize != sizeof(Elf64_Shdr) ||
        !holds(file, header->e_shoff, 1, sizeof(Elf64_Shdr)))
        return FAIL_DAMAGED(error, "its section table");

    // Numbers too large for the header stand in section 0.
    Elf64_Shdr first = elf_section(file, 0);
    file->section_count = header->e_shnum ? header->e_shnum : first.sh_size;
    file->section_names = header->e_shstrndx == SHN_XINDEX ? first.sh_link : header->e_shstrndx;
    if (!holds(file, header->e_shoff, file->section_count, sizeof(Elf64_Shdr)))
        return FAIL_DAMAGED(error, "its section table");
    if (header->e_phnum && (header->e_phentsize != sizeof(Elf64_Phdr) ||
                            !holds(file, header->e_phoff, header->e_phnum, sizeof(Elf64_Phdr))))
        return FAIL_DAMAGED(error, "its program headers");

    uint64_t total = 0; // sections never overlap, which bounds the work that a file can ask for
    for (size_t i = 0; i < file->section_count; i++) {
        Elf64_Shdr section = elf_section(file, i);
        if (!has_content(&section))
            continue;
        total += section.sh_size;
        if (!holds(file, section.sh_offset, section.sh_size, 1) || total > size)
            return FAIL_DAMAGED(error, "a section's content");
        if (section.sh_type == SHT_STRTAB && section.sh_size > 0 &&
            file->bytes[section.sh_offset + section.sh_size - 1] != '\0')
            return FAIL_DAMAGED(error, "a string table");
    }
    return true;
}

Elf64_Shdr elf_section(const ElfFile *file, size_t index) {
    Elf64_Shdr section = {0};
    if (index < file->section_count)
        memcpy(&section, file->bytes + file->header.e_shoff + index * sizeof section,
               sizeof section);
    return section;
}

static const char *string_at(const ElfFile *file, const Elf64_Shdr *table, size_t offset) {
    bool inside = table->sh_type == SHT_STRTAB && offset < table->sh_size;
    return inside ? (const char *)file->bytes + table->sh_offset + offset : "";
}

const char *elf_section_name(const ElfFile *file, const Elf64_Shdr *section) {
    Elf64_Shdr names = elf_section(file, file->section_names);
    return string_at(file, &names, section->sh_name);
}

size_t elf_find_section(const ElfFile *file, uint32_t type) {
    for (size_t i = 1; i < file->section_count; i++)
        if (elf_section(file, i).sh_type == type)
            return i;
    return 0;
}

bool elf_entry(const ElfFile *file, const Elf64_Shdr *table, size_t index, void *entry,
               size_t size) {
    if (!has_content(table) || index >= table->sh_size / size)
        return false;
    memcpy(entry, file->bytes + table->sh_offset + index * size, size);
    return true;
}

Elf64_Phdr elf_find_segment(const ElfFile *file, uint32_t type) {
    for (size_t i = 0; i < file->header.e_phnum; i++) {
        Elf64_Phdr segment;
        memcpy(&segment, file->bytes + file->header.e_phoff + i * sizeof segment, sizeof segment);
        if (segment.p_type == type)
            return segment;
    }
    return (Elf64_Phdr){0};
}

ElfSymbols elf_symbols(const ElfFile *file, size_t section) {
    ElfSymbols symbols = {.table = elf_section(file, section)};
    if (symbols.table.sh_type != SHT_SYMTAB && symbols.table.sh_type != SHT_DYNSYM)
        return (ElfSymbols){0};
    symbols.names = elf_section(file, symbols.table.sh_link);
    symbols.count = symbols.table.sh_size / sizeof(Elf64_Sym);
    if (symbols.table.sh_type == SHT_SYMTAB)
        symbols.large_indices = elf_section(file, elf_find_section(file, SHT_SYMTAB_SHNDX));
    return symbols;
}

bool elf_symbol(const ElfFile *file, const ElfSymbols *symbols, size_t index, ElfSymbol *symbol) {
    if (!elf_entry(file, &symbols->table, index, &symbol->entry, sizeof symbol->entry))
        return false;
    symbol->name = string_at(file, &symbols->names, symbol->entry.st_name);
    Elf64_Word section = symbol->entry.st_shndx < SHN_LORESERVE ? symbol->entry.st_shndx : 0;
    if (symbol->entry.st_shndx == SHN_XINDEX)
        elf_entry(file, &symbols->large_indices, index, &section, sizeof section);
    symbol->section = section < file->section_count ? section : 0;
    return true;
}
