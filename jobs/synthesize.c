// Takes an engine's answer through allocation and encoding to the verifier's proof.
#include "jobs/synthesize.h"

#include "formats/text/mask/mask_text.h"
#include "jobs/placed_answer.h"
#include "semantics/code/cost.h"
#include "solver/cpu/tuning.h"
#include "solver/logic/logic.h"
#include "solver/network/network.h"
#include "solver/sat/sat.h"

struct Synthesizer {
    SynthesisOptions options;
    struct {
        SearchRules rules; // without `excluded` until they are first needed
        Tuner *tuner;      // made for the first mask
    } fitted[FIT_COUNT];
    Pipeline *pipeline;
};

void synthesis_free(Synthesis *synthesis) {
    routine_free(&synthesis->routine);
    image_free(&synthesis->image);
}

Synthesizer *synthesizer_new(const SynthesisOptions *options, Error *error) {
    Synthesizer *synthesizer = calloc(1, sizeof *synthesizer);
    if (!synthesizer) {
        (void)FAIL_OUT_OF_MEMORY(error);
        return NULL;
    }
    synthesizer->options = *options;
    synthesizer->options.effort.rate = tuning_usual_rate;
    synthesizer->options.effort.context = &synthesizer->options.rules;
    synthesizer->pipeline = pipeline_new(error);
    if (synthesizer->pipeline)
        return synthesizer;
    free(synthesizer);
    return NULL;
}

void synthesizer_free(Synthesizer *synthesizer) {
    if (!synthesizer)
        return;
    for (unsigned fit = 0; fit < FIT_COUNT; fit++) {
        if (synthesizer->fitted[fit].tuner)
            tuner_free(synthesizer->fitted[fit].tuner);
        free((void *)synthesizer->fitted[fit].rules.excluded);
    }
    pipeline_free(synthesizer->pipeline);
    free(synthesizer);
}

void synthesizer_surround(Synthesizer *synthesizer, const Surroundings *surroundings) {
    synthesizer->options.surroundings = *surroundings;
}

// NULL when memory runs out.
static const SearchRules *fitted_rules(Synthesizer *synthesizer, unsigned fit, Error *error) {
    SearchRules *rules = &synthesizer->fitted[fit].rules;
    return rules->excluded || fit_rules(&synthesizer->options.rules, fit, rules) ||
                   FAIL_OUT_OF_MEMORY(error)
               ? rules
               : NULL;
}

Isa synthesis_natural_isa(VectorType type) {
    const char *level = "sse2";
    if (type_bytes(type) > 32)
        level = type.lane_bits < 32 ? "avx512" : "avx512f";
    else if (type_bytes(type) > 16)
        level = type.kind == ELEMENT_FLOAT && type.lane_bits >= 32 ? "avx" : "avx2";
    Isa isa = 0;
    Error impossible;
    isa_parse(level, &isa, &impossible);
    return isa;
}

static bool check_fits(VectorType type, Isa isa, Error *error) {
    bool is_too_wide = type_bytes(type) > isa_vector_bytes(isa);
    bool is_passed = isa & ISA_SSE2 || type.kind == ELEMENT_INTEGER || type.lane_bits == 32;
    if (!is_too_wide && is_passed)
        return true;
    char name[TYPE_TEXT_SIZE], level[ISA_NAME_SIZE], needed[ISA_NAME_SIZE];
    type_text(type, name);
    isa_name(isa, level);
    isa_name(synthesis_natural_isa(type), needed);
    if (!is_too_wide)
        return FAIL(error, ERROR_INPUT, "%s cannot be returned with %s alone; use --isa %s", name,
                    level, needed);
    return FAIL(
        error, ERROR_INPUT,
        "%s needs %u-bit registers, but those of %s have %u bits; use --isa %s or a narrower "
        "type",
        name, 8 * type_bytes(type), level, 8 * isa_vector_bytes(isa), needed);
}

