// Builds a MoveSet. Each lane map of an immediate form is kept once, in the first move that has it.
#include "solver/search/moves/move_index.h"

#include "support/key_table.h"

typedef struct {
    uint16_t move;
    uint8_t variant;
} MapOwner;

typedef struct {
    MoveSet *set;
    KeyTable maps; // those kept
    ARRAY(MapOwner) owners;
    bool out_of_memory;
} MoveSetBuilder;

static size_t map_size(const MoveSet *set) {
    return set->lanes * sizeof(Source);
}

// Also finds the map with its operands swapped.
static bool find_either(const MoveSetBuilder *builder, const Source *map, MapOwner *owner) {
    size_t size = map_size(builder->set);
    uint32_t number;
    bool found = key_table_find(&builder->maps, map, size, &number);
    Source swapped[64];
    for (unsigned lane = 0; !found && lane < builder->set->lanes; lane++)
        swapped[lane] = source_swapped(map[lane]);
    if (!found && !key_table_find(&builder->maps, swapped, size, &number))
        return false;
    *owner = builder->owners.items[number];
    return true;
}

// False if the variant splits lanes. Where a lane has several control elements, only the first
// has the variant's value, and the others follow it.
static bool lane_map(const MoveSet *set, const Wiring *wiring, const CatalogVariant *variant,
                     Source *map) {
    unsigned grain = set->geometry.grain, element = wiring->form->element;
    if (variant->grain < grain && (element == 0 || element >= grain))
        return false;
    for (unsigned lane = 0; lane < set->lanes; lane++) {
        Source source = wiring_source(wiring, catalog_maps[variant->map][(size_t)lane * grain],
                                      set->geometry.input_bytes);
        unsigned base = source < SOURCE_LITERAL ? source & 64U : SOURCE_LITERAL;
        if (source < SOURCE_ZERO && (source - base) & (grain - 1))
            return false;
        map[lane] =
            source >= SOURCE_ZERO ? source : (Source)(base + ((source - base) >> grain / 2));
    }
    return true;
}

// Bit 0 or 1 for an operand that the map reads, and bit 2 for memory.
static unsigned sources_read(const MoveSet *set, const Source *map) {
    unsigned read = 0;
    for (unsigned lane = 0; lane < set->lanes; lane++)
        if (map[lane] < SOURCE_ZERO)
            read |= 1U << MINIMUM(map[lane] / 64, 2);
    return read;
}

// Beyond the type's width, a copy of it counts as one too.
static bool is_copy(const MoveSet *set, const Source *map) {
    for (unsigned lane = 0; lane < set->lanes; lane++)
        if (map[lane] != lane && (lane < set->input_lanes || map[lane] != SOURCE_ZERO))
            return false;
    return true;
}

static void note_maskable(const MoveSet *set, const CatalogForm *form, Move *move,
                          unsigned variant) {
    for (unsigned i = 0; i < LENGTH(move->maskable); i++)
        if (form->mask_element && form->mask_element <= 1U << i &&
            form->width == set->geometry.width)
            variants_add(&move->maskable[i], variant);
}

// Whether a map of the move under construction is worth keeping, which is then noted.
static bool keep_fixed_map(MoveSetBuilder *builder, Move *move, const Source *map) {
    MoveSet *set = builder->set;
    const CatalogForm *form = move->wiring.form;
    unsigned needed = ((1U << move->operand_count) - 1) | (form->memory_slot != NO_SLOT ? 4 : 0);
    if (sources_read(set, map) != needed || is_copy(set, map))
        return false;
    MapOwner known;
    if (find_either(builder, map, &known)) {
        note_maskable(set, form, &set->moves.items[known.move], known.variant);
        return false;
    }
    MapOwner owner = {(uint16_t)(set->moves.count - 1), (uint8_t)move->variant_count};
    builder->out_of_memory |= !ARRAY_PUSH(&builder->owners, owner) ||
                              !key_table_add(&builder->maps, map, map_size(set), &(uint32_t){0});
    return true;
}

