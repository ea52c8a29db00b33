// Allocation must keep a Program's meaning and cost, and copy as little as possible.
#include "formats/emit/routine_text.h"
#include "semantics/code/cost.h"
#include "semantics/program/step.h"
#include "solver/codegen/allocate.h"
#include "tests/helpers/harness.h"
#include "tests/helpers/random_program.h"

#define M(name) ZYDIS_MNEMONIC_##name

enum { A, B };
enum { ROUNDS = 300 };

static const VectorType V4F32 = {ELEMENT_FLOAT, 32, 4};

// Returns the routine's copies and spills.
static Routine check(const Program *program, const SearchRules *rules, Random *random) {
    Routine routine = {0};
    Image image = {0};
    CodeCost cost = {0};
    Error error = {0};
    CostRules pricing = {type_bytes(program->type), program->stores.count > 0,
                         program->stores.count > 0};
    bool made = allocate_routine(program, rules, &routine, &error) &&
                routine_image(&routine, "f", &image, &error) &&
                code_cost(&image, image.symbols.items, pricing, &cost, &error);
    EXPECT_TEXT(error.message, "");
    CU_ASSERT_FATAL(made);
    bool is_right = image_runs_as(&image, "f", program, random) && cost.copies == routine.copies &&
                    cost.ops == program_cost(program, false);
    if (!is_right)
        printf("cost %u for %u, copies %u for %u:\n%s", cost.ops, program_cost(program, false),
               cost.copies, routine.copies,
               routine_text(&routine, &(EmitOptions){.name = "wrong"}, &error));
    CU_ASSERT_FATAL(is_right);
    Routine counts = {.copies = routine.copies, .spills = routine.spills};
    image_free(&image);
    routine_free(&routine);
    return counts;
}

static int add(Program *program, ZydisMnemonic mnemonic, int first, int second, int third) {
    Step step = step_of_kind(STEP_INSTRUCTION, type_bytes(program->type));
    int sources[] = {first, second, third};
    step.mnemonic = mnemonic;
    step.overwrites_first = true;
    for (; step.source_count < 3 && sources[step.source_count] != NO_STEP; step.source_count++)
        step.source[step.source_count] =
            (StepSource){.step = sources[step.source_count], .width = step.width};
    return program_add(program, &step);
}

static int add_constant(Program *program, uint8_t seed) {
    Step constant = step_of_kind(STEP_CONSTANT, type_bytes(program->type));
    for (unsigned i = 0; i < constant.width; i++)
        constant.bytes[i] = (uint8_t)scramble(seed + i);
    return program_add(program, &constant);
}

static Program start(const char *level_name) {
    Program program;
    CU_ASSERT_FATAL(program_init(&program, V4F32, level(level_name), 2));
    return program;
}

static unsigned copies_for(Program *program, int result, const SearchRules *rules) {
    program->output[program->output_count++] = result;
    unsigned copies = check(program, rules, &(Random){1}).copies;
    CU_ASSERT_EQUAL(allocate_copies(program, rules), copies);
    program_free(program);
    return copies;
}

static void commuting_saves_the_final_copy(void) {
    Program program = start("sse2");
    CU_ASSERT_EQUAL(copies_for(&program, add(&program, M(UNPCKLPS), B, A, NO_STEP), NULL), 1);
    program = start("sse2");
    CU_ASSERT_EQUAL(copies_for(&program, add(&program, M(ORPS), B, A, NO_STEP), NULL), 0);
    program = start("sse2");
    CU_ASSERT_EQUAL(copies_for(&program, add(&program, M(MOVSD), B, A, NO_STEP), NULL), 0);
    program = start("sse2");
    SearchRules rules = {.excluded = (ZydisMnemonic[]){M(VSHUFPD)}, .excluded_count = 1};
    CU_ASSERT_EQUAL(copies_for(&program, add(&program, M(MOVSD), B, A, NO_STEP), &rules), 1);
    program = start("avx512");
    int index = add_constant(&program, 1);
    CU_ASSERT_EQUAL(copies_for(&program, add(&program, M(VPERMT2PS), B, index, A), NULL), 0);
}

static void a_value_is_overwritten_by_its_last_reader(void) {
    Program program = start("sse");
    int low = add(&program, M(UNPCKLPS), A, A, NO_STEP);
    int high = add(&program, M(UNPCKHPS), B, A, NO_STEP);
    CU_ASSERT_EQUAL(copies_for(&program, add(&program, M(MOVLHPS), low, high, NO_STEP), NULL), 0);
}

// a must leave xmm0 for the selector, and the result must come back to it.
static void blendv_costs_two_copies(void) {
    Program program = start("sse4.1");
    int selector = add_constant(&program, 1);
    CU_ASSERT_EQUAL(copies_for(&program, add(&program, M(BLENDVPS), A, B, selector), NULL), 2);
}

