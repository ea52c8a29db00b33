// Reads one shufflevector instruction as a mask, without loading LLVM.
#include "formats/text/mask/mask_lanes.h"

#include "formats/text/scan.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    VectorType type;
    const char *name; // NULL for a constant
    size_t name_length;
    int constant[MASK_MAX_LANES]; // MASK_ANY, MASK_ZERO or OTHER_CONSTANT
} ShuffleOperand;

enum { OTHER_CONSTANT = -3 };

static bool malformed(const char *at, const char *expected, Error *error) {
    scan_space(&at);
    return FAIL(error, ERROR_INPUT, "shufflevector: expected %s at '%.40s'; paste the whole line",
                expected, at);
}

// A whole constant vector or one element, as a number that is not negative or a MASK_ value.
static int scan_scalar(const char **cursor) {
    if (scan_word(cursor, "undef") || scan_word(cursor, "poison"))
        return MASK_ANY;
    if (scan_word(cursor, "zeroinitializer") || scan_word(cursor, "null"))
        return 0;
    scan_space(cursor);
    const char *start = *cursor;
    *cursor += strcspn(start, ",>) \t\n");
    const char *digits = start;
    uint64_t value = 0;
    if (scan_number(&digits, &value) && digits == *cursor && value <= INT16_MAX)
        return (int)value;
    bool is_float_zero = *start == '0' && start + strspn(start, "0.eE+xHR") == *cursor;
    return is_float_zero ? 0 : OTHER_CONSTANT;
}

static bool read_constant(const char **cursor, unsigned lanes, int *values, Error *error) {
    VectorType element;
    if (scan_text(cursor, "<")) {
        for (unsigned i = 0; i < lanes; i++) {
            if ((i > 0 && !scan_text(cursor, ",")) || !scan_element(cursor, &element))
                return malformed(*cursor, "another element", error);
            values[i] = scan_scalar(cursor);
        }
        return scan_text(cursor, ">") || malformed(*cursor, "'>'", error);
    }
    bool is_splat = scan_word(cursor, "splat");
    if (is_splat && !(scan_text(cursor, "(") && scan_element(cursor, &element)))
        return malformed(*cursor, "an element", error);
    int value = scan_scalar(cursor);
    for (unsigned i = 0; i < lanes; i++)
        values[i] = value;
    return !is_splat || scan_text(cursor, ")") || malformed(*cursor, "')'", error);
}

static bool read_operand(const char **cursor, ShuffleOperand *operand, Error *error) {
    bool lanes_open = false;
    if (!scan_type(cursor, &operand->type, &lanes_open))
        return malformed(*cursor, "a vector type", error);
    if (!type_check(operand->type, error))
        return false;
    if (scan_text(cursor, "%")) {
        operand->name = *cursor;
        operand->name_length = strcspn(*cursor, ", \t\n");
        if (**cursor == '"' && strchr(*cursor + 1, '"'))
            operand->name_length = (size_t)(strchr(*cursor + 1, '"') + 1 - *cursor);
        *cursor += operand->name_length;
    } else if (!read_constant(cursor, operand->type.lanes, operand->constant, error)) {
        return false;
    }
    return scan_text(cursor, ",") || malformed(*cursor, "','", error);
}

static bool select_lane(const ShuffleOperand operands[2], int index, SpelledLane *lane,
                        Error *error) {
    int lanes = (int)operands[0].type.lanes;
    *lane = (SpelledLane){ALL_INPUTS, index};
    if (index == OTHER_CONSTANT)
        return FAIL(error, ERROR_INPUT, "shufflevector: the mask must hold indices or poison");
    if (index < 0 || index >= 2 * lanes)
        return true;
    const ShuffleOperand *operand = &operands[index / lanes];
    if (!operand->name) {
        int value = operand->constant[index % lanes];
        lane->index = value == 0 ? MASK_ZERO : MASK_ANY;
        return value == 0 || value == MASK_ANY ||
               FAIL(error, ERROR_INPUT,
                    "shufflevector: index %d selects a constant other than zero; make that "
                    "operand a %%value",
                    index);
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
    VectorType indices;
    bool lanes_open = false;
    if (!scan_type(&text, &indices, &lanes_open))
        return malformed(text, "the mask's type", error);
    if (indices.lanes > MASK_MAX_LANES)
        return FAIL(error, ERROR_LIMIT, "mask has more than the limit of %d lanes", MASK_MAX_LANES);
    int values[MASK_MAX_LANES];
    if (!read_constant(&text, indices.lanes, values, error))
        return false;
    if (!scan_end(&text) && !strchr(",;)", *text))
        return malformed(text, "the end of the line", error);
    for (mask->count = 0; mask->count < indices.lanes; mask->count++)
        if (!select_lane(operands, values[mask->count], &mask->lane[mask->count], error))
            return false;
    return true;
}
