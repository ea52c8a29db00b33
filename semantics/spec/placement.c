// Where a calling convention puts a function's arguments and results.
//
// A value is first cut into parts that each fit a register, as the compiler's type legalization
// does. Parts then take registers in turn, and what is left goes to the stack.
#include "semantics/spec/placement.h"

#include <string.h>

typedef enum { PART_INTEGER, PART_FLOAT, PART_VECTOR, PART_MEMORY } PartKind;

// A value as `count` parts of `bits` each, the last perhaps shorter.
typedef struct {
    PartKind kind;
    unsigned count, bits;
    unsigned slot_bytes;  // on the stack; also its alignment there
    unsigned lane_stride; // if not 0, each bit is the lowest of a lane of this many bytes
} Parts;

typedef struct {
    const Spec *spec;
    const Convention *convention;
    Abi abi;
    Isa isa;
    unsigned vector_bytes;
    unsigned generals_used, vectors_used;
    Placement *placement;
    Error *error;
} Placer;

static unsigned power_of_two_above(unsigned number) {
    return number <= 1 ? 1 : 2U << (31 - __builtin_clz(number - 1));
}

static bool is_float(ValueType type) {
    return type.kind == VALUE_FLOAT || type.kind == VALUE_BFLOAT;
}

static bool refuse(const Placer *placer, ValueType type, const char *why) {
    char kind = is_float(type) ? 'f' : 'i';
    if (type.is_vector)
        return FAIL(placer->error, ERROR_UNSUPPORTED, "passing v%u%c%u is not modelled%s",
                    type.lanes, kind, type.lane_bits, why);
    return FAIL(placer->error, ERROR_UNSUPPORTED, "passing %c%u is not modelled%s", kind,
                type.lane_bits, why);
}

static bool lane_by_lane(const Placer *placer, ValueType type, Parts *parts) {
    if (type.lane_bits > 64 && (type.is_vector || is_float(type) || type.lane_bits != 128))
        return refuse(placer, type, "");
    if (is_float(type) && !(placer->isa & (type.lane_bits == 32 ? ISA_SSE : ISA_SSE2)))
        return refuse(placer, type, " without sse2");
    unsigned bits = MINIMUM(type.lane_bits, 64);
    *parts = (Parts){is_float(type) ? PART_FLOAT : PART_INTEGER, type.lanes * type.lane_bits / bits,
                     bits, placer->convention->pointer_bytes, 0};
    return true;
}

// Bits are spread over the narrowest vector with that many lanes. Where there is none, each bit
// goes on its own.
static bool llvm_bit_vector(const Placer *placer, ValueType type, Parts *parts) {
    unsigned bytes = MAXIMUM(type.lanes, 16), widest = placer->vector_bytes;
    bool fits = type.lanes == 64 ? placer->isa & ISA_AVX512BW : bytes <= widest;
    if (!fits || type.lanes != power_of_two_above(type.lanes) || !(placer->isa & ISA_SSE2))
        return lane_by_lane(placer, type, parts);
    unsigned count = MAXIMUM(bytes / widest, 1);
    *parts = (Parts){PART_VECTOR, count, type.lanes / count, bytes / count, bytes / type.lanes};
    return true;
}

static bool llvm_vector(const Placer *placer, ValueType type, Parts *parts) {
    bool is_half = is_float(type) && type.lane_bits == 16;
    if (type.lanes == 1 && !is_half)
        return lane_by_lane(placer, type, parts);
    if (type.lane_bits == 1)
        return llvm_bit_vector(placer, type, parts);
    if (type.lane_bits < 8 || type.lane_bits > 64 ||
        type.lane_bits != power_of_two_above(type.lane_bits))
        return refuse(placer, type, "");
    if (!(placer->isa & ISA_SSE2) && !(type.kind == VALUE_FLOAT && type.lane_bits == 32))
        return lane_by_lane(placer, type, parts);
    unsigned bytes = value_bytes(type), whole = power_of_two_above(bytes);
    if (bytes != whole && (whole > placer->vector_bytes || (whole < 16 && !is_half)))
        return lane_by_lane(placer, type, parts);
    unsigned slot = MAXIMUM(MINIMUM(whole, placer->vector_bytes), 16);
    *parts = (Parts){PART_VECTOR, MAXIMUM(whole / slot, 1), 8 * slot, slot, 0};
    return true;
}

