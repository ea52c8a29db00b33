// Takes one function from its source to a replayed verdict, within one budget.
#include "jobs/prove/pipeline.h"

#include "formats/text/signature.h"
#include "jobs/prove/cases.h"
#include "jobs/prove/processors.h"
#include "jobs/prove/replay.h"
#include "jobs/prove/stride_limits.h"
#include "semantics/override/apply.h"
#include "solver/prove/prover.h"

#include <string.h>

struct Pipeline {
    Prover *prover;
    Spec spec; // in the prover's terms
    bool has_spec, was_split;
};

static bool read_shuffle(const ProofSource *source, Spec *spec, Error *error) {
    spec_of_shuffle(spec, source->data, (unsigned)source->number);
    return spec_complete(spec, error);
}

ProofSource source_of_shuffle(const Shuffle *shuffle, unsigned memory_inputs) {
    return (ProofSource){read_shuffle, shuffle, .number = memory_inputs};
}

static bool read_shape(const ProofSource *source, Spec *spec, Error *error) {
    spec_of_shape(spec, source->data);
    return spec_complete(spec, error);
}

ProofSource source_of_shape(const Shape *shape) {
    return (ProofSource){read_shape, .data = shape};
}

static bool read_signature(const ProofSource *source, Spec *spec, Error *error) {
    spec->buffers_disjoint = source->number;
    return signature_parse(source->data, spec, error);
}

ProofSource source_of_reference(const Image *reference, const char *function, const char *signature,
                                bool buffers_disjoint) {
    return (ProofSource){read_signature, signature, buffers_disjoint, reference,
                         .reference_function = function};
}

Pipeline *pipeline_new(Error *error) {
    Pipeline *pipeline = calloc(1, sizeof *pipeline);
    if (!pipeline)
        (void)FAIL_OUT_OF_MEMORY(error);
    else if ((pipeline->prover = prover_new(error)))
        return pipeline;
    free(pipeline);
    return NULL;
}

void pipeline_free(Pipeline *pipeline) {
    if (!pipeline)
        return;
    spec_free(&pipeline->spec);
    prover_free(pipeline->prover);
    free(pipeline);
}

typedef struct {
    Pipeline *pipeline;
    const ProofSource *source;
    const Image *image;
    const char *function;
    const ProofOptions *options;
    Budget budget;
    Isa open_extensions; // in any case so far
    bool has_result;     // the reference writes one in some case
} ProofJob;

static bool is_possible(void *context, const Terms *terms, Term condition) {
    ProofJob *job = context;
    return prover_is_possible(job->pipeline->prover, terms, condition, &job->budget);
}

// The options come first. Without them, the source and the code must agree.
static bool find_target(const ProofJob *job, Target *target, Error *error) {
    Target built = job->image->target, stated = job->options->target;
    const char *triple = job->source->triple;
    if (job->source->reference) {
        Target other = job->source->reference->target;
        if (!targets_agree(built, other) && (!stated.system || built.bits != other.bits))
            return FAIL(error, ERROR_UNSUPPORTED, "the reference is for %s, but the code for %s",
                        target_name(other), target_name(built));
        built = target_completed(built, other);
    }
    if (stated.bits && built.bits && stated.bits != built.bits)
        return FAIL(error, ERROR_UNSUPPORTED, "the target is %s, but the code is for %s",
                    target_name(stated), target_name(built));
    if (!stated.bits && triple && *triple) {
        if (!target_parse(triple, &stated, error))
            return false;
        if (!targets_agree(stated, built))
            return FAIL(error, ERROR_UNSUPPORTED,
                        "the source is for %s, but the code for %s; --target says which counts",
                        target_name(stated), target_name(built));
        stated.system = built.system ? built.system : stated.system;
    }
    *target = target_completed(stated, built);
    return true;
}

// The source may then state another calling convention.
static bool choose_convention(const ProofJob *job, Spec *spec, Error *error) {
    const Symbol *symbol = image_symbol(job->image, job->function);
    CallKind call = job->options->overrides.call;
    Target target;
    return find_target(job, &target, error) &&
           spec_set_target(spec, target, call || !symbol ? call : symbol->decoration, error);
}

