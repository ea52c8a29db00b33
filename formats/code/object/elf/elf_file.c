// A checked view of an x86 ELF file's tables.
#include "formats/code/object/elf/elf_file.h"

#include <string.h>

enum { SEGMENT_LIMIT = 256 };

static bool has_content(const Elf64_Shdr *section) {
    return section->sh_type != SHT_NOBITS && section->sh_type != SHT_NULL;
}

static bool check_header(const Elf64_Ehdr *header, Error *error) {
    if (header->e_ident[EI_DATA] != ELFDATA2LSB ||
        (header->e_machine != EM_X86_64 && header->e_machine != EM_386))
        return FAIL(error, ERROR_INPUT,
                    "the ELF file is not for x86; compile with --target=x86_64-linux-gnu");
    if (header->e_ident[EI_CLASS] != (header->e_machine == EM_386 ? ELFCLASS32 : ELFCLASS64))
        return FAIL(error, ERROR_INPUT,
                    "the ELF file is for the x32 ABI, which is not modelled; compile with -m64");
    if (header->e_ident[EI_VERSION] != EV_CURRENT || header->e_flags != 0)
        return FAIL(error, ERROR_INPUT, "the ELF file has a version or flags that are not known");
    if (header->e_type != ET_REL && header->e_type != ET_EXEC && header->e_type != ET_DYN)
        return FAIL(error, ERROR_INPUT,
                    "the ELF file is no object, library or executable; give one of those");
    if (header->e_shoff == 0)
        return FAIL(error, ERROR_INPUT,
                    "the ELF file has no section table; give it as it was before stripping");
    return true;
}

static void read_header(ElfFile *file) {
    Elf32_Ehdr narrow;
    memcpy(&narrow, file->bytes, sizeof narrow);
    memcpy(&file->header, file->bytes, sizeof file->header);
    file->is_32_bit = narrow.e_ident[EI_CLASS] == ELFCLASS32;
    if (!file->is_32_bit)
        return;
    Elf64_Ehdr *header = &file->header;
    header->e_phoff = narrow.e_phoff;
    header->e_shoff = narrow.e_shoff;
    header->e_flags = narrow.e_flags;
    header->e_phentsize = narrow.e_phentsize;
    header->e_phnum = narrow.e_phnum;
    header->e_shentsize = narrow.e_shentsize;
    header->e_shnum = narrow.e_shnum;
    header->e_shstrndx = narrow.e_shstrndx;
}

bool elf_open(ElfFile *file, const void *bytes, size_t size, Error *error) {
    *file = (ElfFile){.bytes = bytes, .size = size, .section_count = 1};
    const Elf64_Ehdr *header = &file->header;
    if (size < sizeof *header)
        return FAIL_DAMAGED(error, "ELF", "its header");
    read_header(file);
    if (!check_header(header, error))
        return false;
    size_t section_size = file->is_32_bit ? sizeof(Elf32_Shdr) : sizeof(Elf64_Shdr);
    size_t segment_size = file->is_32_bit ? sizeof(Elf32_Phdr) : sizeof(Elf64_Phdr);
    if (header->e_shentsize != section_size || !table_fits(size, header->e_shoff, 1, section_size))
        return FAIL_DAMAGED(error, "ELF", "its section table");

    // Numbers too large for the header stand in section 0.
    Elf64_Shdr first = elf_section(file, 0);
    file->section_count = header->e_shnum ? header->e_shnum : first.sh_size;
    file->section_names = header->e_shstrndx == SHN_XINDEX ? first.sh_link : header->e_shstrndx;
    if (!table_fits(size, header->e_shoff, file->section_count, section_size))
        return FAIL_DAMAGED(error, "ELF", "its section table");
    if (header->e_phnum &&
        (header->e_phentsize != segment_size || header->e_phnum > SEGMENT_LIMIT ||
         !table_fits(size, header->e_phoff, header->e_phnum, segment_size)))
        return FAIL_DAMAGED(error, "ELF", "its program headers");

    uint64_t total = 0; // sections never overlap, which bounds the work that a file can ask for
    for (size_t i = 0; i < file->section_count; i++) {
        Elf64_Shdr section = elf_section(file, i);
        if (!has_content(&section))
            continue;
        total += section.sh_size;
        if (!table_fits(size, section.sh_offset, section.sh_size, 1) || total > size)
            return FAIL_DAMAGED(error, "ELF", "a section's content");
        if (section.sh_type == SHT_STRTAB && section.sh_size > 0 &&
            file->bytes[section.sh_offset + section.sh_size - 1] != '\0')
            return FAIL_DAMAGED(error, "ELF", "a string table");
    }
    return true;
}

