// Takes one function from its source to a replayed verdict, within one budget.
#include "jobs/prove/pipeline.h"

#include "jobs/prove/replay.h"
#include "solver/prove/prover.h"

struct Pipeline {
    Prover *prover;
    Spec spec; // in the prover's terms
    bool has_spec;
};

static bool read_mask(const ProofSource *source, Spec *spec, Error *error) {
    spec_of_mask(spec, source->data, (unsigned)source->number);
    return spec_complete(spec, error);
}

ProofSource source_of_mask(const Mask *mask, unsigned memory_inputs) {
    return (ProofSource){read_mask, mask, .number = memory_inputs};
}

static bool read_shape(const ProofSource *source, Spec *spec, Error *error) {
    spec_of_shape(spec, source->data);
    return spec_complete(spec, error);
}

ProofSource source_of_shape(const Shape *shape) {
    return (ProofSource){read_shape, .data = shape};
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

static bool translate(Pipeline *pipeline, const ProofSource *source, const ProofOptions *options,
                      Budget *budget, Error *error) {
    Spec *spec = &pipeline->spec;
    spec_free(spec);
    Terms *terms = prover_fresh_terms(pipeline->prover);
    terms_set_folding(terms, !options->obligation);
    spec_init(spec, terms);
    pipeline->has_spec = source->read(source, spec, error) &&
                         (!source->reference ||
                          prover_read_code(pipeline->prover, spec, source->reference,
                                           source->reference_function, options, budget, error));
    return pipeline->has_spec;
}

bool pipeline_prove(Pipeline *pipeline, const ProofSource *source, const Image *image,
                    const char *function, const ProofOptions *options, Proof *proof, Error *error) {
    Budget budget = budget_of_seconds(CLOCK_MONOTONIC, options->seconds);
    Error unread;
    *proof = (Proof){0};
    if (source && !translate(pipeline, source, options, &budget, &unread)) {
        proof_give_up(proof, &unread);
    } else {
        ProofOptions own = *options;
        if (own.isa && own.attributes_widen_isa)
            own.isa |= pipeline->spec.features;
        prover_prove(pipeline->prover, &pipeline->spec, image, function, &own, &budget, proof);
        replay_counterexample(image, function, proof);
        if (options->native)
            replay_natively(image, function, proof, &proof->native);
    }
    return !proof_failed(proof) || FAIL(error, proof->cause, "%s: %s", function, proof->reason);
}

const Spec *pipeline_spec(const Pipeline *pipeline) {
    return pipeline->has_spec ? &pipeline->spec : NULL;
}
