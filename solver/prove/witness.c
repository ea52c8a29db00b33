// Guesses values for the source's choices under which the code is right.
//
// Any guess is sound, as the proof follows. Demands that share choices form a group, and each group
// is tried on a few random inputs: first with the choices read off the code's own terms, as for a
// frozen lane, then with constants from Z3, as for an undef shuffle index.
#include "solver/prove/witness.h"

#include "semantics/term/rewrite.h"
#include "support/random.h"

// Samples come in complementary pairs, so that every mask bit is seen both set and clear.
enum { SAMPLES = 6, REFINEMENTS = 12, UNIFY_STEPS = 256 };

typedef struct {
    Term value;     // zero outside `bound`
    uint64_t bound; // the bits that have been read off the code
    size_t parent;  // in the union-find forest of groups
} OpenChoice;

typedef struct {
    Terms *terms;
    Solver *solver;
    Budget *budget;
    const Term *variables;
    OpenChoice *choices;
    size_t count;
    TermMap owner; // for a term that has choices in it, one more than the number of one of them
    TermMap done;
    bool failed;
    unsigned sample, steps_left;
} Guess;

static size_t group_of(Guess *guess, size_t choice) {
    while (guess->choices[choice].parent != choice)
        choice = guess->choices[choice].parent =
            guess->choices[guess->choices[choice].parent].parent;
    return choice;
}

static bool has_choice(const Guess *guess, Term term) {
    return term_map_get(&guess->owner, term) != 0;
}

// Takes and gives owners, where 0 is none.
static uint32_t unite(Guess *guess, uint32_t a, uint32_t b) {
    if (a && b)
        guess->choices[group_of(guess, a - 1)].parent = group_of(guess, b - 1);
    return a ? a : b;
}

static void note_owner(void *context, Term term, TermNode node) {
    Guess *guess = context;
    uint32_t owner = term_map_get(&guess->owner, term);
    for (unsigned i = 0; i < 3; i++)
        owner = unite(guess, owner, term_map_get(&guess->owner, node.argument[i]));
    if (owner)
        term_map_set(&guess->owner, term, owner);
}

static uint32_t owner_of_demand(Guess *guess, Demand demand) {
    const Term parts[] = {demand.wanted, demand.care};
    uint32_t owner = 0;
    for (size_t i = 0; i < LENGTH(parts); i++) {
        Term folded = term_folded(guess->terms, parts[i]);
        term_visit(guess->terms, folded, &guess->done, note_owner, guess);
        owner = unite(guess, owner, term_map_get(&guess->owner, folded));
    }
    return owner;
}

static void bind(Guess *guess, Term variable, unsigned low, Term target) {
    Terms *terms = guess->terms;
    OpenChoice *choice = &guess->choices[term_map_get(&guess->owner, variable) - 1];
    uint64_t bits = low_bits(term_width(terms, target)) << low & ~choice->bound;
    Term placed = term_shl(terms, term_zero_extend(terms, target, term_width(terms, variable)),
                           term_like(terms, variable, low));
    choice->value =
        term_or(terms, choice->value, term_and(terms, placed, term_like(terms, variable, bits)));
    choice->bound |= bits;
}

// Whether the nodes are the same operation, and agree on each argument that has no choice.
static bool lines_up(const Guess *guess, TermNode wanted, TermNode actual) {
    if (wanted.kind != actual.kind || wanted.value != actual.value || wanted.width != actual.width)
        return false;
    for (unsigned i = 0; i < 3; i++) {
        Term a = wanted.argument[i], b = actual.argument[i];
        if (a != b && (!has_choice(guess, a) || b == NO_TERM ||
                       term_width(guess->terms, a) != term_width(guess->terms, b)))
            return false;
    }
    return true;
}

