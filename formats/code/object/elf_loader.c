// Loads an ELF file's sections and symbols into an image.
#include "formats/code/object/elf_loader.h"

#include "formats/code/object/layout.h"
#include "support/file.h"
#include "support/text.h"

#include <string.h>

// Where linkers put an executable, and so a fitting place for a file that may go anywhere.
enum { LIBRARY_BASE = 0x400000 };

Section *elf_loaded_section(const ElfLoader *loader, size_t index) {
    size_t position = index < loader->file.section_count ? loader->position[index] : 0;
    return position ? &loader->image->sections.items[position - 1] : NULL;
}

bool elf_symbol_address(const ElfLoader *loader, const ElfSymbol *symbol, uint64_t *address) {
    const Section *section = elf_loaded_section(loader, symbol->section);
    if (!section)
        return false;
    *address = symbol->entry.st_value +
               (loader->file.header.e_type == ET_REL ? section->address : loader->base);
    return true;
}

bool elf_admit_name(ElfLoader *loader, const char *name) {
    size_t length = strnlen(name, ELF_NAME_LIMIT + 1);
    loader->name_bytes += length;
    if (length > ELF_NAME_LIMIT)
        return FAIL(loader->error, ERROR_LIMIT, "a name is longer than the limit of %d bytes",
                    ELF_NAME_LIMIT);
    return loader->name_bytes <= FILE_SIZE_LIMIT ||
           FAIL(loader->error, ERROR_LIMIT, "the names fill more than the limit of %d MiB",
                FILE_SIZE_LIMIT >> 20);
}

static SectionKind section_kind(const Elf64_Shdr *header, const char *name, bool sealed) {
    if (header->sh_flags & SHF_WRITE) {
        // Only the loader writes to these, before the program starts.
        return sealed || starts_with(name, ".data.rel.ro") ? SECTION_CONSTANT : SECTION_WRITABLE;
    }
    return header->sh_flags & SHF_EXECINSTR ? SECTION_CODE : SECTION_CONSTANT;
}

static bool load_section(ElfLoader *loader, size_t index, const Elf64_Phdr *sealed) {
    const ElfFile *file = &loader->file;
    Elf64_Shdr header = elf_section(file, index);
    bool is_object = file->header.e_type == ET_REL;
    // An object's empty section can still hold a function's label.
    if (!(header.sh_flags & SHF_ALLOC) || (header.sh_flags & SHF_TLS) ||
        header.sh_type == SHT_NULL || (header.sh_size == 0 && !is_object))
        return true;
    const char *name = elf_section_name(file, &header);
    if (!elf_admit_name(loader, name))
        return false;
    if (header.sh_addralign & (header.sh_addralign - 1))
        return FAIL_DAMAGED(loader->error, "a section's alignment");
    Section section = {
        .name = (char *)name,
        .kind = section_kind(&header, name, header.sh_addr - sealed->p_vaddr < sealed->p_memsz),
        .address = loader->base + header.sh_addr,
        .size = header.sh_size,
        .entry_size = is_object && (header.sh_flags & SHF_MERGE) ? header.sh_entsize : 0,
        .alignment =
            is_object ? MAXIMUM(header.sh_addralign, 1) : layout_alignment_of(header.sh_addr),
    };
    if (header.sh_type != SHT_NOBITS && header.sh_size > 0)
        section.bytes = (uint8_t *)file->bytes + header.sh_offset;
    else if (section.kind == SECTION_CODE && header.sh_size > 0)
        return FAIL(loader->error, ERROR_INPUT,
                    "section %.100s holds no code, as in a file of debug information; give the "
                    "program itself",
                    name);
    loader->position[index] = loader->image->sections.count + 1;
    return is_object ? layout_add(loader->image, &section, loader->error)
                     : layout_add_fixed(loader->image, &section, loader->error);
}

static int compare_addresses(const void *a, const void *b, void *file) {
    uint64_t first = elf_section(file, *(const size_t *)a).sh_addr;
    uint64_t second = elf_section(file, *(const size_t *)b).sh_addr;
    if (first == second)
        return *(const size_t *)a < *(const size_t *)b ? -1 : 1;
    return first < second ? -1 : 1;
}

