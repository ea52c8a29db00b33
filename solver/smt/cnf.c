// Builds clauses, with the usual sequential counters for cardinality.
#include "solver/smt/cnf.h"

void cnf_free(Cnf *cnf) {
    free(cnf->literals.items);
    *cnf = (Cnf){0};
}

Literal cnf_variables(Cnf *cnf, unsigned count) {
    Literal first = MAXIMUM(cnf->variable_count, ALWAYS + 1);
    cnf->variable_count = first + (int)count;
    return first;
}

void cnf_add(Cnf *cnf, Literal literal) {
    cnf->clause_holds |= literal == ALWAYS;
    if (literal == ALWAYS || literal == NEVER)
        return;
    if (cnf->literals.count >= CNF_MAX_LITERALS)
        cnf->overflowed = true;
    else if (!ARRAY_PUSH(&cnf->literals, literal))
        cnf_lack_memory(cnf);
    if (literal != 0)
        return;
    if (cnf->clause_holds)
        cnf->literals.count = cnf->clause_start;
    cnf->clause_start = cnf->literals.count;
    cnf->clause_holds = false;
}

void cnf_clause(Cnf *cnf, const Literal *literals, size_t count) {
    for (size_t i = 0; i < count; i++)
        cnf_add(cnf, literals[i]);
    cnf_add(cnf, 0);
}

// The literals are listed, or else are consecutive variables.
typedef struct {
    const Literal *listed;
    Literal first;
    int count;
} Literals;

static Literal literal_at(Literals literals, int index) {
    return literals.listed ? literals.listed[index] : literals.first + index;
}

// Lays the literals out in a grid: two that differ do so in their row or their column.
static void at_most_one(Cnf *cnf, Literals literals) {
    enum { PAIRWISE = 12 };
    if (literals.count <= PAIRWISE) {
        for (int i = 0; i < literals.count; i++)
            for (int k = 0; k < i; k++)
                CLAUSE(cnf, -literal_at(literals, i), -literal_at(literals, k));
        return;
    }
    int side = 1;
    while (side * side < literals.count)
        side++;
    Literals rows = {NULL, cnf_variables(cnf, (unsigned)side), side};
    Literals columns = {NULL, cnf_variables(cnf, (unsigned)side), side};
    for (int i = 0; i < literals.count; i++) {
        CLAUSE(cnf, -literal_at(literals, i), rows.first + i / side);
        CLAUSE(cnf, -literal_at(literals, i), columns.first + i % side);
    }
    at_most_one(cnf, rows);
    at_most_one(cnf, columns);
}

void cnf_at_most_one(Cnf *cnf, const Literal *literals, unsigned count) {
    at_most_one(cnf, (Literals){literals, 0, (int)count});
}

void cnf_choose(Cnf *cnf, Literal condition, Literal first, unsigned count) {
    cnf_add(cnf, -condition);
    for (int i = 0; i < (int)count; i++)
        cnf_add(cnf, first + i);
    cnf_add(cnf, 0);
    at_most_one(cnf, (Literals){NULL, first, (int)count});
}

void cnf_at_most(Cnf *cnf, const Literal *literals, size_t count, unsigned bound) {
    Literal before = 0; // before + k: more than k of the earlier literals hold
    for (size_t i = 0; i < count; i++) {
        Literal now = cnf_variables(cnf, bound + 1);
        CLAUSE(cnf, -literals[i], now);
        for (int k = 0; before && k <= (int)bound; k++) {
            CLAUSE(cnf, -(before + k), now + k);
            if (k > 0)
                CLAUSE(cnf, -literals[i], -(before + k - 1), now + k);
        }
        CLAUSE(cnf, -(now + (int)bound));
        before = now;
    }
}

void cnf_write_smt2(const Cnf *cnf, FILE *out) {
    for (int variable = ALWAYS + 1; variable < cnf->variable_count; variable++)
        fprintf(out, "(declare-const x%d Bool)\n", variable);
    for (size_t start = 0, end = 0; start < cnf->literals.count; start = ++end) {
        while (cnf->literals.items[end])
            end++;
        fputs(end == start ? "(assert false" : end == start + 1 ? "(assert" : "(assert (or", out);
        for (size_t i = start; i < end; i++)
            fprintf(out, cnf->literals.items[i] < 0 ? " (not x%d)" : " x%d",
                    abs(cnf->literals.items[i]));
        fputs(end > start + 1 ? "))\n" : ")\n", out);
    }
    fputs("(check-sat)\n", out);
}
