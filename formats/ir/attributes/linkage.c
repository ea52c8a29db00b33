// What a global's linkage, and the rest of its declaration, mean for the source.
//
// Its section, comdat, visibility and unnamed_addr say where it goes, which is read from the code.
#include "formats/ir/attributes/attributes.h"

static _Noreturn void refuse_global(Reader *reader, LLVMValueRef global, const char *why) {
    size_t length = 0;
    const char *name = symbol_of_global(global, &length);
    refuse(reader, "@%.*s %s, which is not modelled", (int)MINIMUM(length, 80), name, why);
}

bool is_replaceable(Reader *reader, LLVMValueRef global) {
    switch (LLVMGetLinkage(global)) {
    case LLVMExternalLinkage:
        return reader->module->allows_interposing &&
               LLVMGetVisibility(global) == LLVMDefaultVisibility;
    case LLVMInternalLinkage:
    case LLVMPrivateLinkage:
    // Any other definition of these means the same.
    case LLVMAvailableExternallyLinkage:
    case LLVMLinkOnceODRLinkage:
    case LLVMWeakODRLinkage:
        return false;
    case LLVMLinkOnceAnyLinkage:
    case LLVMWeakAnyLinkage:
    case LLVMCommonLinkage:
        return true;
    case LLVMExternalWeakLinkage:
        refuse_global(reader, global, "is extern_weak and so may be null");
    case LLVMAppendingLinkage:
        refuse_global(reader, global, "is appended to by the linker");
    default:
        refuse_global(reader, global, "has another linkage");
    }
}

bool is_internal(LLVMValueRef global) {
    return LLVMGetLinkage(global) == LLVMInternalLinkage ||
           LLVMGetLinkage(global) == LLVMPrivateLinkage;
}

// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it
static bool leads_to_loads(LLVMValueRef address, unsigned depth) {
    for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_step = LLVMIsAGetElementPtrInst(user) ||
                       (LLVMIsAConstantExpr(user) && LLVMGetConstOpcode(user) == LLVMGetElementPtr);
        if (is_step ? depth == 0 || !leads_to_loads(user, depth - 1)
                    : !LLVMIsALoadInst(user) || LLVMGetVolatile(user))
            return false;
    }
    return true;
}

bool is_only_loaded(LLVMValueRef global) {
    return leads_to_loads(global, 8);
}

ObjectHome home_of_global(Reader *reader, LLVMValueRef global) {
    if (is_internal(global))
        return HOME_OWN_FILE;
    return LLVMIsDeclaration(global) || is_replaceable(reader, global) ? HOME_ANY_FILE
                                                                       : HOME_EXPORTED;
}

void check_global(Reader *reader, LLVMValueRef global) {
    is_replaceable(reader, global);
    check_metadata(reader, global);
    if (LLVMIsAGlobalVariable(global)) {
        if (LLVMIsThreadLocal(global))
            refuse_global(reader, global, "is thread-local");
        if (!LLVMTypeIsSized(LLVMGlobalGetValueType(global)))
            refuse_global(reader, global, "has no size");
        return;
    }
    // Prefix data lies before the entry, and a personality is only for unwinding.
    if (LLVMHasPrologueData(global))
        refuse_global(reader, global, "starts with prologue data");
    if (LLVMGetGC(global))
        refuse_global(reader, global, "has a garbage collector");
}
