// Turns steps and moves with their operands into Zydis requests.
#include "solver/codegen/encode.h"

#include "semantics/program/step.h"
#include "semantics/x86/draft.h"
#include "semantics/x86/machine.h"

#include <string.h>

#define M(name) ZYDIS_MNEMONIC_##name

Operand operand_register(ZydisRegister name) {
    return (Operand){{.type = ZYDIS_OPERAND_TYPE_REGISTER, .reg.value = name}, NO_CONSTANT};
}

Operand operand_vector(unsigned number, unsigned width) {
    if (width == GENERAL_WIDTH)
        return operand_register(ZYDIS_REGISTER_EAX + number % GENERAL_REGISTERS);
    ZydisRegister first = width > 32   ? ZYDIS_REGISTER_ZMM0
                          : width > 16 ? ZYDIS_REGISTER_YMM0
                                       : ZYDIS_REGISTER_XMM0;
    return operand_register(first + number);
}

Operand operand_general(ZydisRegister name, unsigned bytes) {
    unsigned number = name - ZYDIS_REGISTER_RAX;
    if (bytes == 1)
        return operand_register(number < 4 ? ZYDIS_REGISTER_AL + number
                                           : ZYDIS_REGISTER_SPL + (number - 4));
    return operand_register(bytes == 2   ? ZYDIS_REGISTER_AX + number
                            : bytes == 4 ? ZYDIS_REGISTER_EAX + number
                                         : name);
}

Operand operand_memory(ZydisRegister base, int displacement, unsigned size) {
    return (Operand){{.type = ZYDIS_OPERAND_TYPE_MEMORY,
                      .mem = {.base = base, .displacement = displacement, .size = (ZyanU16)size}},
                     NO_CONSTANT};
}

Operand operand_immediate(int64_t value) {
    return (Operand){{.type = ZYDIS_OPERAND_TYPE_IMMEDIATE, .imm.s = value}, NO_CONSTANT};
}

static void run_out_of_memory(Encoder *encoder) {
    error_set(&encoder->error, ERROR_SYSTEM, "out of memory");
}

Operand operand_constant(Encoder *encoder, int step, unsigned offset, unsigned size,
                         unsigned lane_bits) {
    Routine *routine = encoder->routine;
    Operand operand = operand_memory(
        routine->target.bits == 32 ? ZYDIS_REGISTER_NONE : ZYDIS_REGISTER_RIP, (int)offset, size);
    size_t index = 0;
    while (index < routine->pool.count && routine->pool.items[index].step != step)
        index++;
    if (index == routine->pool.count) {
        const Step *value = &routine->program.steps.items[step];
        PoolConstant fresh = {.size = 1, .lane_bits = lane_bits, .step = step};
        if (value->kind == STEP_ONES)
            memset(fresh.bytes, 0xFF, value->width);
        else if (value->kind == STEP_WRITE_MASK)
            memcpy(fresh.bytes, &value->value, sizeof value->value);
        else
            memcpy(fresh.bytes, value->bytes, value->width);
        if (!ARRAY_PUSH(&routine->pool, fresh)) {
            run_out_of_memory(encoder);
            return operand;
        }
    }
    PoolConstant *constant = &routine->pool.items[index];
    while (constant->size < offset + size)
        constant->size *= 2;
    constant->lane_bits = MINIMUM(constant->lane_bits, 8 * constant->size);
    operand.constant = (int)index;
    return operand;
}

// EVEX forms that had to take a new name, to say the grain of their write mask.
static ZydisMnemonic evex_mnemonic(ZydisMnemonic mnemonic) {
    static const ZydisMnemonic renamed[][2] = {
        {M(VMOVDQA), M(VMOVDQA64)},
        {M(VMOVDQU), M(VMOVDQU64)},
        {M(VPAND), M(VPANDD)},
        {M(VPANDN), M(VPANDND)},
        {M(VPOR), M(VPORD)},
        {M(VPXOR), M(VPXORD)},
        {M(VINSERTF128), M(VINSERTF32X4)},
        {M(VINSERTI128), M(VINSERTI32X4)},
        {M(VEXTRACTF128), M(VEXTRACTF32X4)},
        {M(VEXTRACTI128), M(VEXTRACTI32X4)},
    };
    for (size_t i = 0; i < LENGTH(renamed); i++)
        if (renamed[i][0] == mnemonic)
            return renamed[i][1];
    return mnemonic;
}

static bool encode_within(const Draft *draft, bool evex, Isa isa, RoutineLine *line) {
    return draft_encode(draft, evex, &line->instruction, line->bytes) &&
           isa_includes(isa, isa_required(&line->instruction.decoded));
}

