// The strategy for narrow lanes: one shuffle within each 128-bit block, either first or last, and
// all the rest on wider lanes. Where the blocks are alike, those shuffles share one constant.
#include "solver/network/planner.h"

#include <assert.h>
#include <string.h>

typedef struct {
    const Routing *routing;
    unsigned group, block; // the lanes in a wide one, and in a block
    Routing first, second;
} Coarsening;

static bool is_blank(const int16_t *lanes, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (lanes[i] != MASK_ANY)
            return false;
    return true;
}

// Puts a wide lane in a block of `first`, unless it is there. Gives its place, or -1.
static int place_lane(Coarsening *coarsening, unsigned start, unsigned preferred,
                      const int16_t *lane) {
    unsigned group = coarsening->group, block = coarsening->block;
    for (int takes_blank = 0; takes_blank < 2; takes_blank++) {
        for (unsigned i = 0; i < block; i += group) {
            unsigned place = start + (preferred + i) % block;
            int16_t *slot = &coarsening->first.label[place];
            if (takes_blank ? is_blank(slot, group) : !memcmp(slot, lane, group * sizeof *lane)) {
                memcpy(slot, lane, group * sizeof *lane);
                return (int)place;
            }
        }
    }
    return -1;
}

// Whether two wide lanes draw on one input in the same pattern.
static bool are_alike(const Coarsening *coarsening, const int16_t *a, const int16_t *b) {
    int lanes = coarsening->routing->lanes, distance = INT16_MAX;
    for (unsigned k = 0; k < coarsening->group; k++) {
        if (a[k] < 0 || b[k] < 0 ? a[k] != b[k]
                                 : a[k] / lanes != b[k] / lanes ||
                                       (distance != INT16_MAX && a[k] - b[k] != distance))
            return false;
        distance = a[k] < 0 ? distance : a[k] - b[k];
    }
    return true;
}

// Into the same block of any vector that has such lanes, or of a new one. Gives its place, or -1.
static int place_with_its_like(Coarsening *coarsening, unsigned start, const int16_t *lane,
                               const int16_t *founders[NETWORK_MAX_VECTORS]) {
    Routing *first = &coarsening->first;
    unsigned lanes = first->lanes;
    assert(lanes > 0);
    for (unsigned vector = 0; vector < NETWORK_MAX_VECTORS; vector++) {
        if (vector == first->outputs) {
            founders[first->outputs++] = lane;
            for (unsigned i = 0; i < first->lanes; i++)
                first->label[vector * first->lanes + i] = MASK_ANY;
        }
        int place = founders[vector] && are_alike(coarsening, founders[vector], lane)
                        ? place_lane(coarsening, vector * lanes + start % lanes, 0, lane)
                        : -1;
        if (place >= 0)
            return place;
    }
    return -1;
}

// Where wide lanes wait. The last gives an input several vectors, as unpacking it does.
typedef enum { WAIT_PACKED, WAIT_IN_FINAL_PLACE, WAIT_BY_PATTERN, WAIT_COUNT } WaitingPlace;

// Each wide lane of an output is made within one block of an input.
static bool shuffle_first(Coarsening *coarsening, WaitingPlace waiting) {
    const Routing *routing = coarsening->routing;
    const int16_t *founders[NETWORK_MAX_VECTORS] = {0};
    unsigned group = coarsening->group, block = coarsening->block;
    routing_blank(routing, waiting == WAIT_BY_PATTERN ? 0 : routing->inputs, &coarsening->first);
    routing_blank(routing, routing->outputs, &coarsening->second);
    for (unsigned i = 0; i < routing_size(routing); i += group) {
        const int16_t *lane = &routing->label[i];
        int start = -1;
        for (unsigned k = 0; k < group; k++) {
            if (lane[k] >= 0 && start >= 0 && start != lane[k] - lane[k] % (int)block)
                return false;
            start = lane[k] >= 0 ? lane[k] - lane[k] % (int)block : start;
        }
        int place =
            start < 0 ? 0
            : waiting == WAIT_BY_PATTERN
                ? place_with_its_like(coarsening, (unsigned)start, lane, founders)
                : place_lane(coarsening, (unsigned)start, waiting == WAIT_PACKED ? 0 : i, lane);
        if (place < 0)
            return false;
        for (unsigned k = 0; k < group && !is_blank(lane, group); k++)
            coarsening->second.label[i + k] = (int16_t)(start < 0 ? MASK_ZERO : place + (int)k);
    }
    coarsening->second.inputs = coarsening->first.outputs;
    return waiting != WAIT_BY_PATTERN || (coarsening->first.outputs > routing->inputs &&
                                          coarsening->first.outputs <= routing->outputs);
}

