// Applies what attributes and metadata promise of a value.
#include "formats/ir/reader.h"

#include "semantics/arithmetic/float_values.h"

void doubt_if(Reader *reader, Term condition, const char *reason) {
    spec_doubt(reader->spec, condition, reason);
}

void doubt_always(Reader *reader, const char *reason) {
    doubt_if(reader, term_constant(reader->terms, 1, 1), reason);
}

// The bits of `classes` are, in order: signalling and quiet NaNs; negative infinity, normals,
// subnormals and zero; then the positive ones from zero up.
static Term is_in_classes(Terms *terms, ValueType type, Term value, unsigned classes) {
    enum { BFLOAT_FRACTION_BITS = 7, NEGATIVE_ZERO = 5, POSITIVE_ZERO = 6 };
    unsigned width = type.lane_bits;
    unsigned fraction = type.kind == VALUE_BFLOAT ? BFLOAT_FRACTION_BITS : fraction_bits(width);
    uint64_t normal = (uint64_t)1 << fraction, infinity = low_bits(width - 1) & -normal;
    // Where the magnitudes of zero, subnormals, normals, infinity and the two NaNs start.
    const uint64_t starts[] = {
        0, 1, normal, infinity, infinity + 1, infinity + normal / 2, infinity + normal};
    Term size = term_and(terms, value, term_like(terms, value, low_bits(width - 1)));
    Term found = term_constant(terms, 1, 0);
    for (unsigned i = 0; i + 1 < LENGTH(starts); i++) {
        bool negative = classes >> (i < 4 ? NEGATIVE_ZERO - i : i - 4) & 1;
        bool positive = classes >> (i < 4 ? POSITIVE_ZERO + i : i - 4) & 1;
        if (!negative && !positive)
            continue;
        Term inside = term_ult(terms, term_sub(terms, size, term_like(terms, size, starts[i])),
                               term_like(terms, size, starts[i + 1] - starts[i]));
        Term signed_so = term_ite(terms, term_sign(terms, value), term_constant(terms, 1, negative),
                                  term_constant(terms, 1, positive));
        found = term_or(terms, found, term_and(terms, inside, signed_so));
    }
    return found;
}

static Term breaks(Terms *terms, ValueType type, Term value, const Promises *promises) {
    Term broken = term_constant(terms, 1, promises->range_count > 0);
    for (size_t i = 0; i < promises->range_count; i++) {
        const uint64_t *bounds = &promises->ranges[2 * i];
        Term distance = term_sub(terms, value, term_like(terms, value, bounds[0]));
        Term inside = term_ult(terms, distance, term_like(terms, value, bounds[1] - bounds[0]));
        broken = term_and(terms, broken, term_not(terms, inside));
    }
    if (promises->excluded_classes && (type.kind == VALUE_FLOAT || type.kind == VALUE_BFLOAT))
        broken = is_in_classes(terms, type, value, promises->excluded_classes);
    if (promises->alignment > 1)
        broken = any_bit(terms,
                         term_and(terms, value, term_like(terms, value, promises->alignment - 1)));
    if (promises->nonnull)
        broken = term_or(terms, broken, term_not(terms, any_bit(terms, value)));
    return broken;
}

// An alloca is as aligned as it says and never null, but the prover knows nothing of its address.
static bool is_local(Reader *reader, Value value) {
    return value.type.kind == VALUE_POINTER && mentions_object(reader, value, OBJECT_LOCAL);
}

// NOLINTBEGIN(misc-no-recursion): no deeper than the constant that the value started as

