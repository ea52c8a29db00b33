// Ways to make a goal from simpler ones, with a guess at what each would cost.
#ifndef VSHUF_SOLVER_SEARCH_HEURISTIC_SPLITS_H
#define VSHUF_SOLVER_SEARCH_HEURISTIC_SPLITS_H

#include "solver/search/heuristic/heuristic.h"

// Guesses are in fractions of an instruction.
enum { GUESS_UNIT = 16, MAX_SPLITS = 64 };

typedef struct {
    const Move *move;
    Goal operand[2];
    unsigned guess;
} Split;

// The best few, best first.
typedef struct {
    Split split[MAX_SPLITS];
    unsigned count, capacity;
    bool overflowed;
} Splits;

unsigned goal_guess(Engine *engine, const Goal *goal);

void splits_add(Splits *splits, const Split *split);

// Makes each half of a wide goal at the bottom of a register, where every instruction reaches.
void splits_by_halves(Engine *engine, const Goal *goal, Splits *splits);

// Splits by what the lanes have in common, joined by a blend, an OR or a permute.
void splits_by_recipe(Engine *engine, const Goal *goal, Splits *splits);

// Splits by running an instruction backwards.
void splits_by_inversion(Engine *engine, const Goal *goal, Splits *splits);

#endif
