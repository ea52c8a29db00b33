// Names the leaves of a value's terms, and gives the inputs their order.
#include "emu/explain/inputs.h"

#include "emu/explain/windows.h"

#include <stdio.h>
#include <string.h>

ZydisRegister vector_register_of(unsigned bytes, unsigned number) {
    return (bytes == 64   ? ZYDIS_REGISTER_ZMM0
            : bytes == 32 ? ZYDIS_REGISTER_YMM0
                          : ZYDIS_REGISTER_XMM0) +
           number;
}

static Origin input_origin(ExplainedInputs *inputs, ExplainedSource source, uint64_t position) {
    size_t i = 0;
    while (i < inputs->sources.count &&
           strcmp(inputs->sources.items[i].input.name, source.input.name) != 0)
        i++;
    source.reach = ONLY_READ;
    source.first_seen = (unsigned)i;
    if (i == inputs->sources.count && !ARRAY_PUSH(&inputs->sources, source))
        inputs->out_of_memory = true;
    return (Origin){ORIGIN_INPUT, (unsigned)i, position};
}

static Origin register_origin(ExplainedInputs *inputs, ExplainedSource source, ZydisRegister name,
                              uint64_t byte) {
    source.number = name;
    (void)snprintf(source.input.name, FLOW_NAME_SIZE, "%s", ZydisRegisterGetString(name));
    return input_origin(inputs, source, byte);
}

static Origin memory_origin(ExplainedInputs *inputs, LabelledAddress location) {
    LabelledAddress start = window_start(&inputs->windows, location, inputs->vector_bytes);
    ExplainedSource source = {
        .place = IN_MEMORY, .number = location_rank(inputs->memory, start), .offset = start.offset};
    location_name(inputs->memory, start, source.input.name);
    return input_origin(inputs, source, (uint64_t)(location.offset - start.offset));
}

static Origin leaf_origin(void *context, Term leaf, unsigned byte) {
    ExplainedInputs *inputs = context;
    TermNode node = term_node(inputs->memory->terms, leaf);
    if (node.kind != TERM_VARIABLE)
        return (Origin){.kind = ORIGIN_COMPUTED};
    LabelledAddress location;
    uint64_t number = node.value - JUNK_VECTOR;
    if (number < (uint64_t)VECTOR_REGISTERS * VECTOR_MAX_BYTES)
        return register_origin(inputs, (ExplainedSource){.place = IN_VECTOR},
                               vector_register_of(inputs->vector_bytes, number / VECTOR_MAX_BYTES),
                               number % VECTOR_MAX_BYTES);
    if (node.value - JUNK_GENERAL < GENERAL_REGISTERS)
        return register_origin(inputs, (ExplainedSource){.place = IN_GENERAL},
                               ZYDIS_REGISTER_RAX + (node.value - JUNK_GENERAL), byte);
    if (node.value - JUNK_MASK < MASK_REGISTERS)
        return register_origin(inputs, (ExplainedSource){.place = IN_MASK},
                               ZYDIS_REGISTER_K0 + (node.value - JUNK_MASK), byte);
    if (node.value - JUNK_MMX < MMX_REGISTERS)
        return register_origin(inputs, (ExplainedSource){.place = IN_VECTOR},
                               ZYDIS_REGISTER_MM0 + (node.value - JUNK_MMX), byte);
    if (labelled_memory_find(inputs->memory, node.value, &location))
        return memory_origin(inputs, location);
    return (Origin){.kind = ORIGIN_UNDEFINED};
}

FlowValue inputs_trace(ExplainedInputs *inputs, const char *name, const Term *bytes,
                       unsigned size) {
    OriginTracer tracer = {inputs->memory->terms, inputs, leaf_origin, NULL};
    FlowValue value = {.size = size};
    (void)snprintf(value.name, sizeof value.name, "%s", name);
    for (unsigned i = 0; i < size; i++)
        value.byte[i] = origin_trace(&tracer, bytes[i], 0, 8);
    return value;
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

static void mark_reach(ExplainedInputs *inputs, const FlowValue *value, int reach) {
    for (unsigned i = 0; i < value->size; i++)
        if (value->byte[i].kind == ORIGIN_INPUT)
            inputs->sources.items[value->byte[i].input].reach = reach;
}

static void renumber(FlowValue *value, const unsigned *numbers) {
    for (unsigned i = 0; i < value->size; i++)
        if (value->byte[i].kind == ORIGIN_INPUT)
            value->byte[i].input = numbers[value->byte[i].input];
}

bool inputs_order(ExplainedInputs *inputs, Flow *flow) {
    size_t count = inputs->sources.count;
    if (!count)
        return true;
    unsigned *numbers = calloc(count, sizeof *numbers);
    if (!numbers || !ARRAY_RESERVE(&flow->inputs, count)) {
        free(numbers);
        return false;
    }
    for (size_t i = 0; i < flow->steps.count; i++)
        mark_reach(inputs, &flow->steps.items[i].result, REACHES_STEP);
    for (size_t i = 0; i < flow->results.count; i++)
        mark_reach(inputs, &flow->results.items[i], REACHES_RESULT);
    qsort(inputs->sources.items, count, sizeof(ExplainedSource), compare_sources);
    for (unsigned i = 0; i < count; i++) {
        numbers[inputs->sources.items[i].first_seen] = i;
        flow->inputs.items[flow->inputs.count++] = inputs->sources.items[i].input;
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
