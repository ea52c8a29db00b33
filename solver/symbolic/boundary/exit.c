// States the results and stores that must be in place at a run's return.
#include "solver/symbolic/executor.h"

#include "semantics/arithmetic/bit_functions.h"
#include "semantics/arithmetic/float_functions.h"

static Obligation demand(Terms *terms, ObligationKind kind, SpecByte wanted, Term actual) {
    return (Obligation){.kind = kind,
                        .wanted = wanted.value,
                        .actual = actual,
                        .care = term_not(terms, term_or(terms, wanted.undef, wanted.poison)),
                        .undecided = wanted.undecided};
}

static Term joined(Terms *terms, Term next, Term first, unsigned low, unsigned width) {
    return term_extract(terms, low + width > 8 ? term_concat(terms, next, first) : first, low,
                        width);
}

// Up to 8 bits of a result, from any bit on.
static SpecByte result_bits(const SymbolicRun *run, const SpecResult *result, unsigned low,
                            unsigned width) {
    Terms *terms = run->terms;
    const SpecByte *first = &run->spec->bytes.items[result->first_byte + low / 8];
    const SpecByte *next = low % 8 + width > 8 ? first + 1 : first;
    return (SpecByte){joined(terms, next->value, first->value, low % 8, width),
                      joined(terms, next->undef, first->undef, low % 8, width),
                      joined(terms, next->poison, first->poison, low % 8, width),
                      joined(terms, next->undecided, first->undecided, low % 8, width)};
}

static SpecByte source_memory(const SymbolicRun *run, Location at) {
    return stores_read(&run->spec->stores, run->spec, at, run->guard,
                       initial_memory(run->terms, at));
}

static ZydisRegister register_of(const SymbolicRun *run, const Piece *piece) {
    unsigned end = piece->byte + (piece->width + 7) / 8;
    if (piece->place == PLACE_GENERAL)
        return run_general_register(run, piece->number);
    if (piece->place == PLACE_MASK)
        return (ZydisRegister)(ZYDIS_REGISTER_K0 + piece->number);
    return (ZydisRegister)(piece->number + (end > 32   ? ZYDIS_REGISTER_ZMM0
                                            : end > 16 ? ZYDIS_REGISTER_YMM0
                                                       : ZYDIS_REGISTER_XMM0));
}

// `content` is the register's, or NULL for a piece in memory.
static void demand_result_byte(SymbolicRun *run, const Piece *piece, unsigned bit,
                               const Vector *content) {
    Terms *terms = run->terms;
    unsigned width = MINIMUM(piece->width - bit, 8), byte = piece->byte + bit / 8;
    Location at = {.offset = byte};
    if (!content)
        at.base = piece->place == PLACE_STACK
                      ? run->entry.general[RSP]
                      : role_variable(terms, 64, ROLE_BUFFER, piece->number);
    Term actual = content                       ? content->byte[byte]
                  : piece->place == PLACE_STACK ? stack_memory_byte(run, byte)
                                                : caller_memory_byte(run, at);
    SpecByte wanted =
        result_bits(run, &run->spec->results.items[piece->value], piece->low + bit, width);
    Obligation obligation =
        demand(terms, MUST_RETURN, wanted, term_extract(terms, actual, 0, width));
    obligation.value = piece->value;
    obligation.low = piece->low + bit;
    if (content) {
        obligation.name = register_of(run, piece);
        obligation.byte = byte;
    } else {
        obligation.address = location_address(terms, at, 0);
    }
    run_oblige(run, obligation);
}

// Whether the double is plainly a float, on each of the paths that were merged into it.
static bool is_widened(Terms *terms, Term held, unsigned depth) {
    enum { DEEPEST_MERGE = 12 };
    Term wide = term_folded(terms, held);
    TermNode node = term_node(terms, wide);
    if (node.kind == TERM_ITE)
        return depth < DEEPEST_MERGE && is_widened(terms, node.argument[1], depth + 1) &&
               is_widened(terms, node.argument[2], depth + 1);
    if (node.kind != TERM_CONSTANT && node.kind != TERM_APPLY)
        return false;
    Term narrow =
        node.kind == TERM_APPLY ? node.argument[0] : float_convert(terms, wide, 32, ROUND_NEAREST);
    return term_width(terms, narrow) == 32 &&
           term_folded(terms, float_convert(terms, narrow, 64, ROUND_NEAREST)) == wide;
}

