// The second engine: Z3 picks instructions from the catalog, and shares no code with the search.
#ifndef VSHUF_SOLVER_SAT_SAT_H
#define VSHUF_SOLVER_SAT_SAT_H

#include "solver/request.h"

#include <stdio.h>

// Tries each cost from zero up. Fails with ERROR_TIMEOUT if the effort's clock runs out or it is
// interrupted first, as this engine has no best-so-far.
bool sat_mask(const Mask *mask, const SearchRules *rules, const SearchEffort *effort,
              Answer *answer, Error *error);

typedef enum {
    CERTIFICATE_HOLDS,   // nothing cheaper exists
    CERTIFICATE_REFUTED, // Z3 found a cheaper sequence
    CERTIFICATE_TIMEOUT,
} Certificate;

// Asks whether the mask can be had for less than `cost`. If `smt2` is not NULL, the query is
// written there first; `unsat` means that it cannot. The caller checks the stream for errors.
bool sat_certify(const Mask *mask, const SearchRules *rules, const SearchEffort *effort,
                 unsigned cost, FILE *smt2, Certificate *certificate, Error *error);

#endif
