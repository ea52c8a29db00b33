// The bit-vector language in which every meaning is written.
//
// Terms are 1 to 64 bits wide and hash-consed, so equal handles mean equal values. Constructors
// fold constants, extracts, concatenations and choices, so the same definition of an instruction
// yields numbers from numbers, and byte labels from byte labels. Conditions are 1 bit wide.
#ifndef VSHUF_SEMANTICS_TERM_TERM_H
#define VSHUF_SEMANTICS_TERM_TERM_H

#include "support/bits.h"
#include "support/budget.h"
#include "support/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Owns terms. One thread uses a pool at a time.
typedef struct Terms Terms;

// An index into a pool. Arguments have lower indices than their users.
typedef uint32_t Term;

enum {
    NO_TERM = 0,
    TERM_MAX_COUNT = 1 << 23,
};

typedef enum {
    TERM_CONSTANT, // value: the bits
    TERM_VARIABLE, // value: the name
    TERM_APPLY,    // value: names an uninterpreted function of up to three arguments
    TERM_EXTRACT,  // value: the lowest bit taken
    TERM_CONCAT,   // high, low
    TERM_ITE,      // condition, then, else
    TERM_NOT,
    TERM_AND,
    TERM_OR,
    TERM_XOR,
    TERM_ADD,
    TERM_SUB,
    TERM_MUL,
    TERM_SHL, // as in SMT-LIB, a count past the width shifts everything out
    TERM_LSHR,
    TERM_ASHR,
    TERM_EQ,
    TERM_ULT,
    TERM_SLT,
} TermKind;

typedef struct {
    uint64_t value;
    Term argument[3];   // NO_TERM where absent
    Term folded;        // the equal term that folding gives; itself, if it is one
    uint32_t depth;     // any: a walk over terms must not recurse
    uint8_t arithmetic; // the most sums, products and orderings on a path down to a leaf, up to 255
    uint8_t kind;       // a TermKind
    uint8_t width;
} TermNode;

Terms *terms_new(void);
void terms_free(Terms *terms);

// Forgets all terms and any failure, but keeps the memory.
void terms_clear(Terms *terms);

// With folding off, constructors return what was asked for, node by node, for another solver to
// recheck. term_value and term_folded still see what folding would have given.
void terms_set_folding(Terms *terms, bool folding);

// True once memory, the budget or the limit above ran out. Constructors then return zeros of the
// right width, so ask before trusting any result.
bool terms_failed(const Terms *terms);

// False if so, with ERROR_SYSTEM, ERROR_TIMEOUT or ERROR_UNSUPPORTED.
bool terms_complete(const Terms *terms, Error *error);

// Nearly all work on a function is making and walking terms, so that spends from this budget,
// which may be NULL.
void terms_set_budget(Terms *terms, Budget *budget);

// For a long loop of the caller's own; false once the pool has failed. Like the next, it changes no
// term, and so takes a constant pool.
bool terms_spend(const Terms *terms, uint64_t units);

// Fails the pool, for a caller that has no error to fill.
void terms_lack_memory(const Terms *terms);

// Every term is below this.
size_t terms_count(const Terms *terms);

TermNode term_node(const Terms *terms, Term term);
unsigned term_width(const Terms *terms, Term term);
Term term_folded(const Terms *terms, Term term);

// Whether the term folds to a constant, and which.
bool term_value(const Terms *terms, Term term, uint64_t *value);
bool term_is(const Terms *terms, Term term, uint64_t value);

// The bits of the term that may be set.
uint64_t possible_bits(const Terms *terms, Term term);

// The value is cut to the width.
Term term_constant(Terms *terms, unsigned width, uint64_t value);

// The same name and width give the same variable. Names from TERM_FRESH_NAMES up are reserved.
#define TERM_FRESH_NAMES ((uint64_t)1 << 63)
Term term_variable(Terms *terms, unsigned width, uint64_t name);
Term term_fresh(Terms *terms, unsigned width);

// Arguments after the first may be NO_TERM.
Term term_apply(Terms *terms, unsigned width, uint64_t function, Term a, Term b, Term c);

Term term_extract(Terms *terms, Term term, unsigned low, unsigned width);
Term term_concat(Terms *terms, Term high, Term low);
Term term_ite(Terms *terms, Term condition, Term then, Term otherwise);
Term term_not(Terms *terms, Term term);

// Any kind from TERM_AND on; the arguments are equally wide.
Term term_binary(Terms *terms, TermKind kind, Term a, Term b);

// What term_binary gives for constants that are `width` wide, before it is cut to its width.
uint64_t term_compute(TermKind kind, unsigned width, uint64_t a, uint64_t b);

// The node's operation on other arguments. Substitution and evaluation are walks over this.
Term term_rebuild(Terms *terms, TermNode node, const Term argument[3]);

#define TERM_BINARY(name, kind)                                                                    \
    static inline Term name(Terms *terms, Term a, Term b) {                                        \
        return term_binary(terms, kind, a, b);                                                     \
    }
TERM_BINARY(term_and, TERM_AND)
TERM_BINARY(term_or, TERM_OR)
TERM_BINARY(term_xor, TERM_XOR)
TERM_BINARY(term_add, TERM_ADD)
TERM_BINARY(term_sub, TERM_SUB)
TERM_BINARY(term_mul, TERM_MUL)
TERM_BINARY(term_shl, TERM_SHL)
TERM_BINARY(term_lshr, TERM_LSHR)
TERM_BINARY(term_ashr, TERM_ASHR)
TERM_BINARY(term_eq, TERM_EQ)
TERM_BINARY(term_ult, TERM_ULT)
TERM_BINARY(term_slt, TERM_SLT)
#undef TERM_BINARY

// The rest is shorthand for the constructors above.

Term term_bit(Terms *terms, Term term, unsigned position);
Term term_sign(Terms *terms, Term term);

// A constant as wide as `like`.
Term term_like(Terms *terms, Term like, uint64_t value);

// All ones if the condition holds, else zero.
Term term_spread(Terms *terms, Term condition, unsigned width);

// To a smaller width, both truncate.
Term term_zero_extend(Terms *terms, Term term, unsigned width);
Term term_sign_extend(Terms *terms, Term term, unsigned width);

// Clamps a signed or unsigned value to the signed or unsigned range of a narrower width.
Term term_saturate(Terms *terms, Term term, bool from_signed, bool to_signed, unsigned width);

// The upper half of high:low shifted left, or the lower half shifted right, by the count modulo the
// width, which is a power of two. With high equal to low, these rotate.
Term term_funnel_left(Terms *terms, Term high, Term low, Term count);
Term term_funnel_right(Terms *terms, Term high, Term low, Term count);

Term term_population(Terms *terms, Term term);

// items[index modulo count], for a power of two. Build every indexed read with this: Z3 proves two
// such reads equal at once, but can take forever on two that are written differently.
Term term_select(Terms *terms, Term index, const Term *items, unsigned count);

#endif
