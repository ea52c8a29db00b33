// Translates a function: its target and signature, then its body and results.
#include "formats/ir/reader.h"

#include "support/text.h"

#include <string.h>

static LLVMAttributeRef attribute(const Reader *reader, LLVMAttributeIndex index,
                                  const char *name) {
    return LLVMGetEnumAttributeAtIndex(reader->function, index, attribute_kind(name));
}

static uint64_t attribute_number(const Reader *reader, LLVMAttributeIndex index, const char *name) {
    LLVMAttributeRef found = attribute(reader, index, name);
    return found ? LLVMGetEnumAttributeValue(found) : 0;
}

static bool setting_has(const Reader *reader, const char *key, const char *word) {
    unsigned size = 0;
    const char *text = function_setting(reader->function, key, &size);
    return memmem(text, size, word, strlen(word)) != NULL;
}

static void check_target(Reader *reader) {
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

    // On x86-64, fastcc places everything as the C convention does.
    unsigned convention = LLVMGetFunctionCallConv(reader->function);
    if (convention != LLVMCCallConv && convention != LLVMFastCallConv &&
        convention != LLVMX8664SysVCallConv)
        refuse(reader, "calling convention %u is not modelled, only the C convention", convention);
    static const char *const changing[] = {"naked",
                                           "noredzone",
                                           "alignstack",
                                           "stackrealign",
                                           "interrupt",
                                           "no_caller_saved_registers",
                                           "no_callee_saved_registers"};
    for (size_t i = 0; i < LENGTH(changing); i++)
        if (attribute(reader, LLVMAttributeFunctionIndex, changing[i]) ||
            LLVMGetStringAttributeAtIndex(reader->function, LLVMAttributeFunctionIndex, changing[i],
                                          strlen(changing[i])))
            refuse(reader, "the attribute `%s` is not modelled", changing[i]);
    static const char flag[] = "override-stack-alignment";
    if (LLVMGetModuleFlag(module, flag, strlen(flag)))
        refuse(reader, "the module flag `%s` is not modelled", flag);
    if (setting_has(reader, "use-soft-float", "true") ||
        setting_has(reader, "target-features", "+soft-float"))
        refuse(reader, "the soft-float convention is not modelled");
}

static uint64_t setting_number(const Reader *reader, const char *key, uint64_t otherwise) {
    unsigned size = 0;
    const char *text = function_setting(reader->function, key, &size);
    char digits[16] = "";
    memcpy(digits, text, MINIMUM(size, sizeof digits - 1));
    return size ? strtoull(digits, NULL, 0) : otherwise;
}

static void read_settings(Reader *reader) {
    static const char *const relaxations[] = {"unsafe-fp-math", "no-nans-fp-math",
                                              "no-infs-fp-math", "no-signed-zeros-fp-math"};
    for (size_t i = 0; i < LENGTH(relaxations); i++)
        reader->relaxed_floats |= setting_has(reader, relaxations[i], "true");
    reader->relaxed_floats |= setting_has(reader, "denormal-fp-math", "-");
    reader->spec->split_512_bit = setting_number(reader, "min-legal-vector-width", 512) <= 256 &&
                                  setting_number(reader, "prefer-vector-width", 512) < 512;
}

// Refuses the attributes that move an argument or result elsewhere.
static Extension read_placement(Reader *reader, LLVMAttributeIndex index) {
    static const char *const moving[] = {"byval", "inreg",     "inalloca",   "preallocated",
                                         "nest",  "swiftself", "swifterror", "swiftasync"};
    if (LLVMGetAttributeCountAtIndex(reader->function, index) == 0)
        return EXTEND_NONE;
    for (size_t i = 0; i < LENGTH(moving); i++)
        if (attribute(reader, index, moving[i]))
            refuse(reader, "the attribute `%s` is not modelled", moving[i]);
    if (attribute(reader, index, "zeroext"))
        return EXTEND_ZERO;
    return attribute(reader, index, "signext") ? EXTEND_SIGN : EXTEND_NONE;
}

static void read_promises(Reader *reader, LLVMAttributeIndex index, SpecParameter *parameter) {
    if (LLVMGetAttributeCountAtIndex(reader->function, index) == 0)
        return;
    parameter->noalias = attribute(reader, index, "noalias") != NULL;
    parameter->alignment = attribute_number(reader, index, "align");
    parameter->dereferenceable = attribute_number(reader, index, "dereferenceable");
    LLVMAttributeRef returned = attribute(reader, index, "sret");
    if (returned) {
        LLVMTypeRef type = LLVMGetTypeAttributeValue(returned);
        parameter->is_struct_return = true;
        parameter->dereferenceable =
            MAXIMUM(parameter->dereferenceable, LLVMStoreSizeOfType(reader->layout, type));
    }
    reader->relaxed_floats |= attribute(reader, index, "nofpclass") != NULL;
}

static void add_parameter(Reader *reader, unsigned index) {
    LLVMValueRef argument = LLVMGetParam(reader->function, index);
    size_t length = 0;
    const char *name = LLVMGetValueName2(argument, &length);
    SpecParameter parameter = {
        .name = length ? memcpy(reader_allocate(reader, length + 1, 1), name, length) : NULL,
        .type = type_of(reader, LLVMTypeOf(argument)),
        .extension = read_placement(reader, index + 1)};
    read_promises(reader, index + 1, &parameter);
    unsigned number = spec_add_parameter(reader->spec, &parameter);
    if (!spec_complete(reader->spec, reader->error))
        longjmp(reader->refusal, 1);

    Value value = value_new(reader, parameter.type);
    for (unsigned i = 0, low = 0; i < value_pieces(value.type); i++) {
        unsigned width = piece_width(value.type, i);
        value.piece[i] = bits_plain(reader->terms, spec_argument(reader->spec, number, low, width));
        low += width;
    }
    if (!value.type.is_vector && attribute(reader, index + 1, "nonnull"))
        spec_require(reader->spec, any_bit(reader->terms, value.piece[0].value));
    reader_bind(reader, argument,
                promise_range(reader, value, attribute(reader, index + 1, "range")));
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the constant that the value started as
static void add_results(Reader *reader, Value value, Extension extension) {
    if (value.piece) {
        value = promise_range(reader, value, attribute(reader, LLVMAttributeReturnIndex, "range"));
        if (attribute(reader, LLVMAttributeReturnIndex, "noundef"))
            promise_noundef(reader, value);
        spec_add_result(reader->spec, value.type, extension, value_as_bytes(reader, value).piece);
    }
    for (unsigned i = 0; i < value.member_count; i++)
        add_results(reader, value.member[i], extension);
}

void translate_function(Reader *reader) {
    Terms *terms = reader->terms;
    reader->doubt = term_constant(terms, 1, 0);
    check_target(reader);
    read_settings(reader);
    Extension extension = read_placement(reader, LLVMAttributeReturnIndex);
    for (unsigned i = 0; i < LLVMCountParams(reader->function); i++)
        add_parameter(reader, i);
    translate_body(reader);
    if (LLVMGetNumOperands(reader->instruction) > 0)
        add_results(reader, value_of(reader, LLVMGetOperand(reader->instruction, 0)), extension);

    Taint doubt = taint_none(terms);
    doubt.undecided = reader->doubt;
    for (size_t i = 0; i < reader->spec->bytes.count; i++)
        reader->spec->bytes.items[i] = bits_taint(terms, reader->spec->bytes.items[i], doubt);
}
