// Translates x86-64 Mach-O relocations, whose addends are in their fields.
#include "formats/code/object/mach_o/mach_o.h"

#include <string.h>

enum {
    MACH_O_UNSIGNED,
    MACH_O_SIGNED,
    MACH_O_BRANCH,
    MACH_O_GOT_LOAD,
    MACH_O_GOT,
    MACH_O_SUBTRACTOR, // names the origin of the unsigned one that follows
    MACH_O_SIGNED_1,   // these three have an immediate of so many bytes after the field
    MACH_O_SIGNED_2,
    MACH_O_SIGNED_4,
    MACH_O_THREAD_LOCAL,
};

typedef struct {
    uint32_t offset, symbol; // a symbol's index, or a section's from 1
    unsigned size, type;
    bool is_relative, names_symbol;
} MachORelocation;

static MachORelocation entry_at(const MachOReader *reader, const MachOSection *section,
                                size_t index) {
    uint32_t word[2];
    memcpy(word, reader->bytes + section->relocation_offset + index * sizeof word, sizeof word);
    return (MachORelocation){.offset = word[0],
                             .symbol = word[1] & 0xFFFFFF,
                             .is_relative = word[1] >> 24 & 1,
                             .size = 1U << (word[1] >> 25 & 3),
                             .names_symbol = word[1] >> 27 & 1,
                             .type = word[1] >> 28};
}

bool mach_o_find_symbol(const MachOReader *reader, uint32_t index, bool names_symbol,
                        uint32_t *symbol, uint64_t *start) {
    uint32_t section = index - 1;
    if (names_symbol ? index >= reader->symbol_count : section >= reader->sections.count)
        return FAIL_DAMAGED(reader->error, "Mach-O", "a relocation's symbol");
    *symbol = names_symbol ? index : reader->symbol_count + section;
    *start = names_symbol ? 0 : reader->sections.items[section].address;
    return true;
}

static bool is_modelled(MachORelocation entry, const MachORelocation *origin) {
    if (origin)
        return entry.type == MACH_O_UNSIGNED && !entry.is_relative && entry.size >= 4 &&
               origin->offset == entry.offset && origin->size == entry.size &&
               !origin->is_relative && origin->names_symbol;
    if (entry.type == MACH_O_UNSIGNED)
        return !entry.is_relative && entry.size >= 4;
    bool needs_symbol = entry.type == MACH_O_GOT || entry.type == MACH_O_GOT_LOAD;
    return entry.type <= MACH_O_SIGNED_4 && entry.type != MACH_O_SUBTRACTOR && entry.is_relative &&
           entry.size == 4 && (entry.names_symbol || !needs_symbol);
}

static bool translate(MachOReader *reader, uint32_t section, MachORelocation entry,
                      const MachORelocation *origin) {
    ObjectRelocation relocation = {.section = section,
                                   .offset = entry.offset,
                                   .size = entry.size,
                                   .origin = entry.is_relative ? FROM_FIELD : FROM_ZERO};
    if (!object_field(reader->object, &relocation, &relocation.addend) ||
        (origin && origin->offset != entry.offset))
        return FAIL_DAMAGED(reader->error, "Mach-O", "a relocation's place");
    if (!is_modelled(entry, origin)) {
        relocation.refusal = entry.type == MACH_O_THREAD_LOCAL ? "a thread-local variable"
                                                               : "an unknown kind of relocation";
        return object_add_relocation(reader->object, relocation, reader->error);
    }
    uint64_t start, addend = (uint64_t)relocation.addend;
    if (!mach_o_find_symbol(reader, entry.symbol, entry.names_symbol, &relocation.symbol, &start) ||
        (origin && !mach_o_find_symbol(reader, origin->symbol, true, &relocation.origin_symbol,
                                       &(uint64_t){0})))
        return false;
    addend -= start;
    if (origin)
        relocation.origin = FROM_SYMBOL;
    if (entry.type == MACH_O_GOT || entry.type == MACH_O_GOT_LOAD)
        relocation.target = TO_SLOT;
    if (entry.is_relative) {
        relocation.bias =
            4 + (entry.type >= MACH_O_SIGNED_1 ? 1U << (entry.type - MACH_O_SIGNED_1) : 0);
        addend += entry.names_symbol ? (uint64_t)-4
                                     : reader->sections.items[section].address + entry.offset;
    }
    relocation.addend = (int64_t)addend;
    return object_add_relocation(reader->object, relocation, reader->error);
}

bool mach_o_read_relocations(MachOReader *reader, uint32_t section) {
    const MachOSection *header = &reader->sections.items[section];
    if (!table_fits(reader->size, header->relocation_offset, header->relocation_count, 8))
        return FAIL_DAMAGED(reader->error, "Mach-O", "its relocations");
    if (reader->is_32_bit)
        return mach_o_read_i386_relocations(reader, section);
    for (size_t i = 0; i < header->relocation_count; i++) {
        MachORelocation first = entry_at(reader, header, i);
        bool is_pair = first.type == MACH_O_SUBTRACTOR && i + 1 < header->relocation_count;
        if (!translate(reader, section, is_pair ? entry_at(reader, header, ++i) : first,
                       is_pair ? &first : NULL))
            return false;
    }
    return true;
}
