// Runs the engines in turn, within one budget, and keeps the best sequence and the proven bound.
//
// The bound comes from one geometry alone: the type's own lane size, or 32 bits if that is less, at
// the widest registers in the instruction set. Coarser and narrower ones only find sequences
// sooner.
#include "solver/search/search.h"

#include "solver/search/compress_expand.h"
#include "solver/search/exact/engine.h"

#include <float.h>
#include <string.h>

enum {
    DEFAULT_BUDGET = 90000000,
    QUICK_COST = 3,    // up to this, exact search comes before any guessing
    MAX_ENGINES = 24,  // kept between masks
    MAX_VIEWS = 6,     // three grains at two widths
    TIES_TO_RATE = 24, // sequences of the cheapest cost
    ALTERNATIVES_TO_RATE = 150,
    // The engines do not try two instructions under one write mask, which cost at least this.
    SHARED_MASK_COST = 4,
};

struct Search {
    SearchRules rules;
    Engine *engines[MAX_ENGINES];
    size_t engine_count;
    Search *loaded; // the same rules with both inputs in registers, once needed
};

// The mask at one geometry.
typedef struct {
    Geometry geometry;
    Goal goal;
    Engine *engine; // once needed
    unsigned floor; // every lower cost is refuted here
    Plan *best;     // the cheapest found here, if any
    unsigned best_cost;
} MaskView;

typedef struct {
    Search *search;
    const Mask *mask;
    SearchEffort effort;
    Budget budget;
    uint64_t total;
    MaskView views[MAX_VIEWS]; // from coarse to fine, each narrow and then wide
    unsigned view_count;
    MaskView *current;

    Program chosen;
    double rating;
    unsigned chosen_cost, cheapest;
    unsigned plans_wanted; // the engine in progress stops after so many
} MaskSearch;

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
    search_free(search->loaded);
    free((void *)search->rules.excluded);
    free(search);
}

// Makes the view current. NULL when memory runs out.
static Engine *enter(MaskSearch *run, MaskView *view) {
    Search *search = run->search;
    run->current = view;
    if (view->engine)
        return view->engine;
    size_t i = 0;
    while (i < search->engine_count &&
           memcmp(&search->engines[i]->set.geometry, &view->geometry, sizeof(Geometry)) != 0)
        i++;
    if (i == search->engine_count) {
        search->engines[i] = malloc(sizeof(Engine));
        if (!search->engines[i] ||
            !engine_init(search->engines[i], &search->rules, view->geometry)) {
            free(search->engines[i]);
            budget_out_of_memory(&run->budget);
            return NULL;
        }
        search->engine_count++;
    }
    view->engine = search->engines[i];
    engine_restart(view->engine, &run->budget);
    return view->engine;
}

// Takes over the program.
static void consider(MaskSearch *run, Program *program) {
    const SearchEffort *effort = &run->effort;
    unsigned cost = program_cost(program, run->search->rules.free_constants);
    run->cheapest = MINIMUM(run->cheapest, cost);
    if (cost <= run->cheapest + effort->slack) {
        double rating = effort->rate ? effort->rate(program, effort->context)
                                     : program_count(program, STEP_CONSTANT);
        if (run->chosen_cost > run->cheapest + effort->slack || rating < run->rating ||
            (rating == run->rating && cost < run->chosen_cost)) {
            Program worse = run->chosen;
            run->chosen = *program;
            run->chosen_cost = cost;
            run->rating = rating;
            *program = worse;
        }
    }
    program_free(program);
}

static bool accept(void *context, Plan *plan) {
    MaskSearch *run = context;
    plan_trim(plan, &run->current->goal);
    MaskView *view = run->current;
    unsigned price = plan_price(plan);
    if (!view->best || price < view->best_cost) {
        view->best = view->best ? view->best : malloc(sizeof *view->best);
        if (!view->best)
            return !budget_out_of_memory(&run->budget);
        plan_copy(view->best, plan);
        view->best_cost = price;
    }
    if (price > run->cheapest + run->effort.slack)
        return false;
    bool copies_matter = run->effort.rate && !(run->search->rules.isa & ISA_AVX);
    for (unsigned spelling = 0; spelling <= copies_matter; spelling++) {
        Program program;
        if (!plan_spell(plan, run->mask->type, spelling, &program))
            return !budget_out_of_memory(&run->budget);
        consider(run, &program);
        run->budget.spent += 5000 * (uint64_t)(plan->count - FIRST_NODE);
    }
    return --run->plans_wanted == 0;
}

