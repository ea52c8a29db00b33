// Proposes splits. Nothing here affects what is proved, only how good an unproved answer is.
#include "solver/search/heuristic/splits.h"

#include "solver/search/exact/invert.h"

#include <string.h>

// One demanded lane, in bytes.
typedef struct {
    unsigned input, from, to;
} Trip;

static Trip trip_of(const MoveSet *set, const Goal *goal, unsigned lane) {
    unsigned label = goal->label[lane], grain = set->geometry.grain;
    unsigned input = label >= set->input_lanes;
    return (Trip){input, (label - input * set->input_lanes) * grain, lane * grain};
}

// How many bytes of a register one instruction can permute freely within each block.
static unsigned free_permute_bytes(const MoveSet *set) {
    Isa isa = set->rules.isa;
    if (set->geometry.grain == 4)
        return set->geometry.width;
    if (set->rules.no_constants || !(isa & ISA_SSSE3))
        return 0;
    return isa & ISA_AVX512BW ? 64 : isa & ISA_AVX2 ? 32 : 16;
}

bool engine_can_permute(const Engine *engine) {
    return !engine->set.rules.no_constants && engine->set.rules.isa & ISA_SSSE3;
}

unsigned goal_guess(Engine *engine, const Goal *goal) {
    unsigned exact = tree_cost(engine, goal, 1);
    if (exact != UNKNOWN_COST)
        return GUESS_UNIT * exact;
    const MoveSet *set = &engine->set;
    uint64_t moving = goal_moving_lanes(goal), shifts[2] = {0, 0}, phases = 0, hops = 0, pairs = 0;
    uint64_t words = 0;
    unsigned per_word[16] = {0}, most_per_word = 0;
    FOR_EACH_BIT(lane, moving) {
        Trip trip = trip_of(set, goal, lane);
        shifts[trip.input] |= (uint64_t)1 << (trip.from - trip.to) % 64;
        phases |= (uint64_t)1 << (4 * trip.input + (trip.from - trip.to) % 4);
        hops |= (uint64_t)1 << (4 * trip.input + (trip.from / 16 ^ trip.to / 16));
        pairs |= (uint64_t)1 << (16 * trip.input + trip.from / 16 * 4 + trip.to / 16);
        words |= (uint64_t)1 << trip.to / 4;
        per_word[trip.to / 4]++;
        most_per_word = MAXIMUM(most_per_word, per_word[trip.to / 4]);
    }
    engine->budget->spent += 2 + count_bits(moving);
    unsigned pieces = count_bits(shifts[0]) + count_bits(shifts[1]);
    bool zeros = moving != goal->demanded;
    unsigned by_shifts = GUESS_UNIT + 12 * pieces + 4 * count_bits(phases & 0xEE) +
                         GUESS_UNIT * count_bits(hops & 0xEE) + zeros * 24;
    if (!free_permute_bytes(set))
        return MAXIMUM(by_shifts, 2 * GUESS_UNIT);
    bool narrow = set->geometry.grain * (63U - (unsigned)__builtin_clzll(moving | 1)) >=
                  free_permute_bytes(set);
    unsigned by_permutes = GUESS_UNIT * (3 * count_bits(narrow ? pairs : hops) - 1) +
                           GUESS_UNIT * count_bits(hops & 0xEE) + count_bits(words) / 2;
    // A two-input permute and a rotate fill one lane of every 32-bit word.
    if (set->rules.isa & ISA_AVX512F && set->geometry.width == 64)
        by_permutes = MINIMUM(by_permutes, GUESS_UNIT * (6 * most_per_word - 2));
    return MAXIMUM(MINIMUM(by_shifts, by_permutes), 2 * GUESS_UNIT);
}

void splits_add(Splits *splits, const Split *split) {
    unsigned position = splits->count;
    while (position > 0 && splits->split[position - 1].guess > split->guess)
        position--;
    for (unsigned i = position; i-- > 0 && splits->split[i].guess == split->guess;)
        for (unsigned k = 0; k < 2; k++)
            if (!memcmp(&splits->split[i].operand[k], &split->operand[0], sizeof(Goal)) &&
                !memcmp(&splits->split[i].operand[1 - k], &split->operand[1], sizeof(Goal)))
                return;
    splits->overflowed |= splits->count == splits->capacity;
    if (position == splits->capacity)
        return;
    splits->count = MINIMUM(splits->count + 1, splits->capacity);
    memmove(&splits->split[position + 1], &splits->split[position],
            (splits->count - 1 - position) * sizeof *split);
    splits->split[position] = *split;
}

