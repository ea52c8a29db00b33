// Prints the findings of an audit: as commented assembly, as Markdown or as JSON Lines.
#ifndef VSHUF_CLI_VERIFY_AUDIT_REPORT_H
#define VSHUF_CLI_VERIFY_AUDIT_REPORT_H

#include "cli/verify/verdict_log.h"
#include "jobs/audit/audit_module.h"

typedef enum { AUDIT_TEXT, AUDIT_MARKDOWN, AUDIT_JSON } AuditStyle;

// One function's part of the report, which waits for its place in the order.
typedef struct {
    int rank;
    size_t index;
    char *text;
} AuditEntry;

typedef struct {
    AuditStyle style;
    IrModule *module;
    const Image *code;
    const char *compiler; // or NULL
    const char *source;   // its path
    VerdictLog *log;
    char level[ISA_NAME_SIZE];

    ARRAY(AuditEntry) entries;
    size_t verdicts[VERDICT_COUNT], shuffles, improved, saved;
    int status;
} AuditReport;

// A FindingSink.
bool audit_report_add(void *report, const Finding *finding, Error *error);

// Prints what has waited, biggest saving first, with the totals.
void audit_report_finish(AuditReport *report);
void audit_report_free(AuditReport *report);

#endif
