// Lists a kernel's candidates at each register width, and plans them with ever deeper strategies
// until none can win or the budget is spent.
#include "solver/kernel/kernel.h"

#include "solver/kernel/candidate.h"

#include <limits.h>
#include <math.h>

static const double default_work = 3.5e7;

enum { WIDTHS = 3 };

// The work at one register width.
typedef struct {
    KernelCutting cutting;
    Planner planner;
    KernelCandidates candidates;
    VectorType type; // of the answer
    unsigned lower_bound;
} WidthJob;

typedef struct {
    const Kernel *kernel;
    const SearchRules *rules;
    Objective objective;
    Budget budget;
    WidthJob width[WIDTHS];
    unsigned width_count;
    Answer *answer;
    double rating; // INFINITY before the first program
} KernelJob;

// Each instruction that the program becomes, and each constant that it folds.
static unsigned count_with_accesses(const Program *program) {
    unsigned cost = program_cost(program, false) - program_cost(program, true) +
                    (unsigned)program->stores.count;
    for (int i = 0; i < (int)program->steps.count; i++) {
        const Step *step = &program->steps.items[i];
        cost += step->kind == STEP_INSTRUCTION || step->kind == STEP_LOAD;
        for (unsigned k = 0; k < step->source_count; k++)
            cost -= step->source[k].in_memory &&
                    program->steps.items[step->source[k].step].kind == STEP_LOAD &&
                    program_uses(program, step->source[k].step) == 1;
    }
    return cost;
}

// The busiest port sets the pace, but no CPU keeps all others busy beside it.
static double rate(const KernelJob *job, const Program *program) {
    if (job->rules->counts_accesses)
        return count_with_accesses(program);
    if (!job->objective.cpu)
        return tuning_usual_rate(program, (void *)job->rules);
    if (job->objective.kind != OBJECTIVE_THROUGHPUT)
        return objective_rate(job->objective, program);
    CpuEstimate estimate = cpu_estimate(job->objective.cpu, program);
    return estimate.strict_throughput + estimate.micro_ops / 20.0 + estimate.latency * 1e-4;
}

static void try_scope(KernelJob *job, WidthJob *width, KernelCandidate *candidate, Scope scope) {
    Program program;
    width->planner.budget = job->budget;
    if (candidate_complete(&width->cutting, candidate, &width->planner, scope, &program)) {
        unsigned cost = program_cost(&program, job->rules->free_constants);
        double rating = rate(job, &program);
        candidate->best_cost = MINIMUM(candidate->best_cost, cost);
        if (rating < job->rating) {
            Program worse = job->answer->program;
            *job->answer =
                (Answer){program, cost, .lower_bound = MINIMUM(width->lower_bound, cost)};
            job->rating = rating;
            program = worse;
        }
    }
    job->budget = width->planner.budget;
    program_free(&program);
}

// On a named CPU, more instructions may still be faster.
static bool may_win(const KernelJob *job, const KernelCandidate *candidate) {
    if (job->rating == INFINITY)
        return true;
    if (job->rules->counts_accesses)
        return candidate->floor < job->rating;
    return job->objective.kind == OBJECTIVE_OPS ? candidate->floor < job->answer->cost
                                                : candidate->floor <= 2 * job->answer->cost;
}

static void try_all(KernelJob *job, Scope scope) {
    for (WidthJob *width = job->width; width < job->width + job->width_count; width++) {
        for (size_t i = 0; i < width->candidates.count; i++) {
            KernelCandidate *candidate = &width->candidates.items[i];
            bool is_free = scope.ceiling == RECIPE_CEILING;
            if (scope.depth <= candidate->depth && may_win(job, candidate) &&
                (is_free || !budget_exhausted(&job->budget)))
                try_scope(job, width, candidate, scope);
        }
    }
}

static bool has_whole_vectors(const Planes *planes, unsigned width) {
    for (const Plane *plane = planes->plane; plane < planes->plane + planes->count; plane++)
        if (!plane->in_register && (plane->size % width || plane->start.offset % (int)width))
            return false;
    return true;
}

