// Writes a function's whole obligation as an SMT-LIB file, for another solver to recheck.
#ifndef VSHUF_SOLVER_PROVE_OBLIGATION_TEXT_H
#define VSHUF_SOLVER_PROVE_OBLIGATION_TEXT_H

#include "solver/symbolic/executor.h"

#include <stdio.h>

// The condition under which a run goes wrong, or NO_TERM when memory runs out. Call it before the
// run's choices are replaced, and with folding off.
Term obligation_of_run(const SymbolicRun *run);

// The same condition with the run's witnesses for the choices, once it has been decided.
Term obligation_with_witnesses(const SymbolicRun *run, Term failure);

// False when memory runs out; the caller checks the stream.
bool obligation_write(FILE *out, const Terms *terms, Term failure);

#endif
