// Describes a failed obligation for a person: what is wrong, where, and on which inputs.
#include "solver/prove/evidence/counterexample.h"

#include "solver/prove/evidence/convention_hint.h"
#include "solver/prove/evidence/lane_origins.h"
#include "solver/prove/evidence/shown_inputs.h"
#include "solver/prove/evidence/test_input.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { OVERLAP_REACH = 4096 };

static const Instruction *instruction_at(const SymbolicRun *run, uint64_t address,
                                         Stepper *stepper) {
    *stepper = (Stepper){.image = run->given.image, .pc = address};
    stepper_fetch(stepper, &(Error){0}); // cannot fail, as the run has been there
    return &stepper->instruction;
}

static void describe_fault(Proof *proof, const Naming *naming, const Obligation *failed) {
    const Valuation *valuation = naming->valuation;
    Stepper stepper;
    const Instruction *instruction = instruction_at(valuation->run, failed->instruction, &stepper);
    const char *mnemonic = instruction_name(instruction);
    proof->address = failed->instruction;
    if (failed->address == NO_TERM) {
        Error why;
        if (failed->kind == MUST_NOT_TRAP)
            error_set(&why, ERROR_FAULT, "%s %s", mnemonic, failed->complaint);
        else
            instruction_exceeds_isa(instruction, valuation->run->given.isa, &why);
        snprintf(proof->reason, sizeof proof->reason, "%s", why.message);
        return;
    }
    char address[LABEL_SIZE];
    name_address(address, naming, failed->address);
    if (failed->kind == MUST_MATCH_VOLATILE)
        snprintf(proof->reason, sizeof proof->reason, "%s %s", address, failed->complaint);
    else if (failed->kind == MUST_BE_ALIGNED)
        snprintf(proof->reason, sizeof proof->reason,
                 "%s faults unless %s is aligned to %u bytes, and that alignment is not guaranteed",
                 mnemonic, address, failed->alignment);
    else
        snprintf(proof->reason, sizeof proof->reason, "%s %s %u byte%s and so reaches %s, %s",
                 mnemonic, failed->kind == MUST_BE_READABLE ? "reads" : "writes", failed->size,
                 failed->size == 1 ? "" : "s", address, failed->complaint);
}

static bool writes_register(const Instruction *instruction, ZydisRegister name, unsigned byte) {
    if (name >= ZYDIS_REGISTER_ST0 && name <= ZYDIS_REGISTER_X87TAG)
        return instruction->decoded.meta.isa_ext == ZYDIS_ISA_EXT_X87 ||
               instruction_is_mmx(instruction);
    if (ZydisRegisterGetClass(name) != ZYDIS_REGCLASS_MASK)
        name = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    bool is_low_vector = name >= ZYDIS_REGISTER_ZMM0 && name <= ZYDIS_REGISTER_ZMM15;
    ZydisMnemonic mnemonic = instruction->decoded.mnemonic;
    if (mnemonic == ZYDIS_MNEMONIC_VZEROALL ||
        (mnemonic == ZYDIS_MNEMONIC_VZEROUPPER && byte >= 16))
        return is_low_vector;
    for (unsigned i = 0; i < instruction->decoded.operand_count; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
            operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE &&
            (operand->reg.value == name ||
             ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, operand->reg.value) ==
                 name))
            return true;
    }
    return false;
}

static uint64_t last_writer(Valuation *valuation, const Obligation *failed) {
    const SymbolicRun *run = valuation->run;
    if (failed->name) {
        Stepper stepper;
        for (size_t i = run->executed.count; i-- > 0;) {
            Executed executed = run->executed.items[i];
            const Instruction *instruction = instruction_at(run, executed.instruction, &stepper);
            if ((stepper.transfer != TRANSFER_RETURN || failed->complaint == run->wrong_popping) &&
                writes_register(instruction, failed->name, failed->byte) &&
                valuation_holds(valuation, executed.guard))
                return executed.instruction;
        }
        return 0;
    }
    uint64_t address = valuation_or_zero(valuation, failed->address);
    for (size_t i = run->writes.count; i-- > 0;) {
        const Write *write = &run->writes.items[i];
        if (address - valuation_or_zero(valuation, write->address) < write->size &&
            valuation_holds(valuation, write->guard))
            return write->instruction;
    }
    return 0;
}

