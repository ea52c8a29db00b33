// Folding must never change a term's value. The reference is plain C arithmetic, carried along
// with each random term.
#include "semantics/term/rewrite.h"
#include "support/array.h"
#include "support/random.h"
#include "tests/helpers/harness.h"

#include <pthread.h>

enum { POOL = 60, ROUNDS = 1500 };

typedef struct {
    Term term;
    uint64_t value;
    unsigned width;
} Sample;

static int64_t as_signed(Sample sample) {
    return (int64_t)(sample.value << (64 - sample.width)) >> (64 - sample.width);
}

static uint64_t reference(TermKind kind, Sample a, Sample b) {
    bool gone = b.value >= a.width;
    const uint64_t results[] = {
        [TERM_AND] = a.value & b.value,
        [TERM_OR] = a.value | b.value,
        [TERM_XOR] = a.value ^ b.value,
        [TERM_ADD] = a.value + b.value,
        [TERM_SUB] = a.value - b.value,
        [TERM_MUL] = a.value * b.value,
        [TERM_SHL] = gone ? 0 : a.value << b.value,
        [TERM_LSHR] = gone ? 0 : a.value >> b.value,
        [TERM_ASHR] = (uint64_t)(as_signed(a) >> (gone ? 63 : b.value)),
        [TERM_EQ] = a.value == b.value,
        [TERM_ULT] = a.value < b.value,
        [TERM_SLT] = as_signed(a) < as_signed(b),
    };
    return results[kind];
}

static Sample resized(Terms *terms, Sample sample, unsigned width) {
    return (Sample){term_zero_extend(terms, sample.term, width), sample.value & low_bits(width),
                    width};
}

// A variable's name is its value.
static Sample leaf(Terms *terms, Random *random, unsigned width) {
    uint64_t run = low_bits(1 + random_below(random, width)) << random_below(random, width);
    const uint64_t values[] = {0, UINT64_MAX, run, random_below(random, 70), random_next(random)};
    uint64_t value = values[random_below(random, LENGTH(values))] & low_bits(width);
    bool constant = random_below(random, 2);
    return (Sample){(constant ? term_constant : term_variable)(terms, width, value), value, width};
}

static Sample grow(Terms *terms, Random *random, const Sample *pool, unsigned count) {
    Sample a = pool[random_below(random, count)], c = pool[random_below(random, count)];
    Sample b = random_below(random, 3) ? resized(terms, pool[random_below(random, count)], a.width)
                                       : leaf(terms, random, a.width);
    unsigned low = random_below(random, a.width), width = 1 + random_below(random, a.width - low);
    TermKind kind = TERM_EXTRACT + random_below(random, TERM_SLT - TERM_EXTRACT + 1);
    if (kind == TERM_CONCAT && a.width + c.width <= 64)
        return (Sample){term_concat(terms, a.term, c.term), a.value << c.width | c.value,
                        a.width + c.width};
    if (kind <= TERM_CONCAT)
        return (Sample){term_extract(terms, a.term, low, width), a.value >> low & low_bits(width),
                        width};
    if (kind == TERM_ITE)
        return (Sample){term_ite(terms, term_bit(terms, c.term, 0), a.term, b.term),
                        c.value & 1 ? a.value : b.value, a.width};
    if (kind == TERM_NOT)
        return (Sample){term_not(terms, a.term), ~a.value & low_bits(a.width), a.width};
    width = kind >= TERM_EQ ? 1 : a.width;
    return (Sample){term_binary(terms, kind, a.term, b.term),
                    reference(kind, a, b) & low_bits(width), width};
}

// Replaces every variable by its value, into another pool.
static Term *evaluate_all(const Terms *terms, Terms *values) {
    Term *result = calloc(terms_count(terms), sizeof *result);
    for (Term term = 1; term < terms_count(terms); term++) {
        TermNode node = term_node(terms, term);
        Term arguments[] = {result[node.argument[0]], result[node.argument[1]],
                            result[node.argument[2]]};
        node.kind = node.kind == TERM_VARIABLE ? TERM_CONSTANT : node.kind;
        result[term] = term_rebuild(values, node, arguments);
    }
    return result;
}

