// Picks the forms that the rules allow, and reads their byte maps in cells.
#include "solver/sat/moves.h"

#include "semantics/program/evaluate.h"

#include <assert.h>
#include <string.h>

enum { MAX_PRELUDES = 128 };

typedef struct {
    CellMoves *moves;
    const SearchRules *rules;
    unsigned type_bytes;
    Terms *terms;
    bool zeros_matter;
    uint32_t prelude_key[MAX_PRELUDES];
    bool out_of_memory;
} Lister;

void cell_moves_free(CellMoves *moves) {
    free(moves->moves.items);
    free(moves->options.items);
    free(moves->variants.items);
    free(moves->patterns.items);
    *moves = (CellMoves){0};
}

Step cell_move_step(const CellMove *move, unsigned immediates) {
    const CatalogForm *form = move->form;
    Step step =
        step_of_kind(STEP_INSTRUCTION, move->is_prelude ? form->prelude_width : form->width);
    step.encoding = form->encoding;
    if (move->is_prelude) {
        step.mnemonic = form->prelude;
        step.source[step.source_count++].width = form->width;
        step.overwrites_first = form->overwrites_first && form->prelude_width == form->width;
        step.has_immediate = !prelude_has_constant(form);
        step.immediate = move->prelude_immediate;
        return step;
    }
    step.mnemonic = form->mnemonic;
    for (; step.source_count < form->slot_count; step.source_count++) {
        bool in_memory = (int)step.source_count == form->memory_slot;
        step.source[step.source_count] =
            (StepSource){0, form->slot[step.source_count].width, in_memory,
                         in_memory && form->broadcasts, in_memory ? move->offset : 0};
    }
    step.overwrites_first = form->overwrites_first;
    step.has_immediate = form->immediates > 0;
    step.has_second_immediate = form->immediates > 1;
    if (step.has_immediate)
        step.immediate = form->control == CONTROL_IMMEDIATE ? (uint8_t)immediates : form->setting;
    step.second_immediate = step.has_second_immediate ? (uint8_t)(immediates >> 8) : 0;
    return step;
}

static bool is_allowed(const Lister *lister, const CatalogForm *form) {
    const SearchRules *rules = lister->rules;
    unsigned widest = form->width;
    for (unsigned i = 0; i < form->slot_count; i++)
        widest = MAXIMUM(widest, form->slot[i].width);
    bool has_vex_twin = form->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY &&
                        rules->isa & ISA_AVX && !(form->isa & ISA_SSE4A);
    bool needs_constant = form->control == CONTROL_CONSTANT || form->control == CONTROL_WRITE_MASK;
    return isa_includes(rules->isa, form->isa) && !has_vex_twin &&
           form_is_searched(form, rules->isa) && !prelude_has_constant(form) &&
           widest <= lister->moves->cells * lister->moves->grain &&
           !(needs_constant && rules->no_constants) &&
           (form->memory_slot == NO_SLOT || rules->memory_inputs) &&
           !rules_exclude(rules, form->mnemonic) && !rules_exclude(rules, form->prelude);
}

static uint16_t route_of(const Lister *lister, const CellMove *move, const uint8_t *bytes) {
    const CatalogForm *form = move->form;
    unsigned grain = lister->moves->grain;
    for (unsigned i = 1; i < grain; i++)
        if (bytes[i] != (bytes[0] == BYTE_ZERO ? BYTE_ZERO : bytes[0] + i))
            return ROUTE_JUNK;
    if (bytes[0] >= BYTE_ZERO)
        return bytes[0] == BYTE_ZERO && lister->zeros_matter ? ROUTE_ZERO : ROUTE_JUNK;
    unsigned operand = bytes[0] / 64U;
    unsigned byte = bytes[0] % 64U;
    if (form->memory_slot != NO_SLOT && form->slot[form->memory_slot].operand == operand)
        byte += move->offset;
    if (byte % grain || (form->guard && 2 * grain > form->guard))
        return ROUTE_JUNK;
    unsigned kind = form->control == CONTROL_ZEROS ? ROUTE_OR
                    : form->guard == 2             ? ROUTE_PACK_WORD
                    : form->guard == 4             ? ROUTE_PACK_DWORD
                                                   : ROUTE_COPY;
    return (uint16_t)(kind + operand * 64 + byte / grain);
}

