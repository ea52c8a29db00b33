// Runs code on labelled bytes twice: to see what it uses, and to trace each lane.
#include "emu/explain/explain.h"

#include "emu/explain/inputs.h"
#include "emu/explain/known_values.h"
#include "emu/explain/outline.h"
#include "emu/explain/route.h"
#include "emu/explain/windows.h"
#include "support/text.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const Image *image;
    Flow *flow;
    Machine machine;
    LabelledMemory memory;
    ExplainedInputs inputs;
    bool out_of_memory;

    // What the code uses, from a first pass.
    size_t instruction_count;
    bool has_floats, has_32_bit_lanes, has_64_bit_lanes;
    ZydisRegister last_written;             // a vector register, if any is written
    ZydisRegister unread[VECTOR_REGISTERS]; // as each was last written, unless it was read since
} Tracker;

static bool is_vector(const ZydisDecodedOperand *operand) {
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
           operand->reg.value >= ZYDIS_REGISTER_XMM0 && operand->reg.value <= ZYDIS_REGISTER_ZMM31;
}

static bool survey(void *context, const Instruction *instruction, Error *error) {
    Tracker *tracker = context;
    if (++tracker->instruction_count > EXPLAIN_MAX_INSTRUCTIONS)
        return FAIL(error, ERROR_LIMIT, "explain takes at most %d instructions",
                    EXPLAIN_MAX_INSTRUCTIONS);
    for (unsigned i = 0; i < instruction->decoded.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (!is_vector(operand) || !instruction->definition)
            continue;
        unsigned bits = ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, operand->reg.value);
        tracker->inputs.vector_bytes = MAXIMUM(tracker->inputs.vector_bytes, bits / 8);
        if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
            tracker->last_written = operand->reg.value;
        tracker->unread[ZydisRegisterGetId(operand->reg.value)] = ZYDIS_REGISTER_NONE;
        tracker->has_floats |= operand->element_type == ZYDIS_ELEMENT_TYPE_FLOAT32 ||
                               operand->element_type == ZYDIS_ELEMENT_TYPE_FLOAT64;
        if (instruction->decoded.meta.category == ZYDIS_CATEGORY_DATAXFER)
            continue;
        tracker->has_32_bit_lanes |= operand->element_size == 32;
        tracker->has_64_bit_lanes |= operand->element_size == 64;
    }
    const ZydisDecodedOperand *first = &instruction->operands[0];
    if (instruction->decoded.operand_count_visible && is_vector(first) &&
        first->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
        tracker->unread[ZydisRegisterGetId(first->reg.value)] = first->reg.value;
    return machine_execute(&tracker->machine, instruction, error);
}

static FlowValue register_value(Tracker *tracker, ZydisRegister name) {
    Vector vector = machine_read(&tracker->machine, name);
    return inputs_trace(&tracker->inputs, ZydisRegisterGetString(name), vector.byte, vector.size);
}

static void add_source(FlowStep *step, ZydisRegister *registers, ZydisRegister name,
                       FlowValue value) {
    for (unsigned i = 0; i < step->source_count; i++)
        if (registers[i] == name)
            return;
    if (step->source_count < FLOW_MAX_SOURCES) {
        registers[step->source_count] = name;
        step->source[step->source_count++] = value;
    }
}

static bool holds_data(const ZydisDecodedOperand *operand) {
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
           machine_has_register(operand->reg.value) && operand->reg.value != ZYDIS_REGISTER_RSP &&
           operand->reg.value != ZYDIS_REGISTER_ESP &&
           operand->encoding != ZYDIS_OPERAND_ENCODING_MASK;
}