// The wide lanes that each block of an output draws on fit in a block, in their order.
static bool shuffle_last(Coarsening *coarsening) {
    const Routing *routing = coarsening->routing;
    int group = (int)coarsening->group;
    routing_blank(routing, routing->outputs, &coarsening->first);
    coarsening->second = *routing;
    coarsening->second.inputs = routing->outputs;
    for (unsigned start = 0; start < routing_size(routing); start += coarsening->block) {
        const int16_t *labels = &routing->label[start];
        for (int done = 0, place = (int)start;; place += group) {
            int lowest = INT16_MAX;
            for (unsigned i = 0; i < coarsening->block; i++)
                lowest =
                    labels[i] >= done ? MINIMUM(lowest, labels[i] - labels[i] % group) : lowest;
            if (lowest == INT16_MAX)
                break;
            if (place == (int)(start + coarsening->block))
                return false;
            done = lowest + group;
            for (int k = 0; k < group; k++)
                coarsening->first.label[place + k] = (int16_t)(lowest + k);
            for (unsigned i = 0; i < coarsening->block; i++)
                if (labels[i] >= lowest && labels[i] < done)
                    coarsening->second.label[start + i] = (int16_t)(place + labels[i] - lowest);
        }
    }
    return true;
}

static bool moves_nothing(const Routing *routing) {
    for (unsigned i = 0; i < routing_size(routing); i++)
        if (routing->label[i] != MASK_ANY && routing->label[i] != (int)i)
            return false;
    return true;
}

static void try_hops(Attempt *attempt, const Coarsening *coarsening) {
    if (!attempt_is_open(attempt) || moves_nothing(&coarsening->first) ||
        moves_nothing(&coarsening->second))
        return;
    Scope scope = attempt->scope;
    scope.depth--;
    int inputs[NETWORK_MAX_VECTORS], middle[NETWORK_MAX_VECTORS];
    list_inputs(inputs);
    Planner *planner = attempt->planner;
    Program program;
    bool ok = planner_start(planner, attempt->routing->inputs, &program) &&
              planner_add(planner, &coarsening->first, scope, inputs, middle, &program) &&
              planner_add(planner, &coarsening->second, scope, middle, program.output, &program);
    program.output_count = attempt->routing->outputs;
    attempt_offer(attempt, &program, ok);
}

void try_coarsening(Attempt *attempt) {
    const Routing *routing = attempt->routing;
    unsigned lane_bytes = routing_lane_bytes(routing, type_bytes(attempt->planner->type));
    Coarsening coarsening = {routing, .block = MINIMUM(16 / lane_bytes, routing->lanes)};
    for (unsigned bytes = 8; bytes > lane_bytes; bytes /= 2) {
        coarsening.group = bytes / lane_bytes;
        if (coarsening.group >= coarsening.block)
            continue;
        for (WaitingPlace waiting = 0; waiting < WAIT_COUNT; waiting++)
            if (shuffle_first(&coarsening, waiting))
                try_hops(attempt, &coarsening);
        if (shuffle_last(&coarsening))
            try_hops(attempt, &coarsening);
    }
}
