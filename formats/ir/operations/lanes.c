// The instructions and intrinsics that move whole lanes or members.
#include "formats/ir/reader.h"

#include "semantics/arithmetic/bit_functions.h"
#include "support/text.h"

#include <string.h>

// Lane `index` of a and b laid end to end.
static Value joined_lane(Value a, Value b, unsigned index) {
    return index < a.type.lanes ? value_lane(a, index) : value_lane(b, index - a.type.lanes);
}

Value translate_shuffle(Reader *reader) {
    Value a = operand(reader, 0), b = operand(reader, 1);
    Value result = value_filled(reader, result_type(reader), bits_poison);
    bool *copied = reader_allocate(reader, 2 * (size_t)a.type.lanes, sizeof *copied);
    for (unsigned lane = 0; lane < result.type.lanes; lane++) {
        int index = LLVMGetMaskValue(reader->instruction, lane);
        if (index < 0)
            continue;
        Value source = joined_lane(a, b, index);
        value_set_lane(result, lane, copied[index] ? choose_anew(reader, source) : source);
        copied[index] = true;
    }
    return result;
}

Value select_lanes(Reader *reader, Value condition, Value then, Value otherwise) {
    Terms *terms = reader->terms;
    Value result = value_new(reader, then.type);
    unsigned governed = value_pieces(then.type) / condition.type.lanes;
    for (unsigned lane = 0; lane < condition.type.lanes; lane++) {
        Taint taint = taint_none(terms);
        Term holds = bits_settle(reader->spec, condition.piece[lane], &taint);
        for (unsigned i = lane * governed; i < (lane + 1) * governed; i++)
            result.piece[i] =
                bits_taint(terms, bits_ite(terms, holds, then.piece[i], otherwise.piece[i]), taint);
    }
    return result;
}

// An operand as a 64-bit lane number, which poisons the result if it is past the end.
static Term lane_number(Reader *reader, unsigned position, unsigned lanes, Taint *taint) {
    Terms *terms = reader->terms;
    Bits index = narrow(reader, operand(reader, position)).piece[0];
    Term number = term_zero_extend(terms, bits_settle(reader->spec, index, taint), 64);
    // An undef index is best chosen past the end.
    Term furthest = term_zero_extend(terms, term_or(terms, index.value, index.undef), 64);
    taint_poison_if(terms, taint, term_ult(terms, term_like(terms, number, lanes - 1), furthest));
    return number;
}

// One piece of the lane with that number. `items` has room for `count` terms, a power of two.
static Bits pick_piece(Terms *terms, Value vector, unsigned piece, Term number, Term *items,
                       unsigned count) {
    static const size_t fields[] = {offsetof(Bits, value), offsetof(Bits, undef),
                                    offsetof(Bits, poison), offsetof(Bits, undecided)};
    Bits picked = {0};
    for (size_t field = 0; field < LENGTH(fields); field++) {
        for (unsigned i = 0; i < count; i++) {
            const Bits *item = &value_lane(vector, MINIMUM(i, vector.type.lanes - 1)).piece[piece];
            memcpy(&items[i], (const char *)item + fields[field], sizeof *items);
        }
        Term term = term_select(terms, number, items, count);
        memcpy((char *)&picked + fields[field], &term, sizeof term);
    }
    return picked;
}

Value translate_extract_element(Reader *reader) {
    Terms *terms = reader->terms;
    Value vector = operand(reader, 0);
    if (LLVMIsAConstantInt(LLVMGetOperand(reader->instruction, 1)) &&
        constant_operand(reader, 1) < vector.type.lanes)
        return value_lane(vector, constant_operand(reader, 1));
    Taint taint = taint_none(terms);
    Term number = lane_number(reader, 1, vector.type.lanes, &taint);
    unsigned count = 1;
    while (count < vector.type.lanes)
        count *= 2;
    Term *items = reader_allocate(reader, count, sizeof *items);
    Value result = value_new(reader, result_type(reader));
    for (unsigned i = 0; i < lane_pieces(vector.type); i++)
        result.piece[i] =
            bits_taint(terms, pick_piece(terms, vector, i, number, items, count), taint);
    return result;
}

