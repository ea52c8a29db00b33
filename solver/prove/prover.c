// Proves a function: checks its instructions against the ISA, then runs and decides it for each
// placement of its arguments and each alignment of the stack that could matter.
#include "solver/prove/prover.h"

#include "semantics/override/apply.h"
#include "solver/prove/decide.h"
#include "solver/prove/evidence/counterexample.h"
#include "solver/prove/evidence/test_input.h"
#include "solver/prove/obligation_text.h"
#include "solver/symbolic/image/address.h"
#include "solver/symbolic/lift.h"

#include <inttypes.h>
#include <string.h>

enum { NATIVE_TEST_INPUTS = 16, DOMAIN_SAMPLES = 4 };

struct Prover {
    Terms *terms;
    Decider decider;
};

typedef struct {
    Prover *prover;
    const ProofOptions *options;
    RunCase run_case;
    CodeGraph graph;
    Term failure; // of any run so far, for options->obligation
    uint64_t blamed;
    uint64_t agreed; // inputs, where deciding gave up
    bool is_vacuous;
    Error error;
} ProofAttempt;

Prover *prover_new(Error *error) {
    Prover *prover = calloc(1, sizeof *prover);
    if (prover && (prover->terms = terms_new()) &&
        (prover->decider.cache = obligation_cache_new()) &&
        (prover->decider.solver = solver_new(error)))
        return prover;
    prover_free(prover);
    error_set(error, ERROR_SYSTEM, "out of memory");
    return NULL;
}

void prover_free(Prover *prover) {
    if (!prover)
        return;
    terms_free(prover->terms);
    obligation_cache_free(prover->decider.cache);
    solver_free(prover->decider.solver);
    arithmetic_free(&prover->decider.arithmetic);
    valuation_free(&prover->decider.valuation);
    free(prover);
}

bool prover_is_possible(Prover *prover, const Terms *terms, Term condition, Budget *budget) {
    bool possible;
    return !solver_check(prover->decider.solver, terms, condition, budget, &possible,
                         &(Error){0}) ||
           possible;
}

void prover_set_budget(Prover *prover, Budget *budget) {
    terms_set_budget(prover->terms, budget);
}

bool prover_is_sound(Prover *prover, Error *error) {
    return solver_is_sound(prover->decider.solver, error) && terms_complete(prover->terms, error);
}

Terms *prover_fresh_terms(Prover *prover) {
    terms_clear(prover->terms);
    terms_set_folding(prover->terms, true);
    return prover->terms;
}

static bool survey(ProofAttempt *attempt, const char *function) {
    const Image *image = attempt->run_case.image;
    const Symbol *symbol = image_symbol(image, function);
    if (image_refusal(image, function))
        return FAIL(&attempt->error, ERROR_UNSUPPORTED, "%s: %.200s %s", image->path, function,
                    image_refusal(image, function));
    if (!symbol || stepper_at_end(&(Stepper){.image = image, .pc = symbol->address}))
        return FAIL(&attempt->error, ERROR_UNSUPPORTED, "%s has no function of this name",
                    image->path ? image->path : "the code");
    attempt->graph.image = image;
    attempt->run_case.graph = &attempt->graph;
    attempt->run_case.entry = symbol->address;
    return code_graph_add(&attempt->graph, 0, symbol->address, &attempt->error);
}

// What comes before the first branch is run on every input, whatever else is unsupported.
static bool starts_in_isa(ProofAttempt *attempt, Proof *proof) {
    Isa isa = attempt->options->isa;
    Stepper stepper = {.image = attempt->run_case.image, .pc = attempt->run_case.entry};
    while (isa && !isa_includes(isa, attempt->graph.used) && stepper.transfer == TRANSFER_NONE &&
           stepper_fetch(&stepper, &attempt->error)) {
        if (instruction_exceeds_isa(&stepper.instruction, isa, &attempt->error)) {
            proof->verdict = VERDICT_REFUTED;
            proof->address = stepper.instruction.address;
            snprintf(proof->reason, sizeof proof->reason, "%s", attempt->error.message);
            return false;
        }
    }
    return true;
}

