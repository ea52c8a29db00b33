// Float instructions and intrinsics, in the functions that the machine's instructions use too.
#include "formats/ir/reader.h"

#include "semantics/arithmetic/float_values.h"

// Intrinsics continue LLVM's opcodes. The roundings are in the order of Rounding.
enum {
    ABSOLUTE = 1000,
    COPY_SIGN,
    SQUARE_ROOT,
    FUSED,
    MAYBE_FUSED,
    SMALLER_NUMBER,
    LARGER_NUMBER,
    TO_SIGNED_SATURATING,
    TO_UNSIGNED_SATURATING,
    NEAREST,
    FLOOR,
    CEILING,
    TRUNCATE
};

static const struct {
    const char *stem;
    int operation;
} intrinsics[] = {
    {"fabs", ABSOLUTE},
    {"copysign", COPY_SIGN},
    {"sqrt", SQUARE_ROOT},
    {"fma", FUSED},
    {"rint", NEAREST},
    {"fmuladd", MAYBE_FUSED},
    {"nearbyint", NEAREST},
    {"roundeven", NEAREST},
    {"floor", FLOOR},
    {"ceil", CEILING},
    {"trunc", TRUNCATE},
    {"minnum", SMALLER_NUMBER},
    {"maxnum", LARGER_NUMBER},
    {"fptosi.sat", TO_SIGNED_SATURATING},
    {"fptoui.sat", TO_UNSIGNED_SATURATING},
};

static LLVMFastMathFlags fast_math_flags(const Reader *reader) {
    return LLVMCanValueUseFastMathFlags(reader->instruction)
               ? LLVMGetFastMathFlags(reader->instruction)
               : LLVMFastMathNone;
}

void check_float_comparison(Reader *reader) {
    if (reader->spec->may_flush_denormals)
        refuse(reader, "comparing floats is not modelled where denormals may be flushed");
}

unsigned classes_excluded_by_flags(const Reader *reader) {
    enum { NANS = 0x3, INFINITIES = 0x204 };
    LLVMFastMathFlags flags = fast_math_flags(reader);
    return (flags & LLVMFastMathNoNaNs ? NANS : 0) | (flags & LLVMFastMathNoInfs ? INFINITIES : 0);
}

static Term is_infinite(Terms *terms, Term a) {
    Term magnitude = float_absolute(terms, a);
    Term next = term_add(terms, magnitude, term_like(terms, a, 1));
    return term_and(terms, float_is_nan(terms, next), term_not(terms, float_is_nan(terms, a)));
}

// nnan and ninf make poison of an operand or result that is a NaN or an infinity.
static void check_promises(Reader *reader, ValueType type, Term value, Taint *taint) {
    Terms *terms = reader->terms;
    LLVMFastMathFlags flags = fast_math_flags(reader);
    if (type.kind != VALUE_FLOAT)
        return;
    if (flags & LLVMFastMathNoNaNs)
        taint_poison_if(terms, taint, float_is_nan(terms, value));
    if (flags & LLVMFastMathNoInfs)
        taint_poison_if(terms, taint, is_infinite(terms, value));
}

Value relax_floats(Reader *reader, Value result) {
    Terms *terms = reader->terms;
    LLVMFastMathFlags flags = fast_math_flags(reader);
    LLVMValueRef instruction = reader->instruction;
    bool is_relaxed = (reader->relaxed_floats && (LLVMCanValueUseFastMathFlags(instruction) ||
                                                  LLVMIsACastInst(instruction))) ||
                      metadata_of(instruction, "fpmath");
    if (!flags && !is_relaxed)
        return result;
    if (!result.piece) {
        doubt_always(reader, "the source has fast-math flags on a structure, which are not read");
        return result;
    }
    result = value_copy(reader, result);
    bool is_inexact = is_relaxed || result.type.kind == VALUE_BFLOAT ||
                      (flags & ~(LLVMFastMathNoNaNs | LLVMFastMathNoInfs));
    for (unsigned lane = 0; lane < result.type.lanes; lane++) {
        Bits bits = result.piece[lane];
        Taint taint = taint_none(terms);
        taint.undecided =
            term_or(terms, term_constant(terms, 1, is_inexact), any_bit(terms, bits.undef));
        check_promises(reader, result.type, bits.value, &taint);
        result.piece[lane] = bits_taint(terms, bits, taint);
    }
    return result;
}

