// A function that only moves bytes and constants: where they are, and where each goes.
#ifndef VSHUF_SEMANTICS_GOAL_KERNEL_H
#define VSHUF_SEMANTICS_GOAL_KERNEL_H

#include "semantics/goal/mask.h"
#include "semantics/x86/isa.h"

enum {
    KERNEL_MAX_BYTES = 4096,
    KERNEL_MAX_INPUT_BYTES = 16384,
    KERNEL_MAX_PLANES = 256,
    KERNEL_MAX_PARAMETERS = 32,
    KERNEL_RESULT = KERNEL_MAX_PARAMETERS, // in the place of a parameter's number
};

// The address `parameter + rows * stride + offset`. If the parameter is no pointer, it is that byte
// of the argument itself.
typedef struct {
    uint8_t parameter;
    uint8_t stride;   // an integer parameter, unless `rows` is 0
    bool is_unsigned; // how the stride is widened
    int32_t rows, offset;
} BufferPlace;

static inline bool places_share_row(BufferPlace a, BufferPlace b) {
    return a.parameter == b.parameter && a.rows == b.rows &&
           (a.rows == 0 || (a.stride == b.stride && a.is_unsigned == b.is_unsigned));
}

// Bytes side by side. All of an input plane may be read, and all of an output plane is written.
typedef struct {
    BufferPlace start;
    bool in_register; // from its lowest byte
    unsigned size;
    unsigned first; // its position, with the planes of its side laid end to end
} Plane;

// Those in registers come first. Empty when zeroed.
typedef struct {
    unsigned count, size;
    Plane plane[KERNEL_MAX_PLANES];
} Planes;

// A byte's label is a position in the inputs, MASK_ANY, or one of these. That of 0 is MASK_ZERO.
static inline int16_t label_of_constant(uint8_t value) {
    return (int16_t)(MASK_ZERO - value);
}

static inline uint8_t label_constant(int label) {
    return (uint8_t)(MASK_ZERO - label);
}

typedef struct {
    VectorType type;      // of its vectors; with one lane, the solver chooses their width
    bool has_chosen_type; // not by the user, so a lower bound must allow for wider accesses
    Planes inputs, outputs;
    bool loads_first;                // an output may overlap an input
    bool stores_in_order;            // outputs may overlap each other, and the later plane wins
    int16_t label[KERNEL_MAX_BYTES]; // of each output byte
} Kernel;

// False if there are too many.
bool planes_add(Planes *planes, BufferPlace start, bool in_register, unsigned size);

// The plane that holds a position.
const Plane *planes_find(const Planes *planes, unsigned position);

unsigned planes_in_registers(const Planes *planes);

// The widest lane, of at most 8 bytes, that the kernel moves whole.
unsigned kernel_grain(const Kernel *kernel);

// The widest register in which the level moves lanes of this size.
unsigned widest_shuffled(Isa isa, unsigned lane_bits);

void kernel_of_network(const Network *network, Kernel *kernel);

#endif
