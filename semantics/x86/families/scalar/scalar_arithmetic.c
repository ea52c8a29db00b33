// General-purpose logic, addition, multiplication and division.
#include "semantics/arithmetic/division.h"
#include "semantics/x86/scalar.h"

// A variant is a TermKind, with these.
enum { KIND = 0xFF, FLAGS_ONLY = 1 << 8, WITH_CARRY = 1 << 9, SIGNED = 1 << 10 };

static void result_set(Scalar *s, Term result) {
    if (!(s->variant & FLAGS_ONLY))
        operand_set(s, 0, result);
}

static void logic(Scalar *s) {
    Term a = operand_get(s, 0), b = operand_get(s, 1);
    Term result = term_binary(s->terms, s->variant & KIND, a, b);
    flags_of_result(s, result);
    result_set(s, result);
}

static void invert(Scalar *s) {
    operand_set(s, 0, term_not(s->terms, operand_get(s, 0)));
}

// The sum or difference, and all its flags.
static Term sum(Scalar *s, Term a, Term b) {
    Terms *terms = s->terms;
    TermKind kind = s->variant & KIND;
    Term carry_in =
        s->variant & WITH_CARRY ? machine_flag(s->machine, FLAG_CARRY) : term_constant(terms, 1, 0);
    Term result = term_binary(terms, kind, term_binary(terms, kind, a, b),
                              term_zero_extend(terms, carry_in, s->width));
    flags_of_result(s, result);

    Term left = kind == TERM_ADD ? result : a, right = kind == TERM_ADD ? a : b;
    flag_set(s, FLAG_CARRY, term_borrows(terms, left, right, carry_in));

    // Overflow is a sign that is not the exact result's. Written so, the conditions that follow a
    // comparison fold to one comparison of its operands. a + b + carry is a - ~b - !carry.
    Term taken = kind == TERM_ADD ? term_not(terms, b) : b;
    Term borrows = kind == TERM_ADD ? term_not(terms, carry_in) : carry_in;
    Term negative = term_ite(terms, borrows, term_not(terms, term_slt(terms, taken, a)),
                             term_slt(terms, a, taken));
    flag_set(s, FLAG_OVERFLOW, term_xor(terms, term_sign(terms, result), negative));
    if (kind == TERM_SUB && !(s->variant & WITH_CARRY))
        flag_set(s, FLAG_ZERO, term_eq(terms, a, b));
    return result;
}

static void add(Scalar *s) {
    Term a = operand_get(s, 0), b = operand_get(s, 1);
    result_set(s, sum(s, a, b));
}

static void neg(Scalar *s) {
    operand_set(s, 0, sum(s, term_constant(s->terms, s->width, 0), operand_get(s, 0)));
}

static void inc(Scalar *s) {
    Term carry = machine_flag(s->machine, FLAG_CARRY);
    operand_set(s, 0, sum(s, operand_get(s, 0), term_constant(s->terms, s->width, 1)));
    flag_set(s, FLAG_CARRY, carry);
}

// The variant is the operation on the carry flag and 1.
static void change_carry(Scalar *s) {
    flag_set(s, FLAG_CARRY,
             term_binary(s->terms, s->variant, machine_flag(s->machine, FLAG_CARRY),
                         term_constant(s->terms, 1, 1)));
}

static void clc(Scalar *s) {
    flag_clear(s, FLAG_CARRY);
}

// With one operand, the other factor and the product are the hidden operands that follow it.
static void mul(Scalar *s) {
    Terms *terms = s->terms;
    unsigned count = s->instruction->decoded.operand_count_visible;
    Term a = operand_get(s, count == 3 ? 2 : 0), b = operand_get(s, 1);
    Term low = term_mul(terms, a, b), high = term_multiply_high(terms, a, b, s->variant & SIGNED);
    if (count > 1) {
        operand_set(s, 0, low);
    } else if (s->width == 8) {
        operand_set(s, 2, term_concat(terms, high, low));
    } else {
        operand_set(s, 1, low);
        operand_set(s, 2, high);
    }
    Term extension = s->variant & SIGNED ? term_spread(terms, term_sign(terms, low), s->width)
                                         : term_like(terms, low, 0);
    Term overflow = term_not(terms, term_eq(terms, high, extension));
    flags_undefine(s);
    flag_set(s, FLAG_CARRY, overflow);
    flag_set(s, FLAG_OVERFLOW, overflow);
}

static void mulx(Scalar *s) {
    Term a = operand_get(s, 2), b = operand_get(s, 3);
    operand_set(s, 1, term_mul(s->terms, a, b));
    operand_set(s, 0, term_multiply_high(s->terms, a, b, false));
}

// The dividend is the hidden operands that follow the divisor: ax, or else rax and then rdx.
static void divide(Scalar *s) {
    Terms *terms = s->terms;
    Term divisor = operand_get(s, 0), first = operand_get(s, 1);
    Term high = s->width == 8 ? term_extract(terms, first, 8, 8) : operand_get(s, 2);
    Divided result = term_divide_pair(terms, high, term_extract(terms, first, 0, s->width), divisor,
                                      s->variant & SIGNED);
    if (!s->failed && s->machine->on_trap)
        s->machine->on_trap(s->machine->memory.context, result.fails);
    else if (!s->failed && term_is(terms, result.fails, 1))
        s->failed = !FAIL(s->error, ERROR_FAULT, DIVIDE_ERROR);
    if (s->width == 8) {
        operand_set(s, 1, term_concat(terms, result.remainder, result.quotient));
    } else {
        operand_set(s, 1, result.quotient);
        operand_set(s, 2, result.remainder);
    }
    flags_undefine(s);
}

static const Definition rows[] = {
    {SCALAR(AND, logic), .variant = TERM_AND},
    {SCALAR(OR, logic), .variant = TERM_OR},
    {SCALAR(XOR, logic), .variant = TERM_XOR},
    {SCALAR(TEST, logic), .variant = TERM_AND | FLAGS_ONLY},
    {SCALAR(NOT, invert)},
    {SCALAR(ADD, add), .variant = TERM_ADD},
    {SCALAR(ADC, add), .variant = TERM_ADD | WITH_CARRY},
    {SCALAR(SUB, add), .variant = TERM_SUB},
    {SCALAR(SBB, add), .variant = TERM_SUB | WITH_CARRY},
    {SCALAR(CMP, add), .variant = TERM_SUB | FLAGS_ONLY},
    {SCALAR(NEG, neg), .variant = TERM_SUB},
    {SCALAR(INC, inc), .variant = TERM_ADD},
    {SCALAR(DEC, inc), .variant = TERM_SUB},
    {SCALAR(STC, change_carry), .variant = TERM_OR},
    {SCALAR(CMC, change_carry), .variant = TERM_XOR},
    {SCALAR(CLC, clc)},
    {SCALAR(MUL, mul)},
    {SCALAR(IMUL, mul), .variant = SIGNED},
    {SCALAR(MULX, mulx)},
    {SCALAR(DIV, divide)},
    {SCALAR(IDIV, divide), .variant = SIGNED},
};

FAMILY(scalar_arithmetic_family, "scalar arithmetic", rows);
