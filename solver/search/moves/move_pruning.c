// Finds what is needless in a MoveSet. A move or variant gives way only to one that can replace it
// in any sequence at no more cost, so the cheapest cost of every shuffle stays the same.
#include "solver/search/moves/move_index.h"

// To pass over a rival only keeps a needless variant.
enum { MAX_RIVALS = 256 };

// The variants of `move` that agree with a map on some lanes.
static VariantSet agreeing(const Move *move, const Source *map, uint64_t lanes, bool swapped) {
    VariantSet variants = move->all;
    FOR_EACH_BIT(lane, lanes) {
        VariantSet here =
            move_variants_for(move, lane, swapped ? source_swapped(map[lane]) : map[lane]);
        variants = variants_both(&variants, &here);
        if (!variants_any(&variants))
            break;
    }
    return variants;
}

static uint64_t lanes_below(const Source *map, unsigned lanes, Source limit) {
    uint64_t found = 0;
    for (unsigned lane = 0; lane < lanes; lane++)
        found |= (uint64_t)(map[lane] < limit) << lane;
    return found;
}

static bool may_replace(const Move *better, const Move *worse) {
    // Looking among the reads of other places would seldom pay.
    return better->wiring.memory_input == worse->wiring.memory_input &&
           better->wiring.memory_offset == worse->wiring.memory_offset &&
           better->operand_count == worse->operand_count && better->cost <= worse->cost &&
           (!move_is_guarded(better) ||
            (better->control == worse->control && better->guard_lanes == worse->guard_lanes));
}

// Whether `better` moves the same lanes as the map, and more in place of its zeros.
static bool extends_map(const MoveSet *set, const Move *better, const Source *map,
                        uint64_t moving) {
    for (unsigned swapped = 0; swapped < MAXIMUM(better->operand_count, 1); swapped++) {
        VariantSet variants = agreeing(better, map, moving, swapped);
        for (unsigned word = 0; word < LENGTH(variants.word); word++) {
            FOR_EACH_BIT(bit, variants.word[word]) {
                const Source *other = better->maps + (64 * word + bit) * set->lanes;
                if (lanes_below(other, set->lanes, SOURCE_ZERO) != moving)
                    return true;
            }
        }
    }
    return false;
}

static void narrow_plain_variants(const MoveSet *set, Move *move) {
    const Move *rivals[MAX_RIVALS];
    size_t rival_count = 0;
    for (size_t i = 0; i < set->moves.count && rival_count < MAX_RIVALS; i++)
        if (set->moves.items[i].control == CONTROL_IMMEDIATE &&
            may_replace(&set->moves.items[i], move))
            rivals[rival_count++] = &set->moves.items[i];
    size_t last_better = 0; // neighbouring variants mostly give way to the same move
    move->plain = (VariantSet){{0}};
    for (unsigned variant = 0; variant < move->variant_count; variant++) {
        const Source *map = move->maps + (size_t)variant * set->lanes;
        uint64_t moving = lanes_below(map, set->lanes, SOURCE_ZERO);
        bool full = count_bits(moving) == set->lanes;
        bool plain = moving != 0;
        for (size_t i = 0; plain && !full && i < rival_count; i++) {
            size_t index = (last_better + i) % rival_count;
            plain = !extends_map(set, rivals[index], map, moving);
            last_better = plain ? last_better : index;
        }
        if (plain || variants_has(&move->maskable[3], variant))
            variants_add(&move->plain, variant);
    }
}

// Whether every setting of `worse` is one of `better`, on the lanes whose source is below `limit`.
static bool covers(const MoveSet *set, const Move *better, const Move *worse, Source limit) {
    if (better == worse || better->control != worse->control || better->share_only ||
        !may_replace(better, worse) || better->group_lanes > worse->group_lanes)
        return false;
    for (unsigned i = 0; i < LENGTH(worse->maskable) && set->rules.free_constants; i++)
        if (variants_any(&worse->maskable[i]) && !variants_any(&better->maskable[i]))
            return false;
    uint64_t group = low_bits(better->group_lanes);
    for (unsigned variant = 0; variant < worse->variant_count; variant++) {
        const Source *map = worse->maps + (size_t)variant * set->lanes;
        uint64_t lanes = lanes_below(map, set->lanes, limit);
        for (unsigned first = 0; first < set->lanes; first += better->group_lanes) {
            VariantSet variants = agreeing(better, map, lanes & group << first, false);
            if (!variants_any(&variants))
                return false;
        }
    }
    return true;
}

static bool same_maps(const MoveSet *set, const Move *a, const Move *b) {
    for (size_t i = 0; i < 2 * (size_t)set->lanes; i++)
        if (a->maps[i] != b->maps[i])
            return false;
    return true;
}

// A select that others cover may still share a constant with another select, as pandn with pand.
static bool worth_sharing(const MoveSet *set, size_t index) {
    const Move *move = &set->moves.items[index];
    if (!move->selects || move->group_lanes > 1 || set->rules.free_constants)
        return false;
    for (size_t i = 0; i < index; i++)
        if (moves_share_constant(&set->moves.items[i], move) &&
            same_maps(set, &set->moves.items[i], move))
            return false;
    return true;
}

static bool moves_anything(const MoveSet *set, const Move *move) {
    for (unsigned lane = 0; lane < set->lanes; lane++)
        if (move->from[0][lane] & ~((uint64_t)1 << lane) || move->from[1][lane])
            return true;
    return move->wiring.form->memory_slot != NO_SLOT || move->control == CONTROL_WRITE_MASK;
}

void move_set_prune(MoveSet *set) {
    Move *moves = set->moves.items;
    // Backwards, so that of two equal moves the first stays. In this pass, share_only means
    // covered.
    for (size_t i = set->moves.count; i-- > 0;) {
        if (moves[i].control == CONTROL_IMMEDIATE)
            narrow_plain_variants(set, &moves[i]);
        for (size_t k = 0; moves[i].control != CONTROL_IMMEDIATE && k < set->moves.count; k++)
            moves[i].share_only =
                moves[i].share_only || covers(set, &moves[k], &moves[i], SOURCE_JUNK);
    }
    for (size_t i = set->moves.count; i-- > 0;) {
        if (moves[i].control == CONTROL_IMMEDIATE)
            continue;
        bool plain = moves_anything(set, &moves[i]);
        for (size_t k = 0; plain && k < set->moves.count; k++)
            plain =
                !variants_any(&moves[k].plain) || !covers(set, &moves[k], &moves[i], SOURCE_ZERO);
        if (!plain)
            moves[i].plain = (VariantSet){{0}};
    }
    for (size_t i = set->moves.count; i-- > 0;)
        if (moves[i].share_only && !worth_sharing(set, i))
            moves[i].variant_count = 0;
    size_t kept = 0;
    for (size_t i = 0; i < set->moves.count; i++) {
        if (moves[i].variant_count == 0)
            move_free(&moves[i]);
        else
            moves[kept++] = moves[i];
    }
    set->moves.count = kept;
}
