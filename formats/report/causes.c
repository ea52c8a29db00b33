// Reduces reasons to causes, and tallies them.
#include "formats/report/causes.h"

#include "formats/text/escape.h"
#include "formats/text/scan.h"
#include "support/text.h"

#include <ctype.h>

static const char *past_places(const char *reason) {
    for (const char *colon; (colon = strstr(reason, ": "));) {
        const char *digits = colon;
        while (digits > reason && isdigit((unsigned char)digits[-1]))
            digits--;
        if (digits == colon || digits == reason || digits[-1] != ':')
            break;
        reason = colon + 2;
    }
    return reason;
}

static size_t length_before_details(const char *reason) {
    static const char *const details[] = {", in `", "; ", "\n", ", with ", ", when "};
    size_t length = strlen(reason);
    for (size_t i = 0; i < LENGTH(details); i++) {
        const char *found = strstr(reason, details[i]);
        length = found ? MINIMUM(length, (size_t)(found - reason)) : length;
    }
    return length;
}

static bool stops_with(const char *text, size_t length, const char *end) {
    return length > strlen(end) && starts_with(text + length - strlen(end), end);
}

// As "fadd dword ptr [esp] is not modelled", where the first word is a mnemonic.
static bool quotes_instruction(const char *reason, size_t length) {
    const char *operands = reason + word_length(reason);
    return stops_with(reason, length, " is not modelled") &&
           !stops_with(reason, length, ", which is not modelled") &&
           (memchr(operands, ',', length - (operands - reason)) ||
            memchr(operands, '[', length - (operands - reason))) &&
           !is_listed(reason, word_length(reason), "a an the this it");
}

void cause_of_reason(const char *reason, char cause[CAUSE_SIZE]) {
    reason = past_places(reason);
    size_t length = length_before_details(reason), size = 0;
    const char *status = strstr(reason, "` failed with status");
    if (starts_with(reason, "the compiler `") && status) {
        snprintf(cause, CAUSE_SIZE, "the compiler%.*s", (int)strcspn(status + 1, ":\n"),
                 status + 1);
        return;
    }
    if (*(reason + word_length(reason)) == ' ' && quotes_instruction(reason, length)) {
        snprintf(cause, CAUSE_SIZE, "%.*s is not modelled", (int)word_length(reason), reason);
        return;
    }
    for (size_t i = 0; i < length && size + 1 < CAUSE_SIZE; i++) {
        bool is_number =
            isdigit((unsigned char)reason[i]) && (i == 0 || strchr(" [+-", reason[i - 1]));
        cause[size++] = (char)(is_number ? 'N' : reason[i]);
        i += is_number ? word_length(reason + i) - 1 : 0;
    }
    cause[size] = '\0';
}

bool causes_add(Causes *causes, const char *outcome, const char *cause, size_t lowerings,
                const char *path, unsigned line, const char *function) {
    for (size_t i = 0; i < causes->count; i++) {
        CountedCause *known = &causes->items[i];
        if (strcmp(known->outcome, outcome) == 0 && strcmp(known->cause, cause) == 0) {
            known->lowerings += lowerings;
            return true;
        }
    }
    CountedCause new = {outcome, .lowerings = lowerings, .order = causes->count};
    snprintf(new.cause, CAUSE_SIZE, "%s", cause);
    if (asprintf(&new.first, "%s:%u%s%s", path, line, function ? " " : "",
                 function ? function : "") < 0)
        return false;
    if (ARRAY_PUSH(causes, new))
        return true;
    free(new.first);
    return false;
}

static int compare_causes(const void *a, const void *b) {
    const CountedCause *left = a, *right = b;
    if (left->lowerings != right->lowerings)
        return left->lowerings < right->lowerings ? 1 : -1;
    return (left->order > right->order) - (left->order < right->order);
}

void causes_print(FILE *out, Causes *causes, size_t proved) {
    if (causes->count == 0)
        return;
    qsort(causes->items, causes->count, sizeof *causes->items, compare_causes);
    size_t total = proved;
    for (size_t i = 0; i < causes->count; i++)
        total += causes->items[i].lowerings;
    size_t tenths = 1000 * proved / total; // rounded down, so that 100% means all
    fprintf(out, "%zu.%zu%% of %zu lowering%s proved; the rest by cause:\n", tenths / 10,
            tenths % 10, total, total == 1 ? "" : "s");
    for (const CountedCause *row = causes->items; row < causes->items + causes->count; row++) {
        fprintf(out, "%6zu %-11s  ", row->lowerings, row->outcome);
        escape_controls(out, row->cause);
        fputs(" (", out);
        escape_controls(out, row->first);
        fputs(")\n", out);
    }
}

void causes_free(Causes *causes) {
    for (size_t i = 0; i < causes->count; i++)
        free(causes->items[i].first);
    free(causes->items);
    *causes = (Causes){0};
}