static bool translate(ProofJob *job, Exploration *exploration, Error *error) {
    Pipeline *pipeline = job->pipeline;
    const ProofSource *source = job->source;
    Spec *spec = &pipeline->spec;
    spec_free(spec);
    Terms *terms = prover_fresh_terms(pipeline->prover);
    terms_set_folding(terms, !job->options->obligation);
    spec_init(spec, terms);
    spec->exploration = exploration;
    pipeline->was_split = exploration->pin_count > 0 || exploration->relations->count > 0;
    bool is_read = choose_convention(job, spec, error) && source->read(source, spec, error) &&
                   overrides_choose_call(&job->options->overrides, spec, error) &&
                   strides_are_within_limits(spec, error);
    relations_require(spec);
    pipeline->has_spec = is_read && (!source->reference ||
                                     prover_read_code(pipeline->prover, spec, source->reference,
                                                      source->reference_function, job->options,
                                                      &job->budget, error));
    return pipeline->has_spec;
}

// A reason that was given after a failure, or after time ran out, may be only its symptom.
static void void_if_interrupted(ProofJob *job, Exploration *exploration, Proof *proof) {
    Error error;
    bool is_sound = prover_is_sound(job->pipeline->prover, &error);
    if (is_sound && (!job->budget.stopped || proof->verdict == VERDICT_PROVED ||
                     proof->verdict == VERDICT_REFUTED || proof_failed(proof)))
        return;
    exploration->request = REQUEST_NONE;
    if (is_sound || error.kind == ERROR_TIMEOUT)
        error_set(&error, ERROR_TIMEOUT, "undecided after %g s", job->options->seconds);
    if (proof->cause != error.kind || !strstr(proof->reason, error.message))
        proof_give_up(proof, &error);
}

static const Spec *prove_case(void *context, Exploration *exploration, Proof *proof) {
    ProofJob *job = context;
    Spec *spec = &job->pipeline->spec;
    Error unread;
    spec->exploration = exploration;
    if (job->source && !translate(job, exploration, &unread)) {
        proof_give_up(proof, &unread);
        void_if_interrupted(job, exploration, proof);
    } else {
        ProofOptions own = *job->options;
        if (own.isa_from_source)
            own.isa = spec->features;
        prover_prove(job->pipeline->prover, spec, job->image, job->function, &own, &job->budget,
                     proof);
        void_if_interrupted(job, exploration, proof);
        ReplayedCode code = {job->image, job->function};
        replay_counterexample(code, exploration->code_lacks, &job->budget, proof);
        void_if_interrupted(job, exploration, proof);
        ReplayedCode reference = {0};
        if (job->source)
            reference = (ReplayedCode){job->source->reference, job->source->reference_function};
        if (own.native && exploration->code_lacks)
            proof->native = (NativeCheck){NATIVE_SKIPPED, "it takes an older processor"};
        else if (own.native && !exploration->request && !proof_failed(proof))
            replay_natively(code, reference, proof);
    }
    job->has_result |=
        proof->verdict == VERDICT_PROVED && !(proof->assumptions & ASSUMED_IDLE_REFERENCE);
    job->open_extensions |= exploration->open_extensions;
    spec->exploration = NULL;
    return spec;
}

static Isa prove_on_processor(void *context, Isa code_lacks, Isa reference_lacks, Proof *proof) {
    ProofJob *job = context;
    Exploration exploration = {.budget = &job->budget,
                               .is_possible = is_possible,
                               .context = job,
                               .facts = &job->options->facts,
                               .code_lacks = code_lacks,
                               .reference_lacks = reference_lacks};
    // Without its source, a spec cannot be read again for each case.
    *proof = (Proof){0};
    if (job->source)
        cases_prove(&exploration, prove_case, job, proof);
    else
        prove_case(job, &exploration, proof);
    exploration_free(&exploration);
    return job->open_extensions;
}

