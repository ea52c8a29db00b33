// Finds the schedule with the fewest copies, by branch and bound.
//
// With registers to spare, all that bears on later copies is which instructions have run and which
// value is in the first register. That pair is the state.
#include "solver/codegen/schedule/schedule.h"

#include "semantics/program/step.h"
#include "solver/codegen/commute.h"
#include "support/bits.h"
#include "support/random.h"

#include <limits.h>
#include <string.h>

enum { MEMO_SIZE = 1 << 12, MOST_COPIES_IN_A_TURN = 4 };

// What a spelling asks of the registers.
typedef struct {
    int tied, selector;
    uint64_t reads;
} ValueDemand;

typedef struct {
    uint64_t done;
    int first; // the live value in the first register, or NO_STEP
} ScheduleState;

typedef struct {
    uint64_t done;
    int8_t first;
    uint8_t copies_plus_one;
} Visit;

typedef struct {
    uint64_t instructions;
    uint64_t may_take_first;
    uint64_t kept;
    uint64_t deferred; // values that are loaded when first needed
    uint64_t waits_for[SCHEDULE_EXACT_STEPS], readers[SCHEDULE_EXACT_STEPS];
    ValueDemand demand[SCHEDULE_EXACT_STEPS][MAX_SPELLINGS];
    uint8_t spellings[SCHEDULE_EXACT_STEPS];
    int result; // the value to return in the first register, or NO_STEP
    bool first_matters;

    Turn path[SCHEDULE_EXACT_STEPS];
    Schedule *best;
    unsigned states_left;
    Visit *memo; // absent during the first descent, which often ends the search
} Scheduler;

static uint64_t bit(int step) {
    return (uint64_t)1 << (unsigned)step % SCHEDULE_EXACT_STEPS;
}

static bool is_live(const Scheduler *scheduler, int value, uint64_t done) {
    return value != NO_STEP && (value == scheduler->result || scheduler->readers[value] & ~done);
}

// Takes a turn, and returns its copies.
static unsigned advance(const Scheduler *scheduler, ScheduleState *state, Turn turn) {
    const ValueDemand *demand = &scheduler->demand[turn.step][turn.spelling];
    uint64_t after = state->done | bit(turn.step);
    int first = state->first;
    unsigned copies = 0;
    if (turn.loaded_first != NO_STEP) {
        copies += first != NO_STEP;
        first = turn.loaded_first;
    }
    if (demand->selector != NO_STEP && first != demand->selector) {
        copies += 1 + (first != NO_STEP);
        first = demand->selector;
    }

    bool stays = is_live(scheduler, first, after);
    if (demand->tied == NO_STEP)
        copies += turn.into_first && stays;
    else if (!turn.into_first)
        copies += demand->tied == first || is_live(scheduler, demand->tied, after) ||
                  scheduler->kept & bit(demand->tied);
    else if (demand->tied == first)
        copies += stays;
    else
        copies += 1 + (first != NO_STEP);

    *state = (ScheduleState){after, turn.into_first ? turn.step : stays ? first : NO_STEP};
    if (!is_live(scheduler, state->first, after))
        state->first = NO_STEP;
    return copies;
}

static bool seen_cheaper(Scheduler *scheduler, ScheduleState state, unsigned copies) {
    if (!scheduler->memo)
        return false;
    Visit *visit = &scheduler->memo[(scramble(state.done) + (unsigned)state.first) % MEMO_SIZE];
    if (visit->copies_plus_one && visit->done == state.done && visit->first == state.first &&
        visit->copies_plus_one <= copies + 1)
        return true;
    *visit = (Visit){state.done, (int8_t)state.first, (uint8_t)(copies + 1)};
    return false;
}

static void finish(Scheduler *scheduler, ScheduleState state, unsigned depth, unsigned copies) {
    int result = scheduler->result;
    if (result != NO_STEP && result != state.first && !(scheduler->deferred & bit(result)))
        copies++;
    if (copies < scheduler->best->copies) {
        scheduler->best->copies = copies;
        scheduler->best->turns.count = depth;
        memcpy(scheduler->best->turns.items, scheduler->path, depth * sizeof(Turn));
    }
}

static void explore(Scheduler *scheduler, ScheduleState state, unsigned depth, unsigned copies);

static void try_turn(Scheduler *scheduler, ScheduleState state, unsigned depth, unsigned copies,
                     unsigned price, Turn turn) {
    const ValueDemand *demand = &scheduler->demand[turn.step][turn.spelling];
    bool may_take_first = scheduler->may_take_first & bit(turn.step) &&
                          (demand->selector == NO_STEP || demand->selector == demand->tied);
    for (unsigned choice = 0; choice < 2; choice++) {
        turn.into_first = choice != (turn.step == scheduler->result);
        ScheduleState next = state;
        if ((may_take_first || !turn.into_first) && advance(scheduler, &next, turn) == price) {
            scheduler->path[depth] = turn;
            explore(scheduler, next, depth + 1, copies + price);
        }
    }
}

