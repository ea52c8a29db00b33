// The search against the semantics: answers are right, and "minimal" is never above the cost of a
// random sequence that makes the same mask.
#include "solver/catalog/catalog.h"
#include "solver/search/search.h"
#include "support/random.h"
#include "tests/helpers/harness.h"
#include "tests/helpers/labelled.h"

#include <stdio.h>
#include <string.h>

enum { U = MASK_ANY, Z = MASK_ZERO };

static SearchRules rules_for(const char *level) {
    SearchRules rules = {0};
    Error error;
    CU_ASSERT_TRUE(isa_parse(level, &rules.isa, &error));
    return rules;
}

static Vector run_on_labels(Terms *terms, const Program *program) {
    Vector inputs[] = {vector_variables(terms, 0, 64), vector_variables(terms, 64, 64)}, output;
    CU_ASSERT_TRUE(program_run(terms, program, inputs, &output));
    return output;
}

static Term wanted_byte(Terms *terms, VectorType type, int index, unsigned byte) {
    unsigned source = (unsigned)index % type.lanes * type.lane_bits / 8 + byte;
    return index == Z ? term_constant(terms, 8, 0)
                      : term_variable(terms, 8, 64 * (index / type.lanes) + source);
}

static bool lane_is(Terms *terms, VectorType type, const Vector *value, unsigned lane, int index) {
    unsigned size = type.lane_bits / 8;
    for (unsigned byte = 0; byte < size; byte++)
        if (value->byte[lane * size + byte] != wanted_byte(terms, type, index, byte))
            return false;
    return true;
}

// Checks the answer and gives its costs, without the program.
static Answer solve(Search *search, const Mask *mask, double scale) {
    Answer answer;
    Error error;
    CU_ASSERT_TRUE_FATAL(
        search_mask(search, mask, &(SearchEffort){.scale = scale}, &answer, &error));
    CU_ASSERT(computes_masks(&answer.program, mask));
    CU_ASSERT(answer.lower_bound <= answer.cost);
    program_free(&answer.program);
    return answer;
}

static Answer solve_once(SearchRules rules, Mask mask, double scale) {
    Error error;
    Search *search = search_new(&rules, &error);
    Answer answer = solve(search, &mask, scale);
    search_free(search);
    return answer;
}

static bool fits(const CatalogForm *form, Isa isa, unsigned width) {
    bool legacy = form->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY;
    bool fitting = isa_includes(isa, form->isa) && form->width <= width && !form->prelude &&
                   form_is_searched(form, isa) && form->memory_slot == NO_SLOT &&
                   !(legacy && isa & ISA_AVX) && form->control != CONTROL_WRITE_MASK &&
                   form->control != CONTROL_ZEROS;
    for (unsigned i = 0; i < form->slot_count; i++)
        fitting &= form->slot[i].width <= width;
    return fitting;
}

static const CatalogVariant *random_variant(Random *random, const CatalogForm *form) {
    return &catalog_variants[form->first_variant + random_below(random, form->variant_count)];
}

// An instruction that moves whole lanes of `grain` bytes, and uses the latest value.
static void add_random_step(Random *random, Program *program, unsigned grain, int *values,
                            unsigned count) {
    const CatalogForm *form;
    const CatalogVariant *variant;
    do {
        form = &catalog_forms[random_below(random, catalog_form_count)];
        variant = random_variant(random, form);
    } while (!fits(form, program->isa, type_bytes(program->type)) || variant->grain < grain ||
             (form->element && form->element < grain));
    Step constant = step_of_kind(STEP_CONSTANT, form->width);
    for (unsigned i = 0; form->element && i < form->width; i += form->element) {
        do
            variant = random_variant(random, form);
        while (variant->grain < grain);
        for (unsigned byte = 0; byte < form->element; byte++)
            constant.bytes[i + byte] = variant_control_byte(variant, byte);
    }
    Step step = step_of_kind(STEP_INSTRUCTION, form->width);
    step.mnemonic = form->mnemonic;
    step.encoding = form->encoding;
    step.overwrites_first = form->overwrites_first;
    step.has_immediate = form->immediates > 0;
    step.immediate = form->element ? form->setting : (uint8_t)variant->value;
    unsigned latest = random_below(random, form->operand_count);
    for (; step.source_count < form->slot_count; step.source_count++) {
        const CatalogSlot *slot = &form->slot[step.source_count];
        int source = slot->operand == SLOT_CONTROL ? program_add(program, &constant)
                     : slot->operand == latest     ? values[count - 1]
                                                   : values[random_below(random, count)];
        step.source[step.source_count] = (StepSource){.step = source, .width = slot->width};
    }
    values[count] = program->output[0] = program_add(program, &step);
}

