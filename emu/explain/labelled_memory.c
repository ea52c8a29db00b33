// Memory for a run on labels: each byte that the code did not write is a variable of its own.
#include "emu/explain/labelled_memory.h"

#include <inttypes.h>
#include <stdio.h>

enum { FIRST_VARIABLE = 0x100000, INDEXED_LOAD = 1, STACK_REACH = 1 << 30 };

static bool locate(const Terms *terms, Term address, LabelledAddress *location) {
    TermNode node = term_node(terms, address);
    uint64_t constant;
    if (term_value(terms, address, &constant))
        address = NO_TERM;
    else if (node.kind == TERM_ADD && term_value(terms, node.argument[1], &constant))
        address = node.argument[0];
    else if (node.kind == TERM_ADD && term_value(terms, node.argument[0], &constant))
        address = node.argument[1];
    else
        constant = 0;
    *location = (LabelledAddress){address, (int64_t)constant};
    if (location->offset > INT64_MAX - 2 * LINE_BYTES)
        return false;
    if (!address)
        return true;
    node = term_node(terms, address);
    return node.kind == TERM_VARIABLE && node.value - JUNK_GENERAL < GENERAL_REGISTERS;
}

void location_name(const LabelledMemory *memory, LabelledAddress location,
                   char name[FLOW_NAME_SIZE]) {
    uint64_t offset = (uint64_t)location.offset;
    const Section *section = location.base ? NULL : image_section_at(memory->image, offset);
    const char *base = "0";
    if (location.base) {
        uint64_t number = term_node(memory->terms, location.base).value - JUNK_GENERAL;
        base = ZydisRegisterGetString((ZydisRegister)(ZYDIS_REGISTER_RAX + number));
    } else if (section) {
        base = section->kind == SECTION_CODE || section->kind == SECTION_CONSTANT ? "pool" : "data";
        offset = (uint64_t)location.offset - section->address;
    } else if (offset - LABELLED_STACK_POINTER + STACK_REACH < 2 * (uint64_t)STACK_REACH) {
        base = "rsp";
        offset -= LABELLED_STACK_POINTER;
    }
    (void)snprintf(name, FLOW_NAME_SIZE, offset ? "[%s%+" PRId64 "]" : "[%s]", base,
                   (int64_t)offset);
}

static Term initial_byte(LabelledMemory *memory, LabelledAddress start, unsigned index) {
    uint64_t address = (uint64_t)start.offset + index;
    const Section *section = start.base ? NULL : image_section_at(memory->image, address);
    if (section && (section->kind == SECTION_CONSTANT || section->kind == SECTION_CODE))
        return term_constant(memory->terms, 8,
                             section->bytes ? section->bytes[address - section->address] : 0);
    return term_variable(memory->terms, 8,
                         FIRST_VARIABLE + memory->lines.count * LINE_BYTES + index);
}

// NULL when memory runs out.
static MemoryLine *line_at(LabelledMemory *memory, LabelledAddress location, unsigned *index) {
    *index = (uint64_t)location.offset % LINE_BYTES;
    location.offset -= *index;
    for (size_t i = 0; i < memory->lines.count; i++) {
        MemoryLine *line = &memory->lines.items[i];
        if (line->start.base == location.base && line->start.offset == location.offset)
            return line;
    }
    MemoryLine line = {.start = location};
    for (unsigned i = 0; i < LINE_BYTES; i++)
        line.byte[i] = initial_byte(memory, location, i);
    return ARRAY_PUSH(&memory->lines, line) ? &memory->lines.items[memory->lines.count - 1] : NULL;
}

static bool load(void *context, const Access *access, Term *bytes, Error *error) {
    LabelledMemory *memory = context;
    Terms *terms = memory->terms;
    LabelledAddress location;
    bool located = locate(terms, access->address, &location);
    memory->loaded = (MemoryValue){"[?]", {.size = access->size}};
    if (located)
        location_name(memory, location, memory->loaded.name);
    for (unsigned i = 0, index; i < access->size; i++) {
        if (located) {
            const MemoryLine *line =
                line_at(memory, (LabelledAddress){location.base, location.offset + i}, &index);
            if (!line)
                return FAIL_OUT_OF_MEMORY(error);
            bytes[i] = line->byte[index];
        } else {
            bytes[i] = term_apply(terms, 8, INDEXED_LOAD, term_fresh(terms, 8), NO_TERM, NO_TERM);
        }
        memory->loaded.bytes.byte[i] = bytes[i];
    }
    return true;
}

static bool store(void *context, const Access *access, const Term *bytes, Error *error) {
    LabelledMemory *memory = context;
    LabelledAddress location;
    if (!locate(memory->terms, access->address, &location))
        return FAIL(error, ERROR_UNSUPPORTED,
                    "the address of this store is not a register plus a constant; give its other "
                    "registers with --set");
    memory->stored.bytes.size = access->size;
    location_name(memory, location, memory->stored.name);
    for (unsigned i = 0, index; i < access->size; i++) {
        MemoryLine *line =
            line_at(memory, (LabelledAddress){location.base, location.offset + i}, &index);
        if (!line)
            return FAIL_OUT_OF_MEMORY(error);
        line->byte[index] = access->enabled ? term_ite(memory->terms, access->enabled[i], bytes[i],
                                                       line->byte[index])
                                            : bytes[i];
        line->written |= (uint64_t)1 << index;
        memory->stored.bytes.byte[i] = line->byte[index];
    }
    return true;
}

Memory labelled_memory(LabelledMemory *memory) {
    return (Memory){memory, load, store};
}

bool labelled_memory_find(const LabelledMemory *memory, uint64_t variable,
                          LabelledAddress *location) {
    uint64_t number = variable - FIRST_VARIABLE;
    if (number >= memory->lines.count * LINE_BYTES)
        return false;
    *location = memory->lines.items[number / LINE_BYTES].start;
    location->offset += (int64_t)(number % LINE_BYTES);
    return true;
}
