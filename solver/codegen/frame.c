// Shares out a Linkage's registers, and lays out the stack.
#include "solver/codegen/frame.h"

#include "semantics/program/step.h"
#include "solver/codegen/addresses.h"
#include "solver/codegen/schedule/schedule.h"

enum { REGISTERS_32_BIT = 8 };

static bool is_32_bit(const Linkage *linkage) {
    return linkage->convention->pointer_bytes == 4;
}

static uint32_t existing_vectors(const Linkage *linkage, const Program *program) {
    return (uint32_t)low_bits(is_32_bit(linkage)           ? REGISTERS_32_BIT
                              : program->isa & ISA_AVX512F ? VECTOR_REGISTERS
                                                           : LOW_REGISTERS);
}

static bool is_present(const Linkage *linkage, unsigned input) {
    return !(linkage->absent >> input & 1);
}

// The registers of one kind that hold an input, or the pointer to an input or the output.
static uint32_t occupied(const Linkage *linkage, const Program *program, PlaceKind kind) {
    uint32_t registers = 0;
    for (unsigned i = 0; i < program->input_count; i++)
        if (is_present(linkage, i) && linkage->input[i].place == kind)
            registers |= 1U << linkage->input[i].number;
    if (linkage->output.place == kind)
        registers |= 1U << linkage->output.number;
    return registers | (kind == PLACE_GENERAL ? addresses_arriving(program, linkage) : 0);
}

// The piece's own register if it is of the wanted kind, and else one of `spare`.
static bool find_home(Piece piece, PlaceKind wanted, uint32_t *spare, uint8_t *home) {
    if (piece.place != wanted && !*spare)
        return false;
    uint32_t others = wanted == PLACE_GENERAL ? *spare & ~(1U << RAX) : *spare;
    *home = (uint8_t)(piece.place == wanted ? piece.number
                                            : (unsigned)__builtin_ctz(others ? others : *spare));
    *spare &= ~(1U << *home);
    return true;
}

static bool find_homes(const Program *program, Frame *frame) {
    const Linkage *linkage = frame->linkage;
    uint32_t vectors = frame->free.vectors & low_bits(LOW_REGISTERS);
    for (unsigned i = 0; i < program->input_count; i++)
        if (linkage->input[i].place == PLACE_VECTOR && is_present(linkage, i))
            vectors &= ~(1U << linkage->input[i].number);
    bool found = true;
    for (int i = 0; found && i < (int)program->input_count; i++) {
        if (!is_present(linkage, (unsigned)i))
            continue;
        if (step_is_register_input(program, i))
            found = find_home(linkage->input[i], PLACE_VECTOR, &vectors, &frame->input[i]);
        else if (program_uses(program, i))
            found = find_home(linkage->input[i], PLACE_GENERAL, &frame->free.generals,
                              &frame->input[i]);
    }
    return found && (!linkage->is_stored || find_home(linkage->output, PLACE_GENERAL,
                                                      &frame->free.generals, &frame->output));
}

// Values need a general register more than write masks do, which can also come from memory.
static void reserve_mask_general(Frame *frame) {
    uint32_t generals = frame->free.generals;
    frame->mask_general = generals ? __builtin_ctz(generals) : NO_REGISTER;
    if (generals & (generals - 1))
        frame->free.generals &= generals - 1;
}

static void choose_first(Frame *frame, const Program *program) {
    const Linkage *linkage = frame->linkage;
    uint32_t holding = occupied(linkage, program, PLACE_VECTOR) & frame->free.vectors;
    if (program_has_selector(program) || !frame->free.vectors)
        frame->first = 0;
    else if (linkage->output.place == PLACE_VECTOR)
        frame->first = linkage->output.number;
    else
        frame->first = (unsigned)__builtin_ctz(holding ? holding : frame->free.vectors);
}

Scratch frame_scratch(const Program *program, const Linkage *linkage) {
    Scratch free = linkage->scratch;
    if (linkage->output.place == PLACE_VECTOR)
        free.vectors |= 1U << linkage->output.number;
    for (unsigned i = 1; i < program->output_count; i++)
        free.vectors |= (uint32_t)(linkage->result[i].place == PLACE_VECTOR)
                        << linkage->result[i].number;
    free.vectors &= existing_vectors(linkage, program);
    free.generals &= low_bits(is_32_bit(linkage) ? REGISTERS_32_BIT : GENERAL_REGISTERS) &
                     ~occupied(linkage, program, PLACE_GENERAL);
    free.masks &= low_bits(MASK_REGISTERS) & ~1U; // k0 is no write mask
    return free;
}

