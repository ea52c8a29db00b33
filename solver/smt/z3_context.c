// What the files that call Z3 share: contexts that report errors, and checks within a budget.
#include "solver/smt/z3_context.h"

#include "support/threads/thread.h"

#include <string.h>
#include <sys/mman.h>

// A context takes about 20 MiB, and a new thread's heap reserves 64.
enum { HEADROOM_BYTES = 96 << 20 };

bool z3_has_room(Error *error) {
    void *room =
        mmap(NULL, HEADROOM_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return FAIL_OUT_OF_MEMORY(error);
    munmap(room, HEADROOM_BYTES);
    return true;
}

Z3_context z3_open(Error *error) {
    if (!z3_has_room(error))
        return NULL;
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

// Parts of Z3 catch the exception, and pass on only its text.
static bool tells_of_memory(const char *message) {
    return strstr(message, "out of memory") || strstr(message, "memory exceeded") ||
           strstr(message, "bad_alloc") || strcmp(message, "memout") == 0;
}

bool z3_succeeded(Z3_context context, ErrorKind kind, Error *error) {
    Z3_error_code code = Z3_get_error_code(context);
    if (code == Z3_OK)
        return true;
    const char *message = Z3_get_error_msg(context, code);
    if (code == Z3_MEMOUT_FAIL || tells_of_memory(message))
        error_set(error, ERROR_SYSTEM, "out of memory");
    else
        error_set(error, kind, "Z3: %s", message);
    Z3_set_error(context, Z3_OK);
    return false;
}

// Z3 would otherwise take over SIGINT for the length of each check.
static bool configure(Z3_context context, Z3_solver solver, Error *error) {
    Z3_params params = Z3_mk_params(context);
    if (!params)
        return FAIL_OUT_OF_MEMORY(error);
    Z3_params_inc_ref(context, params);
    Z3_params_set_bool(context, params, Z3_mk_string_symbol(context, "ctrl_c"), false);
    Z3_solver_set_params(context, solver, params);
    bool done = z3_succeeded(context, ERROR_INTERNAL, error);
    Z3_params_dec_ref(context, params);
    return done;
}

typedef struct {
    Z3_context context;
    Z3_solver solver;
} RunningCheck;

static void interrupt_check(void *running) {
    const RunningCheck *check = running;
    Z3_solver_interrupt(check->context, check->solver);
}

// Z3's own timeout goes by the wall clock, on which a busy machine would give other verdicts.
bool z3_check(Z3_context context, Z3_solver solver, Budget *budget, bool *satisfiable,
              Error *error) {
    if (!budget_look(budget))
        return FAIL(error, ERROR_TIMEOUT, "time ran out");
    Watchdog watchdog = {.interrupt = interrupt_check, .context = &(RunningCheck){context, solver}};
    if (!configure(context, solver, error) || !watchdog_start(&watchdog, budget, error))
        return false;
    Z3_lbool answer = Z3_solver_check(context, solver);
    watchdog_stop(&watchdog);
    bool succeeded = z3_succeeded(context, ERROR_INTERNAL, error);
    if (succeeded && answer != Z3_L_UNDEF) {
        *satisfiable = answer == Z3_L_TRUE;
        return true;
    }
    const char *reason = succeeded ? Z3_solver_get_reason_unknown(context, solver) : "";
    if (succeeded ? tells_of_memory(reason) : error->kind == ERROR_SYSTEM)
        return FAIL_OUT_OF_MEMORY(error);
    if (!budget_look(budget))
        return FAIL(error, ERROR_TIMEOUT, "time ran out");
    return succeeded && FAIL(error, ERROR_UNSUPPORTED, "Z3 gave up: %s", reason);
}
