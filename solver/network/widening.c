// The strategy for bytes where there is no pshufb: widen them to words, which SSE2 can shuffle,
// and pack those again.
#include "solver/network/planner.h"

#define M(name) ZYDIS_MNEMONIC_##name

enum { BYTES = 16, WORDS = 8 };

// An element keeps its number, as each vector becomes two. Zeros may be left for an AND to make.
static void widen_routing(const Routing *routing, bool clears_last, Routing *words) {
    words->lanes = WORDS;
    words->repeat = 1;
    words->inputs = 2 * routing->inputs;
    words->outputs = 2 * routing->outputs;
    for (unsigned output = 0; output < routing->outputs; output++) {
        Mask mask = routing_mask(routing, output, (VectorType){ELEMENT_INTEGER, 8, BYTES});
        for (unsigned i = 0; i < BYTES; i++)
            words->label[output * BYTES + i] =
                (int16_t)(clears_last && mask.lane[i] == MASK_ZERO ? MASK_ANY : mask.lane[i]);
    }
}

static int clear_zeros(const StepBuilder *builder, const Routing *routing, unsigned output,
                       int value) {
    Mask mask = routing_mask(routing, output, (VectorType){ELEMENT_INTEGER, 8, BYTES});
    uint8_t kept[BYTES];
    bool has_zeros = false;
    for (unsigned i = 0; i < BYTES; i++) {
        kept[i] = mask.lane[i] == MASK_ZERO ? 0 : UINT8_MAX;
        has_zeros |= !kept[i];
    }
    return has_zeros ? build_pair(builder, M(PAND), BYTES, value,
                                  build_constant(builder, kept, UINT64_MAX, BYTES), NO_IMMEDIATE)
                     : value;
}

static void try_words(Attempt *attempt, bool clears_last) {
    const Routing *routing = attempt->routing;
    Planner *planner = attempt->planner;
    Program program;
    StepBuilder builder = planner_builder(planner, &program);
    int inputs[NETWORK_MAX_VECTORS], outputs[NETWORK_MAX_VECTORS];
    Step zero = step_of_kind(STEP_ZERO, BYTES);
    bool ok = planner_start(planner, routing->inputs, &program);
    for (int i = 0; ok && i < 2 * routing->inputs; i++) {
        inputs[i] = build_pair(&builder, i % 2 ? M(PUNPCKHBW) : M(PUNPCKLBW), BYTES, i / 2,
                               build_step(&builder, &zero), NO_IMMEDIATE);
        ok = inputs[i] != NO_STEP;
    }
    Routing words;
    widen_routing(routing, clears_last, &words);
    Scope scope = attempt->scope;
    scope.depth--;
    ok = ok && planner_add(planner, &words, scope, inputs, outputs, &program);
    for (size_t i = 0; ok && i < routing->outputs; i++) {
        int value = build_pair(&builder, M(PACKUSWB), BYTES, outputs[2 * i], outputs[2 * i + 1],
                               NO_IMMEDIATE);
        program.output[program.output_count++] =
            clears_last ? clear_zeros(&builder, routing, (unsigned)i, value) : value;
        ok = program.output[i] != NO_STEP;
    }
    attempt_offer(attempt, &program, ok);
}

void try_widening(Attempt *attempt) {
    const Routing *routing = attempt->routing;
    const Planner *planner = attempt->planner;
    if (type_bytes(planner->type) != BYTES || routing_lane_bytes(routing, BYTES) != 1 ||
        2 * MAXIMUM(routing->inputs, routing->outputs) > NETWORK_MAX_VECTORS ||
        (find_form(&planner->rules, M(PSHUFB), BYTES, 2, NO_SLOT) && !planner->rules.no_constants))
        return;
    bool has_zeros = false;
    for (unsigned i = 0; i < routing_size(routing); i++)
        has_zeros |= routing->label[i] == MASK_ZERO;
    for (int clears_last = 0; clears_last <= has_zeros && attempt_is_open(attempt); clears_last++)
        try_words(attempt, clears_last);
}
