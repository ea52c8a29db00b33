// Runs a spec on numbered bytes to guess its mask, and on random ones to test the guess.
#include "solver/prove/recognize.h"

#include "semantics/term/rewrite.h"
#include "semantics/term/vector.h"
#include "support/random.h"

// Byte i of a port has the label 1 + 64 * port + i; 0 is for a zero.
enum { LABELS = 1 + PORTS * VECTOR_MAX_BYTES, LABEL_ANY = -1, NUMBERING_RUNS = 2, RUNS = 10 };

typedef struct {
    const Spec *spec;
    Placement placement;
    Term source[LABELS]; // NO_TERM where the function has no such byte
    const SpecByte *result;
    int label[VECTOR_MAX_BYTES]; // of each result byte
} SourceProbe;

#define REFUSE(error, reason) FAIL(error, ERROR_UNSUPPORTED, reason)

static int pointer_port(const Piece *piece) {
    static const unsigned numbers[] = {7, 6, 2, 1, 8, 9};
    for (int i = 0; piece->place == PLACE_GENERAL && i < (int)LENGTH(numbers); i++)
        if (numbers[i] == piece->number)
            return VECTOR_PORTS + i;
    return NO_PORT;
}

// The port whose pointer the address is less than a vector past.
static int locate(const SourceProbe *probe, Term address, unsigned *offset) {
    const Spec *spec = probe->spec;
    for (size_t i = 0; i < probe->placement.arguments.count; i++) {
        const Piece *piece = &probe->placement.arguments.items[i];
        if (spec->parameters.items[piece->value].type.kind != VALUE_POINTER)
            continue;
        Term pointer = spec_argument(spec, piece->value, 0, 64);
        for (*offset = 0; *offset < VECTOR_MAX_BYTES; ++*offset)
            if (term_add(spec->terms, pointer, term_constant(spec->terms, 64, *offset)) == address)
                return pointer_port(piece);
    }
    return NO_PORT;
}

static void find_sources(SourceProbe *probe) {
    const Spec *spec = probe->spec;
    for (size_t i = 0; i < probe->placement.arguments.count; i++) {
        const Piece *piece = &probe->placement.arguments.items[i];
        for (unsigned k = 0;
             piece->place == PLACE_VECTOR && piece->low % 8 == 0 && k < piece->width / 8; k++)
            probe->source[1 + VECTOR_MAX_BYTES * piece->number + piece->byte + k] =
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
            found->destination = port;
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
static unsigned find_inputs(const SourceProbe *probe, Recognized *found, int input_of[PORTS]) {
    unsigned width = 16, used = 0;
    for (unsigned i = 0; i < found->result_bytes; i++) {
        int label = probe->label[i];
        used |= label > 0 ? 1U << (label - 1) / VECTOR_MAX_BYTES : 0;
        while (i >= width || (label > 0 && (unsigned)(label - 1) % VECTOR_MAX_BYTES >= width))
            width *= 2;
    }
    for (int port = 0; port < PORTS; port++) {
        input_of[port] = (int)found->input_count;
        if (used >> port & 1)
            found->port[found->input_count++] = port;
    }
    return width;
}

// False if some lane is not one whole lane of an input, or zero.
static bool make_mask(const SourceProbe *probe, const int *input_of, unsigned size, Mask *mask) {
    int grain = (int)mask->type.lane_bits / 8;
    for (unsigned lane = 0; lane < mask->type.lanes; lane++)
        mask->lane[lane] = MASK_ANY;
    for (int i = 0; i < (int)size; i++) {
        int label = probe->label[i], byte = (label - 1) % VECTOR_MAX_BYTES, lane = MASK_ZERO;
        if (label == LABEL_ANY)
            continue;
        if (label > 0)
            lane = input_of[(label - 1) / VECTOR_MAX_BYTES] * (int)mask->type.lanes + byte / grain;
        if ((label > 0 && byte % grain != i % grain) ||
            (mask->lane[i / grain] != MASK_ANY && mask->lane[i / grain] != lane))
            return false;
        mask->lane[i / grain] = (int16_t)lane;
    }
    return true;
}

static bool describe(const SourceProbe *probe, Isa isa, Recognized *found, Error *error) {
    int input_of[PORTS];
    unsigned width = find_inputs(probe, found, input_of);
    VectorType *type = &found->mask.type;
    if (width > isa_vector_bytes(isa))
        return REFUSE(error, "its vectors are wider than the level's registers");
    if (type->lane_bits < 8 || type->lane_bits > 64 || type->lane_bits & (type->lane_bits - 1))
        type->lane_bits = 64;
    for (;; type->lane_bits /= 2) {
        type->lanes = 8 * width / type->lane_bits;
        if (type->lane_bits < 32)
            type->kind = ELEMENT_INTEGER;
        if (make_mask(probe, input_of, found->result_bytes, &found->mask))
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
    *recognized = (Recognized){.destination = NO_PORT};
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