static bool gcc_vector(const Placer *placer, ValueType type, Parts *parts) {
    unsigned bytes = value_bytes(type);
    if (type.lanes == 1 || type.lane_bits < 8 || bytes != power_of_two_above(bytes))
        return refuse(placer, type, " under --abi gcc");
    PartKind kind = bytes > placer->vector_bytes   ? PART_MEMORY
                    : bytes >= 8 || is_float(type) ? PART_VECTOR
                                                   : PART_INTEGER;
    *parts = (Parts){kind, 1, 8 * bytes, MAXIMUM(bytes, 8), 0};
    return true;
}

static bool cut(const Placer *placer, ValueType type, Parts *parts) {
    bool is_half = type.kind == VALUE_FLOAT && type.lane_bits == 16;
    if (is_half && placer->abi == ABI_OLD_LLVM && !(placer->isa & ISA_AVX512FP16))
        return lane_by_lane(placer, (ValueType){VALUE_INTEGER, 16, type.lanes, type.is_vector},
                            parts);
    if (!type.is_vector)
        return lane_by_lane(placer, type, parts);
    return (placer->abi == ABI_GCC ? gcc_vector : llvm_vector)(placer, type, parts);
}

// `piece` has its value, place and any extension filled in.
static bool add_part(Placer *placer, Pieces *pieces, Piece piece, ValueType type, Parts parts,
                     unsigned part) {
    piece.low = part * parts.bits;
    piece.width =
        parts.lane_stride ? 1 : MINIMUM(parts.bits, type.lanes * type.lane_bits - piece.low);
    piece.extended = MAXIMUM(piece.extended, piece.width);
    for (unsigned i = 0; i < (parts.lane_stride ? parts.bits : 1); i++) {
        if (!ARRAY_PUSH(pieces, piece))
            return FAIL_OUT_OF_MEMORY(placer->error);
        piece.low++;
        piece.byte += parts.lane_stride;
    }
    return true;
}

static Piece next_argument_place(Placer *placer, Parts parts) {
    if (parts.kind == PART_INTEGER &&
        placer->generals_used < placer->convention->argument_generals.count)
        return (Piece){.place = PLACE_GENERAL,
                       .number =
                           placer->convention->argument_generals.number[placer->generals_used++]};
    bool is_sse = parts.kind == PART_FLOAT || parts.kind == PART_VECTOR;
    if (is_sse && placer->vectors_used < placer->convention->argument_vectors.count)
        return (Piece){.place = PLACE_VECTOR,
                       .number =
                           placer->convention->argument_vectors.number[placer->vectors_used++]};
    Placement *placement = placer->placement;
    unsigned offset = round_up(placement->stack_size, parts.slot_bytes);
    placement->stack_size = offset + parts.slot_bytes;
    placement->stack_alignment = MAXIMUM(placement->stack_alignment, parts.slot_bytes);
    return (Piece){.place = PLACE_STACK, .byte = placer->convention->pointer_bytes + offset};
}

static bool place_argument(Placer *placer, unsigned number) {
    const SpecParameter *parameter = &placer->spec->parameters.items[number];
    ValueType type = parameter->type;
    Parts parts = {0};
    if (!cut(placer, type, &parts))
        return false;
    bool is_split = parts.kind == PART_INTEGER && parts.bits == 64 && parts.count > 1;
    if (is_split && placer->generals_used + 2 > placer->convention->argument_generals.count) {
        if (!type.is_vector)
            return refuse(placer, type, " on the stack, where compilers disagree");
        if (placer->abi == ABI_OLD_LLVM) {
            placer->generals_used = placer->convention->argument_generals.count;
            placer->placement->stack_size = round_up(placer->placement->stack_size, 16);
        }
    }
    for (unsigned part = 0; part < parts.count; part++) {
        Piece piece = parameter->is_undef ? (Piece){.place = PLACE_GENERAL}
                                          : next_argument_place(placer, parts);
        piece.value = number;
        if (parameter->extension != EXTEND_NONE && !type.is_vector)
            piece.extended = type.lane_bits <= 32 ? 32 : 64;
        if (!add_part(placer, &placer->placement->arguments, piece, type, parts, part))
            return false;
    }
    return true;
}

