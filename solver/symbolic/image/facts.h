// What a run has learnt of the image's addresses. It holds on every path.
#ifndef VSHUF_SOLVER_SYMBOLIC_IMAGE_FACTS_H
#define VSHUF_SOLVER_SYMBOLIC_IMAGE_FACTS_H

#include "semantics/spec/address.h"
#include "support/array.h"

// A linker refuses a value that overflows its 32-bit field, so extending the field gives it back.
typedef struct {
    Term extended, value;
} WideField;

// A load that may be from a jump table. Its i-th candidate is at origin + index_value(values, i).
typedef struct {
    Term entry; // sign-extended
    uint32_t section;
    unsigned size;
    int64_t origin;
    IndexValues values;
} TableRead;

typedef struct {
    unsigned assumptions; // Assumption
    bool has_distances, has_fixed_globals;
    bool may_hide_variable; // the code's own data may be a source's global that it does not name
    ARRAY(WideField) fields;
    ARRAY(TableRead) tables;
} ImageFacts;

static inline void image_facts_free(ImageFacts *facts) {
    free(facts->fields.items);
    free(facts->tables.items);
}

#endif
