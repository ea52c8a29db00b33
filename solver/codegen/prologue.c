// Bridges between where a Linkage has the values and where a Program's steps want them.
#include "solver/codegen/prologue.h"

#include "semantics/program/step.h"
#include "semantics/x86/machine.h"

static ZydisRegister general(unsigned number) {
    return ZYDIS_REGISTER_RAX + number;
}

// The piece's own register if it is of the wanted kind, and else one of `spare`.
static bool find_home(Piece piece, PlaceKind wanted, uint32_t *spare, uint8_t *home) {
    if (piece.place != wanted && !*spare)
        return false;
    *home = (uint8_t)(piece.place == wanted ? piece.number : (unsigned)__builtin_ctz(*spare));
    *spare &= ~(1U << *home);
    return true;
}

bool frame_plan(const Program *program, const Linkage *linkage, Frame *frame, Error *error) {
    uint32_t vectors = linkage->scratch.vectors & low_bits(LOW_REGISTERS);
    uint32_t generals = linkage->scratch.generals & low_bits(GENERAL_REGISTERS) & ~(1U << RAX);
    *frame = (Frame){.linkage = linkage, .slot_bytes = program_width(program)};
    for (unsigned i = 0; i < program->input_count; i++)
        if (linkage->input[i].place == PLACE_VECTOR)
            vectors &= ~(1U << linkage->input[i].number);
    if (!linkage->is_stored && linkage->output.place != PLACE_VECTOR &&
        !linkage->convention->red_zone)
        return FAIL(error, ERROR_UNSUPPORTED, "vectors that travel as scalars need a red zone");
    bool ok = true;
    for (int i = 0; ok && i < (int)program->input_count; i++)
        ok = step_is_register_input(program, i)
                 ? find_home(linkage->input[i], PLACE_VECTOR, &vectors, &frame->input[i])
                 : find_home(linkage->input[i], PLACE_GENERAL, &generals, &frame->input[i]);
    if (ok && linkage->is_stored)
        ok = find_home(linkage->output, PLACE_GENERAL, &generals, &frame->output);
    frame->free_generals = generals;
    return ok || FAIL(error, ERROR_UNSUPPORTED, "too few scratch registers to hold the arguments");
}

Operand frame_input(const Frame *frame, const Program *program, int input, unsigned offset,
                    unsigned size) {
    if (program->signature == SIGNATURE_BUFFERS)
        offset += program_buffer_offset(program, (unsigned)input, program->input_count);
    return operand_memory(general(frame->input[input]), (int)offset, size);
}

Operand frame_output(const Frame *frame, const Program *program, unsigned output) {
    return operand_memory(general(frame->output),
                          (int)program_buffer_offset(program, output, program->output_count),
                          frame->linkage->output_bytes);
}

// From the stack pointer at entry down to the nearest aligned address.
static unsigned padding(const Frame *frame) {
    return frame->linkage->convention->stack_alignment - frame->linkage->convention->pointer_bytes;
}

static bool needs_realigning(const Frame *frame) {
    return frame->slot_bytes > frame->linkage->convention->stack_alignment;
}

static bool fits_red_zone(const Frame *frame) {
    unsigned size = padding(frame) + frame->slots * frame->slot_bytes;
    return !frame->slots ||
           (!needs_realigning(frame) && size <= frame->linkage->convention->red_zone);
}

static Operand in_red_zone(const Frame *frame, unsigned slot, unsigned byte, unsigned size) {
    return operand_memory(general(RSP), (int)byte - (int)(padding(frame) + 16 * (slot + 1)), size);
}

Operand frame_slot(const Frame *frame, unsigned slot, unsigned size) {
    return fits_red_zone(frame)
               ? in_red_zone(frame, slot, 0, size)
               : operand_memory(general(RSP), (int)(slot * frame->slot_bytes), size);
}

static Operand operand_of(Piece piece, unsigned size) {
    return piece.place == PLACE_STACK ? operand_memory(general(RSP), (int)piece.byte, size)
                                      : operand_general(general(piece.number), size);
}

// With SSE alone, each lane of an integer vector is an argument of its own.
static void gather_scalars(const Frame *frame, Encoder *encoder, unsigned parameter) {
    const Pieces *pieces = &frame->linkage->placement.arguments;
    for (size_t i = 0; i < pieces->count; i++) {
        Piece piece = pieces->items[i];
        if (piece.value != parameter)
            continue;
        unsigned size = piece.width / 8;
        Operand scalar = operand_of(piece, size);
        if (piece.place == PLACE_STACK) {
            ENCODE(encoder, MOV, operand_general(general(RAX), size), scalar);
            scalar = operand_general(general(RAX), size);
        }
        ENCODE(encoder, MOV, in_red_zone(frame, 0, piece.low / 8, size), scalar);
    }
}

static void take_vector(const Frame *frame, Encoder *encoder, int input) {
    Piece piece = frame->linkage->input[input];
    unsigned size = type_bytes(encoder->routine->program.type);
    bool is_whole = piece.width == 8 * size;
    if (!is_whole)
        gather_scalars(frame, encoder, piece.value);
    encoder->step = input;
    encode_move(encoder, operand_vector(frame->input[input], size),
                is_whole ? operand_of(piece, size) : in_red_zone(frame, 0, 0, size), true);
    encoder->step = NO_STEP;
}

