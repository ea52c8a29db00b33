// Cuts planes into the accesses that fill or empty registers.
#include "solver/kernel/cutting.h"

#include "support/bits.h"

#include <string.h>

enum { NO_VECTOR = -1 };

typedef struct {
    KernelCutting *cutting;
    unsigned width;
    SliceStyle style;
    const bool *is_needed; // NULL if all bytes are
    Slices *slices;
} Slicer;

Content content_blank(void) {
    Content content;
    memset(&content, MASK_ANY, sizeof content);
    return content;
}

int own_place(const Plane *plane, unsigned position, unsigned width) {
    return (int)position - (int)(((unsigned)plane->start.offset + position - plane->first) % width);
}

static bool lies_within(const Plane *plane, int start, unsigned size) {
    return start >= (int)plane->first && (unsigned)start + size <= plane->first + plane->size;
}

bool can_load(const KernelCutting *cutting, unsigned position, int start, unsigned size) {
    const Plane *plane = planes_find(&cutting->kernel->inputs, position);
    return !plane->in_register && lies_within(plane, start, size);
}

bool is_free_access(const KernelCutting *cutting, const Planes *planes, unsigned start,
                    unsigned size) {
    return size == cutting->free_width &&
           own_place(planes_find(planes, start), start, size) == (int)start;
}

static bool add(Slicer *slicer, bool is_whole, unsigned from, unsigned position, unsigned size) {
    return CUTTING_PUSH(slicer->cutting, slicer->slices,
                        (Slice){is_whole ? 0 : (unsigned)NO_VECTOR, from, position, size, size});
}

// Less than a vector: one access if more may be read, and else two, which may overlap.
static bool add_short(Slicer *slicer, const Plane *plane, unsigned position, unsigned size) {
    unsigned whole = power_of_two_from(size);
    if (whole == size || (slicer->is_needed && lies_within(plane, (int)position, whole)))
        return add(slicer, whole == slicer->width, 0, position, whole);
    unsigned rest = power_of_two_from(size - whole / 2);
    return add(slicer, false, 0, position, whole / 2) &&
           add(slicer, false, 0, position + size - rest, rest);
}

static bool is_wanted(const Slicer *slicer, unsigned position) {
    return !slicer->is_needed || slicer->is_needed[position];
}

static bool slice_plane(Slicer *slicer, const Plane *plane) {
    unsigned width = slicer->width, end = plane->first + plane->size;
    if (plane->in_register)
        return add(slicer, true, 0, plane->first, plane->size);
    bool ok = true;
    for (unsigned at = plane->first; ok && at < end;) {
        if (!is_wanted(slicer, at)) {
            at++;
            continue;
        }
        int start = plane->size % width == 0 ? (int)(at - (at - plane->first) % width)
                    : plane->size < width    ? (int)at
                                             : own_place(plane, at, width);
        unsigned next = MINIMUM((unsigned)(start + (int)width), end), last = next;
        while (!is_wanted(slicer, last - 1))
            last--;
        unsigned size = last - at;
        if (lies_within(plane, start, width))
            ok = add(slicer, true, 0, (unsigned)start, width);
        else if (slicer->style.keeps_places)
            ok = add(slicer, true, (unsigned)((int)at - start), at, size);
        else if (plane->size < width || (size >= 4 && size == power_of_two_from(size)))
            ok = add_short(slicer, plane, at, size);
        else
            ok =
                add(slicer, true, 0, start < (int)plane->first ? plane->first : end - width, width);
        at = next;
    }
    return ok;
}

// Only slices of one size are spread: the first of them to the first vector, the next to the next.
static bool spread(const Slicer *slicer) {
    Slices *slices = slicer->slices;
    unsigned size = slices->count ? slices->items[0].size : slicer->width;
    size_t vectors = slices->count * size / slicer->width;
    if (vectors < 2 || vectors * slicer->width != slices->count * size)
        return false;
    for (size_t i = 0; i < slices->count; i++) {
        Slice *slice = &slices->items[i];
        if (slice->size != size || slice->vector != (unsigned)NO_VECTOR)
            return false;
        slice->vector = (unsigned)(i % vectors);
        slice->from = (unsigned)(i / vectors) * size;
    }
    return true;
}

static void number_vectors(const Slicer *slicer) {
    unsigned vectors = 0, open = 0, filled = slicer->width;
    for (size_t i = 0; i < slicer->slices->count; i++) {
        Slice *slice = &slicer->slices->items[i];
        if (slice->vector != (unsigned)NO_VECTOR) {
            slice->vector = vectors++;
            continue;
        }
        // Without SSE4.1, a byte is inserted or extracted as a word.
        unsigned room = MAXIMUM(slice->size, slicer->cutting->isa & ISA_SSE41 ? 1U : 2U);
        filled = round_up(filled, room);
        if (filled + room > slicer->width || slicer->style.sharing == SHARE_NONE) {
            open = vectors++;
            filled = 0;
        }
        slice->vector = open;
        slice->from = filled;
        filled += room;
    }
}

static bool slice_planes(Slicer *slicer, const Planes *planes) {
    for (unsigned i = 0; i < planes->count; i++)
        if (!slice_plane(slicer, &planes->plane[i]))
            return false;
    if (slicer->style.sharing == SHARE_SPREAD)
        return spread(slicer);
    number_vectors(slicer);
    return true;
}

bool slice_inputs(KernelCutting *cutting, unsigned width, SliceStyle style, Slices *slices) {
    return slice_planes(&(Slicer){cutting, width, style, cutting->is_needed, slices},
                        &cutting->kernel->inputs);
}

bool slice_outputs(KernelCutting *cutting, unsigned width, SliceStyle style, Slices *slices) {
    if (!slice_planes(&(Slicer){cutting, width, style, NULL, slices}, &cutting->kernel->outputs))
        return false;
    for (size_t i = 1; i < slices->count; i++)
        slices->items[i - 1].used = slices->items[i].position - slices->items[i - 1].position;
    return true;
}

bool slices_fill(KernelCutting *cutting, const Slices *slices, const int16_t *labels,
                 Contents *contents) {
    for (const Slice *slice = slices->items; slice < slices->items + slices->count; slice++) {
        while (contents->count <= slice->vector)
            if (!CUTTING_PUSH(cutting, contents, content_blank()))
                return false;
        for (unsigned i = 0; i < slice->used; i++)
            contents->items[slice->vector].label[slice->from + i] =
                (int16_t)(labels ? labels[slice->position + i] : (int)(slice->position + i));
    }
    return true;
}