static Finder finder_for(MaskSearch *run, unsigned plans_wanted) {
    run->plans_wanted = plans_wanted;
    return (Finder){accept, run};
}

// Lets what follows spend this share of the budget, or what is left of it.
static void allow(MaskSearch *run, unsigned percent) {
    run->budget.limit = MINIMUM(run->total, run->budget.spent + run->total / 100 * percent);
}

static bool find_tree(MaskSearch *run, MaskView *view, unsigned cost) {
    Engine *engine = enter(run, view);
    if (!engine || tree_cost(engine, &view->goal, cost) > cost)
        return false;
    Plan plan;
    plan_copy(&plan, &engine->start);
    if (tree_add(engine, &view->goal, &plan))
        accept(finder_for(run, 1).context, &plan);
    return true;
}

// A plan shows that its level is not empty, even if it prices too high to be kept.
static bool accept_and_stop(void *context, Plan *plan) {
    accept(finder_for(context, 1).context, plan);
    return true;
}

// Finds a sequence at the view's floor, or raises the floor. False if it can do neither.
static bool settle_floor(MaskSearch *run, MaskView *view) {
    Engine *engine = enter(run, view);
    unsigned cost = view->floor;
    if (!engine || find_tree(run, view, cost))
        return false;

    const SearchRules *rules = &run->search->rules;
    unsigned most_moves =
        rules->free_constants ? cost * (rules->isa & ISA_AVX512F ? 2 : 1) : cost - 1;
    engine->incomplete = cost > 0 && most_moves > OUTLINE_MAX_MOVES && !rules->no_constants;
    Finder first = {accept_and_stop, run};
    if (outline_search(engine, &view->goal, cost, most_moves, first) ||
        (cost > 2 && dag_search(engine, &view->goal, cost, first)) || engine->incomplete ||
        budget_exhausted(&run->budget))
        return false;
    view->floor++;
    return true;
}

static void raise_floor(MaskSearch *run, MaskView *view, unsigned highest) {
    while (view->floor <= highest && view->floor < run->cheapest && settle_floor(run, view))
        continue;
}

static MaskView *final_view(MaskSearch *run) {
    return &run->views[run->view_count - 1];
}

static bool is_minimal(MaskSearch *run) {
    return final_view(run)->floor >= run->cheapest;
}

static MaskView *narrow_view(MaskSearch *run) {
    MaskView *view = final_view(run);
    return run->view_count > 1 && view[-1].geometry.grain == view->geometry.grain ? view - 1 : view;
}

static bool stop_when_minimal(void *context, Plan *plan) {
    MaskSearch *run = context;
    accept(finder_for(run, 1).context, plan);
    return run->cheapest <= MAXIMUM(run->current->floor, final_view(run)->floor) + 1;
}

static void guess(MaskSearch *run, MaskView *view, unsigned percent) {
    Engine *engine = enter(run, view);
    if (!engine)
        return;
    Finder finder = {stop_when_minimal, run};
    bool by_reuse = !engine_can_permute(engine);
    allow(run, by_reuse ? percent / 8 : percent);
    divide_search(engine, &view->goal, run->cheapest, finder);
    // Exact search may still reach a short sequence of few lanes, and needs the budget more.
    allow(run, !by_reuse ? percent : engine->set.lanes > 8 ? 2 * percent : percent / 4);
    if (run->cheapest > view->floor + 1)
        reuse_search(engine, &view->goal, view->best ? view->best : &engine->start, finder);
}

static void search_deeper(MaskSearch *run) {
    for (unsigned i = 0; i < run->view_count && !is_minimal(run); i++) {
        run->views[i].floor = MAXIMUM(run->views[i].floor, final_view(run)->floor);
        guess(run, &run->views[i], run->views[i].geometry.grain == 4 ? 1 : 32 / run->view_count);
    }
    for (unsigned i = 0; i < run->view_count && !is_minimal(run); i++) {
        MaskView *view = &run->views[i];
        // Far from the floor, exact search would not reach the answer anyway.
        bool far = run->cheapest > view->floor + 5 && view->engine && view->engine->set.lanes > 8;
        allow(run, (far || view->geometry.grain == 4 ? 8 : 75) / run->view_count);
        for (unsigned cost = view->floor; cost < run->cheapest && !budget_exhausted(&run->budget);
             cost++)
            find_tree(run, view, cost);
        allow(run, far || (run->cheapest > view->floor + 3 && view->geometry.grain == 1) ? 10
                   : view == final_view(run)                                             ? 100
                                                                                         : 15);
        raise_floor(run, view, UNKNOWN_COST);
    }
}