// The cost that is reported is that of the bytes. Outside a network, a spill adds to it.
static bool measure(const Answer *answer, CostRules rules, Synthesis *synthesis, Error *error) {
    const Program *program = &answer->program;
    CodeCost cost;
    if (!code_cost(&synthesis->image, synthesis->image.symbols.items, rules, &cost, error))
        return false;
    unsigned planned = program_cost(program, false);
    unsigned actual = cost.ops - (rules.is_network ? 0 : synthesis->routine.marshalling);
    if (actual != planned && (rules.is_network || !synthesis->routine.spills))
        return FAIL(error, ERROR_INTERNAL, "a sequence of cost %u became code of cost %u", planned,
                    actual);
    synthesis->cost = answer->cost + (actual - planned);
    synthesis->lower_bound = answer->lower_bound;
    synthesis->folded_inputs = program->memory_inputs;
    return true;
}

static bool prove(Synthesizer *synthesizer, const ProofSource *source, Synthesis *synthesis,
                  Error *error) {
    ProofOptions options = {.isa = synthesizer->options.rules.isa,
                            .target = synthesizer->options.surroundings.target,
                            .overrides = synthesizer->options.surroundings.overrides,
                            .native = synthesizer->options.native};
    Proof proof;
    if (!pipeline_prove(synthesizer->pipeline, source, &synthesis->image, SYNTHESIS_FUNCTION,
                        &options, &proof, error))
        return false;
    bool proved = proof.verdict == VERDICT_PROVED;
    if (!proved)
        error_set(error, ERROR_INTERNAL,
                  "the sequence found is withheld, as its proof ended %s: %s",
                  verdict_name(proof.verdict), proof.reason);
    else
        synthesis->native = proof.native;
    proof_free(&proof);
    if (synthesis->native.outcome == NATIVE_DISAGREES)
        return FAIL(error, ERROR_INTERNAL, "the sequence was proved, but this CPU disagrees: %s",
                    synthesis->native.detail);
    return proved;
}

static bool solve(Synthesizer *synthesizer, const SynthesisProblem *problem, Synthesis *synthesis,
                  Error *error) {
    const SynthesisOptions *options = &synthesizer->options;
    Answer answer;
    *synthesis = (Synthesis){0};
    bool ok = placed_answer(synthesizer, options, problem, &answer, &synthesis->routine, error) &&
              routine_image(&synthesis->routine, SYNTHESIS_FUNCTION, &synthesis->image, error) &&
              prove(synthesizer, &problem->source, synthesis, error) &&
              measure(&answer, cost_rules(pipeline_spec(synthesizer->pipeline), options->rules.isa),
                      synthesis, error);
    if (!ok)
        synthesis_free(synthesis);
    program_free(&answer.program);
    return ok;
}

static bool find_mask(Synthesizer *synthesizer, const void *goal, unsigned fit,
                      const SearchEffort *effort, Answer *answer, Error *error) {
    const Mask *mask = goal;
    const SynthesisOptions *options = &synthesizer->options;
    const SearchRules *rules = fitted_rules(synthesizer, fit, error);
    Tuner **tuner = &synthesizer->fitted[fit].tuner;
    if (!rules || options->engine == ENGINE_Z3)
        return rules && sat_mask(mask, rules, effort, answer, error);
    if (!*tuner)
        *tuner = tuner_new(rules, options->objective, error);
    if (!*tuner)
        return false;
    if (tuner_mask(*tuner, mask, effort, answer, error))
        return true;
    if (!(options->rules.isa & ISA_SSE2) && mask->type.lane_bits < 32)
        error_set(error, error->kind, "%s; lanes narrower than 32 bits need --isa sse2",
                  error->message);
    return false;
}

static bool certify(const SynthesisOptions *options, const Mask *mask, Synthesis *synthesis,
                    Error *error) {
    Certificate certificate;
    SearchRules rules = options->rules;
    rules.memory_inputs = synthesis->folded_inputs;
    if (!sat_certify(mask, &rules, &options->effort, synthesis->cost, options->certificate,
                     &certificate, error))
        return false;
    if (certificate == CERTIFICATE_REFUTED && synthesis_is_minimal(synthesis))
        return FAIL(error, ERROR_INTERNAL, "cost %u was claimed minimal, but Z3 found less",
                    synthesis->cost);
    synthesis->certified = certificate == CERTIFICATE_HOLDS;
    synthesis->beaten = certificate == CERTIFICATE_REFUTED;
    if (synthesis->certified)
        synthesis->lower_bound = synthesis->cost;
    return true;
}

