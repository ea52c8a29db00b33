// Takes an engine's answer through allocation and encoding to the verifier's proof.
#include "jobs/synthesize.h"

#include "formats/text/mask/mask_text.h"
#include "jobs/linked_kernel.h"
#include "jobs/placed_answer.h"
#include "semantics/code/cost.h"
#include "solver/cpu/tuning.h"
#include "solver/kernel/kernel.h"
#include "solver/logic/logic.h"
#include "solver/sat/sat.h"

#include <string.h>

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
    proof_free(&synthesis->proof);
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

// The cost that is reported is that of the bytes. Outside a kernel, a spill adds to it.
static bool measure(const Answer *answer, const SynthesisProblem *problem, CostRules rules,
                    Synthesis *synthesis, Error *error) {
    const Program *program = &answer->program;
    if (rules.is_network || problem->linkage)
        rules = (CostRules){type_bytes(program->type), .is_network = true, .charges_windows = true};
    CodeCost cost;
    if (!code_cost(&synthesis->image, synthesis->image.symbols.items, rules, &cost, error))
        return false;
    unsigned planned = program_cost(program, false);
    unsigned actual = cost.ops - (rules.is_network ? 0 : synthesis->routine.marshalling);
    // A function may also have arguments in general registers or on the stack.
    if (actual != planned && !problem->linkage && (rules.is_network || !synthesis->routine.spills))
        return FAIL(error, ERROR_INTERNAL, "a sequence of cost %u became code of cost %u", planned,
                    actual);
    synthesis->cost = answer->cost + (actual - planned);
    synthesis->lower_bound = MINIMUM(answer->lower_bound, synthesis->cost);
    synthesis->folded_inputs = program->memory_inputs;
    return true;
}

static ProofOptions proof_options(const SynthesisOptions *options) {
    return (ProofOptions){.isa = options->rules.isa,
                          .abi = options->abi,
                          .target = options->surroundings.target,
                          .overrides = options->surroundings.overrides,
                          .facts = options->facts,
                          .seconds = options->proof_seconds,
                          .native = options->native};
}

// A function is only guessed to be a kernel, so there a failed proof is no fault of ours.
static bool prove(Synthesizer *synthesizer, const SynthesisProblem *problem, Synthesis *synthesis,
                  Error *error) {
    ProofOptions options = proof_options(&synthesizer->options);
    Proof *proof = &synthesis->proof;
    if (!pipeline_prove(synthesizer->pipeline, &problem->source, &synthesis->image,
                        SYNTHESIS_FUNCTION, &options, proof, error))
        return false;
    if (proof->verdict != VERDICT_PROVED)
        return FAIL(error, problem->linkage ? ERROR_UNSUPPORTED : ERROR_INTERNAL,
                    "the sequence found is withheld, as its proof ended %s: %s",
                    verdict_name(proof->verdict), proof->reason);
    synthesis->native = proof->native;
    return synthesis->native.outcome != NATIVE_DISAGREES ||
           FAIL(error, ERROR_INTERNAL, "the sequence was proved, but this CPU disagrees: %s",
                synthesis->native.detail);
}

// `linked` may be NULL.
static bool solve_linked(Synthesizer *synthesizer, const SynthesisProblem *problem,
                         const LinkedKernel *linked, Synthesis *synthesis, Error *error) {
    const SynthesisOptions *options = &synthesizer->options;
    Answer answer;
    *synthesis = (Synthesis){0};
    bool ok = placed_answer(synthesizer, options, problem, &answer, &synthesis->routine, error) &&
              (!linked || linked_kernel_describe(linked, &synthesis->routine, error)) &&
              routine_image(&synthesis->routine, SYNTHESIS_FUNCTION, &synthesis->image, error) &&
              prove(synthesizer, problem, synthesis, error) &&
              measure(&answer, problem,
                      cost_rules(pipeline_spec(synthesizer->pipeline), options->rules.isa),
                      synthesis, error);
    if (!ok)
        synthesis_free(synthesis);
    program_free(&answer.program);
    return ok;
}