// Whether immediates already give every map of a move that has few.
static bool immediates_suffice(const MoveSetBuilder *builder, const Move *move) {
    const MoveSet *set = builder->set;
    unsigned groups = move->wiring.form->width / set->geometry.grain / move->group_lanes;
    size_t combinations = 1;
    for (unsigned group = 0; group < groups && combinations <= 256; group++)
        combinations *= move->variant_count;
    for (size_t combination = 0; combinations <= 256 && combination < combinations; combination++) {
        Source map[64] = {0};
        for (size_t lane = 0, rest = combination; lane < set->lanes; lane++) {
            map[lane] = move->maps[rest % move->variant_count * set->lanes + lane];
            rest /= (lane + 1) % move->group_lanes == 0 ? move->variant_count : 1;
        }
        unsigned read = sources_read(set, map);
        for (unsigned lane = 0; read == 2 && lane < set->lanes; lane++)
            map[lane] = source_swapped(map[lane]);
        MapOwner seen;
        if (read && !is_copy(set, map) &&
            !(find_either(builder, map, &seen) && set->moves.items[seen.move].cost == 1))
            return false;
    }
    return combinations <= 256;
}

static bool is_worth_keeping(const MoveSetBuilder *builder, const Move *move) {
    if (move->control == CONTROL_IMMEDIATE)
        return move->variant_count > 0;
    return move->variant_count > 1 &&
           (move->control == CONTROL_WRITE_MASK || !immediates_suffice(builder, move));
}

static Move blank_move(const MoveSet *set, const Wiring *wiring) {
    const CatalogForm *form = wiring->form;
    const CatalogVariant *variants = &catalog_variants[form->first_variant];
    unsigned grain = set->geometry.grain;
    bool masks = form->control == CONTROL_WRITE_MASK;
    return (Move){
        .wiring = *wiring,
        .control = form->control,
        .operand_count = wiring_operand_count(wiring),
        .cost = masks ? 0 : wiring_cost(wiring, set->rules.free_constants),
        .group_lanes = form->element ? MAXIMUM(form->element / grain, 1) : set->lanes,
        .selects = form->variant_count == 2 && variants[1].value == ALL_ONES_ELEMENT &&
                   (form->element == 1 || form->slot_count == 3) && variants[0].grain == 4 &&
                   variants[1].grain == 4,
        .guard_lanes = form->guard / grain,
    };
}

static bool add_wiring(void *context, const Wiring *wiring) {
    MoveSetBuilder *builder = context;
    MoveSet *set = builder->set;
    const CatalogForm *form = wiring->form;
    bool fixed = form->control == CONTROL_IMMEDIATE;
    // A permute or select of one value twice is a one-operand permute, or nothing.
    if (!fixed && form->memory_slot == NO_SLOT &&
        wiring_operand_count(wiring) < form->operand_count && form->slot_count < 3)
        return true;
    if (!ARRAY_PUSH(&set->moves, blank_move(set, wiring)))
        return false;
    Move *move = &set->moves.items[set->moves.count - 1];
    move->maps = malloc(form->variant_count * map_size(set));
    if (!move->maps)
        return false;
    for (unsigned i = 0; i < form->variant_count; i++) {
        Source *map = move->maps + (size_t)move->variant_count * set->lanes;
        if (lane_map(set, wiring, &catalog_variants[form->first_variant + i], map) &&
            (!fixed || keep_fixed_map(builder, move, map)))
            note_maskable(set, form, move, move->variant_count++);
    }
    if (is_worth_keeping(builder, move))
        return move_index(move, set->lanes);
    move_free(move);
    set->moves.count--;
    return true;
}