static bool load_sections(ElfLoader *loader) {
    size_t count = loader->file.section_count;
    size_t *order = calloc(count + 1, sizeof *order);
    if (!order)
        return FAIL_OUT_OF_MEMORY(loader->error);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, compare_addresses, &loader->file);
    Elf64_Phdr sealed = elf_find_segment(&loader->file, PT_GNU_RELRO);
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = order[i] == 0 || load_section(loader, order[i], &sealed);
    free(order);
    return done;
}

static bool load_symbol(ElfLoader *loader, const ElfSymbol *symbol) {
    unsigned type = ELF64_ST_TYPE(symbol->entry.st_info);
    bool is_global = ELF64_ST_BIND(symbol->entry.st_info) != STB_LOCAL;
    uint64_t address = 0;
    // An indirect function's address is that of the code that chooses it.
    if (!*symbol->name || type == STT_SECTION || type == STT_GNU_IFUNC ||
        !elf_symbol_address(loader, symbol, &address))
        return true;
    const Section *section = elf_loaded_section(loader, symbol->section);
    if (address - section->address > section->size)
        return true;
    uint64_t room = section->address + section->size - address;
    Symbol loaded = {
        .name = (char *)symbol->name,
        .address = address,
        .size = symbol->entry.st_size ? MINIMUM(symbol->entry.st_size, room) : room,
        .is_weak = ELF64_ST_BIND(symbol->entry.st_info) == STB_WEAK &&
                   loader->file.header.e_type == ET_REL,
        .is_function = section->kind == SECTION_CODE &&
                       (type == STT_FUNC || (type == STT_NOTYPE && is_global)),
    };
    return elf_admit_name(loader, symbol->name) &&
           (image_add_symbol(loader->image, &loaded) || FAIL_OUT_OF_MEMORY(loader->error));
}

static bool is_among_first(const Image *image, size_t count, const char *name) {
    Image first = *image;
    first.symbols.count = count;
    return count > 0 && image_symbol(&first, name);
}

// Globals come first, as in a linked file they hide the static symbols of the same name.
static bool load_symbols(ElfLoader *loader) {
    const ElfFile *file = &loader->file;
    size_t table = elf_find_section(file, SHT_SYMTAB);
    ElfSymbols symbols = elf_symbols(file, table ? table : elf_find_section(file, SHT_DYNSYM));
    if (symbols.count > ELF_SYMBOL_LIMIT)
        return FAIL(loader->error, ERROR_LIMIT, "more than the limit of %d symbols; split the file",
                    ELF_SYMBOL_LIMIT);
    ElfSymbol symbol;
    for (size_t i = 1; elf_symbol(file, &symbols, i, &symbol); i++)
        if (ELF64_ST_BIND(symbol.entry.st_info) != STB_LOCAL && !load_symbol(loader, &symbol))
            return false;
    size_t hiding = file->header.e_type == ET_REL ? 0 : loader->image->symbols.count;
    if (hiding > 0)
        image_sort_symbols(loader->image);
    for (size_t i = 1; elf_symbol(file, &symbols, i, &symbol); i++)
        if (ELF64_ST_BIND(symbol.entry.st_info) == STB_LOCAL &&
            !is_among_first(loader->image, hiding, symbol.name) && !load_symbol(loader, &symbol))
            return false;
    return true;
}

bool elf_load(const void *bytes, size_t size, Image *image, Error *error) {
    ElfLoader loader = {.image = image, .error = error};
    if (!elf_open(&loader.file, bytes, size, error))
        return false;
    loader.base = loader.file.header.e_type == ET_DYN ? LIBRARY_BASE : 0;
    image->fixed_addresses = loader.file.header.e_type == ET_EXEC;
    image->fixed_distances = loader.file.header.e_type != ET_REL;
    loader.position = calloc(loader.file.section_count + 1, sizeof *loader.position);
    if (!loader.position)
        return FAIL_OUT_OF_MEMORY(error);
    bool done = load_sections(&loader) && load_symbols(&loader) && elf_relocate(&loader);
    free(loader.position);
    return done;
}
