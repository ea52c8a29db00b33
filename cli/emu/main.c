// vshuf-emu: reads the options, loads the code or the forms, and calls the subcommand.
#include "cli/emu/emu.h"

#include "formats/code/code.h"

#include <argp.h>
#include <string.h>
#include <unistd.h>

typedef enum { RUN = 1, EXPLAIN = 2, CHECK = 4, LIST = 8 } EmuSubcommand;

static const char *const SUBCOMMANDS[] = {"run", "explain", "check", "list"};

// The low bits of an option's key are the subcommands that take it.
#define KEY(number, subcommands) ((number) << 8 | (subcommands))
enum {
    OPTION_FUNCTION = KEY(1, RUN | EXPLAIN),
    OPTION_SET = KEY(2, RUN | EXPLAIN),
    OPTION_PRINT = KEY(3, RUN | EXPLAIN),
    OPTION_TYPE = KEY(4, RUN | EXPLAIN),
    OPTION_TRACE = KEY(5, RUN),
    OPTION_NATIVE = KEY(6, RUN),
    OPTION_SVG = KEY(7, EXPLAIN),
    OPTION_BOCHS = KEY(8, CHECK),
    OPTION_NO_NATIVE = KEY(9, CHECK),
    OPTION_SEED = KEY(10, CHECK),
    OPTION_SAMPLE = KEY(11, CHECK),
    OPTION_ISA = KEY(12, CHECK | LIST),
    OPTION_MARKDOWN = KEY(13, LIST),
    OPTION_JSON = KEY(14, RUN | EXPLAIN | CHECK | LIST),
};

static const struct argp_option OPTIONS[] = {
    {NULL, 0, NULL, 0, "For run and explain:", 1},
    {"code", 'e', "CODE", 0,
     "Instructions between semicolons: AT&T if registers have %, else Intel", 0},
    {"function", OPTION_FUNCTION, "NAME", 0, "The function of FILE, if it has several", 0},
    {"set", OPTION_SET, "PLACE=VALUE", 0,
     "Start with ymm1=u32:0,1,2, k1=0x0f or [rdi+16]=f32:1.5,2", 0},
    {"print", OPTION_PRINT, "PLACE[:TYPE]", 0,
     "Show ymm0:u32, rax or [rsi]:v8f32 at the end (default: what the code wrote)", 0},
    {"type", OPTION_TYPE, "TYPE", 0,
     "The lanes to show, such as u8, i16, x32 (hex) or f32; explain also takes v8f32", 0},
    {"trace", OPTION_TRACE, NULL, 0, "run: show what each instruction wrote", 0},
    {"native", OPTION_NATIVE, NULL, 0, "run: also execute on this CPU, and compare", 0},
    {"svg", OPTION_SVG, "FILE", 0, "explain: draw the lane flow; - is standard output", 0},
    {NULL, 0, NULL, 0, "For check and list:", 2},
    {"isa", OPTION_ISA, "LEVEL", 0, "Only the forms of this level, such as avx2", 0},
    {"bochs", OPTION_BOCHS, NULL, 0, "check: use Bochs for the forms that this CPU lacks", 0},
    {"no-native", OPTION_NO_NATIVE, NULL, 0, "check: with --bochs, use Bochs for every form", 0},
    {"seed", OPTION_SEED, "S", 0, "check: choose other cases (default: 1)", 0},
    {"sample", OPTION_SAMPLE, "N", 0, "check: only N forms, chosen by the seed", 0},
    {"jobs", 'j', "N", 0, "check: use N threads (default: every processor)", 0},
    {"markdown", OPTION_MARKDOWN, NULL, 0, "list: print the manual's table of instructions", 0},
    {NULL, 0, NULL, 0, "For all:", 3},
    {"json", OPTION_JSON, NULL, 0, "Print JSON Lines", 0},
    {0},
};

