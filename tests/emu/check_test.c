// Tests the cross-check itself: it passes the model, and catches each fault planted in it.
#include "emu/check/check.h"
#include "emu/native/host.h"
#include "support/process.h"
#include "tests/helpers/harness.h"

#include <stdio.h>
#include <string.h>

typedef bool Execute(Machine *machine, const Instruction *instruction, Error *error);

typedef struct {
    unsigned forms, cases, faults, mismatches;
} Totals;

static bool add_up(void *context, const FormReport *report, Error *error) {
    (void)error;
    Totals *totals = context;
    totals->forms += report->oracle != ORACLE_NONE;
    totals->cases += report->cases;
    totals->faults += report->faults;
    totals->mismatches += report->mismatches;
    CU_ASSERT_EQUAL(report->mismatches > 0, report->first_mismatch[0] != '\0');
    return true;
}

static const Form *find_form_in(unsigned bits, const char *name) {
    static Forms by_mode[2];
    Forms *all = &by_mode[bits == 32];
    Error error;
    CU_ASSERT_FATAL(all->count || forms_find(bits, all, &error));
    for (size_t i = 0; i < all->count; i++)
        if (strcmp(all->items[i].name, name) == 0)
            return &all->items[i];
    CU_FAIL_FATAL("no such form");
    return NULL;
}

static const Form *find_form(const char *name) {
    return find_form_in(64, name);
}

static bool has_bochs(void) {
    ProcessResult result;
    Error error;
    bool found = process_run(
        &(Command){.arguments = (const char *[]){"bochs", "--help", NULL}, .seconds = 60}, &result,
        &error);
    process_result_free(&result);
    return found;
}

static Totals check_form(const Form *form, Execute *execute) {
    Totals totals = {0};
    Form copy = *form;
    CheckOptions options = {.seed = 7,
                            .use_host = true,
                            .use_bochs = true,
                            .execute = execute,
                            .report = add_up,
                            .context = &totals};
    Error error;
    CU_ASSERT(check_forms(&(Forms){&copy, 1, 1}, &options, &error));
    return totals;
}

static void expect_form_caught(const Form *form, Execute *faulty) {
    if (!isa_includes(isa_of_host(), form->isa) && !has_bochs()) {
        skip_part(form->name, "neither this CPU nor Bochs is there to run it");
        return;
    }
    Totals sound = check_form(form, machine_execute);
    CU_ASSERT(sound.forms == 1 && sound.cases > 50 && sound.mismatches == 0);
    CU_ASSERT(check_form(form, faulty).mismatches > 0);
}

static void expect_caught(const char *name, Execute *faulty) {
    expect_form_caught(find_form(name), faulty);
}

static bool with_meaning(Machine *machine, const Instruction *instruction,
                         void (*meaning)(Operation *), Error *error) {
    Definition definition = *instruction->definition;
    definition.meaning = meaning;
    Instruction changed = *instruction;
    changed.definition = &definition;
    return machine_execute(machine, &changed, error);
}

static void true_meaning(Operation *op) {
    definition_find(op->definition->mnemonic)->meaning(op);
}

