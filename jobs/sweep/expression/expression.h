// A straight-line function on vectors, from which a case is written in any language.
#ifndef VSHUF_JOBS_SWEEP_EXPRESSION_EXPRESSION_H
#define VSHUF_JOBS_SWEEP_EXPRESSION_EXPRESSION_H

#include "semantics/goal/mask.h"

#include <stddef.h>

typedef enum {
    OPERAND_REGISTER,
    OPERAND_ALIGNED,
    OPERAND_UNALIGNED,
    OPERAND_BROADCAST, // one element in memory; for inputs only
} OperandPlace;

// These mean what they do in LLVM IR. A vector of 1-bit lanes is a condition.
typedef enum {
    NODE_INPUT,
    NODE_BITS, // the low bits of the integer argument k, as a condition
    NODE_CONSTANT,
    NODE_SHUFFLE,
    NODE_BITCAST,
    NODE_SUM, // of all lanes, in lane 0; the others are zero

    // From here on, a lane depends only on the same lane of each operand.
    NODE_ZEXT,
    NODE_SEXT,
    NODE_TRUNC,
    NODE_SELECT,
    NODE_ADD,
    NODE_SUB,
    NODE_MUL,
    NODE_AND,
    NODE_OR,
    NODE_XOR,
    NODE_SHL, // a count is taken modulo the width
    NODE_LSHR,
    NODE_ASHR,
    NODE_EQ,
    NODE_NE,
    NODE_ULT,
    NODE_ULE,
    NODE_UGT,
    NODE_UGE,
    NODE_SLT,
    NODE_SLE,
    NODE_SGT,
    NODE_SGE,

    // From here on they are intrinsics, which C lacks.
    NODE_SMIN,
    NODE_SMAX,
    NODE_UMIN,
    NODE_UMAX,
    NODE_UADD_SAT,
    NODE_USUB_SAT,
    NODE_SADD_SAT,
    NODE_SSUB_SAT,
    NODE_ABS,
    NODE_FSHL,
    NODE_FSHR,
    NODE_CTPOP,
    NODE_BITREVERSE,
    NODE_KIND_COUNT
} NodeKind;

typedef struct {
    const char *name;   // as in IR
    const char *family; // kinds of one family take the same types; NULL if it computes nothing
    unsigned operand_count;
    const char *symbol; // C's operator, if it has one
    bool is_signed;     // in how it reads its operands
} NodeTraits;

const NodeTraits *node_traits(NodeKind kind);

typedef uint8_t NodeIndex;

enum { EXPRESSION_MAX_NODES = 56, EXPRESSION_MAX_INPUTS = 8, CONSTANT_MAX_VALUES = 4 };

// Unused fields are zero.
typedef struct {
    NodeKind kind;
    VectorType type;
    NodeIndex operand[3]; // earlier nodes; a shuffle of one vector has it twice
    OperandPlace place;   // of an input
    bool no_signed_wrap;  // IR's nsw
    // A shuffle's lanes are indices or MASK_ANY. A constant's each pick one of its values.
    int8_t lane[MASK_MAX_LANES];
    uint64_t value[CONSTANT_MAX_VALUES];
} ExpressionNode;

// Its parameters are the inputs, named a, b, c in order, then k, then the pointer `out`.
typedef struct {
    ExpressionNode node[EXPRESSION_MAX_NODES];
    unsigned count; // the last node is the result
    OperandPlace result;
    bool in_loops; // C has loops over lanes for a vectorizer, in place of operators on vectors
} CaseExpression;

static inline VectorType integer_vector(unsigned lane_bits, unsigned lanes) {
    return (VectorType){ELEMENT_INTEGER, lane_bits, lanes};
}

static inline bool types_equal(VectorType a, VectorType b) {
    return a.kind == b.kind && a.lane_bits == b.lane_bits && a.lanes == b.lanes;
}

static inline bool node_is_shift(NodeKind kind) {
    return kind >= NODE_SHL && kind <= NODE_ASHR;
}

static inline bool node_is_comparison(NodeKind kind) {
    return kind >= NODE_EQ && kind <= NODE_SGE;
}

// The bits of a constant's lane.
uint64_t node_constant_lane(const ExpressionNode *constant, unsigned lane);
bool node_is_splat(const ExpressionNode *node);

// Whether it is a constant that a shift may take as it is.
bool node_is_small_count(const ExpressionNode *node);

// Whether a shuffle takes no lane from a second vector.
bool shuffle_has_one_source(const CaseExpression *expression, const ExpressionNode *shuffle);

// Of an input or the result in memory.
unsigned place_alignment(OperandPlace place, VectorType type);

// Inputs among the first `count` nodes; so 'a' plus that of its index is an input's name.
unsigned expression_inputs(const CaseExpression *expression, unsigned count);

// The width of k, or 0 if there is no such parameter.
unsigned expression_mask_bits(const CaseExpression *expression);

// Makes this node the result, and drops those that it does not need.
void expression_prune(CaseExpression *expression, NodeIndex result);

// Puts the inputs and the result in memory, unless their size in bytes is in this range.
void expression_limit_registers(CaseExpression *expression, unsigned least, unsigned most);

uint64_t expression_hash(const CaseExpression *expression);

#endif
