// Reads the facts of --assume, such as "n in 0..70" or "src align 16".
#ifndef VSHUF_FORMATS_TEXT_FACT_TEXT_H
#define VSHUF_FORMATS_TEXT_FACT_TEXT_H

#include "semantics/spec/facts.h"

// Appends the fact, or several that `;` separates.
bool facts_parse(const char *text, Facts *facts, Error *error);

#endif
