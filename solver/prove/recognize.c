// Runs a spec on numbered bytes to guess its mask, and on random ones to test the guess.
#include "solver/prove/recognize.h"

#include "semantics/term/origin.h"
#include "semantics/term/rewrite.h"
#include "semantics/term/vector.h"
#include "support/random.h"

// Byte i of a port has the label 1 + 64 * port + i; 0 is for a zero.
enum { LABELS = 1 + PORTS * VECTOR_MAX_BYTES, LABEL_ANY = -1, NUMBERING_RUNS = 2, RUNS = 10 };

typedef struct {
    const Spec *spec;
    Placement placement;
    Piece piece[PORTS];
    Term source[LABELS]; // NO_TERM where the function has no such byte
    const SpecByte *result;
    int label[VECTOR_MAX_BYTES]; // of each result byte
} SourceProbe;

#define REFUSE(error, reason) FAIL(error, ERROR_UNSUPPORTED, reason)

// Also notes the piece as what its port holds.
static int port_of(SourceProbe *probe, const Piece *piece) {
    const Convention *convention = probe->spec->convention;
    bool is_vector = piece->place == PLACE_VECTOR;
    RegisterOrder order = is_vector ? convention->argument_vectors : convention->argument_generals;
    for (int i = 0; piece->place <= PLACE_VECTOR && i < order.count; i++) {
        int port = is_vector ? i : VECTOR_PORTS + i;
        if (order.number[i] == piece->number) {
            probe->piece[port] = *piece;
            return port;
        }
    }
    return NO_PORT;
}

// The port whose pointer the address is less than a vector past.
static int locate(SourceProbe *probe, Term address, unsigned *offset) {
    const Spec *spec = probe->spec;
    for (size_t i = 0; i < probe->placement.arguments.count; i++) {
        const Piece *piece = &probe->placement.arguments.items[i];
        if (spec->parameters.items[piece->value].type.kind != VALUE_POINTER)
            continue;
        Term pointer = spec_argument(spec, piece->value, 0, 64);
        for (*offset = 0; *offset < VECTOR_MAX_BYTES; ++*offset)
            if (term_add(spec->terms, pointer, term_constant(spec->terms, 64, *offset)) == address)
                return piece->place == PLACE_GENERAL ? port_of(probe, piece) : NO_PORT;
    }
    return NO_PORT;
}

static void find_sources(SourceProbe *probe) {
    const Spec *spec = probe->spec;
    for (size_t i = 0; i < probe->placement.arguments.count; i++) {
        const Piece *piece = &probe->placement.arguments.items[i];
        int port = piece->place == PLACE_VECTOR ? port_of(probe, piece) : NO_PORT;
        for (unsigned k = 0; port != NO_PORT && piece->low % 8 == 0 && k < piece->width / 8; k++)
            probe->source[1 + VECTOR_MAX_BYTES * port + piece->byte + k] =
                spec_argument(spec, piece->value, piece->low + 8 * k, 8);
    }
    for (size_t i = 0; i < spec->accesses.count; i++) {
        const SpecAccess *access = &spec->accesses.items[i];
        unsigned offset;
        int port = access->is_store ? NO_PORT : locate(probe, access->address, &offset);
        for (unsigned k = 0; port != NO_PORT && k < access->size && offset + k < VECTOR_MAX_BYTES;
             k++)
            probe->source[1 + VECTOR_MAX_BYTES * port + offset + k] =
                spec->bytes.items[access->first_byte + k].value;
    }
}

// Also sets the type's kind and lane width.
static bool find_result(SourceProbe *probe, Recognized *found, Error *error) {
    const Spec *spec = probe->spec;
    const SpecAccess *store = NULL;
    size_t results = spec->results.count;
    for (size_t i = 0; i < spec->accesses.count; i++) {
        unsigned offset;
        const SpecAccess *access = &spec->accesses.items[i];
        int port = access->is_store ? locate(probe, access->address, &offset) : NO_PORT;
        if (port != NO_PORT) {
            store = access;
            results += 1 + (offset != 0);
            found->output = probe->piece[port];
        }
    }
    if (results != 1)
        return REFUSE(error, "it does not return or store exactly one vector");
    if (store) {
        probe->result = &spec->bytes.items[store->first_byte];
        found->result_bytes = store->size;
        found->mask.type.lane_bits = spec->stored_lane_bits;
        bool is_one_store = store->size >= 4 && store->size <= VECTOR_MAX_BYTES &&
                            (store->size & (store->size - 1)) == 0;
        return is_one_store || REFUSE(error, "its result takes more than one vector store");
    }
    ValueType type = spec->results.items[0].type;
    const Pieces *pieces = &probe->placement.results;
    probe->result = &spec->bytes.items[spec->results.items[0].first_byte];
    found->result_bytes = value_bytes(type);
    found->mask.type.lane_bits = type.lane_bits;
    found->mask.type.kind = type.kind == VALUE_FLOAT ? ELEMENT_FLOAT : ELEMENT_INTEGER;
    if (pieces->count == 1)
        found->output = pieces->items[0];
    return (pieces->count == 1 && pieces->items[0].place == PLACE_VECTOR &&
            pieces->items[0].width == 8 * found->result_bytes) ||
           REFUSE(error, "its result is not in one vector register");
}

