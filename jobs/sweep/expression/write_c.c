// Writes an expression as a function of C, with the vector extensions of gcc and clang.
//
// Lanes are unsigned except where a sign is read, so nothing overflows, and memory is reached by
// memcpy, so pointers may alias. The function is thus defined wherever its IR is.
#include "jobs/sweep/expression/writer.h"
#include "support/bits.h"

#include <inttypes.h>
#include <stdio.h>

// The rows of SourceWriter.used that say which vector types need a typedef.
enum { UNSIGNED_TYPES, SIGNED_TYPES };

typedef struct {
    char text[24];
} CWord;

typedef struct {
    SourceWriter *writer;
    const CaseExpression *expression;
    // A condition is a vector of 0 and -1 with some width of lanes, and in a loop it is 0 or 1.
    VectorType type[EXPRESSION_MAX_NODES];
} CFunction;

#define PUT(function, ...) WRITE((function)->writer, __VA_ARGS__)

static CWord element_word(VectorType type, bool is_signed) {
    static const char *const prefixes[] = {
        [ELEMENT_INTEGER] = "u", [ELEMENT_FLOAT] = "fp", [ELEMENT_BFLOAT] = "bf"};
    CWord word;
    snprintf(word.text, sizeof word.text, "%s%u", is_signed ? "i" : prefixes[type.kind],
             type.lane_bits);
    return word;
}

static CWord vector_word(CFunction *function, VectorType type, bool is_signed) {
    function->writer->used[is_signed ? SIGNED_TYPES : UNSIGNED_TYPES] |= writer_type_bit(type);
    CWord word;
    snprintf(word.text, sizeof word.text, "%.5sx%u", element_word(type, is_signed).text,
             type.lanes);
    return word;
}

static bool is_condition(const CFunction *function, NodeIndex index) {
    return function->expression->node[index].type.lane_bits == 1;
}

static CWord name_of(const CFunction *function, NodeIndex index) {
    const ExpressionNode *node = &function->expression->node[index];
    CWord word;
    if (node->kind == NODE_INPUT && node->place == OPERAND_REGISTER)
        snprintf(word.text, sizeof word.text, "%c",
                 'a' + expression_inputs(function->expression, index));
    else
        snprintf(word.text, sizeof word.text, "v%u", index);
    return word;
}

static void choose_types(CFunction *function) {
    const CaseExpression *expression = function->expression;
    for (NodeIndex i = 0; i < expression->count; i++) {
        const ExpressionNode *node = &expression->node[i];
        function->type[i] = node->type;
        if (node->kind != NODE_BITS && is_condition(function, i))
            function->type[i].lane_bits = function->type[node->operand[0]].lane_bits;
        for (unsigned user = expression->count; node->kind == NODE_BITS && user-- > i;)
            if (user + 1 == expression->count || expression->node[user].operand[0] == i)
                function->type[i].lane_bits = expression->node[user].type.lane_bits > 1
                                                  ? expression->node[user].type.lane_bits
                                                  : 8;
    }
}

static void put_number(CFunction *function, const ExpressionNode *constant, unsigned lane) {
    uint64_t value = node_constant_lane(constant, lane);
    PUT(function, value > INT32_MAX ? "%#" PRIx64 "u" : "%" PRIu64, value);
}

// As a vector of integers. A condition takes the given width, and anything else keeps its own.
static void put_integers(CFunction *function, NodeIndex index, unsigned lane_bits, bool is_signed) {
    VectorType own = function->type[index], wanted = integer_vector(lane_bits, own.lanes);
    CWord name = name_of(function, index);
    if (is_condition(function, index) && own.lane_bits != lane_bits)
        PUT(function, "__builtin_convertvector((%s)%s, %s)", vector_word(function, own, true).text,
            name.text, vector_word(function, wanted, is_signed).text);
    else if (is_signed || own.kind != ELEMENT_INTEGER)
        PUT(function, "(%s)%s",
            vector_word(function, integer_vector(own.lane_bits, own.lanes), is_signed).text,
            name.text);
    else
        PUT(function, "%s", name.text);
}

