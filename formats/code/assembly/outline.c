// Tells a listing's functions from its constants, by how their labels are used.
#include "formats/code/assembly/outline.h"

#include "formats/code/assembly/operands.h"
#include "formats/text/scan.h"
#include "support/key_table.h"
#include "support/text.h"

#include <ctype.h>

enum { USED_AS_DATA = 1, USED_AS_TARGET = 2, USED_BY_CONDITION = 4 };

#define NOWHERE SIZE_MAX

typedef struct {
    const Listing *listing;
    ListingOutline *outline;
    Error *error;
    KeyTable labels;
    uint8_t *uses; // for each label
    bool declares_functions, has_instructions;

    bool in_code;        // by the section
    bool is_open;        // the code before runs on to here
    bool is_reachable;   // that way, or from a label
    bool after_constant; // with no code since
    bool is_named;       // a name came before the first code
    unsigned depth, repeat_depth;
    size_t outermost;             // the start of the conditional or repeat that is open
    size_t first_code, last_code; // or NOWHERE
    size_t unused_label;          // before the bytes that are the last code so far, or NOWHERE
} Surveyor;

static bool is_local_label(const char *name) {
    return starts_with_any_case(name, ".L") || isdigit((unsigned char)*name);
}

// Without quotes, a '$' before it, or the direction after a numeric label.
static NameSpan key_of(NameSpan name) {
    if (name.length > 1 && *name.start == '"')
        return (NameSpan){name.start + 1, name.length - 2};
    if (name.length > 1 && *name.start == '$')
        return (NameSpan){name.start + 1, name.length - 1};
    if (isdigit((unsigned char)*name.start) && !isdigit((unsigned char)name.start[name.length - 1]))
        name.length--;
    return name;
}

static NameSpan label_key(const Statement *label) {
    // A use is cut at '@', which starts a suffix such as @PLT.
    const char *suffix = *label->text == '"' ? NULL : strchr(label->text + 1, '@');
    return key_of(
        (NameSpan){label->text, suffix ? (size_t)(suffix - label->text) : strlen(label->text)});
}

static void note_use(Surveyor *surveyor, NameSpan name, unsigned use) {
    uint32_t number = 0;
    NameSpan key = key_of(name);
    bool is_number =
        isdigit((unsigned char)*key.start) && !strchr("fb", name.start[name.length - 1]);
    if (!is_number && key_table_find(&surveyor->labels, key.start, key.length, &number))
        surveyor->uses[number] |= use;
}

static void note_uses(Surveyor *surveyor, const Statement *statement) {
    unsigned use = USED_AS_DATA;
    if (statement_is_direct_branch(statement))
        use = statement_ends_flow(statement) || starts_with_any_case(statement->text, "call")
                  ? USED_AS_TARGET
                  : USED_AS_TARGET | USED_BY_CONDITION;
    NameSpan demangled = operands_demangled_name(statement);
    for (const char *at = statement_operands(statement); *at;) {
        size_t length = at == demangled.start ? demangled.length : name_length(at);
        if (length > 0)
            note_use(surveyor, (NameSpan){at, length}, use);
        at += MAXIMUM(length, 1);
    }
}

static bool find_uses(Surveyor *surveyor) {
    const Statement *statement = NULL;
    for (size_t i = 0; (statement = listing_at(surveyor->listing, i)); i++) {
        uint32_t number = 0;
        if (statement->kind == STATEMENT_LABEL &&
            !key_table_add(&surveyor->labels, label_key(statement).start,
                           label_key(statement).length, &number))
            return FAIL_OUT_OF_MEMORY(surveyor->error);
    }
    if (!(surveyor->uses = calloc(surveyor->labels.count + 1, 1)))
        return FAIL_OUT_OF_MEMORY(surveyor->error);
    for (size_t i = 0; (statement = listing_at(surveyor->listing, i)); i++)
        if (statement->kind == STATEMENT_INSTRUCTION || statement->kind == STATEMENT_DATA ||
            statement->kind == STATEMENT_ASSIGNMENT)
            note_uses(surveyor, statement);
    return true;
}

// Compilers' constants are data even where their function was left out.
static unsigned uses_of(const Surveyor *surveyor, const Statement *label) {
    uint32_t number = 0;
    NameSpan key = label_key(label);
    key_table_find(&surveyor->labels, key.start, key.length, &number);
    return surveyor->uses[number] | (starts_with_any_case(key.start, ".LC") ? USED_AS_DATA : 0);
}

static int nesting(StatementKind kind) {
    return (kind == STATEMENT_IF || kind == STATEMENT_REPEAT) -
           (kind == STATEMENT_IF_END || kind == STATEMENT_REPEAT_END);
}