// Returns the sequence's cost. Lanes that it garbles are undefined.
static unsigned random_sequence(Random *random, Isa isa, unsigned length, Mask *mask) {
    Program program;
    program_init(&program, mask->type, isa, 2);
    program.output_count = 1;
    int values[8] = {0, 1};
    for (unsigned i = 0; i < length; i++)
        add_random_step(random, &program, MINIMUM(mask->type.lane_bits / 8, 4), values, 2 + i);
    Terms *terms = terms_new();
    Vector output = run_on_labels(terms, &program);
    for (unsigned lane = 0; lane < mask->type.lanes; lane++) {
        mask->lane[lane] = U;
        for (int index = Z; index < 2 * (int)mask->type.lanes; index++)
            if (index != U && lane_is(terms, mask->type, &output, lane, index))
                mask->lane[lane] = (int16_t)index;
    }
    unsigned cost = program_cost(&program, false);
    terms_free(terms);
    program_free(&program);
    return cost;
}

static void no_random_sequence_beats_the_bound(void) {
    static const struct {
        const char *level;
        unsigned lane_bits, lanes;
    } cases[] = {
        {"sse", 32, 4},      {"sse2", 16, 8},    {"sse2", 8, 16},  {"sse4.1", 8, 16},
        {"avx", 32, 8},      {"avx", 64, 4},     {"avx2", 16, 16}, {"xop", 8, 16},
        {"avx512f", 32, 16}, {"avx512", 16, 32}, {"avx2", 8, 32},  {"avx512vbmi", 8, 64},
    };
    const char *wanted = getenv("VSHUF_TEST_ROUNDS");
    unsigned rounds = wanted ? strtoul(wanted, NULL, 10) : 16, minimal = 0;
    Random random = {7};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        SearchRules rules = rules_for(cases[i].level);
        Error error;
        Search *search = search_new(&rules, &error);
        for (unsigned round = 0; round < rounds; round++) {
            Mask mask = {.type = {ELEMENT_INTEGER, cases[i].lane_bits, cases[i].lanes}};
            unsigned cost = random_sequence(&random, rules.isa, 1 + round % 4, &mask);
            Answer answer = solve(search, &mask, wanted ? 0.2 : 0.02);
            minimal += answer.cost == answer.lower_bound;
            if (answer.lower_bound > cost)
                printf("%s, round %u: bound %u, but a sequence costs %u\n", cases[i].level, round,
                       answer.lower_bound, cost);
            CU_ASSERT(answer.lower_bound <= cost);
        }
        search_free(search);
    }
    // Bounds of zero would pass the above.
    CU_ASSERT(minimal > rounds * LENGTH(cases) / 2);
}

#define F32(count, ...) ((Mask){{ELEMENT_FLOAT, 32, count}, .lane = {__VA_ARGS__}})
#define I8(count, ...) ((Mask){{ELEMENT_INTEGER, 8, count}, .lane = {__VA_ARGS__}})

static void expect_minimal(SearchRules rules, Mask mask, unsigned cost) {
    Answer answer = solve_once(rules, mask, 1);
    CU_ASSERT_EQUAL(answer.cost, cost);
    CU_ASSERT_EQUAL(answer.lower_bound, cost);
}