static void put_load(CFunction *function, NodeIndex index) {
    const ExpressionNode *node = &function->expression->node[index];
    char pointer = (char)('a' + expression_inputs(function->expression, index));
    CWord vector = vector_word(function, node->type, false);
    if (node->place == OPERAND_BROADCAST) {
        PUT(function, "    %s e%u;\n    __builtin_memcpy(&e%u, %c, sizeof e%u);\n    %s v%u = ",
            element_word(node->type, false).text, index, index, pointer, index, vector.text, index);
        for (unsigned lane = 0; lane < node->type.lanes; lane++)
            PUT(function, "%se%u", lane ? ", " : "{", index);
        PUT(function, "};\n");
        return;
    }
    PUT(function, "    %s v%u;\n    __builtin_memcpy(&v%u, ", vector.text, index, index);
    if (node->place == OPERAND_ALIGNED)
        PUT(function, "__builtin_assume_aligned(%c, %u)", pointer, type_bytes(node->type));
    else
        PUT(function, "%c", pointer);
    PUT(function, ", sizeof v%u);\n", index);
}

// IR's select stops poison, but clang takes it through C's masks and branches.
static bool precedes_select(const CFunction *function, const ExpressionNode *node) {
    const CaseExpression *expression = function->expression;
    while (++node < expression->node + expression->count)
        if (node->kind == NODE_SELECT)
            return true;
    return false;
}

static void put_shuffle(CFunction *function, const ExpressionNode *node) {
    bool fills_undefined = precedes_select(function, node);
    unsigned source_lanes = function->type[node->operand[0]].lanes;
    PUT(function, "__builtin_shufflevector(%s, %s", name_of(function, node->operand[0]).text,
        name_of(function, node->operand[1]).text);
    for (unsigned lane = 0; lane < node->type.lanes; lane++)
        PUT(function, ", %d",
            node->lane[lane] < 0 && fills_undefined ? (int)(lane % source_lanes)
                                                    : node->lane[lane]);
    PUT(function, ")");
}

static void put_list(CFunction *function, const ExpressionNode *node) {
    for (unsigned lane = 0; lane < node->type.lanes; lane++) {
        PUT(function, "%s", lane ? ", " : "{");
        if (node->kind == NODE_CONSTANT)
            put_number(function, node, lane);
        else
            PUT(function, "-(int)(k >> %u & 1)", lane);
    }
    PUT(function, "}");
}

static void put_vector_select(CFunction *function, const ExpressionNode *node) {
    unsigned bits = node->type.lane_bits;
    for (unsigned i = 1; i <= 2; i++) {
        PUT(function, "%s", i == 1 ? "(" : ") | (~");
        put_integers(function, node->operand[0], bits, false);
        PUT(function, " & ");
        put_integers(function, node->operand[i], bits, false);
    }
    PUT(function, ")");
}

static bool masks_count(const CFunction *function, const ExpressionNode *node) {
    return node_is_shift(node->kind) &&
           !node_is_small_count(&function->expression->node[node->operand[1]]);
}

static void put_vector_binary(CFunction *function, const ExpressionNode *node, unsigned bits) {
    const NodeTraits *traits = node_traits(node->kind);
    const ExpressionNode *second = &function->expression->node[node->operand[1]];
    put_integers(function, node->operand[0], bits, traits->is_signed);
    PUT(function, " %s ", traits->symbol);
    if (masks_count(function, node)) {
        PUT(function, "(");
        put_integers(function, node->operand[1], bits, traits->is_signed);
        PUT(function, " & %u)", bits - 1);
    } else if (node_is_shift(node->kind) && node_is_splat(second)) {
        put_number(function, second, 0);
    } else {
        put_integers(function, node->operand[1], bits, traits->is_signed);
    }
}

static void put_vector_resize(CFunction *function, const ExpressionNode *node) {
    unsigned bits = node->type.lane_bits;
    if (is_condition(function, node->operand[0])) {
        put_integers(function, node->operand[0], bits, false);
        PUT(function, "%s", node->kind == NODE_ZEXT ? " & 1" : "");
        return;
    }
    PUT(function, "__builtin_convertvector(");
    put_integers(function, node->operand[0], bits, node->kind == NODE_SEXT);
    PUT(function, ", %s)", vector_word(function, node->type, false).text);
}

static void put_vector(CFunction *function, NodeIndex index) {
    const ExpressionNode *node = &function->expression->node[index];
    CWord vector = vector_word(function, function->type[index], false);
    bool casts = node->kind == NODE_BITCAST || node->type.kind != ELEMENT_INTEGER ||
                 node_is_comparison(node->kind) || node->kind == NODE_ASHR;
    casts &= node->kind > NODE_SHUFFLE;
    PUT(function, "    %s v%u = ", vector.text, index);
    if (casts)
        PUT(function, "(%s)(", vector.text);
    if (node->kind == NODE_CONSTANT || node->kind == NODE_BITS)
        put_list(function, node);
    else if (node->kind == NODE_SHUFFLE)
        put_shuffle(function, node);
    else if (node->kind == NODE_BITCAST)
        PUT(function, "%s", name_of(function, node->operand[0]).text);
    else if (node->kind == NODE_SELECT)
        put_vector_select(function, node);
    else if (node_traits(node->kind)->symbol)
        put_vector_binary(function, node, function->type[index].lane_bits);
    else
        put_vector_resize(function, node);
    PUT(function, "%s;\n", casts ? ")" : "");
}

