// Reads which machine and convention a function is for, and under which float rules.
#include "formats/ir/attributes/attributes.h"
#include "formats/ir/attributes/tables.h"

#include "support/text.h"

// With a NUL at its end.
static const char *setting(Reader *reader, LLVMValueRef function, const char *key) {
    unsigned size = 0;
    const char *text = function_setting(function, key, &size);
    return size ? memcpy(reader_allocate(reader, size + 1, 1), text, size) : "";
}

static void check_triple(Reader *reader) {
    LLVMModuleRef module = LLVMGetGlobalParent(reader->function);
    const char *triple = LLVMGetTarget(module);
    bool is_sysv = !*triple || starts_with(triple, "x86_64") || starts_with(triple, "amd64");
    static const char *const others[] = {"windows", "win32", "mingw", "cygwin", "uefi", "x32"};
    for (size_t i = 0; i < LENGTH(others); i++)
        is_sysv = is_sysv && !strstr(triple, others[i]);
    if (!is_sysv)
        refuse(reader, "the target is %.80s, and only x86-64 System V is modelled", triple);
    LLVMTargetDataRef stated = LLVMGetModuleDataLayout(module);
    if (LLVMByteOrder(stated) != LLVMLittleEndian || LLVMPointerSize(stated) != 8)
        refuse(reader, "the data layout is not x86-64's");
}

static void check_convention(Reader *reader) {
    // On x86-64, fastcc places everything as the C convention does.
    unsigned convention = LLVMGetFunctionCallConv(reader->function);
    if (convention != LLVMCCallConv && convention != LLVMFastCallConv &&
        convention != LLVMX8664SysVCallConv)
        refuse(reader, "calling convention %u is not modelled, only the C convention", convention);
    if (strcmp(setting(reader, reader->function, "use-soft-float"), "true") == 0)
        refuse(reader, "the soft-float convention is not modelled");
    if (!LLVMIsFunctionVarArg(LLVMGlobalGetValueType(reader->function)))
        return;
    for (unsigned i = 0; i < LLVMCountParams(reader->function); i++)
        if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(reader->function, i))) == LLVMVectorTypeKind)
            refuse(reader, "passing vectors to a variadic function is not modelled");
}

// llc takes a width that is no number as not given.
static uint64_t width_setting(Reader *reader, const char *key, uint64_t otherwise) {
    const char *text = setting(reader, reader->function, key);
    char *end = NULL;
    uint64_t width = strtoull(text, &end, 0);
    return end == text || *end ? otherwise : width;
}

// The function's CPU comes before llc's, and llc's features after the function's.
static void read_subtarget(Reader *reader) {
    const LlcSettings *llc = reader->llc;
    const char *cpu = setting(reader, reader->function, "target-cpu");
    const char *features = setting(reader, reader->function, "target-features");
    Subtarget subtarget;
    if (!subtarget_start(&subtarget, *cpu || !llc ? cpu : llc->cpu,
                         setting(reader, reader->function, "tune-cpu"), reader->error) ||
        !subtarget_apply(&subtarget, features, reader->error) ||
        (llc && !subtarget_apply(&subtarget, llc->features, reader->error)))
        reader_fail(reader);
    if (llc || *cpu || *features)
        reader->spec->features = subtarget.isa;
    uint64_t preferred = width_setting(reader, "prefer-vector-width", 0);
    reader->spec->split_512_bit = width_setting(reader, "min-legal-vector-width", 512) <= 256 &&
                                  (preferred ? preferred < 512 : subtarget.preferences != 0);
}

void read_target(Reader *reader) {
    check_triple(reader);
    if (*reader->module->refusal)
        refuse(reader, "%s", reader->module->refusal);
    check_convention(reader);
    read_subtarget(reader);
    reader->relaxed_floats = reader->llc && reader->llc->relaxes_floats;
    reader->spec->may_flush_denormals = reader->llc && reader->llc->flushes_denormals;
}

static bool may_flush(const char *mode) {
    return *mode && strcmp(mode, "ieee") != 0 && strcmp(mode, "ieee,ieee") != 0;
}

void read_float_settings(Reader *reader, LLVMValueRef function) {
    AttributeSet set = attributes_at(reader, function, NULL, LLVMAttributeFunctionIndex);
    for (unsigned i = 0; i < set.count; i++) {
        if (!LLVMIsStringAttribute(set.items[i]))
            continue;
        unsigned length = 0, size = 0;
        const char *key = LLVMGetStringAttributeKind(set.items[i], &length);
        const char *value = LLVMGetStringAttributeValue(set.items[i], &size);
        reader->relaxed_floats |=
            names_include(IR_RELAXING_SETTINGS, key, length) && names_include("true", value, size);
    }
    reader->spec->may_flush_denormals |=
        may_flush(setting(reader, function, "denormal-fp-math")) ||
        may_flush(setting(reader, function, "denormal-fp-math-f32"));
}
