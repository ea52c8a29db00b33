// One function of a sweep: a shuffle and what is wrapped around it, or arithmetic.
#ifndef VSHUF_JOBS_SWEEP_CASE_H
#define VSHUF_JOBS_SWEEP_CASE_H

#include "jobs/sweep/expression/expression.h"
#include "support/buffer.h"

typedef enum {
    EXTRA_WRITE_MASKS = 1 << 0,
    EXTRA_MEMORY = 1 << 1,
    EXTRA_CHAINS = 1 << 2,
} SweepExtra;

typedef enum { WRITE_ALL, WRITE_MERGING, WRITE_ZEROING } WriteMask;

enum { CASE_MAX_STAGES = 3, CASE_NAME_SIZE = 24 };

// The first stage shuffles a and b. Each later one shuffles the result so far and input
// `other[stage]`, in lanes that may have another width. Unused fields are zero.
typedef struct {
    uint64_t number; // in the whole sweep; names the function
    Mask stage[CASE_MAX_STAGES];
    unsigned other[CASE_MAX_STAGES];
    unsigned stage_count;
    OperandPlace input[2], result;
    WriteMask write_mask;

    // Arithmetic has these in place of the stages, of which only the first one's type is set.
    const CaseExpression *expression;
    const char *idiom[2]; // what it was drawn as; the second may be NULL
} SweepCase;

// How many masks the type has over the indices, u and perhaps z; UINT64_MAX if more than that.
uint64_t mask_space(VectorType type, bool zeros);

// The mask of that rank.
void case_of_rank(SweepCase *sweep_case, VectorType type, bool zeros, uint64_t rank);

// A mask of one of the shapes that compilers treat specially, or of none.
void case_of_seed(SweepCase *sweep_case, VectorType type, bool zeros, uint64_t seed);

// Adds at least one of the extras, if any is given.
void case_add_extras(SweepCase *sweep_case, unsigned extras, bool zeros, uint64_t seed);

// Of everything but the number.
uint64_t case_hash(const SweepCase *sweep_case);

// What any case computes.
void case_expression(const SweepCase *sweep_case, CaseExpression *expression);

void case_name(const SweepCase *sweep_case, char name[CASE_NAME_SIZE]);

// These append, and are false when memory runs out.

// "0,5,u,3", then such as "; b from aligned memory; zero-masked".
bool case_describe(const SweepCase *sweep_case, Buffer *text);

typedef enum { LANGUAGE_IR, LANGUAGE_C } SweepLanguage;

#define SWEEP_DEFAULT_TRIPLE "x86_64-unknown-linux-gnu"

// All zeros is the default.
typedef struct {
    SweepLanguage language;  // that the compiler reads
    unsigned register_bytes; // for C: wider vectors go through pointers, as conventions differ
    const char *triple;
} CaseStyle;

// A file with a function for each case: as the compiler gets it, and its meaning as IR.
bool cases_print(CaseStyle style, const SweepCase *cases, size_t count, Buffer *text);
bool cases_print_ir(CaseStyle style, const SweepCase *cases, size_t count, Buffer *text);

#endif
