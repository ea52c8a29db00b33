// Joins a rule's claims with the prelude, has Z3 decide them, and spells out counterexamples.
#include "jobs/rule.h"

#include "formats/text/mask/mask_text.h"
#include "solver/rules/prelude.h"
#include "solver/rules/z3_rule.h"
#include "support/file.h"
#include "support/text.h"

#include <string.h>

// Otherwise a rule could be proved about its own idea of an instruction.
static bool check_name(const Rule *rule, const RuleCommand *command, Error *error) {
    Buffer name = {0}, definition = {0};
    bool ok = (buffer_append(&name, command->name.start, (size_t)command->name.length) ||
               FAIL_OUT_OF_MEMORY(error)) &&
              (strchr(name.data, ' ') || prelude_for_text(name.data, &definition, error));
    if (ok && definition.size > 0)
        ok = FAIL(error, ERROR_INPUT, "%s:%u: vshuf defines %s itself; remove this or rename it",
                  rule->name, command->line, name.data);
    buffer_free(&name);
    buffer_free(&definition);
    return ok;
}

bool rule_load(const char *path, Rule *rule, Error *error) {
    *rule = (Rule){.name = file_display_name(path)};
    Buffer text = {0};
    bool ok = file_read_text(path, RULE_SIZE_LIMIT, &text, error) &&
              rule_file_parse(text.data, rule->name, &rule->file, error);
    buffer_free(&text);
    for (size_t i = 0; ok && i < rule->file.commands.count; i++)
        ok = rule->file.commands.items[i].name.length == 0 ||
             check_name(rule, &rule->file.commands.items[i], error);
    return ok;
}

void rule_free(Rule *rule) {
    rule_file_free(&rule->file);
}

bool rule_prelude(const Rule *rule, Buffer *prelude, Error *error) {
    Buffer uses = {0};
    bool ok = rule || prelude_list(NULL, false, &uses, error);
    for (size_t i = 0; ok && rule && i < rule->file.commands.count; i++) {
        Excerpt text = rule->file.commands.items[i].text;
        ok = buffer_append(&uses, text.start, (size_t)text.length) || FAIL_OUT_OF_MEMORY(error);
    }
    ok = ok && prelude_for_text(uses.data, prelude, error);
    buffer_free(&uses);
    return ok;
}

// How a constant's sort, as the file spells it, asks for its value to be shown.
typedef struct {
    Excerpt name;
    bool is_mask;
    unsigned lane_bits; // 0 for one number
} ShownConstant;

typedef struct {
    ARRAY(ShownConstant) shown;
    ARRAY(RuleConstant) values;
} Constants;

static bool add_constant(Constants *constants, Excerpt name, Excerpt sort, bool is_free,
                         bool is_bound) {
    char text[TYPE_TEXT_SIZE];
    snprintf(text, sizeof text, "%.*s", sort.length, sort.start);
    VectorType type;
    Error not_a_vector;
    unsigned bits = text[0] == 'v' && type_parse(text, &type, &not_a_vector) ? type.lane_bits : 0;
    bool is_mask = starts_with(text, "Mask.");
    return ARRAY_PUSH(&constants->shown, (ShownConstant){name, is_mask, is_mask ? 8 : bits}) &&
           ARRAY_PUSH(&constants->values,
                      (RuleConstant){.label_bits = is_free ? bits : 0, .is_bound = is_bound});
}

// In the file's order.
static bool list_constants(const RuleFile *file, const RuleClaim *claim, Constants *constants) {
    ARRAY(size_t) backwards = {0};
    bool ok = true;
    for (size_t at = claim->top; ok && at; at = file->commands.items[at - 1].below)
        ok = ARRAY_PUSH(&backwards, at - 1);
    for (size_t i = backwards.count; ok && i-- > 0;) {
        const RuleCommand *command = &file->commands.items[backwards.items[i]];
        ok = !command->sort.length ||
             add_constant(constants, command->name, command->sort, command->declared, false);
    }
    free(backwards.items);
    Excerpt name, sort;
    for (const char *bindings = claim->bindings;
         ok && script_next_binding(&bindings, &name, &sort);)
        ok = add_constant(constants, name, sort, true, true);
    return ok;
}

