// Synthesizes a recognized shuffle, fits it to the function's own arguments, and proves it against
// the function's own source.
#include "jobs/audit/audit.h"

#include "jobs/audit/pattern.h"
#include "semantics/code/cost.h"
#include "solver/codegen/allocate.h"
#include "solver/cpu/tuning.h"
#include "solver/kernel/kernel.h"

// Most of a full budget goes on lower bounds, which an audit of thousands of functions can forgo.
enum { BUDGET_DIVISOR = 10 };

// One for each set of inputs in memory.
struct Auditor {
    SearchEffort effort;
    Objective objective;
    SearchRules rules[1 << 2];
    Tuner *tuner[1 << 2];
};

void audit_free(Audit *audit) {
    routine_free(&audit->replacement);
    free(audit->pattern);
    audit->pattern = NULL;
}

Auditor *auditor_new(const SearchEffort *effort, const Cpu *cpu) {
    Auditor *auditor = calloc(1, sizeof *auditor);
    if (!auditor)
        return NULL;
    auditor->objective = (Objective){cpu ? OBJECTIVE_THROUGHPUT : OBJECTIVE_OPS, cpu};
    auditor->effort = *effort;
    auditor->effort.scale = (effort->scale > 0 ? effort->scale : 1) / BUDGET_DIVISOR;
    return auditor;
}

void auditor_free(Auditor *auditor) {
    for (size_t i = 0; auditor && i < LENGTH(auditor->tuner); i++)
        tuner_free(auditor->tuner[i]);
    free(auditor);
}

// The inputs whose loads the search may fold. Any others in memory are loaded whole.
static unsigned foldable_inputs(const KernelMask *shuffle) {
    unsigned in_memory = 0;
    for (unsigned i = 0; i < shuffle->input_count; i++)
        in_memory |= (unsigned)(shuffle->input[i].place != PLACE_VECTOR) << i;
    return in_memory;
}

static bool find(Auditor *auditor, const KernelMask *shuffle, Isa isa, unsigned in_memory,
                 Answer *answer, Error *error) {
    SearchRules *rules = &auditor->rules[in_memory];
    Tuner **tuner = &auditor->tuner[in_memory];
    if (!*tuner || rules->isa != isa) {
        tuner_free(*tuner);
        *rules = (SearchRules){.isa = isa, .memory_inputs = in_memory};
        *tuner = tuner_new(rules, auditor->objective, error);
    }
    SearchEffort effort = auditor->effort;
    effort.rate = tuning_usual_rate;
    effort.context = rules;
    return *tuner && tuner_mask(*tuner, &shuffle->mask, &effort, answer, error);
}

// Gives the program the function's own inputs. Any other that it reads is junk, and xmm0 will do.
static bool fit(const Program *found, const KernelMask *shuffle, Program *fitted) {
    unsigned count = shuffle->input_count, junk = shuffle->port[0] == 0 ? 0 : count;
    if (!program_init(fitted, found->type, found->isa, MAXIMUM(count, junk + 1)))
        return false;
    int inputs[PORTS];
    for (unsigned i = 0; i < PORTS; i++)
        inputs[i] = (int)(i < count ? i : junk);
    for (unsigned i = 0; i < fitted->input_count; i++) {
        fitted->steps.items[i].value = (uint64_t)shuffle->port[i];
        fitted->memory_inputs |= (unsigned)(shuffle->port[i] >= VECTOR_PORTS) << i;
    }
    fitted->output_count = 1;
    return program_inline(fitted, found, inputs, fitted->output);
}

static bool build(const Program *found, const KernelMask *shuffle, const Convention *convention,
                  Routine *routine, Error *error) {
    Linkage linkage = linkage_of_convention(convention);
    for (unsigned i = 0; i < PORTS; i++)
        linkage.input[i] =
            i < shuffle->input_count ? shuffle->input[i] : (Piece){.place = PLACE_VECTOR};
    linkage.output = shuffle->output;
    linkage.output_bytes = shuffle->result_bytes;
    linkage.is_stored = shuffle->output.place != PLACE_VECTOR;
    for (unsigned i = 0; i < convention->argument_generals.count; i++)
        linkage.scratch.generals &= ~(1U << convention->argument_generals.number[i]);
    Program fitted;
    bool ok = (fit(found, shuffle, &fitted) || FAIL_OUT_OF_MEMORY(error)) &&
              allocate_linked(&fitted, NULL, &linkage, routine, error);
    program_free(&fitted);
    return ok;
}

// A replacement with no upper bound is no gain. That is worth a note only if it might have been.
static bool is_faster(const Cpu *cpu, const Image *image, CodeCycles *cycles, Audit *audit) {
    const Symbol *function = image->symbols.items;
    Error untimed;
    if (code_cycles(cpu, image, function, CYCLES_AT_MOST, cycles, &untimed))
        return cycles_are_fewer(*cycles, audit->cycles);
    if (code_cycles(cpu, image, function, CYCLES_AT_LEAST, cycles, &untimed) &&
        cycles_are_fewer(*cycles, audit->cycles))
        audit->note = untimed;
    return false;
}

