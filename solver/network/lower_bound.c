// Lower bounds on the instructions of a network, from how many vectors one instruction can read.
#include "solver/network/routing.h"

#include "support/array.h"

#include <math.h>

static double entropy_term(unsigned count) {
    return count ? count * log2(count) : 0;
}

// Floyd's argument. Follow one path for each element that is demanded, and let the potential be the
// sum of x log x, where x counts the elements in one register that are bound for one output. An
// instruction gathers at most `lanes` of them from `arity` registers, which adds at most
// lanes * log(arity); taking them out of those registers adds nothing.
static unsigned entropy_bound(const Routing *routing, Reach reach, unsigned vectors_loaded) {
    bool followed[ROUTING_MAX_LANES] = {0};
    double gain = 0;
    for (unsigned output = 0; output < routing->outputs; output++) {
        unsigned from[NETWORK_MAX_VECTORS] = {0};
        unsigned total = 0;
        for (unsigned lane = 0; lane < routing->lanes; lane++) {
            int label = routing->label[output * routing->lanes + lane];
            if (label >= 0 && !followed[label]) {
                followed[label] = true;
                from[label / routing->lanes]++;
                total++;
            }
        }
        gain += entropy_term(total) - total * log2(vectors_loaded);
        for (unsigned input = 0; input < routing->inputs; input++)
            gain -= entropy_term(from[input]);
    }
    return (unsigned)ceil(fmax(gain, 0) / (reach.vectors * routing->lanes * log2(reach.arity)) -
                          1e-6);
}

static unsigned output_bound(const Routing *routing, unsigned output, unsigned arity) {
    unsigned sources = count_bits(routing_sources(routing, output));
    if (sources > 1)
        return (sources + arity - 3) / (arity - 1);
    for (unsigned lane = 0; lane < routing->lanes; lane++) {
        int label = routing->label[output * routing->lanes + lane];
        if (label == MASK_ZERO ? sources > 0
                               : label >= 0 && (unsigned)label % routing->lanes != lane)
            return 1;
    }
    return 0;
}

static bool outputs_differ(const Routing *routing, unsigned first, unsigned second) {
    for (unsigned lane = 0; lane < routing->lanes; lane++) {
        int a = routing->label[first * routing->lanes + lane];
        int b = routing->label[second * routing->lanes + lane];
        if (a != b && a != MASK_ANY && b != MASK_ANY)
            return true;
    }
    return false;
}

// Of k different outputs that each need b instructions, the first is made no sooner than by the
// b-th instruction, and the others take one more each.
static unsigned counting_bound(const Routing *routing, unsigned arity) {
    unsigned needs[NETWORK_MAX_VECTORS];
    for (unsigned output = 0; output < routing->outputs; output++) {
        needs[output] = output_bound(routing, output, arity);
        for (unsigned other = 0; other < output; other++)
            if (needs[other] && !outputs_differ(routing, output, other))
                needs[output] = 0;
    }
    unsigned bound = 0;
    for (unsigned output = 0; output < routing->outputs; output++) {
        unsigned as_hard = 0;
        for (unsigned other = 0; other < routing->outputs; other++)
            as_hard += needs[other] >= needs[output];
        if (needs[output])
            bound = MAXIMUM(bound, needs[output] + as_hard - 1);
    }
    return bound;
}

unsigned routing_lower_bound(const Routing *routing, Reach reach) {
    unsigned entropy = entropy_bound(routing, reach, 1);
    unsigned counting = counting_bound(routing, reach.arity);
    return MAXIMUM(entropy, counting);
}

// A wide load gathers as an instruction does, but for free. Counting fails, as one instruction may
// make several outputs.
unsigned routing_bound_with_wide_memory(const Routing *routing, Reach reach) {
    unsigned entropy = entropy_bound(routing, reach, reach.vectors);
    return MAXIMUM(entropy, !!counting_bound(routing, reach.arity));
}
