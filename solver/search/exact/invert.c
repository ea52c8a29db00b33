// Immediates are never enumerated: each demanded lane in turn picks where it comes from, which
// narrows the set of variants, and a branch dies once its operands cannot be afforded.
#include "solver/search/exact/invert.h"

// With no pruning to go by, an OR of more lanes than this has too many splits to try.
enum { MAX_BLIND_SPLIT = 10, MAX_MOVE_COST = 4 };

typedef struct {
    Inversion *inversion;
    const Holders *holders;
    const Move *move;
    Goal operand[2];
    unsigned fitting;   // bit NEED_COUNT * first + second
    uint8_t vacant[64]; // for each lane, the open goals that do not demand it, as bindings
    Engine *tabled;     // NULL if its one-instruction values do not apply
    uint64_t repeated;  // if hasty, the lanes whose label an earlier lane has too
    unsigned steps;
    bool stopped;
} Walk;

// What may still meet each operand: bindings, and blocks of one-instruction values.
typedef struct {
    Bindings bindings[2];
    uint64_t blocks[2];
} Prospects;

static inline Bindings bindings_at(const Walk *walk, unsigned lane, Label label, Bindings among) {
    Bindings bindings = walk->holders->of[lane][label];
    if (!(among >> MAX_HOLDERS))
        return bindings & among;
    bindings |= (Bindings)walk->vacant[lane] << MAX_HOLDERS;
    FOR_EACH_BIT(i, among >> MAX_HOLDERS & ~(Bindings)walk->vacant[lane]) {
        bindings |= (Bindings)(walk->inversion->open[i].label[lane] == label) << (MAX_HOLDERS + i);
    }
    return bindings & among;
}

// What is left of an operand's prospects once it has one more demand.
static inline void narrow(const Walk *walk, Prospects *prospects, unsigned k, unsigned lane,
                          Label label) {
    if (prospects->bindings[k])
        prospects->bindings[k] = bindings_at(walk, lane, label, prospects->bindings[k]);
    if (prospects->blocks[k] && walk->tabled)
        prospects->blocks[k] &= one_steps_row(walk->tabled, lane, label)->blocks;
}

// False on a conflict.
static bool demand(Walk *walk, Prospects *prospects, unsigned k, unsigned lane, Label label) {
    Goal *operand = &walk->operand[k];
    if (operand->label[lane] != LABEL_ANY)
        return operand->label[lane] == label;
    goal_set(operand, lane, label);
    narrow(walk, prospects, k, lane, label);
    return true;
}

static inline NeedLevel need_of(const Prospects *prospects, unsigned k) {
    return prospects->bindings[k] ? NEED_NOTHING : prospects->blocks[k] ? NEED_ONE : NEED_TWO;
}

static inline bool fits(const Walk *walk, NeedLevel first, NeedLevel second) {
    return walk->fitting >> (NEED_COUNT * first + second) & 1;
}

// An OR has a choice in every lane, so it pays to find out more exactly.
static bool or_is_affordable(Walk *walk, Prospects *prospects) {
    Engine *engine = walk->inversion->engine;
    if (fits(walk, NEED_THREE, NEED_THREE) || !walk->tabled)
        return true;
    for (unsigned k = 0; k < 2; k++)
        if (prospects->blocks[k] && !one_steps_find(engine, &walk->operand[k]))
            prospects->blocks[k] = 0;
    NeedLevel need[2] = {need_of(prospects, 0), need_of(prospects, 1)};
    for (unsigned k = 0; k < 2 && fits(walk, need[0], need[1]); k++) {
        bool matters = !fits(walk, need[0] == NEED_TWO ? NEED_THREE : need[0],
                             need[1] == NEED_TWO ? NEED_THREE : need[1]);
        if (matters && need[k] == NEED_TWO && tree_cost(engine, &walk->operand[k], 2) > 2)
            need[k] = NEED_THREE;
    }
    return fits(walk, need[0], need[1]);
}

