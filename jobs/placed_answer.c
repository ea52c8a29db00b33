// The searches know nothing of registers. So the best sequence is tried first, and only if it does
// not fit are they asked for others. The first search's lower bound holds for all of them.
#include "jobs/placed_answer.h"

#include "semantics/override/apply.h"
#include "support/bits.h"

enum { FITTING_SLACK = 3 };

typedef struct {
    const SearchRules *rules;
    const Linkage *linkage;
} Fitting;

static bool link_source(const SynthesisOptions *options, const ProofSource *source,
                        Linkage *linkage, Error *error) {
    const Surroundings *around = &options->surroundings;
    Terms *terms = terms_new();
    if (!terms)
        return FAIL_OUT_OF_MEMORY(error);
    Spec spec;
    spec_init(&spec, terms);
    bool ok = spec_set_target(&spec, around->target, around->overrides.call, error) &&
              source->read(source, &spec, error) &&
              overrides_choose_call(&around->overrides, &spec, error) &&
              linkage_of_spec(&spec, &around->overrides, options->rules.isa, linkage, error);
    linkage->returns = !around->is_fragment;
    spec_free(&spec);
    terms_free(terms);
    return ok;
}

// A spill is a store and a load.
static unsigned price(const Routine *routine) {
    return program_cost(&routine->program, false) + 2 * routine->spills;
}

static double rate_fit(const Program *program, void *context) {
    enum { UNFIT = 1 << 20 };
    const Fitting *fitting = context;
    Routine routine;
    Error why;
    if (!fit_routine(program, fitting->rules, fitting->linkage, &routine, &why))
        return why.kind == ERROR_SYSTEM ? NAN : (double)UNFIT;
    double rating = price(&routine) + (double)routine.lines.count / UNFIT;
    routine_free(&routine);
    return rating;
}

// Replaces the answer if there is a better one. `has_routine` tells whether any fits.
static bool find_another(Synthesizer *synthesizer, const SynthesisProblem *problem, unsigned fit,
                         SearchEffort effort, Fitting *fitting, Answer *answer, Routine *routine,
                         bool *has_routine, Error *error) {
    effort.rate = rate_fit;
    effort.context = fitting;
    effort.slack = FITTING_SLACK;
    Answer other = {0};
    Routine allocated = {0};
    Error why;
    bool fits = problem->find(synthesizer, problem->goal, fit, &effort, &other, &why) &&
                fit_routine(&other.program, fitting->rules, fitting->linkage, &allocated, &why);
    if (!fits && (why.kind == ERROR_SYSTEM || why.kind == ERROR_INTERNAL)) {
        *error = why;
        program_free(&other.program);
        return false;
    }
    if (!fits && !*has_routine && other.program.steps.count > 0)
        *error = why;
    bool is_better = fits && (!*has_routine || price(&allocated) < price(routine));
    program_free(is_better ? &answer->program : &other.program);
    routine_free(is_better ? routine : &allocated);
    if (is_better) {
        other.lower_bound = answer->lower_bound;
        *answer = other;
        *routine = allocated;
        *has_routine = true;
    }
    return true;
}

static bool find_fitting(Synthesizer *synthesizer, const SynthesisOptions *options,
                         const SynthesisProblem *problem, Fitting *fitting, Answer *answer,
                         Routine *routine, Error *error) {
    Isa isa = options->rules.isa;
    unsigned fit = problem->folds_inputs ? fit_memory(fitting->linkage, isa) : 0;
    if (!problem->find(synthesizer, problem->goal, fit, &options->effort, answer, error))
        return false;
    bool fits = fit_routine(&answer->program, fitting->rules, fitting->linkage, routine, error);
    unsigned restrictions = fit_restrictions(fitting->linkage, isa);
    bool may_improve =
        fits ? routine->spills && problem->folds_inputs : error->kind == ERROR_UNSUPPORTED;
    if (may_improve && !find_another(synthesizer, problem, fit | restrictions, options->effort,
                                     fitting, answer, routine, &fits, error))
        return false;
    if (!fits && error->kind == ERROR_UNSUPPORTED)
        error_set(error, ERROR_UNSUPPORTED, "no sequence that was found fits: %s; add to --scratch",
                  error->message);
    return fits;
}

bool placed_answer(Synthesizer *synthesizer, const SynthesisOptions *options,
                   const SynthesisProblem *problem, Answer *answer, Routine *routine,
                   Error *error) {
    *answer = (Answer){0};
    *routine = (Routine){0};
    Linkage linkage = {0};
    Fitting fitting = {&options->rules, problem->linkage ? problem->linkage : &linkage};
    bool is_usual = surroundings_are_usual(&options->surroundings);
    bool ok =
        is_usual && !problem->linkage
            ? problem->find(synthesizer, problem->goal, 0, &options->effort, answer, error) &&
                  allocate_routine(&answer->program, &options->rules, routine, error)
            : (problem->linkage || link_source(options, &problem->source, &linkage, error)) &&
                  find_fitting(synthesizer, options, problem, &fitting, answer, routine, error);
    placement_free(&linkage.placement);
    routine->target = options->surroundings.target;
    routine->decoration = fitting.linkage->decoration;
    routine->is_placed = !is_usual;
    if (!ok) {
        program_free(&answer->program);
        routine_free(routine);
    }
    return ok;
}
