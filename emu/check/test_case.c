// Makes the trials of a form.
//
// The first trials have well-placed memory, and take each 8-bit immediate in turn. Forms with
// memory then get trials that are misaligned or reach into a guard page.
#include "emu/check/test_case.h"

#include "emu/check/edge_values.h"

#include <assert.h>
#include <math.h>
#include <string.h>

static_assert(offsetof(FormTrial, window) == AT_WINDOW && offsetof(FormTrial, stop) == AT_STOP,
              "layout.h");
static_assert(offsetof(FormTrial, code) == AT_CODE && offsetof(FormTrial, bits) == AT_BITS,
              "layout.h");
static_assert(offsetof(FormTrial, x87) == TRIAL_BYTES, "layout.h");

enum { PLAIN_TRIALS = 96, IMMEDIATE_TRIALS = 256, FAULT_TRIALS = 64 };
enum { ATTEMPTS = 2000, REDRAWS = 20 };

static const uint8_t UD2[] = {0x0F, 0x0B};

typedef struct {
    const Form *form;
    Random random;
    Opcode *free_bits; // for each opcode, the bits that can change without changing the form
    Instruction instruction;
    FormTrial *trial;
    uint64_t address; // of its memory operand
    TrialFilter *avoid;
    bool seeks_fault;
} Maker;

// Where an operand lies, and which of its elements are outside the guard page.
typedef struct {
    uint64_t address, reachable;
} OperandPlacement;

bool trial_is_empty(const FormTrial *trial) {
    return memcmp(trial->code, UD2, sizeof UD2) == 0;
}

static size_t plain_count(const Form *form) {
    return form->has_immediate ? IMMEDIATE_TRIALS : PLAIN_TRIALS;
}

size_t trials_count(const Form *form) {
    return plain_count(form) + (form->has_memory ? FAULT_TRIALS : 0);
}

static Opcode find_free_bits(const Form *form, Opcode opcode) {
    Opcode free_bits = {.head = opcode.head};
    Instruction instruction;
    for (unsigned i = 0; i < opcode.head; i++)
        for (unsigned bit = 1; bit <= UINT8_MAX; bit <<= 1) {
            opcode.bytes[i] ^= bit;
            if (form_decode(form, opcode.bytes, TRIAL_CODE_PAGE, &instruction))
                free_bits.bytes[i] |= bit;
            opcode.bytes[i] ^= bit;
        }
    return free_bits;
}

static bool decode(Maker *maker) {
    return form_decode(maker->form, maker->trial->code, TRIAL_CODE_PAGE, &maker->instruction);
}

// An opcode names register 0 throughout, so changing few of its bits gives aliased operands.
static bool choose_code(Maker *maker) {
    static const uint8_t PREFIXES[] = {0x67, 0x67, 0x67, 0x2E, 0x3E, 0x64, 0x65, 0xF0};
    Random *random = &maker->random;
    size_t choice = random_below(random, maker->form->opcodes.count);
    const Opcode *opcode = &maker->form->opcodes.items[choice];
    uint8_t *code = maker->trial->code;
    if (one_in(random, 8))
        *code++ = PREFIXES[random_below(random, LENGTH(PREFIXES))];
    bool aliased = one_in(random, 4);
    for (unsigned i = 0; i < sizeof opcode->bytes; i++) {
        uint64_t noise = random_next(random);
        if (aliased)
            noise &= noise >> 8 & noise >> 16;
        if (i < opcode->head)
            noise &= maker->free_bits[choice].bytes[i];
        code[i] = (uint8_t)(opcode->bytes[i] ^ noise);
    }
    return decode(maker);
}

static bool choose_immediates(Maker *maker, size_t index) {
    const ZydisDecodedInstructionRaw *raw = &maker->instruction.decoded.raw;
    for (unsigned i = 0; i < LENGTH(raw->imm) && raw->imm[i].size; i++) {
        EdgeKind kind = (EdgeKind)random_below(&maker->random, VALUES_FLOAT_EDGES);
        uint64_t value = edge_lane(&maker->random, kind, raw->imm[i].size);
        if (i == 0 && raw->imm[i].size == 8 && index < IMMEDIATE_TRIALS)
            value = index;
        memcpy(maker->trial->code + raw->imm[i].offset, &value, raw->imm[i].size / 8);
    }
    return !raw->imm[0].size || decode(maker);
}

static unsigned element_bytes(const ZydisDecodedOperand *operand) {
    unsigned bits = operand->element_size;
    return bits == 16 || bits == 32 || bits == 64 ? bits / 8 : 1;
}

