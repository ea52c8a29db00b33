// Where a calling convention puts a function's arguments and results.
//
// A value's parts take registers in turn, and what is left goes to the stack.
#include "semantics/spec/placement.h"

#include <string.h>

enum { X87_RESULTS = 2, HALF_RESULTS = 3 };

typedef struct {
    const Spec *spec;
    const Convention *convention;
    Cutter cutter;
    unsigned generals_used, vectors_used, x87_used;
    Placement *placement;
} Placer;

// `piece` has its value, place and any extension filled in.
static bool add_part(Placer *placer, Pieces *pieces, Piece piece, ValueType type, Parts parts,
                     unsigned part) {
    piece.low = part * parts.bits;
    piece.width =
        parts.lane_stride ? 1 : MINIMUM(parts.bits, type.lanes * type.lane_bits - piece.low);
    piece.extended = MAXIMUM(piece.extended, piece.width);
    for (unsigned i = 0; i < (parts.lane_stride ? parts.bits : 1); i++) {
        if (!ARRAY_PUSH(pieces, piece))
            return FAIL_OUT_OF_MEMORY(placer->cutter.error);
        piece.low++;
        piece.byte += parts.lane_stride;
    }
    return true;
}

static Piece next_slot(Placer *placer, unsigned size, unsigned alignment) {
    Placement *placement = placer->placement;
    unsigned offset = round_up(placement->stack_size, alignment);
    placement->stack_size = offset + size;
    return (Piece){.place = PLACE_STACK, .byte = placer->convention->pointer_bytes + offset};
}

// Takes the next register if fewer than `limit` are in use.
static bool take_register(Placer *placer, PlaceKind place, const RegisterOrder *order,
                          unsigned limit, Piece *piece) {
    const Convention *convention = placer->convention;
    unsigned *used = place == PLACE_GENERAL ? &placer->generals_used : &placer->vectors_used;
    if (convention->is_positional)
        *used = placer->placement->stack_size / convention->pointer_bytes;
    if (*used >= limit)
        return false;
    *piece = (Piece){.place = place, .number = order->number[(*used)++]};
    if (convention->is_positional)
        next_slot(placer, convention->pointer_bytes, 1);
    return true;
}

static Piece next_word(Placer *placer, bool is_marked) {
    const Convention *convention = placer->convention;
    const RegisterOrder *order = is_marked && convention->marked_generals.count
                                     ? &convention->marked_generals
                                     : &convention->argument_generals;
    Piece piece;
    return take_register(placer, PLACE_GENERAL, order, order->count, &piece)
               ? piece
               : next_slot(placer, convention->pointer_bytes, 1);
}

// Gives the start of a new buffer, whose pointer is the next argument.
static bool add_buffer(Placer *placer, PlacedBuffer buffer, bool is_marked, Piece *start) {
    Placement *placement = placer->placement;
    if (placement->buffers.count == PLACEMENT_MAX_BUFFERS)
        return FAIL(placer->cutter.error, ERROR_UNSUPPORTED,
                    "more than %d vectors are passed by reference, the limit",
                    PLACEMENT_MAX_BUFFERS);
    buffer.pointer = next_word(placer, is_marked);
    buffer.pointer.value = start->value;
    buffer.pointer.width = buffer.pointer.extended = 8 * placer->convention->pointer_bytes;
    *start = (Piece){.place = PLACE_BUFFER, .number = (unsigned)placement->buffers.count};
    return ARRAY_PUSH(&placement->buffers, buffer) || FAIL_OUT_OF_MEMORY(placer->cutter.error);
}

// i386 has floats in vector registers only with SSE2.
static unsigned float_registers(const Placer *placer, unsigned plain, unsigned marked,
                                bool is_marked) {
    if (placer->convention->pointer_bytes == 4 && !(placer->cutter.isa & ISA_SSE2))
        return 0;
    return MAXIMUM(plain, is_marked ? marked : 0);
}

static bool goes_by_reference(const Placer *placer, ValueType type) {
    VectorOverflow overflow = placer->convention->vector_overflow;
    bool has_floats = type.kind == VALUE_FLOAT || type.kind == VALUE_BFLOAT;
    return overflow == INTEGER_VECTORS_BY_REFERENCE ? !(has_floats && placer->spec->states_marks)
                                                    : overflow == VECTORS_BY_REFERENCE;
}

// `piece` comes with its value.
static bool next_argument_place(Placer *placer, ValueType type, Parts parts, bool is_marked,
                                Piece *piece) {
    const Convention *convention = placer->convention;
    const RegisterOrder *vectors = &convention->argument_vectors;
    unsigned size = parts.slot_bytes;
    if (parts.kind == PART_INTEGER) {
        *piece = next_word(placer, is_marked);
    } else if (parts.kind == PART_FLOAT) {
        bool needs_mark = parts.bits == 16 && convention->halves_need_mark;
        unsigned limit = float_registers(placer, needs_mark ? 0 : convention->argument_floats,
                                         convention->marked_floats, is_marked);
        if (!take_register(placer, PLACE_VECTOR, vectors, limit, piece))
            *piece = next_slot(placer, size, MINIMUM(size, convention->double_alignment));
    } else if (parts.kind == PART_MEMORY || convention->floats_only ||
               !take_register(placer, PLACE_VECTOR, vectors, vectors->count, piece)) {
        if (goes_by_reference(placer, type))
            return add_buffer(placer,
                              (PlacedBuffer){.size = size, .alignment = size, .is_writable = true},
                              true, piece);
        *piece = next_slot(placer, size, size);
        placer->placement->stack_alignment = MAXIMUM(placer->placement->stack_alignment, size);
    }
    return true;
}