// A proof over no input shows nothing.
static bool has_inputs(ProofAttempt *attempt, const SymbolicRun *run) {
    Decider *decider = &attempt->prover->decider;
    for (uint64_t seed = 0; seed < DOMAIN_SAMPLES; seed++) {
        valuation_reset(&decider->valuation, run, seed);
        if (valuation_holds(&decider->valuation, run->assumed))
            return true;
    }
    bool possible;
    if (!solver_check(decider->solver, run->terms, term_folded(run->terms, run->assumed),
                      attempt->run_case.budget, &possible, &attempt->error))
        return false;
    attempt->is_vacuous = !possible;
    return possible || FAIL(&attempt->error, ERROR_UNSUPPORTED,
                            "the source is defined on no input%s, so nothing can be shown",
                            run->spec->facts_used ? " that meets the facts" : "");
}

static bool add_test_inputs(ProofAttempt *attempt, const SymbolicRun *run, Proof *proof) {
    Valuation *valuation = &attempt->prover->decider.valuation;
    size_t wanted = attempt->options->native ? NATIVE_TEST_INPUTS : 0;
    for (uint64_t seed = 0; seed < 4 * wanted && proof->test_inputs.count < wanted; seed++) {
        valuation_reset(valuation, run, seed);
        if (!valuation_holds(valuation, run->assumed) ||
            !valuation_holds(valuation, valuation_layout(run, POINTERS_APART)))
            continue;
        if (!ARRAY_RESERVE(&proof->test_inputs, proof->test_inputs.count + 1) ||
            !test_input_build(&proof->test_inputs.items[proof->test_inputs.count++], valuation,
                              NULL))
            return FAIL_OUT_OF_MEMORY(&attempt->error);
    }
    return true;
}

static bool judge(ProofAttempt *attempt, SymbolicRun *run, Proof *proof) {
    Decider *decider = &attempt->prover->decider;
    const Obligation *failed;
    if (!decide_run(decider, run, &failed, &attempt->error)) {
        attempt->agreed = decider->agreed;
        return false;
    }
    if (!failed && run->spec->exploration->is_partial)
        return FAIL(&attempt->error, ERROR_UNSUPPORTED,
                    "a loop runs for as long as memory or pointers say, which nothing bounds; its "
                    "first %d rounds show no fault",
                    EXPLORATION_MAX_OPEN);
    bool may_be_empty = !run->spec->exploration->has_inputs || term_is(run->terms, run->assumed, 0);
    if (!failed && may_be_empty && !has_inputs(attempt, run))
        return false;
    if (!failed && !image_globals_check_start(run, &attempt->error))
        return false;
    proof->verdict = failed ? VERDICT_REFUTED : VERDICT_PROVED;
    proof->assumptions |= run->image_facts.assumptions;
    if (run->volatiles.is_reread)
        proof->assumptions |= ASSUMED_STEADY_VOLATILE;
    if (run->read_constants && run->given.image->data_assumed)
        proof->assumptions |= ASSUMED_CONSTANT_DATA;
    if (failed && !counterexample_describe(proof, &decider->valuation, failed))
        return FAIL_OUT_OF_MEMORY(&attempt->error);
    return (failed || add_test_inputs(attempt, run, proof)) &&
           spec_complete(run->spec, &attempt->error);
}

// Deciding needs folding on, while the obligation is built with it off.
static bool judge_and_record(ProofAttempt *attempt, SymbolicRun *run, Proof *proof) {
    Terms *terms = run->terms;
    Term failure = obligation_of_run(run);
    terms_set_folding(terms, true);
    bool judged = judge(attempt, run, proof);
    terms_set_folding(terms, false);
    if (failure == NO_TERM || (failure = obligation_with_witnesses(run, failure)) == NO_TERM)
        return FAIL_OUT_OF_MEMORY(&attempt->error);
    attempt->failure = attempt->failure ? term_or(terms, attempt->failure, failure) : failure;
    return judged;
}

static void give_up(ProofAttempt *attempt, Proof *proof) {
    if (attempt->error.kind == ERROR_TIMEOUT) {
        error_set(&attempt->error, ERROR_TIMEOUT, "undecided after %g s",
                  attempt->options->seconds);
        attempt->blamed = 0;
    }
    proof_give_up(proof, &attempt->error);
    size_t length = strlen(proof->reason);
    if (attempt->agreed > 0 && !proof_failed(proof))
        snprintf(proof->reason + length, sizeof proof->reason - length,
                 "; %" PRIu64 " random and extreme inputs agreed", attempt->agreed);
    attempt->agreed = 0;
    proof->address = attempt->blamed;
    proof->is_vacuous = attempt->is_vacuous;
}

