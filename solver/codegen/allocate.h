// Turns a Program into machine instructions, with as few register copies as it can.
#ifndef VSHUF_SOLVER_CODEGEN_ALLOCATE_H
#define VSHUF_SOLVER_CODEGEN_ALLOCATE_H

#include "semantics/program/routine.h"
#include "solver/codegen/linkage.h"
#include "solver/request.h"

// An instruction may give way to its mirror image, as vpermt2ps to vpermi2ps, unless `rules` (which
// may be NULL) exclude that. Fails with ERROR_UNSUPPORTED if the registers do not suffice. On
// success the caller frees the routine.
bool allocate_linked(const Program *program, const SearchRules *rules, const Linkage *linkage,
                     Routine *routine, Error *error);

// As the System V function of linkage_of_program.
bool allocate_routine(const Program *program, const SearchRules *rules, Routine *routine,
                      Error *error);

// A quick count of the copies that allocate_routine would make, spills aside; NAN if memory runs
// out.
double allocate_copies(const Program *program, const SearchRules *rules);

#endif
