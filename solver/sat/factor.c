// Most immediates are separate fields: shufps has 256 variants, but only four choices of four. Z3
// refutes such choices far faster than it does a list of variants.
#include "solver/sat/moves.h"

#include <string.h>

typedef struct {
    const CellVariant *variant;
    unsigned count;
} FactoredVariants;

static bool agree(const CellVariant *a, const CellVariant *b, uint64_t cells) {
    FOR_EACH_BIT(cell, cells)
    if (a->route[cell] != b->route[cell])
        return false;
    return true;
}

// Lists one variant for each distinct way in which these cells are filled.
static unsigned distinct(FactoredVariants variants, uint64_t cells, const CellVariant *found[256]) {
    unsigned count = 0;
    for (unsigned i = 0; i < variants.count; i++) {
        unsigned k = 0;
        while (k < count && !agree(found[k], &variants.variant[i], cells))
            k++;
        if (k == count)
            found[count++] = &variants.variant[i];
    }
    return count;
}

static unsigned ways(FactoredVariants variants, uint64_t cells) {
    const CellVariant *found[256];
    return distinct(variants, cells, found);
}

// Joins cells that depend on each other. If that misses a dependence, all cells form one group.
static unsigned find_groups(FactoredVariants variants, unsigned cells, uint64_t group[64]) {
    unsigned count = 0;
    for (unsigned cell = 0; cell < cells; cell++) {
        uint64_t own = (uint64_t)1 << cell;
        unsigned own_ways = ways(variants, own);
        unsigned kept = 0;
        for (unsigned i = 0; i < count; i++) {
            uint64_t both = group[i] | (uint64_t)1 << cell;
            if (own_ways > 1 && ways(variants, both) < own_ways * ways(variants, group[i]))
                own |= both;
            else
                group[kept++] = group[i];
        }
        group[kept] = own;
        count = kept + 1;
    }
    double product = 1;
    for (unsigned i = 0; i < count; i++)
        product *= ways(variants, group[i]);
    if (product == ways(variants, low_bits(cells)))
        return count;
    group[0] = low_bits(cells);
    return 1;
}

bool cell_variants_factor(const CellMoves *moves, const CellVariant *variants, unsigned count) {
    uint64_t group[64];
    FactoredVariants all = {variants, count};
    unsigned choices = 0;
    for (unsigned i = find_groups(all, moves->cells, group); i-- > 0;)
        choices += ways(all, group[i]) > 1;
    return choices > 1;
}

static int folded_operand(const CatalogForm *form) {
    return form->memory_slot == NO_SLOT ? -1 : form->slot[form->memory_slot].operand;
}

// What a write mask would have to merge into, or -1 if it is free to choose.
static int tied_operand(const CellMove *move) {
    return move->form->overwrites_first ? move->form->slot[0].operand : -1;
}

bool cell_move_is_as_able(const CellMove *move, const CellMove *other) {
    bool masks_alike = move->mask_size == other->mask_size &&
                       move->masked_bytes == other->masked_bytes && tied_operand(move) < 0;
    return !move->is_prelude && move->prelude == other->prelude &&
           folded_operand(move->form) == folded_operand(other->form) &&
           (!other->mask_size || masks_alike);
}

// Operands are chosen freely, so they may be swapped or be one value.
typedef enum { AS_IT_IS, SWAPPED, JOINED, WIRINGS } CellWiring;

static bool option_covers(const CellOption *option, const CellVariant *variant, CellWiring wiring) {
    FOR_EACH_BIT(cell, option->cells) {
        unsigned wanted = variant->route[cell];
        unsigned route = option->route[cell];
        if (route < ROUTE_ZERO && wiring != AS_IT_IS)
            route = wiring == SWAPPED ? route ^ 64 : route & ~64U;
        if (wanted != ROUTE_JUNK && wanted != route)
            return false;
    }
    return true;
}

bool cell_moves_cover(const CellMoves *moves, const CellMove *move, const CellVariant *variant) {
    unsigned wirings = move->prelude || folded_operand(move->form) >= 0 ? SWAPPED : WIRINGS;
    for (size_t i = 0; i < moves->moves.count; i++) {
        const CellMove *earlier = &moves->moves.items[i];
        if (earlier->form->control != CONTROL_IMMEDIATE || !cell_move_is_as_able(earlier, move))
            continue;
        const CellOption *first = &moves->options.items[earlier->first_option];
        for (CellWiring wiring = 0; wiring < wirings; wiring++) {
            uint64_t covered = 0;
            for (const CellOption *option = first; option < first + earlier->option_count; option++)
                if (!(option->cells & covered) && option_covers(option, variant, wiring))
                    covered |= option->cells;
            if (covered == low_bits(moves->cells))
                return true;
        }
    }
    return false;
}

bool cell_move_factor(CellMoves *moves, CellMove *move) {
    FactoredVariants variants = {moves->variants.items + move->first_variant, move->variant_count};
    uint64_t group[64];
    unsigned groups = find_groups(variants, moves->cells, group);
    move->first_option = (unsigned)moves->options.count;
    for (unsigned i = 0; i < groups; i++) {
        const CellVariant *found[256];
        unsigned count = distinct(variants, group[i], found);
        for (unsigned k = 0; k < count; k++) {
            CellOption option = {.cells = group[i]};
            memcpy(option.route, found[k]->route, sizeof option.route);
            if (!ARRAY_PUSH(&moves->options, option))
                return false;
        }
    }
    move->option_count = (unsigned)moves->options.count - move->first_option;
    return true;
}
