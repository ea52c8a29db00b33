// Translates a function: its target and signature, then its body and results.
#include "formats/ir/attributes/attributes.h"

static Extension extension_in(AttributeSet set) {
    if (attribute_in(set, "zeroext"))
        return EXTEND_ZERO;
    return attribute_in(set, "signext") ? EXTEND_SIGN : EXTEND_NONE;
}

// Whether the first block accesses memory through it, which it may not if it is poison.
static bool is_surely_accessed(const Reader *reader, LLVMValueRef argument) {
    for (LLVMValueRef access = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(reader->function));
         access; access = LLVMGetNextInstruction(access)) {
        if (!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access))
            continue;
        LLVMValueRef address = LLVMGetOperand(access, LLVMIsAStoreInst(access) != NULL);
        while (LLVMIsAGetElementPtrInst(address))
            address = LLVMGetOperand(address, 0);
        if (address == argument)
            return true;
    }
    return false;
}

// Moves the promises that the prover has a place for, if they bind the caller.
static void describe_pointer(Reader *reader, LLVMValueRef argument, AttributeSet set,
                             SpecParameter *parameter, Promises *promises) {
    parameter->noalias = attribute_in(set, "noalias");
    LLVMAttributeRef returned = attribute_in(set, "sret");
    if (returned) {
        LLVMTypeRef type = LLVMGetTypeAttributeValue(returned);
        parameter->is_struct_return = true;
        promises->dereferenceable =
            MAXIMUM(promises->dereferenceable, size_in_memory(reader, type));
        if (!promises->alignment)
            promises->alignment = LLVMABIAlignmentOfType(reader->layout, type);
    }
    promises->noundef |=
        promises->dereferenceable || promises->dereferenceable_or_null ||
        ((promises->alignment || promises->nonnull) && is_surely_accessed(reader, argument));
    if (!promises->noundef)
        return;
    parameter->alignment = promises->alignment;
    parameter->dereferenceable = promises->dereferenceable;
    promises->alignment = promises->dereferenceable = 0;
}

// The parameter is the bytes that the caller puts on the stack.
static void describe_copy(Reader *reader, AttributeSet set, SpecParameter *parameter) {
    LLVMTypeRef type = LLVMGetTypeAttributeValue(attribute_in(set, "byval"));
    uint64_t size = size_in_memory(reader, type), alignment = attribute_number(set, "align");
    if (size == 0 || size > SPEC_MAX_VALUE_BYTES || alignment == 0 || alignment > 64)
        refuse(reader, "`byval` is modelled on 1 to %d bytes, with an `align` of up to 64",
               SPEC_MAX_VALUE_BYTES);
    parameter->type = integer_type(size, 8);
    parameter->copy_alignment = alignment;
}

static Value add_parameter(Reader *reader, unsigned index, AttributeSet set) {
    LLVMValueRef argument = LLVMGetParam(reader->function, index);
    size_t length = 0;
    const char *name = LLVMGetValueName2(argument, &length);
    SpecParameter parameter = {
        .name = length ? memcpy(reader_allocate(reader, length + 1, 1), name, length) : NULL,
        .type = type_of(reader, LLVMTypeOf(argument)),
        .extension = extension_in(set),
        .is_marked = attribute_in(set, "inreg") != NULL};
    Promises promises = promises_in(reader, set);
    if (attribute_in(set, "byval"))
        describe_copy(reader, set, &parameter);
    else if (parameter.type.kind == VALUE_POINTER && !parameter.type.is_vector)
        describe_pointer(reader, argument, set, &parameter, &promises);
    unsigned number = spec_add_parameter(reader->spec, &parameter);
    if (!spec_complete(reader->spec, reader->error))
        reader_fail(reader);

    Value value = value_new(reader, parameter.type);
    for (unsigned i = 0, low = 0; i < value_pieces(value.type); i++) {
        unsigned width = piece_width(value.type, i);
        value.piece[i] = bits_plain(reader->terms, spec_argument(reader->spec, number, low, width));
        low += width;
    }
    value = parameter.copy_alignment ? local_of_bytes(reader, value, parameter.copy_alignment)
                                     : promise_all(reader, value, &promises);
    reader_bind(reader, argument, value);
    return value;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the constant that the value started as
static void add_results(Reader *reader, Value value, LLVMTypeRef type, uint64_t offset,
                        Extension extension) {
    Spec *spec = reader->spec;
    size_t number = spec->results.count;
    if (value.piece)
        spec_add_result(spec, value.type, extension, value_as_bytes(reader, value).piece);
    if (spec->results.count > number)
        spec->results.items[number].offset = (unsigned)offset;
    for (unsigned i = 0; i < value.member_count; i++)
        add_results(reader, value.member[i], member_type(type, i),
                    offset + member_offset(reader, type, i), extension);
}

static void add_result(Reader *reader, Value value, Extension extension) {
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(reader->function));
    if (value.member_count > 0) {
        uint64_t size = size_in_memory(reader, type);
        if (size > SPEC_MAX_ACCESSED_BYTES)
            refuse(reader, "the result is larger than %d bytes", SPEC_MAX_ACCESSED_BYTES);
        reader->spec->result_size = (unsigned)size;
        reader->spec->result_alignment = LLVMPreferredAlignmentOfType(reader->layout, type);
    }
    add_results(reader, value, type, 0, extension);
}

void translate_function(Reader *reader) {
    read_target(reader);
    check_global(reader, reader->function);
    read_float_settings(reader, reader->function);
    Activation activation = activation_of(reader, reader->function, NULL);
    reader->spec->null_is_valid = attribute_in(activation.own, "null_pointer_is_valid");
    Value *arguments = reader_allocate(reader, activation.count, sizeof *arguments);
    for (unsigned i = 0; i < activation.count; i++)
        arguments[i] = add_parameter(reader, i, activation.parameters[i]);
    activation.arguments = arguments;
    reader->spec->is_result_marked = attribute_in(activation.result, "inreg") != NULL;

    Value result = finish_activation(reader, &activation, translate_body(reader, reader->function));
    add_result(reader, result, extension_in(activation.result));
    apply_aliasing(reader);
    doubt_stray_accesses(reader);
    for (unsigned i = 0; i < activation.count && reader->module->is_from_c; i++) {
        LLVMAttributeRef returned = attribute_in(activation.parameters[i], "sret");
        if (returned)
            release_padding(reader, spec_argument(reader->spec, i, 0, 64),
                            LLVMGetTypeAttributeValue(returned));
    }
    for (unsigned i = 0; i < activation.count; i++)
        if (attribute_in(activation.parameters[i], "writable"))
            allow_writing_back(reader, i, reader->spec->parameters.items[i].dereferenceable);
}