static void known_costs(void) {
    expect_minimal(rules_for("sse"), F32(4, 4, 5, U, 7), 0);
    expect_minimal(rules_for("sse"), F32(4, 0, 5, 2, 7), 2);
    expect_minimal(rules_for("sse4.1"), F32(4, 0, 5, 2, 7), 1);
    expect_minimal(rules_for("sse4.1"), F32(4, 0, 1, 2, Z), 1);
    expect_minimal(rules_for("avx"), F32(8, 7, 6, 5, 4, 3, 2, 1, 0), 2);
    Mask reversed = I8(16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    expect_minimal(rules_for("ssse3"), reversed, 2);
}

static void one_index_constant_serves_both_inputs(void) {
    Answer answer = solve_once(rules_for("avx2"), F32(8, 10, 14, 0, 7, 5, 5, 2, 8), 1);
    CU_ASSERT(answer.cost <= 4);
    CU_ASSERT_EQUAL(answer.lower_bound, answer.cost);
}

static void rules_change_the_cost(void) {
    Mask crossing = F32(8, 5, 0, 7, 2, 1, 1, 6, 3);
    SearchRules rules = rules_for("avx2");
    expect_minimal(rules, crossing, 2);
    rules.free_constants = true;
    expect_minimal(rules, crossing, 1);
    rules = rules_for("avx2");
    rules.no_constants = true;
    CU_ASSERT(solve_once(rules, crossing, 1).lower_bound > 2);

    rules = rules_for("sse4.1");
    rules.excluded = (const ZydisMnemonic[]){ZYDIS_MNEMONIC_VBLENDPS, ZYDIS_MNEMONIC_PBLENDW};
    rules.excluded_count = 2;
    expect_minimal(rules, F32(4, 0, 5, 2, 7), 2);

    rules = rules_for("avx");
    expect_minimal(rules, F32(8, 5, 5, 5, 5, 5, 5, 5, 5), 2);
    rules.memory_inputs = 1;
    expect_minimal(rules, F32(8, 5, 5, 5, 5, 5, 5, 5, 5), 1);
}

static void every_rule_gives_right_answers(void) {
    const char *levels[] = {"sse2", "sse4.1", "avx2", "avx512f"};
    Random random = {3};
    for (unsigned i = 0; i < 4 * LENGTH(levels); i++) {
        SearchRules rules = rules_for(levels[i / 4]);
        rules.memory_inputs = i % 4;
        rules.free_constants = i % 2 == 0;
        rules.no_constants = i % 4 == 3;
        Error error;
        Search *search = search_new(&rules, &error);
        for (unsigned round = 0; round < 12; round++) {
            unsigned lane_bits = i / 4 == 3 ? 16 : 8 << round % 4;
            Mask mask = {.type = {ELEMENT_INTEGER, lane_bits, 128 / lane_bits}};
            random_sequence(&random, rules.isa, 1 + round % 3, &mask);
            solve(search, &mask, 0.002);
        }
        search_free(search);
    }
    SearchRules rules = rules_for("sse2");
    rules.memory_inputs = 1;
    expect_minimal(rules, (Mask){{ELEMENT_INTEGER, 64, 2}, .lane = {Z, 1}}, 2);
}

static void a_free_write_mask_joins_two_jobs(void) {
    SearchRules rules = rules_for("avx512f");
    rules.free_constants = true;
    expect_minimal(rules, F32(16, 16, Z, 3, 9, Z, Z, 30, 1, 2, Z, 7, 19, 0, 0, Z, 4), 1);
}

// Made by vpalignr and then vpunpcklbw under the same write mask.
static void the_bound_allows_for_a_shared_write_mask(void) {
    Mask mask = I8(16, 12, 17, 17, 1, 20, 2, 22, 3, 24, 25, 17, 27, 28, 6, 30, 7);
    CU_ASSERT_EQUAL(solve_once(rules_for("avx512"), mask, 0.2).lower_bound, 4);
}

static void memory_costs_no_more_than_the_loads(void) {
    Mask mask = {.type = {ELEMENT_INTEGER, 16, 32}};
    Random random = {2};
    for (unsigned lane = 0; lane < 32; lane++)
        mask.lane[lane] = (int16_t)((int)random_below(&random, 66) - 2);
    SearchRules rules = rules_for("avx512f");
    unsigned in_registers = solve_once(rules, mask, 1e-9).cost;
    rules.memory_inputs = 3;
    CU_ASSERT(solve_once(rules, mask, 1e-9).cost <= in_registers + 2);
}

static void hard_masks_get_an_honest_bound(void) {
    Mask mask = I8(16, 8, 4, 16, 7, 31, 28, 30, 24, 13, 6, 31, 1, 24, 27, 0, 28);
    Answer answer = solve_once(rules_for("sse2"), mask, 0.05);
    CU_ASSERT(answer.lower_bound >= 3 && answer.lower_bound < answer.cost);
    Answer again = solve_once(rules_for("sse2"), mask, 0.05);
    CU_ASSERT(again.cost == answer.cost && again.work == answer.work);
    CU_ASSERT(solve_once(rules_for("sse2"), mask, 1e-9).cost >= answer.lower_bound);
}

static void the_longest_sequences_are_found(void) {
    SearchRules rules = rules_for("avx512");
    rules.no_constants = true;
    Mask mask = {.type = {ELEMENT_INTEGER, 8, 64}};
    Random random = {1};
    for (unsigned lane = 0; lane < 64; lane++)
        mask.lane[lane] = (int16_t)((int)random_below(&random, 130) - 2);
    solve_once(rules, mask, 0.05);
}

static Mask random_mask(Random *random, VectorType type, unsigned inputs) {
    Mask mask = {.type = type};
    for (unsigned lane = 0; lane < type.lanes; lane++)
        mask.lane[lane] = (int16_t)((int)random_below(random, inputs * type.lanes + 2) - 2);
    return mask;
}

// The goal is 0.6 of what llc 22 takes, which is 28 for the mean mask.
static void scattered_bytes_are_assembled(void) {
    enum { ROUNDS = 8 };
    Random random = {5};
    unsigned total = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        SearchRules rules = rules_for(round % 4 == 3 ? "avx2" : "sse2");
        rules.no_constants = round % 2;
        Mask mask = random_mask(&random, (VectorType){ELEMENT_INTEGER, 8, 16}, 2);
        total += solve_once(rules, mask, 0.05).cost;
    }
    CU_ASSERT(total <= 17 * ROUNDS);
}

