// A caller sets no slot aside, and aligns none, for an argument that it passes elsewhere.
#include "semantics/override/stack_area.h"

#include "support/bits.h"

enum { LEAST_VECTOR_SLOT = 16 };

unsigned stack_area_alignment(const Spec *spec, const bool *is_placed, const Placement *usual) {
    unsigned alignment = spec->convention->stack_alignment;
    bool has_lost_cause = false;
    for (size_t i = 0; i < usual->arguments.count; i++) {
        const Piece *piece = &usual->arguments.items[i];
        const SpecParameter *parameter = &spec->parameters.items[piece->value];
        if (piece->place != PLACE_STACK ||
            !(parameter->copy_alignment || parameter->type.is_vector))
            continue;
        unsigned slot = power_of_two_above(piece->width / 8);
        if (is_placed[piece->value])
            has_lost_cause = true;
        else if (parameter->copy_alignment)
            alignment = MAXIMUM(alignment, parameter->copy_alignment);
        else if (slot >= LEAST_VECTOR_SLOT)
            alignment = MAXIMUM(alignment, slot);
    }
    return has_lost_cause ? alignment : usual->stack_alignment;
}

static unsigned end_on_stack(const Piece *piece) {
    return piece->place == PLACE_STACK ? piece->byte + (piece->extended + 7) / 8 : 0;
}

// Past the last argument or pointer on the stack. `left_out` may be NULL.
static unsigned arguments_end(const Spec *spec, const Placement *placement, const bool *left_out) {
    unsigned end = spec->convention->pointer_bytes;
    for (size_t i = 0; i < placement->arguments.count; i++)
        if (!left_out || !left_out[placement->arguments.items[i].value])
            end = MAXIMUM(end, end_on_stack(&placement->arguments.items[i]));
    for (size_t i = 0; i < placement->buffers.count; i++)
        end = MAXIMUM(end, end_on_stack(&placement->buffers.items[i].pointer));
    return end;
}

static unsigned area_size(const Spec *spec, const Placement *usual, unsigned end) {
    unsigned word = spec->convention->pointer_bytes;
    return end == arguments_end(spec, usual, NULL)
               ? usual->stack_size
               : MAXIMUM(round_up(end, word) - word, spec->convention->shadow_bytes);
}

static bool has_hidden_pointer_on_stack(const Spec *spec, const Placement *placement) {
    for (size_t i = 0; i < placement->buffers.count; i++)
        if (placement->buffers.items[i].is_returned)
            return placement->buffers.items[i].pointer.place == PLACE_STACK;
    const Piece *first = placement->arguments.items;
    return placement->arguments.count > 0 && first->place == PLACE_STACK &&
           spec->parameters.items[first->value].is_struct_return;
}

void stack_area_settle(const Spec *spec, const bool *is_placed, const Placement *usual,
                       Placement *placement) {
    placement->usual_stack_size = area_size(spec, usual, arguments_end(spec, placement, is_placed));
    if (spec->convention->popping == POPS_ARGUMENTS)
        placement->popped_bytes = area_size(spec, usual, arguments_end(spec, placement, NULL));
    else if (has_hidden_pointer_on_stack(spec, placement))
        placement->popped_bytes = usual->popped_bytes;
}