// The last statement of the data that starts at `index`, in whole blocks, or NOWHERE.
static size_t find_data_end(const Listing *listing, size_t index) {
    size_t end = NOWHERE;
    bool has_data = false;
    const Statement *next = NULL;
    for (int depth = 0; depth >= 0 && (next = listing_at(listing, index)); index++) {
        StatementKind kind = next->kind;
        if (kind == STATEMENT_LABEL || kind == STATEMENT_INSTRUCTION || kind == STATEMENT_MACRO ||
            kind == STATEMENT_SECTION || (kind == STATEMENT_ELSE && depth == 0))
            break;
        depth += nesting(kind);
        has_data |= kind == STATEMENT_DATA;
        if (has_data && depth == 0 && (kind == STATEMENT_DATA || nesting(kind) < 0))
            end = index;
    }
    return end;
}

// Whether an instruction follows, with no name or constant before it. Looks no further than
// `labels` labels, so that a table of many stays quick.
static bool runs_into_code(const Surveyor *surveyor, size_t index, unsigned labels) {
    for (const Statement *next; (next = listing_at(surveyor->listing, index)); index++) {
        if (next->kind == STATEMENT_INSTRUCTION)
            return true;
        if (next->kind == STATEMENT_SECTION || next->kind == STATEMENT_MACRO)
            return false;
        if (next->kind != STATEMENT_LABEL)
            continue;
        if (labels-- == 0 || !is_local_label(next->text) || uses_of(surveyor, next) == USED_AS_DATA)
            return false;
    }
    return false;
}

static void note_code(Surveyor *surveyor, size_t index) {
    if (surveyor->first_code == NOWHERE)
        surveyor->first_code = surveyor->depth > 0 ? surveyor->outermost : index;
    surveyor->last_code = index;
    surveyor->is_open = surveyor->is_reachable = true;
    surveyor->after_constant = false;
}

static void note_constant(Surveyor *surveyor, size_t first, size_t last) {
    surveyor->after_constant = true;
    if (!surveyor->listing->is_stripped)
        return;
    surveyor->outline[first].starts_constant = surveyor->outline[last].ends_constant = true;
    for (size_t i = first; surveyor->is_reachable && i <= last; i++)
        surveyor->outline[i].stays_in_code =
            listing_at(surveyor->listing, i)->kind == STATEMENT_DATA;
}

// Undeclared, a function starts at each name that the code before neither runs nor branches into.
static void note_code_label(Surveyor *surveyor, size_t index) {
    const Statement *label = listing_at(surveyor->listing, index);
    unsigned uses = uses_of(surveyor, label);
    bool is_first = surveyor->first_code == NOWHERE;
    if (uses || !is_local_label(label->text)) {
        surveyor->is_reachable = true;
        surveyor->after_constant = false;
    }
    if (is_local_label(label->text))
        return;
    surveyor->is_named |= is_first;
    surveyor->outline[index].names_function = !surveyor->declares_functions && !surveyor->is_open &&
                                              (is_first || !(uses & USED_BY_CONDITION));
}

// Takes the labels at `*index` together, and moves to the last statement that it has dealt with.
static bool survey_labels(Surveyor *surveyor, size_t *index) {
    enum { LABELS_SEARCHED = 64 };
    const Listing *listing = surveyor->listing;
    size_t first = *index;
    size_t body = first;
    unsigned uses = 0;
    for (const Statement *next; (next = listing_at(listing, body)) && next->kind == STATEMENT_LABEL;
         body++) {
        // In "done: mask: .long 7", a branch leaves the code before the constant starts.
        if (uses & USED_AS_TARGET && uses_of(surveyor, next) == USED_AS_DATA)
            break;
        uses |= uses_of(surveyor, next);
    }
    const Statement *label = listing_at(listing, body - 1);
    size_t end = surveyor->has_instructions ? find_data_end(listing, body) : NOWHERE;
    if (end != NOWHERE && !(uses & USED_AS_TARGET)) {
        bool is_run_on = runs_into_code(surveyor, end + 1, LABELS_SEARCHED);
        bool is_reached = surveyor->is_reachable && !surveyor->after_constant;
        if (uses && is_run_on && surveyor->first_code == NOWHERE && !surveyor->is_named &&
            !is_local_label(label->text))
            return FAIL(surveyor->error, ERROR_INPUT,
                        "%s:%u: %.100s could be a constant or the start of the code; put a label "
                        "such as f: where the code starts",
                        listing->name, label->line, label->text);
        if (uses ? is_local_label(label->text) || !runs_into_code(surveyor, end + 1, 0)
                 : !is_reached && !is_run_on) {
            note_constant(surveyor, first, end);
            *index = end;
            return true;
        }
        surveyor->unused_label = uses ? NOWHERE : body - 1;
    }
    for (size_t i = first; i < body; i++)
        note_code_label(surveyor, i);
    *index = body - 1;
    if (uses & USED_AS_TARGET && (!surveyor->is_named || surveyor->first_code != NOWHERE))
        note_code(surveyor, surveyor->first_code == NOWHERE ? first : *index);
    return true;
}