// a is in xmm5 and b on the stack. Only the result's xmm3 may change, and if that is a's, too
// little.
static void a_fragment_keeps_to_its_linkage(void) {
    Program program = start("sse2");
    program.memory_inputs = 1 << B;
    program.output[program.output_count++] = add(&program, M(UNPCKLPS), B, A, NO_STEP);
    Linkage linkage = {
        .convention = &CONVENTION_SYSV,
        .input = {{.place = PLACE_VECTOR, .number = 5}, {.place = PLACE_GENERAL, .number = RSP}},
        .input_offset = {0, 24},
        .output = {.place = PLACE_VECTOR, .number = 3}};
    // movups xmm3, [rsp+24]; unpcklps xmm3, xmm5
    static const char *const expected[] = {"\x0f\x10\x5c\x24\x18", "\x0f\x14\xdd"};
    Routine routine;
    Error error;
    CU_ASSERT_FATAL(allocate_linked(&program, NULL, &linkage, &routine, &error));
    CU_ASSERT_FATAL(routine.lines.count == LENGTH(expected));
    for (size_t i = 0; i < LENGTH(expected); i++)
        CU_ASSERT(memcmp(routine.lines.items[i].bytes, expected[i], strlen(expected[i])) == 0);
    routine_free(&routine);
    linkage.output.number = 5;
    CU_ASSERT_FALSE(allocate_linked(&program, NULL, &linkage, &routine, &error));
    program_free(&program);
}

// A constant that is only loaded would be priced as a folded one.
static bool loads_from_memory(const Step *form) {
    const char *name = ZydisMnemonicGetString(form->mnemonic);
    return form->source[form->source_count - 1].in_memory &&
           (strstr(name, "mov") || strstr(name, "broadcast") || strstr(name, "lddqu"));
}

// Nor is a whole copy ever a step.
static bool is_copy(const Step *form) {
    const char *name = ZydisMnemonicGetString(form->mnemonic);
    return form->write_mask == NO_STEP &&
           (strstr(name, "mova") || strstr(name, "movu") || strstr(name, "movdq"));
}

// XOP's shifts are undefined for large counts, which the emulator spreads further than a step does.
static bool may_be_undefined(const Step *form) {
    return form->encoding == ZYDIS_INSTRUCTION_ENCODING_XOP &&
           strstr(ZydisMnemonicGetString(form->mnemonic), "vpsh");
}

static void grow(Program *program, const Forms *forms, unsigned count, unsigned window,
                 Random *random) {
    while (count > 0) {
        Step form = forms->items[random_below(random, forms->count)];
        if (!loads_from_memory(&form) && !is_copy(&form) && !may_be_undefined(&form)) {
            program->output[0] = add_random_step(program, form, window, random);
            count--;
        }
    }
    program->output_count = 1;
}

// The inputs become loads, and the last values are stored, each over the end of the one before.
static void put_in_buffers(Program *program, unsigned overlap) {
    unsigned width = type_bytes(program->type);
    for (unsigned i = 0; i < program->input_count; i++) {
        Step *load = &program->steps.items[i];
        load->kind = STEP_LOAD;
        load->value = (uint64_t)i * width;
        load->place = (BufferPlace){.offset = (int32_t)load->value};
    }
    program->input_count = program->output_count = 0;
    for (size_t i = program->steps.count; i-- > 0 && program->stores.count < 64;) {
        BufferPlace place = {1, .offset = (int32_t)(program->stores.count * (width - overlap))};
        if (program->steps.items[i].kind != STEP_WRITE_MASK &&
            !step_is_general(&program->steps.items[i]))
            CU_ASSERT_FATAL(
                ARRAY_PUSH(&program->stores, (Store){(int)i, place, (uint8_t)width, 0}));
    }
}

// Returns the spills.
static unsigned check_random_programs(const char *level_name, unsigned width) {
    Random random = {width};
    Forms forms = forms_at(level(level_name), width);
    VectorType type = {ELEMENT_INTEGER, 32, width / 4};
    unsigned spills = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        Program program;
        bool is_network = round % 30 == 0;
        CU_ASSERT_FATAL(program_init(&program, type, level(level_name), is_network ? 40 : 3));
        program.memory_inputs = is_network ? 0 : round % 4;
        grow(&program, &forms, is_network ? 20 + 2 * (round % 300) : 1 + round % 12,
             is_network ? 400 : 5, &random);
        if (is_network)
            put_in_buffers(&program, round % 60 ? 4 : 0);
        CU_ASSERT_FATAL(program_prune(&program));
        spills += check(&program, NULL, &random).spills;
        program_free(&program);
    }
    free(forms.items);
    return spills;
}

static void random_programs_keep_meaning_and_cost(void) {
    CU_ASSERT(check_random_programs("sse4.1", 16) > 0);
    CU_ASSERT(check_random_programs("xop", 32) > 0);
    CU_ASSERT(check_random_programs("avx512f", 64) > 0);
    CU_ASSERT(check_random_programs("avx512vbmi", 32) > 0);
}

RUN_TESTS(TEST(a_fragment_keeps_to_its_linkage), TEST(commuting_saves_the_final_copy),
          TEST(a_value_is_overwritten_by_its_last_reader), TEST(blendv_costs_two_copies),
          TEST(random_programs_keep_meaning_and_cost))
