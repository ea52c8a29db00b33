// Which catalog forms the rules allow, and the ways to supply their operands.
#include "solver/search/moves/moves.h"

bool form_is_allowed(const CatalogForm *form, const SearchRules *rules, Geometry geometry) {
    if (!isa_includes(rules->isa, form->isa) || form->width > geometry.width)
        return false;
    for (unsigned i = 0; i < form->slot_count; i++)
        if (form->slot[i].width > geometry.width)
            return false;
    // With AVX, legacy encodings stay only for SSE4a, which has no other.
    if (rules->isa & ISA_AVX && form->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY &&
        form->isa != ISA_SSE4A)
        return false;
    if (form->prelude == ZYDIS_MNEMONIC_PSRAD && rules->isa & ISA_AVX)
        return false;
    if (rules->no_constants && (form->control == CONTROL_CONSTANT ||
                                form->control == CONTROL_WRITE_MASK || prelude_has_constant(form)))
        return false;
    // Shuffling a broadcast by an immediate gives thousands of maps that are seldom of use.
    if (form->broadcasts && form->variant_count > 16)
        return false;
    if (form->memory_slot != NO_SLOT &&
        (!rules->memory_inputs || form->slot[form->memory_slot].width > geometry.input_bytes))
        return false;
    return !rules_exclude(rules, form->mnemonic) && !rules_exclude(rules, form->prelude);
}

bool form_wirings(const CatalogForm *form, const SearchRules *rules, Geometry geometry,
                  bool (*visit)(void *context, const Wiring *wiring), void *context) {
    Wiring wiring = {form, {0, 0}, 0, 0};
    if (form->memory_slot == NO_SLOT) {
        Wiring pair = {form, {0, 1}, 0, 0};
        return visit(context, &wiring) && (form->operand_count < 2 || visit(context, &pair));
    }
    const CatalogSlot *slot = &form->slot[form->memory_slot];
    wiring.operand[slot->operand] = FROM_MEMORY;
    FOR_EACH_BIT(input, rules->memory_inputs) {
        for (unsigned offset = 0; offset < geometry.input_bytes; offset += slot->width) {
            wiring.memory_input = (uint8_t)input;
            wiring.memory_offset = (uint8_t)offset;
            if (offset % geometry.grain == 0 && !visit(context, &wiring))
                return false;
        }
    }
    return true;
}

unsigned wiring_operand_count(const Wiring *wiring) {
    unsigned count = 0;
    for (unsigned i = 0; wiring->form && i < wiring->form->operand_count; i++)
        if (wiring->operand[i] != FROM_MEMORY)
            count = MAXIMUM(count, wiring->operand[i] + 1U);
    return count;
}

unsigned wiring_cost(const Wiring *wiring, bool free_constants) {
    const CatalogForm *form = wiring->form;
    if (!form)
        return !free_constants;
    if (prelude_has_constant(form))
        return 1 + wiring_operand_count(wiring) + !free_constants;
    if (form->prelude)
        return form->slot[0].prelude ? 1 + wiring_operand_count(wiring) : 2;
    if (form->control == CONTROL_WRITE_MASK)
        return free_constants ? 1 : 3;
    return form->control == CONTROL_CONSTANT && !free_constants ? 2 : 1;
}

Source wiring_source(const Wiring *wiring, uint8_t byte, unsigned input_bytes) {
    if (byte >= BYTE_ZERO)
        return byte == BYTE_ZERO ? SOURCE_ZERO : SOURCE_JUNK;
    unsigned operand = wiring->operand[byte / 64];
    if (operand != FROM_MEMORY)
        return (Source)(64 * operand + byte % 64);
    return (Source)(SOURCE_LITERAL + wiring->memory_input * input_bytes + wiring->memory_offset +
                    byte % 64);
}
