// The whole synthesis job: search, allocate, encode, and prove the encoded bytes.
#ifndef VSHUF_JOBS_SYNTHESIZE_H
#define VSHUF_JOBS_SYNTHESIZE_H

#include "jobs/prove/pipeline.h"
#include "semantics/goal/logic_function.h"
#include "semantics/goal/network.h"
#include "semantics/program/routine.h"
#include "semantics/spec/proof.h"
#include "solver/cpu/estimate.h"
#include "solver/search/search.h"

#include <stdio.h>

typedef enum { ENGINE_SEARCH, ENGINE_Z3 } SynthesisEngine;

// The code around an answer. When zeroed, that calls it as a function on x86-64 Linux.
typedef struct {
    Target target;
    Overrides overrides;
    bool is_fragment; // it has no `ret`, and leaves the stack alone
} Surroundings;

static inline bool surroundings_are_usual(const Surroundings *around) {
    return around->target.bits != 32 && around->target.system <= SYSTEM_ELF &&
           !around->overrides.call && !overrides_exist(&around->overrides) && !around->is_fragment;
}

// All but `rules.isa` may be zero. What it points to must outlive the synthesizer.
typedef struct {
    SearchRules rules;
    SearchEffort effort; // its rating is the synthesizer's to set
    Objective objective;
    Surroundings surroundings;
    Facts facts; // for functions, like the next two
    Abi abi;
    unsigned function_bytes; // the width of a function's vectors, or 0 for the best
    double proof_seconds;    // 0 for no limit
    SynthesisEngine engine;  // for masks
    bool certify;            // for masks: have Z3 refute every cheaper sequence
    FILE *certificate;       // if not NULL, gets that query as SMT-LIB
    bool native;             // also run the code on this CPU
} SynthesisOptions;

// A proved answer.
typedef struct {
    Routine routine;
    Image image; // the bytes that were proved, as the function SYNTHESIS_FUNCTION
    unsigned cost, lower_bound;
    unsigned folded_inputs; // those that the bound takes to be in memory
    bool certified;         // Z3 has refuted every cheaper sequence
    bool beaten;            // asked to, it found one instead
    NativeCheck native;     // never a disagreement, which is an error
    Proof proof;            // for what it assumed
    uint64_t facts_used;    // by a function, even if it got no answer
} Synthesis;

#define SYNTHESIS_FUNCTION "f"

static inline bool synthesis_is_minimal(const Synthesis *synthesis) {
    return synthesis->lower_bound >= synthesis->cost;
}

void synthesis_free(Synthesis *synthesis);

// The first level that is at home with the type.
Isa synthesis_natural_isa(VectorType type);

// Keeps tables and a solver between answers. For one thread at a time.
typedef struct Synthesizer Synthesizer;

Synthesizer *synthesizer_new(const SynthesisOptions *options, Error *error);
void synthesizer_free(Synthesizer *synthesizer);

// For the answers that follow. The search's tables are kept.
void synthesizer_surround(Synthesizer *synthesizer, const Surroundings *surroundings);

// On success the caller frees the synthesis. An answer that fails its proof is ERROR_INTERNAL, and
// too few scratch registers are ERROR_UNSUPPORTED.
bool synthesize_shuffle(Synthesizer *synthesizer, const Shuffle *shuffle, Synthesis *synthesis,
                        Error *error);
bool synthesize_shape(Synthesizer *synthesizer, const Shape *shape, Synthesis *synthesis,
                      Error *error);
bool synthesize_network(Synthesizer *synthesizer, const Network *network, Synthesis *synthesis,
                        Error *error);
bool synthesize_logic(Synthesizer *synthesizer, const LogicFunction *function, Synthesis *synthesis,
                      Error *error);

// A source of any kind. It is ERROR_UNSUPPORTED if it does more than move bytes and constants.
bool synthesize_function(Synthesizer *synthesizer, const ProofSource *source, Synthesis *synthesis,
                         Error *error);

// The level that a function names, or else the first that is at home with its vectors.
bool synthesis_source_isa(const ProofSource *source, const SynthesisOptions *options, Isa *isa,
                          Error *error);

#endif