static void add_guessed(Engine *engine, Splits *splits, const Move *move, const Goal *first,
                        const Goal *second) {
    Split split = {move, {*first, *second}, GUESS_UNIT * move->cost};
    for (unsigned k = 0; k < move->operand_count; k++)
        split.guess += goal_guess(engine, &split.operand[k]);
    splits_add(splits, &split);
}

// Adds the cheapest move that makes the goal from these operands, and returns its cost or 0.
static unsigned propose(Engine *engine, Splits *splits, const Goal *goal, const Goal *first,
                        const Goal *second) {
    const Move *best = NULL;
    bool swapped = false;
    unsigned operands = second->demanded ? 2 : 1;
    if (!first->demanded || goal_implies(first, goal) || goal_implies(second, goal))
        return 0;
    for (size_t i = 0; i < engine->set.moves.count; i++) {
        const Move *move = &engine->set.moves.items[i];
        uint8_t choice[64];
        for (unsigned swap = 0; move->operand_count == operands && swap < operands; swap++) {
            if (move->cost == 0 || (best && best->cost <= move->cost))
                break;
            engine->budget->spent += 6;
            if (move_match(move, goal, swap ? second : first, swap ? first : second, choice)) {
                best = move;
                swapped = swap;
            }
        }
    }
    if (best)
        add_guessed(engine, splits, best, swapped ? second : first, swapped ? first : second);
    return best ? best->cost : 0;
}

static Goal zeroed(const Goal *goal, uint64_t lanes) {
    Goal result = *goal;
    FOR_EACH_BIT(lane, lanes) {
        result.label[lane] = LABEL_ZERO;
    }
    return result;
}

static void propose_partition(Engine *engine, Splits *splits, const Goal *goal, uint64_t side) {
    uint64_t moving = goal_moving_lanes(goal), zeros = goal->demanded & ~moving;
    if (!(moving & side) || !(moving & ~side))
        return;
    unsigned blend = 0;
    for (unsigned i = 0; i < (zeros ? 3U : 1U); i++) {
        // The zeros go with their neighbours, or all to one side.
        uint64_t lanes = i == 0 ? side : i == 1 ? side | zeros : side & ~zeros;
        Goal first = goal_part(goal, lanes), second = goal_part(goal, ~lanes);
        unsigned cost = propose(engine, splits, goal, &first, &second);
        blend = cost == 1 ? 1 : blend;
    }
    Goal first = zeroed(goal, moving & ~side), second = zeroed(goal, moving & side);
    if (blend != 1)
        propose(engine, splits, goal, &first, &second);
}

typedef enum {
    BY_INPUT,
    BY_CROSSING,
    BY_CROSSING_HALVES,
    BY_SOURCE_BLOCK,
    BY_SOURCE_HALF,
    BY_STAYING,
    BY_PHASE,
    BY_WORD_PHASE,
    BY_LANE,
    BY_LANE_PAIR,
    BY_EIGHTH,
    BY_BLOCK,
    BY_HALF,
    KEY_COUNT
} Key;

static bool side_of(Key key, Trip trip, unsigned grain) {
    const unsigned sides[KEY_COUNT] = {
        [BY_INPUT] = trip.input,
        [BY_CROSSING] = (trip.from ^ trip.to) & 16,
        [BY_CROSSING_HALVES] = (trip.from ^ trip.to) & 32,
        [BY_SOURCE_BLOCK] = trip.from & 16,
        [BY_SOURCE_HALF] = trip.from & 32,
        [BY_STAYING] = trip.from == trip.to,
        [BY_PHASE] = (trip.from - trip.to) & 1,
        [BY_WORD_PHASE] = (trip.from - trip.to) & 2,
        [BY_LANE] = trip.to & grain,
        [BY_LANE_PAIR] = trip.to & 2 * grain,
        [BY_EIGHTH] = trip.to & 8,
        [BY_BLOCK] = trip.to & 16,
        [BY_HALF] = trip.to & 32,
    };
    return sides[key];
}

static void propose_partitions(Engine *engine, Splits *splits, const Goal *goal) {
    const MoveSet *set = &engine->set;
    uint64_t moving = goal_moving_lanes(goal), sides[KEY_COUNT + 2] = {0};
    FOR_EACH_BIT(lane, goal->demanded) {
        bool moves = moving >> lane & 1;
        Trip trip = moves ? trip_of(set, goal, lane)
                          : (Trip){0, lane * set->geometry.grain, lane * set->geometry.grain};
        for (Key key = 0; key < KEY_COUNT; key++)
            sides[key] |= (uint64_t)side_of(key, trip, set->geometry.grain) << lane;
        // What one input has in place, against all the rest.
        sides[KEY_COUNT + trip.input] |= (uint64_t)(moves && trip.from == trip.to) << lane;
    }
    for (unsigned key = 0; key < LENGTH(sides); key++) {
        bool repeated = false;
        for (unsigned earlier = 0; earlier < key; earlier++)
            repeated |= !((sides[earlier] ^ sides[key]) & moving) ||
                        !((sides[earlier] ^ ~sides[key]) & moving);
        if (!repeated)
            propose_partition(engine, splits, goal, sides[key]);
    }
}

