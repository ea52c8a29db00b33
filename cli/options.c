// The kinds of option, and the options that several commands take.
#include "cli/options.h"

#include "formats/text/fact_text.h"
#include "formats/text/place_text.h"
#include "support/text.h"
#include "support/threads/parallel.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { MOST_JOBS = 1024, MOST_SECONDS = 1000000, MOST_EFFORT = 1000000 };

bool option_parse_number(const char *name, const char *text, uint64_t least, uint64_t most,
                         uint64_t *number, Error *error) {
    char *end;
    errno = 0;
    *number = strtoull(text, &end, starts_with_any_case(text, "0x") ? 16 : 10);
    if (!isdigit((unsigned char)*text) || *end || errno || *number < least || *number > most)
        return FAIL(error, ERROR_INPUT,
                    "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", name,
                    least, most, text);
    return true;
}

static bool read_flag(const Option *option, char *text, Error *error) {
    (void)text, (void)error;
    *(bool *)option->target = true;
    return true;
}

static bool read_text(const Option *option, char *text, Error *error) {
    (void)error;
    *(const char **)option->target = text;
    return true;
}

static bool read_texts(const Option *option, char *text, Error *error) {
    Texts *texts = option->target;
    return ARRAY_PUSH(texts, text) || FAIL_OUT_OF_MEMORY(error);
}

static bool read_number(const Option *option, char *text, Error *error) {
    return option_parse_number(option->name, text, option->least, option->most, option->target,
                               error);
}

static bool read_choice(const Option *option, char *text, Error *error) {
    char list[128] = "";
    unsigned *index = option->target;
    for (*index = 0; option->choices[*index]; ++*index) {
        if (strcasecmp(text, option->choices[*index]) == 0)
            return true;
        const char *separator = option->choices[*index + 1] ? ", " : " or ";
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", *index ? separator : "",
                 option->choices[*index]);
    }
    return FAIL(error, ERROR_INPUT, "--%s takes %s, not '%s'", option->name, list, text);
}

static bool read_jobs(const Option *option, char *text, Error *error) {
    uint64_t number;
    bool ok = option_parse_number(option->name, text, 0, MOST_JOBS, &number, error);
    *(unsigned *)option->target = number ? (unsigned)number : parallel_processors();
    return ok;
}

static bool read_effort(const Option *option, char *text, Error *error) {
    uint64_t number;
    bool ok = option_parse_number(option->name, text, 1, MOST_EFFORT, &number, error);
    *(double *)option->target = (double)number;
    return ok;
}

static bool read_seconds(const Option *option, char *text, Error *error) {
    char *end;
    double seconds = *(double *)option->target = strtod(text, &end);
    if (end == text || (*end && strcmp(end, "s") != 0) || !(seconds > 0) || seconds > MOST_SECONDS)
        return FAIL(error, ERROR_INPUT, "--%s takes seconds above 0 and up to %d, not '%s'",
                    option->name, MOST_SECONDS, text);
    return true;
}

static bool read_isa(const Option *option, char *text, Error *error) {
    return isa_parse(text, option->target, error);
}

Option option_custom(const char *name, const char *value_name, OptionReader *read, void *target,
                     const char *help) {
    return (Option){name, value_name, help, read, .target = target};
}

Option option_heading(const char *title) {
    return (Option){.help = title};
}

Option option_flag(const char *name, bool *flag, const char *help) {
    return option_custom(name, NULL, read_flag, flag, help);
}

Option option_text(const char *name, const char *value_name, const char **text, const char *help) {
    return option_custom(name, value_name, read_text, (void *)text, help);
}

Option option_texts(const char *name, const char *value_name, Texts *texts, const char *help) {
    return option_custom(name, value_name, read_texts, texts, help);
}

Option option_number(const char *name, uint64_t *number, uint64_t least, uint64_t most,
                     const char *help) {
    return (Option){name, "N", help, read_number, number, .least = least, .most = most};
}

Option option_choice(const char *name, const char *value_name, unsigned *index,
                     const char *const *choices, const char *help) {
    return (Option){name, value_name, help, read_choice, index, .choices = choices};
}

Option option_with_letter(char letter, Option option) {
    option.letter = letter;
    return option;
}

Option option_only_for(unsigned takers, Option option) {
    option.takers = takers;
    return option;
}