bool frame_plan(const Program *program, const Linkage *linkage, Frame *frame, Error *error) {
    *frame = (Frame){.linkage = linkage,
                     .output_bytes =
                         linkage->output_bytes ? linkage->output_bytes : type_bytes(program->type),
                     .free = frame_scratch(program, linkage),
                     .slot_bytes = program_width(program)};
    if (!find_homes(program, frame) || !addresses_plan(program, frame))
        return FAIL(error, ERROR_UNSUPPORTED, "no scratch register is left to hold an argument");
    if (program_has_selector(program) && !(frame->free.vectors & 1))
        return FAIL(error, ERROR_UNSUPPORTED, "blendv needs xmm0");
    reserve_mask_general(frame);
    choose_first(frame, program);
    return true;
}

bool frame_borrow(Frame *frame, const Program *program) {
    const Linkage *linkage = frame->linkage;
    uint32_t others = existing_vectors(linkage, program) & low_bits(LOW_REGISTERS) &
                      ~frame->free.vectors & ~occupied(linkage, program, PLACE_VECTOR);
    if (!others || !linkage->returns)
        return false;
    frame->borrowed |= others & -others;
    frame->free.vectors |= frame->borrowed;
    frame->slot_bytes = MAXIMUM(frame->slot_bytes, linkage->saved_bytes);
    choose_first(frame, program);
    return true;
}

bool frame_uses_general(const Frame *frame, const Program *program, unsigned number) {
    bool is_used =
        (frame->linkage->is_stored && frame->output == number) || frame->addressing >> number & 1;
    for (int i = 0; i < (int)program->input_count; i++)
        is_used |= !step_is_register_input(program, i) && frame->input[i] == number;
    return is_used;
}

ZydisRegister frame_general(const Frame *frame, unsigned number) {
    return (is_32_bit(frame->linkage) ? ZYDIS_REGISTER_EAX : ZYDIS_REGISTER_RAX) + number;
}

// From the stack pointer at entry down to the nearest aligned address.
static unsigned padding(const Frame *frame) {
    return frame->linkage->convention->stack_alignment - frame->linkage->convention->pointer_bytes;
}

static unsigned slots_size(const Frame *frame) {
    return (frame->slots + (unsigned)__builtin_popcount(frame->borrowed)) * frame->slot_bytes;
}

bool frame_realigns(const Frame *frame) {
    return slots_size(frame) && frame->slot_bytes > frame->linkage->convention->stack_alignment;
}

unsigned frame_size(const Frame *frame) {
    unsigned size = slots_size(frame);
    if (size == 0 || frame_realigns(frame))
        return size;
    size += padding(frame);
    return size <= frame->linkage->convention->red_zone ? 0 : size;
}

Operand frame_memory(const Frame *frame, unsigned base, int offset, unsigned size) {
    if (base == RSP && frame_realigns(frame))
        return operand_memory(frame_general(frame, RBP),
                              offset + (int)frame->linkage->convention->pointer_bytes, size);
    return operand_memory(frame_general(frame, base),
                          offset + (base == RSP ? (int)frame_size(frame) : 0), size);
}

Operand frame_piece(const Frame *frame, Piece piece, unsigned size) {
    return piece.place == PLACE_STACK
               ? operand_memory(frame_general(frame, RSP), (int)piece.byte, size)
               : operand_general(ZYDIS_REGISTER_RAX + piece.number, size);
}

Operand frame_input(const Frame *frame, int input, unsigned offset, unsigned size) {
    return frame_memory(frame, frame->input[input],
                        frame->linkage->input_offset[input] + (int)offset, size);
}

Operand frame_output(const Frame *frame) {
    return frame_memory(frame, frame->output, frame->linkage->output_offset, frame->output_bytes);
}

Operand frame_red_zone(const Frame *frame, unsigned slot, unsigned byte, unsigned size) {
    return operand_memory(frame_general(frame, RSP),
                          (int)byte - (int)(padding(frame) + 16 * (slot + 1)), size);
}

Operand frame_slot(const Frame *frame, unsigned slot, unsigned size) {
    return frame_size(frame)
               ? operand_memory(frame_general(frame, RSP), (int)(slot * frame->slot_bytes), size)
               : frame_red_zone(frame, slot, 0, size);
}
