// Hands clauses to Z3's SAT solver.
#include "solver/smt/cnf.h"

#include "solver/smt/z3_context.h"

typedef struct {
    Z3_context context;
    Z3_solver solver;
    Z3_ast *atom; // variable v at 2 * v, and its negation next
    Z3_ast *clause;
} CnfSession;

static bool assert_clauses(CnfSession *session, const Cnf *cnf, Budget *budget, Error *error) {
    Z3_context context = session->context;
    Z3_sort boolean = Z3_mk_bool_sort(context);
    for (size_t variable = 0; variable < (size_t)cnf->variable_count; variable++) {
        Z3_ast atom = Z3_mk_const(context, Z3_mk_int_symbol(context, (int)variable), boolean);
        if (!z3_succeeded(context, ERROR_INTERNAL, error))
            return false;
        session->atom[2 * variable] = atom;
        session->atom[2 * variable + 1] = Z3_mk_not(context, atom);
    }
    unsigned size = 0;
    for (size_t i = 0; i < cnf->literals.count; i++) {
        Literal literal = cnf->literals.items[i];
        if (!budget_spend(budget, 1))
            return FAIL(error, ERROR_TIMEOUT, "time ran out");
        if (literal) {
            session->clause[size++] = session->atom[2 * abs(literal) + (literal < 0)];
            continue;
        }
        Z3_ast clause = size ? Z3_mk_or(context, size, session->clause) : Z3_mk_false(context);
        if (!z3_succeeded(context, ERROR_INTERNAL, error))
            return false;
        Z3_solver_assert(context, session->solver, clause);
        size = 0;
    }
    return z3_succeeded(context, ERROR_INTERNAL, error);
}

static bool read_model(CnfSession *session, const Cnf *cnf, bool **values, Error *error) {
    Z3_context context = session->context;
    Z3_model model = Z3_solver_get_model(context, session->solver);
    if (!z3_succeeded(context, ERROR_INTERNAL, error))
        return false;
    Z3_model_inc_ref(context, model);
    *values = calloc((size_t)cnf->variable_count + ALWAYS + 1, sizeof **values);
    for (size_t variable = ALWAYS; *values && variable < (size_t)cnf->variable_count; variable++) {
        Z3_func_decl name =
            Z3_get_app_decl(context, Z3_to_app(context, session->atom[2 * variable]));
        Z3_ast value = Z3_model_get_const_interp(context, model, name);
        (*values)[variable] =
            variable == ALWAYS || (value && Z3_get_bool_value(context, value) == Z3_L_TRUE);
    }
    Z3_model_dec_ref(context, model);
    return *values || FAIL_OUT_OF_MEMORY(error);
}

static size_t longest_clause(const Cnf *cnf) {
    size_t longest = 1;
    for (size_t i = 0, size = 0; i < cnf->literals.count; i++) {
        size = cnf->literals.items[i] ? size + 1 : 0;
        longest = MAXIMUM(longest, size);
    }
    return longest;
}

// The bare SAT solver, guessing false first, as nearly every one-hot variable is.
static bool make_solver(CnfSession *session, Error *error) {
    Z3_context context = session->context;
    Z3_tactic tactic = Z3_mk_tactic(context, "sat");
    if (!z3_succeeded(context, ERROR_INTERNAL, error))
        return false;
    Z3_tactic_inc_ref(context, tactic);
    session->solver = Z3_mk_solver_from_tactic(context, tactic);
    bool ok = z3_succeeded(context, ERROR_INTERNAL, error);
    if (ok) {
        Z3_solver_inc_ref(context, session->solver);
        Z3_params params = Z3_mk_params(context);
        Z3_params_inc_ref(context, params);
        Z3_params_set_symbol(context, params, Z3_mk_string_symbol(context, "phase"),
                             Z3_mk_string_symbol(context, "always_false"));
        Z3_solver_set_params(context, session->solver, params);
        Z3_params_dec_ref(context, params);
    }
    Z3_tactic_dec_ref(context, tactic);
    return ok;
}

static bool run(CnfSession *session, const Cnf *cnf, Budget *budget, bool **model, Error *error) {
    Z3_context context = session->context;
    if (!make_solver(session, error))
        return false;
    bool satisfiable = false;
    bool ok = assert_clauses(session, cnf, budget, error) &&
              z3_check(context, session->solver, budget, &satisfiable, error) &&
              (!satisfiable || read_model(session, cnf, model, error));
    Z3_solver_dec_ref(context, session->solver);
    return ok;
}

bool cnf_solve(const Cnf *cnf, Budget *budget, bool **model, Error *error) {
    *model = NULL;
    CnfSession session = {.context = z3_open(error),
                          .atom = calloc(2 * (size_t)cnf->variable_count + 1, sizeof(Z3_ast)),
                          .clause = calloc(longest_clause(cnf), sizeof(Z3_ast))};
    bool ok = session.context && ((session.atom && session.clause) || FAIL_OUT_OF_MEMORY(error)) &&
              run(&session, cnf, budget, model, error);
    if (session.context)
        Z3_del_context(session.context);
    free(session.atom);
    free(session.clause);
    return ok;
}
