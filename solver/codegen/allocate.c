// Tries a few schedules, and keeps the one that spills and copies least.
#include "solver/codegen/allocate.h"

#include "semantics/program/step.h"
#include "solver/codegen/commute.h"
#include "solver/codegen/registers.h"

// States of the exact scheduler. Rating is called for many candidates, so it looks at fewer.
enum { ALLOCATION_BUDGET = 20000, RATING_BUDGET = 300 };

static bool assign_once(const Program *program, const SearchRules *rules, const Schedule *schedule,
                        bool use_high_registers, Frame *frame, Routine *routine, Error *error) {
    *routine = (Routine){0};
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

// Replaces `best` if it is empty or longer. The steps are the same, so length is moves.
static bool try_registers(const Program *program, const SearchRules *rules,
                          const Schedule *schedule, bool use_high_registers, Frame frame,
                          Routine *best, Error *error) {
    Routine routine;
    bool ok = assign_once(program, rules, schedule, use_high_registers, &frame, &routine, error);
    if (ok && frame.slots) {
        routine_free(&routine);
        ok = assign_once(program, rules, schedule, use_high_registers, &frame, &routine, error);
    }
    if (ok && (!best->lines.count || routine.lines.count < best->lines.count)) {
        Routine worse = *best;
        *best = routine;
        routine = worse;
    }
    routine_free(&routine);
    return ok;
}

// Releases the schedule.
static bool try_schedule(const Program *program, const SearchRules *rules, Schedule *schedule,
                         const Frame *frame, Routine *best, Error *error) {
    bool ok = try_registers(program, rules, schedule, false, *frame, best, error);
    if (ok && program->isa & ISA_AVX512F && (best->spills || program->input_count > LOW_REGISTERS))
        ok = try_registers(program, rules, schedule, true, *frame, best, error);
    free(schedule->turns.items);
    return ok;
}

// The input that starts in xmm0, or NO_STEP. Without a frame, they take the registers in order.
static int first_input(const Program *program, const Frame *frame) {
    for (int i = 0; i < (int)program->input_count; i++)
        if (step_is_register_input(program, i) && (!frame || frame->input[i] == 0))
            return i;
    return NO_STEP;
}

bool allocate_linked(const Program *program, const SearchRules *rules, const Linkage *linkage,
                     Routine *routine, Error *error) {
    *routine = (Routine){0};
    Frame frame;
    if (!frame_plan(program, linkage, &frame, error))
        return false;
    Schedule schedule;
    bool ok = true, is_small = program->steps.count <= SCHEDULE_EXACT_STEPS;
    if (is_small)
        ok = schedule_exactly(program, rules, first_input(program, &frame), ALLOCATION_BUDGET,
                              &schedule)
                 ? try_schedule(program, rules, &schedule, &frame, routine, error)
                 : FAIL_OUT_OF_MEMORY(error);
    bool is_settled = is_small && !routine->spills;
    for (GreedyOrder order = 0; ok && !is_settled && order < ORDER_COUNT; order++)
        ok = schedule_greedily(program, rules, order, &schedule)
                 ? try_schedule(program, rules, &schedule, &frame, routine, error)
                 : FAIL_OUT_OF_MEMORY(error);
    if (!ok)
        routine_free(routine);
    return ok;
}

bool allocate_routine(const Program *program, const SearchRules *rules, Routine *routine,
                      Error *error) {
    *routine = (Routine){0};
    Linkage linkage;
    bool ok = linkage_of_program(program, &CONVENTION_SYSV, &linkage, error) &&
              allocate_linked(program, rules, &linkage, routine, error);
    placement_free(&linkage.placement);
    return ok;
}

unsigned allocate_copies(const Program *program, const SearchRules *rules) {
    Schedule schedule;
    bool ok =
        program->steps.count <= SCHEDULE_EXACT_STEPS
            ? schedule_exactly(program, rules, first_input(program, NULL), RATING_BUDGET, &schedule)
            : schedule_greedily(program, rules, ORDER_AS_WRITTEN, &schedule);
    free(schedule.turns.items);
    return ok ? schedule.copies : (unsigned)program->steps.count;
}
