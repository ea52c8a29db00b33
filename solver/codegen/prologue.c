// Follows the SysV ABI as llc does.
#include "solver/codegen/prologue.h"

#include "semantics/program/step.h"

// At entry rsp + 8 is aligned, so seven aligned vectors fit in the red zone.
enum { RED_ZONE_SLOT = -24, RED_ZONE_SLOTS = 7, FIRST_STACK_ARGUMENT = 8 };

static const ZydisRegister general_arguments[] = {
    ZYDIS_REGISTER_RDI, ZYDIS_REGISTER_RSI, ZYDIS_REGISTER_RDX,
    ZYDIS_REGISTER_RCX, ZYDIS_REGISTER_R8,  ZYDIS_REGISTER_R9,
};

// With SSE alone, each lane of an integer vector is an argument of its own.
static bool passes_scalars(const Program *program) {
    return program->signature == SIGNATURE_REGISTERS && !(program->isa & ISA_SSE2) &&
           program->type.kind == ELEMENT_INTEGER;
}

static bool has_hidden_pointer(const Program *program) {
    return passes_scalars(program) && program->type.lanes > 2;
}

// The number of an input's first general argument.
static unsigned general_position(const Program *program, int input) {
    unsigned position = has_hidden_pointer(program);
    for (int i = 0; i < input; i++) {
        if (!step_is_register_input(program, i))
            position++;
        else if (passes_scalars(program))
            position += program->type.lanes;
    }
    return position;
}

static Operand general_argument(unsigned position, unsigned size) {
    if (position < LENGTH(general_arguments))
        return operand_general(general_arguments[position], size);
    int slot = (int)(position - LENGTH(general_arguments));
    return operand_memory(ZYDIS_REGISTER_RSP, FIRST_STACK_ARGUMENT + 8 * slot, size);
}

// A pointer that came on the stack is moved to r10 on entry. Only b can, after a's scalars.
static ZydisRegister input_pointer(const Program *program, int input) {
    unsigned position = general_position(program, input);
    return position < LENGTH(general_arguments) ? general_arguments[position] : ZYDIS_REGISTER_R10;
}

uint32_t convention_scratch_generals(const Program *program) {
    uint32_t scratch = 0;
    for (ZydisRegister name = ZYDIS_REGISTER_R10; name <= ZYDIS_REGISTER_R11; name++)
        scratch |= 1U << (name - ZYDIS_REGISTER_RAX);
    unsigned taken = program->signature == SIGNATURE_BUFFERS
                         ? 2
                         : general_position(program, (int)program->input_count);
    for (unsigned i = taken; i < LENGTH(general_arguments); i++)
        scratch |= 1U << (general_arguments[i] - ZYDIS_REGISTER_RAX);
    return scratch;
}

unsigned convention_input_register(const Program *program, int input) {
    unsigned number = 0;
    for (int i = 0; i < input; i++)
        number += step_is_register_input(program, i);
    return number;
}

Operand convention_input(const Program *program, int input, unsigned offset, unsigned size) {
    if (program->signature == SIGNATURE_REGISTERS)
        return operand_memory(input_pointer(program, input), (int)offset, size);
    offset += program_buffer_offset(program, (unsigned)input, program->input_count);
    return operand_memory(ZYDIS_REGISTER_RDI, (int)offset, size);
}

Operand convention_output(const Program *program, unsigned output) {
    return operand_memory(ZYDIS_REGISTER_RSI,
                          (int)program_buffer_offset(program, output, program->output_count),
                          type_bytes(program->type));
}

static bool fits_red_zone(Frame frame) {
    return frame.slots == 0 || (frame.slot_bytes == 16 && frame.slots <= RED_ZONE_SLOTS);
}

Operand convention_slot(Frame frame, unsigned slot, unsigned size) {
    int offset = (int)(slot * frame.slot_bytes);
    return operand_memory(ZYDIS_REGISTER_RSP,
                          fits_red_zone(frame) ? RED_ZONE_SLOT - offset : offset, size);
}

static void gather_scalars(Encoder *encoder, int input) {
    const Program *program = &encoder->routine->program;
    unsigned size = program->type.lane_bits / 8;
    for (unsigned lane = 0; lane < program->type.lanes; lane++) {
        Operand scalar = general_argument(general_position(program, input) + lane, size);
        if (scalar.operand.type == ZYDIS_OPERAND_TYPE_MEMORY) {
            ENCODE(encoder, MOV, operand_general(ZYDIS_REGISTER_RAX, size), scalar);
            scalar = operand_general(ZYDIS_REGISTER_RAX, size);
        }
        ENCODE(encoder, MOV,
               operand_memory(ZYDIS_REGISTER_RSP, RED_ZONE_SLOT + (int)(lane * size), size),
               scalar);
    }
    encoder->step = input;
    encode_move(encoder, operand_vector(convention_input_register(program, input), 16),
                operand_memory(ZYDIS_REGISTER_RSP, RED_ZONE_SLOT, 16), true);
    encoder->step = NO_STEP;
}

