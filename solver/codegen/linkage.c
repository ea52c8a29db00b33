// Asks a calling convention where a Program's inputs and outputs are.
#include "solver/codegen/linkage.h"

#include "semantics/program/step.h"

Linkage linkage_of_convention(const Convention *convention) {
    return (Linkage){.convention = convention,
                     .returns = true,
                     .scratch = {~(convention->saved.generals | 1U << RSP), ~0U, ~0U}};
}

static Piece first_piece(const Placement *placement, unsigned parameter) {
    const Piece *piece = placement->arguments.items;
    while (piece->value != parameter)
        piece++;
    return *piece;
}

bool linkage_of_program(const Program *program, const Convention *convention, Linkage *linkage,
                        Error *error) {
    bool has_buffers = program->signature == SIGNATURE_BUFFERS;
    SpecParameter parameters[NETWORK_MAX_VECTORS];
    SpecResult result = {.type = value_type_of_vector(program->type)};
    Spec spec = {
        .parameters = {.items = parameters, .count = has_buffers ? 2 : program->input_count},
        .results = {.items = &result, .count = !has_buffers},
        .convention = convention};
    for (int i = 0; i < (int)spec.parameters.count; i++)
        parameters[i] = (SpecParameter){.type = step_is_register_input(program, i) ? result.type
                                                                                   : POINTER_TYPE};
    *linkage = linkage_of_convention(convention);
    Placement *placement = &linkage->placement;
    if (!abi_place(&spec, ABI_LLVM, program->isa, placement, error))
        return false;
    for (unsigned i = 0; i < program->input_count; i++)
        linkage->input[i] = first_piece(placement, has_buffers ? 0 : i);
    linkage->output = has_buffers ? first_piece(placement, 1) : placement->results.items[0];
    linkage->output_bytes = type_bytes(program->type);
    linkage->is_stored = has_buffers;
    for (size_t i = 0; i < placement->arguments.count; i++)
        if (placement->arguments.items[i].place == PLACE_GENERAL)
            linkage->scratch.generals &= ~(1U << placement->arguments.items[i].number);
    if (placement->buffers.count)
        linkage->scratch.generals &= ~(1U << convention->argument_generals.number[0]);
    return true;
}