static void try_step(Scheduler *scheduler, ScheduleState state, unsigned depth, unsigned copies,
                     unsigned price, int step) {
    for (uint8_t spelling = 0; spelling < scheduler->spellings[step]; spelling++) {
        Turn turn = {.step = step, .loaded_first = NO_STEP, .spelling = spelling};
        try_turn(scheduler, state, depth, copies, price, turn);
        uint64_t loads = scheduler->demand[step][spelling].reads & scheduler->deferred;
        FOR_EACH_BIT(load, scheduler->first_matters ? loads : 0) {
            turn.loaded_first = (int)load;
            if (!(scheduler->readers[turn.loaded_first] & state.done))
                try_turn(scheduler, state, depth, copies, price, turn);
        }
    }
}

static bool can_improve(const Scheduler *scheduler, unsigned copies) {
    return copies < scheduler->best->copies &&
           (scheduler->states_left > 0 || scheduler->best->copies == UINT_MAX);
}

static void explore(Scheduler *scheduler, ScheduleState state, unsigned depth, unsigned copies) {
    if (!can_improve(scheduler, copies) || seen_cheaper(scheduler, state, copies))
        return;
    uint64_t waiting = scheduler->instructions & ~state.done;
    if (!waiting) {
        finish(scheduler, state, depth, copies);
        return;
    }
    scheduler->states_left -= scheduler->states_left > 0;
    for (unsigned price = 0; price <= MOST_COPIES_IN_A_TURN; price++)
        for (uint64_t rest = waiting; rest && can_improve(scheduler, copies + price);
             rest &= rest - 1)
            if (!(scheduler->waits_for[__builtin_ctzll(rest)] & waiting))
                try_step(scheduler, state, depth, copies, price, __builtin_ctzll(rest));
}

static void describe(Scheduler *scheduler, const Program *program, const SearchRules *rules,
                     int step) {
    Commutation spellings[MAX_SPELLINGS];
    scheduler->instructions |= bit(step);
    if (scheduler->first_matters && !step_is_general(&program->steps.items[step]))
        scheduler->may_take_first |= bit(step);
    scheduler->spellings[step] = (uint8_t)step_spellings(program, step, rules, spellings);
    for (unsigned i = 0; i < scheduler->spellings[step]; i++) {
        ValueDemand *demand = &scheduler->demand[step][i];
        *demand =
            (ValueDemand){step_tied(&spellings[i].step), step_selector(&spellings[i].step), 0};
        int reads[STEP_MAX_READS];
        for (unsigned k = step_reads(&spellings[i].step, reads); k-- > 0;) {
            demand->reads |= bit(reads[k]);
            scheduler->readers[reads[k]] |= bit(step);
        }
        scheduler->waits_for[step] |= demand->reads;
    }
}

bool program_has_selector(const Program *program) {
    for (size_t i = 0; i < program->steps.count; i++)
        if (step_selector(&program->steps.items[i]) != NO_STEP)
            return true;
    return false;
}

bool first_register_matters(const Program *program) {
    return program->output_count > 0 || program_has_selector(program);
}

bool schedule_exactly(const Program *program, const SearchRules *rules, ScheduleStart inputs,
                      unsigned state_limit, Schedule *schedule) {
    *schedule = (Schedule){.copies = UINT_MAX};
    if (!ARRAY_RESERVE(&schedule->turns, program->steps.count))
        return false;
    Scheduler scheduler = {
        .result = program->output_count > 0 ? program->output[0] : NO_STEP,
        .first_matters = first_register_matters(program),
        .kept = inputs.kept,
        .best = schedule,
    };
    ScheduleState start = {.first = inputs.first};
    for (int i = 0; i < (int)program->steps.count; i++) {
        if (program->steps.items[i].kind == STEP_INSTRUCTION)
            describe(&scheduler, program, rules, i);
        else if (!step_is_register_input(program, i))
            scheduler.deferred |= bit(i);
    }
    if (!is_live(&scheduler, start.first, 0))
        start.first = NO_STEP;

    explore(&scheduler, start, 0, 0);
    if (schedule->copies == 0)
        return true;
    Visit memo[MEMO_SIZE] = {0};
    scheduler.memo = memo;
    scheduler.states_left = state_limit;
    explore(&scheduler, start, 0, 0);
    return true;
}
