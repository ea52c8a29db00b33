// Sorts a spec's accesses into rows, and joins those that touch into planes.
#include "solver/prove/recognize_planes.h"

#include "semantics/spec/stores.h"
#include "semantics/term/rewrite.h"
#include "support/bits.h"

// The prover lets code read a gap between two of the source's reads, as no page fits in it.
enum { WIDEST_GAP = 32, WIDEST_WRITTEN_GAP = 16, SPAN_MARGIN = 64, FARTHEST = 1 << 28 };

typedef struct {
    BufferPlace place;
    Location location;
    unsigned size;
    size_t order;  // among the stores
    SpecByte byte; // that is stored, by one of a single byte
} Extent;

typedef ARRAY(Extent) Extents;

#define REFUSE(error, ...) FAIL(error, ERROR_UNSUPPORTED, __VA_ARGS__)

// How many times the addends of `unit` make those of `sum`; 0 if no number does.
static int64_t multiple_of(const Linear *sum, const Linear *unit) {
    if (sum->count != unit->count || sum->count == 0 || sum->addend->coefficient == INT64_MIN)
        return 0;
    int64_t factor = sum->addend->coefficient / unit->addend->coefficient;
    for (unsigned i = 0; i < sum->count; i++)
        if (sum->addend[i].atom != unit->addend[i].atom ||
            (uint64_t)sum->addend[i].coefficient !=
                (uint64_t)factor * (uint64_t)unit->addend[i].coefficient)
            return 0;
    return factor;
}

static bool find_stride(const Spec *spec, Location location, BufferPlace *place, int64_t *offset) {
    Terms *terms = spec->terms;
    Linear index, stride;
    linear_of(terms, location.index, &index);
    for (unsigned i = 0; i < 2 * spec->parameters.count; i++) {
        ValueType type = spec->parameters.items[i / 2].type;
        if (type.kind != VALUE_INTEGER || type.is_vector || type.lane_bits > 64 ||
            type.lane_bits % 8)
            continue;
        Term value = spec_argument(spec, i / 2, 0, type.lane_bits);
        value = i % 2 ? term_zero_extend(terms, value, 64) : term_sign_extend(terms, value, 64);
        Location row = location_of(terms, term_add(terms, location.base, value));
        if (row.index == NO_TERM)
            continue;
        linear_of(terms, row.index, &stride);
        int64_t rows = multiple_of(&index, &stride);
        if (rows == 0)
            continue;
        *place = (BufferPlace){place->parameter, (uint8_t)(i / 2), i % 2, .rows = (int32_t)rows};
        *offset = (int64_t)((uint64_t)*offset + (uint64_t)index.constant -
                            (uint64_t)rows * (row.offset + (uint64_t)stride.constant));
        return rows > -FARTHEST && rows < FARTHEST;
    }
    return false;
}

// False unless it is a pointer, plus a multiple of a parameter, plus a constant.
static bool find_place(const Spec *spec, Location location, BufferPlace *place) {
    uint32_t parameter;
    if (role_of(spec->terms, location.base, &parameter) != ROLE_POINTER)
        return false;
    *place = (BufferPlace){.parameter = (uint8_t)parameter};
    int64_t offset = (int64_t)location.offset;
    if (location.index != NO_TERM && !find_stride(spec, location, place, &offset))
        return false;
    place->offset = (int32_t)offset;
    return (offset > -FARTHEST && offset < FARTHEST) || terms_address_bits(spec->terms) == 32;
}

static Extent extent_moved(Extent extent, int distance, unsigned size) {
    extent.place.offset += distance;
    extent.location.offset += (uint64_t)(int64_t)distance;
    extent.size = size;
    return extent;
}

static int64_t extent_end(const Extent *extent) {
    return (int64_t)extent->place.offset + extent->size;
}

// All of an aligned block may be read if any of it is.
static bool add_read(const Spec *spec, const SpecAccess *access, Extent extent, Extents *reads) {
    unsigned alignment = MINIMUM(access->alignment, 64U);
    if (spec_access_is_plain(spec, access))
        return ARRAY_PUSH(reads,
                          extent_moved(extent, 0, (unsigned)round_up(access->size, alignment)));
    for (unsigned i = 0; i < access->size; i++)
        if (term_is(spec->terms, spec->enabled.items[access->first_enabled + i], 1) &&
            !ARRAY_PUSH(reads, extent_moved(extent, (int)i, 1)))
            return false;
    return true;
}