static uint16_t pattern_number(Lister *lister, const uint8_t *bytes) {
    CellMoves *moves = lister->moves;
    uint32_t pattern = 0;
    memcpy(&pattern, bytes, moves->grain);
    size_t number = 0;
    while (number < moves->patterns.count && moves->patterns.items[number] != pattern)
        number++;
    if (number == moves->patterns.count && !ARRAY_PUSH(&moves->patterns, pattern))
        lister->out_of_memory = true;
    return (uint16_t)number;
}

// The variant that continues `first`'s bytes at an element within the same cell, or NULL.
static const CatalogVariant *continuation(const CatalogForm *form, const CatalogVariant *first,
                                          unsigned start, unsigned at) {
    unsigned source = catalog_maps[first->map][start];
    unsigned wanted = source >= BYTE_ZERO ? source : source + at - start;
    for (unsigned i = 0; i < form->variant_count; i++)
        if (catalog_maps[catalog_variants[form->first_variant + i].map][at] == wanted)
            return &catalog_variants[form->first_variant + i];
    return NULL;
}

static void add_option(Lister *lister, const CellMove *move, unsigned start,
                       const CatalogVariant *first) {
    const CatalogForm *form = move->form;
    unsigned grain = lister->moves->grain;
    assert(grain > 0 && form->element > 0);
    unsigned size = MAXIMUM(grain, form->element);
    uint8_t moved[sizeof(uint64_t)] = {0};
    uint8_t control[sizeof(uint64_t)] = {0};
    for (unsigned at = 0; at < size; at += form->element) {
        const CatalogVariant *variant = at ? continuation(form, first, start, start + at) : first;
        if (!variant)
            return;
        memcpy(moved + at, catalog_maps[variant->map] + start + at, form->element);
        for (unsigned byte = 0; byte < form->element; byte++)
            control[at + byte] = variant_control_byte(variant, byte);
    }
    CellOption option = {.cells = low_bits(size / grain) << start / grain};
    bool useful = false;
    for (unsigned at = 0; at < size; at += grain) {
        option.route[(start + at) / grain] = route_of(lister, move, moved + at);
        useful |= option.route[(start + at) / grain] != ROUTE_JUNK;
    }
    for (unsigned at = 0; useful && at < size; at += grain)
        option.control[(start + at) / grain] =
            form->control == CONTROL_CONSTANT ? pattern_number(lister, control + at) : first->value;
    if (useful && !ARRAY_PUSH(&lister->moves->options, option))
        lister->out_of_memory = true;
}

static void add_move(Lister *lister, CellMove *move) {
    CellMoves *moves = lister->moves;
    lister->out_of_memory |= (move->variant_count && !cell_move_factor(moves, move)) ||
                             !ARRAY_PUSH(&moves->moves, *move);
}

static uint8_t add_prelude(Lister *lister, const CellMove *user) {
    CellMoves *moves = lister->moves;
    uint32_t key =
        (uint32_t)user->form->prelude << 16 | user->form->width << 8 | user->prelude_immediate;
    for (unsigned number = 0; number < moves->preludes; number++)
        if (lister->prelude_key[number] == key)
            return (uint8_t)(number + 1);
    lister->prelude_key[moves->preludes++] = key;
    CellVariant identity = {0};
    for (unsigned cell = 0; cell < moves->cells; cell++)
        identity.route[cell] = (uint16_t)cell;
    CellMove prelude = {user->form,
                        true,
                        moves->preludes,
                        user->prelude_immediate,
                        .first_variant = moves->variants.count,
                        .variant_count = 1};
    if (ARRAY_PUSH(&moves->variants, identity))
        add_move(lister, &prelude);
    else
        lister->out_of_memory = true;
    return prelude.prelude;
}

