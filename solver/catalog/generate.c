// Writes the catalog: tries every operand pattern on every data-movement row of the instruction
// table, and keeps the forms that turn out to move bytes.
#include "solver/catalog/probe.h"
#include "solver/catalog/tables.h"

#include <assert.h>
#include <string.h>

extern const Family move_family, shuffle_family, blend_family, permute_family, logic_family,
    shift_family, resize_family, bit_field_family, multiply_family, arithmetic_family;

// A form that was probed, and where its variants went if it has any.
typedef struct {
    CatalogForm form;
    const Definition *row;
    int kept;
} Probed;

typedef struct {
    Probed probed[4 * MAX_FORMS];
    size_t probed_count;
    Terms *terms;
    Tables tables;
    Variants variants;
    const Family *family;
    const Definition *row;
} Generator;

static unsigned value_step(const Generator *generator, const CatalogForm *form) {
    if (form->control == CONTROL_IMMEDIATE)
        return generator->family == &shift_family ? 8 : 1;
    // Shift counts move bytes only in steps of 8, and logic with other values never does.
    return generator->family == &logic_family ? 256 : generator->family == &permute_family ? 1 : 8;
}

// Probing takes most of the time, and many forms differ only in name or in VEX against EVEX.
static bool moves_alike(const Probed *twin, const Definition *row, const CatalogForm *form) {
    const CatalogForm *other = &twin->form;
    return twin->row->meaning == row->meaning && twin->row->lane_bits == row->lane_bits &&
           twin->row->variant == row->variant && other->width == form->width &&
           other->slot_count == form->slot_count &&
           memcmp(other->slot, form->slot, sizeof form->slot) == 0 &&
           other->memory_slot == form->memory_slot && other->broadcasts == form->broadcasts &&
           other->prelude == form->prelude && other->immediates == form->immediates &&
           other->control == form->control &&
           (other->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY) ==
               (form->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY);
}

static void add_if_it_moves(Generator *generator, CatalogForm form) {
    form.operand_count = 0;
    for (unsigned i = 0; i < form.slot_count; i++)
        if (form.slot[i].operand != SLOT_CONTROL)
            form.slot[i].operand = form.operand_count++;
    if (form.operand_count == 0 || form.operand_count > 2)
        return;
    Tables *tables = &generator->tables;
    for (size_t i = generator->probed_count; i-- > 0;) {
        const Probed *twin = &generator->probed[i];
        if (!moves_alike(twin, generator->row, &form))
            continue;
        if (twin->kept >= 0)
            tables_add_twin(tables, form, &tables->forms[twin->kept]);
        return;
    }
    bool moves = variants_collect(&generator->variants, generator->terms, &form,
                                  value_step(generator, &form));
    assert(generator->probed_count < LENGTH(generator->probed));
    generator->probed[generator->probed_count++] =
        (Probed){form, generator->row, moves ? (int)tables->form_count : -1};
    if (moves)
        tables_add(tables, form, &generator->variants);
}

static void add_with_constant(Generator *generator, CatalogForm form) {
    form.control = CONTROL_CONSTANT;
    form.element = generator->family == &logic_family ? 1 : generator->row->lane_bits / 8;
    // Ternary logic as "third ? first : second", and vpermil2 with its zeroing bit enabled.
    form.setting = generator->family == &logic_family ? 0xE4 : 2;
    for (int i = 0; i < form.slot_count; i++) {
        CatalogForm controlled = form, folded = form;
        controlled.slot[i].operand = SLOT_CONTROL;
        folded.memory_slot = (int8_t)i;
        Instruction instruction;
        controlled.folds_control =
            form.memory_slot == NO_SLOT && i >= form.overwrites_first &&
            !(form.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY && i == 2) &&
            probe_encode(&folded, 0, &instruction);
        if (i != form.memory_slot && form.slot[i].width == form.width &&
            (!form.immediates || i == 2) && (!form.arithmetic || i == 1))
            add_if_it_moves(generator, controlled);
    }
}

