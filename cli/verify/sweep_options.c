// Reads the options of vshuf-verify sweep.
#include "cli/options.h"
#include "cli/verify/sweep.h"
#include "formats/text/mask/mask_text.h"
#include "formats/text/scan.h"

#include <string.h>

enum {
    DEFAULT_SECONDS = 10,
    DEFAULT_REDUCED = 5,
    DEFAULT_CAUSES = 20,
    MOST_REDUCED = 1000,
    LARGEST_BATCH = 10000
};

#define MOST_CASES 1000000000000

static const char USAGE[] = "--type TYPE --isa LEVEL --compiler CMD\n"
                            "--merge REPORT...";

static const char HELP[] =
    "Feed a compiler every shuffle mask of a type, a sample, or arithmetic, and prove each "
    "result.\v"
    "Examples:\n"
    "  vshuf-verify sweep --type v4f32 --isa sse4.1 --compiler 'llc -mattr=+sse4.1'\n"
    "  vshuf-verify sweep --type v32i8 --isa avx2 --compiler 'llc -mattr=+avx2' \\\n"
    "      --random 100000 --memory --chains --shard 1/8 --report 1.json\n"
    "  vshuf-verify sweep --type v8i16 --isa avx2 --arithmetic --random 30000 \\\n"
    "      --language c --compiler 'gcc -O2 -mavx2 -S -xc - -o -'\n"
    "  vshuf-verify sweep --merge *.json\n\n"
    "Exit status: 0 all proved, 1 something refuted, 2 bad usage or input, 3 something "
    "unsupported or timed out, or the compiler crashed or hung.";

// Shard N of N is shard 0, so that counting from 0 and from 1 both cover everything once.
static bool read_shard(const Option *option, char *text, Error *error) {
    SweepPlan *plan = option->target;
    char index[24];
    size_t length = strcspn(text, "/");
    snprintf(index, sizeof index, "%.*s", (int)length, text);
    if (text[length] != '/' ||
        !option_parse_number("shard", text + length + 1, 1, MOST_CASES, &plan->shards, error) ||
        !option_parse_number("shard", index, 0, plan->shards, &plan->shard, error))
        return FAIL(error, ERROR_INPUT, "--shard takes I/N with I at most N, such as 2/8, not '%s'",
                    text);
    plan->shard %= plan->shards;
    return true;
}

static Option option_hang_after(double *seconds) {
    Option option = option_timeout(seconds, "Seconds for each run of CMD, if not as --timeout");
    option.name = "hang-after";
    return option;
}

static void check_merge(const Option *table, size_t report_count) {
    size_t others = 0;
    for (; table->help; table++)
        others += table->given && strcmp(table->name, "merge") != 0 &&
                  strcmp(table->name, "json") != 0 && strcmp(table->name, "junit") != 0;
    usage_error_if(
        others || report_count == 0,
        "--merge takes the files that --report wrote, and only --json and --junit besides");
}

static void check_sweep(const Sweep *sweep, CommandWords words) {
    usage_error_if(words.count, "sweep takes no file such as '%s'; quote the --compiler command",
                   words.count ? words.words[0] : "");
    usage_error_if(!sweep->plan.type.lanes, "sweep needs --type, such as v4f32");
    usage_error_if(!sweep->options.isa, "sweep needs --isa, the level that the compiler targets");
    usage_error_if(!sweep->compiler, "sweep needs --compiler, such as 'llc -O2 -mattr=+avx2'");
    for (size_t i = 0; i < sweep->options.overrides.places.count; i++) {
        const char *name = sweep->options.overrides.places.items[i].name;
        usage_error_if(!is_listed(name, strlen(name), "a b c k out result arg0 arg1"),
                       "--place: a sweep's values are a, b and result, and c, k and out with "
                       "--write-masks and --memory, but not %s",
                       name);
    }
    usage_error_if(sweep->plan.arithmetic && !sweep->plan.random,
                   "--arithmetic has no end of cases; say how many with --random N");
    usage_error_if(
        sweep->plan.arithmetic && sweep->options.overrides.places.count,
        "--place does not go with --arithmetic, whose functions differ in their arguments");
    usage_error_if(sweep->report_path && strcmp(sweep->report_path, "-") == 0,
                   "--report needs a real file");
}

