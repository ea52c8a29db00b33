// Verifies files: each source against its code, or against a compiler's for each of its RUN lines.
#ifndef VSHUF_JOBS_VERIFY_FILES_H
#define VSHUF_JOBS_VERIFY_FILES_H

#include "jobs/verify/file_pairs.h"
#include "jobs/verify/verify.h"

typedef struct {
    char *const *operands; // files and directories; with a signature, the first is the reference
    size_t operand_count;
    VerifySource source; // a mask, a shape or a signature; with none, the sources are IR files
    bool is_lit;
    const char *compiler; // or NULL
    const char *cflags;   // or NULL
    const char *baseline; // the file that keys are relative to, or NULL
    VerifyOptions options;
} VerifyFiles;

// One source with one piece of code.
typedef struct {
    const char *title; // for people
    const char *key,
        *code_key;     // in the baseline: without the code's name, and with it, if it has one
    KeyClaim claim;    // to `key`
    bool has_all_code; // the run has any other code that could own `key`
    bool opens_test;   // it has no code, and the groups of its RUN lines follow
    const char *source_path, *code_path; // or NULL
    unsigned run_line;                   // under `lit`, else 0
    size_t lowerings;                    // under `lit`, those that a skip or a failure leaves out
    bool has_others;                     // there may be more groups than this
    const Image *code;                   // while its verdicts are delivered
} Group;

// Each call is about the group that was last begun. False from `failed` ends the run.
typedef struct {
    void *context;
    void (*begin)(void *context, const Group *group);
    VerificationSink *verified;
    bool (*skipped)(void *context, const char *reason, Error *error);
    bool (*failed)(void *context, const Error *error);
} GroupSink;

// Fails only before the first group: one bad file does not stop the others.
bool verify_files(const VerifyFiles *files, const GroupSink *sink, Error *error);

#endif
