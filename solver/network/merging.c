// Instructions that read three registers: under a write mask, a shuffle of two keeps lanes of a
// third. Four vectors of four lanes are then transposed in six instructions, not eight.
#include "solver/network/planner.h"

static const CatalogForm *maskable_form(const SearchRules *rules, const Step *step) {
    for (const CatalogForm *form = catalog_forms; form < catalog_forms + catalog_form_count; form++)
        if (form->mnemonic == step->mnemonic && form->width == step->width && form->mask_element &&
            form->slot_count == step->source_count && form_is_usable(rules, form))
            return form;
    return NULL;
}

bool planner_add_merged(Planner *planner, const Routing *routing, unsigned output,
                        const int *inputs, int *result, Program *program) {
    int resting = routing_resting_source(routing, output);
    if (resting < 0)
        return false;
    Routing rest, mask;
    routing_blank(routing, 1, &rest);
    for (unsigned lane = 0; lane < routing->lanes; lane++) {
        int16_t label = routing->label[output * routing->lanes + lane];
        if (label < 0 || label / routing->lanes != resting)
            rest.label[lane] = label;
    }
    VectorSet sources = routing_sources(&rest, 0);
    int own[] = {inputs[__builtin_ctzll(sources)], inputs[63 - __builtin_clzll(sources)]}, plain;
    routing_extract(&rest, (Component){sources, 1}, &mask);
    routing_simplify(&mask);
    if (!planner_add_mask(planner, &mask, 1, false, own, &plain, program))
        return false;

    // A mask for wider lanes has fewer bits, so more of them fit in one move.
    Step step = program->steps.items[plain];
    if (routing_lane_bytes(routing, type_bytes(planner->type)) >= sizeof(uint64_t))
        step.mnemonic = step.mnemonic == ZYDIS_MNEMONIC_VSHUFF32X4   ? ZYDIS_MNEMONIC_VSHUFF64X2
                        : step.mnemonic == ZYDIS_MNEMONIC_VSHUFI32X4 ? ZYDIS_MNEMONIC_VSHUFI64X2
                                                                     : step.mnemonic;
    unsigned width = type_bytes(planner->type), lane_bytes = routing_lane_bytes(routing, width);
    const CatalogForm *form = maskable_form(&planner->rules, &step);
    if (!form || form->mask_element > lane_bytes || step.width != width ||
        step.write_mask != NO_STEP || step.overwrites_first ||
        mnemonic_role(step.mnemonic) == ROLE_MASK_BLEND)
        return false;
    Step written = step_of_kind(STEP_WRITE_MASK, sizeof written.value);
    for (unsigned byte = 0; byte < width; byte += form->mask_element)
        if (rest.label[byte / lane_bytes % routing->lanes] != MASK_ANY)
            written.value |= (uint64_t)1 << byte / form->mask_element;
    StepBuilder builder = planner_builder(planner, program);
    step.encoding = form->encoding;
    step.write_mask = build_step(&builder, &written);
    step.merge = inputs[resting];
    *result = step.write_mask == NO_STEP ? NO_STEP : build_step(&builder, &step);
    return *result != NO_STEP;
}
