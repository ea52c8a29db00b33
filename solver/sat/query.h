// The formula "some sequence of at most this cost computes the mask", and the sequence in a model.
#ifndef VSHUF_SOLVER_SAT_QUERY_H
#define VSHUF_SOLVER_SAT_QUERY_H

#include "solver/sat/moves.h"
#include "solver/smt/cnf.h"

// Values are the inputs, a zeroed register, and then the steps.
enum { VALUE_ZERO = 2, FIRST_STEP = 3, QUERY_MAX_STEPS = 40 };

// Two data operands, and what masked-off cells keep.
enum { OPERAND_MERGE = 2, OPERANDS = 3 };

// Most fields are the first of a run of variables.
typedef struct {
    Literal active;
    Literal move;             // for each CellMove
    Literal option;           // for each CellOption
    Literal source[OPERANDS]; // for each earlier value
    Literal holds;            // for each cell and label
    Literal is_prelude;       // for any, then for each
    Literal has_constant;
    Literal pattern;  // for each cell, the bits of its pattern's number
    Literal has_mask; // of either kind: a move's control, or `masked`
    Literal mask_bit;
    Literal masked, merges;
} StepVariables;

typedef struct {
    const CellMoves *moves;
    const Mask *mask;
    const SearchRules *rules;
    Cnf cnf;

    // The cells that the mask demands, as input * cells + cell; label 0 is zero.
    int label[65];
    unsigned labels, pattern_bits;

    unsigned step_count;
    StepVariables step[QUERY_MAX_STEPS];
    Literal result; // for each value
    Literal charged[FIRST_STEP];
    ARRAY(Literal) costs;
} Query;

// Check `cnf.overflowed` afterwards.
void query_build(Query *query, const CellMoves *moves, const Mask *mask, const SearchRules *rules,
                 unsigned cost);
void query_free(Query *query);

// False when memory runs out.
bool query_program(const Query *query, const bool *model, Program *program);

// The rest serves query_build.

void query_write_step(Query *query, unsigned index);

// Of a run of variables with one for each cell and label.
Literal query_claim(const Query *query, Literal first, unsigned cell, unsigned label);

Literal query_value_holds(const Query *query, unsigned value, unsigned cell, unsigned label);
bool query_in_memory(const Query *query, unsigned value);
void query_charge(Query *query, Literal literal, unsigned cost);

#endif