// Whether loops compute the node lane by lane, wherever they need it.
static bool is_scalar(const CFunction *function, NodeIndex index) {
    NodeKind kind = function->expression->node[index].kind;
    return function->expression->in_loops && (kind >= NODE_ZEXT || kind == NODE_BITS);
}

static void put_lane(CFunction *function, NodeIndex index, bool is_signed) {
    const ExpressionNode *node = &function->expression->node[index];
    if (is_signed)
        PUT(function, "(%s)", element_word(node->type, true).text);
    if (node_is_splat(node))
        put_number(function, node, 0);
    else if (is_scalar(function, index))
        PUT(function, "s%u", index);
    else
        PUT(function, "%s[i]", name_of(function, index).text);
}

static void put_scalar(CFunction *function, NodeIndex index) {
    const ExpressionNode *node = &function->expression->node[index];
    const NodeTraits *traits = node_traits(node->kind);
    CWord element = element_word(node->type, false);
    PUT(function, "        %s s%u = ", is_condition(function, index) ? "_Bool" : element.text,
        index);
    if (node->kind == NODE_BITS) {
        PUT(function, "k >> i & 1");
    } else if (node->kind == NODE_SELECT) {
        for (unsigned i = 0; i < 3; i++) {
            put_lane(function, node->operand[i], false);
            PUT(function, "%s", i == 0 ? " ? " : i == 1 ? " : " : "");
        }
    } else if (traits->symbol) {
        // Promotion to int, or a literal that is one, would overflow.
        if (!traits->is_signed && !is_condition(function, index) &&
            (node->kind == NODE_MUL ||
             node_is_splat(&function->expression->node[node->operand[0]])))
            PUT(function, "(%s)", node->type.lane_bits == 64 ? "u64" : "u32");
        put_lane(function, node->operand[0], traits->is_signed);
        PUT(function, " %s %s", traits->symbol, masks_count(function, node) ? "(" : "");
        put_lane(function, node->operand[1], traits->is_signed && !node_is_shift(node->kind));
        if (masks_count(function, node))
            PUT(function, " & %u)", node->type.lane_bits - 1);
    } else {
        bool negates = node->kind == NODE_SEXT && is_condition(function, node->operand[0]);
        PUT(function, "%s", negates ? "-" : "");
        put_lane(function, node->operand[0], traits->is_signed && !negates);
    }
    PUT(function, ";\n");
}

// One loop has all the scalar nodes that lead to a vector or to a sum.
static void put_loop(CFunction *function, NodeIndex index) {
    const ExpressionNode *nodes = function->expression->node;
    bool sums = nodes[index].kind == NODE_SUM;
    NodeIndex last = sums ? nodes[index].operand[0] : index;
    bool needed[EXPRESSION_MAX_NODES] = {0};
    needed[last] = true;
    for (unsigned i = last + 1U; i-- > 0;) {
        needed[i] &= is_scalar(function, (NodeIndex)i);
        for (unsigned j = 0; needed[i] && j < node_traits(nodes[i].kind)->operand_count; j++)
            needed[nodes[i].operand[j]] = true;
    }
    CWord vector = vector_word(function, nodes[index].type, false);
    if (sums)
        PUT(function, "    %s t%u = 0;\n", element_word(nodes[index].type, false).text, index);
    else
        PUT(function, "    %s v%u;\n", vector.text, index);
    PUT(function, "    for (int i = 0; i < %u; i++) {\n", nodes[index].type.lanes);
    for (NodeIndex i = 0; i <= last; i++)
        if (needed[i])
            put_scalar(function, i);
    PUT(function, sums ? "        t%u += " : "        v%u[i] = ", index);
    put_lane(function, last, false);
    PUT(function, ";\n    }\n");
    if (sums)
        PUT(function, "    %s v%u = {t%u};\n", vector.text, index, index);
}