// A permute comes last, and its operands have each label where it started within a region of
// `span` bytes. Labels go to the first operand if there is room, or by source block if `apart`.
static void propose_gathering(Engine *engine, Splits *splits, const Goal *goal, unsigned span,
                              bool apart) {
    const MoveSet *set = &engine->set;
    Goal operand[2] = {goal_blank(), goal_blank()};
    int first_block[4] = {-1, -1, -1, -1};
    uint64_t moving = goal_moving_lanes(goal), spilled = 0;
    FOR_EACH_BIT(lane, moving) {
        Trip trip = trip_of(set, goal, lane);
        unsigned home = (trip.to - trip.to % span + trip.from % span) / set->geometry.grain;
        int block = (int)(4 * trip.input + trip.from / span), *first = &first_block[trip.to / span];
        Label label = goal->label[lane], there = operand[0].label[home];
        *first = *first < 0 ? block : *first;
        unsigned k = apart ? block != *first : there != LABEL_ANY && there != label;
        spilled |= (uint64_t)k << lane;
        goal_set(&operand[k], home, label);
    }
    if (!propose(engine, splits, goal, &operand[0], &operand[1]))
        propose_partition(engine, splits, goal, spilled);
}

void splits_by_halves(Engine *engine, const Goal *goal, Splits *splits) {
    uint64_t moving = goal_moving_lanes(goal);
    unsigned half = 1U << (31 - __builtin_clz((63U - (unsigned)__builtin_clzll(moving | 1)) | 1));
    if (half * engine->set.geometry.grain < 16)
        return;
    Goal low = goal_part(goal, low_bits(half)), high = goal_blank();
    FOR_EACH_BIT(lane, goal->demanded >> half & low_bits(half)) {
        goal_set(&high, lane, goal->label[half + lane]);
    }
    Goal both = low, none = goal_blank();
    if (!goal_merge(&both, &high) || !propose(engine, splits, goal, &both, &none))
        propose(engine, splits, goal, &low, &high);
}

void splits_by_recipe(Engine *engine, const Goal *goal, Splits *splits) {
    splits_by_halves(engine, goal, splits);
    propose_partitions(engine, splits, goal);
    uint64_t moving = goal_moving_lanes(goal);
    Goal nonzero = goal_part(goal, moving), zeros = goal_part(goal, ~moving), none = goal_blank();
    if (zeros.demanded) {
        propose(engine, splits, goal, &nonzero, &none);
        propose(engine, splits, goal, &nonzero, &zeros);
    }
    for (unsigned span = 16; span <= engine->set.geometry.width; span *= 2)
        for (unsigned apart = 0; apart < 2; apart++)
            propose_gathering(engine, splits, goal, span, apart);
}

typedef struct {
    Splits *splits;
    unsigned guess, moving;
} Inverted;

static bool always_fits(const Inversion *inversion, unsigned move_cost, NeedLevel first,
                        NeedLevel second) {
    (void)inversion, (void)move_cost, (void)first, (void)second;
    return true;
}

static bool add_if_simpler(Inversion *inversion, const Move *move, const Goal operand[2],
                           const Bindings bindings[2]) {
    (void)bindings;
    const Inverted *inverted = inversion->context;
    bool simpler = true;
    for (unsigned k = 0; k < move->operand_count && simpler; k++)
        simpler = count_bits(goal_moving_lanes(&operand[k])) < inverted->moving ||
                  goal_guess(inversion->engine, &operand[k]) < inverted->guess;
    if (simpler)
        add_guessed(inversion->engine, inverted->splits, move, &operand[0], &operand[1]);
    return false;
}

void splits_by_inversion(Engine *engine, const Goal *goal, Splits *splits) {
    Inverted inverted = {splits, goal_guess(engine, goal), count_bits(goal_moving_lanes(goal))};
    Inversion inversion = {.engine = engine,
                           .goal = goal,
                           .without_or = true,
                           .fits = always_fits,
                           .visit = add_if_simpler,
                           .context = &inverted};
    invert(&inversion);
}
