// Takes a function's meaning from its machine code, so that other code can be held to it.
#include "solver/symbolic/lift.h"

#include "semantics/spec/proof.h"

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

// The byte that was in the result's place at entry.
static Term byte_at_entry(const SymbolicRun *run, const Obligation *part) {
    if (!part->name)
        return initial_memory(run->terms, location_of(run->terms, part->address)).value;
    Machine entry = run->entry;
    return machine_has_register(part->name) ? machine_read(&entry, part->name).byte[part->byte]
                                            : NO_TERM;
}

static bool is_junk(const Terms *terms, Term term) {
    TermNode node = term_node(terms, term_folded(terms, term));
    while (node.kind == TERM_EXTRACT)
        node = term_node(terms, node.argument[0]);
    return node.kind == TERM_APPLY || (node.kind == TERM_VARIABLE && node.value < SPEC_NAMES);
}

// Under the wrong convention, two kernels agree because neither seems to do anything. But a
// reference may well return its first argument, and a case of it may have nothing to store.
static bool shows_anything(const Spec *spec, const SymbolicRun *run, Error *error) {
    Terms *terms = spec->terms;
    bool returns_junk = spec->results.count > 0;
    for (size_t i = 0; i < run->obligations.count; i++) {
        const Obligation *part = &run->obligations.items[i];
        if (part->kind != MUST_RETURN)
            continue;
        Term before = byte_at_entry(run, part);
        if (!before ||
            term_folded(terms, part->actual) !=
                term_folded(terms, term_extract(terms, before, 0, term_width(terms, part->actual))))
            return true;
        returns_junk &= is_junk(terms, before);
    }
    if (spec->results.count == 0 && spec->stores.count > 0)
        return true;
    spec->exploration->assumptions |= ASSUMED_IDLE_REFERENCE;
    return !returns_junk || spec->stores.count > 0 || spec->exploration->pin_count > 0 ||
           FAIL(error, ERROR_UNSUPPORTED,
                "the result is never written, so nothing can be shown; check --signature and "
                "--place");
}

// Every rewriting of float arithmetic leaves one of its functions in the pool.
static bool computes_floats(const Terms *terms) {
    for (Term term = 1; term < terms_count(terms); term++) {
        TermNode node = term_node(terms, term);
        if (node.kind == TERM_APPLY && node.value < SPEC_MEMORY)
            return true;
    }
    return false;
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
    if (run->machine.x87_depth != NO_TERM)
        spec->in_mmx_state =
            term_eq(terms, run->machine.x87_depth, term_constant(terms, 8, X87_REGISTERS));
    if (computes_floats(terms))
        spec->exploration->assumptions |= ASSUMED_ANY_NAN;
    return is_comparable(spec, error) && shows_anything(spec, run, error);
}
