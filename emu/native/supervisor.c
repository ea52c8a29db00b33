// Stands in for the processor where control may go anywhere: at calls, returns and computed jumps,
// and in the C library. It shares no meaning with the model, so that it can judge that.
#include "emu/native/supervisor.h"

#include "semantics/code/callee.h"
#include "semantics/code/library_call.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

static bool check_access(const Supervisor *run, uint64_t address, uint64_t size, int protection,
                         Error *error) {
    for (uint64_t reach; size > 0; address += reach, size -= MINIMUM(size, reach))
        if (!(reach = mappings_reach(run->varying, address, protection)) &&
            !(reach = mappings_reach(run->fixed, address, protection)))
            return FAIL(error, ERROR_FAULT, "page fault at 0x%" PRIx64, address);
    return true;
}

static unsigned word_bytes(const Supervisor *run) {
    return run->stepper.image->target.bits == 32 ? 4 : 8;
}

static bool load_word(const Supervisor *run, uint64_t address, uint64_t *word, Error *error) {
    if (!check_access(run, address, word_bytes(run), PROT_READ, error))
        return false;
    *word = 0;
    memcpy(word, host_pointer(address), word_bytes(run));
    return true;
}

static bool push(Supervisor *run, uint64_t word, Error *error) {
    uint64_t address = run->registers->general[RSP] -= word_bytes(run);
    if (!check_access(run, address, word_bytes(run), PROT_WRITE, error))
        return false;
    memcpy(host_pointer(address), &word, word_bytes(run));
    return true;
}

static bool leave_call(Supervisor *run, Error *error) {
    uint64_t *stack_pointer = &run->registers->general[RSP];
    uint64_t top = *stack_pointer;
    if (run->stepper.transfer == TRANSFER_RETURN)
        *stack_pointer += (uint16_t)run->stepper.instruction.decoded.raw.imm[0].value.u;
    if ((run->has_ended = run->depth-- == 0))
        return true;
    *stack_pointer += word_bytes(run);
    return load_word(run, top, &run->stepper.pc, error) &&
           (!stepper_at_end(&run->stepper) ||
            FAIL(error, ERROR_FAULT, "returns to 0x%" PRIx64 ", where there is no code",
                 run->stepper.pc));
}

// So that code which relies on a register that the callee may change goes wrong here too.
static void spoil_registers(Registers *registers, const Convention *convention) {
    Random random = {registers->general[RAX] ^ registers->general[RCX]};
    for (unsigned i = 0; i < GENERAL_REGISTERS; i++)
        if (i != RSP && !(convention->saved.generals >> i & 1))
            registers->general[i] = random_next(&random);
    if (convention->pointer_bytes == 4)
        registers_narrow(registers);
    for (unsigned i = 0; i < VECTOR_REGISTERS; i++) {
        unsigned kept = convention->saved.xmm >> i & 1 ? 16 : 0;
        random_fill(&random, registers->vector[i] + kept, VECTOR_MAX_BYTES - kept);
    }
    random_fill(&random, registers->mask, sizeof registers->mask);
    registers->flags = random_next(&random) & modelled_flags();
}

// The callee owns its shadow space and its arguments' slots, so those are spoiled.
static bool take_arguments(Supervisor *run, const Convention *convention, unsigned count,
                           uint64_t *arguments, Error *error) {
    const RegisterOrder *order = &convention->argument_generals;
    const uint64_t *general = run->registers->general;
    uint64_t slots = general[RSP] + word_bytes(run), size = 0;
    for (unsigned i = 0; i < count; i++) {
        if (i < order->count)
            arguments[i] = general[order->number[i]];
        else if (load_word(run, slots + size, &arguments[i], error))
            size += word_bytes(run);
        else
            return false;
    }
    size = MAXIMUM(size, convention->shadow_bytes);
    if (!check_access(run, slots, size, PROT_WRITE, error))
        return false;
    random_fill(&(Random){arguments[0]}, host_pointer(slots), size);
    return true;
}

static bool call_library(Supervisor *run, const char *name, Error *error) {
    const LibraryFunction *function = library_function(name);
    const Convention *convention = convention_of(run->stepper.image->target, CALL_C);
    uint64_t arguments[4] = {0};
    if (!function)
        return FAIL(error, ERROR_UNSUPPORTED, "calls %s, which is not defined here", name);
    if (function->effect == LIBRARY_ABORT)
        return FAIL(error, ERROR_FAULT, "calls %s", name);
    if (!take_arguments(run, convention, 3 + function->is_checked, arguments, error))
        return false;
    uint64_t to = arguments[0], from = arguments[1], length = arguments[2];
    if (function->is_checked && arguments[3] < length)
        return FAIL(error, ERROR_FAULT, "%s aborts, as the destination is too small", name);
    if (function->effect == LIBRARY_COPY && to != from && MINIMUM(to - from, from - to) < length)
        return FAIL(error, ERROR_FAULT, "passes %s buffers that overlap", name);
    bool fills = function->effect == LIBRARY_FILL;
    if ((!fills && !check_access(run, from, length, PROT_READ, error)) ||
        !check_access(run, to, length, PROT_WRITE, error))
        return false;
    if (length && fills)
        memset(host_pointer(to), (uint8_t)from, length);
    else if (length)
        memmove(host_pointer(to), host_pointer(from), length);
    spoil_registers(run->registers, convention);
    run->registers->general[convention->result_generals.number[0]] = to;
    return leave_call(run, error);
}

