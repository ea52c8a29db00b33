// Walks and rewrites SMT-LIB text that is known to be well formed: balanced, without strings or
// comments, and with no blanks but spaces and newlines.
#ifndef VSHUF_FORMATS_RULES_SMT_SCRIPT_H
#define VSHUF_FORMATS_RULES_SMT_SCRIPT_H

#include "support/buffer.h"

// A piece of the text.
typedef struct {
    const char *start;
    int length;
} Excerpt;

bool span_is(Excerpt span, const char *word);

// Without the bars or quotes around it, if it has any.
Excerpt span_unquoted(Excerpt span);

// An item of a list. Empty past the list's end, and for an atom.
Excerpt script_item(const char *list, unsigned index);

// Reads a binding, (NAME SORT), and moves on to the next. False past the last, and for NULL.
bool script_next_binding(const char **bindings, Excerpt *name, Excerpt *sort);

// The rest are false when memory runs out.

// Puts the body of each function with parameters between two strings.
bool script_wrap_bodies(Buffer *text, const char *opening, const char *closing);

// How many tokens the script has once each call of a defined function is replaced by its body.
bool script_expanded_size(const char *text, double *size);

#endif