static bool are_equal(void *context, Term a, Term b) {
    ProofAttempt *attempt = context;
    Decider *decider = &attempt->prover->decider;
    Terms *terms = attempt->run_case.spec->terms;
    CachedAnswer state;
    if (obligation_cache_decide(decider->cache, decider->solver, terms,
                                (Demand){a, b, term_like(terms, a, UINT64_MAX)},
                                attempt->run_case.budget, &state, &attempt->error))
        return state == CACHED_HOLDS;
    if (attempt->error.kind == ERROR_SYSTEM)
        terms_lack_memory(terms);
    return false;
}

// The call pushed the return address on an aligned stack.
static unsigned first_residue(const Spec *spec, const Placement *placement) {
    return -(spec->convention->pointer_bytes + placement->stack_skew) % placement->stack_alignment;
}

static bool place(ProofAttempt *attempt, Abi abi, Isa target, Placement *placement) {
    const Spec *spec = attempt->run_case.spec;
    return abi_place(spec, abi, target, placement, &attempt->error) &&
           overrides_apply(&attempt->options->overrides, spec, !attempt->run_case.lifted, placement,
                           &attempt->error);
}

static void prove_placed(ProofAttempt *attempt, const Placement *placement, Proof *proof) {
    RunCase *run_case = &attempt->run_case;
    run_case->placement = placement;
    run_case->are_equal = are_equal;
    run_case->context = attempt;
    unsigned step = placement->stack_alignment, modulus = step;
    proof->verdict = VERDICT_PROVED;
    for (unsigned residue = first_residue(run_case->spec, placement);
         residue < modulus && proof->verdict == VERDICT_PROVED; residue += step) {
        SymbolicRun run;
        run_case->stack_residue = residue;
        bool judged = run_function(&run, run_case, &attempt->error) &&
                      (run_case->record_shortcuts ? judge_and_record : judge)(attempt, &run, proof);
        attempt->blamed = run.instruction ? run.instruction->address : 0;
        if (!judged)
            give_up(attempt, proof);
        modulus = MAXIMUM(modulus, run.stack_modulus);
        run_free(&run);
    }
    run_case->placement = NULL;
}

// Without --isa, the target may be any x86-64 that runs the code. These are the ones that differ.
static size_t possible_targets(const ProofAttempt *attempt, Isa targets[4]) {
    const Isa given = attempt->options->isa, own = attempt->run_case.spec->features;
    const Isa avx = ISA_AVX | ISA_AVX2 | ISA_XOP | ISA_FMA | ISA_FMA4 | ISA_F16C;
    const Isa avx512 = ISA_AVX512F | ISA_AVX512VL | ISA_AVX512BW | ISA_AVX512DQ;
    if (given || own) {
        targets[0] = given | own;
        if (!given && attempt->graph.used & avx512)
            targets[0] |= ISA_AVX512F | ISA_AVX | (attempt->graph.used & avx512);
        else if (!given && attempt->graph.used & avx)
            targets[0] |= ISA_AVX;
        return 1;
    }
    Isa used = attempt->graph.used, base = ISA_SSE | ISA_SSE2;
    size_t count = 0;
    if (!(used & (avx512 | avx)))
        targets[count++] = base;
    if (!(used & avx512))
        targets[count++] = base | ISA_AVX;
    if (!(used & ISA_AVX512BW))
        targets[count++] = base | ISA_AVX | ISA_AVX512F;
    targets[count++] = base | ISA_AVX | avx512;
    return count;
}

// Whether a second opinion was cut short, by time or a failure. The first then cannot stand.
static bool pass_on_interruption(Proof *other, Proof *proof) {
    if (other->verdict != VERDICT_TIMEOUT && !proof_failed(other))
        return false;
    proof_free(proof);
    *proof = *other;
    *other = (Proof){0};
    return true;
}

