// Lists a kernel's candidates at each register width, and plans them with ever deeper strategies
// until none can win or the budget is spent.
#include "solver/kernel/kernel.h"

#include "solver/kernel/measures.h"

#include <math.h>
#include <string.h>

static const double default_work = 3e7;

enum { WIDTHS = 3, MOST_LONG_MASKS = 16 };

// The work at one register width.
typedef struct {
    KernelCutting cutting;
    Planner planner;
    KernelCandidates candidates;
} WidthJob;

typedef struct {
    const Kernel *kernel;
    const SearchRules *given;
    SearchRules rules; // those, or a level below
    Objective objective;
    const SearchEffort *effort;
    Budget budget;
    WidthJob width[WIDTHS];
    unsigned width_count;
    unsigned lower_bound[WIDTHS]; // by the answer's bytes / 32
    Answer *answer;
    double rating; // INFINITY before the first program
} KernelJob;

static void try_scope(KernelJob *job, WidthJob *width, KernelCandidate *candidate, Scope scope) {
    Program program;
    width->planner.budget = job->budget;
    if (candidate_complete(&width->cutting, candidate, &width->planner, scope, &program)) {
        program.isa = job->given->isa;
        unsigned cost = program_cost(&program, job->rules.free_constants);
        double rating = kernel_rate(&program, job->given, job->objective);
        if (isnan(rating))
            planner_out_of_memory(&width->planner);
        if (rating < job->rating) {
            Program worse = job->answer->program;
            *job->answer = (Answer){program, .cost = cost};
            job->rating = rating;
            program = worse;
        }
    }
    job->budget = width->planner.budget;
    program_free(&program);
}

// On a named CPU, more instructions may still be faster.
static bool may_win(const KernelJob *job, const KernelCandidate *candidate) {
    if (job->rating == INFINITY || job->rules.counts_accesses)
        return candidate->floor < job->rating;
    return job->objective.kind == OBJECTIVE_OPS ? candidate->floor < job->answer->cost
                                                : candidate->floor <= 2 * job->answer->cost;
}

static void try_all(KernelJob *job, Scope scope) {
    for (WidthJob *width = job->width; width < job->width + job->width_count; width++) {
        for (size_t i = 0; i < width->candidates.count; i++) {
            KernelCandidate *candidate = &width->candidates.items[i];
            if ((scope.depth <= candidate->depth || scope.ceiling == 0) &&
                may_win(job, candidate) &&
                (scope.ceiling == RECIPE_CEILING || !budget_exhausted(&job->budget)))
                try_scope(job, width, candidate, scope);
        }
    }
}

// A plain mask gets the search's full effort, and its bound.
static void try_as_mask(KernelJob *job, WidthJob *width) {
    Routing routing;
    int inputs[NETWORK_MAX_VECTORS];
    KernelCandidate *candidate = width->candidates.items;
    candidate_routing(&width->cutting, candidate, width->planner.type.lanes, 0, &routing, inputs);
    if (candidate->viewing.picks.count != 1 || routing.inputs > 2)
        return;
    width->planner.effort = job->effort;
    try_scope(job, width, candidate, (Scope){1, 0, SEARCH_CEILING});
    unsigned bytes = width->cutting.width, *bound = &job->lower_bound[bytes / 32];
    if (bytes == type_bytes(job->kernel->type) && !job->kernel->has_chosen_type &&
        kernel_is_tiled(job->kernel, bytes))
        *bound = MAXIMUM(*bound, width->planner.mask_bound);
}

// Good networks take one instruction for most masks, and other masks are then refused quickly.
static void try_short_masks(KernelJob *job) {
    for (unsigned ceiling = 1; ceiling <= USUAL_CEILING; ceiling++)
        for (unsigned depth = 1; depth <= MAX_PLAN_DEPTH; depth++)
            try_all(job, (Scope){1, (uint8_t)depth, (uint8_t)ceiling});
}

// Masks of any length are dear to find, so they are for when nothing shorter did well.
static void try_long_masks(KernelJob *job) {
    size_t tiles = job->width->candidates.items->viewing.picks.count;
    bool is_poor = tiles <= MOST_LONG_MASKS && job->width->planner.type.lanes <= 16 &&
                   job->answer->cost > (USUAL_CEILING + 2) * tiles && !job->budget.stopped;
    if (job->rating < INFINITY && !is_poor)
        return;
    job->budget.spent = MINIMUM(job->budget.spent, job->budget.limit / 4 * 3);
    job->budget.next_look = 0;
    try_all(job, (Scope){1, 2, 0});
    for (unsigned i = 0; i < job->width_count && job->rating == INFINITY; i++)
        try_scope(job, &job->width[i], job->width[i].candidates.items, (Scope){1, 2, 0});
}

static void width_free(WidthJob *width) {
    planner_free(&width->planner);
    candidates_free(&width->candidates);
    memset(width, 0, sizeof *width);
}

