// Finds each decoded instruction in the CPU's model, and sums the demands on the ports.
#include "jobs/audit/code_cycles.h"

#include "semantics/code/cost.h"
#include "semantics/code/stepper.h"
#include "solver/cpu/cpu_model.h"
#include "support/text.h"

// The most that any model charges.
enum { RETURN_MICRO_OPS = 3 };

static const Timing portless = {.micro_ops = 1};

typedef struct {
    const Cpu *cpu;
    CyclesBound bound;
    PortLoad load;
    bool is_exact;
} PortDemand;

// What selects an instruction's timing.
typedef struct {
    unsigned width; // of the widest vector register, or 0
    bool loads, stores, has_immediate, has_general;
} OperandMix;

static OperandMix operand_mix(const Instruction *instruction) {
    OperandMix mix = {0};
    for (unsigned i = 0; i < instruction->decoded.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        mix.has_immediate |= operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
            operand->mem.type != ZYDIS_MEMOP_TYPE_AGEN) {
            mix.loads |= !!(operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ);
            mix.stores |= !!(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE);
        }
        if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER)
            continue;
        ZydisRegisterClass kind = ZydisRegisterGetClass(operand->reg.value);
        unsigned width = kind == ZYDIS_REGCLASS_ZMM   ? 64
                         : kind == ZYDIS_REGCLASS_YMM ? 32
                         : kind == ZYDIS_REGCLASS_XMM ? 16
                                                      : 0;
        mix.width = MAXIMUM(mix.width, width);
        mix.has_general |= !width && kind != ZYDIS_REGCLASS_MASK;
    }
    return mix;
}

static bool is_zero_idiom(const Instruction *instruction, const char *name) {
    unsigned count = instruction->decoded.operand_count_visible;
    if (!strstr(name, "xor") || name[0] == 'k' || has_write_mask(&instruction->decoded))
        return false;
    const ZydisDecodedOperand *last = &instruction->operands[count - 1], *other = last - 1;
    return last->type == ZYDIS_OPERAND_TYPE_REGISTER && other->type == last->type &&
           other->reg.value == last->reg.value;
}

static Step plain_form(ZydisMnemonic mnemonic, unsigned width, bool loads) {
    Step step = step_of_kind(STEP_INSTRUCTION, MAXIMUM(width, 16U));
    step.mnemonic = mnemonic;
    step.source[step.source_count++] = (StepSource){.width = step.width, .in_memory = loads};
    return step;
}

static const Timing *plain_timing(const Cpu *cpu, ZydisMnemonic mnemonic, bool loads) {
    Step step = plain_form(mnemonic, 16, loads);
    return cpu_timing(cpu, &step);
}

// Of an instruction that stores nothing. NULL if the model lacks it.
static const Timing *find_timing(const Cpu *cpu, const Instruction *instruction, OperandMix mix) {
    const ZydisDecodedInstruction *decoded = &instruction->decoded;
    const char *name = ZydisMnemonicGetString(decoded->mnemonic);
    if (is_zero_idiom(instruction, name))
        return &portless;
    if (starts_with(name, "kmov") && mix.has_general)
        return plain_timing(cpu, ZYDIS_MNEMONIC_KMOVW, false);
    // There are about as many integer ports as issue slots, so these need only a slot.
    if (!mix.width && (starts_with(name, "mov") || decoded->mnemonic == ZYDIS_MNEMONIC_LEA))
        return mix.loads ? plain_timing(cpu, ZYDIS_MNEMONIC_VMOVAPS, true) : &portless;
    if (mix.has_general && !mix.has_immediate)
        return NULL;
    Step step = plain_form(decoded->mnemonic, mix.width, mix.loads);
    step.has_immediate = mix.has_immediate;
    if (has_write_mask(decoded)) {
        step.write_mask = 0;
        step.merge = decoded->avx.mask.mode == ZYDIS_MASK_MODE_ZEROING ? NO_STEP : 0;
    }
    return cpu_timing(cpu, &step);
}

// False if it has no upper bound. To store a part takes at most a store and an extraction.
static bool charge_store(PortDemand *demand, const Instruction *instruction, OperandMix mix) {
    const char *name = ZydisMnemonicGetString(instruction->decoded.mnemonic);
    bool is_unmasked = !has_write_mask(&instruction->decoded);
    unsigned bytes = instruction->operands[0].size / 8U;
    port_load_add(&demand->load, cpu_store_timing(demand->cpu, MINIMUM(MAXIMUM(bytes, 16U), 64U)));
    if (is_unmasked && mix.width && starts_with(name + (name[0] == 'v'), "mov"))
        return true;
    demand->is_exact = false;
    Step extraction = plain_form(ZYDIS_MNEMONIC_VPEXTRB, 16, false);
    extraction.has_immediate = true;
    const Timing *timing = cpu_timing(demand->cpu, &extraction);
    if (timing && demand->bound == CYCLES_AT_MOST)
        port_load_add(&demand->load, timing);
    return timing && is_unmasked && strstr(name, "extr");
}

static bool visit(void *context, const Instruction *instruction, Error *error) {
    PortDemand *demand = context;
    ZydisMnemonic mnemonic = instruction->decoded.mnemonic;
    if (mnemonic_role(mnemonic) == ROLE_FREE)
        return true;
    OperandMix mix = operand_mix(instruction);
    bool is_bounded;
    if (mix.stores) {
        is_bounded = charge_store(demand, instruction, mix);
    } else {
        const Timing *timing = find_timing(demand->cpu, instruction, mix);
        port_load_add(&demand->load, timing ? timing : &portless);
        is_bounded = timing != NULL;
        demand->is_exact &= is_bounded;
    }
    return is_bounded || demand->bound == CYCLES_AT_LEAST ||
           FAIL(error, ERROR_UNSUPPORTED, "%s has no timing for this form of %s",
                cpu_name(demand->cpu), ZydisMnemonicGetString(mnemonic));
}

bool code_cycles(const Cpu *cpu, const Image *image, const Symbol *function, CyclesBound bound,
                 CodeCycles *cycles, Error *error) {
    PortDemand demand = {cpu, bound, .is_exact = true};
    Stepper stepper = {.image = image, .pc = function->address};
    if (!stepper_walk(&stepper, visit, &demand, error))
        return false;
    PortLoad called = demand.load;
    called.micro_ops += RETURN_MICRO_OPS;
    *cycles = (CodeCycles){port_load_cycles(&demand.load, cpu_model(cpu)),
                           port_load_cycles(&called, cpu_model(cpu)), demand.is_exact};
    return true;
}

bool cycles_are_fewer(CodeCycles after, CodeCycles before) {
    return after.body < before.body && after.called <= before.called;
}
