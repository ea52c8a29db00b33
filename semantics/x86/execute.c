// Fetches an instruction's operands, applies its meaning, and stores the result. The rules for
// encodings, write masks, broadcasts, alignment and fault suppression are all here.
#include "semantics/x86/machine.h"

#include "support/array.h"

typedef struct {
    const ZydisDecodedOperand *destination, *source[OPERATION_MAX_INPUTS + 1];
    unsigned source_count;
    const ZydisDecodedOperand *immediate[2];
    unsigned immediate_count;
    const ZydisDecodedOperand *sign_mask;
} Operands;

static bool is_memory(const ZydisDecodedOperand *operand) {
    return operand->type == ZYDIS_OPERAND_TYPE_MEMORY;
}

static ZydisRegisterClass class_of(const ZydisDecodedOperand *operand) {
    return is_memory(operand) ? ZYDIS_REGCLASS_INVALID : ZydisRegisterGetClass(operand->reg.value);
}

static bool is_vector_register(const ZydisDecodedOperand *operand) {
    ZydisRegisterClass class = class_of(operand);
    return class == ZYDIS_REGCLASS_XMM || class == ZYDIS_REGCLASS_YMM ||
           class == ZYDIS_REGCLASS_ZMM || class == ZYDIS_REGCLASS_MMX;
}

static unsigned operand_bytes(const ZydisDecodedOperand *operand) {
    if (is_memory(operand))
        return operand->size / 8;
    if (class_of(operand) == ZYDIS_REGCLASS_MASK)
        return 8;
    return ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, operand->reg.value) / 8;
}

static Operands sort_operands(const Instruction *instruction) {
    Operands sorted = {.destination = &instruction->operands[0]};
    for (unsigned i = 1; i < instruction->decoded.operand_count; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        // Of the hidden operands, only the xmm0 of the legacy variable blends is a source.
        bool hidden = i >= instruction->decoded.operand_count_visible;
        if (operand->encoding == ZYDIS_OPERAND_ENCODING_MASK ||
            (hidden && !is_vector_register(operand)))
            continue;
        if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
            sorted.immediate[sorted.immediate_count++] = operand;
        else if (instruction->definition->flags & ROW_SIGN_MASKED && !sorted.sign_mask)
            sorted.sign_mask = operand;
        else
            sorted.source[sorted.source_count++] = operand;
    }
    if (sorted.source_count + sorted.immediate_count < instruction->definition->inputs &&
        !is_memory(sorted.destination)) {
        for (unsigned i = sorted.source_count++; i > 0; i--)
            sorted.source[i] = sorted.source[i - 1];
        sorted.source[0] = sorted.destination;
    }
    return sorted;
}

static bool is_broadcast(const Instruction *instruction) {
    return instruction->decoded.avx.broadcast.mode != ZYDIS_BROADCAST_MODE_INVALID;
}

static bool suppresses_faults(const Instruction *instruction) {
    if (instruction->definition->flags & ROW_SIGN_MASKED)
        return true;
    if (instruction->definition->flags & ROW_READS_ALL)
        return false;
    switch (instruction->decoded.meta.exception_class) {
    case ZYDIS_EXCEPTION_CLASS_E1:
    case ZYDIS_EXCEPTION_CLASS_E2:
    case ZYDIS_EXCEPTION_CLASS_E3:
    case ZYDIS_EXCEPTION_CLASS_E4:
    case ZYDIS_EXCEPTION_CLASS_E5:
    case ZYDIS_EXCEPTION_CLASS_E6:
    case ZYDIS_EXCEPTION_CLASS_E10:
    case ZYDIS_EXCEPTION_CLASS_E11:
        return has_write_mask(&instruction->decoded);
    default:
        return false;
    }
}

// How many lanes an embedded broadcast fills, or 0 without one.
static unsigned broadcast_copies(const Instruction *instruction) {
    if (!is_broadcast(instruction) || instruction->decoded.avx.broadcast.is_static)
        return 0;
    switch (instruction->decoded.avx.broadcast.mode) {
    case ZYDIS_BROADCAST_MODE_1_TO_2:
        return 2;
    case ZYDIS_BROADCAST_MODE_1_TO_4:
        return 4;
    case ZYDIS_BROADCAST_MODE_1_TO_8:
        return 8;
    case ZYDIS_BROADCAST_MODE_1_TO_16:
        return 16;
    default:
        return 32;
    }
}

