// Reads and writes registers and flags, and computes addresses.
#include "semantics/x86/machine.h"

#include <string.h>

typedef enum { FILE_NONE, FILE_GENERAL, FILE_VECTOR, FILE_MASK, FILE_MMX } RegisterFile;

typedef struct {
    RegisterFile file;
    unsigned number, low_bit, bits;
} RegisterLocation;

static RegisterLocation locate(ZydisRegister name) {
    static const struct {
        ZydisRegister first, last;
        RegisterLocation location; // of the first
    } ranges[] = {
        {ZYDIS_REGISTER_XMM0, ZYDIS_REGISTER_XMM31, {FILE_VECTOR, 0, 0, 128}},
        {ZYDIS_REGISTER_YMM0, ZYDIS_REGISTER_YMM31, {FILE_VECTOR, 0, 0, 256}},
        {ZYDIS_REGISTER_ZMM0, ZYDIS_REGISTER_ZMM31, {FILE_VECTOR, 0, 0, 512}},
        {ZYDIS_REGISTER_RAX, ZYDIS_REGISTER_R15, {FILE_GENERAL, 0, 0, 64}},
        {ZYDIS_REGISTER_EAX, ZYDIS_REGISTER_R15D, {FILE_GENERAL, 0, 0, 32}},
        {ZYDIS_REGISTER_AX, ZYDIS_REGISTER_R15W, {FILE_GENERAL, 0, 0, 16}},
        {ZYDIS_REGISTER_AL, ZYDIS_REGISTER_BL, {FILE_GENERAL, 0, 0, 8}},
        {ZYDIS_REGISTER_AH, ZYDIS_REGISTER_BH, {FILE_GENERAL, 0, 8, 8}},
        {ZYDIS_REGISTER_SPL, ZYDIS_REGISTER_R15B, {FILE_GENERAL, 4, 0, 8}},
        {ZYDIS_REGISTER_K0, ZYDIS_REGISTER_K7, {FILE_MASK, 0, 0, 64}},
        {ZYDIS_REGISTER_MM0, ZYDIS_REGISTER_MM7, {FILE_MMX, 0, 0, 64}},
    };
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        if (name >= ranges[i].first && name <= ranges[i].last) {
            RegisterLocation location = ranges[i].location;
            location.number += name - ranges[i].first;
            return location;
        }
    }
    return (RegisterLocation){FILE_NONE, 0, 0, 0};
}

void machine_init(Machine *machine, Terms *terms, Memory memory) {
    *machine = (Machine){.terms = terms, .memory = memory};
}

bool machine_has_register(ZydisRegister name) {
    return locate(name).file != FILE_NONE;
}

static Term or_junk(Machine *machine, Term *state, unsigned width, unsigned name) {
    if (*state == NO_TERM)
        *state = term_variable(machine->terms, width, name);
    return *state;
}

static Term whole_register(Machine *machine, RegisterLocation at) {
    if (at.file == FILE_MASK)
        return or_junk(machine, &machine->mask[at.number], 64, JUNK_MASK + at.number);
    if (at.file == FILE_MMX)
        return or_junk(machine, &machine->mmx[at.number], 64, JUNK_MMX + at.number);
    return or_junk(machine, &machine->general[at.number], 64, JUNK_GENERAL + at.number);
}

Term machine_get(Machine *machine, ZydisRegister name) {
    RegisterLocation at = locate(name);
    return term_extract(machine->terms, whole_register(machine, at), at.low_bit, at.bits);
}

void machine_set(Machine *machine, ZydisRegister name, Term value) {
    Terms *terms = machine->terms;
    RegisterLocation at = locate(name);
    value = term_zero_extend(terms, value, at.bits);
    if (at.bits < 32) {
        Term old = whole_register(machine, at);
        unsigned top = at.low_bit + at.bits;
        if (at.low_bit > 0)
            value = term_concat(terms, value, term_extract(terms, old, 0, at.low_bit));
        value = term_concat(terms, term_extract(terms, old, top, 64 - top), value);
    }
    Term *file = at.file == FILE_MASK  ? machine->mask
                 : at.file == FILE_MMX ? machine->mmx
                                       : machine->general;
    file[at.number] = term_zero_extend(terms, value, 64);
}

Vector machine_read(Machine *machine, ZydisRegister name) {
    RegisterLocation at = locate(name);
    if (at.file != FILE_VECTOR)
        return vector_of_term(machine->terms, machine_get(machine, name));
    Vector value = vector_zero(machine->terms, at.bits / 8);
    for (unsigned i = 0; i < value.size; i++)
        value.byte[i] = or_junk(machine, &machine->vector[at.number][i], 8,
                                JUNK_VECTOR + VECTOR_MAX_BYTES * at.number + i);
    return value;
}

