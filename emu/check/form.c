// Tells instruction forms apart, names them, and selects among them.
#include "emu/check/form.h"

#include "support/random.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

enum { SUPPRESSES_EXCEPTIONS = 1, EMBEDS_ROUNDING = 2, WORD_SIZE = 24 };

static unsigned broadcast_count(const ZydisDecodedInstruction *decoded) {
    ZydisBroadcastMode mode = decoded->avx.broadcast.mode;
    return mode && !decoded->avx.broadcast.is_static ? 2U << (mode - ZYDIS_BROADCAST_MODE_1_TO_2)
                                                     : 0;
}

FormKey form_key(const Instruction *instruction) {
    const ZydisDecodedInstruction *decoded = &instruction->decoded;
    FormKey key = {.mnemonic = decoded->mnemonic, .encoding = decoded->encoding};
    if (decoded->encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX && decoded->raw.evex.aaa)
        key.masking = decoded->raw.evex.z ? ZYDIS_MASK_MODE_ZEROING : ZYDIS_MASK_MODE_MERGING;
    if (decoded->avx.has_sae)
        key.rounding = decoded->avx.rounding.mode ? EMBEDS_ROUNDING : SUPPRESSES_EXCEPTIONS;
    for (unsigned i = 0, count = 0; i < decoded->operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (operand->encoding == ZYDIS_OPERAND_ENCODING_MASK)
            continue;
        bool implied = operand->visibility == ZYDIS_OPERAND_VISIBILITY_IMPLICIT;
        key.operand[count].type = operand->type;
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
            key.operand[count].class = ZydisRegisterGetClass(operand->reg.value);
            key.operand[count].fixed = implied ? operand->reg.value : 0;
        } else if (operand_is_access(operand)) {
            key.operand[count].bits = operand->size;
            key.broadcast = broadcast_count(decoded);
            if (operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB)
                key.operand[count].class = ZydisRegisterGetClass(operand->mem.index);
        } else if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && !implied) {
            key.operand[count].bits = operand->size;
        }
        count++;
    }
    return key;
}

bool form_decode(const Form *form, const uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH],
                 uint64_t address, Instruction *instruction) {
    Error ignored;
    if (!instruction_decode_in(form->bits, instruction, bytes, ZYDIS_MAX_INSTRUCTION_LENGTH,
                               address, &ignored) ||
        !instruction->definition || !isa_includes(form->isa, isa_required(&instruction->decoded)))
        return false;
    FormKey key = form_key(instruction);
    return memcmp(&key, &form->key, sizeof key) == 0;
}

static const char *encoding_name(ZydisInstructionEncoding encoding) {
    return encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX  ? "evex"
           : encoding == ZYDIS_INSTRUCTION_ENCODING_VEX ? "vex"
           : encoding == ZYDIS_INSTRUCTION_ENCODING_XOP ? "xop"
                                                        : "legacy";
}

static const char *class_name(ZydisRegisterClass class) {
    static const char *const NAMES[ZYDIS_REGCLASS_MAX_VALUE + 1] = {
        [ZYDIS_REGCLASS_GPR8] = "r8",   [ZYDIS_REGCLASS_GPR16] = "r16",
        [ZYDIS_REGCLASS_GPR32] = "r32", [ZYDIS_REGCLASS_GPR64] = "r64",
        [ZYDIS_REGCLASS_XMM] = "xmm",   [ZYDIS_REGCLASS_YMM] = "ymm",
        [ZYDIS_REGCLASS_ZMM] = "zmm",   [ZYDIS_REGCLASS_MASK] = "k",
        [ZYDIS_REGCLASS_MMX] = "mm"};
    return NAMES[class] ? NAMES[class] : "reg";
}

static void name_operand(const FormKey *key, unsigned index, char word[WORD_SIZE]) {
    unsigned bits = key->operand[index].bits, class = key->operand[index].class;
    if (key->operand[index].fixed)
        (void)snprintf(word, WORD_SIZE, "%s", ZydisRegisterGetString(key->operand[index].fixed));
    else if (key->operand[index].type == ZYDIS_OPERAND_TYPE_REGISTER)
        (void)snprintf(word, WORD_SIZE, "%s", class_name(class));
    else if (key->operand[index].type != ZYDIS_OPERAND_TYPE_MEMORY)
        (void)snprintf(word, WORD_SIZE, bits ? "imm%u" : "1", bits);
    else if (class)
        (void)snprintf(word, WORD_SIZE, "m%u(%s)", bits, class_name(class));
    else if (key->broadcast)
        (void)snprintf(word, WORD_SIZE, "m%u{1to%u}", bits, key->broadcast);
    else
        (void)snprintf(word, WORD_SIZE, bits ? "m%u" : "m", bits);
}

void form_name(const FormKey *key, char name[FORM_NAME_SIZE]) {
    const char *masking = key->masking == ZYDIS_MASK_MODE_ZEROING ? "{k}{z}"
                          : key->masking                          ? "{k}"
                                                                  : "";
    int length = snprintf(name, FORM_NAME_SIZE, "%s %s", encoding_name(key->encoding),
                          ZydisMnemonicGetString(key->mnemonic));
    for (unsigned i = 0; i < LENGTH(key->operand) && key->operand[i].type; i++) {
        char word[WORD_SIZE];
        name_operand(key, i, word);
        length += snprintf(name + length, FORM_NAME_SIZE - (size_t)length, "%s%s%s", i ? ", " : " ",
                           word, i ? "" : masking);
    }
    if (key->rounding)
        (void)snprintf(name + length, FORM_NAME_SIZE - (size_t)length, " {%s}",
                       key->rounding == EMBEDS_ROUNDING ? "er" : "sae");
}

void forms_free(Forms *forms) {
    for (size_t i = 0; i < forms->count; i++)
        free(forms->items[i].opcodes.items);
    free(forms->items);
    *forms = (Forms){0};
}

void forms_keep_matching(Forms *forms, const char *pattern, Isa isa) {
    size_t kept = 0;
    for (size_t i = 0; i < forms->count; i++) {
        Form *form = &forms->items[i];
        if (isa_includes(isa, form->isa) &&
            (fnmatch(pattern, form->name, FNM_CASEFOLD) == 0 ||
             fnmatch(pattern, ZydisMnemonicGetString(form->key.mnemonic), FNM_CASEFOLD) == 0))
            forms->items[kept++] = *form;
        else
            free(form->opcodes.items);
    }
    forms->count = kept;
}

void forms_keep_sample(Forms *forms, size_t count, uint64_t seed) {
    Random random = {seed};
    size_t kept = 0;
    for (size_t i = 0; i < forms->count; i++)
        if (random_below(&random, forms->count - i) < count - kept)
            forms->items[kept++] = forms->items[i];
        else
            free(forms->items[i].opcodes.items);
    forms->count = kept;
}