// The prelude shares the first line, so that Z3's line numbers are the file's.
static bool write_script(const Rule *rule, const RuleClaim *claim, const Constants *constants,
                         Buffer *script, Error *error) {
    Buffer text = {0};
    bool ok = rule_claim_text(&rule->file, claim, &text);
    for (size_t i = 0; ok && i < constants->shown.count && !constants->values.items[i].is_bound;
         i++) {
        Excerpt name = constants->shown.items[i].name;
        ok = buffer_print(&text, "(assert (= %.*s %.*s))", name.length, name.start, name.length,
                          name.start);
    }
    ok = ok ? prelude_for_text(text.data, script, error) : FAIL_OUT_OF_MEMORY(error);
    for (size_t i = 0; ok && i < script->size; i++)
        if (script->data[i] == '\n')
            script->data[i] = ' ';
    ok = ok && ((buffer_append(script, text.data, text.size) &&
                 script_wrap_bodies(script, z3_body_opening, z3_body_closing)) ||
                FAIL_OUT_OF_MEMORY(error));
    buffer_free(&text);
    return ok;
}

// Z3 expands calls as it parses, and then heeds neither a timeout nor an interrupt.
static bool check_size(const Rule *rule, const RuleClaim *claim, const char *script, Error *error) {
    double size;
    if (!script_expanded_size(script, &size))
        return FAIL_OUT_OF_MEMORY(error);
    return size <= RULE_EXPANDED_LIMIT || FAIL(error, ERROR_LIMIT,
                                               "%s:%u: the definitions expand to over %d tokens; "
                                               "name repeated calls with let or a constant",
                                               rule->name, claim->line, RULE_EXPANDED_LIMIT);
}

static uint64_t number_of(const char *digits, size_t count) {
    uint64_t number = 0;
    for (size_t i = 0; i < count; i++)
        number = number << 1 | (digits[i] == '1');
    return number;
}

static bool print_lane(Buffer *text, const ShownConstant *shown, unsigned long long lane) {
    if (!shown->is_mask)
        return buffer_print(text, "%llx", lane);
    return lane >= 0xFE ? buffer_print(text, lane == 0xFF ? "u" : "z")
                        : buffer_print(text, "%llu", lane);
}

static bool print_value(Buffer *text, const ShownConstant *shown, const RuleConstant *constant) {
    const char *digits = constant->value;
    size_t width = strlen(digits), step = shown->lane_bits;
    if (!constant->is_bits || width % 4 != 0)
        return buffer_print(text, "%s%s", constant->is_bits ? "#b" : "", digits);
    bool ok = true;
    if (step == 0 || width % step != 0) {
        ok = buffer_print(text, "#x");
        for (size_t i = 0; ok && i < width; i += 4)
            ok = buffer_print(text, "%x", (unsigned)number_of(digits + i, 4));
        return ok;
    }
    for (size_t end = width; ok && end > 0; end -= step)
        ok = (end == width || buffer_print(text, shown->is_mask ? "," : " ")) &&
             print_lane(text, shown, number_of(digits + end - step, step));
    return ok;
}

static bool write_counterexample(const Constants *constants, ClaimResult *result) {
    for (size_t i = 0; i < constants->shown.count; i++) {
        const ShownConstant *shown = &constants->shown.items[i];
        if (!constants->values.items[i].value)
            continue;
        Buffer text = {0};
        char *name = strndup(shown->name.start, (size_t)shown->name.length);
        if (!name || !print_value(&text, shown, &constants->values.items[i]) ||
            !ARRAY_PUSH(&result->counterexample, (RuleValue){name, text.data})) {
            free(name);
            buffer_free(&text);
            return false;
        }
    }
    return true;
}

