// Decides one claim of a rule with Z3.
#include "solver/rules/z3_rule.h"

#include "solver/rules/z3_premises.h"
#include "solver/smt/z3_context.h"
#include "support/array.h"
#include "support/threads/thread.h"

#include <string.h>

enum { LABEL_SECONDS = 5 };

typedef struct {
    Z3_context z3;
    Z3_tactic tactic;
    Z3_ast_vector assertions; // keeps the script's terms alive
    ARRAY(Z3_ast) assumed;
    ARRAY(Z3_ast) shown; // the term of each RuleConstant, and perhaps more
    Budget *budget;
    Z3_model model; // of the last satisfiable check
    Error *error;
} RuleSession;

static Z3_tactic named_tactic(Z3_context z3, const char *name) {
    Z3_tactic tactic = Z3_mk_tactic(z3, name);
    Z3_tactic_inc_ref(z3, tactic);
    return tactic;
}

// Retains a tactic, and releases the one or two that it was made of.
static Z3_tactic made_of(Z3_context z3, Z3_tactic tactic, Z3_tactic first, Z3_tactic second) {
    Z3_tactic_inc_ref(z3, tactic);
    Z3_tactic_dec_ref(z3, first);
    if (second)
        Z3_tactic_dec_ref(z3, second);
    return tactic;
}

static Z3_tactic sequence(Z3_context z3, const char *const *names) {
    Z3_tactic first = named_tactic(z3, names[0]);
    if (!names[1])
        return first;
    Z3_tactic rest = sequence(z3, names + 1);
    return made_of(z3, Z3_tactic_and_then(z3, first, rest), first, rest);
}

// Quantifiers over lanes and immediates are written out, which usually leaves a problem for SAT.
static Z3_tactic make_tactic(Z3_context z3) {
    Z3_params params = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, params);
    Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "max_bits"), 8);
    Z3_tactic expand =
        sequence(z3, (const char *[]){"simplify", "elim-small-bv", "simplify", NULL});
    expand = made_of(z3, Z3_tactic_using_params(z3, expand, params), expand, NULL);
    Z3_params_dec_ref(z3, params);

    Z3_tactic sat = sequence(z3, (const char *[]){"propagate-values", "solve-eqs", "simplify",
                                                  "bit-blast", "aig", "sat", NULL});
    Z3_tactic general = named_tactic(z3, "default");
    Z3_probe only_bits = Z3_mk_probe(z3, "is-qfbv");
    Z3_probe_inc_ref(z3, only_bits);
    Z3_tactic solve = made_of(z3, Z3_tactic_cond(z3, only_bits, sat, general), sat, general);
    Z3_probe_dec_ref(z3, only_bits);
    return made_of(z3, Z3_tactic_and_then(z3, expand, solve), expand, solve);
}

static bool assume(RuleSession *session, Z3_ast fact) {
    return ARRAY_PUSH(&session->assumed, fact) || FAIL_OUT_OF_MEMORY(session->error);
}

static bool check(RuleSession *session, bool *satisfiable) {
    Z3_context z3 = session->z3;
    Z3_solver solver = Z3_mk_solver_from_tactic(z3, session->tactic);
    if (!solver)
        return FAIL_OUT_OF_MEMORY(session->error);
    Z3_solver_inc_ref(z3, solver);
    for (size_t i = 0; i < session->assumed.count; i++)
        Z3_solver_assert(z3, solver, session->assumed.items[i]);
    bool ok = z3_check(z3, solver, session->budget, satisfiable, session->error);
    if (ok && *satisfiable) {
        if (session->model)
            Z3_model_dec_ref(z3, session->model);
        session->model = Z3_solver_get_model(z3, solver);
        Z3_model_inc_ref(z3, session->model);
    }
    Z3_solver_dec_ref(z3, solver);
    return ok;
}

// The body of a universal claim, on fresh constants. NULL if memory runs out.
static Z3_ast instance(RuleSession *session, Z3_ast claim) {
    Z3_context z3 = session->z3;
    unsigned count = Z3_get_quantifier_num_bound(z3, claim);
    Z3_ast *constants = calloc(count, sizeof(Z3_ast));
    bool ok = constants != NULL;
    for (unsigned i = 0; ok && i < count; i++) {
        constants[count - 1 - i] =
            Z3_mk_fresh_const(z3, "any", Z3_get_quantifier_bound_sort(z3, claim, i));
        ok = ARRAY_PUSH(&session->shown, constants[count - 1 - i]);
    }
    Z3_ast body =
        ok ? Z3_substitute_vars(z3, Z3_get_quantifier_body(z3, claim), count, constants) : NULL;
    free(constants);
    return body;
}

