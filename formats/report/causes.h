// Counts the lowerings that were not proved by their causes, and prints those, the biggest first.
#ifndef VSHUF_FORMATS_REPORT_CAUSES_H
#define VSHUF_FORMATS_REPORT_CAUSES_H

#include "support/array.h"

#include <stdio.h>

enum { CAUSE_SIZE = 160 };

typedef struct {
    const char *outcome; // a literal
    char cause[CAUSE_SIZE];
    char *first; // where it was first met
    size_t lowerings, order;
} CountedCause;

// Empty when zeroed.
typedef ARRAY(CountedCause) Causes;

// A reason without what tells its instances apart: places, operands and numbers.
void cause_of_reason(const char *reason, char cause[CAUSE_SIZE]);

// `function` may be NULL. False when memory runs out.
bool causes_add(Causes *causes, const char *outcome, const char *cause, size_t lowerings,
                const char *path, unsigned line, const char *function);

// Sorts them. Prints nothing if there are none.
void causes_print(FILE *out, Causes *causes, size_t proved);
void causes_free(Causes *causes);

#endif
