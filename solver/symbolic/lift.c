// Takes a function's meaning from its machine code, so that other code can be held to it.
#include "solver/symbolic/lift.h"

typedef struct {
    const Terms *terms;
    bool found;
} PrivateValueSearch;

static void note_private_value(void *context, Term term, TermNode node) {
    PrivateValueSearch *search = context;
    Role role = role_of(search->terms, term, NULL);
    search->found |= role == ROLE_SECTION || role == ROLE_OBJECT || role == ROLE_CLOBBERED ||
                     (node.kind == TERM_VARIABLE && node.value >= TERM_FRESH_NAMES);
}

// Junk in registers is the same for both functions, but these values are not.
static bool is_comparable(const Spec *spec, Error *error) {
    PrivateValueSearch search = {spec->terms, false};
    TermMap seen = {0};
    for (size_t i = 0; i < spec->bytes.count; i++)
        term_visit(spec->terms, term_folded(spec->terms, spec->bytes.items[i].value), &seen,
                   note_private_value, &search);
    bool failed = seen.failed;
    term_map_free(&seen);
    if (failed)
        return FAIL_OUT_OF_MEMORY(error);
    return !search.found || FAIL(error, ERROR_UNSUPPORTED,
                                 "its output depends on an undefined value or on its own address");
}

bool lift_results(Spec *spec, const SymbolicRun *run, Error *error) {
    Terms *terms = spec->terms;
    for (size_t i = 0; i < run->obligations.count; i++) {
        const Obligation *part = &run->obligations.items[i];
        if (part->kind != MUST_RETURN)
            continue;
        size_t byte = spec->results.items[part->value].first_byte + (size_t)part->low / 8;
        Term placed = term_shl(terms, term_zero_extend(terms, part->actual, 8),
                               term_constant(terms, 8, (uint64_t)part->low % 8));
        spec->bytes.items[byte].value = term_or(terms, spec->bytes.items[byte].value, placed);
    }
    return is_comparable(spec, error);
}