// Code that is right by another likely placement is not refuted by the one that was tried.
static void excuse(ProofAttempt *attempt, Abi abi, Isa target, const Placement *tried,
                   const char *reason, Proof *proof) {
    if (proof->verdict != VERDICT_REFUTED)
        return;
    Placement old;
    Proof other = {0};
    Term failure = attempt->failure;
    if (!place(attempt, abi, target, &old))
        proof_give_up(&other, &attempt->error);
    else if (!placement_equal(&old, tried))
        prove_placed(attempt, &old, &other);
    attempt->failure = failure;
    if (other.verdict == VERDICT_PROVED) {
        error_set(&attempt->error, ERROR_UNSUPPORTED, "the code is right only %s", reason);
        proof_give_up(proof, &attempt->error);
    }
    pass_on_interruption(&other, proof);
    proof_free(&other);
    placement_free(&old);
}

static void try_excuses(ProofAttempt *attempt, Isa target, const Placement *tried, Proof *proof) {
    const Spec *spec = attempt->run_case.spec;
    Abi abi = attempt->options->abi;
    if (abi == ABI_LLVM)
        excuse(attempt, ABI_OLD_LLVM, target, tried,
               "where an LLVM before 20 places these arguments", proof);
    if (spec->target.bits != 32 || attempt->options->isa || spec->features)
        return;
    if (!(attempt->graph.used & ~(Isa)ISA_SSE))
        excuse(attempt, abi, ISA_SSE, tried, "as built without SSE2; give --isa sse", proof);
    if (!attempt->graph.used)
        excuse(attempt, abi, ISA_OTHER, tried, "as built without SSE; give --isa i686", proof);
}

// A verdict stands only if it is the same wherever the arguments may be.
static void prove_for_targets(ProofAttempt *attempt, Proof *proof) {
    Isa targets[4];
    Placement placements[LENGTH(targets)] = {0};
    size_t count = possible_targets(attempt, targets);
    for (size_t i = 0; i < count; i++) {
        Proof other = {0}, *current = i == 0 ? proof : &other;
        if (!place(attempt, attempt->options->abi, targets[i], &placements[i])) {
            give_up(attempt, proof);
            break;
        }
        if (i > 0 && placement_equal(&placements[i - 1], &placements[i]))
            continue;
        prove_placed(attempt, &placements[i], current);
        try_excuses(attempt, targets[i], &placements[i], current);
        bool disagrees = !pass_on_interruption(&other, proof) && current->verdict != proof->verdict;
        proof_free(&other);
        if (disagrees) {
            attempt->blamed = 0;
            error_set(&attempt->error, ERROR_UNSUPPORTED,
                      "the verdict depends on the ISA level, which decides where these vectors are "
                      "passed; give --isa");
            give_up(attempt, proof);
        }
        if (proof->verdict == VERDICT_UNSUPPORTED || proof->verdict == VERDICT_TIMEOUT)
            break;
    }
    for (size_t i = 0; i < count; i++)
        placement_free(&placements[i]);
}

// Tests often claim one alignment at every offset. Code that needs none of those claims is right on
// real inputs; any other still has no verdict.
static void prove_without_alignment(ProofAttempt *attempt, Proof *proof) {
    const Spec *spec = attempt->run_case.spec;
    if (!proof->is_vacuous || spec->facts_used || spec->exploration->pin_count > 0)
        return;
    Proof other = {0};
    attempt->is_vacuous = false;
    attempt->run_case.ignores_alignment = true;
    prove_for_targets(attempt, &other);
    other.assumptions |= ASSUMED_NO_ALIGNMENT;
    if (other.verdict == VERDICT_PROVED || proof_failed(&other)) {
        Proof vacuous = *proof;
        *proof = other;
        other = vacuous;
    }
    proof_free(&other);
}

static bool assumes_disjoint(const Spec *spec) {
    size_t buffers = spec->objects.count;
    bool spans_apart = false; // `noalias` speaks only of what the source accesses
    for (size_t i = 0; i < spec->parameters.count; i++) {
        buffers += spec->parameters.items[i].type.kind == VALUE_POINTER;
        spans_apart |= spec->parameters.items[i].noalias && spec_has_writable_span(spec);
    }
    return (spec->buffers_disjoint || spans_apart) && buffers > 1;
}

