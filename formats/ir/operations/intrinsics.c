// Hands a call of an intrinsic to the family that knows it.
#include "formats/ir/reader.h"

#include "support/text.h"

#include <string.h>

// These have no effect that a caller could see.
static const char *const idle[] = {"dbg",        "donothing",     "experimental.noalias.scope.decl",
                                   "fake.use",   "prefetch",      "pseudoprobe",
                                   "sideeffect", "var.annotation"};

// These give their first argument.
static const char *const identities[] = {"annotation", "expect", "ssa.copy"};

static bool has_any_stem(const char *name, const char *const *stems, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (has_stem(name, stems[i]))
            return true;
    return false;
}

static bool translate_hint(Reader *reader, const char *name, Value *result) {
    if (has_stem(name, "assume"))
        translate_assume(reader);
    else if (has_any_stem(name, identities, LENGTH(identities)))
        *result = operand(reader, 0);
    else
        return has_any_stem(name, idle, LENGTH(idle));
    return true;
}

bool is_intrinsic(LLVMValueRef callee) {
    size_t length = 0;
    const char *name = LLVMGetValueName2(callee, &length);
    return LLVMIsAFunction(callee) && length >= 5 && starts_with(name, "llvm.");
}

Value translate_intrinsic(Reader *reader, LLVMValueRef callee, const Value *arguments) {
    size_t length = 0;
    const char *name = LLVMGetValueName2(callee, &length);
    // LLVM checks the operands only of intrinsics that it knows.
    if (LLVMGetIntrinsicID(callee) == 0)
        refuse(reader, "LLVM does not know the intrinsic %.*s", (int)MINIMUM(length, 80), name);
    name = memcpy(reader_allocate(reader, length, 1), name + 5, length - 5);

    static bool (*const families[])(Reader *, const char *, Value *) = {
        translate_gather_intrinsic, translate_wide_intrinsic,
        translate_x86_intrinsic,    translate_integer_intrinsic,
        translate_memory_intrinsic, translate_lane_intrinsic,
        translate_float_intrinsic,  translate_hint};
    Value result = {0};
    bool known = false;
    reader->arguments = arguments;
    for (size_t i = 0; i < LENGTH(families) && !known; i++)
        known = families[i](reader, name, &result);
    reader->arguments = NULL;
    if (!known)
        refuse(reader, "llvm.%s is not modelled", name);
    return result;
}
