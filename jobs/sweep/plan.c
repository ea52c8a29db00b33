// Yields a shard's cases in order, in constant memory.
#include "jobs/sweep/plan.h"

#include "formats/text/mask/mask_text.h"
#include "jobs/sweep/arithmetic/arithmetic.h"
#include "support/array.h"
#include "support/random.h"

enum { SMALL_SPACE = 10000, SEEN_SLOTS = 1 << 20, MAX_REDRAWS = 16 };

// A type of up to four lanes is sampled by shuffling its masks.
static bool is_small(const SweepPlan *plan) {
    return mask_space(plan->type, !plan->no_zeros) <= SMALL_SPACE;
}

uint64_t plan_total(const SweepPlan *plan) {
    uint64_t space = mask_space(plan->type, !plan->no_zeros);
    if (plan->random == 0)
        return space;
    return plan->extras || plan->arithmetic ? plan->random : MINIMUM(plan->random, space);
}

uint64_t plan_shard_total(const SweepPlan *plan) {
    uint64_t total = plan_total(plan);
    return total / plan->shards + (plan->shard < total % plan->shards);
}

// A seeded permutation of the ranks: a Feistel network, as the space is a square.
static uint64_t shuffled_rank(const SweepPlan *plan, uint64_t draw) {
    uint64_t space = mask_space(plan->type, !plan->no_zeros), side = 1;
    while (side * side < space)
        side++;
    uint64_t high = draw % space / side, low = draw % side;
    Random keys = {scramble(plan->seed) + draw / space};
    for (unsigned round = 0; round < 4; round++) {
        uint64_t mixed = (high + scramble(random_next(&keys) + low) % side) % side;
        high = low;
        low = mixed;
    }
    return high * side + low;
}

static void draw_case(const SweepPlan *plan, uint64_t draw, SweepCase *sweep_case,
                      CaseExpression *expression) {
    uint64_t seed = scramble(scramble(plan->seed + 1) + draw);
    bool zeros = !plan->no_zeros;
    if (plan->arithmetic) {
        ArithmeticOptions options = {plan->type, plan->extras, zeros, plan->style.language};
        case_of_arithmetic(sweep_case, expression, options, seed);
        return;
    }
    if (plan->random == 0)
        case_of_rank(sweep_case, plan->type, zeros, draw);
    else if (is_small(plan))
        case_of_rank(sweep_case, plan->type, zeros, shuffled_rank(plan, draw));
    else
        case_of_seed(sweep_case, plan->type, zeros, seed);
    case_add_extras(sweep_case, plan->extras, zeros, seed);
}

static void draw_unseen_case(CaseStream *stream, SweepCase *sweep_case,
                             CaseExpression *expression) {
    for (unsigned attempt = 0; attempt < MAX_REDRAWS; attempt++) {
        draw_case(&stream->plan, stream->draws++, sweep_case, expression);
        uint64_t hash = case_hash(sweep_case), *slot = &stream->seen[hash % SEEN_SLOTS];
        if (*slot != hash) {
            *slot = hash;
            return;
        }
    }
}

bool stream_open(CaseStream *stream, const SweepPlan *plan, uint64_t skipped, Error *error) {
    *stream = (CaseStream){.plan = *plan, .given = skipped};
    if (plan->random > 0)
        return (stream->seen = calloc(SEEN_SLOTS, sizeof *stream->seen)) ||
               FAIL_OUT_OF_MEMORY(error);
    if (plan_total(plan) < UINT64_MAX && plan_shard_total(plan) <= SWEEP_MAX_EXHAUSTIVE)
        return true;
    char type[TYPE_TEXT_SIZE];
    type_text(plan->type, type);
    return FAIL(error, ERROR_LIMIT,
                "%s has %u^%u masks, too many to sweep; sample them with --random N", type,
                2 * plan->type.lanes + 2 - plan->no_zeros, plan->type.lanes);
}

void stream_free(CaseStream *stream) {
    free(stream->seen);
    stream->seen = NULL;
}

bool stream_next(CaseStream *stream, SweepCase *sweep_case, CaseExpression *expression) {
    const SweepPlan *plan = &stream->plan;
    if (stream->given >= plan_shard_total(plan))
        return false;
    uint64_t number = stream->given++ * plan->shards + plan->shard;
    if (plan->random == 0)
        draw_case(plan, number, sweep_case, expression);
    // What is a repeat depends on all earlier cases, so other shards' are drawn too.
    for (; plan->random > 0 && stream->drawn <= number; stream->drawn++)
        draw_unseen_case(stream, sweep_case, expression);
    sweep_case->number = number;
    return true;
}
