// Timings for every form, and answers that follow the CPU.
#include "formats/text/mask/mask_text.h"
#include "solver/cpu/cpu_model.h"
#include "solver/cpu/tuning.h"
#include "solver/sat/moves.h"
#include "tests/helpers/harness.h"
#include "tests/helpers/labelled.h"

#include <string.h>

static void every_form_has_timings(void) {
    for (size_t i = 0; cpu_at(i); i++) {
        Error error;
        Isa isa = 0;
        CU_ASSERT(isa_parse(cpu_name(cpu_at(i)), &isa, &error));
        unsigned missing = 0;
        for (const CatalogForm *form = catalog_forms; form < catalog_forms + catalog_form_count;
             form++) {
            for (int prelude = 0; isa_includes(isa, form->isa) && prelude <= !!form->prelude;
                 prelude++) {
                Step step = cell_move_step(&(CellMove){.form = form, .is_prelude = prelude}, 0);
                const Timing *timing = cpu_timing(cpu_at(i), &step);
                bool is_free = timing && !timing->latency && form->operand_count == 2;
                if ((!timing || is_free) && ++missing < 20)
                    printf("\n%s lacks %s at %u bytes", cpu_name(cpu_at(i)),
                           ZydisMnemonicGetString(step.mnemonic), step.width);
            }
        }
        CU_ASSERT_EQUAL(missing, 0);
    }
}

static CpuEstimate tuned(const char *text, const char *cpu, ObjectiveKind kind) {
    Error error;
    Mask mask;
    SearchRules rules = {0};
    Objective objective = {kind, cpu_find(cpu, &error)};
    Shuffle shuffle;
    CU_ASSERT_FATAL(shuffle_parse_typed(text, &shuffle, &error) &&
                    isa_parse(cpu, &rules.isa, &error));
    shuffle_as_mask(&shuffle, &mask);
    Tuner *tuner = tuner_new(&rules, objective, &error);
    Answer answer = {0};
    CU_ASSERT_FATAL(tuner && tuner_mask(tuner, &mask, NULL, &answer, &error));
    CU_ASSERT(computes_masks(&answer.program, &mask));
    CU_ASSERT(answer.lower_bound <= answer.cost);
    CpuEstimate estimate = cpu_estimate(objective.cpu, &answer.program);
    program_free(&answer.program);
    tuner_free(tuner);
    return estimate;
}

// The figures are llvm-mca's for sequences written by hand.
static void answers_suit_the_cpu(void) {
    // Two vpermps, one a cycle after the other, and a blend.
    const char *scattered = "v8f32 4,1,5,14,13,7,14,7";
    CU_ASSERT(tuned(scattered, "skylake", OBJECTIVE_LATENCY).latency <= 5);
    CU_ASSERT(tuned(scattered, "skylake", OBJECTIVE_THROUGHPUT).throughput <= 2);
    // vpermps takes 8 cycles here, but vperm2f128 and vshufps take 4.
    const char *reverse = "v8f32 7,6,5,4,3,2,1,0";
    CU_ASSERT_EQUAL(tuned(reverse, "skylake", OBJECTIVE_LATENCY).latency, 3);
    CU_ASSERT_EQUAL(tuned(reverse, "znver3", OBJECTIVE_LATENCY).latency, 4);
    // vshufps has two ports here, and vpermilps one.
    CU_ASSERT(tuned("v8f32 1,0,3,3,5,4,7,7", "icelake-server", OBJECTIVE_THROUGHPUT).throughput <=
              0.5);
}

// Measured on that CPU: 1 cycle without the write mask, and about 3 with it.
static void masked_bytes_are_slow_on_skylake_servers(void) {
    Error error;
    const Cpu *cpu = cpu_find("skylake-avx512", &error);
    Step step = step_of_kind(STEP_INSTRUCTION, 64);
    step.mnemonic = ZYDIS_MNEMONIC_VPSHUFB;
    CU_ASSERT_EQUAL(cpu_timing(cpu, &step)->latency, 1);
    step.write_mask = 0;
    CU_ASSERT_EQUAL(cpu_timing(cpu, &step)->latency, 3);
}

static void an_unknown_cpu_lists_the_known(void) {
    Error error;
    CU_ASSERT_PTR_NULL(cpu_find("pentium", &error));
    CU_ASSERT_PTR_NOT_NULL(strstr(error.message, "znver4"));
}

RUN_TESTS(TEST(every_form_has_timings), TEST(answers_suit_the_cpu),
          TEST(masked_bytes_are_slow_on_skylake_servers), TEST(an_unknown_cpu_lists_the_known))
