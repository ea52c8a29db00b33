// Makes one constant do several jobs. Most instructions read only some bits of theirs, so the rest
// can steer an instruction of another kind, or become a write mask.
#include "solver/search/speller.h"

#define M(name) ZYDIS_MNEMONIC_##name

// False, with `pattern` unchanged, on a conflict. Bits that neither cares for keep a usual value.
static bool merge_pattern(Pattern *pattern, const Pattern *other) {
    for (unsigned i = 0; i < 64; i++)
        if (!pattern_allows(pattern, i, other->bytes[i], other->care[i]))
            return false;
    for (unsigned i = 0; i < 64; i++) {
        uint8_t taken = other->care[i] | (pattern->care[i] || pattern->bytes[i] ? 0 : 0xFF);
        pattern->bytes[i] = (pattern->bytes[i] & ~taken) | (other->bytes[i] & taken);
        pattern->care[i] |= other->care[i];
    }
    return true;
}

static void use_constant(Speller *speller, unsigned constant, unsigned width) {
    speller->constant_width[constant] = MAXIMUM(speller->constant_width[constant], width);
    speller->constant_uses[constant]++;
}

static bool join_constant(Speller *speller, Spelled *spelled) {
    for (spelled->constant = 0; spelled->constant < speller->constant_count; spelled->constant++)
        if (merge_pattern(&speller->constants[spelled->constant], &spelled->control))
            return true;
    return false;
}

static void assign_constant(Speller *speller, unsigned index) {
    Spelled *spelled = &speller->node[index];
    bool may_change =
        spelled->selects && !spelled->masked && !speller->plan->set->rules.free_constants;
    if (!join_constant(speller, spelled) &&
        !(may_change && respell_on_constants(speller, index, spelled) &&
          join_constant(speller, spelled)))
        speller->constants[speller->constant_count++] = spelled->control;
    use_constant(speller, spelled->constant, spelled->wiring.form->width);
}

static bool is_available(const Speller *speller, ZydisMnemonic mnemonic, Isa needed) {
    const SearchRules *rules = &speller->plan->set->rules;
    return isa_includes(rules->isa, needed) && !rules_exclude(rules, mnemonic);
}

static bool make_by_kxnor(const Speller *speller, Spelled *spelled) {
    static const struct {
        ZydisMnemonic mnemonic;
        Isa isa;
        unsigned ones;
    } makers[] = {
        {M(KXNORW), ISA_AVX512F, 16}, {M(KXNORB), ISA_AVX512DQ, 8}, {M(KXNORD), ISA_AVX512BW, 32}};
    for (size_t i = 0; i < LENGTH(makers); i++) {
        uint64_t bits = low_bits(makers[i].ones);
        if (is_available(speller, makers[i].mnemonic, makers[i].isa) &&
            !(spelled->write_mask & ~bits) && !(spelled->masked_off & bits)) {
            spelled->mask_maker = makers[i].mnemonic;
            spelled->write_mask = bits;
            return true;
        }
    }
    return false;
}

// vpmov*2m reads the sign of each element.
static Pattern sign_pattern(const Spelled *spelled, unsigned size) {
    Pattern pattern = {0};
    FOR_EACH_BIT(element, spelled->write_mask | spelled->masked_off) {
        unsigned top = (element + 1) * size - 1;
        pattern.care[top] = 0x80;
        pattern.bytes[top] = spelled->write_mask >> element & 1 ? 0x80 : 0;
    }
    return pattern;
}

// vptestm tells zero from the rest, so a set bit takes any bit that is, or may become, one.
static Pattern nonzero_pattern(const Spelled *spelled, unsigned size, const Pattern *constant) {
    Pattern pattern = {0};
    FOR_EACH_BIT(element, spelled->write_mask) {
        unsigned byte = element * size, last = byte + size - 1;
        while (byte < last && constant->care[byte] == 0xFF && !constant->bytes[byte])
            byte++;
        uint8_t ones = constant->bytes[byte] & constant->care[byte];
        uint8_t usable = ones ? ones : (uint8_t)~constant->care[byte];
        pattern.care[byte] = pattern.bytes[byte] = usable ? usable & -usable : 1;
    }
    FOR_EACH_BIT(element, spelled->masked_off) {
        for (unsigned i = 0; i < size; i++)
            pattern.care[element * size + i] = 0xFF;
    }
    return pattern;
}

static bool make_from_constant(Speller *speller, Spelled *spelled, unsigned constant) {
    static const ZydisMnemonic by_sign[] = {M(VPMOVB2M), M(VPMOVW2M), M(VPMOVD2M), M(VPMOVQ2M)};
    static const ZydisMnemonic by_test[] = {M(VPTESTMB), M(VPTESTMW), M(VPTESTMD), M(VPTESTMQ)};
    const CatalogForm *form = spelled->wiring.form;
    unsigned size = form->mask_element, kind = (unsigned)__builtin_ctz(size);
    Isa narrow = form->width < 64 ? ISA_AVX512VL : 0;
    Pattern *pattern = &speller->constants[constant];
    Pattern signs = sign_pattern(spelled, size), nonzeros = nonzero_pattern(spelled, size, pattern);
    if (is_available(speller, by_sign[kind], narrow | (size < 4 ? ISA_AVX512BW : ISA_AVX512DQ)) &&
        merge_pattern(pattern, &signs))
        spelled->mask_maker = by_sign[kind];
    else if (is_available(speller, by_test[kind],
                          narrow | (size < 4 ? ISA_AVX512BW : ISA_AVX512F)) &&
             merge_pattern(pattern, &nonzeros))
        spelled->mask_maker = by_test[kind];
    else
        return false;
    spelled->mask_constant = constant;
    use_constant(speller, constant, form->width);
    return true;
}

// One instruction in place of two. A hoisted mask costs nothing, and is best kept plain.
static void choose_mask_maker(Speller *speller, Spelled *spelled) {
    spelled->mask_constant = NO_MASK_CONSTANT;
    if (speller->plan->set->rules.free_constants || make_by_kxnor(speller, spelled))
        return;
    for (unsigned i = 0; i < speller->constant_count; i++)
        if (make_from_constant(speller, spelled, i))
            return;
}

void share_constants(Speller *speller) {
    // Selects come last, as they have many spellings.
    for (unsigned selects = 0; selects < 2; selects++)
        for (unsigned i = FIRST_NODE; i < speller->plan->count; i++) {
            const Spelled *spelled = &speller->node[i];
            if (spelled->selects == selects && !spelled->absorbed &&
                spelled->wiring.form->control == CONTROL_CONSTANT)
                assign_constant(speller, i);
        }
    for (unsigned i = FIRST_NODE; i < speller->plan->count; i++)
        if (speller->node[i].masked)
            choose_mask_maker(speller, &speller->node[i]);
}
