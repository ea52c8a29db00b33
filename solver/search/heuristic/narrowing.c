// The recipe for registers wider than the type: give each lane a wider slot, which the coarser
// permutes and shifts can fill, and truncate the slots at the end.
#include "solver/search/heuristic/heuristic.h"

enum { SPREAD_MOVES = 2, SPREAD_COST = 4 };

typedef struct {
    const Move *move;
    const Goal *goal;
    Finder finder;
} Narrowing;

static bool spread_goal(const Narrowing *narrowing, Goal *spread) {
    *spread = goal_blank();
    FOR_EACH_BIT(lane, narrowing->goal->demanded) {
        Source source = narrowing->move->maps[lane];
        Label label = narrowing->goal->label[lane];
        if (source < SOURCE_LITERAL)
            goal_set(spread, source, label);
        else if (source != SOURCE_LITERAL + label)
            return false;
    }
    return true;
}

static bool narrow_and_offer(void *context, Plan *plan) {
    const Narrowing *narrowing = context;
    if (!plan_add(plan, narrowing->move, plan->result, plan->result, narrowing->goal))
        return false;
    narrowing->finder.accept(narrowing->finder.context, plan);
    return true;
}

void narrowing_search(Engine *engine, const Goal *goal, unsigned limit, Finder finder) {
    const MoveSet *set = &engine->set;
    for (const Move *move = set->moves.items; move < set->moves.items + set->moves.count; move++) {
        Narrowing narrowing = {move, goal, finder};
        Goal spread;
        if (move->operand_count != 1 || mnemonic_role(move->wiring.form->mnemonic) != ROLE_NARROW ||
            !spread_goal(&narrowing, &spread))
            continue;
        for (unsigned cost = 2; cost <= SPREAD_COST && cost + move->cost < limit; cost++)
            if (outline_search(engine, &spread, cost, SPREAD_MOVES,
                               (Finder){narrow_and_offer, &narrowing}))
                limit = cost + move->cost;
    }
}