// A narrow type may pass through wide registers. With AVX-512, a merging write mask reads a third
// register; below it, any third one is a constant.
static unsigned find_lower_bound(const KernelJob *job, const WidthJob *width) {
    const Kernel *kernel = job->kernel;
    unsigned bytes = width->cutting.width;
    Isa isa = job->rules->isa;
    Routing routing;
    int inputs[NETWORK_MAX_VECTORS];
    candidate_routing(&width->cutting, width->candidates.items, width->planner.type.lanes, 0,
                      &routing, inputs);
    Reach reach = {isa & ISA_AVX512F ? 3 : 2, isa_vector_bytes(isa) / bytes};
    unsigned bound = kernel->type.lanes == 1 || kernel->has_chosen_type
                         ? routing_bound_with_wide_memory(&routing, reach)
                         : routing_lower_bound(&routing, reach);
    if (reach.vectors == 1)
        bound = routing_lower_bound(&routing, reach);
    // Other accesses make second copies of some elements, which the bound does not allow for.
    bool is_whole =
        has_whole_vectors(&kernel->inputs, bytes) && has_whole_vectors(&kernel->outputs, bytes);
    return is_whole ? bound : MINIMUM(bound, 1);
}

// A plain mask gets the search's full effort, and its bound.
static void try_as_mask(KernelJob *job, WidthJob *width, const SearchEffort *effort) {
    Routing routing;
    int inputs[NETWORK_MAX_VECTORS];
    KernelCandidate *candidate = width->candidates.items;
    candidate_routing(&width->cutting, candidate, width->planner.type.lanes, 0, &routing, inputs);
    if (candidate->viewing.picks.count != 1 || routing.inputs > 2)
        return;
    width->planner.effort = effort;
    try_scope(job, width, candidate, (Scope){1, 0, SEARCH_CEILING});
    const Kernel *kernel = job->kernel;
    if (kernel->type.lanes > 1 && !kernel->has_chosen_type &&
        has_whole_vectors(&kernel->inputs, width->cutting.width) &&
        has_whole_vectors(&kernel->outputs, width->cutting.width))
        width->lower_bound = MAXIMUM(width->lower_bound, width->planner.mask_bound);
    if (job->answer->program.type.lanes == width->type.lanes)
        job->answer->lower_bound = MINIMUM(width->lower_bound, job->answer->cost);
}

static void run(KernelJob *job, const SearchEffort *effort) {
    WidthJob *widest = job->width;
    job->budget = effort_budget(effort, default_work);
    try_as_mask(job, widest, effort);
    try_all(job, (Scope){1, 1, RECIPE_CEILING});
    // Good networks take one instruction for most masks, and other masks are then refused quickly.
    for (uint8_t ceiling = 1; ceiling <= USUAL_CEILING; ceiling++)
        for (uint8_t depth = 1; depth <= MAX_PLAN_DEPTH; depth++)
            try_all(job, (Scope){1, depth, ceiling});
    size_t tiles = widest->candidates.items->viewing.picks.count;
    bool is_poor = tiles <= FEW_OUTPUTS && widest->planner.type.lanes <= 16 &&
                   job->answer->cost > (USUAL_CEILING + 2) * tiles;
    for (WidthJob *width = widest; width < widest + job->width_count; width++) {
        if (job->rating < INFINITY && !(is_poor && width == widest && !job->budget.stopped))
            break;
        job->budget.spent = job->budget.next_look = 0;
        try_scope(job, width, width->candidates.items, (Scope){1, 2, 0});
    }
}

static bool fits_registers(const Planes *planes, unsigned width) {
    for (unsigned i = 0; i < planes_in_registers(planes); i++)
        if (planes->plane[i].size > width)
            return false;
    return true;
}

