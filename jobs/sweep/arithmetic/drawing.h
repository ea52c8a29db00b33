// The state of one draw, and the random parts that idioms are made of.
#ifndef VSHUF_JOBS_SWEEP_ARITHMETIC_DRAWING_H
#define VSHUF_JOBS_SWEEP_ARITHMETIC_DRAWING_H

#include "jobs/sweep/arithmetic/arithmetic.h"
#include "jobs/sweep/expression/builder.h"
#include "support/random.h"

enum { DRAWN_INPUTS = 4 }; // the first nodes

// As with nodes, at most one argument of a call may draw a number.
typedef struct {
    ExpressionBuilder builder;
    Random random;
    ArithmeticOptions options;
    unsigned operands;  // taken so far
    NodeIndex previous; // the last idiom's result, until an operand has taken it; else 0
} Drawing;

static inline unsigned draw_below(Drawing *drawing, unsigned limit) {
    return (unsigned)random_below(&drawing->random, limit);
}

static inline bool draw_one_in(Drawing *drawing, unsigned odds) {
    return draw_below(drawing, odds) == 0;
}

static inline NodeKind draw_kind(Drawing *drawing, NodeKind first, NodeKind last) {
    return (NodeKind)(first + draw_below(drawing, last - first + 1));
}

// The result so far or else the next input, cut, joined and cast to the type; or, at times, a new
// input that has it.
NodeIndex draw_operand(Drawing *drawing, VectorType type);

// A number near a power of two or its negation, or any.
uint64_t draw_number(Drawing *drawing, unsigned bits);

// Its lanes fit in `bits`, read with or without a sign.
NodeIndex draw_constant(Drawing *drawing, VectorType type, unsigned bits, bool is_signed);

NodeIndex draw_counts(Drawing *drawing, VectorType type);

// Usually twice as many.
unsigned draw_wider_bits(Drawing *drawing, VectorType type);

// A value in lanes of `bits` that fits in those of `narrow`: an extension, or known to be as good.
NodeIndex draw_widened(Drawing *drawing, VectorType narrow, unsigned bits, bool is_signed);

// Usually to `bits`, but also to another width, or not at all.
NodeIndex draw_narrowed(Drawing *drawing, NodeIndex node, unsigned bits);

// A minimum or maximum may be a compare and a select, and so on.
NodeIndex draw_spelling(Drawing *drawing, NodeKind kind, NodeIndex a, NodeIndex b);

NodeIndex draw_shuffle(Drawing *drawing, NodeIndex a, NodeIndex b);

// idioms.c
typedef struct {
    const char *name;
    unsigned weight;
    unsigned widths; // of the lanes that suit it, or-ed
    NodeIndex (*draw)(Drawing *drawing, VectorType type);
} Idiom;

const Idiom *draw_idiom(Drawing *drawing);

// One operation of any kind on the node.
NodeIndex draw_free_step(Drawing *drawing, NodeIndex node);

// near_miss.c: changes a sign, an operation, a constant, an operand or the order of lanes.
void draw_near_miss(Drawing *drawing);

#endif