void prover_prove(Prover *prover, const Spec *spec, const Image *image, const char *function,
                  const ProofOptions *options, Budget *budget, Proof *proof) {
    ProofAttempt attempt = {.prover = prover,
                            .options = options,
                            .run_case = {.spec = spec,
                                         .image = image,
                                         .isa = options->isa,
                                         .budget = budget,
                                         .record_shortcuts = options->obligation != NULL}};
    *proof = (Proof){0};
    if (!spec_complete(spec, &attempt.error) || !survey(&attempt, function)) {
        give_up(&attempt, proof);
    } else if (starts_in_isa(&attempt, proof)) {
        prove_for_targets(&attempt, proof);
        prove_without_alignment(&attempt, proof);
    }
    code_graph_free(&attempt.graph);
    for (size_t i = 0; i < spec->parameters.count; i++)
        if (spec->parameters.items[i].is_undef && proof->verdict == VERDICT_REFUTED)
            proof_give_up(
                proof, &(Error){ERROR_UNSUPPORTED,
                                "the source accesses memory through undef, so no code is wrong"});
    if (assumes_disjoint(spec))
        proof->assumptions |= ASSUMED_DISJOINT;
    if (spec->parts_types)
        proof->assumptions |= ASSUMED_STRICT_ALIASING;
    if (spec->may_flush_denormals)
        proof->assumptions |= ASSUMED_KEPT_DENORMALS;
    proof->assumptions |= spec->exploration->assumptions;
    if (spec->exploration->assumed_no_wrap)
        proof->assumptions |= ASSUMED_NO_WRAP;
    if (attempt.failure != NO_TERM &&
        !(spec_complete(spec, &attempt.error) &&
          (obligation_write(options->obligation, spec->terms, attempt.failure) ||
           FAIL_OUT_OF_MEMORY(&attempt.error))))
        give_up(&attempt, proof);
}

static bool lift(ProofAttempt *attempt, Spec *spec, const char *function) {
    if (!survey(attempt, function))
        return false;
    Isa targets[4];
    possible_targets(attempt, targets);
    Placement placement;
    SymbolicRun run = {0};
    bool lifted = place(attempt, attempt->options->abi, targets[0], &placement);
    attempt->run_case.placement = &placement;
    attempt->run_case.stack_residue = lifted ? first_residue(spec, &placement) : 0;
    lifted = lifted && run_function(&run, &attempt->run_case, &attempt->error) &&
             lift_results(spec, &run, &attempt->error);
    if (lifted && spec->exploration->is_partial)
        spec_require(spec, run.assumed);
    attempt->blamed = run.instruction ? run.instruction->address : 0;
    attempt->run_case.placement = NULL;
    run_free(&run);
    placement_free(&placement);
    return lifted;
}

bool prover_read_code(Prover *prover, Spec *spec, const Image *image, const char *function,
                      const ProofOptions *options, Budget *budget, Error *error) {
    ProofAttempt attempt = {
        .prover = prover,
        .options = options,
        .run_case = {.spec = spec, .image = image, .budget = budget, .lifted = spec}};
    Proof proof = {0};
    // Lifting ignored the frame and the calling convention; holding the code to itself does not.
    if (lift(&attempt, spec, function)) {
        ProofOptions own = {
            .abi = options->abi, .overrides = options->overrides, .seconds = options->seconds};
        Isa targets[4];
        possible_targets(&attempt, targets);
        spec->features = targets[0];
        prover_prove(prover, spec, image, function, &own, budget, &proof);
        spec->features = 0;
    } else {
        give_up(&attempt, &proof);
    }
    code_graph_free(&attempt.graph);
    // A reference without inputs is noticed again when code is held to it.
    bool sound = proof.verdict == VERDICT_PROVED || proof.is_vacuous;
    if (!sound) {
        char place[IMAGE_PLACE_SIZE];
        snprintf(place, sizeof place, "%s", image->path);
        if (proof.address)
            image_place(image, proof.address, place);
        bool stands =
            proof.cause == ERROR_TIMEOUT || proof.cause == ERROR_INPUT || proof_failed(&proof);
        error_set(error, stands ? proof.cause : ERROR_UNSUPPORTED, "%s: in the reference, %s",
                  place, proof.reason);
    }
    proof_free(&proof);
    return sound;
}
