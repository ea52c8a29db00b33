// Walks a schedule, keeping track of what each register holds. When registers run out, the value
// that is needed last gives way.
#include "solver/codegen/registers.h"

#include "semantics/program/step.h"
#include "semantics/x86/machine.h"
#include "solver/codegen/addresses.h"

#include <assert.h>
#include <limits.h>

enum { NOWHERE = -1 };

typedef uint32_t RegisterSet;

typedef struct {
    int place, slot;     // a register's number and a spill slot's, or NOWHERE
    int last_turn;       // the last that reads it, or -1
    unsigned outputs;    // those that it has yet to become
    RegisterSet reach;   // where every instruction that names it can
    RegisterSet allowed; // those of them that may change
} LiveValue;

typedef struct {
    int holder[VECTOR_REGISTERS];
    RegisterSet pinned; // operands of the current turn
} Bank;

typedef struct {
    Encoder encoder;
    const Program *program;
    const Schedule *schedule;
    Frame frame;
    unsigned slots_used;
    bool spares_first;
    int turn;
    LiveValue *values;
    int *slot_holder;
    int *stored_after; // for each store: a turn, or the count of turns for after the last
    Bank vectors, masks, generals;
} Assigner;

static const Step *step_at(const Assigner *assigner, int value) {
    return &assigner->program->steps.items[value];
}

static bool is_mask(const Assigner *assigner, int value) {
    return step_at(assigner, value)->kind == STEP_WRITE_MASK;
}

static Bank *bank_of(Assigner *assigner, int value) {
    if (step_is_general(step_at(assigner, value)))
        return &assigner->generals;
    return is_mask(assigner, value) ? &assigner->masks : &assigner->vectors;
}

static bool is_needed(const Assigner *assigner, int value, int turn) {
    return value != NO_STEP &&
           (assigner->values[value].last_turn >= turn || assigner->values[value].outputs);
}

// Only a copy of the type's full width is free.
static unsigned copy_width(const Assigner *assigner, int value) {
    if (step_is_general(step_at(assigner, value)))
        return GENERAL_WIDTH;
    return MAXIMUM(step_at(assigner, value)->width, type_bytes(assigner->program->type));
}

// A write mask comes after the constant that it is made from.
static unsigned operands_of(const Assigner *assigner, const Step *step,
                            int operands[STEP_MAX_READS + 2]) {
    unsigned count = step_reads(step, operands);
    if (step->write_mask != NO_STEP && step_at(assigner, step->write_mask)->source_count)
        operands[count++] = step_at(assigner, step->write_mask)->source[0].step;
    if (step->write_mask != NO_STEP)
        operands[count++] = step->write_mask;
    return count;
}

static int next_turn_reading(const Assigner *assigner, int value) {
    for (int turn = assigner->turn; turn <= assigner->values[value].last_turn; turn++) {
        int operands[STEP_MAX_READS + 2];
        const Step *step = step_at(assigner, assigner->schedule->turns.items[turn].step);
        for (unsigned k = operands_of(assigner, step, operands); k-- > 0;)
            if (operands[k] == value)
                return turn;
    }
    return INT_MAX;
}

static void settle(Assigner *assigner, int value, unsigned number) {
    Bank *bank = bank_of(assigner, value);
    if (assigner->values[value].place != NOWHERE)
        bank->holder[assigner->values[value].place] = NO_STEP;
    if (bank->holder[number] != NO_STEP)
        assigner->values[bank->holder[number]].place = NOWHERE;
    bank->holder[number] = value;
    bank->pinned |= 1U << number;
    assigner->values[value].place = (int)number;
}

static void copy(Assigner *assigner, int value, unsigned number) {
    unsigned width = copy_width(assigner, value);
    assigner->encoder.step = value;
    assigner->encoder.routine->copies++;
    encode_move(&assigner->encoder, operand_vector(number, width),
                operand_vector((unsigned)assigner->values[value].place, width), true);
}

