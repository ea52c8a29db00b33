// Orders and commutes a Program's instructions so that few values need copying or spilling.
//
// Only instructions are scheduled. Constants, zeros, write masks and inputs in memory are loaded
// when first needed.
#ifndef VSHUF_SOLVER_CODEGEN_SCHEDULE_H
#define VSHUF_SOLVER_CODEGEN_SCHEDULE_H

#include "solver/request.h"

typedef struct {
    int step;
    int loaded_first; // an operand to load straight into the first register, or NO_STEP
    uint8_t spelling; // among step_spellings
    bool into_first;  // the result goes to the first register
} Turn;

// Released with free(schedule.turns.items).
typedef struct {
    ARRAY(Turn) turns;
    unsigned copies;
} Schedule;

// Registers are interchangeable but for the first, which returns the result, or is xmm0 if a legacy
// blendv reads its selector there.
bool first_register_matters(const Program *program);
bool program_has_selector(const Program *program);

typedef struct {
    int first;     // the input that starts in the first register, or NO_STEP
    uint64_t kept; // a bit for each whose register must not change
} ScheduleStart;

enum { SCHEDULE_EXACT_STEPS = 64 };

// The fewest copies, given enough registers, if `state_limit` states suffice to find them. The
// program has at most SCHEDULE_EXACT_STEPS steps. These are false when memory runs out.
bool schedule_exactly(const Program *program, const SearchRules *rules, ScheduleStart inputs,
                      unsigned state_limit, Schedule *schedule);

typedef enum {
    ORDER_AS_WRITTEN,
    ORDER_DEPTH_FIRST, // each output in turn, and whatever frees a register as soon as it can run
    ORDER_COUNT,
} GreedyOrder;

bool schedule_greedily(const Program *program, const SearchRules *rules, GreedyOrder order,
                       Schedule *schedule);

// Whether the step is a load, of bytes that the store may overwrite.
bool store_may_change(const Program *program, const Store *store, const Step *step);

// Whether a load costs nothing, and gives the same at any time.
bool load_is_repeatable(const Program *program, const Step *load);

// Gives the turn after which each store is made, or the count of turns for after the last.
void order_stores(const Program *program, const Schedule *schedule, int *after);

#endif
