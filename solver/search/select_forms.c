// Turns a plan into instructions. A move stands for all forms that do its job, so each node gets
// the best of those that fit the lanes it is used for, and write masks are folded in.
#include "solver/search/speller.h"

#include <limits.h>
#include <string.h>

// Where each byte must come from; SOURCE_JUNK if anywhere.
typedef struct {
    Source byte[64];
    uint64_t needed;
    unsigned guard; // bytes of the source lanes whose top halves are zero
    bool disjoint;  // the other operand has zeros where one is read
} Need;

typedef struct {
    const Speller *speller;
    const PlanNode *node;
    Need need;
    const PlanNode *select;  // if not NULL, the form must take this node as its write mask
    unsigned selected;       // which of the select's operands the node is
    const Pattern *constant; // if not NULL, the form must read a constant that agrees with this
    Spelled best;
} FormChoice;

static Need need_of(const MoveSet *set, const PlanNode *node) {
    unsigned grain = set->geometry.grain;
    Need need = {.guard = node->move->wiring.form->guard,
                 .disjoint = node->move->control == CONTROL_ZEROS};
    FOR_EACH_BIT(lane, node->value.demanded) {
        Source source = node->move->maps[(size_t)node->choice[lane] * set->lanes + lane];
        unsigned base = source < SOURCE_LITERAL ? source & 64U : SOURCE_LITERAL;
        for (unsigned i = 0; i < grain; i++) {
            need.byte[lane * grain + i] =
                source == SOURCE_ZERO ? source : (Source)(base + (source - base) * grain + i);
            need.needed |= (uint64_t)1 << (lane * grain + i);
        }
    }
    return need;
}

static uint8_t cared_byte(const CatalogVariant *variant, unsigned byte) {
    return (uint8_t)(variant->care >> 8 * byte);
}

static bool suits_constant(const FormChoice *choice, const CatalogVariant *variant,
                           unsigned element, uint64_t bytes) {
    for (unsigned i = 0; choice->constant && bytes && i < element; i++)
        if (!pattern_allows(choice->constant, ((unsigned)__builtin_ctzll(bytes) & -element) + i,
                            variant_control_byte(variant, i), cared_byte(variant, i)))
            return false;
    return true;
}

// The first variant that gives some of the needed bytes, or NULL.
static const CatalogVariant *fitting_variant(const FormChoice *choice, const Wiring *wiring,
                                             uint64_t bytes) {
    unsigned input_bytes = choice->speller->plan->set->geometry.input_bytes;
    const CatalogVariant *variant = &catalog_variants[wiring->form->first_variant];
    for (unsigned i = 0; i < wiring->form->variant_count; i++, variant++) {
        uint64_t rest = bytes;
        for (; rest; rest &= rest - 1) {
            unsigned byte = (unsigned)__builtin_ctzll(rest);
            if (wiring_source(wiring, catalog_maps[variant->map][byte], input_bytes) !=
                choice->need.byte[byte])
                break;
        }
        if (!rest && suits_constant(choice, variant, wiring->form->element, bytes))
            return variant;
    }
    return NULL;
}

static uint64_t byte_run(unsigned first, unsigned count) {
    return low_bits(count) << first;
}

static bool fit_control(const FormChoice *choice, Spelled *spelled) {
    const CatalogForm *form = spelled->wiring.form;
    unsigned element = form->element ? form->element : 64;
    for (unsigned first = 0; first < 64; first += element) {
        uint64_t bytes = choice->need.needed & byte_run(first, element);
        if (!bytes && first > 0)
            continue;
        const CatalogVariant *variant = fitting_variant(choice, &spelled->wiring, bytes);
        if (!variant)
            return false;
        spelled->value = form->element ? form->setting : (uint16_t)variant->value;
        for (unsigned i = 0; bytes && first < form->width && i < form->element; i++) {
            spelled->control.bytes[first + i] = variant_control_byte(variant, i);
            spelled->control.care[first + i] = cared_byte(variant, i);
        }
    }
    return true;
}

