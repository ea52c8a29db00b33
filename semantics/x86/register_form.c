// Finds an instruction's register forms by asking the encoder, and runs them on variables.
#include "semantics/x86/register_form.h"

#include "semantics/x86/draft.h"
#include "semantics/x86/machine.h"
#include "support/array.h"

#include <stdio.h>
#include <string.h>

typedef enum { BEFORE_EVEX, UNMASKED, MERGING, ZEROING, MASKING_COUNT } Masking;

// Vectors first. Operand i takes the register i + 8 of its class (i + 1 for a mask), so that all
// differ from each other and from the hidden xmm0 of the variable blends.
static const ZydisRegister first_register[] = {ZYDIS_REGISTER_XMM8, ZYDIS_REGISTER_YMM8,
                                               ZYDIS_REGISTER_ZMM8, ZYDIS_REGISTER_K1,
                                               ZYDIS_REGISTER_R8D,  ZYDIS_REGISTER_R8};
enum { VECTOR_CLASSES = 3, CLASSES = LENGTH(first_register) };

static unsigned register_bits(ZydisRegister name) {
    return ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, name);
}

static bool is_vector(ZydisRegister name) {
    return register_bits(name) >= 128;
}

static bool is_mask(ZydisRegister name) {
    return ZydisRegisterGetClass(name) == ZYDIS_REGCLASS_MASK;
}

static void add_parameter(RegisterForm *form, const char *name, ZydisRegister place) {
    unsigned bits = place == ZYDIS_REGISTER_NONE ? 8 : register_bits(place);
    form->parameter[form->parameter_count++] = (FormParameter){name, bits, place};
}

static bool has_immediate(const RegisterForm *form) {
    return form->instruction.operands[form->instruction.decoded.operand_count_visible - 1].type ==
           ZYDIS_OPERAND_TYPE_IMMEDIATE;
}

static void list_parameters(RegisterForm *form, unsigned immediates, Masking masking) {
    static const char *const names[OPERATION_MAX_INPUTS] = {"a", "b", "c", "d"};
    const Instruction *instruction = &form->instruction;
    const ZydisDecodedOperand *source[OPERATION_MAX_INPUTS], *destination = instruction->operands;
    unsigned count = instruction_sources(instruction, source);
    form->parameter_count = 0;
    form->result_bits = register_bits(destination->reg.value);
    for (unsigned i = 0; i < count; i++)
        add_parameter(form, names[i], source[i]->reg.value);
    for (unsigned i = 0; i < immediates; i++)
        add_parameter(form, i == 0 ? "imm" : "imm2", ZYDIS_REGISTER_NONE);
    if (masking >= MERGING)
        add_parameter(form, "k", instruction->decoded.avx.mask.reg);
    if (masking == MERGING && instruction->decoded.avx.mask.mode == ZYDIS_MASK_MODE_MERGING &&
        source[0] != destination && is_vector(destination->reg.value))
        add_parameter(form, "old", destination->reg.value);
}

static void name_form(RegisterForm *form, bool mark_immediate) {
    const ZydisDecodedInstruction *decoded = &form->instruction.decoded;
    ZydisRegister destination = form->instruction.operands[0].reg.value;
    unsigned bits = is_vector(destination) ? form->result_bits : 0;
    const char *from = "", *to = "", *masking = "";
    for (unsigned i = 0; i < form->parameter_count; i++) {
        FormParameter parameter = form->parameter[i];
        if (is_vector(parameter.place))
            bits = MAXIMUM(bits, parameter.bits);
        else if (parameter.bits >= 32 && !is_mask(parameter.place))
            from = parameter.bits == 32 ? ".from32" : ".from64";
    }
    if (is_mask(destination))
        to = bits ? ".k" : "";
    else if (!is_vector(destination))
        to = form->result_bits == 32 ? ".to32" : ".to64";
    if (decoded->encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX && decoded->raw.evex.aaa)
        masking = decoded->raw.evex.z ? ".maskz" : ".mask";
    snprintf(form->name, sizeof form->name, "%s.%u%s%s%s%s", instruction_name(&form->instruction),
             bits ? bits : form->instruction.definition->lane_bits,
             mark_immediate && has_immediate(form) ? ".imm" : "", from, to, masking);
}

// The digits of `classes` give the class of each register.
static bool encode_form(RegisterForm *form, ZydisMnemonic mnemonic, unsigned registers,
                        unsigned classes, unsigned immediates, Masking masking) {
    Draft draft = {mnemonic, .mask = masking >= MERGING ? 7 : 0, .zeroes = masking == ZEROING};
    for (unsigned i = 0; i < registers; i++, classes /= CLASSES)
        draft_register(&draft, first_register[classes % CLASSES] + i);
    for (unsigned i = 0; i < immediates; i++)
        draft_immediate(&draft, 0);
    if (!draft_encode(&draft, masking != BEFORE_EVEX, &form->instruction, NULL) ||
        !form->instruction.definition || form->instruction.decoded.mnemonic != mnemonic)
        return false;
    list_parameters(form, immediates, masking);
    name_form(form, true);
    return true;
}

static unsigned add_forms(RegisterForm *forms, unsigned count, ZydisMnemonic mnemonic,
                          unsigned registers, unsigned classes) {
    for (unsigned immediates = 0; immediates <= 2; immediates++) {
        for (Masking masking = 0; masking < MASKING_COUNT && count < MNEMONIC_MAX_FORMS;
             masking++) {
            bool exists =
                encode_form(&forms[count], mnemonic, registers, classes, immediates, masking);
            if (!exists && masking == BEFORE_EVEX)
                continue;
            if (!exists) // nor then does it under the maskings that follow
                break;
            unsigned same = 0;
            while (strcmp(forms[same].name, forms[count].name) != 0)
                same++;
            count += same == count;
        }
    }
    return count;
}

unsigned register_forms(ZydisMnemonic mnemonic, RegisterForm forms[MNEMONIC_MAX_FORMS]) {
    const Definition *definition = definition_find(mnemonic);
    if (!definition || !definition->meaning || definition->flags & ROW_FLAGS_ONLY)
        return 0;
    unsigned count = 0;
    for (unsigned registers = 1, choices = CLASSES; registers <= 3; registers++, choices *= CLASSES)
        for (unsigned classes = 0; classes < choices; classes++)
            count = add_forms(forms, count, mnemonic, registers, classes);
    for (unsigned class = 0; class < VECTOR_CLASSES; class ++) // four registers are always alike
        count =
            add_forms(forms, count, mnemonic, 4, class * (1 + CLASSES) * (1 + CLASSES * CLASSES));

    bool mixed = false;
    for (unsigned i = 0; i < count; i++)
        mixed |= !has_immediate(&forms[i]);
    for (unsigned i = 0; i < count; i++)
        name_form(&forms[i], mixed);
    return count;
}

Vector register_form_result(Terms *terms, const RegisterForm *form) {
    Machine machine;
    machine_init(&machine, terms, (Memory){0});
    Term immediates[2];
    unsigned immediate_count = 0;
    for (uint64_t i = 0; i < form->parameter_count; i++) {
        FormParameter parameter = form->parameter[i];
        Vector value = vector_variables(terms, VECTOR_MAX_BYTES * i, parameter.bits / 8);
        if (parameter.place == ZYDIS_REGISTER_NONE)
            immediates[immediate_count++] = value.byte[0];
        else
            machine_write(&machine, parameter.place, &value);
    }
    Error cannot_fail; // the form is modelled, and touches no memory
    machine_execute_with(&machine, &form->instruction, immediates, &cannot_fail);
    return machine_read(&machine, form->instruction.operands[0].reg.value);
}
