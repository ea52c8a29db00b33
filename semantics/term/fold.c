// The rewrites that keep terms small, and make equal data movements the same term.
//
// Extracts sink to the leaves through concatenations, choices and bitwise operations, and constant
// shifts and masks become extracts. So a byte has one form, whatever lane width moved it.
#include "semantics/term/pool.h"

#include "support/bits.h"

enum { MAX_SINKING = 16 };

// A copy, as making a term may move the nodes.
static TermNode node_of(const Terms *terms, Term term) {
    return terms->nodes.items[term];
}

static bool is_constant(const Terms *terms, Term term, uint64_t value) {
    const TermNode *node = &terms->nodes.items[term];
    return node->kind == TERM_CONSTANT && node->value == value;
}

static Term make(Terms *terms, TermKind kind, unsigned width, Term a, Term b, Term c) {
    return pool_intern(
        terms, (TermNode){.kind = (uint8_t)kind, .width = (uint8_t)width, .argument = {a, b, c}});
}

static Term extract_from_concat(Terms *terms, TermNode concat, unsigned low, unsigned width) {
    unsigned seam = node_of(terms, concat.argument[1]).width;
    if (low >= seam)
        return fold_extract(terms, concat.argument[0], low - seam, width);
    if (low + width <= seam)
        return fold_extract(terms, concat.argument[1], low, width);
    Term below = fold_extract(terms, concat.argument[1], low, seam - low);
    return fold_concat(terms, fold_extract(terms, concat.argument[0], 0, low + width - seam),
                       below);
}

// A 32-bit `lea` computes in registers whose upper halves may be junk.
static Term constant_low_half(Terms *terms, TermNode node) {
    TermNode a = node_of(terms, fold_extract(terms, node.argument[0], 0, 32));
    TermNode b = node_of(terms, fold_extract(terms, node.argument[1], 0, 32));
    return a.kind == TERM_CONSTANT && b.kind == TERM_CONSTANT
               ? pool_constant(terms, 32, term_compute(node.kind, 32, a.value, b.value))
               : NO_TERM;
}

// NO_TERM if the operation mixes its bits.
static Term extract_from_arguments(Terms *terms, TermNode node, unsigned low, unsigned width) {
    switch (node.kind) {
    case TERM_NOT:
        return fold_not(terms, fold_extract(terms, node.argument[0], low, width));
    case TERM_ITE: {
        Term then = fold_extract(terms, node.argument[1], low, width);
        return fold_ite(terms, node.argument[0], then,
                        fold_extract(terms, node.argument[2], low, width));
    }
    case TERM_AND:
    case TERM_OR:
    case TERM_XOR: {
        Term first = fold_extract(terms, node.argument[0], low, width);
        return fold_binary(terms, node.kind, first,
                           fold_extract(terms, node.argument[1], low, width));
    }
    case TERM_ADD:
    case TERM_SUB:
    case TERM_MUL:
        return node.width == 64 && low == 0 && width == 32 ? constant_low_half(terms, node)
                                                           : NO_TERM;
    default:
        return NO_TERM;
    }
}

// The plain node remembers its folding; without that, shared arguments cost exponential time.
static Term sink(Terms *terms, TermNode plain) {
    Term known = pool_find(terms, plain);
    if (known != NO_TERM)
        return node_of(terms, known).folded;
    if (terms->sinking == MAX_SINKING) {
        terms->failed |= !ARRAY_PUSH(&terms->postponed, plain);
        terms->unwinding = true;
    } else {
        terms->sinking++;
        plain.folded = extract_from_arguments(terms, node_of(terms, plain.argument[0]),
                                              (unsigned)plain.value, plain.width);
        terms->sinking--;
    }
    return terms->unwinding ? pool_constant(terms, plain.width, 0)
                            : node_of(terms, pool_intern(terms, plain)).folded;
}

