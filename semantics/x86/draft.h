// Encodes an instruction from its operands, as assembly spells them.
#ifndef VSHUF_SEMANTICS_X86_DRAFT_H
#define VSHUF_SEMANTICS_X86_DRAFT_H

#include "semantics/x86/instruction.h"

typedef struct {
    ZydisMnemonic mnemonic;
    ZydisEncoderOperand operands[ZYDIS_ENCODER_MAX_OPERANDS + 1]; // without the write mask
    unsigned count;
    unsigned mask; // the write mask's register number, or 0
    bool zeroes, is_32_bit;
    unsigned repeats; // of an embedded broadcast, or 0
} Draft;

static inline void draft_register(Draft *draft, ZydisRegister name) {
    draft->operands[draft->count++] =
        (ZydisEncoderOperand){.type = ZYDIS_OPERAND_TYPE_REGISTER, .reg.value = name};
}

static inline void draft_immediate(Draft *draft, uint8_t value) {
    draft->operands[draft->count++] =
        (ZydisEncoderOperand){.type = ZYDIS_OPERAND_TYPE_IMMEDIATE, .imm.u = value};
}

// In EVEX, or else in whichever older encoding has the form, and decoded again at address 0.
// `bytes` may be NULL. False if no such form exists.
bool draft_encode(const Draft *draft, bool evex, Instruction *instruction,
                  uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH]);

#endif
