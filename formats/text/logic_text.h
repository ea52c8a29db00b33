// Reads bitwise expressions such as "(x & m) | (42 & ~m)".
#ifndef VSHUF_FORMATS_TEXT_LOGIC_TEXT_H
#define VSHUF_FORMATS_TEXT_LOGIC_TEXT_H

#include "semantics/goal/logic_function.h"
#include "support/error.h"

enum { LOGIC_MAX_NESTING = 100 };

// Operators bind as in C. An integer stands in every lane of the type, and must fit one.
bool logic_parse(const char *text, VectorType type, LogicFunction *function, Error *error);

#endif
