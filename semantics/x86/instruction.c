// Decodes with Zydis, and refuses the forms that a row's mnemonic has but the model lacks.
#include "semantics/x86/instruction.h"

#include "semantics/x86/machine.h"
#include "support/text.h"

#include <stdio.h>

bool operand_is_canary(const ZydisDecodedOperand *operand) {
    const ZydisDecodedOperandMem *memory = &operand->mem;
    return operand->type == ZYDIS_OPERAND_TYPE_MEMORY && memory->type == ZYDIS_MEMOP_TYPE_MEM &&
           !memory->base && !memory->index && operand->actions == ZYDIS_OPERAND_ACTION_READ &&
           (operand->size == 64 ? memory->segment == ZYDIS_REGISTER_FS && memory->disp.value == 0x28
                                : operand->size == 32 && memory->segment == ZYDIS_REGISTER_GS &&
                                      memory->disp.value == 0x14);
}

static bool operand_is_modelled(const ZydisDecodedOperand *operand) {
    switch (operand->type) {
    case ZYDIS_OPERAND_TYPE_REGISTER:
        return machine_has_register(operand->reg.value);
    case ZYDIS_OPERAND_TYPE_MEMORY:
        return operand->mem.type != ZYDIS_MEMOP_TYPE_MIB &&
               operand->mem.segment != ZYDIS_REGISTER_FS &&
               operand->mem.segment != ZYDIS_REGISTER_GS;
    default:
        return operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
    }
}

// Encodings that share a modelled mnemonic, but that processors disagree on or no longer have.
static bool is_exotic(const ZydisDecodedInstruction *decoded) {
    switch (decoded->mnemonic) {
    case ZYDIS_MNEMONIC_MOVSXD:
    case ZYDIS_MNEMONIC_LEAVE:
        return decoded->operand_width == 16;
    case ZYDIS_MNEMONIC_CVTPI2PS: // whether it enters the MMX state, if it reads memory
        return decoded->raw.modrm.mod != 3;
    case ZYDIS_MNEMONIC_MASKMOVQ:
    case ZYDIS_MNEMONIC_MASKMOVDQU:
    case ZYDIS_MNEMONIC_VMASKMOVDQU: // their hidden operand takes a segment too
        return decoded->attributes & (ZYDIS_ATTRIB_HAS_SEGMENT_FS | ZYDIS_ATTRIB_HAS_SEGMENT_GS);
    case ZYDIS_MNEMONIC_NOP: // the others are reserved for extensions
        return decoded->opcode != 0x90 && decoded->opcode != 0x1F;
    default:
        return decoded->meta.isa_ext == ZYDIS_ISA_EXT_KNC ||
               decoded->meta.isa_ext == ZYDIS_ISA_EXT_KNCE ||
               decoded->meta.isa_ext == ZYDIS_ISA_EXT_KNCV ||
               decoded->meta.isa_ext == ZYDIS_ISA_EXT_TBM;
    }
}

// Not the 80-bit formats, nor the undocumented aliases of the register forms.
static bool is_x87_move(const Instruction *instruction) {
    const ZydisDecodedInstruction *decoded = &instruction->decoded;
    const ZydisDecodedOperand *first = &instruction->operands[0];
    if (first->type == ZYDIS_OPERAND_TYPE_MEMORY)
        return first->size <= 64 && operand_is_modelled(first);
    bool stores =
        decoded->mnemonic == ZYDIS_MNEMONIC_FST || decoded->mnemonic == ZYDIS_MNEMONIC_FSTP;
    return decoded->opcode == (stores ? 0xDD : 0xD9);
}

// In 32-bit mode the code segment is not writable, and addresses can be cut to 16 bits.
static bool has_odd_addresses(const ZydisDecodedInstruction *decoded) {
    return decoded->stack_width == 32 &&
           (decoded->address_width == 16 ||
            (decoded->attributes & ZYDIS_ATTRIB_HAS_SEGMENT_CS &&
             decoded->mnemonic != ZYDIS_MNEMONIC_NOP && decoded->mnemonic != ZYDIS_MNEMONIC_LEA));
}

// Whether W would make an integer operand one of 64 bits. A mask's width does not count.
static bool has_wide_twin(const Instruction *instruction) {
    for (unsigned i = 0; i < instruction->decoded.operand_count_visible; i++)
        if (instruction->operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER &&
            ZydisRegisterGetClass(instruction->operands[i].reg.value) == ZYDIS_REGCLASS_GPR32)
            return true;
    const char *name = instruction_name(instruction);
    return names_include("vmovd vpextrd vpinsrd vcvtsi2s* vcvtusi2s*", name, strlen(name));
}

// Intel's 32-bit mode ignores the bits that ask for a further register or for 64 bits. A Zen 3
// faults on some of them, and Bochs on others. Compilers do not set them.
static bool has_disputed_bits(const Instruction *instruction) {
    const ZydisDecodedInstruction *decoded = &instruction->decoded;
    const ZydisDecodedInstructionRaw *raw = &decoded->raw;
    switch (decoded->stack_width == 32 ? decoded->encoding : ZYDIS_INSTRUCTION_ENCODING_LEGACY) {
    case ZYDIS_INSTRUCTION_ENCODING_VEX:
        return raw->vex.vvvv < 8 || (raw->vex.W && has_wide_twin(instruction));
    case ZYDIS_INSTRUCTION_ENCODING_XOP:
        return raw->xop.vvvv < 8 || !raw->xop.R || !raw->xop.X;
    case ZYDIS_INSTRUCTION_ENCODING_EVEX:
        return raw->evex.vvvv < 8 || !raw->evex.V2 || (raw->evex.W && has_wide_twin(instruction));
    default:
        return false;
    }
}

