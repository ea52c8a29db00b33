// Reads one shufflevector instruction as a mask, without loading LLVM.
#include "formats/text/mask/mask_lanes.h"

#include "formats/text/scan.h"

#include <string.h>

// Its lanes are MASK_ANY, MASK_ZERO or MASK_CONSTANT, unless it has a name.
typedef struct {
    VectorType type;
    const char *name; // NULL for a constant
    size_t name_length;
    SpelledLane lane[SHUFFLE_MAX_LANES];
} ShuffleOperand;

static bool malformed(const char *at, const char *expected, Error *error) {
    scan_space(&at);
    return FAIL(error, ERROR_INPUT, "shufflevector: expected %s at '%.40s'; paste the whole line",
                expected, at);
}

// A whole constant vector or one element.
static SpelledLane scan_scalar(const char **cursor) {
    SpelledLane lane = {ALL_INPUTS, .index = MASK_CONSTANT};
    if (scan_word(cursor, "undef") || scan_word(cursor, "poison")) {
        lane.index = MASK_ANY;
    } else if (scan_word(cursor, "zeroinitializer") || scan_word(cursor, "null")) {
        lane.index = MASK_ZERO;
    } else {
        scan_space(cursor);
        size_t length = strcspn(*cursor, ",>) \t\n");
        // What is too long for a number is left empty, which is none either.
        memcpy(lane.constant, *cursor, length < CONSTANT_TEXT_SIZE ? length : 0);
        *cursor += length;
    }
    return lane;
}

static bool read_constant(const char **cursor, ShuffleOperand *operand, Error *error) {
    VectorType element;
    if (scan_text(cursor, "<")) {
        for (unsigned i = 0; i < operand->type.lanes; i++) {
            if ((i > 0 && !scan_text(cursor, ",")) || !scan_element(cursor, &element))
                return malformed(*cursor, "another element", error);
            operand->lane[i] = scan_scalar(cursor);
        }
        return scan_text(cursor, ">") || malformed(*cursor, "'>'", error);
    }
    bool is_splat = scan_word(cursor, "splat");
    if (is_splat && !(scan_text(cursor, "(") && scan_element(cursor, &element)))
        return malformed(*cursor, "an element", error);
    const char *start = *cursor;
    SpelledLane lane = scan_scalar(cursor);
    if (!is_splat && lane.index == MASK_CONSTANT)
        return malformed(start, "a %value or a constant vector", error);
    for (unsigned i = 0; i < operand->type.lanes; i++)
        operand->lane[i] = lane;
    return !is_splat || scan_text(cursor, ")") || malformed(*cursor, "')'", error);
}

static bool read_operand(const char **cursor, ShuffleOperand *operand, Error *error) {
    bool lanes_open = false;
    if (!scan_type(cursor, &operand->type, &lanes_open))
        return malformed(*cursor, "a vector type", error);
    if (!shuffle_check_type(operand->type, error))
        return false;
    if (scan_text(cursor, "%")) {
        operand->name = *cursor;
        operand->name_length = strcspn(*cursor, ", \t\n");
        if (**cursor == '"' && strchr(*cursor + 1, '"'))
            operand->name_length = (size_t)(strchr(*cursor + 1, '"') + 1 - *cursor);
        *cursor += operand->name_length;
    } else if (!read_constant(cursor, operand, error)) {
        return false;
    }
    return scan_text(cursor, ",") || malformed(*cursor, "','", error);
}

static bool select_lane(const ShuffleOperand operands[2], const SpelledLane *selector,
                        SpelledLane *lane, Error *error) {
    const char *digits = selector->constant;
    uint64_t number = 0;
    if (selector->index == MASK_CONSTANT &&
        (!scan_number(&digits, &number) || *digits || number > INT16_MAX))
        return FAIL(error, ERROR_INPUT, "shufflevector: the mask must hold indices or poison");
    int lanes = (int)operands[0].type.lanes;
    int index = selector->index == MASK_ANY ? MASK_ANY : (int)number;
    *lane = (SpelledLane){ALL_INPUTS, .index = index};
    if (index < 0 || index >= 2 * lanes)
        return true;
    const ShuffleOperand *operand = &operands[index / lanes];
    if (!operand->name) {
        *lane = operand->lane[index % lanes];
        return true;
    }
    if (operands[0].name && operands[0].name_length == operand->name_length &&
        memcmp(operands[0].name, operand->name, operand->name_length) == 0)
        lane->index = index % lanes;
    return true;
}

bool mask_read_shufflevector(const char *text, SpelledMask *mask, Error *error) {
    ShuffleOperand operands[2] = {0};
    if (!read_operand(&text, &operands[0], error) || !read_operand(&text, &operands[1], error))
        return false;
    mask->type = operands[0].type;
    if (memcmp(&mask->type, &operands[1].type, sizeof mask->type) != 0)
        return FAIL(error, ERROR_INPUT, "shufflevector: the two operands differ in type");
    ShuffleOperand indices = {0};
    bool lanes_open = false;
    if (!scan_type(&text, &indices.type, &lanes_open))
        return malformed(text, "the mask's type", error);
    if (indices.type.lanes > SHUFFLE_MAX_LANES)
        return FAIL(error, ERROR_LIMIT, "mask has more than the limit of %d lanes",
                    SHUFFLE_MAX_LANES);
    if (!read_constant(&text, &indices, error))
        return false;
    if (!scan_end(&text) && !strchr(",;)", *text))
        return malformed(text, "the end of the line", error);
    for (mask->count = 0; mask->count < indices.type.lanes; mask->count++)
        if (!select_lane(operands, &indices.lane[mask->count], &mask->lane[mask->count], error))
            return false;
    return true;
}