static OperandPlacement choose_placement(Maker *maker, const ZydisDecodedOperand *operand) {
    Random *random = &maker->random;
    uint64_t window = maker->trial->window, size = MINIMUM(operand->size / 8U, VECTOR_MAX_BYTES);
    bool guard_is_below = window == TRIAL_DATA_PAGE;
    uint64_t at_guard = guard_is_below ? window : window + WINDOW_BYTES - size;
    if (!maker->seeks_fault)
        return (OperandPlacement){one_in(random, 2) ? at_guard : window + VECTOR_MAX_BYTES,
                                  UINT64_MAX};
    if (one_in(random, 4))
        return (OperandPlacement){window + (1U << random_below(random, 6)), UINT64_MAX};
    unsigned element = element_bytes(operand), count = MAXIMUM((unsigned)size / element, 1);
    unsigned lost = 1 + (unsigned)random_below(random, one_in(random, 2) ? 1 : count);
    unsigned overlap = lost * element - (one_in(random, 4) ? element - 1 : 0);
    if (guard_is_below)
        return (OperandPlacement){at_guard - overlap, ~low_bits(lost)};
    return (OperandPlacement){at_guard + overlap, low_bits(count - lost)};
}

// Masks that just avoid the guard page, or just touch it, show which lanes are accessed.
static uint64_t choose_mask(Maker *maker, uint64_t reachable) {
    Random *random = &maker->random;
    uint64_t mask = edge_mask(random);
    if (!maker->seeks_fault)
        return mask;
    const uint64_t masks[] = {0, mask, mask & reachable, reachable,
                              reachable << 1 | reachable >> 1 | reachable};
    return masks[random_below(random, LENGTH(masks))];
}

static void choose_value(Maker *maker, EdgeKind theme, const ZydisDecodedOperand *operand,
                         uint8_t bytes[VECTOR_MAX_BYTES]) {
    Random *random = &maker->random;
    unsigned lane_bits = 8 * element_bytes(operand);
    if (one_in(random, 4))
        lane_bits = 8U << random_below(random, 4);
    else if (one_in(random, 3) && maker->form->definition->lane_bits % 8 == 0)
        lane_bits = MINIMUM(MAXIMUM(maker->form->definition->lane_bits, 8), 64);
    EdgeKind kind = one_in(random, 3) ? (EdgeKind)random_below(random, VALUE_KINDS) : theme;
    uint8_t previous[VECTOR_MAX_BYTES];
    memcpy(previous, bytes, sizeof previous);
    edge_vector(random, kind, lane_bits, bytes);
    if (!one_in(random, 6))
        return;
    // Comparisons need lanes that equal the previous operand's.
    for (unsigned i = 0; i < VECTOR_MAX_BYTES; i += lane_bits / 8)
        if (one_in(random, 2))
            memcpy(bytes + i, previous + i, lane_bits / 8);
}

static void set_signs(uint8_t bytes[VECTOR_MAX_BYTES], unsigned lane_bytes, uint64_t signs) {
    for (unsigned last = lane_bytes - 1; last < VECTOR_MAX_BYTES; last += lane_bytes, signs >>= 1)
        bytes[last] = (uint8_t)((bytes[last] & 0x7F) | signs << 7);
}

static void choose_operands(Maker *maker, const OperandPlacement *placements) {
    const Instruction *instruction = &maker->instruction;
    FormTrial *trial = maker->trial;
    uint64_t reachable = UINT64_MAX;
    for (unsigned i = 0; i < instruction->decoded.operand_count; i++)
        if (operand_is_access(&instruction->operands[i]))
            reachable &= placements[i].reachable;
    EdgeKind theme = (EdgeKind)random_below(&maker->random, VALUE_KINDS);
    uint8_t value[VECTOR_MAX_BYTES] = {0};
    for (unsigned i = 0; i < instruction->decoded.operand_count; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (operand_is_access(operand)) {
            choose_value(maker, theme, operand, value);
            uint64_t offset = placements[i].address - trial->window;
            if (offset < WINDOW_BYTES)
                memcpy(trial->memory + offset, value, MINIMUM(sizeof value, WINDOW_BYTES - offset));
            continue;
        }
        unsigned size;
        uint8_t *bytes = operand->type == ZYDIS_OPERAND_TYPE_REGISTER
                             ? registers_find(&trial->registers, operand->reg.value, &size)
                             : NULL;
        if (!bytes)
            continue;
        if (ZydisRegisterGetClass(operand->reg.value) == ZYDIS_REGCLASS_MASK) {
            uint64_t mask = choose_mask(maker, reachable);
            memcpy(bytes, &mask, sizeof mask);
            continue;
        }
        choose_value(maker, theme, operand, value);
        if (maker->seeks_fault && maker->form->definition->flags & ROW_SIGN_MASKED)
            set_signs(value, maker->form->definition->lane_bits / 8, choose_mask(maker, reachable));
        // What lies above the operand is uniform, so that it shows whether it is kept.
        if (size > 1)
            random_fill(&maker->random, bytes, size > 8 ? VECTOR_MAX_BYTES : 8);
        memcpy(bytes, value, size);
    }
}

