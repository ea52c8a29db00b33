// Translates i386 Mach-O relocations, whose fields hold addresses as the file has them, and the
// pointers that the loader fills.
#include "formats/code/object/mach_o/mach_o.h"

#include <string.h>

enum { I386_PLAIN, I386_PAIR, I386_DIFFERENCE, I386_LOCAL_DIFFERENCE = 4, I386_THREAD_LOCAL };

#define IS_SCATTERED 0x80000000U
#define NAMES_NO_SYMBOL 0xC0000000U // of a pointer, which then has a relocation or is a number

typedef struct {
    uint32_t offset;
    uint32_t target; // an address if it is scattered; else a symbol's index, or a section's from 1
    unsigned size, type;
    bool is_scattered, is_relative, names_symbol;
} I386Relocation;

static I386Relocation entry_at(const MachOReader *reader, const MachOSection *section,
                               size_t index) {
    uint32_t word[2];
    memcpy(word, reader->bytes + section->relocation_offset + index * sizeof word, sizeof word);
    if (word[0] & IS_SCATTERED)
        return (I386Relocation){word[0] & 0xFFFFFF, word[1], 1U << (word[0] >> 28 & 3),
                                word[0] >> 24 & 15, true,    .is_relative = word[0] >> 30 & 1};
    return (I386Relocation){word[0], word[1] & 0xFFFFFF, 1U << (word[1] >> 25 & 3), word[1] >> 28,
                            false,   word[1] >> 24 & 1,  word[1] >> 27 & 1};
}

// A scattered entry names a label by its address, since the field may point past its piece.
static bool add_label(MachOReader *reader, uint32_t address, uint32_t *symbol) {
    for (size_t pass = 0; pass < 2; pass++) { // the second takes a section's end too
        for (uint32_t i = 0; i < reader->sections.count; i++) {
            const MachOSection *home = &reader->sections.items[i];
            if (address - home->address >= home->size + pass)
                continue;
            *symbol = (uint32_t)reader->object->symbols.count;
            return object_add_symbol(reader->object,
                                     (ObjectSymbol){.name = "",
                                                    .place = SYMBOL_IN_SECTION,
                                                    .section = i,
                                                    .value = address - home->address,
                                                    .is_inner = true},
                                     reader->error);
        }
    }
    return FAIL_DAMAGED(reader->error, "Mach-O", "a relocation's symbol");
}

// Also gives the address that the field has for the target.
static bool find_target(MachOReader *reader, I386Relocation entry, uint32_t *symbol,
                        uint64_t *start) {
    *start = entry.target;
    return entry.is_scattered
               ? add_label(reader, entry.target, symbol)
               : mach_o_find_symbol(reader, entry.target, entry.names_symbol, symbol, start);
}

static bool is_modelled(I386Relocation entry, const I386Relocation *origin) {
    if (origin)
        return entry.size == 4 && entry.is_scattered && !entry.is_relative &&
               origin->is_scattered && origin->type == I386_PAIR;
    return entry.size == 4 && entry.type == I386_PLAIN &&
           (entry.is_scattered || entry.names_symbol || entry.target > 0);
}

static bool translate(MachOReader *reader, uint32_t section, I386Relocation entry,
                      const I386Relocation *origin) {
    ObjectRelocation relocation = {.section = section,
                                   .offset = entry.offset,
                                   .size = entry.size,
                                   .origin = origin              ? FROM_SYMBOL
                                             : entry.is_relative ? FROM_FIELD
                                                                 : FROM_ZERO};
    if (!object_field(reader->object, &relocation, &relocation.addend))
        return FAIL_DAMAGED(reader->error, "Mach-O", "a relocation's place");
    if (!is_modelled(entry, origin)) {
        relocation.refusal = entry.type == I386_THREAD_LOCAL ? "a thread-local variable"
                                                             : "an unknown kind of relocation";
        return object_add_relocation(reader->object, relocation, reader->error);
    }
    uint64_t start;
    if (!find_target(reader, entry, &relocation.symbol, &start) ||
        (origin && !add_label(reader, origin->target, &relocation.origin_symbol)))
        return false;
    uint64_t from = origin              ? origin->target
                    : entry.is_relative ? reader->sections.items[section].address + entry.offset
                                        : 0;
    relocation.addend = (int32_t)((uint64_t)relocation.addend + from - start);
    relocation.bias = entry.is_relative ? 4 : 0;
    return object_add_relocation(reader->object, relocation, reader->error);
}

static bool bind_pointers(MachOReader *reader, uint32_t section) {
    const MachOSection *header = &reader->sections.items[section];
    for (uint64_t i = 0; i < header->size / 4; i++) {
        uint64_t index = header->reserved[0] + i;
        uint32_t symbol;
        if (index >= reader->indirect_count ||
            !table_fits(reader->size, reader->indirect_offset, reader->indirect_count, 4))
            return FAIL_DAMAGED(reader->error, "Mach-O", "its indirect symbols");
        memcpy(&symbol, reader->bytes + reader->indirect_offset + 4 * index, sizeof symbol);
        ObjectRelocation relocation = {.section = section, .offset = 4 * i, .size = 4};
        if (!(symbol & NAMES_NO_SYMBOL) &&
            !(mach_o_find_symbol(reader, symbol, true, &relocation.symbol, &(uint64_t){0}) &&
              object_add_relocation(reader->object, relocation, reader->error)))
            return false;
    }
    return true;
}

bool mach_o_read_i386_relocations(MachOReader *reader, uint32_t section) {
    const MachOSection *header = &reader->sections.items[section];
    for (size_t i = 0; i < header->relocation_count; i++) {
        I386Relocation entry = entry_at(reader, header, i), origin = {0};
        bool is_pair = (entry.type == I386_DIFFERENCE || entry.type == I386_LOCAL_DIFFERENCE) &&
                       i + 1 < header->relocation_count;
        if (is_pair)
            origin = entry_at(reader, header, ++i);
        if (!translate(reader, section, entry, is_pair ? &origin : NULL))
            return false;
    }
    return (header->flags & 0xFF) != MACH_O_POINTERS || bind_pointers(reader, section);
}