static bool solve(Synthesizer *synthesizer, const SynthesisProblem *problem, Synthesis *synthesis,
                  Error *error) {
    return solve_linked(synthesizer, problem, NULL, synthesis, error);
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

static bool find_kernel(Synthesizer *synthesizer, const void *kernel, unsigned fit,
                        const SearchEffort *effort, Answer *answer, Error *error) {
    const SearchRules *rules = fitted_rules(synthesizer, fit, error);
    return rules &&
           kernel_synthesize(kernel, rules, synthesizer->options.objective, effort, answer, error);
}

// The proof is against the shape itself, not against the kernel that was derived from it.
bool synthesize_shape(Synthesizer *synthesizer, const Shape *shape, Synthesis *synthesis,
                      Error *error) {
    Kernel kernel;
    SynthesisProblem problem = {find_kernel, &kernel, .source = source_of_shape(shape)};
    return shape_kernel(shape, synthesizer->options.rules.isa, &kernel, error) &&
           solve(synthesizer, &problem, synthesis, error);
}

// A shuffle whose operands and result each lie in the low part of one register.
typedef struct {
    Mask mask;
    const Planes *inputs; // those that it reads
} PaddedMask;

static bool pad_shuffle(const Shuffle *shuffle, const Kernel *kernel, Isa isa, PaddedMask *padded) {
    const Planes *inputs = padded->inputs = &kernel->inputs;
    bool fits = type_bytes(shuffle_roomy_type(shuffle)) <= isa_vector_bytes(isa) &&
                shuffle->result.lanes > 1 && inputs->count > 0 && kernel->outputs.count == 1 &&
                kernel->outputs.plane->in_register;
    for (const Plane *plane = inputs->plane; plane < inputs->plane + inputs->count; plane++)
        fits &= plane->in_register && plane->start.offset == 0 &&
                plane->size == type_bytes(shuffle->operand);
    if (fits)
        shuffle_as_mask(shuffle, &padded->mask);
    return fits;
}

static bool find_padded(Synthesizer *synthesizer, const void *goal, unsigned fit,
                        const SearchEffort *effort, Answer *answer, Error *error) {
    const PaddedMask *padded = goal;
    if (!find_mask(synthesizer, &padded->mask, fit, effort, answer, error))
        return false;
    Program found = answer->program, *program = &answer->program;
    int inputs[2] = {0, (int)padded->inputs->count - 1};
    bool ok = program_init(program, found.type, found.isa, padded->inputs->count) &&
              program_inline(program, &found, inputs, program->output);
    program->output_count = 1;
    program_free(&found);
    return ok || FAIL_OUT_OF_MEMORY(error);
}

// `shuffle` is what the source does, or NULL.
static bool solve_function(Synthesizer *synthesizer, const ProofSource *source,
                           const Shuffle *shuffle, Synthesis *synthesis, Error *error) {
    const SynthesisOptions *own = &synthesizer->options;
    ProofOptions options = proof_options(own);
    uint64_t facts_used;
    LinkedKernel *linked =
        pipeline_read(synthesizer->pipeline, source, &options, &facts_used, error)
            ? linked_kernel_new(pipeline_spec(synthesizer->pipeline), &options, error)
            : NULL;
    bool ok = linked != NULL;
    if (ok) {
        VectorType *type = &linked->prototype.kernel.type;
        if (own->function_bytes)
            type->lanes = 8 * own->function_bytes / type->lane_bits;
        linked->linkage.returns = !own->surroundings.is_fragment;
        SynthesisProblem problem = {find_kernel, &linked->prototype.kernel, *source,
                                    .linkage = &linked->linkage};
        PaddedMask padded;
        if (shuffle && pad_shuffle(shuffle, &linked->prototype.kernel, own->rules.isa, &padded)) {
            problem.find = find_padded;
            problem.goal = &padded;
        }
        ok = solve_linked(synthesizer, &problem, linked, synthesis, error);
    }
    if (linked && !ok && error->kind == ERROR_UNSUPPORTED && strstr(error->message, "withheld") &&
        (linked->prototype.kernel.loads_first || linked->prototype.kernel.stores_in_order))
        error_set(error, error->kind,
                  "%s. Its rows or buffers may overlap: bound each stride with --assume, "
                  "and declare the pointers restrict or use --assume-noalias",
                  error->message);
    synthesis->facts_used = facts_used;
    linked_kernel_free(linked);
    return ok;
}

bool synthesize_function(Synthesizer *synthesizer, const ProofSource *source, Synthesis *synthesis,
                         Error *error) {
    return solve_function(synthesizer, source, NULL, synthesis, error);
}

// A shuffle that does not just fill a register is linked and printed like a user's function.
static bool synthesize_as_function(Synthesizer *synthesizer, const Shuffle *shuffle,
                                   Synthesis *synthesis, Error *error) {
    const SynthesisOptions *options = &synthesizer->options;
    ProofSource source = source_of_shuffle(shuffle, 0);
    if (options->rules.memory_inputs || options->certify || options->engine == ENGINE_Z3)
        return FAIL(error, ERROR_INPUT,
                    "%s needs operands and a result that each fill one register of the level",
                    options->rules.memory_inputs ? "--memory"
                    : options->certify           ? "--certify"
                                                 : "--engine z3");
    return solve_function(synthesizer, &source, shuffle, synthesis, error);
}

bool synthesize_shuffle(Synthesizer *synthesizer, const Shuffle *shuffle, Synthesis *synthesis,
                        Error *error) {
    const SynthesisOptions *options = &synthesizer->options;
    if (!shuffle_is_plain(shuffle) ||
        type_bytes(shuffle->result) > isa_vector_bytes(options->rules.isa))
        return synthesize_as_function(synthesizer, shuffle, synthesis, error);
    Mask mask;
    shuffle_as_mask(shuffle, &mask);
    SynthesisProblem problem = {find_mask, &mask,
                                source_of_shuffle(shuffle, options->rules.memory_inputs),
                                .folds_inputs = true};
    if (!check_fits(mask.type, options->rules.isa, error) ||
        !solve(synthesizer, &problem, synthesis, error))
        return false;
    if (!options->certify || certify(options, &mask, synthesis, error))
        return true;
    synthesis_free(synthesis);
    return false;
}

static Isa with_vector(Isa isa, ValueType type) {
    VectorType vector = {type.kind == VALUE_FLOAT ? ELEMENT_FLOAT : ELEMENT_INTEGER, type.lane_bits,
                         type.lanes};
    return isa | synthesis_natural_isa(vector);
}

bool synthesis_source_isa(const ProofSource *source, const SynthesisOptions *options, Isa *isa,
                          Error *error) {
    Pipeline *pipeline = pipeline_new(error);
    ProofOptions reading = proof_options(options);
    *isa = with_vector(0, (ValueType){0});
    // A source that cannot be read is refused when its turn comes.
    if (pipeline && pipeline_read(pipeline, source, &reading, &(uint64_t){0}, error)) {
        const Spec *spec = pipeline_spec(pipeline);
        for (size_t i = 0; i < spec->parameters.count; i++)
            *isa = with_vector(*isa, spec->parameters.items[i].type);
        for (size_t i = 0; i < spec->results.count; i++)
            *isa = with_vector(*isa, spec->results.items[i].type);
        *isa = spec->features ? spec->features : *isa;
    }
    bool ok = pipeline != NULL;
    pipeline_free(pipeline);
    return ok;
}

static bool read_network(const ProofSource *source, Spec *spec, Error *error) {
    spec_of_network(spec, source->data);
    return spec_complete(spec, error);
}

bool synthesize_network(Synthesizer *synthesizer, const Network *network, Synthesis *synthesis,
                        Error *error) {
    Kernel kernel;
    kernel_of_network(network, &kernel);
    SynthesisProblem problem = {find_kernel, &kernel, .source = {read_network, .data = network}};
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
