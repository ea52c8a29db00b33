// The one way to a verdict: reads a source, proves a function against it, and replays the result.
#ifndef VSHUF_JOBS_PROVE_PIPELINE_H
#define VSHUF_JOBS_PROVE_PIPELINE_H

#include "semantics/code/image.h"
#include "semantics/spec/proof.h"
#include "semantics/spec/spec.h"

// What the code must do. `read` fills a spec fresh from spec_init; if it fails for want of a model,
// the verdict is `unsupported`.
typedef struct ProofSource {
    bool (*read)(const struct ProofSource *source, Spec *spec, Error *error);
    const void *data; // for `read`, like the number
    size_t number;
    // May be NULL. Otherwise `read` gives only a signature, and this function gives the meaning.
    const Image *reference;
    const char *reference_function;
    const char *triple; // that the source states; NULL or empty for none
} ProofSource;

// These point to their argument. See spec_of_shuffle and spec_of_shape.
ProofSource source_of_shuffle(const Shuffle *shuffle, unsigned memory_inputs);
ProofSource source_of_shape(const Shape *shape);

// A function in machine code, with its signature as text. It too points to its arguments.
ProofSource source_of_reference(const Image *reference, const char *function, const char *signature,
                                bool buffers_disjoint);

// Holds Z3 and what it has proved so far, so keep one for many proofs. For one thread at a time.
typedef struct Pipeline Pipeline;

Pipeline *pipeline_new(Error *error);
void pipeline_free(Pipeline *pipeline);

// Gives a verdict, which the caller releases with proof_free: whatever is amiss with the source or
// the code, a missing function included, is `unsupported`. Fails, with nothing to release, only if
// memory, Z3 or the system does. A NULL source stands for that of pipeline_spec.
bool pipeline_prove(Pipeline *pipeline, const ProofSource *source, const Image *image,
                    const char *function, const ProofOptions *options, Proof *proof, Error *error);

// Only reads a source, for pipeline_spec. Fails with ERROR_UNSUPPORTED if what it does depends on
// the value of a parameter. `facts_used` is set in any case.
bool pipeline_read(Pipeline *pipeline, const ProofSource *source, const ProofOptions *options,
                   uint64_t *facts_used, Error *error);

// What the last source means, or NULL if it could not be read.
const Spec *pipeline_spec(const Pipeline *pipeline);

// Whether that is only its meaning for one value of some parameter.
bool pipeline_was_split(const Pipeline *pipeline);

#endif
