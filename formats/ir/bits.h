// Up to 64 bits of an IR value, with what is known of their definedness.
//
// Moves, logic and selects track undef exactly, bit by bit. Any other operation first settles the
// undef bits of its operands on choices. The outcome is one that the source allows, so code that
// matches it is right. But compilers take more liberties with such results than the
// language grants, and uses do not always choose anew here. So the result is marked undecided, and
// code that differs in it is not refuted.
#ifndef VSHUF_FORMATS_IR_BITS_H
#define VSHUF_FORMATS_IR_BITS_H

#include "semantics/spec/spec.h"

// The fields of a SpecByte, at any one width. Poison covers a lane whole or not at all.
typedef SpecByte Bits;

Bits bits_plain(Terms *terms, Term value);
Bits bits_zero(Terms *terms, unsigned width);
Bits bits_undef(Terms *terms, unsigned width);
Bits bits_poison(Terms *terms, unsigned width);

Bits bits_extract(Terms *terms, Bits bits, unsigned low, unsigned width);
Bits bits_concat(Terms *terms, Bits high, Bits low);
Bits bits_ite(Terms *terms, Term condition, Bits then, Bits otherwise);

// TERM_AND, TERM_OR or TERM_XOR.
Bits bits_logic(Terms *terms, TermKind kind, Bits a, Bits b);

// TERM_SHL, TERM_LSHR, or TERM_ASHR on a sign that is not undef.
Bits bits_shift(Terms *terms, TermKind kind, Bits bits, Term count);

// Whether any bit of a mask is set, and whether all are.
Term any_bit(Terms *terms, Term mask);
Term every_bit(Terms *terms, Term mask);

// What a result inherits from the operands that it was computed from, as conditions.
typedef struct {
    Term poison, undecided;
    Term one_undef, all_undef; // some operand is undef in every bit; each of them is
} Taint;

Taint taint_none(Terms *terms);
void taint_add(Terms *terms, Taint *taint, Bits operand);
void taint_poison_if(Terms *terms, Taint *taint, Term condition);

// Takes each bit from `set` or `clear`, as the mask says.
Term bits_merge(Terms *terms, Term mask, Term set, Term clear);

// An operand's value for this use. Also adds it to the taint.
Term bits_settle(Spec *spec, Bits operand, Taint *taint);

// Makes the bits poison or undecided as the taint says.
Bits bits_taint(Terms *terms, Bits bits, Taint taint);

// When an operation can give every value, so that its result is undef.
typedef enum { ONTO_NEVER, ONTO_IF_ONE_UNDEF, ONTO_IF_ALL_UNDEF } Onto;

Bits bits_result(Terms *terms, Term value, Taint taint, Onto onto);

#endif
