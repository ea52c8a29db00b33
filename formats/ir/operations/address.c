// Addresses: getelementptr, and the layout of types in memory.
#include "formats/ir/reader.h"

#include "semantics/arithmetic/bit_functions.h"
#include "semantics/spec/stores.h"

static LLVMTargetDataRef stated_layout(const Reader *reader) {
    return LLVMGetModuleDataLayout(LLVMGetGlobalParent(reader->function));
}

// llc puts its own layout in the place of the file's, where opt keeps the file's.
static _Noreturn void refuse_layout(Reader *reader) {
    refuse(reader, "the file's data layout is not the target's for a type that is used");
}

uint64_t size_in_memory(Reader *reader, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
        refuse(reader, "scalable vectors are not modelled");
    uint64_t size = LLVMABISizeOfType(reader->layout, type);
    if (size != LLVMABISizeOfType(stated_layout(reader), type))
        refuse_layout(reader);
    return size;
}

uint64_t member_offset(Reader *reader, LLVMTypeRef type, unsigned index) {
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return index * size_in_memory(reader, LLVMGetElementType(type));
    uint64_t offset = LLVMOffsetOfElement(reader->layout, type, index);
    if (offset != LLVMOffsetOfElement(stated_layout(reader), type, index))
        refuse_layout(reader);
    return offset;
}

// An `align` that was left out cannot be told from one that the file's layout would give.
unsigned access_alignment(Reader *reader, LLVMTypeRef type) {
    unsigned alignment = LLVMGetAlignment(reader->instruction);
    unsigned own = LLVMABIAlignmentOfType(reader->layout, type);
    if (alignment != own && alignment == LLVMABIAlignmentOfType(stated_layout(reader), type)) {
        Term address =
            operand(reader, LLVMIsAStoreInst(reader->instruction) != NULL).piece[0].value;
        Term low = term_like(reader->terms, address, MAXIMUM(alignment, own) - 1);
        doubt_if(reader, any_bit(reader->terms, term_and(reader->terms, address, low)),
                 "an access is aligned as only one of the file's and the target's layouts has it");
        return MINIMUM(alignment, own);
    }
    return alignment;
}

// Whether it is used by anything but an access, for which poison is undefined behaviour anyway.
static bool is_observed(LLVMValueRef gep) {
    for (LLVMUseRef use = LLVMGetFirstUse(gep); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsALoadInst(user) && !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != gep))
            return true;
    }
    return false;
}

// Where a step breaks what nusw, nuw or inbounds promises, as far as that does not depend on the
// size of an object.
static Term step_wraps(Terms *terms, LLVMGEPNoWrapFlags flags, Term address, Term count,
                       uint64_t size) {
    uint64_t all = low_bits(term_width(terms, count));
    Term offset = term_mul(terms, count, term_like(terms, count, size));
    Term most = term_like(terms, count, all / 2 / MAXIMUM(size, 1));
    Term carries = term_ult(terms, term_add(terms, address, offset), address);
    Term wraps = term_constant(terms, 1, 0);
    if (flags & LLVMGEPFlagNUW)
        wraps = term_or(terms, carries,
                        term_ult(terms, term_like(terms, count, all / MAXIMUM(size, 1)), count));
    if (flags & LLVMGEPFlagNUSW)
        wraps = term_or(terms, wraps,
                        term_or(terms, term_ult(terms, most, term_absolute(terms, count)),
                                term_xor(terms, carries, term_sign(terms, offset))));
    if (flags & LLVMGEPFlagInBounds)
        wraps = term_or(terms, wraps,
                        term_xor(terms, term_is_zero(terms, address),
                                 term_is_zero(terms, term_add(terms, address, offset))));
    return wraps;
}

// Only of a variable is it known where its bounds are.
static void check_bounds(Reader *reader, Term address) {
    Terms *terms = reader->terms;
    Location location = location_of(terms, address);
    const SpecObject *object = base_object(reader->spec, location.base);
    location.base = NO_TERM;
    if (object && object->size > 0)
        doubt_if(reader,
                 term_ult(terms, term_constant(terms, 64, object->size),
                          location_address(terms, location, 0)),
                 "a getelementptr inbounds leaves its object");
}

// A scalar stands for all lanes.
static Bits lane_of(Reader *reader, LLVMValueRef name, unsigned lane) {
    Value value = narrow(reader, value_of(reader, name));
    return value.piece[value.type.is_vector ? lane : 0];
}

// The poison of its flags is left out, which can only ask more of the code, and is a doubt instead.
// Otherwise every address would carry it.
static Bits lane_address(Reader *reader, LLVMValueRef gep, unsigned lane) {
    Terms *terms = reader->terms;
    Taint taint = taint_none(terms);
    Term address = bits_settle(reader->spec, lane_of(reader, LLVMGetOperand(gep, 0), lane), &taint);
    LLVMGEPNoWrapFlags flags = LLVMGEPGetNoWrapFlags(gep);
    bool is_seen = flags && is_observed(gep), may_wrap = flags && !points_to_local(reader, address);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        Term count = NO_TERM;
        uint64_t size = 1, known = 0;
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            term_value(terms, lane_of(reader, index, lane).value, &known);
            unsigned field = (unsigned)known;
            count = term_like(terms, address, member_offset(reader, type, field));
            type = LLVMStructGetTypeAtIndex(type, field);
        } else {
            type = i > 1 ? LLVMGetElementType(type) : type;
            size = size_in_memory(reader, type);
            count = bits_settle(reader->spec, lane_of(reader, index, lane), &taint);
            Term whole = term_sign_extend(terms, count, 64);
            count = term_sign_extend(terms, count, term_width(terms, address));
            if (may_wrap)
                doubt_if(reader,
                         term_not(terms, term_eq(terms, whole, term_sign_extend(terms, count, 64))),
                         "a getelementptr's index does not fit a pointer");
        }
        if (may_wrap && (is_seen || !term_value(terms, count, &known) || known > INT32_MAX))
            doubt_if(reader, step_wraps(terms, flags, address, count, size),
                     "a getelementptr wraps around, though its flags say that it does not");
        address = term_add(terms, address, term_mul(terms, count, term_like(terms, count, size)));
    }
    if (is_seen && flags & LLVMGEPFlagInBounds && reader->spec->objects.count > 0)
        check_bounds(reader, address);
    return bits_result(terms, address, taint, ONTO_NEVER);
}

Value element_address(Reader *reader, LLVMValueRef gep) {
    Value pointers = value_new(reader, type_of(reader, LLVMTypeOf(gep)));
    for (unsigned lane = 0; lane < pointers.type.lanes; lane++)
        pointers.piece[lane] = lane_address(reader, gep, lane);
    return pointers;
}
