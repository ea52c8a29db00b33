// Searches forwards over outlines. Nearly all fail the test that each demanded label could reach
// its lane at all; the router decides the rest exactly.
#include "solver/search/exact/outline.h"

#include <string.h>

typedef struct {
    Outline outline;
    Router *router;
    Finder finder;
    unsigned max_nodes, cheapest_control;
    bool wants_zeros;
    unsigned usable; // the given nodes that have something the goal wants
} Enumeration;

// How far an outline has got.
typedef struct {
    unsigned cost_limit;
    unsigned unused; // a bit for each node that has no user yet
    bool has_control;
    bool idle_zeros; // a move is there only for zeros, and nothing has needed any yet
    unsigned rank;   // of the last node among its alternatives
} OutlineProgress;

uint64_t outline_work_out(Outline *outline, unsigned node, Label label) {
    OutlineNode *at = &outline->node[node];
    const Move *move = at->move;
    uint64_t lanes = label == LABEL_ZERO ? move->zero_lanes : 0;
    for (unsigned k = 0; k < move->operand_count; k++) {
        uint64_t reached = 0, sources = outline_where(outline, at->operand[k], label);
        FOR_EACH_BIT(source, sources) {
            reached |= move->to[k][source];
        }
        lanes |= reached & at->passable[k];
        outline->engine->budget->spent += 1 + count_bits(sources) / 8;
    }
    if (move->wiring.form && move->wiring.form->memory_slot != NO_SLOT) {
        for (unsigned lane = 0; lane < outline->engine->set.lanes; lane++) {
            VariantSet variants = move_variants_for(move, lane, SOURCE_LITERAL + label);
            lanes |= (uint64_t)variants_any(&variants) << lane;
        }
        outline->engine->budget->spent += outline->engine->set.lanes;
    }
    at->known[label / 64] |= (uint64_t)1 << label % 64;
    return at->where[label] = lanes;
}

// False if an operand could pass nothing, so that the move is needless.
static bool find_passable(Outline *outline, OutlineNode *node) {
    const Move *move = node->move;
    node->passable[0] = node->passable[1] = UINT64_MAX;
    for (unsigned k = 0; move_is_guarded(move) && k < move->operand_count; k++) {
        bool is_or = move->control == CONTROL_ZEROS;
        uint64_t zeros = outline_where(outline, node->operand[k ^ is_or], LABEL_ZERO);
        node->passable[k] = is_or ? zeros : 0;
        // A pack's top halves start at the zero lanes that are halfway through a source lane.
        FOR_EACH_BIT(lane, is_or ? 0 : zeros) {
            unsigned half = move->guard_lanes / 2;
            for (unsigned i = 0; lane % move->guard_lanes == half && i < half; i++)
                node->passable[k] |= move->to[k][lane - half + i];
        }
        if (!node->passable[k])
            return false;
    }
    return true;
}

static inline bool could_supply(Outline *outline, const OutlineNode *node, unsigned lane) {
    const Move *move = node->move;
    Label label = outline->goal->label[lane];
    for (unsigned k = 0; k < move->operand_count; k++)
        if (move->from[k][lane] & outline_where(outline, node->operand[k], label) &&
            node->passable[k] >> lane & 1)
            return true;
    if (label == LABEL_ZERO)
        return move->zero_lanes >> lane & 1;
    if (!outline->engine->set.rules.memory_inputs)
        return false;
    VariantSet variants = move_variants_for(move, lane, SOURCE_LITERAL + label);
    return variants_any(&variants);
}

static bool try_complete(Enumeration *enumeration) {
    Outline *outline = &enumeration->outline;
    OutlineNode *last = &outline->node[outline->count - 1];
    for (unsigned position = 0; position < outline->demand_count; position++) {
        if (!could_supply(outline, last, outline->order[position])) {
            outline->engine->budget->spent += position / 2;
            outline_blame(outline, position);
            return false;
        }
    }
    Plan plan;
    return router_route(enumeration->router, &plan) &&
           enumeration->finder.accept(enumeration->finder.context, &plan);
}

static bool extend(Enumeration *enumeration, OutlineProgress progress);

// The new node is in place but for its control.
static bool descend(Enumeration *enumeration, OutlineProgress progress, unsigned control,
                    unsigned cost) {
    Outline *outline = &enumeration->outline;
    if (cost > progress.cost_limit)
        return false;
    progress.cost_limit -= cost;
    unsigned room = enumeration->max_nodes - outline->count - 1;
    unsigned loose = count_bits(progress.unused) - 1;
    bool free_controls = outline->engine->set.rules.free_constants;
    bool complete =
        progress.cost_limit == 0 && loose == 0 && progress.has_control && !progress.idle_zeros;
    // Each further move ties up at most one more loose end; a free write mask costs nothing.
    bool may_grow =
        room > 0 && loose <= room &&
        (free_controls ||
         (progress.cost_limit >=
          MAXIMUM(loose, 1) + (!progress.has_control && enumeration->cheapest_control > 1)));
    OutlineNode *node = &outline->node[outline->count];
    if ((!complete && !may_grow) || !find_passable(outline, node))
        return false;
    node->control = (uint8_t)control;
    memset(node->known, 0, sizeof node->known);
    outline->count++;
    bool found =
        (complete && try_complete(enumeration)) || (may_grow && extend(enumeration, progress));
    outline->count--;
    return found;
}

