// Counts the `ops` cost of a decoded function.
#include "semantics/code/cost.h"

#include "semantics/code/stepper.h"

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

static bool is_stack_pointer(const Instruction *instruction, ZydisRegister name) {
    return name ==
           (instruction->decoded.stack_width == 32 ? ZYDIS_REGISTER_ESP : ZYDIS_REGISTER_RSP);
}

static bool shapes_frame(const Instruction *instruction) {
    for (unsigned i = 0; i < instruction->decoded.operand_count; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
            is_stack_pointer(instruction, operand->reg.value))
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
    RowRole role = mnemonic_role(instruction->decoded.mnemonic);
    bool unmasked = !has_write_mask(&instruction->decoded);
    // Compilers shrink constants, and widen them again as they load.
    bool is_load = unmasked && (role == ROLE_COPY || role == ROLE_LOAD);
    bool is_whole_move =
        unmasked && role == ROLE_COPY && instruction->operands[0].size >= 8 * rules.vector_bytes;
    bool moves_scalar =
        role == ROLE_MASK_COPY || instruction->decoded.mnemonic == ZYDIS_MNEMONIC_MOV;
    const ZydisDecodedOperand *memory = memory_operand(instruction);
    if (role == ROLE_FREE)
        return true;
    if (is_constant(pricing->image, instruction, memory)) {
        cost->ops += is_load ? 1 : 2;
    } else if (!memory && is_whole_move) {
        cost->copies++;
    } else {
        bool is_transfer =
            is_whole_move ||
            (moves_scalar && memory && is_stack_pointer(instruction, memory->mem.base)) ||
            shapes_frame(instruction);
        cost->ops += !(rules.is_network && is_transfer);
    }
    return true;
}

CostRules cost_rules(const Spec *spec, Isa isa) {
    unsigned bytes = MAXIMUM(16, spec->network_bytes);
    for (size_t i = 0; i < spec->results.count; i++)
        bytes = MAXIMUM(bytes, value_bytes(spec->results.items[i].type));
    return (CostRules){isa ? MINIMUM(bytes, isa_vector_bytes(isa)) : bytes,
                       spec->network_bytes > 0};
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