// A chain of choices may be longer than the stack allows. The extract that goes too deep is
// postponed, and all that wait for it give zeros that nothing remembers. The outermost then does
// the postponed ones first, and tries again.
Term fold_extract(Terms *terms, Term term, unsigned low, unsigned width) {
    TermNode node = node_of(terms, term);
    if (width == node.width)
        return term;
    if (node.kind == TERM_CONSTANT || terms->failed || terms->unwinding)
        return pool_constant(terms, width, node.value >> low);
    if (node.kind == TERM_EXTRACT)
        return fold_extract(terms, node.argument[0], low + (unsigned)node.value, width);
    if (node.kind == TERM_CONCAT)
        return extract_from_concat(terms, node, low, width);
    TermNode plain = {
        .kind = TERM_EXTRACT, .width = (uint8_t)width, .value = low, .argument = {term}};
    Term folded = sink(terms, plain);
    while (terms->sinking == 0 && (terms->unwinding || terms->postponed.count > 0)) {
        terms->unwinding = false;
        size_t count = terms->postponed.count;
        if (count > 0)
            sink(terms, terms->postponed.items[count - 1]);
        if (terms->failed || !terms->unwinding)
            terms->postponed.count = terms->failed ? 0 : count - 1;
        if (!terms->failed && terms->postponed.count == 0)
            folded = sink(terms, plain);
    }
    return folded;
}

// One term for two neighbouring pieces, or NO_TERM.
static Term join(Terms *terms, TermNode high, TermNode low) {
    unsigned width = high.width + low.width;
    if (high.kind == TERM_CONSTANT && low.kind == TERM_CONSTANT)
        return pool_constant(terms, width, high.value << low.width | low.value);
    if (high.kind == TERM_EXTRACT && low.kind == TERM_EXTRACT &&
        high.argument[0] == low.argument[0] && high.value == low.value + low.width)
        return fold_extract(terms, low.argument[0], (unsigned)low.value, width);
    return NO_TERM;
}

// Concatenations nest to the right, so the high argument is never one.
Term fold_concat(Terms *terms, Term high, Term low) {
    TermNode above = node_of(terms, high), below = node_of(terms, low);
    if (above.kind == TERM_CONCAT)
        return fold_concat(terms, above.argument[0], fold_concat(terms, above.argument[1], low));
    bool nested = below.kind == TERM_CONCAT;
    Term joined = join(terms, above, nested ? node_of(terms, below.argument[0]) : below);
    if (joined != NO_TERM)
        return nested ? fold_concat(terms, joined, below.argument[1]) : joined;
    return make(terms, TERM_CONCAT, above.width + below.width, high, low, NO_TERM);
}

Term fold_not(Terms *terms, Term term) {
    TermNode node = node_of(terms, term);
    if (node.kind == TERM_CONSTANT)
        return pool_constant(terms, node.width, ~node.value);
    if (node.kind == TERM_NOT)
        return node.argument[0];
    return make(terms, TERM_NOT, node.width, term, NO_TERM, NO_TERM);
}

Term fold_ite(Terms *terms, Term condition, Term then, Term otherwise) {
    TermNode test = node_of(terms, condition);
    if (test.kind == TERM_CONSTANT)
        return test.value ? then : otherwise;
    if (then == otherwise)
        return then;
    if (test.kind == TERM_NOT)
        return fold_ite(terms, test.argument[0], otherwise, then);
    TermNode yes = node_of(terms, then), no = node_of(terms, otherwise);
    if (yes.kind == TERM_ITE && yes.argument[0] == condition)
        return fold_ite(terms, condition, yes.argument[1], otherwise);
    if (no.kind == TERM_ITE && no.argument[0] == condition)
        return fold_ite(terms, condition, then, no.argument[2]);
    if (yes.width == 1 && yes.kind == TERM_CONSTANT && no.kind == TERM_CONSTANT)
        return yes.value ? condition : fold_not(terms, condition);
    return make(terms, TERM_ITE, yes.width, condition, then, otherwise);
}

