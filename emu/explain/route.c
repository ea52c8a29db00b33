// Finds which byte of which operand one instruction puts in each byte of its result.
//
// Two operands may hold the same input lane, so the values do not tell. The instruction runs again
// with a new label on each source byte. Constants stay, as they may be its controls.
#include "emu/explain/route.h"

#include <string.h>

enum { FIRST_LABEL = 0x20000 };

typedef struct {
    Vector loaded, stored;
} MovedBytes;

static bool load(void *context, const Access *access, Term *bytes, Error *error) {
    (void)error;
    memcpy(bytes, ((MovedBytes *)context)->loaded.byte, access->size * sizeof *bytes);
    return true;
}

static bool store(void *context, const Access *access, const Term *bytes, Error *error) {
    (void)error;
    Vector *stored = &((MovedBytes *)context)->stored;
    stored->size = access->size;
    for (unsigned i = 0; i < access->size; i++)
        stored->byte[i] = bytes[i];
    return true;
}

static Vector relabel(Terms *terms, Vector value, unsigned source) {
    uint64_t ignored;
    for (unsigned i = 0; i < value.size; i++)
        if (!term_value(terms, value.byte[i], &ignored))
            value.byte[i] = term_variable(terms, 8, FIRST_LABEL + source * VECTOR_MAX_BYTES + i);
    return value;
}

void route_step(Machine *machine, const Instruction *instruction, const ZydisRegister *sources,
                const Vector *loaded, FlowStep *step) {
    Terms *terms = machine->terms;
    MovedBytes moved = {*loaded, {0}};
    machine->memory = (Memory){&moved, load, store};
    for (unsigned i = 0; i < step->source_count; i++) {
        Vector value = relabel(terms, sources[i] ? machine_read(machine, sources[i]) : *loaded, i);
        if (sources[i])
            machine_write(machine, sources[i], &value);
        else
            moved.loaded = value;
    }
    Error ignored;
    if (!step->result.size || !machine_execute(machine, instruction, &ignored))
        return;
    Vector result = moved.stored.size ? moved.stored
                                      : machine_read(machine, instruction->operands[0].reg.value);
    for (unsigned i = 0; i < step->result.size; i++) {
        TermNode node = term_node(terms, result.byte[i]);
        uint64_t label = node.value - FIRST_LABEL;
        if (node.kind == TERM_VARIABLE && label < (uint64_t)step->source_count * VECTOR_MAX_BYTES)
            step->route[i] =
                (Route){true, (uint8_t)(label / VECTOR_MAX_BYTES), label % VECTOR_MAX_BYTES};
    }
}