static void move_with_slot(Assigner *assigner, int value, unsigned number, bool stores) {
    uint64_t mask = step_at(assigner, value)->value;
    bool in_mask = is_mask(assigner, value);
    unsigned size = in_mask ? mask_bytes(mask) : copy_width(assigner, value);
    Operand slot = frame_slot(&assigner->frame, (unsigned)assigner->values[value].slot, size);
    Operand name =
        in_mask ? operand_register(ZYDIS_REGISTER_K0 + number) : operand_vector(number, size);
    assigner->encoder.step = value;
    if (in_mask)
        encode_mask_move(&assigner->encoder, stores ? slot : name, stores ? name : slot, mask);
    else if (size == GENERAL_WIDTH)
        ENCODE(&assigner->encoder, MOV, stores ? slot : name, stores ? name : slot);
    else
        encode_move(&assigner->encoder, stores ? slot : name, stores ? name : slot, true);
}

static void run_out_of_registers(Assigner *assigner, int value) {
    if (assigner->encoder.error.kind == ERROR_NONE)
        error_set(&assigner->encoder.error, ERROR_UNSUPPORTED, "too few %s registers may change",
                  is_mask(assigner, value)                    ? "mask"
                  : step_is_general(step_at(assigner, value)) ? "general"
                                                              : "vector");
}

// A free load is made again, unless a store may have changed it. Any other value that could be made
// again is spilled at the same price, unless there is no stack.
static void spill(Assigner *assigner, int value) {
    const Program *program = assigner->program;
    StepKind kind = step_at(assigner, value)->kind;
    if (assigner->values[value].slot != NOWHERE ||
        (kind == STEP_LOAD && load_is_repeatable(program, step_at(assigner, value))))
        return;
    assigner->encoder.routine->spills++;
    if (!assigner->frame.linkage->returns) {
        if (kind == STEP_INSTRUCTION || kind == STEP_LOAD || step_is_register_input(program, value))
            run_out_of_registers(assigner, value);
        return;
    }
    unsigned slot = 0;
    while (slot < assigner->slots_used &&
           is_needed(assigner, assigner->slot_holder[slot], assigner->turn))
        slot++;
    assigner->slots_used = MAXIMUM(assigner->slots_used, slot + 1);
    assigner->slot_holder[slot] = value;
    assigner->values[value].slot = (int)slot;
    move_with_slot(assigner, value, (unsigned)assigner->values[value].place, true);
}

// Finds a register for a value. What it holds is either spilled or not needed from `turn` on.
static unsigned take(Assigner *assigner, int value, int turn) {
    Bank *bank = bank_of(assigner, value);
    RegisterSet allowed = assigner->values[value].allowed;
    // High registers go first, to leave the others to the instructions that cannot name them.
    unsigned start = allowed >> LOW_REGISTERS ? LOW_REGISTERS : 0;
    RegisterSet spared =
        assigner->spares_first && bank == &assigner->vectors ? 1U << assigner->frame.first : 0;
    for (unsigned i = 0; i <= VECTOR_REGISTERS; i++) {
        unsigned number =
            i < VECTOR_REGISTERS ? (start + i) % VECTOR_REGISTERS : assigner->frame.first;
        RegisterSet open = allowed & (i < VECTOR_REGISTERS ? ~spared : spared);
        bool is_held = turn == assigner->turn && bank->pinned >> number & 1;
        if (open >> number & 1 && !is_held && !is_needed(assigner, bank->holder[number], turn))
            return number;
    }
    unsigned victim = 0;
    int furthest = -2;
    for (unsigned number = 0; number < VECTOR_REGISTERS; number++) {
        if (!((allowed & ~bank->pinned) >> number & 1))
            continue;
        int next = next_turn_reading(assigner, bank->holder[number]);
        if (next > furthest) {
            furthest = next;
            victim = number;
        }
    }
    if (allowed & ~bank->pinned)
        spill(assigner, bank->holder[victim]);
    else
        run_out_of_registers(assigner, value);
    return victim;
}

static int mask_general(const Assigner *assigner) {
    int number = assigner->frame.mask_general;
    bool is_busy = number != NO_REGISTER &&
                   is_needed(assigner, assigner->generals.holder[number], assigner->turn);
    return is_busy ? NO_REGISTER : number;
}

