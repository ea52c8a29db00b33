// Integer instructions, with the poison that their flags add.
#include "formats/ir/reader.h"

#include "semantics/arithmetic/bit_functions.h"

#include <llvm/Config/llvm-config.h>
#include <string.h>

static Term differs(Terms *terms, Term a, Term b) {
    return term_not(terms, term_eq(terms, a, b));
}

static void taint_lane(Terms *terms, Value lane, Taint taint) {
    for (unsigned i = 0; i < lane_pieces(lane.type); i++)
        lane.piece[i] = bits_taint(terms, lane.piece[i], taint);
}

// The bits that are set, or that undef could set.
static Term possible_ones(Terms *terms, Bits bits) {
    return term_or(terms, bits.value, bits.undef);
}

Value translate_logic(Reader *reader, TermKind kind) {
    Terms *terms = reader->terms;
    Value a = operand(reader, 0), b = operand(reader, 1), result = value_new(reader, a.type);
    for (unsigned i = 0; i < value_pieces(a.type); i++)
        result.piece[i] = bits_logic(terms, kind, a.piece[i], b.piece[i]);
    if (kind != TERM_OR || !LLVMGetIsDisjoint(reader->instruction))
        return result;
    unsigned pieces = lane_pieces(a.type);
    for (unsigned lane = 0; lane < a.type.lanes; lane++) {
        Taint taint = taint_none(terms);
        for (unsigned i = lane * pieces; i < (lane + 1) * pieces; i++) {
            Bits both = bits_logic(terms, TERM_AND, a.piece[i], b.piece[i]);
            taint_poison_if(terms, &taint, any_bit(terms, possible_ones(terms, both)));
            taint.undecided = term_or(terms, taint.undecided, any_bit(terms, both.undecided));
        }
        taint_lane(terms, value_lane(result, lane), taint);
    }
    return result;
}

static Term product_overflows(Terms *terms, Term a, Term b, bool is_signed) {
    unsigned width = term_width(terms, a), wide = MINIMUM(2 * width, 64);
    Term kept = term_extend(terms, term_mul(terms, a, b), is_signed, wide);
    a = term_extend(terms, a, is_signed, wide);
    b = term_extend(terms, b, is_signed, wide);
    Term lost = differs(terms, term_mul(terms, a, b), kept);
    if (width <= 32)
        return lost;
    Term upper =
        is_signed ? term_spread(terms, term_sign(terms, kept), 64) : term_like(terms, a, 0);
    return term_or(terms, lost, differs(terms, term_multiply_high(terms, a, b, is_signed), upper));
}

Term overflows(Terms *terms, TermKind kind, Term a, Term b, bool is_signed) {
    if (kind == TERM_MUL)
        return product_overflows(terms, a, b, is_signed);
    Term result = term_binary(terms, kind, a, b);
    if (!is_signed)
        return kind == TERM_ADD ? term_ult(terms, result, a) : term_ult(terms, a, b);
    Term other = term_xor(terms, b, kind == TERM_ADD ? result : a);
    return term_sign(terms, term_and(terms, term_xor(terms, a, result), other));
}

Value translate_arithmetic(Reader *reader, TermKind kind) {
    Terms *terms = reader->terms;
    Value a = operand(reader, 0), b = operand(reader, 1);
    if (a.type.lane_bits > 64)
        return translate_wide_arithmetic(reader, kind);
    Value result = value_new(reader, a.type);
    for (unsigned lane = 0; lane < a.type.lanes; lane++) {
        Taint taint = taint_none(terms);
        Term x = bits_settle(reader->spec, a.piece[lane], &taint);
        Term y = bits_settle(reader->spec, b.piece[lane], &taint);
        if (LLVMGetNUW(reader->instruction))
            taint_poison_if(terms, &taint, overflows(terms, kind, x, y, false));
        if (LLVMGetNSW(reader->instruction))
            taint_poison_if(terms, &taint, overflows(terms, kind, x, y, true));
        result.piece[lane] = bits_result(terms, term_binary(terms, kind, x, y), taint,
                                         kind == TERM_MUL ? ONTO_IF_ALL_UNDEF : ONTO_IF_ONE_UNDEF);
    }
    return result;
}

// The `width` bits of a scalar from `low` on, with zeros below its start and `fill` past its end.
static Bits padded_bits(Reader *reader, Value scalar, int low, unsigned width, Bits fill) {
    Terms *terms = reader->terms;
    int size = (int)scalar.type.lane_bits, end = low + (int)width;
    Bits gathered = {0};
    for (int at = low; at < end;) {
        int stop = MINIMUM(end, at < 0 ? 0 : at < size ? size : end);
        Bits part = at < 0      ? bits_zero(terms, stop - at)
                    : at < size ? value_bits(reader, scalar, at, stop - at)
                                : bits_extract(terms, fill, 0, stop - at);
        gathered = at > low ? bits_concat(terms, part, gathered) : part;
        at = stop;
    }
    return gathered;
}

