// Changes one line of a compiled loop, lets the processor say whether the result is wrong under
// some facts, and requires the same verdict of the prover. The source is C and machine code in
// turn.
//
// MUTANTS and SEED in the environment set the run; more mutants bring in more compilers and levels.
// MILLISECONDS limits each proof. With VERBOSE, each mutant that is left without a verdict is
// printed.
#include "formats/code/code.h"
#include "formats/text/fact_text.h"
#include "jobs/c_file.h"
#include "jobs/prove/ir_source.h"
#include "jobs/prove/replay.h"
#include "support/process.h"
#include "tests/helpers/harness.h"
#include "tests/jobs/loop_trial.h"
#include "tests/jobs/mutate.h"

enum { DEFAULT_MUTANTS = 54, MUTANTS_PER_BUILD = 50, FIRST_RUNS = 12, MORE_RUNS = 60 };

enum { PROOF_MILLISECONDS = 500 };

typedef struct {
    const char *compiler, *flags, *isa;
} LoopBuild;

static const LoopBuild builds[] = {
    {"cc", "-Os -fstack-protector-all", "sse2"},
    {"clang", "-O2 -fno-unroll-loops -mssse3", "ssse3"},
    {"cc", "-O3 -mssse3", "ssse3"},
    {"cc", "-O2 -fstack-protector-strong -D_FORTIFY_SOURCE=2 -fno-plt", "sse2"},
    {"clang", "-O3 -mavx2 -fstack-protector-strong", "avx2"},
    {"cc", "-O3 -mavx2 -mbmi2", "avx2+bmi2"},
    {"clang", "-Os -msse4.1 -fno-pic", "sse4.1"},
    {"cc", "-O1 -fno-pic -mstringop-strategy=rep_byte", "sse2"},
    {"cc", "-O0", "sse2"},
};

typedef struct {
    unsigned right, wrong, endless, unseen, unrun;
    unsigned false_proofs, false_refutations, undecided_right, undecided_wrong;
} LoopTally;

typedef struct {
    Random random;
    Pipeline *pipeline;
    Image reference;
    IrModule *modules[2]; // the second takes buffers as disjoint
    LoopTally tallies[2]; // against machine code, and against C
    unsigned judged;
} LoopRun;

static Buffer compile(const char *path, LoopBuild build) {
    Buffer line = {0};
    const char *compiler =
        strcmp(build.compiler, "clang") == 0 ? LLVM_TOOL("clang") : build.compiler;
    CU_ASSERT_FATAL(buffer_print(&line, "\"$0\" %s -w -S -o - \"$1\"", build.flags));
    Command command = {.arguments = (const char *[]){"sh", "-c", line.data, compiler, path, NULL}};
    ProcessResult result;
    CU_ASSERT_FATAL(process_run(&command, &result, &(Error){0}));
    if (result.status != 0)
        skip_part(build.flags, result.errors.size ? result.errors.data : "the compiler failed");
    buffer_free(&line);
    buffer_free(&result.errors);
    return result.output;
}

static ProofSource source_of(LoopRun *run, const LoopTrial *trial, bool is_c) {
    const char *name = trial->kernel->name;
    if (!is_c)
        return source_of_reference(&run->reference, name, LOOP_SIGNATURE, !trial->may_overlap);
    IrModule *module = run->modules[!trial->may_overlap];
    size_t number = 0;
    while (strcmp(ir_function_name(module, number), name) != 0)
        number++;
    return source_of_ir(module, number);
}

// Random inputs may miss a rare one. So both builds also run on the prover's own.
static NativeOutcome run_counterexample(LoopRun *run, const LoopTrial *trial, const Image *image,
                                        Proof *proof) {
    const char *name = trial->kernel->name;
    if (!proof->counterexample || !loop_trial_covers(trial, &proof->counterexample->test_input))
        return NATIVE_DISAGREES;
    replay_natively((ReplayedCode){image, name}, (ReplayedCode){&run->reference, name}, proof);
    return proof->native.outcome;
}

// Returns what is worth a look, or NULL.
static const char *count(LoopTally *tally, LoopOutcome outcome, Verdict verdict) {
    bool is_right = outcome == RUNS_RIGHT;
    tally->right += is_right;
    tally->wrong += outcome == RUNS_WRONG;
    tally->endless += outcome == RUNS_ENDLESSLY;
    if (verdict == (is_right ? VERDICT_PROVED : VERDICT_REFUTED))
        return NULL;
    tally->false_proofs += verdict == VERDICT_PROVED;
    tally->false_refutations += verdict == VERDICT_REFUTED;
    if (verdict == VERDICT_PROVED || verdict == VERDICT_REFUTED)
        return "FALSE VERDICT";
    tally->undecided_right += is_right;
    tally->undecided_wrong += outcome == RUNS_WRONG;
    return is_right ? "right" : outcome == RUNS_WRONG ? "wrong" : "endless";
}