static void add_with_prelude(Generator *generator, CatalogForm form) {
    static const struct {
        ZydisMnemonic mnemonic, prelude;
    } pairs[] = {
        {ZYDIS_MNEMONIC_PINSRB, ZYDIS_MNEMONIC_PEXTRB},
        {ZYDIS_MNEMONIC_VPINSRB, ZYDIS_MNEMONIC_VPEXTRB},
        {ZYDIS_MNEMONIC_PINSRW, ZYDIS_MNEMONIC_PEXTRW},
        {ZYDIS_MNEMONIC_VPINSRW, ZYDIS_MNEMONIC_VPEXTRW},
        {ZYDIS_MNEMONIC_PACKSSDW, ZYDIS_MNEMONIC_PSRAD},
        {ZYDIS_MNEMONIC_PACKSSDW, ZYDIS_MNEMONIC_PMADDWD},
    };
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        if (pairs[i].mnemonic != form.mnemonic || form.memory_slot != NO_SLOT ||
            form.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX)
            continue;
        form.prelude = pairs[i].prelude;
        form.arithmetic = prelude_has_constant(&form) ? ARITHMETIC_MULTIPLY : ARITHMETIC_NONE;
        form.prelude_width = form.slot[1].width;
        for (unsigned slot = 0; slot < 2; slot++)
            form.slot[slot].prelude = form.slot[slot].width == form.prelude_width;
        add_if_it_moves(generator, form);
    }
}

// A form that exists may move bytes in several ways.
static void add_form(Generator *generator, CatalogForm form, const Instruction *instruction) {
    const Definition *row = generator->row;
    form.isa = isa_required(&instruction->decoded);
    form.domain = row->domain;
    // A scalar move masks its low lane only.
    bool scalar = form.mnemonic == ZYDIS_MNEMONIC_VMOVSS ||
                  form.mnemonic == ZYDIS_MNEMONIC_VMOVSD || form.mnemonic == ZYDIS_MNEMONIC_VMOVSH;
    if (instruction->operands[1].encoding == ZYDIS_OPERAND_ENCODING_MASK && !scalar)
        form.mask_element = generator->row->lane_bits / 8;
    if (form.arithmetic) {
        if (form.arithmetic == ARITHMETIC_SIGN || form.isa == ISA_SSE2)
            add_with_constant(generator, form);
        return;
    }
    add_with_prelude(generator, form);
    if (form.memory_slot == NO_SLOT && form.slot[form.slot_count - 1].width < 16)
        return;

    CatalogForm other = form;
    // Under a write mask, an unaligned float copy does nothing that the aligned one does not.
    bool copies =
        row->role == ROLE_COPY && (row->flags & ROW_ALIGNED || row->domain == DOMAIN_INTEGER);
    if (form.mask_element && (copies || row->role == ROLE_MASK_BLEND)) {
        other.control = CONTROL_WRITE_MASK;
        other.element = form.mask_element;
        other.mask_element = 0;
        add_if_it_moves(generator, other);
    } else if (row->role == ROLE_OR && form.slot_count == 2) {
        other.control = CONTROL_ZEROS;
        other.element = 1;
        add_if_it_moves(generator, other);
    }
    if (row->role == ROLE_UNSIGNED_PACK)
        form.guard = generator->row->lane_bits / 4;
    if (generator->family != &logic_family)
        add_if_it_moves(generator, form);
    if (generator->family != &move_family && generator->family != &shuffle_family && !form.guard &&
        !form.broadcasts && row->role != ROLE_XOR)
        add_with_constant(generator, form);
}

// Whether the form has just the inputs that its row takes. The scalar loads ignore their first.
static bool fits_row(const Generator *generator, const CatalogForm *form) {
    unsigned inputs = form->slot_count + form->immediates;
    bool scalar_load = generator->family == &move_family && form->memory_slot == 0 &&
                       !form->immediates && generator->row->inputs == 2;
    return inputs == generator->row->inputs || scalar_load;
}

