// Runs the engines in turn, within one budget, and keeps the best sequence and the proven bound.
#include "solver/search/search.h"

#include "solver/search/composed.h"
#include "solver/search/compress_expand.h"

#include <float.h>

enum { TIES_TO_RATE = 24, ALTERNATIVES_TO_RATE = 150, MAX_SHARING_COST = 5 };

// With so many words out of any pattern, a mask gets this percentage of the budget.
enum { SCATTERED_WORDS = 4, SHARE_SCATTERED_WORDS = 22 };

// What these steps get on top, whatever the effort.
enum {
    WORK_FEWER_CONSTANTS = DEFAULT_BUDGET / 1000,
    WORK_SHARING = DEFAULT_BUDGET / 300,
    WORK_TIES = DEFAULT_BUDGET / 200,
    WORK_ALTERNATIVES = DEFAULT_BUDGET / 25,
};

Search *search_new(const SearchRules *rules, Error *error) {
    Search *search = calloc(1, sizeof *search);
    ZydisMnemonic *excluded = calloc(rules->excluded_count + 1, sizeof *excluded);
    if (!search || !excluded) {
        free(search);
        free(excluded);
        (void)FAIL_OUT_OF_MEMORY(error);
        return NULL;
    }
    for (size_t i = 0; i < rules->excluded_count; i++)
        excluded[i] = rules->excluded[i];
    search->rules = *rules;
    search->rules.excluded = excluded;
    return search;
}

static void drop_engines(Search *search) {
    while (search->engine_count > 0) {
        engine_free(search->engines[--search->engine_count]);
        free(search->engines[search->engine_count]);
    }
}

void search_free(Search *search) {
    if (!search)
        return;
    drop_engines(search);
    search_free(search->for_parts);
    free((void *)search->rules.excluded);
    free(search);
}

// Other sequences of the same cost, or within the slack, may rate better.
static void search_alternatives(MaskSearch *run) {
    bool rated = run->effort.rate != NULL;
    bool copies_matter = rated && !(run->search->rules.isa & ISA_AVX);
    if (!copies_matter && !run->effort.slack && program_count(&run->chosen, STEP_CONSTANT) == 0)
        return;
    MaskView *view = narrow_view(run);
    Engine *engine = enter_view(run, view);
    unsigned wanted = run->effort.slack ? ALTERNATIVES_TO_RATE : copies_matter ? TIES_TO_RATE : 1;
    unsigned highest = run->cheapest + run->effort.slack;
    for (unsigned cost = MAXIMUM(run->cheapest, 1); engine && cost <= highest; cost++) {
        uint64_t share = run->effort.slack ? WORK_ALTERNATIVES
                         : copies_matter   ? WORK_TIES
                                           : WORK_FEWER_CONSTANTS;
        run->budget.limit = run->budget.spent + share;
        tree_search(engine, &view->goal, cost, finder_for(run, wanted));
        if (!run->effort.slack)
            break;
        run->budget.limit = run->budget.spent + share;
        dag_search(engine, &view->goal, cost, finder_for(run, wanted));
        run->budget.limit = run->budget.spent + share;
        outline_search(engine, &view->goal, cost, 4, finder_for(run, wanted));
    }
}

static bool offer_until_cheaper(void *context, Plan *plan) {
    MaskSearch *run = context;
    unsigned before = run->cheapest;
    offer_plan(run, plan);
    return run->cheapest < before;
}

// Plans are priced as if each constant had one kind of job and each write mask took two
// instructions. So another plan of the best price may cost less once it is spelled.
static void search_sharing_plans(MaskSearch *run) {
    const SearchRules *rules = &run->search->rules;
    unsigned cost = run->cheapest, saved = rules->isa & ISA_AVX512F ? 1 : 2;
    if (rules->free_constants || cost < saved + 2 || cost > MAX_SHARING_COST)
        return;
    for (unsigned i = 0; i < run->view_count && run->cheapest == cost; i++) {
        Engine *engine = enter_view(run, &run->views[i]);
        run->budget.limit = run->budget.spent + WORK_SHARING;
        for (unsigned moves = 2; engine && moves <= cost - saved && run->cheapest == cost; moves++)
            outline_search(engine, &run->views[i].goal, cost, moves,
                           (Finder){offer_until_cheaper, run});
    }
}