// How far a write mask reaches: truncations and scalar moves leave the rest of the register alone.
static uint8_t probe_masked_bytes(Terms *terms, const CellMove *move) {
    Step step = cell_move_step(move, 0);
    step.write_mask = 0;
    step.merge = 1;
    const Vector values[] = {vector_zero(terms, 64), vector_variables(terms, 0, 64)};
    Vector result = step_run(terms, &step, values);
    uint8_t count = 0;
    while (count < step.width && result.byte[count] == values[1].byte[count])
        count++;
    return count;
}

// False if it moves no whole cell.
static bool read_variant(const Lister *lister, const CellMove *move, const CatalogVariant *variant,
                         CellVariant *cells) {
    *cells = (CellVariant){.immediates = variant->value};
    bool useful = false;
    for (unsigned cell = 0; cell < lister->moves->cells; cell++) {
        cells->route[cell] =
            route_of(lister, move, catalog_maps[variant->map] + cell * lister->moves->grain);
        useful |= cells->route[cell] < ROUTE_ZERO;
    }
    return useful;
}

// Variants that earlier moves cover are left out, unless that would break up independent groups.
static void add_immediate_form(Lister *lister, CellMove move) {
    const CatalogForm *form = move.form;
    CellMoves *moves = lister->moves;
    CellVariant found[256];
    for (unsigned i = 0; i < form->variant_count; i++) {
        const CatalogVariant *variant = &catalog_variants[form->first_variant + i];
        if (!form->prelude || variant->value >> 8 == move.prelude_immediate)
            move.variant_count += read_variant(lister, &move, variant, &found[move.variant_count]);
    }
    if (move.variant_count && form->prelude)
        move.prelude = add_prelude(lister, &move);
    move.first_variant = (unsigned)moves->variants.count;
    unsigned count = move.variant_count;
    bool covered[256];
    bool adds = false;
    for (unsigned i = 0; i < count; i++) {
        covered[i] = cell_moves_cover(moves, &move, &found[i]);
        adds |= !covered[i];
    }
    bool whole = adds && cell_variants_factor(moves, found, count);
    for (unsigned i = 0; i < count; i++)
        if (whole || !covered[i])
            lister->out_of_memory |= !ARRAY_PUSH(&moves->variants, found[i]);
    move.variant_count = (unsigned)moves->variants.count - move.first_variant;
    if (adds && !lister->out_of_memory)
        add_move(lister, &move);
}

// The same options, or where the zeros above do not matter, those of the same instruction's low
// part.
static bool repeats(const Lister *lister, const CellMove *earlier, const CellMove *move) {
    const CatalogForm *a = earlier->form;
    const CatalogForm *b = move->form;
    bool wider = !lister->zeros_matter && a->mnemonic == b->mnemonic && a->width > b->width &&
                 a->variant_count == b->variant_count && b->memory_slot == NO_SLOT &&
                 a->operand_count == b->operand_count;
    return (wider || a->first_variant == b->first_variant) && a->control == b->control &&
           a->element == b->element && earlier->offset == move->offset &&
           cell_move_is_as_able(earlier, move);
}

