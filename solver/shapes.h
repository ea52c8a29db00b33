// Proves each distinct shape of obligation once.
//
// A shape is an obligation with its variables and memory reads renamed in order of appearance. What
// holds for a shape holds whatever terms stand for its variables, so one Z3 answer serves every
// lane and function of that shape. A shape that fails refutes nothing.
#ifndef VSHUF_SOLVER_SHAPES_H
#define VSHUF_SOLVER_SHAPES_H

#include "solver/z3_bridge.h"

typedef struct Shapes Shapes;

// NULL when memory runs out.
Shapes *shapes_new(void);
void shapes_free(Shapes *shapes);

// `wanted` and `actual`, which are folded, agree in the bits of `care`.
typedef struct {
    Term wanted, actual, care;
} Demand;

typedef enum { SHAPE_UNASKED, SHAPE_HOLDS, SHAPE_FAILS } ShapeState;

// With no solver, only earlier answers are looked up.
bool shapes_decide(Shapes *shapes, Solver *solver, const Terms *terms, Demand demand,
                   double deadline, ShapeState *state, Error *error);

#endif
