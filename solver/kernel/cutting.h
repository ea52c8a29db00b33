// The ways to cut a kernel's outputs into tiles and its inputs into views, one register each. What
// lies between views and tiles is a routing, for the planner.
#ifndef VSHUF_SOLVER_KERNEL_CUTTING_H
#define VSHUF_SOLVER_KERNEL_CUTTING_H

#include "semantics/goal/kernel.h"
#include "semantics/term/vector.h"
#include "semantics/x86/isa.h"
#include "support/array.h"

enum { BLOCK_BYTES = 16 };

// What a register holds or must hold, in a Kernel's labels.
typedef struct {
    int16_t label[VECTOR_MAX_BYTES];
} Content;

typedef ARRAY(Content) Contents;

typedef struct {
    const Kernel *kernel;
    Isa isa;
    unsigned width, grain; // of the registers, and of a lane
    unsigned free_width;   // of the accesses that are free at their own places
    bool is_needed[KERNEL_MAX_INPUT_BYTES];
    bool out_of_memory;
} KernelCutting;

// Bytes of a plane that go to or from one register in one access.
typedef struct {
    unsigned vector, from; // the register, and the first of its bytes
    unsigned position, size;
    unsigned used; // the rest is overwritten later
} Slice;

typedef ARRAY(Slice) Slices;

// Where slices that are shorter than a register go.
typedef enum { SHARE_ADJACENT, SHARE_NONE, SHARE_SPREAD, SHARE_COUNT } Sharing;

typedef struct {
    Sharing sharing;
    // A vector that sticks out of its plane keeps its place, though that takes more than a load.
    bool keeps_places;
} SliceStyle;

// Whole vectors at their own places where the planes allow, in order. These are false if the style
// does not apply, or memory runs out.
bool slice_inputs(KernelCutting *cutting, unsigned width, SliceStyle style, Slices *slices);
bool slice_outputs(KernelCutting *cutting, unsigned width, SliceStyle style, Slices *slices);

// Gives each vector's content. `labels` is NULL for the inputs, which are their own positions.
bool slices_fill(KernelCutting *cutting, const Slices *slices, const int16_t *labels,
                 Contents *contents);

Content content_blank(void);

// The start of the vector whose own place holds the position. It may lie outside the plane.
int own_place(const Plane *plane, unsigned position, unsigned width);

// Whether the bytes from `start` are all in the plane that holds `position`, and that is memory.
bool can_load(const KernelCutting *cutting, unsigned position, int start, unsigned size);

bool is_free_access(const KernelCutting *cutting, const Planes *planes, unsigned start,
                    unsigned size);

// The outputs, with their slices in the order of the stores. Empty when zeroed.
typedef struct {
    Contents tiles;
    Slices slices;
} Tiling;

bool tile_in_place(KernelCutting *cutting, Sharing sharing, Tiling *tiling);

// Each 128-bit block lies where its sources do in their vectors, and is stored alone.
bool tile_by_blocks(KernelCutting *cutting, Tiling *tiling);

// How the last bytes of a plane are stored, where a further whole vector has no room.
typedef enum { TAIL_VECTOR, TAIL_SLICE, TAIL_EXACT, TAIL_COUNT } TailStyle;

// Each tile has what one load supplies, and the next store overwrites the rest.
bool tile_overlapping(KernelCutting *cutting, bool from_own_places, TailStyle tail, Tiling *tiling);

void tiling_free(Tiling *tiling);

// The inputs, and for each tile its bytes as `view * width + byte`, or else its own labels. Empty
// when zeroed.
typedef struct {
    Contents views, picks;
} Viewing;

bool view_in_place(KernelCutting *cutting, const Tiling *tiling, SliceStyle style,
                   Viewing *viewing);

// Each 128-bit block lies where the tiles want its bytes.
bool view_by_blocks(KernelCutting *cutting, const Tiling *tiling, Viewing *viewing);

// Each tile is loaded as it stands, piece by piece.
bool view_as_tiles(KernelCutting *cutting, const Tiling *tiling, Viewing *viewing);

// Each tile has one load, which is widened by `factor`: 2, 4 or 8.
bool view_by_extension(KernelCutting *cutting, const Tiling *tiling, unsigned factor,
                       Viewing *viewing);

// How far a byte may lie in a view from where a tile wants it.
typedef enum { NEAR_IN_PLACE, NEAR_IN_BLOCK, NEAR_ANYWHERE, NEAR_COUNT } Nearness;

// For each tile, few windows at any offsets. Those at their own places are free, but tiles that
// pass them over are more often alike, and then share constants.
bool view_by_windows(KernelCutting *cutting, const Tiling *tiling, Nearness nearness,
                     bool prefers_own_places, Viewing *viewing);

// Gives constants views of their own: where the tiles want them, or as one more plane like that of
// their neighbours. False if there are none.
bool view_constants(KernelCutting *cutting, bool as_plane, Viewing *viewing);

void viewing_free(Viewing *viewing);

// ARRAY_PUSH that notes a failure.
#define CUTTING_PUSH(cutting, array, ...)                                                          \
    (ARRAY_PUSH(array, __VA_ARGS__) || !((cutting)->out_of_memory = true))

#endif