static void try_mutant(LoopRun *run, const LoopKernel *kernel, const Image *image, LoopBuild build,
                       const Mutation *mutation) {
    LoopTrial trial = loop_trial_draw(kernel, &run->random);
    bool is_c = random_below(&run->random, 2);
    LoopTally *tally = &run->tallies[is_c];
    ProofOptions options = {.seconds =
                                mutation_setting("MILLISECONDS", PROOF_MILLISECONDS) / 1000.0};
    ProofSource source = source_of(run, &trial, is_c);
    Random inputs = {random_next(&run->random)};
    Proof proof = {0};
    Error error;
    CU_ASSERT_FATAL(
        facts_parse(trial.facts, &options.facts, &error) &&
        pipeline_prove(run->pipeline, &source, image, kernel->name, &options, &proof, &error));
    size_t runs = proof.verdict == VERDICT_PROVED ? MORE_RUNS : FIRST_RUNS;
    LoopOutcome outcome = loop_trial_run(&trial, &run->reference, image, runs, &inputs);
    NativeOutcome confirmed = NATIVE_NOT_ASKED;
    if (outcome == RUNS_RIGHT && proof.verdict == VERDICT_REFUTED)
        confirmed = run_counterexample(run, &trial, image, &proof);
    const char *note = NULL;
    if (outcome == RUNS_NOT) {
        tally->unrun++;
        note = "not run";
    } else if (confirmed == NATIVE_INCONCLUSIVE || confirmed == NATIVE_SKIPPED) {
        tally->unseen++;
        note = "unseen";
    } else {
        note = count(tally, confirmed == NATIVE_AGREES ? RUNS_WRONG : outcome, proof.verdict);
        run->judged++;
    }
    if (note && (getenv("VERBOSE") || *note == 'F'))
        printf("\n%s: %s of %s %s, line %u as `%s`, against %s under '%s'%s: %s %s\n", note,
               kernel->name, build.compiler, build.flags, mutation->number, mutation->line,
               is_c ? "C" : "code", trial.facts, trial.may_overlap ? " with overlap" : "",
               verdict_name(proof.verdict), proof.reason);
    fflush(stdout);
    proof_free(&proof);
    free(options.facts.items);
}

// The few mutants that do not assemble cost their batch.
static void try_batch(LoopRun *run, const Buffer *assembly, LoopBuild build, unsigned wanted) {
    Mutation mutations[LOOP_KERNELS];
    Buffer mutated = {0};
    Image image;
    Error error;
    CU_ASSERT_FATAL(mutate_functions(assembly->data, MUTATE_CONTROL, &run->random, &mutated,
                                     mutations, LOOP_KERNELS));
    if (code_read_memory("mutants.s", mutated.data, mutated.size, &image, &error)) {
        for (size_t i = 0; i < LOOP_KERNELS && run->judged < wanted; i++)
            for (size_t j = 0; j < LOOP_KERNELS && *mutations[i].line; j++)
                if (strcmp(mutations[i].function, loop_kernels[j].name) == 0)
                    try_mutant(run, &loop_kernels[j], &image, build, &mutations[i]);
        image_free(&image);
    } else if (getenv("VERBOSE")) {
        printf("\nnot assembled: %s\n", error.message);
    }
    buffer_free(&mutated);
}

static void read_sources(LoopRun *run, const char *path) {
    Error error;
    Buffer reference = compile(path, (LoopBuild){"cc", "-O1", NULL});
    for (size_t i = 0; i < LENGTH(run->modules); i++) {
        Buffer bitcode = {0};
        if (!c_file_to_bitcode(path, (COptions){0}, &bitcode, &error)) {
            printf("skipped: %s\n", error.message);
            exit(77);
        }
        run->modules[i] = ir_read_memory(path, bitcode.data, bitcode.size, &error);
        buffer_free(&bitcode);
    }
    CU_ASSERT_FATAL(
        run->modules[0] && run->modules[1] && (run->pipeline = pipeline_new(&error)) &&
        code_read_memory("reference.s", reference.data, reference.size, &run->reference, &error));
    ir_assume_noalias(run->modules[1]);
    buffer_free(&reference);
}

static void report(const LoopTally *tally, const char *source) {
    printf("\nagainst %s: %u wrong, %u endless and %u harmless mutants; %u false proofs, %u false "
           "refutations; %u wrong and %u harmless undecided. Not judged: %u refuted for what a "
           "processor does not show, %u not run\n",
           source, tally->wrong, tally->endless, tally->right, tally->false_proofs,
           tally->false_refutations, tally->undecided_wrong, tally->undecided_right, tally->unseen,
           tally->unrun);
    CU_ASSERT(tally->false_proofs == 0 && tally->false_refutations == 0);
    CU_ASSERT(tally->wrong > tally->undecided_wrong && tally->right > tally->undecided_right);
}

static void verdicts_on_loops_agree_with_runs(void) {
    LoopRun run = {.random = {mutation_setting("SEED", 1)}};
    unsigned wanted = mutation_setting("MUTANTS", DEFAULT_MUTANTS);
    size_t used =
        MINIMUM(wanted / MUTANTS_PER_BUILD + !(wanted / MUTANTS_PER_BUILD), LENGTH(builds));
    Buffer path = {0}, assemblies[LENGTH(builds)] = {0};
    CU_ASSERT_FATAL(
        buffer_print(&path, "%s/tests/data/loops.c", getenv("SRC") ? getenv("SRC") : "."));
    read_sources(&run, path.data);
    for (size_t i = 0; i < used; i++) {
        Isa isa;
        CU_ASSERT_FATAL(isa_parse(builds[i].isa, &isa, &(Error){0}));
        if (isa_includes(isa_of_host(), isa))
            assemblies[i] = compile(path.data, builds[i]);
    }
    for (size_t batch = 0; run.judged < wanted && batch < wanted; batch++)
        if (assemblies[batch % used].size)
            try_batch(&run, &assemblies[batch % used], builds[batch % used], wanted);
    report(&run.tallies[0], "machine code");
    report(&run.tallies[1], "C");
    CU_ASSERT(run.judged == wanted);
    for (size_t i = 0; i < used; i++)
        buffer_free(&assemblies[i]);
    buffer_free(&path);
    pipeline_free(run.pipeline);
    image_free(&run.reference);
    ir_free(run.modules[0]);
    ir_free(run.modules[1]);
}

RUN_TESTS(TEST(verdicts_on_loops_agree_with_runs))
