// Tries a few schedules, and keeps the one that spills and copies least.
#include "solver/codegen/allocate.h"

#include "semantics/program/step.h"
#include "solver/codegen/commute.h"
#include "solver/codegen/registers.h"

// States of the exact scheduler. Rating is called for many candidates, so it looks at fewer.
enum { ALLOCATION_BUDGET = 20000, RATING_BUDGET = 300 };

typedef struct {
    const Program *program;
    const SearchRules *rules;
    Routine best;
    bool has_best;
    Error error; // of the last try that failed
} Allocation;

static bool assign_once(const Program *program, const SearchRules *rules, const Schedule *schedule,
                        bool use_high_registers, Frame *frame, Routine *routine, Error *error) {
    *routine = (Routine){.target.bits = 8 * frame->linkage->convention->pointer_bytes,
                         .is_fragment = !frame->linkage->returns};
    if (!program_copy(&routine->program, program))
        return FAIL_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < schedule->turns.count; i++) {
        Turn turn = schedule->turns.items[i];
        Commutation spellings[MAX_SPELLINGS];
        step_spellings(program, turn.step, rules, spellings);
        spelling_apply(&spellings[turn.spelling], &routine->program, turn.step);
    }
    return registers_assign(routine, schedule, use_high_registers, frame, error);
}

// Keeps the result if it is the shortest so far. The steps are the same, so length is moves. To run
// out of registers is no failure yet.
static bool try_registers(Allocation *allocation, const Schedule *schedule, bool use_high_registers,
                          Frame frame) {
    Routine routine;
    Error *error = &allocation->error;
    bool ok = assign_once(allocation->program, allocation->rules, schedule, use_high_registers,
                          &frame, &routine, error);
    if (ok && frame.slots) {
        routine_free(&routine);
        ok = assign_once(allocation->program, allocation->rules, schedule, use_high_registers,
                         &frame, &routine, error);
    }
    if (ok && frame_realigns(&frame) && frame_uses_general(&frame, allocation->program, RBP))
        ok = FAIL(error, ERROR_UNSUPPORTED, "too few vector registers may change");
    if (ok && (!allocation->has_best || routine.lines.count < allocation->best.lines.count)) {
        Routine worse = allocation->best;
        allocation->best = routine;
        allocation->has_best = true;
        routine = worse;
    }
    routine_free(&routine);
    return ok || error->kind == ERROR_UNSUPPORTED;
}

static bool is_settled(const Allocation *allocation) {
    return allocation->has_best && !allocation->best.spills;
}

static bool starts_or_ends_high(const Program *program, const Frame *frame) {
    bool is_high = frame->first >= LOW_REGISTERS;
    for (int i = 0; i < (int)program->input_count; i++)
        is_high |= step_is_register_input(program, i) && frame->input[i] >= LOW_REGISTERS;
    return is_high;
}

// Releases the schedule.
static bool try_schedule(Allocation *allocation, Schedule *schedule, Frame frame) {
    const Program *program = allocation->program;
    bool ok = true;
    do {
        ok = try_registers(allocation, schedule, false, frame);
        if (ok && program->isa & ISA_AVX512F &&
            (!is_settled(allocation) || program->input_count > LOW_REGISTERS ||
             starts_or_ends_high(program, &frame)))
            ok = try_registers(allocation, schedule, true, frame);
    } while (ok && !is_settled(allocation) && frame_borrow(&frame, program));
    free(schedule->turns.items);
    return ok;
}

// Without a frame, the inputs take the registers in order.
static ScheduleStart start_of(const Program *program, const Frame *frame) {
    ScheduleStart start = {NO_STEP, 0};
    for (int i = (int)program->input_count; i-- > 0;) {
        if (!step_is_register_input(program, i) || (frame && frame->linkage->absent >> i & 1))
            continue;
        if (!frame || frame->input[i] == frame->first)
            start.first = i;
        if (frame && !(frame->free.vectors >> frame->input[i] & 1))
            start.kept |= (uint64_t)1 << i;
    }
    return start;
}

bool allocate_linked(const Program *program, const SearchRules *rules, const Linkage *linkage,
                     Routine *routine, Error *error) {
    *routine = (Routine){0};
    Frame frame;
    if (!frame_plan(program, linkage, &frame, error))
        return false;
    Allocation allocation = {program, .rules = rules};
    Schedule schedule;
    bool ok = true, is_small = program->steps.count <= SCHEDULE_EXACT_STEPS;
    if (is_small)
        ok = schedule_exactly(program, rules, start_of(program, &frame), ALLOCATION_BUDGET,
                              &schedule)
                 ? try_schedule(&allocation, &schedule, frame)
                 : FAIL_OUT_OF_MEMORY(&allocation.error);
    bool is_done = is_small && is_settled(&allocation);
    for (GreedyOrder order = 0; ok && !is_done && order < ORDER_COUNT; order++)
        ok = schedule_greedily(program, rules, order, &schedule)
                 ? try_schedule(&allocation, &schedule, frame)
                 : FAIL_OUT_OF_MEMORY(&allocation.error);
    if (ok && allocation.has_best) {
        *routine = allocation.best;
        return true;
    }
    routine_free(&allocation.best);
    *error = allocation.error;
    return false;
}

bool allocate_routine(const Program *program, const SearchRules *rules, Routine *routine,
                      Error *error) {
    *routine = (Routine){0};
    Linkage linkage;
    bool ok = linkage_of_program(program, &linkage, error) &&
              allocate_linked(program, rules, &linkage, routine, error);
    placement_free(&linkage.placement);
    return ok;
}

double allocate_copies(const Program *program, const SearchRules *rules) {
    Schedule schedule;
    bool ok =
        program->steps.count <= SCHEDULE_EXACT_STEPS
            ? schedule_exactly(program, rules, start_of(program, NULL), RATING_BUDGET, &schedule)
            : schedule_greedily(program, rules, ORDER_AS_WRITTEN, &schedule);
    free(schedule.turns.items);
    return ok ? (double)schedule.copies : NAN;
}
