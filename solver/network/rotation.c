// The strategy for an odd number of vectors whose lanes each go round the registers: lane j of
// input k belongs to the output that gets lane 0 of input k + turn[j]. Once every lane has made its
// turn, each register holds one output's elements, and only needs shuffling within itself.
#include "solver/network/planner.h"

#include <assert.h>

enum { MAX_VECTORS = 16 };

static bool find_turns(const Routing *routing, unsigned turn[MASK_MAX_LANES]) {
    unsigned count = routing->outputs;
    unsigned lanes = routing->lanes;
    Routing inverse;
    if (lanes < 2 || count != routing->inputs || count % 2 == 0 || count > MAX_VECTORS ||
        !routing_invert(routing, &inverse))
        return false;
    unsigned register_of[MAX_VECTORS] = {0};
    for (unsigned i = 0; i < count * lanes; i++) {
        if (inverse.label[i] < 0)
            return false;
        if (i % lanes == 0)
            register_of[(unsigned)inverse.label[i] / lanes] = i / lanes;
    }
    for (unsigned i = 0; i < count * lanes; i++) {
        unsigned own =
            (register_of[(unsigned)inverse.label[i] / lanes] + count - i / lanes) % count;
        if (i >= lanes && own != turn[i % lanes])
            return false;
        turn[i % lanes] = own;
    }
    return true;
}

// A barrel shifter of blends: round t moves the lanes whose turn, counted in steps of lane 1's, has
// bit t.
static void try_blends(Attempt *attempt, const unsigned *turn, Routing *layouts) {
    unsigned count = attempt->routing->outputs;
    unsigned lanes = attempt->routing->lanes;
    unsigned steps[MASK_MAX_LANES] = {0};
    unsigned most = 0;
    for (unsigned lane = 0; lane < lanes; lane++) {
        while (steps[lane] < count && steps[lane] * turn[1] % count != turn[lane])
            steps[lane]++;
        most = MAXIMUM(most, steps[lane]);
    }
    if (most == 0 || most == count)
        return;
    unsigned rounds = 0;
    for (; most >> rounds; rounds++) {
        routing_blank(attempt->routing, count, &layouts[rounds]);
        for (unsigned i = 0; i < count * lanes; i++) {
            unsigned moved = steps[i % lanes] % (2U << rounds) * turn[1];
            layouts[rounds].label[(i + moved * lanes) % (count * lanes)] = (int16_t)i;
        }
    }
    attempt_layouts(attempt, layouts, rounds, 0);
    // A two-source permute does the last blend too.
    attempt_layouts(attempt, layouts, rounds - 1, 0);
}

// Without blends: sort the lanes of every register as the first output wants them, which groups
// them by turn. Then each round shifts the top group into its register, as palignr does.
static void try_shifts(Attempt *attempt, const unsigned *turn, Routing *layouts) {
    const Routing *routing = attempt->routing;
    unsigned count = routing->outputs;
    unsigned lanes = routing->lanes;
    assert(lanes > 0 && count > 0 && count * lanes > 0);
    unsigned sorted[MASK_MAX_LANES] = {0};
    for (unsigned lane = 0; lane < lanes; lane++)
        sorted[lane] = (unsigned)routing->label[lane] % lanes;
    routing_blank(routing, count, &layouts[0]);
    for (unsigned i = 0; i < count * lanes; i++)
        layouts[0].label[i] = (int16_t)(i - i % lanes + sorted[i % lanes]);
    unsigned length = 1;
    for (unsigned end = lanes; turn[sorted[end - 1]] != turn[sorted[0]]; length++) {
        if (length == count)
            return;
        unsigned own = turn[sorted[end - 1]];
        unsigned size = 0;
        for (; turn[sorted[end - 1]] == own; end--)
            size++;
        unsigned back = (2 * count - own + turn[sorted[0]]) % count;
        routing_blank(routing, count, &layouts[length]);
        for (unsigned i = 0; i < count * lanes; i++)
            layouts[length].label[i] =
                layouts[length - 1]
                    .label[i % lanes < size ? (i + (back + 1) * lanes - size) % (count * lanes)
                                            : i - size];
    }
    attempt_layouts(attempt, layouts, length, 0);
}

void try_rotations(Attempt *attempt) {
    unsigned turn[MASK_MAX_LANES] = {0};
    if (!find_turns(attempt->routing, turn))
        return;
    Routing *layouts = malloc(MAX_VECTORS * sizeof *layouts);
    if (!layouts) {
        planner_out_of_memory(attempt->planner);
        return;
    }
    try_blends(attempt, turn, layouts);
    try_shifts(attempt, turn, layouts);
    free(layouts);
}