// The premises of an implication are preconditions too, and can make a rule as vacuous.
static bool assume_premises(RuleSession *session, Z3_ast *claim) {
    Z3_context z3 = session->z3;
    while (*claim) {
        if (Z3_get_ast_kind(z3, *claim) == Z3_QUANTIFIER_AST &&
            Z3_is_quantifier_forall(z3, *claim)) {
            *claim = instance(session, *claim);
        } else if (z3_is_operation(z3, *claim, Z3_OP_IMPLIES) &&
                   Z3_get_app_num_args(z3, Z3_to_app(z3, *claim)) == 2) {
            if (!assume(session, z3_argument(z3, *claim, 0)))
                return false;
            *claim = z3_argument(z3, *claim, 1);
        } else if (z3_unwrapped(z3, *claim)) {
            *claim = z3_unwrapped(z3, *claim);
        } else {
            return true;
        }
    }
    return FAIL_OUT_OF_MEMORY(session->error);
}

// A conjunction is checked part by part, which makes each lane a small problem of its own. On a
// refutation the failing part stays assumed false.
static bool refute(RuleSession *session, Z3_ast claim, bool *refuted) {
    Z3_context z3 = session->z3;
    bool several = z3_is_operation(z3, claim, Z3_OP_AND);
    unsigned count = several ? Z3_get_app_num_args(z3, Z3_to_app(z3, claim)) : 1;
    *refuted = false;
    for (unsigned i = 0; i < count && !*refuted; i++) {
        if (!assume(session, Z3_mk_not(z3, several ? z3_argument(z3, claim, i) : claim)) ||
            !check(session, refuted))
            return false;
        session->assumed.count -= !*refuted;
    }
    return true;
}

// Lanes count up from 0xa0 in the first vector and from 0xb0 in the second, if 16 are enough.
static Z3_ast labels(Z3_context z3, Z3_ast vector, unsigned lane_bits, unsigned number) {
    unsigned lanes = Z3_get_bv_sort_size(z3, Z3_get_sort(z3, vector)) / lane_bits;
    unsigned first = 0xA0 + number * MAXIMUM(lanes, 16);
    Z3_sort sort = Z3_mk_bv_sort(z3, lane_bits);
    Z3_ast value = Z3_mk_unsigned_int(z3, first, sort);
    for (unsigned i = 1; i < lanes; i++)
        value = Z3_mk_concat(z3, Z3_mk_unsigned_int(z3, first + i, sort), value);
    return value;
}

// Any counterexample will do, so this keeps the last one found if a check fails or takes long.
static bool label_vectors(RuleSession *session, const Z3_ast *terms, const RuleConstant *constants,
                          size_t count) {
    Z3_context z3 = session->z3;
    if (budget_seconds_left(session->budget) > LABEL_SECONDS)
        *session->budget = budget_of_seconds(session->budget->clock, LABEL_SECONDS);
    unsigned number = 0;
    for (size_t i = 0; i < count; i++) {
        if (!constants[i].label_bits)
            continue;
        bool satisfiable = false;
        Z3_ast value = labels(z3, terms[i], constants[i].label_bits, number++);
        if (!assume(session, Z3_mk_eq(z3, terms[i], value)) || !check(session, &satisfiable))
            return session->error->kind != ERROR_SYSTEM;
        session->assumed.count -= !satisfiable;
    }
    return true;
}

static bool read_value(RuleSession *session, Z3_ast term, RuleConstant *constant) {
    Z3_context z3 = session->z3;
    Z3_ast value = term;
    Z3_model_eval(z3, session->model, term, true, &value);
    Z3_sort sort = Z3_get_sort(z3, value);
    constant->is_bits = Z3_get_sort_kind(z3, sort) == Z3_BV_SORT && Z3_is_numeral_ast(z3, value);
    if (constant->is_bits) {
        unsigned width = Z3_get_bv_sort_size(z3, sort);
        const char *digits = Z3_get_numeral_binary_string(z3, value);
        constant->value = calloc(width + 1, 1);
        if (constant->value) {
            memset(constant->value, '0', width);
            memcpy(constant->value + width - strlen(digits), digits, strlen(digits));
        }
    } else {
        bool plain = Z3_is_numeral_ast(z3, value) || Z3_get_bool_value(z3, value) != Z3_L_UNDEF;
        if (!plain) // it could be any size as text
            return true;
        constant->value = strdup(Z3_ast_to_string(z3, value));
    }
    return constant->value || FAIL_OUT_OF_MEMORY(session->error);
}

static bool read_counterexample(RuleSession *session, RuleConstant *constants, size_t count) {
    count = MINIMUM(count, session->shown.count);
    if (!label_vectors(session, session->shown.items, constants, count))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!read_value(session, session->shown.items[i], &constants[i]))
            return false;
    return true;
}

static void interrupt_context(void *z3) {
    Z3_interrupt(z3);
}

static bool simplify(RuleSession *session, Z3_ast *term) {
    Watchdog watchdog = {.interrupt = interrupt_context, .context = session->z3};
    if (!watchdog_start(&watchdog, session->budget, session->error))
        return false;
    *term = Z3_simplify(session->z3, *term);
    watchdog_stop(&watchdog);
    bool ok = z3_succeeded(session->z3, ERROR_UNSUPPORTED, session->error);
    return (budget_look(session->budget) || FAIL(session->error, ERROR_TIMEOUT, "time ran out")) &&
           ok;
}