// Bit i of each: the junk in register i matters.
typedef struct {
    const Terms *terms;
    uint32_t vector, general, mask, mmx;
    bool clobbered;
} JunkUsed;

static void note_junk(void *context, Term term, TermNode node) {
    JunkUsed *used = context;
    used->clobbered |= role_of(used->terms, term, NULL) == ROLE_CLOBBERED;
    if (node.kind != TERM_VARIABLE)
        return;
    if (node.value - JUNK_VECTOR < (uint64_t)VECTOR_REGISTERS * VECTOR_MAX_BYTES)
        used->vector |= 1U << (node.value - JUNK_VECTOR) / VECTOR_MAX_BYTES;
    else if (node.value - JUNK_GENERAL < GENERAL_REGISTERS)
        used->general |= 1U << (node.value - JUNK_GENERAL);
    else if (node.value - JUNK_MASK < MASK_REGISTERS)
        used->mask |= 1U << (node.value - JUNK_MASK);
    else if (node.value - JUNK_MMX < MMX_REGISTERS)
        used->mmx |= 1U << (node.value - JUNK_MMX);
}

static bool show_register(Counterexample *counterexample, unsigned name, const void *content,
                          unsigned size) {
    ShownInput input = {.lane_bits = 64, .lanes = size / 8};
    snprintf(input.name, LABEL_SIZE, "%%%s", ZydisRegisterGetString((ZydisRegister)name));
    memcpy(input.lane, content, size);
    return ARRAY_PUSH(&counterexample->inputs, input);
}

static JunkUsed junk_used(const SymbolicRun *run, const Obligation *failed) {
    JunkUsed used = {.terms = run->terms};
    TermMap seen = {0};
    term_visit(run->terms, term_folded(run->terms, failed->actual), &seen, note_junk, &used);
    term_map_free(&seen);
    return used;
}

static bool show_junk(Counterexample *counterexample, JunkUsed used) {
    const TestInput *test_input = &counterexample->test_input;
    bool shown = true;
    for (unsigned i = 0; i < VECTOR_REGISTERS; i++) {
        if (used.vector >> i & 1)
            shown &= show_register(counterexample, ZYDIS_REGISTER_ZMM0 + i, test_input->vector[i],
                                   VECTOR_MAX_BYTES);
        if (used.general >> i & 1)
            shown &=
                show_register(counterexample, ZYDIS_REGISTER_RAX + i, &test_input->general[i], 8);
        if (used.mask >> i & 1)
            shown &= show_register(counterexample, ZYDIS_REGISTER_K0 + i, &test_input->mask[i], 8);
        if (used.mmx >> i & 1)
            shown &= show_register(counterexample, ZYDIS_REGISTER_MM0 + i, &test_input->mmx[i], 8);
    }
    return shown;
}

__attribute__((format(printf, 2, 3))) static void add_to_reason(Proof *proof, const char *format,
                                                                ...) {
    size_t length = strlen(proof->reason);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(proof->reason + length, sizeof proof->reason - length, format, arguments);
    va_end(arguments);
}

static void mention_overlap(Proof *proof, Valuation *valuation) {
    const Spec *spec = valuation->run->spec;
    for (unsigned i = 0; i < spec->parameters.count; i++) {
        for (unsigned j = 0; j < i; j++) {
            const SpecParameter *first = &spec->parameters.items[j];
            const SpecParameter *second = &spec->parameters.items[i];
            if (first->type.kind != VALUE_POINTER || second->type.kind != VALUE_POINTER)
                continue;
            int64_t gap = (int64_t)(valuation_or_zero(valuation, spec_argument(spec, i, 0, 64)) -
                                    valuation_or_zero(valuation, spec_argument(spec, j, 0, 64)));
            if (gap <= -OVERLAP_REACH || gap >= OVERLAP_REACH)
                continue;
            add_to_reason(proof, ", when %s aliases %s%+" PRId64 " (see --assume-noalias)",
                          second->name, first->name, gap);
            return;
        }
    }
}