static uint64_t value_of(const Supervisor *run, ZydisRegister name) {
    uint64_t value = name == ZYDIS_REGISTER_RIP ? run->stepper.pc : 0;
    unsigned size;
    const uint8_t *bytes = registers_find(run->registers, name, &size);
    if (bytes)
        memcpy(&value, bytes, size);
    return value;
}

static bool find_target(const Supervisor *run, uint64_t *target, Error *error) {
    const Instruction *instruction = &run->stepper.instruction;
    const ZydisDecodedOperand *operand = &instruction->operands[0];
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
        *target = value_of(run, operand->reg.value);
    if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY)
        return operand->type == ZYDIS_OPERAND_TYPE_REGISTER ||
               transfer_direct_target(instruction, target);
    uint64_t slot = value_of(run, operand->mem.base) + (uint64_t)operand->mem.disp.value +
                    value_of(run, operand->mem.index) * operand->mem.scale;
    return load_word(run, slot & low_bits(instruction->decoded.address_width), target, error);
}

static bool jump(Supervisor *run, Error *error) {
    Stepper *stepper = &run->stepper;
    uint64_t target = 0;
    if (!find_target(run, &target, error))
        return false;
    Callee callee = callee_at(stepper->image, target);
    if (!callee.address && !callee.import)
        return callee.unmodelled ? FAIL(error, ERROR_UNSUPPORTED, "goes to %s", callee.unmodelled)
                                 : FAIL(error, ERROR_FAULT,
                                        "goes to 0x%" PRIx64 ", where there is no code", target);
    if (stepper->transfer == TRANSFER_CALL) {
        run->depth += target != stepper->pc;
        if (!push(run, stepper->pc, error))
            return false;
    }
    stepper->pc = callee.address;
    return !callee.import || call_library(run, callee.import, error);
}

// Of a jcc, whose opcode ends in three bits for a condition and one that negates it.
static bool is_taken(unsigned opcode, uint64_t flags) {
    bool carry = flags & ZYDIS_CPUFLAG_CF, zero = flags & ZYDIS_CPUFLAG_ZF;
    bool sign = flags & ZYDIS_CPUFLAG_SF, overflow = flags & ZYDIS_CPUFLAG_OF;
    bool parity = flags & ZYDIS_CPUFLAG_PF, less = sign != overflow;
    const bool holds[] = {overflow, carry, zero, carry || zero, sign, parity, less, less || zero};
    return holds[opcode >> 1 & 7] != (opcode & 1);
}

static bool stand_in(Supervisor *run, Error *error) {
    const Instruction *instruction = &run->stepper.instruction;
    Transfer transfer = run->stepper.transfer;
    if (transfer == TRANSFER_RETURN)
        return leave_call(run, error);
    if (transfer == TRANSFER_JUMP || transfer == TRANSFER_CALL)
        return jump(run, error);
    if (transfer == TRANSFER_BRANCH && instruction->decoded.opcode < 0xE0)
        return !is_taken(instruction->decoded.opcode, run->registers->flags) || jump(run, error);
    if (transfer != TRANSFER_TRAP)
        return FAIL(error, ERROR_UNSUPPORTED, "%s is not modelled", instruction_name(instruction));
    run->has_ended = run->ends_at_hlt && instruction->decoded.mnemonic == ZYDIS_MNEMONIC_HLT;
    return run->has_ended || FAIL(error, ERROR_FAULT, "%s traps", instruction_name(instruction));
}

static bool run_directly(Supervisor *run, Error *error) {
    Stop stop = host_execute(run->host, 8 * word_bytes(run), run->registers,
                             run->stepper.instruction.address);
    run->blamed = run->stepper.pc = stop.address;
    bool is_fetch = !stop.unmapped || stop.accessed == stop.address;
    if (host_is_late(run->host) || (is_fetch && gate_stops_at(run->gate, stop.address)))
        return true;
    if (stop.unmapped)
        return FAIL(error, ERROR_FAULT, "page fault at 0x%" PRIx64, stop.accessed);
    return FAIL(error, ERROR_FAULT, "%s",
                stop.signal == SIGILL ? "invalid instruction"
                : stop.signal == SIGFPE
                    ? "arithmetic exception"
                    : "general protection fault (a misaligned or invalid address)");
}

bool supervise(Supervisor *supervisor, uint64_t entry, Error *error) {
    Stepper *stepper = &supervisor->stepper;
    *stepper = (Stepper){.image = supervisor->gate->image, .pc = entry};
    while (!supervisor->has_ended) {
        if (host_is_late(supervisor->host))
            return FAIL(error, ERROR_TIMEOUT, "the run does not end");
        if (stepper_at_end(stepper))
            break;
        bool is_direct;
        supervisor->blamed = stepper->pc;
        if (!stepper_fetch(stepper, error) ||
            !gate_admit(supervisor->gate, stepper, &is_direct, error) ||
            !(is_direct ? run_directly : stand_in)(supervisor, error))
            return false;
    }
    return true;
}
