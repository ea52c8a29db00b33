// Puts a run's arguments in their places.
#include "solver/symbolic/executor.h"

#include "semantics/arithmetic/bit_functions.h"

static Term over_junk(Terms *terms, Term junk, Term low) {
    unsigned width = term_width(terms, low), rest = term_width(terms, junk) - width;
    return rest ? term_concat(terms, term_extract(terms, junk, width, rest), low) : low;
}

// `value` has up to 8 bits.
static void pass_byte(SymbolicRun *run, const Piece *piece, unsigned byte, Term value) {
    Terms *terms = run->terms;
    if (piece->place == PLACE_STACK) {
        run->stack_arguments.items[byte] =
            over_junk(terms, stack_memory_initial_byte(run, byte), value);
    } else if (piece->place == PLACE_BUFFER) {
        Location at = {role_variable(terms, 64, ROLE_BUFFER, piece->number), NO_TERM, byte};
        value = over_junk(terms, initial_memory(terms, at).value, value);
        run->out_of_memory |= !stores_write(&run->passed, run->spec, at, term_constant(terms, 1, 1),
                                            spec_byte(terms, value));
    } else {
        unsigned junk = JUNK_VECTOR + VECTOR_MAX_BYTES * piece->number + byte;
        if (term_width(terms, value) < 8)
            value = over_junk(terms, term_variable(terms, 8, junk), value);
        run->machine.vector[piece->number][byte] = value;
    }
}

static bool is_scalar_register(const Piece *piece) {
    return piece->place == PLACE_GENERAL || piece->place == PLACE_MASK;
}

static void pass_scalar(SymbolicRun *run, const Piece *piece, Term scalar) {
    Terms *terms = run->terms;
    if (is_scalar_register(piece)) {
        ZydisRegister name =
            (piece->place == PLACE_MASK ? ZYDIS_REGISTER_K0 : ZYDIS_REGISTER_RAX) + piece->number;
        machine_set(&run->machine, name,
                    over_junk(terms, machine_get(&run->machine, name), scalar));
        return;
    }
    for (unsigned bit = 0; bit < piece->extended; bit += 8)
        pass_byte(run, piece, piece->byte + bit / 8,
                  term_extract(terms, scalar, bit, MINIMUM(piece->extended - bit, 8)));
}

static void pass_piece(SymbolicRun *run, const Piece *piece) {
    const Spec *spec = run->spec;
    if (is_scalar_register(piece) || piece->extended > piece->width) {
        Term bits = spec_argument(spec, piece->value, piece->low, piece->width);
        bool is_signed = spec->parameters.items[piece->value].extension == EXTEND_SIGN;
        pass_scalar(run, piece, term_extend(run->terms, bits, is_signed, piece->extended));
        return;
    }
    for (unsigned bit = 0; bit < piece->width; bit += 8)
        pass_byte(
            run, piece, piece->byte + bit / 8,
            spec_argument(spec, piece->value, piece->low + bit, MINIMUM(piece->width - bit, 8)));
}

// Junk is replaced. Of anything else, such as an argument, the fact is a condition.
static void assume_content(SymbolicRun *run, const Fact *fact) {
    Terms *terms = run->terms;
    Machine blank;
    machine_init(&blank, terms, (Memory){0});
    Vector junk = machine_read(&blank, fact->in_register);
    Vector content = machine_read(&run->machine, fact->in_register);
    for (unsigned i = 0; i < content.size; i++) {
        Term value = term_constant(terms, 8, fact->content[i]);
        if (term_folded(terms, content.byte[i]) != term_folded(terms, junk.byte[i]))
            run_assume(run, term_eq(terms, content.byte[i], value));
        content.byte[i] = value;
    }
    // To write 32 bits would clear the rest.
    ZydisRegister name = fact->in_register;
    if (ZydisRegisterGetClass(name) == ZYDIS_REGCLASS_GPR32) {
        name = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
        machine_set(&run->machine, name,
                    over_junk(terms, machine_get(&run->machine, name),
                              vector_lane(terms, &content, 32, 0)));
    } else {
        machine_write(&run->machine, name, &content);
    }
}

void run_enter(SymbolicRun *run) {
    const Placement *placement = run->given.placement;
    for (uint32_t i = 0; i < placement->buffers.count; i++) {
        const PlacedBuffer *buffer = &placement->buffers.items[i];
        Location start = {.base = role_variable(run->terms, 64, ROLE_BUFFER, i)};
        pass_scalar(run, &buffer->pointer,
                    address_low(run->terms, location_address(run->terms, start,
                                                             (uint64_t) - (int64_t)buffer->start)));
    }
    for (size_t i = 0; i < placement->arguments.count; i++)
        pass_piece(run, &placement->arguments.items[i]);
    const Facts *facts = run->spec->exploration->facts;
    FOR_EACH_BIT(i, facts_of_registers(facts, run->spec)) {
        assume_content(run, &facts->items[i]);
    }
}
