// Arithmetic on integers wider than 64 bits, word by word and with carries as adc and sbb have
// them.
#include "formats/ir/reader.h"

#include "semantics/arithmetic/bit_functions.h"
#include "support/text.h"

enum { MAX_WORDS = 16 };

// Lowest first, with room for a whole product.
typedef struct {
    Term word[2 * MAX_WORDS];
    unsigned count;
} WideInteger;

static Term fill_of(Terms *terms, Term word, bool is_signed) {
    return term_spread(terms, is_signed ? term_sign(terms, word) : term_constant(terms, 1, 0), 64);
}

// The low `bits` of it, extended to `count` words.
static WideInteger extended(Terms *terms, WideInteger a, unsigned bits, bool is_signed,
                            unsigned count) {
    unsigned top = (bits - 1) / 64;
    a.word[top] =
        term_extend(terms, term_extract(terms, a.word[top], 0, bits - 64 * top), is_signed, 64);
    for (unsigned i = top + 1; i < count; i++)
        a.word[i] = fill_of(terms, a.word[top], is_signed);
    a.count = count;
    return a;
}

static WideInteger settle_lane(Reader *reader, Value vector, unsigned lane, bool is_signed,
                               Taint *taint) {
    WideInteger a = {.count = lane_pieces(vector.type)};
    if (a.count > MAX_WORDS)
        refuse(reader, "arithmetic is modelled up to i%d", 64 * MAX_WORDS);
    for (unsigned i = 0; i < a.count; i++)
        a.word[i] = bits_settle(reader->spec, value_lane(vector, lane).piece[i], taint);
    return extended(reader->terms, a, vector.type.lane_bits, is_signed, a.count);
}

static void set_lane(Terms *terms, Value vector, unsigned lane, WideInteger a, Taint taint) {
    for (unsigned i = 0; i < lane_pieces(vector.type); i++)
        value_lane(vector, lane).piece[i] =
            bits_result(terms, term_extract(terms, a.word[i], 0, piece_width(vector.type, i)),
                        taint, ONTO_IF_ALL_UNDEF);
}

static WideInteger wide_zero(Terms *terms, unsigned count) {
    return extended(terms, (WideInteger){{term_constant(terms, 64, 0)}, 1}, 64, false, count);
}

static WideInteger sum(Terms *terms, TermKind kind, WideInteger a, WideInteger b) {
    Term carry = term_constant(terms, 1, 0);
    for (unsigned i = 0; i < a.count; i++) {
        Term result = term_binary(terms, kind, term_binary(terms, kind, a.word[i], b.word[i]),
                                  term_zero_extend(terms, carry, 64));
        carry = kind == TERM_ADD ? term_borrows(terms, result, a.word[i], carry)
                                 : term_borrows(terms, a.word[i], b.word[i], carry);
        a.word[i] = result;
    }
    return a;
}

static bool is_one_signed_word(Terms *terms, WideInteger a) {
    for (unsigned i = 1; i < a.count; i++)
        if (term_folded(terms, a.word[i]) != term_folded(terms, fill_of(terms, a.word[0], true)))
            return false;
    return true;
}

static WideInteger product(Terms *terms, WideInteger a, WideInteger b) {
    WideInteger total = wide_zero(terms, a.count);
    if (is_one_signed_word(terms, a) && is_one_signed_word(terms, b)) {
        total.word[0] = term_mul(terms, a.word[0], b.word[0]);
        total.word[1] = term_multiply_high(terms, a.word[0], b.word[0], true);
        return extended(terms, total, 128, true, a.count);
    }
    for (unsigned i = 0; i < a.count; i++) {
        for (unsigned j = 0; i + j < a.count; j++) {
            WideInteger part = wide_zero(terms, a.count);
            part.word[i + j] = term_mul(terms, a.word[i], b.word[j]);
            if (i + j + 1 < a.count)
                part.word[i + j + 1] = term_multiply_high(terms, a.word[i], b.word[j], false);
            total = sum(terms, TERM_ADD, total, part);
        }
    }
    return total;
}

static WideInteger compute(Terms *terms, TermKind kind, WideInteger a, WideInteger b) {
    return kind == TERM_MUL ? product(terms, a, b) : sum(terms, kind, a, b);
}

// Whether the result, taken with room to spare, needs more than `bits`.
static Term wraps(Terms *terms, TermKind kind, WideInteger a, WideInteger b, unsigned bits,
                  bool is_signed) {
    if (bits <= 64)
        return overflows(terms, kind, term_extract(terms, a.word[0], 0, bits),
                         term_extract(terms, b.word[0], 0, bits), is_signed);
    unsigned count = kind == TERM_MUL ? 2 * a.count : a.count + 1;
    WideInteger exact = compute(terms, kind, extended(terms, a, bits, is_signed, count),
                                extended(terms, b, bits, is_signed, count));
    WideInteger kept = extended(terms, exact, bits, is_signed, count);
    Term same = term_constant(terms, 1, 1);
    for (unsigned i = 0; i < count; i++)
        same = term_and(terms, same, term_eq(terms, exact.word[i], kept.word[i]));
    return term_not(terms, same);
}

