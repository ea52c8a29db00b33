// Keeps the bounds that were stated for a pool's variables.
#include "semantics/term/pool.h"

static void forget_forms(LinearNotes *notes) {
    term_map_clear(&notes->formed);
    notes->forms.count = notes->addends.count = 0;
}

void linear_notes_clear(LinearNotes *notes) {
    forget_forms(notes);
    term_map_clear(&notes->bounded);
    notes->bounds.count = 0;
}

void linear_notes_free(LinearNotes *notes) {
    term_map_free(&notes->bounded);
    term_map_free(&notes->formed);
    free(notes->bounds.items);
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
    forget_forms(&terms->linear);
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
