// Fails when the LLVM in use has an attribute or a kind of metadata that the tables lack.
#include "formats/ir/attributes/survey.h"
#include "formats/ir/attributes/tables.h"
#include "support/array.h"
#include "tests/helpers/harness.h"

// LLVM's own lists, which are made for the preprocessor.
static const char *const attributes[] = {
#define GET_ATTR_NAMES
#define ATTRIBUTE_ALL(symbol, name)
#define ATTRIBUTE_ENUM(symbol, name) #name,
#include <llvm/IR/Attributes.inc>
};

static const char *const settings[] = {
#define GET_ATTR_NAMES
#define ATTRIBUTE_ALL(symbol, name) #name,
#define ATTRIBUTE_ENUM(symbol, name)
#include <llvm/IR/Attributes.inc>
};

static const char *const metadata[] = {
#define LLVM_FIXED_MD_KIND(symbol, name, number) name,
#include <llvm/IR/FixedMetadataKinds.def>
};

static unsigned count_unclassified(const TreatedNames *table, const char *const *names,
                                   size_t count) {
    unsigned missing = 0;
    for (size_t i = 0; i < count; i++)
        if (!treatment_of(table, names[i], strlen(names[i]))->names) {
            printf("\n`%s` is not in formats/ir/attributes/tables.c", names[i]);
            missing++;
        }
    return missing;
}

static void every_name_in_the_headers_is_classified(void) {
    CU_ASSERT(LENGTH(attributes) > 80 && LENGTH(settings) > 5 && LENGTH(metadata) > 35);
    CU_ASSERT_EQUAL(count_unclassified(IR_ATTRIBUTES, attributes, LENGTH(attributes)), 0);
    CU_ASSERT_EQUAL(count_unclassified(IR_SETTINGS, settings, LENGTH(settings)), 0);
    CU_ASSERT_EQUAL(count_unclassified(IR_METADATA, metadata, LENGTH(metadata)), 0);
}

static void every_number_in_the_library_is_classified(void) {
    LLVMContextRef context = LLVMContextCreate();
    unsigned kinds = LLVMGetMDKindIDInContext(context, "new", 3); // the first that is not LLVM's
    ModuleSurvey survey;
    survey_module(LLVMModuleCreateWithNameInContext("", context), &survey);
    CU_ASSERT_EQUAL(kinds, LENGTH(metadata));
    for (unsigned kind = 0; kind < kinds; kind++)
        CU_ASSERT(numbered_name(&survey.metadata, kind) != NULL);
    CU_ASSERT(numbered_name(&survey.metadata, kinds) == NULL);
    for (unsigned kind = 1; kind <= LENGTH(attributes); kind++)
        CU_ASSERT(numbered_name(&survey.attributes, kind) != NULL);
    CU_ASSERT_EQUAL(LLVMGetLastEnumAttributeKind(), LENGTH(attributes) + 1);
    LLVMContextDispose(context);
}

static void no_name_has_two_rows(void) {
    const TreatedNames *const tables[] = {IR_ATTRIBUTES, IR_SETTINGS, IR_METADATA, IR_MODULE_FLAGS,
                                          IR_ASSUMED_BUNDLES};
    for (size_t i = 0; i < LENGTH(tables); i++)
        for (const TreatedNames *row = tables[i]; row->names; row++)
            for (const char *name = row->names; *name; name += strspn(name, " ")) {
                size_t length = strcspn(name, " ");
                CU_ASSERT(treatment_of(tables[i], name, length) == row && *row->reason);
                name += length;
            }
}

RUN_TESTS(TEST(every_name_in_the_headers_is_classified),
          TEST(every_number_in_the_library_is_classified), TEST(no_name_has_two_rows))
