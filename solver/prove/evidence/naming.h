// What a counterexample calls memory.
#ifndef VSHUF_SOLVER_PROVE_EVIDENCE_NAMING_H
#define VSHUF_SOLVER_PROVE_EVIDENCE_NAMING_H

#include "semantics/spec/proof.h"
#include "solver/prove/evidence/grid.h"
#include "solver/prove/evidence/valuation.h"

// A label keeps this much of a name, to leave room for an index.
enum { SHOWN_NAME_LENGTH = 32 };

typedef struct {
    Valuation *valuation;
    Grids grids;
} Naming;

// What the reports call the memory that a base points to, or NULL if it has no name.
const char *shown_base_name(const SymbolicRun *run, Term base);

// "p+8", "p+3*stride+8", "entry rsp-136" or a number.
void name_address(char text[LABEL_SIZE], const Naming *naming, Term address);

// "stride" or "-3*stride".
void name_rows(char text[LABEL_SIZE], const Naming *naming, const Grid *grid, int64_t rows);

#endif
