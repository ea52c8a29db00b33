// Splits what is left of a difference into parts that share no variable, and has each judged.
//
// A variable may take any value in its range, the true one among them. So if each part is constant
// and the constants cancel, the difference is zero; if not, nothing follows.
#include "semantics/normal/residue.h"

#include "semantics/normal/spelling.h"
#include "semantics/term/rewrite.h"

// An atom below the difference, and the first summand of the difference that reaches it.
typedef struct {
    SpelledAtom spelled;
    uint32_t part;
} ReachedAtom;

typedef struct {
    Sums *sums;
    CutLevel level;
    TermMap in_a, in_b, reached; // by atom; the last gives 1 + a part
    ARRAY(Atom) pending;
    ARRAY(ReachedAtom) atoms;
    ARRAY(uint32_t) joined; // for each summand, an earlier one of the same part, or itself
    bool any_cut, failed;
} Residue;

static void push_atoms(Residue *residue, Sum sum) {
    for (size_t i = 0; i < sum_count(residue->sums, sum); i++)
        residue->failed |=
            !ARRAY_PUSH(&residue->pending, (Atom)sum_summand(residue->sums, sum, i).atom);
}

static void push_arguments(Residue *residue, Atom atom) {
    for (size_t i = 0; i < atom_node(residue->sums, atom).count; i++)
        push_atoms(residue, atom_argument(residue->sums, atom, i));
}

static void mark_atoms(Residue *residue, Sum sum, TermMap *marks) {
    push_atoms(residue, sum);
    while (residue->pending.count > 0 && !marks->failed) {
        Atom atom = residue->pending.items[--residue->pending.count];
        if (!term_map_get(marks, atom))
            push_arguments(residue, atom);
        term_map_set(marks, atom, 1);
    }
    residue->failed |= marks->failed;
}

static bool is_variable(Residue *residue, Atom atom) {
    AtomKind kind = atom_node(residue->sums, atom).kind;
    if (kind <= ATOM_FUNCTION)
        return true;
    bool is_cut = term_map_get(&residue->in_a, atom) && term_map_get(&residue->in_b, atom) &&
                  (residue->level == CUT_SHARED ||
                   (residue->level == CUT_SHARED_PRODUCTS && kind == ATOM_PRODUCT));
    residue->any_cut |= is_cut;
    return is_cut;
}

static uint32_t part_of(Residue *residue, uint32_t summand) {
    uint32_t *joined = residue->joined.items;
    for (; joined[summand] != summand; summand = joined[summand])
        joined[summand] = joined[joined[summand]];
    return summand;
}

static void reach_from(Residue *residue, uint32_t summand, Atom top) {
    residue->failed |=
        !ARRAY_PUSH(&residue->joined, summand) || !ARRAY_PUSH(&residue->pending, top);
    while (residue->pending.count > 0 && !residue->failed) {
        Atom atom = residue->pending.items[--residue->pending.count];
        uint32_t reached = term_map_get(&residue->reached, atom);
        if (reached) {
            uint32_t a = part_of(residue, reached - 1), b = part_of(residue, summand);
            residue->joined.items[MAXIMUM(a, b)] = MINIMUM(a, b);
            continue;
        }
        ReachedAtom found = {{atom, is_variable(residue, atom)}, summand};
        term_map_set(&residue->reached, atom, summand + 1);
        residue->failed |= residue->reached.failed || !ARRAY_PUSH(&residue->atoms, found);
        if (!found.spelled.is_variable)
            push_arguments(residue, atom);
    }
}

static int by_part_and_atom(const void *a, const void *b) {
    const ReachedAtom *left = a, *right = b;
    if (left->part != right->part)
        return left->part < right->part ? -1 : 1;
    return (left->spelled.atom > right->spelled.atom) - (left->spelled.atom < right->spelled.atom);
}

static Term zero_for_variable(void *terms, Term original, Term rewritten) {
    (void)rewritten;
    return term_like(terms, original, 0);
}

