// What the user assumes of a function's inputs. A proof covers every input that meets the facts.
#ifndef VSHUF_SEMANTICS_SPEC_FACTS_H
#define VSHUF_SEMANTICS_SPEC_FACTS_H

#include "semantics/x86/machine.h"
#include "support/array.h"

typedef enum {
    FACT_VALUES,   // of a scalar, or of each lane of a vector
    FACT_ELEMENTS, // the values of each element behind a pointer, or each lane
    FACT_ALIGNED,  // `low` is the alignment
    FACT_READABLE, // the byte offsets from `low` up to `high`, which is exclusive here
    FACT_WRITABLE,
    FACT_REGISTER,
} FactKind;

// low, low + step, ... up to high.
typedef struct {
    int64_t low, high;
    uint64_t step;
} ValueSet;

// Less one, so that it fits.
static inline uint64_t value_set_last(ValueSet values) {
    return ((uint64_t)values.high - (uint64_t)values.low) / values.step;
}

enum { MAX_FACTS = 64, FACT_NAME_SIZE = 64, FACT_TEXT_SIZE = 256 };

typedef struct {
    FactKind kind;
    char name[FACT_NAME_SIZE], text[FACT_TEXT_SIZE];
    ValueSet values;
    unsigned element_bits;
    ZydisRegister in_register;         // also for FACT_VALUES, if the name may be a register's
    uint8_t content[VECTOR_MAX_BYTES]; // of the register
} Fact;

// Empty when zeroed.
typedef ARRAY(Fact) Facts;

// Whether the fact names the parameter, by its name or as arg0, arg1, ...
bool fact_names(const Fact *fact, const char *name, unsigned position);

// Fails on a fact whose name no function had. `used` has a bit for each of the others.
bool facts_all_named(const Facts *facts, uint64_t used, Error *error);

#endif
