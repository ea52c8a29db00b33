// Linear forms, ranges and settled conditions must agree with plain evaluation on every input
// within the bounds, and addresses that are computed differently must meet.
#include "semantics/spec/address.h"
#include "semantics/spec/condition.h"
#include "tests/helpers/harness.h"
#include "tests/helpers/random_term.h"

typedef struct {
    Term spelled, simplified, settled;
    Interval range[2];
} Claims;

static bool claims_hold(const RandomTerms *sample, Term term, const Claims *claims) {
    const uint64_t *values = sample->values.items;
    Integer as_signed = signed_bits(values[term], term_width(sample->terms, term));
    return values[claims->spelled] == values[term] && values[claims->simplified] == values[term] &&
           values[claims->settled] == values[term] &&
           interval_within(interval_of(values[term]), claims->range[0]) &&
           interval_within(interval_of(as_signed), claims->range[1]);
}

static void forms_keep_values(void) {
    RandomTerms sample = {.random = {1}};
    unsigned wrong = 0;
    for (unsigned round = 0; round < 3000; round++) {
        random_terms_fill(&sample, round % 4 ? 8 : 1);
        Terms *terms = sample.terms;
        Claims claims[RANDOM_TERMS];
        for (unsigned i = 0; i < RANDOM_TERMS; i++) {
            Term term = sample.term[i];
            Linear form;
            linear_of(terms, term, &form);
            claims[i] = (Claims){linear_term(terms, &form),
                                 term_simplify_linear(terms, term),
                                 form.width == 1 ? condition_simplify(terms, term, NULL) : term,
                                 {term_range(terms, term, false), term_range(terms, term, true)}};
        }
        for (unsigned input = 0; random_terms_evaluate(&sample, input); input++)
            for (unsigned i = 0; i < RANDOM_TERMS; i++)
                wrong += !claims_hold(&sample, sample.term[i], &claims[i]);
        wrong += terms_failed(terms);
    }
    CU_ASSERT_EQUAL(wrong, 0);
    random_terms_free(&sample);
}

static Term times(Terms *terms, Term term, uint64_t factor) {
    return term_mul(terms, term, term_like(terms, term, factor));
}

static Term row(Terms *terms, Term pointer, Term stride, uint64_t number) {
    return term_add(terms, pointer, term_sign_extend(terms, times(terms, stride, number), 64));
}

static void rows_meet_however_they_are_reached(void) {
    const TermBounds cases[] = {{128, 65536, 64}, {-4096, 4096, 1}, {-4096, -16, 16}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        Terms *terms = terms_new();
        Term p = role_variable(terms, 64, ROLE_POINTER, 0), s = term_variable(terms, 32, 0);
        Term q = role_variable(terms, 64, ROLE_POINTER, 1), walked = p;
        term_bound_variable(terms, s, cases[i].low, cases[i].high, cases[i].step);
        for (unsigned y = 1; y < 1000; y++) {
            walked = row(terms, walked, s, 1);
            Location a = location_of(terms, walked), b = location_of(terms, row(terms, p, s, y));
            CU_ASSERT(a.base == p && location_comparable(a, b) && a.offset == b.offset);
        }
        int64_t low, high;
        CU_ASSERT(location_distance(terms, location_of(terms, row(terms, p, s, 8)),
                                    location_of(terms, row(terms, p, s, 5)), &low, &high));
        CU_ASSERT(low == 3 * cases[i].low && high == 3 * cases[i].high);
        Location other = location_of(terms, term_add(terms, p, term_sub(terms, q, p)));
        CU_ASSERT(other.base == q && other.index == NO_TERM);
        CU_ASSERT_FALSE(location_distance(terms, other, location_of(terms, p), &low, &high));
        terms_free(terms);
    }
}

static void loop_conditions_are_settled(void) {
    Terms *terms = terms_new();
    Term p = role_variable(terms, 64, ROLE_POINTER, 0), s = term_variable(terms, 32, 0);
    term_bound_variable(terms, s, 128, 65536, 64);
    Term third = row(terms, p, s, 3), end = row(terms, p, s, 8);
    bool assumed = false;
    CU_ASSERT(term_is(terms, condition_simplify(terms, term_eq(terms, third, end), &assumed), 0));
    Term positive = term_slt(terms, term_like(terms, s, 0), s);
    CU_ASSERT(term_is(terms, condition_simplify(terms, positive, &assumed), 1));
    CU_ASSERT_FALSE(assumed);
    Term before = term_ult(terms, third, end);
    CU_ASSERT_EQUAL(condition_simplify(terms, before, NULL), before);
    CU_ASSERT(term_is(terms, condition_simplify(terms, before, &assumed), 1) && assumed);
    Term elsewhere = term_ult(terms, third, role_variable(terms, 64, ROLE_POINTER, 1));
    CU_ASSERT_EQUAL(condition_simplify(terms, elsewhere, &assumed), elsewhere);
    Term length = term_sub(terms, term_add(terms, p, term_like(terms, p, 96)), p);
    CU_ASSERT(term_is(terms, term_simplify_linear(terms, length), 96));
    terms_free(terms);
}

RUN_TESTS(TEST(forms_keep_values), TEST(rows_meet_however_they_are_reached),
          TEST(loop_conditions_are_settled))