// Whether element `element` of the `count` in memory is accessed.
static Term element_enabled(const Instruction *instruction, const Operation *op, unsigned element,
                            unsigned count) {
    Terms *terms = op->terms;
    if (instruction->definition->flags & ROW_PACKED) {
        Term selected = term_population(terms, term_extract(terms, op->mask, 0, count));
        return term_ult(terms, term_constant(terms, 8, element),
                        term_zero_extend(terms, selected, 8));
    }
    Term enabled = term_bit(terms, op->mask, element);
    unsigned lanes = broadcast_copies(instruction) ? broadcast_copies(instruction) : op->lanes;
    for (unsigned lane = 1; is_broadcast(instruction) && lane < lanes; lane++)
        enabled = term_or(terms, enabled, term_bit(terms, op->mask, lane));
    return enabled;
}

static Access describe_access(Machine *machine, const Instruction *instruction,
                              const ZydisDecodedOperand *operand, const Operation *op,
                              bool always_accessed, Term enabled[VECTOR_MAX_BYTES]) {
    unsigned size = operand_bytes(operand), flags = instruction->definition->flags;
    bool legacy = instruction->decoded.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY;
    bool aligned = flags & ROW_ALIGNED || (legacy && size == 16 && !(flags & ROW_UNALIGNED));
    Access access = {machine_address(machine, instruction, operand), size, aligned ? size : 1,
                     .enabled = NULL};
    if (always_accessed)
        return access;
    // The manual does not promise that a broadcast block is read in part, so it is one element.
    unsigned count = is_broadcast(instruction) ? 1 : MAXIMUM(operand->element_count, 1);
    // A conversion may fill only part of its destination, so there Zydis's count stands.
    if (!is_broadcast(instruction) && size >= 16 &&
        instruction->decoded.meta.category != ZYDIS_CATEGORY_CONVERT)
        count = MINIMUM(op->lanes, size);
    for (unsigned i = 0; i < size; i++)
        enabled[i] = i % (size / count) ? enabled[i - 1]
                                        : element_enabled(instruction, op, i * count / size, count);
    access.enabled = enabled;
    return access;
}

// Processors skip masked-off lanes in two cases where the manual does not promise it: shifts of
// words, and the broadcast of a block, whose element i fills every lane that is i modulo its
// length.
static void describe_dispute(const Instruction *instruction, const Operation *op, Access *access,
                             Term disputed[VECTOR_MAX_BYTES]) {
    unsigned lane_bytes = op->lane_bits / 8;
    bool is_block = instruction->decoded.avx.broadcast.is_static && access->size > lane_bytes;
    bool is_shift = instruction->definition->flags & ROW_MAY_READ_LESS && op->immediate[0];
    if (!has_write_mask(&instruction->decoded) || lane_bytes == 0 || !(is_block || is_shift))
        return;
    for (unsigned i = 0; i < access->size; i++) {
        Term needed = term_constant(op->terms, 1, 0);
        for (unsigned lane = i / lane_bytes; lane < op->lanes; lane += access->size / lane_bytes)
            needed = term_or(op->terms, needed, term_bit(op->terms, op->mask, lane));
        disputed[i] = term_not(op->terms, needed);
    }
    access->disputed = disputed;
}

static bool load(Machine *machine, const Instruction *instruction,
                 const ZydisDecodedOperand *operand, Operation *op, Vector *value, Error *error) {
    Term enabled[VECTOR_MAX_BYTES], disputed[VECTOR_MAX_BYTES];
    Access access = describe_access(machine, instruction, operand, op,
                                    !suppresses_faults(instruction), enabled);
    describe_dispute(instruction, op, &access, disputed);
    *value = vector_zero(machine->terms, access.size);
    if (!machine->memory.load(machine->memory.context, &access, value->byte, error))
        return false;
    if (broadcast_copies(instruction)) {
        value->size = broadcast_copies(instruction) * access.size;
        for (unsigned i = access.size; i < value->size; i++)
            value->byte[i] = value->byte[i - access.size];
    }
    op->from_memory = true;
    return true;
}

static bool store(Machine *machine, const Instruction *instruction,
                  const ZydisDecodedOperand *operand, const Operation *op, Error *error) {
    const Memory *memory = &machine->memory;
    Term enabled[VECTOR_MAX_BYTES], merged[VECTOR_MAX_BYTES];
    bool masked =
        has_write_mask(&instruction->decoded) || instruction->definition->flags & ROW_SIGN_MASKED;
    Access access = describe_access(machine, instruction, operand, op, !masked, enabled);
    if (!masked || suppresses_faults(instruction))
        return memory->store(memory->context, &access, op->out.byte, error);
    // Some stores, such as vextractf32x4, need even the lanes that they keep to be writable.
    access.enabled = NULL;
    if (!memory->load(memory->context, &access, merged, error))
        return false;
    for (unsigned i = 0; i < access.size; i++)
        merged[i] = term_ite(machine->terms, enabled[i], op->out.byte[i], merged[i]);
    return memory->store(memory->context, &access, merged, error);
}

