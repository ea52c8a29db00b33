// A plan with a form chosen for each node: what select_forms.c hands to emit_steps.c.
#ifndef VSHUF_SOLVER_SEARCH_SPELLER_H
#define VSHUF_SOLVER_SEARCH_SPELLER_H

#include "solver/search/moves/plan.h"

// Bytes of a constant or bits of a write mask, of which only some matter.
typedef struct {
    uint8_t bytes[64];
    uint64_t known;
} Pattern;

typedef struct {
    Wiring wiring;
    unsigned penalty;
    uint16_t value;  // the immediates
    Pattern control; // for a constant
    unsigned constant;
    // If `masked`, the node's only user is a select that became this instruction's write mask.
    bool masked, absorbed;
    uint64_t write_mask;
    int merge; // a node, or -1 for zeros
} Spelled;

typedef struct {
    const Plan *plan;
    VectorType type;
    Spelling spelling;
    bool keep_controls; // read each constant as the plan does
    Spelled node[PLAN_MAX_NODES];
    Pattern constants[PLAN_MAX_NODES];
    unsigned constant_width[PLAN_MAX_NODES], constant_uses[PLAN_MAX_NODES], constant_count;
} Speller;

// False when memory runs out.
bool speller_emit(const Speller *speller, Program *program);

#endif
