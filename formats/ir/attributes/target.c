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

// llc puts its own layout in the place of the file's, which a test may rely on.
static void check_layout(Reader *reader) {
    LLVMTargetDataRef stated = LLVMGetModuleDataLayout(LLVMGetGlobalParent(reader->function));
    if (LLVMByteOrder(stated) != LLVMLittleEndian ||
        (!reader->llc && LLVMPointerSize(stated) != LLVMPointerSize(reader->layout)))
        refuse(reader, "the data layout is not that of %s", target_name(reader->spec->target));
}

static CallKind call_kind(Reader *reader) {
    static const unsigned numbers[CALL_KIND_COUNT] = {[CALL_C] = LLVMCCallConv,
                                                      [CALL_FAST] = LLVMFastCallConv,
                                                      [CALL_STDCALL] = LLVMX86StdcallCallConv,
                                                      [CALL_FASTCALL] = LLVMX86FastcallCallConv,
                                                      [CALL_VECTORCALL] = LLVMX86VectorCallCallConv,
                                                      [CALL_MS_ABI] = LLVMWin64CallConv,
                                                      [CALL_SYSV_ABI] = LLVMX8664SysVCallConv};
    unsigned number = LLVMGetFunctionCallConv(reader->function);
    for (CallKind kind = 0; kind < CALL_KIND_COUNT; kind++)
        if (numbers[kind] == number)
            return kind;
    refuse(reader, "calling convention %u is not modelled", number);
}

static void read_convention(Reader *reader) {
    CallKind kind = call_kind(reader);
    if (!spec_set_target(reader->spec, reader->spec->target, kind, reader->error))
        longjmp(reader->refusal, 1);
    reader->spec->states_marks = true;
    if (strcmp(setting(reader, reader->function, "use-soft-float"), "true") == 0)
        refuse(reader, "the soft-float convention is not modelled");
    if (!LLVMIsFunctionVarArg(LLVMGlobalGetValueType(reader->function)))
        return;
    if (kind != CALL_C && reader->spec->target.bits == 32)
        refuse(reader, "a variadic function is modelled only in the C convention");
    for (unsigned i = 0; i < LLVMCountParams(reader->function); i++)
        if (LLVMGetEnumAttributeAtIndex(reader->function, i + 1, attribute_kind("inreg")))
            refuse(reader, "inreg is not modelled for a variadic function");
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
    if (!subtarget_start(&subtarget, reader->spec->target.bits, *cpu || !llc ? cpu : llc->cpu,
                         setting(reader, reader->function, "tune-cpu"), reader->error) ||
        !subtarget_apply(&subtarget, features, reader->error) ||
        (llc && !subtarget_apply(&subtarget, llc->features, reader->error)))
        reader_fail(reader);
    if (llc || *cpu || *features)
        reader->spec->features = subtarget.isa ? subtarget.isa : ISA_OTHER; // 0 would name none
    uint64_t preferred = width_setting(reader, "prefer-vector-width", 0);
    reader->spec->split_512_bit = width_setting(reader, "min-legal-vector-width", 512) <= 256 &&
                                  (preferred ? preferred < 512 : subtarget.preferences != 0);
}

void read_target(Reader *reader) {
    check_layout(reader);
    if (*reader->module->refusal)
        refuse(reader, "%s", reader->module->refusal);
    read_convention(reader);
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