// A copy of the scalar whose sign is settled, and the 64 bits that extend it.
static Value settle_sign(Reader *reader, Value scalar, Bits *fill) {
    Terms *terms = reader->terms;
    Value settled = value_copy(reader, scalar);
    Bits *top = &settled.piece[lane_pieces(scalar.type) - 1];
    unsigned rest = term_width(terms, top->value) - 1;
    if (!term_is(terms, term_sign(terms, top->undef), 0)) {
        Taint taint = taint_none(terms);
        Term value = bits_settle(reader->spec, *top, &taint);
        *top = bits_result(terms, value, taint, ONTO_NEVER);
    }
    Bits sign = bits_extract(terms, *top, rest, 1);
    *fill = bits_plain(terms, term_spread(terms, sign.value, 64));
    fill->undecided = term_spread(terms, sign.undecided, 64);
    return settled;
}

// A scalar of any width, moved by one power of two for each bit of the count.
static Value shift_wide(Reader *reader, TermKind kind, Value scalar, Term count) {
    Terms *terms = reader->terms;
    Bits fill = bits_zero(terms, 64);
    if (kind == TERM_ASHR)
        scalar = settle_sign(reader, scalar, &fill);
    for (unsigned bit = 0; 1U << bit < scalar.type.lane_bits; bit++) {
        int step = kind == TERM_SHL ? -(1 << bit) : 1 << bit;
        Value next = value_new(reader, scalar.type);
        for (unsigned i = 0; i < lane_pieces(scalar.type); i++) {
            Bits moved =
                padded_bits(reader, scalar, 64 * (int)i + step, piece_width(scalar.type, i), fill);
            next.piece[i] = bits_ite(terms, term_bit(terms, count, bit), moved, scalar.piece[i]);
        }
        scalar = next;
    }
    return scalar;
}

static Value shift_scalar(Reader *reader, TermKind kind, Value scalar, Term count) {
    Terms *terms = reader->terms;
    if (scalar.type.lane_bits > 64)
        return shift_wide(reader, kind, scalar, count);
    Bits fill;
    Value result =
        kind == TERM_ASHR ? settle_sign(reader, scalar, &fill) : value_copy(reader, scalar);
    result.piece[0] = bits_shift(terms, kind, result.piece[0], count);
    return result;
}

// Poisons a result from which its operand cannot be recovered, as nuw, nsw and exact ask.
static void poison_if_changed(Terms *terms, Value original, Value recovered, Taint *taint) {
    for (unsigned i = 0; i < lane_pieces(original.type); i++) {
        Bits before = original.piece[i], after = recovered.piece[i];
        Term lost_undef = term_and(terms, before.undef, term_not(terms, after.undef));
        Term loose = term_or(terms, lost_undef, term_or(terms, before.undecided, after.undecided));
        Term changed = term_and(terms, term_xor(terms, before.value, after.value),
                                term_not(terms, term_or(terms, loose, before.undef)));
        taint_poison_if(terms, taint, any_bit(terms, changed));
        taint->undecided = term_or(terms, taint->undecided, any_bit(terms, loose));
    }
}

// A count that is, or that undef could make, at least the width gives poison.
static Term shift_count(Reader *reader, Value count, Taint *taint) {
    Terms *terms = reader->terms;
    Term low = possible_ones(terms, count.piece[0]);
    taint_poison_if(terms, taint,
                    term_ult(terms, term_like(terms, low, count.type.lane_bits - 1), low));
    for (unsigned i = 1; i < lane_pieces(count.type); i++) {
        taint_add(terms, taint, count.piece[i]);
        taint_poison_if(terms, taint, any_bit(terms, possible_ones(terms, count.piece[i])));
    }
    return bits_settle(reader->spec, count.piece[0], taint);
}

Value translate_shift(Reader *reader, TermKind kind) {
    Terms *terms = reader->terms;
    LLVMValueRef shift = reader->instruction;
    Value a = operand(reader, 0), counts = operand(reader, 1), result = value_new(reader, a.type);
    for (unsigned lane = 0; lane < a.type.lanes; lane++) {
        Value original = value_lane(a, lane);
        Taint taint = taint_none(terms);
        taint_poison_if(terms, &taint, any_bit(terms, original.piece[0].poison));
        Term count = shift_count(reader, value_lane(counts, lane), &taint);
        Value moved = shift_scalar(reader, kind, original, count);
        if (kind == TERM_SHL && LLVMGetNUW(shift))
            poison_if_changed(terms, original, shift_scalar(reader, TERM_LSHR, moved, count),
                              &taint);
        if (kind == TERM_SHL && LLVMGetNSW(shift))
            poison_if_changed(terms, original, shift_scalar(reader, TERM_ASHR, moved, count),
                              &taint);
        if (kind != TERM_SHL && LLVMGetExact(shift))
            poison_if_changed(terms, original, shift_scalar(reader, TERM_SHL, moved, count),
                              &taint);
        taint_lane(terms, moved, taint);
        value_set_lane(result, lane, moved);
    }
    return result;
}

