// Walks and rewrites SMT-LIB text that is known to be well formed.
#include "formats/rules/smt_script.h"

#include "support/array.h"

#include <search.h>
#include <string.h>

bool span_is(Excerpt span, const char *word) {
    return strlen(word) == (size_t)span.length && memcmp(span.start, word, strlen(word)) == 0;
}

Excerpt span_unquoted(Excerpt span) {
    bool quoted = span.length >= 2 && (span.start[0] == '|' || span.start[0] == '"');
    return quoted ? (Excerpt){span.start + 1, span.length - 2} : span;
}

static const char *past_blanks(const char *text) {
    return text + strspn(text, " \n");
}

// Quoted names hold no parentheses.
static const char *past_expression(const char *text) {
    if (*text == '|')
        return strchr(text + 1, '|') + 1;
    if (*text != '(')
        return text + strcspn(text, " \n()");
    for (int depth = 0;; text++) {
        depth += (*text == '(') - (*text == ')');
        if (depth == 0)
            return text + 1;
    }
}

Excerpt script_item(const char *list, unsigned index) {
    if (*list != '(')
        return (Excerpt){"", 0};
    const char *item = past_blanks(list + 1);
    while (index-- > 0)
        item = past_blanks(past_expression(item));
    return (Excerpt){item, (int)(past_expression(item) - item)};
}

static bool defines_function(const char *command) {
    return span_is(script_item(command, 0), "define-fun") &&
           script_item(script_item(command, 2).start, 0).length > 0 &&
           script_item(command, 4).length > 0;
}

bool script_next_binding(const char **bindings, Excerpt *name, Excerpt *sort) {
    if (!*bindings || **bindings != '(')
        return false;
    *name = script_item(*bindings, 0);
    *sort = script_item(*bindings, 1);
    *bindings = past_blanks(past_expression(*bindings));
    return true;
}

bool script_wrap_bodies(Buffer *text, const char *opening, const char *closing) {
    Buffer wrapped = {0};
    const char *copied = text->data;
    bool ok = true;
    for (const char *command = past_blanks(copied); ok && *command;
         command = past_blanks(past_expression(command))) {
        Excerpt body = script_item(command, 4);
        if (!defines_function(command))
            continue;
        ok = buffer_print(&wrapped, "%.*s%s%.*s%s", (int)(body.start - copied), copied, opening,
                          body.length, body.start, closing);
        copied = body.start + body.length;
    }
    ok = ok && buffer_print(&wrapped, "%s", copied);
    buffer_free(ok ? text : &wrapped);
    if (ok)
        *text = wrapped;
    return ok;
}

typedef struct {
    Excerpt name;
    double size;
} ScriptFunction;

static int compare_functions(const void *a, const void *b) {
    Excerpt left = ((const ScriptFunction *)a)->name, right = ((const ScriptFunction *)b)->name;
    return left.length != right.length ? left.length - right.length
                                       : memcmp(left.start, right.start, (size_t)left.length);
}

static double expanded_size(const char *text, const char *end, void *const *functions) {
    double size = 0;
    while ((text += strspn(text, " \n()")) < end) {
        ScriptFunction token = {.name = {text, (int)(past_expression(text) - text)}};
        text += token.name.length;
        token.name = span_unquoted(token.name);
        ScriptFunction *const *called = tfind(&token, functions, compare_functions);
        size += called ? (*called)->size : 1;
    }
    return size;
}

bool script_expanded_size(const char *text, double *size) {
    void *functions = NULL;
    bool ok = true;
    *size = 0;
    for (const char *command = past_blanks(text); ok && *command;
         command = past_blanks(past_expression(command))) {
        double own = expanded_size(command, past_expression(command), &functions);
        *size += own;
        if (!defines_function(command))
            continue;
        ScriptFunction *function = malloc(sizeof *function), **known = NULL;
        if (function) {
            *function = (ScriptFunction){span_unquoted(script_item(command, 1)), own};
            known = tsearch(function, &functions, compare_functions);
        }
        ok = known != NULL;
        if (ok && *known == function)
            continue;
        if (ok) // Z3 lets functions share a name
            (*known)->size = MAXIMUM((*known)->size, own);
        free(function);
    }
    tdestroy(functions, free);
    return ok;
}
