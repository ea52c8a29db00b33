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

enum { USE_LOAD = 1, USE_STORE = 2, USE_PUBLISHES = 4, USE_UNKNOWN = 8, USE_VOLATILE_LOAD = 16 };
enum { USE_MAX_STEPS = 8 };

// NOLINTNEXTLINE(misc-no-recursion): `steps` bounds it
static unsigned uses_of(LLVMValueRef address, unsigned steps) {
    unsigned uses = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user) ||
            (LLVMIsAConstantExpr(user) && LLVMGetConstOpcode(user) == LLVMGetElementPtr))
            uses |= steps > 0 ? uses_of(user, steps - 1) : USE_UNKNOWN;
        else if (LLVMIsALoadInst(user))
            uses |= LLVMGetVolatile(user) ? USE_UNKNOWN | USE_VOLATILE_LOAD : USE_LOAD;
        else if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address)
            uses |= LLVMGetVolatile(user) ? USE_UNKNOWN : USE_STORE;
        else
            uses |=
                LLVMIsAConstant(user) && !LLVMIsAConstantExpr(user) ? USE_PUBLISHES : USE_UNKNOWN;
    }
    return uses;
}

bool is_only_loaded(LLVMValueRef global) {
    return (uses_of(global, USE_MAX_STEPS) & ~USE_LOAD) == 0;
}

bool is_loaded_as_volatile(LLVMValueRef global) {
    return uses_of(global, USE_MAX_STEPS) & USE_VOLATILE_LOAD;
}

Exposure exposure_of(LLVMValueRef global) {
    unsigned uses = is_internal(global) ? uses_of(global, USE_MAX_STEPS) : USE_PUBLISHES;
    if (uses & USE_PUBLISHES)
        return EXPOSURE_OPEN;
    // A linker names the borders of a section, and so may hand out the address.
    return uses & USE_UNKNOWN || LLVMGetSection(global) || LLVMIsExternallyInitialized(global)
               ? EXPOSURE_UNSURE
               : EXPOSURE_HIDDEN;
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
