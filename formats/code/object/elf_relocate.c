// Applies an ELF file's relocations, making GOT entries and stand-ins for undefined symbols.
#include "formats/code/object/elf_loader.h"

#include "formats/code/object/layout.h"

#include <string.h>

// A field's value is the addend plus a target, minus an origin.
typedef enum { TO_SYMBOL, TO_GOT_ENTRY, TO_GOT, TO_BASE, TO_UNKNOWN } RelocationTarget;
typedef enum { FROM_ZERO, FROM_FIELD, FROM_GOT } FieldOrigin;

typedef struct {
    unsigned size;
    RelocationTarget target;
    FieldOrigin origin;
} Formula;

static const Formula formulas[] = {
    [R_X86_64_64] = {8, TO_SYMBOL, FROM_ZERO},
    [R_X86_64_32] = {4, TO_SYMBOL, FROM_ZERO},
    [R_X86_64_32S] = {4, TO_SYMBOL, FROM_ZERO},
    [R_X86_64_PC32] = {4, TO_SYMBOL, FROM_FIELD},
    [R_X86_64_PLT32] = {4, TO_SYMBOL, FROM_FIELD},
    [R_X86_64_PC64] = {8, TO_SYMBOL, FROM_FIELD},
    [R_X86_64_GOTOFF64] = {8, TO_SYMBOL, FROM_GOT},
    [R_X86_64_PLTOFF64] = {8, TO_SYMBOL, FROM_GOT},
    [R_X86_64_GOTPCREL] = {4, TO_GOT_ENTRY, FROM_FIELD},
    [R_X86_64_GOTPCRELX] = {4, TO_GOT_ENTRY, FROM_FIELD},
    [R_X86_64_REX_GOTPCRELX] = {4, TO_GOT_ENTRY, FROM_FIELD},
    [R_X86_64_GOTPCREL64] = {8, TO_GOT_ENTRY, FROM_FIELD},
    [R_X86_64_GOT32] = {4, TO_GOT_ENTRY, FROM_GOT},
    [R_X86_64_GOT64] = {8, TO_GOT_ENTRY, FROM_GOT},
    [R_X86_64_GOTPC32] = {4, TO_GOT, FROM_FIELD},
    [R_X86_64_GOTPC64] = {8, TO_GOT, FROM_FIELD},
    [R_X86_64_GLOB_DAT] = {8, TO_SYMBOL, FROM_ZERO},
    [R_X86_64_JUMP_SLOT] = {8, TO_SYMBOL, FROM_ZERO},
    [R_X86_64_RELATIVE] = {8, TO_BASE, FROM_ZERO},
    [R_X86_64_IRELATIVE] = {8, TO_UNKNOWN, FROM_ZERO},
    [R_X86_64_DTPMOD64] = {8, TO_UNKNOWN, FROM_ZERO},
    [R_X86_64_DTPOFF64] = {8, TO_UNKNOWN, FROM_ZERO},
    [R_X86_64_TPOFF64] = {8, TO_UNKNOWN, FROM_ZERO},
    [R_X86_64_TLSDESC] = {8, TO_UNKNOWN, FROM_ZERO},
    [R_X86_64_DTPOFF32] = {4, TO_UNKNOWN, FROM_ZERO},
    [R_X86_64_TPOFF32] = {4, TO_UNKNOWN, FROM_ZERO},
    [R_X86_64_TLSGD] = {4, TO_UNKNOWN, FROM_FIELD},
    [R_X86_64_TLSLD] = {4, TO_UNKNOWN, FROM_FIELD},
    [R_X86_64_GOTTPOFF] = {4, TO_UNKNOWN, FROM_FIELD},
    [R_X86_64_GOTPC32_TLSDESC] = {4, TO_UNKNOWN, FROM_FIELD},
};

typedef struct {
    ElfLoader *loader;
    size_t table; // the symbols' section
    ElfSymbols symbols;
    uint64_t *addresses; // of each symbol, once a stand-in is made for it
    size_t got;          // 1 plus its index in the image, once made; it has an entry per symbol
    uint64_t unknown;    // stands for what only the running program knows
} Relocator;