// When in doubt it does.
static bool may_enter_code(const Statement *statement) {
    const char *operands = statement_operands(statement);
    if (!statement_is(statement, ".section .pushsection"))
        return !statement_is(statement, ".data .bss .struct .offset");
    const char *flags = strchr(operands + name_length(operands), '"');
    return strcasestr(operands, ".text") || (flags && strpbrk(flags, "xX"));
}

static void survey_statement(Surveyor *surveyor, size_t index) {
    const Statement *statement = listing_at(surveyor->listing, index);
    StatementKind kind = statement->kind;
    if (kind == STATEMENT_SECTION) {
        surveyor->in_code = may_enter_code(statement);
    } else if (kind == STATEMENT_DATA && surveyor->in_code) {
        note_code(surveyor, index);
    } else if (kind == STATEMENT_INSTRUCTION && surveyor->in_code) {
        bool is_padding = !surveyor->is_reachable && starts_with_any_case(statement->text, "nop");
        note_code(surveyor, index);
        surveyor->is_open = surveyor->is_reachable = !is_padding && !statement_ends_flow(statement);
        surveyor->unused_label = NOWHERE;
    } else if (nesting(kind) > 0) {
        surveyor->outermost = surveyor->depth++ == 0 ? index : surveyor->outermost;
        surveyor->repeat_depth += kind == STATEMENT_REPEAT;
    } else if (surveyor->depth > 0 && (nesting(kind) < 0 || kind == STATEMENT_ELSE)) {
        if (surveyor->last_code != NOWHERE && surveyor->last_code > surveyor->outermost)
            note_code(surveyor, index); // its `ret` may have been left out
        surveyor->depth -= kind != STATEMENT_ELSE;
        surveyor->repeat_depth -= kind == STATEMENT_REPEAT_END && surveyor->repeat_depth > 0;
    }
}

static bool survey(Surveyor *surveyor) {
    const Listing *listing = surveyor->listing;
    const Statement *statement = NULL;
    unsigned macro_depth = 0;
    for (size_t i = 0; (statement = listing_at(listing, i)); i++) {
        macro_depth += statement->kind == STATEMENT_MACRO;
        if (macro_depth > 0)
            macro_depth -= statement->kind == STATEMENT_MACRO_END;
        else if (statement->kind != STATEMENT_LABEL)
            survey_statement(surveyor, i);
        else if (surveyor->in_code && surveyor->repeat_depth == 0 && !survey_labels(surveyor, &i))
            return false;
    }
    if (surveyor->is_named || surveyor->first_code == NOWHERE)
        return true;
    if ((statement = listing_at(listing, surveyor->unused_label)) && surveyor->is_open)
        return FAIL(surveyor->error, ERROR_INPUT,
                    "%s:%u: the unused bytes at %.100s could be code or a constant; put ret where "
                    "the code ends",
                    listing->name, statement->line, statement->text);
    surveyor->outline[surveyor->first_code].starts_snippet = true;
    statement = listing_at(listing, surveyor->last_code);
    surveyor->outline[surveyor->last_code].needs_return = !statement_ends_flow(statement);
    return true;
}

// A compiler's output says it all: it declares its functions, and starts with one.
static bool is_complete(Surveyor *surveyor) {
    bool has_name = false;
    const Statement *statement = NULL;
    for (size_t i = 0; (statement = listing_at(surveyor->listing, i)); i++) {
        surveyor->declares_functions |=
            statement->kind == STATEMENT_SETTING && statement_is(statement, ".type") &&
            (strcasestr(statement->text, "function") || strcasestr(statement->text, "STT_FUNC"));
        has_name |= statement->kind == STATEMENT_LABEL && !surveyor->has_instructions &&
                    !is_local_label(statement->text);
        surveyor->has_instructions |= statement->kind == STATEMENT_INSTRUCTION;
        if (has_name && surveyor->declares_functions && !surveyor->listing->is_stripped)
            return true;
    }
    return false;
}

ListingOutline *outline_listing(const Listing *listing, TargetSystem format, Error *error) {
    Surveyor surveyor = {.listing = listing, .error = error, .in_code = true};
    // Other formats have no types for symbols, so the object's reader tells the functions.
    surveyor.declares_functions = format != SYSTEM_ELF && !listing->is_stripped;
    surveyor.first_code = surveyor.last_code = surveyor.unused_label = NOWHERE;
    surveyor.outline = calloc(listing->statements.count + 1, sizeof(ListingOutline));
    bool done = (surveyor.outline || FAIL_OUT_OF_MEMORY(error)) &&
                (is_complete(&surveyor) || (find_uses(&surveyor) && survey(&surveyor)));
    key_table_free(&surveyor.labels);
    free(surveyor.uses);
    if (done)
        return surveyor.outline;
    free(surveyor.outline);
    return NULL;
}
