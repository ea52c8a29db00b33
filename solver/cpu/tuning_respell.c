// For each step, finds the bytes that the result rests on, and tries every immediate form on every
// pair of earlier values for them. A step that reads earlier values may leave others unused.
#include "solver/cpu/tuning_respell.h"

#include "semantics/program/evaluate.h"
#include "semantics/program/step.h"
#include "solver/codegen/allocate.h"
#include "solver/cpu/cpu_model.h"
#include "solver/sat/moves.h"
#include "solver/search/moves/moves.h"

enum { MAX_STEPS = 24, PROBE_NAMES = 1024 };

typedef struct {
    Program *program;
    const Mask *mask;
    const SearchRules *rules;
    Objective objective;
    Terms *terms;
    Term zero;
    Vector value[MAX_STEPS];
    size_t index; // of the step in question
    uint64_t needed;
    double rating;
    Program best; // empty until something is better
    bool out_of_memory;
} Respeller;

static void run_from(const Respeller *respeller, size_t first, Vector *values) {
    const Program *program = respeller->program;
    for (size_t i = first; i < program->steps.count; i++)
        values[i] = i < program->input_count
                        ? vector_variables(respeller->terms, i * VECTOR_MAX_BYTES, VECTOR_MAX_BYTES)
                        : step_run(respeller->terms, &program->steps.items[i], values);
}

// Where a byte of the result is no plain copy, as after an OR, every byte counts as needed.
static uint64_t needed_bytes(const Respeller *respeller) {
    Vector values[MAX_STEPS];
    for (size_t i = 0; i < respeller->index; i++)
        values[i] = respeller->value[i];
    values[respeller->index] = vector_variables(respeller->terms, PROBE_NAMES, VECTOR_MAX_BYTES);
    run_from(respeller, respeller->index + 1, values);
    const Mask *mask = respeller->mask;
    uint64_t needed = 0;
    for (unsigned i = 0; i < type_bytes(mask->type); i++) {
        if (mask->lane[i * 8 / mask->type.lane_bits] == MASK_ANY)
            continue;
        TermNode node = term_node(respeller->terms, values[respeller->program->output[0]].byte[i]);
        if (node.kind != TERM_VARIABLE && node.kind != TERM_CONSTANT)
            return UINT64_MAX;
        if (node.kind == TERM_VARIABLE && node.value >= PROBE_NAMES)
            needed |= (uint64_t)1 << (node.value - PROBE_NAMES);
    }
    return needed;
}

static bool gives_needed_bytes(const Respeller *respeller, const uint8_t *map,
                               const int operand[2]) {
    const Term *wanted = respeller->value[respeller->index].byte;
    FOR_EACH_BIT(byte, respeller->needed) {
        unsigned source = map[byte];
        if (source == BYTE_JUNK ||
            wanted[byte] != (source == BYTE_ZERO
                                 ? respeller->zero
                                 : respeller->value[operand[source / 64]].byte[source % 64]))
            return false;
    }
    return true;
}

static void consider(Respeller *respeller, const CatalogForm *form, unsigned immediates,
                     const int operand[2]) {
    Step step = cell_move_step(&(CellMove){.form = form}, immediates);
    for (unsigned i = 0; i < step.source_count; i++)
        step.source[i].step = operand[form->slot[i].operand];
    Program changed;
    bool ok = program_copy(&changed, respeller->program);
    if (ok)
        changed.steps.items[respeller->index] = step;
    ok = ok && program_prune(&changed);
    respeller->out_of_memory |= !ok;
    double rating = ok ? tuning_rate(respeller->objective, &changed, respeller->rules) : 0;
    respeller->out_of_memory |= isnan(rating);
    if (ok && rating < respeller->rating) {
        Program worse = respeller->best;
        respeller->best = changed;
        respeller->rating = rating;
        changed = worse;
    }
    program_free(&changed);
}

static bool is_data(const Respeller *respeller, int index) {
    const Step *step = &respeller->program->steps.items[index];
    return step->kind == STEP_INPUT || step->kind == STEP_ZERO ||
           (step->kind == STEP_INSTRUCTION && step->width >= 16);
}

static void try_form(Respeller *respeller, const CatalogForm *form) {
    for (int first = 0; first < (int)respeller->index; first++) {
        for (int second = 0; second < (form->operand_count == 2 ? (int)respeller->index : 1);
             second++) {
            const int operand[2] = {first, second};
            for (unsigned i = 0;
                 is_data(respeller, first) && is_data(respeller, second) && i < form->variant_count;
                 i++) {
                const CatalogVariant *variant = &catalog_variants[form->first_variant + i];
                if (gives_needed_bytes(respeller, catalog_maps[variant->map], operand)) {
                    consider(respeller, form, variant->value, operand);
                    break;
                }
            }
        }
    }
}

