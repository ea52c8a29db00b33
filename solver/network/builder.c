// Looks instructions up in the catalog, and makes steps of them.
#include "solver/network/builder.h"

#include <string.h>

#define M(name) ZYDIS_MNEMONIC_##name

bool form_is_usable(const SearchRules *rules, const CatalogForm *form) {
    bool is_legacy = form->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY;
    return isa_includes(rules->isa, form->isa) && is_legacy == !(rules->isa & ISA_AVX) &&
           !form->broadcasts && !rules_exclude(rules, form->mnemonic);
}

static ZydisMnemonic spelling(ZydisMnemonic name, Isa isa, unsigned width) {
    if (width == 64 && (name == M(POR) || name == M(PAND)))
        return name == M(POR) ? M(VPORD) : M(VPANDD);
    ZydisMnemonic newer = definition_find(name)->vex_mnemonic;
    return isa & ISA_AVX && newer != M(INVALID) ? newer : name;
}

const CatalogForm *find_form(const SearchRules *rules, ZydisMnemonic name, unsigned width,
                             unsigned sources, int memory_slot) {
    ZydisMnemonic mnemonic = spelling(name, rules->isa, width);
    for (const CatalogForm *form = catalog_forms; form < catalog_forms + catalog_form_count; form++)
        if (form->mnemonic == mnemonic && form->width == width && form->slot_count == sources &&
            form->memory_slot == memory_slot && form_is_usable(rules, form))
            return form;
    return NULL;
}

int build_step(const StepBuilder *builder, const Step *step) {
    for (unsigned i = 0; i < step->source_count; i++)
        if (step->source[i].step == NO_STEP)
            return NO_STEP;
    if (step->kind == STEP_INSTRUCTION && rules_exclude(builder->rules, step->mnemonic))
        return NO_STEP;
    int added = program_add(builder->program, step);
    if (added == NO_STEP)
        budget_out_of_memory(builder->budget);
    return added;
}

static Step step_of_form(const CatalogForm *form, int first, int second, int immediate) {
    Step step = step_of_kind(STEP_INSTRUCTION, form->width);
    step.mnemonic = form->mnemonic;
    step.encoding = form->encoding;
    step.overwrites_first = form->overwrites_first;
    step.has_immediate = immediate != NO_IMMEDIATE;
    step.immediate = (uint8_t)MAXIMUM(immediate, 0);
    step.source_count = form->slot_count;
    for (int i = 0; i < form->slot_count; i++)
        step.source[i] = (StepSource){i ? second : first, form->slot[i].width,
                                      .in_memory = i == form->memory_slot};
    return step;
}

int build_form(const StepBuilder *builder, const CatalogForm *form, int first, int second,
               int immediate) {
    if (!form)
        return NO_STEP;
    Step step = step_of_form(form, first, second, immediate);
    return build_step(builder, &step);
}

int build_single(const StepBuilder *builder, ZydisMnemonic name, unsigned width, int source,
                 int immediate) {
    return build_form(builder, find_form(builder->rules, name, width, 1, NO_SLOT), source, NO_STEP,
                      immediate);
}

int build_pair(const StepBuilder *builder, ZydisMnemonic name, unsigned width, int first,
               int second, int immediate) {
    const CatalogForm *form = find_form(builder->rules, name, width, 2, NO_SLOT);
    if (!form || second == NO_STEP)
        return NO_STEP;
    Step step = step_of_form(form, first, second, immediate);
    step.source[1].in_memory = builder->program->steps.items[second].kind == STEP_CONSTANT;
    return build_step(builder, &step);
}

static bool agrees(const uint8_t *a, const uint8_t *b, uint64_t care, unsigned width) {
    for (unsigned i = 0; i < width; i++)
        if (care >> i & 1 && a[i] != b[i])
            return false;
    return true;
}

int build_constant(const StepBuilder *builder, const uint8_t *bytes, uint64_t care,
                   unsigned width) {
    if (builder->rules->no_constants)
        return NO_STEP;
    const Program *program = builder->program;
    for (size_t i = program->input_count; i < program->steps.count; i++) {
        const Step *step = &program->steps.items[i];
        if (step->kind == STEP_CONSTANT && step->width == width &&
            agrees(step->bytes, bytes, care, width))
            return (int)i;
    }
    Step step = step_of_kind(STEP_CONSTANT, width);
    memcpy(step.bytes, bytes, width);
    return build_step(builder, &step);
}

int build_byte_shift(const StepBuilder *builder, unsigned width, int source, int distance) {
    return distance == 0 ? source
                         : build_single(builder, distance > 0 ? M(PSRLDQ) : M(PSLLDQ), width,
                                        source, abs(distance));
}

int build_or(const StepBuilder *builder, unsigned width, int first, int second) {
    bool is_integer = type_domain(builder->program->type) == DOMAIN_INTEGER;
    if (!find_form(builder->rules, is_integer ? M(POR) : M(ORPS), width, 2, NO_SLOT))
        is_integer = !is_integer;
    return build_pair(builder, is_integer ? M(POR) : M(ORPS), width, first, second, NO_IMMEDIATE);
}
