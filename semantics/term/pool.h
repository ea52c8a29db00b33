// The pool's storage, shared by the files of this folder. Not for others.
#ifndef VSHUF_SEMANTICS_TERM_POOL_H
#define VSHUF_SEMANTICS_TERM_POOL_H

#include "semantics/term/linear_notes.h"
#include "support/array.h"

typedef enum { POOL_OUT_OF_MEMORY, POOL_FULL, POOL_TIMED_OUT } PoolFailure;

struct Terms {
    ARRAY(TermNode) nodes;
    Term *slots; // open addressing over the nodes that are not built in
    size_t slot_count;
    uint64_t fresh_count;
    LinearNotes linear;
    bool has_narrow_addresses;

    // See fold_extract.
    ARRAY(TermNode) postponed;
    unsigned sinking;
    bool unwinding;

    bool folding, failed;
    PoolFailure cause; // of the first failure
    Budget *budget;    // may be NULL
};

// Every pool starts with the byte constants, then a zero and a one of each width.
enum { FIRST_BYTE = 1, FIRST_SMALL = FIRST_BYTE + 256, BUILT_IN_TERMS = FIRST_SMALL + 2 * 64 };

// The one node with these fields. A new node's `folded` is as given, or itself for NO_TERM.
Term pool_intern(Terms *terms, TermNode node);

// NO_TERM if there is no such node.
Term pool_find(const Terms *terms, TermNode node);

static inline Term pool_constant(Terms *terms, unsigned width, uint64_t value) {
    value &= low_bits(width);
    if (width == 8)
        return FIRST_BYTE + (Term)value;
    if (value < 2)
        return FIRST_SMALL + 2 * (width - 1) + (Term)value;
    return pool_intern(terms,
                       (TermNode){.kind = TERM_CONSTANT, .width = (uint8_t)width, .value = value});
}

// These take and give folded terms.
Term fold_extract(Terms *terms, Term term, unsigned low, unsigned width);
Term fold_concat(Terms *terms, Term high, Term low);
Term fold_ite(Terms *terms, Term condition, Term then, Term otherwise);
Term fold_not(Terms *terms, Term term);
Term fold_binary(Terms *terms, TermKind kind, Term a, Term b);

#endif
