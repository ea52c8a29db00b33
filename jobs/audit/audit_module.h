// Verifies and audits each function of an IR module.
#ifndef VSHUF_JOBS_AUDIT_AUDIT_MODULE_H
#define VSHUF_JOBS_AUDIT_AUDIT_MODULE_H

#include "formats/ir/ir.h"
#include "jobs/audit/audit.h"

typedef struct {
    ProofOptions proof; // with the level set
    SearchEffort effort;
    const Cpu *cpu; // on which a replacement must be faster, or NULL to count instructions
    const char *const *functions; // none means all
    size_t function_count;
    unsigned threads;
} AuditOptions;

typedef struct {
    size_t function;     // in the module
    size_t index, count; // among those audited
    Proof proof;         // of the given code
    Audit audit;
    Error error;
} Finding;

typedef bool FindingSink(void *context, const Finding *finding, Error *error);

// Delivers the findings in the module's order.
bool audit_module(IrModule *module, const Image *code, const AuditOptions *options,
                  FindingSink *sink, void *context, Error *error);

#endif
