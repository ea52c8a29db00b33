// Finds the value of an operand, translating constants and globals at their first use.
#include "formats/ir/attributes/attributes.h"
#include "formats/ir/parse.h"
#include "semantics/spec/exploration.h"
#include "semantics/spec/stores.h"

#include <string.h>

enum { MAX_ASSUMED_BYTES = 256, MAX_COMPARED_BYTES = 1 << 16 };

// NOLINTBEGIN(misc-no-recursion): constants nest, and `enter` bounds how deeply

static void enter(Reader *reader) {
    if (++reader->nesting > IR_MAX_NESTING)
        refuse(reader, "a constant is nested more than %d deep", IR_MAX_NESTING);
}

static LLVMValueRef element_of(Reader *reader, LLVMValueRef constant, unsigned index) {
    LLVMValueRef element = LLVMGetAggregateElement(constant, index);
    if (!element)
        refuse(reader, "this constant expression is not modelled");
    return element;
}

// Going through an integer keeps a NaN's payload, which a C double would not.
static Value number(Reader *reader, LLVMValueRef constant, ValueType type) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(constant));
    LLVMTypeRef whole = LLVMIntTypeInContext(context, type.lane_bits);
    if (type.kind != VALUE_INTEGER)
        constant = LLVMConstBitCast(constant, whole);
    if (type.lane_bits > 64 && !reader->folder)
        reader->folder = LLVMCreateBuilderInContext(context);
    Value value = value_new(reader, type);
    for (unsigned i = 0; i < lane_pieces(type); i++) {
        LLVMValueRef piece = constant;
        if (type.lane_bits > 64) {
            LLVMValueRef count = LLVMConstInt(whole, 64ULL * i, false);
            piece = LLVMConstTrunc(LLVMBuildLShr(reader->folder, constant, count, ""),
                                   LLVMInt64TypeInContext(context));
        }
        uint64_t bits = LLVMConstIntGetZExtValue(piece);
        value.piece[i] =
            bits_plain(reader->terms, term_constant(reader->terms, piece_width(type, i), bits));
    }
    return value;
}

// Whether it is plain bits, of a type that is modelled.
static bool is_number(LLVMValueRef constant) {
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(constant));
    if (LLVMIsAConstantAggregateZero(constant))
        return is_number(LLVMGetAggregateElement(constant, 0));
    return LLVMIsAConstantDataVector(constant) || LLVMIsAConstantInt(constant) ||
           (LLVMIsAConstantFP(constant) && kind != LLVMX86_FP80TypeKind &&
            kind != LLVMFP128TypeKind && kind != LLVMPPC_FP128TypeKind);
}

static void lay_out(Reader *reader, LLVMValueRef constant, bool numbers_only, Bits *bytes) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (size_in_memory(reader, type) == 0)
        return;
    if (!is_aggregate(type)) {
        if (numbers_only && !is_number(constant))
            return;
        Value own = value_in_memory(reader, value_of(reader, constant));
        memcpy(bytes, own.piece, own.type.lanes * sizeof *bytes);
        return;
    }
    enter(reader);
    for (unsigned i = 0; i < member_count(type); i++)
        lay_out(reader, element_of(reader, constant, i), numbers_only,
                bytes + member_offset(reader, type, i));
    reader->nesting--;
}

// What a global starts with, unless another definition may take its place. Of a variable, only the
// numbers are given, and nothing if it is large.
static Bits *first_bytes(Reader *reader, LLVMValueRef global, const char *name, uint64_t size) {
    LLVMValueRef first = LLVMGetInitializer(global);
    bool is_variable = !LLVMIsGlobalConstant(global);
    if (!first || LLVMIsExternallyInitialized(global) || is_replaceable(reader, global) ||
        (is_variable && size > (LLVMIsNull(first) ? MAX_ASSUMED_BYTES : MAX_COMPARED_BYTES)))
        return NULL;
    if (size > SPEC_MAX_ACCESSED_BYTES)
        refuse(reader, "the constant @%s is larger than %d bytes", name, SPEC_MAX_ACCESSED_BYTES);
    Bits *bytes = value_filled(reader, integer_type(size, 8), bits_undef).piece;
    lay_out(reader, first, is_variable, bytes);
    return bytes;
}

// Only a definition that the linker must take is sure to get more than its type needs.
static unsigned global_alignment(const Reader *reader, LLVMValueRef global) {
    LLVMLinkage linkage = LLVMGetLinkage(global);
    if (LLVMGetAlignment(global))
        return LLVMGetAlignment(global);
    return !LLVMIsDeclaration(global) &&
                   (linkage == LLVMExternalLinkage || linkage == LLVMInternalLinkage ||
                    linkage == LLVMPrivateLinkage)
               ? LLVMPreferredAlignmentOfGlobal(reader->layout, global)
               : LLVMABIAlignmentOfType(reader->layout, LLVMGlobalGetValueType(global));
}

// Whether the module holds all uses of a small variable, and they only read it.
static bool keeps_initializer(LLVMValueRef global, uint64_t size) {
    return is_internal(global) && size <= MAX_ASSUMED_BYTES && !LLVMGetSection(global) &&
           is_only_loaded(global);
}

// It stays a variable, as the code may well read it. Returns whether all its bytes are known.
static bool assume_initializer(Reader *reader, Term address, const Bits *bytes, unsigned size) {
    Terms *terms = reader->terms;
    bool is_known = true;
    for (Location at = location_of(terms, address); at.offset < size; at.offset++)
        if (term_is(terms, bytes[at.offset].undef, 0))
            reader->spec->defined =
                term_and(terms, reader->spec->defined,
                         term_eq(terms, initial_memory(terms, at).value, bytes[at.offset].value));
        else
            is_known = false;
    return is_known;
}

