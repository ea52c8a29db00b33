// A term's value as a constant plus a few multiples of atoms, with bounds: the form in which
// addresses and loop counters are compared.
//
// Forms hold for the inputs that meet the stated bounds, so whoever states a bound must also assume
// it. Folding never uses bounds. Each term's form is worked out once for its pool.
#ifndef VSHUF_SEMANTICS_TERM_LINEAR_H
#define VSHUF_SEMANTICS_TERM_LINEAR_H

#include "semantics/term/interval.h"
#include "semantics/term/term.h"

// The signed value is one of low, low + step, ... up to high.
typedef struct {
    int64_t low, high;
    uint64_t step;
} TermBounds;

// `variable` is a variable, an application, or a concatenation of those such as an element in
// memory. State bounds before asking for its form: else all are forgotten, and later ones may
// differ.
void term_bound_variable(Terms *terms, Term variable, int64_t low, int64_t high, uint64_t step);

// False if none were stated.
bool term_bounds(const Terms *terms, Term variable, TermBounds *bounds);

// The bounded concatenation that the term is a piece of, or NO_TERM.
Term term_bounded_whole(const Terms *terms, Term piece);

enum { LINEAR_MAX_FIXED_BITS = 6 };

// States the low bits of an address, which may be none. It stays one atom, unlike a variable that
// is bounded with a step.
void term_fix_low_bits(Terms *terms, Term variable, unsigned count, uint64_t bits);

// The last such address of which more low bits would have given some term a simpler form.
typedef struct {
    Term variable; // or NO_TERM
    unsigned count;
    bool is_rounded; // rather than tested
} WantedBits;

WantedBits term_wanted_bits(const Terms *terms);

// The width at which the pool's addresses wrap around: 64 in a fresh pool, or 32.
void terms_set_address_bits(Terms *terms, unsigned bits);
unsigned terms_address_bits(const Terms *terms);

enum { LINEAR_MAX_ADDENDS = 24 };

typedef struct {
    Interval range; // of the atom, which is read as signed if this goes below zero
    int64_t coefficient;
    Term atom; // folded
} Addend;

// Stands for a value modulo 2^width.
typedef struct {
    unsigned width, count;
    int64_t constant;
    Addend addend[LINEAR_MAX_ADDENDS]; // sorted by atom; no coefficient is 0
} Linear;

void linear_of(Terms *terms, Term term, Linear *form);

// Adds a multiple of a form that is at least as wide. False if there are too many addends.
bool linear_add(Linear *sum, const Linear *other, uint64_t factor);

// Of the sum as it is written, before any wrapping around.
Interval linear_range(const Linear *form);

// Equal forms give the same folded term.
Term linear_term(Terms *terms, const Linear *form);

// The values that the term can have.
Interval term_range(Terms *terms, Term term, bool is_signed);

// The same value without what cancels: (p + 96) - p is 96. Gives the term itself if nothing does.
Term term_simplify_linear(Terms *terms, Term term);

#endif