static void try_step(Respeller *respeller) {
    Geometry geometry = {1, program_width(respeller->program), type_bytes(respeller->mask->type)};
    respeller->needed = needed_bytes(respeller);
    for (const CatalogForm *form = catalog_forms; form < catalog_forms + catalog_form_count; form++)
        if (form->control == CONTROL_IMMEDIATE && !form->prelude && !form->guard &&
            form->memory_slot == NO_SLOT && form_is_allowed(form, respeller->rules, geometry))
            try_form(respeller, form);
}

double tuning_rate(Objective objective, const Program *program, const SearchRules *rules) {
    bool is_integer = type_domain(program->type) == DOMAIN_INTEGER;
    double extras = rules->isa & ISA_AVX ? 0 : allocate_copies(program, rules);
    for (size_t i = 0; i < program->steps.count; i++) {
        const Step *step = &program->steps.items[i];
        extras +=
            step->kind == STEP_INSTRUCTION && (step_domain(step) == DOMAIN_INTEGER) != is_integer;
    }
    return objective_rate(objective, program) + extras * 4e-6;
}

static bool reads(const Step *step, int value) {
    bool found = step->merge == value || step->write_mask == value;
    for (unsigned i = 0; i < step->source_count; i++)
        found |= step->source[i].step == value;
    return found;
}

// A port serves the oldest instruction first, so the steps go in order of the cycles that remain
// after their start. A step always has more of those than its users.
static bool start_slow_steps_first(Program *program, const Cpu *cpu) {
    int count = (int)program->steps.count;
    unsigned remaining[MAX_STEPS] = {0};
    for (int i = count - 1; i >= 0; i--) {
        const Step *step = &program->steps.items[i];
        const Timing *timing = step->kind == STEP_INSTRUCTION ? cpu_timing(cpu, step) : NULL;
        for (int user = i + 1; user < count; user++)
            if (reads(&program->steps.items[user], i))
                remaining[i] = MAXIMUM(remaining[i], remaining[user]);
        remaining[i] += timing && timing->latency ? timing->latency : 1;
    }
    Program ordered;
    if (!program_copy(&ordered, program))
        return false;
    int place[MAX_STEPS] = {0};
    for (int i = 0; i < count; i++) {
        place[i] = MINIMUM(i, (int)program->input_count);
        for (int k = (int)program->input_count; i >= (int)program->input_count && k < count; k++)
            place[i] += remaining[k] > remaining[i] || (remaining[k] == remaining[i] && k < i);
        Step *step = &ordered.steps.items[place[i]];
        *step = program->steps.items[i];
        for (unsigned k = 0; k < step->source_count; k++)
            step->source[k].step = place[step->source[k].step];
        step->merge = step->merge == NO_STEP ? NO_STEP : place[step->merge];
        step->write_mask = step->write_mask == NO_STEP ? NO_STEP : place[step->write_mask];
    }
    ordered.output[0] = place[program->output[0]];
    program_free(program);
    *program = ordered;
    return true;
}

// A separate load costs the same, and can start before the instruction's other operands are known.
static void unfold_constants(Program *program) {
    for (Step *step = program->steps.items; step < program->steps.items + program->steps.count;
         step++)
        for (StepSource *use = step->source; use < step->source + step->source_count; use++)
            if (program->steps.items[use->step].kind == STEP_CONSTANT && !use->broadcast &&
                use->offset == 0 && use->width == step->width)
                use->in_memory = false;
}

bool respell_program(Program *program, const Mask *mask, const SearchRules *rules,
                     Objective objective) {
    if (program->steps.count > MAX_STEPS)
        return true;
    if (objective.kind == OBJECTIVE_LATENCY) {
        unfold_constants(program);
        if (!start_slow_steps_first(program, objective.cpu))
            return false;
    }
    Respeller respeller = {program, mask, rules, objective, .terms = terms_new()};
    if (!respeller.terms)
        return false;
    respeller.zero = term_constant(respeller.terms, 8, 0);
    respeller.rating = tuning_rate(objective, program, rules);
    respeller.out_of_memory = isnan(respeller.rating);
    for (size_t from_end = 1; from_end + program->input_count <= program->steps.count; from_end++) {
        respeller.index = program->steps.count - from_end;
        if (program->steps.items[respeller.index].kind != STEP_INSTRUCTION ||
            !is_data(&respeller, (int)respeller.index))
            continue;
        run_from(&respeller, 0, respeller.value);
        try_step(&respeller);
        if (respeller.best.output_count && !terms_failed(respeller.terms)) {
            program_free(program);
            *program = respeller.best;
            respeller.best = (Program){0};
        }
    }
    program_free(&respeller.best);
    terms_free(respeller.terms);
    return !respeller.out_of_memory;
}
