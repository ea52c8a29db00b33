// Runs the searches that find sequences without proving anything, and decides how long each goes
// on.
#include "solver/search/heuristic/heuristic.h"
#include "solver/search/mask_search.h"

// Percentages of the whole budget: for one view of 32-bit lanes, and to split among all views.
enum { SHARE_RECIPE = 1, SHARE_COARSE_GUESS = 1, SHARE_GUESSES = 32 };

// For assembling bytes: of a scattered mask, and of any other that has turned out to be dear.
enum { SHARE_ASSEMBLY = 30, SHARE_LATE_ASSEMBLY = 6, SHARE_WORD_ASSEMBLY = 16, DEAR_COST = 9 };

// On a scattered mask, a step ends once it has gained nothing for this part of the whole budget,
// times the cost so far. Without a recipe to start from, gains come further apart.
enum {
    PATIENCE_DIVISOR = 500,
    WORD_PATIENCE_DIVISOR = 330,
    UNAIDED_PATIENCE_DIVISOR = 70,
    POLISH_DIVISOR = 400
};

// What these get whatever the effort.
enum {
    WORK_LAST_ASSEMBLY = DEFAULT_BUDGET / 50,
    WORK_LAST_REUSE = DEFAULT_BUDGET / 10,
    WORK_LAST_DIVISION = DEFAULT_BUDGET / 2
};

static bool stop_when_minimal(void *context, Plan *plan) {
    MaskSearch *run = context;
    offer_plan(run, plan);
    return run->cheapest <= MAXIMUM(run->current->floor, final_view(run)->floor) + 1;
}

static bool has_no_answer(const MaskSearch *run) {
    return run->cheapest == UNKNOWN_COST && !run->budget.out_of_memory;
}

void follow_recipe(MaskSearch *run) {
    for (unsigned i = 0; i < run->view_count && !is_minimal(run); i++) {
        MaskView *view = &run->views[i];
        Engine *engine = view->geometry.grain < 4 ? enter_view(run, view) : NULL;
        if (!engine)
            continue;
        allow_share(run, SHARE_RECIPE);
        gather_search(engine, &view->goal, run->cheapest, (Finder){stop_when_minimal, run});
        allow_share(run, SHARE_RECIPE);
        narrowing_search(engine, &view->goal, run->cheapest, (Finder){stop_when_minimal, run});
    }
}

void answer_regardless(MaskSearch *run) {
    Budget used = run->budget;
    run->budget = (Budget){.spent = used.spent, .out_of_memory = used.out_of_memory};
    for (unsigned i = 0; i < run->view_count && has_no_answer(run); i++) {
        const Goal *goal = &run->views[i].goal;
        Engine *engine = enter_view(run, &run->views[i]);
        run->budget.limit = run->budget.spent + WORK_LAST_ASSEMBLY;
        if (engine && !engine_can_permute(engine))
            assemble_search(engine, goal, UNKNOWN_COST, finder_for(run, 1));
        for (unsigned turn = 0; engine && turn < 2 && has_no_answer(run); turn++) {
            bool divides = turn != engine_can_permute(engine);
            run->budget.limit =
                run->budget.spent + (divides ? WORK_LAST_DIVISION : WORK_LAST_REUSE);
            if (divides)
                divide_search(engine, goal, UNKNOWN_COST, finder_for(run, 1));
            else
                reuse_search(engine, goal, &engine->start, finder_for(run, 1));
        }
    }
    used.spent = run->budget.spent;
    used.stopped |= run->budget.out_of_memory;
    used.out_of_memory = run->budget.out_of_memory;
    run->budget = used;
}

static void allow_guessing(MaskSearch *run, unsigned share, unsigned patience_divisor) {
    allow_share(run, share);
    run->patience = run->is_scattered ? run->total / patience_divisor + 1 : 0;
    run->step_limit = run->budget.limit;
    renew_patience(run);
}

// Only a view of sixteen bytes can. True if there is an answer afterwards.
static bool assemble(MaskSearch *run, MaskView *view, unsigned share) {
    Engine *engine = enter_view(run, view);
    allow_share(run, share);
    if (engine)
        assemble_search(engine, &view->goal, run->cheapest, (Finder){stop_when_minimal, run});
    return view->best != NULL;
}

// Words are assembled as pairs of bytes, in a view that is no part of the bound.
static void assemble_words(MaskSearch *run, MaskView *view) {
    MaskView bytes = {.geometry = {1, view->geometry.width, view->geometry.input_bytes}};
    goal_of_mask(&bytes.goal, run->mask, 1);
    assemble(run, &bytes, SHARE_WORD_ASSEMBLY);
    free(bytes.best);
    enter_view(run, view);
}

static void guess(MaskSearch *run, MaskView *view, unsigned share, bool has_recipe) {
    Engine *engine = enter_view(run, view);
    if (!engine)
        return;
    Finder finder = {stop_when_minimal, run};
    bool can_divide = engine_can_permute(engine);
    unsigned divisor = !can_divide || !has_recipe  ? UNAIDED_PATIENCE_DIVISOR
                       : view->geometry.grain == 2 ? WORD_PATIENCE_DIVISOR
                                                   : PATIENCE_DIVISOR;
    if (run->has_scattered_words && view->geometry.grain == 2) {
        assemble_words(run, view);
    } else if (can_divide || !run->is_scattered) {
        allow_guessing(run, can_divide ? share : share / 8, divisor);
        divide_search(engine, &view->goal, run->cheapest, finder);
    } else if (assemble(run, view, SHARE_ASSEMBLY)) {
        divisor = POLISH_DIVISOR;
    }
    // Exact search may still reach a short sequence of few lanes, and needs the budget more.
    allow_guessing(run,
                   can_divide                      ? share
                   : engine->set.lanes > FEW_LANES ? 2 * share
                                                   : share / 4,
                   divisor);
    if (run->cheapest > view->floor + 1)
        reuse_search(engine, &view->goal, view->best ? view->best : &engine->start, finder);
    run->patience = 0;
    if (!can_divide && !run->is_scattered && run->cheapest >= DEAR_COST)
        assemble(run, view, SHARE_LATE_ASSEMBLY);
}

void guess_in_each_view(MaskSearch *run) {
    bool has_recipe = run->cheapest != UNKNOWN_COST;
    for (unsigned i = 0; i < run->view_count && !is_minimal(run); i++) {
        MaskView *view = &run->views[i];
        inherit_floor(run, view);
        guess(run, view,
              view->geometry.grain == 4 ? SHARE_COARSE_GUESS : SHARE_GUESSES / run->view_count,
              has_recipe);
    }
}
