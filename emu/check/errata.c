// The inputs on which an oracle is no judge of the model. docs/internals/oracles.md has the source
// for each entry.
#include "emu/check/errata.h"

#include "support/text.h"

#include <string.h>

typedef struct {
    const Instruction *instruction;
    const ZydisDecodedInstruction *decoded;
    const FormTrial *trial;
    uint64_t address;
    const ZydisDecodedOperand *memory; // or NULL
    const ZydisDecodedOperand *last;   // the last operand that is no immediate
    unsigned vector_bytes;
    uint64_t mask; // all ones without a write mask
} SuspectCase;

// Zero for memory outside the trial's window.
static uint64_t lane_of(const SuspectCase *c, const ZydisDecodedOperand *operand, unsigned size,
                        unsigned lane) {
    uint64_t value = 0;
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
        const uint8_t *bytes = c->trial->registers.vector[ZydisRegisterGetId(operand->reg.value)];
        memcpy(&value, bytes + (size_t)lane * size, size);
        return value;
    }
    uint64_t offset = c->address - c->trial->window + lane * size % (operand->size / 8U);
    if (offset <= WINDOW_BYTES - size)
        memcpy(&value, c->trial->memory + offset, size);
    return value;
}

// Whether the last source has a lane whose bits under `relevant` are `pattern`.
static bool has_lane(const SuspectCase *c, unsigned size, uint64_t relevant, uint64_t pattern) {
    for (unsigned i = 0; i < c->vector_bytes / size; i++)
        if ((lane_of(c, c->last, size, i) & relevant) == pattern)
            return true;
    return false;
}

static bool is_masked(const SuspectCase *c) {
    return has_write_mask(c->decoded);
}

static bool reaches_guard(const SuspectCase *c, unsigned size) {
    return c->memory && c->address - TRIAL_DATA_PAGE > PAGE_BYTES - size;
}

static uint8_t immediate(const SuspectCase *c) {
    return (uint8_t)c->decoded->raw.imm[0].value.u;
}

static bool extends_a_general_register(const SuspectCase *c) {
    if (c->decoded->encoding != ZYDIS_INSTRUCTION_ENCODING_EVEX || c->decoded->raw.evex.X)
        return false;
    for (unsigned i = 0; i < c->decoded->operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &c->instruction->operands[i];
        if (operand->encoding == ZYDIS_OPERAND_ENCODING_MODRM_RM && operand != c->memory &&
            operand->reg.value <= ZYDIS_REGISTER_R15)
            return true;
    }
    return false;
}

static bool has_high_vector_index(const SuspectCase *c) {
    return c->memory && ZydisRegisterGetId(c->memory->mem.index) >= 16;
}

static bool sets_evex_w(const SuspectCase *c) {
    return c->decoded->encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX && c->decoded->raw.evex.W;
}

static bool has_scaled_displacement(const SuspectCase *c) {
    return c->decoded->encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX &&
           c->decoded->raw.disp.size == 8 && c->decoded->raw.disp.value != 0;
}

// The write mask, without the bits past the last lane.
static uint64_t selected(const SuspectCase *c) {
    return c->mask & low_bits(8 * c->vector_bytes / c->instruction->definition->lane_bits);
}

static bool masks_memory(const SuspectCase *c) {
    unsigned lanes = 8 * c->vector_bytes / c->instruction->definition->lane_bits;
    return c->memory && selected(c) != low_bits(lanes);
}

static bool masks_at_guard(const SuspectCase *c) {
    return masks_memory(c) && reaches_guard(c, c->memory->size / 8);
}

static bool widens_near_guard(const SuspectCase *c) {
    return is_masked(c) && reaches_guard(c, c->vector_bytes) && c->memory == c->last &&
           c->memory->size / 8 < c->vector_bytes &&
           c->instruction->definition->lane_bits > c->memory->element_size;
}

static bool shifts_memory_at_guard(const SuspectCase *c) {
    return masks_at_guard(c) && c->decoded->raw.imm[0].size;
}

static bool duplicates_near_guard(const SuspectCase *c) {
    return c->vector_bytes == 16 && reaches_guard(c, 16) && !reaches_guard(c, 8);
}

static bool is_misaligned_under_empty_mask(const SuspectCase *c) {
    return c->memory && c->address % c->vector_bytes != 0 && selected(c) == 0;
}

static bool expands_memory_over_gaps(const SuspectCase *c) {
    return c->memory && (selected(c) & (selected(c) + 1)) != 0;
}

static bool masks_64_bytes_from_memory(const SuspectCase *c) {
    return c->vector_bytes == 64 && c->memory && is_masked(c) && c->mask != 0;
}

static bool masks_some_bytes(const SuspectCase *c) {
    uint64_t all = low_bits(c->vector_bytes);
    return (c->mask & all) != 0 && (c->mask & all) != all;
}