static void gather_arguments(Encoder *encoder) {
    const Program *program = &encoder->routine->program;
    for (int input = 0; input < (int)program->input_count; input++) {
        if (!program_uses(program, input))
            continue;
        if (step_is_register_input(program, input))
            gather_scalars(encoder, input);
        else if (input_pointer(program, input) == ZYDIS_REGISTER_R10)
            ENCODE(encoder, MOV, operand_register(ZYDIS_REGISTER_R10),
                   general_argument(general_position(program, input), 8));
    }
}

static void scatter_result(Encoder *encoder) {
    Operand rax = operand_register(ZYDIS_REGISTER_RAX), result = operand_vector(0, 16);
    if (has_hidden_pointer(&encoder->routine->program)) {
        encode_move(encoder, operand_memory(ZYDIS_REGISTER_RDI, 0, 16), result, false);
        ENCODE(encoder, MOV, rax, operand_register(ZYDIS_REGISTER_RDI));
        return;
    }
    encode_move(encoder, operand_memory(ZYDIS_REGISTER_RSP, RED_ZONE_SLOT, 16), result, true);
    ENCODE(encoder, MOV, rax, operand_memory(ZYDIS_REGISTER_RSP, RED_ZONE_SLOT, 8));
    ENCODE(encoder, MOV, operand_register(ZYDIS_REGISTER_RDX),
           operand_memory(ZYDIS_REGISTER_RSP, RED_ZONE_SLOT + 8, 8));
}

static void marshal(Encoder *encoder, void (*action)(Encoder *encoder)) {
    Routine *routine = encoder->routine;
    size_t before = routine->lines.count;
    if (passes_scalars(&routine->program))
        action(encoder);
    routine->marshalling += (unsigned)(routine->lines.count - before);
}

void convention_enter(Encoder *encoder, Frame frame) {
    Operand rsp = operand_register(ZYDIS_REGISTER_RSP), rbp = operand_register(ZYDIS_REGISTER_RBP);
    int64_t size = (int64_t)frame.slots * frame.slot_bytes;
    encoder->step = NO_STEP;
    marshal(encoder, gather_arguments);
    if (fits_red_zone(frame))
        return;
    if (frame.slot_bytes == 16) {
        ENCODE(encoder, SUB, rsp, operand_immediate(size + 8));
        return;
    }
    ENCODE(encoder, PUSH, rbp);
    ENCODE(encoder, MOV, rbp, rsp);
    ENCODE(encoder, AND, rsp, operand_immediate(-(int64_t)frame.slot_bytes));
    ENCODE(encoder, SUB, rsp, operand_immediate(size));
}

// Dirty upper halves slow the caller's SSE code, unless it expects a wide result anyway.
static void finish(Encoder *encoder, unsigned returned_bytes) {
    if (program_width(&encoder->routine->program) > 16 && returned_bytes <= 16)
        encode_plain(encoder, ZYDIS_MNEMONIC_VZEROUPPER, 0, NULL);
    encode_plain(encoder, ZYDIS_MNEMONIC_RET, 0, NULL);
}

void convention_leave(Encoder *encoder, Frame frame) {
    const Program *program = &encoder->routine->program;
    Operand rsp = operand_register(ZYDIS_REGISTER_RSP), rbp = operand_register(ZYDIS_REGISTER_RBP);
    encoder->step = NO_STEP;
    if (!fits_red_zone(frame) && frame.slot_bytes == 16) {
        ENCODE(encoder, ADD, rsp, operand_immediate((int64_t)frame.slots * 16 + 8));
    } else if (!fits_red_zone(frame)) {
        ENCODE(encoder, MOV, rsp, rbp);
        ENCODE(encoder, POP, rbp);
    }
    marshal(encoder, scatter_result);
    finish(encoder, program->signature == SIGNATURE_REGISTERS ? type_bytes(program->type) : 0);
}

static void store_result(Encoder *encoder, int destination, unsigned size) {
    const Program *program = &encoder->routine->program;
    Operand to = convention_input(program, destination, 0, size),
            from = operand_vector(0, MAXIMUM(size, 16));
    bool has_vex = program->isa & ISA_AVX;
    ZydisMnemonic single = has_vex ? ZYDIS_MNEMONIC_VMOVSS : ZYDIS_MNEMONIC_MOVSS;
    ZydisMnemonic pair = has_vex ? ZYDIS_MNEMONIC_VMOVLPS : ZYDIS_MNEMONIC_MOVLPS;
    if (size >= 16)
        encode_move(encoder, to, from, false);
    else
        encode_plain(encoder, size == 4 ? single : pair, 2, (Operand[]){to, from});
}

bool convention_deliver(Routine *routine, int destination, unsigned size, Error *error) {
    Encoder encoder = {.routine = routine, .step = NO_STEP};
    routine->lines.count--;
    if (routine->lines.count &&
        routine->lines.items[routine->lines.count - 1].instruction.decoded.mnemonic ==
            ZYDIS_MNEMONIC_VZEROUPPER)
        routine->lines.count--;
    if (destination >= 0)
        store_result(&encoder, destination, size);
    finish(&encoder, destination >= 0 ? 0 : size);
    if (encoder.error.kind != ERROR_NONE)
        *error = encoder.error;
    return encoder.error.kind == ERROR_NONE;
}
