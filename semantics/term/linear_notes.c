// Keeps the bounds that were stated for a pool's variables.
#include "semantics/term/pool.h"

static void forget_forms(LinearNotes *notes) {
    term_map_clear(&notes->formed);
    notes->forms.count = notes->addends.count = 0;
}

void linear_notes_clear(LinearNotes *notes) {
    forget_forms(notes);
    term_map_clear(&notes->bounded);
    term_map_clear(&notes->fixed);
    notes->bounds.count = notes->low_bits.count = 0;
    notes->wanted = (WantedBits){0};
}

void linear_notes_free(LinearNotes *notes) {
    term_map_free(&notes->bounded);
    term_map_free(&notes->formed);
    term_map_free(&notes->fixed);
    free(notes->bounds.items);
    free(notes->low_bits.items);
    free(notes->forms.items);
    free(notes->addends.items);
    free(notes->pending.items);
}

static const BoundsNote *note_of(const LinearNotes *notes, Term term) {
    uint32_t number = term_map_get(&notes->bounded, term);
    return number ? &notes->bounds.items[number - 1] : NULL;
}

// Of two facts about one term, the ends are joined if that keeps to the steps. Dropping a fact only
// loses precision.
static void add_note(Terms *terms, Term term, BoundsNote note) {
    LinearNotes *notes = &terms->linear;
    const BoundsNote *old = note_of(notes, term);
    if (term_map_get(&notes->formed, term))
        forget_forms(notes);
    if (old && old->bounds.step == 1 && note.bounds.step == 1 &&
        old->bounds.low <= note.bounds.high && note.bounds.low <= old->bounds.high) {
        note.bounds.low = MAXIMUM(note.bounds.low, old->bounds.low);
        note.bounds.high = MINIMUM(note.bounds.high, old->bounds.high);
    }
    if (ARRAY_PUSH(&notes->bounds, note))
        term_map_set(&notes->bounded, term, (uint32_t)notes->bounds.count);
    else
        terms->failed = true;
    terms->failed |= notes->bounded.failed;
}

// The top piece has the value's upper bits. While those are fixed, the rest is bounded too.
static void bound_pieces(Terms *terms, Term whole, Interval range) {
    for (Term rest = whole; rest != NO_TERM;) {
        TermNode node = term_node(terms, rest);
        bool is_last = node.kind != TERM_CONCAT;
        Term piece = is_last ? rest : node.argument[0];
        unsigned width = term_width(terms, piece), below = node.width - width;
        Interval own = interval_shift(range, below);
        Integer excess;
        if (interval_fits(own, width, true, &excess))
            own = interval_add(own, interval_of(-excess));
        else
            own = interval_of_width(width, true);
        TermKind kind = term_node(terms, piece).kind;
        if (kind == TERM_VARIABLE || kind == TERM_APPLY)
            add_note(terms, piece,
                     (BoundsNote){{(int64_t)own.low, (int64_t)own.high, 1}, .whole = whole});
        if (!is_last)
            range = interval_fits(range, below, false, &excess)
                        ? interval_add(range, interval_of(-excess))
                        : interval_of_width(below, false);
        rest = is_last ? NO_TERM : node.argument[1];
    }
}

void term_bound_variable(Terms *terms, Term variable, int64_t low, int64_t high, uint64_t step) {
    variable = term_folded(terms, variable);
    TermNode node = term_node(terms, variable);
    Interval range = {low, high};
    if (low > high || !interval_within(range, interval_of_width(node.width, true)))
        return;
    add_note(terms, variable, (BoundsNote){{low, high, MAXIMUM(step, 1)}, .is_stated = true});
    if (node.kind == TERM_CONCAT)
        bound_pieces(terms, variable, range);
}

bool linear_notes_bounds(const LinearNotes *notes, Term term, TermBounds *bounds) {
    const BoundsNote *note = note_of(notes, term);
    if (note)
        *bounds = note->bounds;
    return note != NULL;
}

bool term_bounds(const Terms *terms, Term variable, TermBounds *bounds) {
    const BoundsNote *note = note_of(&terms->linear, term_folded(terms, variable));
    if (note && note->is_stated)
        *bounds = note->bounds;
    return note && note->is_stated;
}

Term term_bounded_whole(const Terms *terms, Term piece) {
    const BoundsNote *note = note_of(&terms->linear, term_folded(terms, piece));
    return note ? note->whole : NO_TERM;
}

void term_fix_low_bits(Terms *terms, Term variable, unsigned count, uint64_t bits) {
    LinearNotes *notes = &terms->linear;
    if (term_map_get(&notes->formed, variable))
        forget_forms(notes);
    terms->failed |= !ARRAY_PUSH(&notes->low_bits, (LowBitsNote){count, bits});
    term_map_set(&notes->fixed, variable, (uint32_t)notes->low_bits.count);
    terms->failed |= notes->fixed.failed;
}

WantedBits term_wanted_bits(const Terms *terms) {
    return terms->linear.wanted;
}

bool linear_notes_low_bits(LinearNotes *notes, const Linear *form, unsigned count, bool is_rounded,
                           uint64_t *bits) {
    WantedBits wanted = {0};
    bool has_address = false;
    *bits = (uint64_t)form->constant;
    for (unsigned i = 0; i < form->count; i++) {
        uint64_t coefficient = (uint64_t)form->addend[i].coefficient;
        unsigned zeros = (unsigned)__builtin_ctzll(coefficient);
        if (zeros >= count)
            continue;
        uint32_t number = term_map_get(&notes->fixed, form->addend[i].atom);
        if (!number)
            return false;
        LowBitsNote note = notes->low_bits.items[number - 1];
        if (note.count + zeros < count)
            wanted = (WantedBits){form->addend[i].atom, count - zeros, is_rounded};
        *bits += coefficient * note.bits;
        has_address = true;
    }
    if (wanted.variable && wanted.count <= LINEAR_MAX_FIXED_BITS &&
        is_rounded >= notes->wanted.is_rounded)
        notes->wanted = wanted;
    *bits &= low_bits(count);
    return has_address && !wanted.variable;
}