static Operand load_operand(Assigner *assigner, int value) {
    const Step *load = step_at(assigner, value);
    return address_operand(&assigner->frame, &assigner->encoder, load->place, load->width);
}

// Puts a value in a register whose content is no longer wanted.
static void bring(Assigner *assigner, int value, unsigned number) {
    const Program *program = assigner->program;
    unsigned width = type_bytes(program->type);
    assigner->encoder.step = value;
    if (assigner->values[value].place != NOWHERE)
        copy(assigner, value, number);
    else if (assigner->values[value].slot != NOWHERE)
        move_with_slot(assigner, value, number, false);
    else if (is_mask(assigner, value) && step_at(assigner, value)->mnemonic)
        encode_made_mask(&assigner->encoder, step_at(assigner, value), number,
                         assigner->values[step_at(assigner, value)->source[0].step].place);
    else if (step_is_register_input(program, value))
        ; // it is absent, or lost with an error
    else if (step_at(assigner, value)->kind == STEP_INPUT)
        encode_move(&assigner->encoder, operand_vector(number, width),
                    frame_input(&assigner->frame, value, 0, width), false);
    else if (step_at(assigner, value)->kind == STEP_LOAD)
        encode_move(&assigner->encoder, operand_vector(number, step_at(assigner, value)->width),
                    load_operand(assigner, value), false);
    else if (is_mask(assigner, value))
        encode_write_mask(&assigner->encoder, value, number, mask_general(assigner));
    else
        encode_value(&assigner->encoder, value, number);
    settle(assigner, value, number);
}

static unsigned fetch(Assigner *assigner, int value) {
    const LiveValue *live = &assigner->values[value];
    if (live->place == NOWHERE || !(live->reach >> live->place & 1))
        bring(assigner, value, take(assigner, value, assigner->turn));
    assert(live->place >= 0);
    bank_of(assigner, value)->pinned |= 1U << live->place;
    return (unsigned)live->place;
}

static bool may_be_first(const Assigner *assigner, int value) {
    return value != NO_STEP && assigner->values[value].allowed >> assigner->frame.first & 1;
}

// Moves out of the first register what is needed from `turn` on.
static void vacate_first(Assigner *assigner, int turn) {
    int value = assigner->vectors.holder[assigner->frame.first];
    assigner->vectors.pinned |= 1U << assigner->frame.first;
    if (is_needed(assigner, value, turn))
        bring(assigner, value, take(assigner, value, assigner->turn));
}

static void bring_first(Assigner *assigner, int value) {
    if (may_be_first(assigner, value) &&
        assigner->values[value].place != (int)assigner->frame.first) {
        vacate_first(assigner, assigner->turn);
        bring(assigner, value, assigner->frame.first);
    }
}

// Picks the register of the result, and puts there the value that the instruction overwrites.
static unsigned prepare_destination(Assigner *assigner, Turn turn) {
    int tied = step_tied(step_at(assigner, turn.step)), later = assigner->turn + 1;
    unsigned first = assigner->frame.first;
    bool into_first = turn.into_first && may_be_first(assigner, turn.step);
    if (tied == NO_STEP && !into_first)
        return take(assigner, turn.step, later);
    unsigned place = tied == NO_STEP ? first : (unsigned)assigner->values[tied].place;
    if (into_first) {
        vacate_first(assigner, place == first ? later : assigner->turn);
        if (place != first)
            copy(assigner, tied, first);
        return first;
    }
    if (!is_needed(assigner, tied, later) && assigner->values[turn.step].allowed >> place & 1)
        return place;
    unsigned number = take(assigner, turn.step, assigner->turn);
    copy(assigner, tied, number);
    return number;
}