static bool has_full_512_bit_mask(const SuspectCase *c) {
    return c->vector_bytes == 64 &&
           selected(c) == low_bits(512 / c->instruction->definition->lane_bits);
}

static bool is_narrow(const SuspectCase *c) {
    return c->vector_bytes < 64;
}

static bool is_512_bit(const SuspectCase *c) {
    return !is_narrow(c);
}

static bool shifts_by_15(const SuspectCase *c) {
    return immediate(c) == 15;
}

static bool shifts_by_64(const SuspectCase *c) {
    return (c->decoded->raw.imm[0].size ? immediate(c) : lane_of(c, c->last, 8, 0)) == 64;
}

static bool shifts_a_lane_by_64(const SuspectCase *c) {
    return has_lane(c, 8, UINT64_MAX, 64);
}

static bool stores_at_guard(const SuspectCase *c) {
    return c->address - TRIAL_DATA_PAGE > PAGE_BYTES - c->instruction->operands[0].size / 8U;
}

static bool always(const SuspectCase *c) {
    (void)c;
    return true;
}

static bool has_equal_or_zero_lanes(const SuspectCase *c) {
    if (c->memory && reaches_guard(c, c->memory->size / 8))
        return false;
    unsigned size = c->instruction->definition->lane_bits / 8;
    for (unsigned i = 0; i < c->vector_bytes / size; i++)
        for (unsigned j = 0; j < i; j++)
            if (lane_of(c, c->last, size, i) == lane_of(c, c->last, size, j))
                return true;
    return has_lane(c, size, UINT64_MAX, 0);
}

static bool has_negative_word_count(const SuspectCase *c) {
    return has_lane(c, 2, 0x80, 0x80);
}

static bool selects_an_eighth_bit(const SuspectCase *c) {
    for (unsigned i = 0; i < c->vector_bytes / 8; i++)
        if (c->mask >> (8 * i + 7) &
            lane_of(c, c->last - 1, 8, i) >> (lane_of(c, c->last, 8, i) >> 56 & 63) & 1)
            return true;
    return false;
}

static bool has_two_sources(const SuspectCase *c) {
    const ZydisDecodedOperand *operands = c->instruction->operands;
    return &operands[2] == c->memory || operands[1].reg.value != operands[2].reg.value;
}

static bool is_just_past_a_tie_32(const SuspectCase *c) {
    return has_lane(c, 4, 0x800000FF, 0x80000081);
}

static bool is_just_past_a_tie_64(const SuspectCase *c) {
    unsigned dropped = c->instruction->definition->lane_bits == 64 ? 11 : 40;
    const uint64_t top = (uint64_t)1 << 63;
    return has_lane(c, 8, top | low_bits(dropped), top | (uint64_t)1 << (dropped - 1) | 1);
}

static bool has_half_tie_or_denormal(const SuspectCase *c) {
    for (uint64_t exponent = 127 - 25; exponent < 127 - 14; exponent++)
        if (has_lane(c, 4, 0x7F800000, exponent << 23))
            return true;
    return has_lane(c, 4, 0x3FFF, 0x1000);
}

static bool has_double_at_unsigned_limit(const SuspectCase *c) {
    return has_lane(c, 8, 0xFFF0000000000000, 0xBFE0000000000000) ||
           has_lane(c, 8, 0xFFF0000000000000, 0x43E0000000000000);
}

typedef struct {
    const char *names[4]; // each covers the mnemonics that start with it
    bool (*applies)(const SuspectCase *c);
} Erratum;