// Changes the displacement or the base register so that the operand names the address.
static bool aim(Maker *maker, const ZydisDecodedOperand *operand, uint64_t address) {
    const ZydisDecodedInstruction *decoded = &maker->instruction.decoded;
    Registers *registers = &maker->trial->registers;
    unsigned size;
    uint8_t *base = registers_find(registers, operand->mem.base, &size);
    uint8_t *index = registers_find(registers, operand->mem.index, &size);
    if (index) {
        uint64_t value = base ? random_next(&maker->random) : random_below(&maker->random, 1000);
        memcpy(index, &value, sizeof value);
        address -= value * operand->mem.scale;
    }
    if (base) {
        address -= (uint64_t)operand->mem.disp.value;
        memcpy(base, &address, sizeof address);
        return base != index;
    }
    if (operand->mem.base != ZYDIS_REGISTER_NONE)
        address -= TRIAL_CODE_PAGE + decoded->length;
    memcpy(maker->trial->code + decoded->raw.disp.offset, &address, decoded->raw.disp.size / 8);
    return maker->form->bits == 32 || address + INT32_MAX <= UINT32_MAX - 1;
}

// Puts each lane of a gather or scatter at a place of its own in the window, and if faults are
// sought, some just outside it.
static bool aim_lanes(Maker *maker, const ZydisDecodedOperand *operand) {
    Random *random = &maker->random;
    FormTrial *trial = maker->trial;
    const Definition *definition = maker->form->definition;
    unsigned size, index_bytes = definition->variant / 8, scale = operand->mem.scale;
    uint8_t *indices = registers_find(&trial->registers, operand->mem.index, &size);
    uint64_t origin = trial->window + (random_below(random, 2000) - 1000) * scale;
    uint64_t room = WINDOW_BYTES - definition->lane_bits / 8;
    for (unsigned lane = 0; lane < scattered_lanes(&maker->instruction); lane++) {
        uint64_t address = trial->window + random_below(random, room + 1) / scale * scale;
        if (maker->seeks_fault && one_in(random, 8))
            address = trial->window == TRIAL_DATA_PAGE ? trial->window - scale
                                                       : trial->window + (room / scale + 1) * scale;
        int64_t index = (int64_t)(address - origin) / (int64_t)scale;
        memcpy(indices + (size_t)lane * index_bytes, &index, index_bytes);
    }
    ZydisDecodedOperand unindexed = *operand;
    unindexed.mem.index = ZYDIS_REGISTER_NONE;
    return aim(maker, &unindexed, origin);
}

static bool is_stack_operand(const ZydisDecodedOperand *operand) {
    return operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN &&
           operand->mem.segment == ZYDIS_REGISTER_SS;
}

static bool uses_register(const ZydisDecodedOperand *operand, ZydisRegister name) {
    ZydisRegister base =
        ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, operand->mem.base);
    return base == name;
}

// A bit test adds the whole elements of its register's bit offset to the address.
static uint64_t bit_offset_bytes(Maker *maker) {
    const Instruction *instruction = &maker->instruction;
    const ZydisDecodedOperand *offset = &instruction->operands[1];
    if (instruction->decoded.meta.category != ZYDIS_CATEGORY_BITBYTE ||
        offset->type != ZYDIS_OPERAND_TYPE_REGISTER ||
        instruction->decoded.operand_count_visible != 2)
        return 0;
    unsigned size;
    const uint8_t *bytes = registers_find(&maker->trial->registers, offset->reg.value, &size);
    int64_t bits = bytes[size - 1] & 0x80 ? -1 : 0;
    memcpy(&bits, bytes, size);
    return (uint64_t)(bits >> 3) & ~(uint64_t)(size - 1);
}

