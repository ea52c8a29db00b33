// What the files that call Z3 share: contexts that report errors, and checks within a budget.
#include "solver/smt/z3_context.h"

#include "support/array.h"

#include <string.h>

Z3_context z3_open(Error *error) {
    Z3_config config = Z3_mk_config();
    Z3_context context = config ? Z3_mk_context(config) : NULL;
    if (config)
        Z3_del_config(config);
    if (!context) {
        error_set(error, ERROR_SYSTEM, "Z3 could not start: out of memory");
        return NULL;
    }
    Z3_set_error_handler(context, NULL);
    return context;
}

bool z3_succeeded(Z3_context context, ErrorKind kind, Error *error) {
    Z3_error_code code = Z3_get_error_code(context);
    if (code == Z3_OK)
        return true;
    error_set(error, code == Z3_MEMOUT_FAIL ? ERROR_SYSTEM : kind, "Z3: %s",
              Z3_get_error_msg(context, code));
    Z3_set_error(context, Z3_OK);
    return false;
}

// Z3 would otherwise take over SIGINT for the length of each check.
static void configure(Z3_context context, Z3_solver solver, double seconds) {
    Z3_params params = Z3_mk_params(context);
    Z3_params_inc_ref(context, params);
    Z3_params_set_bool(context, params, Z3_mk_string_symbol(context, "ctrl_c"), false);
    if (seconds < INFINITY)
        Z3_params_set_uint(context, params, Z3_mk_string_symbol(context, "timeout"),
                           (unsigned)MINIMUM(seconds * 1000 + 1, 2e9));
    Z3_solver_set_params(context, solver, params);
    Z3_params_dec_ref(context, params);
}

bool z3_check(Z3_context context, Z3_solver solver, Budget *budget, bool *satisfiable,
              Error *error) {
    double seconds = budget_seconds_left(budget);
    if (seconds <= 0)
        return FAIL(error, ERROR_TIMEOUT, "time ran out");
    configure(context, solver, seconds);
    Z3_lbool answer = Z3_solver_check(context, solver);
    bool succeeded = z3_succeeded(context, ERROR_INTERNAL, error);
    if (succeeded && answer != Z3_L_UNDEF) {
        *satisfiable = answer == Z3_L_TRUE;
        return true;
    }
    const char *reason = succeeded ? Z3_solver_get_reason_unknown(context, solver) : "";
    if (budget_seconds_left(budget) <= 0 || strstr(reason, "timeout"))
        return FAIL(error, ERROR_TIMEOUT, "time ran out");
    return succeeded && FAIL(error, ERROR_UNSUPPORTED, "Z3 gave up: %s", reason);
}
