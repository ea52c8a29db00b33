// Addresses, loads and stores, and the intrinsics that access memory.
#include "formats/ir/reader.h"

#include <string.h>

enum { MAX_TAGGED_ACCESSES = 512 };

static Value pointer_value(Reader *reader, Bits address) {
    Value pointer = value_new(reader, POINTER_TYPE);
    pointer.piece[0] = address;
    return pointer;
}

Value translate_alloca(Reader *reader) {
    LLVMTypeRef type = LLVMGetAllocatedType(reader->instruction);
    uint64_t size = 0;
    if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind ||
        __builtin_mul_overflow(LLVMABISizeOfType(reader->layout, type), constant_operand(reader, 0),
                               &size) ||
        size > SPEC_MAX_ACCESSED_BYTES)
        refuse(reader, "an alloca is modelled up to %d bytes", SPEC_MAX_ACCESSED_BYTES);
    reader->has_locals = true;
    Term address = spec_add_object(reader->spec, OBJECT_LOCAL, NULL, size,
                                   LLVMGetAlignment(reader->instruction), NULL);
    return pointer_value(reader, bits_plain(reader->terms, address));
}

// Leaves out the poison of `inbounds`, which can only ask more of the code: an access through such
// an address is undefined anyway.
Value element_address(Reader *reader, LLVMValueRef gep) {
    Terms *terms = reader->terms;
    if (type_of(reader, LLVMTypeOf(gep)).is_vector)
        refuse(reader, "a vector of addresses is not modelled");
    Taint taint = taint_none(terms);
    Term address =
        bits_settle(reader->spec, value_of(reader, LLVMGetOperand(gep, 0)).piece[0], &taint);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        Term offset = NO_TERM;
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = LLVMConstIntGetZExtValue(index);
            offset = term_constant(terms, 64, LLVMOffsetOfElement(reader->layout, type, field));
            type = LLVMStructGetTypeAtIndex(type, field);
        } else {
            type = i > 1 ? LLVMGetElementType(type) : type;
            if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
                refuse(reader, "scalable vectors are not modelled");
            Term count =
                bits_settle(reader->spec, narrow(reader, value_of(reader, index)).piece[0], &taint);
            offset = term_mul(terms, term_sign_extend(terms, count, 64),
                              term_constant(terms, 64, LLVMABISizeOfType(reader->layout, type)));
        }
        address = term_add(terms, address, offset);
    }
    return pointer_value(reader, bits_result(terms, address, taint, ONTO_NEVER));
}

// The value of an address or a mask lane, which is undefined behaviour if it is poison.
static Term certain(Reader *reader, Bits bits, const char *what) {
    Terms *terms = reader->terms;
    if (!term_is(terms, bits.undef, 0) || !term_is(terms, bits.undecided, 0) ||
        term_is(terms, any_bit(terms, bits.poison), 1))
        refuse(reader, "the %s is undef or poison", what);
    spec_require(reader->spec, term_not(terms, any_bit(terms, bits.poison)));
    return bits.value;
}

static LLVMValueRef metadata_operand(LLVMValueRef node, unsigned index) {
    return node && LLVMIsAMDNode(node) && index < LLVMGetMDNodeNumOperands(node)
               ? LLVMGetOperand(node, index)
               : NULL;
}

static LLVMValueRef type_tag(LLVMValueRef access) {
    LLVMValueRef tag = metadata_of(access, "tbaa");
    LLVMValueRef name = metadata_operand(metadata_operand(tag, 1), 0);
    unsigned size = 0;
    const char *text = name ? LLVMGetMDString(name, &size) : NULL;
    static const char anything[] = "omnipotent char";
    return text && size == strlen(anything) && memcmp(text, anything, size) == 0 ? NULL : tag;
}

