// Reads the attributes at one place, and holds each to its table.
#include "formats/ir/attributes/attributes.h"
#include "formats/ir/attributes/tables.h"

enum { SHOWN_LENGTH = 80 };

void treat(Reader *reader, const TreatedNames *row, const char *what, const char *name,
           int length) {
    length = MINIMUM(length, SHOWN_LENGTH);
    if (!row->names)
        refuse(reader, "the %s `%.*s` is not known", what, length, name);
    if (row->treatment == TREAT_REFUSED)
        refuse(reader, "the %s `%.*s` is not modelled; it %s", what, length, name, row->reason);
    if (row->treatment == TREAT_DOUBTED)
        doubt_always(reader, row->reason);
}

static void check_attribute(Reader *reader, LLVMAttributeRef attribute) {
    if (LLVMIsStringAttribute(attribute)) {
        unsigned length = 0;
        const char *key = LLVMGetStringAttributeKind(attribute, &length);
        key = length ? key : "";
        treat(reader, treatment_of(IR_SETTINGS, key, length), "attribute", key, (int)length);
        return;
    }
    unsigned number = LLVMGetEnumAttributeKind(attribute);
    const NumberedName *known = numbered_name(&reader->module->attributes, number);
    if (!known)
        refuse(reader, "LLVM's attribute number %u is not known", number);
    treat(reader, known->row, "attribute", known->name, known->length);
}

AttributeSet attributes_at(Reader *reader, LLVMValueRef function, LLVMValueRef call,
                           LLVMAttributeIndex index) {
    unsigned declared = function ? LLVMGetAttributeCountAtIndex(function, index) : 0;
    AttributeSet set = {NULL, declared + (call ? LLVMGetCallSiteAttributeCount(call, index) : 0)};
    if (set.count == 0)
        return set;
    set.items = (LLVMAttributeRef *)reader_allocate(reader, set.count, sizeof(LLVMAttributeRef));
    if (function)
        LLVMGetAttributesAtIndex(function, index, set.items);
    if (call)
        LLVMGetCallSiteAttributes(call, index, set.items + declared);
    for (unsigned i = 0; i < set.count; i++)
        check_attribute(reader, set.items[i]);
    return set;
}

static bool is_named(LLVMAttributeRef attribute, const char *name) {
    return !LLVMIsStringAttribute(attribute) &&
           LLVMGetEnumAttributeKind(attribute) == attribute_kind(name);
}

LLVMAttributeRef attribute_in(AttributeSet set, const char *name) {
    for (unsigned i = set.count; i-- > 0;)
        if (is_named(set.items[i], name))
            return set.items[i];
    return NULL;
}

uint64_t attribute_number(AttributeSet set, const char *name) {
    uint64_t greatest = 0;
    for (unsigned i = 0; i < set.count; i++)
        if (is_named(set.items[i], name))
            greatest = MAXIMUM(greatest, LLVMGetEnumAttributeValue(set.items[i]));
    return greatest;
}

// The C API shows bounds only in print, so the attribute goes on an empty declaration.
static char *printed(Reader *reader, LLVMAttributeRef attribute) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(reader->function));
    LLVMModuleRef scratch = LLVMModuleCreateWithNameInContext("", context);
    LLVMValueRef carrier = LLVMAddFunction(
        scratch, "f", LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false));
    LLVMAddAttributeAtIndex(carrier, LLVMAttributeReturnIndex, attribute);
    char *text = LLVMPrintValueToString(carrier);
    LLVMDisposeModule(scratch);
    return text;
}

uint64_t *attribute_bounds(Reader *reader, LLVMAttributeRef attribute, unsigned *pairs) {
    enum { MAX_BOUNDS = 128 };
    uint64_t bounds[MAX_BOUNDS];
    unsigned count = 0;
    char *text = printed(reader, attribute), *at = text + strcspn(text, "(");
    if (is_named(attribute, "range"))
        at += strcspn(at, " "); // past the type
    while (*(at += strcspn(at, "0123456789-@")) && *at != '@' && count < MAX_BOUNDS)
        bounds[count++] = strtoull(at, &at, 10);
    bool is_whole = *at == '@' && count > 0 && count % 2 == 0;
    LLVMDisposeMessage(text);
    if (!is_whole)
        refuse(reader, "an attribute's bounds are too many to be read");
    *pairs = count / 2;
    return memcpy(reader_allocate(reader, count, sizeof *bounds), bounds, count * sizeof *bounds);
}

// Where a call and its callee both have a range, the call's is read, and the callee's doubted.
Promises promises_in(Reader *reader, AttributeSet set) {
    Promises promises = {.alignment = attribute_number(set, "align"),
                         .nonnull = attribute_in(set, "nonnull"),
                         .noundef = attribute_in(set, "noundef"),
                         .dereferenceable = attribute_number(set, "dereferenceable"),
                         .dereferenceable_or_null =
                             attribute_number(set, "dereferenceable_or_null")};
    for (unsigned i = 0; i < set.count; i++)
        if (is_named(set.items[i], "nofpclass"))
            promises.excluded_classes |= LLVMGetEnumAttributeValue(set.items[i]);
    LLVMAttributeRef range = attribute_in(set, "range");
    for (unsigned i = 0; i < set.count; i++)
        if (set.items[i] != range && is_named(set.items[i], "range"))
            doubt_always(reader, "a call and its callee state different ranges");
    if (range)
        promises.ranges = attribute_bounds(reader, range, &promises.range_count);
    return promises;
}
