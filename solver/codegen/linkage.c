// Asks a calling convention and its overrides where a Program's inputs and outputs are.
#include "solver/codegen/linkage.h"

#include "semantics/override/apply.h"
#include "semantics/program/step.h"
#include "solver/codegen/encode.h"
#include "support/bits.h"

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

// Windows puts these conventions, and the size of the arguments, into a function's name.
static NameDecoration decoration_of(const Spec *spec) {
    static const CallKind kinds[] = {CALL_C, CALL_VECTORCALL, CALL_STDCALL, CALL_FASTCALL};
    NameDecoration decoration = {0};
    for (size_t i = LENGTH(kinds); spec->target.system == SYSTEM_WINDOWS && i-- > 0;)
        if (spec->convention == convention_of(spec->target, kinds[i]))
            decoration.call = kinds[i];
    unsigned word = spec->convention->pointer_bytes;
    for (size_t i = 0; i < spec->parameters.count; i++) {
        ValueType type = spec->parameters.items[i].type;
        decoration.bytes += type.kind == VALUE_POINTER ? word : round_up(value_bytes(type), word);
    }
    return decoration;
}

bool linkage_place(const Spec *spec, const Overrides *overrides, Abi abi, Isa isa, Linkage *linkage,
                   Error *error) {
    *linkage = linkage_of_convention(spec->convention);
    linkage->decoration = decoration_of(spec);
    Placement *placement = &linkage->placement;
    bool ok = overrides_all_named(overrides, overrides_used(overrides, spec), error) &&
              abi_place(spec, abi, isa, placement, error) &&
              overrides_apply(overrides, spec, true, placement, error);
    if (ok)
        take_saved(linkage, placement->saved, isa);
    return ok;
}

// `offset` is that of the piece in its value.
static void link_parameter(Linkage *linkage, unsigned number, Piece piece, bool is_value,
                           int offset) {
    if (is_value && is_in_memory(piece)) {
        find_pointer(linkage, &piece, &linkage->parameter_offset[number]);
        linkage->parameter_offset[number] -= offset;
    }
    linkage->parameter[number] = piece;
}

static bool is_stride(const Kernel *kernel, unsigned parameter) {
    for (unsigned i = 0; kernel && i < kernel->inputs.count + kernel->outputs.count; i++) {
        BufferPlace start = i < kernel->inputs.count
                                ? kernel->inputs.plane[i].start
                                : kernel->outputs.plane[i - kernel->inputs.count].start;
        if (start.rows && start.stride == parameter)
            return true;
    }
    return false;
}

static bool has_several_pointers(const Pieces *pieces, const Piece *first) {
    for (const Piece *piece = first; piece < pieces->items + pieces->count; piece++)
        if (piece->value == first->value && piece->place == PLACE_BUFFER &&
            piece->number != first->number)
            return true;
    return false;
}

// Lanes that travel one by one each have a stack slot, which may be wider than they are.
static bool has_gaps_on_stack(const Pieces *pieces, const Piece *first) {
    for (const Piece *piece = first + 1; piece < pieces->items + pieces->count; piece++)
        if (piece->value == first->value && piece->place == PLACE_STACK &&
            piece[-1].place == PLACE_STACK && piece->byte != piece[-1].byte + piece[-1].width / 8)
            return true;
    return false;
}

static bool link_parameters(Linkage *linkage, const Spec *spec, const Kernel *kernel,
                            Error *error) {
    const Placement *placement = &linkage->placement;
    for (unsigned i = 0; i < spec->parameters.count; i++) {
        const SpecParameter *parameter = &spec->parameters.items[i];
        const Piece *piece = first_piece(&placement->arguments, i);
        bool is_address = parameter->type.kind == VALUE_POINTER || is_stride(kernel, i);
        if (piece && is_address && piece->place != PLACE_GENERAL && !check_pointer(*piece, error))
            return false;
        if (piece && has_several_pointers(&placement->arguments, piece))
            return FAIL(
                error, ERROR_UNSUPPORTED,
                "%s is passed in parts behind several pointers; use a level with wider registers",
                parameter->name);
        if (piece && has_gaps_on_stack(&placement->arguments, piece))
            return FAIL(error, ERROR_UNSUPPORTED,
                        "%s is passed lane by lane on the stack; widen it to a power of two",
                        parameter->name);
        // Its first parts may be in registers.
        while (piece && !is_address && !is_in_memory(*piece) &&
               piece + 1 < placement->arguments.items + placement->arguments.count &&
               piece[1].value == i)
            piece++;
        if (piece)
            link_parameter(linkage, i, *piece, !is_address, (int)piece->low / 8);
        linkage->returned |= (uint64_t)parameter->is_struct_return << i;
    }
    const Piece *result = placement->results.items;
    if (placement->results.count && is_in_memory(*result)) {
        link_parameter(linkage, KERNEL_RESULT, *result, true, 0);
        if (result->place == PLACE_BUFFER && placement->buffers.items[result->number].is_returned)
            linkage->returned = (uint64_t)1 << KERNEL_RESULT;
    }
    return true;
}

