// Hands a call of an intrinsic to the family that knows it.
#include "formats/ir/reader.h"

#include "support/text.h"

#include <string.h>

bool is_intrinsic(LLVMValueRef callee) {
    size_t length = 0;
    const char *name = LLVMGetValueName2(callee, &length);
    return LLVMIsAFunction(callee) && length >= 5 && starts_with(name, "llvm.");
}

Value translate_intrinsic(Reader *reader, LLVMValueRef callee, const Value *arguments) {
    (void)arguments;
    size_t length = 0;
    const char *name = LLVMGetValueName2(callee, &length);
    // LLVM checks the operands only of intrinsics that it knows.
    if (LLVMGetIntrinsicID(callee) == 0)
        refuse(reader, "LLVM does not know the intrinsic %.*s", (int)MINIMUM(length, 80), name);
    name = memcpy(reader_allocate(reader, length, 1), name + 5, length - 5);

    static bool (*const families[])(Reader *, const char *, Value *) = {
        translate_x86_intrinsic, translate_integer_intrinsic, translate_memory_intrinsic,
        translate_lane_intrinsic, translate_float_intrinsic};
    Value result = {0};
    for (size_t i = 0; i < LENGTH(families); i++)
        if (families[i](reader, name, &result))
            return result;
    refuse(reader, "llvm.%s is not modelled", name);
}
