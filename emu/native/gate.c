// Admits code to the processor. Code is never writable while it runs.
#include "emu/native/gate.h"

#include "emu/native/host.h"
#include "emu/native/layout.h"
#include "semantics/code/callee.h"

#include <sys/mman.h>

typedef enum { MARK_UNSEEN, MARK_STOP, MARK_ADMITTED, MARK_INSIDE } CodeMark;

bool gate_open(CodeGate *gate, const Image *image, Isa host) {
    uint64_t start = UINT64_MAX, end = 0;
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        if (section->kind == SECTION_CODE) {
            start = MINIMUM(start, section->address);
            end = section->address + section->size;
        }
    }
    *gate = (CodeGate){image, host, host_share(end > start ? end - start : 0), start};
    return gate->marks;
}

static bool is_code(const CodeGate *gate, uint64_t address) {
    return !stepper_at_end(&(Stepper){.image = gate->image, .pc = address});
}

static uint8_t *mark_at(const CodeGate *gate, uint64_t address) {
    return &gate->marks[address - gate->start];
}

bool gate_stops_at(const CodeGate *gate, uint64_t address) {
    return !is_code(gate, address) || *mark_at(gate, address) == MARK_STOP;
}

static bool patch(uint64_t address, uint8_t byte, Error *error) {
    if (*host_pointer(address) == byte)
        return true;
    if (host_protect(address, 1, PROT_READ | PROT_WRITE)) {
        *host_pointer(address) = byte;
        if (host_protect(address, 1, PROT_READ | PROT_EXEC))
            return true;
    }
    return FAIL(error, ERROR_UNSUPPORTED, "code cannot be mapped here");
}

static bool refuse_overlap(Error *error) {
    return FAIL(error, ERROR_UNSUPPORTED, "the code jumps into the middle of an instruction");
}

// An address without code is just past some. At the start of a page, fetching from it faults
// anyway.
static bool stop_at(CodeGate *gate, uint64_t address, Error *error) {
    if (!is_code(gate, address))
        return address % PAGE_BYTES == 0 || patch(address, STOP_OPCODE, error);
    uint8_t *mark = mark_at(gate, address);
    if (*mark != MARK_UNSEEN)
        return *mark != MARK_INSIDE || refuse_overlap(error);
    *mark = MARK_STOP;
    return patch(address, STOP_OPCODE, error);
}

static bool is_runnable(const CodeGate *gate, const Instruction *instruction, Error *error) {
    if (!instruction->definition && !instruction_is_string(instruction))
        return FAIL(error, ERROR_UNSUPPORTED, "%s is not modelled", instruction_name(instruction));
    for (unsigned i = 0; i < instruction->decoded.operand_count_visible; i++)
        if (gate->image->target.bits == 32 && operand_is_canary(&instruction->operands[i]))
            return FAIL(error, ERROR_UNSUPPORTED, "32-bit code finds no stack protector here");
    Isa missing = isa_required(&instruction->decoded) & ~gate->host;
    return !missing ||
           FAIL(error, ERROR_UNSUPPORTED, "this CPU lacks %s, which %s needs",
                isa_feature_name((IsaFeature)(missing & -missing)), instruction_name(instruction));
}

// Where a jump or branch goes, if that is a fixed place in the code; else 0.
static uint64_t local_target(const CodeGate *gate, const Stepper *stepper) {
    uint64_t target;
    bool jumps = stepper->transfer == TRANSFER_JUMP || stepper->transfer == TRANSFER_BRANCH;
    return jumps && transfer_direct_target(&stepper->instruction, &target) && is_code(gate, target)
               ? target
               : 0;
}

static bool runs_directly(const CodeGate *gate, const Stepper *stepper) {
    return stepper->transfer == TRANSFER_NONE
               ? is_runnable(gate, &stepper->instruction, &(Error){0})
               : local_target(gate, stepper) != 0;
}

static bool admit_one(CodeGate *gate, const Stepper *stepper, Error *error) {
    uint64_t address = stepper->instruction.address, target = local_target(gate, stepper);
    if (*mark_at(gate, address) == MARK_INSIDE)
        return refuse_overlap(error);
    for (uint64_t inside = address + 1; inside < stepper->pc; inside++) {
        if (*mark_at(gate, inside) != MARK_UNSEEN)
            return refuse_overlap(error);
        *mark_at(gate, inside) = MARK_INSIDE;
    }
    *mark_at(gate, address) = MARK_ADMITTED;
    const Section *section = image_section_at(gate->image, address);
    return patch(address, section->bytes[address - section->address], error) &&
           (!target || stop_at(gate, target, error));
}

bool gate_admit(CodeGate *gate, const Stepper *stepper, bool *is_direct, Error *error) {
    *is_direct = runs_directly(gate, stepper);
    if (!*is_direct)
        return stepper->transfer != TRANSFER_NONE ||
               is_runnable(gate, &stepper->instruction, error);
    Stepper line = *stepper;
    while (*mark_at(gate, line.instruction.address) != MARK_ADMITTED) {
        uint64_t next = line.pc;
        if (!admit_one(gate, &line, error))
            return false;
        if (line.transfer == TRANSFER_JUMP)
            break;
        if (!stepper_fetch(&line, &(Error){0}) || !runs_directly(gate, &line))
            return stop_at(gate, next, error);
    }
    return true;
}
