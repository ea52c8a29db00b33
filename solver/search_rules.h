// What a synthesized sequence may use. Every engine obeys the same rules.
#ifndef VSHUF_SOLVER_SEARCH_RULES_H
#define VSHUF_SOLVER_SEARCH_RULES_H

#include "semantics/goal/mask.h"
#include "semantics/x86/isa.h"

typedef struct {
    Isa isa;
    const ZydisMnemonic *excluded; // a name excludes its legacy and its VEX spelling
    size_t excluded_count;
    bool no_constants;      // no constant pool and no write masks
    bool free_constants;    // both are hoisted, and cost nothing
    unsigned memory_inputs; // as in Program
} SearchRules;

// `rules` may be NULL.
bool rules_exclude(const SearchRules *rules, ZydisMnemonic mnemonic);

// Fails if the type is wider than the level's registers.
bool rules_admit_type(const SearchRules *rules, VectorType type, Error *error);

#endif