// The search takes memory as whole and aligned vectors, so the proof may well fail.
static bool judge(const Cpu *cpu, Pipeline *pipeline, const ProofOptions *options, bool is_wrong,
                  Audit *audit, Error *error) {
    Image image;
    CodeCost cost;
    if (!routine_image(&audit->replacement, "f", &image, error))
        return false;
    CostRules rules = cost_rules(pipeline_spec(pipeline), options->isa);
    bool ok = code_cost(&image, image.symbols.items, rules, &cost, error);
    CodeCycles cycles = {0};
    bool is_gain = ok && (cpu ? is_faster(cpu, &image, &cycles, audit) : cost.ops < audit->cost);
    bool is_kept = ok && (is_wrong || is_gain);
    if (is_kept) {
        Proof proof;
        ok = pipeline_prove(pipeline, NULL, &image, "f", options, &proof, error);
        is_kept = proof.verdict == VERDICT_PROVED;
        if (!is_kept)
            error_set(&audit->note, ERROR_UNSUPPORTED, "a sequence of cost %u does not fit it: %s",
                      cost.ops, proof.reason);
        proof_free(&proof);
    }
    if (is_kept) {
        audit->best = cost.ops;
        audit->best_cycles = cycles;
        audit->is_gain = is_gain;
        audit->note = (Error){0};
    } else {
        routine_free(&audit->replacement);
    }
    image_free(&image);
    return ok;
}

// Finding nothing is only a note.
static bool note_failure(Audit *audit, const Error *error) {
    audit->note = *error;
    return error->kind != ERROR_SYSTEM && error->kind != ERROR_INTERNAL;
}

// A legacy instruction cannot fold an unaligned load, so if the proof fails, do without folding.
static bool try_mask(Auditor *auditor, Pipeline *pipeline, const ProofOptions *options,
                     bool is_wrong, Audit *audit, Error *error) {
    const Spec *spec = pipeline_spec(pipeline);
    CostRules rules = cost_rules(spec, options->isa);
    for (unsigned in_memory = foldable_inputs(&audit->shuffle);; in_memory = 0) {
        Answer answer;
        if (!find(auditor, &audit->shuffle, options->isa, in_memory, &answer, error))
            return note_failure(audit, error);
        bool is_retry = audit->note.kind != ERROR_NONE;
        bool ok =
            build(&answer.program, &audit->shuffle, spec->convention, &audit->replacement, error) &&
            judge(auditor->objective.cpu, pipeline, options, is_wrong, audit, error);
        // The bound charges for a copy narrower than the result, which is free before a wide store.
        audit->is_minimal = !is_retry && audit->shuffle.result_bytes <= rules.vector_bytes &&
                            audit->best <= answer.lower_bound;
        program_free(&answer.program);
        if (!ok || !in_memory || audit->note.kind == ERROR_NONE)
            return ok;
    }
}

static bool try_kernel(Auditor *auditor, Pipeline *pipeline, const LinkedKernel *linked,
                       const ProofOptions *options, bool is_wrong, Audit *audit, Error *error) {
    SearchRules rules = {.isa = options->isa, .counts_accesses = true};
    Answer answer;
    audit->note = (Error){0};
    if (!kernel_synthesize(&linked->prototype.kernel, &rules, auditor->objective, &auditor->effort,
                           &answer, error))
        return note_failure(audit, error);
    bool is_built =
        allocate_linked(&answer.program, NULL, &linked->linkage, &audit->replacement, error) &&
        linked_kernel_describe(linked, &audit->replacement, error);
    program_free(&answer.program);
    return is_built ? judge(auditor->objective.cpu, pipeline, options, is_wrong, audit, error)
                    : note_failure(audit, error);
}

static bool name_pattern(const Image *given, const Symbol *function, Audit *audit, Error *error) {
    Image image;
    if (!routine_image(&audit->replacement, "f", &image, error))
        return false;
    audit->pattern = pattern_name(given, function, &image, image.symbols.items, error);
    image_free(&image);
    return audit->pattern != NULL;
}

bool audit_function(Auditor *auditor, Pipeline *pipeline, const Image *image, const char *function,
                    const ProofOptions *options, bool is_wrong, Audit *audit, Error *error) {
    const Spec *spec = pipeline_spec(pipeline);
    *audit = (Audit){0};
    LinkedKernel *linked = linked_kernel_new(spec, options, error);
    if (!linked && !note_failure(audit, error))
        return false;
    const Symbol *symbol = image_symbol(image, function);
    CodeCost cost = {0};
    Error uncounted;
    audit->has_cost = symbol && code_cost(image, symbol, cost_rules(spec, options->isa), &cost,
                                          linked ? &audit->note : &uncounted);
    const Cpu *cpu = auditor->objective.cpu;
    if (cpu && audit->has_cost)
        audit->has_cost =
            code_cycles(cpu, image, symbol, CYCLES_AT_LEAST, &audit->cycles, &audit->note);
    audit->cost = audit->best = cost.ops;
    audit->best_cycles = audit->cycles;
    if (!linked)
        return true;
    audit->is_shuffle = true;
    audit->output_bytes = linked->prototype.kernel.outputs.size;
    audit->output_planes = linked->prototype.kernel.outputs.count;
    audit->has_mask = kernel_mask_find(linked, spec, options->isa, &audit->shuffle);
    bool is_searched = audit->has_mask && audit->shuffle.input_count <= 2, ok = true;
    if (audit->has_cost && is_searched)
        ok = try_mask(auditor, pipeline, options, is_wrong, audit, error);
    if (ok && audit->has_cost && (!is_searched || audit->note.kind != ERROR_NONE))
        ok = try_kernel(auditor, pipeline, linked, options, is_wrong, audit, error);
    if (ok && cpu && audit->is_gain && !is_wrong)
        ok = name_pattern(image, symbol, audit, error);
    if (!ok)
        audit_free(audit);
    linked_kernel_free(linked);
    return ok;
}