static bool link_plane(const Linkage *linkage, const Spec *spec, const Plane *plane, Isa isa,
                       Piece *found, Error *error) {
    bool is_result = plane->start.parameter == KERNEL_RESULT;
    const Pieces *pieces = is_result ? &linkage->placement.results : &linkage->placement.arguments;
    for (const Piece *piece = pieces->items; piece < pieces->items + pieces->count; piece++)
        if (is_result ? spec->results.items[piece->value].offset + piece->low / 8 ==
                            (unsigned)plane->start.offset
                      : piece->value == plane->start.parameter &&
                            piece->low / 8 == (unsigned)plane->start.offset)
            *found = *piece;
    if (found->place == PLACE_VECTOR && found->number >= LOW_REGISTERS && !(isa & ISA_AVX512VL))
        return FAIL(error, ERROR_INPUT, "--place: the level cannot name xmm%u; use --isa avx512",
                    found->number);
    return found->place == PLACE_VECTOR || isa & ISA_SSE2 ||
           FAIL(error, ERROR_UNSUPPORTED, "moving a value in a general register needs --isa sse2");
}

bool linkage_add_kernel(Linkage *linkage, const Spec *spec, const Kernel *kernel, Isa isa,
                        Error *error) {
    unsigned inputs = kernel ? planes_in_registers(&kernel->inputs) : 0;
    unsigned outputs = kernel ? planes_in_registers(&kernel->outputs) : 0;
    if (inputs > NETWORK_MAX_VECTORS || outputs > LINKAGE_MAX_RESULTS)
        return FAIL(error, ERROR_LIMIT, "its arguments or results take too many registers");
    bool ok = link_parameters(linkage, spec, kernel, error);
    for (unsigned i = 0; ok && i < inputs; i++)
        ok = link_plane(linkage, spec, &kernel->inputs.plane[i], isa, &linkage->input[i], error);
    linkage->is_kernel = true;
    linkage->output_bytes = 16;
    linkage->result[0].place = PLACE_STACK;
    for (unsigned i = 0; ok && i < outputs; i++) {
        ok = link_plane(linkage, spec, &kernel->outputs.plane[i], isa, &linkage->result[i], error);
        linkage->output_bytes = MAXIMUM(linkage->output_bytes, kernel->outputs.plane[i].size);
    }
    linkage->output = linkage->result[0];
    return ok;
}

bool linkage_of_spec(const Spec *spec, const Overrides *overrides, Isa isa, Linkage *linkage,
                     Error *error) {
    bool ok = linkage_place(spec, overrides, ABI_LLVM, isa, linkage, error);
    if (spec->results.count == 0)
        return ok && linkage_add_kernel(linkage, spec, NULL, isa, error);
    for (unsigned i = 0; ok && i < spec->parameters.count; i++)
        ok = link_input(linkage, spec, i, isa, error);
    return ok && link_result(linkage, spec->results.items[0].type, isa, error);
}

bool linkage_of_program(const Program *program, Linkage *linkage, Error *error) {
    bool has_buffers = program->stores.count > 0;
    SpecParameter parameters[NETWORK_MAX_VECTORS];
    SpecResult result = {.type = value_type_of_vector(program->type)};
    Spec spec = {
        .parameters = {.items = parameters, .count = has_buffers ? 2 : program->input_count},
        .results = {.items = &result, .count = !has_buffers},
        .convention = &CONVENTION_SYSV};
    for (int i = 0; i < (int)spec.parameters.count; i++)
        parameters[i] = (SpecParameter){.type = step_is_register_input(program, i) && !has_buffers
                                                    ? result.type
                                                    : POINTER_TYPE};
    return linkage_of_spec(&spec, &(Overrides){0}, program->isa, linkage, error);
}
