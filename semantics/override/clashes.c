// Finds values that overrides have put in one place.
#include "semantics/override/clashes.h"

#include "semantics/term/rewrite.h"

typedef struct {
    const Spec *spec;
    unsigned parameter;
    bool found;
} ParameterSearch;

static void note_parameter(void *context, Term term, TermNode node) {
    (void)node;
    ParameterSearch *search = context;
    uint32_t number;
    unsigned byte;
    Role role = role_of(search->spec->terms, term, &number);
    if (role == ROLE_POINTER || spec_is_argument_byte(search->spec, term, &number, &byte))
        search->found |= number == search->parameter;
}

static bool is_ignored(const Spec *spec, unsigned parameter) {
    ParameterSearch search = {spec, parameter, spec->parameters.items[parameter].values.step != 0};
    TermMap seen = {0};
    for (size_t i = 0; i < spec->bytes.count; i++)
        term_visit(spec->terms, term_folded(spec->terms, spec->bytes.items[i].value), &seen,
                   note_parameter, &search);
    for (size_t i = 0; i < spec->enabled.count; i++)
        term_visit(spec->terms, spec->enabled.items[i], &seen, note_parameter, &search);
    for (size_t i = 0; i < spec->accesses.count; i++)
        term_visit(spec->terms, spec->accesses.items[i].address, &seen, note_parameter, &search);
    search.found |= seen.failed;
    term_map_free(&seen);
    return !search.found;
}

static bool overlap(Piece a, Piece b) {
    bool is_memory = a.place == PLACE_STACK || a.place == PLACE_BUFFER;
    return a.place == b.place && a.number == b.number &&
           (!is_memory ||
            (a.byte < b.byte + (b.extended + 7) / 8 && b.byte < a.byte + (a.extended + 7) / 8));
}

// Whether two pieces need the same place at entry, for themselves or for the pointers to them.
static bool clash_at_entry(const Placement *placement, Piece a, bool a_is_result, Piece b) {
    if (a.place == PLACE_BUFFER && b.place == PLACE_BUFFER && a.number == b.number)
        return !a_is_result && overlap(a, b);
    if (a_is_result && a.place != PLACE_BUFFER)
        return false;
    return overlap(a.place == PLACE_BUFFER ? placement->buffers.items[a.number].pointer : a,
                   b.place == PLACE_BUFFER ? placement->buffers.items[b.number].pointer : b);
}

// The pieces of a vector of bits share their register.
static bool are_rivals(Piece a, Piece b) {
    return a.value != b.value || a.width > 1;
}

// The name of a value that needs the place of an argument's piece, or NULL.
static const char *find_rival(const Spec *spec, const Placement *placement, size_t index) {
    Piece piece = placement->arguments.items[index];
    for (size_t i = 0; i < placement->results.count; i++)
        if (clash_at_entry(placement, placement->results.items[i], true, piece))
            return "the pointer to the result";
    for (size_t i = 0; i < placement->arguments.count; i++) {
        Piece other = placement->arguments.items[i];
        if (i != index && are_rivals(other, piece) &&
            clash_at_entry(placement, other, false, piece))
            return spec->parameters.items[other.value].name;
    }
    return NULL;
}

static bool results_clash(const Placement *placement, Piece a, Piece b) {
    if (a.place == PLACE_BUFFER && b.place == PLACE_BUFFER && a.number != b.number)
        return clash_at_entry(placement, a, true, b);
    return are_rivals(a, b) && overlap(a, b);
}

static void drop_buffer(Placement *placement, unsigned number) {
    unsigned last = (unsigned)--placement->buffers.count;
    placement->buffers.items[number] = placement->buffers.items[last];
    Pieces *lists[] = {&placement->arguments, &placement->results};
    for (size_t list = 0; list < LENGTH(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            if (lists[list]->items[i].place == PLACE_BUFFER && lists[list]->items[i].number == last)
                lists[list]->items[i].number = number;
}

static void drop_argument(Placement *placement, unsigned parameter) {
    Pieces *pieces = &placement->arguments;
    size_t kept = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        Piece piece = pieces->items[i];
        if (piece.value != parameter)
            pieces->items[kept++] = piece;
        else if (piece.place == PLACE_BUFFER)
            drop_buffer(placement, piece.number);
    }
    pieces->count = kept;
}

bool clashes_resolve(const Spec *spec, const bool *is_placed, bool has_meaning,
                     Placement *placement, Error *error) {
    const Pieces *arguments = &placement->arguments, *results = &placement->results;
    for (size_t i = arguments->count; has_meaning && i-- > 0;) {
        unsigned value = i < arguments->count ? arguments->items[i].value : 0;
        if (i < arguments->count && !is_placed[value] && find_rival(spec, placement, i) &&
            is_ignored(spec, value))
            drop_argument(placement, value);
    }
    for (int placed = 0; placed < 2; placed++) {
        for (size_t i = 0; i < arguments->count; i++) {
            unsigned value = arguments->items[i].value;
            const char *name = spec->parameters.items[value].name;
            const char *rival = is_placed[value] == placed ? find_rival(spec, placement, i) : NULL;
            if (rival && placed)
                return FAIL(error, ERROR_INPUT, "--place puts %s and %s in one place", name, rival);
            if (rival)
                return FAIL(error, ERROR_INPUT,
                            "--place puts %s where the convention has %s; give %s a --place too",
                            rival, name, name);
        }
    }
    for (size_t i = 0; i < results->count; i++)
        for (size_t k = 0; k < i; k++)
            if (results_clash(placement, results->items[i], results->items[k]))
                return FAIL(error, ERROR_INPUT,
                            "--place puts two results, or parts of one, in one place");
    return true;
}
