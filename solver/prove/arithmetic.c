// Decides a demand by the normal forms of its two sides, and by what they leave for Z3.
#include "solver/prove/arithmetic.h"

#include "semantics/normal/residue.h"

void arithmetic_free(Arithmetic *arithmetic) {
    normal_forms_free(&arithmetic->forms);
    terms_free(arithmetic->scratch);
}

bool arithmetic_applies(const Terms *terms, Demand demand) {
    return term_node(terms, demand.wanted).arithmetic +
               term_node(terms, demand.actual).arithmetic >=
           2;
}

bool arithmetic_start(Arithmetic *arithmetic, Terms *terms) {
    if (!arithmetic->scratch)
        arithmetic->scratch = terms_new();
    return arithmetic->scratch && normal_forms_start(&arithmetic->forms, terms);
}

// The upper bytes of two long sums are quotients that do not split into parts, as the sums do. They
// are equal if the sums agree up to those bytes.
static void note_wholes(Arithmetic *arithmetic, Demand demand, Budget *budget) {
    NormalForms *forms = &arithmetic->forms;
    TermNode wanted = term_node(forms->terms, demand.wanted);
    TermNode actual = term_node(forms->terms, demand.actual);
    arithmetic->wanted_whole = arithmetic->actual_whole = NO_SUM;
    if (wanted.kind != TERM_EXTRACT || actual.kind != TERM_EXTRACT ||
        wanted.value != actual.value || wanted.value == 0)
        return;
    Sum whole = normal_form(forms, wanted.argument[0], budget);
    if (sum_count(&forms->sums, whole) <= SUM_FEW_SUMMANDS)
        return;
    arithmetic->wanted_whole = whole;
    arithmetic->actual_whole = normal_form(forms, actual.argument[0], budget);
    arithmetic->whole_width = (unsigned)wanted.value + wanted.width;
}

bool arithmetic_agrees(Arithmetic *arithmetic, Demand demand, Budget *budget) {
    NormalForms *forms = &arithmetic->forms;
    arithmetic->wanted = normal_form(forms, demand.wanted, budget);
    arithmetic->actual = normal_form(forms, demand.actual, budget);
    if (residue_is_empty(&forms->sums, arithmetic->wanted, arithmetic->actual,
                         term_width(forms->terms, demand.wanted)))
        return true;
    note_wholes(arithmetic, demand, budget);
    return residue_is_empty(&forms->sums, arithmetic->wanted_whole, arithmetic->actual_whole,
                            MAXIMUM(arithmetic->whole_width, 1));
}

typedef struct {
    Terms *scratch;
    ObligationCache *cache;
    Solver *solver;
    Budget *budget;
    Error *error;
    bool unasked, failed;
} ResidueTrial;

static bool judge_residue(void *context, Term value, Term constant, Term condition) {
    ResidueTrial *trial = context;
    Terms *terms = trial->scratch;
    Demand demand = {constant, value, term_spread(terms, condition, term_width(terms, value))};
    if (terms_failed(terms) || value == constant)
        return !terms_failed(terms);
    CachedAnswer answer = CACHED_UNASKED;
    trial->failed = !obligation_cache_decide(trial->cache, trial->solver, terms, demand,
                                             trial->budget, &answer, trial->error);
    trial->unasked = answer == CACHED_UNASKED;
    return !trial->failed && answer == CACHED_HOLDS;
}

static bool vanishes(Sums *sums, Sum a, Sum b, unsigned width, ResidueTrial *trial) {
    ResidueCourt court = {trial->scratch, judge_residue, trial};
    ResidueOutcome outcome = RESIDUE_OPEN;
    for (CutLevel level = 0;
         level < CUT_LEVELS && outcome == RESIDUE_OPEN && !trial->unasked && !trial->failed;
         level++)
        outcome = residue_decide(sums, a, b, width, level, &court);
    return outcome == RESIDUE_VANISHES;
}

bool arithmetic_decide_residue(Arithmetic *arithmetic, ObligationCache *cache, Solver *solver,
                               Demand demand, Budget *budget, CachedAnswer *answer, Error *error) {
    Sums *sums = &arithmetic->forms.sums;
    ResidueTrial trial = {arithmetic->scratch, cache, solver, budget, error, false, false};
    bool holds = (arithmetic->wanted_whole != NO_SUM &&
                  vanishes(sums, arithmetic->wanted_whole, arithmetic->actual_whole,
                           arithmetic->whole_width, &trial)) ||
                 vanishes(sums, arithmetic->wanted, arithmetic->actual,
                          term_width(arithmetic->forms.terms, demand.wanted), &trial);
    *answer = holds ? CACHED_HOLDS : trial.unasked ? CACHED_UNASKED : CACHED_FAILS;
    return !trial.failed;
}
