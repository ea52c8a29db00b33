// Bridges between where a Linkage has the values and where a Program's steps want them.
#include "solver/codegen/prologue.h"

#include "semantics/program/step.h"
#include "solver/codegen/addresses.h"
#include "support/bits.h"

static Operand general(const Frame *frame, unsigned number) {
    return operand_register(frame_general(frame, number));
}

// With SSE alone, each lane of an integer vector is an argument of its own.
static void gather_scalars(const Frame *frame, Encoder *encoder, int input) {
    const Pieces *pieces = &frame->linkage->placement.arguments;
    for (size_t i = 0; i < pieces->count; i++) {
        Piece piece = pieces->items[i];
        if (piece.value != frame->linkage->input[input].value)
            continue;
        unsigned size = piece.width / 8;
        Operand scalar = frame_piece(frame, piece, size);
        if (piece.place == PLACE_STACK) {
            ENCODE(encoder, MOV, operand_general(ZYDIS_REGISTER_RAX, size), scalar);
            scalar = operand_general(ZYDIS_REGISTER_RAX, size);
        }
        ENCODE(encoder, MOV, frame_red_zone(frame, 0, piece.low / 8, size), scalar);
    }
    unsigned size = type_bytes(encoder->routine->program.type);
    encoder->step = input;
    encode_move(encoder, operand_vector(frame->input[input], size),
                frame_red_zone(frame, 0, 0, size), true);
    encoder->step = NO_STEP;
}

// Between the low bytes of a vector register and a general one.
static void move_scalar(Encoder *encoder, Piece piece, unsigned vector, bool to_vector) {
    ZydisMnemonic mnemonic = piece.width > 32 ? ZYDIS_MNEMONIC_MOVQ : ZYDIS_MNEMONIC_MOVD;
    if (encoder->routine->program.isa & ISA_AVX)
        mnemonic = definition_find(mnemonic)->vex_mnemonic;
    Operand pair[] = {operand_general(ZYDIS_REGISTER_RAX + piece.number, piece.width > 32 ? 8 : 4),
                      operand_vector(vector, 16)};
    encode_plain(encoder, mnemonic, 2, (Operand[]){pair[to_vector], pair[!to_vector]});
}

static void take_pointer(const Frame *frame, Encoder *encoder, Piece piece, unsigned home) {
    if (piece.place == PLACE_STACK)
        ENCODE(encoder, MOV, general(frame, home),
               frame_piece(frame, piece, frame->linkage->convention->pointer_bytes));
}

static void take_arguments(const Frame *frame, Encoder *encoder) {
    const Linkage *linkage = frame->linkage;
    const Program *program = &encoder->routine->program;
    for (int i = 0; i < (int)program->input_count; i++) {
        if (linkage->input[i].place == PLACE_VECTOR || !program_uses(program, i))
            continue;
        if (linkage->is_kernel)
            move_scalar(encoder, linkage->input[i], frame->input[i], true);
        else if (step_is_register_input(program, i))
            gather_scalars(frame, encoder, i);
        else
            take_pointer(frame, encoder, linkage->input[i], frame->input[i]);
    }
    if (linkage->is_stored)
        take_pointer(frame, encoder, linkage->output, frame->output);
}

static void move_borrowed(const Frame *frame, Encoder *encoder, bool saves) {
    unsigned slot = frame->slots, size = frame->linkage->saved_bytes;
    FOR_EACH_BIT(number, frame->borrowed) {
        Operand name = operand_vector((unsigned)number, size);
        Operand memory = frame_slot(frame, slot++, size);
        encode_move(encoder, saves ? memory : name, saves ? name : memory, true);
        encoder->routine->spills += saves;
    }
}

void frame_enter(const Frame *frame, Encoder *encoder) {
    encoder->step = NO_STEP;
    take_arguments(frame, encoder);
    if (!frame->linkage->is_kernel)
        encoder->routine->marshalling = (unsigned)encoder->routine->lines.count;
    addresses_enter(frame, encoder);
    if (frame_realigns(frame)) {
        ENCODE(encoder, PUSH, general(frame, RBP));
        ENCODE(encoder, MOV, general(frame, RBP), general(frame, RSP));
        ENCODE(encoder, AND, general(frame, RSP), operand_immediate(-(int64_t)frame->slot_bytes));
    }
    if (frame_size(frame))
        ENCODE(encoder, SUB, general(frame, RSP), operand_immediate(frame_size(frame)));
    move_borrowed(frame, encoder, true);
}

