// movs and stos, with or without rep. They have no rows, as movsd shares its name with SSE2's.
//
// The direction flag is clear: every convention demands that at entry, and std is not modelled.
#include "semantics/x86/scalar.h"

enum { MAX_ELEMENTS = 1 << 20 };

bool instruction_is_string(const Instruction *instruction) {
    const ZydisDecodedInstruction *decoded = &instruction->decoded;
    unsigned opcode = decoded->opcode & ~1U;
    return decoded->meta.category == ZYDIS_CATEGORY_STRINGOP &&
           (opcode == 0xA4 || opcode == 0xAA) && decoded->address_width == decoded->stack_width &&
           !(decoded->attributes &
             (ZYDIS_ATTRIB_HAS_REPNE | ZYDIS_ATTRIB_HAS_SEGMENT_FS | ZYDIS_ATTRIB_HAS_SEGMENT_GS));
}

ZydisRegister string_counter(const Instruction *instruction) {
    const ZydisDecodedInstruction *decoded = &instruction->decoded;
    if (!instruction_is_string(instruction) || !(decoded->attributes & ZYDIS_ATTRIB_HAS_REP))
        return ZYDIS_REGISTER_NONE;
    return decoded->address_width == 64 ? ZYDIS_REGISTER_RCX : ZYDIS_REGISTER_ECX;
}

static void advance(Scalar *s, unsigned index) {
    const ZydisDecodedOperand *operand = &s->instruction->operands[index];
    if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY)
        return;
    Term pointer = machine_get(s->machine, operand->mem.base);
    machine_set(s->machine, operand->mem.base,
                term_add(s->terms, pointer, term_like(s->terms, pointer, operand->size / 8)));
}

bool string_execute(Machine *machine, const Instruction *instruction, Error *error) {
    Scalar s = {
        .machine = machine, .terms = machine->terms, .instruction = instruction, .error = error};
    ZydisRegister counter = string_counter(instruction);
    uint64_t count = 1;
    if (counter &&
        (!term_value(s.terms, machine_get(machine, counter), &count) || count > MAX_ELEMENTS))
        return FAIL(error, ERROR_UNSUPPORTED, "rep %s needs a known count of at most %d",
                    instruction_name(instruction), MAX_ELEMENTS);
    for (; count > 0 && !s.failed; count--) {
        operand_set(&s, 0, operand_get(&s, 1));
        advance(&s, 0);
        advance(&s, 1);
    }
    if (counter)
        machine_set(machine, counter, term_constant(s.terms, 64, 0));
    return !s.failed;
}
