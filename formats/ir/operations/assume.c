// llvm.assume, with the promises in its operand bundles.
#include "formats/ir/attributes/attributes.h"
#include "formats/ir/attributes/tables.h"

enum { TAG_SIZE = 32, MAX_BUNDLE_ARGUMENTS = 3 };

// Copied out, so that nothing is left to dispose of when it is refused.
typedef struct {
    char tag[TAG_SIZE];
    LLVMValueRef arguments[MAX_BUNDLE_ARGUMENTS];
} Bundle;

static Bundle bundle_at(LLVMValueRef call, unsigned index) {
    Bundle bundle = {0};
    size_t length = 0;
    LLVMOperandBundleRef held = LLVMGetOperandBundleAtIndex(call, index);
    const char *tag = LLVMGetOperandBundleTag(held, &length);
    memcpy(bundle.tag, tag, MINIMUM(length, TAG_SIZE - 1));
    for (unsigned i = 0; i < MINIMUM(LLVMGetNumOperandBundleArgs(held), MAX_BUNDLE_ARGUMENTS); i++)
        bundle.arguments[i] = LLVMGetOperandBundleArgAtIndex(held, i);
    LLVMDisposeOperandBundle(held);
    return bundle;
}

static uint64_t number_in(Reader *reader, const Bundle *bundle, unsigned index) {
    LLVMValueRef number = bundle->arguments[index];
    if (!number || !LLVMIsAConstantInt(number) || LLVMGetIntTypeWidth(LLVMTypeOf(number)) > 64)
        refuse(reader, "the bundle `%s` is modelled only with constants", bundle->tag);
    return LLVMConstIntGetZExtValue(number);
}

static void assume_bundle(Reader *reader, const Bundle *bundle) {
    Terms *terms = reader->terms;
    const char *tag = bundle->tag;
    const TreatedNames *row = treatment_of(IR_ASSUMED_BUNDLES, tag, strlen(tag));
    treat(reader, row, "bundle", tag, (int)strlen(tag));
    if (row->treatment != TREAT_MODELLED || !bundle->arguments[0])
        return;
    Value value = value_of(reader, bundle->arguments[0]);
    Promises promises = {.noundef = true, .nonnull = strcmp(tag, "nonnull") == 0};
    if (strcmp(tag, "noundef") != 0 &&
        (!value.piece || value.type.kind != VALUE_POINTER || value.type.is_vector))
        refuse(reader, "the bundle `%s` is modelled only on a pointer", tag);
    if (strcmp(tag, "dereferenceable") == 0)
        promises.dereferenceable = number_in(reader, bundle, 1);
    if (strcmp(tag, "dereferenceable_or_null") == 0)
        promises.dereferenceable_or_null = number_in(reader, bundle, 1);
    if (strcmp(tag, "align") == 0) {
        promises.alignment = number_in(reader, bundle, 1);
        if (count_bits(promises.alignment) != 1)
            refuse(reader, "an alignment that is no power of two is not modelled");
        uint64_t offset = bundle->arguments[2] ? number_in(reader, bundle, 2) : 0;
        value = value_copy(reader, value);
        Term *address = &value.piece[0].value;
        *address = term_sub(terms, *address, term_like(terms, *address, offset));
    }
    promise_all(reader, value, &promises);
}

void translate_assume(Reader *reader) {
    Terms *terms = reader->terms;
    for (unsigned i = 0; i < LLVMGetNumOperandBundles(reader->instruction); i++) {
        Bundle bundle = bundle_at(reader->instruction, i);
        assume_bundle(reader, &bundle);
    }
    Bits condition = operand(reader, 0).piece[0];
    if (!term_is(terms, term_or(terms, condition.undef, condition.undecided), 0))
        refuse(reader, "the assumption depends on undef");
    spec_require(reader->spec, term_and(terms, condition.value, term_not(terms, condition.poison)));
}