static bool track(void *context, const Instruction *instruction, Error *error) {
    Tracker *tracker = context;
    const MemoryValue *loaded = &tracker->memory.loaded, *stored = &tracker->memory.stored;
    const ZydisDecodedOperand *operands = instruction->operands;
    FlowStep step = {0};
    ZydisRegister sources[FLOW_MAX_SOURCES] = {0};
    instruction_source_text(tracker->image, instruction, step.text);
    for (unsigned i = 0; i < instruction->decoded.operand_count; i++)
        if (holds_data(&operands[i]) && operands[i].actions != ZYDIS_OPERAND_ACTION_WRITE)
            add_source(&step, sources, operands[i].reg.value,
                       register_value(tracker, operands[i].reg.value));
    Machine before = tracker->machine;
    tracker->memory.loaded.bytes.size = tracker->memory.stored.bytes.size = 0;
    if (!machine_execute(&tracker->machine, instruction, error))
        return false;
    if (loaded->bytes.size)
        add_source(
            &step, sources, ZYDIS_REGISTER_NONE,
            inputs_trace(&tracker->inputs, loaded->name, loaded->bytes.byte, loaded->bytes.size));
    if (stored->bytes.size)
        step.result =
            inputs_trace(&tracker->inputs, stored->name, stored->bytes.byte, stored->bytes.size);
    else if (instruction->decoded.operand_count && holds_data(&operands[0]) &&
             operands[0].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
        step.result = register_value(tracker, operands[0].reg.value);
    route_step(&before, instruction, sources, &loaded->bytes, &step);
    return ARRAY_PUSH(&tracker->flow->steps, step) || FAIL_OUT_OF_MEMORY(error);
}

static void add_result(Tracker *tracker, FlowValue value) {
    tracker->out_of_memory |= !ARRAY_PUSH(&tracker->flow->results, value);
}

// One result for each register's worth of written memory, up to its last written byte.
static void add_stored_results(Tracker *tracker) {
    LabelledMemory *memory = &tracker->memory;
    tracker->out_of_memory |= !windows_cut(&memory->stores, tracker->inputs.vector_bytes);
    for (size_t i = 0; i < memory->stores.count; i++) {
        LabelledRange window = memory->stores.items[i];
        char name[FLOW_NAME_SIZE];
        Term bytes[VECTOR_MAX_BYTES];
        location_name(memory, window.start, name);
        if (!labelled_memory_read(memory, window, bytes))
            tracker->out_of_memory = true;
        else if (!starts_with(name, "[rsp"))
            add_result(tracker, inputs_trace(&tracker->inputs, name, bytes, window.size));
    }
}

static void add_vector_result(Tracker *tracker, ZydisRegister name, VectorType asked) {
    if (asked.lanes)
        name = vector_register_of(type_bytes(asked), (unsigned)ZydisRegisterGetId(name));
    add_result(tracker, register_value(tracker, name));
}

static void find_results(Tracker *tracker, const Question *question) {
    Flow *flow = tracker->flow;
    for (size_t i = 0; i < question->result_count; i++)
        add_result(tracker, register_value(tracker, question->results[i]));
    if (question->result_count)
        return;
    add_stored_results(tracker);
    ZydisRegister last = flow->results.count ? ZYDIS_REGISTER_NONE : tracker->last_written;
    if (last)
        add_vector_result(tracker, last, question->type);
    for (unsigned i = 0; i < VECTOR_REGISTERS; i++)
        if (tracker->unread[i] && tracker->unread[i] != last)
            add_vector_result(tracker, tracker->unread[i], question->type);
    for (size_t i = flow->steps.count; i-- > 0 && !flow->results.count;)
        if (flow->steps.items[i].result.size)
            add_result(tracker, flow->steps.items[i].result);
    if (!flow->results.count)
        add_vector_result(tracker, vector_register_of(tracker->inputs.vector_bytes, 0),
                          question->type);
}

static unsigned whole_lane_bits(const FlowValue *value, unsigned bits) {
    for (unsigned lane = 0; lane < flow_lane_count(value, bits); lane++)
        if (flow_lane(value, bits, lane).kind == ORIGIN_MIXED)
            return whole_lane_bits(value, bits / 2);
    return bits;
}

static void choose_lanes(const Tracker *tracker, VectorType asked) {
    Flow *flow = tracker->flow;
    unsigned bits = tracker->has_64_bit_lanes && !tracker->has_32_bit_lanes ? 64 : 32;
    for (size_t i = 0; i < flow->steps.count; i++)
        bits = whole_lane_bits(&flow->steps.items[i].result, bits);
    for (size_t i = 0; i < flow->results.count; i++)
        bits = whole_lane_bits(&flow->results.items[i], bits);
    ElementKind natural = tracker->has_floats && bits >= 32 ? ELEMENT_FLOAT : ELEMENT_INTEGER;
    flow->lane_bits = asked.lane_bits ? asked.lane_bits : bits;
    flow->element = asked.lane_bits ? asked.kind : natural;
}

// The question's values come before those that the code is known to have.
static void start(Tracker *tracker, const Question *question, const State *known) {
    Machine *machine = &tracker->machine;
    Terms *terms = tracker->memory.terms;
    const Registers *values = &question->values, *given = &question->given;
    const Registers *constants = &known->registers, *unknown = &known->undefined;
    labelled_memory_clear(&tracker->memory);
    machine_init(machine, terms, labelled_memory(&tracker->memory));
    for (unsigned i = 0; i < VECTOR_REGISTERS; i++)
        for (unsigned j = 0; j < VECTOR_MAX_BYTES; j++)
            if (given->vector[i][j] || !unknown->vector[i][j])
                machine->vector[i][j] = term_constant(
                    terms, 8, (given->vector[i][j] ? values : constants)->vector[i][j]);
    for (unsigned i = 0; i < GENERAL_REGISTERS; i++)
        if (given->general[i] || !unknown->general[i])
            machine->general[i] =
                term_constant(terms, 64, (given->general[i] ? values : constants)->general[i]);
    for (unsigned i = 0; i < MASK_REGISTERS; i++)
        if (given->mask[i] || !unknown->mask[i])
            machine->mask[i] =
                term_constant(terms, 64, (given->mask[i] ? values : constants)->mask[i]);
    machine_set(machine, ZYDIS_REGISTER_RSP,
                term_constant(terms, 64, labelled_stack_pointer(tracker->memory.image)));
}

static bool walk(Tracker *tracker, ByteRange code, InstructionVisitor *visit, Error *error) {
    return code.size ? walk_range(tracker->image, code, visit, tracker, error)
                     : stepper_walk(&(Stepper){.image = tracker->image, .pc = code.address}, visit,
                                    tracker, error);
}

static bool follow(Tracker *tracker, ByteRange code, const Question *question, Error *error) {
    State known = {0};
    memset(&known.undefined, UINT8_MAX, sizeof known.undefined);
    if (code.size && !known_values_at(tracker->image, code.address, &known, error))
        return false;
    start(tracker, question, &known);
    if (!walk(tracker, code, survey, error))
        return false;
    tracker->inputs.windows = tracker->memory.loads;
    tracker->memory.loads = (LabelledRanges){0};
    if (!windows_cut(&tracker->inputs.windows, tracker->inputs.vector_bytes))
        return FAIL_OUT_OF_MEMORY(error);
    start(tracker, question, &known);
    if (!walk(tracker, code, track, error))
        return false;
    find_results(tracker, question);
    if (terms_failed(tracker->machine.terms))
        return FAIL(error, ERROR_LIMIT, "the values of this code are too complex to follow");
    if (tracker->out_of_memory || tracker->inputs.out_of_memory ||
        !inputs_order(&tracker->inputs, tracker->flow))
        return FAIL_OUT_OF_MEMORY(error);
    choose_lanes(tracker, question->type);
    return true;
}

bool explain(const Image *image, ByteRange code, const Question *question, Flow *flow,
             Error *error) {
    *flow = (Flow){0};
    Terms *terms = terms_new();
    if (!terms)
        return FAIL_OUT_OF_MEMORY(error);
    Tracker tracker = {
        .image = image,
        .flow = flow,
        .memory = {.terms = terms, .image = image},
        .inputs = {&tracker.memory, .vector_bytes = MAXIMUM(16, type_bytes(question->type))}};
    bool followed = follow(&tracker, code, question, error);
    if (!followed)
        flow_free(flow);
    free(tracker.inputs.sources.items);
    free(tracker.inputs.windows.items);
    labelled_memory_clear(&tracker.memory);
    terms_free(terms);
    return followed;
}
