// Writes expressions as LLVM IR, as C, and as formulas for a person.
#ifndef VSHUF_JOBS_SWEEP_EXPRESSION_WRITER_H
#define VSHUF_JOBS_SWEEP_EXPRESSION_WRITER_H

#include "jobs/sweep/expression/expression.h"
#include "support/buffer.h"

// Zeroed but for `text` at first. Whoever writes the last function also finishes the file.
typedef struct {
    Buffer *text;
    bool out_of_memory;
    // What the functions so far need declared: a bit for each vector type.
    uint64_t used[NODE_KIND_COUNT];
} SourceWriter;

#define WRITE(writer, ...) ((writer)->out_of_memory |= !buffer_print((writer)->text, __VA_ARGS__))

void ir_write_function(SourceWriter *writer, const CaseExpression *expression, const char *name);

// These may follow the functions.
void ir_write_declarations(SourceWriter *writer);

// The expression has no intrinsics.
void c_write_function(SourceWriter *writer, const CaseExpression *expression, const char *name);

// These must precede the functions.
void c_write_declarations(SourceWriter *writer);

// "t1 = mul(sext.v8i32(a), sext.v8i32(b)); add(shuffle(t1, 0,2,4,6), shuffle(t1, 1,3,5,7))".
void formula_write(SourceWriter *writer, const CaseExpression *expression);

// "; b from aligned memory" or, for the name 0, "; stored to aligned memory". A register is silent.
void formula_write_place(SourceWriter *writer, char input, OperandPlace place);

// Numbers the vector types of 8 to 64 bits and 2 to 64 lanes, for `used`.
static inline uint64_t writer_type_bit(VectorType type) {
    static const unsigned first_row[] = {
        [ELEMENT_INTEGER] = 0, [ELEMENT_FLOAT] = 3, [ELEMENT_BFLOAT] = 6};
    unsigned row = first_row[type.kind] + __builtin_ctz(type.lane_bits / 8);
    return (uint64_t)1 << (6 * row + __builtin_ctz(type.lanes / 2));
}

static inline VectorType writer_type(unsigned number) {
    unsigned row = number / 6, lanes = 2U << number % 6;
    return row < 4   ? integer_vector(8U << row, lanes)
           : row < 7 ? (VectorType){ELEMENT_FLOAT, 8U << (row - 3), lanes}
                     : (VectorType){ELEMENT_BFLOAT, 16, lanes};
}

#endif