static Value resize(Reader *reader, Value scalar, unsigned width, bool is_signed) {
    Bits fill = bits_zero(reader->terms, 64);
    if (is_signed)
        scalar = settle_sign(reader, scalar, &fill);
    Value result = value_new(reader, integer_type(1, width));
    for (unsigned i = 0; i < lane_pieces(result.type); i++)
        result.piece[i] =
            padded_bits(reader, scalar, 64 * (int)i, piece_width(result.type, i), fill);
    return result;
}

Value translate_resize(Reader *reader, bool is_signed) {
    Terms *terms = reader->terms;
    LLVMValueRef cast = reader->instruction;
    Value source = operand(reader, 0), result = value_new(reader, result_type(reader));
    unsigned from = source.type.lane_bits;
    for (unsigned lane = 0; lane < source.type.lanes; lane++) {
        Value original = value_lane(source, lane);
        Value resized = resize(reader, original, result.type.lane_bits, is_signed);
        Taint taint = taint_none(terms);
        taint_poison_if(terms, &taint, any_bit(terms, original.piece[0].poison));
        if (LLVMIsATruncInst(cast) && LLVMGetNUW(cast))
            poison_if_changed(terms, original, resize(reader, resized, from, false), &taint);
        if (LLVMIsATruncInst(cast) && LLVMGetNSW(cast))
            poison_if_changed(terms, original, resize(reader, resized, from, true), &taint);
        if (LLVMIsAZExtInst(cast) && LLVMGetNNeg(cast))
            taint_poison_if(terms, &taint,
                            possible_ones(terms, value_bits(reader, original, from - 1, 1)));
        if (LLVMIsAIntToPtrInst(cast))
            check_provenance(reader, resized.piece[0].value);
        taint_lane(terms, resized, taint);
        value_set_lane(result, lane, resized);
    }
    return result;
}

static bool promises_same_sign(LLVMValueRef compare) {
#if LLVM_VERSION_MAJOR >= 21
    return LLVMGetICmpSameSign(compare);
#elif LLVM_VERSION_MAJOR == 20
    char *text = LLVMPrintValueToString(compare);
    bool found = strstr(text, "= icmp samesign ") != NULL;
    LLVMDisposeMessage(text);
    return found;
#else
    (void)compare; // the flag does not exist yet
    return false;
#endif
}

static Bits compare_lane(Reader *reader, LLVMIntPredicate predicate, Value a, Value b) {
    Terms *terms = reader->terms;
    bool is_equality = predicate == LLVMIntEQ || predicate == LLVMIntNE;
    bool swapped = predicate == LLVMIntUGT || predicate == LLVMIntSGT || predicate == LLVMIntULE ||
                   predicate == LLVMIntSLE;
    bool negated = predicate == LLVMIntNE || predicate == LLVMIntUGE || predicate == LLVMIntSGE ||
                   predicate == LLVMIntULE || predicate == LLVMIntSLE;
    unsigned pieces = lane_pieces(a.type);
    Taint taint = taint_none(terms);
    Term holds = term_constant(terms, 1, is_equality);
    for (unsigned i = 0; i < pieces; i++) {
        Term x = bits_settle(reader->spec, (swapped ? b : a).piece[i], &taint);
        Term y = bits_settle(reader->spec, (swapped ? a : b).piece[i], &taint);
        bool is_top = i == pieces - 1;
        Term here = is_equality ? term_eq(terms, x, y)
                                : term_less(terms, x, y, is_top && predicate >= LLVMIntSGT);
        holds = i == 0 ? here : term_ite(terms, term_eq(terms, x, y), holds, here);
        if (is_top && promises_same_sign(reader->instruction))
            taint_poison_if(terms, &taint, term_sign(terms, term_xor(terms, x, y)));
    }
    return bits_result(terms, negated ? term_not(terms, holds) : holds, taint,
                       is_equality && pieces == 1 ? ONTO_IF_ONE_UNDEF : ONTO_IF_ALL_UNDEF);
}

Value translate_integer_compare(Reader *reader) {
    Value a = operand(reader, 0), b = operand(reader, 1);
    if (a.type.kind == VALUE_POINTER)
        place_compared_locals(reader, &a, &b);
    Value result = value_new(reader, result_type(reader));
    for (unsigned lane = 0; lane < a.type.lanes; lane++)
        result.piece[lane] = compare_lane(reader, LLVMGetICmpPredicate(reader->instruction),
                                          value_lane(a, lane), value_lane(b, lane));
    return result;
}
