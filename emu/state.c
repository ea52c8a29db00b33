// Builds, copies and compares concrete states.
#include "emu/state.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { STACK_POINTER = ZYDIS_REGISTER_RSP - ZYDIS_REGISTER_RAX };

void state_free(State *state) {
    for (size_t i = 0; i < state->regions.count; i++)
        free(state->regions.items[i].bytes);
    free(state->regions.items);
    *state = (State){0};
}

bool state_copy(State *copy, const State *state) {
    *copy = (State){.registers = state->registers, .undefined = state->undefined};
    for (size_t i = 0; i < state->regions.count; i++) {
        const Region *region = &state->regions.items[i];
        uint8_t *bytes = state_add_region(copy, region->address, region->size);
        if (!bytes) {
            state_free(copy);
            return false;
        }
        memcpy(bytes, region->bytes, region->size);
        memcpy(copy->regions.items[i].undefined, region->undefined, region->size);
    }
    return true;
}

uint8_t *state_add_region(State *state, uint64_t address, uint64_t size) {
    uint8_t *bytes = calloc(MAXIMUM(size, 1), 2);
    if (bytes && ARRAY_PUSH(&state->regions, (Region){address, size, bytes, bytes + size}))
        return bytes;
    free(bytes);
    return NULL;
}

bool state_add_stack(State *state, uint64_t depth) {
    state->registers.general[STACK_POINTER] = STATE_STACK_POINTER;
    return state_add_region(state, STATE_STACK_POINTER - depth, depth + STATE_STACK_ARGUMENTS);
}

Region *state_region_at(const State *state, uint64_t address) {
    for (size_t i = 0; i < state->regions.count; i++)
        if (address - state->regions.items[i].address < state->regions.items[i].size)
            return &state->regions.items[i];
    return NULL;
}

uint8_t *state_memory(const State *state, uint64_t address, uint64_t size) {
    const Region *region = state_region_at(state, address);
    if (!region || size > region->size - (address - region->address))
        return NULL;
    return region->bytes + (address - region->address);
}

void random_fill(Random *random, void *bytes, size_t size) {
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t word = random_next(random);
        memcpy((uint8_t *)bytes + done, &word, MINIMUM(sizeof word, size - done));
    }
}

void state_randomize(State *state, Random *random) {
    uint64_t stack_pointer = state->registers.general[STACK_POINTER];
    random_fill(random, &state->registers, sizeof state->registers);
    state->registers.general[STACK_POINTER] = stack_pointer;
    state->registers.flags &= modelled_flags();
    for (size_t i = 0; i < state->regions.count; i++)
        random_fill(random, state->regions.items[i].bytes, state->regions.items[i].size);
}

void registers_narrow(Registers *registers) {
    for (unsigned i = 0; i < GENERAL_REGISTERS / 2; i++)
        registers->general[i] &= UINT32_MAX;
}

uint8_t *registers_find(Registers *registers, ZydisRegister name, unsigned *size) {
    if (!machine_has_register(name))
        return NULL;
    if (ZydisRegisterGetClass(name) == ZYDIS_REGCLASS_MASK) {
        *size = sizeof *registers->mask;
        return (uint8_t *)&registers->mask[name - ZYDIS_REGISTER_K0];
    }
    if (ZydisRegisterGetClass(name) == ZYDIS_REGCLASS_MMX) {
        *size = sizeof *registers->mmx;
        return (uint8_t *)&registers->mmx[name - ZYDIS_REGISTER_MM0];
    }
    *size = ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, name) / 8;
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    if (*size > sizeof *registers->general)
        return registers->vector[whole - ZYDIS_REGISTER_ZMM0];
    bool is_second_byte = name >= ZYDIS_REGISTER_AH && name <= ZYDIS_REGISTER_BH;
    return (uint8_t *)&registers->general[whole - ZYDIS_REGISTER_RAX] + is_second_byte;
}

uint8_t *x87_find(X87Stack *stack, ZydisRegister name) {
    if (ZydisRegisterGetClass(name) == ZYDIS_REGCLASS_X87)
        return (uint8_t *)&stack->value[name - ZYDIS_REGISTER_ST0];
    return name == ZYDIS_REGISTER_X87TAG ? &stack->depth : NULL;
}

static const struct {
    uint64_t bit;
    const char *name;
} FLAGS[FLAG_COUNT] = {
    [FLAG_CARRY] = {ZYDIS_CPUFLAG_CF, "cf"},    [FLAG_PARITY] = {ZYDIS_CPUFLAG_PF, "pf"},
    [FLAG_ZERO] = {ZYDIS_CPUFLAG_ZF, "zf"},     [FLAG_SIGN] = {ZYDIS_CPUFLAG_SF, "sf"},
    [FLAG_OVERFLOW] = {ZYDIS_CPUFLAG_OF, "of"},
};

uint64_t flag_bit(Flag flag) {
    return FLAGS[flag].bit;
}

static const char *flag_name(Flag flag) {
    return FLAGS[flag].name;
}

uint64_t modelled_flags(void) {
    uint64_t bits = 0;
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        bits |= flag_bit(flag);
    return bits;
}

