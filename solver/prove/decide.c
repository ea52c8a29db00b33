// Decides whether a run's obligations hold for all inputs.
//
// Each obligation is tried by its shape, which settles nearly all. A few seeded inputs catch most
// wrong code before Z3 is asked. What is left goes to Z3 exactly, with the source's preconditions.
// A counterexample counts only once it has been evaluated without Z3.
#include "solver/prove/decide.h"

#include "solver/prove/witness.h"

#include <string.h>

enum { SAMPLES = 8 };

typedef struct {
    Decider *decider;
    SymbolicRun *run;
    Terms *terms;
    const Obligation *originals; // before choices were replaced, or NULL if there are none
    Term original_assumed;
    ARRAY(size_t) open; // obligations that their shapes do not settle
    const Obligation *failed;
    const char *doubt; // why the last failure that was found does not count
    Error *error;
} Decision;

typedef struct {
    const SymbolicRun *run;
    bool has_float, has_unplaced_object;
} Mentions;

static void note_mention(void *context, Term term, TermNode node) {
    Mentions *mentions = context;
    const SpecObject *object = base_object(mentions->run->spec, term);
    mentions->has_float |= node.kind == TERM_APPLY && node.value < SPEC_MEMORY;
    mentions->has_unplaced_object |=
        object && !image_memory_find_object(mentions->run->given.image, object);
}

static Mentions mentions_of(const SymbolicRun *run, Term term) {
    Mentions mentions = {.run = run};
    TermMap seen = {0};
    term_visit(run->terms, term_folded(run->terms, term), &seen, note_mention, &mentions);
    mentions.has_unplaced_object |= seen.failed;
    term_map_free(&seen);
    return mentions;
}

// Whether the source could have chosen otherwise, so that the code is right on these inputs.
static bool another_choice_serves(Decision *decision) {
    Terms *terms = decision->terms;
    Valuation *valuation = &decision->decider->valuation;
    Term serves = term_constant(terms, 1, 1);
    for (size_t i = 0; i < decision->run->obligations.count; i++) {
        Term violated = obligation_violation(terms, &decision->originals[i], true);
        serves = term_and(terms, serves, term_not(terms, valuation_apply(valuation, violated)));
    }
    Term undefined = term_not(terms, valuation_apply(valuation, decision->original_assumed));
    serves = term_or(terms, serves, undefined);
    bool possible = true;
    Error ignored;
    return !term_is(terms, serves, 0) &&
           (!solver_check(decision->decider->solver, terms, serves, decision->run->given.budget,
                          &possible, &ignored) ||
            possible);
}

static const Obligation *first_violated(Decision *decision, const Obligation *obligations) {
    Valuation *valuation = &decision->decider->valuation;
    for (size_t i = 0; i < decision->run->obligations.count; i++) {
        const Obligation *obligation = &obligations[i];
        if (obligation->wanted == obligation->actual ||
            !valuation_holds(valuation, obligation_violation(decision->terms, obligation, true)))
            continue;
        if (obligation->kind < MUST_RETURN || decision->run->spec->objects.count == 0 ||
            !mentions_of(decision->run, obligation->wanted).has_unplaced_object)
            return &decision->run->obligations.items[i];
        decision->doubt = "it depends on the address of an object that the code does not name";
    }
    return NULL;
}

// Whether the current valuation refutes the code.
static bool is_counterexample(Decision *decision) {
    if (!valuation_holds(&decision->decider->valuation, decision->run->assumed))
        return false;
    const Obligation *failed = first_violated(decision, decision->run->obligations.items);
    if (failed && decision->originals) {
        // Best is a failure in which no choice has a part.
        const Obligation *plain = first_violated(decision, decision->originals);
        failed = plain ? plain : failed;
        decision->run->fails_by_choice = !plain;
        if (another_choice_serves(decision)) {
            decision->doubt = "no values were found for the source's frozen or undefined bits that "
                              "match the code on all inputs";
            return false;
        }
    }
    decision->failed = failed;
    return failed != NULL;
}

