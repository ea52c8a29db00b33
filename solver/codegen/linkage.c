// Asks a calling convention and its overrides where a Program's inputs and outputs are.
#include "solver/codegen/linkage.h"

#include "semantics/override/apply.h"
#include "semantics/program/step.h"
#include "solver/codegen/encode.h"

static void take_saved(Linkage *linkage, SavedRegisters saved, Isa isa) {
    linkage->scratch =
        (Scratch){~(saved.generals | 1U << RSP), ~(saved.xmm | saved.vectors), ~saved.masks};
    linkage->saved_bytes = saved.vectors ? isa_vector_bytes(isa) : 16;
}

Linkage linkage_of_convention(const Convention *convention) {
    Linkage linkage = {.convention = convention, .returns = true};
    take_saved(&linkage, convention->saved, 0);
    return linkage;
}

static const Piece *first_piece(const Pieces *pieces, unsigned value) {
    for (size_t i = 0; i < pieces->count; i++)
        if (pieces->items[i].value == value)
            return &pieces->items[i];
    return NULL;
}

// Turns a vector in memory into the pointer to it and an offset. Gives whether it is aligned.
static bool find_pointer(const Linkage *linkage, Piece *piece, int *offset) {
    const Placement *placement = &linkage->placement;
    unsigned size = piece->width / 8, byte = piece->byte;
    if (piece->place == PLACE_STACK) {
        *offset = (int)byte;
        *piece = (Piece){.place = PLACE_GENERAL, .number = RSP};
        return placement->stack_alignment >= size &&
               (byte - linkage->convention->pointer_bytes - placement->stack_skew) % size == 0;
    }
    const PlacedBuffer *buffer = &placement->buffers.items[piece->number];
    *offset = buffer->start + (int)byte;
    *piece = buffer->pointer;
    return buffer->alignment >= size && byte % size == 0;
}

static bool is_in_memory(Piece piece) {
    return piece.place == PLACE_STACK || piece.place == PLACE_BUFFER;
}

// With SSE alone, the convention passes the lanes of an integer vector as scalars.
static bool check_vector(const Linkage *linkage, Piece piece, ValueType type, Isa isa,
                         Error *error) {
    bool is_whole = piece.width == 8 * value_bytes(type);
    if (piece.place == PLACE_VECTOR && piece.number >= LOW_REGISTERS &&
        !(isa & (value_bytes(type) == 64 ? ISA_AVX512F : ISA_AVX512VL)))
        return FAIL(error, ERROR_INPUT, "--place: the level cannot name xmm%u; use --isa avx512",
                    piece.number);
    if ((is_whole && (piece.place == PLACE_VECTOR || is_in_memory(piece))) ||
        (!linkage->placement.is_overridden && linkage->convention->red_zone))
        return true;
    return FAIL(error, ERROR_UNSUPPORTED,
                "synthesis needs each vector whole in one vector register, or in memory%s",
                isa & ISA_SSE2 ? "" : "; use --isa sse2, or give each a --place");
}

static bool check_pointer(Piece piece, Error *error) {
    return (piece.place == PLACE_GENERAL && piece.width >= 32) || piece.place == PLACE_STACK ||
           FAIL(error, ERROR_UNSUPPORTED,
                "synthesis needs each pointer in a general register or on the stack");
}

static bool link_input(Linkage *linkage, const Spec *spec, unsigned number, Isa isa, Error *error) {
    const Piece *piece = first_piece(&linkage->placement.arguments, number);
    ValueType type = spec->parameters.items[number].type;
    if (!piece) {
        linkage->absent |= (uint64_t)1 << number;
        linkage->input[number].place = PLACE_VECTOR;
        return true;
    }
    linkage->input[number] = *piece;
    if (type.kind == VALUE_POINTER)
        return check_pointer(*piece, error);
    if (is_in_memory(*piece) && piece->width == 8 * value_bytes(type)) {
        bool is_aligned =
            find_pointer(linkage, &linkage->input[number], &linkage->input_offset[number]);
        linkage->in_memory |= 1U << number;
        linkage->unaligned |= (unsigned)!is_aligned << number;
    }
    return check_vector(linkage, *piece, type, isa, error);
}

static bool link_result(Linkage *linkage, ValueType type, Isa isa, Error *error) {
    Piece piece = linkage->output = linkage->placement.results.items[0];
    bool is_returned =
        piece.place == PLACE_BUFFER && linkage->placement.buffers.items[piece.number].is_returned;
    linkage->is_stored = is_in_memory(piece) && !is_returned;
    if (linkage->is_stored)
        find_pointer(linkage, &linkage->output, &linkage->output_offset);
    if (is_returned) {
        linkage->scratch.generals &= ~(1U << linkage->convention->argument_generals.number[0]);
        piece.width = 0; // as good as scalars
    }
    return check_vector(linkage, piece, type, isa, error);
}

bool linkage_of_spec(const Spec *spec, const Overrides *overrides, Isa isa, Linkage *linkage,
                     Error *error) {
    *linkage = linkage_of_convention(spec->convention);
    Placement *placement = &linkage->placement;
    bool ok = overrides_all_named(overrides, overrides_used(overrides, spec), error) &&
              abi_place(spec, ABI_LLVM, isa, placement, error) &&
              overrides_apply(overrides, spec, true, placement, error);
    if (ok)
        take_saved(linkage, placement->saved, isa);
    for (unsigned i = 0; ok && i < spec->parameters.count; i++)
        ok = link_input(linkage, spec, i, isa, error);
    if (!ok || spec->results.count > 0)
        return ok && link_result(linkage, spec->results.items[0].type, isa, error);
    linkage->output = linkage->input[1];
    linkage->is_stored = true;
    for (unsigned i = 1; i < NETWORK_MAX_VECTORS; i++)
        linkage->input[i] = linkage->input[0];
    return true;
}

bool linkage_of_program(const Program *program, Linkage *linkage, Error *error) {
    bool has_buffers = program->signature == SIGNATURE_BUFFERS;
    SpecParameter parameters[NETWORK_MAX_VECTORS];
    SpecResult result = {.type = value_type_of_vector(program->type)};
    Spec spec = {
        .parameters = {.items = parameters, .count = has_buffers ? 2 : program->input_count},
        .results = {.items = &result, .count = !has_buffers},
        .convention = &CONVENTION_SYSV};
    for (int i = 0; i < (int)spec.parameters.count; i++)
        parameters[i] = (SpecParameter){.type = step_is_register_input(program, i) ? result.type
                                                                                   : POINTER_TYPE};
    return linkage_of_spec(&spec, &(Overrides){0}, program->isa, linkage, error);
}
