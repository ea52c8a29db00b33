// Propositional formulas in clause form, for Z3 and for export.
#ifndef VSHUF_SOLVER_SMT_CNF_H
#define VSHUF_SOLVER_SMT_CNF_H

#include "support/array.h"
#include "support/budget.h"
#include "support/error.h"

#include <stdio.h>

// A variable's number, or its negative. NEVER is false and ALWAYS true; 0 is no literal.
typedef int Literal;

enum { ALWAYS = 1, NEVER = -1, CNF_MAX_LITERALS = 12000000 };

// Empty when zeroed.
typedef struct {
    ARRAY(Literal) literals; // each clause ends with 0
    size_t clause_start;
    bool clause_holds;
    int variable_count;
    bool overflowed; // memory or CNF_MAX_LITERALS ran out, so clauses are missing
    bool out_of_memory;
} Cnf;

static inline void cnf_lack_memory(Cnf *cnf) {
    cnf->overflowed = cnf->out_of_memory = true;
}

void cnf_free(Cnf *cnf);

// The first of `count` consecutive new variables.
Literal cnf_variables(Cnf *cnf, unsigned count);

// Adds a literal to the open clause, or ends that clause with 0.
void cnf_add(Cnf *cnf, Literal literal);

void cnf_clause(Cnf *cnf, const Literal *literals, size_t count);
#define CLAUSE(cnf, ...)                                                                           \
    cnf_clause(cnf, (Literal[]){__VA_ARGS__}, sizeof((Literal[]){__VA_ARGS__}) / sizeof(Literal))

// `condition` implies one of `count` consecutive variables, and no two of them hold.
void cnf_choose(Cnf *cnf, Literal condition, Literal first, unsigned count);

void cnf_at_most_one(Cnf *cnf, const Literal *literals, unsigned count);

// A literal that is listed twice counts twice.
void cnf_at_most(Cnf *cnf, const Literal *literals, size_t count, unsigned bound);

// Declarations, assertions and (check-sat).
void cnf_write_smt2(const Cnf *cnf, FILE *out);

// Solves with Z3. If satisfiable, `*model` is a truth value for each variable's number, which the
// caller frees; otherwise it is NULL. Fails with ERROR_TIMEOUT once the budget is stopped.
bool cnf_solve(const Cnf *cnf, Budget *budget, bool **model, Error *error);

#endif