Value translate_wide_arithmetic(Reader *reader, TermKind kind) {
    Terms *terms = reader->terms;
    Value left = operand(reader, 0), right = operand(reader, 1);
    Value result = value_new(reader, left.type);
    for (unsigned lane = 0; lane < left.type.lanes; lane++) {
        Taint taint = taint_none(terms);
        WideInteger a = settle_lane(reader, left, lane, false, &taint);
        WideInteger b = settle_lane(reader, right, lane, false, &taint);
        if (LLVMGetNUW(reader->instruction))
            taint_poison_if(terms, &taint, wraps(terms, kind, a, b, left.type.lane_bits, false));
        if (LLVMGetNSW(reader->instruction))
            taint_poison_if(terms, &taint, wraps(terms, kind, a, b, left.type.lane_bits, true));
        set_lane(terms, result, lane, compute(terms, kind, a, b), taint);
    }
    return result;
}

static Value with_overflow(Reader *reader, TermKind kind, bool is_signed) {
    Terms *terms = reader->terms;
    Value left = operand(reader, 0), right = operand(reader, 1);
    Value result = aggregate_new(reader, LLVMTypeOf(reader->instruction));
    unsigned bits = left.type.lane_bits;
    for (unsigned i = 0; i < 2; i++)
        result.member[i] =
            value_new(reader, type_of(reader, member_type(LLVMTypeOf(reader->instruction), i)));
    for (unsigned lane = 0; lane < left.type.lanes; lane++) {
        Taint taint = taint_none(terms);
        WideInteger a = settle_lane(reader, left, lane, false, &taint);
        WideInteger b = settle_lane(reader, right, lane, false, &taint), value = a;
        if (bits <= 64)
            value.word[0] = term_binary(terms, kind, term_extract(terms, a.word[0], 0, bits),
                                        term_extract(terms, b.word[0], 0, bits));
        else
            value = compute(terms, kind, a, b);
        taint.all_undef = term_constant(terms, 1, 0); // the two members go together
        set_lane(terms, result.member[0], lane, value, taint);
        result.member[1].piece[lane] =
            bits_result(terms, wraps(terms, kind, a, b, bits, is_signed), taint, ONTO_NEVER);
    }
    return result;
}

static WideInteger choose(Terms *terms, Term condition, WideInteger then, WideInteger otherwise) {
    for (unsigned i = 0; i < then.count; i++)
        then.word[i] = term_ite(terms, condition, then.word[i], otherwise.word[i]);
    return then;
}

static Term is_less(Terms *terms, WideInteger a, WideInteger b, bool is_signed) {
    Term less = term_constant(terms, 1, 0);
    for (unsigned i = 0; i < a.count; i++)
        less = term_ite(terms, term_eq(terms, a.word[i], b.word[i]), less,
                        term_less(terms, a.word[i], b.word[i], is_signed && i + 1 == a.count));
    return less;
}

// `name` is smin, smax, umin, umax or abs.
static Value extreme(Reader *reader, const char *name) {
    Terms *terms = reader->terms;
    Value result = value_new(reader, result_type(reader));
    bool is_absolute = name[0] == 'a', is_signed = name[0] != 'u';
    for (unsigned lane = 0; lane < result.type.lanes; lane++) {
        Taint taint = taint_none(terms);
        WideInteger a = settle_lane(reader, operand(reader, 0), lane, is_signed, &taint);
        WideInteger zero = wide_zero(terms, a.count);
        WideInteger b = is_absolute
                            ? sum(terms, TERM_SUB, zero, a)
                            : settle_lane(reader, operand(reader, 1), lane, is_signed, &taint);
        if (is_absolute && constant_operand(reader, 1))
            taint_poison_if(terms, &taint,
                            wraps(terms, TERM_SUB, zero, a, result.type.lane_bits, true));
        taint.all_undef = term_constant(terms, 1, 0);
        Term less = is_less(terms, a, is_absolute ? zero : b, is_signed);
        set_lane(terms, result, lane,
                 name[2] == 'i' ? choose(terms, less, a, b) : choose(terms, less, b, a), taint);
    }
    return result;
}

bool translate_wide_intrinsic(Reader *reader, const char *name, Value *result) {
    size_t length = strcspn(name, ".");
    if (names_include("sadd uadd ssub usub smul umul", name, length) &&
        has_stem(name + length, ".with.overflow"))
        *result = with_overflow(reader,
                                name[1] == 'a'   ? TERM_ADD
                                : name[1] == 's' ? TERM_SUB
                                                 : TERM_MUL,
                                name[0] == 's');
    else if (names_include("smin smax umin umax abs", name, length) &&
             result_type(reader).lane_bits > 64)
        *result = extreme(reader, name);
    else
        return false;
    return true;
}
