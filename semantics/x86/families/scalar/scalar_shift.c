// General-purpose shifts and rotates. A variant is the TermKind that gives the direction.
#include "semantics/x86/scalar.h"

static bool goes_left(const Scalar *s) {
    return s->variant == TERM_SHL;
}

static Term count_get(Scalar *s, unsigned index) {
    Term count = term_extract(s->terms, operand_get(s, index), 0, s->width == 64 ? 6 : 5);
    return term_zero_extend(s->terms, count, s->width);
}

// The bit at the end that bits leave by.
static Term leading_bit(const Scalar *s, Term value) {
    return term_bit(s->terms, value, goes_left(s) ? s->width - 1 : 0);
}

static Term last_bit_out(const Scalar *s, Term value, Term count) {
    Term one_less = term_sub(s->terms, count, scalar_number(s, 1));
    return leading_bit(s, term_binary(s->terms, s->variant, value, one_less));
}

static Term defined_if(const Scalar *s, Term condition, Term value) {
    return term_ite(s->terms, condition, value, term_fresh(s->terms, term_width(s->terms, value)));
}

// A count of zero keeps every flag, and overflow is defined only for a count of one.
static void finish(Scalar *s, Term value, Term count, Term result, Term carry, bool rotates) {
    Terms *terms = s->terms;
    Term before[FLAG_COUNT];
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        before[flag] = machine_flag(s->machine, flag);
    if (!rotates)
        flags_of_result(s, result);
    flag_set(s, FLAG_CARRY, carry);
    Term sign_changed = term_xor(terms, term_sign(terms, value), term_sign(terms, result));
    flag_set(s, FLAG_OVERFLOW,
             defined_if(s, term_eq(terms, count, scalar_number(s, 1)), sign_changed));
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        flag_set(s, flag,
                 term_ite(terms, term_is_zero(terms, count), before[flag], s->machine->flag[flag]));
    operand_set(s, 0, result);
}

static void shift(Scalar *s) {
    Term value = operand_get(s, 0), count = count_get(s, 1);
    Term carry = last_bit_out(s, value, count);
    if (s->variant != TERM_ASHR && s->width < 32)
        carry = defined_if(s, term_ult(s->terms, count, scalar_number(s, s->width)), carry);
    finish(s, value, count, term_binary(s->terms, s->variant, value, count), carry, false);
}

static Term funnel(const Scalar *s, Term value, Term fill, Term count) {
    return goes_left(s) ? term_funnel_left(s->terms, value, fill, count)
                        : term_funnel_right(s->terms, fill, value, count);
}

static void rotate(Scalar *s) {
    Term value = operand_get(s, 0), count = count_get(s, 1);
    Term result = funnel(s, value, value, count);
    finish(s, value, count, result, term_bit(s->terms, result, goes_left(s) ? 0 : s->width - 1),
           true);
}

static void rotate_through_carry(Scalar *s) {
    Terms *terms = s->terms;
    Term value = operand_get(s, 0), count = count_get(s, 1);
    Term carry = machine_flag(s->machine, FLAG_CARRY), period = scalar_number(s, s->width + 1),
         steps = count;
    for (unsigned turns = 31 / (s->width + 1); turns > 0; turns--)
        steps =
            term_ite(terms, term_ult(terms, steps, period), steps, term_sub(terms, steps, period));

    // What comes in is the carry, then the bits that left.
    Term fill = goes_left(s)
                    ? term_concat(terms, carry, term_extract(terms, value, 1, s->width - 1))
                    : term_concat(terms, term_extract(terms, value, 0, s->width - 1), carry);
    Term result = term_ite(terms, term_eq(terms, steps, scalar_number(s, s->width)), fill,
                           funnel(s, value, fill, steps));
    carry = term_ite(terms, term_is_zero(terms, steps), carry, last_bit_out(s, value, steps));
    finish(s, value, count, result, carry, true);
}

static void double_shift(Scalar *s) {
    Terms *terms = s->terms;
    Term value = operand_get(s, 0), fill = operand_get(s, 1), count = count_get(s, 2);
    Term result = funnel(s, value, fill, count), carry = last_bit_out(s, value, count);
    if (s->width == 16) { // only here can the count reach the width
        Term in_range = term_ult(terms, count, scalar_number(s, 17));
        result = defined_if(s, in_range, term_ite(terms, term_bit(terms, count, 4), fill, result));
        carry = defined_if(s, in_range, carry);
    }
    finish(s, value, count, result, carry, false);
}

static void shlx(Scalar *s) {
    Term value = operand_get(s, 1);
    operand_set(s, 0, term_binary(s->terms, s->variant, value, count_get(s, 2)));
}

static void rorx(Scalar *s) {
    Term value = operand_get(s, 1);
    operand_set(s, 0, funnel(s, value, value, count_get(s, 2)));
}

static const Definition rows[] = {
    {SCALAR(SHL, shift), .variant = TERM_SHL},
    {SCALAR(SHR, shift), .variant = TERM_LSHR},
    {SCALAR(SAR, shift), .variant = TERM_ASHR},
    {SCALAR(ROL, rotate), .variant = TERM_SHL},
    {SCALAR(ROR, rotate), .variant = TERM_LSHR},
    {SCALAR(RCL, rotate_through_carry), .variant = TERM_SHL},
    {SCALAR(RCR, rotate_through_carry), .variant = TERM_LSHR},
    {SCALAR(SHLD, double_shift), .variant = TERM_SHL},
    {SCALAR(SHRD, double_shift), .variant = TERM_LSHR},
    {SCALAR(SHLX, shlx), .variant = TERM_SHL},
    {SCALAR(SHRX, shlx), .variant = TERM_LSHR},
    {SCALAR(SARX, shlx), .variant = TERM_ASHR},
    {SCALAR(RORX, rorx), .variant = TERM_LSHR},
};

FAMILY(scalar_shift_family, "scalar shift", rows);
