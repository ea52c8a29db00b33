// The ways to cut a kernel's outputs into registers and stores.
#include "solver/kernel/cutting.h"

#include "support/bits.h"

void tiling_free(Tiling *tiling) {
    free(tiling->tiles.items);
    free(tiling->slices.items);
    *tiling = (Tiling){0};
}

static bool fill(KernelCutting *cutting, Tiling *tiling) {
    return slices_fill(cutting, &tiling->slices, cutting->kernel->label, &tiling->tiles);
}

bool tile_in_place(KernelCutting *cutting, Sharing sharing, Tiling *tiling) {
    return slice_outputs(cutting, cutting->width, (SliceStyle){.sharing = sharing},
                         &tiling->slices) &&
           fill(cutting, tiling);
}

// The block in which all of a slice's sources lie in their vectors, or -1.
static int source_block(const KernelCutting *cutting, Slice slice) {
    const Kernel *kernel = cutting->kernel;
    int block = -1;
    for (unsigned i = 0; i < slice.used; i++) {
        int label = kernel->label[slice.position + i];
        if (label < 0)
            continue;
        const Plane *plane = planes_find(&kernel->inputs, (unsigned)label);
        int own = (label - own_place(plane, (unsigned)label, cutting->width)) / BLOCK_BYTES;
        if (block >= 0 && own != block)
            return -1;
        block = own;
    }
    return block;
}

bool tile_by_blocks(KernelCutting *cutting, Tiling *tiling) {
    Slices *slices = &tiling->slices;
    unsigned count[VECTOR_MAX_BYTES / BLOCK_BYTES] = {0}, blocks = cutting->width / BLOCK_BYTES;
    if (blocks == 1 || planes_in_registers(&cutting->kernel->outputs) ||
        !slice_outputs(cutting, BLOCK_BYTES, (SliceStyle){0}, slices))
        return false;
    bool is_new = false;
    for (size_t i = 0; i < slices->count; i++) {
        Slice *slice = &slices->items[i];
        int block = source_block(cutting, *slice);
        if (block < 0 || slice->size != BLOCK_BYTES)
            return false;
        slice->vector = count[block]++;
        slice->from = (unsigned)block * BLOCK_BYTES;
        is_new |= slice->vector != i / blocks;
    }
    return is_new && count[blocks - 1] == count[0] && fill(cutting, tiling);
}

// How many output bytes from `position` one load supplies, in whole lanes.
static unsigned run_length(const KernelCutting *cutting, unsigned position, unsigned most,
                           bool from_own_place) {
    const Kernel *kernel = cutting->kernel;
    const Plane *plane = NULL;
    int low = INT16_MAX, high = 0;
    unsigned length = 0;
    for (; length < most; length++) {
        int label = kernel->label[position + length];
        if (label < 0)
            continue;
        const Plane *own = planes_find(&kernel->inputs, (unsigned)label);
        low = MINIMUM(low, label);
        high = MAXIMUM(high, label);
        int start = from_own_place ? own_place(own, (unsigned)low, cutting->width) : low;
        if ((plane && own != plane) || high - start >= (int)cutting->width)
            break;
        plane = own;
    }
    return length - length % cutting->grain;
}

typedef struct {
    KernelCutting *cutting;
    Slices *slices;
    unsigned tiles;
} Overlapper;

static bool add_tile(Overlapper *overlapper, unsigned position, unsigned size, unsigned used) {
    return CUTTING_PUSH(overlapper->cutting, overlapper->slices,
                        (Slice){overlapper->tiles++, 0, position, size, used});
}

// Stores just these bytes of one tile, in falling powers of two.
static bool add_exact_tile(Overlapper *overlapper, unsigned position, unsigned length) {
    bool ok = true;
    for (unsigned size = VECTOR_MAX_BYTES, from = 0; ok && size > 0; size /= 2) {
        if (length & size)
            ok = CUTTING_PUSH(overlapper->cutting, overlapper->slices,
                              (Slice){overlapper->tiles, from, position + from, size, size});
        from += length & size;
    }
    overlapper->tiles++;
    return ok;
}

static bool overlap_plane(Overlapper *overlapper, const Plane *plane, bool from_own_places,
                          TailStyle tail) {
    unsigned width = overlapper->cutting->width, end = plane->first + plane->size;
    if (plane->in_register || plane->size < width)
        return false;
    bool ok = true;
    for (unsigned at = plane->first, run; ok && at < end; at += run) {
        unsigned left = end - at, last = MAXIMUM(power_of_two_from(left), 4U);
        if (left < width && tail != TAIL_EXACT) {
            last = tail == TAIL_VECTOR ? width : last;
            return add_tile(overlapper, end - last, last, last);
        }
        run = run_length(overlapper->cutting, at, MINIMUM(left, width), from_own_places);
        if (run < MINIMUM(left, width / 4) || run == 0)
            return false;
        ok = left < width ? add_exact_tile(overlapper, at, run)
                          : add_tile(overlapper, at, width, run);
    }
    return ok;
}

bool tile_overlapping(KernelCutting *cutting, bool from_own_places, TailStyle tail,
                      Tiling *tiling) {
    const Planes *outputs = &cutting->kernel->outputs;
    Overlapper overlapper = {cutting, &tiling->slices, 0};
    for (unsigned i = 0; i < outputs->count; i++)
        if (!overlap_plane(&overlapper, &outputs->plane[i], from_own_places, tail))
            return false;
    return fill(cutting, tiling);
}