bool pipeline_prove(Pipeline *pipeline, const ProofSource *source, const Image *image,
                    const char *function, const ProofOptions *options, Proof *proof, Error *error) {
    ProofJob job = {
        pipeline, source,  image,
        function, options, .budget = budget_of_seconds(CLOCK_THREAD_CPUTIME_ID, options->seconds)};
    prover_set_budget(pipeline->prover, &job.budget);
    processors_prove(prove_on_processor, &job, source && source->reference, proof);
    if (job.has_result || proof->verdict != VERDICT_PROVED)
        proof->assumptions &= ~(unsigned)ASSUMED_IDLE_REFERENCE;
    prover_set_budget(pipeline->prover, NULL);
    proof->facts = options->facts.items;
    proof->facts_used =
        pipeline->spec.facts_used | facts_of_registers(&options->facts, &pipeline->spec);
    proof->overrides = options->overrides;
    proof->places_used = overrides_used(&options->overrides, &pipeline->spec);
    if (overrides_assume_disjoint(&options->overrides, &pipeline->spec))
        proof->assumptions |= ASSUMED_PLACES_APART;
    return !proof_failed(proof) || FAIL(error, proof->cause, "%s: %s", function, proof->reason);
}

static bool refuse_cases(const Spec *spec, const Exploration *exploration, Error *error) {
    if (exploration->request == REQUEST_RELATION)
        return FAIL(error, ERROR_UNSUPPORTED,
                    "it tests whether its buffers overlap; use --assume-noalias");
    if (exploration->request == REQUEST_NONE || exploration->parameter >= spec->parameters.count)
        return FAIL(error, ERROR_UNSUPPORTED, "it has a loop with no fixed count; use --assume");
    const SpecParameter *parameter = &spec->parameters.items[exploration->parameter];
    return FAIL(error, ERROR_UNSUPPORTED,
                "what it does depends on %s; fix that, as by --assume '%s %s'", parameter->name,
                parameter->name, parameter->type.kind == VALUE_POINTER ? "align 64" : "= 64");
}

bool pipeline_read(Pipeline *pipeline, const ProofSource *source, const ProofOptions *options,
                   uint64_t *facts_used, Error *error) {
    const Image none = {0};
    ProofJob job = {pipeline,
                    source,
                    source->reference ? source->reference : &none,
                    source->reference ? source->reference_function : "",
                    options,
                    .budget = budget_of_seconds(CLOCK_THREAD_CPUTIME_ID, options->seconds)};
    Pin pins[SPEC_MAX_PARAMETERS];
    Exploration start = {.budget = &job.budget,
                         .is_possible = is_possible,
                         .context = &job,
                         .facts = &options->facts,
                         .pins = pins,
                         .relations = &(Relations){0}};
    Exploration exploration = start;
    prover_set_budget(pipeline->prover, &job.budget);
    bool ok;
    // Leaving out the strides for which it is undefined makes no second case.
    while (!(ok = translate(&job, &exploration, error)) && exploration.request == REQUEST_NARROW &&
           start.pin_count < LENGTH(pins)) {
        pins[start.pin_count++] =
            (Pin){.parameter = exploration.parameter, .values = exploration.narrowed};
        exploration_free(&exploration);
        exploration = start;
    }
    if (!prover_is_sound(pipeline->prover, error))
        ok = false;
    else if (exploration.request != REQUEST_NONE || exploration.is_partial)
        ok = refuse_cases(&pipeline->spec, &exploration, error);
    *facts_used = pipeline->spec.facts_used | facts_of_registers(&options->facts, &pipeline->spec);
    pipeline->spec.exploration = NULL;
    exploration_free(&exploration);
    prover_set_budget(pipeline->prover, NULL);
    return ok;
}

const Spec *pipeline_spec(const Pipeline *pipeline) {
    return pipeline->has_spec ? &pipeline->spec : NULL;
}

bool pipeline_was_split(const Pipeline *pipeline) {
    return pipeline->was_split;
}
