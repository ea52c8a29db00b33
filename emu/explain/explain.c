// Runs straight-line code on labelled bytes, to find where each lane comes from.
#include "emu/explain/explain.h"

#include "emu/explain/labelled_memory.h"
#include "emu/explain/route.h"
#include "semantics/code/stepper.h"
#include "support/text.h"

#include <stdio.h>
#include <string.h>

// An input, in the order in which they get their letters.
typedef struct {
    enum { IN_VECTOR, IN_GENERAL, IN_MASK, IN_MEMORY } place;
    int64_t number, offset; // of the register or base register, and from the base
    FlowInput input;
    enum { REACHES_RESULT, REACHES_STEP, ONLY_READ } reach;
    unsigned first_seen;
} ExplainedSource;

typedef struct {
    const Image *image;
    Flow *flow;
    Machine machine;
    LabelledMemory memory;
    ARRAY(ExplainedSource) sources;
    bool out_of_memory;

    // What the code uses, from a first pass.
    size_t instruction_count;
    unsigned vector_bytes;
    bool has_floats, has_32_bit_lanes, has_64_bit_lanes;
    ZydisRegister last_written; // a vector register, if any is written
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
        tracker->vector_bytes = MAXIMUM(tracker->vector_bytes, bits / 8);
        if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
            tracker->last_written = operand->reg.value;
        tracker->has_floats |= operand->element_type == ZYDIS_ELEMENT_TYPE_FLOAT32 ||
                               operand->element_type == ZYDIS_ELEMENT_TYPE_FLOAT64;
        if (instruction->decoded.meta.category == ZYDIS_CATEGORY_DATAXFER)
            continue;
        tracker->has_32_bit_lanes |= operand->element_size == 32;
        tracker->has_64_bit_lanes |= operand->element_size == 64;
    }
    return true;
}

static ZydisRegister vector_register(unsigned bytes, unsigned number) {
    return (bytes == 64   ? ZYDIS_REGISTER_ZMM0
            : bytes == 32 ? ZYDIS_REGISTER_YMM0
                          : ZYDIS_REGISTER_XMM0) +
           number;
}

static Origin input_origin(Tracker *tracker, ExplainedSource source, uint64_t position) {
    size_t i = 0;
    while (i < tracker->sources.count &&
           strcmp(tracker->sources.items[i].input.name, source.input.name) != 0)
        i++;
    source.reach = ONLY_READ;
    source.first_seen = (unsigned)i;
    if (i == tracker->sources.count && !ARRAY_PUSH(&tracker->sources, source))
        tracker->out_of_memory = true;
    return (Origin){ORIGIN_INPUT, (unsigned)i, position};
}

static Origin register_origin(Tracker *tracker, ExplainedSource source, ZydisRegister name,
                              uint64_t byte) {
    source.number = name;
    (void)snprintf(source.input.name, FLOW_NAME_SIZE, "%s", ZydisRegisterGetString(name));
    return input_origin(tracker, source, byte);
}

// Memory is cut into inputs as wide as the code's registers.
static Origin memory_origin(Tracker *tracker, LabelledAddress location) {
    uint64_t position = (uint64_t)location.offset % tracker->vector_bytes;
    location.offset -= (int64_t)position;
    ExplainedSource source = {.place = IN_MEMORY, .offset = location.offset};
    // The first arguments are in rdi, rsi, rdx and rcx, whose numbers descend.
    if (location.base)
        source.number = -(int64_t)term_node(tracker->machine.terms, location.base).value;
    location_name(&tracker->memory, location, source.input.name);
    return input_origin(tracker, source, position);
}

