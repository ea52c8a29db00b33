// Gathers and scatters, LLVM's own and those of x86, as one masked access for each lane.
#include "formats/ir/reader.h"

#include "semantics/arithmetic/bit_functions.h"
#include "support/text.h"

static MaskedAccess access_of_lane(MaskedAccess access, unsigned lane) {
    return (MaskedAccess){value_lane(access.pointer, lane), value_lane(access.mask, lane),
                          .alignment = access.alignment};
}

// Its pointer may then be anything, undef too.
static bool is_off(const Reader *reader, MaskedAccess access, unsigned lane) {
    Bits bit = access.mask.piece[lane];
    return term_is(reader->terms, bit.value, 0) && term_is(reader->terms, bit.undef, 0) &&
           term_is(reader->terms, bit.poison, 0) && term_is(reader->terms, bit.undecided, 0);
}

// Lanes that have no pointer are zero.
static Value gather(Reader *reader, MaskedAccess access, Value otherwise) {
    Value result = value_filled(reader, otherwise.type, bits_zero);
    for (unsigned lane = 0; lane < access.pointer.type.lanes; lane++) {
        Value kept = value_lane(otherwise, lane);
        value_set_lane(result, lane,
                       is_off(reader, access, lane)
                           ? kept
                           : masked_load(reader, access_of_lane(access, lane), kept));
    }
    return result;
}

static void scatter(Reader *reader, MaskedAccess access, Value value) {
    for (unsigned lane = 0; lane < access.pointer.type.lanes; lane++)
        if (!is_off(reader, access, lane))
            masked_store(reader, access_of_lane(access, lane), value_lane(value, lane));
}

// An x86 intrinsic has its mask as signs, as a vector of i1 or as an integer.
static MaskedAccess x86_access(Reader *reader, unsigned base, unsigned mask, Value data) {
    Terms *terms = reader->terms;
    Value indices = operand(reader, 2), given = operand(reader, mask);
    ValueType type = pointer_type(reader);
    type.lanes = MINIMUM(indices.type.lanes, data.type.lanes);
    MaskedAccess access = {value_new(reader, type), value_new(reader, integer_type(type.lanes, 1)),
                           .alignment = 1};
    unsigned step = given.type.is_vector ? given.type.lane_bits : 1;
    for (unsigned lane = 0; lane < type.lanes; lane++) {
        Taint taint = taint_none(terms);
        Term start = bits_settle(reader->spec, operand(reader, base).piece[0], &taint);
        Term index = term_sign_extend(terms, bits_settle(reader->spec, indices.piece[lane], &taint),
                                      type.lane_bits);
        Term offset = term_mul(terms, index, term_like(terms, index, constant_operand(reader, 4)));
        access.pointer.piece[lane] =
            bits_result(terms, term_add(terms, start, offset), taint, ONTO_NEVER);
        access.mask.piece[lane] = value_bits(reader, given, lane * step + step - 1, 1);
    }
    return access;
}

bool translate_gather_intrinsic(Reader *reader, const char *name, Value *result) {
    size_t length = strlen(name);
    if (has_stem(name, "masked.gather")) {
        Value otherwise = operand(reader, LLVMGetNumArgOperands(reader->instruction) - 1);
        *result = gather(reader, masked_access(reader, 0, false), otherwise);
    } else if (has_stem(name, "masked.scatter")) {
        scatter(reader, masked_access(reader, 1, false), operand(reader, 0));
    } else if (names_include("x86.avx512.gatherpf* x86.avx512.scatterpf*", name, length)) {
        return false;
    } else if (names_include("x86.avx2.gather* x86.avx512.gather* x86.avx512.mask.gather*", name,
                             length)) {
        *result = gather(reader, x86_access(reader, 1, 3, operand(reader, 0)), operand(reader, 0));
    } else if (names_include("x86.avx512.scatter* x86.avx512.mask.scatter*", name, length)) {
        scatter(reader, x86_access(reader, 0, 1, operand(reader, 3)), operand(reader, 3));
    } else {
        return false;
    }
    return true;
}