// A write mask narrows the node before it to the variants that can take one.
static bool descend_masked(Enumeration *enumeration, OutlineProgress progress) {
    Outline *outline = &enumeration->outline;
    const OutlineNode *mask = &outline->node[outline->count];
    OutlineNode *inner = &outline->node[outline->count - 1];
    if (outline->count == outline->given ||
        mask->operand[mask->move->operand_count - 1] != outline->count - 1 ||
        inner->move->control == CONTROL_WRITE_MASK || !inner->move->wiring.form ||
        (mask->move->operand_count == 2 && inner->move->wiring.form->overwrites_first))
        return false;
    unsigned bytes = mask->move->group_lanes * outline->engine->set.geometry.grain;
    inner->variants = &inner->move->maskable[__builtin_ctz(bytes)];
    bool found = variants_any(inner->variants) && descend(enumeration, progress, outline->count, 0);
    inner->variants = &inner->move->all;
    return found;
}

static bool try_controls(Enumeration *enumeration, OutlineProgress progress) {
    Outline *outline = &enumeration->outline;
    const Move *move = outline->node[outline->count].move;
    if (move->control == CONTROL_WRITE_MASK)
        return descend_masked(enumeration, progress);
    for (unsigned i = 0; move->cost > 1 && i < outline->count; i++)
        if (outline->node[i].move && outline->node[i].control == i &&
            moves_share_constant(outline->node[i].move, move) &&
            descend(enumeration, progress, i, 1))
            return true;
    return descend(enumeration, progress, outline->count, move->cost);
}

// The nodes that may be operands. One that a write mask has taken over is gone.
static unsigned available_nodes(const Enumeration *enumeration) {
    const Outline *outline = &enumeration->outline;
    unsigned nodes = enumeration->usable;
    for (unsigned i = outline->given; i < outline->count; i++)
        nodes = (nodes | 1U << i) &
                ~((unsigned)(outline->node[i].move->control == CONTROL_WRITE_MASK) << i >> 1);
    return nodes;
}

// A quick test of a last move, on the two demands that failed most recently.
static inline bool might_finish(Outline *outline, const Move *move, unsigned first,
                                unsigned second) {
    for (unsigned position = 0; position < MINIMUM(outline->demand_count, 2); position++) {
        unsigned lane = outline->order[position];
        Label label = outline->goal->label[lane];
        if (label != LABEL_ZERO && !outline->engine->set.rules.memory_inputs &&
            !(move->from[0][lane] && move->from[0][lane] & outline_where(outline, first, label)) &&
            !(move->from[1][lane] && move->from[1][lane] & outline_where(outline, second, label)))
            return false;
    }
    return true;
}

// `ends` if the move must be the last.
static bool try_operands(Enumeration *enumeration, OutlineProgress progress, unsigned rank,
                         unsigned available, bool ends) {
    unsigned required = ends ? progress.unused : 0;
    Outline *outline = &enumeration->outline;
    OutlineNode *node = &outline->node[outline->count];
    const Move *move = node->move;
    unsigned previous = 1U << outline->count >> 1;
    if (count_bits(required) > move->operand_count)
        return false;
    unsigned firsts = move->operand_count == 1 && required ? required : available;
    FOR_EACH_BIT(first, move->operand_count == 0 ? 1 : firsts) {
        unsigned used_first = move->operand_count > 0 ? 1U << first : 0;
        unsigned missing = required & ~used_first;
        unsigned seconds =
            missing ? (missing & (missing - 1) ? 0 : missing) : available & ~used_first;
        FOR_EACH_BIT(second, move->operand_count == 2 ? seconds : 1) {
            outline->engine->budget->spent++;
            if (ends && !might_finish(outline, move, first, second))
                continue;
            unsigned used = used_first | (move->operand_count == 2 ? 1U << second : 0);
            OutlineProgress next = progress;
            next.rank = (rank * OUTLINE_MAX_NODES + first) * OUTLINE_MAX_NODES + second;
            next.unused = (progress.unused & ~used) | 1U << outline->count;
            // Neighbours that do not depend on each other come in one order only. That would part
            // a write mask from its instruction, so it is off where there are any.
            bool out_of_order = !(used & previous) && next.rank < progress.rank &&
                                !outline->engine->set.rules.free_constants;
            if (out_of_order || (move->symmetric && first > second))
                continue;
            node->operand[0] = (uint8_t)first;
            node->operand[1] = (uint8_t)second;
            outline->engine->budget->spent += 2;
            if (try_controls(enumeration, next))
                return true;
        }
    }
    return false;
}

