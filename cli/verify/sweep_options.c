// Reads the options of vshuf-verify sweep.
#include "cli/common.h"
#include "cli/verify/sweep.h"
#include "cli/verify/verify.h"
#include "formats/text/mask_text.h"
#include "support/parallel.h"

#include <argp.h>
#include <string.h>

enum {
    OPTION_TYPE = 256,
    OPTION_ISA,
    OPTION_COMPILER,
    OPTION_ABI,
    OPTION_RANDOM,
    OPTION_SEED,
    OPTION_WRITE_MASKS,
    OPTION_MEMORY,
    OPTION_CHAINS,
    OPTION_SHARD,
    OPTION_REPORT,
    OPTION_MERGE,
    OPTION_SAVE,
    OPTION_REDUCE,
    OPTION_BATCH,
    OPTION_TIMEOUT,
    OPTION_JSON,
    OPTION_JUNIT,
};

enum { DEFAULT_SECONDS = 10, DEFAULT_REDUCED = 5, MOST_REDUCED = 1000, LARGEST_BATCH = 10000 };

#define MOST_CASES 1000000000000

static const struct argp_option OPTIONS[] = {
    {NULL, 0, NULL, 0, "What to sweep:", 1},
    {"type", OPTION_TYPE, "TYPE", 0, "The vector type, such as v4f32", 0},
    {"isa", OPTION_ISA, "LEVEL", 0, "The level that the compiler targets, such as avx2", 0},
    {"compiler", OPTION_COMPILER, "CMD", 0, "A shell command: IR on stdin, assembly on stdout", 0},
    {"abi", OPTION_ABI, "ABI", 0, "Pass over-wide vectors as llvm (default) or gcc does", 0},
    {"random", OPTION_RANDOM, "N", 0, "A sample of N masks, instead of all", 0},
    {"seed", OPTION_SEED, "S", 0, "Choose another sample (default: 1)", 0},
    {"write-masks", OPTION_WRITE_MASKS, NULL, 0, "Add merging and zeroing write masks", 0},
    {"memory", OPTION_MEMORY, NULL, 0, "Add loads, broadcast loads and stores", 0},
    {"chains", OPTION_CHAINS, NULL, 0, "Add further shuffles, in other lane widths too", 0},
    {NULL, 0, NULL, 0, "Long runs:", 2},
    {"shard", OPTION_SHARD, "I/N", 0, "Only part I of N; count from 0 or from 1", 0},
    {"report", OPTION_REPORT, "FILE", 0, "Keep progress and results in FILE, and resume from it",
     0},
    {"merge", OPTION_MERGE, NULL, 0, "Sum the REPORT files instead of sweeping", 0},
    {"jobs", 'j', "N", 0, "Use N threads (default: every processor)", 0},
    {"batch", OPTION_BATCH, "N", 0, "Functions for each run of CMD (default: 128 to 1000)", 0},
    {"timeout", OPTION_TIMEOUT, "S", 0, "Seconds for each run of CMD and each proof (default: 10)",
     0},
    {NULL, 0, NULL, 0, "Results:", 3},
    {"save", OPTION_SAVE, "DIR", 0, "Where reduced failures go (default: sweep-failures)", 0},
    {"reduce", OPTION_REDUCE, "N", 0, "Reduce the first N failures of each kind (default: 5)", 0},
    {"json", OPTION_JSON, NULL, 0, "Print JSON Lines, one record for each function", 0},
    {"junit", OPTION_JUNIT, "FILE", 0, "Also write JUnit XML: the saved failures and the total", 0},
    {0},
};

static const char USAGE[] = "--type TYPE --isa LEVEL --compiler CMD\n"
                            "--merge REPORT...";

static const char HELP[] =
    "Feed a compiler every shuffle mask of a type, or a sample, and prove each result.\v"
    "Examples:\n"
    "  vshuf-verify sweep --type v4f32 --isa sse4.1 --compiler 'llc -mattr=+sse4.1'\n"
    "  vshuf-verify sweep --type v32i8 --isa avx2 --compiler 'llc -mattr=+avx2' \\\n"
    "      --random 100000 --memory --chains --shard 1/8 --report 1.json\n"
    "  vshuf-verify sweep --merge *.json\n\n"
    "Exit status: 0 all proved, 1 something refuted, 2 bad usage or input, 3 something "
    "unsupported or timed out, or the compiler crashed or hung.";

typedef struct {
    Sweep sweep;
    bool json, merge, has_sweep_option;
    VerdictLog log;
    char **reports;
    size_t report_count;
} SweepArguments;

// Shard N of N is shard 0, so that counting from 0 and from 1 both cover everything once.
static bool parse_shard(const char *text, SweepPlan *plan, Error *error) {
    char index[24];
    size_t length = strcspn(text, "/");
    snprintf(index, sizeof index, "%.*s", (int)length, text);
    if (text[length] != '/' ||
        !cli_parse_number("--shard", text + length + 1, 1, MOST_CASES, &plan->shards, error) ||
        !cli_parse_number("--shard", index, 0, plan->shards, &plan->shard, error))
        return FAIL(error, ERROR_INPUT, "--shard takes I/N with I at most N, such as 2/8, not '%s'",
                    text);
    plan->shard %= plan->shards;
    return true;
}

