// Answers questions about one Step.
#include "semantics/program/step.h"

#define M(name) ZYDIS_MNEMONIC_##name

int step_tied(const Step *step) {
    return step->overwrites_first ? step->source[0].step : step->merge;
}

int step_selector(const Step *step) {
    const Definition *row = definition_find(step->mnemonic);
    bool has_one = row && row->role == ROLE_SIGN_BLEND && step->mnemonic != row->vex_mnemonic;
    return has_one ? step->source[2].step : NO_STEP;
}

unsigned step_reads(const Step *step, int reads[STEP_MAX_READS]) {
    unsigned count = 0;
    for (unsigned i = 0; i < step->source_count; i++)
        if (!step->source[i].in_memory)
            reads[count++] = step->source[i].step;
    if (step->merge != NO_STEP)
        reads[count++] = step->merge;
    return count;
}

unsigned step_spelled_sources(const Step *step, unsigned *first) {
    *first = step->overwrites_first;
    return step->source_count - (step_selector(step) != NO_STEP);
}

unsigned step_immediates(const Step *step, uint8_t immediates[2]) {
    // These keep a register's number in the upper half of the byte.
    bool is_half =
        step->mnemonic == ZYDIS_MNEMONIC_VPERMIL2PS || step->mnemonic == ZYDIS_MNEMONIC_VPERMIL2PD;
    immediates[0] = is_half ? step->immediate & 0xF : step->immediate;
    immediates[1] = step->second_immediate;
    return step->has_immediate + step->has_second_immediate;
}

bool step_zeroes(const Step *step) {
    return step->write_mask != NO_STEP && step->merge == NO_STEP &&
           mnemonic_role(step->mnemonic) != ROLE_MASK_BLEND;
}

unsigned step_lanes(const Step *step) {
    return 8U * step->width / MAXIMUM(definition_find(step->mnemonic)->lane_bits, 8);
}

unsigned step_control_bits(const Program *program, const Step *step) {
    const Definition *definition = definition_find(step->mnemonic);
    RowRole role = mnemonic_role(step->mnemonic);
    bool is_bitwise = role == ROLE_BITWISE || role == ROLE_OR || role == ROLE_XOR;
    if (is_bitwise || !definition || definition->lane_bits < 8 || definition->lane_bits > 64)
        return program->type.lane_bits;
    return definition->lane_bits;
}

Domain type_domain(VectorType type) {
    if (type.kind != ELEMENT_FLOAT || type.lane_bits < 32)
        return DOMAIN_INTEGER;
    return type.lane_bits == 32 ? DOMAIN_SINGLE : DOMAIN_DOUBLE;
}

Domain step_domain(const Step *step) {
    const Definition *row = definition_find(step->mnemonic);
    return row ? row->domain : DOMAIN_INTEGER;
}

bool step_is_register_input(const Program *program, int step) {
    return (unsigned)step < program->input_count && !((uint64_t)program->memory_inputs >> step & 1);
}

unsigned program_uses(const Program *program, int value) {
    unsigned uses = 0;
    for (size_t i = 0; i < program->steps.count; i++) {
        const Step *step = &program->steps.items[i];
        uses += step->merge == value && !step->overwrites_first;
        for (unsigned k = 0; k < step->source_count; k++)
            uses += step->source[k].step == value;
    }
    for (unsigned i = 0; i < program->output_count; i++)
        uses += program->output[i] == value;
    for (size_t i = 0; i < program->stores.count; i++)
        uses += program->stores.items[i].step == value;
    return uses;
}

unsigned program_width(const Program *program) {
    unsigned width = MAXIMUM(type_bytes(program->type), 16);
    for (size_t i = 0; i < program->steps.count; i++) {
        const Step *step = &program->steps.items[i];
        if (step->kind != STEP_WRITE_MASK)
            width = MAXIMUM(width, step->width);
        for (unsigned k = 0; k < step->source_count; k++)
            width = MAXIMUM(width, step->source[k].width);
    }
    return width;
}

static ZydisMnemonic legacy_store(const Store *store, bool is_integer) {
    if (store->width >= 16)
        return is_integer ? M(MOVDQU) : M(MOVUPS);
    if (store->width == 8)
        return store->from ? M(MOVHPS) : is_integer ? M(MOVQ) : M(MOVLPS);
    if (store->width == 4 && store->from)
        return is_integer ? M(PEXTRD) : M(EXTRACTPS);
    if (store->width == 4)
        return is_integer ? M(MOVD) : M(MOVSS);
    return store->width == 2 ? M(PEXTRW) : M(PEXTRB);
}

ZydisMnemonic store_mnemonic(const Program *program, const Store *store) {
    bool is_integer = type_domain(program->type) == DOMAIN_INTEGER && program->isa & ISA_SSE2;
    if (step_is_general(&program->steps.items[store->step]))
        return M(MOV);
    if (store->from == 16 && store->width == 16)
        return is_integer && program->isa & ISA_AVX2 ? M(VEXTRACTI128) : M(VEXTRACTF128);
    if (store->from > 16 && store->width == 16)
        return is_integer ? M(VEXTRACTI32X4) : M(VEXTRACTF32X4);
    if (store->from > 16)
        return is_integer ? M(VEXTRACTI64X4) : M(VEXTRACTF64X4);
    ZydisMnemonic legacy = legacy_store(store, is_integer);
    return program->isa & ISA_AVX ? definition_find(legacy)->vex_mnemonic : legacy;
}
