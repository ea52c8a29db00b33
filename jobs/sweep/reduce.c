// Shrinks a failing case. A shuffle drops its extras, then turns ever smaller runs of lanes into u;
// arithmetic takes ever simpler expressions.
#include "jobs/sweep/expression/simplify.h"
#include "jobs/sweep/judge.h"

typedef struct {
    const SweepCase *original;
    ARRAY(SweepCase) simpler; // the biggest steps first
    bool out_of_memory;
} Candidates;

static void offer(Candidates *candidates, SweepCase candidate) {
    candidate.number = candidates->simpler.count;
    if (case_hash(&candidate) != case_hash(candidates->original) &&
        !ARRAY_PUSH(&candidates->simpler, candidate))
        candidates->out_of_memory = true;
}

static SweepCase without_stage(SweepCase simpler, unsigned stage) {
    for (simpler.stage_count--; stage < simpler.stage_count; stage++) {
        simpler.stage[stage] = simpler.stage[stage + 1];
        simpler.other[stage] = stage > 0 ? simpler.other[stage + 1] : 0;
    }
    return simpler;
}

static void offer_fewer_extras(Candidates *candidates) {
    const SweepCase *original = candidates->original;
    for (unsigned stage = original->stage_count; stage-- > 0 && original->stage_count > 1;)
        offer(candidates, without_stage(*original, stage));
    SweepCase simpler = *original;
    simpler.write_mask = WRITE_ALL;
    offer(candidates, simpler);
    simpler = *original;
    simpler.result = OPERAND_REGISTER;
    offer(candidates, simpler);
    for (unsigned i = 0; i < 2; i++) {
        simpler = *original;
        simpler.input[i] = OPERAND_REGISTER;
        offer(candidates, simpler);
    }
}

static void offer_fewer_lanes(Candidates *candidates, unsigned run) {
    const SweepCase *original = candidates->original;
    for (unsigned stage = 0; stage < original->stage_count; stage++)
        for (unsigned first = 0; first + run <= original->stage[stage].type.lanes; first += run) {
            SweepCase simpler = *original;
            for (unsigned lane = first; lane < first + run; lane++)
                simpler.stage[stage].lane[lane] = MASK_ANY;
            offer(candidates, simpler);
        }
}

// Finds the first that fails in the same way, or else gives `count`. A compiler that crashes or
// hangs would take a whole batch down, so then they go one by one.
static bool find_failing(Judge *judge, const SweepCase *candidates, size_t count, size_t batch,
                         const Judgement *failure, size_t *found, Error *error) {
    size_t step = failure->outcome == OUTCOME_CRASHED || failure->outcome == OUTCOME_HUNG ||
                          failure->outcome == OUTCOME_TIMEOUT
                      ? 1
                      : batch;
    Judgement *judgements = calloc(count + 1, sizeof *judgements);
    bool ok = judgements || FAIL_OUT_OF_MEMORY(error);
    size_t i = 0;
    for (; ok && i < count; i++) {
        if (i % step == 0)
            ok = judge_cases(judge, candidates + i, MINIMUM(step, count - i), judgements + i, NULL,
                             error);
        if (ok && judgements[i].outcome == failure->outcome &&
            json_equal(judgements[i].symptom, failure->symptom))
            break;
    }
    *found = ok ? i : count;
    for (i = 0; judgements && i < count; i++)
        judgement_free(&judgements[i]);
    free(judgements);
    return ok;
}

static bool reduce_shuffle(Judge *judge, SweepCase *sweep_case, const Judgement *failure,
                           Error *error) {
    // Each step that keeps a hang costs a whole time limit, and one that keeps a timeout may too.
    unsigned steps_left =
        failure->outcome == OUTCOME_HUNG || failure->outcome == OUTCOME_TIMEOUT ? 3 : UINT32_MAX;
    bool ok = true;
    for (unsigned run = MASK_MAX_LANES; ok && run > 0 && steps_left > 0;) {
        Candidates candidates = {.original = sweep_case};
        if (run == MASK_MAX_LANES || run == 1)
            offer_fewer_extras(&candidates);
        offer_fewer_lanes(&candidates, run);
        size_t count = candidates.simpler.count, found = count;
        ok = (!candidates.out_of_memory || FAIL_OUT_OF_MEMORY(error)) &&
             find_failing(judge, candidates.simpler.items, count, count, failure, &found, error);
        if (found < count) {
            *sweep_case = candidates.simpler.items[found];
            steps_left--;
        } else {
            run /= 2;
        }
        free(candidates.simpler.items);
    }
    return ok;
}

static bool reduce_expression(Judge *judge, CaseExpression *expression, const Judgement *failure,
                              Error *error) {
    enum { BATCH = 16 };
    bool ok = true;
    for (bool changed = true; ok && changed;) {
        CaseExpressions simpler = {0};
        SweepCase *candidates = NULL;
        ok = (expression_simplify(expression, &simpler) &&
              (candidates = calloc(simpler.count + 1, sizeof *candidates))) ||
             FAIL_OUT_OF_MEMORY(error);
        for (size_t i = 0; ok && i < simpler.count; i++)
            candidates[i] = (SweepCase){i, .expression = &simpler.items[i]};
        size_t found = simpler.count;
        ok = ok && find_failing(judge, candidates, simpler.count, BATCH, failure, &found, error);
        if ((changed = found < simpler.count))
            *expression = simpler.items[found];
        free(candidates);
        free(simpler.items);
    }
    return ok;
}

static double at_most(double seconds, double limit) {
    return seconds > 0 && seconds < limit ? seconds : limit;
}

bool reduce_case(Judge *judge, SweepCase *sweep_case, CaseExpression *expression,
                 const Judgement *judgement, Error *error) {
    if (!sweep_case->expression)
        return reduce_shuffle(judge, sweep_case, judgement, error);
    // A candidate that is right need not be proved so, and a hang need not be waited out.
    Judge hasty = *judge;
    hasty.options.seconds = at_most(judge->options.seconds, 0.1 + 4 * judgement->seconds);
    if (judgement->outcome == OUTCOME_HUNG)
        hasty.compiler_seconds = at_most(judge->compiler_seconds, 2);
    *expression = *sweep_case->expression;
    sweep_case->expression = expression;
    return reduce_expression(&hasty, expression, judgement, error);
}
