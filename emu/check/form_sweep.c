// Finds the model's forms by decoding every opcode under every prefix.
//
// No instruction is named here, so a form that the decoder accepts cannot go unchecked.
#include "emu/check/form.h"

#include <string.h>

typedef struct {
    FormKey key;
    Opcode opcode;
    size_t order;
} Sighting;

typedef struct {
    unsigned bits;
    ZydisDecoder decoder;
    bool modelled[ZYDIS_MNEMONIC_MAX_VALUE + 1];
    ARRAY(Sighting) sightings;
    bool out_of_memory;
} OpcodeSweep;

// Which parts of the ModRM byte name operands, so that their other values add no form.
typedef struct {
    bool modelled, has_modrm, reg_is_operand, rm_is_operand;
} OpcodeProbe;

enum { MODRM_MEMORY = 0x04, MODRM_REGISTER = 0xC0, SIB_RAX_PLUS_RDX = 0x10 };

static OpcodeProbe probe(OpcodeSweep *sweep, Opcode opcode, unsigned modrm) {
    opcode.bytes[opcode.head] = (uint8_t)modrm;
    opcode.bytes[opcode.head + 1] = SIB_RAX_PLUS_RDX;
    Instruction instruction;
    const ZydisDecodedInstruction *decoded = &instruction.decoded;
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&sweep->decoder, NULL, opcode.bytes,
                                                    sizeof opcode.bytes, &instruction.decoded)))
        return (OpcodeProbe){.has_modrm = true}; // a gather's registers must differ, and soon will
    OpcodeProbe found = {.has_modrm = (decoded->attributes & ZYDIS_ATTRIB_HAS_MODRM) != 0};
    // Otherwise the opcode was a prefix or an escape, and is swept in its own turn.
    if (decoded->opcode != opcode.bytes[opcode.head - 1] ||
        (found.has_modrm && decoded->raw.modrm.offset != opcode.head))
        return (OpcodeProbe){0};
    Error ignored;
    if (!sweep->modelled[decoded->mnemonic] ||
        !instruction_decode_in(sweep->bits, &instruction, opcode.bytes, sizeof opcode.bytes, 0,
                               &ignored) ||
        !instruction.definition)
        return found;
    found.modelled = true;
    // Instructions such as endbr64 are carved out of the operands of nop.
    for (unsigned i = 0; i < decoded->operand_count && decoded->mnemonic != ZYDIS_MNEMONIC_NOP;
         i++) {
        found.reg_is_operand |=
            instruction.operands[i].encoding == ZYDIS_OPERAND_ENCODING_MODRM_REG;
        found.rm_is_operand |= instruction.operands[i].encoding == ZYDIS_OPERAND_ENCODING_MODRM_RM;
    }
    opcode.head += found.has_modrm;
    Sighting sighting = {form_key(&instruction), opcode, sweep->sightings.count};
    sweep->out_of_memory |= !ARRAY_PUSH(&sweep->sightings, sighting);
    return found;
}

// Returns whether any ModRM byte gave a modelled form. Only legacy opcodes extend into its rm bits.
static bool sweep_modrm(OpcodeSweep *sweep, Opcode opcode, bool is_legacy) {
    bool modelled = false;
    for (int in_memory = 0; in_memory <= 1; in_memory++) {
        OpcodeProbe found = {0};
        for (unsigned reg = 0; reg < 8 && !found.reg_is_operand; reg++)
            for (unsigned rm = 0; rm < (is_legacy && !in_memory ? 8 : 1); rm++) {
                found = probe(sweep, opcode,
                              (in_memory ? MODRM_MEMORY : MODRM_REGISTER) | reg << 3 | rm);
                modelled |= found.modelled;
                if (!found.has_modrm)
                    return modelled;
                if (found.rm_is_operand)
                    break;
            }
    }
    return modelled;
}

static void append(Opcode *opcode, const char *bytes) {
    while (*bytes)
        opcode->bytes[opcode->head++] = (uint8_t)*bytes++;
}

static void sweep_opcodes(OpcodeSweep *sweep, Opcode opcode, bool is_legacy) {
    opcode.head++;
    for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
        opcode.bytes[opcode.head - 1] = (uint8_t)byte;
        sweep_modrm(sweep, opcode, is_legacy);
    }
}

static void sweep_legacy(OpcodeSweep *sweep) {
    static const char *const PREFIXES[] = {"", "\x66", "\xF2", "\xF3", "\x66\xF2", "\x66\xF3"};
    static const char *const REX[] = {"", "\x40", "\x48"};
    static const char *const MAPS[] = {"", "\x0F", "\x0F\x38", "\x0F\x3A"};
    for (size_t prefix = 0; prefix < LENGTH(PREFIXES); prefix++)
        for (size_t rex = 0; rex < (sweep->bits == 32 ? 1 : LENGTH(REX)); rex++)
            for (size_t map = 0; map < LENGTH(MAPS); map++) {
                Opcode opcode = {0};
                append(&opcode, PREFIXES[prefix]);
                append(&opcode, REX[rex]);
                append(&opcode, MAPS[map]);
                sweep_opcodes(sweep, opcode, true);
            }
}