static bool is_usable(const MoveSet *set, const CatalogForm *form) {
    if (form->control == CONTROL_WRITE_MASK &&
        (!set->rules.free_constants || form->width != set->geometry.width ||
         form->memory_slot != NO_SLOT))
        return false;
    // The zeros that a guard asks for cannot be known of memory, or of half a lane.
    if ((form->guard || form->control == CONTROL_ZEROS) &&
        (form->memory_slot != NO_SLOT || form->guard == set->geometry.grain ||
         (form->guard && form->guard < set->geometry.grain)))
        return false;
    return form_is_searched(form, set->rules.isa) &&
           form_is_allowed(form, &set->rules, set->geometry);
}

// Cheap before dear, so that no map is kept at too high a cost; then rich forms first, so that
// there are few moves.
static int by_priority(const void *left, const void *right) {
    const CatalogForm *a = *(const CatalogForm *const *)left,
                      *b = *(const CatalogForm *const *)right;
    int keys[] = {a->control - b->control,
                  (a->prelude != 0) - (b->prelude != 0),
                  a->arithmetic - b->arithmetic,
                  b->width - a->width,
                  b->variant_count - a->variant_count,
                  (int)(a - b)};
    for (size_t i = 0; i < LENGTH(keys); i++)
        if (keys[i])
            return keys[i];
    return 0;
}

static bool repeats(const MoveSet *set, const CatalogForm *a, const CatalogForm *b) {
    return a->first_variant == b->first_variant && a->control == b->control &&
           a->element == b->element && a->memory_slot == b->memory_slot &&
           a->prelude == b->prelude && a->guard == b->guard &&
           (a->mask_element == b->mask_element || !set->rules.free_constants) &&
           (a->memory_slot == NO_SLOT ||
            a->slot[a->memory_slot].width == b->slot[b->memory_slot].width);
}

static bool add_forms(MoveSetBuilder *builder, const CatalogForm **forms) {
    MoveSet *set = builder->set;
    size_t count = 0;
    for (const CatalogForm *form = catalog_forms; form < catalog_forms + catalog_form_count;
         form++) {
        bool wanted = is_usable(set, form);
        for (size_t i = 0; wanted && i < count; i++)
            wanted = !repeats(set, forms[i], form);
        if (wanted)
            forms[count++] = form;
    }
    qsort(forms, count, sizeof(const CatalogForm *), by_priority);
    for (size_t i = 0; i < count; i++)
        if (!form_wirings(forms[i], &set->rules, set->geometry, add_wiring, builder))
            return false;
    return true;
}

static bool add_zeroing(MoveSet *set) {
    Move zeroing = {.cost = 1, .group_lanes = set->lanes, .variant_count = 1};
    if (!ARRAY_PUSH(&set->moves, zeroing))
        return false;
    Move *move = &set->moves.items[set->moves.count - 1];
    move->maps = malloc(map_size(set));
    for (unsigned lane = 0; move->maps && lane < set->lanes; lane++)
        move->maps[lane] = SOURCE_ZERO;
    return move->maps && move_index(move, set->lanes);
}

bool move_set_init(MoveSet *set, const SearchRules *rules, Geometry geometry) {
    *set = (MoveSet){.rules = *rules,
                     .geometry = geometry,
                     .lanes = geometry.width / geometry.grain,
                     .input_lanes = geometry.input_bytes / geometry.grain};
    MoveSetBuilder builder = {.set = set};
    const CatalogForm **forms = calloc(catalog_form_count, sizeof(const CatalogForm *));
    bool ok = forms && add_zeroing(set) && add_forms(&builder, forms) && !builder.out_of_memory;
    key_table_free(&builder.maps);
    free(builder.owners.items);
    free(forms);
    if (ok)
        move_set_prune(set);
    else
        move_set_free(set);
    return ok;
}

void move_set_free(MoveSet *set) {
    for (size_t i = 0; i < set->moves.count; i++)
        move_free(&set->moves.items[i]);
    free(set->moves.items);
    *set = (MoveSet){0};
}