uint64_t term_compute(TermKind kind, unsigned width, uint64_t a, uint64_t b) {
    uint64_t sign = (uint64_t)1 << (width - 1);
    switch (kind) {
    case TERM_AND:
        return a & b;
    case TERM_OR:
        return a | b;
    case TERM_XOR:
        return a ^ b;
    case TERM_ADD:
        return a + b;
    case TERM_SUB:
        return a - b;
    case TERM_MUL:
        return a * b;
    case TERM_SHL:
        return b < width ? a << b : 0;
    case TERM_LSHR:
        return b < width ? a >> b : 0;
    case TERM_ASHR:
        b = MINIMUM(b, width - 1);
        return ((a ^ sign) >> b) - (sign >> b);
    case TERM_EQ:
        return a == b;
    case TERM_ULT:
        return a < b;
    default:
        return (a ^ sign) < (b ^ sign);
    }
}

static Term shift_by_constant(Terms *terms, TermKind kind, Term term, uint64_t count) {
    unsigned width = node_of(terms, term).width;
    if (count == 0)
        return term;
    unsigned gap = (unsigned)MINIMUM(count, width);
    Term fill = pool_constant(terms, gap, 0);
    if (kind == TERM_ASHR)
        fill = fold_ite(terms, fold_extract(terms, term, width - 1, 1),
                        pool_constant(terms, gap, UINT64_MAX), fill);
    if (gap == width)
        return fill;
    if (kind == TERM_SHL)
        return fold_concat(terms, fold_extract(terms, term, 0, width - gap), fill);
    return fold_concat(terms, fill, fold_extract(terms, term, gap, width - gap));
}

// AND with one run of ones, or NO_TERM for another mask.
static Term keep_field(Terms *terms, Term term, uint64_t mask) {
    unsigned width = node_of(terms, term).width;
    unsigned low = (unsigned)__builtin_ctzll(mask), length = count_bits(mask);
    if (mask >> low != low_bits(length))
        return NO_TERM;
    Term field = fold_extract(terms, term, low, length);
    if (low > 0)
        field = fold_concat(terms, field, pool_constant(terms, low, 0));
    if (low + length < width)
        field = fold_concat(terms, pool_constant(terms, width - low - length, 0), field);
    return field;
}

// NO_TERM if no rule applies.
static Term with_constant(Terms *terms, TermKind kind, Term term, Term constant) {
    TermNode node = node_of(terms, term);
    uint64_t value = node_of(terms, constant).value;
    bool zero = value == 0, ones = value == low_bits(node.width);
    switch (kind) {
    case TERM_AND:
        return zero ? constant : keep_field(terms, term, value);
    case TERM_OR:
        return zero ? term : ones ? constant : NO_TERM;
    case TERM_XOR:
        return zero ? term : ones ? fold_not(terms, term) : NO_TERM;
    case TERM_ADD:
        if (node.kind == TERM_ADD && node_of(terms, node.argument[1]).kind == TERM_CONSTANT)
            return fold_binary(terms, TERM_ADD, node.argument[0],
                               fold_binary(terms, TERM_ADD, node.argument[1], constant));
        return zero ? term : NO_TERM;
    case TERM_SUB:
        return fold_binary(terms, TERM_ADD, term, pool_constant(terms, node.width, -value));
    case TERM_MUL:
        if (value & (value - 1))
            return NO_TERM;
        return zero ? constant
                    : shift_by_constant(terms, TERM_SHL, term, (unsigned)__builtin_ctzll(value));
    case TERM_SHL:
    case TERM_LSHR:
    case TERM_ASHR:
        return shift_by_constant(terms, kind, term, value);
    case TERM_EQ:
        return node.width > 1 ? NO_TERM : zero ? fold_not(terms, term) : term;
    case TERM_ULT:
        return zero ? pool_constant(terms, 1, 0) : NO_TERM;
    default:
        return zero ? fold_extract(terms, term, node.width - 1U, 1) : NO_TERM;
    }
}

static Term with_itself(Terms *terms, TermKind kind, Term term, unsigned result_width) {
    switch (kind) {
    case TERM_AND:
    case TERM_OR:
        return term;
    case TERM_ADD:
        return shift_by_constant(terms, TERM_SHL, term, 1);
    case TERM_XOR:
    case TERM_SUB:
    case TERM_EQ:
    case TERM_ULT:
    case TERM_SLT:
        return pool_constant(terms, result_width, kind == TERM_EQ);
    default:
        return NO_TERM;
    }
}