// What Bochs 2.7 does that the model does not.
static const Erratum BOCHS[] = {
    // Decoding.
    {{""}, extends_a_general_register},                // takes EVEX.X for register 16 and up
    {{"vpacksswb", "vextractps"}, sets_evex_w},        // faults, though W is ignored
    {{"vpextrw", "vpinsrb"}, has_scaled_displacement}, // has the wrong scale
    {{"vgather", "vpgather", "vscatter", "vpscatter"}, has_high_vector_index}, // ignores EVEX.V'

    // Faults.
    {{"vpmovsx", "vpmovzx", "vpshufbitqmb"}, masks_at_guard}, // does not suppress them
    {{"vexpand", "vpexpandd", "vpexpandq"}, masks_at_guard},
    {{"vcvt"}, widens_near_guard},  // reads a whole vector, whatever the mask
    {{"vextract"}, masks_at_guard}, // suppresses them
    {{"vpsllw", "vpsrlw", "vpsraw"}, shifts_memory_at_guard},
    {{"vmovddup"}, duplicates_near_guard},                   // reads 16 bytes for 8
    {{"vmovap", "vmovdqa"}, is_misaligned_under_empty_mask}, // faults, as the manual says

    // Write masks.
    {{"vdbpsadbw"}, masks_memory}, // masks the source as well
    {{"vpexpandb", "vpexpandw"}, expands_memory_over_gaps},
    {{"vpbroadcastb"}, masks_64_bytes_from_memory},           // takes the mask for empty
    {{"vpcompressb", "vpcompressw"}, has_full_512_bit_mask},  // gives zeros
    {{"vpmultishiftqb", "vgf2p8affineqb"}, masks_some_bytes}, // masks by wider lanes

    // Values.
    {{"vpbroadcastm"}, is_narrow},              // keeps the upper bits
    {{"vgatherqps", "vpgatherqd"}, is_512_bit}, // keeps the upper half
    {{"kshiftlw", "kshiftrw"}, shifts_by_15},   // gives 0
    {{"psrlq", "vpsrlq"}, shifts_by_64},        // shifts by 0
    {{"vpsravq"}, shifts_a_lane_by_64},
    {{"vpconflict"}, has_equal_or_zero_lanes}, // skips neighbours, and compares with its results
    {{"vpsha"}, always},                       // faults as an invalid instruction
    {{"vpshlw"}, has_negative_word_count},     // shifts left
    {{"vpshufbitqmb"}, selects_an_eighth_bit}, // gives 0 for it
    {{"vpperm", "vpermil2"}, has_two_sources}, // swaps them
    {{"vcvtudq2ps"}, is_just_past_a_tie_32},   // rounds as for the tie
    {{"vcvtuqq2p"}, is_just_past_a_tie_64},
    {{"vcvtps2ph"}, has_half_tie_or_denormal},                      // rounds them wrongly
    {{"vcvttpd2uqq", "vcvttsd2usi"}, has_double_at_unsigned_limit}, // overflows early
};

// Faults on which Intel's own descriptions differ or are silent. No proof relies on their absence,
// so a processor may go either way.
static const Erratum OPEN[] = {
    {{"vpsllw", "vpsrlw", "vpsraw"}, shifts_memory_at_guard},
    {{"vdbpsadbw", "vgf2p8affineqb", "vbroadcastf", "vbroadcasti"}, masks_at_guard},
    {{"vmovap", "vmovdqa"}, is_misaligned_under_empty_mask},
    {{"maskmov", "vmaskmovdqu"}, stores_at_guard},
};

static bool covers(const Erratum *erratum, const char *name) {
    for (size_t i = 0; i < LENGTH(erratum->names) && erratum->names[i]; i++)
        if (starts_with(name, erratum->names[i]))
            return true;
    return false;
}

static bool any_applies(const Erratum *errata, size_t count, const Instruction *instruction,
                        const FormTrial *trial, uint64_t address) {
    const ZydisDecodedInstruction *decoded = &instruction->decoded;
    SuspectCase c = {instruction,
                     decoded,
                     trial,
                     address,
                     .vector_bytes = MAXIMUM(decoded->avx.vector_length / 8, 16),
                     .mask = UINT64_MAX};
    if (is_masked(&c))
        c.mask = trial->registers.mask[decoded->avx.mask.reg - ZYDIS_REGISTER_K0];
    for (unsigned i = 0; i < decoded->operand_count_visible; i++) {
        if (instruction->operands[i].type != ZYDIS_OPERAND_TYPE_IMMEDIATE)
            c.last = &instruction->operands[i];
        if (instruction->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY)
            c.memory = &instruction->operands[i];
    }
    const char *name = instruction_name(instruction);
    for (size_t i = 0; i < count && c.last; i++)
        if (covers(&errata[i], name) && errata[i].applies(&c))
            return true;
    return false;
}

bool bochs_errs(const Instruction *instruction, const FormTrial *trial, uint64_t address) {
    return any_applies(BOCHS, LENGTH(BOCHS), instruction, trial, address);
}

bool fault_is_open(const Instruction *instruction, const FormTrial *trial, uint64_t address) {
    return any_applies(OPEN, LENGTH(OPEN), instruction, trial, address);
}

// These faults touch every input, but another encoding undoes them.
void bochs_compensate(const Instruction *instruction, uint8_t *code) {
    const ZydisDecodedInstruction *decoded = &instruction->decoded;
    // The product comes out inverted.
    if (decoded->mnemonic == ZYDIS_MNEMONIC_GF2P8AFFINEQB ||
        decoded->mnemonic == ZYDIS_MNEMONIC_VGF2P8AFFINEQB)
        code[decoded->raw.imm[0].offset] ^= 0xFF;
    if (!(isa_required(decoded) & (ISA_XOP | ISA_FMA4)))
        return;
    // Where W orders two of AMD's operands, it is read the wrong way round.
    uint8_t *w = &code[decoded->raw.prefix_count + 2];
    *w ^= 0x80;
    Instruction flipped;
    Error ignored;
    if (!instruction_decode_in(decoded->stack_width, &flipped, code, decoded->length, 0,
                               &ignored) ||
        flipped.decoded.mnemonic != decoded->mnemonic)
        *w ^= 0x80;
}
