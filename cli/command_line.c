// Finds the subcommand of a command line, and has argp read the rest by a table of options.
#include "cli/options.h"

#include "support/text.h"

#include <argp.h>
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <string.h>

enum { MOST_OPTIONS = 64, FIRST_LONG_KEY = 256 };

// An operand may start with a negative number, which argp would take for an option.
enum { HIDDEN_MINUS = '\1' };

static char command_name[128]; // such as "vshuf-emu run"

typedef struct {
    const CommandLine *line;
    CommandWords words;
} CommandLineParser;

void usage_error_if(bool is_wrong, const char *format, ...) {
    if (!is_wrong)
        return;
    fprintf(stderr, "%s: ", command_name);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    argp_help(&(struct argp){0}, stderr, ARGP_HELP_SEE, command_name);
    exit(STATUS_BAD_INPUT);
}

// Whether the word is an option, perhaps abbreviated, whose value is the next word.
static bool takes_next_word(const Option *options, const char *word) {
    bool takes = false;
    if (word[1] == '-') {
        for (const Option *option = options; option->help; option++) {
            if (!option->name || !word[2] || !starts_with(option->name, word + 2))
                continue;
            takes = option->value_name != NULL;
            if (strcmp(option->name, word + 2) == 0)
                break;
        }
        return takes;
    }
    for (const char *letter = word + 1; *letter; letter++)
        for (const Option *option = options; option->help; option++)
            if (option->letter == *letter && option->value_name)
                return letter[1] == '\0';
    return false;
}

// The subcommand is the first operand. One with its own options may stand later, as their values
// look like operands here. Returns its place in argv, or 0.
static int find_subcommand(const CommandLine *line, int argc, char **argv, int *index) {
    bool is_first = true, options_ended = false;
    for (int i = 1; line->subcommands && i < argc; i++) {
        const char *word = argv[i];
        if (!options_ended && word[0] == '-' && word[1] && !isdigit((unsigned char)word[1])) {
            options_ended = strcmp(word, "--") == 0;
            i += takes_next_word(line->options, word);
            continue;
        }
        for (const Subcommand *known = line->subcommands; known->name; known++) {
            if ((known->run ? !options_ended : is_first) &&
                (line->any_case ? strcasecmp : strcmp)(word, known->name) == 0) {
                *index = (int)(known - line->subcommands);
                return i;
            }
        }
        is_first = false;
    }
    return 0;
}

static int key_of(const Option *options, const Option *option) {
    return option->letter ? option->letter : FIRST_LONG_KEY + (int)(option - options);
}

static bool is_taken(const Option *option, int subcommand) {
    return !option->takers || (subcommand >= 0 && option->takers >> subcommand & 1);
}

static error_t take_key(int key, char *text, struct argp_state *state) {
    CommandLineParser *parser = state->input;
    const CommandLine *line = parser->line;
    CommandWords *words = &parser->words;
    if (key == ARGP_KEY_ARGS) {
        words->words = state->argv + state->next;
        words->count = (size_t)(state->argc - state->next);
        return 0;
    }
    for (Option *option = line->options; option->help; option++) {
        if (key != key_of(line->options, option))
            continue;
        Error error;
        usage_error_if(words->subcommand >= 0 && !is_taken(option, words->subcommand),
                       "--%s is for another subcommand", option->name);
        if (!option->read(option, text, &error))
            argp_failure(state, STATUS_BAD_INPUT, 0, "%s", error.message);
        option->given = text ? text : "";
        return 0;
    }
    return ARGP_ERR_UNKNOWN;
}

static void describe_options(const Option *options, int subcommand, struct argp_option *rows) {
    for (const Option *option = options; option->help; option++) {
        assert(option - options < MOST_OPTIONS);
        *rows++ = (struct argp_option){.name = option->name,
                                       .key = option->name ? key_of(options, option) : 0,
                                       .arg = option->value_name,
                                       .flags = is_taken(option, subcommand) ? 0 : OPTION_HIDDEN,
                                       .doc = option->help};
    }
}

CommandWords command_line_parse(const CommandLine *line, int argc, char **argv) {
    CommandLineParser parser = {line, {.subcommand = -1}};
    struct argp_option rows[MOST_OPTIONS + 1] = {0};
    struct argp argp = {rows, take_key, line->usage, .doc = line->help};
    if (!*command_name)
        snprintf(command_name, sizeof command_name, "%s", program_invocation_short_name);

    int place = find_subcommand(line, argc, argv, &parser.words.subcommand);
    if (place) {
        const Subcommand *subcommand = &line->subcommands[parser.words.subcommand];
        memmove((void *)(argv + place), (void *)(argv + place + 1),
                (size_t)(argc-- - place) * sizeof *argv);
        if (subcommand->run || subcommand->help) {
            snprintf(command_name, sizeof command_name, "%s %s", program_invocation_short_name,
                     subcommand->name);
            argv[0] = command_name;
            argp.args_doc = subcommand->usage;
            argp.doc = subcommand->help;
        }
        if (subcommand->run)
            exit(subcommand->run(argc, argv));
    }

    for (int i = 1; i < argc; i++) {
        if (argv[i][0] == '-' && isdigit((unsigned char)argv[i][1]))
            argv[i][0] = HIDDEN_MINUS;
        else if (argv[i][0] == '-')
            i += takes_next_word(line->options, argv[i]);
    }
    describe_options(line->options, parser.words.subcommand, rows);
    if (argp_parse(&argp, argc, argv, 0, NULL, &parser) != 0)
        exit(STATUS_BAD_INPUT);
    for (int i = 1; i < argc; i++)
        if (argv[i][0] == HIDDEN_MINUS)
            argv[i][0] = '-';
    return parser.words;
}
