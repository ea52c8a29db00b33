// Reads the top level of an SMT-LIB script. Z3 reads the terms.
//
// Z3 obeys commands as it parses, and some write files. So it is given only definitions and
// assertions, made of tokens that it and this reader cannot see differently.
#include "formats/rules/rule_text.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    RuleFile *file;
    const char *name;
    Error *error;
    char *next;
    unsigned line;
    size_t top;           // as in RuleClaim
    ARRAY(size_t) pushed; // the `top` of each open (push)
    Excerpt title;        // for the next claim
    unsigned unchecked;   // the line of an assertion that no (check-sat) has followed, or 0
} RuleReader;

#define REFUSE(reader, at, kind, format, ...)                                                      \
    FAIL((reader)->error, kind, "%s:%u: " format, (reader)->name, at, __VA_ARGS__)

static bool is_any(Excerpt span, const char *const *words) {
    while (*words && !span_is(span, *words))
        words++;
    return *words;
}

static void skip_blanks(RuleReader *reader) {
    for (bool comment = false; *reader->next; reader->next++) {
        char c = *reader->next;
        comment = c == ';' || (comment && c != '\n');
        if (!comment && !isspace((unsigned char)c))
            return;
        reader->line += c == '\n';
        *reader->next = c == '\n' ? '\n' : ' ';
    }
}

static bool is_symbol_character(char c) {
    return c && (isalnum((unsigned char)c) || strchr("~!@$%^&*_-+=<>.?/:#", c));
}

static bool skip_quoted(RuleReader *reader) {
    char quote = *reader->next;
    unsigned line = reader->line;
    do { // a string holds its quote doubled
        for (reader->next++; *reader->next != quote; reader->next++) {
            if (!*reader->next)
                return REFUSE(reader, line, ERROR_INPUT, "this %c is never closed", quote);
            reader->line += *reader->next == '\n';
        }
    } while (*++reader->next == '"' && quote == '"');
    return true;
}

// Strings, and quoted symbols with more than a plain one may hold, never reach the solver.
static bool check_atom(RuleReader *reader, Excerpt atom) {
    static const char *const dangerous[] = {"set-option", "include", NULL};
    Excerpt word = span_unquoted(atom);
    if (atom.start[0] == '"')
        return REFUSE(reader, reader->line, ERROR_INPUT, "%s",
                      "a string may stand only in echo and set-info");
    for (int i = 0; i < word.length; i++)
        if (!is_symbol_character(word.start[i]) && word.start[i] != ' ' && word.start[i] != '\'')
            return REFUSE(reader, reader->line, ERROR_INPUT, "%s",
                          "a quoted name may hold only spaces, primes and what a plain name may");
    if (is_any(word, dangerous) || (atom.start[0] != '|' && atom.start[atom.length] == '|'))
        return REFUSE(reader, reader->line, ERROR_INPUT, "%.*s is not allowed here",
                      word.length + (atom.start[atom.length] == '|'), word.start);
    return true;
}

static bool read_atom(RuleReader *reader) {
    if (*reader->next == '"' || *reader->next == '|')
        return skip_quoted(reader);
    if (!is_symbol_character(*reader->next))
        return REFUSE(reader, reader->line, ERROR_INPUT,
                      "unexpected character 0x%02x; outside comments, SMT-LIB is made of names, "
                      "numbers and parentheses",
                      (unsigned char)*reader->next);
    while (is_symbol_character(*reader->next))
        reader->next++;
    return true;
}

enum { KEPT_ITEMS = 4 };

typedef struct {
    Excerpt text, item[KEPT_ITEMS];
    unsigned count;
    bool negation; // the second item is (not ...)
} Expression;

static bool read_expression(RuleReader *reader, unsigned depth, bool for_solver,
                            Expression *expression);