#define WRONG_MEANING(name)                                                                        \
    static void name##_meaning(Operation *op);                                                     \
    static bool name(Machine *machine, const Instruction *instruction, Error *error) {             \
        return with_meaning(machine, instruction, name##_meaning, error);                          \
    }                                                                                              \
    static void name##_meaning(Operation *op)

WRONG_MEANING(swaps_operands) {
    Vector first = op->in[0];
    op->in[0] = op->in[1];
    op->in[1] = first;
    true_meaning(op);
}

WRONG_MEANING(stops_a_lane_early) {
    true_meaning(op);
    lane_out(op, op->lanes - 1, lane_zero(op));
}

WRONG_MEANING(misreads_one_immediate) {
    if (term_is(op->terms, op->immediate[0], 0xB7))
        op->immediate[0] = term_constant(op->terms, 8, 0x37);
    true_meaning(op);
}

WRONG_MEANING(turns_minus_zero_positive) {
    true_meaning(op);
    for (unsigned i = 0; i < op->lanes; i++)
        if (term_is(op->terms, vector_lane(op->terms, &op->out, 32, i), 0x80000000))
            lane_out(op, i, lane_zero(op));
}

static bool keeps_upper_bits(Machine *machine, const Instruction *instruction, Error *error) {
    Instruction changed = *instruction;
    changed.decoded.encoding = ZYDIS_INSTRUCTION_ENCODING_LEGACY;
    return machine_execute(machine, &changed, error);
}

static bool merges_for_zeroing(Machine *machine, const Instruction *instruction, Error *error) {
    Instruction changed = *instruction;
    changed.decoded.raw.evex.z = 0;
    return machine_execute(machine, &changed, error);
}

static bool faults_on_masked_lanes(Machine *machine, const Instruction *instruction, Error *error) {
    Instruction changed = *instruction;
    changed.decoded.meta.exception_class = ZYDIS_EXCEPTION_CLASS_E4NF;
    return machine_execute(machine, &changed, error);
}

static bool ignores_alignment(Machine *machine, const Instruction *instruction, Error *error) {
    Definition definition = *instruction->definition;
    definition.flags |= ROW_UNALIGNED;
    Instruction changed = *instruction;
    changed.definition = &definition;
    return machine_execute(machine, &changed, error);
}

// The value is right, as punpckldq uses only the low half of what it reads.
static bool reads_too_little(Machine *machine, const Instruction *instruction, Error *error) {
    Instruction changed = *instruction;
    changed.operands[2].size = 64;
    return machine_execute(machine, &changed, error);
}

static bool misses_high_registers(Machine *machine, const Instruction *instruction, Error *error) {
    Instruction changed = *instruction;
    if (changed.operands[1].reg.value == ZYDIS_REGISTER_XMM13)
        changed.operands[1].reg.value = ZYDIS_REGISTER_XMM5;
    return machine_execute(machine, &changed, error);
}

static bool clobbers_a_bystander(Machine *machine, const Instruction *instruction, Error *error) {
    machine_set(machine, ZYDIS_REGISTER_R11, term_constant(machine->terms, 64, 0));
    return machine_execute(machine, instruction, error);
}

static bool keeps_the_carry(Machine *machine, const Instruction *instruction, Error *error) {
    Term carry = machine_flag(machine, FLAG_CARRY);
    bool executed = machine_execute(machine, instruction, error);
    machine->flag[FLAG_CARRY] = carry;
    return executed;
}

static void catches_wrong_values(void) {
    expect_caught("legacy unpcklps xmm, xmm", swaps_operands);
    expect_caught("legacy shufps xmm, xmm, imm8", stops_a_lane_early);
    expect_caught("legacy pshufd xmm, xmm, imm8", misreads_one_immediate);
    expect_caught("legacy unpckhps xmm, xmm", turns_minus_zero_positive);
    expect_caught("legacy punpckhbw xmm, xmm", misses_high_registers);
    expect_caught("legacy pshufd xmm, m128, imm8", clobbers_a_bystander);
    expect_caught("legacy add r32, r32", keeps_the_carry);
}

static void catches_wrong_stores(void) {
    expect_caught("legacy movups m128, xmm", stops_a_lane_early);
}

static void catches_wrong_upper_bits_and_masking(void) {
    expect_caught("vex vshufps xmm, xmm, xmm, imm8", keeps_upper_bits);
    expect_caught("evex vpermt2ps zmm{k}{z}, zmm, zmm", merges_for_zeroing);
}

static void catches_wrong_faults(void) {
    expect_caught("legacy pand xmm, m128", ignores_alignment);
    expect_caught("vex vpunpckldq xmm, xmm, m128", reads_too_little);
    expect_caught("evex vmovdqu32 zmm{k}, m512", faults_on_masked_lanes);
}

static void trials_take_every_immediate_and_alias_operands(void) {
    const Form *form = find_form("evex vshufps zmm{k}, zmm, zmm, imm8");
    static FormTrial trials[256];
    Error error;
    CU_ASSERT_FATAL(trials_count(form) == LENGTH(trials) &&
                    trials_make(form, 1, NULL, trials, &error));
    unsigned aliased = 0;
    uint32_t destinations = 0, masks = 0;
    for (unsigned i = 0; i < LENGTH(trials); i++) {
        Instruction instruction;
        CU_ASSERT_FATAL(form_decode(form, trials[i].code, 0, &instruction));
        const ZydisDecodedOperand *operands = instruction.operands;
        CU_ASSERT_EQUAL((uint8_t)operands[4].imm.value.u, i);
        aliased += operands[0].reg.value == operands[3].reg.value;
        destinations |= 1U << (operands[0].reg.value - ZYDIS_REGISTER_ZMM0);
        masks |= 1U << (operands[1].reg.value - ZYDIS_REGISTER_K0);
    }
    CU_ASSERT(aliased > 10 && __builtin_popcount(destinations) >= 30 && masks == 0xFE);
}

static bool with_wide_stack(Machine *machine, const Instruction *instruction, Error *error) {
    Instruction changed = *instruction;
    changed.decoded.stack_width = 64;
    return machine_execute(machine, &changed, error);
}

static bool with_wide_addresses(Machine *machine, const Instruction *instruction, Error *error) {
    Instruction changed = *instruction;
    changed.decoded.address_width = 64;
    return machine_execute(machine, &changed, error);
}

static bool keeps_x87_values(Machine *machine, const Instruction *instruction, Error *error) {
    Machine before = *machine;
    bool executed = machine_execute(machine, instruction, error);
    memcpy(machine->x87, before.x87, sizeof before.x87);
    return executed;
}

static void catches_faults_of_32_bit_code(void) {
    expect_caught("legacy fxch reg", keeps_x87_values);
    if (!host_runs_32_bit_code()) {
        skip_part("i386", "this system does not run 32-bit code");
        return;
    }
    expect_form_caught(find_form_in(32, "vex vzeroall"), with_wide_stack);
    expect_form_caught(find_form_in(32, "legacy movups xmm, m128"), with_wide_addresses);
    expect_form_caught(find_form_in(32, "legacy fstp m32"), keeps_x87_values);
}

// A row that no opcode reaches would never be checked.
static void every_row_has_a_form(void) {
    Forms forms;
    Error error;
    CU_ASSERT_FATAL(forms_find(64, &forms, &error));
    static bool found[ZYDIS_MNEMONIC_MAX_VALUE + 1];
    for (size_t i = 0; i < forms.count; i++) {
        found[forms.items[i].key.mnemonic] = true;
        CU_ASSERT(i == 0 || strcmp(forms.items[i].name, forms.items[i - 1].name) != 0);
    }
    for (ZydisMnemonic mnemonic = 1; mnemonic <= ZYDIS_MNEMONIC_MAX_VALUE; mnemonic++)
        if (definition_find(mnemonic) && !found[mnemonic]) {
            printf("(%s has no form) ", ZydisMnemonicGetString(mnemonic));
            CU_FAIL("a row has no form");
        }
    forms_free(&forms);
}

RUN_TESTS(TEST(catches_wrong_values), TEST(catches_wrong_stores),
          TEST(catches_wrong_upper_bits_and_masking), TEST(catches_wrong_faults),
          TEST(trials_take_every_immediate_and_alias_operands), TEST(catches_faults_of_32_bit_code),
          TEST(every_row_has_a_form))
