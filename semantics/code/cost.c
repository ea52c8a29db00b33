// Counts the `ops` cost of a decoded function.
#include "semantics/code/cost.h"

#include "semantics/code/stepper.h"
#include "support/text.h"

bool mnemonic_is_access(ZydisMnemonic mnemonic) {
    static const char *const inserts[] = {"insert", "pinsr", "movlp", "movhp"};
    const char *name = ZydisMnemonicGetString(mnemonic);
    for (size_t i = 0; i < LENGTH(inserts); i++)
        if (starts_with(name + (name[0] == 'v'), inserts[i]))
            return true;
    return mnemonic_role(mnemonic) == ROLE_LOAD || mnemonic_role(mnemonic) == ROLE_COPY;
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

static bool computes_address(const Instruction *instruction) {
    ZydisMnemonic mnemonic = instruction->decoded.mnemonic;
    return mnemonic == ZYDIS_MNEMONIC_LEA || mnemonic == ZYDIS_MNEMONIC_IMUL ||
           mnemonic == ZYDIS_MNEMONIC_MOVSXD || mnemonic == ZYDIS_MNEMONIC_MOVSX ||
           (mnemonic == ZYDIS_MNEMONIC_MOVZX && !memory_operand(instruction)) ||
           (mnemonic == ZYDIS_MNEMONIC_MOV &&
            instruction->operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
            instruction->operands[1].type != ZYDIS_OPERAND_TYPE_IMMEDIATE);
}

static bool is_on_stack(const ZydisDecodedOperand *memory) {
    ZydisRegister base = memory->mem.base;
    return base == ZYDIS_REGISTER_RSP || base == ZYDIS_REGISTER_ESP;
}

static unsigned access_cost(const Instruction *instruction, const ZydisDecodedOperand *memory,
                            CostRules rules) {
    ZydisMnemonic mnemonic = instruction->decoded.mnemonic;
    bool unmasked = !has_write_mask(&instruction->decoded);
    if (memory->size == 8 * rules.vector_bytes && memory->mem.disp.value % rules.vector_bytes == 0)
        return !(unmasked && mnemonic_role(mnemonic) == ROLE_COPY);
    return memory == instruction->operands || mnemonic_is_access(mnemonic) ? 1 : 2;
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
    if (role == ROLE_FREE || (rules.charges_windows && computes_address(instruction)))
        return true;
    if (is_constant(pricing->image, instruction, memory)) {
        cost->ops += is_load ? 1 : 2;
    } else if (rules.charges_windows && memory && !is_on_stack(memory)) {
        cost->ops += access_cost(instruction, memory, rules);
    } else if (!memory && is_whole_move) {
        cost->copies++;
    } else {
        bool is_transfer =
            is_whole_move || (rules.charges_windows && memory && role == ROLE_COPY) ||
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
                       .is_network = spec->network_bytes > 0};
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
