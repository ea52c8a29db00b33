// vshuf-emu: reads the options, loads the code or the forms, and calls the subcommand.
#include "cli/emu/emu.h"

#include "formats/code/code.h"

#include <argp.h>
#include <string.h>
#include <unistd.h>

typedef enum { RUN = 1, EXPLAIN = 2, CHECK = 4, LIST = 8 } EmuSubcommand;

#define ABOUT_FILE "FILE is assembly, an object, objdump text or hex bytes; - is standard input."
#define ABOUT_FORMS "FORMS is a mnemonic or a line of `list`, and may hold * and ?."

// In the order of EmuSubcommand's bits.
static const Subcommand SUBCOMMANDS[] = {
    {"run", "FILE\n-e CODE",
     .help =
         "Execute code on the model, and print registers and memory.\n\n" ABOUT_FILE "\vExamples:\n"
         "  vshuf-emu run -e 'pshufd xmm0, xmm1, 0x1b' --set xmm1=u32:1,2,3,4 --native\n"
         "  vshuf-emu run kernel.o --set '[rdi]=f32:1,2,3,4' --print '[rsi]:v4f32'"},
    {"explain", "FILE\n-e CODE",
     .help =
         "Show where each lane comes from, and the equivalent mask.\n\n" ABOUT_FILE "\vExamples:\n"
         "  vshuf-emu explain -e 'unpcklps %xmm1, %xmm0; shufps $0x4e, %xmm0, %xmm0'\n"
         "  vshuf-emu explain kernel.s --function blend --svg blend.svg\n"
         "  vshuf-emu explain libyuv.so --function SplitUVRow_SSE2 --loop 1"},
    {"check", "[FORMS]",
     .help = "Compare the model with this CPU or Bochs, form by form.\n\n" ABOUT_FORMS
             "\vExamples:\n  vshuf-emu check --bochs 'vpermt2*'"},
    {"list", "[FORMS]",
     .help = "Print the modelled instruction forms.\n\n" ABOUT_FORMS
             "\vExamples:\n  vshuf-emu list --isa ssse3 'p*'"},
    {0},
};

static const char USAGE[] = "run (FILE | -e CODE)\n"
                            "explain (FILE | -e CODE)\n"
                            "check [FORMS]\n"
                            "list [FORMS]";

static const char HELP[] =
    "Emulate x86 vector code on the model that vshuf proves with.\n\n"
    "  run       execute code and print registers\n"
    "  explain   show where each lane comes from, and the equivalent mask\n"
    "  check     compare the model with this CPU or Bochs, form by form\n"
    "  list      print the modelled instruction forms\n\n"
    "Each has a --help of its own, with the options that it takes.\v"
    "Examples:\n"
    "  vshuf-emu explain -e 'pshufd xmm0, xmm1, 0x1b'\n"
    "  vshuf-emu run --help\n\n"
    "Exit status: 0 done, 1 a mismatch or a fault, 2 bad usage or input, 3 unsupported.";

const char *argp_program_version = "vshuf-emu " PACKAGE_VERSION;

static bool read_code(const Option *option, char *text, Error *error) {
    *(const char **)option->target = text;
    return !option->given ||
           FAIL(error, ERROR_INPUT, "give -e once, with semicolons between instructions");
}