static bool take_sweep_option(Sweep *sweep, int key, const char *value, Error *error) {
    uint64_t number = 0;
    switch (key) {
    case OPTION_TYPE:
        return type_parse(value, &sweep->plan.type, error);
    case OPTION_ISA:
        return isa_parse(value, &sweep->options.isa, error);
    case OPTION_COMPILER:
        sweep->compiler = value;
        return true;
    case OPTION_ABI:
        return verify_parse_abi(value, &sweep->options.abi, error);
    case OPTION_RANDOM:
        return cli_parse_number("--random", value, 1, MOST_CASES, &sweep->plan.random, error);
    case OPTION_SEED:
        return cli_parse_number("--seed", value, 0, UINT64_MAX, &sweep->plan.seed, error);
    case OPTION_SHARD:
        return parse_shard(value, &sweep->plan, error);
    case OPTION_REPORT:
        sweep->report_path = value;
        return strcmp(value, "-") != 0 || FAIL(error, ERROR_INPUT, "--report needs a real file");
    case OPTION_SAVE:
        sweep->failures_path = value;
        return true;
    case OPTION_REDUCE:
        return cli_parse_number("--reduce", value, 0, MOST_REDUCED, &sweep->reduce_limit, error);
    case OPTION_BATCH:
        if (!cli_parse_number("--batch", value, 1, LARGEST_BATCH, &number, error))
            return false;
        sweep->batch = number;
        return true;
    case OPTION_TIMEOUT:
        return cli_parse_timeout(value, &sweep->options.seconds, error);
    case 'j':
        return cli_parse_jobs(value, &sweep->threads, error);
    default:
        sweep->plan.extras |= key == OPTION_CHAINS   ? EXTRA_CHAINS
                              : key == OPTION_MEMORY ? EXTRA_MEMORY
                                                     : EXTRA_WRITE_MASKS;
        return true;
    }
}

static void check_usage(const SweepArguments *arguments, struct argp_state *state) {
    const Sweep *sweep = &arguments->sweep;
    if (arguments->merge && (arguments->has_sweep_option || arguments->report_count == 0))
        argp_error(
            state,
            "--merge takes the files that --report wrote, and only --json and --junit besides");
    if (arguments->merge)
        return;
    if (arguments->report_count > 0)
        argp_error(state, "sweep takes no file such as '%s'; quote the --compiler command",
                   arguments->reports[0]);
    if (!sweep->plan.type.lanes || !sweep->options.isa || !sweep->compiler)
        argp_error(state, "sweep needs %s",
                   !sweep->plan.type.lanes ? "--type, such as v4f32"
                   : !sweep->options.isa   ? "--isa, the level that the compiler targets"
                                           : "--compiler, such as 'llc -O2 -mattr=+avx2'");
}

static error_t take_argument(int key, char *value, struct argp_state *state) {
    SweepArguments *arguments = state->input;
    Error error;
    if (key == ARGP_KEY_ARGS) {
        arguments->reports = state->argv + state->next;
        arguments->report_count = state->argc - state->next;
    } else if (key == ARGP_KEY_END) {
        check_usage(arguments, state);
    } else if (key == OPTION_JSON || key == OPTION_MERGE) {
        *(key == OPTION_JSON ? &arguments->json : &arguments->merge) = true;
    } else if (key == OPTION_JUNIT) {
        arguments->log.path = value;
    } else if (key == 'j' || (key >= OPTION_TYPE && key < OPTION_JSON)) {
        arguments->has_sweep_option = true;
        if (!take_sweep_option(&arguments->sweep, key, value, &error))
            argp_failure(state, STATUS_BAD_INPUT, 0, "%s", error.message);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

int sweep_command(int argc, char **argv) {
    SweepArguments arguments = {.sweep = {.plan = {.seed = 1, .shards = 1},
                                          .options.seconds = DEFAULT_SECONDS,
                                          .threads = parallel_processors(),
                                          .failures_path = "sweep-failures",
                                          .reduce_limit = DEFAULT_REDUCED}};
    static const struct argp parser = {OPTIONS, take_argument, USAGE, HELP, NULL, NULL, NULL};
    char name[] = "vshuf-verify sweep";
    argv[0] = name;
    if (argp_parse(&parser, argc, argv, 0, NULL, &arguments) != 0)
        return STATUS_BAD_INPUT;
    Error error;
    VerdictLog *log = &arguments.log;
    if (!verdict_log_open(log, &error))
        return cli_report(&error);
    int status = arguments.merge ? merge_and_print(arguments.reports, arguments.report_count,
                                                   arguments.json, log)
                                 : sweep_and_print(arguments.sweep, arguments.json, log);
    return verdict_log_close(log, status);
}