// Clearing the lanes and an OR is always a way.
static void constant_lanes_cost_at_most_an_or(void) {
    static const char *const levels[] = {"sse2", "sse4.1", "avx", "avx512f"};
    Random random = {6};
    for (unsigned round = 0; round < 24; round++) {
        SearchRules rules = rules_for(levels[round % 4]);
        rules.memory_inputs = round % 5 == 4;
        unsigned size = round % 3 ? 4 : 8, bytes = round % 4 < 2 ? 16 : 32;
        Mask cleared = random_mask(&random, (VectorType){ELEMENT_INTEGER, 8 * size, bytes / size},
                                   1 + round / 4 % 2);
        Mask mask = cleared;
        for (unsigned i = 0; i < 2; i++) {
            size_t lane = random_below(&random, mask.type.lanes);
            cleared.lane[lane] = Z;
            mask.lane[lane] = MASK_CONSTANT;
            memset(mask.constant + lane * size, round < 8 ? 0xFF : 1 + (int)(round + i), size);
        }
        CU_ASSERT(solve_once(rules, mask, 0.02).cost <= solve_once(rules, cleared, 0.02).cost + 2);
    }
}

RUN_TESTS(TEST(scattered_bytes_are_assembled), TEST(constant_lanes_cost_at_most_an_or),
          TEST(the_longest_sequences_are_found), TEST(known_costs),
          TEST(one_index_constant_serves_both_inputs), TEST(rules_change_the_cost),
          TEST(memory_costs_no_more_than_the_loads), TEST(the_bound_allows_for_a_shared_write_mask),
          TEST(every_rule_gives_right_answers), TEST(a_free_write_mask_joins_two_jobs),
          TEST(hard_masks_get_an_honest_bound), TEST(no_random_sequence_beats_the_bound))
