// Slot i lives in register 1 + i, and the result in register 4 unless it overwrites the first slot.
#include "solver/catalog/probe.h"

#include <string.h>

enum { RESULT = 4, PRELUDE_SOURCE = 5 };

static ZydisRegister register_of(unsigned width, unsigned number) {
    ZydisRegisterClass class = width == 64   ? ZYDIS_REGCLASS_ZMM
                               : width == 32 ? ZYDIS_REGCLASS_YMM
                               : width == 16 ? ZYDIS_REGCLASS_XMM
                                             : ZYDIS_REGCLASS_GPR32;
    return ZydisRegisterEncode(class, (ZyanU8)number);
}

static bool is_legacy(const CatalogForm *form) {
    return form->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY;
}

// The third source of a legacy form is always xmm0, and is not spelled.
static unsigned slot_number(const CatalogForm *form, unsigned slot) {
    return is_legacy(form) && slot == 2 ? 0 : 1 + slot;
}

static unsigned result_number(const CatalogForm *form) {
    return form->overwrites_first ? slot_number(form, 0) : RESULT;
}

static ZydisEncoderOperand *add_register(ZydisEncoderRequest *request, ZydisRegister name) {
    ZydisEncoderOperand *operand = &request->operands[request->operand_count++];
    *operand = (ZydisEncoderOperand){.type = ZYDIS_OPERAND_TYPE_REGISTER, .reg.value = name};
    return operand;
}

static void add_immediate(ZydisEncoderRequest *request, unsigned value) {
    request->operands[request->operand_count++] =
        (ZydisEncoderOperand){.type = ZYDIS_OPERAND_TYPE_IMMEDIATE, .imm.u = value & 0xFF};
}

static ZydisEncoderRequest request_for(const CatalogForm *form, ZydisMnemonic mnemonic) {
    return (ZydisEncoderRequest){.machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
                                 .allowed_encodings = 1U << form->encoding,
                                 .mnemonic = mnemonic};
}

// The encoder takes some sizes for others.
static bool reads_stated_size(const CatalogForm *form, const Instruction *instruction) {
    for (unsigned i = 0; i < instruction->decoded.operand_count_visible; i++)
        if (instruction->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY)
            return instruction->operands[i].size == 8 * form->slot[form->memory_slot].width;
    return true;
}

static bool encode_with(const CatalogForm *form, unsigned immediates, bool spell_mask,
                        Instruction *instruction) {
    ZydisEncoderRequest request = request_for(form, form->mnemonic);
    bool masked = form->control == CONTROL_WRITE_MASK;
    unsigned spelled = is_legacy(form) && form->slot_count == 3 ? 2 : form->slot_count;
    if (1U + spell_mask + spelled - form->overwrites_first + form->immediates >
        ZYDIS_ENCODER_MAX_OPERANDS)
        return false;
    add_register(&request, register_of(form->width, result_number(form)));
    if (spell_mask)
        add_register(&request, masked ? ZYDIS_REGISTER_K1 : ZYDIS_REGISTER_K0);
    request.evex.zeroing_mask = masked && form->slot_count == 1;
    for (int i = form->overwrites_first; i < (int)spelled; i++) {
        unsigned width = form->slot[i].width;
        ZydisEncoderOperand *operand =
            add_register(&request, register_of(width, slot_number(form, (unsigned)i)));
        // A fourth register is encoded in the immediate byte.
        if (spelled == 3 && !form->overwrites_first)
            operand->reg.is4 = i == (form->memory_slot == 2 ? 1 : 2);
        if (i == form->memory_slot)
            *operand = (ZydisEncoderOperand){.type = ZYDIS_OPERAND_TYPE_MEMORY,
                                             .mem = {.base = ZYDIS_REGISTER_RDI, .size = width}};
    }
    if (form->broadcasts) {
        unsigned copies = form->width / form->slot[form->memory_slot].width;
        request.evex.broadcast = ZYDIS_BROADCAST_MODE_1_TO_2 + __builtin_ctz(copies) - 1;
    }
    for (unsigned i = 0; i < form->immediates; i++)
        add_immediate(&request, immediates >> 8 * i);
    return instruction_encode(instruction, &request, NULL) && instruction->definition &&
           instruction->decoded.encoding == form->encoding &&
           reads_stated_size(form, instruction) &&
           form->broadcasts == (instruction->decoded.avx.broadcast.mode &&
                                !instruction->decoded.avx.broadcast.is_static);
}

