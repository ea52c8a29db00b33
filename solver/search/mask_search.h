// The state of the search for one mask, shared by its steps.
#ifndef VSHUF_SOLVER_SEARCH_MASK_SEARCH_H
#define VSHUF_SOLVER_SEARCH_MASK_SEARCH_H

#include "solver/search/exact/engine.h"
#include "solver/search/search.h"

enum {
    DEFAULT_BUDGET = 90000000,
    MAX_ENGINES = 24, // kept between masks
    MAX_VIEWS = 6,    // three grains at two widths
    FEW_LANES = 8,
};

struct Search {
    SearchRules rules;
    Engine *engines[MAX_ENGINES];
    size_t engine_count;
    Search *for_parts; // the same rules with both inputs in registers, once needed
};

// The mask at one geometry.
typedef struct {
    Geometry geometry;
    Goal goal;
    Engine *engine; // once needed
    unsigned floor; // every lower cost is refuted here
    unsigned gap;   // one more than the last cost whose search passed over something
    Plan *best;     // the cheapest found here, if any
    unsigned best_cost;
} MaskView;

typedef struct {
    Search *search;
    const Mask *mask;
    SearchEffort effort;
    Budget budget;
    uint64_t total;            // of work, from which each step takes its share
    MaskView views[MAX_VIEWS]; // from coarse to fine, each narrow and then wide
    unsigned view_count;
    MaskView *current;

    Program chosen;
    double rating;
    unsigned chosen_cost, cheapest;
    unsigned plans_wanted; // the engine in progress stops after so many

    // Short sequences make regular masks, so the exact searches are wasted on a scattered one.
    bool is_scattered;
    // Eight words are too few for that, but their cost settles long before its proof.
    bool has_scattered_words;
    // If not 0, the step in progress ends after this much work for each unit of cost without a
    // gain.
    uint64_t patience, step_limit;
} MaskSearch;

static inline MaskView *final_view(MaskSearch *run) {
    return &run->views[run->view_count - 1];
}

static inline MaskView *narrow_view(MaskSearch *run) {
    MaskView *view = final_view(run);
    return run->view_count > 1 && view[-1].geometry.grain == view->geometry.grain ? view - 1 : view;
}

static inline bool is_minimal(MaskSearch *run) {
    return final_view(run)->floor >= run->cheapest;
}

// Lets what follows spend this percentage of the total, or what is left of it.
static inline void allow_share(MaskSearch *run, unsigned percent) {
    run->budget.limit = MINIMUM(run->total, run->budget.spent + run->total / 100 * percent);
}

static inline void renew_patience(MaskSearch *run) {
    if (run->patience && run->cheapest != UNKNOWN_COST)
        run->budget.limit =
            MINIMUM(run->step_limit, run->budget.spent + run->patience * run->cheapest);
}

// Makes the view current. NULL when memory runs out.
Engine *enter_view(MaskSearch *run, MaskView *view);

// Candidates for the answer. The program is taken over; plans are of the current view.
void offer_program(MaskSearch *run, Program *program);
void offer_plan(MaskSearch *run, Plan *plan);
Finder finder_for(MaskSearch *run, unsigned plans_wanted);

// In guess.c. The last does nothing if there is an answer, and else ignores the budget and the
// clock.
void follow_recipe(MaskSearch *run);
void guess_in_each_view(MaskSearch *run);
void answer_regardless(MaskSearch *run);

// In lower_bound.c, which alone writes a floor.
void settle_low_costs(MaskSearch *run);
void inherit_floor(MaskSearch *run, MaskView *view);
void close_gap(MaskSearch *run);
unsigned proven_bound(MaskSearch *run);

#endif
