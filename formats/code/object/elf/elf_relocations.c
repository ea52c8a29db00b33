// Reads an ELF file's tables of relocations.
#include "formats/code/object/elf/elf.h"

#include <string.h>

// No type that is known changes more.
enum { UNKNOWN_FIELD_SIZE = 16, LAZY_WORDS = 3 };

// False if the address is in no loaded section, so that no function can see the field.
static bool locate(const ElfReader *reader, uint64_t address, ObjectRelocation *relocation) {
    const ObjectSection *sections = reader->object->sections.items;
    size_t end = reader->loaded.count;
    address += reader->base;
    for (size_t low = 0; low < end;) {
        size_t middle = low + (end - low) / 2;
        if (sections[reader->loaded.items[middle]].address <= address)
            low = middle + 1;
        else
            end = middle;
    }
    if (end == 0)
        return false;
    relocation->section = reader->loaded.items[end - 1];
    relocation->offset = address - sections[relocation->section].address;
    return relocation->offset < sections[relocation->section].size;
}

// The function that an address chooses has the name of the indirect symbol there. Of several, the
// shortest is the one that programs use.
static void name_choice(const ElfReader *reader, ObjectRelocation *relocation) {
    const Object *object = reader->object;
    const ObjectSymbol *best = NULL;
    for (size_t i = 0; i < MINIMUM(reader->indirect.count, ELF_INDIRECT_LIMIT); i++) {
        const ObjectSymbol *symbol = &object->symbols.items[reader->indirect.items[i]];
        if (object->sections.items[symbol->section].address + symbol->value ==
                reader->base + (uint64_t)relocation->addend &&
            (!best || strlen(symbol->name) < strlen(best->name)))
            best = symbol;
    }
    relocation->addend = 0;
    if (best)
        relocation->symbol = (uint32_t)(best - object->symbols.items);
    else
        relocation->refusal = "an indirect function";
}

// i386 code without a base register names a slot by its address.
static bool lacks_base(const Object *object, const ObjectRelocation *relocation) {
    enum { MOD_AND_RM = 0xC7, DISPLACEMENT_ONLY = 0x05 };
    const ObjectSection *section = &object->sections.items[relocation->section];
    return section->kind == SECTION_CODE && section->bytes && relocation->offset > 0 &&
           relocation->offset <= section->size &&
           (section->bytes[relocation->offset - 1] & MOD_AND_RM) == DISPLACEMENT_ONLY;
}

static bool add_typed(ElfReader *reader, uint64_t number, bool has_addend,
                      ObjectRelocation relocation) {
    Object *object = reader->object;
    bool is_i386 = reader->file.is_32_bit;
    RelocationType type = elf_relocation_type(is_i386, number);
    if (type.referent == REFERS_NOTHING || object->sections.items[relocation.section].refusal)
        return true;
    bool is_loaders = type.referent >= REFERS_BOUND && type.referent <= REFERS_COPY;
    if (object->is_linked ? type.referent == REFERS_SLOT || type.origin == FROM_SYMBOL ||
                                type.referent == REFERS_GOT
                          : is_loaders)
        type.referent = REFERS_UNKNOWN;
    elf_follow_type(&type, &relocation);
    relocation.is_dynamic |= object->is_linked;
    relocation.origin_symbol = reader->got_symbol;
    bool has_symbol = relocation.symbol < reader->symbol_count;
    if (!has_addend && type.referent != REFERS_BOUND)
        object_field(object, &relocation, &relocation.addend);
    switch (type.referent) {
    case REFERS_UNKNOWN:
        relocation.size = type.size ? type.size : UNKNOWN_FIELD_SIZE;
        relocation.refusal =
            object_text(object, reader->error, "a relocation of type %u", (unsigned)number);
        return relocation.refusal && object_add_relocation(object, relocation, reader->error);
    case REFERS_THREAD:
        relocation.refusal = "a thread-local variable";
        return object_add_relocation(object, relocation, reader->error);
    case REFERS_BASE:
        relocation.target = TO_ADDRESS;
        relocation.addend = (int64_t)((uint64_t)relocation.addend + reader->base);
        return object_add_relocation(object, relocation, reader->error);
    case REFERS_CHOICE:
        name_choice(reader, &relocation);
        return object_add_relocation(object, relocation, reader->error);
    case REFERS_COPY:
        relocation.size = has_symbol ? object->symbols.items[relocation.symbol].size : 0;
        relocation.refusal = "data that is copied from a library at load time";
        break;
    case REFERS_GOT:
        relocation.symbol = reader->got_symbol;
        break;
    case REFERS_SLOT:
        relocation.origin = is_i386 && lacks_base(object, &relocation) ? FROM_ZERO : type.origin;
        break;
    default:
        break;
    }
    return has_symbol ? object_add_relocation(object, relocation, reader->error)
                      : FAIL_DAMAGED(reader->error, "ELF", "a relocation's symbol");
}

