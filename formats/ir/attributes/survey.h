// What is found out once for all the functions of a module.
#ifndef VSHUF_FORMATS_IR_ATTRIBUTES_SURVEY_H
#define VSHUF_FORMATS_IR_ATTRIBUTES_SURVEY_H

#include "support/text.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

enum { SURVEY_MAX_KINDS = 160, SURVEY_REFUSAL_SIZE = 200 };

// A name from a table, by the number that LLVM has for it.
typedef struct {
    unsigned number;
    int length;
    const char *name;
    const TreatedNames *row;
} NumberedName;

typedef struct {
    NumberedName items[SURVEY_MAX_KINDS];
    unsigned count;
} NumberedNames;

typedef struct {
    NumberedNames attributes, metadata;
    char refusal[SURVEY_REFUSAL_SIZE]; // why none of its functions is modelled; else empty
    bool allows_interposing;
    bool is_from_c; // the user gave C or C++, and not this IR
} ModuleSurvey;

void survey_module(LLVMModuleRef module, ModuleSurvey *survey);

// NULL if no table has it.
const NumberedName *numbered_name(const NumberedNames *names, unsigned number);

#endif
