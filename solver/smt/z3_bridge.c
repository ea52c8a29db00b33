// Asks Z3 whether a condition over terms can hold, and reads the model.
#include "solver/smt/z3_bridge.h"

#include "semantics/term/rewrite.h"
#include "solver/smt/z3_context.h"

#include <inttypes.h>
#include <stdio.h>

// A context keeps every expression until it is deleted, so it is replaced after this many.
enum { CONTEXT_MAX_NODES = 200000 };
enum { NODES_BETWEEN_ROOM_CHECKS = 4096 };
// The simplifier runs without a time limit, so only on queries as small as this.
enum { SIMPLIFIER_MAX_NODES = 100 };
// With functions in a query, Z3 hears no interrupt until it has taken all of it in, at this pace.
enum { INTAKE_NODES_PER_SECOND = 10000, INTAKE_GRACE_SECONDS = 1 };
// Parts of Z3 recurse.
enum { Z3_MAX_DEPTH = 10000 };

struct Solver {
    Z3_context context; // made on first use
    Z3_tactic simplifier;
    Z3_solver checked; // NULL unless the last check was satisfiable
    Z3_model model;    // made on first use
    size_t nodes_made;

    TermMap position; // 1 + the index in `expressions`
    ARRAY(Z3_ast) expressions;
    bool has_functions, failed;
    double intake; // the nodes that there is time for
    Error failure; // the last of memory or Z3 since solver_is_sound
};

Solver *solver_new(Error *error) {
    Solver *solver = calloc(1, sizeof *solver);
    if (!solver)
        error_set(error, ERROR_SYSTEM, "out of memory");
    return solver;
}

static void forget_model(Solver *solver) {
    if (solver->model)
        Z3_model_dec_ref(solver->context, solver->model);
    if (solver->checked)
        Z3_solver_dec_ref(solver->context, solver->checked);
    solver->model = NULL;
    solver->checked = NULL;
}

static void close_context(Solver *solver) {
    forget_model(solver);
    if (solver->simplifier)
        Z3_tactic_dec_ref(solver->context, solver->simplifier);
    if (solver->context)
        Z3_del_context(solver->context);
    solver->simplifier = NULL;
    solver->context = NULL;
    solver->nodes_made = 0;
}

void solver_free(Solver *solver) {
    if (!solver)
        return;
    close_context(solver);
    term_map_free(&solver->position);
    free(solver->expressions.items);
    free(solver);
}

static Z3_ast expression_of(const Solver *solver, Term term) {
    uint32_t position = term_map_get(&solver->position, term);
    return position ? solver->expressions.items[position - 1] : NULL;
}

static Z3_ast make_number(Z3_context context, unsigned width, uint64_t value) {
    return Z3_mk_unsigned_int64(context, value, Z3_mk_bv_sort(context, width));
}

static Z3_ast make_application(Z3_context context, TermNode node, const Z3_ast argument[3]) {
    Z3_sort domain[3];
    unsigned count = 0;
    for (; count < 3 && argument[count]; count++)
        domain[count] = Z3_get_sort(context, argument[count]);
    char name[24];
    snprintf(name, sizeof name, "x%" PRIx64, node.value);
    Z3_func_decl function = Z3_mk_func_decl(context, Z3_mk_string_symbol(context, name), count,
                                            domain, Z3_mk_bv_sort(context, node.width));
    return function ? Z3_mk_app(context, function, count, argument) : NULL;
}

static Z3_ast make_expression(Z3_context context, TermNode node, const Z3_ast argument[3]) {
    static Z3_ast (*const binary[])(Z3_context, Z3_ast, Z3_ast) = {
        [TERM_CONCAT] = Z3_mk_concat, [TERM_AND] = Z3_mk_bvand, [TERM_OR] = Z3_mk_bvor,
        [TERM_XOR] = Z3_mk_bvxor,     [TERM_ADD] = Z3_mk_bvadd, [TERM_SUB] = Z3_mk_bvsub,
        [TERM_MUL] = Z3_mk_bvmul,     [TERM_SHL] = Z3_mk_bvshl, [TERM_LSHR] = Z3_mk_bvlshr,
        [TERM_ASHR] = Z3_mk_bvashr,   [TERM_EQ] = Z3_mk_eq,     [TERM_ULT] = Z3_mk_bvult,
        [TERM_SLT] = Z3_mk_bvslt};
    switch (node.kind) {
    case TERM_CONSTANT:
        return make_number(context, node.width, node.value);
    case TERM_VARIABLE:
    case TERM_APPLY:
        return make_application(context, node, argument);
    case TERM_EXTRACT:
        return Z3_mk_extract(context, (unsigned)node.value + node.width - 1, (unsigned)node.value,
                             argument[0]);
    case TERM_ITE:
        return Z3_mk_ite(context, Z3_mk_eq(context, argument[0], make_number(context, 1, 1)),
                         argument[1], argument[2]);
    case TERM_NOT:
        return Z3_mk_bvnot(context, argument[0]);
    default: {
        Z3_ast result = binary[node.kind](context, argument[0], argument[1]);
        if (node.kind < TERM_EQ || !result)
            return result;
        return Z3_mk_ite(context, result, make_number(context, 1, 1), make_number(context, 1, 0));
    }
    }
}

static bool is_too_large(const Solver *solver) {
    return solver->has_functions && (double)solver->expressions.count > solver->intake;
}