// Whether the form can take over the select that is its only user.
static bool fit_write_mask(const FormChoice *choice, Spelled *spelled) {
    const CatalogForm *form = spelled->wiring.form;
    const PlanNode *select = choice->select;
    Need need = need_of(choice->speller->plan->set, select);
    if (!form->mask_element || need.needed & ~byte_run(0, form->width))
        return false;
    spelled->masked = true;
    spelled->merge = select->move->operand_count == 2 ? select->operand[1 - choice->selected] : -1;
    spelled->merge = spelled->merge == NODE_ZERO ? -1 : spelled->merge;
    FOR_EACH_BIT(byte, need.needed) {
        bool taken = need.byte[byte] == 64 * (uint64_t)choice->selected + byte;
        *(taken ? &spelled->write_mask : &spelled->masked_off) |= (uint64_t)1
                                                                  << byte / form->mask_element;
    }
    bool truncates = mnemonic_role(form->mnemonic) == ROLE_NARROW;
    return !(spelled->write_mask & spelled->masked_off) &&
           (spelled->merge < 0 || !(form->overwrites_first || truncates));
}

static bool crosses_blocks(const CatalogForm *form) {
    const CatalogVariant *last = &catalog_variants[form->first_variant + form->variant_count - 1];
    for (const CatalogVariant *variant = last; variant > last - MINIMUM(form->variant_count, 2);
         variant--)
        for (unsigned byte = 0; byte < form->width; byte += 8) {
            uint8_t source = catalog_maps[variant->map][byte];
            if (source < BYTE_ZERO && source % 64 / 16 != byte / 16)
                return true;
        }
    return false;
}

// Multiplies, and permutes of bytes or words across blocks, take twice as long as their rivals.
static bool is_slow(const CatalogForm *form) {
    return form->arithmetic == ARITHMETIC_MULTIPLY ||
           (form->control == CONTROL_CONSTANT && form->element < 4 &&
            definition_find(form->mnemonic)->flags & ROW_CROSSES);
}

static unsigned penalty_of(const Speller *speller, const CatalogForm *form) {
    Domain domain = type_domain(speller->type);
    bool foreign = (form->domain == DOMAIN_INTEGER) != (domain == DOMAIN_INTEGER);
    unsigned copy_weight = speller->spelling == SPELL_WITHOUT_COPIES ? 256 : 4;
    bool legacy_blend =
        form->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY && form->slot_count == 3;
    return (form->width > MAXIMUM(type_bytes(speller->type), 16)) * 512 +
           (form->overwrites_first + legacy_blend) * copy_weight + foreign * 128 +
           is_slow(form) * 160 + crosses_blocks(form) * 64 + form->width / 2 +
           (form->arithmetic != ARITHMETIC_NONE) * 8 +
           (form->element && 8U * form->element != speller->type.lane_bits && form->mask_element) +
           form->slot[form->slot_count - 1].width / 16 +
           (form->encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX) * 2 + (form->domain != domain);
}

static bool consider_wiring(void *context, const Wiring *wiring) {
    FormChoice *choice = context;
    const Move *move = choice->node->move;
    bool free_constants = choice->speller->plan->set->rules.free_constants;
    unsigned operands = wiring_operand_count(wiring);
    if (operands > move->operand_count ||
        wiring_cost(wiring, free_constants) > wiring_cost(&move->wiring, free_constants))
        return true;
    unsigned penalty =
        1024 * wiring_cost(wiring, false) + penalty_of(choice->speller, wiring->form);
    for (unsigned swap = 0; swap < MAXIMUM(move->operand_count, 1); swap++) {
        Spelled spelled = {.wiring = *wiring, .penalty = penalty};
        for (unsigned i = 0; i < 2; i++)
            spelled.wiring.operand[i] ^= wiring->operand[i] == FROM_MEMORY ? 0 : swap;
        bool as_planned = memcmp(spelled.wiring.operand, move->wiring.operand, 2) == 0 &&
                          wiring->form->first_variant == move->wiring.form->first_variant &&
                          wiring->form->element == move->wiring.form->element;
        if (choice->constant ? wiring->form->control != CONTROL_CONSTANT
                             : choice->speller->keep_controls &&
                                   move->control == CONTROL_CONSTANT && !as_planned)
            continue;
        if (penalty < choice->best.penalty && fit_control(choice, &spelled) &&
            (!choice->select || fit_write_mask(choice, &spelled)))
            choice->best = spelled;
    }
    return true;
}

static FormChoice choice_for(const Speller *speller, unsigned index) {
    const PlanNode *node = &speller->plan->node[index];
    return (FormChoice){speller, node, need_of(speller->plan->set, node), .best.penalty = UINT_MAX};
}

