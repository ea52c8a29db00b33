// Sees a buffer as rows and columns, where the source steps through it by a stride.
#ifndef VSHUF_SOLVER_PROVE_EVIDENCE_GRID_H
#define VSHUF_SOLVER_PROVE_EVIDENCE_GRID_H

#include "semantics/spec/spec.h"

typedef struct {
    Term base;
    unsigned stride;    // the parameter
    Term stride_value;  // 64 bits
    int64_t unit;       // rows lie unit * stride bytes apart
    int64_t first, end; // the bytes of a row that the source accesses
} Grid;

// Release `items` with free.
typedef ARRAY(Grid) Grids;

typedef struct {
    int64_t row, byte;
} GridPlace;

// False when memory runs out.
bool grids_find(Grids *grids, const Spec *spec);

// The grid in whose rows the address lies, or NULL.
const Grid *grids_locate(const Grids *grids, Terms *terms, Term address, GridPlace *place);

static inline int64_t floor_divide(int64_t number, int64_t divisor) {
    return number / divisor - (number % divisor < 0);
}

#endif
