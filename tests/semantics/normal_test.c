// A normal form must have its term's value, and every sum that was made on the way must lie in its
// range. The reference is plain C, on all inputs where the variables are few bits wide.
#include "semantics/normal/normal.h"
#include "semantics/normal/residue.h"
#include "tests/helpers/harness.h"
#include "tests/helpers/random_term.h"

#include <stdio.h>

enum { ROUNDS = 600 };

typedef struct {
    RandomTerms sample;
    NormalForms forms;
    Integer *atoms, *sums;
    bool *known_atoms, *known_sums; // not for what rests on a function, or is too large for C
} Check;

static bool evaluate_sum(Check *check, Sum sum) {
    const Sums *sums = &check->forms.sums;
    SumNode node = sums->nodes.items[sum];
    if (node.flat != sum) {
        check->sums[sum] = check->sums[node.left] + node.sign * check->sums[node.right];
        return check->known_sums[node.left] && check->known_sums[node.right];
    }
    Integer total = sum_offset(sums, sum), part;
    for (size_t i = 0; i < node.count; i++) {
        Summand summand = sum_summand(sums, sum, i);
        if (!check->known_atoms[summand.atom] ||
            __builtin_mul_overflow(check->atoms[summand.atom], summand.coefficient, &part) ||
            __builtin_add_overflow(total, part, &total))
            return false;
    }
    check->sums[sum] = total;
    return interval_is_bounded(interval_of(total));
}

static bool evaluate_atom(Check *check, Atom atom) {
    const Sums *sums = &check->forms.sums;
    AtomNode node = atom_node(sums, atom);
    Integer *value = &check->atoms[atom];
    if (node.kind == ATOM_INPUT) {
        uint64_t bits = check->sample.values.items[node.parameter];
        unsigned width = term_width(check->sample.terms, node.parameter);
        *value = node.range.low < 0 ? (Integer)signed_bits(bits, width) : (Integer)bits;
    }
    for (size_t i = 0; i < node.count; i++) {
        Sum argument = atom_argument(sums, atom, i);
        if (node.kind == ATOM_FUNCTION || !evaluate_sum(check, argument))
            return false;
        Integer next = check->sums[argument];
        if (i == 0)
            *value = node.kind == ATOM_NEGATIVE ? next < 0 : next >> node.parameter;
        else if (node.kind != ATOM_PRODUCT)
            *value = node.kind == ATOM_AND ? *value & next : MAXIMUM(*value, next);
        else if (__builtin_mul_overflow(*value, next, value))
            return false;
    }
    return true;
}

static unsigned count_faults(Check *check, const Sum *forms, unsigned *compared) {
    const Sums *sums = &check->forms.sums;
    unsigned faults = 0;
    for (Atom atom = 1; atom < sums->atoms.count; atom++)
        check->known_atoms[atom] = evaluate_atom(check, atom);
    for (Sum sum = 1; sum < sums->nodes.count; sum++)
        if ((check->known_sums[sum] = evaluate_sum(check, sum)))
            faults += !interval_within(interval_of(check->sums[sum]), sum_range(sums, sum));
    for (unsigned i = 0; i < RANDOM_TERMS; i++) {
        Term term = check->sample.term[i];
        uint64_t mask = low_bits(term_width(check->sample.terms, term));
        *compared += check->known_sums[forms[i]];
        faults += check->known_sums[forms[i]] &&
                  ((uint64_t)check->sums[forms[i]] & mask) != check->sample.values.items[term];
    }
    return faults;
}

static void normalize_all(Check *check, unsigned unit, Sum *forms) {
    Budget budget = budget_of_seconds(CLOCK_MONOTONIC, 0);
    random_terms_fill(&check->sample, unit);
    CU_ASSERT(normal_forms_start(&check->forms, check->sample.terms));
    for (unsigned i = 0; i < RANDOM_TERMS; i++)
        forms[i] = normal_form(&check->forms, check->sample.term[i], &budget);
}

static void forms_keep_values(void) {
    Check check = {.sample.random = {1}};
    unsigned compared = 0;
    for (unsigned round = 0; round < 4 * ROUNDS; round++) {
        Sum forms[RANDOM_TERMS];
        normalize_all(&check, round % 4 ? 8 : 1, forms);
        size_t atoms = check.forms.sums.atoms.count, sums = check.forms.sums.nodes.count;
        check.atoms = calloc(atoms + sums, sizeof(Integer));
        check.known_atoms = calloc(atoms + sums, sizeof(bool));
        check.sums = check.atoms + atoms;
        check.known_sums = check.known_atoms + atoms;
        unsigned faults = 0;
        for (unsigned input = 0; random_terms_evaluate(&check.sample, input); input++)
            faults += count_faults(&check, forms, &compared);
        if (faults)
            printf("round %u\n", round);
        CU_ASSERT_EQUAL(faults, 0);
        free(check.atoms);
        free(check.known_atoms);
    }
    CU_ASSERT(compared > 4 * ROUNDS * 24 * RANDOM_TERMS);
    normal_forms_free(&check.forms);
    random_terms_free(&check.sample);
}

