// The strategy for routings that permute the bits of an element's index, as transposes of powers of
// two do: a shortest path over the orders of the lane bits. A stage reorders them and may trade one
// for a bit of the register number. Registers are renamed freely, so the order of their bits is no
// part of the state, and all bits that end up among them look alike.
#include "solver/network/planner.h"

#include <math.h>
#include <string.h>

enum { MAX_LANE_BITS = 6, MAX_BITS = 12, MAX_STAGES = 512 };

// With more slots, a stage that is not simple must keep the bits in a few runs.
enum { ALL_STAGES_UP_TO = 5, MAX_RUNS = 3 };

// From this many states, whatever stage would finish the job is priced too.
enum { MAX_FINISHES = 24 };

// Lane bit i of the result is `slot[i]` of the operands; slot `lane_bits` is the register bit.
typedef struct {
    uint8_t slot[MAX_LANE_BITS + 1];
    double price;
} Stage;

// A bit is named by its place in the output's index, and by `lane_bits` if that is above the lanes.
typedef struct {
    uint8_t bit[MAX_LANE_BITS + 1]; // the last is the one that the stage leading here brought in
    bool done;
    unsigned missing; // lane bits of the output that are still in the register number
    int stage, previous;
    double distance;
} BitLayout;

typedef struct {
    Attempt *attempt;
    unsigned lane_bits, bits;
    uint8_t start[MAX_BITS]; // for each bit of the input's index, its place in the output's
    Stage stage[MAX_STAGES];
    unsigned stage_count, finishes;
    double least_trade;
    ARRAY(BitLayout) states;
    int number[1 << 3 * MAX_LANE_BITS]; // of each state by its code, plus 1
} Graph;

static unsigned move_bits(unsigned index, const uint8_t *target, unsigned count) {
    unsigned moved = 0;
    for (unsigned bit = 0; bit < count; bit++)
        moved |= (index >> bit & 1) << target[bit];
    return moved;
}

static bool find_bit_order(const Routing *routing, unsigned bits, uint8_t start[MAX_BITS]) {
    uint8_t source[MAX_BITS] = {0};
    for (unsigned bit = 0; bit < bits; bit++) {
        int label = routing->label[1U << bit];
        if (label <= 0 || label & (label - 1))
            return false;
        source[bit] = (uint8_t)__builtin_ctz((unsigned)label);
        start[source[bit]] = (uint8_t)bit;
    }
    for (unsigned i = 0; i < routing_size(routing); i++)
        if (routing->label[i] != (int)move_bits(i, source, bits))
            return false;
    return true;
}

static unsigned count_runs(const uint8_t *slot, unsigned count) {
    unsigned runs = 1;
    for (unsigned i = 1; i < count; i++)
        runs += slot[i] != slot[i - 1] + 1;
    return runs;
}

// Whether the bits that move all step to the next of their places, as in a swap or an unpack.
static bool is_simple(const uint8_t *slot, unsigned count) {
    unsigned moved = 0;
    for (unsigned i = 0; i < count; i++)
        moved |= (unsigned)(slot[i] != i) << i;
    unsigned not_up = 0;
    unsigned not_down = 0;
    for (unsigned i = 0; i < count; i++) {
        not_up += slot[i] != i && set_rank(moved, slot[i]) + 1 != set_rank(moved, i);
        not_down += slot[i] != i && set_rank(moved, slot[i]) != set_rank(moved, i) + 1;
    }
    return not_up == 1 || not_down == 1;
}

