// A plan with a form chosen for each node: what select_forms.c and share_constants.c hand to
// emit_steps.c.
#ifndef VSHUF_SOLVER_SEARCH_SPELLER_H
#define VSHUF_SOLVER_SEARCH_SPELLER_H

#include "solver/search/moves/plan.h"

// A constant or a write mask, of which only some bits matter.
typedef struct {
    uint8_t bytes[64], care[64];
} Pattern;

enum { NO_MASK_CONSTANT = PLAN_MAX_NODES };

typedef struct {
    Wiring wiring;
    unsigned penalty;
    uint16_t value;  // the immediates
    bool selects;    // the node only keeps lanes in place or clears them
    Pattern control; // for a constant
    unsigned constant;
    // If `masked`, the node's only user is a select that became this instruction's write mask.
    bool masked, absorbed;
    uint64_t write_mask, masked_off; // the bits that must be set, and those that must be clear
    // An instruction that makes the mask, if any, and the constant that it reads.
    ZydisMnemonic mask_maker;
    unsigned mask_constant;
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

// In select_forms.c. Spells a select anew, so that it reads one of the constants so far.
bool respell_on_constants(const Speller *speller, unsigned index, Spelled *spelled);

// In share_constants.c. Gives each form its constant, and each write mask its cheapest maker.
void share_constants(Speller *speller);

static inline bool pattern_allows(const Pattern *pattern, unsigned byte, uint8_t value,
                                  uint8_t care) {
    return !((pattern->bytes[byte] ^ value) & pattern->care[byte] & care);
}

// False when memory runs out.
bool speller_emit(const Speller *speller, Program *program);

#endif