// Picks the shortest encoding, as an assembler would.
static bool encode_draft(Draft *draft, Isa isa, RoutineLine *line) {
    if (encode_within(draft, false, isa, line))
        return true;
    if (!draft->mask && !draft->repeats)
        draft->mnemonic = evex_mnemonic(draft->mnemonic);
    return encode_within(draft, true, isa, line);
}

// One of `operands`, from which the draft was made, may name a constant.
static void append(Encoder *encoder, Draft *draft, const Operand *operands, unsigned count) {
    if (encoder->error.kind != ERROR_NONE)
        return;
    RoutineLine line = {.step = encoder->step, .constant = NO_CONSTANT, .store = encoder->store};
    for (unsigned i = 0; i < count; i++)
        if (operands[i].constant != NO_CONSTANT)
            line.constant = operands[i].constant;
    draft->is_32_bit = encoder->routine->target.bits == 32;
    if (!encode_draft(draft, encoder->routine->program.isa, &line))
        error_set(&encoder->error, ERROR_INTERNAL, "the level has no such form of %s",
                  ZydisMnemonicGetString(draft->mnemonic));
    else if (!ARRAY_PUSH(&encoder->routine->lines, line))
        run_out_of_memory(encoder);
}

void encode_plain(Encoder *encoder, ZydisMnemonic mnemonic, unsigned count,
                  const Operand *operands) {
    Draft draft = {.mnemonic = mnemonic, .count = count};
    for (unsigned i = 0; i < count; i++)
        draft.operands[i] = operands[i].operand;
    append(encoder, &draft, operands, count);
}

static bool uses_integer_forms(const Program *program) {
    return type_domain(program->type) == DOMAIN_INTEGER && program->isa & ISA_SSE2;
}

void encode_move(Encoder *encoder, Operand to, Operand from, bool aligned) {
    static const ZydisMnemonic moves[2][2][2] = {
        {{M(MOVUPS), M(MOVAPS)}, {M(MOVDQU), M(MOVDQA)}},
        {{M(VMOVUPS), M(VMOVAPS)}, {M(VMOVDQU), M(VMOVDQA)}},
    };
    const Program *program = &encoder->routine->program;
    bool has_vex = program->isa & ISA_AVX;
    encode_plain(encoder, moves[has_vex][uses_integer_forms(program)][aligned], 2,
                 (Operand[]){to, from});
}

void encode_store(Encoder *encoder, const Store *store, Operand to, unsigned number) {
    ZydisMnemonic mnemonic = store_mnemonic(&encoder->routine->program, store);
    bool is_general = mnemonic == M(MOV);
    bool has_index = store->width != 8 && !is_general && (store->from || store->width < 4);
    Operand from = is_general ? operand_general(ZYDIS_REGISTER_RAX + number, store->width)
                              : operand_vector(number, MAXIMUM(store->from + store->width, 16));
    encoder->step = store->step;
    encoder->store = store;
    encode_plain(encoder, mnemonic, 2 + has_index,
                 (Operand[]){to, from, operand_immediate(store->from / store->width)});
    encoder->store = NULL;
}

bool store_reaches_high_registers(const Store *store, Isa isa) {
    return store->from + store->width > 32 ||
           (store->width >= 16 ? isa & ISA_AVX512VL
                               : isa_includes(isa, ISA_AVX512BW | ISA_AVX512DQ));
}

unsigned mask_bytes(uint64_t mask) {
    return mask >> 32 ? 8 : mask >> 16 ? 4 : 2;
}

void encode_mask_move(Encoder *encoder, Operand to, Operand from, uint64_t mask) {
    static const ZydisMnemonic moves[] = {[2] = M(KMOVW), [4] = M(KMOVD), [8] = M(KMOVQ)};
    encode_plain(encoder, moves[mask_bytes(mask)], 2, (Operand[]){to, from});
}

void encode_write_mask(Encoder *encoder, int step, unsigned number, int general) {
    uint64_t mask = encoder->routine->program.steps.items[step].value;
    unsigned size = mask_bytes(mask);
    Operand from;
    if (general == NO_REGISTER || (size == 8 && encoder->routine->target.bits == 32)) {
        from = operand_constant(encoder, step, 0, size, 8 * size);
    } else {
        from = operand_general(ZYDIS_REGISTER_RAX + general, MAXIMUM(size, 4));
        ENCODE(encoder, MOV, from, operand_immediate(size == 8 ? (int64_t)mask : (int32_t)mask));
    }
    encode_mask_move(encoder, operand_register(ZYDIS_REGISTER_K0 + number), from, mask);
}