static const char USAGE[] = "run (FILE | -e CODE)\n"
                            "explain (FILE | -e CODE)\n"
                            "check [FORMS]\n"
                            "list [FORMS]";

static const char HELP[] =
    "Emulate x86 vector code on the model that vshuf proves with.\n\n"
    "  run       execute straight-line code and print registers\n"
    "  explain   show where each lane comes from, and the equivalent mask\n"
    "  check     compare the model with this CPU or Bochs, form by form\n"
    "  list      print the modelled instruction forms\n\n"
    "FILE is assembly, an object, objdump text or hex bytes; - is standard input. FORMS is a "
    "mnemonic or a line of `list`, and may hold * and ?.\v"
    "Examples:\n"
    "  vshuf-emu run -e 'pshufd xmm0, xmm1, 0x1b' --set xmm1=u32:1,2,3,4 --native\n"
    "  vshuf-emu explain -e 'unpcklps %xmm1, %xmm0; shufps $0x4e, %xmm0, %xmm0'\n"
    "  vshuf-emu explain kernel.s --function blend --svg blend.svg\n"
    "  vshuf-emu check --bochs 'vpermt2*'\n"
    "  vshuf-emu list --isa ssse3 'p*'\n\n"
    "Exit status: 0 done, 1 a mismatch or a fault, 2 bad usage or input, 3 unsupported.";

const char *argp_program_version = "vshuf-emu " PACKAGE_VERSION;

typedef struct {
    EmuOptions options;
    EmuSubcommand subcommand;
    const char *subcommand_name;
    bool given[LENGTH(OPTIONS)];
} EmuArguments;

static void take_word(EmuArguments *arguments, const char *word, struct argp_state *state) {
    if (arguments->subcommand && arguments->options.operand)
        argp_error(state, "'%s' is one argument too many", word);
    if (arguments->subcommand) {
        arguments->options.operand = word;
        return;
    }
    for (unsigned i = 0; i < LENGTH(SUBCOMMANDS); i++)
        if (strcmp(word, SUBCOMMANDS[i]) == 0)
            arguments->subcommand = (EmuSubcommand)(1U << i);
    if (!arguments->subcommand)
        argp_error(state, "'%s' is no subcommand; use run, explain, check or list", word);
    arguments->subcommand_name = word;
}

static void check_usage(const EmuArguments *arguments, struct argp_state *state) {
    const EmuOptions *options = &arguments->options;
    if (!arguments->subcommand)
        argp_error(state, "name a subcommand: run, explain, check or list");
    for (size_t i = 0; i < LENGTH(OPTIONS); i++) {
        int key = OPTIONS[i].key;
        unsigned takers = key == 'e' ? RUN | EXPLAIN : key == 'j' ? CHECK : (unsigned)key;
        if (arguments->given[i] && !(takers & arguments->subcommand))
            argp_error(state, "%s does not take --%s", arguments->subcommand_name, OPTIONS[i].name);
    }
    if (arguments->subcommand & (RUN | EXPLAIN) && !options->operand == !options->code)
        argp_error(state, "%s takes either a file or -e 'CODE'", arguments->subcommand_name);
    if (arguments->subcommand & (RUN | EXPLAIN) && options->operand &&
        strchr(options->operand, ',') && access(options->operand, F_OK) != 0)
        argp_error(state, "there is no file '%s'; put -e before code", options->operand);
    if (options->no_native && !options->bochs)
        argp_error(state, "--no-native leaves nothing to check against; add --bochs");
    if (options->json && (options->markdown || (options->svg && strcmp(options->svg, "-") == 0)))
        argp_error(state, "--json and --%s both claim standard output",
                   options->markdown ? "markdown" : "svg");
}