static Term arithmetic(Reader *reader, int operation, const Term in[3], unsigned width) {
    Terms *terms = reader->terms;
    switch (operation) {
    case LLVMFAdd:
        return float_add(terms, in[0], in[1]);
    case LLVMFSub:
        return float_subtract(terms, in[0], in[1]);
    case LLVMFMul:
        return float_multiply(terms, in[0], in[1]);
    case LLVMFDiv:
        return float_divide(terms, in[0], in[1]);
    case LLVMFPTrunc:
    case LLVMFPExt:
        return float_convert(terms, in[0], width, ROUND_NEAREST);
    case LLVMSIToFP:
    case LLVMUIToFP:
        return float_from_integer(terms, in[0], operation == LLVMSIToFP, width);
    case SQUARE_ROOT:
        return float_square_root(terms, in[0]);
    case FUSED:
    case MAYBE_FUSED: {
        if (width == 16)
            refuse(reader, "fused arithmetic on half is not modelled");
        Term fused = float_fused(terms, in[0], in[1], in[2], false, false);
        if (operation == FUSED)
            return fused;
        Term apart = float_add(terms, float_multiply(terms, in[0], in[1]), in[2]);
        return term_ite(terms, fixed_choice(reader, 1), fused, apart);
    }
    default:
        return float_round(terms, in[0], (Rounding)(operation - NEAREST));
    }
}

// What compilers put for x + -0, x - 0, -0 - x and x * 1, or NO_TERM. It differs only in a NaN's
// sign and quiet bit, which the language leaves open.
static Term without_arithmetic(Terms *terms, int operation, Term a, Term b, unsigned width) {
    uint64_t minus_zero = (uint64_t)1 << (width - 1);
    if (operation == LLVMFSub)
        return term_is(terms, b, 0)            ? a
               : term_is(terms, a, minus_zero) ? float_negate(terms, b)
                                               : NO_TERM;
    if (operation != LLVMFAdd && operation != LLVMFMul)
        return NO_TERM;
    uint64_t neutral = operation == LLVMFAdd ? minus_zero : float_bits(width, 1, ROUND_NEAREST);
    return term_is(terms, b, neutral) ? a : term_is(terms, a, neutral) ? b : NO_TERM;
}

// Which of two zeros it gives is open, as is what becomes of a NaN's payload or signal.
static Bits extreme_number(Terms *terms, bool is_larger, Term a, Term b, Taint taint) {
    Term other = (is_larger ? float_maximum : float_minimum)(terms, b, a);
    Term both_nan = term_and(terms, float_is_nan(terms, a), float_is_nan(terms, b));
    Term quiet = term_and(terms, term_eq(terms, a, float_quiet(terms, a)),
                          term_eq(terms, b, float_quiet(terms, b)));
    Term is_open = term_or(terms, term_or(terms, both_nan, term_not(terms, quiet)),
                           float_compare(terms, FLOAT_EQUAL, a, float_negate(terms, b)));
    taint.undecided = term_or(terms, taint.undecided, is_open);
    return bits_result(terms, term_ite(terms, float_is_nan(terms, a), b, other), taint, ONTO_NEVER);
}

static Term saturated_integer(Terms *terms, Term a, bool is_signed, unsigned width) {
    uint64_t greatest = low_bits(width - is_signed);
    Term bound = term_ite(terms, term_sign(terms, a), term_constant(terms, width, ~greatest),
                          term_constant(terms, width, greatest));
    return term_ite(terms, float_fits_integer(terms, a, is_signed, width),
                    float_to_integer(terms, a, width),
                    term_ite(terms, float_is_nan(terms, a), term_constant(terms, width, 0), bound));
}

static Bits compute(Reader *reader, int operation, const Term in[3], unsigned width, Taint taint) {
    Terms *terms = reader->terms;
    if (operation == LLVMFCmp) {
        check_float_comparison(reader);
        LLVMRealPredicate predicate = LLVMGetFCmpPredicate(reader->instruction);
        bool is_fixed = predicate == LLVMRealPredicateFalse || predicate == LLVMRealPredicateTrue;
        return bits_result(terms, float_compare(terms, predicate, in[0], in[1]), taint,
                           is_fixed ? ONTO_NEVER : ONTO_IF_ALL_UNDEF);
    }
    if (operation == SMALLER_NUMBER || operation == LARGER_NUMBER) {
        check_float_comparison(reader);
        return extreme_number(terms, operation == LARGER_NUMBER, in[0], in[1], taint);
    }
    if (operation == TO_SIGNED_SATURATING || operation == TO_UNSIGNED_SATURATING)
        return bits_result(
            terms, saturated_integer(terms, in[0], operation == TO_SIGNED_SATURATING, width), taint,
            ONTO_NEVER);
    if (operation == LLVMFPToSI || operation == LLVMFPToUI) {
        Term fits = float_fits_integer(terms, in[0], operation == LLVMFPToSI, width);
        taint_poison_if(terms, &taint, term_or(terms, term_not(terms, fits), taint.all_undef));
        return bits_result(terms, float_to_integer(terms, in[0], width), taint, ONTO_NEVER);
    }
    if (operation == LLVMUIToFP && LLVMGetNNeg(reader->instruction))
        taint_poison_if(terms, &taint, term_sign(terms, in[0]));
    bool is_onto = operation == LLVMFAdd || operation == LLVMFSub || operation == LLVMFMul ||
                   operation == LLVMFDiv || operation == LLVMFPTrunc || operation == FUSED ||
                   operation == MAYBE_FUSED;
    Term value = float_hide_nan(terms, arithmetic(reader, operation, in, width));
    Term shortcut = without_arithmetic(terms, operation, in[0], in[1], width);
    if (shortcut != NO_TERM)
        value = term_ite(terms, fixed_choice(reader, 1), shortcut, value);
    return bits_result(terms, value, taint, is_onto ? ONTO_IF_ALL_UNDEF : ONTO_NEVER);
}