// With `is_firm`, breaking a promise is undefined behaviour instead.
static Value restrict_value(Reader *reader, Value value, const Promises *promises, bool is_firm) {
    Terms *terms = reader->terms;
    if (!promises->range_count && !promises->excluded_classes && promises->alignment <= 1 &&
        !promises->nonnull)
        return value;
    if (!value.piece) {
        Value *members = reader_allocate(reader, value.member_count, sizeof *members);
        for (unsigned i = 0; i < value.member_count; i++)
            members[i] = restrict_value(reader, value.member[i], promises, is_firm);
        value.member = members;
        return value;
    }
    if (value.type.lane_bits > 64)
        doubt_always(reader, "the source has a range on more than 64 bits, which is not read");
    if (value.type.lane_bits > 64 || is_local(reader, value))
        return value;
    value = value_copy(reader, value);
    for (unsigned lane = 0; lane < value.type.lanes; lane++) {
        Bits bits = value.piece[lane];
        Taint taint = taint_none(terms);
        taint_add(terms, &taint, bits);
        Term broken = breaks(terms, value.type, bits.value, promises);
        if (is_firm && term_is(terms, term_or(terms, taint.poison, taint.undecided), 0))
            spec_require(reader->spec, term_not(terms, broken));
        else
            taint_poison_if(terms, &taint, broken);
        value.piece[lane] = bits_taint(terms, bits, taint);
    }
    return value;
}

// Breaking this promise is undefined behaviour, but C++ compilers make it of every result, poison
// lanes or not. So it is no ground for a proof; it only keeps the code from being refuted.
static void promise_noundef(Reader *reader, Value value) {
    Terms *terms = reader->terms;
    for (unsigned i = 0; value.piece && i < value_pieces(value.type); i++)
        doubt_if(reader,
                 any_bit(terms, term_or(terms, value.piece[i].undef, value.piece[i].poison)),
                 "a noundef value has undef or poison in it");
    for (unsigned i = 0; i < value.member_count; i++)
        promise_noundef(reader, value.member[i]);
}

// NOLINTEND(misc-no-recursion)

Value promise_poison(Reader *reader, Value value, const Promises *promises) {
    return restrict_value(reader, value, promises, false);
}

static void promise_readable(Reader *reader, Value value, uint64_t size, bool may_be_null) {
    Terms *terms = reader->terms;
    if (size == 0 || is_local(reader, value) || mentions_object(reader, value, OBJECT_CONSTANT))
        return;
    Bits pointer = value.piece[0];
    Taint taint = taint_none(terms);
    taint_add(terms, &taint, pointer);
    if (size > SPEC_MAX_VALUE_BYTES || value.type.is_vector)
        doubt_always(reader, "the source makes more memory dereferenceable than is read");
    if (value.type.is_vector || !term_is(terms, taint.undecided, 0))
        return;
    Term is_valid = term_not(terms, taint.poison);
    if (may_be_null)
        is_valid = term_and(terms, is_valid, any_bit(terms, pointer.value));
    spec_make_readable(reader->spec, pointer.value, MINIMUM(size, SPEC_MAX_VALUE_BYTES), is_valid);
}

Value promise_all(Reader *reader, Value value, const Promises *promises) {
    bool noundef =
        promises->noundef || promises->dereferenceable || promises->dereferenceable_or_null;
    value = restrict_value(reader, value, promises, noundef);
    if (noundef)
        promise_noundef(reader, value);
    promise_readable(reader, value, promises->dereferenceable, false);
    promise_readable(reader, value, promises->dereferenceable_or_null, true);
    return value;
}

Value promise_by_metadata(Reader *reader, Value value) {
    LLVMValueRef instruction = reader->instruction;
    if (!LLVMHasMetadata(instruction))
        return value;
    Promises promises = {
        .alignment = metadata_number(metadata_of(instruction, "align"), 0),
        .nonnull = metadata_of(instruction, "nonnull"),
        .noundef = metadata_of(instruction, "noundef"),
        .dereferenceable = metadata_number(metadata_of(instruction, "dereferenceable"), 0),
        .dereferenceable_or_null =
            metadata_number(metadata_of(instruction, "dereferenceable_or_null"), 0)};
    LLVMValueRef range = metadata_of(instruction, "range");
    if (range) {
        unsigned count = LLVMGetMDNodeNumOperands(range);
        uint64_t *bounds = reader_allocate(reader, count, sizeof *bounds);
        for (unsigned i = 0; i < count; i++)
            bounds[i] = metadata_number(range, i);
        promises.ranges = bounds;
        promises.range_count = count / 2;
    }
    return promise_all(reader, value, &promises);
}
