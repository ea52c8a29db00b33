// Samples only suggest that two inner terms are equal; nothing is merged without the judge.
#include "solver/prove/equal_parts.h"
#include "tests/helpers/harness.h"

typedef struct {
    Term wanted, actual; // the one pair that it takes for equal
    unsigned asked;
} KnownPair;

static bool judge_by_pair(void *context, Term wanted, Term actual) {
    KnownPair *pair = context;
    pair->asked++;
    return wanted == pair->wanted && actual == pair->actual;
}

static void only_judged_pairs_are_merged(void) {
    Terms *terms = terms_new();
    EqualParts parts = {0};
    Term x = term_variable(terms, 32, 0), y = term_variable(terms, 32, 1);
    Term z = term_variable(terms, 32, 2), sum = term_add(terms, x, y);
    Term same = term_add(terms, term_or(terms, x, y), term_and(terms, x, y));
    Term rare = term_eq(terms, x, term_like(terms, x, 0x12345678));
    const Term spellings[] = {same, term_ite(terms, rare, z, same)};
    for (size_t i = 0; i < LENGTH(spellings); i++) {
        Demand demand = {term_mul(terms, sum, z), term_mul(terms, spellings[i], z), NO_TERM};
        KnownPair pair = {sum, same, 0};
        Term merged = equal_parts_merge(&parts, terms, demand, judge_by_pair, &pair);
        CU_ASSERT_EQUAL(merged,
                        i == 0 ? demand.wanted : term_mul(terms, term_ite(terms, rare, z, sum), z));
        pair = (KnownPair){0};
        CU_ASSERT_EQUAL(equal_parts_merge(&parts, terms, demand, judge_by_pair, &pair),
                        demand.actual);
        CU_ASSERT(pair.asked > 0);
    }
    equal_parts_free(&parts);
    terms_free(terms);
}

RUN_TESTS(TEST(only_judged_pairs_are_merged))
