// Puts a run's arguments in their places, and states what must be in place at its return.
#include "solver/symbolic/executor.h"

static ZydisRegister general_register(unsigned number) {
    return (ZydisRegister)(ZYDIS_REGISTER_RAX + number);
}

static Term extend(Terms *terms, Term term, Extension extension, unsigned width) {
    return (extension == EXTEND_SIGN ? term_sign_extend : term_zero_extend)(terms, term, width);
}

static Term over_junk(Terms *terms, Term junk, Term low) {
    unsigned width = term_width(terms, low), rest = term_width(terms, junk) - width;
    return rest ? term_concat(terms, term_extract(terms, junk, width, rest), low) : low;
}

static void pass_piece(SymbolicRun *run, const Piece *piece) {
    Terms *terms = run->terms;
    Term scalar = NO_TERM;
    if (piece->place == PLACE_GENERAL || piece->extended > piece->width)
        scalar = extend(terms, spec_argument(run->spec, piece->value, piece->low, piece->width),
                        run->spec->parameters.items[piece->value].extension, piece->extended);
    if (piece->place == PLACE_GENERAL) {
        ZydisRegister name = general_register(piece->number);
        machine_set(&run->machine, name,
                    over_junk(terms, machine_get(&run->machine, name), scalar));
        return;
    }
    for (unsigned bit = 0; bit < piece->extended; bit += 8) {
        unsigned width = MINIMUM(piece->extended - bit, 8), byte = piece->byte + bit / 8;
        Term value = scalar != NO_TERM
                         ? term_extract(terms, scalar, bit, width)
                         : spec_argument(run->spec, piece->value, piece->low + bit, width);
        if (piece->place == PLACE_STACK) {
            run->stack_arguments.items[byte] =
                over_junk(terms, stack_memory_initial_byte(run, byte), value);
            continue;
        }
        if (width < 8) {
            unsigned junk = JUNK_VECTOR + VECTOR_MAX_BYTES * piece->number + byte;
            value = over_junk(terms, term_variable(terms, 8, junk), value);
        }
        run->machine.vector[piece->number][byte] = value;
    }
}

static Term result_buffer(const SymbolicRun *run) {
    return role_variable(run->terms, 64, ROLE_RESULT, 0);
}

void run_enter(SymbolicRun *run) {
    const Placement *placement = run->given.placement;
    if (placement->buffer_size > 0)
        run->machine.general[run->convention->argument_generals.number[0]] = result_buffer(run);
    for (size_t i = 0; i < placement->arguments.count; i++)
        pass_piece(run, &placement->arguments.items[i]);
}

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

static Term final_memory(SymbolicRun *run, Location at) {
    return stores_read(&run->stores, run->spec, at, run->guard, initial_memory(run->terms, at))
        .value;
}

static SpecByte source_memory(const SymbolicRun *run, Location at) {
    return stores_read(&run->spec->stores, run->spec, at, run->guard,
                       initial_memory(run->terms, at));
}

static void demand_result_byte(SymbolicRun *run, const Piece *piece, unsigned bit,
                               const Vector *content) {
    Terms *terms = run->terms;
    unsigned width = MINIMUM(piece->width - bit, 8), byte = piece->byte + bit / 8;
    Location at = {.offset = byte};
    if (!content)
        at.base = result_buffer(run);
    Term actual = content ? content->byte[byte] : final_memory(run, at);
    SpecByte wanted =
        result_bits(run, &run->spec->results.items[piece->value], piece->low + bit, width);
    Obligation obligation =
        demand(terms, MUST_RETURN, wanted, term_extract(terms, actual, 0, width));
    obligation.value = piece->value;
    obligation.low = piece->low + bit;
    if (content) {
        obligation.name = piece->place == PLACE_GENERAL
                              ? general_register(piece->number)
                              : (ZydisRegister)(ZYDIS_REGISTER_ZMM0 + piece->number);
        obligation.byte = byte;
    } else {
        obligation.address = location_address(terms, at, 0);
    }
    run_oblige(run, obligation);
}

