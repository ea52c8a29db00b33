// Reads the RUN lines of an LLVM test file. They are taken apart, and never given to a shell.
#include "formats/text/lit/lit.h"

#include "formats/text/escape.h"
#include "formats/text/lit/llc_options.h"
#include "formats/text/scan.h"
#include "support/buffer.h"
#include "support/text.h"

#include <stdarg.h>
#include <string.h>

enum { MAX_WORDS = 128, TRIPLE_SIZE = 100 };

typedef struct {
    char *word[MAX_WORDS];
    size_t count;
} Words;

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

// Splits the first command of a pipeline in place, dropping quotes.
static Words split_command(char *text) {
    Words words = {0};
    for (bool ended = false; !ended && words.count < MAX_WORDS;) {
        text += strspn(text, " \t");
        char *word = text, *end = text, quote = '\0';
        for (; *text && (quote || !strchr(" \t|;", *text)); text++) {
            if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote = (char)(quote ? '\0' : *text);
            else
                *end++ = *text;
        }
        ended = !*text || *text == '|' || *text == ';';
        text += !ended;
        *end = '\0';
        ended |= strcmp(word, "&&") == 0;
        if (*word && strcmp(word, "&&") != 0)
            words.word[words.count++] = word;
    }
    return words;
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
    const char *redirection = word + strspn(word, "12");
    if (*redirection == '>' || *redirection == '<') {
        *position += !redirection[1] && *position + 1 < words->count;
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

static void read_options(const Words *words, RunLine *line, LitTarget *target, FILE *options) {
    bool reads_file = false;
    for (size_t i = 1; i < words->count; i++)
        reads_file |= strcmp(words->word[i] + (*words->word[i] == '<'), "%s") == 0;
    if (!reads_file)
        skip(line, "llc does not read this file");
    bool may_be_value = false;
    for (size_t i = 1; i < words->count; i++) {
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
static void read_triple(RunLine *line, const LitTarget *target) {
    const char *triple = *target->triple ? target->triple : "x86_64-linux",
               *march = target->architecture;
    char whole[TRIPLE_SIZE];
    Error error;
    if (march && strcmp(march, "x86") != 0 && strcmp(march, "x86-64") != 0)
        skip(line, "-march=%s is not x86", march);
    snprintf(whole, sizeof whole, "%s%s",
             !march                 ? ""
             : strcmp(march, "x86") ? "x86_64"
                                    : "i386",
             march ? triple + strcspn(triple, "-") : triple);
    if (!target_parse(whole, &line->target, &error))
        skip(line, "%s", error.message);
    else if (line->target.bits == 32 && line->target.system == SYSTEM_DARWIN)
        skip(line, "32-bit Mach-O is not read");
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

static bool add_line(RunLines *lines, unsigned number, char *command, const char *module_triple) {
    RunLine line = {.line = number};
    Words words = split_command(command);
    LitTarget target = {.triple = module_triple, .cpu = ""};
    size_t size;
    FILE *options = open_memstream(&line.options, &size);
    if (!options)
        return false;
    if (words.count == 0 || strcmp(words.word[0], "llc") != 0)
        skip(&line, "it runs %s, not llc", words.count ? words.word[0] : "nothing");
    if (words.count == MAX_WORDS)
        skip(&line, "it has %d words or more", MAX_WORDS);
    read_options(&words, &line, &target, options);
    read_triple(&line, &target);
    line.settings.cpu = strdup(target.cpu);
    line.settings.features = strdup(target.features.size ? target.features.data : "");
    buffer_free(&target.features);
    bool complete = fclose(options) == 0 && !target.out_of_memory && line.settings.cpu &&
                    line.settings.features;
    if (complete)
        check_subtarget(&line);
    if (complete && ARRAY_PUSH(lines, line))
        return true;
    line_free(&line);
    return false;
}

static void find_module_triple(const char *text, char triple[TRIPLE_SIZE]) {
    *triple = '\0';
    for (const char *line = text; line; line = strchr(line + 1, '\n')) {
        const char *cursor = line + (*line == '\n');
        if (starts_with(cursor, "target") && scan_word(&cursor, "target") &&
            scan_word(&cursor, "triple") && scan_text(&cursor, "=") && scan_text(&cursor, "\""))
            snprintf(triple, TRIPLE_SIZE, "%.*s", (int)strcspn(cursor, "\"\n"), cursor);
        if (!*line)
            break;
    }
}

bool lit_read(char *text, RunLines *lines) {
    char triple[TRIPLE_SIZE];
    find_module_triple(text, triple);
    Buffer command = {0};
    unsigned number = 0, first = 0;
    bool done = true;
    for (char *line; done && (line = take_line(&text));) {
        number++;
        const char *run = strstr(line, "RUN:");
        if (!run || (run > line && (is_word_character(run[-1]) || run[-1] == '-')))
            continue;
        run += strlen("RUN:");
        size_t length = strlen(run);
        while (length > 0 && (run[length - 1] == ' ' || run[length - 1] == '\t'))
            length--;
        bool continues = length > 0 && run[length - 1] == '\\';
        first = first ? first : number;
        done = buffer_append(&command, run, length - continues);
        if (done && !continues) {
            done = add_line(lines, first, command.data, triple);
            command.size = first = 0;
        }
    }
    done = done && (!first || add_line(lines, first, command.data, triple));
    buffer_free(&command);
    return done;
}

void lit_free(RunLines *lines) {
    for (size_t i = 0; i < lines->count; i++)
        line_free(&lines->items[i]);
    free(lines->items);
    *lines = (RunLines){0};
}
