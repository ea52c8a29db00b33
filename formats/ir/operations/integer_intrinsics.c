// LLVM's target-independent integer intrinsics.
#include "formats/ir/reader.h"

#include "semantics/arithmetic/bit_functions.h"

typedef struct IntegerIntrinsic IntegerIntrinsic;

// One lane of a call. A flag such as abs's `is_int_min_poison` comes as the last operand.
typedef struct {
    Terms *terms;
    const IntegerIntrinsic *row;
    Term in[3];
    Taint taint;
} IntrinsicLane;

struct IntegerIntrinsic {
    const char *stem;
    Term (*meaning)(IntrinsicLane *lane);
    TermKind kind;
    bool is_signed;
    Onto onto;
};

static Term less(const IntrinsicLane *lane, Term a, Term b) {
    return term_less(lane->terms, a, b, lane->row->is_signed);
}

static Term lowest_signed(Terms *terms, Term like) {
    return term_like(terms, like, (uint64_t)1 << (term_width(terms, like) - 1));
}

static Term plain(IntrinsicLane *lane) {
    return term_binary(lane->terms, lane->row->kind, lane->in[0], lane->in[1]);
}

static Term overflow(IntrinsicLane *lane) {
    return overflows(lane->terms, lane->row->kind, lane->in[0], lane->in[1], lane->row->is_signed);
}

static Term minimum(IntrinsicLane *lane) {
    return term_ite(lane->terms, less(lane, lane->in[0], lane->in[1]), lane->in[0], lane->in[1]);
}

static Term maximum(IntrinsicLane *lane) {
    return term_ite(lane->terms, less(lane, lane->in[0], lane->in[1]), lane->in[1], lane->in[0]);
}

static Term absolute(IntrinsicLane *lane) {
    Terms *terms = lane->terms;
    Term a = lane->in[0];
    taint_poison_if(terms, &lane->taint,
                    term_and(terms, lane->in[1], term_eq(terms, a, lowest_signed(terms, a))));
    return term_absolute(terms, a);
}

static Term saturating(IntrinsicLane *lane) {
    Terms *terms = lane->terms;
    Term a = lane->in[0], lowest = lowest_signed(terms, a);
    if (term_width(terms, a) == 8 || term_width(terms, a) == 16) // x86 has these
        return term_saturating(terms, lane->row->kind, a, lane->in[1], lane->row->is_signed);
    Term bound = lane->row->is_signed
                     ? term_ite(terms, term_sign(terms, a), lowest, term_not(terms, lowest))
                     : term_like(terms, a, lane->row->kind == TERM_ADD ? UINT64_MAX : 0);
    return term_ite(terms, overflow(lane), bound, plain(lane));
}

// -1, 0 or 1, in 64 bits.
static Term order(IntrinsicLane *lane) {
    Terms *terms = lane->terms;
    return term_ite(terms, less(lane, lane->in[0], lane->in[1]),
                    term_constant(terms, 64, UINT64_MAX),
                    term_zero_extend(terms, less(lane, lane->in[1], lane->in[0]), 64));
}

static Term saturating_shift(IntrinsicLane *lane) {
    Terms *terms = lane->terms;
    Term a = lane->in[0], count = lane->in[1], lowest = lowest_signed(terms, a);
    taint_poison_if(terms, &lane->taint,
                    term_ult(terms, term_like(terms, a, term_width(terms, a) - 1), count));
    Term moved = term_shl(terms, a, count);
    Term back = term_binary(terms, lane->row->is_signed ? TERM_ASHR : TERM_LSHR, moved, count);
    Term bound = lane->row->is_signed
                     ? term_ite(terms, term_sign(terms, a), lowest, term_not(terms, lowest))
                     : term_like(terms, a, UINT64_MAX);
    return term_ite(terms, term_eq(terms, back, a), moved, bound);
}

static Term population(IntrinsicLane *lane) {
    return term_population(lane->terms, lane->in[0]);
}

// The zeros that a shift in the row's direction would drop before the first one.
static Term zero_run(IntrinsicLane *lane) {
    Terms *terms = lane->terms;
    Term a = lane->in[0];
    taint_poison_if(terms, &lane->taint, term_and(terms, lane->in[1], term_is_zero(terms, a)));
    return (lane->row->kind == TERM_SHL ? term_leading_zeros : term_trailing_zeros)(terms, a);
}

static const IntegerIntrinsic lanewise[] = {
    {"smin", minimum, .is_signed = true, .onto = ONTO_IF_ALL_UNDEF},
    {"smax", maximum, .is_signed = true, .onto = ONTO_IF_ALL_UNDEF},
    {"umin", minimum, .onto = ONTO_IF_ALL_UNDEF},
    {"umax", maximum, .onto = ONTO_IF_ALL_UNDEF},
    {"sadd.sat", saturating, TERM_ADD, true, ONTO_IF_ALL_UNDEF},
    {"ssub.sat", saturating, TERM_SUB, true, ONTO_IF_ALL_UNDEF},
    {"uadd.sat", saturating, TERM_ADD, false, ONTO_IF_ALL_UNDEF},
    {"usub.sat", saturating, TERM_SUB, false, ONTO_IF_ALL_UNDEF},
    {"sshl.sat", saturating_shift, .is_signed = true},
    {"ushl.sat", saturating_shift, .is_signed = false},
    {"scmp", order, .is_signed = true},
    {"ucmp", order, .is_signed = false},
    {"abs", absolute, .onto = ONTO_NEVER},
    {"ctpop", population, .onto = ONTO_NEVER},
    {"ctlz", zero_run, .kind = TERM_SHL},
    {"cttz", zero_run, .kind = TERM_LSHR},
};

