// Follows computed addresses into the image: distances between sections, and jump tables.
#include "solver/symbolic/image/address.h"

enum { SUM_MAX_PARTS = 32, CHOICE_MAX_DEPTH = 8 };

// A sum in which what is added and subtracted has cancelled. Its parts are as wide as an address.
typedef struct {
    Term part[SUM_MAX_PARTS];
    uint64_t factor[SUM_MAX_PARTS], constant;
    unsigned count, steps;
} CancelledSum;

// In 32-bit code, the low half of a wide sum is the sum of low halves.
static Term narrowed(Terms *terms, Term term) {
    if (terms_address_bits(terms) == 64)
        return term;
    TermNode node = term_node(terms, term);
    bool is_low_half = node.kind == TERM_EXTRACT && node.value == 0 && node.width == 32;
    return term_folded(terms, address_low(terms, is_low_half ? node.argument[0] : term));
}

static bool add_part(const SymbolicRun *run, CancelledSum *sum, Term term, uint64_t factor) {
    if (++sum->steps > 2 * SUM_MAX_PARTS)
        return false;
    for (size_t i = 0; i < run->image_facts.fields.count; i++)
        if (run->image_facts.fields.items[i].extended == term)
            return add_part(run, sum, run->image_facts.fields.items[i].value, factor);
    term = narrowed(run->terms, term);
    TermNode node = term_node(run->terms, term);
    if (node.kind == TERM_CONSTANT) {
        sum->constant += factor * node.value;
        return true;
    }
    if (node.kind == TERM_ADD || node.kind == TERM_SUB)
        return add_part(run, sum, node.argument[0], factor) &&
               add_part(run, sum, node.argument[1], node.kind == TERM_ADD ? factor : -factor);
    unsigned i = 0;
    while (i < sum->count && sum->part[i] != term)
        i++;
    if (i == SUM_MAX_PARTS)
        return false;
    sum->count += i == sum->count;
    sum->part[i] = term;
    sum->factor[i] += factor;
    return true;
}

static Term total(Terms *terms, const CancelledSum *sum) {
    Term result = term_constant(terms, terms_address_bits(terms), sum->constant);
    for (unsigned i = 0; i < sum->count; i++)
        result = term_add(terms, result,
                          term_mul(terms, sum->part[i], term_like(terms, result, sum->factor[i])));
    return term_zero_extend(terms, result, 64);
}

Term image_address_settle(SymbolicRun *run, Term address) {
    Terms *terms = run->terms;
    if (!run->image_facts.has_distances && run->image_facts.fields.count == 0)
        return address;
    CancelledSum sum = {0};
    if (!add_part(run, &sum, term_folded(terms, address), 1))
        return address;
    bool is_in_image = false;
    for (unsigned i = 0; i < sum.count; i++) {
        Role role = role_of(terms, sum.part[i], NULL);
        is_in_image |= role == ROLE_SECTION || role == ROLE_OBJECT;
    }
    return is_in_image ? total(terms, &sum) : address;
}

static Callee callee_there(SymbolicRun *run, Term address) {
    const Image *image = run->given.image;
    Location location = location_of(run->terms, image_address_settle(run, address));
    uint32_t number;
    if (location.index == NO_TERM && location.base == NO_TERM && image->fixed_addresses)
        return callee_at(image, location.offset);
    if (location.index != NO_TERM || role_of(run->terms, location.base, &number) != ROLE_SECTION)
        return (Callee){0};
    const Section *section = &image->sections.items[number];
    const Section *reached = image_section_at(image, section->address + location.offset);
    bool moves_along = image->fixed_distances && section->kind != SECTION_EXTERNAL && reached &&
                       reached->kind != SECTION_EXTERNAL;
    return reached == section || moves_along ? callee_at(image, section->address + location.offset)
                                             : (Callee){0};
}

static void add_target(SymbolicRun *run, JumpTargets *targets, Term condition, Callee callee) {
    for (size_t i = 0; i < targets->count; i++) {
        JumpTarget *known = &targets->items[i];
        if (known->callee.address == callee.address && known->callee.import == callee.import &&
            known->callee.unmodelled == callee.unmodelled) {
            known->condition = term_or(run->terms, known->condition, condition);
            return;
        }
    }
    run->out_of_memory |= !ARRAY_PUSH(targets, (JumpTarget){condition, callee});
}

// `rest` is what was added to the entry.
static void add_table(SymbolicRun *run, TableRead table, Term rest, Term condition,
                      JumpTargets *targets) {
    Terms *terms = run->terms;
    const Section *section = &run->given.image->sections.items[table.section];
    for (unsigned i = 0; i < table.values.count; i++) {
        Term selector = table.values.selector, entry;
        Term chosen =
            term_and(terms, condition, term_eq(terms, selector, term_like(terms, selector, i)));
        uint64_t offset = (uint64_t)table.origin + index_value(&table.values, i);
        Error ignored;
        bool is_known = image_memory_entry(run, section, offset, table.size, &entry, &ignored);
        if (!term_is(terms, chosen, 0))
            add_target(run, targets, chosen,
                       is_known ? callee_there(run, term_add(terms, rest, entry)) : (Callee){0});
    }
}

static bool add_if_from_table(SymbolicRun *run, Term address, Term condition,
                              JumpTargets *targets) {
    Terms *terms = run->terms;
    CancelledSum sum = {0};
    if (!add_part(run, &sum, address, 1))
        return false;
    for (size_t i = run->image_facts.tables.count; i-- > 0;) {
        TableRead table = run->image_facts.tables.items[i];
        for (unsigned j = 0; j < sum.count; j++) {
            if (sum.part[j] == narrowed(terms, table.entry) && sum.factor[j] == 1) {
                sum.factor[j] = 0;
                add_table(run, table, total(terms, &sum), condition, targets);
                return true;
            }
        }
    }
    return false;
}

static void add_choices(SymbolicRun *run, Term address, Term condition, unsigned depth,
                        JumpTargets *targets) {
    Terms *terms = run->terms;
    TermNode node = term_node(terms, address);
    if (add_if_from_table(run, address, condition, targets))
        return;
    if (node.kind != TERM_ITE || depth == CHOICE_MAX_DEPTH) {
        add_target(run, targets, condition, callee_there(run, address));
        return;
    }
    add_choices(run, node.argument[1], term_and(terms, condition, node.argument[0]), depth + 1,
                targets);
    add_choices(run, node.argument[2],
                term_and(terms, condition, term_not(terms, node.argument[0])), depth + 1, targets);
}

bool image_address_targets(SymbolicRun *run, Term address, JumpTargets *targets, Error *error) {
    add_choices(run, term_folded(run->terms, address), term_constant(run->terms, 1, 1), 0, targets);
    return !run->out_of_memory || FAIL_OUT_OF_MEMORY(error);
}
