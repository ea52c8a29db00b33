// Jumps, calls and returns.
#include "semantics/x86/transfer.h"

#include "semantics/x86/scalar.h"

Transfer instruction_transfer(const Instruction *instruction) {
    const ZydisDecodedInstruction *decoded = &instruction->decoded;
    ZydisMnemonic mnemonic = decoded->mnemonic;
    if (mnemonic == ZYDIS_MNEMONIC_UD1 || mnemonic == ZYDIS_MNEMONIC_UD2 ||
        mnemonic == ZYDIS_MNEMONIC_INT3 || mnemonic == ZYDIS_MNEMONIC_HLT)
        return TRANSFER_TRAP;
    if (decoded->meta.branch_type == ZYDIS_BRANCH_TYPE_NONE)
        return TRANSFER_NONE;
    // Intel and AMD disagree on a branch with an operand-size prefix.
    for (unsigned i = 0; i < decoded->raw.prefix_count; i++)
        if (decoded->raw.prefixes[i].value == 0x66 && !decoded->raw.rex.W)
            return TRANSFER_OTHER;
    if (decoded->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR || decoded->address_width == 16 ||
        decoded->attributes & (ZYDIS_ATTRIB_HAS_SEGMENT_FS | ZYDIS_ATTRIB_HAS_SEGMENT_GS))
        return TRANSFER_OTHER;
    switch (mnemonic) {
    case ZYDIS_MNEMONIC_RET:
        return TRANSFER_RETURN;
    case ZYDIS_MNEMONIC_JMP:
        return TRANSFER_JUMP;
    case ZYDIS_MNEMONIC_CALL:
        return TRANSFER_CALL;
    case ZYDIS_MNEMONIC_LOOP:
    case ZYDIS_MNEMONIC_JRCXZ:
    case ZYDIS_MNEMONIC_JECXZ:
        return TRANSFER_BRANCH;
    default: {
        unsigned row = decoded->opcode_map == ZYDIS_OPCODE_MAP_DEFAULT ? 0x70 : 0x80;
        bool is_jcc = decoded->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY &&
                      (decoded->opcode & 0xF0) == row;
        return is_jcc ? TRANSFER_BRANCH : TRANSFER_OTHER;
    }
    }
}

bool transfer_direct_target(const Instruction *instruction, uint64_t *address) {
    const ZydisDecodedOperand *operand = &instruction->operands[0];
    return operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE &&
           ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(&instruction->decoded, operand,
                                                 instruction->address, address));
}

static Scalar scalar_of(Machine *machine, const Instruction *instruction, Error *error) {
    return (Scalar){.machine = machine,
                    .terms = machine->terms,
                    .instruction = instruction,
                    .width = instruction->decoded.stack_width,
                    .error = error};
}

bool transfer_indirect_target(Machine *machine, const Instruction *instruction, Term *address,
                              Error *error) {
    Scalar s = scalar_of(machine, instruction, error);
    *address = term_zero_extend(s.terms, operand_get(&s, 0), 64);
    return !s.failed;
}

Term transfer_condition(Machine *machine, const Instruction *instruction) {
    Scalar s = scalar_of(machine, instruction, NULL);
    if (instruction->decoded.opcode < 0xE0)
        return scalar_condition(&s);
    Term count = operand_get(&s, 1);
    if (instruction->decoded.mnemonic != ZYDIS_MNEMONIC_LOOP)
        return term_is_zero(s.terms, count);
    count = term_sub(s.terms, count, term_like(s.terms, count, 1));
    operand_set(&s, 1, count);
    return term_not(s.terms, term_is_zero(s.terms, count));
}

bool transfer_push_return(Machine *machine, const Instruction *instruction, Term address,
                          Error *error) {
    Scalar s = scalar_of(machine, instruction, error);
    scalar_push(&s, term_extract(s.terms, address, 0, s.width));
    return !s.failed;
}

bool transfer_pop_return(Machine *machine, const Instruction *instruction, Term *address,
                         Error *error) {
    Scalar s = scalar_of(machine, instruction, error);
    *address = term_zero_extend(s.terms, scalar_pop(&s), 64);
    transfer_pop_arguments(machine, instruction);
    return !s.failed;
}

unsigned transfer_popped_bytes(const Instruction *instruction) {
    const ZydisDecodedInstruction *decoded = &instruction->decoded;
    return decoded->mnemonic == ZYDIS_MNEMONIC_RET ? (uint16_t)decoded->raw.imm[0].value.u : 0;
}

void transfer_pop_arguments(Machine *machine, const Instruction *instruction) {
    Scalar s = scalar_of(machine, instruction, NULL);
    if (transfer_popped_bytes(instruction) > 0)
        scalar_move_stack(&s, (int)transfer_popped_bytes(instruction));
}