// Whether anything reads the node as a whole vector.
static bool needs_vector(const CFunction *function, NodeIndex index) {
    const CaseExpression *expression = function->expression;
    bool is_splat = node_is_splat(&expression->node[index]);
    if (index + 1U == expression->count || (!is_splat && !is_scalar(function, index)))
        return true;
    for (NodeIndex i = index; i < expression->count; i++) {
        const ExpressionNode *user = &expression->node[i];
        for (unsigned j = 0; j < node_traits(user->kind)->operand_count; j++) {
            bool is_count = j == 1 && node_is_shift(user->kind) && !masks_count(function, user);
            if (user->operand[j] == index && !is_scalar(function, i) && user->kind != NODE_SUM &&
                !is_count)
                return true;
        }
    }
    return false;
}

static void put_signature(CFunction *function, const char *name) {
    const CaseExpression *expression = function->expression;
    bool stores = expression->result != OPERAND_REGISTER;
    PUT(function, "\n%s %s(",
        stores ? "void" : vector_word(function, function->type[expression->count - 1], false).text,
        name);
    const char *comma = "";
    for (NodeIndex i = 0; i < expression->count; i++) {
        const ExpressionNode *node = &expression->node[i];
        if (node->kind != NODE_INPUT)
            continue;
        if (node->place == OPERAND_REGISTER)
            PUT(function, "%s%s ", comma, vector_word(function, node->type, false).text);
        else
            PUT(function, "%sconst void *", comma);
        PUT(function, "%c", 'a' + expression_inputs(expression, i));
        comma = ", ";
    }
    // Compilers differ on whether a narrower argument comes extended.
    if (expression_mask_bits(expression)) {
        PUT(function, "%su%u k", comma, expression_mask_bits(expression) == 64 ? 64 : 32);
        comma = ", ";
    }
    PUT(function, "%s%s) {\n", stores ? comma : "", stores ? "void *out" : "");
}

void c_write_function(SourceWriter *writer, const CaseExpression *expression, const char *name) {
    CFunction function = {writer, .expression = expression};
    choose_types(&function);
    put_signature(&function, name);
    for (NodeIndex i = 0; i < expression->count; i++) {
        const ExpressionNode *node = &expression->node[i];
        if (node->kind == NODE_INPUT && node->place != OPERAND_REGISTER)
            put_load(&function, i);
        else if (node->kind == NODE_INPUT || !needs_vector(&function, i))
            continue;
        else if (node->kind == NODE_SUM || is_scalar(&function, i))
            put_loop(&function, i);
        else
            put_vector(&function, i);
    }
    NodeIndex last = (NodeIndex)(expression->count - 1);
    CWord result = name_of(&function, last);
    if (expression->result == OPERAND_REGISTER)
        WRITE(writer, "    return %s;\n}\n", result.text);
    else if (expression->result == OPERAND_ALIGNED)
        WRITE(writer,
              "    __builtin_memcpy(__builtin_assume_aligned(out, %u), &%s, sizeof %s);\n}\n",
              type_bytes(function.type[last]), result.text, result.text);
    else
        WRITE(writer, "    __builtin_memcpy(out, &%s, sizeof %s);\n}\n", result.text, result.text);
}

void c_write_declarations(SourceWriter *writer) {
    static const char *const integers[] = {"char", "short", "int", "long long"};
    static const char *const floats[] = {"_Float16", "float", "double"};
    for (unsigned i = 0; i < 4; i++)
        WRITE(writer, "typedef unsigned %s u%u;\ntypedef signed %s i%u;\n", integers[i], 8U << i,
              integers[i], 8U << i);
    CFunction function = {.writer = writer};
    unsigned declared = 0;
    for (unsigned row = UNSIGNED_TYPES; row <= SIGNED_TYPES; row++)
        FOR_EACH_BIT(number, writer->used[row]) {
            VectorType type = writer_type(number);
            CWord element = element_word(type, row == SIGNED_TYPES);
            unsigned key = type.kind << 8 | type.lane_bits;
            if (type.kind != ELEMENT_INTEGER && key != declared)
                WRITE(writer, "typedef %s %s;\n",
                      type.kind == ELEMENT_BFLOAT ? "__bf16" : floats[type.lane_bits / 32],
                      element.text);
            declared = key;
            // For a larger alignment, gcc makes frames of a variable size.
            WRITE(writer, "typedef %s %s __attribute__((vector_size(%u)%s));\n", element.text,
                  vector_word(&function, type, row == SIGNED_TYPES).text, type_bytes(type),
                  type_bytes(type) > 64 ? ", aligned(64)" : "");
        }
}