static bool store(Relocator *relocator, const Section *section, uint64_t address, uint64_t value,
                  unsigned size, bool is_pointer) {
    ElfLoader *loader = relocator->loader;
    uint64_t offset = address - (section ? section->address : 0);
    if (!section || offset > section->size || size > section->size - offset)
        return FAIL_DAMAGED(loader->error, "a relocation's place");
    if (!section->bytes)
        return true;
    if (size == 4 && (int64_t)value != (int32_t)value)
        return FAIL(loader->error, ERROR_INPUT, "an address in %.100s does not fit its 32 bits",
                    section->name);
    memcpy(section->bytes + offset, &value, size);
    return !is_pointer || ARRAY_PUSH(&loader->image->pointers, address) ||
           FAIL_OUT_OF_MEMORY(loader->error);
}

static bool find_unknown(Relocator *relocator, uint64_t *address) {
    ElfLoader *loader = relocator->loader;
    bool found = relocator->unknown ||
                 layout_add_external(loader->image, "a thread-local or indirect symbol",
                                     &relocator->unknown, loader->error);
    *address = relocator->unknown;
    return found;
}

static bool find_symbol(Relocator *relocator, size_t index, uint64_t *address, bool *is_number) {
    ElfLoader *loader = relocator->loader;
    ElfSymbol symbol;
    if (!elf_symbol(&loader->file, &relocator->symbols, index, &symbol))
        return FAIL_DAMAGED(loader->error, "a relocation's symbol");
    *is_number = index == 0 || symbol.entry.st_shndx == SHN_ABS;
    *address = symbol.entry.st_value;
    if (*is_number)
        return true;
    if (ELF64_ST_TYPE(symbol.entry.st_info) == STT_GNU_IFUNC)
        return find_unknown(relocator, address);
    if (elf_symbol_address(loader, &symbol, address))
        return true;
    Elf64_Shdr home = elf_section(&loader->file, symbol.section);
    const char *name = *symbol.name ? symbol.name : elf_section_name(&loader->file, &home);
    bool found =
        relocator->addresses[index] ||
        (elf_admit_name(loader, name) &&
         layout_add_external(loader->image, name, &relocator->addresses[index], loader->error));
    *address = relocator->addresses[index];
    return found;
}

static const Section *find_got(Relocator *relocator) {
    Image *image = relocator->loader->image;
    if (!relocator->got) {
        Section got = {.name = ".got", .kind = SECTION_CONSTANT, .alignment = sizeof(uint64_t)};
        got.size = (relocator->symbols.count + 1) * sizeof(uint64_t);
        got.bytes = calloc(got.size, 1);
        bool added = got.bytes ? layout_add(image, &got, relocator->loader->error)
                               : FAIL_OUT_OF_MEMORY(relocator->loader->error);
        free(got.bytes);
        if (!added)
            return NULL;
        relocator->got = image->sections.count;
    }
    return &image->sections.items[relocator->got - 1];
}

static bool find_target(Relocator *relocator, RelocationTarget target, size_t symbol,
                        uint64_t *address, bool *is_number) {
    *address = relocator->loader->base;
    if (target == TO_BASE)
        return true;
    if (target == TO_UNKNOWN)
        return find_unknown(relocator, address);
    if (target != TO_GOT && !find_symbol(relocator, symbol, address, is_number))
        return false;
    if (target == TO_SYMBOL)
        return true;
    const Section *got = find_got(relocator);
    if (!got)
        return false;
    uint64_t value = *address;
    *address = got->address + (target == TO_GOT ? 0 : symbol * sizeof value);
    return target == TO_GOT || store(relocator, got, *address, value, sizeof value, !*is_number);
}

