// Counts the `ops` cost of a decoded function.
#include "semantics/code/cost.h"

#include "semantics/code/stepper.h"
#include "support/text.h"

#include <string.h>

// Legacy and VEX forms are named alike but for the leading v.
static bool is_named(const Instruction *instruction, const char *const *prefixes) {
    const char *name = instruction_name(instruction);
    name += name[0] == 'v';
    for (; *prefixes; prefixes++)
        if (starts_with(name, *prefixes))
            return true;
    return false;
}

static bool is_whole_move(const Instruction *instruction, unsigned vector_bytes) {
    static const char *const moves[] = {"movap", "movup", "movdqa", "movdqu", "lddqu", NULL};
    return is_named(instruction, moves) && !has_write_mask(&instruction->decoded) &&
           instruction->operands[0].size >= 8 * vector_bytes;
}

// Compilers shrink constants, and widen them again as they load.
static bool is_load(const Instruction *instruction) {
    static const char *const loads[] = {"mov",    "lddqu",  "broadcast", "pbroadcast",
                                        "pmovsx", "pmovzx", NULL};
    static const char *const merges[] = {"movlp", "movhp", NULL};
    return is_named(instruction, loads) && !is_named(instruction, merges) &&
           !has_write_mask(&instruction->decoded);
}

static const ZydisDecodedOperand *memory_operand(const Instruction *instruction) {
    for (unsigned i = 0; i < instruction->decoded.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.type == ZYDIS_MEMOP_TYPE_MEM)
            return operand;
    }
    return NULL;
}

static bool is_constant(const Image *image, const Instruction *instruction,
                        const ZydisDecodedOperand *operand) {
    ZyanU64 address;
    if (!operand || !ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(&instruction->decoded, operand,
                                                           instruction->address, &address)))
        return false;
    const Section *section = image_section_at(image, address);
    return section && (section->kind == SECTION_CONSTANT || section->kind == SECTION_CODE);
}

static bool shapes_frame(const Instruction *instruction) {
    for (unsigned i = 0; i < instruction->decoded.operand_count; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
            operand->reg.value == ZYDIS_REGISTER_RSP)
            return true;
    }
    return false;
}

typedef struct {
    const Image *image;
    CostRules rules;
    CodeCost cost;
} Pricing;

static bool count(void *context, const Instruction *instruction, Error *error) {
    (void)error;
    Pricing *pricing = context;
    CostRules rules = pricing->rules;
    CodeCost *cost = &pricing->cost;
    static const char *const always_free[] = {"zeroupper", "nop", "endbr64", NULL};
    static const char *const mask_moves[] = {"kmov", NULL};
    bool moves_scalar =
        is_named(instruction, mask_moves) || instruction->decoded.mnemonic == ZYDIS_MNEMONIC_MOV;
    const ZydisDecodedOperand *memory = memory_operand(instruction);
    if (is_named(instruction, always_free))
        return true;
    if (is_constant(pricing->image, instruction, memory)) {
        cost->ops += is_load(instruction) ? 1 : 2;
    } else if (!memory && is_whole_move(instruction, rules.vector_bytes)) {
        cost->copies++;
    } else {
        bool is_transfer = is_whole_move(instruction, rules.vector_bytes) ||
                           (moves_scalar && memory && memory->mem.base == ZYDIS_REGISTER_RSP) ||
                           shapes_frame(instruction);
        cost->ops += !(rules.is_network && is_transfer);
    }
    return true;
}

bool code_cost(const Image *image, const Symbol *function, CostRules rules, CodeCost *cost,
               Error *error) {
    Pricing pricing = {image, rules, {0}};
    Stepper stepper = {.image = image, .pc = function->address};
    bool walked = stepper_walk(&stepper, count, &pricing, error);
    *cost = pricing.cost;
    return walked && (stepper.transfer == TRANSFER_RETURN ||
                      FAIL(error, ERROR_UNSUPPORTED, "%s ends without a ret", function->name));
}