// No signalling NaN gets onto the x87 stack, so the convention itself quiets the result.
static void demand_x87_result(SymbolicRun *run, const Piece *piece) {
    Terms *terms = run->terms;
    X87Value held = run->machine.x87[piece->number];
    if (held.as_float == NO_TERM)
        return; // the depth is wrong
    bool is_float = piece->width == 32;
    SpecByte wanted[8];
    Vector value = vector_zero(terms, piece->width / 8);
    Term loose = term_constant(terms, 8, 0), poison = loose;
    for (unsigned i = 0; i < value.size; i++) {
        wanted[i] =
            result_bits(run, &run->spec->results.items[piece->value], piece->low + 8 * i, 8);
        value.byte[i] = wanted[i].value;
        loose = term_or(terms, loose, term_or(terms, wanted[i].undef, wanted[i].undecided));
        poison = term_or(terms, poison, wanted[i].poison);
    }
    value = vector_of_term(terms, float_quiet(terms, vector_lane(terms, &value, piece->width, 0)));
    Vector actual = vector_of_term(terms, is_float ? held.as_float : held.as_double);
    Term is_loose = term_not(terms, term_is_zero(terms, term_or(terms, loose, poison)));
    SpecByte *quieted = &wanted[value.size - 2];
    quieted->undecided = term_or(terms, quieted->undecided,
                                 term_and(terms, term_spread(terms, is_loose, 8),
                                          term_constant(terms, 8, is_float ? 0x40 : 0x08)));
    ZydisRegister name = (ZydisRegister)(ZYDIS_REGISTER_ST0 + piece->number);
    for (unsigned i = 0; i < value.size; i++) {
        wanted[i].value = value.byte[i];
        Obligation obligation = demand(terms, MUST_RETURN, wanted[i], actual.byte[i]);
        obligation.value = piece->value;
        obligation.low = piece->low + 8 * i;
        obligation.name = name;
        obligation.byte = is_float ? sizeof(double) + i : i;
        run_oblige(run, obligation);
    }
    if (is_float && !is_widened(terms, held.as_double, 0))
        run_oblige(run,
                   (Obligation){.kind = MUST_KEEP,
                                .wanted = float_convert(terms, held.as_float, 64, ROUND_NEAREST),
                                .actual = held.as_double,
                                .care = term_spread(terms, term_is_zero(terms, poison), 64),
                                .name = name,
                                .complaint = "is not rounded to a float"});
}

static void demand_extension(SymbolicRun *run, const Piece *piece) {
    Terms *terms = run->terms;
    const SpecResult *result = &run->spec->results.items[piece->value];
    ZydisRegister name = run_general_register(run, piece->number);
    Term actual = term_extract(terms, machine_get(&run->machine, name), 0, piece->extended);
    Term poison = result_bits(run, result, 0, 1).poison;
    run_oblige(
        run, (Obligation){.kind = MUST_KEEP,
                          .wanted = term_extend(terms, term_extract(terms, actual, 0, piece->width),
                                                result->extension == EXTEND_SIGN, piece->extended),
                          .actual = actual,
                          .care = term_spread(terms, term_not(terms, poison), piece->extended),
                          .name = name,
                          .complaint = "is not extended as zeroext or signext promises"});
}

static void demand_result(SymbolicRun *run, const Piece *piece) {
    if (piece->place == PLACE_X87) {
        demand_x87_result(run, piece);
        return;
    }
    Vector content;
    bool is_in_register = piece->place != PLACE_STACK && piece->place != PLACE_BUFFER;
    if (is_in_register)
        content = machine_read(&run->machine, register_of(run, piece));
    for (unsigned bit = 0; bit < piece->width; bit += 8)
        demand_result_byte(run, piece, bit, is_in_register ? &content : NULL);
    if (piece->extended > piece->width && piece->place == PLACE_GENERAL)
        demand_extension(run, piece);
}

