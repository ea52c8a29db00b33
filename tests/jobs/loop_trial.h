// Draws facts for a kernel of tests/data/loops.c, and lets the processor compare two builds of it
// on inputs that meet them. Neither the model nor the prover has a part in that.
#ifndef VSHUF_TESTS_JOBS_LOOP_TRIAL_H
#define VSHUF_TESTS_JOBS_LOOP_TRIAL_H

#include "semantics/code/image.h"
#include "semantics/spec/proof.h"
#include "support/random.h"

#define LOOP_SIGNATURE "i32(ptr dst, ptr src, i32 n, i64 stride)"

enum { LOOP_KERNELS = 18, LOOP_FACTS_SIZE = 256 };

typedef struct {
    const char *name;
    unsigned dst_bytes, src_bytes; // for each of the n elements
    unsigned longest;              // n
    bool needs_spans;              // as what it touches is no such range
    bool may_overlap;
} LoopKernel;

// In the order of the file.
extern const LoopKernel loop_kernels[LOOP_KERNELS];

typedef struct {
    const LoopKernel *kernel;
    ValueSet n, stride;
    bool has_spans, is_aligned, has_small_bytes, may_overlap;
    char facts[LOOP_FACTS_SIZE];
} LoopTrial;

LoopTrial loop_trial_draw(const LoopKernel *kernel, Random *random);

// Whether the arguments meet the facts.
bool loop_trial_covers(const LoopTrial *trial, const TestInput *input);

typedef enum { RUNS_RIGHT, RUNS_WRONG, RUNS_ENDLESSLY, RUNS_NOT } LoopOutcome;

LoopOutcome loop_trial_run(const LoopTrial *trial, const Image *reference, const Image *code,
                           size_t runs, Random *random);

#endif
