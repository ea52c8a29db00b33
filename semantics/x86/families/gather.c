// Gathers, scatters and the byte-masked stores: accesses that no one vector operand describes.
#include "semantics/x86/machine.h"

// A gather's or scatter's variant is the width of an index.
typedef struct {
    Machine *machine;
    const Instruction *instruction;
    const ZydisDecodedOperand *memory;
    ZydisRegister data, mask;
    unsigned lane_bits, lanes;
} Scattered;

static Scattered scattered(Machine *machine, const Instruction *instruction) {
    Scattered s = {machine, instruction, instruction->operands,
                   .lane_bits = instruction->definition->lane_bits};
    for (unsigned i = 0; i < instruction->decoded.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
            s.memory = operand;
        else if (operand->encoding == ZYDIS_OPERAND_ENCODING_MODRM_REG)
            s.data = operand->reg.value;
        else
            s.mask = operand->reg.value;
    }
    s.lanes = scattered_lanes(instruction);
    return s;
}

unsigned scattered_lanes(const Instruction *instruction) {
    unsigned lane_bits = instruction->definition->lane_bits;
    unsigned index_bits = instruction->definition->variant;
    return instruction->decoded.avx.vector_length /
           (lane_bits > index_bits ? lane_bits : index_bits);
}

static Term is_selected(const Scattered *s, unsigned lane) {
    Terms *terms = s->machine->terms;
    if (ZydisRegisterGetClass(s->mask) == ZYDIS_REGCLASS_MASK)
        return term_bit(terms, machine_get(s->machine, s->mask), lane);
    Vector signs = machine_read(s->machine, s->mask);
    return term_sign(terms, vector_lane(terms, &signs, s->lane_bits, lane));
}

static Access lane_access(const Scattered *s, unsigned lane, Term enabled[8]) {
    Terms *terms = s->machine->terms;
    Vector indices = machine_read(s->machine, s->memory->mem.index);
    Term index = vector_lane(terms, &indices, s->instruction->definition->variant, lane);
    Term selected = is_selected(s, lane);
    for (unsigned i = 0; i < 8; i++)
        enabled[i] = selected;
    return (Access){machine_indexed_address(s->machine, s->instruction, s->memory,
                                            term_sign_extend(terms, index, 64)),
                    s->lane_bits / 8, 1, .enabled = term_is(terms, enabled[0], 1) ? NULL : enabled};
}

static void write_whole(Machine *machine, ZydisRegister name, const Vector *value) {
    if (ZydisRegisterGetClass(name) != ZYDIS_REGCLASS_MASK)
        name = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    machine_write(machine, name, value);
}

// A fault ends the run, so the lanes that were done by then do not matter.
static bool gather(Machine *machine, const Instruction *instruction, Error *error) {
    Scattered s = scattered(machine, instruction);
    Terms *terms = machine->terms;
    Vector zero = vector_zero(terms, VECTOR_MAX_BYTES), result = zero;
    Vector old = machine_read(machine, s.data);
    for (unsigned lane = 0; lane < s.lanes; lane++) {
        Term enabled[8];
        Access access = lane_access(&s, lane, enabled);
        Vector loaded = zero;
        if (!term_is(terms, enabled[0], 0) &&
            !machine->memory.load(machine->memory.context, &access, loaded.byte, error))
            return false;
        vector_set_lane(terms, &result, lane,
                        term_ite(terms, enabled[0], vector_lane(terms, &loaded, s.lane_bits, 0),
                                 vector_lane(terms, &old, s.lane_bits, lane)));
    }
    write_whole(machine, s.data, &result);
    write_whole(machine, s.mask, &zero);
    return true;
}

// Where lanes overlap, the highest wins.
static bool scatter(Machine *machine, const Instruction *instruction, Error *error) {
    Scattered s = scattered(machine, instruction);
    Vector data = machine_read(machine, s.data);
    for (unsigned lane = 0; lane < s.lanes; lane++) {
        Term enabled[8];
        Access access = lane_access(&s, lane, enabled);
        if (!term_is(machine->terms, enabled[0], 0) &&
            !machine->memory.store(machine->memory.context, &access,
                                   data.byte + (size_t)lane * access.size, error))
            return false;
    }
    machine_set(machine, s.mask, term_constant(machine->terms, 64, 0));
    return true;
}

// Whether the bytes that are left out can fault is up to the processor, so they are read in
// dispute.
static bool maskmovdqu(Machine *machine, const Instruction *instruction, Error *error) {
    Terms *terms = machine->terms;
    const Memory *memory = &machine->memory;
    Vector data = machine_read(machine, instruction->operands[0].reg.value);
    Vector signs = machine_read(machine, instruction->operands[1].reg.value);
    Term enabled[16], skipped[16], old[16];
    for (unsigned i = 0; i < data.size; i++) {
        enabled[i] = term_sign(terms, signs.byte[i]);
        skipped[i] = term_not(terms, enabled[i]);
    }
    Term address = machine_address(machine, instruction, &instruction->operands[2]);
    return memory->load(memory->context, &(Access){address, data.size, 1, skipped, skipped}, old,
                        error) &&
           memory->store(memory->context, &(Access){address, data.size, 1, .enabled = enabled},
                         data.byte, error);
}

// clang-format off
#define BY_INDEX(name, function, suffix, ...)                                                      \
    {ONLY(name##D##suffix), .effect = (function), __VA_ARGS__, .variant = 32},                     \
    {ONLY(name##Q##suffix), .effect = (function), __VA_ARGS__, .variant = 64}
// clang-format on

static const Definition rows[] = {
    BY_INDEX(VPGATHER, gather, D, .lane_bits = 32, .flags = ROW_SIGN_MASKED),
    BY_INDEX(VPGATHER, gather, Q, .lane_bits = 64, .flags = ROW_SIGN_MASKED),
    BY_INDEX(VGATHER, gather, PS, SINGLES, .flags = ROW_SIGN_MASKED),
    BY_INDEX(VGATHER, gather, PD, DOUBLES, .flags = ROW_SIGN_MASKED),
    BY_INDEX(VPSCATTER, scatter, D, .lane_bits = 32),
    BY_INDEX(VPSCATTER, scatter, Q, .lane_bits = 64),
    BY_INDEX(VSCATTER, scatter, PS, SINGLES),
    BY_INDEX(VSCATTER, scatter, PD, DOUBLES),
    {SSE(MASKMOVDQU), .effect = maskmovdqu, .lane_bits = 8},
    {ONLY(MASKMOVQ), .effect = maskmovdqu, .lane_bits = 8},
};

FAMILY(gather_family, "gather and scatter", rows);
