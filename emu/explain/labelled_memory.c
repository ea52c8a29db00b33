// Memory for a run on labels: each byte that the code did not write is a variable of its own.
#include "emu/explain/labelled_memory.h"

#include "semantics/term/linear.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_VARIABLE = 0x100000, INDEXED_LOAD = 1, STACK_REACH = 1 << 30 };
enum { SLOT_REACH = 4096, SLOT_VARIABLE = FIRST_VARIABLE - SLOT_REACH };
enum { MAX_REGISTERS = 4, MAX_SCALE = 4096 };

// The register that an atom is, or is the lower half of.
static ZydisRegister register_of(const Terms *terms, Term atom) {
    TermNode node = term_node(terms, atom);
    bool is_half = node.kind == TERM_EXTRACT && node.value == 0 && node.width == 32;
    if (is_half)
        node = term_node(terms, node.argument[0]);
    if (node.kind != TERM_VARIABLE || node.value - JUNK_GENERAL >= GENERAL_REGISTERS)
        return ZYDIS_REGISTER_NONE;
    return (ZydisRegister)((is_half ? ZYDIS_REGISTER_EAX : ZYDIS_REGISTER_RAX) + node.value -
                           JUNK_GENERAL);
}

// How far above the stack pointer the argument lies that an atom stands for; else 0.
static int64_t slot_of(const Terms *terms, Term atom) {
    TermNode node = term_node(terms, atom);
    return node.kind == TERM_VARIABLE && node.value - SLOT_VARIABLE < SLOT_REACH
               ? (int64_t)(node.value - SLOT_VARIABLE)
               : 0;
}

// 32-bit code takes its pointers from the stack. Puts one atom in the place of the bytes of one.
static bool join_slot(const LabelledMemory *memory, Linear *form, Addend first) {
    Terms *terms = memory->terms;
    TermNode node = term_node(terms, first.atom);
    LabelledAddress at;
    if (node.kind != TERM_VARIABLE || !labelled_memory_find(memory, node.value, &at) || at.base)
        return false;
    uint64_t slot = (uint64_t)at.offset - labelled_stack_pointer(memory->image);
    if (slot >= SLOT_REACH || slot % 4)
        return false;
    Linear part;
    bool fits = true;
    for (unsigned i = 0; i < 4; i++) {
        linear_of(terms, term_zero_extend(terms, term_variable(terms, 8, node.value + i), 32),
                  &part);
        fits = fits && linear_add(form, &part, -((uint64_t)first.coefficient << 8 * i));
    }
    linear_of(terms, term_variable(terms, 32, SLOT_VARIABLE + slot), &part);
    return fits && linear_add(form, &part, (uint64_t)first.coefficient);
}

static void address_form(const LabelledMemory *memory, Term address, Linear *form) {
    bool is_narrow = memory->image->target.bits == 32;
    linear_of(memory->terms, is_narrow ? term_extract(memory->terms, address, 0, 32) : address,
              form);
    for (unsigned i = 0; is_narrow && i < form->count;)
        i = join_slot(memory, form, form->addend[i]) ? 0 : i + 1;
}

static bool locate(const LabelledMemory *memory, Term address, LabelledAddress *location) {
    Terms *terms = memory->terms;
    Linear form;
    address_form(memory, address, &form);
    *location = (LabelledAddress){NO_TERM, form.constant};
    for (unsigned i = 0; i < form.count; i++)
        if ((!register_of(terms, form.addend[i].atom) &&
             !slot_of(memory->terms, form.addend[i].atom)) ||
            form.addend[i].coefficient < -MAX_SCALE || form.addend[i].coefficient > MAX_SCALE)
            return false;
    if (form.count > MAX_REGISTERS || form.constant > INT64_MAX - 2 * LINE_BYTES)
        return false;
    form.constant = 0;
    if (form.count > 0)
        location->base = linear_term(terms, &form);
    return true;
}

// Pointers come first. The first arguments are in rdi, rsi, rdx and rcx, whose numbers descend.
static int compare_addends(const void *a, const void *b, void *terms) {
    const Addend *left = a, *right = b;
    if ((left->coefficient == 1) != (right->coefficient == 1))
        return left->coefficient == 1 ? -1 : 1;
    ZydisRegister first = register_of(terms, left->atom), second = register_of(terms, right->atom);
    if ((first > ZYDIS_REGISTER_RDI) != (second > ZYDIS_REGISTER_RDI))
        return first > ZYDIS_REGISTER_RDI ? 1 : -1;
    return (int)second - (int)first;
}

static void base_form(const LabelledMemory *memory, Term base, Linear *form) {
    form->count = 0;
    if (base)
        linear_of(memory->terms, base, form);
    qsort_r(form->addend, form->count, sizeof *form->addend, compare_addends, memory->terms);
}