static bool sample_refutes(Decision *decision) {
    for (uint64_t seed = 0; seed < SAMPLES; seed++) {
        valuation_reset(&decision->decider->valuation, decision->run, seed);
        if (is_counterexample(decision))
            return true;
    }
    return false;
}

static Demand demand_of(const Terms *terms, const Obligation *obligation) {
    Term actual = obligation->suspected != NO_TERM ? obligation->suspected : obligation->actual;
    return (Demand){term_folded(terms, obligation->wanted), term_folded(terms, actual),
                    term_folded(terms, obligation->care)};
}

static bool try_shapes(Decision *decision) {
    Decider *decider = decision->decider;
    const SymbolicRun *run = decision->run;
    bool sampled = false;
    for (size_t i = 0; i < run->obligations.count; i++) {
        Demand demand = demand_of(run->terms, &run->obligations.items[i]);
        bool is_identity = demand.wanted == demand.actual || term_is(run->terms, demand.care, 0);
        CachedAnswer state = CACHED_UNASKED;
        if (!sampled && !is_identity) {
            if (!obligation_cache_decide(decider->cache, NULL, run->terms, demand, 0, &state,
                                         decision->error))
                return false;
            sampled = state != CACHED_HOLDS;
            if (sampled && sample_refutes(decision))
                return true;
        }
        if (state == CACHED_UNASKED &&
            !obligation_cache_decide(decider->cache, decider->solver, run->terms, demand,
                                     run->given.budget, &state, decision->error))
            return false;
        if (state != CACHED_HOLDS && !ARRAY_PUSH(&decision->open, i))
            return FAIL_OUT_OF_MEMORY(decision->error);
    }
    return true;
}

// A solver of its own gives the same model whatever was proved before.
static bool find_model(Decision *decision, Term condition, bool *found) {
    Solver *solver = solver_new(decision->error);
    bool decided = solver && solver_check(solver, decision->terms, condition,
                                          decision->run->given.budget, found, decision->error);
    if (decided && *found) {
        valuation_reset(&decision->decider->valuation, decision->run, 0);
        valuation_adopt(&decision->decider->valuation, solver, condition);
    }
    solver_free(solver);
    return decided;
}

// Some open obligation fails where the source is defined. `floats` picks those with or without
// float functions, and NULL all.
static Term open_failure(Decision *decision, const bool *floats, bool firmly) {
    Terms *terms = decision->terms;
    Term *violated = calloc(decision->open.count, sizeof *violated);
    if (!violated)
        return NO_TERM;
    size_t count = 0;
    for (size_t i = 0; i < decision->open.count; i++) {
        const Obligation *obligation = &decision->run->obligations.items[decision->open.items[i]];
        violated[count] = obligation_violation(terms, obligation, firmly);
        count += !floats || mentions_of(decision->run, violated[count]).has_float == *floats;
    }
    Term failure = term_and(terms, decision->run->assumed, term_any(terms, violated, count));
    free(violated);
    return failure;
}

static bool seek_counterexample(Decision *decision, bool floats) {
    Term failure = open_failure(decision, &floats, true);
    if (failure == NO_TERM)
        return FAIL_OUT_OF_MEMORY(decision->error);
    bool found = false;
    for (PointerFreedom freedom = 0; freedom < POINTER_FREEDOMS && !found; freedom++) {
        Term condition =
            term_and(decision->terms, failure, valuation_layout(decision->run, freedom));
        if (!term_is(decision->terms, condition, 0) && !find_model(decision, condition, &found))
            return false;
    }
    if (found) {
        decision->doubt = "the only differences found rest on float arithmetic, which is not "
                          "interpreted";
        is_counterexample(decision);
    }
    return true;
}

static bool may_be_misaligned(const Decision *decision) {
    for (size_t i = 0; i < decision->open.count; i++) {
        const Obligation *obligation = &decision->run->obligations.items[decision->open.items[i]];
        if (obligation->kind == MUST_BE_ALIGNED && obligation->undecided != NO_TERM &&
            !term_is(decision->terms, obligation->undecided, 0))
            return true;
    }
    return false;
}

