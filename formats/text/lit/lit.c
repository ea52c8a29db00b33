// Reads the RUN lines of an LLVM test file. They are taken apart, and never given to a shell.
#include "formats/text/lit/lit.h"

#include "formats/text/escape.h"
#include "formats/text/lit/llc_options.h"
#include "formats/text/lit/script.h"
#include "formats/text/scan.h"
#include "support/buffer.h"
#include "support/text.h"

#include <stdarg.h>
#include <string.h>

enum { MAX_WORDS = 128, TRIPLE_SIZE = 100 };

typedef struct {
    char *word[MAX_WORDS];
    size_t count;
    bool feeds_next; // a pipe follows
} Words;

typedef struct {
    RunLines *lines;
    char triple[TRIPLE_SIZE]; // the module's
    size_t functions;
} LitTest;

typedef struct {
    const char *triple, *architecture, *cpu;
    Buffer features;
    bool out_of_memory;
} LitTarget;

__attribute__((format(printf, 2, 3))) static void skip(RunLine *line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!*line->skipped)
        vsnprintf(line->skipped, sizeof line->skipped, format, arguments);
    va_end(arguments);
}

// The length of the operator that ends a command here, or 0. `2>&1` has none.
static size_t separator_length(const char *text) {
    return starts_with(text, "&&") || starts_with(text, "||") || starts_with(text, "|&") ? 2
           : *text == '|' || *text == ';'                                                ? 1
                                                                                         : 0;
}

// Cuts the next command off the text, in place, dropping quotes.
static Words take_command(char **rest) {
    Words words = {0};
    char *text = *rest;
    for (bool ended = false; !ended;) {
        text += strspn(text, " \t(");
        char *word = text, *end = text, quote = '\0';
        for (; *text && (quote || (!strchr(" \t)", *text) && !separator_length(text))); text++) {
            if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote = (char)(quote ? '\0' : *text);
            else if (*text == '\\' && text[1] && (!quote || (quote == '"' && text[1] == '"')))
                *end++ = *++text;
            else
                *end++ = *text;
        }
        size_t separator = separator_length(text);
        words.feeds_next = *text == '|' && text[1] != '|';
        ended = !*text || separator > 0;
        text += ended ? separator : 1;
        *end = '\0';
        if (*word && words.count < MAX_WORDS)
            words.word[words.count++] = word;
    }
    *rest = text;
    return words;
}

static bool names_test(const Words *words) {
    for (size_t i = 1; i < words->count; i++)
        if (strcmp(words->word[i] + (*words->word[i] == '<'), "%s") == 0)
            return true;
    return false;
}

static bool runs(const Words *words, size_t position, const char *program) {
    return position < words->count && strcmp(words->word[position], program) == 0;
}

// Whether the command pipes the test on as it is.
static bool passes_test_on(const Words *words) {
    for (size_t i = 1; i < words->count; i++)
        if (!is_listed(words->word[i], strlen(words->word[i]), "%s <%s < -o -"))
            return false;
    return words->feeds_next && (runs(words, 0, "cat") || runs(words, 0, "llvm-as")) &&
           names_test(words);
}

// The value of -NAME=VALUE or -NAME VALUE, with one dash or two; else NULL.
static const char *take_option(const Words *words, size_t *position, const char *name) {
    const char *word = words->word[*position];
    if (*word != '-' || !starts_with(word += 1 + (word[1] == '-'), name))
        return NULL;
    word += strlen(name);
    if (*word == '=')
        return word + 1;
    return !*word && *position + 1 < words->count ? words->word[++*position] : NULL;
}

static bool is_plumbing(const Words *words, size_t *position) {
    const char *word = words->word[*position];
    const char *redirection = word + strspn(word, "12&");
    if (*redirection == '>' || *redirection == '<') {
        *position += !redirection[strspn(redirection, "<>&")] && *position + 1 < words->count;
        return true;
    }
    return strcmp(word, "%s") == 0 || strcmp(word, "-") == 0 || strcmp(word, "-o-") == 0 ||
           take_option(words, position, "o") || take_option(words, position, "filetype");
}

// Returns whether the next word may be the option's value.
static bool check_option(RunLine *line, const char *word) {
    const char *name = word + strspn(word, "-");
    size_t length = strcspn(name, "=");
    const TreatedNames *row = treatment_of(LLC_OPTIONS, name, length);
    if (!row->names)
        skip(line, "what llc %s changes is not known", word);
    else if (row->treatment == TREAT_REFUSED)
        skip(line, "llc %s %s", word, row->reason);
    line->settings.relaxes_floats |= names_include(LLC_RELAXING_OPTIONS, name, length);
    return !name[length];
}

// Returns whether the option is one that has a value, and then moves past that.
static bool take_setting(const Words *words, size_t *position, RunLine *line, LitTarget *target) {
    const char *value;
    if ((value = take_option(words, position, "mtriple")))
        target->triple = value;
    else if ((value = take_option(words, position, "march")))
        target->architecture = value;
    else if ((value = take_option(words, position, "mcpu")))
        target->cpu = value;
    else if ((value = take_option(words, position, "mattr")))
        target->out_of_memory |= !buffer_print(&target->features, ",%s", value);
    else if ((value = take_option(words, position, "fp-contract")))
        line->settings.relaxes_floats |= strcmp(value, "fast") == 0;
    else if ((value = take_option(words, position, "denormal-fp-math")) ||
             (value = take_option(words, position, "denormal-fp-math-f32")))
        line->settings.flushes_denormals |= strcmp(value, "ieee") != 0;
    return value != NULL;
}