static bool add_write(const Spec *spec, const SpecAccess *access, Extent extent, Extents *writes,
                      Error *error) {
    for (unsigned i = 0; i < access->size; i++) {
        Term enabled = spec->enabled.items[access->first_enabled + i];
        if (term_is(spec->terms, enabled, 0))
            continue;
        if (!term_is(spec->terms, enabled, 1))
            return REFUSE(error, "whether it writes byte %d of %s depends on its inputs",
                          extent.place.offset + (int)i,
                          spec->parameters.items[extent.place.parameter].name);
        extent.order = writes->count;
        extent.byte = spec->bytes.items[access->first_byte + i];
        if (!ARRAY_PUSH(writes, extent_moved(extent, (int)i, 1)))
            return FAIL_OUT_OF_MEMORY(error);
    }
    return true;
}

// An integer parameter without bounds that an address depends on, or NULL.
static const SpecParameter *narrow_integer(const Spec *spec, Location location) {
    const SpecParameter *found = NULL;
    TermMap seen = {0};
    if (location.index != NO_TERM)
        term_visit(spec->terms, location.index, &seen, NULL, NULL);
    for (unsigned i = 0; !found && i < spec->parameters.count; i++) {
        const SpecParameter *parameter = &spec->parameters.items[i];
        if (parameter->type.kind == VALUE_INTEGER && !parameter->type.is_vector &&
            parameter->type.lane_bits == 32 && !parameter->values.step &&
            term_map_get(&seen, spec_argument(spec, i, 0, 8)))
            found = parameter;
    }
    term_map_free(&seen);
    return found;
}

static bool refuse_address(const Spec *spec, const SpecAccess *access, Location location,
                           Error *error) {
    const SpecParameter *stride = narrow_integer(spec, location);
    const char *verb = access->is_store ? "writes" : "reads";
    if (stride)
        return REFUSE(error,
                      "it %s at an index in 32 bits that depends on %s; bound that, as by --assume "
                      "'%s in 64..65536'",
                      verb, stride->name, stride->name);
    return REFUSE(error,
                  "it %s at more than a pointer, plus a multiple of one parameter, plus a constant",
                  verb);
}

static bool list_accesses(const Spec *spec, Extents *reads, Extents *writes, Error *error) {
    for (size_t i = 0; i < spec->accesses.count; i++) {
        const SpecAccess *access = &spec->accesses.items[i];
        Extent extent = {.location = location_of(spec->terms, access->address)};
        bool has_place = find_place(spec, extent.location, &extent.place);
        if (access->kind >= SPEC_VOLATILE_SCALAR)
            return REFUSE(error, "it has a volatile access");
        if (access->is_store && base_object(spec, extent.location.base))
            return REFUSE(error, "it writes the global %s",
                          base_object(spec, extent.location.base)->name);
        if (!has_place && !base_object(spec, extent.location.base) &&
            access->kind != SPEC_NOTIONAL &&
            (access->is_store || narrow_integer(spec, extent.location)))
            return refuse_address(spec, access, extent.location, error);
        if (access->is_store && !add_write(spec, access, extent, writes, error))
            return false;
        if (!access->is_store && has_place && !add_read(spec, access, extent, reads))
            return FAIL_OUT_OF_MEMORY(error);
    }
    return true;
}

