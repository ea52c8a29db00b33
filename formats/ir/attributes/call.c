// Applies the attributes of a call and of its callee.
#include "formats/ir/attributes/attributes.h"

#include "support/text.h"

static bool has_name(LLVMValueRef callee, const char *prefix) {
    size_t length = 0;
    return starts_with(LLVMGetValueName2(callee, &length), prefix);
}

static void check_callee(Reader *reader, LLVMValueRef callee) {
    LLVMValueRef call = reader->instruction;
    if (LLVMGetNumOperandBundles(call) > 0 && !has_name(callee, "llvm.assume"))
        refuse(reader, "operand bundles are not modelled");
    if (is_intrinsic(callee))
        return;
    if (LLVMGetInstructionCallConv(call) != LLVMGetFunctionCallConv(callee) ||
        LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee))
        refuse(reader, "the call's type or convention is not the callee's");
    check_global(reader, callee);
    if (!LLVMIsDeclaration(callee) && is_replaceable(reader, callee))
        refuse(reader, "the linker may replace the callee");
    read_float_settings(reader, callee);
}

// The access itself promises as much, and only where it takes place.
static void drop_what_accesses_imply(Reader *reader, LLVMValueRef callee, Promises *promises) {
    if (!has_name(callee, "llvm.mem") && !has_name(callee, "llvm.masked."))
        return;
    promises->alignment = 0;
    promises->nonnull = false;
    LLVMValueRef size = LLVMGetOperand(reader->instruction, 2);
    if (has_name(callee, "llvm.mem") && LLVMIsAConstantInt(size) &&
        LLVMGetIntTypeWidth(LLVMTypeOf(size)) <= 64 &&
        promises->dereferenceable <= LLVMConstIntGetZExtValue(size))
        promises->dereferenceable = 0;
}

// An intrinsic reads its own operands, some of which are no values, unless they are given here.
static Value argument_of(Reader *reader, LLVMValueRef callee, AttributeSet set, unsigned index) {
    Promises promises = promises_in(reader, set);
    promises.excluded_classes |= classes_excluded_by_flags(reader);
    drop_what_accesses_imply(reader, callee, &promises);
    bool promises_nothing = !promises.range_count && !promises.excluded_classes &&
                            !promises.alignment && !promises.nonnull && !promises.noundef &&
                            !promises.dereferenceable && !promises.dereferenceable_or_null;
    LLVMAttributeRef copied = attribute_in(set, "byval");
    if (copied)
        return local_copy(reader, operand(reader, index),
                          accessed_size(reader, LLVMGetTypeAttributeValue(copied)),
                          MINIMUM(MAXIMUM(promises.alignment, 1), 1U << 31));
    if (is_intrinsic(callee) && promises_nothing)
        return (Value){0};
    return promise_all(reader, value_of(reader, LLVMGetOperand(reader->instruction, index)),
                       &promises);
}

Value call_with_attributes(Reader *reader, LLVMValueRef callee, CallBody body) {
    LLVMValueRef call = reader->instruction;
    check_callee(reader, callee);
    Activation activation = activation_of(reader, callee, call);
    Value *arguments = reader_allocate(reader, activation.count, sizeof *arguments);
    for (unsigned i = 0; i < activation.count; i++)
        arguments[i] = argument_of(reader, callee, activation.parameters[i], i);
    activation.arguments = arguments;
    if (is_intrinsic(callee)) {
        Promises promises = promises_in(reader, activation.result);
        Value result = relax_floats(reader, body(reader, callee, arguments));
        return promise_by_metadata(reader, promise_all(reader, result, &promises));
    }
    reader->first_growing = activation.first_touched = reader->touched.count;
    Value result = body(reader, callee, arguments);
    reader->instruction = call;
    for (unsigned i = 0; i < activation.count; i++)
        if (attribute_in(activation.parameters[i], "noalias"))
            doubt_if_aliased(reader, &activation, i);
    result = finish_activation(reader, &activation, result);
    return promise_by_metadata(reader, relax_floats(reader, result));
}