// Alias metadata lets a compiler reorder accesses. It is not read in full, so wherever such
// accesses overlap, a difference refutes nothing.
static void note_access(Reader *reader, Term address, unsigned size, bool is_store) {
    Terms *terms = reader->terms;
    LLVMValueRef access = reader->instruction;
    if (metadata_of(access, "range") || metadata_of(access, "invariant.load"))
        reader->doubt = term_constant(terms, 1, 1);
    TaggedAccess now = {address, size, is_store,
                        metadata_of(access, "alias.scope") || metadata_of(access, "noalias"),
                        type_tag(access)};
    if (!now.is_scoped && !now.type_tag)
        return;
    if (reader->tagged.count == MAX_TAGGED_ACCESSES) {
        reader->doubt = term_constant(terms, 1, 1);
        return;
    }
    for (size_t i = 0; i < reader->tagged.count; i++) {
        TaggedAccess before = reader->tagged.items[i];
        bool typed_apart = now.type_tag && before.type_tag && now.type_tag != before.type_tag;
        if (!(now.is_store || before.is_store) ||
            !(typed_apart || (now.is_scoped && before.is_scoped)))
            continue;
        Term last = term_add(terms, address, term_like(terms, address, size - 1));
        Term overlap = term_ult(terms, term_sub(terms, last, before.address),
                                term_like(terms, address, size + before.size - 1));
        reader->doubt = term_or(terms, reader->doubt, overlap);
    }
    if (!ARRAY_PUSH(&reader->tagged, now))
        refuse_for_memory(reader);
}

static Value load_bytes(Reader *reader, Term address, unsigned size, unsigned alignment,
                        const Term *enabled) {
    note_access(reader, address, size, false);
    Value bytes = value_new(reader, integer_type(size, 8));
    spec_load(reader->spec, address, size, alignment, enabled, bytes.piece);
    return bytes;
}

static void store_bytes(Reader *reader, Term address, unsigned alignment, const Term *enabled,
                        Value bytes) {
    note_access(reader, address, bytes.type.lanes, true);
    spec_store(reader->spec, address, bytes.type.lanes, alignment, enabled, bytes.piece);
}

static Term address_operand(Reader *reader, unsigned index) {
    if (LLVMIsUndef(LLVMGetOperand(reader->instruction, index))) {
        if (reader->undef_pointer == NO_TERM)
            reader->undef_pointer = spec_add_undef_pointer(reader->spec);
        return reader->undef_pointer;
    }
    return certain(reader, operand(reader, index).piece[0], "address");
}

static void refuse_atomic(Reader *reader) {
    if (LLVMGetOrdering(reader->instruction) != LLVMAtomicOrderingNotAtomic)
        refuse(reader, "atomic accesses are not modelled");
}

Value translate_load(Reader *reader) {
    Terms *terms = reader->terms;
    refuse_atomic(reader);
    ValueType type = result_type(reader);
    Value bytes = load_bytes(reader, address_operand(reader, 0), value_bytes(type),
                             LLVMGetAlignment(reader->instruction), NULL);
    Value result = value_reinterpret(reader, bytes, type);
    unsigned bits = type.lanes * type.lane_bits;
    if (bits % 8 == 0)
        return promise_of_load(reader, result);
    // Such a type may be loaded only from where one was stored, and llc pads those with zeros.
    Bits padding = value_bits(reader, bytes, bits, 8 - bits % 8);
    Taint taint = taint_none(terms);
    taint.poison = any_bit(terms, term_and(terms, padding.value, term_not(terms, padding.undef)));
    for (unsigned i = 0; i < value_pieces(type); i++)
        result.piece[i] = bits_taint(terms, result.piece[i], taint);
    return result;
}

void translate_store(Reader *reader) {
    refuse_atomic(reader);
    Value bytes = value_as_bytes(reader, operand(reader, 0));
    store_bytes(reader, address_operand(reader, 1), LLVMGetAlignment(reader->instruction), NULL,
                bytes);
}

// One condition for each byte of memory.
static const Term *enabled_bytes(Reader *reader, MaskedAccess access, ValueType type) {
    Terms *terms = reader->terms;
    if (type.lane_bits % 8 != 0 || type.lane_bits > 64)
        refuse(reader, "a masked access to i%u lanes is not modelled", type.lane_bits);
    if (access.packed && (value_bytes(type) < 16 || value_bytes(type) > 64))
        refuse(reader, "this is modelled only on vectors of 128 to 512 bits");
    for (unsigned lane = 0; lane < type.lanes; lane++)
        certain(reader, access.mask.piece[lane], "mask");
    Term count = NO_TERM;
    if (access.packed)
        count = term_zero_extend(
            terms, term_population(terms, value_bits(reader, access.mask, 0, type.lanes).value), 8);
    Term *enabled = reader_allocate(reader, value_bytes(type), sizeof *enabled);
    for (unsigned i = 0; i < value_bytes(type); i++) {
        unsigned lane = 8 * i / type.lane_bits;
        enabled[i] = access.packed ? term_ult(terms, term_constant(terms, 8, lane), count)
                                   : access.mask.piece[lane].value;
    }
    return enabled;
}