// Of each part. `narrow` is the convention's width for the types that fit a register as they are.
static unsigned extended_bits(ValueType type, Parts parts, Extension extension, unsigned narrow) {
    if (extension == EXTEND_NONE || type.is_vector)
        return 0;
    return parts.bits == 1 || parts.bits == 8 || parts.bits == 16 ? narrow
           : parts.bits <= 32                                     ? 32
                                                                  : 64;
}

static bool place_copy(Placer *placer, unsigned number) {
    const SpecParameter *parameter = &placer->spec->parameters.items[number];
    Placement *placement = placer->placement;
    if (placer->convention->is_positional)
        return FAIL(placer->cutter.error, ERROR_UNSUPPORTED, "`byval` is not modelled on Win64");
    unsigned word = placer->convention->pointer_bytes, size = value_bytes(parameter->type);
    Piece piece = next_slot(placer, round_up(size, word), MAXIMUM(parameter->copy_alignment, word));
    piece.value = number;
    piece.width = piece.extended = 8 * size;
    placement->stack_alignment = MAXIMUM(placement->stack_alignment, parameter->copy_alignment);
    return ARRAY_PUSH(&placement->arguments, piece) || FAIL_OUT_OF_MEMORY(placer->cutter.error);
}

static bool place_argument(Placer *placer, unsigned number) {
    const Convention *convention = placer->convention;
    const SpecParameter *parameter = &placer->spec->parameters.items[number];
    ValueType type = parameter->type;
    Parts parts = {0};
    if (parameter->copy_alignment)
        return place_copy(placer, number);
    if (!parts_of(&placer->cutter, type, &parts))
        return false;
    bool is_split = parts.kind == PART_INTEGER && parts.bits == 64 && parts.count > 1;
    if (is_split && (convention->is_positional ||
                     placer->generals_used + 2 > convention->argument_generals.count)) {
        if (!type.is_vector)
            return parts_refuse(&placer->cutter, type, " on the stack, where compilers disagree");
        if (placer->cutter.abi == ABI_OLD_LLVM && !convention->is_positional) {
            placer->generals_used = convention->argument_generals.count;
            placer->placement->stack_size = round_up(placer->placement->stack_size, 16);
        }
    }
    bool is_marked =
        parameter->is_marked || (!placer->spec->states_marks && convention->marks_words &&
                                 parts.kind == PART_INTEGER && parts.count == 1);
    for (unsigned part = 0; part < parts.count; part++) {
        Piece piece = {.value = number, .place = PLACE_GENERAL};
        if (!parameter->is_undef && !next_argument_place(placer, type, parts, is_marked, &piece))
            return false;
        // llc gives it eax, which no document has. No C compiler marks so many.
        if (parameter->is_marked && convention->marks_words && piece.place == PLACE_STACK &&
            parts.kind == PART_INTEGER && parts.bits <= 16)
            return parts_refuse(&placer->cutter, type, " as inreg once ecx and edx are taken");
        piece.value = number;
        bool fills_slot = piece.place == PLACE_STACK && !convention->is_positional;
        piece.extended = extended_bits(type, parts, parameter->extension,
                                       fills_slot ? 32 : convention->argument_extension);
        if (!add_part(placer, &placer->placement->arguments, piece, type, parts, part))
            return false;
    }
    return true;
}

// False if the registers have run out.
static bool next_result_place(Placer *placer, Parts parts, Piece *piece) {
    const Convention *convention = placer->convention;
    const RegisterOrder *order = &convention->result_vectors;
    unsigned *used = &placer->vectors_used, limit = order->count;
    piece->place = PLACE_VECTOR;
    if (parts.kind == PART_INTEGER) {
        order = &convention->result_generals;
        used = &placer->generals_used;
        limit = order->count;
        piece->place = PLACE_GENERAL;
    } else if (parts.kind == PART_FLOAT && parts.bits == 16) {
        limit = HALF_RESULTS;
    } else if (parts.kind == PART_FLOAT &&
               *used >= float_registers(placer, convention->result_floats,
                                        convention->marked_result_floats,
                                        placer->spec->is_result_marked)) {
        piece->place = PLACE_X87;
        piece->number = placer->x87_used++;
        return piece->number < X87_RESULTS;
    }
    // Where vectors come by reference, gcc returns only those of 16 bytes in a register.
    if (parts.kind == PART_MEMORY || *used >= limit ||
        (placer->cutter.abi == ABI_GCC && convention->floats_only && parts.slot_bytes > 16))
        return false;
    piece->number = order->number[(*used)++];
    return true;
}