bool probe_encode(const CatalogForm *form, unsigned immediates, Instruction *instruction) {
    bool evex = form->encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX;
    return (evex && encode_with(form, immediates, true, instruction)) ||
           (form->control != CONTROL_WRITE_MASK &&
            encode_with(form, immediates, false, instruction));
}

static bool load(void *context, const Access *access, Term *bytes, Error *error) {
    (void)error;
    memcpy(bytes, ((const Vector *)context)->byte, access->size * sizeof *bytes);
    return true;
}

static Vector slot_value(Terms *terms, const CatalogForm *form, const Setting *setting,
                         unsigned operand) {
    Vector value = vector_variables(terms, 64 * (uint64_t)operand, 64);
    for (unsigned i = 0; i < 64; i++) {
        unsigned size = form->element ? form->element : 64, element = setting->element[i / size];
        if (operand == SLOT_CONTROL)
            value.byte[i] =
                term_constant(terms, 8, element == ALL_ONES_ELEMENT || i % size == 0 ? element : 0);
        else if ((form->guard && i % form->guard >= form->guard / 2U) ||
                 (form->control == CONTROL_ZEROS && element != operand))
            value.byte[i] = term_constant(terms, 8, 0);
    }
    return value;
}

static bool run_prelude(Machine *machine, const CatalogForm *form, unsigned number,
                        const Vector *value, unsigned immediate) {
    bool general = form->prelude_width < 16, in_place = is_legacy(form) && !general;
    ZydisRegister source = register_of(form->width, in_place ? number : PRELUDE_SOURCE);
    machine_write(machine, source, value);
    ZydisEncoderRequest request = request_for(form, form->prelude);
    add_register(&request, register_of(form->prelude_width, number));
    if (!in_place)
        add_register(&request, source);
    add_immediate(&request, immediate);
    Instruction instruction;
    Error error;
    return instruction_encode(&instruction, &request, NULL) &&
           machine_execute(machine, &instruction, &error);
}

bool probe_map(Terms *terms, const CatalogForm *form, const Setting *setting, ByteMap map) {
    terms_clear(terms);
    Machine machine;
    Vector memory;
    machine_init(&machine, terms, (Memory){.context = &memory, .load = load});
    for (int i = 0; i < form->slot_count; i++) {
        Vector value = slot_value(terms, form, setting, form->slot[i].operand);
        unsigned number = slot_number(form, (unsigned)i);
        if (i == form->memory_slot)
            memory = value;
        else if (!form->slot[i].prelude)
            machine_write(&machine, register_of(form->slot[i].width, number), &value);
        else if (!run_prelude(&machine, form, number, &value, setting->immediates >> 8))
            return false;
    }
    uint64_t write_mask = 0;
    for (unsigned i = 0; i < 64; i++)
        write_mask |= (uint64_t)(setting->element[i] & 1) << i;
    machine_set(&machine, ZYDIS_REGISTER_K1, term_constant(terms, 64, write_mask));

    Instruction instruction;
    Error error;
    if (!probe_encode(form, setting->immediates, &instruction) ||
        !machine_execute(&machine, &instruction, &error))
        return false;
    Vector result = machine_read(&machine, register_of(64, result_number(form)));
    for (unsigned i = 0; i < 64; i++) {
        TermNode node = term_node(terms, result.byte[i]);
        bool labelled = node.kind == TERM_VARIABLE && node.value < 128;
        map[i] = labelled                            ? (uint8_t)node.value
                 : term_is(terms, result.byte[i], 0) ? BYTE_ZERO
                                                     : BYTE_JUNK;
    }
    return true;
}
