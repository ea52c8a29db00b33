// What a sweep draws and what it reduces that to must be functions that LLVM accepts.
#include "formats/ir/ir.h"
#include "jobs/sweep/expression/simplify.h"
#include "jobs/sweep/plan.h"
#include "tests/helpers/harness.h"

#include <stdio.h>
#include <string.h>

enum { DRAWS = 300 };

static const VectorType TYPES[] = {{ELEMENT_INTEGER, 16, 8},
                                   {ELEMENT_FLOAT, 32, 8},
                                   {ELEMENT_INTEGER, 8, 64},
                                   {ELEMENT_INTEGER, 64, 2}};

static void assert_valid(const SweepCase *cases, size_t count) {
    Buffer text = {0};
    Error error = {0};
    CU_ASSERT_FATAL(cases_print_ir((CaseStyle){0}, cases, count, &text));
    IrModule *module = ir_read_memory("cases.ll", text.data, text.size, &error);
    fputs(error.message, stdout);
    CU_ASSERT(module && ir_function_count(module) == count);
    ir_free(module);
    buffer_free(&text);
}

// The caller frees the expressions.
static CaseExpression *draw(SweepPlan plan, SweepCase cases[DRAWS]) {
    plan.random = DRAWS;
    plan.shards = 1;
    CaseExpression *expressions = calloc(DRAWS, sizeof *expressions);
    CaseStream stream;
    Error error;
    CU_ASSERT_FATAL(expressions && stream_open(&stream, &plan, 0, &error));
    for (size_t i = 0; i < DRAWS; i++)
        CU_ASSERT(stream_next(&stream, &cases[i], &expressions[i]));
    stream_free(&stream);
    return expressions;
}

static void arithmetic_is_valid_and_has_every_operation(void) {
    static SweepCase cases[DRAWS];
    unsigned uses[2][NODE_KIND_COUNT] = {{0}};
    for (unsigned i = 0; i < 2 * LENGTH(TYPES); i++) {
        SweepLanguage language = i % 2 ? LANGUAGE_C : LANGUAGE_IR;
        CaseExpression *expressions =
            draw((SweepPlan){TYPES[i / 2], .seed = i, .extras = i, .arithmetic = true,
                             .style.language = language},
                 cases);
        assert_valid(cases, DRAWS);
        for (size_t j = 0; j < DRAWS; j++)
            for (unsigned node = 0; node < expressions[j].count; node++)
                uses[language][expressions[j].node[node].kind]++;
        free(expressions);
    }
    for (NodeKind kind = 0; kind < NODE_KIND_COUNT; kind++) {
        CU_ASSERT(uses[LANGUAGE_IR][kind] > 0);
        CU_ASSERT_EQUAL(uses[LANGUAGE_C][kind] > 0, kind < NODE_SMIN);
    }
}

// The last proposal is the smallest step, so this is about the longest that a reduction can take.
static void simpler_forms_are_valid_and_run_out(void) {
    enum { REDUCED = 25, MOST_STEPS = 150 };
    static SweepCase cases[DRAWS];
    CaseExpression *expressions =
        draw((SweepPlan){TYPES[1], .extras = 7, .arithmetic = true}, cases);
    ARRAY(SweepCase) checked = {0};
    CaseExpressions kept = {0};
    for (size_t i = 0; i < REDUCED; i++) {
        unsigned steps = 0;
        for (bool more = true; more && steps < MOST_STEPS; steps++) {
            CaseExpressions simpler = {0};
            CU_ASSERT_FATAL(expression_simplify(&expressions[i], &simpler));
            for (size_t j = 0; steps % 8 == 0 && j < simpler.count; j++)
                CU_ASSERT_FATAL(ARRAY_PUSH(&kept, simpler.items[j]));
            if ((more = simpler.count > 0))
                expressions[i] = simpler.items[simpler.count - 1];
            free(simpler.items);
        }
        CU_ASSERT(steps < MOST_STEPS);
    }
    for (size_t i = 0; i < kept.count; i++)
        CU_ASSERT_FATAL(ARRAY_PUSH(&checked, (SweepCase){i, .expression = &kept.items[i]}));
    CU_ASSERT(checked.count > 10 * (size_t)REDUCED);
    assert_valid(checked.items, checked.count);
    free(checked.items);
    free(kept.items);
    free(expressions);
}

static void zero_lanes_can_be_left_out(void) {
    static SweepCase cases[DRAWS];
    for (unsigned i = 0; i < 2 * LENGTH(TYPES); i++) {
        free(draw((SweepPlan){TYPES[i / 2], .extras = EXTRA_CHAINS, .no_zeros = i % 2}, cases));
        unsigned zeros = 0;
        for (size_t j = 0; j < DRAWS; j++)
            for (unsigned stage = 0; stage < cases[j].stage_count; stage++)
                for (unsigned lane = 0; lane < cases[j].stage[stage].type.lanes; lane++)
                    zeros += cases[j].stage[stage].lane[lane] == MASK_ZERO;
        CU_ASSERT_EQUAL(zeros == 0, i % 2);
    }
}

RUN_TESTS(TEST(arithmetic_is_valid_and_has_every_operation),
          TEST(simpler_forms_are_valid_and_run_out), TEST(zero_lanes_can_be_left_out))