int64_t location_rank(const LabelledMemory *memory, LabelledAddress location) {
    Linear form;
    base_form(memory, location.base, &form);
    int64_t rank = 0;
    for (unsigned i = 0; i < form.count; i++)
        rank += i ? form.addend[i].coefficient
                  : (slot_of(memory->terms, form.addend[i].atom) -
                     register_of(memory->terms, form.addend[i].atom)) *
                        16 * MAX_SCALE;
    return rank;
}

void location_name(const LabelledMemory *memory, LabelledAddress location,
                   char name[FLOW_NAME_SIZE]) {
    uint64_t offset = (uint64_t)location.offset;
    const Section *section = image_section_at(memory->image, offset);
    char sum[FLOW_NAME_SIZE] = "";
    if (section && !location.base) {
        snprintf(sum, sizeof sum, "%s",
                 section->kind == SECTION_CODE || section->kind == SECTION_CONSTANT ? "+pool"
                                                                                    : "+data");
        offset -= section->address;
    } else if (offset - labelled_stack_pointer(memory->image) + STACK_REACH <
               2 * (uint64_t)STACK_REACH) {
        snprintf(sum, sizeof sum, "%s", memory->image->target.bits == 32 ? "+esp" : "+rsp");
        offset -= labelled_stack_pointer(memory->image);
    }
    Linear form;
    base_form(memory, location.base, &form);
    for (unsigned i = 0; i < form.count; i++) {
        int64_t scale = form.addend[i].coefficient;
        size_t length = strlen(sum);
        ZydisRegister holder = register_of(memory->terms, form.addend[i].atom);
        if (memory->image->target.bits == 32 && holder >= ZYDIS_REGISTER_RAX)
            holder += ZYDIS_REGISTER_EAX - ZYDIS_REGISTER_RAX;
        char slot[32];
        (void)snprintf(slot, sizeof slot, "[esp+%" PRId64 "]",
                       slot_of(memory->terms, form.addend[i].atom));
        snprintf(sum + length, sizeof sum - length, llabs(scale) == 1 ? "%c%s" : "%c%s*%lld",
                 scale < 0 ? '-' : '+', holder ? ZydisRegisterGetString(holder) : slot,
                 llabs(scale));
    }
    (void)snprintf(name, FLOW_NAME_SIZE, offset ? "[%.40s%+" PRId64 "]" : "[%.40s]",
                   *sum ? sum + (*sum == '+') : "0", (int64_t)offset);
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

bool labelled_memory_read(LabelledMemory *memory, LabelledRange range, Term *bytes) {
    for (unsigned i = 0, index; i < range.size; i++, range.start.offset++) {
        const MemoryLine *line = line_at(memory, range.start, &index);
        if (!line)
            return false;
        bytes[i] = line->byte[index];
    }
    return true;
}

static bool load(void *context, const Access *access, Term *bytes, Error *error) {
    LabelledMemory *memory = context;
    Terms *terms = memory->terms;
    LabelledRange range = {.size = access->size};
    memory->loaded = (MemoryValue){"[?]", {.size = access->size}};
    if (locate(memory, access->address, &range.start)) {
        location_name(memory, range.start, memory->loaded.name);
        if (!labelled_memory_read(memory, range, bytes) || !ARRAY_PUSH(&memory->loads, range))
            return FAIL_OUT_OF_MEMORY(error);
    } else {
        for (unsigned i = 0; i < access->size; i++)
            bytes[i] = term_apply(terms, 8, INDEXED_LOAD, term_fresh(terms, 8), NO_TERM, NO_TERM);
    }
    memcpy(memory->loaded.bytes.byte, bytes, access->size * sizeof *bytes);
    return true;
}

static bool store(void *context, const Access *access, const Term *bytes, Error *error) {
    LabelledMemory *memory = context;
    LabelledAddress location;
    if (!locate(memory, access->address, &location))
        return FAIL(error, ERROR_UNSUPPORTED,
                    "the address of this store is no sum of registers and a constant; give its "
                    "registers with --set");
    if (!ARRAY_PUSH(&memory->stores, (LabelledRange){location, access->size}))
        return FAIL_OUT_OF_MEMORY(error);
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
        memory->stored.bytes.byte[i] = line->byte[index];
    }
    return true;
}

Memory labelled_memory(LabelledMemory *memory) {
    return (Memory){memory, load, store};
}

void labelled_memory_clear(LabelledMemory *memory) {
    free(memory->lines.items);
    free(memory->loads.items);
    free(memory->stores.items);
    *memory = (LabelledMemory){.terms = memory->terms, .image = memory->image};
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