static void folding_keeps_values(void) {
    Terms *terms = terms_new(), *values = terms_new();
    Random random = {1};
    unsigned wrong = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        terms_clear(terms);
        terms_clear(values);
        terms_set_folding(terms, round % 2);
        Sample pool[POOL];
        for (unsigned i = 0; i < POOL; i++)
            pool[i] = i < 6 ? leaf(terms, &random, 8 << i % 4) : grow(terms, &random, pool, i);
        Term *result = evaluate_all(terms, values);
        for (unsigned i = 0; i < POOL; i++)
            wrong += !term_is(values, result[pool[i].term], pool[i].value) ||
                     !term_is(values, result[term_folded(terms, pool[i].term)], pool[i].value);
        free(result);
    }
    CU_ASSERT_EQUAL(wrong, 0);
    terms_free(terms);
    terms_free(values);
}

static void moved_bytes_keep_their_terms(void) {
    Terms *terms = terms_new();
    Term low = term_variable(terms, 8, 0), high = term_variable(terms, 8, 1);
    Term word = term_concat(terms, high, low);
    Term swapped = term_funnel_left(terms, word, word, term_constant(terms, 8, 8));
    CU_ASSERT_EQUAL(term_extract(terms, swapped, 0, 8), high);
    CU_ASSERT_EQUAL(term_extract(terms, swapped, 8, 8), low);
    CU_ASSERT_EQUAL(term_saturate(terms, term_zero_extend(terms, low, 16), true, false, 8), low);
    terms_free(terms);
}

static Term name_as_value(void *terms, Term original, Term rewritten) {
    return term_like(terms, original, term_node(terms, rewritten).value);
}

// The least of 20,000 falling numbers, of which each is its variable's name.
static void *evaluate_long_chain(void *terms) {
    Term least = term_variable(terms, 32, 0xABCDEF);
    for (unsigned i = 20000; i-- > 0;) {
        Term next = term_variable(terms, 32, 0x123456 + i);
        least = term_ite(terms, term_ult(terms, next, least), next, least);
    }
    TermMap done = {0};
    Term byte = term_rewrite(terms, term_extract(terms, least, 8, 8), &done, name_as_value, terms);
    term_map_free(&done);
    return term_is(terms, byte, 0x34) && !terms_failed(terms) ? terms : NULL;
}

static void deep_terms_need_little_stack(void) {
    Terms *terms = terms_new();
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)128 * 1024);
    pthread_t thread;
    void *result = NULL;
    if (pthread_create(&thread, &attributes, evaluate_long_chain, terms) == 0)
        pthread_join(thread, &result);
    CU_ASSERT_PTR_NOT_NULL(result);
    pthread_attr_destroy(&attributes);
    terms_free(terms);
}

static void saturation_clamps(void) {
    Terms *terms = terms_new();
    unsigned wrong = 0;
    for (unsigned i = 0; i < 4 * 256; i++) {
        bool from_signed = i & 256, to_signed = i & 512;
        int value = from_signed ? (int8_t)i : (uint8_t)i, most = to_signed ? 7 : 15;
        int clamped = MAXIMUM(MINIMUM(value, most), most - 15);
        Term term = term_saturate(terms, term_constant(terms, 8, i), from_signed, to_signed, 4);
        wrong += !term_is(terms, term, (unsigned)clamped & 15);
    }
    CU_ASSERT_EQUAL(wrong, 0);
    terms_free(terms);
}

RUN_TESTS(TEST(folding_keeps_values), TEST(moved_bytes_keep_their_terms),
          TEST(deep_terms_need_little_stack), TEST(saturation_clamps))