static void search_all(MaskSearch *run) {
    settle_low_costs(run);
    Program packed;
    if (packing_program(run->mask, &run->search->rules, &packed))
        offer_program(run, &packed);
    if (run->effort.ceiling)
        return;
    if (!is_minimal(run) && run->search->rules.memory_inputs)
        compose_after_loads(run);
    follow_recipe(run);
    // A clock may run out at any time, so the first answer is found before it counts.
    if (run->effort.seconds > 0)
        answer_regardless(run);
    guess_in_each_view(run);
    if (!is_minimal(run))
        compose_from_words(run);
    close_gap(run);
    answer_regardless(run);
    if (run->cheapest == UNKNOWN_COST)
        return;
    search_sharing_plans(run);
    search_alternatives(run);
}

static void add_views(MaskSearch *run) {
    VectorType type = run->mask->type;
    unsigned narrow = MAXIMUM(type_bytes(type), 16);
    unsigned wide = run->search->rules.isa & ISA_AVX512F ? 64 : narrow;
    for (unsigned grain = 4; grain >= MINIMUM(type.lane_bits / 8, 4); grain /= 2) {
        MaskView view = {.geometry = {grain, narrow, type_bytes(type)}};
        if (grain > type_bytes(type) || !goal_of_mask(&view.goal, run->mask, grain))
            continue;
        run->views[run->view_count++] = view;
        view.geometry.width = wide;
        if (wide != narrow)
            run->views[run->view_count++] = view;
    }
}

static void judge_scattering(MaskSearch *run) {
    const SearchRules *rules = &run->search->rules;
    const MaskView *view = &run->views[0];
    run->is_scattered = goal_is_scattered(&view->goal);
    run->has_scattered_words = view->geometry.grain == 2 && type_bytes(run->mask->type) == 16 &&
                               !(rules->isa & ISA_SSSE3) && !run->effort.ceiling &&
                               goal_surprises(&view->goal) >= SCATTERED_WORDS;
    if (run->has_scattered_words && run->effort.seconds <= 0)
        run->budget.limit = run->total = run->total / 100 * SHARE_SCATTERED_WORDS;
}

static bool conclude(MaskSearch *run, Answer *answer, Error *error) {
    answer->work = run->budget.spent;
    if (run->budget.out_of_memory)
        return FAIL_OUT_OF_MEMORY(error);
    if (run->effort.ceiling && run->cheapest > run->effort.ceiling)
        return FAIL(error, ERROR_LIMIT, "found no sequence of cost %u or less",
                    run->effort.ceiling);
    if (run->cheapest == UNKNOWN_COST)
        return FAIL(error, ERROR_UNSUPPORTED,
                    "found no sequence for this mask with the instructions allowed");
    answer->program = run->chosen;
    answer->cost = run->chosen_cost;
    answer->lower_bound = proven_bound(run);
    run->chosen = (Program){0};
    return true;
}

bool search_mask(Search *search, const Mask *mask, const SearchEffort *effort, Answer *answer,
                 Error *error) {
    *answer = (Answer){0};
    if (!rules_admit_type(&search->rules, mask->type, error))
        return false;
    if (mask_lanes_with(mask, MASK_CONSTANT))
        return compose_with_constants(search, mask, effort, answer, error);
    if (search->engine_count + MAX_VIEWS > MAX_ENGINES)
        drop_engines(search);
    MaskSearch run = {.search = search,
                      .mask = mask,
                      .rating = DBL_MAX,
                      .cheapest = UNKNOWN_COST,
                      .chosen_cost = 2 * UNKNOWN_COST};
    run.effort = effort ? *effort : run.effort;
    run.budget = effort_budget(effort, DEFAULT_BUDGET);
    // The steps share out the work that a clock should allow, with some to spare.
    run.total = run.effort.seconds > 0
                    ? (uint64_t)(1.5 * DEFAULT_BUDGET * MINIMUM(run.effort.seconds, 1e6))
                    : run.budget.limit;
    add_views(&run);
    judge_scattering(&run);
    search_all(&run);
    bool ok = conclude(&run, answer, error);
    program_free(&run.chosen);
    for (unsigned i = 0; i < run.view_count; i++)
        free(run.views[i].best);
    return ok;
}