static bool apply(Relocator *relocator, const Elf64_Rela *relocation, size_t section_index) {
    ElfLoader *loader = relocator->loader;
    uint64_t type = ELF64_R_TYPE(relocation->r_info);
    bool is_object = loader->file.header.e_type == ET_REL;
    uint64_t field =
        relocation->r_offset +
        (is_object ? elf_loaded_section(loader, section_index)->address : loader->base);
    const Section *section = is_object ? elf_loaded_section(loader, section_index)
                                       : image_section_at(loader->image, field);
    if (type == R_X86_64_NONE || type == R_X86_64_TLSDESC_CALL || (!section && !is_object))
        return true;
    if (!section)
        return FAIL_DAMAGED(loader->error, "a relocation's place");
    size_t position = (size_t)(section - loader->image->sections.items);
    Formula formula = type < LENGTH(formulas) ? formulas[type] : (Formula){0};
    if (formula.size == 0 || !section->bytes) {
        if (section->kind == SECTION_CODE)
            return FAIL(loader->error, ERROR_INPUT,
                        "%.100s has a relocation of type %u, which is not modelled; link the file "
                        "first",
                        section->name, (unsigned)type);
        // Its content is settled at run time, as by a copy relocation.
        if (section->kind == SECTION_CONSTANT)
            loader->image->sections.items[position].kind = SECTION_WRITABLE;
        return true;
    }
    loader->image->fixed_distances |= formula.origin == FROM_GOT;
    uint64_t value = 0;
    uint64_t origin = formula.origin == FROM_FIELD ? field : 0;
    bool is_number = false;
    if ((formula.origin == FROM_GOT && !find_target(relocator, TO_GOT, 0, &origin, &is_number)) ||
        !find_target(relocator, formula.target, ELF64_R_SYM(relocation->r_info), &value,
                     &is_number))
        return false;
    if (type != R_X86_64_IRELATIVE)
        value += (uint64_t)relocation->r_addend;
    return store(relocator, &loader->image->sections.items[position], field, value - origin,
                 formula.size, formula.origin == FROM_ZERO && !is_number);
}

static bool apply_table(Relocator *relocator, const Elf64_Shdr *table) {
    ElfLoader *loader = relocator->loader;
    if (loader->file.header.e_type == ET_REL ? !elf_loaded_section(loader, table->sh_info)
                                             : !(table->sh_flags & SHF_ALLOC))
        return true;
    if (table->sh_type != SHT_RELA)
        return FAIL(loader->error, ERROR_INPUT,
                    "the relocations are not in the RELA format; build without packing them");
    if (relocator->symbols.count > 0 && table->sh_link != relocator->table && table->sh_link != 0)
        return FAIL_DAMAGED(loader->error, "a relocation's symbol table");
    Elf64_Rela relocation;
    for (size_t i = 0; elf_entry(&loader->file, table, i, &relocation, sizeof relocation); i++)
        if (!apply(relocator, &relocation, table->sh_info))
            return false;
    return true;
}

static bool rebase(Relocator *relocator, uint64_t address) {
    const Section *section = image_section_at(relocator->loader->image, address);
    uint64_t value = 0;
    if (!section || !section->bytes || address - section->address + sizeof value > section->size)
        return true;
    memcpy(&value, section->bytes + (address - section->address), sizeof value);
    return store(relocator, section, address, value + relocator->loader->base, sizeof value, true);
}

// An even word is an address to rebase, and an odd one a bitmap of the 63 words that follow.
static bool apply_packed_table(Relocator *relocator, const Elf64_Shdr *table) {
    uint64_t word = 0;
    uint64_t next = 0;
    for (size_t i = 0; elf_entry(&relocator->loader->file, table, i, &word, sizeof word); i++) {
        bool is_bitmap = word & 1;
        next = is_bitmap ? next : relocator->loader->base + word;
        for (unsigned bit = 1; bit <= (is_bitmap ? 63 : 1); bit++, next += sizeof word)
            if ((!is_bitmap || (word >> bit & 1)) && !rebase(relocator, next))
                return false;
    }
    return true;
}

static int compare_words(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

bool elf_relocate(ElfLoader *loader) {
    enum { SECTION_RELR = 19, SECTION_CREL = 0x40000014 }; // newer than some <elf.h>
    const ElfFile *file = &loader->file;
    Relocator relocator = {.loader = loader};
    relocator.table =
        elf_find_section(file, file->header.e_type == ET_REL ? SHT_SYMTAB : SHT_DYNSYM);
    relocator.symbols = elf_symbols(file, relocator.table);
    relocator.addresses = calloc(relocator.symbols.count + 1, sizeof *relocator.addresses);
    bool done = relocator.addresses || FAIL_OUT_OF_MEMORY(loader->error);
    for (size_t i = 1; done && i < file->section_count; i++) {
        Elf64_Shdr table = elf_section(file, i);
        if (table.sh_type == SECTION_RELR)
            done = apply_packed_table(&relocator, &table);
        else if (table.sh_type == SHT_RELA || table.sh_type == SHT_REL ||
                 table.sh_type == SECTION_CREL)
            done = apply_table(&relocator, &table);
    }
    free(relocator.addresses);
    Image *image = loader->image;
    if (done && image->pointers.count > 0)
        qsort(image->pointers.items, image->pointers.count, sizeof(uint64_t), compare_words);
    return done;
}
