// Kernels against their best known costs, and random ones against the prover.
#include "formats/text/mask/mask_text.h"
#include "jobs/synthesize.h"
#include "support/bits.h"
#include "support/random.h"
#include "tests/helpers/harness.h"

static Isa level(const char *name) {
    Error error;
    Isa isa = 0;
    CU_ASSERT(isa_parse(name, &isa, &error));
    return isa;
}

static VectorType type_named(const char *name) {
    Error error;
    VectorType type;
    CU_ASSERT_FATAL((*name == 'v' ? type_parse : element_parse)(name, &type, &error));
    return type;
}

// Exactly one goal is given. Each answer is proved, and its cost counted from its bytes.
static Synthesis synthesize(const Network *network, const Shape *shape, const ProofSource *source,
                            const char *level_name, double scale) {
    Error error = {0};
    Synthesis synthesis = {0};
    Synthesizer *synthesizer = synthesizer_new(
        &(SynthesisOptions){.rules.isa = level(level_name), .effort.scale = scale}, &error);
    CU_ASSERT_FATAL(synthesizer != NULL);
    bool is_found = network ? synthesize_network(synthesizer, network, &synthesis, &error)
                    : shape ? synthesize_shape(synthesizer, shape, &synthesis, &error)
                            : synthesize_function(synthesizer, source, &synthesis, &error);
    EXPECT_TEXT(is_found ? "" : error.message, "");
    Synthesis figures = {.cost = synthesis.cost, .lower_bound = synthesis.lower_bound};
    synthesis_free(&synthesis);
    synthesizer_free(synthesizer);
    return figures;
}

static Shape shape_of(ShapeKind kind, const char *size, const char *type_name) {
    Error error;
    Shape shape;
    CU_ASSERT_FATAL(shape_parse(kind, size, type_named(type_name), &shape, &error));
    return shape;
}

static void shapes_mean_what_they_say(void) {
    Error error;
    static Kernel kernel;
    Shape shape = shape_of(SHAPE_DEINTERLEAVE, "3", "v4f32");
    CU_ASSERT_EQUAL(shape_source(&shape, 6), 7);
    shape = shape_of(SHAPE_INTERLEAVE, "3", "v4f32");
    CU_ASSERT_EQUAL(shape_source(&shape, 5), 9);
    shape = shape_of(SHAPE_TRANSPOSE, "2x8", "f32");
    CU_ASSERT_FATAL(shape_kernel(&shape, level("avx"), &kernel, &error));
    CU_ASSERT_EQUAL(kernel.type.lanes, 8);
    CU_ASSERT_EQUAL(kernel.label[9 * 4 + 1], 12 * 4 + 1);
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
        {SHAPE_TRANSPOSE, "16x16", "f32", "avx512", 58, false}, // 48, and the write masks
        {SHAPE_TRANSPOSE, "12x8", "f32", "sse", 48, true},      // six tiles
        {SHAPE_DEINTERLEAVE, "2", "v16i8", "sse2", 7, false},   // mask or shift, and pack
        {SHAPE_DEINTERLEAVE, "3", "v4f32", "sse", 5, true},
        {SHAPE_DEINTERLEAVE, "3", "v8f32", "avx", 8, false},
        {SHAPE_DEINTERLEAVE, "3", "v16i8", "ssse3", 12, false},
        {SHAPE_DEINTERLEAVE, "6", "v8i16", "sse2", 18, false}, // three rounds of unpacks
        {SHAPE_INTERLEAVE, "5", "v4f32", "sse", 10, true},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        Shape shape = shape_of(cases[i].kind, cases[i].size, cases[i].type);
        Synthesis answer = synthesize(NULL, &shape, NULL, cases[i].level, 0.2);
        CU_ASSERT(answer.cost <= cases[i].cost);
        CU_ASSERT(!cases[i].minimal || answer.lower_bound == cases[i].cost);
    }
}

// The costs are those of code written by hand. A pixel lists its source bytes, or z or u.
static void pixels_cost_what_experts_need(void) {
    static const struct {
        const char *pixel;
        unsigned source_bytes, outputs;
        const char *type, *level;
        unsigned cost;
    } cases[] = {
        {"3", 4, 1, "v32i8", "avx2", 9},      {"210", 3, 3, "v16i8", "sse2", 24},
        {"210", 3, 3, "v16i8", "ssse3", 11},  {"012u", 3, 4, "v16i8", "ssse3", 8},
        {"z210", 3, 4, "v16i8", "avx", 8},    {"012", 4, 3, "v16i8", "ssse3", 9},
        {"012", 4, 3, "v32i8", "avx2", 15},   {"012", 4, 3, "v64i8", "avx512", 11},
        {"0111", 2, 2, "v64i8", "avx512", 5},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        VectorType type = type_named(cases[i].type);
        unsigned size = (unsigned)strlen(cases[i].pixel);
        Network network = {type, cases[i].outputs * cases[i].source_bytes / size,
                           .output_count = cases[i].outputs};
        for (unsigned k = 0; k < network.output_count * type.lanes; k++) {
            char part = cases[i].pixel[k % size];
            network.output[k / type.lanes].type = type;
            network.output[k / type.lanes].lane[k % type.lanes] =
                (int16_t)(part == 'z'   ? MASK_ZERO
                          : part == 'u' ? MASK_ANY
                                        : (int)(k / size * cases[i].source_bytes) + part - '0');
        }
        CU_ASSERT(synthesize(&network, NULL, NULL, cases[i].level, 0.3).cost <= cases[i].cost);
    }
}