static Origin leaf_origin(void *context, Term leaf, unsigned byte) {
    Tracker *tracker = context;
    TermNode node = term_node(tracker->machine.terms, leaf);
    if (node.kind != TERM_VARIABLE)
        return (Origin){.kind = ORIGIN_COMPUTED};
    LabelledAddress location;
    uint64_t number = node.value - JUNK_VECTOR;
    if (number < (uint64_t)VECTOR_REGISTERS * VECTOR_MAX_BYTES)
        return register_origin(tracker, (ExplainedSource){.place = IN_VECTOR},
                               vector_register(tracker->vector_bytes, number / VECTOR_MAX_BYTES),
                               number % VECTOR_MAX_BYTES);
    if (node.value - JUNK_GENERAL < GENERAL_REGISTERS)
        return register_origin(tracker, (ExplainedSource){.place = IN_GENERAL},
                               ZYDIS_REGISTER_RAX + (node.value - JUNK_GENERAL), byte);
    if (node.value - JUNK_MASK < MASK_REGISTERS)
        return register_origin(tracker, (ExplainedSource){.place = IN_MASK},
                               ZYDIS_REGISTER_K0 + (node.value - JUNK_MASK), byte);
    if (labelled_memory_find(&tracker->memory, node.value, &location))
        return memory_origin(tracker, location);
    return (Origin){.kind = ORIGIN_UNDEFINED};
}

static FlowValue value_of(Tracker *tracker, const char *name, const Term *bytes, unsigned size) {
    OriginTracer tracer = {tracker->machine.terms, tracker, leaf_origin, NULL};
    FlowValue value = {.size = size};
    (void)snprintf(value.name, sizeof value.name, "%s", name);
    for (unsigned i = 0; i < size; i++)
        value.byte[i] = origin_trace(&tracer, bytes[i], 0, 8);
    return value;
}