// Mostly deep, so that the registers named are full. No register holds a signalling NaN.
static void choose_x87(Random *random, X87Stack *stack) {
    *stack = (X87Stack){.depth = X87_REGISTERS - 1};
    if (one_in(random, 3))
        stack->depth = (uint8_t)random_below(random, X87_REGISTERS + 1);
    for (unsigned i = 0; i < stack->depth; i++) {
        uint64_t bits = edge_lane(random, (EdgeKind)random_below(random, VALUE_KINDS), 64);
        double wide;
        memcpy(&wide, &bits, sizeof wide);
        float narrow = (float)wide;
        bits |= (uint64_t)(isnan(wide) != 0) << 51;
        memcpy(stack->value[i].as_double, &bits, sizeof bits);
        memcpy(stack->value[i].as_float, &narrow, sizeof narrow);
    }
}

static bool choose_state(Maker *maker) {
    const Instruction *instruction = &maker->instruction;
    FormTrial *trial = maker->trial;
    trial->registers.flags = random_next(&maker->random) & modelled_flags();
    OperandPlacement placements[ZYDIS_MAX_OPERAND_COUNT] = {0};
    if (maker->form->has_memory) {
        trial->window =
            TRIAL_DATA_PAGE + (one_in(&maker->random, 3) ? 0 : PAGE_BYTES - WINDOW_BYTES);
        random_fill(&maker->random, trial->memory, sizeof trial->memory);
    }
    for (unsigned i = 0; i < instruction->decoded.operand_count; i++)
        if (operand_is_access(&instruction->operands[i]))
            placements[i] = choose_placement(maker, &instruction->operands[i]);
    choose_operands(maker, placements);
    if (maker->form->uses_x87)
        choose_x87(&maker->random, &trial->x87);
    bool stack_is_aimed = false;
    for (unsigned i = 0; i < instruction->decoded.operand_count; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (!operand_is_access(operand))
            continue;
        maker->address = placements[i].address;
        if (operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB) {
            if (!aim_lanes(maker, operand))
                return false;
            continue;
        }
        uint64_t skipped = bit_offset_bytes(maker), address = maker->address - skipped;
        // A push writes below the address that the decoder gives.
        if (is_stack_operand(operand) && operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
            address += operand->size / 8;
        bool on_stack = uses_register(operand, ZYDIS_REGISTER_RSP);
        if ((on_stack && stack_is_aimed) || !aim(maker, operand, address) ||
            bit_offset_bytes(maker) != skipped)
            return false;
        stack_is_aimed |= on_stack;
    }
    if (maker->form->bits == 32)
        registers_narrow(&trial->registers);
    return true;
}

static bool make_trial(Maker *maker, size_t index) {
    maker->seeks_fault = index >= plain_count(maker->form);
    FormTrial *trial = maker->trial;
    for (unsigned attempt = 0, avoided = 0; attempt < ATTEMPTS; attempt++) {
        if (!choose_code(maker) || !choose_immediates(maker, index) || !choose_state(maker))
            continue;
        bool usable = !maker->avoid || !maker->avoid(&maker->instruction, trial, maker->address);
        if (!usable && ++avoided < REDRAWS)
            continue;
        size_t length = usable ? maker->instruction.decoded.length : 0;
        memset(trial->code + length, 0, sizeof trial->code - length);
        memcpy(trial->code + length, UD2, sizeof UD2);
        return true;
    }
    return false;
}

bool trials_make(const Form *form, uint64_t seed, TrialFilter *avoid, FormTrial *trials,
                 Error *error) {
    Maker maker = {.form = form, .random = {seed}, .avoid = avoid};
    for (const char *letter = form->name; *letter; letter++)
        maker.random.state = scramble(maker.random.state + (uint8_t)*letter);
    maker.free_bits = calloc(form->opcodes.count, sizeof(Opcode));
    if (!maker.free_bits)
        return FAIL_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < form->opcodes.count; i++)
        maker.free_bits[i] = find_free_bits(form, form->opcodes.items[i]);
    trials[0] = (FormTrial){.window = TRIAL_DATA_PAGE, .bits = form->bits};
    random_fill(&maker.random, &trials[0].registers, sizeof(Registers));
    bool made = true;
    for (size_t i = 0; i < trials_count(form) && made; i++) {
        maker.trial = &trials[i];
        // Trials that differ little are short in the stream for Bochs.
        if (i > 0)
            trials[i] = trials[i - 1];
        made = make_trial(&maker, i);
    }
    free(maker.free_bits);
    return made || FAIL(error, ERROR_INTERNAL, "cannot make a trial of %s", form->name);
}
