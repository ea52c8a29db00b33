// Moves registers between a concrete state and the model, and gives the model its memory.
#include "emu/model/emulator.h"

#include <inttypes.h>
#include <string.h>

static bool value_of(const Emulator *emulator, Term term, uint64_t *value, Error *error) {
    return term_value(emulator->machine.terms, term, value) ||
           FAIL(error, ERROR_UNSUPPORTED, "a memory access depends on an undefined value");
}

static Region *region_at(const Emulator *emulator, uint64_t address) {
    Region *region = state_region_at(emulator->state, address);
    return region ? region : state_region_at(&emulator->written_sections, address);
}

static const Section *section_at(const Emulator *emulator, uint64_t address) {
    return emulator->image ? image_section_at(emulator->image, address) : NULL;
}

static bool check_byte(const Emulator *emulator, uint64_t address, bool writes, Error *error) {
    if (region_at(emulator, address))
        return true;
    const Section *section = section_at(emulator, address);
    if (!section)
        return FAIL(error, ERROR_FAULT, "%s 0x%" PRIx64 ", where there is no memory",
                    writes ? "writes to" : "reads from", address);
    if (section->kind == SECTION_EXTERNAL)
        return FAIL(error, ERROR_UNSUPPORTED, "uses %s, which is not defined here", section->name);
    if (writes && section->kind != SECTION_WRITABLE)
        return FAIL(error, ERROR_FAULT, "writes to %s, which is read-only", section->name);
    return true;
}

// Gives the address, and one bit for each byte that is accessed.
static bool check_access(Emulator *emulator, const Access *access, bool writes, uint64_t *address,
                         uint64_t *enabled, Error *error) {
    if (!value_of(emulator, access->address, address, error))
        return false;
    emulator->accessed = *address;
    *enabled = 0;
    for (unsigned i = 0; i < access->size; i++) {
        uint64_t bit = 1;
        if (access->enabled && !value_of(emulator, access->enabled[i], &bit, error))
            return false;
        *enabled |= bit << i;
    }
    if (*enabled && access->alignment > 1 && *address % access->alignment != 0)
        return FAIL(error, ERROR_FAULT, "the address 0x%" PRIx64 " is not aligned to %u bytes",
                    *address, access->alignment);
    for (unsigned i = 0; i < access->size; i++)
        if (*enabled >> i & 1 && !check_byte(emulator, *address + i, writes, error))
            return false;
    return true;
}

static Term load_byte(const Emulator *emulator, uint64_t address) {
    const Region *region = region_at(emulator, address);
    if (!region) {
        const Section *section = section_at(emulator, address);
        return emulator->byte[section->bytes ? section->bytes[address - section->address] : 0];
    }
    if (region->undefined[address - region->address])
        return term_fresh(emulator->machine.terms, 8);
    return emulator->byte[region->bytes[address - region->address]];
}

static bool load(void *context, const Access *access, Term *bytes, Error *error) {
    Emulator *emulator = context;
    uint64_t address, enabled;
    if (!check_access(emulator, access, false, &address, &enabled, error))
        return false;
    // A byte that is not read gets a value all the same, which would show if the model used it.
    for (unsigned i = 0; i < access->size; i++)
        bytes[i] = enabled >> i & 1 ? load_byte(emulator, address + i) : emulator->byte[0xA5];
    return true;
}

static void save_byte(const Terms *terms, Term term, uint8_t *byte, uint8_t *undefined) {
    uint64_t value;
    bool known = term_value(terms, term, &value);
    *byte = known ? (uint8_t)value : 0;
    *undefined = known ? 0 : UINT8_MAX;
}

static Region *writable_region_at(Emulator *emulator, uint64_t address) {
    Region *region = region_at(emulator, address);
    if (region)
        return region;
    const Section *section = section_at(emulator, address);
    uint8_t *copy = state_add_region(&emulator->written_sections, section->address, section->size);
    if (copy && section->bytes)
        memcpy(copy, section->bytes, section->size);
    return region_at(emulator, address);
}

static bool store(void *context, const Access *access, const Term *bytes, Error *error) {
    Emulator *emulator = context;
    uint64_t address, enabled;
    if (!check_access(emulator, access, true, &address, &enabled, error))
        return false;
    ByteRange *stored = &emulator->stored;
    if (address != stored->address + stored->size)
        *stored = (ByteRange){address, 0};
    stored->size += access->size;
    for (unsigned i = 0; i < access->size; i++) {
        if (!(enabled >> i & 1))
            continue;
        Region *region = writable_region_at(emulator, address + i);
        if (!region)
            return FAIL_OUT_OF_MEMORY(error);
        uint64_t offset = address + i - region->address;
        save_byte(emulator->machine.terms, bytes[i], &region->bytes[offset],
                  &region->undefined[offset]);
    }
    return true;
}

static void make_constants(Emulator *emulator, Terms *terms) {
    machine_init(&emulator->machine, terms, (Memory){emulator, load, store});
    emulator->machine.canary = term_constant(terms, 64, STATE_CANARY);
    for (unsigned i = 0; i < LENGTH(emulator->byte); i++)
        emulator->byte[i] = term_constant(terms, 8, i);
}

void emulator_init(Emulator *emulator, Terms *terms, const Image *image) {
    *emulator = (Emulator){.image = image};
    make_constants(emulator, terms);
}

void emulator_free(Emulator *emulator) {
    state_free(&emulator->written_sections);
}

