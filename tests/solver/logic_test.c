// Bitwise synthesis against known optima, with each answer evaluated against its expression.
#include "formats/text/logic_text.h"
#include "semantics/program/evaluate.h"
#include "solver/logic/logic.h"
#include "support/random.h"
#include "tests/helpers/harness.h"

#include <stdio.h>
#include <string.h>

static const VectorType v4i32 = {ELEMENT_INTEGER, 32, 4};

static void check_meaning(const LogicFunction *function, const Program *program) {
    Terms *terms = terms_new();
    Random random = {1};
    for (int round = 0; round < 2; round++) {
        Vector inputs[LOGIC_MAX_VARIABLES];
        for (unsigned i = 0; i < function->variable_count; i++) {
            uint8_t bytes[VECTOR_MAX_BYTES];
            for (size_t k = 0; k < sizeof bytes; k++)
                bytes[k] = (uint8_t)random_next(&random);
            inputs[i] = vector_constant(terms, bytes, type_bytes(function->type));
        }
        Vector result;
        CU_ASSERT_FATAL(program_run(terms, program, inputs, &result));
        for (unsigned lane = 0; lane < function->type.lanes; lane++) {
            Term arguments[LOGIC_MAX_VARIABLES];
            for (unsigned i = 0; i < function->variable_count; i++)
                arguments[i] = vector_lane(terms, &inputs[i], function->type.lane_bits, lane);
            CU_ASSERT_EQUAL(vector_lane(terms, &result, function->type.lane_bits, lane),
                            logic_lane(terms, function, arguments));
        }
    }
    terms_free(terms);
}

static Answer synthesize(const char *text, const char *level, SearchRules rules, double scale) {
    Error error;
    LogicFunction function;
    Answer answer;
    CU_ASSERT_FATAL(isa_parse(level, &rules.isa, &error));
    CU_ASSERT_FATAL(logic_parse(text, v4i32, &function, &error));
    CU_ASSERT_FATAL(
        logic_synthesize(&function, &rules, &(SearchEffort){.scale = scale}, &answer, &error));
    check_meaning(&function, &answer.program);
    CU_ASSERT(answer.lower_bound <= answer.cost);
    program_free(&answer.program);
    return answer;
}

static unsigned minimal_cost(const char *text, const char *level, SearchRules rules) {
    Answer answer = synthesize(text, level, rules, 1);
    CU_ASSERT_EQUAL(answer.lower_bound, answer.cost);
    return answer.cost;
}

static unsigned table_cost(unsigned table, unsigned variables, const char *level) {
    char text[1024] = "(a ^ a)";
    for (unsigned row = 0; row < 1U << variables; row++)
        for (unsigned k = 0; table >> row & 1 && k < variables; k++)
            snprintf(text + strlen(text), 16, " %c %s%c", k ? '&' : '|', row >> k & 1 ? "" : "~",
                     'a' + k);
    return minimal_cost(text, level, (SearchRules){0});
}

// Over all two-input gates, 8, 30, 114, 80 and 24 functions need 0 to 4 gates, which sums to 594.
// The 128 that are 1 on zeros also need ones and an xor.
static void three_input_functions_reach_the_optimum(void) {
    unsigned total = 0;
    for (unsigned table = 0; table < 256; table++) {
        unsigned plain = table_cost(table, 3, "avx2");
        total += plain;
        CU_ASSERT(table_cost(table, 3, "avx512") <= 1);
        if (table % 8 == 3)
            CU_ASSERT(table_cost(table, 3, "xop") <= plain);
    }
    CU_ASSERT_EQUAL(total, 594 + 2 * 128);
}

static void four_input_functions_share_gates(void) {
    CU_ASSERT_EQUAL(table_cost(0x8000, 4, "sse2"), 3); // all four
    CU_ASSERT_EQUAL(table_cost(0x1668, 4, "sse2"), 6); // exactly two
    CU_ASSERT_EQUAL(table_cost(0xE880, 4, "sse2"), 7); // at least three
    CU_ASSERT_EQUAL(table_cost(0x6996, 4, "avx512f"), 2);
}

static void a_constant_costs_one(void) {
    const char *merge = "(x & m) | (42 & ~m)";
    CU_ASSERT_EQUAL(minimal_cost(merge, "sse2", (SearchRules){0}), 4);
    CU_ASSERT_EQUAL(minimal_cost(merge, "xop", (SearchRules){0}), 2);
    CU_ASSERT_EQUAL(minimal_cost(merge, "avx512", (SearchRules){0}), 2);
    CU_ASSERT_EQUAL(minimal_cost(merge, "avx512", (SearchRules){.free_constants = true}), 1);
    CU_ASSERT_EQUAL(minimal_cost("(x & 12 | 3) & 7 ^ 3", "sse", (SearchRules){0}), 2);
    CU_ASSERT_EQUAL(minimal_cost("5 ^ -2", "sse2", (SearchRules){0}), 1);
}

static void exclusions_hold(void) {
    const ZydisMnemonic names[] = {ZYDIS_MNEMONIC_PANDN, ZYDIS_MNEMONIC_ANDNPS,
                                   ZYDIS_MNEMONIC_ANDNPD};
    SearchRules rules = {.excluded = names, .excluded_count = LENGTH(names)};
    CU_ASSERT_EQUAL(minimal_cost("~a & b", "avx2", rules), 2);
}

static void a_spent_budget_still_answers(void) {
    const char *text = "(a & 0x12345 ^ b & 0x6789A | c & 0xBCDEF) ^ (d | 0x13579) & (a ^ 77)";
    const char *levels[] = {"sse", "xop", "avx512"};
    for (size_t i = 0; i < LENGTH(levels); i++) {
        Answer answer = synthesize(text, levels[i], (SearchRules){0}, 0.01);
        CU_ASSERT(answer.cost <= 14);
        CU_ASSERT(answer.lower_bound < answer.cost);
    }
}

static void arguments_are_alphabetical(void) {
    Error error;
    LogicFunction function;
    CU_ASSERT_FATAL(logic_parse("y & Mask | x", v4i32, &function, &error));
    CU_ASSERT_STRING_EQUAL(function.variable[0], "Mask");
    CU_ASSERT_EQUAL(function.node[0].value, 2);
    CU_ASSERT_EQUAL(function.node[function.node_count - 1].kind, LOGIC_OR);
}

static void bad_expressions_name_their_place(void) {
    char deep[LOGIC_MAX_NESTING + 2] = {0};
    memset(deep, '(', sizeof deep - 1);
    const char *cases[][2] = {
        {"", "column 1: expected a variable"},
        {"a && b", "column 4: expected a variable"},
        {"(a | b", "column 7: expected '&'"},
        {"a + b", "found '+'"},
        {"a&b&c&d&e", "'e' is one variable over"},
        {"a & 0x1FFFFFFFF", "does not fit in 32 bits"},
        {"a & 1.5", "is no integer"},
        {"a & 010", "octal"},
        {deep, "nested more than"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        Error error;
        LogicFunction function;
        CU_ASSERT_FATAL(!logic_parse(cases[i][0], v4i32, &function, &error));
        CU_ASSERT_PTR_NOT_NULL(strstr(error.message, cases[i][1]));
    }
}

RUN_TESTS(TEST(three_input_functions_reach_the_optimum), TEST(four_input_functions_share_gates),
          TEST(a_constant_costs_one), TEST(exclusions_hold), TEST(a_spent_budget_still_answers),
          TEST(arguments_are_alphabetical), TEST(bad_expressions_name_their_place))