static void take_pointer(Encoder *encoder, Piece piece, unsigned home) {
    if (piece.place == PLACE_STACK)
        ENCODE(encoder, MOV, operand_register(general(home)), operand_of(piece, piece.width / 8));
}

void frame_enter(const Frame *frame, Encoder *encoder) {
    const Linkage *linkage = frame->linkage;
    Routine *routine = encoder->routine;
    encoder->step = NO_STEP;
    for (int i = 0; i < (int)routine->program.input_count; i++) {
        if (linkage->input[i].place == PLACE_VECTOR || !program_uses(&routine->program, i))
            continue;
        if (step_is_register_input(&routine->program, i))
            take_vector(frame, encoder, i);
        else
            take_pointer(encoder, linkage->input[i], frame->input[i]);
    }
    if (linkage->is_stored)
        take_pointer(encoder, linkage->output, frame->output);
    routine->marshalling = (unsigned)routine->lines.count;
    if (fits_red_zone(frame))
        return;
    Operand rsp = operand_register(general(RSP)), rbp = operand_register(general(RBP));
    int64_t size = (int64_t)frame->slots * frame->slot_bytes;
    if (needs_realigning(frame)) {
        ENCODE(encoder, PUSH, rbp);
        ENCODE(encoder, MOV, rbp, rsp);
        ENCODE(encoder, AND, rsp, operand_immediate(-(int64_t)frame->slot_bytes));
    }
    ENCODE(encoder, SUB, rsp,
           operand_immediate(needs_realigning(frame) ? size : size + padding(frame)));
}

static void scatter_result(const Frame *frame, Encoder *encoder) {
    const Linkage *linkage = frame->linkage;
    Operand result = operand_vector(0, linkage->output_bytes);
    if (linkage->output.place == PLACE_BUFFER) {
        ZydisRegister buffer = general(linkage->convention->argument_generals.number[0]);
        encode_move(encoder, operand_memory(buffer, 0, linkage->output_bytes), result, false);
        ENCODE(encoder, MOV,
               operand_register(general(linkage->convention->result_generals.number[0])),
               operand_register(buffer));
        return;
    }
    encode_move(encoder, in_red_zone(frame, 0, 0, linkage->output_bytes), result, true);
    for (size_t i = 0; i < linkage->placement.results.count; i++) {
        Piece piece = linkage->placement.results.items[i];
        ENCODE(encoder, MOV, operand_of(piece, piece.width / 8),
               in_red_zone(frame, 0, piece.low / 8, piece.width / 8));
    }
}

static void deliver_result(const Frame *frame, Encoder *encoder) {
    static const ZydisMnemonic partial[2][2] = {{ZYDIS_MNEMONIC_MOVSS, ZYDIS_MNEMONIC_MOVLPS},
                                                {ZYDIS_MNEMONIC_VMOVSS, ZYDIS_MNEMONIC_VMOVLPS}};
    const Linkage *linkage = frame->linkage;
    Routine *routine = encoder->routine;
    unsigned size = linkage->output_bytes, before = (unsigned)routine->lines.count;
    Operand result = operand_vector(0, MAXIMUM(size, 16));
    if (linkage->is_stored) {
        Operand to = frame_output(frame, &routine->program, 0);
        if (size >= 16)
            encode_move(encoder, to, result, false);
        else
            encode_plain(encoder, partial[(routine->program.isa & ISA_AVX) != 0][size == 8], 2,
                         (Operand[]){to, result});
    } else if (linkage->output.place != PLACE_VECTOR) {
        scatter_result(frame, encoder);
        routine->marshalling += (unsigned)routine->lines.count - before;
    } else if (linkage->output.number != 0) {
        encode_move(encoder, operand_vector(linkage->output.number, MAXIMUM(size, 16)), result,
                    true);
        routine->copies++;
    }
}

void frame_leave(const Frame *frame, Encoder *encoder) {
    const Linkage *linkage = frame->linkage;
    const Program *program = &encoder->routine->program;
    Operand rsp = operand_register(general(RSP)), rbp = operand_register(general(RBP));
    encoder->step = NO_STEP;
    if (!fits_red_zone(frame) && needs_realigning(frame)) {
        ENCODE(encoder, MOV, rsp, rbp);
        ENCODE(encoder, POP, rbp);
    } else if (!fits_red_zone(frame)) {
        ENCODE(encoder, ADD, rsp,
               operand_immediate((int64_t)frame->slots * frame->slot_bytes + padding(frame)));
    }
    if (program->signature == SIGNATURE_REGISTERS)
        deliver_result(frame, encoder);
    if (!linkage->returns)
        return;
    // Dirty upper halves slow the caller's SSE code, unless it expects a wide result anyway.
    if (program_width(program) > 16 && (linkage->is_stored || linkage->output_bytes <= 16))
        encode_plain(encoder, ZYDIS_MNEMONIC_VZEROUPPER, 0, NULL);
    encode_plain(encoder, ZYDIS_MNEMONIC_RET, 0, NULL);
}
