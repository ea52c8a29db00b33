// Gives each view its engine, and keeps the best of the sequences that the engines find.
#include "solver/search/mask_search.h"

#include <string.h>

enum { WORK_TO_SPELL_NODE = 5000 };

Engine *enter_view(MaskSearch *run, MaskView *view) {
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

void offer_program(MaskSearch *run, Program *program) {
    const SearchEffort *effort = &run->effort;
    unsigned cost = program_cost(program, run->search->rules.free_constants);
    if (cost < run->cheapest) {
        run->cheapest = cost;
        renew_patience(run);
    }
    if (cost <= run->cheapest + effort->slack) {
        double rating = effort->rate ? effort->rate(program, effort->context)
                                     : program_count(program, STEP_CONSTANT);
        if (isnan(rating))
            budget_out_of_memory(&run->budget);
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
        offer_program(run, &program);
        run->budget.spent += WORK_TO_SPELL_NODE * (uint64_t)(plan->count - FIRST_NODE);
    }
    return --run->plans_wanted == 0;
}

Finder finder_for(MaskSearch *run, unsigned plans_wanted) {
    run->plans_wanted = plans_wanted;
    return (Finder){accept, run};
}

void offer_plan(MaskSearch *run, Plan *plan) {
    accept(finder_for(run, 1).context, plan);
}
