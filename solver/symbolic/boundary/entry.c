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

static void pass_scalar(SymbolicRun *run, const Piece *piece, Term scalar) {
    Terms *terms = run->terms;
    if (piece->place == PLACE_GENERAL) {
        ZydisRegister name = (ZydisRegister)(ZYDIS_REGISTER_RAX + piece->number);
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
    if (piece->place == PLACE_GENERAL || piece->extended > piece->width) {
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

void run_enter(SymbolicRun *run) {
    const Placement *placement = run->given.placement;
    for (uint32_t i = 0; i < placement->buffers.count; i++)
        pass_scalar(run, &placement->buffers.items[i].pointer,
                    address_low(run->terms, role_variable(run->terms, 64, ROLE_BUFFER, i)));
    for (size_t i = 0; i < placement->arguments.count; i++)
        pass_piece(run, &placement->arguments.items[i]);
}
