// Whatever is printed for an instruction form must, once assembled or compiled, compute what the
// form means. `make check` compiles a sample; VSHUF_ALL_FORMS=1 compiles every form.
#include "formats/code/code.h"
#include "formats/emit/routine_text.h"
#include "solver/codegen/allocate.h"
#include "support/process.h"
#include "tests/helpers/harness.h"
#include "tests/helpers/random_program.h"

enum { SAMPLE_STRIDE = 41, NAME_SIZE = 24 };

typedef struct {
    ARRAY(Routine) routines;
} Suite;

static Suite make_suite(const char *level_name, unsigned width, unsigned stride) {
    Random random = {width};
    Suite suite = {0};
    Isa isa = level(level_name);
    Forms forms = forms_at(isa, width);
    CU_ASSERT(forms.count > 100);
    for (size_t i = 0; i < forms.count; i += getenv("VSHUF_ALL_FORMS") ? 1 : stride) {
        Program program;
        Routine routine;
        Error error;
        unsigned lane_bits = 32U << i % 2;
        VectorType type = {i % 3 ? ELEMENT_FLOAT : ELEMENT_INTEGER, lane_bits,
                           8 * width / lane_bits};
        CU_ASSERT_FATAL(program_init(&program, type, isa, 3));
        program.memory_inputs = 1U << i % 3;
        program.output[program.output_count++] =
            add_random_step(&program, forms.items[i], 8, &random);
        CU_ASSERT_FATAL(allocate_routine(&program, NULL, &routine, &error));
        CU_ASSERT_FATAL(ARRAY_PUSH(&suite.routines, routine));
        program_free(&program);
    }
    free(forms.items);
    return suite;
}

static void free_suite(Suite *suite) {
    for (size_t i = 0; i < suite->routines.count; i++)
        routine_free(&suite->routines.items[i]);
    free(suite->routines.items);
}

static char *text_of(const Suite *suite, size_t index, EmitFormat format) {
    char name[NAME_SIZE];
    Error error;
    snprintf(name, sizeof name, "f%zu", index);
    return routine_text(&suite->routines.items[index], &(EmitOptions){format, .name = name},
                        &error);
}

// False if it fails, or the compiler is not installed.
static bool compile(const char *compiler, Buffer *source) {
    // The first line names the options.
    const char *script = "read -r line; cat | $0 -O2 -Wall -Wextra -Wpedantic -Werror "
                         "${line#*with} -S -o - -x c -";
    Command command = {.arguments = (const char *[]){"sh", "-c", script, compiler, NULL},
                       .input = source->data,
                       .input_size = source->size};
    ProcessResult result;
    Error error;
    CU_ASSERT_FATAL(process_run(&command, &result, &error));
    bool is_installed = result.status != 127;
    bool compiled = result.status == 0;
    if (is_installed)
        EXPECT_TEXT(result.errors.size ? result.errors.data : "", "");
    else
        skip_part(compiler, "it is not installed");
    source->size = 0;
    CU_ASSERT(buffer_append(source, result.output.data, result.output.size));
    process_result_free(&result);
    return compiled;
}

static void check(const Suite *suite, EmitFormat format, const char *compiler) {
    Buffer source = {0};
    for (size_t i = 0; i < suite->routines.count; i++) {
        char *text = text_of(suite, i, format);
        CU_ASSERT_FATAL(text && buffer_print(&source, "%s", text));
        free(text);
    }
    Image image = {0};
    Error error = {0};
    Random random = {1};
    if ((!compiler || compile(compiler, &source)) &&
        code_read_memory("printed", source.data, source.size, &image, &error)) {
        for (size_t i = 0; i < suite->routines.count; i++) {
            char name[NAME_SIZE];
            snprintf(name, sizeof name, "f%zu", i);
            if (image_runs_as(&image, name, &suite->routines.items[i].program, &random))
                continue;
            char *text = text_of(suite, i, format);
            printf("under %s:\n%s", compiler ? compiler : "as", text);
            free(text);
            CU_FAIL("the printed code differs from the program");
        }
    }
    EXPECT_TEXT(error.message, "");
    image_free(&image);
    buffer_free(&source);
}

static void check_level(const char *level_name, unsigned width, unsigned stride) {
    Suite suite = make_suite(level_name, width, stride);
    check(&suite, EMIT_ATT, NULL);
    check(&suite, EMIT_INTEL, NULL);
    for (EmitFormat format = EMIT_C; format <= EMIT_C_ASM; format++) {
        check(&suite, format, "gcc");
        if (width > 16 || getenv("VSHUF_ALL_FORMS"))
            check(&suite, format, "clang");
    }
    free_suite(&suite);
}

static void legacy_forms_print_as_they_run(void) {
    check_level("sse4.1+sse4a", 16, 5);
}

static void wide_forms_print_as_they_run(void) {
    check_level("avx512vbmi+xop", 64, SAMPLE_STRIDE);
}

static void any_symbol_survives_assembly(void) {
    static const char *const names[] = {"si", "a b#c", "quote\"back\\slash", "1st", "x;ret"};
    Program program;
    Routine routine;
    Error error = {0};
    Step ones = step_of_kind(STEP_ONES, 16);
    CU_ASSERT_FATAL(program_init(&program, (VectorType){ELEMENT_FLOAT, 32, 4}, level("sse"), 0));
    program.output[program.output_count++] = program_add(&program, &ones);
    CU_ASSERT_FATAL(allocate_routine(&program, NULL, &routine, &error));
    for (size_t i = 0; i < 2 * LENGTH(names); i++) {
        EmitOptions options = {i % 2 ? EMIT_INTEL : EMIT_ATT, names[i / 2],
                               .heading = "two\nlines"};
        char *text = routine_text(&routine, &options, &error);
        Image image = {0};
        CU_ASSERT(text && code_read_memory("printed", text, strlen(text), &image, &error) &&
                  image_runs_as(&image, options.name, &program, &(Random){1}));
        EXPECT_TEXT(error.message, "");
        image_free(&image);
        free(text);
    }
    CU_ASSERT(!routine_text(&routine, &(EmitOptions){EMIT_C, .name = "int"}, &error));
    EXPECT_PART(error.message, "C reserves");
    routine_free(&routine);
    program_free(&program);
}

RUN_TESTS(TEST(legacy_forms_print_as_they_run), TEST(wide_forms_print_as_they_run),
          TEST(any_symbol_survives_assembly))