Value translate_insert_element(Reader *reader) {
    Terms *terms = reader->terms;
    Value result = value_copy(reader, operand(reader, 0)), element = operand(reader, 1);
    if (LLVMIsAConstantInt(LLVMGetOperand(reader->instruction, 2)) &&
        constant_operand(reader, 2) < result.type.lanes) {
        value_set_lane(result, constant_operand(reader, 2), element);
        return result;
    }
    Taint taint = taint_none(terms);
    Term number = lane_number(reader, 2, result.type.lanes, &taint);
    unsigned pieces = lane_pieces(result.type);
    for (unsigned i = 0; i < value_pieces(result.type); i++) {
        Term here = term_eq(terms, number, term_like(terms, number, i / pieces));
        result.piece[i] = bits_taint(
            terms, bits_ite(terms, here, element.piece[i % pieces], result.piece[i]), taint);
    }
    return result;
}

Value translate_extract_value(Reader *reader) {
    Value value = value_of(reader, LLVMGetOperand(reader->instruction, 0));
    for (unsigned i = 0; i < LLVMGetNumIndices(reader->instruction); i++)
        value = value.member[LLVMGetIndices(reader->instruction)[i]];
    return value;
}

Value translate_insert_value(Reader *reader) {
    Value result = value_of(reader, LLVMGetOperand(reader->instruction, 0));
    Value *place = &result;
    for (unsigned i = 0; i < LLVMGetNumIndices(reader->instruction); i++) {
        place->member = memcpy(reader_allocate(reader, place->member_count, sizeof result),
                               place->member, place->member_count * sizeof result);
        place = &place->member[LLVMGetIndices(reader->instruction)[i]];
    }
    *place = value_of(reader, LLVMGetOperand(reader->instruction, 1));
    return result;
}

static Value reverse(Reader *reader) {
    Value source = operand(reader, 0), result = value_new(reader, source.type);
    for (unsigned lane = 0; lane < source.type.lanes; lane++)
        value_set_lane(result, lane, value_lane(source, source.type.lanes - 1 - lane));
    return result;
}

static Value interleave(Reader *reader) {
    unsigned ways = LLVMGetNumArgOperands(reader->instruction);
    Value result = value_new(reader, result_type(reader));
    for (unsigned lane = 0; lane < result.type.lanes; lane++)
        value_set_lane(result, lane, value_lane(operand(reader, lane % ways), lane / ways));
    return result;
}

static Value deinterleave(Reader *reader) {
    unsigned ways = LLVMCountStructElementTypes(LLVMTypeOf(reader->instruction));
    Value source = operand(reader, 0);
    ValueType type = source.type;
    type.lanes /= ways;
    Value result = {.member = reader_allocate(reader, ways, sizeof result), .member_count = ways};
    for (unsigned way = 0; way < ways; way++) {
        result.member[way] = value_new(reader, type);
        for (unsigned lane = 0; lane < type.lanes; lane++)
            value_set_lane(result.member[way], lane, value_lane(source, lane * ways + way));
    }
    return result;
}

// The lanes from `first` on of a and b laid end to end.
static Value window(Reader *reader, Value a, Value b, uint64_t first) {
    Value result = value_new(reader, result_type(reader));
    if (first > a.type.lanes + b.type.lanes - result.type.lanes)
        refuse(reader, "the index is out of range");
    for (unsigned lane = 0; lane < result.type.lanes; lane++)
        value_set_lane(result, lane, joined_lane(a, b, first + lane));
    return result;
}

static Value splice(Reader *reader, const char *name) {
    Value a = operand(reader, 0), b = operand(reader, 1);
    int64_t offset = (int32_t)constant_operand(reader, 2);
    if (has_stem(name, "vector.splice.right"))
        return window(reader, a, b, a.type.lanes - offset);
    return window(reader, a, b, offset < 0 ? a.type.lanes + offset : offset);
}

