// A stride is scaled once, by what all its multiples have in common. An operand then reaches 1, 2,
// 4 or 8 rows from the pointer, or from a row that was worked out before.
#include "solver/codegen/addresses.h"

#include "support/bits.h"

// The loads, then the stores. NULL for any other step.
static const BufferPlace *place_at(const Program *program, size_t index) {
    if (index >= program->steps.count)
        return &program->stores.items[index - program->steps.count].place;
    return program->steps.items[index].kind == STEP_LOAD ? &program->steps.items[index].place
                                                         : NULL;
}

static uint64_t parameters_used(const Program *program, const Linkage *linkage) {
    uint64_t used = linkage->returned;
    for (size_t i = 0; i < program->steps.count + program->stores.count; i++) {
        const BufferPlace *place = place_at(program, i);
        if (place)
            used |= (uint64_t)1 << place->parameter | (uint64_t)(place->rows != 0) << place->stride;
    }
    return used;
}

uint32_t addresses_arriving(const Program *program, const Linkage *linkage) {
    uint32_t registers = 0;
    FOR_EACH_BIT(parameter, parameters_used(program, linkage)) {
        if (linkage->parameter[parameter].place == PLACE_GENERAL)
            registers |= 1U << linkage->parameter[parameter].number;
    }
    return registers;
}

static int32_t common_divisor(int32_t a, int32_t b) {
    return b ? common_divisor(b, a % b) : abs(a);
}

static bool is_scale(int64_t rows) {
    return rows == 0 || rows == 1 || rows == 2 || rows == 4 || rows == 8;
}

static void find_units(const Program *program, Frame *frame) {
    for (size_t i = 0; i < program->steps.count + program->stores.count; i++) {
        const BufferPlace *place = place_at(program, i);
        if (!place || !place->rows)
            continue;
        FrameParameter *stride = &frame->parameter[place->stride];
        bool is_backward = place->rows < 0 && stride->unit <= 0;
        stride->unit = (is_backward ? -1 : 1) * common_divisor(stride->unit, place->rows);
        stride->is_unsigned = place->is_unsigned;
    }
}

static bool take_general(Frame *frame, uint8_t *number) {
    uint32_t free = frame->free.generals, others = free & ~(1U << RAX);
    if (!free)
        return false;
    *number = (uint8_t)__builtin_ctz(others ? others : free);
    frame->free.generals &= ~(1U << *number);
    frame->addressing |= 1U << *number;
    return true;
}

bool addresses_plan(const Program *program, Frame *frame) {
    const Linkage *linkage = frame->linkage;
    find_units(program, frame);
    frame->parameters = parameters_used(program, linkage);
    frame->addressing = addresses_arriving(program, linkage);
    FOR_EACH_BIT(number, frame->parameters) {
        Piece piece = linkage->parameter[number];
        FrameParameter *parameter = &frame->parameter[number];
        bool changes = parameter->unit && (parameter->unit != 1 ||
                                           piece.width < 8 * linkage->convention->pointer_bytes);
        parameter->home = (uint8_t)piece.number;
        if ((piece.place != PLACE_GENERAL ||
             (changes && !(linkage->scratch.generals >> piece.number & 1))) &&
            !take_general(frame, &parameter->home))
            return false;
    }
    bool has_far_rows = false;
    for (size_t i = 0; i < program->steps.count + program->stores.count; i++) {
        const BufferPlace *place = place_at(program, i);
        has_far_rows |=
            place && place->rows && !is_scale(place->rows / frame->parameter[place->stride].unit);
    }
    // One is left for write masks and single lanes, unless it is the only one.
    while (has_far_rows && frame->row_count < LENGTH(frame->row) &&
           count_bits(frame->free.generals) > (frame->row_count > 0))
        take_general(frame, &frame->row[frame->row_count++].number);
    return !has_far_rows || frame->row_count > 0;
}

static Operand general(const Frame *frame, unsigned number) {
    return operand_register(frame_general(frame, number));
}