static bool is_bitwise(TermKind kind) {
    return kind == TERM_AND || kind == TERM_OR || kind == TERM_XOR;
}

// Shifted fields that are OR-ed together: splits at a seam that has a constant on one side.
static Term split_bitwise(Terms *terms, TermKind kind, Term concat, Term other) {
    TermNode node = node_of(terms, concat);
    if (node.kind != TERM_CONCAT || node_of(terms, other).kind != TERM_CONCAT ||
        !is_constant(terms, node.argument[0], 0))
        return NO_TERM;
    unsigned seam = node_of(terms, node.argument[1]).width;
    Term low = fold_binary(terms, kind, node.argument[1], fold_extract(terms, other, 0, seam));
    Term high = fold_binary(terms, kind, node.argument[0],
                            fold_extract(terms, other, seam, node.width - seam));
    return fold_concat(terms, high, low);
}

// x < y or x == y is not y < x; NO_TERM for other conditions. x < 0 is spelled as x's sign.
static Term less_or_equal(Terms *terms, Term less, Term equal) {
    TermNode order = node_of(terms, less), same = node_of(terms, equal);
    if (same.kind != TERM_EQ)
        return NO_TERM;
    Term x = same.argument[0], y = same.argument[1];
    if (order.kind > TERM_EQ && ((order.argument[0] == x && order.argument[1] == y) ||
                                 (order.argument[0] == y && order.argument[1] == x)))
        return fold_not(terms,
                        fold_binary(terms, order.kind, order.argument[1], order.argument[0]));
    if (order.kind == TERM_EXTRACT && is_constant(terms, y, 0) &&
        less == fold_extract(terms, x, node_of(terms, x).width - 1U, 1))
        return fold_not(terms, fold_binary(terms, TERM_SLT, y, x));
    return NO_TERM;
}

static Term bitwise_rules(Terms *terms, TermKind kind, Term a, Term b) {
    TermNode later = node_of(terms, b);
    if (later.kind == TERM_NOT && later.argument[0] == a)
        return pool_constant(terms, later.width, kind == TERM_AND ? 0 : UINT64_MAX);
    if (kind == TERM_XOR && later.kind == TERM_XOR &&
        (later.argument[0] == a || later.argument[1] == a))
        return later.argument[later.argument[0] == a];
    if (kind == TERM_OR && later.width == 1) {
        Term order = less_or_equal(terms, a, b);
        return order != NO_TERM ? order : less_or_equal(terms, b, a);
    }
    Term split = split_bitwise(terms, kind, a, b);
    return split != NO_TERM ? split : split_bitwise(terms, kind, b, a);
}

Term fold_binary(Terms *terms, TermKind kind, Term a, Term b) {
    TermNode left = node_of(terms, a), right = node_of(terms, b);
    unsigned width = kind >= TERM_EQ ? 1 : left.width;
    if (left.kind == TERM_CONSTANT && right.kind == TERM_CONSTANT)
        return pool_constant(terms, width, term_compute(kind, left.width, left.value, right.value));

    // Constants go right; otherwise the older term goes left.
    bool commutes = is_bitwise(kind) || kind == TERM_ADD || kind == TERM_MUL || kind == TERM_EQ;
    if (commutes && right.kind != TERM_CONSTANT && (left.kind == TERM_CONSTANT || a > b))
        return fold_binary(terms, kind, b, a);

    Term simpler = NO_TERM;
    if (right.kind == TERM_CONSTANT)
        simpler = with_constant(terms, kind, a, b);
    else if (a == b)
        simpler = with_itself(terms, kind, a, width);
    else if (is_bitwise(kind))
        simpler = bitwise_rules(terms, kind, a, b);
    else if (kind >= TERM_SHL && kind <= TERM_ASHR && is_constant(terms, a, 0))
        simpler = a;
    return simpler != NO_TERM ? simpler : make(terms, kind, width, a, b, NO_TERM);
}