static int compare_extents(const void *left, const void *right) {
    const Extent *a = left, *b = right;
    const int64_t keys[][2] = {
        {a->place.parameter, b->place.parameter},
        {a->place.rows, b->place.rows},
        {2 * a->place.stride + a->place.is_unsigned, 2 * b->place.stride + b->place.is_unsigned},
        {a->place.offset, b->place.offset},
        {(int64_t)a->order, (int64_t)b->order}};
    for (size_t i = 0; i < LENGTH(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static void sort(Extents *extents) {
    if (extents->count)
        qsort(extents->items, extents->count, sizeof(Extent), compare_extents);
}

// Widens an extent by up to `before` and `after` bytes, as far as a span of the facts allows.
static Extent widened(const Spec *spec, Extent extent, int64_t before, int64_t after,
                      bool writable) {
    for (size_t i = 0; extent.place.rows == 0 && i < spec->spans.count; i++) {
        SpecSpan span = spec->spans.items[i];
        int64_t low = extent.place.offset, high = extent_end(&extent);
        if (span.parameter != extent.place.parameter || span.writable < writable ||
            span.low > high || span.high < low)
            continue;
        low = MINIMUM(low, MAXIMUM(span.low, low - before));
        high = MAXIMUM(high, MINIMUM(span.high, high + after));
        return extent_moved(extent, (int)(low - extent.place.offset), (unsigned)(high - low));
    }
    return extent;
}

static Extent with_all_readable(const Spec *spec, Extent extent) {
    uint64_t alignment = MINIMUM(spec->parameters.items[extent.place.parameter].alignment, 64U);
    if (extent.place.rows == 0 && alignment > 1) {
        unsigned before = (unsigned)extent.place.offset % alignment;
        extent =
            extent_moved(extent, -(int)before, (unsigned)round_up(before + extent.size, alignment));
    }
    unsigned before = (unsigned)extent.place.offset % SPAN_MARGIN;
    return widened(spec, extent, SPAN_MARGIN + before,
                   SPAN_MARGIN + (int64_t)(-(before + extent.size) % SPAN_MARGIN), false);
}

// The extents are sorted.
static void join(Extents *extents, int64_t gap) {
    size_t kept = 0;
    for (size_t i = 0; i < extents->count; i++) {
        Extent next = extents->items[i], *last = &extents->items[kept ? kept - 1 : 0];
        if (kept && places_share_row(last->place, next.place) &&
            next.place.offset <= extent_end(last) + gap) {
            last->size =
                (unsigned)(MAXIMUM(extent_end(last), extent_end(&next)) - last->place.offset);
            last->order = MAXIMUM(last->order, next.order);
        } else {
            extents->items[kept++] = next;
        }
    }
    extents->count = kept;
}

static bool add_plane(Planes *planes, BufferPlace start, bool in_register, unsigned size,
                      unsigned limit, Error *error) {
    const char *verb = limit == KERNEL_MAX_BYTES ? "writes" : "reads";
    if (size > limit - planes->size)
        return FAIL(error, ERROR_LIMIT, "it %s over %u bytes; work in tiles", verb, limit);
    return planes_add(planes, start, in_register, size) ||
           FAIL(error, ERROR_LIMIT, "it %s over %d separate runs of bytes; work in tiles", verb,
                KERNEL_MAX_PLANES);
}

static bool is_in_register(const Piece *piece) {
    return piece->place == PLACE_VECTOR || piece->place == PLACE_GENERAL;
}

// Pieces that follow each other in one register, or in memory, make one plane.
static bool add_piece(Planes *planes, const Piece *piece, BufferPlace start, unsigned limit,
                      Error *error) {
    Plane *last = &planes->plane[planes->count ? planes->count - 1 : 0];
    unsigned size = piece->width / 8;
    if (!is_in_register(piece) || piece->byte == 0)
        return add_plane(planes, start, is_in_register(piece), size, limit, error);
    if (!planes->count || last->size != piece->byte || last->start.parameter != start.parameter)
        return REFUSE(error, "an argument or result has gaps in its register");
    last->size += size;
    planes->size += size;
    return true;
}

static bool add_arguments(SourceProbe *probe, bool in_register, Error *error) {
    const Spec *spec = probe->spec;
    Planes *planes = &probe->kernel->inputs;
    for (size_t i = 0; i < probe->placement->arguments.count; i++) {
        const Piece *piece = &probe->placement->arguments.items[i];
        if (spec->parameters.items[piece->value].type.kind == VALUE_POINTER || piece->low % 8 ||
            piece->width % 8 || is_in_register(piece) != in_register || piece->place > PLACE_BUFFER)
            continue;
        BufferPlace start = {(uint8_t)piece->value, .offset = (int32_t)piece->low / 8};
        if (!add_piece(planes, piece, start, KERNEL_MAX_INPUT_BYTES, error))
            return false;
        for (unsigned k = 0; k < piece->width / 8; k++)
            probe->input[planes->size - piece->width / 8 + k] =
                spec_argument(spec, piece->value, piece->low + 8 * k, 8);
    }
    return true;
}

static bool add_results(SourceProbe *probe, Error *error) {
    const Spec *spec = probe->spec;
    Planes *planes = &probe->kernel->outputs;
    for (size_t i = 0; i < probe->placement->results.count; i++) {
        const Piece *piece = &probe->placement->results.items[i];
        const SpecResult *result = &spec->results.items[piece->value];
        if (piece->low % 8 || piece->width % 8 || piece->extended != piece->width ||
            piece->place > PLACE_BUFFER)
            return REFUSE(
                error,
                "its result is not whole bytes in a vector register, a general one or memory");
        BufferPlace start = {KERNEL_RESULT, .offset = (int32_t)(result->offset + piece->low / 8)};
        if (!add_piece(planes, piece, start, KERNEL_MAX_BYTES, error))
            return false;
        for (unsigned k = 0; k < piece->width / 8; k++)
            probe->output[planes->size - piece->width / 8 + k] =
                spec->bytes.items[result->first_byte + piece->low / 8 + k];
    }
    return true;
}

static SpecByte byte_at_entry(const Spec *spec, Extent extent, unsigned byte) {
    return initial_memory(spec->terms, extent_moved(extent, (int)byte, 1).location);
}

static bool add_reads(SourceProbe *probe, Extents *reads, Error *error) {
    Planes *planes = &probe->kernel->inputs;
    sort(reads);
    join(reads, WIDEST_GAP);
    for (size_t i = 0; i < reads->count; i++)
        reads->items[i] = with_all_readable(probe->spec, reads->items[i]);
    join(reads, 0);
    for (size_t i = 0; i < reads->count; i++) {
        Extent run = reads->items[i];
        if (!add_plane(planes, run.place, false, run.size, KERNEL_MAX_INPUT_BYTES, error))
            return false;
        probe->input_start[planes->count - 1] = run.location;
        for (unsigned k = 0; k < run.size; k++)
            probe->input[planes->size - run.size + k] = byte_at_entry(probe->spec, run, k).value;
    }
    return true;
}

static int compare_orders(const void *left, const void *right) {
    const Extent *a = left, *b = right;
    return (a->order > b->order) - (a->order < b->order);
}

// Runs are in the order of their last stores. Where the facts allow, one takes in the bytes around
// it, and writes them back.
static bool find_runs(const Spec *spec, const Extents *writes, Extents *runs, Extents *reads) {
    for (size_t i = 0; i < writes->count; i++) {
        Extent byte = writes->items[i];
        unsigned before = (unsigned)byte.place.offset % WIDEST_WRITTEN_GAP;
        Extent run = widened(spec, byte, before, WIDEST_WRITTEN_GAP - 1 - before, true);
        if (!ARRAY_PUSH(runs, run) || (run.size > 1 && !ARRAY_PUSH(reads, run)))
            return false;
    }
    sort(runs);
    join(runs, 0);
    if (runs->count)
        qsort(runs->items, runs->count, sizeof(Extent), compare_orders);
    return true;
}

static bool add_writes(SourceProbe *probe, const Extents *writes, const Extents *runs,
                       Error *error) {
    Planes *planes = &probe->kernel->outputs;
    for (size_t i = 0; i < runs->count; i++) {
        Extent run = runs->items[i];
        if (!add_plane(planes, run.place, false, run.size, KERNEL_MAX_BYTES, error))
            return false;
        probe->output_start[planes->count - 1] = run.location;
        SpecByte *bytes = &probe->output[planes->size - run.size];
        for (unsigned k = 0; k < run.size; k++)
            bytes[k] = byte_at_entry(probe->spec, run, k);
        for (size_t k = 0; k < writes->count; k++) {
            const Extent *write = &writes->items[k];
            int64_t offset = (int64_t)write->place.offset - run.place.offset;
            if (places_share_row(write->place, run.place) && offset >= 0 && offset < run.size)
                bytes[offset] = write->byte;
        }
    }
    return true;
}

bool probe_planes(SourceProbe *probe, Error *error) {
    if (probe->spec->parameters.count > KERNEL_MAX_PARAMETERS)
        return FAIL(error, ERROR_LIMIT, "it has over %d parameters", KERNEL_MAX_PARAMETERS);
    Extents reads = {0}, writes = {0}, runs = {0};
    bool ok = list_accesses(probe->spec, &reads, &writes, error) &&
              (find_runs(probe->spec, &writes, &runs, &reads) || FAIL_OUT_OF_MEMORY(error)) &&
              add_results(probe, error) && add_writes(probe, &writes, &runs, error) &&
              add_arguments(probe, true, error) && add_arguments(probe, false, error) &&
              add_reads(probe, &reads, error);
    free(reads.items);
    free(writes.items);
    free(runs.items);
    return ok;
}
