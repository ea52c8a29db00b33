// Matches a mask against compress and expand.
#include "solver/search/compress_expand.h"

enum { MERGE_ZEROS = 2 };

typedef struct {
    const Mask *mask;
    unsigned input, merge; // 0 or 1; `merge` may also be MERGE_ZEROS
} PackingPattern;

static bool allows(const PackingPattern *pattern, unsigned lane, unsigned input, unsigned source) {
    int wanted = pattern->mask->lane[lane];
    return wanted == MASK_ANY ||
           wanted == (input == MERGE_ZEROS ? MASK_ZERO
                                           : (int)(input * pattern->mask->type.lanes + source));
}

// Undefined lanes may or may not take a source lane, so this tracks every count so far.
static bool match_expand(const PackingPattern *pattern, uint64_t *bits) {
    bool reached[MASK_MAX_LANES + 1] = {true};
    uint64_t bits_for[MASK_MAX_LANES + 1] = {0};
    for (unsigned lane = 0; lane < pattern->mask->type.lanes; lane++) {
        for (unsigned taken = lane + 1; taken-- > 0;) {
            if (reached[taken] && allows(pattern, lane, pattern->input, taken)) {
                reached[taken + 1] = true;
                bits_for[taken + 1] = bits_for[taken] | (uint64_t)1 << lane;
            }
            reached[taken] &= allows(pattern, lane, pattern->merge, lane);
        }
    }
    for (unsigned taken = 0; taken <= MASK_MAX_LANES; taken++) {
        *bits = bits_for[taken];
        if (reached[taken])
            return true;
    }
    return false;
}

static bool match_compress(const PackingPattern *pattern, uint64_t *bits) {
    unsigned lanes = pattern->mask->type.lanes, count = lanes, source = 0;
    while (count > 0 && allows(pattern, count - 1, pattern->merge, count - 1))
        count--;
    *bits = 0;
    for (unsigned lane = 0; lane < count; lane++, source++) {
        while (source < lanes && !allows(pattern, lane, pattern->input, source))
            source++;
        if (source >= lanes)
            return false;
        *bits |= (uint64_t)1 << source;
    }
    return true;
}

static ZydisMnemonic mnemonic_for(VectorType type, bool compresses) {
    static const ZydisMnemonic names[][2] = {
        {ZYDIS_MNEMONIC_VPEXPANDB, ZYDIS_MNEMONIC_VPCOMPRESSB},
        {ZYDIS_MNEMONIC_VPEXPANDW, ZYDIS_MNEMONIC_VPCOMPRESSW},
        {ZYDIS_MNEMONIC_VPEXPANDD, ZYDIS_MNEMONIC_VPCOMPRESSD},
        {ZYDIS_MNEMONIC_VPEXPANDQ, ZYDIS_MNEMONIC_VPCOMPRESSQ},
        {ZYDIS_MNEMONIC_VEXPANDPS, ZYDIS_MNEMONIC_VCOMPRESSPS},
        {ZYDIS_MNEMONIC_VEXPANDPD, ZYDIS_MNEMONIC_VCOMPRESSPD},
    };
    bool floating = type.kind == ELEMENT_FLOAT && type.lane_bits >= 32;
    return names[__builtin_ctz(type.lane_bits / 8) + 2 * floating][compresses];
}

static bool build(const PackingPattern *pattern, const SearchRules *rules, ZydisMnemonic mnemonic,
                  uint64_t bits, Program *program) {
    VectorType type = pattern->mask->type;
    unsigned width = rules->isa & ISA_AVX512VL ? MAXIMUM(type_bytes(type), 16) : 64;
    if (!program_init(program, type, rules->isa, 2))
        return false;
    program->memory_inputs = rules->memory_inputs;
    Step mask = step_of_kind(STEP_WRITE_MASK, 8), step = step_of_kind(STEP_INSTRUCTION, width);
    mask.value = bits;
    step.mnemonic = mnemonic;
    step.encoding = ZYDIS_INSTRUCTION_ENCODING_EVEX;
    step.source[step.source_count++] =
        (StepSource){.step = (int)pattern->input, .width = (uint8_t)width};
    step.write_mask = program_add(program, &mask);
    step.merge = pattern->merge == MERGE_ZEROS ? NO_STEP : (int)pattern->merge;
    program->output[program->output_count++] = program_add(program, &step);
    if (step.write_mask != NO_STEP && program->output[0] != NO_STEP)
        return true;
    program_free(program);
    return false;
}

bool packing_program(const Mask *mask, const SearchRules *rules, Program *program) {
    Isa needed = mask->type.lane_bits < 32 ? ISA_AVX512VBMI2 : ISA_AVX512F;
    if (!rules_allow_write_masks(rules) || !isa_includes(rules->isa, needed))
        return false;
    for (unsigned compresses = 0; compresses < 2; compresses++) {
        ZydisMnemonic mnemonic = mnemonic_for(mask->type, compresses);
        if (rules_exclude(rules, mnemonic))
            continue;
        for (unsigned i = 0; i < 6; i++) {
            PackingPattern pattern = {mask, i % 2, MERGE_ZEROS - i / 2};
            uint64_t bits;
            if ((compresses ? match_compress : match_expand)(&pattern, &bits))
                return build(&pattern, rules, mnemonic, bits, program);
        }
    }
    return false;
}