// Clears `fits` if the registers run out.
static bool place_result_in_registers(Placer *placer, unsigned number, bool *fits) {
    const SpecResult *result = &placer->spec->results.items[number];
    Parts parts = {0};
    if (!parts_of(&placer->cutter, result->type, &parts))
        return false;
    if (placer->cutter.abi == ABI_GCC && placer->spec->results.count > 1 &&
        (placer->spec->results.count > 2 || value_bytes(result->type) != 8 ||
         placer->convention->red_zone == 0))
        return FAIL(placer->cutter.error, ERROR_UNSUPPORTED,
                    "returning this structure is not modelled under --abi gcc");
    for (unsigned part = 0; part < parts.count && *fits; part++) {
        Piece piece = {
            .value = number,
            .extended = extended_bits(result->type, parts, result->extension,
                                      parts.bits == 1 ? 8 : placer->convention->result_extension)};
        *fits = next_result_place(placer, parts, &piece);
        if (!add_part(placer, &placer->placement->results, piece, result->type, parts, part))
            return false;
    }
    return true;
}

static bool place_results_in_buffer(Placer *placer) {
    const Spec *spec = placer->spec;
    Placement *placement = placer->placement;
    unsigned alone = power_of_two_above(value_bytes(spec->results.items[0].type));
    PlacedBuffer buffer = {.size = spec->result_size ? spec->result_size : alone,
                           .alignment = spec->result_size ? spec->result_alignment : alone,
                           .is_writable = true,
                           .holds_results = true,
                           .is_returned = true};
    placement->results.count = 0;
    for (unsigned i = 0; i < spec->results.count; i++) {
        const SpecResult *result = &spec->results.items[i];
        unsigned bits = result->type.lanes * result->type.lane_bits;
        Piece piece = {i, 0, bits, bits, PLACE_BUFFER, 0, result->offset};
        if (!ARRAY_PUSH(&placement->results, piece))
            return FAIL_OUT_OF_MEMORY(placer->cutter.error);
    }
    return add_buffer(placer, buffer, false, &(Piece){0});
}

static unsigned popped_bytes(const Placer *placer, bool has_result_buffer) {
    const Spec *spec = placer->spec;
    const Placement *placement = placer->placement;
    if (placer->convention->popping != POPS_HIDDEN_POINTER)
        return placer->convention->popping == POPS_ARGUMENTS ? placement->stack_size : 0;
    const Piece *pointer = has_result_buffer ? &placement->buffers.items[0].pointer
                           : spec->parameters.count && spec->parameters.items[0].is_struct_return
                               ? &placement->arguments.items[0]
                               : NULL;
    return pointer && pointer->place == PLACE_STACK ? placer->convention->pointer_bytes : 0;
}

bool abi_place(const Spec *spec, Abi abi, Isa isa, Placement *placement, Error *error) {
    const Convention *convention = spec->convention;
    *placement =
        (Placement){.stack_alignment = convention->stack_alignment, .saved = convention->saved};
    Placer placer = {spec,
                     convention,
                     {convention, abi, isa, isa_vector_bytes(isa), error},
                     .placement = placement};
    if (spec->split_512_bit && abi != ABI_GCC && isa & ISA_AVX512VL)
        placer.cutter.vector_bytes = 32;
    bool fits = true;
    for (unsigned i = 0; i < spec->results.count && fits; i++)
        if (!place_result_in_registers(&placer, i, &fits))
            return false;
    placer.generals_used = placer.vectors_used = 0;
    if (!fits && !place_results_in_buffer(&placer))
        return false;
    for (unsigned i = 0; i < spec->parameters.count; i++)
        if (!place_argument(&placer, i))
            return false;
    placement->stack_size = MAXIMUM(placement->stack_size, convention->shadow_bytes);
    placement->popped_bytes = popped_bytes(&placer, !fits);
    return true;
}

static bool pieces_equal(const Pieces *a, const Pieces *b) {
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

static bool buffers_equal(const PlacedBuffer *a, const PlacedBuffer *b) {
    return memcmp(&a->pointer, &b->pointer, sizeof a->pointer) == 0 && a->size == b->size &&
           a->alignment == b->alignment;
}

bool placement_equal(const Placement *a, const Placement *b) {
    bool equal = pieces_equal(&a->arguments, &b->arguments) &&
                 pieces_equal(&a->results, &b->results) && a->buffers.count == b->buffers.count &&
                 a->stack_size == b->stack_size && a->stack_alignment == b->stack_alignment;
    for (size_t i = 0; equal && i < a->buffers.count; i++)
        equal = buffers_equal(&a->buffers.items[i], &b->buffers.items[i]);
    return equal;
}

void placement_free(Placement *placement) {
    free(placement->arguments.items);
    free(placement->results.items);
    free(placement->buffers.items);
    *placement = (Placement){0};
}