static uint8_t value_in_run(int label, unsigned run) {
    if (run < NUMBERING_RUNS || label == 0)
        return (uint8_t)(label >> 8 * (run % NUMBERING_RUNS));
    return (uint8_t)scramble((uint64_t)run * LABELS + (unsigned)label);
}

static bool run_once(SourceProbe *probe, unsigned size, unsigned run, TermMap *done) {
    Terms *terms = probe->spec->terms;
    term_map_clear(done);
    for (int label = 1; label < LABELS; label++)
        if (probe->source[label] != NO_TERM)
            term_map_set(done, probe->source[label],
                         term_constant(terms, 8, value_in_run(label, run)));
    for (unsigned i = 0; i < size; i++) {
        SpecByte byte = probe->result[i];
        uint64_t value, free_bits;
        if (term_is(terms, term_or(terms, byte.undef, byte.poison), 0xFF)) {
            probe->label[i] = LABEL_ANY;
            continue;
        }
        Term is_free =
            term_rewrite(terms, term_or(terms, byte.undef, byte.poison), done, NULL, NULL);
        if (!term_value(terms, term_rewrite(terms, byte.value, done, NULL, NULL), &value) ||
            !term_value(terms, is_free, &free_bits))
            return false;
        if (run < NUMBERING_RUNS)
            probe->label[i] |= (int)value << 8 * run;
        else if (probe->label[i] >= LABELS ||
                 (probe->label[i] && !probe->source[probe->label[i]]) ||
                 (value ^ value_in_run(probe->label[i], run)) & ~free_bits)
            return false;
    }
    return true;
}

// Numbers the inputs in the order of their ports, and returns the width that covers all bytes.
static unsigned find_inputs(const SourceProbe *probe, Recognized *found, Origin *bytes) {
    unsigned width = 16, used = 0;
    for (unsigned i = 0; i < found->result_bytes; i++)
        used |= probe->label[i] > 0 ? 1U << (probe->label[i] - 1) / VECTOR_MAX_BYTES : 0;
    FOR_EACH_BIT(port, used) {
        found->input[found->input_count] = probe->piece[port];
        found->port[found->input_count++] = (int)port;
    }
    for (unsigned i = 0; i < found->result_bytes; i++) {
        int label = probe->label[i];
        bytes[i].kind = label == LABEL_ANY ? ORIGIN_ANY : label ? ORIGIN_INPUT : ORIGIN_CONSTANT;
        if (label > 0) {
            bytes[i].input = __builtin_popcountll(used & low_bits((label - 1) / VECTOR_MAX_BYTES));
            bytes[i].value = (label - 1) % VECTOR_MAX_BYTES;
        }
        while (i >= width || bytes[i].value >= width)
            width *= 2;
    }
    return width;
}

// False if some lane is not one whole lane of an input, or zero.
static bool make_mask(const Origin *bytes, Mask *mask) {
    unsigned grain = mask->type.lane_bits / 8;
    for (size_t i = 0; i < mask->type.lanes; i++) {
        Origin lane = origin_of_lane(&bytes[i * grain], grain, grain);
        if (lane.kind == ORIGIN_MIXED)
            return false;
        int index = (int)(lane.input * mask->type.lanes) + (int)lane.value;
        mask->lane[i] = (int16_t)(lane.kind == ORIGIN_INPUT ? index
                                  : lane.kind == ORIGIN_ANY ? MASK_ANY
                                                            : MASK_ZERO);
    }
    return true;
}

static bool describe(const SourceProbe *probe, Isa isa, Recognized *found, Error *error) {
    Origin bytes[VECTOR_MAX_BYTES] = {0};
    unsigned width = find_inputs(probe, found, bytes);
    VectorType *type = &found->mask.type;
    if (width > isa_vector_bytes(isa))
        return REFUSE(error, "its vectors are wider than the level's registers");
    if (type->lane_bits < 8 || type->lane_bits > 64 || type->lane_bits & (type->lane_bits - 1))
        type->lane_bits = 64;
    for (;; type->lane_bits /= 2) {
        type->lanes = 8 * width / type->lane_bits;
        if (type->lane_bits < 32)
            type->kind = ELEMENT_INTEGER;
        if (make_mask(bytes, &found->mask))
            break;
    }
    // SSE alone would take an integer vector for scalars.
    if (!(isa & ISA_SSE2))
        type->kind = ELEMENT_FLOAT;
    return true;
}

bool recognize_shuffle(const Spec *spec, Abi abi, Isa isa, Recognized *recognized, Error *error) {
    SourceProbe probe = {.spec = spec};
    TermMap done = {0};
    *recognized = (Recognized){0};
    bool ok = abi_place(spec, abi, isa, &probe.placement, error) &&
              find_result(&probe, recognized, error);
    if (ok)
        find_sources(&probe);
    for (unsigned run = 0; ok && run < RUNS; run++)
        ok = run_once(&probe, recognized->result_bytes, run, &done) ||
             REFUSE(error, "it is not a fixed shuffle of vectors");
    ok = ok && describe(&probe, isa, recognized, error);
    placement_free(&probe.placement);
    term_map_free(&done);
    return ok;
}