static bool add_width(KernelJob *job, unsigned bytes, Error *error) {
    const Kernel *kernel = job->kernel;
    WidthJob *width = &job->width[job->width_count];
    VectorType working = {kernel->type.kind, kernel->type.lane_bits,
                          8 * bytes / kernel->type.lane_bits};
    if (bytes > BLOCK_BYTES && !(job->given->isa & ISA_AVX2) && kernel->type.lanes == 1)
        working.kind = ELEMENT_FLOAT;
    VectorType type = kernel->type.lanes == 1 ? working : kernel->type;
    KernelCutting *cutting = &width->cutting;
    *cutting = (KernelCutting){kernel, job->rules.isa, bytes, kernel_grain(kernel),
                               .free_width = type_bytes(type)};
    for (unsigned i = 0; i < kernel->outputs.size; i++)
        if (kernel->label[i] >= 0)
            cutting->is_needed[kernel->label[i]] = true;
    bool ok = planner_init(&width->planner, working, &job->rules, job->objective, error);
    if (ok)
        candidates_list(cutting, &width->planner, type, &width->candidates);
    ok = ok && (!width->planner.budget.out_of_memory || FAIL_OUT_OF_MEMORY(error));
    if (ok && width->candidates.count > 0)
        job->width_count++;
    else
        width_free(width);
    return ok;
}

static bool add_widths(KernelJob *job, Error *error) {
    unsigned narrowest = kernel_narrowest(job->kernel),
             widest = kernel_widest(job->kernel, job->given->isa);
    for (unsigned bytes = widest; bytes >= narrowest; bytes /= 2)
        if (bytes <= isa_vector_bytes(job->rules.isa) && !add_width(job, bytes, error))
            return false;
    return true;
}

static void free_widths(KernelJob *job) {
    while (job->width_count > 0)
        width_free(&job->width[--job->width_count]);
}

static bool try_given_level(KernelJob *job, Error *error) {
    if (kernel_narrowest(job->kernel) > isa_vector_bytes(job->rules.isa))
        return FAIL(error, ERROR_UNSUPPORTED, "its vectors are wider than the level's registers");
    if (!add_widths(job, error))
        return false;
    if (job->width_count == 0)
        return FAIL(error, ERROR_UNSUPPORTED,
                    "the level and the rules have no loads for its inputs");
    for (const WidthJob *width = job->width; width < job->width + job->width_count; width++)
        if (width->cutting.width == width->cutting.free_width)
            job->lower_bound[width->cutting.width / 32] = kernel_lower_bound(
                &width->cutting, width->candidates.items, width->planner.type.lanes);
    try_as_mask(job, job->width);
    try_all(job, (Scope){1, 1, RECIPE_CEILING});
    try_short_masks(job);
    try_long_masks(job);
    if (job->rating < INFINITY)
        return true;
    *error = job->width->planner.error;
    if (error->kind == ERROR_NONE)
        error_set(error, ERROR_UNSUPPORTED, "no sequence was found within the level and the rules");
    return false;
}

// To the next level whose code is also this one's. From AVX, which is encoded anew, doing without
// constants stands in for the levels before pshufb. False if there is none.
static bool step_down(SearchRules *rules) {
    static const char *const levels[] = {"avx512", "avx512f", "avx2", "avx",
                                         "sse4.1", "ssse3",   "sse2"};
    for (size_t i = 0; i < LENGTH(levels); i++) {
        Isa lower = 0;
        isa_parse(levels[i], &lower, &(Error){0});
        if (lower != rules->isa && isa_includes(rules->isa, lower) &&
            !((lower ^ rules->isa) & ISA_AVX)) {
            rules->isa = lower;
            return true;
        }
    }
    bool is_new = rules->isa & ISA_AVX && !rules->no_constants;
    rules->no_constants = true;
    return is_new;
}

// With more instructions to choose from, a mask may be answered in a way that shares less.
static bool try_lower_levels(KernelJob *job, Error *error) {
    if (job->budget.limit < UINT64_MAX / 2)
        job->budget.limit *= 2;
    bool ok = true;
    while (ok && job->objective.kind == OBJECTIVE_OPS && !job->rules.counts_accesses &&
           job->answer->cost > job->lower_bound[type_bytes(job->answer->program.type) / 32] &&
           !budget_exhausted(&job->budget) && step_down(&job->rules)) {
        if (widest_shuffled(job->rules.isa, 8 * kernel_grain(job->kernel)) <
            type_bytes(job->answer->program.type))
            break;
        free_widths(job);
        ok = add_widths(job, error);
        try_short_masks(job);
        if (job->width_count > 0 && !budget_exhausted(&job->budget))
            try_long_masks(job);
    }
    return ok;
}

bool kernel_synthesize(const Kernel *kernel, const SearchRules *rules, Objective objective,
                       const SearchEffort *effort, Answer *answer, Error *error) {
    *answer = (Answer){0};
    if (!rules_admit_type(rules, kernel->type, error))
        return false;
    KernelJob *job = malloc(sizeof *job);
    if (!job)
        return FAIL_OUT_OF_MEMORY(error);
    *job = (KernelJob){kernel,           rules,
                       *rules,           objective,
                       effort,           effort_budget(effort, default_work),
                       .answer = answer, .rating = INFINITY};
    bool ok = try_given_level(job, error) && try_lower_levels(job, error);
    if (job->budget.out_of_memory)
        ok = FAIL_OUT_OF_MEMORY(error);
    if (ok)
        answer->lower_bound =
            MINIMUM(answer->cost, job->lower_bound[type_bytes(answer->program.type) / 32]);
    else
        program_free(&answer->program);
    free_widths(job);
    free(job);
    return ok;
}