static Term word_term(Terms *terms, uint64_t value, uint64_t undefined) {
    if (!undefined)
        return term_constant(terms, 64, value);
    Term word = NO_TERM;
    for (unsigned low = 0; low < 64; low += 8) {
        Term byte =
            undefined >> low & 1 ? term_fresh(terms, 8) : term_constant(terms, 8, value >> low);
        word = word ? term_concat(terms, byte, word) : byte;
    }
    return word;
}

static Term stored_term(Terms *terms, const uint8_t *bytes, const uint8_t *undefined,
                        unsigned size) {
    uint64_t value = 0, unknown = 0;
    memcpy(&value, bytes, size);
    memcpy(&unknown, undefined, size);
    return term_extract(terms, word_term(terms, value, unknown), 0, 8 * size);
}

static void resume_x87(Machine *machine, const State *state) {
    Terms *terms = machine->terms;
    const X87Stack *stack = &state->x87, *undefined = &state->undefined_x87;
    memset(machine->x87, 0, sizeof machine->x87);
    machine->x87_depth = stack->depth ? term_constant(terms, 8, stack->depth) : NO_TERM;
    for (unsigned i = 0; i < stack->depth; i++)
        machine->x87[i] = (X87Value){
            stored_term(terms, stack->value[i].as_float, undefined->value[i].as_float, 4),
            stored_term(terms, stack->value[i].as_double, undefined->value[i].as_double, 8)};
}

void emulator_resume(Emulator *emulator, State *state) {
    Machine *machine = &emulator->machine;
    Terms *terms = machine->terms;
    const Registers *registers = &state->registers, *undefined = &state->undefined;
    for (unsigned i = 0; i < VECTOR_REGISTERS; i++)
        for (unsigned j = 0; j < VECTOR_MAX_BYTES; j++)
            machine->vector[i][j] = undefined->vector[i][j]
                                        ? term_fresh(terms, 8)
                                        : emulator->byte[registers->vector[i][j]];
    for (unsigned i = 0; i < GENERAL_REGISTERS; i++)
        machine->general[i] = word_term(terms, registers->general[i], undefined->general[i]);
    for (unsigned i = 0; i < MASK_REGISTERS; i++)
        machine->mask[i] = word_term(terms, registers->mask[i], undefined->mask[i]);
    for (unsigned i = 0; i < MMX_REGISTERS; i++)
        machine->mmx[i] = word_term(terms, registers->mmx[i], undefined->mmx[i]);
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        machine->flag[flag] =
            undefined->flags & flag_bit(flag)
                ? term_fresh(terms, 1)
                : term_constant(terms, 1, (registers->flags & flag_bit(flag)) != 0);
    resume_x87(machine, state);
    emulator->state = state;
    emulator->saved = *machine;
}

void emulator_load(Emulator *emulator, State *state) {
    state->undefined = (Registers){0};
    state->x87 = state->undefined_x87 = (X87Stack){0};
    emulator_resume(emulator, state);
}

void emulator_clear_terms(Emulator *emulator) {
    Terms *terms = emulator->machine.terms;
    terms_clear(terms);
    make_constants(emulator, terms);
}

static void save_words(Terms *terms, const Term *now, const Term *before, unsigned count,
                       uint64_t *words, uint64_t *undefined) {
    for (unsigned i = 0; i < count; i++)
        for (unsigned j = 0; j < sizeof *words && now[i] != before[i]; j++)
            save_byte(terms, term_extract(terms, now[i], 8 * j, 8), (uint8_t *)&words[i] + j,
                      (uint8_t *)&undefined[i] + j);
}

static void save_x87(const Machine *machine, X87Stack *stack, X87Stack *undefined) {
    Terms *terms = machine->terms;
    *stack = *undefined = (X87Stack){0};
    save_byte(terms, machine_x87_depth(machine), &stack->depth, &undefined->depth);
    for (unsigned i = 0; i < stack->depth; i++) {
        for (unsigned j = 0; j < 8; j++)
            save_byte(terms, term_extract(terms, machine->x87[i].as_double, 8 * j, 8),
                      &stack->value[i].as_double[j], &undefined->value[i].as_double[j]);
        for (unsigned j = 0; j < 4; j++)
            save_byte(terms, term_extract(terms, machine->x87[i].as_float, 8 * j, 8),
                      &stack->value[i].as_float[j], &undefined->value[i].as_float[j]);
    }
}

void emulator_save(Emulator *emulator) {
    Machine *machine = &emulator->machine;
    const Machine *saved = &emulator->saved;
    Terms *terms = machine->terms;
    Registers *registers = &emulator->state->registers, *undefined = &emulator->state->undefined;
    for (unsigned i = 0; i < VECTOR_REGISTERS; i++) {
        if (memcmp(machine->vector[i], saved->vector[i], sizeof saved->vector[i]) == 0)
            continue;
        for (unsigned j = 0; j < VECTOR_MAX_BYTES; j++)
            save_byte(terms, machine->vector[i][j], &registers->vector[i][j],
                      &undefined->vector[i][j]);
    }
    save_words(terms, machine->general, saved->general, GENERAL_REGISTERS, registers->general,
               undefined->general);
    save_words(terms, machine->mask, saved->mask, MASK_REGISTERS, registers->mask, undefined->mask);
    save_words(terms, machine->mmx, saved->mmx, MMX_REGISTERS, registers->mmx, undefined->mmx);
    if (machine->x87_depth)
        save_x87(machine, &emulator->state->x87, &emulator->state->undefined_x87);
    registers->flags = undefined->flags = 0;
    for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
        uint64_t value;
        if (!term_value(terms, machine_flag(machine, flag), &value))
            undefined->flags |= flag_bit(flag);
        else if (value)
            registers->flags |= flag_bit(flag);
    }
    emulator->saved = *machine;
}
