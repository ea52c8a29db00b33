// Shrinks a failing case: drops its extras, then turns ever smaller runs of lanes into u.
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

// Takes the first candidate that fails in the same way. A compiler that crashes or hangs would take
// a whole batch down, so then they go one by one.
static bool take_first(Judge *judge, const Candidates *candidates, SweepOutcome outcome,
                       SweepCase *sweep_case, bool *taken, Error *error) {
    size_t count = candidates->simpler.count, step = outcome == OUTCOME_REFUTED ? count : 1;
    Judgement *judgements = calloc(count + 1, sizeof *judgements);
    bool ok = (judgements && !candidates->out_of_memory) || FAIL_OUT_OF_MEMORY(error);
    *taken = false;
    for (size_t i = 0; ok && !*taken && i < count; i++) {
        const SweepCase *candidate = &candidates->simpler.items[i];
        if (i % step == 0)
            ok = judge_cases(judge, candidate, step, judgements + i, NULL, error);
        if (ok && judgements[i].outcome == outcome) {
            uint64_t number = sweep_case->number;
            *sweep_case = *candidate;
            sweep_case->number = number;
            *taken = true;
        }
    }
    for (size_t i = 0; judgements && i < count; i++)
        judgement_free(&judgements[i]);
    free(judgements);
    return ok;
}

bool reduce_case(Judge *judge, SweepCase *sweep_case, SweepOutcome outcome, Error *error) {
    // Each step that keeps a hang costs a whole time limit, and one that keeps a timeout may too.
    unsigned steps_left = outcome == OUTCOME_HUNG || outcome == OUTCOME_TIMEOUT ? 3 : UINT32_MAX;
    bool ok = true;
    for (unsigned run = MASK_MAX_LANES; ok && run > 0 && steps_left > 0;) {
        Candidates candidates = {.original = sweep_case};
        if (run == MASK_MAX_LANES || run == 1)
            offer_fewer_extras(&candidates);
        offer_fewer_lanes(&candidates, run);
        bool taken = false;
        ok = take_first(judge, &candidates, outcome, sweep_case, &taken, error);
        free(candidates.simpler.items);
        steps_left -= taken;
        run /= taken ? 1 : 2;
    }
    return ok;
}