Option option_json(bool *json) {
    return option_flag("json", json, "Print JSON Lines, one record for each result");
}

Option option_junit(const char **path) {
    return option_text("junit", "FILE", path, "Also write the verdicts as JUnit XML");
}

Option option_jobs(unsigned *threads) {
    const char *help = *threads == 1 ? "Use N threads; 0 is every processor (default: 1)"
                                     : "Use N threads; 0, the default, is every processor";
    *threads = *threads ? *threads : parallel_processors();
    return option_with_letter('j', option_custom("jobs", "N", read_jobs, threads, help));
}

Option option_timeout(double *seconds, const char *help) {
    return option_custom("timeout", "S", read_seconds, seconds, help);
}

Option option_effort(double *scale) {
    return option_custom("effort", "N", read_effort, scale, "Multiply the search's budget by N");
}

Option option_seed(uint64_t *seed) {
    *seed = 1;
    return option_number("seed", seed, 0, UINT64_MAX, "Choose other random cases (default: 1)");
}

Option option_native(bool *native) {
    return option_flag("native", native, "Also run the code on this CPU, and compare");
}

Option option_isa(Isa *isa, const char *help) {
    return option_custom("isa", "LEVEL", read_isa, isa, help);
}

static bool read_isa_limit(const Option *option, char *text, Error *error) {
    return isa_parse_limit(text, option->target, error);
}

Option option_isa_limit(Isa *isa, const char *help) {
    return option_custom("isa", "LEVEL", read_isa_limit, isa, help);
}

Option option_abi(Abi *abi) {
    static const char *const names[] = {[ABI_LLVM] = "llvm", [ABI_GCC] = "gcc", NULL};
    return option_choice("abi", "llvm|gcc", abi, names,
                         "Who placed vectors that fit no register (default: llvm)");
}

static bool read_target(const Option *option, char *text, Error *error) {
    return target_parse(text, option->target, error);
}

Option option_target(Target *target, const char *help) {
    return option_custom("target", "TRIPLE", read_target, target, help);
}

Option option_compiler(const char **command) {
    return option_text("compiler", "CMD", command,
                       "A shell command: the source on stdin, assembly on stdout");
}

Option option_cflags(const char **flags) {
    return option_text("cflags", "FLAGS", flags,
                       "For C and C++ files: a source goes through clang's front end, and code "
                       "through $CC -O2");
}

Option option_type(const char **type, const char *help) {
    return option_with_letter('t', option_text("type", "TYPE", type, help));
}

const char *option_given(const Option *options, const char *name) {
    for (; options->help; options++)
        if (options->name && strcmp(options->name, name) == 0)
            return options->given;
    return NULL;
}

static bool read_convention(const Option *option, char *text, Error *error) {
    return overrides_parse_convention(text, option->target, error);
}

Option option_convention(Overrides *overrides) {
    return option_custom("convention", "NAME", read_convention, overrides,
                         "Another of the target's conventions: vectorcall, stdcall, fastcall, "
                         "fastcc, ms_abi or sysv_abi");
}

static bool read_place(const Option *option, char *text, Error *error) {
    return overrides_parse_place(text, option->target, error);
}

Option option_place(Overrides *overrides) {
    return option_custom(
        "place", "NAME=WHERE", read_place, overrides,
        "An argument or the result is not where the convention has it: a=xmm3, "
        "p=rax, 'b=[rsp+24]', 'a=[rsi] align 16', 'result=[rdi]'; may be repeated");
}

static bool read_scratch(const Option *option, char *text, Error *error) {
    return overrides_parse_scratch(text, option->target, error);
}

Option option_scratch(Overrides *overrides) {
    return option_custom("scratch", "LIST", read_scratch, overrides,
                         "Only these registers, the result and the flags may change: xmm15,r10 or "
                         "xmm8-xmm15 or none; '[rsp+8..40]' adds stack slots (default: those that "
                         "the convention lets change)");
}

static bool read_facts(const Option *option, char *text, Error *error) {
    return facts_parse(text, option->target, error);
}

Option option_assume(Facts *facts) {
    return option_custom(
        "assume", "FACT", read_facts, facts,
        "Cover only the inputs that meet a fact, such as 'n in 0..70', 'width = 64', 'xmm15 = 0', "
        "'src align 16', 'src readable -16..80' or 'dst writable 0..64'; may be repeated");
}
