// Makes one small change to each function of llc's AT&T assembly, such that it still assembles.
#ifndef VSHUF_TESTS_JOBS_MUTATE_H
#define VSHUF_TESTS_JOBS_MUTATE_H

#include "support/buffer.h"
#include "support/random.h"

typedef struct {
    char line[160]; // the changed instruction; empty if the function offered nothing to change
} Mutation;

// Appends the changed text to `mutated`. False unless it had exactly `count` functions.
bool mutate_functions(const char *assembly, Random *random, Buffer *mutated, Mutation *mutations,
                      size_t count);

#endif