static void price_stage(Graph *graph, Stage stage, bool simple) {
    const Attempt *attempt = graph->attempt;
    Routing pair;
    routing_blank(attempt->routing, 2, &pair);
    pair.inputs = 2;
    for (unsigned i = 0; i < routing_size(&pair); i++)
        pair.label[i] = (int16_t)move_bits(i, stage.slot, graph->lane_bits + 1);
    Scope scope = {(uint8_t)MINIMUM(attempt->scope.copies * attempt->routing->outputs / 2, 64), 0,
                   simple ? attempt->scope.ceiling : 1};
    stage.price = planner_price(attempt->planner, &pair, scope);
    if (stage.price == INFINITY)
        return;
    graph->stage[graph->stage_count++] = stage;
    if (stage.slot[graph->lane_bits] != graph->lane_bits)
        graph->least_trade = MINIMUM(graph->least_trade, stage.price);
}

static void price_stages(Graph *graph, Stage stage, unsigned filled, unsigned used, bool simple) {
    unsigned count = graph->lane_bits + 1;
    if (filled == count && is_simple(stage.slot, count) == simple) {
        unsigned runs = count_runs(stage.slot, count);
        if (runs > 1 && (simple || count <= ALL_STAGES_UP_TO || runs <= MAX_RUNS))
            price_stage(graph, stage, simple);
    }
    for (unsigned slot = 0; slot < count; slot++) {
        if (!(used >> slot & 1)) {
            stage.slot[filled] = (uint8_t)slot;
            price_stages(graph, stage, filled + 1, used | 1U << slot, simple);
        }
    }
}

static unsigned code_of(const Graph *graph, const uint8_t *bit) {
    unsigned code = 0;
    for (unsigned i = 0; i < graph->lane_bits; i++)
        code = code << 3 | bit[i];
    return code;
}

static void reach(Graph *graph, BitLayout state) {
    int *number = &graph->number[code_of(graph, state.bit)];
    if (*number && graph->states.items[*number - 1].distance <= state.distance + 1e-9)
        return;
    for (unsigned i = 0; i < graph->lane_bits; i++)
        state.missing += state.bit[i] == graph->lane_bits;
    if (*number)
        graph->states.items[*number - 1] = state;
    else if (ARRAY_PUSH(&graph->states, state))
        *number = (int)graph->states.count;
    else
        planner_out_of_memory(graph->attempt->planner);
}

static void price_finish(Graph *graph, const BitLayout *state) {
    unsigned lane_bits = graph->lane_bits;
    Stage stage;
    memset(stage.slot, (int)lane_bits, sizeof stage.slot);
    for (unsigned i = 0; i < lane_bits; i++)
        stage.slot[state->bit[i]] = (uint8_t)i;
    for (unsigned i = 0; i < graph->stage_count; i++)
        if (memcmp(graph->stage[i].slot, stage.slot, lane_bits + 1) == 0)
            return;
    graph->finishes++;
    price_stage(graph, stage, true);
}

static void expand(Graph *graph, int number) {
    unsigned lane_bits = graph->lane_bits;
    graph->states.items[number].done = true;
    BitLayout from = graph->states.items[number];
    if (from.missing <= 1 && graph->finishes < MAX_FINISHES)
        price_finish(graph, &from);
    for (unsigned incoming = 0; incoming <= lane_bits; incoming++) {
        bool available = incoming == lane_bits ? from.missing < graph->bits - lane_bits
                                               : !memchr(from.bit, incoming, lane_bits);
        from.bit[lane_bits] = incoming;
        for (unsigned i = 0; (available || incoming == 0) && i < graph->stage_count; i++) {
            const Stage *stage = &graph->stage[i];
            if (stage->slot[lane_bits] == lane_bits ? incoming != 0 : !available)
                continue;
            BitLayout to = {
                .stage = (int)i, .previous = number, .distance = from.distance + stage->price};
            for (unsigned k = 0; k < lane_bits; k++)
                to.bit[k] = from.bit[stage->slot[k]];
            to.bit[lane_bits] = incoming;
            reach(graph, to);
        }
    }
}

