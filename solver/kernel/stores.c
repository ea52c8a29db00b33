// Stores part of a register, after moving it down if the level has no store for it where it is.
#include "solver/kernel/access.h"

#define M(name) ZYDIS_MNEMONIC_##name

static int extract_block(const KernelCutting *cutting, const StepBuilder *builder, int value,
                         unsigned block) {
    bool is_integer = cutting->kernel->type.kind == ELEMENT_INTEGER && cutting->isa & ISA_AVX2;
    Step step = step_of_kind(STEP_INSTRUCTION, BLOCK_BYTES);
    if (cutting->width == 64) {
        step.mnemonic = is_integer ? M(VEXTRACTI32X4) : M(VEXTRACTF32X4);
        step.encoding = ZYDIS_INSTRUCTION_ENCODING_EVEX;
    } else {
        step.mnemonic = is_integer ? M(VEXTRACTI128) : M(VEXTRACTF128);
        step.encoding = ZYDIS_INSTRUCTION_ENCODING_VEX;
    }
    step.source[step.source_count++] = (StepSource){value, .width = (uint8_t)cutting->width};
    step.has_immediate = true;
    step.immediate = (uint8_t)block;
    return build_step(builder, &step);
}

// Into a general register, with the byte at `from` lowest.
static int extract_word(const StepBuilder *builder, int value, unsigned from) {
    Step step = step_of_kind(STEP_INSTRUCTION, GENERAL_WIDTH);
    step.mnemonic = M(PEXTRW);
    step.source[step.source_count++] = (StepSource){
        build_byte_shift(builder, BLOCK_BYTES, value, (int)from % 2), .width = BLOCK_BYTES};
    step.has_immediate = true;
    step.immediate = (uint8_t)(from / 2);
    return builder->rules->isa & ISA_SSE2 ? build_step(builder, &step) : NO_STEP;
}

bool store_slice(const KernelCutting *cutting, const StepBuilder *builder, Slice slice, int value) {
    const Planes *outputs = &cutting->kernel->outputs;
    const Plane *plane = planes_find(outputs, slice.position);
    Program *program = builder->program;
    if (plane->in_register) {
        program->output[program->output_count++] = value;
        return true;
    }
    unsigned from = slice.from;
    if (slice.size < BLOCK_BYTES && from >= BLOCK_BYTES) {
        value = extract_block(cutting, builder, value, from / BLOCK_BYTES);
        from %= BLOCK_BYTES;
    }
    if (!(cutting->isa & ISA_SSE41) && (slice.size < 4 || (slice.size == 4 && from))) {
        value = slice.size < 4 ? extract_word(builder, value, from)
                : cutting->isa & ISA_SSE2
                    ? build_single(builder, M(PSHUFD), BLOCK_BYTES, value, (int)from / 4)
                    : build_pair(builder, M(SHUFPS), BLOCK_BYTES, value, value, (int)from / 4);
        from = 0;
    }
    Store store = {value, plane->start, (uint8_t)slice.size, (uint8_t)from};
    store.place.offset += (int)(slice.position - plane->first);
    return value != NO_STEP && !rules_exclude(builder->rules, store_mnemonic(program, &store)) &&
           (ARRAY_PUSH(&program->stores, store) || budget_out_of_memory(builder->budget));
}
