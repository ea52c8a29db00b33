// An instruction's register forms, each seen as a named function from operands to its result.
#ifndef VSHUF_SEMANTICS_X86_REGISTER_FORM_H
#define VSHUF_SEMANTICS_X86_REGISTER_FORM_H

#include "semantics/x86/instruction.h"

enum { REGISTER_FORM_NAME_SIZE = 48, FORM_MAX_PARAMETERS = 8, MNEMONIC_MAX_FORMS = 40 };

typedef struct {
    const char *name;
    unsigned bits;
    ZydisRegister place; // ZYDIS_REGISTER_NONE for an immediate
} FormParameter;

// The name is MNEMONIC.BITS, by the widest vector, and then whichever of these apply:
//     .imm            takes an immediate where another form takes a register
//     .from32 .to64   reads or writes a general register of that width
//     .k              writes a mask register from vectors
//     .mask .maskz    merges or zeroes under a write mask
// Parameters are the sources in Intel's order, immediates, the write mask, and what is merged.
typedef struct {
    char name[REGISTER_FORM_NAME_SIZE];
    Instruction instruction;
    FormParameter parameter[FORM_MAX_PARAMETERS];
    unsigned parameter_count, result_bits;
} RegisterForm;

// Returns how many there are: none for scalar instructions and those that need memory.
unsigned register_forms(ZydisMnemonic mnemonic, RegisterForm forms[MNEMONIC_MAX_FORMS]);

// Byte i of parameter p is the variable VECTOR_MAX_BYTES * p + i.
Vector register_form_result(Terms *terms, const RegisterForm *form);

#endif
