// Adds named instructions to a program, in whichever encoding the level has for them.
#ifndef VSHUF_SOLVER_NETWORK_BUILDER_H
#define VSHUF_SOLVER_NETWORK_BUILDER_H

#include "solver/catalog/catalog.h"
#include "solver/request.h"

// Each function gives the new step. It gives NO_STEP if an operand is that, if the level or the
// rules lack the instruction, or if memory runs out, which stops the budget.
typedef struct {
    Program *program;
    const SearchRules *rules;
    Budget *budget;
} StepBuilder;

enum { NO_IMMEDIATE = -1 };

// Whether the rules allow the form, and it has the level's encoding.
bool form_is_usable(const SearchRules *rules, const CatalogForm *form);

// `name` is the oldest spelling. NULL if there is no such form.
const CatalogForm *find_form(const SearchRules *rules, ZydisMnemonic name, unsigned width,
                             unsigned sources, int memory_slot);

int build_step(const StepBuilder *builder, const Step *step);

// `form` may be NULL.
int build_form(const StepBuilder *builder, const CatalogForm *form, int first, int second,
               int immediate);

int build_single(const StepBuilder *builder, ZydisMnemonic name, unsigned width, int source,
                 int immediate);

// A second source that is a constant is folded.
int build_pair(const StepBuilder *builder, ZydisMnemonic name, unsigned width, int first,
               int second, int immediate);

// Takes an earlier constant if it agrees in the bytes of `care`.
int build_constant(const StepBuilder *builder, const uint8_t *bytes, uint64_t care, unsigned width);

// Moves the bytes of each 128-bit block down by `distance`, or up if that is negative.
int build_byte_shift(const StepBuilder *builder, unsigned width, int source, int distance);

// The spelling of OR for the program's type.
int build_or(const StepBuilder *builder, unsigned width, int first, int second);

#endif