// Binds choices so that the bits of `wanted` from `low` up may equal `target`.
// NOLINTNEXTLINE(misc-no-recursion): bounded by steps_left
static void unify(Guess *guess, Term wanted, unsigned low, Term target) {
    Terms *terms = guess->terms;
    if (!has_choice(guess, wanted) || guess->steps_left == 0)
        return;
    guess->steps_left--;
    target = term_folded(terms, target);
    TermNode node = term_node(terms, wanted), other = term_node(terms, target);
    const Term *argument = node.argument;
    unsigned width = other.width;
    if (node.kind == TERM_VARIABLE) {
        bind(guess, wanted, low, target);
        return;
    }
    for (unsigned turn = 0; turn < 2; turn++) {
        if (lines_up(guess, node, other)) {
            for (unsigned i = 0; i < 3; i++)
                unify(guess, argument[i], 0, other.argument[i]);
            return;
        }
        unsigned first = other.kind == TERM_ITE;
        Term swapped = other.argument[first];
        other.argument[first] = other.argument[first + 1];
        other.argument[first + 1] = swapped;
    }
    if (node.kind == TERM_EXTRACT) {
        unify(guess, argument[0], low + node.value, target);
    } else if (node.kind == TERM_CONCAT) {
        unsigned border = term_width(terms, argument[1]);
        unsigned below = low < border ? MINIMUM(width, border - low) : 0;
        if (below > 0)
            unify(guess, argument[1], low, term_extract(terms, target, 0, below));
        if (below < width)
            unify(guess, argument[0], low + below - border,
                  term_extract(terms, target, below, width - below));
    } else if (node.kind == TERM_NOT) {
        unify(guess, argument[0], low, term_not(terms, target));
    } else if (node.kind == TERM_XOR) {
        unsigned side = has_choice(guess, argument[1]);
        if (!has_choice(guess, argument[!side]))
            unify(guess, argument[side], low,
                  term_xor(terms, target, term_extract(terms, argument[!side], low, width)));
    } else if (node.kind == TERM_AND || node.kind == TERM_OR || node.kind == TERM_ITE) {
        for (unsigned i = node.kind == TERM_ITE; i < 3; i++)
            unify(guess, argument[i], low, target);
    }
}

static Term sample_input(void *context, Term original, Term rewritten) {
    const Guess *guess = context;
    TermNode node = term_node(guess->terms, rewritten);
    if (node.kind == TERM_VARIABLE && has_choice(guess, original))
        return original;
    uint64_t hash = scramble(scramble(node.value) + guess->sample / 2);
    for (unsigned i = 0; i < 3 && node.argument[i] != NO_TERM; i++) {
        uint64_t argument = 0;
        if (!term_value(guess->terms, node.argument[i], &argument))
            return rewritten;
        hash = scramble(hash + argument);
    }
    uint64_t value = guess->sample % 2 ? ~hash : hash;
    if (guess->sample >= SAMPLES)
        solver_value(guess->solver, original, &value);
    return term_like(guess->terms, rewritten, value);
}

static void restart_walk(Guess *guess) {
    guess->failed |= guess->done.failed;
    term_map_clear(&guess->done);
}

// The choice with the bits bound so far in place.
static Term partly_bound(const Guess *guess, size_t index, Term rest) {
    Terms *terms = guess->terms;
    const OpenChoice *choice = &guess->choices[index];
    return term_or(terms, choice->value,
                   term_and(terms, rest, term_like(terms, rest, ~choice->bound)));
}

static bool is_satisfiable(Guess *guess, Term condition) {
    bool satisfiable = false;
    return !term_is(guess->terms, condition, 0) &&
           solver_check(guess->solver, guess->terms, term_folded(guess->terms, condition),
                        guess->budget, &satisfiable, &(Error){0}) &&
           satisfiable;
}

// Puts the group's bound bits into a term. With a witness, it also takes constants for the rest
// from the solver's model, or zeros if there is none.
static Term with_choices(Guess *guess, size_t group, Term term, bool has_model, Term *witness) {
    restart_walk(guess);
    for (size_t i = 0; i < guess->count; i++) {
        if (group_of(guess, i) != group)
            continue;
        Term variable = guess->variables[i];
        uint64_t rest = 0;
        if (has_model)
            solver_value(guess->solver, variable, &rest);
        if (witness)
            witness[i] = partly_bound(guess, i, term_like(guess->terms, variable, rest));
        term_map_set(&guess->done, variable,
                     witness ? witness[i] : partly_bound(guess, i, variable));
    }
    return term_rewrite(guess->terms, term, &guess->done, NULL, NULL);
}

