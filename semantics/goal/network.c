// Reads shapes, and cuts them into the vectors of a level.
#include "semantics/goal/network.h"

#include "support/array.h"
#include "support/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char *const kind_names[] = {"transpose", "interleave", "deinterleave"};

// Advances over a number and the blanks around it. Gives 0 if there is none.
static unsigned read_count(const char **text) {
    *text = skip_blanks(*text);
    unsigned count = 0;
    for (; isdigit((unsigned char)**text); ++*text)
        count = MINIMUM(count * 10 + (unsigned)(**text - '0'), SHAPE_MAX_BYTES + 1U);
    *text = skip_blanks(*text);
    return count;
}

static bool skip_times(const char **text) {
    static const char *const signs[] = {"x", "X", "*", "\u00D7"};
    for (size_t i = 0; i < LENGTH(signs); i++) {
        if (starts_with(*text, signs[i])) {
            *text += strlen(signs[i]);
            return true;
        }
    }
    return false;
}

static bool parse_matrix(const char *size, Shape *shape, Error *error) {
    const char *rest = size;
    shape->rows = read_count(&rest);
    shape->columns = skip_times(&rest) ? read_count(&rest) : 0;
    if (*rest || !shape->rows || !shape->columns)
        return FAIL(error, ERROR_INPUT,
                    "transpose '%.40s': give rows and columns from 1 up, as in 4x8", size);
    return true;
}

static bool parse_ways(const char *size, Shape *shape, Error *error) {
    const char *rest = size;
    const char *name = kind_names[shape->kind];
    unsigned ways = read_count(&rest);
    if (*rest || ways < 2 || ways > SHAPE_MAX_WAYS)
        return FAIL(error, ERROR_INPUT, "%s '%.40s': give a number of vectors from 2 to %d", name,
                    size, SHAPE_MAX_WAYS);
    if (shape->type.lanes < 2)
        return FAIL(error, ERROR_INPUT, "%s needs a vector type, such as --type v8f32", name);
    shape->rows = shape->kind == SHAPE_INTERLEAVE ? ways : shape->type.lanes;
    shape->columns = shape->kind == SHAPE_INTERLEAVE ? shape->type.lanes : ways;
    return true;
}

bool shape_parse(ShapeKind kind, const char *size, VectorType type, Shape *shape, Error *error) {
    *shape = (Shape){.kind = kind, .type = type};
    if (!(kind == SHAPE_TRANSPOSE ? parse_matrix : parse_ways)(size, shape, error))
        return false;
    if (shape_bytes(shape) > SHAPE_MAX_BYTES)
        return FAIL(error, ERROR_LIMIT, "%s %.40s is over the limit of %d bytes; work in tiles",
                    kind_names[kind], size, SHAPE_MAX_BYTES);
    return true;
}

void shape_name(const Shape *shape, char name[SHAPE_NAME_SIZE]) {
    if (shape->kind == SHAPE_TRANSPOSE)
        snprintf(name, SHAPE_NAME_SIZE, "transpose %ux%u", shape->rows, shape->columns);
    else
        snprintf(name, SHAPE_NAME_SIZE, "%s %u", kind_names[shape->kind],
                 shape->kind == SHAPE_INTERLEAVE ? shape->rows : shape->columns);
}

static unsigned choose_vector_bytes(const Shape *shape, Isa isa) {
    unsigned widest = widest_shuffled(isa, shape->type.lane_bits);
    if (type_bytes(shape->type) >= 16)
        widest = MINIMUM(widest, type_bytes(shape->type));
    while (widest > 16 && widest > shape_bytes(shape))
        widest /= 2;
    for (unsigned bytes = widest; bytes >= 16; bytes /= 2)
        if (shape_bytes(shape) % bytes == 0 && shape_bytes(shape) / bytes <= NETWORK_MAX_VECTORS)
            return bytes;
    return widest;
}

bool shape_kernel(const Shape *shape, Isa isa, Kernel *kernel, Error *error) {
    char name[SHAPE_NAME_SIZE];
    shape_name(shape, name);
    if (shape->type.lane_bits < 32 && !(isa & ISA_SSE2))
        return FAIL(error, ERROR_INPUT, "%s: moving %u-bit lanes needs --isa sse2 or higher", name,
                    shape->type.lane_bits);
    unsigned bytes = choose_vector_bytes(shape, isa);
    if (shape_bytes(shape) < bytes)
        return FAIL(error, ERROR_INPUT,
                    "%s has %u bytes, less than one vector; state it as a mask with u lanes", name,
                    shape_bytes(shape));
    unsigned count = (shape_bytes(shape) + bytes - 1) / bytes;
    if (count > NETWORK_MAX_VECTORS)
        return FAIL(error, ERROR_LIMIT,
                    "%s takes %u vectors of %u bytes, over the limit of %d; work in tiles", name,
                    count, bytes, NETWORK_MAX_VECTORS);

    VectorType type = shape->type;
    type.lanes = bytes * 8 / type.lane_bits;
    *kernel = (Kernel){type, .has_chosen_type = type.lanes != shape->type.lanes};
    planes_add(&kernel->inputs, (BufferPlace){.parameter = 0}, false, shape_bytes(shape));
    planes_add(&kernel->outputs, (BufferPlace){.parameter = 1}, false, shape_bytes(shape));
    unsigned grain = type.lane_bits / 8;
    for (unsigned i = 0; i < shape_bytes(shape); i++)
        kernel->label[i] = (int16_t)(shape_source(shape, i / grain) * grain + i % grain);
    return true;
}
