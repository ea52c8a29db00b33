// Networks against their best known costs, run on labelled bytes.
#include "formats/text/mask/mask_text.h"
#include "semantics/goal/network.h"
#include "solver/network/network.h"
#include "support/random.h"
#include "tests/helpers/harness.h"
#include "tests/helpers/labelled.h"

static Answer synthesize(const Network *network, Isa isa, double scale) {
    Error error;
    Answer answer = {0};
    CU_ASSERT_FATAL(network_synthesize(network, &(SearchRules){.isa = isa}, (Objective){0},
                                       &(SearchEffort){.scale = scale}, &answer, &error));
    CU_ASSERT_EQUAL(answer.program.output_count, network->output_count);
    CU_ASSERT(computes_masks(&answer.program, network->output));
    CU_ASSERT(answer.lower_bound <= answer.cost);
    program_free(&answer.program);
    return answer;
}

static void network_of(ShapeKind kind, const char *size, const char *type_name, Isa isa,
                       Network *network) {
    Error error;
    VectorType type;
    Shape shape;
    CU_ASSERT_FATAL((*type_name == 'v' ? type_parse : element_parse)(type_name, &type, &error));
    CU_ASSERT_FATAL(shape_parse(kind, size, type, &shape, &error));
    CU_ASSERT_FATAL(shape_network(&shape, isa, network, &error));
}

static Isa level(const char *name) {
    Error error;
    Isa isa = 0;
    CU_ASSERT(isa_parse(name, &isa, &error));
    return isa;
}

static void shapes_mean_what_they_say(void) {
    Network network;
    network_of(SHAPE_DEINTERLEAVE, "3", "v4f32", level("sse"), &network);
    CU_ASSERT_EQUAL(network.output[1].lane[2], 7);
    network_of(SHAPE_INTERLEAVE, "3", "v4f32", level("sse"), &network);
    CU_ASSERT_EQUAL(network.output[1].lane[1], 9);
    network_of(SHAPE_TRANSPOSE, "2x8", "f32", level("avx"), &network);
    CU_ASSERT_EQUAL(network.type.lanes, 8);
    CU_ASSERT_EQUAL(network.output[1].lane[1], 12);
}

static void best_known_costs_are_reached(void) {
    static const struct {
        ShapeKind kind;
        const char *size, *type, *level;
        unsigned cost;
        bool minimal;
    } cases[] = {
        {SHAPE_TRANSPOSE, "4x4", "f32", "sse", 8, true},
        {SHAPE_TRANSPOSE, "4x8", "f32", "avx", 12, false},
        {SHAPE_TRANSPOSE, "8x8", "f32", "avx", 24, true},
        {SHAPE_TRANSPOSE, "4x4", "f64", "avx", 8, true},
        {SHAPE_TRANSPOSE, "8x8", "i16", "sse2", 24, true},
        {SHAPE_TRANSPOSE, "16x16", "i8", "sse2", 64, true},
        {SHAPE_TRANSPOSE, "8x8", "f64", "avx512f", 24, false},
        {SHAPE_TRANSPOSE, "16x16", "f32", "avx512f", 64, false},
        {SHAPE_TRANSPOSE, "12x8", "f32", "sse", 48, true}, // six tiles
        {SHAPE_DEINTERLEAVE, "3", "v4f32", "sse", 5, true},
        {SHAPE_DEINTERLEAVE, "3", "v8f32", "avx", 8, false},
        {SHAPE_DEINTERLEAVE, "3", "v16i8", "ssse3", 12, false},
        {SHAPE_DEINTERLEAVE, "6", "v8i16", "sse2", 18, false}, // three rounds of unpacks
        {SHAPE_INTERLEAVE, "5", "v4f32", "sse", 10, true},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        Network network;
        network_of(cases[i].kind, cases[i].size, cases[i].type, level(cases[i].level), &network);
        Answer answer = synthesize(&network, level(cases[i].level), 0.2);
        CU_ASSERT(answer.cost <= cases[i].cost);
        CU_ASSERT(!cases[i].minimal || answer.lower_bound == cases[i].cost);
    }
}

static void any_masks_are_routed(void) {
    static const char *const targets[][2] = {
        {"v4f32", "sse"}, {"v8i32", "avx2"}, {"v8i16", "sse4.1"}, {"v8f64", "avx512f"}};
    Random random = {6};
    for (unsigned round = 0; round < 12; round++) {
        Error error;
        Network network = {.input_count = 1 + random_below(&random, 5),
                           .output_count = 1 + random_below(&random, 3)};
        CU_ASSERT_FATAL(type_parse(targets[round % 4][0], &network.type, &error));
        for (unsigned i = 0; i < network.output_count; i++) {
            network.output[i].type = network.type;
            for (unsigned lane = 0; lane < network.type.lanes; lane++)
                network.output[i].lane[lane] =
                    (int16_t)((int)random_below(&random,
                                                network.input_count * network.type.lanes + 2) -
                              2);
        }
        synthesize(&network, level(targets[round % 4][1]), 0.02);
    }
}

// Counting each demand anew would give a bound of 2.
static void equal_outputs_are_made_once(void) {
    const VectorType type = {ELEMENT_FLOAT, 32, 4};
    const Mask low = {type, .lane = {0, 4, 1, 5}};
    Network network = {type, 2, 3, {low, low, {type, {4, 5, MASK_ANY, 7}}}};
    Answer answer = synthesize(&network, level("sse"), 1);
    CU_ASSERT_EQUAL(answer.cost, 1);
    CU_ASSERT_EQUAL(answer.lower_bound, 1);
}

RUN_TESTS(TEST(shapes_mean_what_they_say), TEST(best_known_costs_are_reached),
          TEST(any_masks_are_routed), TEST(equal_outputs_are_made_once))
