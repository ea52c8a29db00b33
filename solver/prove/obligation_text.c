// Writes a function's whole obligation as an SMT-LIB file, for another solver to recheck.
#include "solver/prove/obligation_text.h"

#include "solver/smt/smtlib.h"

#include <inttypes.h>

Term obligation_of_run(const SymbolicRun *run) {
    Terms *terms = run->terms;
    size_t count = run->obligations.count;
    Term *violated = calloc(count, sizeof *violated);
    if (!violated)
        return NO_TERM;
    for (size_t i = 0; i < count; i++)
        violated[i] = obligation_violation(terms, &run->obligations.items[i], false);
    Term wrong = term_or(terms, term_any(terms, violated, count),
                         term_any(terms, run->shortcuts.items, run->shortcuts.count));
    free(violated);
    return term_and(terms, run->assumed, wrong);
}

Term obligation_with_witnesses(const SymbolicRun *run, Term failure) {
    TermMap done = {0};
    for (size_t i = 0; i < run->witnesses.count; i++)
        term_map_set(&done, run->spec->choices.items[i], run->witnesses.items[i]);
    if (run->witnesses.count > 0)
        failure = term_rewrite(run->terms, failure, &done, NULL, NULL);
    failure = done.failed ? NO_TERM : failure;
    term_map_free(&done);
    return failure;
}

static void write_name(FILE *out, TermNode node, const void *context) {
    static const char *const role_name[] = {
        [ROLE_CHOICE] = "choice",   [ROLE_STACK_JUNK] = "stack",   [ROLE_POINTER] = "pointer",
        [ROLE_OBJECT] = "object",   [ROLE_BUFFER] = "buffer",      [ROLE_SECTION] = "section",
        [ROLE_STACK] = "entry_rsp", [ROLE_CLOBBERED] = "clobbered"};
    (void)context;
    uint64_t name = node.value, role = (name - SPEC_NAMES) >> 32;
    if (node.kind == TERM_APPLY)
        fprintf(out, name == SPEC_MEMORY ? "memory" : "float_%" PRIx64, name);
    else if (role == ROLE_ARGUMENT)
        fprintf(out, "argument%u_byte%u", (uint16_t)(name >> 16), (uint16_t)name);
    else if (role > ROLE_ARGUMENT && role < LENGTH(role_name))
        fprintf(out, "%s_%" PRId32, role_name[role], (int32_t)name);
    else
        fprintf(out, "junk_%" PRIx64 "_%u", name, node.width);
}

bool obligation_write(FILE *out, const Terms *terms, Term failure) {
    if (ftell(out) > 0)
        fputs("(reset)\n", out);
    fputs("; Satisfiable if, on some input where the source is defined, the code goes wrong.\n"
          "(set-logic QF_UFBV)\n",
          out);
    if (!smtlib_write_declarations(out, terms, failure, write_name, NULL))
        return false;
    fputs("(assert (= #b1\n", out);
    if (!smtlib_write_term(out, terms, failure, write_name, NULL))
        return false;
    fputs("))\n(check-sat)\n", out);
    return true;
}