// Unlike arguments, results of 1, 8 and 16 bits are extended to no more than a byte.
static unsigned extended_result_bits(const SpecResult *result) {
    unsigned bits = result->type.lane_bits;
    if (result->extension == EXTEND_NONE || result->type.is_vector)
        return 0;
    return bits == 1 || bits == 8 || bits == 16 ? 8 : bits <= 32 ? 32 : 64;
}

// Clears `fits` if the registers run out.
static bool place_result_in_registers(Placer *placer, unsigned number, bool *fits) {
    const Convention *convention = placer->convention;
    const SpecResult *result = &placer->spec->results.items[number];
    Parts parts = {0};
    if (!cut(placer, result->type, &parts))
        return false;
    if (placer->abi == ABI_GCC && placer->spec->results.count > 1 &&
        (placer->spec->results.count > 2 || value_bytes(result->type) != 8))
        return FAIL(placer->error, ERROR_UNSUPPORTED,
                    "returning this structure is not modelled under --abi gcc");
    for (unsigned part = 0; part < parts.count && *fits; part++) {
        Piece piece = {.value = number, .extended = extended_result_bits(result)};
        if (parts.kind == PART_INTEGER) {
            *fits = placer->generals_used < convention->result_generals.count;
            piece.number = *fits ? convention->result_generals.number[placer->generals_used++] : 0;
        } else {
            bool on_x87 = parts.kind == PART_FLOAT && parts.bits > 16 &&
                          placer->vectors_used >= convention->result_floats;
            if (on_x87 && parts.count <= convention->result_vectors.count)
                return refuse(placer, result->type, " on the x87 stack");
            *fits = parts.kind != PART_MEMORY &&
                    placer->vectors_used < convention->result_vectors.count;
            piece.place = PLACE_VECTOR;
            piece.number = *fits ? convention->result_vectors.number[placer->vectors_used++] : 0;
        }
        if (!add_part(placer, &placer->placement->results, piece, result->type, parts, part))
            return false;
    }
    return true;
}

static bool place_results_in_buffer(Placer *placer) {
    Placement *placement = placer->placement;
    const Spec *spec = placer->spec;
    unsigned alone = power_of_two_above(value_bytes(spec->results.items[0].type));
    placement->buffer_size = spec->result_size ? spec->result_size : alone;
    placement->buffer_alignment = spec->result_size ? spec->result_alignment : alone;
    placement->results.count = 0;
    for (unsigned i = 0; i < spec->results.count; i++) {
        const SpecResult *result = &spec->results.items[i];
        unsigned bits = result->type.lanes * result->type.lane_bits;
        Piece piece = {i, 0, bits, bits, PLACE_RESULT_BUFFER, 0, result->offset};
        if (!ARRAY_PUSH(&placement->results, piece))
            return FAIL_OUT_OF_MEMORY(placer->error);
    }
    return true;
}

bool abi_place(const Spec *spec, Abi abi, Isa isa, Placement *placement, Error *error) {
    *placement = (Placement){.stack_alignment = spec->convention->stack_alignment};
    Placer placer = {spec, spec->convention, abi,  isa, isa_vector_bytes(isa), 0,
                     0,    placement,        error};
    if (spec->split_512_bit && abi != ABI_GCC && isa & ISA_AVX512VL)
        placer.vector_bytes = 32;
    bool fits = true;
    for (unsigned i = 0; i < spec->results.count && fits; i++)
        if (!place_result_in_registers(&placer, i, &fits))
            return false;
    if (!fits && !place_results_in_buffer(&placer))
        return false;
    placer.generals_used = !fits;
    placer.vectors_used = 0;
    for (unsigned i = 0; i < spec->parameters.count; i++)
        if (!place_argument(&placer, i))
            return false;
    return true;
}

static bool pieces_equal(const Pieces *a, const Pieces *b) {
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

bool placement_equal(const Placement *a, const Placement *b) {
    return pieces_equal(&a->arguments, &b->arguments) && pieces_equal(&a->results, &b->results) &&
           a->stack_size == b->stack_size && a->stack_alignment == b->stack_alignment;
}

void placement_free(Placement *placement) {
    free(placement->arguments.items);
    free(placement->results.items);
    *placement = (Placement){0};
}
