// What a synthesized sequence may use. Every engine obeys the same rules.
#ifndef VSHUF_SOLVER_SEARCH_RULES_H
#define VSHUF_SOLVER_SEARCH_RULES_H

#include "semantics/goal/mask.h"
#include "semantics/x86/isa.h"
#include "support/array.h"

typedef struct {
    Isa isa;
    const ZydisMnemonic *excluded; // a name excludes its legacy and its VEX spelling
    size_t excluded_count;
    bool no_constants;      // no constant pool and no write masks
    bool no_write_masks;    // as no mask register may change
    bool free_constants;    // both are hoisted, and cost nothing
    bool counts_accesses;   // a kernel's loads and stores all cost 1, unless they are folded
    unsigned memory_inputs; // as in Program
} SearchRules;

static inline bool rules_allow_write_masks(const SearchRules *rules) {
    return rules->isa & ISA_AVX512F && !rules->no_constants && !rules->no_write_masks;
}

typedef ARRAY(ZydisMnemonic) Mnemonics;

// Adds those of --exclude, which has commas or spaces between them.
bool rules_parse_excluded(const char *list, Mnemonics *excluded, Error *error);

// `rules` may be NULL.
bool rules_exclude(const SearchRules *rules, ZydisMnemonic mnemonic);

// Fails if the type is wider than the level's registers.
bool rules_admit_type(const SearchRules *rules, VectorType type, Error *error);

#endif
