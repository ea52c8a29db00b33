// Integer quotients and remainders.
#include "formats/ir/reader.h"

#include "semantics/arithmetic/bit_functions.h"

typedef struct {
    Term quotient, remainder;
} Divided;

// As on paper, over the bits that the dividend may have. The remainder is never more than the bits
// taken so far, so doubling it cannot overflow.
static Divided divide_unsigned(Terms *terms, Term a, Term b) {
    unsigned width = term_width(terms, a);
    uint64_t x, y;
    if (term_value(terms, b, &y) && y > 0 && term_value(terms, a, &x))
        return (Divided){term_like(terms, a, x / y), term_like(terms, a, x % y)};
    if (term_value(terms, b, &y) && count_bits(y) == 1)
        return (Divided){term_lshr(terms, a, term_like(terms, a, (uint64_t)__builtin_ctzll(y))),
                         term_and(terms, a, term_like(terms, a, y - 1))};
    uint64_t most = (uint64_t)term_range(terms, a, false).high;
    Term rest = term_like(terms, a, 0), one = term_like(terms, a, 1), fits[64];
    for (unsigned bit = width; bit-- > 0;) {
        fits[bit] = term_constant(terms, 1, 0);
        if (most >> bit == 0)
            continue;
        rest = term_or(terms, term_shl(terms, rest, one),
                       term_zero_extend(terms, term_bit(terms, a, bit), width));
        fits[bit] = term_not(terms, term_ult(terms, rest, b));
        rest = term_ite(terms, fits[bit], term_sub(terms, rest, b), rest);
    }
    return (Divided){term_of_bits(terms, fits, width), rest};
}

static Term is_negative(Terms *terms, Term term) {
    return term_range(terms, term, true).low >= 0 ? term_constant(terms, 1, 0)
                                                  : term_sign(terms, term);
}

static Term negate_if(Terms *terms, Term condition, Term term) {
    return term_ite(terms, condition, term_negate(terms, term), term);
}

static Divided divide_signed(Terms *terms, Term a, Term b) {
    Term a_is_negative = is_negative(terms, a), b_is_negative = is_negative(terms, b);
    Divided sizes = divide_unsigned(terms, negate_if(terms, a_is_negative, a),
                                    negate_if(terms, b_is_negative, b));
    return (Divided){
        negate_if(terms, term_xor(terms, a_is_negative, b_is_negative), sizes.quotient),
        negate_if(terms, a_is_negative, sizes.remainder)};
}

// A divisor that may be zero or poison, and a quotient that overflows, are undefined behaviour.
static void require_divisible(Reader *reader, Term a, Term b, Bits divisor, bool is_signed) {
    Terms *terms = reader->terms;
    Term fails = term_or(terms, term_is_zero(terms, b), any_bit(terms, divisor.poison));
    Term least = term_like(terms, a, (uint64_t)1 << (term_width(terms, a) - 1));
    if (is_signed)
        fails =
            term_or(terms, fails, term_and(terms, term_eq(terms, a, least), every_bit(terms, b)));
    spec_require(reader->spec, term_not(terms, fails));
}

Value translate_division(Reader *reader, LLVMOpcode opcode) {
    Terms *terms = reader->terms;
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    bool is_quotient = opcode == LLVMSDiv || opcode == LLVMUDiv;
    Value a = narrow(reader, operand(reader, 0)), b = operand(reader, 1);
    Value result = value_new(reader, a.type);
    for (unsigned lane = 0; lane < a.type.lanes; lane++) {
        Taint taint = taint_none(terms);
        Term x = bits_settle(reader->spec, a.piece[lane], &taint);
        Term y = bits_settle(reader->spec, b.piece[lane], &taint);
        require_divisible(reader, x, y, b.piece[lane], is_signed);
        if (is_signed || !term_is(terms, b.piece[lane].undef, 0))
            doubt_if(reader, term_or(terms, taint.undecided, taint.poison),
                     "a division of undef or poison may be undefined");
        Divided division = (is_signed ? divide_signed : divide_unsigned)(terms, x, y);
        if (is_quotient && LLVMGetExact(reader->instruction))
            taint_poison_if(terms, &taint, any_bit(terms, division.remainder));
        result.piece[lane] = bits_result(
            terms, is_quotient ? division.quotient : division.remainder, taint, ONTO_NEVER);
    }
    return result;
}