static void try_operands(Generator *generator, CatalogForm form) {
    enum { REGISTER, MEMORY, BROADCAST };
    for (unsigned i = 0; i < form.slot_count; i++)
        form.slot[i].width = form.width;
    for (unsigned kind = REGISTER; kind <= BROADCAST; kind++) {
        for (unsigned width = kind == MEMORY ? 1 : 4; width <= 64; width *= 2) {
            // With three sources, memory may stand in the last two.
            int last = form.slot_count - 1, first = kind != REGISTER && last == 2 ? 1 : last;
            for (int slot = first; slot <= last; slot++) {
                CatalogForm tried = form;
                tried.slot[slot].width = (uint8_t)width;
                tried.memory_slot = (int8_t)(kind == REGISTER ? NO_SLOT : slot);
                tried.broadcasts = kind == BROADCAST;
                bool unspelled = slot < form.overwrites_first ||
                                 (form.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY && slot == 2);
                Instruction instruction;
                if (!(unspelled && (kind != REGISTER || width != form.width)) &&
                    !(kind == REGISTER && width == 8) && !(kind == BROADCAST && width > 8) &&
                    fits_row(generator, &tried) && probe_encode(&tried, 0, &instruction))
                    add_form(generator, tried, &instruction);
            }
        }
    }
}

static CatalogArithmetic arithmetic_of(const Generator *generator) {
    return generator->family == &multiply_family     ? ARITHMETIC_MULTIPLY
           : generator->family == &arithmetic_family ? ARITHMETIC_SIGN
                                                     : ARITHMETIC_NONE;
}

static bool is_worth_probing(const Generator *generator) {
    const Definition *row = generator->row;
    if (generator->family == &multiply_family)
        return row->vex_mnemonic != ZYDIS_MNEMONIC_INVALID; // else it has no legacy form
    if (generator->family == &arithmetic_family)
        return row->meaning == definition_find(ZYDIS_MNEMONIC_PSIGNB)->meaning;
    // Masks that pack or that come from sign bits are no lane maps.
    return !(row->flags & (ROW_PACKED | ROW_SIGN_MASKED | ROW_UNSEARCHED));
}

static void try_mnemonic(Generator *generator, ZydisMnemonic mnemonic) {
    static const ZydisInstructionEncoding encodings[] = {
        ZYDIS_INSTRUCTION_ENCODING_LEGACY, ZYDIS_INSTRUCTION_ENCODING_VEX,
        ZYDIS_INSTRUCTION_ENCODING_XOP, ZYDIS_INSTRUCTION_ENCODING_EVEX};
    CatalogForm form = {.mnemonic = mnemonic, .arithmetic = arithmetic_of(generator)};
    for (size_t e = 0; e < LENGTH(encodings); e++) {
        form.encoding = encodings[e];
        for (form.width = 64; form.width >= 16; form.width /= 2)
            for (form.slot_count = 1; form.slot_count <= 3; form.slot_count++)
                for (unsigned shape = 0; shape < 6; shape++) {
                    form.immediates = shape / 2;
                    form.overwrites_first = shape % 2;
                    try_operands(generator, form);
                }
    }
}

int main(void) {
    // Where two instructions do the same, the search meets the earlier one first.
    const Family *const families[] = {
        &blend_family,  &logic_family, &shuffle_family,   &move_family,     &permute_family,
        &resize_family, &shift_family, &bit_field_family, &multiply_family, &arithmetic_family};
    Generator *generator = calloc(1, sizeof *generator);
    if (!generator || !(generator->terms = terms_new())) {
        free(generator);
        return EXIT_FAILURE;
    }
    for (size_t f = 0; f < LENGTH(families); f++) {
        generator->family = families[f];
        for (size_t r = 0; r < families[f]->count; r++) {
            generator->row = &families[f]->rows[r];
            if (!is_worth_probing(generator))
                continue;
            try_mnemonic(generator, generator->row->mnemonic);
            if (generator->row->vex_mnemonic != ZYDIS_MNEMONIC_INVALID)
                try_mnemonic(generator, generator->row->vex_mnemonic);
        }
    }
    tables_print(&generator->tables, stdout);
    terms_free(generator->terms);
    free(generator);
    return fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