static Operand source_operand(Assigner *assigner, const Step *step, StepSource source) {
    if (!source.in_memory)
        return operand_vector((unsigned)assigner->values[source.step].place, source.width);
    if (step_at(assigner, source.step)->kind == STEP_INPUT)
        return frame_input(&assigner->frame, source.step, source.offset, source.width);
    if (step_at(assigner, source.step)->kind == STEP_LOAD)
        return load_operand(assigner, source.step);
    return operand_constant(&assigner->encoder, source.step, source.offset, source.width,
                            step_control_bits(assigner->program, step));
}

static void run_turn(Assigner *assigner, Turn turn) {
    const Step *step = step_at(assigner, turn.step);
    int operands[STEP_MAX_READS + 2];
    unsigned count = operands_of(assigner, step, operands);
    assigner->vectors.pinned = assigner->masks.pinned = assigner->generals.pinned = 0;
    for (unsigned k = 0; k < count; k++)
        if (assigner->values[operands[k]].place != NOWHERE)
            bank_of(assigner, operands[k])->pinned |= 1U << assigner->values[operands[k]].place;
    bring_first(assigner, turn.loaded_first);
    bring_first(assigner, step_selector(step));
    for (unsigned k = 0; k < count; k++)
        fetch(assigner, operands[k]);
    if (assigner->encoder.error.kind != ERROR_NONE)
        return;

    unsigned destination = prepare_destination(assigner, turn);
    if (assigner->encoder.error.kind != ERROR_NONE)
        return;
    Operand sources[STEP_MAX_SOURCES];
    for (unsigned k = 0; k < step->source_count; k++)
        sources[k] = source_operand(assigner, step, step->source[k]);
    unsigned mask = step->write_mask == NO_STEP ? 0 : fetch(assigner, step->write_mask);
    assigner->encoder.step = turn.step;
    encode_step(&assigner->encoder, step, destination, sources, mask);
    settle(assigner, turn.step, destination);
}

// What a store may change, and a later one copies, is loaded first.
static void load_ahead_of(Assigner *assigner, size_t index) {
    const Program *program = assigner->program;
    for (size_t i = 0; i < program->output_count + program->stores.count; i++) {
        int value = i < program->output_count
                        ? program->output[i]
                        : program->stores.items[i - program->output_count].step;
        const LiveValue *live = &assigner->values[value];
        assigner->vectors.pinned = 0;
        if (live->outputs && live->place == NOWHERE && live->slot == NOWHERE &&
            store_may_change(program, &program->stores.items[index], step_at(assigner, value)))
            fetch(assigner, value);
    }
}

static void store_outputs(Assigner *assigner) {
    for (size_t i = 0; i < assigner->program->stores.count; i++) {
        if (assigner->stored_after[i] != assigner->turn)
            continue;
        const Store *store = &assigner->program->stores.items[i];
        load_ahead_of(assigner, i);
        assigner->vectors.pinned = assigner->generals.pinned = 0;
        unsigned number = fetch(assigner, store->step);
        encode_store(
            &assigner->encoder, store,
            address_operand(&assigner->frame, &assigner->encoder, store->place, store->width),
            number);
        assigner->values[store->step].outputs--;
    }
}

static void plan_outputs(Assigner *assigner, RegisterSet low) {
    const Program *program = assigner->program;
    for (unsigned i = 0; i < program->output_count; i++)
        assigner->values[program->output[i]].outputs++;
    for (size_t i = 0; i < program->stores.count; i++) {
        const Store *store = &program->stores.items[i];
        assigner->values[store->step].outputs++;
        if (!store_reaches_high_registers(store, program->isa))
            assigner->values[store->step].reach &= low;
    }
    order_stores(program, assigner->schedule, assigner->stored_after);
}

