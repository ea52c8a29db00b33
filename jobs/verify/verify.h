// Verifies each function of a source against a file of code.
#ifndef VSHUF_JOBS_VERIFY_VERIFY_H
#define VSHUF_JOBS_VERIFY_VERIFY_H

#include "formats/ir/ir.h"
#include "jobs/prove/pipeline.h"
#include "semantics/goal/network.h"

// What the code must do: exactly one of the first four is set.
typedef struct {
    IrModule *module;
    const Shuffle *mask;
    const Shape *shape;
    const Image *reference;
    const char *signature; // of the reference's functions
} VerifySource;

typedef struct {
    const char *in_source, *in_code;
} FunctionName;

typedef struct {
    ProofOptions proof; // without `native` and `obligation`
    // None means all of the source's, or the code's only one. Those not in the source are passed
    // over.
    const FunctionName *functions;
    size_t function_count;
    bool assume_noalias, native, costs;
    const char *obligation_directory; // or NULL
    unsigned threads;
} VerifyOptions;

typedef struct {
    FunctionName name;
    unsigned source_line; // or 0
    size_t index, count;  // among this call's functions
    Proof proof;
    int cost;    // in `ops`; -1 if not asked for, or not known
    Error error; // a tool's failure, which the sink never sees
} Verification;

typedef bool VerificationSink(void *context, const Verification *verification, Error *error);

// Keeps pipelines between files. Empty when zeroed.
typedef ARRAY(Pipeline *) Verifier;

void verifier_free(Verifier *verifier);

// Delivers the verdicts in the source's order. Fails only on bad input, or if a tool or the sink
// does.
bool verify_functions(Verifier *verifier, const VerifySource *source, const Image *code,
                      const VerifyOptions *options, VerificationSink *sink, void *context,
                      Error *error);

#endif
