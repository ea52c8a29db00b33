// Slot i lives in register 1 + i, and the result in register 4 unless it overwrites the first slot.
#include "solver/catalog/probe.h"

#include "semantics/x86/draft.h"

#include <string.h>

enum { RESULT = 4, PRELUDE_SOURCE = 5, PRELUDE_CONSTANT = 6 };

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

// The encoder takes some sizes for others.
static bool reads_stated_size(const CatalogForm *form, const Instruction *instruction) {
    for (unsigned i = 0; i < instruction->decoded.operand_count_visible; i++)
        if (instruction->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY)
            return instruction->operands[i].size == 8 * form->slot[form->memory_slot].width;
    return true;
}

bool probe_encode(const CatalogForm *form, unsigned immediates, Instruction *instruction) {
    Draft draft = {form->mnemonic, .mask = form->control == CONTROL_WRITE_MASK};
    draft.zeroes = draft.mask && form->slot_count == 1;
    draft_register(&draft, register_of(form->width, result_number(form)));
    int spelled = is_legacy(form) && form->slot_count == 3 ? 2 : form->slot_count;
    for (int i = form->overwrites_first; i < spelled; i++) {
        unsigned width = form->slot[i].width;
        if (i == form->memory_slot)
            draft.operands[draft.count++] =
                (ZydisEncoderOperand){.type = ZYDIS_OPERAND_TYPE_MEMORY,
                                      .mem = {.base = ZYDIS_REGISTER_RDI, .size = width}};
        else
            draft_register(&draft, register_of(width, slot_number(form, (unsigned)i)));
    }
    if (form->broadcasts)
        draft.repeats = form->width / form->slot[form->memory_slot].width;
    for (unsigned i = 0; i < form->immediates; i++)
        draft_immediate(&draft, (uint8_t)(immediates >> 8 * i));
    bool evex = form->encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX;
    return draft_encode(&draft, evex, instruction, NULL) && instruction->definition &&
           instruction->decoded.encoding == form->encoding &&
           reads_stated_size(form, instruction) &&
           form->broadcasts == (instruction->decoded.avx.broadcast.mode &&
                                !instruction->decoded.avx.broadcast.is_static);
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
        unsigned size = form->element ? form->element : 64;
        uint64_t element = setting->element[i / size];
        if (operand == SLOT_CONTROL)
            value.byte[i] = term_constant(terms, 8, (uint8_t)(element >> 8 * (i % size)));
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
    Draft draft = {.mnemonic = form->prelude};
    draft_register(&draft, register_of(form->prelude_width, number));
    if (!in_place)
        draft_register(&draft, source);
    if (prelude_has_constant(form)) {
        uint8_t bytes[16];
        prelude_constant(immediate, bytes);
        Vector constant = vector_constant(machine->terms, bytes, sizeof bytes);
        machine_write(machine, register_of(16, PRELUDE_CONSTANT), &constant);
        draft_register(&draft, register_of(16, PRELUDE_CONSTANT));
    } else {
        draft_immediate(&draft, (uint8_t)immediate);
    }
    Instruction instruction;
    Error error;
    return draft_encode(&draft, false, &instruction, NULL) &&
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
        write_mask |= (setting->element[i] & 1) << i;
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
