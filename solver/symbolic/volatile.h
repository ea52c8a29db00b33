// The source's volatile accesses, and how far a run has come in making them.
#ifndef VSHUF_SOLVER_SYMBOLIC_VOLATILE_H
#define VSHUF_SOLVER_SYMBOLIC_VOLATILE_H

#include "semantics/spec/spec.h"

enum { VOLATILE_MAX_ACCESSES = 1024 };

typedef struct {
    const SpecAccess *access;
    Location start;
    Term before;       // how many volatile bytes the source has accessed until then
    bool may_split;    // no instruction of the target has its type
    size_t first_made; // in VolatileTrace.made, if it may be split
} VolatileStep;

// Empty when zeroed.
typedef struct {
    ARRAY(VolatileStep) steps;
    ARRAY(Term) made; // whether the code has accessed each byte
    Term done;        // how many volatile bytes it has accessed
    bool is_reread;   // so that it matters whether volatile memory changes by itself
} VolatileTrace;

#endif
