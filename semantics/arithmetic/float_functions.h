// IEEE arithmetic on bit patterns, shared by the instructions and the IR reader.
//
// A term's width gives its format: 16, 32 or 64. The environment is the default one: round to
// nearest, denormals kept, exceptions masked. Signs, comparisons, minimum, maximum and
// conversions to integers are exact.
// The rest are uninterpreted functions, written so that equal operations give equal terms; on
// constants they give what x86 computes.
#ifndef VSHUF_SEMANTICS_ARITHMETIC_FLOAT_FUNCTIONS_H
#define VSHUF_SEMANTICS_ARITHMETIC_FLOAT_FUNCTIONS_H

#include "semantics/term/term.h"

// Names of uninterpreted functions from here up, 65536 of them, are taken.
#define FLOAT_FUNCTION_NAMES ((uint64_t)0xF10A7 << 16)

// A predicate is the set of outcomes for which it holds. These are LLVMRealPredicate's numbers.
enum { FLOAT_EQUAL = 1, FLOAT_GREATER = 2, FLOAT_LESS = 4, FLOAT_UNORDERED = 8 };

// As x86 numbers them.
typedef enum { ROUND_NEAREST, ROUND_DOWN, ROUND_UP, ROUND_TOWARD_ZERO } Rounding;

Term float_negate(Terms *terms, Term a);
Term float_absolute(Terms *terms, Term a);
Term float_is_nan(Terms *terms, Term a);
Term float_quiet(Terms *terms, Term a); // sets a NaN's quiet bit
Term float_compare(Terms *terms, unsigned predicate, Term a, Term b);

// The predicate of a cmpps immediate.
unsigned float_predicate_of_immediate(unsigned immediate);

// As minps and maxps: a < b ? a : b, and a > b ? a : b.
Term float_minimum(Terms *terms, Term a, Term b);
Term float_maximum(Terms *terms, Term a, Term b);

Term float_add(Terms *terms, Term a, Term b);
Term float_subtract(Terms *terms, Term a, Term b);
Term float_multiply(Terms *terms, Term a, Term b);
Term float_divide(Terms *terms, Term a, Term b);
Term float_square_root(Terms *terms, Term a);

// What rcpps gives, or rsqrtps. Processors differ, so not even a constant has a known result.
Term float_estimate(Terms *terms, Term a, bool of_root);

// ±(a * b) ± c, rounded once. Not for 16 bits.
Term float_fused(Terms *terms, Term a, Term b, Term c, bool negate_product, bool negate_addend);

// To a whole number in the same format.
Term float_round(Terms *terms, Term a, Rounding rounding);

// To another format.
Term float_convert(Terms *terms, Term a, unsigned width, Rounding rounding);

// The integer may have any width.
Term float_from_integer(Terms *terms, Term integer, bool is_signed, unsigned width);

// Rounds toward zero. The result means nothing unless float_fits_integer holds, which is exact.
Term float_to_integer(Terms *terms, Term a, unsigned width);
Term float_fits_integer(Terms *terms, Term a, bool is_signed, unsigned width);

// Compilers may pick any NaN for an arithmetic result that they fold. Given such a result of a
// source program, this hides a constant NaN in an uninterpreted function, so that no refutation
// rests on its payload. Other terms come back as they are.
Term float_hide_nan(Terms *terms, Term result);

#endif