// Register fields are stored inverted, so these name register 0. L and pp are the low three bits.
static void sweep_vex(OpcodeSweep *sweep) {
    for (uint8_t low = 0; low < 8; low++) {
        sweep_opcodes(sweep, (Opcode){{0xC5, 0xF8 | low}, 2}, false);
        for (unsigned w = 0; w <= 0x80; w += 0x80)
            for (uint8_t map = 1; map <= 3; map++) {
                uint8_t last = (uint8_t)(w | 0x78 | low);
                sweep_opcodes(sweep, (Opcode){{0xC4, 0xE0 | map, last}, 3}, false);
                sweep_opcodes(sweep, (Opcode){{0x8F, 0xE0 | (map + 7), last}, 3}, false);
            }
    }
}

static void sweep_evex_opcode(OpcodeSweep *sweep, Opcode opcode) {
    enum { MASK_K7 = 0x07, LOW_VVVV = 0x08, BROADCAST = 0x10, ZEROING = 0x80 };
    static const uint8_t MASKINGS[] = {0, MASK_K7, MASK_K7 | ZEROING};
    for (unsigned length = 0; length < 3; length++)
        for (size_t i = 0; i < LENGTH(MASKINGS); i++) {
            opcode.bytes[3] = (uint8_t)(length << 5 | LOW_VVVV | MASKINGS[i]);
            if (!sweep_modrm(sweep, opcode, false))
                continue;
            opcode.bytes[3] |= BROADCAST;
            sweep_modrm(sweep, opcode, false);
        }
}

static void sweep_evex(OpcodeSweep *sweep) {
    static const uint8_t MAPS[] = {1, 2, 3, 5, 6};
    for (size_t map = 0; map < LENGTH(MAPS); map++)
        for (unsigned w = 0; w <= 0x80; w += 0x80)
            for (unsigned prefix = 0; prefix < 4; prefix++)
                for (unsigned byte = 0; byte <= UINT8_MAX; byte++)
                    sweep_evex_opcode(sweep,
                                      (Opcode){{0x62, 0xF0 | MAPS[map],
                                                (uint8_t)(w | 0x7C | prefix), 0, (uint8_t)byte},
                                               5});
}

static int compare_sightings(const void *a, const void *b) {
    const Sighting *left = a, *right = b;
    int order = memcmp(&left->key, &right->key, sizeof left->key);
    return order ? order : (left->order > right->order) - (left->order < right->order);
}

static int compare_forms(const void *a, const void *b) {
    const Form *left = a, *right = b;
    int order = strcmp(ZydisMnemonicGetString(left->key.mnemonic),
                       ZydisMnemonicGetString(right->key.mnemonic));
    return order ? order : strverscmp(left->name, right->name);
}

static bool add_sighting(unsigned bits, Forms *forms, const Sighting *sighting, Error *error) {
    bool is_new = !forms->count || memcmp(&forms->items[forms->count - 1].key, &sighting->key,
                                          sizeof sighting->key) != 0;
    if (is_new && !ARRAY_PUSH(forms, (Form){.key = sighting->key, .bits = bits}))
        return FAIL_OUT_OF_MEMORY(error);
    Form *form = &forms->items[forms->count - 1];
    if (is_new)
        form_name(&form->key, form->name);
    Instruction instruction;
    if (!instruction_decode_in(bits, &instruction, sighting->opcode.bytes,
                               sizeof sighting->opcode.bytes, 0, error))
        return false;
    form->definition = instruction.definition;
    form->isa |= isa_required(&instruction.decoded);
    form->uses_x87 = instruction.decoded.meta.isa_ext == ZYDIS_ISA_EXT_X87 ||
                     instruction.decoded.mnemonic == ZYDIS_MNEMONIC_EMMS;
    form->uses_mmx = instruction_is_mmx(&instruction);
    form->has_immediate |= instruction.decoded.raw.imm[0].size != 0;
    for (unsigned i = 0; i < instruction.decoded.operand_count; i++)
        form->has_memory |= operand_is_access(&instruction.operands[i]);
    return ARRAY_PUSH(&form->opcodes, sighting->opcode) || FAIL_OUT_OF_MEMORY(error);
}

bool forms_find(unsigned bits, Forms *forms, Error *error) {
    *forms = (Forms){0};
    OpcodeSweep sweep = {.bits = bits};
    ZydisDecoderInit(&sweep.decoder,
                     bits == 32 ? ZYDIS_MACHINE_MODE_LONG_COMPAT_32 : ZYDIS_MACHINE_MODE_LONG_64,
                     bits == 32 ? ZYDIS_STACK_WIDTH_32 : ZYDIS_STACK_WIDTH_64);
    for (size_t i = 1; i < LENGTH(sweep.modelled); i++)
        sweep.modelled[i] = definition_find((ZydisMnemonic)i) != NULL;
    sweep_legacy(&sweep);
    sweep_vex(&sweep);
    sweep_evex(&sweep);
    bool found = (!sweep.out_of_memory && sweep.sightings.items) || FAIL_OUT_OF_MEMORY(error);
    if (found)
        qsort(sweep.sightings.items, sweep.sightings.count, sizeof(Sighting), compare_sightings);
    for (size_t i = 0; i < sweep.sightings.count && found; i++)
        found = add_sighting(bits, forms, &sweep.sightings.items[i], error);
    free(sweep.sightings.items);
    if (!found)
        forms_free(forms);
    else if (forms->items)
        qsort(forms->items, forms->count, sizeof(Form), compare_forms);
    return found;
}
