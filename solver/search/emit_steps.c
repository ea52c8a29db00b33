// Writes the chosen forms, their constants and their write masks as a Program.
#include "solver/search/speller.h"

#include <string.h>

typedef struct {
    Program *program;
    int step[PLAN_MAX_NODES];
    bool ok;
} Emitter;

static int emit(Emitter *emitter, const Step *step) {
    int index = program_add(emitter->program, step);
    emitter->ok &= index != NO_STEP;
    return MAXIMUM(index, 0);
}

static int emit_write_mask(Emitter *emitter, uint64_t bits) {
    Step step = step_of_kind(STEP_WRITE_MASK, 8);
    step.value = bits;
    return emit(emitter, &step);
}

static int emit_constant(Emitter *emitter, const uint8_t *bytes, unsigned width) {
    Step constant = step_of_kind(STEP_CONSTANT, width);
    memcpy(constant.bytes, bytes, width);
    return emit(emitter, &constant);
}

static int emit_shared(Emitter *emitter, const Speller *speller, unsigned constant) {
    return emit_constant(emitter, speller->constants[constant].bytes,
                         speller->constant_width[constant]);
}

// The mask of an instruction that took over a select.
static int emit_folded_mask(Emitter *emitter, const Speller *speller, const Spelled *spelled) {
    Step step = step_of_kind(STEP_WRITE_MASK, 8);
    step.value = spelled->write_mask;
    step.mnemonic = spelled->mask_maker;
    if (spelled->mask_constant != NO_MASK_CONSTANT) {
        StepSource constant = {emit_shared(emitter, speller, spelled->mask_constant),
                               .width = spelled->wiring.form->width};
        while (step.source_count < definition_find(step.mnemonic)->inputs)
            step.source[step.source_count++] = constant;
    }
    return emit(emitter, &step);
}

static StepSource emit_prelude(Emitter *emitter, const Spelled *spelled, int source) {
    const CatalogForm *form = spelled->wiring.form;
    Step step = step_of_kind(STEP_INSTRUCTION, form->prelude_width);
    step.mnemonic = form->prelude;
    step.encoding = form->encoding;
    step.source[step.source_count++] = (StepSource){.step = source, .width = form->width};
    step.overwrites_first = form->overwrites_first && form->prelude_width == form->width;
    if (prelude_has_constant(form)) {
        uint8_t bytes[16];
        prelude_constant(spelled->value >> 8, bytes);
        step.source[step.source_count++] =
            (StepSource){emit_constant(emitter, bytes, sizeof bytes), .width = sizeof bytes};
    } else {
        step.has_immediate = true;
        step.immediate = (uint8_t)(spelled->value >> 8);
    }
    return (StepSource){.step = emit(emitter, &step), .width = form->prelude_width};
}

static StepSource emit_source(Emitter *emitter, const Speller *speller, unsigned index,
                              const CatalogSlot *slot) {
    const Spelled *spelled = &speller->node[index];
    const Wiring *wiring = &spelled->wiring;
    StepSource source = {.width = slot->width};
    if (slot->operand == SLOT_CONTROL) {
        source.step = emit_shared(emitter, speller, spelled->constant);
        source.in_memory =
            wiring->form->folds_control && speller->constant_uses[spelled->constant] == 1;
    } else if (wiring->operand[slot->operand] == FROM_MEMORY) {
        source = (StepSource){wiring->memory_input, slot->width, true, wiring->form->broadcasts,
                              wiring->memory_offset};
    } else {
        source.step =
            emitter->step[speller->plan->node[index].operand[wiring->operand[slot->operand]]];
    }
    return slot->prelude ? emit_prelude(emitter, spelled, source.step) : source;
}

static int emit_node(Emitter *emitter, const Speller *speller, unsigned index) {
    const Spelled *spelled = &speller->node[index];
    const CatalogForm *form = spelled->wiring.form;
    Step step = step_of_kind(STEP_INSTRUCTION, form->width);
    step.mnemonic = form->mnemonic;
    step.encoding = form->encoding;
    step.overwrites_first = form->overwrites_first;
    step.has_immediate = form->immediates > 0;
    step.has_second_immediate = form->immediates > 1;
    step.immediate = step.has_immediate ? (uint8_t)spelled->value : 0;
    step.second_immediate = step.has_second_immediate ? (uint8_t)(spelled->value >> 8) : 0;
    for (; step.source_count < form->slot_count; step.source_count++)
        step.source[step.source_count] =
            emit_source(emitter, speller, index, &form->slot[step.source_count]);
    if (form->control == CONTROL_WRITE_MASK) {
        uint64_t bits = 0;
        for (unsigned i = 0; i < form->width / form->element; i++)
            bits |= (uint64_t)(spelled->control.bytes[(size_t)i * form->element] & 1) << i;
        step.write_mask = emit_write_mask(emitter, bits);
    } else if (spelled->masked) {
        step.write_mask = emit_folded_mask(emitter, speller, spelled);
        step.merge = spelled->merge < 0 ? NO_STEP : emitter->step[spelled->merge];
    }
    return emit(emitter, &step);
}

// A copy of the type's width is free, and clears the rest of the register.
static int emit_clearing_copy(Emitter *emitter, int input) {
    VectorType type = emitter->program->type;
    Step step = step_of_kind(STEP_INSTRUCTION, type_bytes(type));
    step.mnemonic =
        type_domain(type) == DOMAIN_INTEGER ? ZYDIS_MNEMONIC_VMOVDQA : ZYDIS_MNEMONIC_VMOVAPS;
    step.encoding = ZYDIS_INSTRUCTION_ENCODING_VEX;
    step.source[step.source_count++] = (StepSource){input, .width = step.width};
    return emit(emitter, &step);
}

bool speller_emit(const Speller *speller, Program *program) {
    const Plan *plan = speller->plan;
    Emitter emitter = {program, {NODE_A, NODE_B}, true};
    if (!program_init(program, speller->type, plan->set->rules.isa, 2))
        return false;
    program->memory_inputs = plan->set->rules.memory_inputs;
    for (int input = NODE_A; input <= NODE_B; input++)
        if (plan_reads_above(plan, (unsigned)input))
            emitter.step[input] = emit_clearing_copy(&emitter, input);
    Step zero = step_of_kind(STEP_ZERO, MAXIMUM(type_bytes(speller->type), 16));
    emitter.step[NODE_ZERO] = emit(&emitter, &zero);
    for (unsigned i = FIRST_NODE; i < plan->count; i++) {
        // A masked instruction stands where its select did, after the value it merges with.
        unsigned source = i;
        for (unsigned k = 0; speller->node[i].absorbed && k < plan->node[i].move->operand_count;
             k++)
            if (speller->node[plan->node[i].operand[k]].masked)
                source = plan->node[i].operand[k];
        if (!speller->node[i].masked)
            emitter.step[i] = emit_node(&emitter, speller, source);
    }
    program->output[program->output_count++] = emitter.step[plan->result];
    return emitter.ok && program_prune(program);
}
