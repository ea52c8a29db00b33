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

// A lane is foreseen if its step from the lane a period before is none, a plain run's, or the same
// as that of its neighbour or of that earlier lane.
static bool is_foreseen(const Goal *goal, unsigned lane, unsigned period) {
    const Label *label = &goal->label[lane];
    int back = -(int)period;
    if (lane < period)
        return lane > 0 && label[0] == label[-1] + 1;
    int step = label[0] - label[back];
    return step == 0 || step == (int)period ||
           (lane > period && step == label[-1] - label[back - 1]) ||
           (lane >= 2 * period && step == label[back] - label[2 * back]);
}

unsigned goal_surprises(const Goal *goal) {
    uint64_t moving = goal_moving_lanes(goal);
    unsigned fewest = 64;
    for (unsigned period = 1; period <= 32; period *= 2) {
        unsigned surprises = 0;
        FOR_EACH_BIT(lane, moving) {
            surprises += !is_foreseen(goal, lane, period);
        }
        fewest = MINIMUM(fewest, surprises);
    }
    return fewest;
}

bool goal_is_scattered(const Goal *goal) {
    enum { MANY_SURPRISES = 9 };
    unsigned surprises = goal_surprises(goal);
    return surprises >= MANY_SURPRISES && 2 * surprises > count_bits(goal_moving_lanes(goal));
}