static void encode_zero(Encoder *encoder, unsigned number) {
    const Program *program = &encoder->routine->program;
    bool is_high = number >= LOW_REGISTERS;
    bool is_integer = uses_integer_forms(program) || is_high;
    Operand self = operand_vector(number, is_high && !(program->isa & ISA_AVX512VL) ? 64 : 16);
    Operand operands[] = {self, self, self};
    if (program->isa & ISA_AVX)
        encode_plain(encoder, is_integer ? M(VPXOR) : M(VXORPS), 3, operands);
    else
        encode_plain(encoder, is_integer ? M(PXOR) : M(XORPS), 2, operands);
}

void encode_made_mask(Encoder *encoder, const Step *step, unsigned number, int source) {
    Operand made = operand_register(ZYDIS_REGISTER_K0 + number);
    if (step->has_immediate) {
        encode_plain(encoder, step->mnemonic, 3,
                     (Operand[]){made, operand_register(ZYDIS_REGISTER_K0 + source),
                                 operand_immediate(step->immediate)});
        return;
    }
    // kxnor reads k0, which nothing here writes and so nothing waits for.
    Operand from = step->source_count ? operand_vector((unsigned)source, step->source[0].width)
                                      : operand_register(ZYDIS_REGISTER_K0);
    encode_plain(encoder, step->mnemonic, 1 + definition_find(step->mnemonic)->inputs,
                 (Operand[]){made, from, from});
}

// False where the level has no integer compare of that width.
static bool encode_ones(Encoder *encoder, unsigned number, unsigned width) {
    Isa isa = encoder->routine->program.isa;
    Operand self = operand_vector(number, width);
    if (width == 64 || number >= LOW_REGISTERS)
        ENCODE(encoder, VPTERNLOGD, self, self, self, operand_immediate(0xFF));
    else if (isa & (width == 32 ? ISA_AVX2 : ISA_AVX))
        ENCODE(encoder, VPCMPEQD, self, self, self);
    else if (width == 16 && isa & ISA_SSE2)
        ENCODE(encoder, PCMPEQD, self, self);
    else
        return false;
    return true;
}

// The grain of the first instruction that reads a constant.
static unsigned reader_lane_bits(const Program *program, int constant) {
    for (size_t i = 0; i < program->steps.count; i++) {
        const Step *step = &program->steps.items[i];
        for (unsigned k = 0; k < step->source_count; k++)
            if (step->source[k].step == constant)
                return step_control_bits(program, step);
    }
    return program->type.lane_bits;
}

void encode_value(Encoder *encoder, int step, unsigned number) {
    const Program *program = &encoder->routine->program;
    const Step *value = &program->steps.items[step];
    unsigned width = MAXIMUM(value->width, 16);
    if (value->kind == STEP_ZERO)
        encode_zero(encoder, number);
    else if (value->kind != STEP_ONES || !encode_ones(encoder, number, width))
        encode_move(encoder, operand_vector(number, width),
                    operand_constant(encoder, step, 0, width, reader_lane_bits(program, step)),
                    true);
}

static Draft draft_step(const Step *step, unsigned destination, const Operand *sources,
                        unsigned mask) {
    Draft draft = {.mnemonic = step->mnemonic, .mask = mask, .zeroes = step_zeroes(step)};
    draft.operands[draft.count++] = operand_vector(destination, step->width).operand;
    unsigned first, end = step_spelled_sources(step, &first);
    for (unsigned i = first; i < end; i++) {
        draft.operands[draft.count++] = sources[i].operand;
        if (step->source[i].broadcast)
            draft.repeats = step->width / step->source[i].width;
    }
    uint8_t immediates[2];
    for (unsigned i = 0, count = step_immediates(step, immediates); i < count; i++)
        draft_immediate(&draft, immediates[i]);
    return draft;
}

void encode_step(Encoder *encoder, const Step *step, unsigned destination, const Operand *sources,
                 unsigned mask) {
    Draft draft = draft_step(step, destination, sources, mask);
    append(encoder, &draft, sources, step->source_count);
}

bool step_reaches_high_registers(const Step *step, Isa isa) {
    Operand sources[STEP_MAX_SOURCES];
    for (unsigned i = 0; i < step->source_count; i++)
        sources[i] = step->source[i].in_memory
                         ? operand_memory(ZYDIS_REGISTER_RDI, 0, step->source[i].width)
                         : operand_vector(LOW_REGISTERS, step->source[i].width);
    Draft draft = draft_step(step, LOW_REGISTERS, sources, step->write_mask != NO_STEP);
    RoutineLine line;
    return encode_draft(&draft, isa, &line) &&
           line.instruction.decoded.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX;
}