static bool uses_image_as_it_is(Valuation *valuation, const Obligation *failed) {
    const SymbolicRun *run = valuation->run;
    for (size_t i = 0; i < run->sections_used.count; i++) {
        uint32_t number = run->sections_used.items[i];
        const Section *section = &run->given.image->sections.items[number];
        if (valuation_or_zero(valuation, role_variable(run->terms, 64, ROLE_SECTION, number)) !=
            section->address)
            return false;
    }
    for (uint32_t i = 0; i < run->spec->objects.count; i++) {
        uint64_t address = image_memory_find_object(run->given.image, &run->spec->objects.items[i]);
        if (address &&
            valuation_or_zero(valuation, role_variable(run->terms, 64, ROLE_OBJECT, i)) != address)
            return false;
    }
    if (failed->kind != MUST_BE_READABLE && failed->kind != MUST_BE_WRITABLE)
        return true;
    const Section *reached =
        image_section_at(run->given.image, valuation_or_zero(valuation, failed->address));
    bool is_read_only =
        reached && (reached->kind == SECTION_CODE || reached->kind == SECTION_CONSTANT);
    return !reached || (is_read_only && failed->kind == MUST_BE_WRITABLE);
}

// A size with one value is stated by the facts, or by the case.
static void mention_sizes(Proof *proof, const Spec *spec) {
    const char *joint = ", with";
    for (size_t i = 0; i < spec->parameters.count; i++) {
        const ShownInput *input = &proof->counterexample->inputs.items[i];
        ValueSet values = spec->parameters.items[i].values;
        if (input->is_size && (!values.step || value_set_last(values) > 0)) {
            add_to_reason(proof, "%s %s = %" PRId64, joint, input->name,
                          signed_bits(input->lane[0], input->lane_bits));
            joint = ",";
        }
    }
}

static bool show_grids(Counterexample *counterexample, const Naming *naming) {
    for (size_t i = 0; i < naming->grids.count && counterexample->lanes > 0; i++) {
        const Grid *grid = &naming->grids.items[i];
        ShownGrid shown;
        snprintf(shown.name, LABEL_SIZE, "%.*s", SHOWN_NAME_LENGTH,
                 shown_base_name(naming->valuation->run, grid->base));
        name_rows(shown.pitch, naming, grid, 1);
        if (!ARRAY_PUSH(&counterexample->grids, shown))
            return false;
    }
    return true;
}

static bool describe(Proof *proof, const Naming *naming, const Obligation *failed) {
    Valuation *valuation = naming->valuation;
    Counterexample *counterexample = proof->counterexample = calloc(1, sizeof *counterexample);
    if (!counterexample || !test_input_build(&counterexample->test_input, valuation, failed))
        return false;
    counterexample->faults = failed->kind < MUST_RETURN;
    if (failed->kind == MUST_BE_WRITABLE)
        counterexample->stray_write = valuation_or_zero(valuation, failed->address);
    if (counterexample->faults)
        describe_fault(proof, naming, failed);
    else
        proof->address = last_writer(valuation, failed);
    if (failed->kind == MUST_KEEP) {
        char place[LABEL_SIZE];
        if (!failed->name)
            name_address(place, naming, failed->address);
        snprintf(proof->reason, sizeof proof->reason, "%s %s",
                 failed->name == ZYDIS_REGISTER_X87TAG ? "the x87 stack"
                 : failed->name                        ? ZydisRegisterGetString(failed->name)
                                                       : place,
                 failed->complaint);
    } else if (!counterexample->faults) {
        lane_origins_trace(counterexample, naming, failed, proof->reason, sizeof proof->reason);
        mention_overlap(proof, valuation);
    }
    JunkUsed used = junk_used(valuation->run, failed);
    counterexample->is_repeatable = !used.clobbered && failed->kind != MUST_STAY_IN_ISA &&
                                    failed->kind != MUST_MATCH_VOLATILE &&
                                    uses_image_as_it_is(valuation, failed);
    if (valuation->run->fails_by_choice)
        add_to_reason(proof, ", and no other value for the frozen bits fits every lane");
    if (used.clobbered)
        add_to_reason(proof, ", as a signal handler may overwrite what lies below the red zone");
    if (!inputs_show(counterexample, naming, failed))
        return false;
    mention_sizes(proof, valuation->run->spec);
    convention_hint(proof, valuation->run, failed);
    return show_grids(counterexample, naming) && show_junk(counterexample, used);
}

bool counterexample_describe(Proof *proof, Valuation *valuation, const Obligation *failed) {
    Naming naming = {.valuation = valuation};
    bool described =
        grids_find(&naming.grids, valuation->run->spec) && describe(proof, &naming, failed);
    free(naming.grids.items);
    return described;
}