static void add_controlled_form(Lister *lister, CellMove move) {
    const CatalogForm *form = move.form;
    CellMoves *moves = lister->moves;
    if (form->control == CONTROL_ZEROS && !lister->zeros_matter)
        return;
    for (size_t i = 0; i < moves->moves.count; i++)
        if (repeats(lister, &moves->moves.items[i], &move))
            return;
    move.first_option = (unsigned)moves->options.count;
    for (unsigned start = 0; start < form->width; start += MAXIMUM(moves->grain, form->element))
        for (unsigned i = 0; i < form->variant_count; i++)
            add_option(lister, &move, start, &catalog_variants[form->first_variant + i]);
    if (moves->options.count == move.first_option)
        return;
    CellVariant any;
    read_variant(lister, &move, &catalog_variants[form->first_variant], &any);
    CellOption above = {.cells = low_bits(moves->cells) & ~low_bits(form->width / moves->grain)};
    memcpy(above.route, any.route, sizeof above.route);
    lister->out_of_memory |= above.cells && !ARRAY_PUSH(&moves->options, above);
    move.option_count = (unsigned)moves->options.count - move.first_option;
    add_move(lister, &move);
}

static void add_form(Lister *lister, const CatalogForm *form) {
    CellMove move = {.form = form};
    if (form->mask_element && rules_allow_write_masks(lister->rules)) {
        move.mask_size = form->mask_element;
        move.masked_bytes = probe_masked_bytes(lister->terms, &move);
    }
    unsigned size =
        form->memory_slot == NO_SLOT ? lister->type_bytes : form->slot[form->memory_slot].width;
    unsigned last_prelude =
        form->prelude ? catalog_variants[form->first_variant + form->variant_count - 1].value >> 8
                      : 0;
    for (; move.offset + size <= lister->type_bytes; move.offset += size) {
        if (form->control != CONTROL_IMMEDIATE)
            add_controlled_form(lister, move);
        for (unsigned i = 0; form->control == CONTROL_IMMEDIATE && i <= last_prelude; i++) {
            move.prelude_immediate = (uint8_t)i;
            add_immediate_form(lister, move);
        }
    }
}

// Forms that can do most come first, and among equals those of the type's domain.
static unsigned turn_of(const CatalogForm *form, VectorType type) {
    Domain domain = type.kind != ELEMENT_FLOAT || type.lane_bits < 32 ? DOMAIN_INTEGER
                    : type.lane_bits == 32                            ? DOMAIN_SINGLE
                                                                      : DOMAIN_DOUBLE;
    return 64U / form->width / 2 * 8 + (form->operand_count < 2) * 4U +
           (form->variant_count < 16) * 2U + (form->domain != domain);
}

// Zeros serve the mask, or else packs and ORs. In cells of four bytes nothing packs, and blendps
// does what an OR does.
static bool zeros_matter(const Mask *mask, const SearchRules *rules, unsigned grain) {
    bool wanted = false;
    for (unsigned lane = 0; lane < mask->type.lanes; lane++)
        wanted |= mask->lane[lane] == MASK_ZERO;
    return wanted || grain < 4 || rules->isa & ISA_AVX512F || !(rules->isa & ISA_SSE41) ||
           rules->excluded_count;
}

bool cell_moves_list(const Mask *mask, const SearchRules *rules, CellMoves *moves) {
    unsigned grain = MINIMUM(mask->type.lane_bits / 8, 4U);
    unsigned bytes = MAXIMUM(type_bytes(mask->type), 16U);
    *moves = (CellMoves){.grain = grain, .cells = (rules->isa & ISA_AVX512F ? 64 : bytes) / grain};
    Lister *lister = calloc(1, sizeof *lister);
    Terms *terms = terms_new();
    bool ok = lister && terms;
    if (ok) {
        lister->moves = moves;
        lister->rules = rules;
        lister->type_bytes = bytes;
        lister->terms = terms;
        lister->zeros_matter = zeros_matter(mask, rules, grain);
    }
    for (unsigned turn = 0; ok && turn < 24; turn++)
        for (size_t i = 0; i < catalog_form_count; i++)
            if (turn_of(&catalog_forms[i], mask->type) == turn &&
                is_allowed(lister, &catalog_forms[i]))
                add_form(lister, &catalog_forms[i]);
    ok = ok && !lister->out_of_memory && !terms_failed(terms);
    terms_free(terms);
    free(lister);
    return ok;
}
