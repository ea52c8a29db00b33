// Picks each gate's mnemonic, in the type's own domain where the level has it.
#include "solver/logic/logic_steps.h"

#include "semantics/term/term.h"

typedef enum { SPELL_PS, SPELL_PD, SPELL_INTEGER, SPELL_D, SPELL_Q, SPELLINGS } GateSpelling;

#define BOTH(name)                                                                                 \
    { ZYDIS_MNEMONIC_##name, ZYDIS_MNEMONIC_V##name }
#define EVEX(name)                                                                                 \
    { ZYDIS_MNEMONIC_V##name, ZYDIS_MNEMONIC_V##name }
#define BINARY(name)                                                                               \
    { BOTH(name##PS), BOTH(name##PD), BOTH(P##name), EVEX(P##name##D), EVEX(P##name##Q) }

// The legacy name, then the VEX or EVEX one.
static const ZydisMnemonic mnemonics[GATE_KINDS][SPELLINGS][2] = {
    [GATE_AND] = BINARY(AND),
    [GATE_AND_NOT] = BINARY(ANDN),
    [GATE_OR] = BINARY(OR),
    [GATE_XOR] = BINARY(XOR),
    [GATE_SELECT] = {[SPELL_INTEGER] = EVEX(PCMOV)},
    [GATE_TERNARY] = {[SPELL_D] = EVEX(PTERNLOGD), [SPELL_Q] = EVEX(PTERNLOGQ)},
};

// As vpternlog's immediate over (first, second, second).
static const uint8_t binary_tables[GATE_KINDS] = {
    [GATE_AND] = 0xC0, [GATE_AND_NOT] = 0x0C, [GATE_OR] = 0xFC, [GATE_XOR] = 0x3C};

static Isa required(GateKind kind, GateSpelling spelling, unsigned width) {
    if (kind == GATE_SELECT)
        return width <= 32 ? ISA_XOP : ISA_OTHER;
    if (spelling >= SPELL_D)
        return kind == GATE_TERNARY || width == 64 ? ISA_AVX512F : ISA_AVX512VL;
    if (spelling == SPELL_INTEGER)
        return width == 16 ? ISA_SSE2 : width == 32 ? ISA_AVX2 : ISA_OTHER;
    return width == 64 ? ISA_AVX512DQ : spelling == SPELL_PD ? ISA_SSE2 : ISA_SSE;
}

static bool choose_form(GateKind kind, VectorType type, const SearchRules *rules, Step *form) {
    bool wide = type.lane_bits == 64;
    bool floating = type.kind == ELEMENT_FLOAT && type.lane_bits >= 32;
    const GateSpelling order[] = {floating ? (wide ? SPELL_PD : SPELL_PS) : SPELL_INTEGER,
                                  SPELL_INTEGER,
                                  wide ? SPELL_Q : SPELL_D,
                                  SPELL_PS,
                                  SPELL_PD,
                                  wide ? SPELL_D : SPELL_Q};
    unsigned width = MAXIMUM(type_bytes(type), 16U);
    for (size_t i = 0; i < LENGTH(order); i++) {
        const ZydisMnemonic *names = mnemonics[kind][order[i]];
        if (!names[0] || rules_exclude(rules, names[0]) ||
            !isa_includes(rules->isa, required(kind, order[i], width)))
            continue;
        bool legacy = !(rules->isa & ISA_AVX);
        // Without AVX512VL, a narrow value goes through the whole register.
        bool widened = kind == GATE_TERNARY && !(rules->isa & ISA_AVX512VL);
        *form = step_of_kind(STEP_INSTRUCTION, widened ? 64 : width);
        form->mnemonic = names[!legacy];
        form->encoding = kind == GATE_SELECT                  ? ZYDIS_INSTRUCTION_ENCODING_XOP
                         : order[i] >= SPELL_D || width == 64 ? ZYDIS_INSTRUCTION_ENCODING_EVEX
                         : legacy                             ? ZYDIS_INSTRUCTION_ENCODING_LEGACY
                                                              : ZYDIS_INSTRUCTION_ENCODING_VEX;
        form->source_count = (uint8_t)gate_operands(kind);
        form->overwrites_first = legacy || kind == GATE_TERNARY;
        form->has_immediate = kind == GATE_TERNARY;
        return true;
    }
    return false;
}

static bool can_make_ones(const SearchRules *rules) {
    return rules->isa & ISA_SSE2;
}

LogicForms logic_forms(VectorType type, const SearchRules *rules) {
    LogicForms forms = {.rules = rules};
    if (!rules->no_constants || can_make_ones(rules))
        forms.kinds = 1U << GATE_CONSTANT;
    for (GateKind kind = GATE_AND; kind < GATE_KINDS; kind++)
        forms.kinds |= (unsigned)choose_form(kind, type, rules, &forms.form[kind]) << kind;
    if (!(forms.kinds >> GATE_TERNARY & 1))
        return forms;
    for (GateKind kind = GATE_AND; kind <= GATE_XOR; kind++) {
        if (!(forms.kinds >> kind & 1)) {
            forms.form[kind] = forms.form[GATE_TERNARY];
            forms.form[kind].immediate = binary_tables[kind];
        }
    }
    forms.kinds = (forms.kinds | GATES_BINARY) & ~(1U << GATE_SELECT);
    return forms;
}

int logic_add_constant(const LogicForms *forms, uint64_t lane, Program *program) {
    const SearchRules *rules = forms->rules;
    unsigned lane_bytes = program->type.lane_bits / 8;
    Step step = step_of_kind(STEP_CONSTANT, MAXIMUM(type_bytes(program->type), 16U));
    if (lane == 0)
        step.kind = STEP_ZERO;
    else if (lane == low_bits(program->type.lane_bits) && can_make_ones(rules))
        step.kind = STEP_ONES;
    else
        for (unsigned i = 0; i < step.width; i++)
            step.bytes[i] = (uint8_t)(lane >> i % lane_bytes * 8);
    return program_add(program, &step);
}

static int add_gate(const LogicForms *forms, const Gate *gate, const int *steps, Program *program) {
    Step step = forms->form[gate->kind];
    step.immediate |= gate->table;
    for (unsigned k = 0; k < step.source_count; k++) {
        int operand = gate->operand[MINIMUM(k, gate_operands(gate->kind) - 1)];
        step.source[k] = (StepSource){.step = steps[operand], .width = step.width};
    }
    return program_add(program, &step);
}

int logic_add_circuit(const LogicForms *forms, const CircuitProblem *problem,
                      const Circuit *circuit, const uint64_t *positions, const int *inputs,
                      Program *program) {
    int steps[CIRCUIT_MAX_GATES] = {0};
    for (int i = 0; i < circuit->count; i++) {
        const Gate *gate = &circuit->gate[i];
        if (gate->kind == GATE_INPUT) {
            steps[i] = inputs[i];
        } else if (gate->kind == GATE_CONSTANT) {
            uint64_t lane = 0;
            for (unsigned class = 0; class < problem->classes; class ++)
                lane |= gate->bits >> (class << problem->variables) & 1 ? positions[class] : 0;
            steps[i] = logic_add_constant(forms, lane, program);
        } else {
            steps[i] = add_gate(forms, gate, steps, program);
        }
        if (steps[i] == NO_STEP)
            return NO_STEP;
    }
    return steps[circuit->output];
}

static bool can_fold(const Program *program, StepSource source) {
    const Step *value = &program->steps.items[source.step];
    bool in_memory = value->kind == STEP_CONSTANT ||
                     (value->kind == STEP_INPUT && program->memory_inputs >> value->value & 1);
    unsigned uses = 0;
    for (size_t i = 0; in_memory && i < program->steps.count; i++)
        for (unsigned k = 0; k < program->steps.items[i].source_count; k++)
            uses += program->steps.items[i].source[k].step == source.step;
    return uses == 1 && source.width == value->width;
}

// Makes source `k` the last, if the step can then mean the same.
static bool move_last(Step *step, unsigned k) {
    unsigned last = step->source_count - 1U;
    for (GateSpelling spelling = 0; k != last && spelling < SPELLINGS; spelling++)
        if (step->mnemonic == mnemonics[GATE_AND_NOT][spelling][0] ||
            step->mnemonic == mnemonics[GATE_AND_NOT][spelling][1] ||
            step->mnemonic == ZYDIS_MNEMONIC_VPCMOV)
            return false;
    StepSource moved = step->source[k];
    step->source[k] = step->source[last];
    step->source[last] = moved;
    unsigned table = 0;
    for (unsigned row = 0; row < 8; row++) {
        bool differ = (row >> (last - k) ^ row) & 1;
        table |= (step->immediate >> (differ ? row ^ 1 ^ 1U << (last - k) : row) & 1U) << row;
    }
    step->immediate = (uint8_t)table;
    return true;
}

void logic_fold_loads(Program *program) {
    for (size_t i = 0; i < program->steps.count; i++) {
        Step *step = &program->steps.items[i];
        for (unsigned k = step->source_count; k-- > 0;) {
            if (can_fold(program, step->source[k]) && move_last(step, k)) {
                step->source[step->source_count - 1].in_memory = true;
                break;
            }
        }
    }
}
