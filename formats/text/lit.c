// Reads the RUN lines of an LLVM test file. They are taken apart, and never given to a shell.
#include "formats/text/lit.h"

#include "formats/text/escape.h"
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
    const char *attributes[MAX_WORDS];
    size_t attribute_count;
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

static void check_option(RunLine *line, const char *word) {
    static const char *const other_jobs[] = {"stop-", "start-", "run-pass", "passes", "load", "x="};
    for (size_t i = 0; i < LENGTH(other_jobs) && *word == '-'; i++)
        if (starts_with(word + strspn(word, "-"), other_jobs[i]))
            skip(line, "llc %s does not simply compile the file", word);
    if (strchr(word, '%'))
        skip(line, "%s needs a lit substitution", word);
}

static void read_options(const Words *words, RunLine *line, LitTarget *target, FILE *options) {
    bool reads_file = false;
    for (size_t i = 1; i < words->count; i++)
        reads_file |= strcmp(words->word[i] + (*words->word[i] == '<'), "%s") == 0;
    if (!reads_file)
        skip(line, "llc does not read this file");
    for (size_t i = 1; i < words->count; i++) {
        size_t first = i;
        const char *value;
        if (is_plumbing(words, &i))
            continue;
        if ((value = take_option(words, &i, "mtriple")))
            target->triple = value;
        else if ((value = take_option(words, &i, "march")))
            target->architecture = value;
        else if ((value = take_option(words, &i, "mcpu")))
            target->cpu = value;
        else if ((value = take_option(words, &i, "mattr")))
            target->attributes[target->attribute_count++] = value;
        for (; first <= i; first++) {
            check_option(line, words->word[first]);
            fputc(' ', options);
            escape_shell(options, words->word[first]);
        }
    }
}

static void check_triple(RunLine *line, const LitTarget *target) {
    static const char *const foreign[] = {"apple", "darwin", "macos", "-win", "mingw", "cygwin",
                                          "uefi",  "macho",  "coff",  "msvc", "x32",   "nacl"};
    const char *triple = target->triple;
    bool is_x86_64 = !*triple || starts_with(triple, "x86_64") || starts_with(triple, "amd64");
    if (target->architecture && strcmp(target->architecture, "x86-64") != 0)
        skip(line, "-march=%s is not x86-64", target->architecture);
    for (size_t i = 0; i < LENGTH(foreign); i++)
        if (strstr(triple, foreign[i]) || (!is_x86_64 && !target->architecture))
            skip(line, "%s is not x86-64 ELF", triple);
}

// An extension that is not known may imply ones that are.
static bool has_unknown_extension(const char *attributes) {
    for (const char *item = attributes; *item; item += strspn(item, ",")) {
        char name[TRIPLE_SIZE];
        size_t length = strcspn(item, ",");
        snprintf(name, sizeof name, "%.*s", (int)length, item);
        item += length;
        Isa known = 0;
        isa_apply_attributes(&known, name);
        const char *bare = name + (*name == '+');
        if (!known && (starts_with(bare, "avx") || starts_with(bare, "amx") ||
                       is_listed(bare, strlen(bare), "vaes vpclmulqdq sha512 sm3 sm4")))
            return true;
    }
    return false;
}

static Isa isa_of_target(const LitTarget *target) {
    Isa isa = ISA_SSE | ISA_SSE2;
    Error ignored;
    if (target->cpu && strcmp(target->cpu, "generic") != 0 &&
        !isa_parse(target->cpu, &isa, &ignored))
        return 0;
    for (size_t i = 0; i < target->attribute_count; i++) {
        if (has_unknown_extension(target->attributes[i]))
            return 0;
        isa_apply_attributes(&isa, target->attributes[i]);
    }
    return isa;
}

static bool add_line(RunLines *lines, unsigned number, char *command, const char *module_triple) {
    RunLine line = {.line = number};
    Words words = split_command(command);
    LitTarget target = {.triple = module_triple};
    size_t size;
    FILE *options = open_memstream(&line.options, &size);
    if (!options)
        return false;
    if (words.count == 0 || strcmp(words.word[0], "llc") != 0)
        skip(&line, "it runs %s, not llc", words.count ? words.word[0] : "nothing");
    if (words.count == MAX_WORDS)
        skip(&line, "it has %d words or more", MAX_WORDS);
    read_options(&words, &line, &target, options);
    check_triple(&line, &target);
    line.isa = isa_of_target(&target);
    if (!line.isa && !target.cpu && target.attribute_count == 1 &&
        strstr(target.attributes[0], "-sse"))
        skip(&line, "without SSE, vectors have no calling convention");
    if (fclose(options) == 0 && ARRAY_PUSH(lines, line))
        return true;
    free(line.options);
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
        free(lines->items[i].options);
    free(lines->items);
    *lines = (RunLines){0};
}