static const IntegerIntrinsic reductions[] = {
    {"vector.reduce.add", plain, .kind = TERM_ADD, .onto = ONTO_IF_ONE_UNDEF},
    {"vector.reduce.mul", plain, .kind = TERM_MUL, .onto = ONTO_IF_ALL_UNDEF},
    {"vector.reduce.and", plain, .kind = TERM_AND, .onto = ONTO_IF_ALL_UNDEF},
    {"vector.reduce.or", plain, .kind = TERM_OR, .onto = ONTO_IF_ALL_UNDEF},
    {"vector.reduce.xor", plain, .kind = TERM_XOR, .onto = ONTO_IF_ONE_UNDEF},
    {"vector.reduce.smin", minimum, .is_signed = true, .onto = ONTO_IF_ALL_UNDEF},
    {"vector.reduce.smax", maximum, .is_signed = true, .onto = ONTO_IF_ALL_UNDEF},
    {"vector.reduce.umin", minimum, .onto = ONTO_IF_ALL_UNDEF},
    {"vector.reduce.umax", maximum, .onto = ONTO_IF_ALL_UNDEF},
};

static Value apply_lanewise(Reader *reader, const IntegerIntrinsic *row) {
    Value result = narrow(reader, value_new(reader, result_type(reader)));
    for (unsigned i = 0; i < result.type.lanes; i++) {
        IntrinsicLane lane = {reader->terms, row, .taint = taint_none(reader->terms)};
        for (unsigned input = 0; input < LLVMGetNumArgOperands(reader->instruction); input++) {
            Value source = narrow(reader, operand(reader, input));
            lane.in[input] =
                bits_settle(reader->spec, source.piece[i % source.type.lanes], &lane.taint);
        }
        Term value = term_extract(reader->terms, row->meaning(&lane), 0, result.type.lane_bits);
        result.piece[i] = bits_result(reader->terms, value, lane.taint, row->onto);
    }
    return result;
}

// Folds the upper half onto the lower, as compilers do, so that the solver sees the same sums.
static Value reduce(Reader *reader, const IntegerIntrinsic *row) {
    Value source = narrow(reader, operand(reader, 0));
    IntrinsicLane lane = {reader->terms, row, .taint = taint_none(reader->terms)};
    Term *partial = reader_allocate(reader, source.type.lanes, sizeof *partial);
    for (unsigned i = 0; i < source.type.lanes; i++)
        partial[i] = bits_settle(reader->spec, source.piece[i], &lane.taint);
    for (unsigned count = source.type.lanes; count > 1; count -= count / 2)
        for (unsigned i = 0; i < count / 2; i++) {
            lane.in[0] = partial[i];
            lane.in[1] = partial[i + count - count / 2];
            partial[i] = row->meaning(&lane);
        }
    Value result = value_new(reader, result_type(reader));
    result.piece[0] = bits_result(reader->terms, partial[0], lane.taint, row->onto);
    return result;
}

static Value funnel_shift(Reader *reader, Term (*shift)(Terms *, Term, Term, Term)) {
    Terms *terms = reader->terms;
    Value high = narrow(reader, operand(reader, 0)), low = operand(reader, 1);
    Value counts = operand(reader, 2), result = value_new(reader, high.type);
    unsigned width = high.type.lane_bits;
    if (width < 2 || width & (width - 1))
        refuse(reader, "a funnel shift of i%u is not modelled", width);
    for (unsigned lane = 0; lane < high.type.lanes; lane++) {
        Bits a = high.piece[lane], b = low.piece[lane];
        Taint taint = taint_none(terms);
        Term count = bits_settle(reader->spec, counts.piece[lane], &taint);
        Bits moved = {shift(terms, a.value, b.value, count), shift(terms, a.undef, b.undef, count),
                      term_or(terms, a.poison, b.poison),
                      shift(terms, a.undecided, b.undecided, count)};
        result.piece[lane] = bits_taint(terms, moved, taint);
    }
    return result;
}

// Reverses the units within each lane.
static Value reverse_units(Reader *reader, unsigned unit_bits) {
    Value source = operand(reader, 0);
    unsigned per_lane = source.type.lane_bits / unit_bits;
    Value units = value_new(reader, integer_type(source.type.lanes * per_lane, unit_bits));
    for (unsigned i = 0; i < units.type.lanes; i++) {
        unsigned mirror = i - i % per_lane + per_lane - 1 - i % per_lane;
        units.piece[i] = value_bits(reader, source, mirror * unit_bits, unit_bits);
    }
    return value_reinterpret(reader, units, source.type);
}

static const IntegerIntrinsic *find_row(const IntegerIntrinsic *rows, size_t count,
                                        const char *name) {
    for (size_t i = 0; i < count; i++)
        if (has_stem(name, rows[i].stem))
            return &rows[i];
    return NULL;
}

bool translate_integer_intrinsic(Reader *reader, const char *name, Value *result) {
    const IntegerIntrinsic *row = find_row(lanewise, LENGTH(lanewise), name);
    const IntegerIntrinsic *reduction = find_row(reductions, LENGTH(reductions), name);
    if (row)
        *result = apply_lanewise(reader, row);
    else if (reduction)
        *result = reduce(reader, reduction);
    else if (has_stem(name, "fshl"))
        *result = funnel_shift(reader, term_funnel_left);
    else if (has_stem(name, "fshr"))
        *result = funnel_shift(reader, term_funnel_right);
    else if (has_stem(name, "bswap"))
        *result = reverse_units(reader, 8);
    else if (has_stem(name, "bitreverse"))
        *result = reverse_units(reader, 1);
    else
        return false;
    return true;
}