static void translate(void *context, Term term, TermNode node) {
    Solver *solver = context;
    if (solver->nodes_made % NODES_BETWEEN_ROOM_CHECKS == NODES_BETWEEN_ROOM_CHECKS - 1)
        solver->failed = solver->failed || !z3_has_room(&solver->failure);
    if (solver->failed || solver->position.failed || is_too_large(solver))
        return;
    Z3_ast argument[3];
    for (unsigned i = 0; i < 3; i++)
        argument[i] = expression_of(solver, node.argument[i]);
    Z3_ast expression = make_expression(solver->context, node, argument);
    solver->failed = !expression || !ARRAY_PUSH(&solver->expressions, expression);
    term_map_set(&solver->position, term, (uint32_t)solver->expressions.count);
    solver->has_functions |= node.kind == TERM_APPLY;
    solver->nodes_made++;
}

static bool open_context(Solver *solver, Error *error) {
    if (solver->nodes_made > CONTEXT_MAX_NODES)
        close_context(solver);
    if (solver->context)
        return true;
    if (!(solver->context = z3_open(error)))
        return false;
    if (!(solver->simplifier = Z3_mk_tactic(solver->context, "simplify")))
        return FAIL_OUT_OF_MEMORY(error);
    Z3_tactic_inc_ref(solver->context, solver->simplifier);
    return true;
}

static bool check_with(Solver *solver, Z3_solver check, Z3_ast formula, Budget *budget,
                       bool *satisfiable, Error *error) {
    Z3_context context = solver->context;
    if (!check)
        return FAIL_OUT_OF_MEMORY(error);
    Z3_solver_inc_ref(context, check);
    solver->checked = check;
    Z3_solver_assert(context, check, formula);
    bool decided = z3_succeeded(context, ERROR_INTERNAL, error) &&
                   z3_check(context, check, budget, satisfiable, error);
    if (!decided || !*satisfiable)
        forget_model(solver);
    return decided;
}

// Setting a solver up costs more than most queries do. The simplifier takes 0.04 ms and settles
// many; the finite-domain solver takes 1 ms, and the default one 6 ms.
static bool check(Solver *solver, const Terms *terms, Term condition, Budget *budget,
                  bool *satisfiable, Error *error) {
    if (!open_context(solver, error))
        return false;
    Z3_context context = solver->context;
    term_map_clear(&solver->position);
    solver->expressions.count = 0;
    solver->has_functions = solver->failed = false;
    solver->intake = (budget_seconds_left(budget) + INTAKE_GRACE_SECONDS) * INTAKE_NODES_PER_SECOND;
    term_visit(terms, condition, &solver->position, translate, solver);
    if (is_too_large(solver))
        return FAIL(error, ERROR_TIMEOUT, "time ran out");
    if (solver->failed || solver->position.failed)
        return z3_succeeded(context, ERROR_INTERNAL, error) && FAIL_OUT_OF_MEMORY(error);
    Z3_ast holds = Z3_mk_eq(context, expression_of(solver, condition), make_number(context, 1, 1));
    if (!holds)
        return FAIL_OUT_OF_MEMORY(error);

    Budget unlimited = budget_of_seconds(budget->clock, 0); // a timer would cost more than this
    if (solver->expressions.count <= SIMPLIFIER_MAX_NODES &&
        check_with(solver, Z3_mk_solver_from_tactic(context, solver->simplifier), holds, &unlimited,
                   satisfiable, error))
        return true;
    if (solver->expressions.count <= SIMPLIFIER_MAX_NODES && error->kind == ERROR_SYSTEM)
        return false;
    Z3_symbol logic = Z3_mk_string_symbol(context, solver->has_functions ? "QF_UFBV" : "QF_FD");
    return z3_has_room(error) && check_with(solver, Z3_mk_solver_for_logic(context, logic), holds,
                                            budget, satisfiable, error);
}

bool solver_check(Solver *solver, const Terms *terms, Term condition, Budget *budget,
                  bool *satisfiable, Error *error) {
    forget_model(solver);
    if (!terms_complete(terms, error))
        return false;
    if (!budget_look(budget))
        return FAIL(error, ERROR_TIMEOUT, "time ran out");
    if (term_node(terms, condition).depth > Z3_MAX_DEPTH)
        return FAIL(error, ERROR_UNSUPPORTED, "what is left to prove is too deeply nested for Z3");
    if (check(solver, terms, condition, budget, satisfiable, error))
        return true;
    close_context(solver); // an interrupted context misbehaves
    if (error->kind == ERROR_SYSTEM || error->kind == ERROR_INTERNAL)
        solver->failure = *error;
    return false;
}

bool solver_is_sound(Solver *solver, Error *error) {
    if (solver->failure.kind == ERROR_NONE)
        return true;
    *error = solver->failure;
    solver->failure.kind = ERROR_NONE;
    return false;
}

bool solver_value(Solver *solver, Term term, uint64_t *value) {
    Z3_ast expression = expression_of(solver, term), result;
    if (!expression || !solver->checked)
        return false;
    if (!solver->model && (solver->model = Z3_solver_get_model(solver->context, solver->checked)))
        Z3_model_inc_ref(solver->context, solver->model);
    return (solver->model &&
            Z3_model_eval(solver->context, solver->model, expression, true, &result) &&
            Z3_get_numeral_uint64(solver->context, result, value)) ||
           FAIL(&solver->failure, ERROR_SYSTEM, "Z3 gave no model: out of memory");
}