static void scatter_result(const Frame *frame, Encoder *encoder, unsigned number) {
    const Linkage *linkage = frame->linkage;
    Operand result = operand_vector(number, frame->output_bytes);
    if (linkage->output.place == PLACE_BUFFER) {
        ZydisRegister buffer =
            frame_general(frame, linkage->convention->argument_generals.number[0]);
        encode_move(encoder, operand_memory(buffer, 0, frame->output_bytes), result, false);
        ENCODE(encoder, MOV, general(frame, linkage->convention->result_generals.number[0]),
               operand_register(buffer));
        return;
    }
    encode_move(encoder, frame_red_zone(frame, 0, 0, frame->output_bytes), result, true);
    for (size_t i = 0; i < linkage->placement.results.count; i++) {
        Piece piece = linkage->placement.results.items[i];
        ENCODE(encoder, MOV, frame_piece(frame, piece, piece.width / 8),
               frame_red_zone(frame, 0, piece.low / 8, piece.width / 8));
    }
}

static void store_result(const Frame *frame, Encoder *encoder, unsigned number) {
    static const ZydisMnemonic partial[2][2] = {{ZYDIS_MNEMONIC_MOVSS, ZYDIS_MNEMONIC_MOVLPS},
                                                {ZYDIS_MNEMONIC_VMOVSS, ZYDIS_MNEMONIC_VMOVLPS}};
    const Program *program = &encoder->routine->program;
    unsigned size = frame->output_bytes;
    Operand result = operand_vector(number, MAXIMUM(size, 16));
    Operand to = frame_output(frame);
    if (size >= 16)
        encode_move(encoder, to, result, false);
    else
        encode_plain(encoder, partial[(program->isa & ISA_AVX) != 0][size == 8], 2,
                     (Operand[]){to, result});
}

// Dirty upper halves slow the caller's SSE code, unless it expects a wide result anyway.
static bool clears_upper_halves(const Frame *frame, const Program *program) {
    const Linkage *linkage = frame->linkage;
    return program_width(program) > 16 && linkage->saved_bytes <= 16 &&
           (linkage->is_stored || frame->output_bytes <= 16);
}

static void leave_kernel(const Frame *frame, Encoder *encoder, const unsigned *results) {
    const Linkage *linkage = frame->linkage;
    for (unsigned i = 0; i < encoder->routine->program.output_count; i++)
        if (linkage->result[i].place == PLACE_GENERAL)
            move_scalar(encoder, linkage->result[i], results[i], false);
    FOR_EACH_BIT(parameter, linkage->returned) {
        ENCODE(encoder, MOV, general(frame, linkage->convention->result_generals.number[0]),
               general(frame, frame->parameter[parameter].home));
    }
}

void frame_leave(const Frame *frame, Encoder *encoder, const unsigned *results) {
    const Linkage *linkage = frame->linkage;
    Routine *routine = encoder->routine;
    bool has_result = !linkage->is_kernel;
    unsigned result = results[0];
    encoder->step = NO_STEP;
    if (linkage->is_kernel)
        leave_kernel(frame, encoder, results);
    if (has_result && linkage->is_stored) {
        store_result(frame, encoder, result);
        routine->marshalling++;
    }
    move_borrowed(frame, encoder, false);
    if (frame_realigns(frame)) {
        ENCODE(encoder, MOV, general(frame, RSP), general(frame, RBP));
        ENCODE(encoder, POP, general(frame, RBP));
    } else if (frame_size(frame)) {
        ENCODE(encoder, ADD, general(frame, RSP), operand_immediate(frame_size(frame)));
    }
    if (has_result && !linkage->is_stored && linkage->output.place != PLACE_VECTOR) {
        size_t before = routine->lines.count;
        scatter_result(frame, encoder, result);
        routine->marshalling += (unsigned)(routine->lines.count - before);
    }
    if (!linkage->returns)
        return;
    if (clears_upper_halves(frame, &routine->program))
        encode_plain(encoder, ZYDIS_MNEMONIC_VZEROUPPER, 0, NULL);
    Operand popped = operand_immediate(linkage->placement.popped_bytes);
    encode_plain(encoder, ZYDIS_MNEMONIC_RET, linkage->placement.popped_bytes > 0, &popped);
}