// Assumes the preconditions, and gives the claim with its functions applied.
static bool take_apart(RuleSession *session, Z3_ast_vector assertions, unsigned named_count,
                       Z3_ast *claim) {
    Z3_context z3 = session->z3;
    unsigned count = Z3_ast_vector_size(z3, assertions), last = count - named_count - 1;
    for (unsigned i = 0; i < count; i++) {
        Z3_ast fact = Z3_ast_vector_get(z3, assertions, i);
        if (i >= last && !z3_is_operation(z3, fact, i == last ? Z3_OP_NOT : Z3_OP_EQ))
            return FAIL(session->error, ERROR_INPUT, "a rule may not redefine `not` or `=`");
        if (i == last)
            *claim = z3_argument(z3, fact, 0);
        else if (!(i < last ? ARRAY_PUSH(&session->assumed, fact)
                            : ARRAY_PUSH(&session->shown, z3_argument(z3, fact, 0))))
            return FAIL_OUT_OF_MEMORY(session->error);
    }
    return assume_premises(session, claim);
}

static bool read_script(RuleSession *session, const char *script, unsigned named_count,
                        Z3_ast *claim) {
    Z3_context z3 = session->z3;
    Z3_ast_vector assertions = Z3_parse_smtlib2_string(z3, script, 0, NULL, NULL, 0, NULL, NULL);
    if (!z3_succeeded(z3, ERROR_INPUT, session->error))
        return false;
    Z3_ast_vector_inc_ref(z3, assertions);
    session->assertions = assertions;
    return take_apart(session, assertions, named_count, claim);
}

typedef struct {
    bool any_idle, any_engaged;
} PartSurvey;

// Whether the parts of a conjunction ever demand anything.
static bool survey_parts(RuleSession *session, Z3_ast claim, PartSurvey *survey) {
    Z3_context z3 = session->z3;
    bool several = z3_is_operation(z3, claim, Z3_OP_AND);
    unsigned count = several ? Z3_get_app_num_args(z3, Z3_to_app(z3, claim)) : 1;
    for (unsigned i = 0; i < count; i++) {
        Z3_ast premises = z3_premises(z3, several ? z3_argument(z3, claim, i) : claim);
        bool engaged = true;
        if (!premises)
            return FAIL_OUT_OF_MEMORY(session->error);
        if (Z3_get_bool_value(z3, premises) != Z3_L_TRUE) {
            if (!assume(session, premises) || !check(session, &engaged))
                return false;
            session->assumed.count--;
        }
        *(engaged ? &survey->any_engaged : &survey->any_idle) = true;
    }
    return true;
}

static bool decide(RuleSession *session, const char *script, RuleConstant *constants, size_t count,
                   RuleVerdict *verdict) {
    unsigned named_count = 0;
    while (named_count < count && !constants[named_count].is_bound)
        named_count++;
    Z3_ast claim = NULL;
    bool possible, refuted;
    *verdict = RULE_VACUOUS;
    if (!read_script(session, script, named_count, &claim))
        return false;
    Z3_ast simplified = claim;
    if (!simplify(session, &simplified) || !check(session, &possible))
        return false;
    if (!possible)
        return true;
    if (!refute(session, simplified, &refuted))
        return false;
    *verdict = RULE_REFUTED;
    if (refuted)
        return read_counterexample(session, constants, count);
    PartSurvey survey = {0};
    if (!survey_parts(session, claim, &survey))
        return false;
    *verdict = !survey.any_idle     ? RULE_PROVED
               : survey.any_engaged ? RULE_PARTLY_VACUOUS
                                    : RULE_VACUOUS;
    return true;
}

// Z3 4.8.12 splits the body of each function with parameters into a case for every way through its
// ite terms, which never ends for a permute. It does not look inside a lambda. No rule can spell
// this parameter's name.
const char z3_body_opening[] = "(select (lambda ((|,| Bool)) ", z3_body_closing[] = ") true)";

bool z3_decide_rule(const char *script, RuleConstant *constants, size_t constant_count,
                    Budget *budget, RuleVerdict *verdict, Error *error) {
    Z3_context z3 = z3_open(error);
    if (!z3)
        return false;
    RuleSession session = {.z3 = z3, .tactic = make_tactic(z3), .budget = budget, .error = error};
    bool ok = decide(&session, script, constants, constant_count, verdict);
    if (session.model)
        Z3_model_dec_ref(z3, session.model);
    if (session.assertions)
        Z3_ast_vector_dec_ref(z3, session.assertions);
    Z3_tactic_dec_ref(z3, session.tactic);
    Z3_del_context(z3);
    free(session.assumed.items);
    free(session.shown.items);
    return ok;
}
