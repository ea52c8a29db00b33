// Knows what Zydis's encoder wants to be told beyond the operands.
#include "semantics/x86/draft.h"

#include <string.h>

// In 32-bit code Zydis gives a small absolute address 16 bits, whatever the hint. So it is shown a
// large one, and the real one, which this returns, is filled in afterwards.
static const int64_t *enlarge_address(const Draft *draft, ZydisEncoderRequest *request) {
    for (unsigned i = 0; draft->is_32_bit && i < draft->count; i++) {
        const ZydisEncoderOperand *given = &draft->operands[i];
        if (given->type != ZYDIS_OPERAND_TYPE_MEMORY || given->mem.base || given->mem.index)
            continue;
        request->operands[i ? i + request->operand_count - draft->count : 0].mem.displacement =
            INT32_MAX;
        return &given->mem.displacement;
    }
    return NULL;
}

static bool encode(const Draft *draft, bool evex, bool spells_mask, Instruction *instruction,
                   uint8_t *bytes) {
    if (draft->count + spells_mask > ZYDIS_ENCODER_MAX_OPERANDS)
        return false;
    ZydisEncoderRequest request = {.machine_mode = draft->is_32_bit
                                                       ? ZYDIS_MACHINE_MODE_LONG_COMPAT_32
                                                       : ZYDIS_MACHINE_MODE_LONG_64,
                                   .allowed_encodings = ZYDIS_ENCODABLE_ENCODING_EVEX,
                                   .mnemonic = draft->mnemonic,
                                   .evex.zeroing_mask = draft->zeroes};
    if (!evex)
        request.allowed_encodings = ZYDIS_ENCODABLE_ENCODING_LEGACY | ZYDIS_ENCODABLE_ENCODING_VEX |
                                    ZYDIS_ENCODABLE_ENCODING_XOP;
    if (draft->repeats)
        request.evex.broadcast = ZYDIS_BROADCAST_MODE_1_TO_2 + __builtin_ctz(draft->repeats) - 1;
    ZydisEncoderOperand *operands = request.operands;
    for (unsigned i = 0; i < draft->count; i++) {
        operands[request.operand_count++] = draft->operands[i];
        if (i == 0 && spells_mask)
            operands[request.operand_count++] = (ZydisEncoderOperand){
                .type = ZYDIS_OPERAND_TYPE_REGISTER, .reg.value = ZYDIS_REGISTER_K0 + draft->mask};
    }
    // A fourth register is named in the immediate byte.
    if (!evex && draft->count >= 4 && operands[3].type != ZYDIS_OPERAND_TYPE_IMMEDIATE)
        operands[operands[3].type == ZYDIS_OPERAND_TYPE_MEMORY ? 2 : 3].reg.is4 = true;
    ZyanUSize size = ZYDIS_MAX_INSTRUCTION_LENGTH;
    Error ignored;
    const int64_t *address = enlarge_address(draft, &request);
    if (!ZYAN_SUCCESS(ZydisEncoderEncodeInstruction(&request, bytes, &size)) ||
        !instruction_decode_in(draft->is_32_bit ? 32 : 64, instruction, bytes, size, 0, &ignored))
        return false;
    if (!address)
        return true;
    memcpy(bytes + instruction->decoded.raw.disp.offset, address, sizeof(int32_t));
    return instruction_decode_in(32, instruction, bytes, size, 0, &ignored);
}

// An EVEX form that can take a write mask must be given one, if only k0, and no other form may.
bool draft_encode(const Draft *draft, bool evex, Instruction *instruction,
                  uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH]) {
    uint8_t unwanted[ZYDIS_MAX_INSTRUCTION_LENGTH];
    bytes = bytes ? bytes : unwanted;
    return (evex && encode(draft, evex, true, instruction, bytes)) ||
           (!draft->mask && !draft->repeats && encode(draft, evex, false, instruction, bytes));
}
