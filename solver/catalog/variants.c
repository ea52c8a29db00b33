// Probes a form with each value of its control, and keeps one value for each map.
#include "solver/catalog/variants.h"

#include "solver/catalog/probe.h"
#include "support/bits.h"
#include "support/random.h"

#include <string.h>

// What psign keeps a lane under: a bit that no permute reads, but for the byte permutes of VBMI.
enum { POSITIVE_ELEMENT = 0x40 };

typedef struct {
    Variants *variants;
    Terms *terms;
    const CatalogForm *form;
} Collector;

static bool probe_value(const Collector *collector, uint64_t value, ByteMap map) {
    const CatalogForm *form = collector->form;
    Setting setting = {.immediates =
                           form->control == CONTROL_IMMEDIATE ? (unsigned)value : form->setting};
    for (unsigned i = 0; i < 64; i++)
        setting.element[i] = value;
    return probe_map(collector->terms, form, &setting, map);
}

// With `whole`, a map must also leave no junk in the destination.
static void try_variant(const Collector *collector, int value, bool whole) {
    const CatalogForm *form = collector->form;
    Variants *variants = collector->variants;
    ByteMap map;
    if (variants->count == 256 || !probe_value(collector, (uint64_t)(int64_t)value, map) ||
        (whole && memchr(map, BYTE_JUNK, form->width)))
        return;
    bool moves = false;
    for (unsigned i = 0; i < form->width; i++)
        moves |= map[i] < BYTE_ZERO;
    for (unsigned v = 0; v < variants->count; v++)
        if (memcmp(variants->map[v], map, 64) == 0)
            return;
    if (moves || (whole && form->control != CONTROL_IMMEDIATE)) {
        memcpy(variants->map[variants->count], map, 64);
        variants->care[variants->count] = 0;
        variants->value[variants->count++] = value;
    }
}

static void try_controls(const Collector *collector, unsigned step) {
    const CatalogForm *form = collector->form;
    try_variant(collector, 0, true);
    if (form->arithmetic == ARITHMETIC_MULTIPLY) {
        for (unsigned byte = 0; byte < MINIMUM(form->element, 4); byte++)
            try_variant(collector, 1 << 8 * byte, false);
    } else if (form->arithmetic == ARITHMETIC_SIGN) {
        try_variant(collector, POSITIVE_ELEMENT, true);
    } else if (form->control != CONTROL_CONSTANT) {
        try_variant(collector, 1, true);
    } else {
        // Selects get 0 and all ones, so that different ones can share a constant.
        try_variant(collector, ALL_ONES_ELEMENT, true);
        for (unsigned value = step; value < 256; value += step)
            try_variant(collector, (int)value, true);
    }
}

static void try_immediates(const Collector *collector, unsigned step) {
    const CatalogForm *form = collector->form;
    if (form->immediates == 2) {
        for (int i = 0; i < 64; i++)
            try_variant(collector, i % 8 * 8 | i / 8 * 8 << 8, false);
    } else if (form->prelude && form->immediates) {
        for (int i = 0; i < 256; i++)
            try_variant(collector, i % 16 | i / 16 << 8, true);
    } else if (prelude_has_constant(form)) {
        for (int i = 0; i < 256; i++)
            try_variant(collector, i << 8, true);
    } else if (form->prelude) {
        try_variant(collector, 16 << 8, true);
    } else {
        for (unsigned value = 0; value < (form->immediates ? 256U : 1U); value += step)
            try_variant(collector, (int)value, true);
    }
}

static bool uses_operand(const Variants *variants, unsigned operand) {
    for (unsigned v = 0; v < variants->count; v++)
        for (unsigned i = 0; i < 64; i++)
            if (variants->map[v][i] / 64 == operand)
                return true;
    return false;
}

// Whether each control element governs its own result element and nothing else.
static bool elements_are_independent(const Collector *collector) {
    const CatalogForm *form = collector->form;
    const Variants *variants = collector->variants;
    Random random = {1};
    for (unsigned round = 0; round < 16; round++) {
        Setting setting = {.immediates = form->setting};
        unsigned chosen[64];
        for (unsigned i = 0; i < 64; i++) {
            chosen[i] = (unsigned)random_below(&random, variants->count);
            setting.element[i] = (uint64_t)(int64_t)variants->value[chosen[i]];
        }
        ByteMap map;
        if (!probe_map(collector->terms, form, &setting, map))
            return false;
        for (unsigned i = 0; i < 64; i++)
            if (map[i] != variants->map[chosen[i / form->element]][i])
                return false;
    }
    return true;
}

static bool ignores(const Collector *collector, unsigned variant, uint64_t flipped) {
    const Variants *variants = collector->variants;
    ByteMap map;
    return probe_value(collector, (uint64_t)(int64_t)variants->value[variant] ^ flipped, map) &&
           memcmp(map, variants->map[variant], sizeof map) == 0;
}

// The bits that can each be flipped, provided that runs of them can be too.
static uint64_t ignored_bits(const Collector *collector, unsigned variant) {
    uint64_t ignored = 0;
    for (unsigned bit = 0; bit < 8U * collector->form->element; bit++) {
        if (!ignores(collector, variant, (uint64_t)1 << bit))
            continue;
        ignored |= (uint64_t)1 << bit;
        if (!ignores(collector, variant, ignored))
            return 0;
    }
    return ignored;
}

// Indices all ignore the same bits, so the last variant's are tried first.
static void find_cared_bits(const Collector *collector) {
    Variants *variants = collector->variants;
    uint64_t ignored = 0;
    for (unsigned v = 0; v < variants->count; v++) {
        bool is_alike = v > 0 && variants->map[v][0] < BYTE_ZERO &&
                        variants->map[v - 1][0] < BYTE_ZERO && ignores(collector, v, ignored);
        ignored = is_alike ? ignored : ignored_bits(collector, v);
        variants->care[v] = low_bits(8U * collector->form->element) & ~ignored;
    }
}

bool variants_collect(Variants *variants, Terms *terms, const CatalogForm *form, unsigned step) {
    Collector collector = {variants, terms, form};
    variants->count = 0;
    (form->control == CONTROL_IMMEDIATE ? try_immediates : try_controls)(&collector, step);
    for (unsigned operand = 0; operand < form->operand_count; operand++)
        if (!uses_operand(variants, operand))
            return false;
    if (form->control == CONTROL_IMMEDIATE)
        return true;
    if (variants->count < 2 || !elements_are_independent(&collector))
        return false;
    if (form->control == CONTROL_CONSTANT)
        find_cared_bits(&collector);
    return true;
}
