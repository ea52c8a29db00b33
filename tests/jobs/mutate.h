// Makes one small change to each function of a compiler's AT&T assembly whose name starts with f.
#ifndef VSHUF_TESTS_JOBS_MUTATE_H
#define VSHUF_TESTS_JOBS_MUTATE_H

#include "support/buffer.h"
#include "support/random.h"

typedef enum {
    MUTATE_DATA,    // an immediate, a register or an opcode
    MUTATE_SAVED,   // or a register becomes one that i386 or Win64 saves, or the return pops
    MUTATE_CONTROL, // or a condition, a count, an offset or a target; or the line goes
} MutationReach;

typedef struct {
    char function[32];
    unsigned number; // of the line
    char line[160];  // the changed instruction; empty if the function offered nothing to change
} Mutation;

// Appends the changed text to `mutated`. False unless it had exactly `count` functions.
bool mutate_functions(const char *assembly, MutationReach reach, Random *random, Buffer *mutated,
                      Mutation *mutations, size_t count);

// A number from the environment.
unsigned mutation_setting(const char *name, unsigned otherwise);

#endif