// A*: each missing bit takes a trade. Gives the goal's number, or -1.
static int find_path(Graph *graph) {
    static const uint8_t in_order[MAX_LANE_BITS] = {0, 1, 2, 3, 4, 5};
    const int *goal = &graph->number[code_of(graph, in_order)];
    BitLayout first = {.previous = -1};
    for (unsigned i = 0; i < graph->lane_bits; i++)
        first.bit[i] = (uint8_t)MINIMUM(graph->start[i], graph->lane_bits);
    reach(graph, first);
    for (;;) {
        int best = -1;
        double least = *goal ? graph->states.items[*goal - 1].distance - 1e-6 : INFINITY;
        for (size_t i = 0; i < graph->states.count; i++) {
            const BitLayout *state = &graph->states.items[i];
            double estimate = state->distance + state->missing * (graph->least_trade + 1e-8);
            if (!state->done && estimate < least) {
                best = (int)i;
                least = estimate;
            }
        }
        if (best < 0 || graph->attempt->planner->error.kind)
            return *goal - 1;
        expand(graph, best);
    }
}

// Applies the stages that lead to a state to `order`, and gives the layout after each.
static unsigned trace(const Graph *graph, int number, uint8_t order[MAX_BITS], Routing *layouts) {
    const BitLayout *state = &graph->states.items[number];
    if (state->previous < 0)
        return 0;
    unsigned count = trace(graph, state->previous, order, layouts);
    unsigned lane_bits = graph->lane_bits;
    unsigned traded = lane_bits;
    while (traded + 1 < graph->bits &&
           MINIMUM(graph->start[order[traded]], lane_bits) != state->bit[lane_bits])
        traded++;
    uint8_t before[MAX_LANE_BITS + 1];
    memcpy(before, order, lane_bits);
    before[lane_bits] = order[traded];
    for (unsigned i = 0; i <= lane_bits; i++)
        order[i < lane_bits ? i : traded] = before[graph->stage[state->stage].slot[i]];
    routing_blank(graph->attempt->routing, graph->attempt->routing->outputs, &layouts[count]);
    for (unsigned i = 0; i < routing_size(&layouts[count]); i++)
        layouts[count].label[i] = (int16_t)move_bits(i, order, graph->bits);
    return count + 1;
}

static void try_path(Graph *graph) {
    int goal = graph->least_trade < INFINITY ? find_path(graph) : -1;
    size_t length = 1;
    for (int number = goal; number >= 0; number = graph->states.items[number].previous)
        length++;
    Routing *layouts = malloc(length * sizeof *layouts);
    uint8_t order[MAX_BITS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    if (!layouts)
        planner_out_of_memory(graph->attempt->planner);
    else if (goal >= 0)
        attempt_layouts(graph->attempt, layouts, trace(graph, goal, order, layouts), 0);
    free(layouts);
    for (size_t i = 0; i < graph->states.count; i++)
        graph->number[code_of(graph, graph->states.items[i].bit)] = 0;
    graph->states.count = graph->finishes = 0;
}

bool try_bit_stages(Attempt *attempt) {
    const Routing *routing = attempt->routing;
    unsigned bits = (unsigned)__builtin_ctz(routing_size(routing));
    uint8_t start[MAX_BITS] = {0};
    if (routing->inputs != routing->outputs || routing_size(routing) != 1U << bits ||
        !find_bit_order(routing, bits, start))
        return false;
    if (routing->outputs == 2)
        try_gathering(attempt);
    if (!attempt_is_open(attempt))
        return true;
    Graph *graph = calloc(1, sizeof *graph);
    if (!graph)
        return planner_out_of_memory(attempt->planner);
    graph->attempt = attempt;
    graph->lane_bits = (unsigned)__builtin_ctz(routing->lanes);
    graph->bits = bits;
    graph->least_trade = INFINITY;
    memcpy(graph->start, start, sizeof start);
    // The few simple stages often meet the lower bound, which saves pricing the others.
    for (int round = 0; round < 2 && attempt_is_open(attempt); round++) {
        price_stages(graph, (Stage){0}, 0, 0, round == 0);
        try_path(graph);
    }
    free(graph->states.items);
    free(graph);
    return true;
}