static Value global_address(Reader *reader, LLVMValueRef global) {
    size_t length = 0;
    const char *symbol = symbol_of_global(global, &length);
    char *name = memcpy(reader_allocate(reader, length + 1, 1), symbol, length);
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    check_global(reader, global);
    uint64_t size = size_in_memory(reader, type);
    Bits *bytes = first_bytes(reader, global, name, size);
    size_t number = reader->spec->objects.count;
    // Only accesses to a variable are listed, and so held to their number and order.
    bool is_fixed = bytes && LLVMIsGlobalConstant(global);
    ObjectKind kind = is_fixed && !is_loaded_as_volatile(global) ? OBJECT_CONSTANT : OBJECT_GLOBAL;
    if (is_fixed && kind == OBJECT_GLOBAL && size > MAX_ASSUMED_BYTES)
        refuse(reader, "the volatile constant @%s is larger than %d bytes", name,
               MAX_ASSUMED_BYTES);
    Value address = value_of_term(reader, spec_add_object(reader->spec, kind, name, size,
                                                          global_alignment(reader, global), bytes));
    address.type = pointer_type(reader);
    if (!spec_complete(reader->spec, reader->error))
        return address;
    reader->spec->objects.items[number].home = home_of_global(reader, global);
    if (kind == OBJECT_CONSTANT)
        return address;
    Term start = address.piece[0].value;
    if (LLVMIsGlobalConstant(global)) {
        note_constant(reader, start, size);
        if (is_fixed)
            assume_initializer(reader, start, bytes, size);
        return address;
    }
    note_variable(reader, start, size, exposure_of(global));
    bool is_known =
        bytes && keeps_initializer(global, size) && assume_initializer(reader, start, bytes, size);
    reader->spec->objects.items[number].is_rewritable = is_internal(global) && !is_known;
    return address;
}

static Value aggregate(Reader *reader, LLVMValueRef constant) {
    Value value = aggregate_new(reader, LLVMTypeOf(constant));
    for (unsigned i = 0; i < value.member_count; i++)
        value.member[i] = value_of(reader, element_of(reader, constant, i));
    return value;
}

static Value translate_constant(Reader *reader, LLVMValueRef constant) {
    if (!LLVMIsAConstant(constant))
        refuse(reader, "an operand is not modelled");
    if (is_aggregate(LLVMTypeOf(constant)))
        return aggregate(reader, constant);
    ValueType type = type_of(reader, LLVMTypeOf(constant));
    if (LLVMIsPoison(constant))
        return value_filled(reader, type, bits_poison);
    if (LLVMIsUndef(constant))
        return value_filled(reader, type, bits_undef);
    if (LLVMIsNull(constant))
        return value_filled(reader, type, bits_zero);
    if (LLVMIsAGlobalVariable(constant))
        return global_address(reader, constant);
    if (LLVMIsAConstantExpr(constant)) {
        if (LLVMGetConstOpcode(constant) == LLVMGetElementPtr)
            return element_address(reader, constant);
        if (LLVMGetConstOpcode(constant) == LLVMBitCast)
            return value_reinterpret(reader, value_of(reader, LLVMGetOperand(constant, 0)), type);
    } else if (type.is_vector) {
        Value vector = value_new(reader, type);
        for (unsigned lane = 0; lane < type.lanes; lane++)
            value_set_lane(vector, lane, value_of(reader, element_of(reader, constant, lane)));
        return vector;
    } else if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)) {
        return number(reader, constant, type);
    }
    refuse(reader, "this constant expression is not modelled");
}

Value value_of(Reader *reader, LLVMValueRef name) {
    Binding *known = reader_find(reader, name);
    if (known) {
        if (known->last_use && known->last_use != reader->steps)
            known->value = choose_anew(reader, known->value);
        known->last_use = reader->steps;
        return known->value;
    }
    enter(reader);
    Value value = translate_constant(reader, name);
    reader->nesting--;
    reader_bind(reader, name, value);
    return value;
}

// NOLINTEND(misc-no-recursion)

Value operand(Reader *reader, unsigned index) {
    if (reader->arguments && reader->arguments[index].piece)
        return reader->arguments[index];
    Value value = value_of(reader, LLVMGetOperand(reader->instruction, index));
    if (!value.piece)
        refuse(reader, "a structure or array is not modelled here");
    return value;
}

uint64_t constant_operand(Reader *reader, unsigned index) {
    LLVMValueRef constant = LLVMGetOperand(reader->instruction, index);
    if (!LLVMIsAConstantInt(constant) || LLVMGetIntTypeWidth(LLVMTypeOf(constant)) > 64)
        refuse(reader, "operand %u is modelled only as a constant", index + 1);
    return LLVMConstIntGetZExtValue(constant);
}

uint64_t known_operand(Reader *reader, unsigned index, const char *what) {
    Terms *terms = reader->terms;
    Bits bits = narrow(reader, operand(reader, index)).piece[0];
    uint64_t value;
    if (!term_is(terms, term_or(terms, bits.undef, bits.undecided), 0))
        refuse(reader, "%s may be undef", what);
    spec_require(reader->spec, term_not(terms, any_bit(terms, bits.poison)));
    if (!explore_constant(reader->spec, reader->spec->guard, bits.value, what, &value,
                          reader->error))
        reader_fail(reader);
    return value;
}

ValueType result_type(Reader *reader) {
    return type_of(reader, LLVMTypeOf(reader->instruction));
}
