// Operations on goals.
#include "solver/search/moves/plan.h"

#include <emmintrin.h>
#include <string.h>

Goal goal_blank(void) {
    Goal goal = {.demanded = 0};
    memset(goal.label, LABEL_ANY, sizeof goal.label);
    return goal;
}

bool goal_of_mask(Goal *goal, const Mask *mask, unsigned grain) {
    *goal = goal_blank();
    unsigned size = mask->type.lane_bits / 8;
    for (unsigned byte = 0; byte < type_bytes(mask->type); byte++) {
        int index = mask->lane[byte / size];
        if (index == MASK_ANY)
            continue;
        unsigned source = (unsigned)index * size + byte % size, lane = byte / grain;
        Label label = index == MASK_ZERO ? LABEL_ZERO : (Label)(source / grain);
        if ((index != MASK_ZERO && source % grain != byte % grain) ||
            (goal->label[lane] != LABEL_ANY && goal->label[lane] != label))
            return false;
        goal_set(goal, lane, label);
    }
    return true;
}

static __m128i quarter(const Goal *goal, size_t index) {
    return _mm_loadu_si128((const __m128i *)&goal->label[16 * index]);
}

static uint64_t equal_lanes(const Goal *a, const Goal *b) {
    uint64_t lanes = 0;
    for (unsigned i = 0; i < 4; i++)
        lanes |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(quarter(a, i), quarter(b, i)))
                 << 16 * i;
    return lanes;
}

uint64_t goal_lanes_with(const Goal *goal, Label label) {
    Goal uniform;
    memset(uniform.label, label, sizeof uniform.label);
    return equal_lanes(goal, &uniform);
}

Goal goal_part(const Goal *goal, uint64_t lanes) {
    Goal part = *goal;
    FOR_EACH_BIT(lane, goal->demanded & ~lanes) {
        part.label[lane] = LABEL_ANY;
    }
    part.demanded &= lanes;
    return part;
}

bool goal_implies(const Goal *have, const Goal *want) {
    return !(want->demanded & ~have->demanded) && !(want->demanded & ~equal_lanes(have, want));
}

bool goal_merge(Goal *goal, const Goal *other) {
    uint64_t both = goal->demanded & other->demanded;
    if (both && both & ~equal_lanes(goal, other))
        return false;
    // LABEL_ANY has every bit set.
    for (size_t i = 0; i < 4; i++)
        _mm_storeu_si128((__m128i *)&goal->label[16 * i],
                         _mm_and_si128(quarter(goal, i), quarter(other, i)));
    goal->demanded |= other->demanded;
    return true;
}