typedef struct {
    const char *actual_name;
    char *difference;
} StateComparison;

static size_t first_difference(const uint8_t *model, const uint8_t *undefined,
                               const uint8_t *actual, size_t size) {
    if (memcmp(model, actual, size) == 0)
        return size;
    size_t i = 0;
    while (i < size && ((model[i] ^ actual[i]) & ~undefined[i]) == 0)
        i++;
    return i;
}

// Shows the eight bytes around the first difference, as a number.
static bool bytes_differ(const StateComparison *comparison, const char *name, const void *model,
                         const void *undefined, const void *actual, size_t size) {
    size_t first = first_difference(model, undefined, actual, size);
    if (first == size)
        return false;
    first -= first % sizeof(uint64_t);
    size_t count = MINIMUM(sizeof(uint64_t), size - first);
    uint64_t expected = 0, found = 0;
    memcpy(&expected, (const uint8_t *)model + first, count);
    memcpy(&found, (const uint8_t *)actual + first, count);
    (void)snprintf(comparison->difference, STATE_DIFFERENCE_SIZE,
                   "bytes %zu-%zu of %s are 0x%0*" PRIx64 " in the model, but 0x%0*" PRIx64
                   " on %s",
                   first, first + count - 1, name, (int)count * 2, expected, (int)count * 2, found,
                   comparison->actual_name);
    return true;
}

static bool registers_differ(const StateComparison *comparison, const Registers *model,
                             const Registers *undefined, const Registers *actual, Isa isa) {
    unsigned width = isa_vector_bytes(isa);
    ZydisRegister first = width == 64   ? ZYDIS_REGISTER_ZMM0
                          : width == 32 ? ZYDIS_REGISTER_YMM0
                                        : ZYDIS_REGISTER_XMM0;
    unsigned vectors = isa & ISA_AVX512F ? VECTOR_REGISTERS : VECTOR_REGISTERS / 2;
    for (unsigned i = 0; i < vectors; i++)
        if (bytes_differ(comparison, ZydisRegisterGetString(first + i), model->vector[i],
                         undefined->vector[i], actual->vector[i], width))
            return true;
    for (unsigned i = 0; i < GENERAL_REGISTERS; i++)
        if (bytes_differ(comparison, ZydisRegisterGetString(ZYDIS_REGISTER_RAX + i),
                         &model->general[i], &undefined->general[i], &actual->general[i], 8))
            return true;
    for (unsigned i = 0; i < MASK_REGISTERS && isa & ISA_AVX512F; i++)
        if (bytes_differ(comparison, ZydisRegisterGetString(ZYDIS_REGISTER_K0 + i), &model->mask[i],
                         &undefined->mask[i], &actual->mask[i], isa & ISA_AVX512BW ? 8 : 2))
            return true;
    for (unsigned i = 0; i < MMX_REGISTERS; i++)
        if (bytes_differ(comparison, ZydisRegisterGetString(ZYDIS_REGISTER_MM0 + i), &model->mmx[i],
                         &undefined->mmx[i], &actual->mmx[i], 8))
            return true;
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        if ((model->flags ^ actual->flags) & ~undefined->flags & flag_bit(flag)) {
            bool set = model->flags & flag_bit(flag);
            (void)snprintf(comparison->difference, STATE_DIFFERENCE_SIZE,
                           "%s is %d in the model, but %d on %s", flag_name(flag), set, !set,
                           comparison->actual_name);
            return true;
        }
    return false;
}

static bool x87_differs(const StateComparison *comparison, const State *model,
                        const X87Stack *actual) {
    const X87Stack *stack = &model->x87, *undefined = &model->undefined_x87;
    bool differs = bytes_differ(comparison, "the x87 stack's depth", &stack->depth,
                                &undefined->depth, &actual->depth, 1);
    for (unsigned i = 0; i < stack->depth && !differs; i++)
        differs = bytes_differ(comparison, ZydisRegisterGetString(ZYDIS_REGISTER_ST0 + i),
                               &stack->value[i], &undefined->value[i], &actual->value[i],
                               sizeof stack->value[i]);
    return differs;
}

bool state_differs(const State *model, const State *actual, Isa isa, const char *actual_name,
                   char difference[STATE_DIFFERENCE_SIZE]) {
    StateComparison comparison = {actual_name, difference};
    difference[0] = '\0';
    if (registers_differ(&comparison, &model->registers, &model->undefined, &actual->registers,
                         isa) ||
        x87_differs(&comparison, model, &actual->x87))
        return true;
    for (size_t i = 0; i < model->regions.count; i++) {
        const Region *region = &model->regions.items[i];
        const uint8_t *bytes = actual->regions.items[i].bytes;
        if (first_difference(region->bytes, region->undefined, bytes, region->size) == region->size)
            continue;
        char name[48];
        (void)snprintf(name, sizeof name, "the memory at 0x%" PRIx64, region->address);
        return bytes_differ(&comparison, name, region->bytes, region->undefined, bytes,
                            region->size);
    }
    return false;
}
