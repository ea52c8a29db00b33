// Applies a meaning and its write mask to values, wherever they came from.
#include "semantics/x86/definition.h"

#include "semantics/arithmetic/bit_functions.h"
#include "semantics/x86/machine.h"

void operation_init(Operation *operation, Terms *terms, const Definition *definition,
                    unsigned result_bytes) {
    Vector zero = vector_zero(terms, result_bytes);
    operation->terms = terms;
    operation->definition = definition;
    operation->lane_bits = definition->lane_bits;
    for (unsigned i = 0; i < OPERATION_MAX_INPUTS; i++)
        operation->in[i] = zero;
    operation->input_count = 0;
    operation->immediate[0] = operation->immediate[1] = NO_TERM;
    operation->from_memory = operation->to_memory = operation->zeroing = operation->is_mmx = false;
    operation->mask = term_constant(terms, 64, UINT64_MAX);
    operation->under = operation->out = zero;
    operation->lanes = definition->lane_bits ? result_bytes * 8 / definition->lane_bits : 0;
    operation->machine = NULL;
}

void operation_apply(Operation *operation) {
    Terms *terms = operation->terms;
    operation->definition->meaning(operation);
    if (operation->definition->flags & ROW_USES_MASK ||
        operation->mask == term_constant(terms, 64, UINT64_MAX))
        return;
    unsigned size = operation->lane_bits / 8;
    for (unsigned lane = 0; lane < operation->lanes; lane++) {
        Term selected = term_bit(terms, operation->mask, lane);
        for (unsigned i = lane * size; i < (lane + 1) * size; i++)
            operation->out.byte[i] =
                term_ite(terms, selected, operation->out.byte[i], operation->under.byte[i]);
    }
}

Term lane_select(const Operation *op, unsigned input, unsigned first, unsigned count, Term index) {
    TermNode node = term_node(op->terms, index);
    if (node.kind == TERM_CONSTANT)
        return lane_in(op, input, first + (unsigned)(node.value % count));
    Term items[VECTOR_MAX_BYTES];
    for (unsigned i = 0; i < count; i++)
        items[i] = lane_in(op, input, first + i);
    return term_select(op->terms, index, items, count);
}

LanePair horizontal_pair(const Operation *op, unsigned lane) {
    unsigned block = block_lanes(op), position = 2 * (lane % block);
    unsigned input = position / block, first = lane - lane % block + position % block;
    return (LanePair){lane_in(op, input, first), lane_in(op, input, first + 1)};
}

void scalar_lane_only(Operation *op) {
    op->lanes = 1;
    if (op->out.size == 16)
        op->out = op->in[0];
}

void bits_out(Operation *op, const Term *bits) {
    Term word = term_of_bits(op->terms, bits, op->lanes);
    lane_out(op, 0, term_zero_extend(op->terms, word, 8 * op->out.size));
}

void test_flags_out(Operation *op, Term zero, Term carry) {
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        op->machine->flag[flag] = term_constant(op->terms, 1, 0);
    op->machine->flag[FLAG_ZERO] = zero;
    op->machine->flag[FLAG_CARRY] = carry;
}