// Other sequences of the same cost, or within the slack, may rate better.
static void search_alternatives(MaskSearch *run) {
    bool rated = run->effort.rate != NULL;
    bool copies_matter = rated && !(run->search->rules.isa & ISA_AVX);
    if (!copies_matter && !run->effort.slack && program_count(&run->chosen, STEP_CONSTANT) == 0)
        return;
    MaskView *view = narrow_view(run);
    Engine *engine = enter(run, view);
    unsigned wanted = run->effort.slack ? ALTERNATIVES_TO_RATE : copies_matter ? TIES_TO_RATE : 1;
    unsigned highest = run->cheapest + run->effort.slack;
    for (unsigned cost = MAXIMUM(run->cheapest, 1); engine && cost <= highest; cost++) {
        uint64_t share =
            run->effort.slack ? DEFAULT_BUDGET / 25 : DEFAULT_BUDGET / (copies_matter ? 200 : 1000);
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

// An answer is owed even when the budget or the clock has run out.
static void search_regardless(MaskSearch *run) {
    Budget used = run->budget;
    run->budget = (Budget){.spent = used.spent, .limit = used.spent + DEFAULT_BUDGET / 10};
    for (unsigned i = 0; i < run->view_count && run->cheapest == UNKNOWN_COST; i++) {
        Engine *engine = enter(run, &run->views[i]);
        if (engine && !engine_can_permute(engine))
            reuse_search(engine, &run->views[i].goal, &engine->start, finder_for(run, 1));
        run->budget.limit = run->budget.spent + DEFAULT_BUDGET / 2;
        if (engine && run->cheapest == UNKNOWN_COST)
            divide_search(engine, &run->views[i].goal, UNKNOWN_COST, finder_for(run, 1));
    }
    run->budget.stopped |= used.stopped;
}

// Reads of memory multiply the moves, so hard masks do better by loading their inputs first.
static void search_loaded(MaskSearch *run) {
    Search *search = run->search;
    SearchRules rules = search->rules;
    rules.memory_inputs = 0;
    SearchEffort effort = {.scale = (double)run->total / DEFAULT_BUDGET / 3 + DBL_MIN,
                           .interrupted = run->effort.interrupted};
    Answer answer = {0};
    Error error;
    search->loaded = search->loaded ? search->loaded : search_new(&rules, &error);
    if (search->loaded && search_mask(search->loaded, run->mask, &effort, &answer, &error)) {
        answer.program.memory_inputs = search->rules.memory_inputs;
        consider(run, &answer.program);
    }
    run->budget.spent += answer.work;
}

static void search_all(MaskSearch *run) {
    unsigned ceiling = run->effort.ceiling;
    unsigned quick = run->search->rules.free_constants ? QUICK_COST - 1 : QUICK_COST;
    allow(run, ceiling ? 100 : 40);
    for (unsigned cost = 0; cost <= (ceiling ? ceiling : quick) && !is_minimal(run); cost++) {
        raise_floor(run, narrow_view(run), cost);
        if (narrow_view(run) != final_view(run) && (!ceiling || run->cheapest > ceiling))
            raise_floor(run, final_view(run), cost);
    }
    Program packed;
    if (packing_program(run->mask, &run->search->rules, &packed))
        consider(run, &packed);
    if (ceiling)
        return;
    if (!is_minimal(run) && run->search->rules.memory_inputs)
        search_loaded(run);
    if (!is_minimal(run))
        search_deeper(run);
    if (run->cheapest == UNKNOWN_COST && !run->budget.out_of_memory)
        search_regardless(run);
    if (run->cheapest != UNKNOWN_COST)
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

static unsigned proven_bound(MaskSearch *run) {
    const SearchRules *rules = &run->search->rules;
    unsigned bound =
        final_view(run)->goal.demanded ? MINIMUM(final_view(run)->floor, run->cheapest) : 0;
    bool pays_for_masks =
        rules->isa & ISA_AVX512F && !rules->no_constants && !rules->free_constants;
    return pays_for_masks ? MINIMUM(bound, SHARED_MASK_COST) : bound;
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
    if (type_bytes(mask->type) > isa_vector_bytes(search->rules.isa))
        return FAIL(error, ERROR_INPUT, "a %u-bit vector does not fit this ISA's %u-bit registers",
                    8 * type_bytes(mask->type), 8 * isa_vector_bytes(search->rules.isa));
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
    search_all(&run);
    bool ok = conclude(&run, answer, error);
    program_free(&run.chosen);
    for (unsigned i = 0; i < run.view_count; i++)
        free(run.views[i].best);
    return ok;
}
