// Operands and flags of the general-purpose instructions.
#include "semantics/x86/scalar.h"

bool scalar_execute(Machine *machine, const Instruction *instruction, Error *error) {
    const ZydisDecodedInstruction *decoded = &instruction->decoded;
    Scalar s = {.machine = machine,
                .terms = machine->terms,
                .instruction = instruction,
                .width = decoded->operand_width,
                .variant = instruction->definition->variant,
                .error = error};
    if (decoded->operand_count_visible > 0 &&
        instruction->operands[0].type != ZYDIS_OPERAND_TYPE_IMMEDIATE)
        s.width = instruction->operands[0].size;
    instruction->definition->scalar(&s);
    return !s.failed;
}

Term scalar_load(Scalar *s, Term address, unsigned width) {
    const Memory *memory = &s->machine->memory;
    Access access = {address, width / 8, 1, .enabled = NULL};
    Vector value = vector_zero(s->terms, access.size);
    s->failed = s->failed || !memory->load(memory->context, &access, value.byte, s->error);
    return s->failed ? term_constant(s->terms, width, 0) : vector_lane(s->terms, &value, width, 0);
}

void scalar_store(Scalar *s, Term address, Term value) {
    const Memory *memory = &s->machine->memory;
    Vector bytes = vector_of_term(s->terms, value);
    Access access = {address, bytes.size, 1, .enabled = NULL};
    s->failed = s->failed || !memory->store(memory->context, &access, bytes.byte, s->error);
}

Term operand_get(Scalar *s, unsigned index) {
    const ZydisDecodedOperand *operand = &s->instruction->operands[index];
    switch (operand->type) {
    case ZYDIS_OPERAND_TYPE_REGISTER:
        return machine_get(s->machine, operand->reg.value);
    case ZYDIS_OPERAND_TYPE_MEMORY:
        if (operand_is_canary(operand))
            return s->machine->canary ? term_extract(s->terms, s->machine->canary, 0, operand->size)
                                      : term_variable(s->terms, operand->size, JUNK_CANARY);
        return scalar_load(s, machine_address(s->machine, s->instruction, operand), operand->size);
    default:
        if (s->machine->immediate != NO_TERM)
            return term_zero_extend(s->terms, s->machine->immediate, s->width);
        return term_constant(s->terms, s->width, operand->imm.value.u);
    }
}

void operand_set(Scalar *s, unsigned index, Term value) {
    const ZydisDecodedOperand *operand = &s->instruction->operands[index];
    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
        scalar_store(s, machine_address(s->machine, s->instruction, operand), value);
    else if (!s->failed)
        machine_set(s->machine, operand->reg.value, value);
}

void flags_undefine(Scalar *s) {
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        flag_undefine(s, flag);
}

void flags_of_result(Scalar *s, Term result) {
    Terms *terms = s->terms;
    flag_set(s, FLAG_ZERO, term_is_zero(terms, result));
    flag_set(s, FLAG_SIGN, term_sign(terms, result));
    flag_set(s, FLAG_PARITY,
             term_not(terms, term_parity(terms, term_extract(terms, result, 0, 8))));
    flag_clear(s, FLAG_CARRY);
    flag_clear(s, FLAG_OVERFLOW);
}

// The opcode's low four bits are a condition, and the lowest of them negates it.
Term scalar_condition(Scalar *s) {
    Terms *terms = s->terms;
    Term carry = machine_flag(s->machine, FLAG_CARRY), zero = machine_flag(s->machine, FLAG_ZERO);
    Term sign = machine_flag(s->machine, FLAG_SIGN),
         overflow = machine_flag(s->machine, FLAG_OVERFLOW);
    Term parity = machine_flag(s->machine, FLAG_PARITY);
    Term less = term_xor(terms, sign, overflow);
    Term holds[] = {overflow, carry,  zero, term_or(terms, carry, zero),
                    sign,     parity, less, term_or(terms, less, zero)};
    unsigned code = s->instruction->decoded.opcode & 15;
    return code & 1 ? term_not(terms, holds[code / 2]) : holds[code / 2];
}

ZydisRegister scalar_stack_register(const Scalar *s, unsigned number) {
    bool is_narrow = s->instruction->decoded.stack_width == 32;
    return (ZydisRegister)((is_narrow ? ZYDIS_REGISTER_EAX : ZYDIS_REGISTER_RAX) + number);
}

Term scalar_move_stack(Scalar *s, int bytes) {
    ZydisRegister name = scalar_stack_register(s, ZYDIS_REGISTER_RSP - ZYDIS_REGISTER_RAX);
    Term top = machine_get(s->machine, name);
    top = term_add(s->terms, top, term_like(s->terms, top, (uint64_t)bytes));
    machine_set(s->machine, name, top);
    return term_zero_extend(s->terms, top, 64);
}

void scalar_push(Scalar *s, Term value) {
    scalar_store(s, scalar_move_stack(s, -(int)s->width / 8), value);
}

Term scalar_pop(Scalar *s) {
    Term value = scalar_load(s, scalar_move_stack(s, 0), s->width);
    scalar_move_stack(s, (int)s->width / 8);
    return value;
}