// Has the part judged to be the constant that it is with all variables least, and adds that.
static bool judge_part(Residue *residue, Sum part, unsigned width, const SpelledAtom *atoms,
                       size_t count, const ResidueCourt *court, const uint64_t *needed,
                       uint64_t *total) {
    Terms *terms = court->scratch;
    terms_clear(terms);
    SpelledSum spelled;
    if (part == NO_SUM || !sum_spell(residue->sums, part, width, atoms, count, terms, &spelled))
        return false;
    TermMap done = {0};
    Term constant = term_rewrite(terms, spelled.value, &done, zero_for_variable, terms);
    term_map_free(&done);
    uint64_t value;
    if (!term_value(terms, constant, &value) || terms_failed(terms))
        return false;
    *total += value;
    return !(needed && (*total - *needed) & low_bits(width)) &&
           court->judge(court->context, spelled.value, constant, spelled.in_range);
}

static bool judge_parts(Residue *residue, Sum difference, unsigned width,
                        const ResidueCourt *court) {
    Sums *sums = residue->sums;
    size_t count = residue->atoms.count, summands = sum_count(sums, difference);
    ReachedAtom *reached = residue->atoms.items;
    for (size_t i = 0; i < count; i++)
        reached[i].part = part_of(residue, reached[i].part);
    if (reached)
        qsort(reached, count, sizeof *reached, by_part_and_atom);
    SpelledAtom *atoms = calloc(count, sizeof *atoms);
    Summand *own = calloc(summands, sizeof *own);
    TermMap position = {0};
    for (uint32_t i = 0; i < summands; i++)
        term_map_set(&position, (Atom)sum_summand(sums, difference, i).atom, i + 1);
    uint64_t total = 0, needed = -(uint64_t)sum_offset(sums, difference);
    bool holds = sums_allocated(sums, atoms && own && !position.failed);
    for (size_t first = 0, end = 0; holds && first < count; first = end) {
        size_t taken = 0;
        for (; end < count && reached[end].part == reached[first].part; end++) {
            atoms[end] = reached[end].spelled;
            uint32_t i = term_map_get(&position, atoms[end].atom);
            if (i)
                own[taken++] = sum_summand(sums, difference, i - 1);
        }
        holds = judge_part(residue, sum_of_summands(sums, own, taken), width, atoms + first,
                           end - first, court, end == count ? &needed : NULL, &total);
        Error cause;
        sums_allocated(sums, terms_complete(court->scratch, &cause) || cause.kind != ERROR_SYSTEM);
    }
    term_map_free(&position);
    free(atoms);
    free(own);
    return holds;
}

bool residue_is_empty(Sums *sums, Sum a, Sum b, unsigned width) {
    return sum_is(sums, sum_reduced(sums, sum_subtract(sums, a, b), width), 0);
}

ResidueOutcome residue_decide(Sums *sums, Sum a, Sum b, unsigned width, CutLevel level,
                              const ResidueCourt *court) {
    Sum difference = sum_reduced(sums, sum_subtract(sums, a, b), width);
    if (sum_count(sums, difference) == 0)
        return sum_is(sums, difference, 0) ? RESIDUE_VANISHES : RESIDUE_OPEN_UNCUT;
    Residue residue = {.sums = sums, .level = level};
    mark_atoms(&residue, sum_flat(sums, a), &residue.in_a);
    mark_atoms(&residue, sum_flat(sums, b), &residue.in_b);
    for (uint32_t i = 0; i < sum_count(sums, difference) && !residue.failed; i++)
        reach_from(&residue, i, (Atom)sum_summand(sums, difference, i).atom);
    bool vanishes =
        sums_allocated(sums, !residue.failed) && judge_parts(&residue, difference, width, court);
    term_map_free(&residue.in_a);
    term_map_free(&residue.in_b);
    term_map_free(&residue.reached);
    free(residue.pending.items);
    free(residue.atoms.items);
    free(residue.joined.items);
    return vanishes ? RESIDUE_VANISHES : residue.any_cut ? RESIDUE_OPEN : RESIDUE_OPEN_UNCUT;
}
