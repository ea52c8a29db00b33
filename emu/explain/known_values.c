// Runs the code that leads to a place on the emulator, from undefined registers, until what is
// known at each meeting of paths no longer changes. Only direct jumps are seen.
#include "emu/explain/known_values.h"

#include "emu/explain/outline.h"
#include "emu/model/emulator.h"

#include <string.h>

typedef struct {
    bool leads_there, is_reached, is_meeting, has_changed;
    State *before; // at a meeting, once a path has come
} PlaceFacts;

typedef struct {
    const Image *image;
    CodeOutline outline;
    PlaceFacts *places;
    Emulator emulator;
    bool has_changed, out_of_memory;
} Propagation;

static bool goes_on(const OutlinedInstruction *item) {
    return item->transfer == TRANSFER_NONE || item->transfer == TRANSFER_BRANCH ||
           item->transfer == TRANSFER_CALL;
}

static bool jumps(const OutlinedInstruction *item) {
    return item->target != NO_INSTRUCTION && item->transfer != TRANSFER_CALL;
}

static void forget_all(State *state) {
    memset(&state->undefined, UINT8_MAX, sizeof state->undefined);
}

static void arrive(Propagation *run, size_t index, const State *state) {
    PlaceFacts *place = &run->places[index];
    if (!place->leads_there)
        return;
    bool changes = !place->before;
    if (!place->before && !(place->before = calloc(1, sizeof *state))) {
        run->out_of_memory = true;
        return;
    }
    if (changes)
        *place->before = *state;
    uint8_t *undefined = (uint8_t *)&place->before->undefined;
    const uint8_t *own = (uint8_t *)&place->before->registers;
    for (size_t i = 0; i < offsetof(Registers, flags); i++)
        if (!undefined[i] && (((const uint8_t *)&state->undefined)[i] ||
                              ((const uint8_t *)&state->registers)[i] != own[i])) {
            undefined[i] = UINT8_MAX;
            changes = true;
        }
    place->before->undefined.flags = UINT64_MAX;
    place->has_changed |= changes;
    run->has_changed |= changes;
}

static void forget_written(State *state, const Instruction *instruction) {
    state->undefined.flags = UINT64_MAX;
    for (unsigned i = 0; i < instruction->decoded.operand_count; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER ||
            !(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
            continue;
        ZydisRegister whole =
            ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, operand->reg.value);
        unsigned size;
        uint8_t *bytes =
            registers_find(&state->undefined, whole ? whole : operand->reg.value, &size);
        if (bytes)
            memset(bytes, UINT8_MAX, size);
    }
}

// What fails, as a load through an undefined pointer does, leaves its results undefined.
static void execute(Propagation *run, const OutlinedInstruction *item, State *state) {
    Emulator *emulator = &run->emulator;
    Stepper stepper = {.image = run->image, .pc = item->address};
    Error ignored;
    if (!stepper_fetch(&stepper, &ignored))
        return;
    emulator->accessed = 0;
    bool is_known = item->transfer == TRANSFER_NONE && !string_counter(&stepper.instruction) &&
                    machine_execute(&emulator->machine, &stepper.instruction, &ignored);
    const Section *read = image_section_at(run->image, emulator->accessed);
    if (is_known && !(read && read->kind == SECTION_WRITABLE))
        return;
    emulator_save(emulator);
    forget_written(state, &stepper.instruction);
    if (item->transfer == TRANSFER_CALL)
        forget_all(state);
    emulator_resume(emulator, state);
}

static void run_block(Propagation *run, size_t index) {
    State state = *run->places[index].before;
    run->places[index].has_changed = false;
    run->out_of_memory |= terms_failed(run->emulator.machine.terms);
    emulator_clear_terms(&run->emulator);
    emulator_resume(&run->emulator, &state);
    for (bool is_last = false; !is_last; index++) {
        const OutlinedInstruction *item = &run->outline.items[index];
        bool continues = goes_on(item) && index + 1 < run->outline.count;
        is_last =
            !continues || run->places[index + 1].is_meeting || !run->places[index + 1].leads_there;
        execute(run, item, &state);
        if (jumps(item) || is_last)
            emulator_save(&run->emulator);
        if (jumps(item))
            arrive(run, item->target, &state);
        if (continues && is_last)
            arrive(run, index + 1, &state);
    }
    run->emulator.state = NULL;
}

static void mark_ways(Propagation *run, size_t goal) {
    const OutlinedInstruction *items = run->outline.items;
    PlaceFacts *places = run->places;
    places[goal].leads_there = places[goal].is_meeting = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = run->outline.count; i-- > 0;)
            if (!places[i].leads_there &&
                ((goes_on(&items[i]) && places[i + 1].leads_there) ||
                 (jumps(&items[i]) && places[items[i].target].leads_there)))
                grew = places[i].leads_there = true;
    }
    for (size_t i = 0; i < run->outline.count; i++)
        if (jumps(&items[i]))
            places[items[i].target].is_meeting = places[items[i].target].is_reached = true;
}

// Code that nothing is seen to reach is a function's start, or a case of a jump table.
static void enter_roots(Propagation *run) {
    const OutlinedInstruction *items = run->outline.items;
    State unknown = {0};
    forget_all(&unknown);
    for (size_t i = 0; i < run->outline.count; i++) {
        PlaceFacts *place = &run->places[i];
        bool is_root = i == 0 || (!place->is_reached && !items[i].is_padding);
        run->places[i + 1].is_reached |= (is_root || place->is_reached) && goes_on(&items[i]);
        const size_t roots[] = {is_root ? i : NO_INSTRUCTION, items[i].transfer == TRANSFER_CALL
                                                                  ? items[i].target
                                                                  : NO_INSTRUCTION};
        for (size_t j = 0; j < LENGTH(roots); j++)
            if (roots[j] != NO_INSTRUCTION) {
                run->places[roots[j]].is_meeting = true;
                arrive(run, roots[j], &unknown);
            }
    }
}

static bool propagate(Propagation *run, size_t goal, State *known) {
    Terms *terms = terms_new();
    if (!terms || !(run->places = calloc(run->outline.count + 1, sizeof *run->places))) {
        terms_free(terms);
        return false;
    }
    emulator_init(&run->emulator, terms, run->image);
    mark_ways(run, goal);
    enter_roots(run);
    while (run->has_changed && !run->out_of_memory) {
        run->has_changed = false;
        for (size_t i = 0; i < run->outline.count; i++)
            if (run->places[i].has_changed)
                run_block(run, i);
    }
    if (run->places[goal].before)
        *known = *run->places[goal].before;
    bool done = !run->out_of_memory && !terms_failed(terms);
    for (size_t i = 0; i < run->outline.count; i++)
        free(run->places[i].before);
    free(run->places);
    emulator_free(&run->emulator);
    terms_free(terms);
    return done;
}

bool known_values_at(const Image *image, uint64_t address, State *known, Error *error) {
    Propagation run = {.image = image};
    forget_all(known);
    bool done = code_outline_around(&run.outline, image, address, error) &&
                (propagate(&run, code_outline_find(&run.outline, address), known) ||
                 FAIL_OUT_OF_MEMORY(error));
    free(run.outline.items);
    return done;
}