static bool read_item(RuleReader *reader, unsigned depth, bool for_solver, Expression *list) {
    Expression item;
    if (!read_expression(reader, depth + 1, for_solver, &item))
        return false;
    if (list->count >= 2 && span_is(list->item[0], "_") &&
        strtod(item.text.start, NULL) > RULE_WIDTH_LIMIT)
        return REFUSE(reader, reader->line, ERROR_LIMIT, "widths over %d bits are not supported",
                      RULE_WIDTH_LIMIT);
    if (list->count == 1)
        list->negation = item.count == 2 && span_is(item.item[0], "not");
    if (list->count < KEPT_ITEMS)
        list->item[list->count] = item.text;
    list->count++;
    return true;
}

static bool read_list(RuleReader *reader, unsigned depth, bool for_solver, Expression *list) {
    unsigned line = reader->line;
    if (depth >= RULE_NESTING_LIMIT)
        return REFUSE(reader, line, ERROR_LIMIT,
                      "nested over %d deep; name the parts with define-fun", RULE_NESTING_LIMIT);
    reader->next++;
    for (skip_blanks(reader); *reader->next != ')'; skip_blanks(reader)) {
        if (!*reader->next)
            return REFUSE(reader, line, ERROR_INPUT, "this %c is never closed", '(');
        if (!read_item(reader, depth, for_solver, list))
            return false;
    }
    reader->next++;
    return true;
}

static bool read_expression(RuleReader *reader, unsigned depth, bool for_solver,
                            Expression *expression) {
    *expression = (Expression){.text.start = reader->next};
    bool is_list = *reader->next == '(';
    if (!(is_list ? read_list(reader, depth, for_solver, expression) : read_atom(reader)))
        return false;
    expression->text.length = (int)(reader->next - expression->text.start);
    return is_list || !for_solver || check_atom(reader, expression->text);
}

static bool add_command(RuleReader *reader, const Expression *list, unsigned line) {
    RuleCommand command = {.text = list->text, .line = line, .below = reader->top};
    Excerpt head = list->item[0], parameters = list->item[2];
    if (span_is(head, "assert")) {
        command.kind = COMMAND_ASSERTION;
        command.negation = list->negation;
        reader->unchecked = line;
    } else {
        command.name = list->item[1];
        command.declared = span_is(head, "declare-const") || span_is(head, "declare-fun");
        if (span_is(head, "declare-const") || span_is(head, "define-const"))
            command.sort = list->item[2];
        else if ((command.declared || span_is(head, "define-fun")) && list->count >= 4 &&
                 !script_item(parameters.start, 0).length)
            command.sort = list->item[3];
    }
    if (!ARRAY_PUSH(&reader->file->commands, command))
        return FAIL_OUT_OF_MEMORY(reader->error);
    reader->top = reader->file->commands.count;
    return true;
}

static bool add_claim(RuleReader *reader, unsigned line) {
    RuleCommand *commands = reader->file->commands.items;
    size_t last = reader->top;
    while (last && commands[last - 1].kind != COMMAND_ASSERTION)
        last = commands[last - 1].below;
    if (!last || !commands[last - 1].negation)
        return REFUSE(reader, last ? commands[last - 1].line : line, ERROR_INPUT, "%s",
                      "nothing is claimed; the last assertion must be (assert (not CLAIM))");
    for (size_t at = commands[last - 1].below; at; at = commands[at - 1].below)
        if (commands[at - 1].claimed)
            return REFUSE(reader, commands[last - 1].line, ERROR_INPUT,
                          "this claim would assume that the one on line %u is false; put each "
                          "between (push) and (pop)",
                          commands[at - 1].line);
    commands[last - 1].claimed = true;
    if (reader->file->claims.count == RULE_CLAIM_LIMIT)
        return REFUSE(reader, line, ERROR_LIMIT, "over %d claims; split the file",
                      RULE_CLAIM_LIMIT);
    RuleClaim claim = {reader->title, commands[last - 1].line, reader->top, NULL};
    const char *claimed = script_item(script_item(commands[last - 1].text.start, 1).start, 1).start;
    if (span_is(script_item(claimed, 0), "forall"))
        claim.bindings = script_item(script_item(claimed, 1).start, 0).start;
    reader->title = (Excerpt){0};
    reader->unchecked = 0;
    return ARRAY_PUSH(&reader->file->claims, claim) || FAIL_OUT_OF_MEMORY(reader->error);
}