static Term sign_bits(Machine *machine, ZydisRegister name, unsigned lane_bits) {
    Terms *terms = machine->terms;
    Vector vector = machine_read(machine, name);
    Term bits = term_sign(terms, vector.byte[lane_bits / 8 - 1]);
    for (unsigned end = 2 * lane_bits / 8; end <= vector.size; end += lane_bits / 8)
        bits = term_concat(terms, term_sign(terms, vector.byte[end - 1]), bits);
    return term_zero_extend(terms, bits, 64);
}

static void prepare(Machine *machine, const Instruction *instruction, const Operands *operands,
                    const Term *immediates, Operation *op) {
    const ZydisDecodedOperand *destination = operands->destination;
    operation_init(op, machine->terms, instruction->definition, operand_bytes(destination));
    op->machine = machine;
    op->is_mmx = instruction_is_mmx(instruction);
    op->to_memory = is_memory(destination);
    if (!op->to_memory && !is_vector_register(destination) && operands->source_count > 0 &&
        op->lane_bits > 0) {
        const ZydisDecodedOperand *first = operands->source[0];
        unsigned bits = is_memory(first) && is_broadcast(instruction)
                            ? instruction->decoded.avx.vector_length
                            : 8 * operand_bytes(first);
        op->lanes = bits / op->lane_bits;
    }
    for (unsigned i = 0; i < operands->immediate_count; i++)
        op->immediate[i] =
            immediates ? immediates[i]
                       : term_constant(machine->terms, 8, operands->immediate[i]->imm.value.u);
    if (operands->sign_mask)
        op->mask = sign_bits(machine, operands->sign_mask->reg.value, op->lane_bits);
    if (has_write_mask(&instruction->decoded)) {
        op->mask = machine_get(machine, instruction->decoded.avx.mask.reg);
        op->zeroing = instruction->decoded.raw.evex.z;
        if (!op->zeroing && is_vector_register(destination))
            op->under = machine_read(machine, destination->reg.value);
    }
}

static bool store_result(Machine *machine, const Instruction *instruction, const Operands *operands,
                         Operation *op, Error *error) {
    Terms *terms = machine->terms;
    const ZydisDecodedOperand *destination = operands->destination;
    if (op->definition->flags & ROW_FLAGS_ONLY) {
        op->definition->meaning(op);
        return true;
    }
    if (class_of(destination) == ZYDIS_REGCLASS_MASK) {
        op->definition->meaning(op);
        machine_set(machine, destination->reg.value,
                    term_and(terms, vector_lane(terms, &op->out, 64, 0), op->mask));
        return true;
    }
    if (is_memory(destination)) {
        op->definition->meaning(op);
        return store(machine, instruction, destination, op, error);
    }
    operation_apply(op);
    // Legacy encodings keep the bytes above their destination; the others clear them.
    ZydisRegister name = destination->reg.value;
    if (is_vector_register(destination) &&
        instruction->decoded.encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY)
        name = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    machine_write(machine, name, &op->out);
    return true;
}

static bool refuse(const Instruction *instruction, Error *error) {
    char text[INSTRUCTION_TEXT_SIZE];
    instruction_text(instruction, text);
    return FAIL(error, ERROR_UNSUPPORTED, "%s is not modelled", text);
}

unsigned instruction_sources(const Instruction *instruction,
                             const ZydisDecodedOperand *source[OPERATION_MAX_INPUTS]) {
    Operands operands = sort_operands(instruction);
    for (unsigned i = 0; i < operands.source_count; i++)
        source[i] = operands.source[i];
    return operands.source_count;
}

bool machine_execute(Machine *machine, const Instruction *instruction, Error *error) {
    return machine_execute_with(machine, instruction, NULL, error);
}

bool machine_execute_with(Machine *machine, const Instruction *instruction, const Term *immediates,
                          Error *error) {
    if (!instruction->definition)
        return instruction_is_string(instruction) ? string_execute(machine, instruction, error)
                                                  : refuse(instruction, error);
    if (instruction_is_mmx(instruction))
        machine_enter_mmx(machine);
    if (instruction->definition->effect)
        return instruction->definition->effect(machine, instruction, error);

    Operands operands = sort_operands(instruction);
    Operation op;
    prepare(machine, instruction, &operands, immediates, &op);
    for (; op.input_count < operands.source_count; op.input_count++) {
        const ZydisDecodedOperand *source = operands.source[op.input_count];
        if (!is_memory(source))
            op.in[op.input_count] = machine_read(machine, source->reg.value);
        else if (!load(machine, instruction, source, &op, &op.in[op.input_count], error))
            return false;
    }
    return store_result(machine, instruction, &operands, &op, error);
}