void machine_write(Machine *machine, ZydisRegister name, const Vector *value) {
    RegisterLocation at = locate(name);
    if (at.file == FILE_VECTOR)
        memcpy(machine->vector[at.number], value->byte, at.bits / 8 * sizeof *value->byte);
    else
        machine_set(machine, name, vector_lane(machine->terms, value, at.bits, 0));
}

Term machine_flag(Machine *machine, Flag flag) {
    return or_junk(machine, &machine->flag[flag], 1, JUNK_FLAG + flag);
}

Term machine_x87_depth(const Machine *machine) {
    return machine->x87_depth ? machine->x87_depth : term_constant(machine->terms, 8, 0);
}

void machine_enter_mmx(Machine *machine) {
    Terms *terms = machine->terms;
    machine->x87_depth = term_constant(terms, 8, X87_REGISTERS);
    for (unsigned i = 0; i < X87_REGISTERS; i++)
        machine->x87[i] = (X87Value){term_fresh(terms, 32), term_fresh(terms, 64)};
}

void machine_forget_mmx(Machine *machine) {
    for (unsigned i = 0; i < MMX_REGISTERS; i++)
        machine->mmx[i] = term_fresh(machine->terms, 64);
}

static void merge_x87(Machine *machine, const Machine *other, Term condition) {
    Terms *terms = machine->terms;
    if (machine->x87_depth != other->x87_depth)
        machine->x87_depth =
            term_ite(terms, condition, machine_x87_depth(other), machine_x87_depth(machine));
    for (unsigned i = 0; i < X87_REGISTERS && other->x87[i].as_float; i++) {
        X87Value then = other->x87[i], own = machine->x87[i].as_float ? machine->x87[i] : then;
        machine->x87[i] = (X87Value){term_ite(terms, condition, then.as_float, own.as_float),
                                     term_ite(terms, condition, then.as_double, own.as_double)};
    }
}

static void merge_terms(Machine *machine, Term *own, Term *other, unsigned count, unsigned width,
                        unsigned first_name, Term condition) {
    if (memcmp(own, other, count * sizeof *own) == 0)
        return;
    for (unsigned i = 0; i < count; i++) {
        if (own[i] == other[i])
            continue;
        Term then = or_junk(machine, &other[i], width, first_name + i);
        own[i] = term_ite(machine->terms, condition, then,
                          or_junk(machine, &own[i], width, first_name + i));
    }
}

void machine_merge(Machine *machine, Machine *other, Term condition) {
    merge_terms(machine, machine->general, other->general, GENERAL_REGISTERS, 64, JUNK_GENERAL,
                condition);
    merge_x87(machine, other, condition);
    merge_terms(machine, machine->mask, other->mask, MASK_REGISTERS, 64, JUNK_MASK, condition);
    merge_terms(machine, machine->mmx, other->mmx, MMX_REGISTERS, 64, JUNK_MMX, condition);
    merge_terms(machine, machine->flag, other->flag, FLAG_COUNT, 1, JUNK_FLAG, condition);
    for (unsigned i = 0; i < VECTOR_REGISTERS; i++)
        merge_terms(machine, machine->vector[i], other->vector[i], VECTOR_MAX_BYTES, 8,
                    JUNK_VECTOR + VECTOR_MAX_BYTES * i, condition);
}

Term machine_address(Machine *machine, const Instruction *instruction,
                     const ZydisDecodedOperand *operand) {
    ZydisRegister index = operand->mem.index;
    return machine_indexed_address(machine, instruction, operand,
                                   index ? machine_get(machine, index) : NO_TERM);
}

Term machine_indexed_address(Machine *machine, const Instruction *instruction,
                             const ZydisDecodedOperand *operand, Term index) {
    Terms *terms = machine->terms;
    const ZydisDecodedOperandMem *memory = &operand->mem;
    unsigned width = instruction->decoded.address_width;
    uint64_t displacement = (uint64_t)memory->disp.value;
    Term sum = NO_TERM;
    if (memory->base == ZYDIS_REGISTER_RIP || memory->base == ZYDIS_REGISTER_EIP)
        displacement += instruction->address + instruction->decoded.length;
    else if (memory->base != ZYDIS_REGISTER_NONE)
        sum = term_zero_extend(terms, machine_get(machine, memory->base), width);
    if (index != NO_TERM) {
        index = term_mul(terms, term_zero_extend(terms, index, width),
                         term_constant(terms, width, memory->scale));
        sum = sum == NO_TERM ? index : term_add(terms, sum, index);
    }
    Term offset = term_constant(terms, width, displacement);
    return term_zero_extend(terms, sum == NO_TERM ? offset : term_add(terms, sum, offset), 64);
}