static void read_options(const Words *words, size_t start, RunLine *line, LitTarget *target,
                         FILE *options) {
    bool may_be_value = false;
    for (size_t i = start; i < words->count; i++) {
        size_t first = i;
        const char *word = words->word[i];
        bool follows_option = may_be_value;
        may_be_value = false;
        if (is_plumbing(words, &i))
            continue;
        if (strchr(word, '%'))
            skip(line, "%s needs a lit substitution", word);
        if (*word != '-' && (!follows_option || *word == '@'))
            skip(line, "llc reads %s too", word);
        else if (*word == '-' && !take_setting(words, &i, line, target))
            may_be_value = check_option(line, word);
        for (; first <= i; first++) {
            fputc(' ', options);
            escape_shell(options, words->word[first]);
        }
    }
}

// -march replaces the triple's architecture. Without a triple, llc takes its host's.
static bool read_triple(RunLine *line, const LitTarget *target) {
    const char *triple = *target->triple ? target->triple : "x86_64-linux",
               *march = target->architecture;
    char whole[TRIPLE_SIZE];
    Error error;
    if (march && strcmp(march, "x86") != 0 && strcmp(march, "x86-64") != 0) {
        skip(line, "-march=%s is not x86", march);
        return false;
    }
    snprintf(whole, sizeof whole, "%s%s",
             !march                 ? ""
             : strcmp(march, "x86") ? "x86_64"
                                    : "i386",
             march ? triple + strcspn(triple, "-") : triple);
    if (!target_parse(whole, &line->target, &error))
        skip(line, "%s", error.message);
    return names_include("x86* amd64 i386 i486 i586 i686 i786", whole, strcspn(whole, "-"));
}

static void check_subtarget(RunLine *line) {
    Subtarget subtarget;
    Error error;
    if (!subtarget_start(&subtarget, line->target.bits, line->settings.cpu, "", &error) ||
        !subtarget_apply(&subtarget, line->settings.features, &error))
        skip(line, "%s", error.message);
}

static void line_free(RunLine *line) {
    free(line->options);
    free(line->settings.cpu);
    free(line->settings.features);
}

// Where llc stands among the words, after any that only wrap it; else their number.
static size_t find_llc(const Words *words) {
    size_t at = 0;
    while (runs(words, at, "not") || runs(words, at, "--crash") || runs(words, at, "env") ||
           (at < words->count && strchr(words->word[at], '=')))
        at++;
    return runs(words, at, "llc") ? at : words->count;
}

static bool is_repeat(const RunLines *lines, const RunLine *line) {
    for (size_t i = lines->count; i-- > 0 && lines->items[i].line == line->line;)
        if (strcmp(lines->items[i].options, line->options) == 0 &&
            strcmp(lines->items[i].skipped, line->skipped) == 0)
            return true;
    return false;
}

static bool add_command(LitTest *test, unsigned number, const Words *words, bool is_fed) {
    RunLine line = {.line = number};
    LitTarget target = {.triple = test->triple, .cpu = ""};
    size_t size, llc = find_llc(words);
    FILE *options = open_memstream(&line.options, &size);
    if (!options)
        return false;
    if (llc == words->count)
        skip(&line, "it runs %s, not llc", words->count ? words->word[0] : "nothing");
    if (llc > 0)
        skip(&line, runs(words, 0, "not") ? "it expects llc to fail" : "it sets llc's environment");
    if (words->count == MAX_WORDS)
        skip(&line, "it has %d words or more", MAX_WORDS);
    if (!is_fed && !names_test(words))
        skip(&line, "llc does not read this file");
    read_options(words, llc + 1, &line, &target, options);
    if (read_triple(&line, &target) && llc < words->count)
        line.lowerings = test->functions;
    line.settings.cpu = strdup(target.cpu);
    line.settings.features = strdup(target.features.size ? target.features.data : "");
    buffer_free(&target.features);
    bool complete = fclose(options) == 0 && !target.out_of_memory && line.settings.cpu &&
                    line.settings.features;
    if (complete)
        check_subtarget(&line);
    bool is_new = complete && !is_repeat(test->lines, &line);
    if (is_new && ARRAY_PUSH(test->lines, line))
        return true;
    line_free(&line);
    return complete && !is_new;
}

// The other commands of a line that runs llc only look at its output.
static bool add_commands(void *context, unsigned number, char *text) {
    Words first = take_command(&text), words = first;
    bool is_fed = false, runs_llc = false;
    for (;; words = take_command(&text)) {
        bool is_llc = find_llc(&words) < words.count;
        if (is_llc && !add_command(context, number, &words, is_fed))
            return false;
        runs_llc |= is_llc;
        is_fed = passes_test_on(&words);
        if (!*text)
            return runs_llc || add_command(context, number, &first, false);
    }
}

// The text may be for another target or release, and so is not parsed.
static void survey_text(const char *text, LitTest *test) {
    for (const char *line = text; line; line = strchr(line + 1, '\n')) {
        const char *cursor = skip_blanks(line + (*line == '\n'));
        test->functions += starts_with(cursor, "define ") || starts_with(cursor, "define\t");
        if (starts_with(cursor, "target") && scan_word(&cursor, "target") &&
            scan_word(&cursor, "triple") && scan_text(&cursor, "=") && scan_text(&cursor, "\""))
            snprintf(test->triple, TRIPLE_SIZE, "%.*s", (int)strcspn(cursor, "\"\n"), cursor);
        if (!*line)
            break;
    }
}

bool lit_read(char *text, RunLines *lines) {
    LitTest test = {.lines = lines};
    survey_text(text, &test);
    return script_read(text, add_commands, &test);
}

void lit_free(RunLines *lines) {
    for (size_t i = 0; i < lines->count; i++)
        line_free(&lines->items[i]);
    free(lines->items);
    *lines = (RunLines){0};
}
