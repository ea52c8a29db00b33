// Sorts twice: by pattern to total each group, then by those totals.
#include "cli/verify/audit_order.h"

#include <stdlib.h>
#include <string.h>

static int compare_ranks(double left, size_t left_index, double right, size_t right_index) {
    if (left != right)
        return left > right ? -1 : 1;
    return (left_index > right_index) - (left_index < right_index);
}

static int compare_patterns(const AuditEntry *left, const AuditEntry *right) {
    return strcmp(left->pattern ? left->pattern : "", right->pattern ? right->pattern : "");
}

static int by_pattern(const void *a, const void *b) {
    const AuditEntry *left = a, *right = b;
    int order = compare_patterns(left, right);
    return order ? order : compare_ranks(left->rank, left->index, right->rank, right->index);
}

static int by_group(const void *a, const void *b) {
    const AuditEntry *left = a, *right = b;
    int order =
        compare_ranks(left->group_rank, left->group_index, right->group_rank, right->group_index);
    return order ? order : by_pattern(a, b);
}

void audit_entries_order(AuditEntry *entries, size_t count) {
    if (!count)
        return;
    qsort(entries, count, sizeof *entries, by_pattern);
    for (size_t first = 0, end; first < count; first = end) {
        double total = entries[first].rank;
        for (end = first + 1; end < count && entries[first].pattern &&
                              compare_patterns(&entries[first], &entries[end]) == 0;
             end++)
            total += entries[end].rank;
        for (size_t i = first; i < end; i++) {
            entries[i].group_rank = total;
            entries[i].group_index = entries[first].index;
            entries[i].group_size = end - first;
        }
    }
    qsort(entries, count, sizeof *entries, by_group);
}

void audit_entry_free(AuditEntry *entry) {
    free(entry->text);
    free(entry->pattern);
    free(entry->brief);
}