Value masked_load(Reader *reader, MaskedAccess access, Value otherwise) {
    ValueType type = otherwise.type;
    const Term *enabled = enabled_bytes(reader, access, type);
    Value bytes = load_bytes(reader, certain(reader, access.pointer.piece[0], "address"),
                             value_bytes(type), access.alignment, enabled);
    Value loaded = value_reinterpret(reader, bytes, type);
    return access.packed ? move_packed(reader, "mask.expand", loaded, otherwise, access.mask)
                         : select_lanes(reader, access.mask, loaded, otherwise);
}

void masked_store(Reader *reader, MaskedAccess access, Value value) {
    const Term *enabled = enabled_bytes(reader, access, value.type);
    if (access.packed)
        value = move_packed(reader, "mask.compress", value,
                            value_filled(reader, value.type, bits_zero), access.mask);
    store_bytes(reader, certain(reader, access.pointer.piece[0], "address"), access.alignment,
                enabled, value_as_bytes(reader, value));
}

static unsigned argument_alignment(Reader *reader, unsigned index) {
    LLVMAttributeRef stated =
        LLVMGetCallSiteEnumAttribute(reader->instruction, index + 1, attribute_kind("align"));
    return stated ? MINIMUM(LLVMGetEnumAttributeValue(stated), 1U << 31) : 1;
}

// Before LLVM 22, masked.load and masked.store have their alignment as an operand.
static MaskedAccess masked_access(Reader *reader, unsigned pointer, bool packed) {
    bool has_alignment = LLVMGetNumArgOperands(reader->instruction) == 4;
    return (MaskedAccess){operand(reader, pointer), operand(reader, pointer + 1 + has_alignment),
                          has_alignment ? constant_operand(reader, pointer + 1)
                                        : argument_alignment(reader, pointer),
                          packed};
}

static void copy_or_fill(Reader *reader, bool is_fill) {
    uint64_t size = constant_operand(reader, 2);
    if (size > SPEC_MAX_ACCESSED_BYTES)
        refuse(reader, "more than %d bytes are accessed", SPEC_MAX_ACCESSED_BYTES);
    if (size == 0)
        return;
    Value bytes = is_fill ? value_new(reader, integer_type(size, 8))
                          : load_bytes(reader, address_operand(reader, 1), size,
                                       argument_alignment(reader, 1), NULL);
    for (unsigned i = 0; is_fill && i < size; i++)
        bytes.piece[i] = operand(reader, 1).piece[0];
    store_bytes(reader, address_operand(reader, 0), argument_alignment(reader, 0), NULL, bytes);
}

// memcpy's buffers are equal or apart.
static void require_no_overlap(Reader *reader) {
    Terms *terms = reader->terms;
    Term to = address_operand(reader, 0), from = address_operand(reader, 1);
    Term size = term_like(terms, to, constant_operand(reader, 2));
    Term overlap = term_or(terms, term_ult(terms, term_sub(terms, to, from), size),
                           term_ult(terms, term_sub(terms, from, to), size));
    spec_require(reader->spec, term_or(terms, term_eq(terms, to, from), term_not(terms, overlap)));
}

bool translate_memory_intrinsic(Reader *reader, const char *name, Value *result) {
    bool packed = has_stem(name, "masked.expandload") || has_stem(name, "masked.compressstore");
    if (has_stem(name, "masked.load") || has_stem(name, "masked.expandload")) {
        Value otherwise = operand(reader, LLVMGetNumArgOperands(reader->instruction) - 1);
        *result = masked_load(reader, masked_access(reader, 0, packed), otherwise);
    } else if (has_stem(name, "masked.store") || has_stem(name, "masked.compressstore")) {
        masked_store(reader, masked_access(reader, 1, packed), operand(reader, 0));
    } else if (has_stem(name, "memcpy") && !has_stem(name, "memcpy.element")) {
        require_no_overlap(reader);
        copy_or_fill(reader, false);
    } else if (has_stem(name, "memmove") && !has_stem(name, "memmove.element")) {
        copy_or_fill(reader, false);
    } else if (has_stem(name, "memset") && !has_stem(name, "memset.element")) {
        copy_or_fill(reader, true);
    } else {
        return has_stem(name, "lifetime") || has_stem(name, "dbg") || has_stem(name, "prefetch") ||
               has_stem(name, "donothing") || has_stem(name, "experimental.noalias.scope.decl");
    }
    return true;
}
