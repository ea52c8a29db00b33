// IR types, and values as pieces of at most 64 bits.
#include "formats/ir/reader.h"

#include <stdio.h>
#include <string.h>

static _Noreturn void refuse_type(Reader *reader, LLVMTypeRef type, const char *why) {
    char text[80];
    char *printed = LLVMPrintTypeToString(type);
    snprintf(text, sizeof text, "%s", printed);
    LLVMDisposeMessage(printed);
    refuse(reader, "the type %s %s", text, why);
}

ValueType type_of(Reader *reader, LLVMTypeRef type) {
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    LLVMTypeRef element = is_vector ? LLVMGetElementType(type) : type;
    ValueType result = {VALUE_FLOAT, 16, is_vector ? LLVMGetVectorSize(type) : 1, is_vector};
    switch (LLVMGetTypeKind(element)) {
    case LLVMIntegerTypeKind:
        result.kind = VALUE_INTEGER;
        result.lane_bits = LLVMGetIntTypeWidth(element);
        break;
    case LLVMBFloatTypeKind:
        result.kind = VALUE_BFLOAT;
        break;
    case LLVMHalfTypeKind:
        break;
    case LLVMFloatTypeKind:
        result.lane_bits = 32;
        break;
    case LLVMDoubleTypeKind:
        result.lane_bits = 64;
        break;
    case LLVMPointerTypeKind:
        if (LLVMGetPointerAddressSpace(element) != 0)
            refuse_type(reader, type, "is in another address space");
        result.kind = VALUE_POINTER;
        result.lane_bits = terms_address_bits(reader->terms);
        break;
    default:
        refuse_type(reader, type, "is not modelled here");
    }
    if ((uint64_t)result.lanes * result.lane_bits > (uint64_t)8 * SPEC_MAX_VALUE_BYTES)
        refuse(reader, "a value is wider than %d bytes", SPEC_MAX_VALUE_BYTES);
    return result;
}

ValueType integer_type(unsigned lanes, unsigned lane_bits) {
    return (ValueType){VALUE_INTEGER, lane_bits, lanes, lanes > 1};
}

Value value_new(Reader *reader, ValueType type) {
    return (Value){.type = type,
                   .piece = reader_allocate(reader, value_pieces(type), sizeof(Bits))};
}

Value value_filled(Reader *reader, ValueType type, Bits (*fill)(Terms *terms, unsigned width)) {
    Value value = value_new(reader, type);
    unsigned pieces = lane_pieces(type);
    for (unsigned i = 0; i < value_pieces(type); i++)
        value.piece[i] =
            i < pieces ? fill(reader->terms, piece_width(type, i)) : value.piece[i - pieces];
    return value;
}

Value value_copy(Reader *reader, Value value) {
    Value copy = value_new(reader, value.type);
    memcpy(copy.piece, value.piece, value_pieces(value.type) * sizeof(Bits));
    return copy;
}

Value value_of_term(Reader *reader, Term term) {
    Value value = value_new(reader, integer_type(1, term_width(reader->terms, term)));
    value.piece[0] = bits_plain(reader->terms, term);
    return value;
}

Value value_lane(Value vector, unsigned lane) {
    vector.piece += (size_t)lane * lane_pieces(vector.type);
    vector.type.lanes = 1;
    vector.type.is_vector = false;
    return vector;
}

void value_set_lane(Value vector, unsigned lane, Value scalar) {
    memcpy(value_lane(vector, lane).piece, scalar.piece, lane_pieces(vector.type) * sizeof(Bits));
}

Bits value_bits(Reader *reader, Value value, unsigned low, unsigned width) {
    Bits gathered = {0};
    for (unsigned done = 0; done < width;) {
        unsigned lane = (low + done) / value.type.lane_bits;
        unsigned offset = (low + done) % value.type.lane_bits;
        unsigned index = lane * lane_pieces(value.type) + offset / 64;
        unsigned taken = MINIMUM(width - done, piece_width(value.type, index) - offset % 64);
        Bits part = bits_extract(reader->terms, value.piece[index], offset % 64, taken);
        gathered = done ? bits_concat(reader->terms, part, gathered) : part;
        done += taken;
    }
    return gathered;
}

Value value_reinterpret(Reader *reader, Value value, ValueType type) {
    Terms *terms = reader->terms;
    Value result = value_new(reader, type);
    for (unsigned lane = 0; lane < type.lanes; lane++) {
        Bits *piece = value_lane(result, lane).piece;
        Term poison = term_constant(terms, 1, 0);
        for (unsigned i = 0; i < lane_pieces(type); i++) {
            piece[i] =
                value_bits(reader, value, lane * type.lane_bits + 64 * i, piece_width(type, i));
            if (!term_is(terms, piece[i].poison, 0))
                poison = term_or(terms, poison, any_bit(terms, piece[i].poison));
        }
        for (unsigned i = 0; i < lane_pieces(type) && !term_is(terms, poison, 0); i++)
            piece[i].poison = term_spread(terms, poison, piece_width(type, i));
    }
    return result;
}

Value value_as_bytes(Reader *reader, Value value) {
    unsigned total = value.type.lanes * value.type.lane_bits;
    Value bytes = value_new(reader, integer_type(value_bytes(value.type), 8));
    for (unsigned i = 0; i < bytes.type.lanes; i++) {
        unsigned width = MINIMUM(8, total - 8 * i);
        bytes.piece[i] = value_bits(reader, value, 8 * i, width);
        if (width < 8)
            bytes.piece[i] =
                bits_concat(reader->terms, bits_undef(reader->terms, 8 - width), bytes.piece[i]);
    }
    return bytes;
}

// The language leaves the padding open, but llc's loads rely on its stores making it zero. So zeros
// are proved, and anything else is not refuted.
Value value_in_memory(Reader *reader, Value value) {
    Terms *terms = reader->terms;
    Value bytes = value_as_bytes(reader, value);
    unsigned total = value.type.lanes * value.type.lane_bits, used = total % 8;
    if (used == 0)
        return bytes;
    Bits last = value_bits(reader, value, total - used, used), padding = bits_zero(terms, 8 - used);
    padding.undef =
        term_spread(terms, every_bit(terms, term_or(terms, last.undef, last.poison)), 8 - used);
    padding.undecided = term_not(terms, padding.undef);
    bytes.piece[total / 8] = bits_concat(terms, padding, last);
    return bytes;
}

Value narrow(Reader *reader, Value value) {
    if (value.type.lane_bits > 64)
        refuse(reader, "this operation is modelled up to i64, not on i%u", value.type.lane_bits);
    return value;
}
