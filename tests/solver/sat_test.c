// The Z3 engine against known optima, and against the search on seeded masks.
#include "formats/text/mask/mask_text.h"
#include "solver/sat/sat.h"
#include "solver/search/search.h"
#include "support/random.h"
#include "tests/helpers/harness.h"
#include "tests/helpers/labelled.h"

static SearchRules rules_at(const char *level, SearchRules rules) {
    Error error;
    CU_ASSERT_FATAL(isa_parse(level, &rules.isa, &error));
    return rules;
}

static Mask mask_of(const char *text) {
    Error error;
    Mask mask;
    Shuffle shuffle;
    CU_ASSERT_FATAL(shuffle_parse_typed(text, &shuffle, &error));
    shuffle_as_mask(&shuffle, &mask);
    return mask;
}

static unsigned z3_cost(const Mask *mask, const SearchRules *rules) {
    Error error;
    Answer answer = {0};
    CU_ASSERT_FATAL(sat_mask(mask, rules, &(SearchEffort){.seconds = 600}, &answer, &error));
    CU_ASSERT(computes_masks(&answer.program, mask));
    CU_ASSERT_EQUAL(answer.cost, answer.lower_bound);
    program_free(&answer.program);
    return answer.cost;
}

static void known_optima_are_found(void) {
    static const struct {
        const char *mask, *level;
        unsigned cost;
    } cases[] = {
        {"v4f32 4,u,6,7", "sse", 0},
        {"v4f32 z,z,z,z", "sse", 1},
        {"v4f32 0,5,2,7", "sse", 2},
        {"v4f32 0,5,2,7", "sse4.1", 1},
        {"v4f32 0,z,7,z", "sse4.1", 1},
        {"v8i16 0,1,2,12,4,5,6,7", "sse2", 2},                       // pextrw and pinsrw
        {"v16i8 15,14,13,12,11,10,9,8,7,6,5,4,3,2,1,0", "ssse3", 2}, // pshufb and its constant
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        Mask mask = mask_of(cases[i].mask);
        SearchRules rules = rules_at(cases[i].level, (SearchRules){0});
        CU_ASSERT_EQUAL(z3_cost(&mask, &rules), cases[i].cost);
    }
}

static void a_certificate_refutes_a_false_claim(void) {
    Mask mask = mask_of("v4f32 0,5,2,7");
    SearchRules rules = rules_at("sse", (SearchRules){0});
    for (unsigned claimed = 0; claimed <= 3; claimed++) {
        Error error;
        Certificate certificate;
        CU_ASSERT_FATAL(sat_certify(&mask, &rules, NULL, claimed, NULL, &certificate, &error));
        CU_ASSERT_EQUAL(certificate, claimed <= 2 ? CERTIFICATE_HOLDS : CERTIFICATE_REFUTED);
    }
}

static Mask random_mask(Random *random, VectorType type, unsigned demanded) {
    Mask mask = {.type = type};
    for (unsigned i = 0; i < type.lanes; i++)
        mask.lane[i] = MASK_ANY;
    while (type.lanes && demanded--) {
        int source = (int)random_below(random, 2 * type.lanes);
        mask.lane[random_below(random, type.lanes)] =
            (int16_t)(random_below(random, 6) ? source : MASK_ZERO);
    }
    return mask;
}

static void compare_engines(Search *search, const Mask *mask, const SearchRules *rules,
                            const char *level) {
    Error error;
    Answer answer;
    CU_ASSERT_FATAL(search_mask(search, mask, NULL, &answer, &error));
    unsigned optimum = z3_cost(mask, rules);
    if (answer.lower_bound > optimum || answer.cost != optimum) {
        char type[TYPE_TEXT_SIZE];
        char text[MASK_TEXT_SIZE];
        type_text(mask->type, type);
        mask_text(mask, text);
        printf("\n%s %s at %s: the search has %u to %u, but Z3 %u\n", type, text, level,
               answer.lower_bound, answer.cost, optimum);
        CU_FAIL("the engines disagree");
    }
    program_free(&answer.program);
}

// VSHUF_TEST_ROUNDS asks for a longer run.
static void the_engines_agree(void) {
    static const struct {
        const char *type, *level;
        unsigned demanded;
        SearchRules rules;
    } cases[] = {
        {"v4f32", "sse", 6, {0}},
        {"v4i32", "sse4.1", 6, {0}},
        {"v4f32", "avx", 6, {.memory_inputs = 2}},
        {"v4f64", "avx", 5, {0}},
        {"v8f32", "avx2", 4, {0}},
        {"v8i32", "avx2", 4, {.free_constants = true}},
        {"v8i16", "sse2", 3, {0}},
        {"v8i16", "sse4.1", 3, {.no_constants = true}},
        {"v16i8", "sse2", 2, {0}},
        {"v16i8", "xop", 4, {0}},
        {"v4i64", "avx512", 3, {0}},
    };
    const char *rounds = getenv("VSHUF_TEST_ROUNDS");
    Random random = {4};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        Error error;
        VectorType type;
        SearchRules rules = rules_at(cases[i].level, cases[i].rules);
        Search *search = search_new(&rules, &error);
        CU_ASSERT_FATAL(search && type_parse(cases[i].type, &type, &error));
        for (long round = rounds ? strtol(rounds, NULL, 10) : 1; round > 0; round--) {
            Mask mask = random_mask(&random, type, cases[i].demanded);
            compare_engines(search, &mask, &rules, cases[i].level);
        }
        search_free(search);
    }
}

RUN_TESTS(TEST(known_optima_are_found), TEST(a_certificate_refutes_a_false_claim),
          TEST(the_engines_agree))
