// Looks for cheaper code than a function has, if it is a pure shuffle.
#ifndef VSHUF_JOBS_AUDIT_AUDIT_H
#define VSHUF_JOBS_AUDIT_AUDIT_H

#include "jobs/audit/code_cycles.h"
#include "jobs/audit/kernel_mask.h"
#include "jobs/prove/pipeline.h"
#include "semantics/program/routine.h"
#include "solver/search/search.h"

typedef struct {
    bool has_cost; // false for code that is missing or branches
    unsigned cost, best;
    CodeCycles cycles, best_cycles; // with a CPU, and if it has a cost

    bool is_shuffle; // it only moves bytes and constants
    bool has_mask;   // and is one mask
    KernelMask shuffle;
    unsigned output_bytes, output_planes;
    bool is_minimal; // nothing in the search's instruction set costs less than `best`

    // Proved against the source. It has no lines unless it is a gain, or the code is wrong.
    Routine replacement;
    bool is_gain;  // it is cheaper or, with a CPU, faster
    char *pattern; // of a gain on a CPU, else NULL
    Error note;    // why there was nothing to compare with, if so
} Audit;

void audit_free(Audit *audit);

// Keeps searches between functions. For one thread at a time.
typedef struct Auditor Auditor;

// NULL when memory runs out. What `effort` points to must outlive the auditor. `cpu` may be NULL.
Auditor *auditor_new(const SearchEffort *effort, const Cpu *cpu);
void auditor_free(Auditor *auditor);

// The source is that of pipeline_spec, and `options->isa` is set. `is_wrong` says that the code was
// refuted. Fails only when memory runs out or the search breaks.
bool audit_function(Auditor *auditor, Pipeline *pipeline, const Image *image, const char *function,
                    const ProofOptions *options, bool is_wrong, Audit *audit, Error *error);

#endif
