// Decides whether a run's obligations hold for all inputs.
//
// Each obligation is tried by its normal form and its shape, which settle nearly all. A few seeded
// inputs catch most wrong code before Z3 is asked, and many more are tried once Z3 takes long. What
// is left goes to Z3 exactly, with the source's preconditions.
// A counterexample counts only once it has been evaluated without Z3.
#include "solver/prove/decide.h"

#include "solver/prove/equal_parts.h"
#include "solver/prove/evidence/sizes.h"
#include "solver/prove/sampler.h"
#include "solver/prove/witness.h"

#include <string.h>

// Sampling at length stops at a number of inputs or of evaluated terms: about a third of a second.
enum { FIRST_SAMPLES = 8, MANY_SAMPLES = 100000, SAMPLING_WORK = 50000000, MAX_FALSE_ALARMS = 16 };

// Z3 gets this long before anything else is tried.
#define FIRST_TURN_SECONDS 0.25

// For whether two inner values are equal. Once much has gone to pairs that were not shown to be,
// no more are sought.
#define PART_TURN_SECONDS 0.1
#define MOST_VAIN_PART_SECONDS 0.15

typedef struct {
    Decider *decider;
    SymbolicRun *run;
    Terms *terms;
    const Obligation *originals; // before choices were replaced, or NULL if there are none
    Term original_assumed, original_doubt;
    ARRAY(size_t) open; // obligations that their shapes do not settle
    Sampler sampler;
    EqualParts parts;
    double vain_part_seconds;
    bool has_forms;   // the decider's are of this run
    bool shape_leads; // it was quicker than the residue last time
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
    // Of a static variable whose value is known, only the value is used.
    if (object && object->kind == OBJECT_GLOBAL && object->home == HOME_OWN_FILE &&
        object->has_bytes && !object->is_rewritable)
        return;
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
    undefined = term_or(terms, undefined, valuation_apply(valuation, decision->original_doubt));
    serves = term_or(terms, serves, undefined);
    bool possible = true;
    Error ignored;
    return !term_is(terms, serves, 0) &&
           (!solver_check(decision->decider->solver, terms, serves, decision->run->given.budget,
                          &possible, &ignored) ||
            possible);
}

// Why the obligation's failure under the current valuation does not count, or NULL.
static const char *doubt_about(Decision *decision, const Obligation *obligation) {
    const SymbolicRun *run = decision->run;
    if (obligation->kind >= MUST_RETURN && run->spec->objects.count > 0 &&
        mentions_of(run, obligation->wanted).has_unplaced_object)
        return "it depends on the address of an object that the code does not name";
    Location at = {0};
    if (obligation->kind == MUST_BE_READABLE || obligation->kind == MUST_BE_WRITABLE)
        at = location_of(run->terms, obligation->address);
    uint64_t index = at.index ? valuation_or_zero(&decision->decider->valuation, at.index) : 0;
    return image_memory_doubt(run, at.base, at.offset + index);
}

static const Obligation *first_violated(Decision *decision, const Obligation *obligations) {
    Valuation *valuation = &decision->decider->valuation;
    for (size_t i = 0; i < decision->run->obligations.count; i++) {
        const Obligation *obligation = &obligations[i];
        if (obligation->wanted == obligation->actual ||
            !valuation_holds(valuation, obligation_violation(decision->terms, obligation, true)))
            continue;
        const char *doubt = doubt_about(decision, obligation);
        if (!doubt)
            return &decision->run->obligations.items[i];
        decision->doubt = doubt;
    }
    return NULL;
}

