// Reads the directives of a lit test. What cannot be substituted keeps its percent sign, so that
// the reader of the command refuses it.
#include "formats/text/lit/script.h"

#include "formats/text/scan.h"
#include "support/array.h"
#include "support/buffer.h"
#include "support/text.h"

#include <stdio.h>

enum { MAX_EXPANDED_BYTES = 1 << 16, MAX_SUBSTITUTIONS = 1000, MAX_CONDITION_DEPTH = 64 };

typedef enum { RUN, DEFINE, REDEFINE, END, NO_DIRECTIVE } LitDirective;

typedef struct {
    char *name, *value;
} Substitution;

typedef struct {
    ARRAY(Substitution) substitutions; // oldest first
    ScriptSink *sink;
    void *context;
} LitScript;

// The first directive on the line, and what follows it.
static LitDirective find_directive(const char *line, const char **rest) {
    static const char *const keywords[] = {"RUN:", "DEFINE:", "REDEFINE:", "END."};
    for (const char *at = line; *at; at++) {
        if (at > line && (is_word_character(at[-1]) || at[-1] == '-'))
            continue;
        for (LitDirective directive = RUN; directive < NO_DIRECTIVE; directive++) {
            if (!starts_with(at, keywords[directive]))
                continue;
            *rest = at + strlen(keywords[directive]);
            return directive == END && **rest ? NO_DIRECTIVE : directive;
        }
    }
    return NO_DIRECTIVE;
}

// Reads `%{name} = value`. lit itself refuses anything else, so then no name is defined.
static bool define(LitScript *script, const char *text, bool replaces) {
    const char *name = skip_blanks(text), *end = strchr(name, '}');
    if (!starts_with(name, "%{") || !end || *skip_blanks(end + 1) != '=' ||
        script->substitutions.count == MAX_SUBSTITUTIONS)
        return true;
    Substitution new = {strndup(name, end + 1 - name),
                        strdup(skip_blanks(skip_blanks(end + 1) + 1))};
    bool done = new.name &&new.value;
    for (size_t i = 0; done && replaces && i < script->substitutions.count; i++) {
        Substitution *old = &script->substitutions.items[i];
        if (strcmp(old->name, new.name) == 0) {
            free(old->name);
            free(old->value);
            *old = new;
            return true;
        }
    }
    if (done && !replaces && (done = ARRAY_PUSH(&script->substitutions, new)))
        return true;
    free(new.name);
    free(new.value);
    return done;
}

static bool replace_all(Buffer *text, const char *name, const char *value) {
    Buffer result = {0};
    const char *at = text->data;
    bool done = true;
    for (const char *found; done && result.size < MAX_EXPANDED_BYTES && (found = strstr(at, name));
         at = found + strlen(name))
        done = buffer_append(&result, at, found - at) && buffer_print(&result, "%s", value);
    done = done && buffer_print(&result, "%s", at);
    buffer_free(text);
    *text = result;
    return done;
}

// As in lit, the newest definition goes first, so a value may use those before it.
static bool substitute(const LitScript *script, Buffer *text, unsigned line) {
    char number[16];
    snprintf(number, sizeof number, "%u", line);
    bool done = true;
    for (size_t i = script->substitutions.count; done && i-- > 0;)
        done = replace_all(text, script->substitutions.items[i].name,
                           script->substitutions.items[i].value);
    return done && replace_all(text, "%llc_dwarf", "llc") && replace_all(text, "%/s", "%s") &&
           replace_all(text, "%(line)", number);
}

// Keeps one side of each `%if CONDITION %{ ... %} %else %{ ... %}`, in place.
static void choose_branches(char *text, bool holds) {
    char *kept = text;
    bool is_else[MAX_CONDITION_DEPTH];
    unsigned depth = 0, hidden = 0;
    for (const char *at = text; *at;) {
        bool opens_else = starts_with(at, "%else");
        const char *brace = opens_else || starts_with(at, "%if ") ? strstr(at, "%{") : NULL;
        if (brace && depth < MAX_CONDITION_DEPTH) {
            is_else[depth++] = opens_else;
            hidden += opens_else == holds;
            at = brace + 2;
        } else if (depth > 0 && starts_with(at, "%}")) {
            hidden -= is_else[--depth] == holds;
            at += 2;
        } else if (hidden) {
            at++;
        } else {
            *kept++ = *at++;
        }
    }
    *kept = '\0';
}

static bool deliver(const LitScript *script, Buffer *command, unsigned line) {
    if (!substitute(script, command, line))
        return false;
    if (!strstr(command->data, "%if "))
        return script->sink(script->context, line, command->data);
    char *otherwise = strdup(command->data);
    if (!otherwise)
        return false;
    choose_branches(command->data, true);
    choose_branches(otherwise, false);
    bool done = script->sink(script->context, line, command->data) &&
                (!*skip_blanks(otherwise) || script->sink(script->context, line, otherwise));
    free(otherwise);
    return done;
}

static bool finish(LitScript *script, LitDirective directive, Buffer *text, unsigned line) {
    bool done = directive == RUN ? deliver(script, text, line)
                                 : define(script, text->data, directive == REDEFINE);
    text->size = 0;
    return done;
}

bool script_read(char *text, ScriptSink *sink, void *context) {
    LitScript script = {.sink = sink, .context = context};
    Buffer joined = {0};
    LitDirective open = NO_DIRECTIVE; // its last line ended in a backslash
    unsigned number = 0, first = 0;
    bool done = true;
    for (char *line; done && (line = take_line(&text));) {
        number++;
        trim_blanks(line);
        const char *rest = "";
        LitDirective directive = find_directive(line, &rest);
        if (directive == END)
            break;
        if (directive == NO_DIRECTIVE)
            continue;
        if (open != NO_DIRECTIVE && open != directive)
            done = finish(&script, open, &joined, first);
        first = open == directive ? first : number;
        size_t length = strlen(rest);
        bool continues = length > 0 && rest[length - 1] == '\\';
        open = continues ? directive : NO_DIRECTIVE;
        done = done && buffer_append(&joined, rest, length - continues) &&
               (continues || finish(&script, directive, &joined, first));
    }
    done = done && (open == NO_DIRECTIVE || finish(&script, open, &joined, first));
    for (size_t i = 0; i < script.substitutions.count; i++) {
        free(script.substitutions.items[i].name);
        free(script.substitutions.items[i].value);
    }
    free(script.substitutions.items);
    buffer_free(&joined);
    return done;
}
