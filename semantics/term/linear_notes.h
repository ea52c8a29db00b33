// What a pool remembers about bounds and linear forms. Not for files outside this folder.
#ifndef VSHUF_SEMANTICS_TERM_LINEAR_NOTES_H
#define VSHUF_SEMANTICS_TERM_LINEAR_NOTES_H

#include "semantics/term/linear.h"
#include "semantics/term/rewrite.h"

typedef struct {
    TermBounds bounds;
    Term whole;
    bool is_stated;
} BoundsNote;

typedef struct {
    unsigned count;
    uint64_t bits;
} LowBitsNote;

typedef struct {
    int64_t constant;
    uint32_t first, count; // in `addends`
} FormNote;

// The maps give 1 + a position in the array beside them. Empty when zeroed.
typedef struct {
    TermMap bounded, fixed, formed;
    ARRAY(BoundsNote) bounds;
    ARRAY(LowBitsNote) low_bits;
    ARRAY(FormNote) forms;
    ARRAY(Addend) addends;
    ARRAY(Term) pending;
    WantedBits wanted;
} LinearNotes;

void linear_notes_clear(LinearNotes *notes);
void linear_notes_free(LinearNotes *notes);

// What the stated bounds say about the term's signed value, directly or as a piece of a whole.
bool linear_notes_bounds(const LinearNotes *notes, Term term, TermBounds *bounds);

// Whether the form's low bits follow from those that were stated for the addresses in it.
bool linear_notes_low_bits(LinearNotes *notes, const Linear *form, unsigned count, bool is_rounded,
                           uint64_t *bits);

#endif
