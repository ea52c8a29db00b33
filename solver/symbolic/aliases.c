// Rules out overlaps that alignment makes impossible.
//
// A compiler may move a load of p[0] past a store to q[8] when both are aligned to 64 bytes. The
// two sides then test different distances between p and q, which Z3 is slow to reconcile.
#include "solver/symbolic/executor.h"

typedef struct {
    SymbolicRun *run;
    TermMap seen, done;
} Pruning;

// Looks for the tests that stores_read makes: a - b == gap.
static void note_impossible_distance(void *context, Term term, TermNode node) {
    Pruning *pruning = context;
    Terms *terms = pruning->run->terms;
    uint64_t gap, residue[2], alignment = UINT64_MAX;
    if (node.kind != TERM_EQ || !term_value(terms, node.argument[1], &gap))
        return;
    TermNode distance = term_node(terms, node.argument[0]);
    if (distance.kind != TERM_SUB || distance.width != terms_address_bits(terms))
        return;
    for (unsigned i = 0; i < 2; i++) {
        Location location = location_of(terms, distance.argument[i]);
        uint64_t known =
            caller_memory_alignment(pruning->run, location, pruning->run->guard, &residue[i]);
        alignment = MINIMUM(alignment, known);
    }
    if ((residue[0] - residue[1] - gap) % alignment != 0)
        term_map_set(&pruning->done, term, term_constant(terms, 1, 0));
}

void aliases_prune(SymbolicRun *run) {
    Pruning pruning = {.run = run};
    for (size_t i = 0; i < run->obligations.count && run->stores.count > 0; i++) {
        Obligation *obligation = &run->obligations.items[i];
        Term *sides[] = {&obligation->wanted, &obligation->actual};
        if (term_folded(run->terms, obligation->wanted) ==
            term_folded(run->terms, obligation->actual))
            continue;
        for (size_t j = 0; j < LENGTH(sides); j++) {
            Term side = term_folded(run->terms, *sides[j]);
            term_visit(run->terms, side, &pruning.seen, note_impossible_distance, &pruning);
            *sides[j] = term_rewrite(run->terms, side, &pruning.done, NULL, NULL);
        }
    }
    term_map_free(&pruning.seen);
    term_map_free(&pruning.done);
}
