// Numbers the tables' names as a module's context does, and reads the module's flags and layout.
#include "formats/ir/attributes/survey.h"

#include "formats/ir/attributes/tables.h"
#include "support/array.h"

#include <assert.h>
#include <stdio.h>

enum { NAME_SIZE = 80 };

// Without a context, the names are attributes. This LLVM may lack some of them.
static void number_names(const TreatedNames *table, LLVMContextRef context, NumberedNames *names) {
    for (const TreatedNames *row = table; row->names; row++)
        for (const char *name = row->names; *name;) {
            unsigned length = (unsigned)strcspn(name, " ");
            unsigned number = context ? LLVMGetMDKindIDInContext(context, name, length)
                                      : LLVMGetEnumAttributeKindForName(name, length);
            assert(names->count < SURVEY_MAX_KINDS);
            if (context || number)
                names->items[names->count++] = (NumberedName){number, (int)length, name, row};
            name += length + (name[length] == ' ');
        }
}

const NumberedName *numbered_name(const NumberedNames *names, unsigned number) {
    for (unsigned i = 0; i < names->count; i++)
        if (names->items[i].number == number)
            return &names->items[i];
    return NULL;
}

static void survey_flag(ModuleSurvey *survey, const char *key, size_t length, bool is_zero) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)MINIMUM(length, sizeof name), key);
    for (char *space = name; (space = strchr(space, ' '));)
        *space = '-';
    const TreatedNames *row = treatment_of(IR_MODULE_FLAGS, name, strlen(name));
    survey->allows_interposing |= strcmp(name, "SemanticInterposition") == 0 && !is_zero;
    if (row->treatment == TREAT_REFUSED && !(row->names && is_zero))
        snprintf(survey->refusal, sizeof survey->refusal, "the module flag `%.*s` %s",
                 (int)strlen(name), key, row->names ? "is not modelled" : "is not known");
}

static void survey_flags(LLVMModuleRef module, ModuleSurvey *survey) {
    size_t count = 0, length = 0;
    LLVMModuleFlagEntry *flags = LLVMCopyModuleFlagsMetadata(module, &count);
    for (unsigned i = 0; i < count; i++) {
        const char *key = LLVMModuleFlagEntriesGetKey(flags, i, &length);
        LLVMValueRef value = LLVMMetadataAsValue(LLVMGetModuleContext(module),
                                                 LLVMModuleFlagEntriesGetMetadata(flags, i));
        LLVMValueRef number = NULL;
        if (LLVMIsAValueAsMetadata(value))
            LLVMGetMDNodeOperands(value, &number);
        survey_flag(survey, key, length, number && LLVMIsNull(number));
    }
    LLVMDisposeModuleFlagsMetadata(flags);
}

// Sizes and alignments are compared type by type, where they are used. Other address spaces are
// refused where they are used. Native widths, mangling and the stack's alignment say nothing of
// what the source means. That leaves the byte order, and pointers whose offsets are not as wide as
// they.
static void survey_layout(const char *layout, ModuleSurvey *survey) {
    for (const char *item = layout; *item; item += strspn(item, "-")) {
        int length = (int)strcspn(item, "-");
        char *rest = NULL;
        bool is_known = strchr("emifvasnSAPGF", *item);
        unsigned long address_space = strtoul(item + 1, &rest, 10);
        if (*item == 'p' && address_space != 0) {
            is_known = true;
        } else if (*item == 'p' && *rest == ':') {
            unsigned long numbers[4] = {0};
            for (unsigned i = 0; i < LENGTH(numbers) && *rest == ':'; i++)
                numbers[i] = strtoul(rest + 1, &rest, 10);
            is_known = numbers[3] == 0 || numbers[3] == numbers[0];
        }
        if (!is_known)
            snprintf(survey->refusal, sizeof survey->refusal,
                     "`%.*s` in the data layout is not modelled", MINIMUM(length, NAME_SIZE), item);
        item += length;
    }
}

void survey_module(LLVMModuleRef module, ModuleSurvey *survey) {
    *survey = (ModuleSurvey){0};
    number_names(IR_ATTRIBUTES, NULL, &survey->attributes);
    number_names(IR_METADATA, LLVMGetModuleContext(module), &survey->metadata);
    survey_flags(module, survey);
    survey_layout(LLVMGetDataLayoutStr(module), survey);
}
