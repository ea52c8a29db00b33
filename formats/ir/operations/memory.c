// Loads and stores, and the intrinsics that access memory.
#include "formats/ir/reader.h"

#include "semantics/arithmetic/bit_functions.h"
#include "semantics/control/guard.h"
#include "semantics/spec/condition.h"
#include "semantics/spec/stores.h"

static Value pointer_value(Reader *reader, Bits address) {
    Value pointer = value_new(reader, pointer_type(reader));
    pointer.piece[0] = address;
    return pointer;
}

Value translate_alloca(Reader *reader) {
    LLVMTypeRef type = LLVMGetAllocatedType(reader->instruction);
    uint64_t size = 0;
    if (__builtin_mul_overflow(size_in_memory(reader, type),
                               known_operand(reader, 0, "an alloca's size"), &size) ||
        size > SPEC_MAX_ACCESSED_BYTES)
        refuse(reader, "an alloca is modelled up to %d bytes", SPEC_MAX_ACCESSED_BYTES);
    reader->has_locals = true;
    Term address = spec_add_object(reader->spec, OBJECT_LOCAL, NULL, size,
                                   LLVMGetAlignment(reader->instruction), NULL);
    return pointer_value(reader, bits_plain(reader->terms, address));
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

enum { MAX_PLACES = 16 };

typedef struct {
    Term address, guard;
} GuardedAddress;

// Locals and constants are known by their base alone, so a choice among pointers, as std::min
// returns, is accessed at each. Gives their number.
static unsigned places_of(Reader *reader, Term address, GuardedAddress places[MAX_PLACES]) {
    Terms *terms = reader->terms;
    places[0] = (GuardedAddress){address, reader->spec->guard};
    unsigned count = 1;
    for (unsigned i = 0; i < count && count < MAX_PLACES && reader->spec->objects.count > 0;) {
        Location at = location_of(terms, places[i].address);
        TermNode choice = !at.base && at.index
                              ? term_node(terms, term_folded(terms, address_low(terms, at.index)))
                              : (TermNode){0};
        if (choice.kind != TERM_ITE) {
            i++;
            continue;
        }
        Term offset = term_like(terms, address, at.offset), guard = places[i].guard;
        GuardedAddress then = {term_add(terms, choice.argument[1], offset),
                               guard_and(terms, guard, choice.argument[0])};
        GuardedAddress otherwise = {term_add(terms, choice.argument[2], offset),
                                    guard_and(terms, guard, term_not(terms, choice.argument[0]))};
        places[i] = term_is(terms, then.guard, 0) ? otherwise : then;
        if (!term_is(terms, then.guard, 0) && !term_is(terms, otherwise.guard, 0))
            places[count++] = otherwise;
    }
    return count;
}

static Value load_bytes(Reader *reader, Term address, unsigned size, unsigned alignment,
                        const Term *enabled) {
    Spec *spec = reader->spec;
    GuardedAddress places[MAX_PLACES];
    Term guard = spec->guard;
    Value bytes = {0};
    for (unsigned i = 0, count = places_of(reader, address, places); i < count; i++) {
        spec->guard = places[i].guard;
        note_access(reader, places[i].address, size, false, enabled);
        Value own = value_new(reader, integer_type(size, 8));
        spec_load(spec, places[i].address, size, alignment, enabled, own.piece);
        Term is_own = i > 0 ? guard_given(reader->terms, places[i].guard, guard) : NO_TERM;
        for (unsigned j = 0; i > 0 && j < size; j++)
            own.piece[j] = bits_ite(reader->terms, is_own, own.piece[j], bytes.piece[j]);
        bytes = own;
    }
    spec->guard = guard;
    return bytes;
}

static void store_bytes(Reader *reader, Term address, unsigned alignment, const Term *enabled,
                        Value bytes) {
    Spec *spec = reader->spec;
    GuardedAddress places[MAX_PLACES];
    Term guard = spec->guard;
    for (unsigned i = 0, count = places_of(reader, address, places); i < count; i++) {
        spec->guard = places[i].guard;
        note_access(reader, places[i].address, bytes.type.lanes, true, enabled);
        spec_store(spec, places[i].address, bytes.type.lanes, alignment, enabled, bytes.piece);
    }
    spec->guard = guard;
}

static Term address_operand(Reader *reader, unsigned index) {
    if (LLVMIsUndef(LLVMGetOperand(reader->instruction, index))) {
        if (reader->undef_pointer == NO_TERM)
            reader->undef_pointer = spec_add_undef_pointer(reader->spec);
        return reader->undef_pointer;
    }
    return certain(reader, operand(reader, index).piece[0], "address");
}

// A local has no access listed, as nobody else could watch it.
static void mark_if_volatile(Reader *reader, size_t access, LLVMTypeRef type) {
    for (; LLVMGetVolatile(reader->instruction) && access < reader->spec->accesses.count;
         access++) {
        if (is_aggregate(type))
            refuse(reader, "a volatile structure or array is not modelled");
        reader->spec->accesses.items[access].kind = LLVMGetTypeKind(type) == LLVMVectorTypeKind
                                                        ? SPEC_VOLATILE_VECTOR
                                                        : SPEC_VOLATILE_SCALAR;
    }
}

Value translate_load(Reader *reader) {
    LLVMTypeRef type = LLVMTypeOf(reader->instruction);
    size_t access = reader->spec->accesses.count;
    unsigned size = accessed_size(reader, type);
    Value bytes =
        load_bytes(reader, address_operand(reader, 0), size, access_alignment(reader, type), NULL);
    mark_if_volatile(reader, access, type);
    return promise_by_metadata(reader, value_from_memory(reader, bytes.piece, type));
}

void translate_store(Reader *reader) {
    LLVMValueRef stored = LLVMGetOperand(reader->instruction, 0);
    LLVMTypeRef type = LLVMTypeOf(stored);
    Value bytes = value_to_memory(reader, value_of(reader, stored), type);
    size_t access = reader->spec->accesses.count;
    store_bytes(reader, address_operand(reader, 1), access_alignment(reader, type), NULL, bytes);
    mark_if_volatile(reader, access, type);
}

Value local_of_bytes(Reader *reader, Value bytes, unsigned alignment) {
    reader->has_locals = true;
    Term address =
        spec_add_object(reader->spec, OBJECT_LOCAL, NULL, bytes.type.lanes, alignment, NULL);
    spec_store(reader->spec, address, bytes.type.lanes, 1, NULL, bytes.piece);
    return pointer_value(reader, bits_plain(reader->terms, address));
}

Value local_copy(Reader *reader, Value pointer, unsigned size, unsigned alignment) {
    Term address = certain(reader, pointer.piece[0], "address");
    return local_of_bytes(reader, load_bytes(reader, address, size, alignment, NULL), alignment);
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

// Under an empty mask, the pointer may be poison, as it is if it lacks its alignment.
static Term masked_address(Reader *reader, MaskedAccess *access) {
    Terms *terms = reader->terms;
    Term any = term_constant(terms, 1, 0);
    for (unsigned lane = 0; lane < access->mask.type.lanes; lane++)
        any = term_or(terms, any, access->mask.piece[lane].value);
    Bits pointer = access->pointer.piece[0];
    if (!term_is(terms, any, 1)) {
        Promises aligned = {.alignment = access->alignment};
        pointer = promise_poison(reader, access->pointer, &aligned).piece[0];
        pointer.poison = term_and(terms, pointer.poison,
                                  term_spread(terms, any, term_width(terms, pointer.poison)));
        access->alignment = 1;
    }
    return certain(reader, pointer, "address");
}

Value masked_load(Reader *reader, MaskedAccess access, Value otherwise) {
    ValueType type = otherwise.type;
    const Term *enabled = enabled_bytes(reader, access, type);
    Term address = masked_address(reader, &access);
    Value bytes = load_bytes(reader, address, value_bytes(type), access.alignment, enabled);
    Value loaded = value_reinterpret(reader, bytes, type);
    return access.packed ? move_packed(reader, "mask.expand", loaded, otherwise, access.mask)
                         : select_lanes(reader, access.mask, loaded, otherwise);
}

void masked_store(Reader *reader, MaskedAccess access, Value value) {
    const Term *enabled = enabled_bytes(reader, access, value.type);
    if (access.packed)
        value = move_packed(reader, "mask.compress", value,
                            value_filled(reader, value.type, bits_zero), access.mask);
    Term address = masked_address(reader, &access);
    store_bytes(reader, address, access.alignment, enabled, value_as_bytes(reader, value));
}

static unsigned argument_alignment(Reader *reader, unsigned index) {
    LLVMAttributeRef stated =
        LLVMGetCallSiteEnumAttribute(reader->instruction, index + 1, attribute_kind("align"));
    return stated ? MINIMUM(LLVMGetEnumAttributeValue(stated), 1U << 31) : 1;
}

// Before LLVM 22, masked.load and masked.store have their alignment as an operand.
MaskedAccess masked_access(Reader *reader, unsigned pointer, bool packed) {
    bool has_alignment = LLVMGetNumArgOperands(reader->instruction) == 4;
    return (MaskedAccess){operand(reader, pointer), operand(reader, pointer + 1 + has_alignment),
                          has_alignment ? constant_operand(reader, pointer + 1)
                                        : argument_alignment(reader, pointer),
                          packed};
}

// !tbaa.struct lists the fields of what is copied. The padding between them may be left out.
static void leave_gaps_open(Reader *reader, Value bytes) {
    LLVMValueRef fields = metadata_of(reader->instruction, "tbaa.struct");
    for (unsigned i = 0; fields && i < bytes.type.lanes; i++) {
        bool in_field = false;
        for (unsigned field = 0; field < LLVMGetMDNodeNumOperands(fields) && !in_field; field += 3)
            in_field = i - metadata_number(fields, field) < metadata_number(fields, field + 1);
        if (!in_field)
            bytes.piece[i].undecided = term_constant(reader->terms, 8, 0xFF);
    }
}

// memcpy's buffers are equal or apart.
static void require_no_overlap(Reader *reader, Term to, Term from, uint64_t size) {
    Terms *terms = reader->terms;
    Term a = location_of(terms, to).base, b = location_of(terms, from).base;
    Term overlap = term_overlap_partly(terms, to, from, size);
    if (a == b || (!points_to_local(reader, to) && !points_to_local(reader, from)))
        spec_require(reader->spec, term_not(terms, condition_simplify(terms, overlap, NULL)));
}

void move_bytes(Reader *reader, LibraryEffect effect) {
    uint64_t size = known_operand(reader, 2, "the length");
    if (size > SPEC_MAX_ACCESSED_BYTES)
        refuse(reader, "more than %d bytes are accessed", SPEC_MAX_ACCESSED_BYTES);
    if (size == 0)
        return;
    if (LLVMIsAIntrinsicInst(reader->instruction) && constant_operand(reader, 3))
        refuse(reader, "a volatile copy or fill is not modelled");
    Term to = address_operand(reader, 0);
    Value bytes;
    if (effect == LIBRARY_FILL) {
        bytes = value_new(reader, integer_type(size, 8));
        Bits byte = bits_extract(reader->terms, operand(reader, 1).piece[0], 0, 8);
        for (unsigned i = 0; i < size; i++)
            bytes.piece[i] = byte;
    } else {
        Term from = address_operand(reader, 1);
        if (effect == LIBRARY_COPY)
            require_no_overlap(reader, to, from, size);
        bytes = load_bytes(reader, from, size, argument_alignment(reader, 1), NULL);
    }
    leave_gaps_open(reader, bytes);
    store_bytes(reader, to, argument_alignment(reader, 0), NULL, bytes);
}

void reset_local(Reader *reader, Term address, Bits (*fill)(Terms *terms, unsigned width)) {
    const Spec *spec = reader->spec;
    address = term_folded(reader->terms, address);
    const SpecObject *object = base_object(spec, address);
    if (!object || object->kind != OBJECT_LOCAL)
        refuse(reader, "a lifetime is modelled only for a whole alloca");
    bool is_stored = false;
    for (size_t i = 0; i < spec->stores.count; i++)
        is_stored |= spec->stores.items[i].origin.base == location_of(reader->terms, address).base;
    if (is_stored)
        store_bytes(reader, address, 1, NULL,
                    value_filled(reader, integer_type(object->size, 8), fill));
}

// A local is undef when its life starts, and poison when it has ended.
static void mark_lifetime(Reader *reader, bool starts) {
    unsigned last = LLVMGetNumArgOperands(reader->instruction) - 1;
    if (!LLVMIsUndef(LLVMGetOperand(reader->instruction, last)))
        reset_local(reader, operand(reader, last).piece[0].value,
                    starts ? bits_undef : bits_poison);
}

bool translate_memory_intrinsic(Reader *reader, const char *name, Value *result) {
    bool packed = has_stem(name, "masked.expandload") || has_stem(name, "masked.compressstore");
    if (has_stem(name, "masked.load") || has_stem(name, "masked.expandload")) {
        Value otherwise = operand(reader, LLVMGetNumArgOperands(reader->instruction) - 1);
        *result = masked_load(reader, masked_access(reader, 0, packed), otherwise);
    } else if (has_stem(name, "masked.store") || has_stem(name, "masked.compressstore")) {
        masked_store(reader, masked_access(reader, 1, packed), operand(reader, 0));
    } else if (has_stem(name, "memcpy") && !has_stem(name, "memcpy.element")) {
        move_bytes(reader, LIBRARY_COPY);
    } else if (has_stem(name, "memmove") && !has_stem(name, "memmove.element")) {
        move_bytes(reader, LIBRARY_MOVE);
    } else if (has_stem(name, "memset") && !has_stem(name, "memset.element")) {
        move_bytes(reader, LIBRARY_FILL);
    } else if (has_stem(name, "lifetime")) {
        mark_lifetime(reader, has_stem(name, "lifetime.start"));
    } else {
        return false;
    }
    return true;
}
