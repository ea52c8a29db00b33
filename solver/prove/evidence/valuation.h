// Concrete values for everything that a run leaves open.
#ifndef VSHUF_SOLVER_PROVE_EVIDENCE_VALUATION_H
#define VSHUF_SOLVER_PROVE_EVIDENCE_VALUATION_H

#include "solver/smt/z3_bridge.h"
#include "solver/symbolic/executor.h"

typedef struct {
    uint64_t address;
    uint8_t value;
} MemoryByte;

// Values follow from the seed, unless a model gave them. Seed 0 numbers the arguments' bytes.
typedef struct {
    const SymbolicRun *run;
    uint64_t seed;
    TermMap done;
    ARRAY(MemoryByte) memory;
} Valuation;

// Forgets any earlier values. Start from a zeroed valuation.
void valuation_reset(Valuation *valuation, const SymbolicRun *run, uint64_t seed);
void valuation_free(Valuation *valuation);

// Takes what the solver's model says about the condition that it just satisfied.
void valuation_adopt(Valuation *valuation, Solver *solver, Term condition);

// Choices and float functions stay symbolic.
Term valuation_apply(Valuation *valuation, Term term);

// False if the value rests on one of those.
bool valuation_value(Valuation *valuation, Term term, uint64_t *value);
bool valuation_holds(Valuation *valuation, Term condition);

// The value, or 0 where valuation_value() has none.
uint64_t valuation_or_zero(Valuation *valuation, Term term);

uint8_t valuation_memory(const Valuation *valuation, uint64_t address);

// How far a model may move pointers from where seeds put them.
typedef enum {
    POINTERS_APART,       // each within its own pages
    POINTERS_OVERLAPPING, // those that may alias, anywhere in the first one's pages or a global
    POINTERS_ANYWHERE,    // and so may the sections, which cannot be replayed
    POINTER_FREEDOMS
} PointerFreedom;

// A condition that keeps a model's addresses to ones that a real call could have.
Term valuation_layout(const SymbolicRun *run, PointerFreedom freedom);

#endif
