// Compares failures by their symptom, their kinds of operation, and their code's instructions.
#include "jobs/sweep/cause.h"

#include <stdio.h>
#include <string.h>

enum { MOST_FORMS = 32, FAMILIAR_AFTER = 4 };

static const json_t *list_at(const json_t *object, const char *key) {
    return json_object_get(object, key);
}

static bool has_item(const json_t *list, const json_t *item) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), item))
            return true;
    return false;
}

// How many of a's `key` are among b's. Neither repeats one.
static size_t shared(const json_t *a, const json_t *b, const char *key) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(list_at(a, key)); i++)
        count += has_item(list_at(b, key), json_array_get(list_at(a, key), i));
    return count;
}

static bool within(const json_t *a, const json_t *b, const char *key) {
    return shared(a, b, key) == json_array_size(list_at(a, key));
}

static bool nested(const json_t *a, const json_t *b, const char *key) {
    return within(a, b, key) || within(b, a, key);
}

static bool alike(const json_t *a, const json_t *b, const char *key) {
    return within(a, b, key) && within(b, a, key);
}

// Signs and widths are left out, as one matcher's bug usually shows with either.
static json_t *operations_of(const SweepCase *sweep_case) {
    CaseExpression expression;
    case_expression(sweep_case, &expression);
    json_t *families = json_array();
    for (unsigned i = 0; i < expression.count; i++) {
        json_t *family = json_string(node_traits(expression.node[i].kind)->family);
        if (family && !has_item(families, family))
            json_array_append(families, family);
        json_decref(family);
    }
    return families;
}

json_t *cause_new(const SweepCase *original, const SweepCase *failing, const Judgement *judgement) {
    char idiom[96];
    snprintf(idiom, sizeof idiom, "%s%s%s", original->idiom[0] ? original->idiom[0] : "shuffle",
             original->idiom[1] ? ", " : "", original->idiom[1] ? original->idiom[1] : "");
    Buffer words = {0};
    json_t *cause = NULL;
    if (case_describe(failing, &words))
        cause = json_pack("{si sO s{si} s[{ss so so}]}", "count", 1, "symptom", judgement->symptom,
                          "idioms", idiom, 1, "forms", "reduced", words.data, "operations",
                          operations_of(failing), "instructions",
                          judgement->instructions ? json_incref(judgement->instructions)
                                                  : json_array());
    buffer_free(&words);
    return cause;
}

bool cause_is_well_formed(const json_t *cause) {
    return json_integer_value(json_object_get(cause, "count")) > 0 &&
           cause_count(cause) <= INT64_MAX >> 16 &&
           json_is_string(json_object_get(cause, "symptom")) &&
           json_is_object(json_object_get(cause, "idioms")) &&
           json_array_size(list_at(cause, "forms")) > 0;
}

uint64_t cause_count(const json_t *cause) {
    return json_integer_value(json_object_get(cause, "count"));
}

const char *cause_form(const json_t *cause, size_t index) {
    return json_string_value(
        json_object_get(json_array_get(list_at(cause, "forms"), index), "reduced"));
}

static bool is_wrong_run(const json_t *cause) {
    const char *symptom = json_string_value(json_object_get(cause, "symptom"));
    return strcmp(symptom, SYMPTOM_WRONG_VALUE) == 0 || strcmp(symptom, SYMPTOM_BAD_RUN) == 0;
}

// Otherwise the message says it all, as for an instruction beyond the level.
static bool depends_on_form(const json_t *cause, SweepOutcome outcome) {
    return outcome == OUTCOME_CRASHED || outcome == OUTCOME_HUNG || is_wrong_run(cause);
}

// A bug in a matcher shows in the same operations at any width and level. One in an instruction's
// use shows in that instruction, whatever led to it.
static bool forms_match(const json_t *a, const json_t *b, SweepOutcome outcome) {
    if (outcome != OUTCOME_REFUTED)
        return alike(a, b, "operations") ||
               (nested(a, b, "operations") && shared(a, b, "operations") > 0);
    return alike(a, b, "instructions") ||
           (nested(a, b, "instructions") && shared(a, b, "instructions") > 0) ||
           (alike(a, b, "operations") && shared(a, b, "operations") > 0);
}

static bool form_explains(const json_t *form, const json_t *unreduced, SweepOutcome outcome) {
    return within(form, unreduced, outcome == OUTCOME_REFUTED ? "instructions" : "operations");
}

typedef bool FormRelation(const json_t *a, const json_t *b, SweepOutcome outcome);

static bool any_forms(const json_t *a, const json_t *b, SweepOutcome outcome,
                      FormRelation *relation) {
    if (!json_equal(json_object_get(a, "symptom"), json_object_get(b, "symptom")))
        return false;
    bool found = !depends_on_form(a, outcome);
    for (size_t i = 0; i < json_array_size(list_at(a, "forms")); i++)
        for (size_t j = 0; !found && j < json_array_size(list_at(b, "forms")); j++)
            found = relation(json_array_get(list_at(a, "forms"), i),
                             json_array_get(list_at(b, "forms"), j), outcome);
    return found;
}

bool causes_match(const json_t *known, const json_t *other, SweepOutcome outcome) {
    return any_forms(known, other, outcome, forms_match);
}

bool cause_explains(const json_t *known, const json_t *unreduced, SweepOutcome outcome) {
    return any_forms(known, unreduced, outcome, form_explains);
}

bool cause_is_familiar(const json_t *known, const json_t *unreduced, SweepOutcome outcome) {
    const char *idiom =
        json_object_iter_key(json_object_iter(json_object_get(unreduced, "idioms")));
    json_int_t seen = json_integer_value(json_object_get(list_at(known, "idioms"), idiom));
    return !depends_on_form(known, outcome) ||
           seen >= (outcome == OUTCOME_HUNG ? 1 : FAMILIAR_AFTER);
}

static bool increase(json_t *object, const char *key, const json_t *amount) {
    uint64_t sum = (uint64_t)json_integer_value(json_object_get(object, key)) +
                   (amount ? (uint64_t)json_integer_value(amount) : 1);
    return json_object_set_new(object, key, json_integer((json_int_t)sum)) == 0;
}

bool cause_count_another(json_t *known) {
    return increase(known, "count", NULL);
}

bool cause_absorb(json_t *known, const json_t *other) {
    bool ok = increase(known, "count", json_object_get(other, "count"));
    const char *idiom = NULL;
    json_t *seen = NULL, *forms = json_object_get(known, "forms");
    json_object_foreach(json_object_get(other, "idioms"), idiom, seen) {
        ok &= increase(json_object_get(known, "idioms"), idiom, seen);
    }
    for (size_t i = 0; i < json_array_size(list_at(other, "forms")); i++) {
        json_t *form = json_array_get(list_at(other, "forms"), i);
        bool is_new = json_array_size(forms) < MOST_FORMS;
        for (size_t j = 0; is_new && j < json_array_size(forms); j++)
            is_new = !alike(form, json_array_get(forms, j), "operations") ||
                     !alike(form, json_array_get(forms, j), "instructions");
        ok &= !is_new || json_array_append(forms, form) == 0;
    }
    return ok;
}