// These only move bits, and so keep undef exact.
static Bits change_sign(Reader *reader, int operation, unsigned lane) {
    Terms *terms = reader->terms;
    Bits a = operand(reader, 0).piece[lane];
    Term sign = term_like(terms, a.value, (uint64_t)1 << (term_width(terms, a.value) - 1));
    if (operation == LLVMFNeg) {
        a.value = float_negate(terms, a.value);
        return a;
    }
    Bits magnitude = bits_logic(terms, TERM_AND, a, bits_plain(terms, term_not(terms, sign)));
    if (operation == ABSOLUTE)
        return magnitude;
    Bits b = bits_logic(terms, TERM_AND, operand(reader, 1).piece[lane], bits_plain(terms, sign));
    return bits_logic(terms, TERM_OR, magnitude, b);
}

static Value apply(Reader *reader, int operation, unsigned input_count) {
    Value result = narrow(reader, value_new(reader, result_type(reader)));
    for (unsigned lane = 0; lane < result.type.lanes; lane++) {
        if (operation == LLVMFNeg || operation == ABSOLUTE || operation == COPY_SIGN) {
            result.piece[lane] = change_sign(reader, operation, lane);
            continue;
        }
        Term in[3] = {NO_TERM};
        Taint taint = taint_none(reader->terms);
        for (unsigned i = 0; i < input_count; i++) {
            Value source = narrow(reader, operand(reader, i));
            if (source.type.kind == VALUE_BFLOAT || result.type.kind == VALUE_BFLOAT)
                refuse(reader, "arithmetic on bfloat is not modelled");
            in[i] = bits_settle(reader->spec, source.piece[lane], &taint);
            check_promises(reader, source.type, in[i], &taint);
        }
        result.piece[lane] = compute(reader, operation, in, result.type.lane_bits, taint);
    }
    return result;
}

Value translate_float(Reader *reader, LLVMOpcode opcode) {
    return relax_floats(reader,
                        apply(reader, (int)opcode, LLVMGetNumOperands(reader->instruction)));
}

// In order. With `reassoc` any other would do too, which leaves the result undecided.
static Value reduce(Reader *reader, int operation) {
    Value source = operand(reader, 1), result = value_new(reader, result_type(reader));
    if (source.type.kind == VALUE_BFLOAT)
        refuse(reader, "arithmetic on bfloat is not modelled");
    Taint taint = taint_none(reader->terms);
    Term in[3] = {bits_settle(reader->spec, operand(reader, 0).piece[0], &taint)};
    for (unsigned lane = 0; lane < source.type.lanes; lane++) {
        in[1] = bits_settle(reader->spec, source.piece[lane], &taint);
        in[0] =
            float_hide_nan(reader->terms, arithmetic(reader, operation, in, source.type.lane_bits));
        check_promises(reader, source.type, in[0], &taint);
    }
    result.piece[0] = bits_result(reader->terms, in[0], taint, ONTO_NEVER);
    return result;
}

bool translate_float_intrinsic(Reader *reader, const char *name, Value *result) {
    if (has_stem(name, "vector.reduce.fadd") || has_stem(name, "vector.reduce.fmul")) {
        *result = reduce(reader, has_stem(name, "vector.reduce.fadd") ? LLVMFAdd : LLVMFMul);
        return true;
    }
    for (size_t i = 0; i < LENGTH(intrinsics); i++)
        if (has_stem(name, intrinsics[i].stem)) {
            *result =
                apply(reader, intrinsics[i].operation, LLVMGetNumArgOperands(reader->instruction));
            return true;
        }
    return false;
}