static bool form_is_modelled(const Instruction *instruction) {
    const ZydisDecodedInstruction *decoded = &instruction->decoded;
    // The string instructions movsd and cmpsd share their names with SSE2's.
    if (decoded->meta.category == ZYDIS_CATEGORY_STRINGOP ||
        decoded->encoding == ZYDIS_INSTRUCTION_ENCODING_MVEX || is_exotic(decoded) ||
        decoded->attributes & ZYDIS_ATTRIB_HAS_LOCK ||
        decoded->avx.rounding.mode != ZYDIS_ROUNDING_MODE_INVALID || has_odd_addresses(decoded) ||
        has_disputed_bits(instruction))
        return false;
    if (decoded->meta.isa_ext == ZYDIS_ISA_EXT_X87)
        return is_x87_move(instruction);
    for (unsigned i = 0; i < decoded->operand_count_visible; i++)
        if (!operand_is_modelled(&instruction->operands[i]) &&
            !(operand_is_canary(&instruction->operands[i]) &&
              instruction->operands[i].size == decoded->stack_width &&
              decoded->meta.isa_ext == ZYDIS_ISA_EXT_BASE))
            return false;
    return true;
}

// With 32-bit addresses, Zydis 4.0 takes the encoding of "no base" for r13d if REX.B is set.
static bool is_misread(const ZydisDecodedInstruction *decoded) {
    return decoded->stack_width == 64 && decoded->address_width == 32 &&
           decoded->attributes & ZYDIS_ATTRIB_HAS_SIB && decoded->raw.modrm.mod == 0 &&
           decoded->raw.sib.base == 5;
}

static void repair_base(Instruction *instruction) {
    for (unsigned i = 0; i < instruction->decoded.operand_count_visible; i++) {
        ZydisDecodedOperand *operand = &instruction->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
            operand->mem.base = ZYDIS_REGISTER_NONE;
            operand->mem.disp.has_displacement = ZYAN_TRUE;
            operand->mem.disp.value = instruction->decoded.raw.disp.value;
        }
    }
}

bool instruction_decode_in(unsigned bits, Instruction *instruction, const uint8_t *bytes,
                           size_t size, uint64_t address, Error *error) {
    ZydisDecoder decoder;
    if (bits == 32)
        ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_COMPAT_32, ZYDIS_STACK_WIDTH_32);
    else
        ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, bytes, size, &instruction->decoded,
                                             instruction->operands)))
        return FAIL(error, ERROR_UNSUPPORTED, "these bytes are no known %s instruction",
                    bits == 32 ? "i386" : "x86-64");
    if (is_misread(&instruction->decoded))
        repair_base(instruction);
    instruction->address = address;
    instruction->definition =
        form_is_modelled(instruction) ? definition_find(instruction->decoded.mnemonic) : NULL;
    return true;
}

const Definition *instruction_fallback(const Instruction *instruction) {
    ZydisMnemonic mnemonic = instruction->decoded.mnemonic;
    if (!instruction->definition ||
        (mnemonic != ZYDIS_MNEMONIC_TZCNT && mnemonic != ZYDIS_MNEMONIC_LZCNT))
        return NULL;
    return definition_find(mnemonic == ZYDIS_MNEMONIC_TZCNT ? ZYDIS_MNEMONIC_BSF
                                                            : ZYDIS_MNEMONIC_BSR);
}

bool instruction_exceeds_isa(const Instruction *instruction, Isa isa, Error *why) {
    Isa required = isa ? isa_required(&instruction->decoded) : 0, missing = required & ~isa;
    if (!missing || instruction_fallback(instruction) ||
        (!instruction->definition && required & ISA_OTHER))
        return false;
    if (why) {
        char name[ISA_NAME_SIZE];
        isa_name(isa, name);
        error_set(why, ERROR_UNSUPPORTED, "%s needs %s, but --isa is %s",
                  instruction_name(instruction),
                  isa_feature_name((IsaFeature)((Isa)1 << (63 - __builtin_clzll(missing)))), name);
    }
    return true;
}

bool instruction_is_mmx(const Instruction *instruction) {
    for (unsigned i = 0; i < instruction->decoded.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
            operand->reg.value >= ZYDIS_REGISTER_MM0 && operand->reg.value <= ZYDIS_REGISTER_MM7)
            return true;
    }
    return false;
}

bool mnemonic_compares_floats(ZydisMnemonic mnemonic) {
    const char *name = ZydisMnemonicGetString(mnemonic);
    name += *name == 'v';
    return names_include("cmpp* cmpss cmpsd cmpsh comi* ucomi* min* max* fpclass* range* fixupimm*",
                         name, strlen(name));
}

void instruction_text(const Instruction *instruction, char text[INSTRUCTION_TEXT_SIZE]) {
    ZydisFormatter formatter;
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_FORCE_SIZE, ZYAN_TRUE);
    if (!ZYAN_SUCCESS(ZydisFormatterFormatInstruction(
            &formatter, &instruction->decoded, instruction->operands,
            instruction->decoded.operand_count_visible, text, INSTRUCTION_TEXT_SIZE,
            ZYDIS_RUNTIME_ADDRESS_NONE, NULL)))
        snprintf(text, INSTRUCTION_TEXT_SIZE, "%s", instruction_name(instruction));
}