static bool choose_form(FormChoice *choice, Spelled *spelled) {
    const MoveSet *set = choice->speller->plan->set;
    Control control = choice->node->move->control;
    for (const CatalogForm *form = catalog_forms; form < catalog_forms + catalog_form_count; form++)
        if ((form->control == control || form->control == CONTROL_IMMEDIATE ||
             (form->control == CONTROL_CONSTANT && control == CONTROL_WRITE_MASK)) &&
            (!form->guard || form->guard == choice->need.guard) &&
            form_is_allowed(form, &set->rules, set->geometry))
            form_wirings(form, &set->rules, set->geometry, consider_wiring, choice);
    if (choice->best.penalty != UINT_MAX)
        *spelled = choice->best;
    return choice->best.penalty != UINT_MAX;
}

bool respell_on_constants(const Speller *speller, unsigned index, Spelled *spelled) {
    FormChoice choice = choice_for(speller, index);
    for (unsigned i = 0; i < speller->constant_count; i++) {
        choice.constant = &speller->constants[i];
        if (choose_form(&choice, spelled))
            return true;
    }
    return false;
}

static unsigned count_users(const Plan *plan, unsigned index) {
    unsigned users = 0;
    for (unsigned i = index + 1; i < plan->count; i++)
        for (unsigned k = 0; k < plan->node[i].move->operand_count; k++)
            users += plan->node[i].operand[k] == index;
    return users;
}

static bool only_selects(const MoveSet *set, const PlanNode *node) {
    Need need = need_of(set, node);
    FOR_EACH_BIT(byte, need.needed) {
        bool stays = need.byte[byte] < SOURCE_LITERAL && need.byte[byte] % 64 == byte;
        if (!stays && (need.byte[byte] != SOURCE_ZERO || node->move->operand_count == 2))
            return false;
    }
    return true;
}

// A write mask costs what a constant select does, and needs no constant.
static void fold_write_mask(Speller *speller, unsigned index) {
    const Plan *plan = speller->plan;
    const PlanNode *node = &plan->node[index];
    bool worthwhile =
        plan->set->rules.free_constants ||
        (speller->node[index].wiring.form->control == CONTROL_CONSTANT && !speller->keep_controls);
    if (!rules_allow_write_masks(&plan->set->rules) || !worthwhile || !speller->node[index].selects)
        return;
    for (unsigned k = node->move->operand_count; k-- > 0 && !speller->node[index].absorbed;) {
        unsigned inner = node->operand[k];
        if (inner < FIRST_NODE || speller->node[inner].absorbed || count_users(plan, inner) > 1)
            continue;
        FormChoice choice = choice_for(speller, inner);
        choice.select = node;
        choice.selected = k;
        speller->node[index].absorbed = choose_form(&choice, &speller->node[inner]);
    }
}

static bool spell(Speller *speller, Program *program) {
    const Plan *plan = speller->plan;
    for (unsigned i = FIRST_NODE; i < plan->count; i++) {
        FormChoice choice = choice_for(speller, i);
        if (!choose_form(&choice, &speller->node[i]))
            return false;
        speller->node[i].selects = only_selects(plan->set, &plan->node[i]);
        fold_write_mask(speller, i);
    }
    share_constants(speller);
    return speller_emit(speller, program);
}

bool plan_spell(const Plan *plan, VectorType type, Spelling spelling, Program *program) {
    Speller *speller = malloc(sizeof *speller);
    Program spelled[2] = {{.input_count = 0}};
    bool ok = speller != NULL, free_constants = plan->set->rules.free_constants;
    unsigned constants = 0, best = 0;
    for (unsigned i = FIRST_NODE; i < plan->count; i++)
        constants += plan->node[i].move->control == CONTROL_CONSTANT;
    // Free choice of forms may break up the constants that the plan shares.
    for (unsigned keep = 0; ok && keep < (constants > 1 ? 2U : 1U); keep++) {
        *speller =
            (Speller){.plan = plan, .type = type, .spelling = spelling, .keep_controls = keep};
        ok = spell(speller, &spelled[keep]);
        if (ok && program_cost(&spelled[keep], free_constants) <
                      program_cost(&spelled[0], free_constants))
            best = keep;
    }
    free(speller);
    program_free(&spelled[1 - best]);
    *program = spelled[best];
    if (!ok)
        program_free(program);
    return ok;
}
