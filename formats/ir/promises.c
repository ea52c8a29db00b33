// Applies what attributes and metadata promise of a value.
#include "formats/ir/reader.h"

#include <string.h>

unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

// The C API shows a range's bounds only in print, so the attribute goes on an empty declaration.
static void read_bounds(Reader *reader, LLVMAttributeRef range, uint64_t bounds[2]) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(reader->function));
    LLVMModuleRef scratch = LLVMModuleCreateWithNameInContext("", context);
    LLVMValueRef carrier = LLVMAddFunction(
        scratch, "f", LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false));
    LLVMAddAttributeAtIndex(carrier, LLVMAttributeReturnIndex, range);
    char *text = LLVMPrintValueToString(carrier), *at = strstr(text, "range(i");
    bool found = at != NULL;
    for (unsigned i = 0; found && i < 2; i++)
        bounds[i] = strtoull(at + strcspn(at, " "), &at, 10);
    LLVMDisposeMessage(text);
    LLVMDisposeModule(scratch);
    if (!found)
        refuse(reader, "the attribute `range` cannot be read");
}

Value promise_range(Reader *reader, Value value, LLVMAttributeRef range) {
    Terms *terms = reader->terms;
    if (!range)
        return value;
    uint64_t bounds[2] = {0};
    read_bounds(reader, range, bounds);
    value = value_copy(reader, narrow(reader, value));
    for (unsigned lane = 0; lane < value.type.lanes; lane++) {
        Bits bits = value.piece[lane];
        Taint taint = taint_none(terms);
        taint_add(terms, &taint, bits);
        Term distance = term_sub(terms, bits.value, term_like(terms, bits.value, bounds[0]));
        Term inside = term_ult(terms, distance, term_like(terms, distance, bounds[1] - bounds[0]));
        taint_poison_if(terms, &taint, term_not(terms, inside));
        value.piece[lane] = bits_taint(terms, bits, taint);
    }
    return value;
}

// Breaking this promise is undefined behaviour, but C++ compilers make it of every result, poison
// lanes or not. So it is no ground for a proof; it only keeps the code from being refuted.
void promise_noundef(Reader *reader, Value value) {
    Terms *terms = reader->terms;
    Taint taint = taint_none(terms);
    for (unsigned i = 0; i < value_pieces(value.type); i++) {
        Bits bits = value.piece[i];
        taint_poison_if(terms, &taint, any_bit(terms, term_or(terms, bits.undef, bits.poison)));
    }
    reader->doubt = term_or(terms, reader->doubt, taint.poison);
}

static uint64_t metadata_number(Reader *reader, const char *kind) {
    LLVMValueRef node = metadata_of(reader->instruction, kind);
    return node ? LLVMConstIntGetZExtValue(LLVMGetOperand(node, 0)) : 0;
}

Value promise_of_load(Reader *reader, Value value) {
    Terms *terms = reader->terms;
    if (metadata_of(reader->instruction, "noundef"))
        promise_noundef(reader, value);
    if (value.type.kind != VALUE_POINTER || value.type.is_vector)
        return value;
    Term pointer = value.piece[0].value;
    uint64_t alignment = MAXIMUM(metadata_number(reader, "align"), 1);
    Taint taint = taint_none(terms);
    taint.poison =
        any_bit(terms, term_and(terms, pointer, term_like(terms, pointer, alignment - 1)));
    if (metadata_of(reader->instruction, "nonnull"))
        taint_poison_if(terms, &taint, term_not(terms, any_bit(terms, pointer)));
    value.piece[0] = bits_taint(terms, value.piece[0], taint);

    unsigned size = MINIMUM(metadata_number(reader, "dereferenceable"), SPEC_MAX_VALUE_BYTES);
    if (size > 0)
        spec_load(reader->spec, pointer, size, 1, NULL,
                  reader_allocate(reader, size, sizeof(Bits)));
    return value;
}
