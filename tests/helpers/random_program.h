// Random Programs over every vector form of the data-movement families.
#ifndef VSHUF_TESTS_HELPERS_RANDOM_PROGRAM_H
#define VSHUF_TESTS_HELPERS_RANDOM_PROGRAM_H

#include "semantics/code/image.h"
#include "semantics/program/program.h"
#include "support/random.h"

// Steps whose sources, write mask and merge are yet to be bound. Released with free(forms.items).
typedef ARRAY(Step) Forms;

// Those that the level has, in its own encodings, no wider than `width`.
Forms forms_at(Isa isa, unsigned width);

// Adds the form, reading the last `window` values that are in registers, or fresh constants.
int add_random_step(Program *program, Step form, unsigned window, Random *random);

// Whether the function, on the emulator, computes what the program's steps mean.
bool image_runs_as(const Image *image, const char *function, const Program *program,
                   Random *random);

Isa level(const char *name);

#endif