static bool take_option(EmuOptions *options, int key, const char *value, Error *error) {
    options->json |= key == OPTION_JSON;
    options->trace |= key == OPTION_TRACE;
    options->native |= key == OPTION_NATIVE;
    options->bochs |= key == OPTION_BOCHS;
    options->no_native |= key == OPTION_NO_NATIVE;
    options->markdown |= key == OPTION_MARKDOWN;
    switch (key) {
    case 'e':
        if (options->code)
            return FAIL(error, ERROR_INPUT, "give -e once, with semicolons between instructions");
        options->code = value;
        return true;
    case OPTION_FUNCTION:
        options->function = value;
        return true;
    case OPTION_TYPE:
        options->type = value;
        return true;
    case OPTION_SVG:
        options->svg = value;
        return true;
    case OPTION_ISA:
        options->isa = value;
        return true;
    case OPTION_SET:
        return ARRAY_PUSH(&options->settings, value) || FAIL_OUT_OF_MEMORY(error);
    case OPTION_PRINT:
        return ARRAY_PUSH(&options->prints, value) || FAIL_OUT_OF_MEMORY(error);
    case OPTION_SEED:
        return cli_parse_number("--seed", value, 0, UINT64_MAX, &options->seed, error);
    case OPTION_SAMPLE:
        return cli_parse_number("--sample", value, 1, UINT32_MAX, &options->sample, error);
    case 'j':
        return cli_parse_jobs(value, &options->jobs, error);
    default:
        return true;
    }
}

static error_t parse_option(int key, char *value, struct argp_state *state) {
    EmuArguments *arguments = state->input;
    if (key == ARGP_KEY_ARG) {
        take_word(arguments, value, state);
        return 0;
    }
    if (key == ARGP_KEY_END)
        check_usage(arguments, state);
    for (size_t i = 0; i < LENGTH(OPTIONS); i++) {
        if (OPTIONS[i].key != key)
            continue;
        Error error;
        arguments->given[i] = true;
        if (!take_option(&arguments->options, key, value, &error))
            argp_error(state, "%s", error.message);
        return 0;
    }
    return ARGP_ERR_UNKNOWN;
}

static int with_code(const EmuOptions *options, EmuSubcommand subcommand) {
    Image image;
    Error error;
    if (options->code
            ? !code_read_memory("-e", options->code, strlen(options->code), &image, &error)
            : !code_read_file(options->operand, &image, &error))
        return cli_report(&error);
    const Symbol *function = code_function(&image, options->function, &error);
    int status = !function           ? cli_report(&error)
                 : subcommand == RUN ? emu_run(options, &image, function->address)
                                     : emu_explain(options, &image, function->address);
    image_free(&image);
    return status;
}

static int with_forms(const EmuOptions *options, EmuSubcommand subcommand) {
    Isa isa = ~(Isa)0;
    Forms forms;
    Error error;
    if ((options->isa && !isa_parse(options->isa, &isa, &error)) || !forms_find(&forms, &error))
        return cli_report(&error);
    const char *pattern = options->operand ? options->operand : "*";
    forms_keep_matching(&forms, pattern, isa);
    if (options->sample)
        forms_keep_sample(&forms, options->sample, options->seed);
    int status = !forms.count ? cli_refuse("no modelled form%s matches '%s'; see `vshuf-emu list`",
                                           options->isa ? " of that level" : "", pattern)
                 : subcommand == CHECK ? emu_check(options, &forms)
                                       : emu_list(options, &forms);
    forms_free(&forms);
    return status;
}

int main(int argc, char **argv) {
    cli_start();
    EmuArguments arguments = {.options.seed = 1};
    const struct argp parser = {
        .options = OPTIONS, .parser = parse_option, .args_doc = USAGE, .doc = HELP};
    if (argp_parse(&parser, argc, argv, 0, NULL, &arguments) != 0)
        return STATUS_BAD_INPUT;
    int status = arguments.subcommand & (RUN | EXPLAIN)
                     ? with_code(&arguments.options, arguments.subcommand)
                     : with_forms(&arguments.options, arguments.subcommand);
    free(arguments.options.settings.items);
    free(arguments.options.prints.items);
    return status;
}