static bool change_scope(RuleReader *reader, const Expression *list, unsigned line) {
    if (list->count > 2 || (list->count == 2 && !span_is(list->item[1], "1")))
        return REFUSE(reader, line, ERROR_INPUT, "%s", "push and pop take one scope at a time");
    if (span_is(list->item[0], "push"))
        return ARRAY_PUSH(&reader->pushed, reader->top) || FAIL_OUT_OF_MEMORY(reader->error);
    if (reader->pushed.count == 0)
        return REFUSE(reader, line, ERROR_INPUT, "%s", "this pop has no push");
    if (reader->unchecked)
        return REFUSE(reader, reader->unchecked, ERROR_INPUT, "%s",
                      "this assertion is never checked; put (check-sat) before the (pop)");
    reader->top = reader->pushed.items[--reader->pushed.count];
    return true;
}

static bool read_command(RuleReader *reader) {
    static const char *const passed[] = {
        "assert",       "declare-const", "declare-fun", "declare-sort",
        "define-const", "define-fun",    "define-sort", NULL};
    static const char *const ignored[] = {"set-logic", "set-info", "get-model",
                                          "get-value", "exit",     NULL};
    unsigned line = reader->line;
    Expression list;
    if (*reader->next != '(')
        return REFUSE(reader, line, ERROR_INPUT, "%s",
                      *reader->next == ')' ? "this ) closes nothing"
                                           : "expected an SMT-LIB command, such as (assert ...)");
    if (!read_expression(reader, 0, false, &list))
        return false;
    Excerpt head = list.item[0];
    if (is_any(head, passed)) { // once more, now that its tokens matter
        reader->next -= list.text.length;
        reader->line = line;
        return read_expression(reader, 0, true, &list) && add_command(reader, &list, line);
    }
    if (span_is(head, "check-sat") && list.count == 1)
        return add_claim(reader, line);
    if (span_is(head, "push") || span_is(head, "pop"))
        return change_scope(reader, &list, line);
    if (span_is(head, "echo"))
        reader->title = span_unquoted(list.item[1]);
    else if (!is_any(head, ignored))
        return REFUSE(reader, line, ERROR_INPUT,
                      "(%.*s ...) is not allowed in a rule, which may only declare, define, "
                      "assert, check-sat, push, pop and echo",
                      MINIMUM(head.length, 40), head.start ? head.start : "");
    return true;
}

bool rule_file_parse(const char *text, const char *name, RuleFile *file, Error *error) {
    *file = (RuleFile){0};
    if (!buffer_append(&file->text, text, strlen(text)))
        return FAIL_OUT_OF_MEMORY(error);
    RuleReader reader = {
        .file = file, .name = name, .error = error, .next = file->text.data, .line = 1};
    bool ok = true;
    for (skip_blanks(&reader); ok && *reader.next; skip_blanks(&reader))
        ok = read_command(&reader);
    free(reader.pushed.items);
    // The final (check-sat) may be left out.
    return ok && ((!reader.unchecked && file->claims.count > 0) || add_claim(&reader, reader.line));
}

void rule_file_free(RuleFile *file) {
    buffer_free(&file->text);
    free(file->commands.items);
    free(file->claims.items);
}

bool rule_claim_text(const RuleFile *file, const RuleClaim *claim, Buffer *text) {
    Excerpt last = file->commands.items[claim->top - 1].text;
    size_t size = (size_t)(last.start + last.length - file->text.data), origin = text->size;
    if (!buffer_append(text, file->text.data, size))
        return false;
    char *copy = text->data + origin;
    for (size_t i = 0; i < size; i++)
        copy[i] = copy[i] == '\n' ? '\n' : ' ';
    for (size_t at = claim->top; at; at = file->commands.items[at - 1].below) {
        Excerpt kept = file->commands.items[at - 1].text;
        memcpy(copy + (kept.start - file->text.data), kept.start, (size_t)kept.length);
    }
    return true;
}
