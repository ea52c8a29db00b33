// Converts between shuffles of any shape and masks that fill a register.
#include "semantics/goal/shuffle.h"

#include <assert.h>
#include <string.h>

uint64_t mask_lanes_with(const Mask *mask, int value) {
    uint64_t lanes = 0;
    for (unsigned i = 0; i < mask->type.lanes; i++)
        lanes |= (uint64_t)(mask->lane[i] == value) << i;
    return lanes;
}

void shuffle_of_mask(const Mask *mask, Shuffle *shuffle) {
    *shuffle = (Shuffle){.operand = mask->type, .result = mask->type};
    memcpy(shuffle->lane, mask->lane, sizeof mask->lane);
    memcpy(shuffle->constant, mask->constant, sizeof mask->constant);
}

VectorType shuffle_roomy_type(const Shuffle *shuffle) {
    VectorType type = shuffle->result;
    type.lanes = 128 / type.lane_bits;
    while (type.lanes < shuffle->operand.lanes || type.lanes < shuffle->result.lanes)
        type.lanes *= 2;
    return type;
}

bool shuffle_is_plain(const Shuffle *shuffle) {
    VectorType roomy = shuffle_roomy_type(shuffle);
    return type_bytes(roomy) <= 64 && shuffle->operand.lanes == roomy.lanes &&
           shuffle->result.lanes == roomy.lanes;
}

void shuffle_as_mask(const Shuffle *shuffle, Mask *mask) {
    *mask = (Mask){.type = shuffle_roomy_type(shuffle)};
    assert(type_bytes(mask->type) <= sizeof mask->constant);
    int given = (int)shuffle->operand.lanes, roomy = (int)mask->type.lanes;
    for (int i = 0; i < roomy; i++) {
        int lane = i < (int)shuffle->result.lanes ? shuffle->lane[i] : MASK_ANY;
        mask->lane[i] = (int16_t)(lane < 0 ? lane : lane / given * roomy + lane % given);
    }
    memcpy(mask->constant, shuffle->constant, sizeof mask->constant);
}