static EmuSubcommand parse_arguments(int argc, char **argv, EmuOptions *options) {
    Option table[] = {
        option_only_for(
            RUN | EXPLAIN,
            option_with_letter(
                'e', option_custom(
                         "code", "CODE", read_code, (void *)&options->code,
                         "Instructions between semicolons: AT&T if registers have %, else Intel"))),
        option_only_for(RUN | EXPLAIN, option_text("function", "NAME", &options->function,
                                                   "The function of FILE, if it has several")),
        option_only_for(
            RUN | EXPLAIN,
            option_texts(
                "set", "PLACE=VALUE", &options->settings,
                "Start with ymm1=u32:0,1,2, xmm2=0x200000001, k1=0x0f or [rdi+16]=f32:1.5,2")),
        option_only_for(
            RUN | EXPLAIN,
            option_texts(
                "print", "PLACE[:TYPE]", &options->prints,
                "Show ymm0:u32, rax or [rsi]:v8f32 at the end (default: what the code wrote)")),
        option_only_for(
            RUN | EXPLAIN,
            option_type(
                &options->type,
                "The lanes to show, such as u8, i16, x32 (hex) or f32; explain also takes v8f32")),
        option_only_for(RUN,
                        option_flag("trace", &options->trace, "Show what each instruction wrote")),
        option_only_for(RUN, option_number("steps", &options->steps, 1, UINT64_MAX,
                                           "Give up after N instructions (default 4000000)")),
        option_only_for(RUN, option_native(&options->native)),
        option_only_for(
            EXPLAIN,
            option_text("loop", "N|ADDRESS", &options->loop,
                        "The body of the function's Nth innermost loop, or of the one at 0x4a10")),
        option_only_for(
            EXPLAIN,
            option_text("range", "START..END", &options->range,
                        "Only these bytes: 0x4a10..0x4a58 as objdump counts, or f+0x20..f+0x68")),
        option_only_for(EXPLAIN, option_text("lines", "FIRST..LAST", &options->lines,
                                             "Only these lines of a text")),
        option_only_for(EXPLAIN, option_text("svg", "FILE", &options->svg,
                                             "Draw the lane flow; - is standard output")),
        option_only_for(
            CHECK | LIST,
            option_isa_limit(&options->isa, "Only the forms of this level, such as avx2")),
        option_only_for(CHECK, option_flag("bochs", &options->bochs,
                                           "Use Bochs for the forms that this CPU lacks")),
        option_only_for(CHECK, option_flag("no-native", &options->no_native,
                                           "With --bochs, use Bochs for every form")),
        option_only_for(CHECK, option_seed(&options->seed)),
        option_only_for(CHECK, option_number("sample", &options->sample, 1, UINT32_MAX,
                                             "Only N forms, chosen by the seed")),
        option_only_for(CHECK, option_jobs(&options->jobs)),
        option_only_for(LIST, option_flag("markdown", &options->markdown,
                                          "Print the manual's table of instructions")),
        option_target(
            &options->target,
            "32-bit code for i386 or i686-linux-gnu (default: as the code shows, or x86-64)"),
        option_json(&options->json),
        {0},
    };
    CommandWords words = command_line_parse(
        &(CommandLine){table, USAGE, HELP, .subcommands = SUBCOMMANDS}, argc, argv);
    const char *operand = options->operand = words.count ? words.words[0] : NULL;
    usage_error_if(words.subcommand < 0 && !operand,
                   "name a subcommand: run, explain, check or list");
    usage_error_if(words.subcommand < 0, "'%s' is no subcommand; use run, explain, check or list",
                   operand ? operand : "");
    usage_error_if(words.count > 1, "'%s' is one argument too many",
                   words.count > 1 ? words.words[1] : "");
    EmuSubcommand subcommand = (EmuSubcommand)(1U << MAXIMUM(words.subcommand, 0));
    if (subcommand & (RUN | EXPLAIN)) {
        usage_error_if(!operand == !options->code, "give either a file or -e 'CODE'");
        usage_error_if(operand && strchr(operand, ',') && access(operand, F_OK) != 0,
                       "there is no file '%s'; put -e before code", operand ? operand : "");
    }
    usage_error_if(!!options->loop + !!options->range + !!options->lines > 1,
                   "give one of --loop, --range and --lines");
    usage_error_if(options->no_native && !options->bochs,
                   "--no-native leaves nothing to check against; add --bochs");
    usage_error_if(
        options->json && (options->markdown || (options->svg && strcmp(options->svg, "-") == 0)),
        "--json and --%s both claim standard output", options->markdown ? "markdown" : "svg");
    return subcommand;
}

static int with_code(const EmuOptions *options, EmuSubcommand subcommand) {
    Image image;
    Error error;
    if (options->code
            ? !code_read_memory_for(CODE_ARGUMENT, options->code, strlen(options->code),
                                    options->target, &image, &error)
            : !code_read_functions(options->operand, NULL, 0, options->target, &image, &error))
        return cli_report(&error);
    Target built = image.target;
    if (options->target.bits && built.bits && options->target.bits != built.bits) {
        image_free(&image);
        return cli_refuse("the target is %s, but the code is for %s", target_name(options->target),
                          target_name(built));
    }
    image.target = target_completed(options->target, image.target);
    const Symbol *function =
        subcommand == RUN ? code_function(&image, options->function, &error) : NULL;
    int status = subcommand == EXPLAIN ? emu_explain(options, &image)
                 : function            ? emu_run(options, &image, function->address)
                                       : cli_report(&error);
    image_free(&image);
    return status;
}

static int with_forms(const EmuOptions *options, EmuSubcommand subcommand) {
    Forms forms;
    Error error;
    if (!forms_find(options->target.bits == 32 ? 32 : 64, &forms, &error))
        return cli_report(&error);
    const char *pattern = options->operand ? options->operand : "*";
    forms_keep_matching(&forms, pattern, options->isa ? options->isa : ~(Isa)0);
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
    EmuOptions options = {0};
    EmuSubcommand subcommand = parse_arguments(argc, argv, &options);
    int status = (subcommand & (RUN | EXPLAIN) ? with_code : with_forms)(&options, subcommand);
    free(options.settings.items);
    free(options.prints.items);
    return status;
}