// An operand that is not needed, or that is the goal over again, is never part of a cheapest way.
static void finish(Walk *walk, const Prospects *prospects) {
    const Move *move = walk->move;
    for (unsigned k = 0; k < move->operand_count; k++)
        if ((!walk->operand[k].demanded && move->wiring.form->memory_slot == NO_SLOT) ||
            goal_implies(&walk->operand[k], walk->inversion->goal))
            return;
    walk->inversion->engine->budget->spent += 3;
    walk->stopped =
        walk->inversion->visit(walk->inversion, move, walk->operand, prospects->bindings);
}

static const LaneOption *find_repeat(const Walk *walk, const LaneOption *option,
                                     const LaneOption *end, const VariantSet *variants,
                                     Label label) {
    for (; option < end && option->source < SOURCE_LITERAL; option++) {
        VariantSet narrowed = variants_both(variants, &option->variants);
        if (walk->operand[option->source / 64].label[option->source % 64] == label &&
            variants_any(&narrowed))
            return option;
    }
    return NULL;
}

// The hot loop of the search, for moves without a guard. `lanes` are still to be placed.
static void walk_lanes(Walk *walk, uint64_t lanes, const VariantSet *variants,
                       const Prospects *prospects) {
    if (!lanes) {
        finish(walk, prospects);
        return;
    }
    const Move *move = walk->move;
    unsigned lane = (unsigned)__builtin_ctzll(lanes);
    Label label = walk->inversion->goal->label[lane];
    const LaneOption *option = &move->options[move->first_option[lane]];
    const LaneOption *end = &move->options[move->first_option[lane + 1]];
    lanes &= lanes - 1;
    walk->steps += (unsigned)(end - option) + 2;
    const LaneOption *repeat =
        walk->repeated >> lane & 1 ? find_repeat(walk, option, end, variants, label) : NULL;
    if (repeat) {
        option = repeat;
        end = repeat + 1;
    }
    for (; option < end && !walk->stopped; option++) {
        VariantSet narrowed = variants_both(variants, &option->variants);
        if (!variants_any(&narrowed))
            continue;
        unsigned k = option->source / 64, from = option->source % 64;
        Label there =
            option->source >= SOURCE_LITERAL ? (Label)option->source : walk->operand[k].label[from];
        if (there == label)
            walk_lanes(walk, lanes, &narrowed, prospects);
        if (there != LABEL_ANY)
            continue;
        Prospects next = *prospects;
        narrow(walk, &next, k, from, label);
        if (!fits(walk, need_of(&next, 0), need_of(&next, 1)))
            continue;
        walk->operand[k].label[from] = label;
        walk->operand[k].demanded ^= (uint64_t)1 << from;
        walk_lanes(walk, lanes, &narrowed, &next);
        walk->operand[k].label[from] = LABEL_ANY;
        walk->operand[k].demanded ^= (uint64_t)1 << from;
    }
}

static bool demand_guarded(Walk *walk, Prospects *prospects, Source source, Label label) {
    if (source >= SOURCE_LITERAL)
        return source == SOURCE_LITERAL + label;
    unsigned guarded;
    FOR_EACH_BIT(lane, move_guard(walk->move, source, &guarded)) {
        if (!demand(walk, prospects, guarded, lane, LABEL_ZERO))
            return false;
    }
    return demand(walk, prospects, source / 64, source % 64, label) &&
           fits(walk, need_of(prospects, 0), need_of(prospects, 1));
}

