// Applies the attributes of a call and of its callee.
#include "formats/ir/reader.h"

Value call_with_attributes(Reader *reader, LLVMValueRef callee, CallBody body) {
    LLVMValueRef call = reader->instruction;
    unsigned count = LLVMGetNumArgOperands(call);
    Value *arguments = reader_allocate(reader, count, sizeof *arguments);
    for (unsigned i = 0; i < count && !is_intrinsic(callee); i++)
        arguments[i] = value_of(reader, LLVMGetOperand(call, i));
    Value result = body(reader, callee, arguments);
    reader->instruction = call;
    return promise_range(
        reader, result,
        LLVMGetCallSiteEnumAttribute(call, LLVMAttributeReturnIndex, attribute_kind("range")));
}