void addresses_enter(const Frame *frame, Encoder *encoder) {
    FOR_EACH_BIT(number, frame->parameters) {
        Piece piece = frame->linkage->parameter[number];
        const FrameParameter *parameter = &frame->parameter[number];
        unsigned whole = frame->linkage->convention->pointer_bytes;
        unsigned size = parameter->unit ? MINIMUM(piece.width / 8, whole) : whole;
        Operand home = general(frame, parameter->home), given = frame_piece(frame, piece, size);
        if (size < whole && !parameter->is_unsigned)
            encode_plain(encoder, size == 4 ? ZYDIS_MNEMONIC_MOVSXD : ZYDIS_MNEMONIC_MOVSX, 2,
                         (Operand[]){home, given});
        else if (size < whole)
            encode_plain(
                encoder, size == 4 ? ZYDIS_MNEMONIC_MOV : ZYDIS_MNEMONIC_MOVZX, 2,
                (Operand[]){operand_general(ZYDIS_REGISTER_RAX + parameter->home, 4), given});
        else if (piece.place != PLACE_GENERAL || piece.number != parameter->home)
            ENCODE(encoder, MOV, home, given);
        if (parameter->unit != 0 && parameter->unit != 1)
            ENCODE(encoder, IMUL, home, home, operand_immediate(parameter->unit));
    }
}

static Operand indexed(const Frame *frame, unsigned base, unsigned index, int64_t scale, int offset,
                       unsigned size) {
    Operand operand = frame_memory(frame, base, offset, size);
    if (scale) {
        operand.operand.mem.index = frame_general(frame, index);
        operand.operand.mem.scale = (ZyanU8)scale;
    }
    return operand;
}

// The register, among the pointer's and those of its rows, from which a scale reaches `rows`.
static bool find_base(Frame *frame, BufferPlace place, int64_t rows, unsigned *base,
                      int64_t *scale) {
    *base = frame->parameter[place.parameter].home;
    *scale = rows;
    for (FrameRow *row = frame->row; !is_scale(*scale) && row < frame->row + frame->row_count;
         row++) {
        if (row->last_use && row->parameter == place.parameter && row->stride == place.stride &&
            is_scale(rows - row->rows)) {
            row->last_use = ++frame->clock;
            *base = row->number;
            *scale = rows - row->rows;
        }
    }
    return is_scale(*scale);
}

// Works out a row from which a scale reaches `rows`, in the register that was used longest ago.
static void add_row(Frame *frame, Encoder *encoder, BufferPlace place, int64_t rows) {
    unsigned stride = frame->parameter[place.stride].home, base;
    unsigned size = frame->linkage->convention->pointer_bytes;
    int64_t scale, rest = 0;
    while (rest <= 8 && !find_base(frame, place, rows - rest, &base, &scale))
        rest = rest ? 2 * rest : 1;
    FrameRow *row = frame->row;
    for (unsigned i = 1; i < frame->row_count; i++)
        row = frame->row[i].last_use < row->last_use ? &frame->row[i] : row;
    int step = encoder->step;
    encoder->step = NO_STEP;
    if (rest > 8) {
        ENCODE(encoder, IMUL, general(frame, row->number), general(frame, stride),
               operand_immediate(rows));
        base = frame->parameter[place.parameter].home;
        stride = row->number;
        scale = 1;
        rest = 0;
    }
    ENCODE(encoder, LEA, general(frame, row->number), indexed(frame, base, stride, scale, 0, size));
    encoder->step = step;
    *row = (FrameRow){row->number, place.parameter, place.stride, rows - rest, ++frame->clock};
}

Operand address_operand(Frame *frame, Encoder *encoder, BufferPlace place, unsigned size) {
    int64_t rows = place.rows ? place.rows / frame->parameter[place.stride].unit : 0, scale;
    unsigned base;
    while (!find_base(frame, place, rows, &base, &scale))
        add_row(frame, encoder, place, rows);
    return indexed(frame, base, frame->parameter[place.stride].home, scale,
                   frame->linkage->parameter_offset[place.parameter] + place.offset, size);
}