typedef struct {
    Terms *terms;
    TermMap done;
    uint64_t bits; // are handed out to the variables as they are met
    unsigned used;
} Enumeration;

static Term next_bits(void *context, Term original, Term rewritten) {
    Enumeration *enumeration = context;
    uint64_t value = enumeration->used < 64 ? enumeration->bits >> enumeration->used : 0;
    enumeration->used += term_width(enumeration->terms, rewritten);
    return term_like(enumeration->terms, original, value);
}

// Tries all values of up to 9 bits of variables. Rewriting skips a branch that is not taken, but
// still meets every way through the choices.
static bool judge_by_enumeration(void *context, Term value, Term constant, Term condition) {
    Enumeration *enumeration = context;
    Terms *terms = enumeration->terms;
    Term fails = term_and(terms, condition, term_not(terms, term_eq(terms, value, constant)));
    unsigned most = 0;
    for (enumeration->bits = 0; enumeration->bits >> most == 0; enumeration->bits++) {
        term_map_clear(&enumeration->done);
        enumeration->used = 0;
        Term verdict = term_rewrite(terms, fails, &enumeration->done, next_bits, enumeration);
        most = MAXIMUM(most, enumeration->used);
        if (!term_is(terms, verdict, 0) || most > 9)
            return false;
    }
    return true;
}

static void residues_vanish_only_between_equal_terms(void) {
    Check check = {.sample.random = {2}};
    Enumeration enumeration = {.terms = terms_new()};
    ResidueCourt court = {enumeration.terms, judge_by_enumeration, &enumeration};
    unsigned wrong = 0, judged = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        Sum forms[RANDOM_TERMS];
        normalize_all(&check, 1, forms);
        const Term *term = check.sample.term;
        Sums *sums = &check.forms.sums;
        uint64_t masks[RANDOM_TERMS] = {0};
        for (unsigned i = 1; i < RANDOM_TERMS; i++) {
            unsigned width = MINIMUM(term_width(check.sample.terms, term[i]),
                                     term_width(check.sample.terms, term[i - 1]));
            if (residue_decide(sums, forms[i], forms[i - 1], width, round % CUT_LEVELS, &court) ==
                RESIDUE_VANISHES)
                masks[i] = low_bits(width);
            judged += masks[i] && !residue_is_empty(sums, forms[i], forms[i - 1], width);
        }
        for (unsigned input = 0; random_terms_evaluate(&check.sample, input); input++) {
            const uint64_t *values = check.sample.values.items;
            for (unsigned i = 1; i < RANDOM_TERMS; i++)
                wrong += ((values[term[i]] ^ values[term[i - 1]]) & masks[i]) != 0;
        }
    }
    CU_ASSERT_EQUAL(wrong, 0);
    CU_ASSERT(judged > 100);
    term_map_free(&enumeration.done);
    terms_free(enumeration.terms);
    normal_forms_free(&check.forms);
    random_terms_free(&check.sample);
}

static Term half_of(Terms *terms, Term term, unsigned low) {
    return term_zero_extend(terms, term_extract(terms, term, low, 32), 64);
}

// As three pmuludq make it. `crossed` is how many of the two upper products are added.
static Term product_by_halves(Terms *terms, Term a, Term b, unsigned crossed) {
    Term upper = term_mul(terms, half_of(terms, a, 32), half_of(terms, b, 0));
    if (crossed == 2)
        upper =
            term_add(terms, upper, term_mul(terms, half_of(terms, a, 0), half_of(terms, b, 32)));
    return term_add(terms, term_mul(terms, half_of(terms, a, 0), half_of(terms, b, 0)),
                    term_shl(terms, upper, term_like(terms, upper, 32)));
}

static void long_products_equal_their_halves(void) {
    Terms *terms = terms_new();
    NormalForms forms = {0};
    Budget budget = budget_of_seconds(CLOCK_MONOTONIC, 0);
    Term a = term_variable(terms, 64, 0);
    const Term factors[] = {term_variable(terms, 64, 1),
                            term_sign_extend(terms, term_variable(terms, 32, 2), 64),
                            term_constant(terms, 64, 0x7654321089ABCDEF)};
    for (size_t i = 0; i < LENGTH(factors); i++)
        for (unsigned crossed = 1; crossed <= 2; crossed++) {
            Term whole = term_mul(terms, a, factors[i]);
            Term halves = product_by_halves(terms, a, factors[i], crossed);
            CU_ASSERT(normal_forms_start(&forms, terms));
            Sum wanted = normal_form(&forms, whole, &budget);
            Sum actual = normal_form(&forms, halves, &budget);
            CU_ASSERT_EQUAL(residue_is_empty(&forms.sums, wanted, actual, 64), crossed == 2);
        }
    normal_forms_free(&forms);
    terms_free(terms);
}

RUN_TESTS(TEST(forms_keep_values), TEST(long_products_equal_their_halves),
          TEST(residues_vanish_only_between_equal_terms))
