// Reads one declaration of a signature: a type in vshuf's, LLVM's or C's spelling, and a name.
#ifndef VSHUF_FORMATS_TEXT_DECLARATION_H
#define VSHUF_FORMATS_TEXT_DECLARATION_H

#include "semantics/spec/spec.h"

enum { DECLARATION_MAX_BYTES = 256 };

typedef struct {
    SpecParameter parameter; // without its name
    char name[FACT_NAME_SIZE];
    bool is_void;
    Target target; // decides the width of long and size_t
} Declaration;

// A function's own declaration stops before its parameters.
bool scan_declaration(const char **cursor, Target target, bool is_parameter,
                      Declaration *declaration, Error *error);

// Passes over comments, and the words and attributes that change nothing for a caller.
void scan_idle_words(const char **cursor);

// Always false.
bool signature_expected(const char *cursor, const char *what, Error *error);

#endif