// Whether the code made the source's very stores, in its order. Then memory ends the same however
// the pointers overlap. Spelling the overlaps out takes quadratic time, so large functions skip it.
static bool repeats_many_stores(const SymbolicRun *run) {
    enum { MANY_BYTES = 512 };
    const Terms *terms = run->terms;
    const Stores *source = &run->spec->stores, *code = &run->stores;
    size_t bytes = 0;
    bool same = source->count == code->count;
    for (size_t number = 0; same && number < source->count; number++) {
        const StoreGroup *a = &source->items[number], *b = &code->items[number];
        same = location_comparable(a->origin, b->origin) && a->bytes.count == b->bytes.count;
        for (size_t i = 0; same && i < a->bytes.count; i++, bytes++) {
            StoredByte x = a->bytes.items[i], y = b->bytes.items[i];
            same = x.offset == y.offset && term_is(terms, x.enabled, 1) &&
                   term_is(terms, y.enabled, 1) &&
                   term_folded(terms, x.byte.value) == term_folded(terms, y.byte.value);
        }
    }
    return same && bytes >= MANY_BYTES;
}

static void demand_stores(SymbolicRun *run, unsigned number, bool repeated) {
    Terms *terms = run->terms;
    const StoreGroup *group = &run->spec->stores.items[number];
    const SpecObject *object = base_object(run->spec, group->origin.base);
    if (object && object->kind == OBJECT_LOCAL)
        return;
    for (size_t i = 0; i < group->bytes.count; i++) {
        Location at = group->origin;
        at.offset = group->bytes.items[i].offset;
        SpecByte wanted = repeated ? group->bytes.items[i].byte : source_memory(run, at);
        Term actual = repeated ? run->stores.items[number].bytes.items[i].byte.value
                               : caller_memory_byte(run, at);
        Obligation obligation = demand(terms, MUST_STORE, wanted, actual);
        obligation.care =
            term_and(terms, obligation.care, term_spread(terms, group->bytes.items[i].enabled, 8));
        obligation.address = location_address(terms, at, 0);
        obligation.value = number;
        obligation.low = (int64_t)(at.offset * 8);
        run_oblige(run, obligation);
    }
}

// Only in a writable span may the code store where the source does not.
static void demand_written_back(SymbolicRun *run, const StoreGroup *group) {
    Terms *terms = run->terms;
    for (size_t i = 0; i < group->bytes.count; i++) {
        Location at = {group->origin.base, group->origin.index, group->bytes.items[i].offset};
        if (term_is(terms, footprint_stores(run, at), 1))
            continue;
        Obligation obligation =
            demand(terms, MUST_KEEP, source_memory(run, at), caller_memory_byte(run, at));
        obligation.care =
            term_and(terms, obligation.care, term_spread(terms, group->bytes.items[i].enabled, 8));
        obligation.address = location_address(terms, at, 0);
        obligation.complaint = "is changed, where the code may only write back what is there";
        run_oblige(run, obligation);
    }
}

void run_leave(SymbolicRun *run) {
    // The paths that did not return break obligations of their own, or are outside the domain.
    run->guard = term_constant(run->terms, 1, 1);
    const Pieces *results = &run->given.placement->results;
    for (size_t i = 0; i < results->count; i++)
        demand_result(run, &results->items[i]);
    bool repeated = repeats_many_stores(run);
    for (unsigned i = 0; i < run->spec->stores.count && !run->given.lifted; i++)
        demand_stores(run, i, repeated);
    for (size_t i = 0;
         spec_has_writable_span(run->spec) && !run->given.lifted && i < run->stores.count; i++)
        demand_written_back(run, &run->stores.items[i]);
    run_demand_convention(run);
    volatile_leave(run);
}