static void demand_extension(SymbolicRun *run, const Piece *piece) {
    Terms *terms = run->terms;
    const SpecResult *result = &run->spec->results.items[piece->value];
    ZydisRegister name = general_register(piece->number);
    Term actual = term_extract(terms, machine_get(&run->machine, name), 0, piece->extended);
    Term poison = result_bits(run, result, 0, 1).poison;
    run_oblige(run,
               (Obligation){.kind = MUST_KEEP,
                            .wanted = extend(terms, term_extract(terms, actual, 0, piece->width),
                                             result->extension, piece->extended),
                            .actual = actual,
                            .care = term_spread(terms, term_not(terms, poison), piece->extended),
                            .name = name,
                            .complaint = "is not extended as zeroext or signext promises"});
}

static void demand_result(SymbolicRun *run, const Piece *piece) {
    Vector content;
    unsigned end = piece->byte + (piece->width + 7) / 8;
    if (piece->place == PLACE_GENERAL)
        content = machine_read(&run->machine, general_register(piece->number));
    else if (piece->place == PLACE_VECTOR)
        content = machine_read(&run->machine,
                               (ZydisRegister)(piece->number + (end > 32   ? ZYDIS_REGISTER_ZMM0
                                                                : end > 16 ? ZYDIS_REGISTER_YMM0
                                                                           : ZYDIS_REGISTER_XMM0)));
    for (unsigned bit = 0; bit < piece->width; bit += 8)
        demand_result_byte(run, piece, bit, piece->place == PLACE_RESULT_BUFFER ? NULL : &content);
    if (piece->extended > piece->width)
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
        Term actual =
            repeated ? run->stores.items[number].bytes.items[i].byte.value : final_memory(run, at);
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
            demand(terms, MUST_KEEP, source_memory(run, at), final_memory(run, at));
        obligation.care =
            term_and(terms, obligation.care, term_spread(terms, group->bytes.items[i].enabled, 8));
        obligation.address = location_address(terms, at, 0);
        obligation.complaint = "is changed, where the code may only write back what is there";
        run_oblige(run, obligation);
    }
}

static void demand_register(SymbolicRun *run, ZydisRegister name, Term wanted,
                            const char *complaint) {
    run_oblige(run, (Obligation){.kind = MUST_KEEP,
                                 .wanted = wanted,
                                 .actual = machine_get(&run->machine, name),
                                 .care = term_constant(run->terms, 64, UINT64_MAX),
                                 .name = name,
                                 .complaint = complaint});
}

static void demand_restored(SymbolicRun *run, unsigned number) {
    ZydisRegister name = general_register(number);
    if (run->machine.general[number] != NO_TERM)
        demand_register(run, name, machine_get(&run->entry, name),
                        "is not restored before the return");
}

static void demand_convention(SymbolicRun *run) {
    Terms *terms = run->terms;
    demand_restored(run, RSP);
    FOR_EACH_BIT(number, run->convention->saved_generals) {
        demand_restored(run, (unsigned)number);
    }

    Term returned = run->given.placement->buffer_size > 0 ? result_buffer(run) : NO_TERM;
    for (unsigned i = 0; i < run->spec->parameters.count; i++)
        if (run->spec->parameters.items[i].is_struct_return)
            returned = spec_argument(run->spec, i, 0, 64);
    if (returned != NO_TERM)
        demand_register(run, general_register(run->convention->result_generals.number[0]), returned,
                        "does not give back the hidden return pointer");

    for (unsigned i = 0; i < run->convention->pointer_bytes && run->frame.count > 0; i++)
        run_oblige(run, (Obligation){.kind = MUST_KEEP,
                                     .wanted = stack_memory_initial_byte(run, i),
                                     .actual = stack_memory_byte(run, i),
                                     .care = term_constant(terms, 8, 0xFF),
                                     .address = term_add(terms, run->entry.general[RSP],
                                                         term_constant(terms, 64, i)),
                                     .complaint = "holds the return address, and is overwritten"});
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
    demand_convention(run);
    volatile_leave(run);
}