Elf64_Shdr elf_section(const ElfFile *file, size_t index) {
    Elf64_Shdr wide = {0};
    Elf32_Shdr s;
    if (index >= file->section_count)
        return wide;
    const uint8_t *entry = file->bytes + file->header.e_shoff + index * file->header.e_shentsize;
    if (!file->is_32_bit) {
        memcpy(&wide, entry, sizeof wide);
        return wide;
    }
    memcpy(&s, entry, sizeof s);
    return (Elf64_Shdr){s.sh_name, s.sh_type, s.sh_flags, s.sh_addr,      s.sh_offset,
                        s.sh_size, s.sh_link, s.sh_info,  s.sh_addralign, s.sh_entsize};
}

const char *elf_string(const ElfFile *file, const Elf64_Shdr *table, size_t offset) {
    bool inside = table->sh_type == SHT_STRTAB && offset < table->sh_size;
    return inside ? (const char *)file->bytes + table->sh_offset + offset : "";
}

const char *elf_section_name(const ElfFile *file, const Elf64_Shdr *section) {
    Elf64_Shdr names = elf_section(file, file->section_names);
    return elf_string(file, &names, section->sh_name);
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

bool elf_word(const ElfFile *file, const Elf64_Shdr *table, size_t index, uint64_t *word) {
    *word = 0;
    return elf_entry(file, table, index, word, file->is_32_bit ? sizeof(uint32_t) : sizeof *word);
}

bool elf_relocation(const ElfFile *file, const Elf64_Shdr *table, size_t index, Elf64_Rela *entry) {
    size_t words = table->sh_type == SHT_RELA ? 3 : 2;
    *entry = (Elf64_Rela){0};
    if (!file->is_32_bit)
        return elf_entry(file, table, index, entry, words * sizeof(uint64_t));
    Elf32_Rela narrow = {0};
    if (!elf_entry(file, table, index, &narrow, words * sizeof(uint32_t)))
        return false;
    *entry = (Elf64_Rela){narrow.r_offset,
                          ELF64_R_INFO(ELF32_R_SYM(narrow.r_info), ELF32_R_TYPE(narrow.r_info)),
                          narrow.r_addend};
    return true;
}

Elf64_Phdr elf_segment(const ElfFile *file, size_t index) {
    const uint8_t *entry = file->bytes + file->header.e_phoff + index * file->header.e_phentsize;
    Elf64_Phdr wide;
    Elf32_Phdr p;
    if (!file->is_32_bit) {
        memcpy(&wide, entry, sizeof wide);
        return wide;
    }
    memcpy(&p, entry, sizeof p);
    return (Elf64_Phdr){p.p_type,  p.p_flags,  p.p_offset, p.p_vaddr,
                        p.p_paddr, p.p_filesz, p.p_memsz,  p.p_align};
}

ElfSymbols elf_symbols(const ElfFile *file, size_t section) {
    ElfSymbols symbols = {.table = elf_section(file, section)};
    if (symbols.table.sh_type != SHT_SYMTAB && symbols.table.sh_type != SHT_DYNSYM)
        return (ElfSymbols){0};
    symbols.names = elf_section(file, symbols.table.sh_link);
    symbols.count =
        symbols.table.sh_size / (file->is_32_bit ? sizeof(Elf32_Sym) : sizeof(Elf64_Sym));
    if (symbols.table.sh_type == SHT_SYMTAB)
        symbols.large_indices = elf_section(file, elf_find_section(file, SHT_SYMTAB_SHNDX));
    return symbols;
}

bool elf_symbol(const ElfFile *file, const ElfSymbols *symbols, size_t index, ElfSymbol *symbol) {
    Elf32_Sym s;
    if (file->is_32_bit
            ? !elf_entry(file, &symbols->table, index, &s, sizeof s)
            : !elf_entry(file, &symbols->table, index, &symbol->entry, sizeof symbol->entry))
        return false;
    if (file->is_32_bit)
        symbol->entry =
            (Elf64_Sym){s.st_name, s.st_info, s.st_other, s.st_shndx, s.st_value, s.st_size};
    symbol->name = elf_string(file, &symbols->names, symbol->entry.st_name);
    Elf64_Word section = symbol->entry.st_shndx < SHN_LORESERVE ? symbol->entry.st_shndx : 0;
    if (symbol->entry.st_shndx == SHN_XINDEX)
        elf_entry(file, &symbols->large_indices, index, &section, sizeof section);
    symbol->section = section < file->section_count ? section : 0;
    return true;
}
