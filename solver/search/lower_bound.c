// Raises the lower bound, on which the word "minimal" rests.
//
// A view's floor rises by one when every step below has searched that cost to its end and found
// nothing. The bound is the floor of the final view alone: the type's own lane size, or 32 bits if
// that is less, at the widest registers searched. The other views only find sequences sooner.
#include "solver/search/mask_search.h"

#include <assert.h>

enum {
    QUICK_COST = 3,      // up to this, exact search comes before any guessing
    TREES_SUFFICE = 2,   // up to this, sharing a value cannot help
    BYTE_REACH = 3,      // how far above its floor exact search gets on bytes,
    MANY_LANE_REACH = 5, // and on any view of many lanes
    SCATTERED_REACH = 1, // and on a scattered mask
    // The engines do not try two instructions under one write mask, which cost at least this.
    SHARED_MASK_COST = 4,
};

// Percentages of the whole budget. Those for trees are split among the views.
enum {
    SHARE_LOW_COSTS = 40,
    SHARE_TREES = 75,
    SHARE_UNLIKELY_TREES = 8,
    SHARE_OTHER_FLOOR = 15,
    SHARE_DISTANT_FLOOR = 10,
    SHARE_SCATTERED_FLOOR = 1,
    SHARE_REST = 100,
};

// A plan shows that its level is not empty, even if it prices too high to be kept.
static bool offer_and_stop(void *run, Plan *plan) {
    offer_plan(run, plan);
    return true;
}

static bool find_tree(MaskSearch *run, MaskView *view, unsigned cost) {
    Engine *engine = enter_view(run, view);
    if (!engine || tree_cost(engine, &view->goal, cost) > cost)
        return false;
    Plan plan;
    plan_copy(&plan, &engine->start);
    if (tree_add(engine, &view->goal, &plan))
        offer_plan(run, &plan);
    return true;
}

static bool find_with_constants(MaskSearch *run, MaskView *view, unsigned cost) {
    const SearchRules *rules = &run->search->rules;
    unsigned most_moves =
        rules->free_constants ? cost * (rules->isa & ISA_AVX512F ? 2 : 1) : cost - 1;
    view->engine->incomplete |= cost > 0 && most_moves > OUTLINE_MAX_MOVES && !rules->no_constants;
    return outline_search(view->engine, &view->goal, cost, most_moves,
                          (Finder){offer_and_stop, run});
}

static bool find_with_sharing(MaskSearch *run, MaskView *view, unsigned cost) {
    return cost > TREES_SUFFICE &&
           dag_search(view->engine, &view->goal, cost, (Finder){offer_and_stop, run});
}

// True only if no sequence has the floor's cost. One that does is offered as the answer.
static bool refute_floor(MaskSearch *run, MaskView *view) {
    unsigned cost = view->floor;
    assert(cost < run->cheapest);
    if (find_tree(run, view, cost) || !view->engine)
        return false;
    // Trees may skip cases, as the next two steps cover them. A gap in those stays one on a second
    // try, when the engine's memory of dead ends would hide it.
    view->engine->incomplete = view->gap == cost + 1;
    bool found = run->has_scattered_words // which constants seldom help
                     ? find_with_sharing(run, view, cost) || find_with_constants(run, view, cost)
                     : find_with_constants(run, view, cost) || find_with_sharing(run, view, cost);
    if (view->engine->incomplete)
        view->gap = cost + 1;
    return !found && !view->engine->incomplete && !budget_exhausted(&run->budget);
}

static void raise_floor(MaskSearch *run, MaskView *view, unsigned highest) {
    while (view->floor <= highest && view->floor < run->cheapest && refute_floor(run, view)) {
        assert(run->current == view && view->engine->budget == &run->budget);
        assert(view->floor < run->cheapest); // a refutation finds nothing
        view->floor++;
    }
}

void settle_low_costs(MaskSearch *run) {
    unsigned ceiling = run->effort.ceiling;
    unsigned quick = run->search->rules.free_constants ? QUICK_COST - 1 : QUICK_COST;
    unsigned highest = ceiling ? ceiling : quick;
    allow_share(run, ceiling ? SHARE_REST : SHARE_LOW_COSTS);
    for (unsigned cost = 0; cost <= highest && !is_minimal(run); cost++) {
        raise_floor(run, narrow_view(run), cost);
        if (narrow_view(run) != final_view(run) && (!ceiling || run->cheapest > ceiling))
            raise_floor(run, final_view(run), cost);
    }
}

// Every sequence of another view is also one of the final view, but not the other way round.
void inherit_floor(MaskSearch *run, MaskView *view) {
    const MaskView *final = final_view(run);
    assert(view->geometry.grain >= final->geometry.grain &&
           view->geometry.width <= final->geometry.width);
    view->floor = MAXIMUM(view->floor, final->floor);
}

void close_gap(MaskSearch *run) {
    if (run->is_scattered && run->cheapest != UNKNOWN_COST &&
        run->cheapest > final_view(run)->floor + SCATTERED_REACH) {
        allow_share(run, SHARE_SCATTERED_FLOOR);
        raise_floor(run, final_view(run), UNKNOWN_COST);
        return;
    }
    for (unsigned i = 0; i < run->view_count && !is_minimal(run); i++) {
        MaskView *view = &run->views[i];
        bool distant = run->cheapest > view->floor + MANY_LANE_REACH && view->engine &&
                       view->engine->set.lanes > FEW_LANES;
        bool unlikely = distant || view->geometry.grain == 4;
        allow_share(run, (unlikely ? SHARE_UNLIKELY_TREES : SHARE_TREES) / run->view_count);
        for (unsigned cost = view->floor; cost < run->cheapest && !budget_exhausted(&run->budget);
             cost++)
            find_tree(run, view, cost);

        distant |= run->cheapest > view->floor + BYTE_REACH && view->geometry.grain == 1;
        allow_share(run, distant                   ? SHARE_DISTANT_FLOOR
                         : view == final_view(run) ? SHARE_REST
                                                   : SHARE_OTHER_FLOOR);
        raise_floor(run, view, UNKNOWN_COST);
    }
}

// Compress and expand are tried outside the engines, and may cost less than the floor.
unsigned proven_bound(MaskSearch *run) {
    const SearchRules *rules = &run->search->rules;
    const MaskView *view = final_view(run);
    bool pays_for_masks =
        rules->isa & ISA_AVX512F && !rules->no_constants && !rules->free_constants;
    unsigned bound = pays_for_masks ? MINIMUM(view->floor, SHARED_MASK_COST) : view->floor;
    // A plan below the bound would show a refutation to be wrong, and then nothing is proved.
    for (unsigned i = 0; i < run->view_count; i++)
        if (run->views[i].best && run->views[i].best_cost < bound)
            return 0;
    return view->goal.demanded ? MINIMUM(bound, run->cheapest) : 0;
}
