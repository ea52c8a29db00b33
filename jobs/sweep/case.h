// One function of a sweep: a shuffle, and what is wrapped around it.
#ifndef VSHUF_JOBS_SWEEP_CASE_H
#define VSHUF_JOBS_SWEEP_CASE_H

#include "semantics/goal/mask.h"
#include "support/buffer.h"

typedef enum {
    EXTRA_WRITE_MASKS = 1 << 0,
    EXTRA_MEMORY = 1 << 1,
    EXTRA_CHAINS = 1 << 2,
} SweepExtra;

typedef enum {
    OPERAND_REGISTER,
    OPERAND_ALIGNED,
    OPERAND_UNALIGNED,
    OPERAND_BROADCAST, // one element in memory; for inputs only
} OperandPlace;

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
} SweepCase;

// How many masks the type has over the indices, u and z; UINT64_MAX if more than that.
uint64_t mask_space(VectorType type);

// The mask of that rank.
void case_of_rank(SweepCase *sweep_case, VectorType type, uint64_t rank);

// A mask of one of the shapes that compilers treat specially, or of none.
void case_of_seed(SweepCase *sweep_case, VectorType type, uint64_t seed);

// Adds at least one of the extras, if any is given.
void case_add_extras(SweepCase *sweep_case, unsigned extras, uint64_t seed);

// Of everything but the number.
uint64_t case_hash(const SweepCase *sweep_case);

void case_name(const SweepCase *sweep_case, char name[CASE_NAME_SIZE]);

// These append, and are false when memory runs out.

// "0,5,u,3", then such as "; b from aligned memory; zero-masked".
bool case_describe(const SweepCase *sweep_case, Buffer *text);

// A module of LLVM IR with a function for each case.
bool cases_print_ir(const SweepCase *cases, size_t count, Buffer *text);

#endif