static FlowValue register_value(Tracker *tracker, ZydisRegister name) {
    Vector vector = machine_read(&tracker->machine, name);
    return value_of(tracker, ZydisRegisterGetString(name), vector.byte, vector.size);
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
        add_source(&step, sources, ZYDIS_REGISTER_NONE,
                   value_of(tracker, loaded->name, loaded->bytes.byte, loaded->bytes.size));
    if (stored->bytes.size)
        step.result = value_of(tracker, stored->name, stored->bytes.byte, stored->bytes.size);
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
static void add_stored_results(Tracker *tracker, const MemoryLine *line) {
    for (unsigned first = 0; first < LINE_BYTES; first += tracker->vector_bytes) {
        uint64_t written = line->written >> first & low_bits(tracker->vector_bytes);
        LabelledAddress location = {line->start.base, line->start.offset + first};
        char name[FLOW_NAME_SIZE];
        location_name(&tracker->memory, location, name);
        if (!written || starts_with(name, "[rsp"))
            continue;
        unsigned size = 64 - (unsigned)__builtin_clzll(written);
        add_result(tracker, value_of(tracker, name, &line->byte[first], size));
    }
}

static void find_results(Tracker *tracker, const Question *question) {
    Flow *flow = tracker->flow;
    for (size_t i = 0; i < question->result_count; i++)
        add_result(tracker, register_value(tracker, question->results[i]));
    for (size_t i = 0; i < tracker->memory.lines.count && !question->result_count; i++)
        add_stored_results(tracker, &tracker->memory.lines.items[i]);
    if (flow->results.count)
        return;
    ZydisRegister name = tracker->last_written;
    for (size_t i = flow->steps.count; i-- > 0 && !name && !flow->results.count;)
        if (flow->steps.items[i].result.size)
            add_result(tracker, flow->steps.items[i].result);
    if (name && question->type.lanes)
        name = vector_register(type_bytes(question->type), (unsigned)ZydisRegisterGetId(name));
    if (!flow->results.count)
        add_result(tracker, register_value(
                                tracker, name ? name : vector_register(tracker->vector_bytes, 0)));
}

static int compare_sources(const void *a, const void *b) {
    const ExplainedSource *left = a, *right = b;
    const int64_t keys[][2] = {{left->reach, right->reach},
                               {left->place, right->place},
                               {left->number, right->number},
                               {left->offset, right->offset}};
    for (size_t i = 0; i < LENGTH(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static void mark_reach(Tracker *tracker, const FlowValue *value, int reach) {
    for (unsigned i = 0; i < value->size; i++)
        if (value->byte[i].kind == ORIGIN_INPUT)
            tracker->sources.items[value->byte[i].input].reach = reach;
}

static void renumber(FlowValue *value, const unsigned *numbers) {
    for (unsigned i = 0; i < value->size; i++)
        if (value->byte[i].kind == ORIGIN_INPUT)
            value->byte[i].input = numbers[value->byte[i].input];
}

static bool order_inputs(Tracker *tracker) {
    Flow *flow = tracker->flow;
    size_t count = tracker->sources.count;
    if (!count)
        return true;
    unsigned *numbers = calloc(count, sizeof *numbers);
    if (!numbers || !ARRAY_RESERVE(&flow->inputs, count)) {
        free(numbers);
        return false;
    }
    for (size_t i = 0; i < flow->steps.count; i++)
        mark_reach(tracker, &flow->steps.items[i].result, REACHES_STEP);
    for (size_t i = 0; i < flow->results.count; i++)
        mark_reach(tracker, &flow->results.items[i], REACHES_RESULT);
    qsort(tracker->sources.items, count, sizeof(ExplainedSource), compare_sources);
    for (unsigned i = 0; i < count; i++) {
        numbers[tracker->sources.items[i].first_seen] = i;
        flow->inputs.items[flow->inputs.count++] = tracker->sources.items[i].input;
    }
    for (size_t i = 0; i < flow->steps.count; i++) {
        renumber(&flow->steps.items[i].result, numbers);
        for (unsigned j = 0; j < flow->steps.items[i].source_count; j++)
            renumber(&flow->steps.items[i].source[j], numbers);
    }
    for (size_t i = 0; i < flow->results.count; i++)
        renumber(&flow->results.items[i], numbers);
    free(numbers);
    return true;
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

static void set_given(Machine *machine, const Question *question) {
    Terms *terms = machine->terms;
    const Registers *values = &question->values, *given = &question->given;
    machine_set(machine, ZYDIS_REGISTER_RSP, term_constant(terms, 64, LABELLED_STACK_POINTER));
    for (unsigned i = 0; i < VECTOR_REGISTERS; i++)
        for (unsigned j = 0; j < VECTOR_MAX_BYTES; j++)
            if (given->vector[i][j])
                machine->vector[i][j] = term_constant(terms, 8, values->vector[i][j]);
    for (unsigned i = 0; i < GENERAL_REGISTERS; i++)
        if (given->general[i])
            machine->general[i] = term_constant(terms, 64, values->general[i]);
    for (unsigned i = 0; i < MASK_REGISTERS; i++)
        if (given->mask[i])
            machine->mask[i] = term_constant(terms, 64, values->mask[i]);
}

static bool follow(Tracker *tracker, uint64_t entry, const Question *question, Error *error) {
    set_given(&tracker->machine, question);
    if (!stepper_walk(&(Stepper){.image = tracker->image, .pc = entry}, survey, tracker, error) ||
        !stepper_walk(&(Stepper){.image = tracker->image, .pc = entry}, track, tracker, error))
        return false;
    find_results(tracker, question);
    if (terms_failed(tracker->machine.terms))
        return FAIL(error, ERROR_LIMIT, "the values of this code are too complex to follow");
    if (tracker->out_of_memory || !order_inputs(tracker))
        return FAIL_OUT_OF_MEMORY(error);
    choose_lanes(tracker, question->type);
    return true;
}

bool explain(const Image *image, uint64_t entry, const Question *question, Flow *flow,
             Error *error) {
    *flow = (Flow){0};
    Terms *terms = terms_new();
    if (!terms)
        return FAIL_OUT_OF_MEMORY(error);
    Tracker tracker = {.image = image,
                       .flow = flow,
                       .memory = {.terms = terms, .image = image},
                       .vector_bytes = MAXIMUM(16, type_bytes(question->type))};
    machine_init(&tracker.machine, terms, labelled_memory(&tracker.memory));
    bool followed = follow(&tracker, entry, question, error);
    if (!followed)
        flow_free(flow);
    free(tracker.sources.items);
    free(tracker.memory.lines.items);
    terms_free(terms);
    return followed;
}