static Value insert_subvector(Reader *reader) {
    Value result = value_copy(reader, operand(reader, 0)), part = operand(reader, 1);
    uint64_t first = constant_operand(reader, 2);
    if (part.type.lanes > result.type.lanes || first > result.type.lanes - part.type.lanes)
        refuse(reader, "the index is out of range");
    for (unsigned lane = 0; lane < part.type.lanes; lane++)
        value_set_lane(result, first + lane, value_lane(part, lane));
    return result;
}

static Value first_set_lane(Reader *reader) {
    Terms *terms = reader->terms;
    Value source = narrow(reader, operand(reader, 0));
    Value result = narrow(reader, value_new(reader, result_type(reader)));
    Taint taint = taint_none(terms);
    Term none = term_constant(terms, 64, source.type.lanes), position = none;
    for (unsigned lane = source.type.lanes; lane-- > 0;) {
        Term is_clear = term_is_zero(terms, bits_settle(reader->spec, source.piece[lane], &taint));
        position = term_ite(terms, is_clear, position, term_constant(terms, 64, lane));
    }
    if (constant_operand(reader, 1))
        taint_poison_if(terms, &taint, term_eq(terms, position, none));
    if (source.type.lanes > low_bits(result.type.lane_bits))
        refuse(reader, "the result is too narrow for the number of lanes");
    result.piece[0] = bits_result(terms, term_extract(terms, position, 0, result.type.lane_bits),
                                  taint, ONTO_NEVER);
    return result;
}

static Value lane_numbers(Reader *reader) {
    Value result = narrow(reader, value_new(reader, result_type(reader)));
    if (result.type.lanes - 1 > low_bits(result.type.lane_bits))
        refuse(reader, "the result is too narrow for the number of lanes");
    for (unsigned lane = 0; lane < result.type.lanes; lane++)
        result.piece[lane] =
            bits_plain(reader->terms, term_constant(reader->terms, result.type.lane_bits, lane));
    return result;
}

// base + lane < count, without wrapping.
static Value active_lanes(Reader *reader) {
    Terms *terms = reader->terms;
    Value result = value_new(reader, result_type(reader));
    Taint taint = taint_none(terms);
    Term base = bits_settle(reader->spec, narrow(reader, operand(reader, 0)).piece[0], &taint);
    Term count = bits_settle(reader->spec, operand(reader, 1).piece[0], &taint);
    Term left = term_zero_extend(terms, term_sub(terms, count, base), 64);
    // Releases differ on whether a count of zero gives poison.
    taint.undecided = term_or(terms, taint.undecided, term_is_zero(terms, count));
    for (unsigned lane = 0; lane < result.type.lanes; lane++)
        result.piece[lane] =
            bits_result(terms,
                        term_and(terms, term_ult(terms, base, count),
                                 term_ult(terms, term_constant(terms, 64, lane), left)),
                        taint, ONTO_NEVER);
    return result;
}

bool translate_lane_intrinsic(Reader *reader, const char *name, Value *result) {
    if (has_stem(name, "vector.reverse"))
        *result = reverse(reader);
    else if (starts_with(name, "vector.interleave"))
        *result = interleave(reader);
    else if (starts_with(name, "vector.deinterleave"))
        *result = deinterleave(reader);
    else if (has_stem(name, "vector.splice"))
        *result = splice(reader, name);
    else if (has_stem(name, "vector.extract"))
        *result = window(reader, operand(reader, 0), (Value){0}, constant_operand(reader, 1));
    else if (has_stem(name, "vector.insert"))
        *result = insert_subvector(reader);
    else if (has_stem(name, "experimental.cttz.elts"))
        *result = first_set_lane(reader);
    else if (has_stem(name, "stepvector") || has_stem(name, "experimental.stepvector"))
        *result = lane_numbers(reader);
    else if (has_stem(name, "get.active.lane.mask"))
        *result = active_lanes(reader);
    else if (has_stem(name, "experimental.vector.compress"))
        *result = move_packed(reader, "mask.compress", operand(reader, 0), operand(reader, 2),
                              operand(reader, 1));
    else
        return false;
    return true;
}
