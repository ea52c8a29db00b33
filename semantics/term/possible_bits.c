// Finds the bits of a term that may be set, by a shallow look.
#include "semantics/term/term.h"

enum { KNOWN_BITS_DEPTH = 8 };

static uint64_t possible_sum(uint64_t a, uint64_t b) {
    if (!(a & b))
        return a | b;
    uint64_t largest = a + b;
    unsigned top = largest < a ? 64 : 64 - (unsigned)__builtin_clzll(largest);
    return low_bits(top) & ~low_bits((unsigned)__builtin_ctzll(a | b));
}

static uint64_t possible_product(uint64_t a, uint64_t b) {
    if (a == 0 || b == 0)
        return 0;
    uint64_t largest;
    bool wraps = __builtin_mul_overflow(a, b, &largest);
    unsigned top = wraps ? 64 : 64 - (unsigned)__builtin_clzll(largest);
    return low_bits(top) & ~low_bits((unsigned)(__builtin_ctzll(a) + __builtin_ctzll(b)));
}

static uint64_t possible_within(const Terms *terms, Term term, unsigned depth) {
    TermNode node = term_node(terms, term);
    uint64_t all = low_bits(node.width);
    if (node.kind == TERM_CONSTANT)
        return node.value;
    if (depth == 0)
        return all;
    // Concatenations are chains, which would use up the depth without branching.
    if (node.kind == TERM_CONCAT)
        return possible_within(terms, node.argument[0], depth - 1)
                   << term_width(terms, node.argument[1]) |
               possible_within(terms, node.argument[1], depth);
    if (node.kind == TERM_EXTRACT)
        return possible_within(terms, node.argument[0], depth - 1) >> node.value & all;
    bool is_choice = node.kind == TERM_ITE;
    if (!is_choice && (node.kind < TERM_AND || node.kind > TERM_MUL || node.kind == TERM_SUB))
        return all;
    uint64_t a = possible_within(terms, node.argument[is_choice], depth - 1);
    uint64_t b = possible_within(terms, node.argument[is_choice + 1], depth - 1);
    if (node.kind == TERM_MUL)
        return possible_product(a, b) & all;
    return node.kind == TERM_AND ? a & b : node.kind == TERM_ADD ? possible_sum(a, b) & all : a | b;
}

uint64_t possible_bits(const Terms *terms, Term term) {
    return possible_within(terms, term_folded(terms, term), KNOWN_BITS_DEPTH);
}