static bool add_width(KernelJob *job, unsigned bytes, Error *error) {
    const Kernel *kernel = job->kernel;
    WidthJob *width = &job->width[job->width_count++];
    VectorType working = {kernel->type.kind, kernel->type.lane_bits,
                          8 * bytes / kernel->type.lane_bits};
    if (bytes > BLOCK_BYTES && !(job->rules->isa & ISA_AVX2) && kernel->type.lanes == 1)
        working.kind = ELEMENT_FLOAT;
    width->type = kernel->type.lanes == 1 ? working : kernel->type;
    KernelCutting *cutting = &width->cutting;
    *cutting = (KernelCutting){kernel, job->rules->isa, bytes, kernel_grain(kernel),
                               .free_width = type_bytes(width->type)};
    for (unsigned i = 0; i < kernel->outputs.size; i++)
        if (kernel->label[i] >= 0)
            cutting->is_needed[kernel->label[i]] = true;
    if (!planner_init(&width->planner, working, job->rules, job->objective, error))
        return false;
    candidates_list(cutting, &width->planner, width->type, &width->candidates);
    if (width->planner.budget.out_of_memory)
        return FAIL_OUT_OF_MEMORY(error);
    if (width->candidates.count == 0) {
        planner_free(&width->planner);
        candidates_free(&width->candidates);
        *width = (WidthJob){0};
        job->width_count--;
    } else if (bytes == cutting->free_width) {
        width->lower_bound = find_lower_bound(job, width);
    } else {
        width->lower_bound = job->width->lower_bound;
    }
    return true;
}

// Planes in memory may share a register.
static unsigned longest_run(const Kernel *kernel) {
    unsigned registers = planes_in_registers(&kernel->inputs);
    unsigned in_memory = registers < kernel->inputs.count
                             ? kernel->inputs.size - kernel->inputs.plane[registers].first
                             : 0;
    return MAXIMUM(in_memory, planes_in_registers(&kernel->outputs) ? 0 : kernel->outputs.size);
}

// Where the type is open, no register is wider than its bytes could fill.
static bool add_widths(KernelJob *job, Error *error) {
    const Kernel *kernel = job->kernel;
    unsigned widest = kernel->type.lanes > 1
                          ? type_bytes(kernel->type)
                          : widest_shuffled(job->rules->isa, kernel->type.lane_bits);
    while (kernel->type.lanes == 1 && widest > BLOCK_BYTES && widest > longest_run(kernel))
        widest /= 2;
    while (!fits_registers(&kernel->inputs, widest) || !fits_registers(&kernel->outputs, widest))
        widest *= 2;
    if (widest > isa_vector_bytes(job->rules->isa))
        return FAIL(error, ERROR_UNSUPPORTED, "its vectors are wider than the level's registers");
    for (unsigned bytes = widest; bytes >= BLOCK_BYTES; bytes /= 2)
        if (fits_registers(&kernel->inputs, bytes) && fits_registers(&kernel->outputs, bytes) &&
            !add_width(job, bytes, error))
            return false;
    return job->width_count > 0 ||
           FAIL(error, ERROR_UNSUPPORTED, "the level and the rules have no loads for its inputs");
}

static bool conclude(const KernelJob *job, Error *error) {
    if (job->budget.out_of_memory)
        return FAIL_OUT_OF_MEMORY(error);
    if (job->rating < INFINITY)
        return true;
    *error = job->width->planner.error;
    return error->kind == ERROR_NONE ? FAIL(error, ERROR_UNSUPPORTED,
                                            "no sequence was found within the level and the rules")
                                     : false;
}

bool kernel_synthesize(const Kernel *kernel, const SearchRules *rules, Objective objective,
                       const SearchEffort *effort, Answer *answer, Error *error) {
    *answer = (Answer){0};
    if (!rules_admit_type(rules, kernel->type, error))
        return false;
    KernelJob *job = calloc(1, sizeof *job);
    if (!job)
        return FAIL_OUT_OF_MEMORY(error);
    job->kernel = kernel;
    job->rules = rules;
    job->objective = objective;
    job->answer = answer;
    job->rating = INFINITY;
    bool ok = add_widths(job, error);
    if (ok)
        run(job, effort);
    ok = ok && conclude(job, error);
    for (WidthJob *width = job->width; width < job->width + job->width_count; width++) {
        planner_free(&width->planner);
        candidates_free(&width->candidates);
    }
    free(job);
    if (!ok)
        program_free(&answer->program);
    return ok;
}
