// Strategies for a routing that transposes a matrix of any size.
#include "solver/network/planner.h"

#include <string.h>

typedef struct {
    const Routing *routing;
    unsigned rows, columns;
    int16_t label[ROUTING_MAX_LANES]; // of each element, row by row
} Matrix;

// Lanes that are unused, on either side, are passed over.
static bool find_matrix(const Routing *routing, Matrix *matrix) {
    bool used[ROUTING_MAX_LANES] = {0};
    int16_t wanted[ROUTING_MAX_LANES];
    unsigned count = 0;
    for (unsigned i = 0; i < routing_size(routing); i++) {
        if (routing->label[i] >= 0) {
            used[routing->label[i]] = true;
            wanted[count++] = routing->label[i];
        }
    }
    if (count < 4)
        return false;
    *matrix = (Matrix){.routing = routing};
    for (unsigned label = 0, element = 0; element < count; label++) {
        if ((int)label == wanted[1])
            matrix->columns = element;
        if (used[label])
            matrix->label[element++] = (int16_t)label;
    }
    if (matrix->columns < 2 || count % matrix->columns)
        return false;
    matrix->rows = count / matrix->columns;
    for (unsigned i = 0; i < count; i++)
        if (wanted[i] != matrix->label[i % matrix->rows * matrix->columns + i / matrix->rows])
            return false;
    return true;
}

// False if that many elements are too many vectors.
static bool blank_layout(const Matrix *matrix, unsigned elements, Routing *layout) {
    unsigned vectors = round_up(elements, matrix->routing->lanes) / matrix->routing->lanes;
    if (vectors <= NETWORK_MAX_VECTORS)
        routing_blank(matrix->routing, vectors, layout);
    return vectors <= NETWORK_MAX_VECTORS;
}

enum { MAX_ZIPS = 7 };

// Zipping the two halves of the buffer halves the rows and doubles the columns of what is left to
// do. Where the halves do not meet at a vector's edge, the second may first be moved to one.
void try_zips(Attempt *attempt) {
    Matrix matrix;
    if (!attempt_is_open(attempt) || !find_matrix(attempt->routing, &matrix))
        return;
    unsigned count = matrix.rows * matrix.columns;
    unsigned second_start = round_up(count / 2, attempt->routing->lanes);
    Routing *layouts = malloc(sizeof *layouts * 2 * MAX_ZIPS);
    if (!layouts) {
        planner_out_of_memory(attempt->planner);
        return;
    }
    for (int aligned = 0; aligned <= (second_start != count / 2); aligned++) {
        const int16_t *order = matrix.label;
        unsigned length = 0;
        for (unsigned zips = 1; zips <= MAX_ZIPS && matrix.rows % (1U << zips) == 0; zips++) {
            if (aligned && blank_layout(&matrix, 2 * second_start, &layouts[length])) {
                memcpy(layouts[length].label, order, count / 2 * sizeof *order);
                memcpy(layouts[length++].label + second_start, order + count / 2,
                       count / 2 * sizeof *order);
            }
            blank_layout(&matrix, count, &layouts[length]);
            for (unsigned i = 0; i < count; i++)
                layouts[length].label[i] = order[i % 2 * (count / 2) + i / 2];
            order = layouts[length++].label;
        }
        if (length)
            attempt_layouts(attempt, layouts, length, attempt->scope.depth - 1U);
    }
    free(layouts);
}

// With the rows in groups, either each group is transposed and then the groups as wider elements,
// or rows are first dealt to the groups and the transposed groups then interleaved.
void try_factors(Attempt *attempt) {
    Matrix matrix;
    if (!find_matrix(attempt->routing, &matrix))
        return;
    unsigned columns = matrix.columns;
    Routing layout;
    blank_layout(&matrix, matrix.rows * columns, &layout);
    for (unsigned group = 2; group < matrix.rows; group++) {
        if (matrix.rows % group)
            continue;
        for (unsigned i = 0; i < matrix.rows * columns; i++) {
            unsigned row = i / columns;
            layout.label[(row / group * columns + i % columns) * group + row % group] =
                matrix.label[i];
        }
        attempt_layouts(attempt, &layout, 1, attempt->scope.depth - 1U);
        if (group != 2)
            continue;
        for (unsigned i = 0; i < matrix.rows * columns; i++) {
            unsigned row = i / columns;
            layout.label[(row % 2 * columns + i % columns) * (matrix.rows / 2) + row / 2] =
                matrix.label[i];
        }
        attempt_layouts(attempt, &layout, 1, attempt->scope.depth - 1U);
    }
}

// Closes the gaps within each vector. False if there are none.
static bool close_gaps(const Routing *layout, Routing *closed) {
    routing_blank(layout, layout->outputs, closed);
    bool moved = false;
    for (unsigned i = 0, next = 0; i < routing_size(layout); i++) {
        next = i % layout->lanes ? next : i;
        if (layout->label[i] >= 0 && layout->label[i] < ROUTING_MAX_LANES) {
            moved |= next != i;
            closed->label[next++] = layout->label[i];
        }
    }
    return moved;
}

static void try_padded(Attempt *attempt, const Matrix *matrix, unsigned rows, unsigned columns) {
    Routing layouts[4];
    if (!blank_layout(matrix, rows * columns, &layouts[1]) ||
        !blank_layout(matrix, rows * columns, &layouts[2]))
        return;
    for (unsigned i = 0; i < rows * columns; i++) {
        unsigned row = i / columns;
        unsigned column = i % columns;
        bool real = row < matrix->rows && column < matrix->columns;
        layouts[1].label[i] = layouts[2].label[column * rows + row] =
            (int16_t)(real ? matrix->label[row * matrix->columns + column]
                           : ROUTING_MAX_LANES + (int)i);
    }
    attempt_layouts(attempt, layouts + 1, 2, attempt->scope.depth - 1U);
    // Apart, a shift between vectors and one shuffle within each may share a constant.
    unsigned before = close_gaps(&layouts[1], &layouts[0]);
    unsigned after = close_gaps(&layouts[2], &layouts[3]);
    if (before || after)
        attempt_layouts(attempt, layouts + 1 - before, 2 + before + after,
                        attempt->scope.depth - 1U);
}

// Whole vectors if it is longer than one, or else a power of two.
static unsigned regular_length(unsigned length, unsigned lanes) {
    while (lanes / 2 >= length)
        lanes /= 2;
    return round_up(length, lanes);
}

// Spreads the matrix out to a regular size, transposes that, and closes the gaps.
void try_padding(Attempt *attempt) {
    Matrix matrix;
    if (!find_matrix(attempt->routing, &matrix))
        return;
    unsigned rows = regular_length(matrix.rows, attempt->routing->lanes);
    unsigned columns = regular_length(matrix.columns, attempt->routing->lanes);
    if (columns != matrix.columns)
        try_padded(attempt, &matrix, matrix.rows, columns);
    if (!attempt->backwards && rows != matrix.rows && columns != matrix.columns)
        try_padded(attempt, &matrix, rows, columns);
}