static bool read_table(ElfReader *reader, const Elf64_Shdr *table) {
    bool is_linked = reader->object->is_linked;
    if (!is_linked && table->sh_info >= reader->file.section_count)
        return FAIL_DAMAGED(reader->error, "ELF", "a relocation's section");
    uint32_t section = is_linked ? 0 : reader->position[table->sh_info];
    if (!is_linked && reader->object->sections.items[section].refusal)
        return true;
    if (reader->symbol_count > 0 && table->sh_link != reader->symbol_table && table->sh_link != 0)
        return FAIL_DAMAGED(reader->error, "ELF", "a relocation's symbol table");
    Elf64_Rela entry;
    for (size_t i = 0; elf_relocation(&reader->file, table, i, &entry); i++) {
        ObjectRelocation relocation = {.section = section,
                                       .offset = entry.r_offset,
                                       .symbol = (uint32_t)ELF64_R_SYM(entry.r_info),
                                       .addend = entry.r_addend};
        if ((!is_linked || locate(reader, entry.r_offset, &relocation)) &&
            !add_typed(reader, ELF64_R_TYPE(entry.r_info), table->sh_type == SHT_RELA, relocation))
            return false;
    }
    return true;
}

// An even word is an address to rebase, and an odd one a bitmap of the words that follow.
static bool read_packed_table(ElfReader *reader, const Elf64_Shdr *table) {
    _Static_assert(R_X86_64_RELATIVE == R_386_RELATIVE, "one number serves both");
    unsigned bits = reader->object->target.bits;
    uint64_t word = 0, next = 0;
    for (size_t i = 0; elf_word(&reader->file, table, i, &word); i++) {
        bool is_bitmap = word & 1;
        next = is_bitmap ? next : word;
        for (unsigned bit = 1; bit < (is_bitmap ? bits : 2); bit++, next += bits / 8) {
            ObjectRelocation relocation = {0};
            if ((!is_bitmap || (word >> bit & 1)) && locate(reader, next, &relocation) &&
                !add_typed(reader, R_X86_64_RELATIVE, false, relocation))
                return false;
        }
    }
    return true;
}

// The loader keeps its own pointers in the GOT's first words.
static bool reserve_lazy_words(ElfReader *reader) {
    ObjectRelocation reserved = {.refusal = "the loader's words in the GOT",
                                 .size = LAZY_WORDS * reader->object->target.bits / 8};
    return !reader->dynamic.lazy_slots || !locate(reader, reader->dynamic.lazy_slots, &reserved) ||
           object_add_relocation(reader->object, reserved, reader->error);
}

static bool index_linked(ElfReader *reader) {
    const Object *object = reader->object;
    bool added = true;
    for (uint32_t i = 0; i < object->sections.count; i++)
        if (object->sections.items[i].address && object->sections.items[i].size > 0)
            added &= ARRAY_PUSH(&reader->loaded, i);
    for (uint32_t i = 0; i < object->symbols.count; i++)
        if (object->symbols.items[i].is_indirect &&
            object->symbols.items[i].place == SYMBOL_IN_SECTION)
            added &= ARRAY_PUSH(&reader->indirect, i);
    return added || FAIL_OUT_OF_MEMORY(reader->error);
}

// A table of another type that is about a section, as LLVM's compact relocations are.
static bool may_relocate(const Elf64_Shdr *table) {
    return table->sh_type == SECTION_TYPE_CREL || table->sh_type == SECTION_TYPE_RELR ||
           (table->sh_flags & SHF_INFO_LINK);
}

bool elf_read_relocations(ElfReader *reader) {
    const ElfFile *file = &reader->file;
    Object *object = reader->object;
    bool done = !object->is_linked || (index_linked(reader) && reserve_lazy_words(reader));
    for (size_t i = 1; done && i < file->section_count; i++) {
        Elf64_Shdr table = elf_section(file, i);
        // What --emit-relocs keeps in a linked file has been applied.
        if (object->is_linked && !(table.sh_flags & SHF_ALLOC))
            continue;
        if (table.sh_type == SHT_RELA || table.sh_type == SHT_REL)
            done = read_table(reader, &table);
        else if (table.sh_type == SECTION_TYPE_RELR && object->is_linked)
            done = read_packed_table(reader, &table);
        else if (!object->is_linked && may_relocate(&table) && table.sh_info < file->section_count)
            object->sections.items[reader->position[table.sh_info]].refusal =
                "packed or unknown relocations of";
    }
    return done;
}