// For an unknown name, the names that share its stem are the likely way out.
static void suggest_names(const char *complaint, Buffer *hint) {
    char stem[32];
    Buffer names = {0};
    Error ignored;
    complaint = strstr(complaint, "unknown ");
    if (!complaint)
        return;
    if (sscanf(complaint, "unknown %*s %*[']%31[^.' ]", stem) != 1 &&
        sscanf(complaint, "unknown %*s %31[^. \"]", stem) != 1)
        return;
    if (prelude_list(stem, true, &names, &ignored) && names.size > 0)
        buffer_print(hint, "; vshuf defines:\n%.*s", (int)names.size - 1, names.data);
    else
        buffer_print(hint, "; `vshuf-verify rule --list` shows what vshuf defines");
    buffer_free(&names);
}

// Z3 says: (error "line 3 column 9: unknown constant x")
static void explain_bad_script(const Rule *rule, const RuleClaim *claim, Error *error) {
    Error said = *error;
    char *place = strstr(said.message, "line "), *complaint = place ? strstr(place, ": ") : NULL;
    if (!complaint) {
        error_locate(error, "%s:%u", rule->name, claim->line);
        return;
    }
    complaint += 2;
    size_t length = strcspn(complaint, "\"\n");
    complaint[length - (length > 0 && complaint[length - 1] == ' ')] = '\0';
    Buffer hint = {0};
    suggest_names(complaint, &hint);
    error_set(error, ERROR_INPUT, "%s:%lu: %s%s", rule->name,
              strtoul(place + strlen("line "), NULL, 10), complaint, hint.data ? hint.data : "");
    buffer_free(&hint);
}

static bool decide(const char *script, Constants *constants, double timeout, ClaimResult *result,
                   Error *error) {
    RuleVerdict verdict;
    Budget budget = budget_of_seconds(CLOCK_THREAD_CPUTIME_ID, timeout);
    if (!z3_decide_rule(script, constants->values.items, constants->values.count, &budget, &verdict,
                        error)) {
        result->verdict = error->kind == ERROR_TIMEOUT ? CLAIM_TIMEOUT : CLAIM_UNSUPPORTED;
        result->reason = *error;
        return error->kind == ERROR_TIMEOUT || error->kind == ERROR_UNSUPPORTED;
    }
    if (verdict == RULE_VACUOUS) {
        result->verdict = CLAIM_VACUOUS;
        error_set(&result->reason, ERROR_INPUT, "the preconditions can never hold together");
        return true;
    }
    if (verdict == RULE_PARTLY_VACUOUS)
        error_set(&result->reason, ERROR_INPUT, "but the premises of one part can never hold");
    result->verdict = verdict == RULE_REFUTED ? CLAIM_REFUTED : CLAIM_PROVED;
    return write_counterexample(constants, result) || FAIL_OUT_OF_MEMORY(error);
}

bool rule_check(const Rule *rule, const RuleClaim *claim, double timeout, ClaimResult *result,
                Error *error) {
    *result = (ClaimResult){.verdict = CLAIM_UNSUPPORTED};
    Constants constants = {0};
    Buffer script = {0};
    bool ok = (list_constants(&rule->file, claim, &constants) || FAIL_OUT_OF_MEMORY(error)) &&
              write_script(rule, claim, &constants, &script, error) &&
              check_size(rule, claim, script.data, error) &&
              decide(script.data, &constants, timeout, result, error);
    if (!ok && error->kind == ERROR_INPUT)
        explain_bad_script(rule, claim, error);
    for (size_t i = 0; i < constants.values.count; i++)
        free(constants.values.items[i].value);
    free(constants.values.items);
    free(constants.shown.items);
    buffer_free(&script);
    return ok;
}

void claim_result_free(ClaimResult *result) {
    for (size_t i = 0; i < result->counterexample.count; i++) {
        free(result->counterexample.items[i].name);
        free(result->counterexample.items[i].text);
    }
    free(result->counterexample.items);
}