static void any_masks_are_routed(void) {
    static const char *const targets[][2] = {
        {"v4f32", "sse"}, {"v8i32", "avx2"}, {"v8i16", "sse4.1"}, {"v8f64", "avx512f"}};
    Random random = {6};
    for (unsigned round = 0; round < 12; round++) {
        Network network = {type_named(targets[round % 4][0]),
                           .input_count = 1 + random_below(&random, 5),
                           .output_count = 1 + random_below(&random, 3)};
        unsigned size = network.type.lane_bits / 8;
        for (unsigned i = 0; i < network.output_count; i++) {
            Mask *mask = &network.output[i];
            mask->type = network.type;
            for (unsigned lane = 0; lane < network.type.lanes; lane++) {
                mask->lane[lane] =
                    (int16_t)((int)random_below(&random,
                                                network.input_count * network.type.lanes + 3) -
                              3);
                mask->constant[(size_t)lane * size] = mask->lane[lane] == MASK_CONSTANT ? 0x5A : 0;
            }
        }
        synthesize(&network, NULL, NULL, targets[round % 4][1], 0.02);
    }
}

// Counting each demand anew would give a bound of 2.
static void equal_outputs_are_made_once(void) {
    const VectorType type = {ELEMENT_FLOAT, 32, 4};
    const Mask low = {type, .lane = {0, 4, 1, 5}};
    Network network = {type, 2, 3, {low, low, {type, .lane = {4, 5, MASK_ANY, 7}}}};
    Synthesis answer = synthesize(&network, NULL, NULL, "sse", 1);
    CU_ASSERT_EQUAL(answer.cost, 1);
    CU_ASSERT_EQUAL(answer.lower_bound, 1);
}

enum { MOST_ROWS = 7, MOST_ROW_BYTES = 70 };

static Term row_address(Spec *spec, unsigned pointer, unsigned row, int offset) {
    Terms *terms = spec->terms;
    Term stride = term_sign_extend(terms, spec_argument(spec, 2, 0, 32), 64);
    Term distance = term_add(terms, term_mul(terms, stride, term_constant(terms, 64, row)),
                             term_constant(terms, 64, (uint64_t)offset));
    return term_add(terms, spec_argument(spec, pointer, 0, 64), distance);
}

// f(src, dst, stride) reads rows of any length, then writes rows of runs from them and constants.
// Unless the buffers are disjoint, any two rows may overlap.
static bool read_random_rows(const ProofSource *source, Spec *spec, Error *error) {
    Random random = {source->number};
    unsigned grain = 1U << random_below(&random, 3);
    spec->buffers_disjoint = random_below(&random, 3) > 0;
    spec_add_parameter(spec, &(SpecParameter){.type = POINTER_TYPE});
    spec_add_parameter(spec, &(SpecParameter){.type = POINTER_TYPE});
    spec_add_parameter(spec, &(SpecParameter){.type = {VALUE_INTEGER, 32, 1, false}});
    SpecByte inputs[MOST_ROWS * MOST_ROW_BYTES], row[MOST_ROW_BYTES];
    unsigned rows = 1 + random_below(&random, MOST_ROWS);
    unsigned size = grain * (1 + random_below(&random, MOST_ROW_BYTES / grain / rows));
    int offset = (int)(grain * random_below(&random, 3)) - (int)grain;
    for (unsigned i = 0; i < rows; i++)
        spec_load(spec, row_address(spec, 0, i, offset), size, 1, NULL, &inputs[(size_t)i * size]);
    unsigned total = rows * size, at = 0;
    rows = 1 + random_below(&random, 4);
    size = grain * (1 + random_below(&random, MOST_ROW_BYTES / grain / rows));
    for (unsigned i = 0; i < rows; i++) {
        bool is_constant = false;
        for (unsigned k = 0; k < size; k++, at++) {
            if (k % grain == 0 && random_below(&random, 3) == 0)
                at = grain * random_below(&random, total / grain);
            is_constant = k % grain ? is_constant : random_below(&random, 12) == 0;
            row[k] = is_constant
                         ? spec_byte(spec->terms, term_constant(spec->terms, 8, at % 3 * 255 / 2))
                         : inputs[at % total];
        }
        spec_store(spec, row_address(spec, 1, i, 0), size, 1, NULL, row);
    }
    return spec_complete(spec, error);
}

static void any_rows_are_moved(void) {
    static const char *const levels[] = {"sse2", "ssse3",   "sse4.1", "avx",
                                         "avx2", "avx512f", "avx512", "avx512vbmi"};
    const char *rounds = getenv("VSHUF_TEST_ROUNDS");
    for (size_t seed = 0; seed < (rounds ? strtoul(rounds, NULL, 10) : 32); seed++)
        synthesize(NULL, NULL, &(ProofSource){read_random_rows, .number = seed},
                   levels[seed % LENGTH(levels)], 0.01);
}

RUN_TESTS(TEST(shapes_mean_what_they_say), TEST(best_known_costs_are_reached),
          TEST(pixels_cost_what_experts_need), TEST(any_masks_are_routed),
          TEST(equal_outputs_are_made_once), TEST(any_rows_are_moved))