static bool extend(Enumeration *enumeration, OutlineProgress progress) {
    Outline *outline = &enumeration->outline;
    const MoveSet *set = &outline->engine->set;
    unsigned available = available_nodes(enumeration);
    bool no_more_room = outline->count + 1 == enumeration->max_nodes;
    bool is_last = no_more_room || (!set->rules.free_constants && progress.cost_limit == 1);
    if (!budget_spend(outline->engine->budget, (unsigned)set->moves.count / 2))
        return false;
    for (unsigned rank = 0; rank < set->moves.count; rank++) {
        const Move *move = &set->moves.items[rank];
        bool controlled = move->control == CONTROL_CONSTANT || move->control == CONTROL_WRITE_MASK;
        unsigned least = move->control == CONTROL_CONSTANT &&
                                 (progress.has_control || enumeration->cheapest_control == 1)
                             ? 1
                             : move->cost;
        // With a control still to come, a move must leave enough to pay for it.
        unsigned reserve = controlled || progress.has_control ? 0 : enumeration->cheapest_control;
        if (least + reserve > progress.cost_limit ||
            (is_last && !controlled && !progress.has_control))
            continue;
        OutlineProgress next = progress;
        next.has_control |= controlled;
        next.idle_zeros = (progress.idle_zeros && !move_is_guarded(move)) ||
                          (!enumeration->wants_zeros && !variants_any(&move->plain));
        bool ends = is_last || (least == progress.cost_limit && !set->rules.free_constants);
        if (ends && next.idle_zeros)
            continue;
        outline->node[outline->count].move = move;
        outline->node[outline->count].variants = &move->all;
        if (try_operands(enumeration, next, rank, available, ends))
            return true;
    }
    return false;
}

static void add_given(Enumeration *enumeration, unsigned index) {
    Outline *outline = &enumeration->outline;
    const PlanNode *given = &outline->base->node[index];
    OutlineNode *node = &outline->node[outline->given];
    bool shares = given->move && given->move->control == CONTROL_CONSTANT;
    *node = (OutlineNode){.move = shares ? given->move : NULL, .control = (uint8_t)outline->given};
    memset(node->known, 0xFF, sizeof node->known);
    FOR_EACH_BIT(lane, given->value.demanded) {
        node->where[given->value.label[lane]] |= (uint64_t)1 << lane;
    }
    // An instruction that reads memory may need a register only for the lanes to be ignored.
    bool wanted = index == NODE_ZERO || outline->engine->set.rules.memory_inputs;
    for (unsigned k = 0; k < outline->demand_count; k++)
        wanted |= node->where[outline->goal->label[outline->order[k]]] != 0;
    enumeration->usable |= (unsigned)wanted << outline->given;
    enumeration->cheapest_control = shares ? 1 : enumeration->cheapest_control;
    outline->base_node[outline->given++] = (uint8_t)index;
}

bool outline_search_from(Engine *engine, const Plan *base, uint64_t nodes, const Goal *goal,
                         unsigned cost, unsigned max_moves, Finder finder) {
    if (engine->set.rules.no_constants || cost == 0)
        return false;
    // Most of it is large, and set before use.
    Enumeration enumeration;
    Outline *outline = &enumeration.outline;
    outline->engine = engine;
    outline->goal = goal;
    outline->base = base;
    outline->given = outline->demand_count = enumeration.usable = 0;
    enumeration.cheapest_control = engine->set.rules.free_constants ? 0 : 2;
    FOR_EACH_BIT(lane, goal->demanded) {
        outline->order[outline->demand_count++] = (uint8_t)lane;
    }
    FOR_EACH_BIT(node, nodes) {
        add_given(&enumeration, node);
    }
    outline->count = outline->given;
    enumeration.finder = finder;
    enumeration.max_nodes = outline->given + MINIMUM(max_moves, OUTLINE_MAX_MOVES);
    enumeration.wants_zeros = goal_lanes_with(goal, LABEL_ZERO) != 0;
    enumeration.router = router_new(outline);
    if (!enumeration.router)
        return budget_out_of_memory(engine->budget);
    engine->budget->spent += 100;
    bool found = extend(&enumeration, (OutlineProgress){.cost_limit = cost});
    free(enumeration.router);
    return found;
}

bool outline_search(Engine *engine, const Goal *goal, unsigned cost, unsigned max_moves,
                    Finder finder) {
    return outline_search_from(engine, &engine->start, engine->holders->all, goal, cost, max_moves,
                               finder);
}
