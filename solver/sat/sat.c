// Asks Z3 the query for one cost after another.
#include "solver/sat/sat.h"

#include "semantics/goal/shuffle.h"
#include "solver/sat/query.h"

static const double default_seconds = 60;

// Z3's work is not counted, so there is always a clock.
static Budget timed_budget(const SearchEffort *effort) {
    SearchEffort timed = effort ? *effort : (SearchEffort){0};
    timed.seconds = timed.seconds > 0 ? timed.seconds : default_seconds;
    return effort_budget(&timed, 0);
}

static bool list_moves(const Mask *mask, const SearchRules *rules, CellMoves *moves, Error *error) {
    *moves = (CellMoves){0};
    if (!rules_admit_type(rules, mask->type, error))
        return false;
    if (mask_lanes_with(mask, MASK_CONSTANT))
        return FAIL(error, ERROR_UNSUPPORTED,
                    "the Z3 engine knows no constant lane but zero; do without --engine z3 and "
                    "--certify");
    return cell_moves_list(mask, rules, moves) || FAIL_OUT_OF_MEMORY(error);
}

static void write_query(const Query *query, FILE *out) {
    char level[ISA_NAME_SIZE];
    isa_name(query->rules->isa, level);
    fprintf(out, "; Is there a sequence of cost at most %u at %s for this mask of %u-bit lanes?\n;",
            query->step_count, level, query->mask->type.lane_bits);
    for (unsigned i = 0; i < query->mask->type.lanes; i++) {
        int lane = query->mask->lane[i];
        if (lane < 0)
            fputs(lane == MASK_ANY ? " u" : " z", out);
        else
            fprintf(out, " %d", lane);
    }
    fputs("\n; unsat means that there is none.\n(set-logic QF_UF)\n", out);
    cnf_write_smt2(&query->cnf, out);
}

// `found` is left empty if nothing costs that little.
static bool ask(const CellMoves *moves, const Mask *mask, const SearchRules *rules, unsigned cost,
                Budget *budget, FILE *smt2, Program *found, Error *error) {
    *found = (Program){0};
    Query query;
    query_build(&query, moves, mask, rules, cost);
    bool *model = NULL;
    bool ok =
        !query.cnf.overflowed ||
        FAIL(error, ERROR_LIMIT, "the query for cost %u is too large for the Z3 engine", cost);
    if (ok && smt2)
        write_query(&query, smt2);
    ok = ok && budget_look(budget) && cnf_solve(&query.cnf, budget, &model, error);
    // Z3 catches an interrupt itself while it runs, and gives up.
    if (!ok && !query.cnf.overflowed && (!budget_look(budget) || error->kind == ERROR_UNSUPPORTED))
        error_set(error, ERROR_TIMEOUT,
                  "Z3 was stopped at cost %u; raise --timeout, or use --engine search", cost);
    if (query.cnf.out_of_memory || (model && !query_program(&query, model, found)))
        ok = FAIL_OUT_OF_MEMORY(error);
    free(model);
    query_free(&query);
    return ok;
}

bool sat_mask(const Mask *mask, const SearchRules *rules, const SearchEffort *effort,
              Answer *answer, Error *error) {
    *answer = (Answer){0};
    Budget budget = timed_budget(effort);
    CellMoves moves;
    bool ok = list_moves(mask, rules, &moves, error);
    for (unsigned cost = 0; ok && !answer->program.output_count; cost++) {
        answer->lower_bound = cost;
        ok = ask(&moves, mask, rules, cost, &budget, NULL, &answer->program, error);
    }
    answer->cost = program_cost(&answer->program, rules->free_constants);
    cell_moves_free(&moves);
    return ok;
}

bool sat_certify(const Mask *mask, const SearchRules *rules, const SearchEffort *effort,
                 unsigned cost, FILE *smt2, Certificate *certificate, Error *error) {
    *certificate = CERTIFICATE_HOLDS;
    if (cost == 0) {
        if (smt2)
            fputs("; Nothing costs less than 0.\n(set-logic QF_UF)\n(assert false)\n(check-sat)\n",
                  smt2);
        return true;
    }
    Budget budget = timed_budget(effort);
    CellMoves moves;
    Program cheaper = {0};
    bool ok = list_moves(mask, rules, &moves, error) &&
              ask(&moves, mask, rules, cost - 1, &budget, smt2, &cheaper, error);
    if (cheaper.output_count)
        *certificate = CERTIFICATE_REFUTED;
    if (!ok && (error->kind == ERROR_TIMEOUT || (error->kind == ERROR_LIMIT && !smt2))) {
        *certificate = CERTIFICATE_TIMEOUT;
        ok = true;
    }
    program_free(&cheaper);
    cell_moves_free(&moves);
    return ok;
}
