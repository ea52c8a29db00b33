// Values as bytes in memory, structures and arrays included.
#include "formats/ir/parse.h"
#include "formats/ir/reader.h"

#include <string.h>

enum { MAX_MEMBERS = 256 };

bool is_aggregate(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind;
}

uint64_t member_count(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMCountStructElementTypes(type)
                                                       : LLVMGetArrayLength2(type);
}

LLVMTypeRef member_type(LLVMTypeRef type, unsigned index) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                       : LLVMGetElementType(type);
}

Value aggregate_new(Reader *reader, LLVMTypeRef type) {
    uint64_t count = member_count(type);
    if (count > MAX_MEMBERS)
        refuse(reader, "a value has more than %d members", MAX_MEMBERS);
    return (Value){.member = reader_allocate(reader, count, sizeof(Value)), .member_count = count};
}

unsigned accessed_size(Reader *reader, LLVMTypeRef type) {
    if (!is_aggregate(type))
        return value_bytes(type_of(reader, type));
    uint64_t size = size_in_memory(reader, type);
    if (size == 0 || size > SPEC_MAX_VALUE_BYTES)
        refuse(reader, "a structure or array is modelled from 1 to %d bytes", SPEC_MAX_VALUE_BYTES);
    return (unsigned)size;
}

// A type with padding may be loaded only from where one was stored, and llc pads those with zeros.
static Value scalar_from_memory(Reader *reader, Bits *first, ValueType type) {
    Terms *terms = reader->terms;
    Value bytes = {.type = integer_type(value_bytes(type), 8), .piece = first};
    Value result = value_reinterpret(reader, bytes, type);
    unsigned bits = type.lanes * type.lane_bits;
    if (bits % 8 == 0)
        return result;
    Bits padding = value_bits(reader, bytes, bits, 8 - bits % 8);
    Taint taint = taint_none(terms);
    taint.poison = any_bit(terms, term_and(terms, padding.value, term_not(terms, padding.undef)));
    for (unsigned i = 0; i < value_pieces(type); i++)
        result.piece[i] = bits_taint(terms, result.piece[i], taint);
    return result;
}

// NOLINTBEGIN(misc-no-recursion): a value is made no deeper than IR_MAX_NESTING

Value value_from_memory(Reader *reader, Bits *bytes, LLVMTypeRef type) {
    if (!is_aggregate(type))
        return scalar_from_memory(reader, bytes, type_of(reader, type));
    if (++reader->nesting > IR_MAX_NESTING)
        refuse(reader, "a type is nested more than %d deep", IR_MAX_NESTING);
    Value value = aggregate_new(reader, type);
    for (unsigned i = 0; i < value.member_count; i++)
        value.member[i] =
            value_from_memory(reader, bytes + member_offset(reader, type, i), member_type(type, i));
    reader->nesting--;
    return value;
}

static void put_members(Reader *reader, Value value, LLVMTypeRef type, Bits *bytes) {
    if (value.piece) {
        Value own = value_in_memory(reader, value);
        memcpy(bytes, own.piece, own.type.lanes * sizeof *bytes);
    }
    for (unsigned i = 0; i < value.member_count; i++)
        put_members(reader, value.member[i], member_type(type, i),
                    bytes + member_offset(reader, type, i));
}

// NOLINTEND(misc-no-recursion)

Value value_to_memory(Reader *reader, Value value, LLVMTypeRef type) {
    if (value.piece)
        return value_in_memory(reader, value);
    Value bytes = value_filled(reader, integer_type(accessed_size(reader, type), 8), bits_undef);
    put_members(reader, value, type, bytes.piece);
    return bytes;
}