int sweep_command(int argc, char **argv) {
    Sweep sweep = {.plan.shards = 1,
                   .options.seconds = DEFAULT_SECONDS,
                   .failures_path = "sweep-failures",
                   .reduce_limit = DEFAULT_REDUCED};
    VerdictLog log = {0};
    const char *type = NULL;
    static const char *const languages[] = {[LANGUAGE_IR] = "ir", [LANGUAGE_C] = "c", NULL};
    unsigned language = LANGUAGE_IR;
    uint64_t batch = 0;
    bool json = false, merge = false, write_masks = false, memory = false, chains = false;
    Option table[] = {
        option_heading("What to sweep:"),
        option_type(&type, "The vector type, such as v4f32"),
        option_isa_limit(&sweep.options.isa, "The level that the compiler targets, such as avx2"),
        option_compiler(&sweep.compiler),
        option_choice("language", "ir|c", &language, languages, "What CMD reads (default: ir)"),
        option_text("target", "TRIPLE", &sweep.plan.style.triple,
                    "The IR's triple, and so the convention (default: " SWEEP_DEFAULT_TRIPLE ")"),
        option_abi(&sweep.options.abi),
        option_place(&sweep.options.overrides),
        option_scratch(&sweep.options.overrides),
        option_number("random", &sweep.plan.random, 1, MOST_CASES,
                      "A sample of N cases, instead of every mask"),
        option_seed(&sweep.plan.seed),
        option_flag("arithmetic", &sweep.plan.arithmetic,
                    "Idioms of integer arithmetic, near misses of them, and free chains"),
        option_flag("no-zeros", &sweep.plan.no_zeros, "Leave zero lanes out of masks"),
        option_flag("write-masks", &write_masks, "Add merging and zeroing write masks"),
        option_flag("memory", &memory, "Add loads, broadcast loads and stores"),
        option_flag("chains", &chains, "Add further shuffles, in other lane widths too"),
        option_heading("Long runs:"),
        option_custom("shard", "I/N", read_shard, &sweep.plan,
                      "Only part I of N; count from 0 or from 1"),
        option_text("report", "FILE", &sweep.report_path,
                    "Keep progress and results in FILE, and resume from it"),
        option_flag("merge", &merge, "Sum the REPORT files instead of sweeping"),
        option_jobs(&sweep.threads),
        option_number("batch", &batch, 1, LARGEST_BATCH,
                      "Functions for each run of CMD (default: 8 to 1000)"),
        option_timeout(&sweep.options.seconds,
                       "Seconds for each run of CMD and each proof (default: 10)"),
        option_hang_after(&sweep.compiler_seconds),
        option_heading("Results:"),
        option_text("save", "DIR", &sweep.failures_path,
                    "Where reduced failures go (default: sweep-failures)"),
        option_number("reduce", &sweep.reduce_limit, 0, MOST_REDUCED,
                      "Reduce the first N failures of each kind (default: 5), or with --arithmetic "
                      "or C, N causes (default: 20)"),
        option_json(&json),
        option_junit(&log.path),
        {0},
    };
    CommandWords words = command_line_parse(&(CommandLine){table, USAGE, .help = HELP}, argc, argv);
    sweep.batch = batch;
    if (!option_given(table, "hang-after"))
        sweep.compiler_seconds = sweep.options.seconds;
    sweep.plan.style.language = (SweepLanguage)language;
    // Without SSE2, compilers do not agree on how to pass even 16 bytes.
    if (sweep.options.isa & ISA_SSE2)
        sweep.plan.style.register_bytes = isa_vector_bytes(sweep.options.isa);
    if (plan_groups_failures(&sweep.plan) && !option_given(table, "reduce"))
        sweep.reduce_limit = DEFAULT_CAUSES;
    sweep.plan.extras = (write_masks ? EXTRA_WRITE_MASKS : 0) | (memory ? EXTRA_MEMORY : 0) |
                        (chains ? EXTRA_CHAINS : 0);
    Error error;
    if ((type && !type_parse(type, &sweep.plan.type, &error)) ||
        (sweep.plan.style.triple &&
         !target_parse(sweep.plan.style.triple, &sweep.options.target, &error)))
        return cli_refuse("%s", error.message);
    if (merge)
        check_merge(table, words.count);
    else
        check_sweep(&sweep, words);
    if (!verdict_log_open(&log, &error))
        return cli_report(&error);
    int status = merge ? merge_and_print(words.words, words.count, json, &log)
                       : sweep_and_print(sweep, json, &log);
    free(sweep.options.overrides.places.items);
    return verdict_log_close(&log, status);
}