static void plan(Assigner *assigner, bool use_high_registers) {
    const Scratch *scratch = &assigner->frame.free;
    const RegisterSet low = (1U << LOW_REGISTERS) - 1;
    const Program *program = assigner->program;
    for (unsigned number = 0; number < VECTOR_REGISTERS; number++)
        assigner->vectors.holder[number] = assigner->masks.holder[number] =
            assigner->generals.holder[number] = NO_STEP;
    for (int value = 0; value < (int)program->steps.count; value++) {
        bool may_be_high = use_high_registers &&
                           (step_at(assigner, value)->width == 64 || program->isa & ISA_AVX512VL);
        RegisterSet allowed = is_mask(assigner, value)                    ? scratch->masks
                              : step_is_general(step_at(assigner, value)) ? scratch->generals
                                                                          : scratch->vectors;
        assigner->values[value] =
            (LiveValue){NOWHERE, NOWHERE, -1, 0, may_be_high ? ~0U : low, allowed};
        if (step_is_register_input(program, value) &&
            !(assigner->frame.linkage->absent >> value & 1))
            settle(assigner, value, assigner->frame.input[value]);
    }
    for (int turn = 0; turn < (int)assigner->schedule->turns.count; turn++) {
        int made = assigner->schedule->turns.items[turn].step, operands[STEP_MAX_READS + 2];
        const Step *step = step_at(assigner, made);
        RegisterSet reach =
            use_high_registers && step_reaches_high_registers(step, program->isa) ? ~0U : low;
        assigner->values[made].reach &= reach;
        for (unsigned k = operands_of(assigner, step, operands); k-- > 0;) {
            assigner->values[operands[k]].last_turn = turn;
            assigner->values[operands[k]].reach &= reach;
        }
    }
    plan_outputs(assigner, low);
    for (size_t value = 0; value < program->steps.count; value++)
        assigner->values[value].allowed &= assigner->values[value].reach;
}

// Gives the register that an output ends in, and pins it.
static unsigned deliver_result(Assigner *assigner, unsigned index) {
    const Linkage *linkage = assigner->frame.linkage;
    const Piece *output = index ? &linkage->result[index] : &linkage->output;
    int value = assigner->program->output[index];
    if (output->place != PLACE_VECTOR)
        return fetch(assigner, value);
    int holder = assigner->vectors.holder[output->number];
    assigner->vectors.pinned |= 1U << output->number;
    if (holder != value && is_needed(assigner, holder, assigner->turn))
        bring(assigner, holder, take(assigner, holder, assigner->turn));
    if (holder != value)
        bring(assigner, value, output->number);
    assigner->values[value].outputs--;
    return output->number;
}

static void run_schedule(Assigner *assigner) {
    frame_enter(&assigner->frame, &assigner->encoder);
    for (; assigner->turn < (int)assigner->schedule->turns.count; assigner->turn++) {
        run_turn(assigner, assigner->schedule->turns.items[assigner->turn]);
        if (assigner->encoder.error.kind != ERROR_NONE)
            return;
        store_outputs(assigner);
    }
    store_outputs(assigner);
    unsigned results[LINKAGE_MAX_RESULTS] = {0};
    assigner->vectors.pinned = 0;
    for (unsigned i = 0; i < assigner->program->output_count; i++)
        results[i] = deliver_result(assigner, i);
    frame_leave(&assigner->frame, &assigner->encoder, results);
}

bool registers_assign(Routine *routine, const Schedule *schedule, bool use_high_registers,
                      Frame *frame, Error *error) {
    size_t count = routine->program.steps.count;
    Assigner assigner = {
        .encoder.routine = routine,
        .program = &routine->program,
        .schedule = schedule,
        .frame = *frame,
        .spares_first = first_register_matters(&routine->program),
        .values = calloc(count, sizeof(LiveValue)),
        .slot_holder = calloc(count, sizeof(int)),
        .stored_after = calloc(routine->program.stores.count + 1, sizeof(int)),
    };
    if (assigner.values && assigner.slot_holder && assigner.stored_after) {
        plan(&assigner, use_high_registers);
        run_schedule(&assigner);
    } else {
        error_set(&assigner.encoder.error, ERROR_SYSTEM, "out of memory");
    }
    free(assigner.values);
    free(assigner.slot_holder);
    free(assigner.stored_after);
    frame->slots = MAXIMUM(frame->slots, assigner.slots_used);
    if (assigner.encoder.error.kind != ERROR_NONE)
        *error = assigner.encoder.error;
    return assigner.encoder.error.kind == ERROR_NONE;
}
