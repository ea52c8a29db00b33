// Orders the parts of an audit's report: by pattern, biggest saving first.
#ifndef VSHUF_CLI_VERIFY_AUDIT_ORDER_H
#define VSHUF_CLI_VERIFY_AUDIT_ORDER_H

#include <stddef.h>

// One function's part of the report, which waits for its place in the order.
typedef struct {
    double rank; // the saving, if it has a pattern
    size_t index;
    char *text;
    char *pattern; // or NULL, to stand alone
    char *brief;   // if not NULL, enough once another entry has shown the pattern

    // Of all the entries with the pattern, once they are ordered.
    double group_rank;
    size_t group_index, group_size;
} AuditEntry;

void audit_entries_order(AuditEntry *entries, size_t count);
void audit_entry_free(AuditEntry *entry);

#endif
