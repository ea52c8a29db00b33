// The block throughput of machine code on a CPU, whoever wrote it.
#ifndef VSHUF_JOBS_AUDIT_CODE_CYCLES_H
#define VSHUF_JOBS_AUDIT_CODE_CYCLES_H

#include "semantics/code/image.h"
#include "solver/cpu/estimate.h"

// The models lack some forms that compilers use. A gain is only sure between the least that the
// old code can take and the most that the new can.
typedef enum { CYCLES_AT_LEAST, CYCLES_AT_MOST } CyclesBound;

typedef struct {
    double body;   // cycles a run when runs overlap, without `ret` and `vzeroupper`
    double called; // with the issue slots of a `ret`
    bool is_exact; // the model has every form
} CodeCycles;

// Up to the first `ret`. It is ERROR_UNSUPPORTED if the code branches or the bound is unknown.
bool code_cycles(const Cpu *cpu, const Image *image, const Symbol *function, CyclesBound bound,
                 CodeCycles *cycles, Error *error);

bool cycles_are_fewer(CodeCycles after, CodeCycles before);

#endif
