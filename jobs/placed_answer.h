// Finds an answer that fits the registers that it is given, and allocates them.
#ifndef VSHUF_JOBS_PLACED_ANSWER_H
#define VSHUF_JOBS_PLACED_ANSWER_H

#include "jobs/prove/pipeline.h"
#include "jobs/synthesize.h"
#include "solver/codegen/fit.h"

typedef struct {
    // Searches under the options' rules, as `fit` changes them.
    bool (*find)(Synthesizer *synthesizer, const void *goal, unsigned fit,
                 const SearchEffort *effort, Answer *answer, Error *error);
    const void *goal;
    ProofSource source;
    bool folds_inputs;      // the search obeys `memory_inputs`
    const Linkage *linkage; // may be NULL, for that of the source
} SynthesisProblem;

// On success the caller frees the answer's program and the routine.
bool placed_answer(Synthesizer *synthesizer, const SynthesisOptions *options,
                   const SynthesisProblem *problem, Answer *answer, Routine *routine, Error *error);

#endif