static bool try_exactly(Decision *decision) {
    Term failure = open_failure(decision, NULL, false);
    bool possible;
    if (failure == NO_TERM)
        return FAIL_OUT_OF_MEMORY(decision->error);
    if (!solver_check(decision->decider->solver, decision->terms, failure,
                      decision->run->given.budget, &possible, decision->error))
        return false;
    if (!possible)
        return true;
    decision->doubt =
        failure == open_failure(decision, NULL, true)
            ? "the code differs only where buffers overlap that are taken as disjoint, "
              "or overlap the stack"
        : may_be_misaligned(decision)
            ? "an aligned move may be misaligned under an empty mask, which faults by Intel's "
              "manual; an `align` on the pointer argument rules that out"
            : "the code differs only in bits where the tracking of undef cannot decide";
    if (!seek_counterexample(decision, false) ||
        (!decision->failed && !seek_counterexample(decision, true)))
        return false;
    return decision->failed || FAIL(decision->error, ERROR_UNSUPPORTED, "%s", decision->doubt);
}

static void replace_choices(SymbolicRun *run, const Term *witness, TermMap *done) {
    Terms *terms = run->terms;
    for (size_t i = 0; i < run->spec->choices.count; i++)
        term_map_set(done, run->spec->choices.items[i], witness[i]);
    run->assumed = term_rewrite(terms, term_folded(terms, run->assumed), done, NULL, NULL);
    for (size_t i = 0; i < run->obligations.count; i++) {
        Obligation *obligation = &run->obligations.items[i];
        Term *parts[] = {&obligation->wanted,    &obligation->actual,    &obligation->care,
                         &obligation->undecided, &obligation->suspected, &obligation->address};
        for (size_t j = 0; j < LENGTH(parts); j++)
            *parts[j] = term_rewrite(terms, term_folded(terms, *parts[j]), done, NULL, NULL);
    }
}

// Any witnesses are sound, as the source may choose as it likes.
static bool make_choices(Decider *decider, SymbolicRun *run, Error *error) {
    size_t count = run->obligations.count, choices = run->spec->choices.count;
    Demand *demands = calloc(count, sizeof *demands);
    for (size_t i = 0; demands && i < count; i++)
        demands[i] = demand_of(run->terms, &run->obligations.items[i]);
    TermMap done = {0};
    bool made = demands && ARRAY_RESERVE(&run->witnesses, choices) &&
                witness_guess(decider->solver, run->terms, run->spec->choices.items, choices,
                              demands, count, run->given.budget, run->witnesses.items);
    if (made) {
        run->witnesses.count = choices;
        replace_choices(run, run->witnesses.items, &done);
    }
    made = made && !done.failed;
    term_map_free(&done);
    free(demands);
    return made || FAIL_OUT_OF_MEMORY(error);
}

bool decide_run(Decider *decider, SymbolicRun *run, const Obligation **failed, Error *error) {
    Decision decision = {.decider = decider,
                         .run = run,
                         .terms = run->terms,
                         .original_assumed = run->assumed,
                         .error = error};
    Obligation *originals = NULL;
    bool decided = true;
    aliases_prune(run);
    if (run->spec->choices.count > 0) {
        size_t size = run->obligations.count * sizeof *originals;
        if (!(originals = malloc(size)))
            return FAIL_OUT_OF_MEMORY(error);
        decision.originals = memcpy(originals, run->obligations.items, size);
        decided = make_choices(decider, run, error);
    }
    decided = decided && try_shapes(&decision) &&
              (decision.failed || decision.open.count == 0 || try_exactly(&decision));
    *failed = decision.failed;
    free(decision.open.items);
    free(originals);
    // Terms that were made after a limit was hit are zeros, which prove anything.
    return spec_complete(run->spec, error) && decided;
}
