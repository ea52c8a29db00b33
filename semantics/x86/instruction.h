// Decodes one instruction, and ties it to its definition.
#ifndef VSHUF_SEMANTICS_X86_INSTRUCTION_H
#define VSHUF_SEMANTICS_X86_INSTRUCTION_H

#include "semantics/x86/definition.h"
#include "semantics/x86/isa.h"

struct Instruction {
    uint64_t address;
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    const Definition *definition; // NULL if this form is not modelled
};

enum { INSTRUCTION_TEXT_SIZE = 128 };

// `bits` is 32 for i386 code, and anything else for x86-64. Fails only on bytes that are no
// instruction.
bool instruction_decode_in(unsigned bits, Instruction *instruction, const uint8_t *bytes,
                           size_t size, uint64_t address, Error *error);

static inline bool instruction_decode(Instruction *instruction, const uint8_t *bytes, size_t size,
                                      uint64_t address, Error *error) {
    return instruction_decode_in(64, instruction, bytes, size, address, error);
}

// Whether it needs more than `isa`, which is 0 if anything goes. An extension that the model has no
// name for is left to be unsupported. `why` may be NULL.
bool instruction_exceeds_isa(const Instruction *instruction, Isa isa, Error *why);

// What it means on a processor without its extension, or NULL if it faults there.
const Definition *instruction_fallback(const Instruction *instruction);

// Whether its result tells a denormal from zero only as far as MXCSR lets it.
bool mnemonic_compares_floats(ZydisMnemonic mnemonic);

// Whether it names an MMX register.
bool instruction_is_mmx(const Instruction *instruction);

// In Intel syntax.
void instruction_text(const Instruction *instruction, char text[INSTRUCTION_TEXT_SIZE]);

static inline const char *instruction_name(const Instruction *instruction) {
    return ZydisMnemonicGetString(instruction->decoded.mnemonic);
}

// The thread's stack canary, as stack protectors read it.
bool operand_is_canary(const ZydisDecodedOperand *operand);

static inline bool has_write_mask(const ZydisDecodedInstruction *decoded) {
    return decoded->avx.mask.reg > ZYDIS_REGISTER_K0;
}

// Whether the operand accesses memory, as that of lea does not.
static inline bool operand_is_access(const ZydisDecodedOperand *operand) {
    return operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.type != ZYDIS_MEMOP_TYPE_AGEN;
}

#endif
