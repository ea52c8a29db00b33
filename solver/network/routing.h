// Networks reduced to what moves where, and the ways to take them apart.
#ifndef VSHUF_SOLVER_NETWORK_ROUTING_H
#define VSHUF_SOLVER_NETWORK_ROUTING_H

#include "semantics/goal/mask.h"
#include "support/bits.h"

#include <assert.h>
#include <stddef.h>

enum { ROUTING_MAX_LANES = NETWORK_MAX_VECTORS * MASK_MAX_LANES };

// A vector is `repeat` equal parts that are all routed alike, each of `lanes` lanes, which may be
// coarser than the type's. `label` is the outputs end to end, with entries as in a Mask.
//
// The same type describes a layout: which element each lane of each register holds, midway. Labels
// from ROUTING_MAX_LANES up are then padding.
typedef struct {
    uint8_t lanes, repeat, inputs, outputs;
    int16_t label[ROUTING_MAX_LANES];
} Routing;

// A bit for each vector.
typedef uint64_t VectorSet;

// How many members lie below this one.
static inline unsigned set_rank(VectorSet set, unsigned member) {
    return count_bits(set & low_bits(member));
}

static inline unsigned routing_size(const Routing *routing) {
    return (unsigned)routing->outputs * routing->lanes;
}

// The part of the struct that is in use, for hashing and comparing.
static inline size_t routing_bytes(const Routing *routing) {
    return offsetof(Routing, label) + routing_size(routing) * sizeof *routing->label;
}

// In vectors of `width` bytes.
static inline unsigned routing_lane_bytes(const Routing *routing, unsigned width) {
    assert(routing->repeat > 0 && routing->lanes > 0);
    return width / routing->repeat / routing->lanes;
}

// In the type's own lanes.
Mask routing_mask(const Routing *routing, unsigned output, VectorType type);

// With the grain and inputs of `like`, and MASK_ANY in every lane.
void routing_blank(const Routing *like, unsigned outputs, Routing *routing);

// The layout of the inputs.
void routing_start(const Routing *routing, Routing *layout);

// What leads from one layout to another. A label that `from` lacks may be anything.
void routing_between(const Routing *from, const Routing *to, Routing *routing);

// False if it demands zeros, or some element twice.
bool routing_invert(const Routing *routing, Routing *inverse);

// Whether each output is the one input as it stands.
bool routing_is_copy(const Routing *routing);

VectorSet routing_sources(const Routing *routing, unsigned output);

// A source that has all its elements in the lanes where the output wants them, or -1.
int routing_resting_source(const Routing *routing, unsigned output);

typedef struct {
    VectorSet inputs, outputs;
} Component;

// Splits the outputs into sets that share no input, in order of their first outputs.
unsigned routing_components(const Routing *routing, Component components[NETWORK_MAX_VECTORS]);

// Renumbers the component's vectors in order.
void routing_extract(const Routing *routing, Component component, Routing *part);

// Merges lanes that always move together, and halves that are routed alike.
void routing_simplify(Routing *routing);

// How many registers one instruction reads, and how many vectors fit in one register.
typedef struct {
    unsigned arity, vectors;
} Reach;

#define TWO_VECTORS ((Reach){2, 1})

unsigned routing_lower_bound(const Routing *routing, Reach reach);

// The same where one load or store may move a whole register of vectors.
unsigned routing_bound_with_wide_memory(const Routing *routing, Reach reach);

#endif