// For packs and OR, whose lanes do not constrain each other. Until `sided`, an OR's two operands
// are interchangeable.
static void walk_guarded_lanes(Walk *walk, uint64_t lanes, const Prospects *prospects, bool sided) {
    if (!lanes) {
        finish(walk, prospects);
        return;
    }
    const Move *move = walk->move;
    unsigned lane = (unsigned)__builtin_ctzll(lanes);
    Label label = walk->inversion->goal->label[lane];
    bool is_or = move->control == CONTROL_ZEROS;
    const LaneOption *option = &move->options[move->first_option[lane]];
    const LaneOption *end = &move->options[move->first_option[lane + 1]];
    if (is_or && (label == LABEL_ZERO || !sided))
        end = MINIMUM(end, option + 1);
    if (!budget_spend(walk->inversion->engine->budget, 4))
        return;
    uint64_t demanded[2] = {walk->operand[0].demanded, walk->operand[1].demanded};
    for (; option < end && !walk->stopped; option++) {
        Prospects next = *prospects;
        if (demand_guarded(walk, &next, option->source, label) &&
            (!is_or || or_is_affordable(walk, &next)))
            walk_guarded_lanes(walk, lanes & (lanes - 1), &next, sided || label != LABEL_ZERO);
        for (unsigned k = 0; k < 2; k++)
            walk->operand[k] = goal_part(&walk->operand[k], demanded[k]);
    }
}

static unsigned fitting_needs(const Inversion *inversion, unsigned move_cost) {
    unsigned fitting = 0;
    for (unsigned i = 0; i < NEED_COUNT * NEED_COUNT; i++)
        fitting |= (unsigned)inversion->fits(inversion, move_cost, i / NEED_COUNT, i % NEED_COUNT)
                   << i;
    return fitting;
}

bool invert(Inversion *inversion) {
    Engine *engine = inversion->engine;
    const Goal *goal = inversion->goal;
    Walk walk = {.inversion = inversion, .operand = {goal_blank(), goal_blank()}};
    walk.holders = inversion->holders ? inversion->holders : engine->holders;
    walk.tabled = inversion->holders ? NULL : engine;
    Bindings open = low_bits(inversion->open_count) << MAX_HOLDERS;
    for (unsigned i = 0; i < inversion->open_count; i++) {
        FOR_EACH_BIT(lane, ~inversion->open[i].demanded & low_bits(engine->set.lanes)) {
            walk.vacant[lane] |= (uint8_t)(1U << i);
        }
    }
    uint64_t zeros = goal_lanes_with(goal, LABEL_ZERO);
    FOR_EACH_BIT(lane, inversion->hasty ? goal->demanded & ~zeros : 0) {
        walk.repeated |= goal_lanes_with(goal, goal->label[lane]) & ~low_bits(lane + 1);
    }
    unsigned fitting[MAX_MOVE_COST + 1] = {0};
    bool known[MAX_MOVE_COST + 1] = {false};
    engine->budget->spent += 8;

    const Move *end = engine->set.moves.items + engine->set.moves.count;
    for (walk.move = engine->set.moves.items; walk.move < end && !walk.stopped; walk.move++) {
        const Move *move = walk.move;
        const VariantSet *variants = zeros ? &move->all : &move->plain;
        if (move->control != CONTROL_IMMEDIATE &&
            (move->control != CONTROL_ZEROS || inversion->without_or))
            continue;
        if (!known[move->cost])
            fitting[move->cost] = fitting_needs(inversion, move->cost);
        known[move->cost] = true;
        walk.fitting = fitting[move->cost];
        if (!walk.fitting || !variants_any(variants))
            continue;
        // Neither operand of an OR is ever a given node, as that has no zeros or only zeros.
        bool is_or = move->control == CONTROL_ZEROS;
        Bindings own = open | (is_or && !inversion->holders ? 0 : walk.holders->all);
        Prospects prospects = {
            {move->operand_count > 0 ? own : 1, move->operand_count > 1 ? own : 1},
            {UINT64_MAX, UINT64_MAX}};
        if (is_or && fits(&walk, NEED_THREE, NEED_THREE) &&
            count_bits(goal->demanded & ~zeros) > MAX_BLIND_SPLIT)
            engine->incomplete = true;
        else if (move_is_guarded(move))
            walk_guarded_lanes(&walk, goal->demanded, &prospects, false);
        else
            walk_lanes(&walk, goal->demanded, variants, &prospects);
        if (!budget_spend(engine->budget, walk.steps / 2))
            break;
        walk.steps = 0;
    }
    return walk.stopped;
}