bool synthesize_mask(Synthesizer *synthesizer, const Mask *mask, Synthesis *synthesis,
                     Error *error) {
    const SynthesisOptions *options = &synthesizer->options;
    SynthesisProblem problem = {find_mask, mask, source_of_mask(mask, options->rules.memory_inputs),
                                true};
    if (!check_fits(mask->type, options->rules.isa, error) ||
        !solve(synthesizer, &problem, synthesis, error))
        return false;
    if (!options->certify || certify(options, mask, synthesis, error))
        return true;
    synthesis_free(synthesis);
    return false;
}

static bool find_network(Synthesizer *synthesizer, const void *network, unsigned fit,
                         const SearchEffort *effort, Answer *answer, Error *error) {
    const SearchRules *rules = fitted_rules(synthesizer, fit, error);
    return rules && network_synthesize(network, rules, synthesizer->options.objective, effort,
                                       answer, error);
}

static bool find_shape(Synthesizer *synthesizer, const void *goal, unsigned fit,
                       const SearchEffort *effort, Answer *answer, Error *error) {
    const Shape *shape = goal;
    Network network;
    if (!shape_network(shape, synthesizer->options.rules.isa, &network, error) ||
        !find_network(synthesizer, &network, fit, effort, answer, error))
        return false;
    answer->program.overlap = shape_overlap(shape, &network);
    // Where the user did not choose the vectors, wider ones are fair too.
    Isa isa = answer->program.isa;
    if (type_bytes(network.type) < isa_vector_bytes(isa) && network.type.lanes != shape->type.lanes)
        answer->lower_bound = network_bound_at_any_width(&network, isa);
    // Overlapping vectors hold second copies of some elements, which the bound does not allow for.
    if (answer->program.overlap)
        answer->lower_bound = MINIMUM(answer->lower_bound, 1);
    return true;
}

// The proof is against the shape itself, not against the network that was derived from it.
bool synthesize_shape(Synthesizer *synthesizer, const Shape *shape, Synthesis *synthesis,
                      Error *error) {
    SynthesisProblem problem = {find_shape, shape, .source = source_of_shape(shape)};
    return solve(synthesizer, &problem, synthesis, error);
}

static bool read_network(const ProofSource *source, Spec *spec, Error *error) {
    spec_of_network(spec, source->data);
    return spec_complete(spec, error);
}

bool synthesize_network(Synthesizer *synthesizer, const Network *network, Synthesis *synthesis,
                        Error *error) {
    SynthesisProblem problem = {find_network, network, .source = {read_network, .data = network}};
    return check_fits(network->type, synthesizer->options.rules.isa, error) &&
           solve(synthesizer, &problem, synthesis, error);
}

static bool read_logic(const ProofSource *source, Spec *spec, Error *error) {
    const LogicFunction *function = source->data;
    VectorType type = function->type;
    Vector result = vector_zero(spec->terms, type_bytes(type));
    for (unsigned i = 0; i < function->variable_count; i++)
        spec_add_parameter(spec, &(SpecParameter){.name = (char *)function->variable[i],
                                                  .type = value_type_of_vector(type)});
    for (unsigned lane = 0; lane < type.lanes; lane++) {
        Term arguments[LOGIC_MAX_VARIABLES];
        for (unsigned i = 0; i < function->variable_count; i++)
            arguments[i] = spec_argument(spec, i, lane * type.lane_bits, type.lane_bits);
        vector_set_lane(spec->terms, &result, lane, logic_lane(spec->terms, function, arguments));
    }
    spec_add_vector_result(spec, type, result.byte);
    return spec_complete(spec, error);
}

static bool find_logic(Synthesizer *synthesizer, const void *function, unsigned fit,
                       const SearchEffort *effort, Answer *answer, Error *error) {
    const SearchRules *rules = fitted_rules(synthesizer, fit, error);
    return rules && logic_synthesize(function, rules, effort, answer, error);
}

bool synthesize_logic(Synthesizer *synthesizer, const LogicFunction *function, Synthesis *synthesis,
                      Error *error) {
    SynthesisProblem problem = {find_logic, function, .source = {read_logic, .data = function}};
    return check_fits(function->type, synthesizer->options.rules.isa, error) &&
           solve(synthesizer, &problem, synthesis, error);
}
