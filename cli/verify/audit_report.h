// Prints the findings of an audit: as commented assembly, as Markdown or as JSON Lines.
#ifndef VSHUF_CLI_VERIFY_AUDIT_REPORT_H
#define VSHUF_CLI_VERIFY_AUDIT_REPORT_H

#include "cli/verify/audit_order.h"
#include "cli/verify/verdict_log.h"
#include "jobs/audit/audit_module.h"
#include "jobs/audit/compiler_version.h"

typedef enum { AUDIT_TEXT, AUDIT_MARKDOWN, AUDIT_JSON } AuditStyle;

typedef struct {
    AuditStyle style;
    IrModule *module;
    const Image *code;
    const char *compiler; // or NULL
    const char *source;   // its path
    const Cpu *cpu;       // or NULL
    VerdictLog *log;
    char version[COMPILER_VERSION_SIZE]; // the compiler's, or empty
    char level[ISA_NAME_SIZE];

    ARRAY(AuditEntry) entries;
    size_t verdicts[VERDICT_COUNT], shuffles, improved;
    double saved; // cycles with a CPU, else ops
    int status;
} AuditReport;

// A FindingSink.
bool audit_report_add(void *report, const Finding *finding, Error *error);

// Prints what has waited, biggest saving first, with the totals.
void audit_report_finish(AuditReport *report);
void audit_report_free(AuditReport *report);

#endif