// Whether the current valuation refutes the code.
static bool is_counterexample(Decision *decision) {
    if (!valuation_holds(&decision->decider->valuation, decision->run->assumed) ||
        valuation_holds(&decision->decider->valuation, decision->run->doubt))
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

static bool still_fails(void *context) {
    Decision *decision = context;
    decision->failed = NULL;
    return is_counterexample(decision);
}

static bool minimise(Decision *decision) {
    return (sizes_minimise(&decision->decider->valuation, decision->failed, still_fails,
                           decision) ||
            FAIL_OUT_OF_MEMORY(decision->error)) &&
           (decision->failed ||
            FAIL(decision->error, ERROR_UNSUPPORTED, "a counterexample was found, but not again"));
}

// Goes on from the last input that was tried. The sampler only points out inputs to look at.
static bool sample_refutes(Decision *decision, uint64_t samples) {
    Sampler *sampler = &decision->sampler;
    Valuation *valuation = &decision->decider->valuation;
    while (!decision->failed && sampler->tried < samples &&
           terms_spend(decision->terms, sampler->nodes.count) &&
           (sampler->tried < FIRST_SAMPLES ||
            (sampler->work < SAMPLING_WORK && sampler->differed < MAX_FALSE_ALARMS)))
        if (sampler_next_differs(sampler, decision->run, valuation))
            is_counterexample(decision);
    return decision->failed != NULL;
}

// A budget that ends after some seconds, or with the run's.
static Budget turn_of(const Decision *decision, double seconds) {
    Budget turn = *decision->run->given.budget;
    if (seconds < budget_seconds_left(&turn))
        turn.deadline = seconds_on(turn.clock) + seconds;
    return turn;
}

// After a failure: whether only a turn ended.
static bool may_go_on(const Decision *decision) {
    return decision->error->kind == ERROR_TIMEOUT && budget_look(decision->run->given.budget);
}

static Demand demand_of(const Terms *terms, const Obligation *obligation) {
    Term actual = obligation->suspected != NO_TERM ? obligation->suspected : obligation->actual;
    return (Demand){term_folded(terms, obligation->wanted), term_folded(terms, actual),
                    term_folded(terms, obligation->care)};
}

// With no budget, only earlier answers are looked up.
static bool ask_about(Decision *decision, Demand demand, bool as_residue, Budget *budget,
                      CachedAnswer *answer) {
    Decider *decider = decision->decider;
    Solver *solver = budget ? decider->solver : NULL;
    return as_residue ? arithmetic_decide_residue(&decider->arithmetic, decider->cache, solver,
                                                  demand, budget, answer, decision->error)
                      : obligation_cache_decide(decider->cache, solver, decision->terms, demand,
                                                budget, answer, decision->error);
}

// Either spelling may be the far easier one for Z3, so they take turns that grow longer.
static bool ask_in_turns(Decision *decision, Demand demand, CachedAnswer answers[2]) {
    double seconds = FIRST_TURN_SECONDS;
    for (bool as_residue = !decision->shape_leads;; as_residue = !as_residue) {
        if (answers[as_residue] != CACHED_UNASKED && answers[!as_residue] != CACHED_UNASKED)
            return true;
        if (answers[as_residue] != CACHED_UNASKED)
            continue;
        bool is_last = answers[!as_residue] != CACHED_UNASKED && seconds > FIRST_TURN_SECONDS;
        Budget turn = turn_of(decision, is_last ? INFINITY : seconds);
        if (!ask_about(decision, demand, as_residue, &turn, &answers[as_residue])) {
            answers[as_residue] = CACHED_UNASKED;
            if (!may_go_on(decision))
                return false;
            if (sample_refutes(decision, MANY_SAMPLES))
                return true;
            seconds *= 2;
        } else if (answers[as_residue] == CACHED_HOLDS) {
            if (seconds > FIRST_TURN_SECONDS)
                decision->shape_leads = !as_residue;
            return true;
        }
    }
}

// By the normal form and by earlier answers, which are those for the shape and for the residue.
static bool try_quickly(Decision *decision, Demand demand, CachedAnswer answers[2], bool *holds) {
    Decider *decider = decision->decider;
    answers[0] = CACHED_UNASKED;
    answers[1] = CACHED_FAILS;
    if (arithmetic_applies(decision->terms, demand)) {
        if (!decision->has_forms && !arithmetic_start(&decider->arithmetic, decision->terms))
            return FAIL_OUT_OF_MEMORY(decision->error);
        decision->has_forms = true;
        if ((*holds = arithmetic_agrees(&decider->arithmetic, demand, decision->run->given.budget)))
            return true;
        answers[1] = CACHED_UNASKED;
    }
    for (unsigned i = 2; i-- > 0;) {
        if (answers[i] == CACHED_UNASKED && !ask_about(decision, demand, i, NULL, &answers[i]))
            return false;
        if ((*holds = answers[i] == CACHED_HOLDS))
            return true;
    }
    return true;
}

// A failure only leaves the two apart: what stops the whole proof is met again, or is in the
// solver.
static bool parts_are_equal(void *context, Term wanted, Term actual) {
    Decision *decision = context;
    Demand demand = {wanted, actual, term_like(decision->terms, wanted, UINT64_MAX)};
    CachedAnswer answers[2];
    bool holds = false;
    if (decision->vain_part_seconds > MOST_VAIN_PART_SECONDS)
        return false;
    Budget turn = turn_of(decision, PART_TURN_SECONDS);
    double start = seconds_on(turn.clock);
    bool asked = try_quickly(decision, demand, answers, &holds);
    if (asked && !holds && answers[0] == CACHED_UNASKED) {
        asked = ask_about(decision, demand, false, &turn, &answers[0]);
        holds = asked && answers[0] == CACHED_HOLDS;
    }
    if (!asked && decision->error->kind == ERROR_SYSTEM)
        terms_lack_memory(decision->terms);
    if (!holds)
        decision->vain_part_seconds += seconds_on(turn.clock) - start;
    return holds;
}

static bool try_shape(Decision *decision, Demand demand, bool *holds) {
    if (demand.wanted == demand.actual || term_is(decision->terms, demand.care, 0)) {
        CachedAnswer answer = CACHED_UNASKED;
        bool asked = ask_about(decision, demand, false, decision->run->given.budget, &answer);
        *holds = answer == CACHED_HOLDS;
        return asked;
    }
    CachedAnswer answers[2];
    if (!try_quickly(decision, demand, answers, holds))
        return false;
    if (*holds || sample_refutes(decision, FIRST_SAMPLES))
        return true;
    if (arithmetic_applies(decision->terms, demand) &&
        decision->vain_part_seconds <= MOST_VAIN_PART_SECONDS) {
        demand.actual =
            equal_parts_merge(&decision->parts, decision->terms, demand, parts_are_equal, decision);
        if (!terms_complete(decision->terms, decision->error) ||
            !try_quickly(decision, demand, answers, holds))
            return false;
        if (*holds)
            return true;
    }
    bool asked = ask_in_turns(decision, demand, answers);
    *holds = answers[0] == CACHED_HOLDS || answers[1] == CACHED_HOLDS;
    return asked;
}

static bool try_shapes(Decision *decision) {
    const SymbolicRun *run = decision->run;
    for (size_t i = 0; i < run->obligations.count && !decision->failed; i++) {
        bool holds = false;
        if (!terms_complete(run->terms, decision->error) ||
            !try_shape(decision, demand_of(run->terms, &run->obligations.items[i]), &holds))
            return false;
        if ((decision->has_forms &&
             normal_forms_lacked_memory(&decision->decider->arithmetic.forms)) ||
            (!holds && !ARRAY_PUSH(&decision->open, i)))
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
        decided = solver_is_sound(solver, decision->error);
    }
    solver_free(solver);
    return decided;
}

// Some open obligation fails where the source is defined. `floats` picks those with or without
// float functions, and NULL all.
static Term open_failure(Decision *decision, const bool *floats, bool firmly) {
    Terms *terms = decision->terms;
    Term *violated = calloc(decision->open.count, sizeof *violated);
    if (!violated) {
        terms_lack_memory(terms);
        return NO_TERM;
    }
    size_t count = 0;
    for (size_t i = 0; i < decision->open.count; i++) {
        const Obligation *obligation = &decision->run->obligations.items[decision->open.items[i]];
        violated[count] = obligation_violation(terms, obligation, firmly);
        count += !floats || mentions_of(decision->run, violated[count]).has_float == *floats;
    }
    Term failure = term_and(terms, decision->run->assumed, term_any(terms, violated, count));
    free(violated);
    return firmly ? term_and(terms, failure, term_not(terms, decision->run->doubt)) : failure;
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

static bool is_undecided(const Decision *decision, ObligationKind kind) {
    for (size_t i = 0; i < decision->open.count; i++) {
        const Obligation *obligation = &decision->run->obligations.items[decision->open.items[i]];
        if (obligation->kind == kind && obligation->undecided != NO_TERM &&
            term_width(decision->terms, obligation->undecided) == 1 &&
            !term_is(decision->terms, obligation->undecided, 0))
            return true;
    }
    return false;
}

// The source's doubt that covers some failure, or NULL.
static const char *excuse_for(Decision *decision, Term failure) {
    const Spec *spec = decision->run->spec;
    Term excused = term_and(decision->terms, failure, decision->run->doubt);
    bool found = false;
    if (decision->run->lacks_variable)
        return "the compiler has removed a static variable, or made it constant";
    if (term_is(decision->terms, excused, 0) || !find_model(decision, excused, &found) || !found)
        return NULL;
    for (size_t i = 0; i < spec->doubts.count; i++)
        if (valuation_holds(&decision->decider->valuation, spec->doubts.items[i].condition))
            return spec->doubts.items[i].reason;
    return spec->doubts.items[0].reason;
}

static bool try_exactly(Decision *decision) {
    Term failure = open_failure(decision, NULL, false);
    bool possible;
    if (failure == NO_TERM)
        return FAIL_OUT_OF_MEMORY(decision->error);
    Solver *solver = decision->decider->solver;
    Budget turn = turn_of(decision, 4 * FIRST_TURN_SECONDS);
    if (!solver_check(solver, decision->terms, failure, &turn, &possible, decision->error)) {
        if (!may_go_on(decision) || sample_refutes(decision, MANY_SAMPLES))
            return decision->failed != NULL;
        if (!solver_check(solver, decision->terms, failure, decision->run->given.budget, &possible,
                          decision->error))
            return false;
    }
    if (!possible)
        return true;
    const char *plain_doubt = decision->doubt =
        is_undecided(decision, MUST_BE_ALIGNED)
            ? "an aligned move may be misaligned under an empty mask, which faults by Intel's "
              "manual; an `align` on the pointer argument rules that out"
        : decision->run->has_disputed_fault && is_undecided(decision, MUST_BE_READABLE)
            ? "masked-off lanes may not be readable, which Intel's manual does not excuse here, "
              "though processors do"
        : is_undecided(decision, MUST_MATCH_VOLATILE)
            ? "the code does not make a volatile access as the source does, but the target has no "
              "instruction for its type"
        : is_undecided(decision, MUST_BE_READABLE) || is_undecided(decision, MUST_BE_WRITABLE) ||
                term_and(decision->terms, failure,
                         term_not(decision->terms, decision->run->doubt)) ==
                    open_failure(decision, NULL, true)
            ? "the code differs only where buffers overlap that are taken as disjoint, "
              "or overlap the stack"
            : "the code differs only in bits where the tracking of undef cannot decide";
    if (!seek_counterexample(decision, false) ||
        (!decision->failed && !seek_counterexample(decision, true)))
        return false;
    if (decision->failed)
        return true;
    const char *excuse = decision->doubt == plain_doubt ? excuse_for(decision, failure) : NULL;
    return FAIL(decision->error, ERROR_UNSUPPORTED, "%s%s",
                excuse ? "the code differs, but only where " : "",
                excuse ? excuse : decision->doubt);
}

static void replace_choices(SymbolicRun *run, const Term *witness, TermMap *done) {
    Terms *terms = run->terms;
    for (size_t i = 0; i < run->spec->choices.count; i++)
        term_map_set(done, run->spec->choices.items[i], witness[i]);
    run->assumed = term_rewrite(terms, term_folded(terms, run->assumed), done, NULL, NULL);
    run->doubt = term_rewrite(terms, term_folded(terms, run->doubt), done, NULL, NULL);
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
                         .original_doubt = run->doubt,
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
    if (!decided && (error->kind == ERROR_TIMEOUT || error->kind == ERROR_UNSUPPORTED))
        decided = sample_refutes(&decision, MANY_SAMPLES);
    decided = decided && (!decision.failed || minimise(&decision));
    decider->agreed = decision.sampler.agreed;
    *failed = decision.failed;
    sampler_free(&decision.sampler);
    equal_parts_free(&decision.parts);
    free(decision.open.items);
    free(originals);
    // Terms that were made after a limit was hit are zeros, which prove anything.
    return spec_complete(run->spec, error) && decided;
}