// Looks for constants for the unbound bits under which `broken` is false. After the random samples,
// each new one is an input on which the last constants fail.
static bool complete(Guess *guess, size_t group, Term broken, Term *witness) {
    Terms *terms = guess->terms;
    Term open = with_choices(guess, group, broken, false, NULL);
    Term fits = term_constant(terms, 1, 1);
    for (guess->sample = 0; guess->sample < SAMPLES + REFINEMENTS; guess->sample++) {
        restart_walk(guess);
        Term failure = term_rewrite(terms, open, &guess->done, sample_input, guess);
        fits = term_and(terms, fits, term_not(terms, failure));
        if (guess->sample + 1 < SAMPLES)
            continue;
        bool has_model = !term_is(terms, fits, 1) && is_satisfiable(guess, fits);
        Term closed = with_choices(guess, group, broken, has_model, witness);
        if (!has_model && !term_is(terms, fits, 1))
            return false;
        if (!is_satisfiable(guess, closed))
            return true;
    }
    return false;
}

static void guess_group(Guess *guess, size_t group, const Demand *demands, size_t count,
                        Term *scratch, Term *witness) {
    Terms *terms = guess->terms;
    for (size_t i = 0; i < count; i++) {
        Demand demand = demands[i];
        guess->steps_left = UNIFY_STEPS;
        unify(guess, term_folded(terms, demand.wanted), 0, demand.actual);
        Term wrong = term_and(terms, term_xor(terms, demand.wanted, demand.actual), demand.care);
        scratch[i] = term_not(terms, term_eq(terms, wrong, term_like(terms, wrong, 0)));
    }
    Term broken = term_folded(terms, term_any(terms, scratch, count));
    if (complete(guess, group, broken, witness))
        return;
    bool any_bound = false;
    for (size_t i = 0; i < guess->count; i++)
        if (group_of(guess, i) == group && guess->choices[i].bound) {
            guess->choices[i].bound = 0;
            guess->choices[i].value = term_like(terms, guess->variables[i], 0);
            any_bound = true;
        }
    if (any_bound)
        complete(guess, group, broken, witness);
}

static void guess_all(Guess *guess, const Demand *demands, size_t count, Demand *members,
                      Term *scratch, Term *witness) {
    uint32_t *owners = scratch + count;
    for (size_t i = 0; i < count; i++)
        owners[i] = owner_of_demand(guess, demands[i]);
    for (size_t group = 0; group < guess->count; group++) {
        size_t member_count = 0;
        for (size_t i = 0; i < count && group_of(guess, group) == group; i++)
            if (owners[i] && group_of(guess, owners[i] - 1) == group)
                members[member_count++] = demands[i];
        if (member_count > 0)
            guess_group(guess, group, members, member_count, scratch, witness);
    }
}

bool witness_guess(Solver *solver, Terms *terms, const Term *choices, size_t choice_count,
                   const Demand *demands, size_t demand_count, Budget *budget, Term *witness) {
    Guess guess = {terms,
                   solver,
                   budget,
                   choices,
                   .count = choice_count,
                   .choices = calloc(choice_count + 1, sizeof(OpenChoice))};
    Demand *members = calloc(demand_count + 1, sizeof *members);
    Term *scratch = calloc(2 * demand_count + 1, sizeof *scratch);
    bool ok = guess.choices && members && scratch;
    term_map_clear(&guess.owner);
    term_map_clear(&guess.done);
    for (size_t i = 0; ok && i < choice_count; i++) {
        witness[i] = term_like(terms, choices[i], 0);
        guess.choices[i] = (OpenChoice){witness[i], 0, i};
        term_map_set(&guess.owner, choices[i], i + 1);
    }
    if (ok)
        guess_all(&guess, demands, demand_count, members, scratch, witness);
    ok = ok && !guess.failed && !guess.done.failed && !guess.owner.failed;
    term_map_free(&guess.owner);
    term_map_free(&guess.done);
    free(guess.choices);
    free(members);
    free(scratch);
    return ok;
}
