// What the network strategies share. A strategy proposes layouts to pass through; each hop between
// two is planned in turn, down to masks over two vectors, which the search prices and remembers.
#ifndef VSHUF_SOLVER_NETWORK_PLANNER_H
#define VSHUF_SOLVER_NETWORK_PLANNER_H

#include "solver/cpu/tuning.h"
#include "solver/network/builder.h"
#include "solver/network/routing.h"
#include "support/key_table.h"

typedef struct {
    VectorType type;
    SearchRules rules;
    Objective objective;
    Tuner *tuner[2]; // by whether constants count as shared, and so as free
    Budget budget;
    const SearchEffort *effort; // for SEARCH_CEILING; may be NULL
    unsigned mask_bound;        // that the last such search proved
    KeyTable routings, questions;
    ARRAY(Program *) answers; // to each question; empty if nothing was found
    Error error;              // of a failure other than finding nothing
} Planner;

typedef struct {
    uint8_t copies;  // how often the plan is used; the copies share their constants
    uint8_t depth;   // how many more times strategies may nest
    uint8_t ceiling; // the most instructions that one mask may take; 0 for any number
} Scope;

enum {
    USUAL_CEILING = 3,
    RECIPE_CEILING = 254, // no mask is searched for
    SEARCH_CEILING = 255, // each gets the full search
};

enum { FEW_OUTPUTS = 4, MAX_PLAN_DEPTH = 3 };

bool planner_init(Planner *planner, VectorType type, const SearchRules *rules, Objective objective,
                  Error *error);
void planner_free(Planner *planner);

// Records that memory ran out, and gives false.
bool planner_out_of_memory(Planner *planner);

bool planner_start(Planner *planner, unsigned inputs, Program *program);

static inline StepBuilder planner_builder(Planner *planner, Program *program) {
    return (StepBuilder){program, &planner->rules, &planner->budget};
}

// These add steps to a program, and are false if nothing was found. `inputs` and `outputs` are step
// numbers. A mask is a routing with one output and at most two inputs.
bool planner_add(Planner *planner, const Routing *routing, Scope scope, const int *inputs,
                 int *outputs, Program *program);
bool planner_add_mask(Planner *planner, const Routing *mask, unsigned ceiling, bool shared,
                      const int *inputs, int *output, Program *program);

// One instruction for an output with three sources, of which one rests in its lanes.
bool planner_add_merged(Planner *planner, const Routing *routing, unsigned output,
                        const int *inputs, int *result, Program *program);

// The price of a whole routing, or INFINITY.
double planner_price(Planner *planner, const Routing *routing, Scope scope);

// The best plan so far for one connected routing.
typedef struct {
    Planner *planner;
    Scope scope;
    const Routing *routing;
    bool backwards; // `routing` is the inverse, so layouts are walked from last to first
    unsigned lower_bound;
    Program best;
    double price; // INFINITY before the first
} Attempt;

// Whether a strategy should go on.
bool attempt_is_open(const Attempt *attempt);

// No costlier program will beat the best, even on a CPU that favours more instructions.
unsigned attempt_cost_limit(const Attempt *attempt);

// Takes the program, whether it is `complete` or not.
void attempt_offer(Attempt *attempt, Program *program, bool complete);

// Tries the way from the inputs through these layouts to the outputs.
void attempt_layouts(Attempt *attempt, const Routing *layouts, unsigned count, unsigned depth);

// The strategies for any routing.
void try_gathering(Attempt *attempt);
void try_merging(Attempt *attempt);
void try_recipe(Attempt *attempt);
void try_packing(Attempt *attempt);
void try_widening(Attempt *attempt);
void try_coarsening(Attempt *attempt);

// Those for a routing that can be inverted.
bool try_bit_stages(Attempt *attempt); // false unless it permutes the bits of the index
void try_blocks(Attempt *attempt);
void try_rotations(Attempt *attempt);
void try_zips(Attempt *attempt);
void try_factors(Attempt *attempt);
void try_padding(Attempt *attempt);

// The steps 0, 1, 2...: the inputs of a fresh program.
void list_inputs(int steps[NETWORK_MAX_VECTORS]);

#endif
