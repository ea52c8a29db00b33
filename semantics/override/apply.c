// Builds a placement anew, value by value, from an override or else from the convention's.
#include "semantics/override/apply.h"

#include "semantics/override/clashes.h"
#include "semantics/override/stack_area.h"
#include "support/bits.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const Overrides *overrides;
    const Spec *spec;
    const Placement *usual;
    Placement *placement;
    Error *error;
} Overrider;

PlaceKind register_place(ZydisRegister name, unsigned *number) {
    ZydisRegisterClass kind = ZydisRegisterGetClass(name);
    if (kind != ZYDIS_REGCLASS_MASK)
        name = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    *number = (unsigned)ZydisRegisterGetId(name);
    return kind == ZYDIS_REGCLASS_MASK   ? PLACE_MASK
           : name >= ZYDIS_REGISTER_ZMM0 ? PLACE_VECTOR
                                         : PLACE_GENERAL;
}

static unsigned register_bits(ZydisRegister name) {
    return ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, name);
}

static bool is_numbered(const char *name, const char *stem, unsigned number) {
    char numbered[FACT_NAME_SIZE];
    snprintf(numbered, sizeof numbered, "%s%u", stem, number);
    return strcmp(name, numbered) == 0;
}

static bool names_value(const Override *place, const Spec *spec, bool is_result, unsigned number) {
    bool is_the_result = spec->results.count == 1 && strcmp(place->name, "result") == 0;
    if (is_result)
        return is_the_result || is_numbered(place->name, "result", number);
    if (is_the_result)
        return false;
    // A parameter may be called arg1 at another position. Its name comes first.
    for (size_t i = 0; i < spec->parameters.count; i++)
        if (strcmp(place->name, spec->parameters.items[i].name) == 0)
            return strcmp(place->name, spec->parameters.items[number].name) == 0;
    return is_numbered(place->name, "arg", number);
}

static uint64_t places_naming(const Overrides *overrides, const Spec *spec, bool is_result,
                              unsigned number) {
    uint64_t naming = 0;
    for (size_t i = 0; i < overrides->places.count; i++)
        naming |= (uint64_t)names_value(&overrides->places.items[i], spec, is_result, number) << i;
    return naming;
}

uint64_t overrides_used(const Overrides *overrides, const Spec *spec) {
    uint64_t used = 0;
    for (unsigned i = 0; i < spec->parameters.count; i++)
        used |= places_naming(overrides, spec, false, i);
    for (unsigned i = 0; i < spec->results.count; i++)
        used |= places_naming(overrides, spec, true, i);
    return used;
}

bool overrides_all_named(const Overrides *overrides, uint64_t used, Error *error) {
    for (size_t i = 0; i < overrides->places.count; i++)
        if (!(used >> i & 1))
            return FAIL(error, ERROR_INPUT,
                        "--place '%s': no function has a value %s; they are arg0, arg1, ... by "
                        "position, and result",
                        overrides->places.items[i].text, overrides->places.items[i].name);
    return true;
}

bool overrides_assume_disjoint(const Overrides *overrides, const Spec *spec) {
    uint32_t bases = 0;
    FOR_EACH_BIT(i, overrides_used(overrides, spec)) {
        unsigned number;
        register_place(overrides->places.items[i].registers[0], &number);
        bases |= (uint32_t)(overrides->places.items[i].in_memory && number != RSP) << number;
    }
    return bases & (bases - 1) || (bases && spec->accesses.count > 0);
}

static bool reject(const Overrider *overrider, const Override *place, const char *why) {
    return FAIL(overrider->error, ERROR_INPUT, "--place '%s': %s", place->text, why);
}

static bool exists(const Overrider *overrider, ZydisRegister name) {
    unsigned number;
    PlaceKind kind = register_place(name, &number);
    return overrider->spec->convention->pointer_bytes == 8 ||
           (number < 8 && (kind != PLACE_GENERAL || register_bits(name) <= 32));
}

static bool add(const Overrider *overrider, Pieces *pieces, Piece piece) {
    return ARRAY_PUSH(pieces, piece) || FAIL_OUT_OF_MEMORY(overrider->error);
}

// `whole` is the value in one piece, extended as the convention has it.
static bool place_in_registers(const Overrider *overrider, const Override *place, Piece whole,
                               Pieces *pieces) {
    Piece piece = {.value = whole.value};
    for (unsigned i = 0; i < place->count; i++, piece.low += piece.width) {
        unsigned bits = register_bits(place->registers[i]);
        piece.place = register_place(place->registers[i], &piece.number);
        piece.extended = piece.width = MINIMUM(bits, whole.width - piece.low);
        if (piece.place == PLACE_GENERAL && piece.number == RSP)
            return reject(overrider, place, "the stack pointer holds no value; write [rsp+8]");
        if (piece.width == 0)
            return reject(overrider, place, "the value does not fill so many registers");
        if (piece.place == PLACE_GENERAL && place->count == 1)
            piece.extended = MINIMUM(whole.extended, bits);
        if (!add(overrider, pieces, piece))
            return false;
    }
    return piece.low == whole.width ||
           FAIL(overrider->error, ERROR_INPUT,
                "--place '%s': the value has %u bits, not %u; name a wider register, or several as "
                "in xmm0:xmm1",
                place->text, whole.width, piece.low);
}

static bool shares_base(const Override *a, const Override *b) {
    return a->in_memory && b->in_memory && a->registers[0] == b->registers[0];
}

// Of the places with this one's base: the lowest offset, and the one that is aligned most.
static bool survey_base(const Overrider *overrider, const Override *place, int *lowest,
                        const Override **anchor) {
    const Overrides *overrides = overrider->overrides;
    *lowest = place->offset;
    *anchor = place;
    FOR_EACH_BIT(i, overrides_used(overrides, overrider->spec)) {
        const Override *other = &overrides->places.items[i];
        if (!shares_base(place, other))
            continue;
        *lowest = MINIMUM(*lowest, other->offset);
        *anchor = other->alignment >= (*anchor)->alignment ? other : *anchor;
    }
    return !place->alignment || (place->offset - (*anchor)->offset) % (int)place->alignment == 0 ||
           FAIL(overrider->error, ERROR_INPUT, "--place '%s' and --place '%s' cannot both hold",
                place->text, (*anchor)->text);
}

// An alignment that the convention's does not imply replaces it.
static bool place_on_stack(const Overrider *overrider, const Override *place,
                           const Override *anchor, bool is_result, Piece *piece) {
    Placement *placement = overrider->placement;
    int word = (int)overrider->spec->convention->pointer_bytes, alignment = (int)anchor->alignment;
    if (place->offset < (is_result ? word : 0))
        return reject(overrider, place,
                      place->offset < 0 ? "a value cannot lie below the stack pointer"
                                        : "the return address is there");
    if (alignment > (int)overrider->usual->stack_alignment ||
        (alignment && (anchor->offset - word) % alignment != 0)) {
        if (anchor->offset % MINIMUM(word, alignment) != 0)
            return reject(overrider, anchor, "the stack pointer is a multiple of its own size");
        placement->stack_alignment = anchor->alignment;
        placement->stack_skew = (unsigned)(anchor->offset - word) % anchor->alignment;
    }
    piece->place = PLACE_STACK;
    piece->byte = (unsigned)place->offset;
    int end = place->offset + (int)(piece->width + 7) / 8 - word;
    placement->stack_size = (unsigned)MAXIMUM((int)placement->stack_size, end);
    return true;
}

// The number of an equal buffer, which is added if there is none.
static bool find_buffer(const Overrider *overrider, PlacedBuffer buffer, unsigned *number) {
    Placement *placement = overrider->placement;
    for (*number = 0; *number < placement->buffers.count; ++*number) {
        const PlacedBuffer *other = &placement->buffers.items[*number];
        if (other->is_sparse == buffer.is_sparse && other->pointer.place == buffer.pointer.place &&
            other->pointer.number == buffer.pointer.number &&
            other->pointer.byte == buffer.pointer.byte)
            return true;
    }
    if (*number == PLACEMENT_MAX_BUFFERS)
        return FAIL(overrider->error, ERROR_UNSUPPORTED, "too many values are behind pointers");
    return ARRAY_PUSH(&placement->buffers, buffer) || FAIL_OUT_OF_MEMORY(overrider->error);
}

static bool place_in_memory(const Overrider *overrider, const Override *place, Piece piece,
                            bool is_result, Pieces *pieces) {
    unsigned base, bits = 8 * overrider->spec->convention->pointer_bytes;
    int lowest;
    const Override *anchor;
    register_place(place->registers[0], &base);
    piece.extended = piece.width;
    if (register_bits(place->registers[0]) != bits)
        return reject(overrider, place, "an address needs a 64-bit register");
    if (!survey_base(overrider, place, &lowest, &anchor))
        return false;
    if (base == RSP)
        return place_on_stack(overrider, place, anchor, is_result, &piece) &&
               add(overrider, pieces, piece);
    PlacedBuffer buffer = {.pointer = {piece.value, 0, bits, bits, PLACE_GENERAL, base, 0},
                           .alignment = MAXIMUM(anchor->alignment, 1),
                           .holds_results = is_result,
                           .is_sparse = true};
    buffer.start =
        anchor->offset - (int)round_up((unsigned)(anchor->offset - lowest), buffer.alignment);
    if (!find_buffer(overrider, buffer, &piece.number))
        return false;
    piece.place = PLACE_BUFFER;
    piece.byte = (unsigned)(place->offset - buffer.start);
    unsigned *size = &overrider->placement->buffers.items[piece.number].size;
    *size = MAXIMUM(*size, piece.byte + (piece.width + 7) / 8);
    return add(overrider, pieces, piece);
}

static bool place_value(const Overrider *overrider, bool is_result, unsigned number) {
    const Spec *spec = overrider->spec;
    const Pieces *usual = is_result ? &overrider->usual->results : &overrider->usual->arguments;
    Pieces *pieces = is_result ? &overrider->placement->results : &overrider->placement->arguments;
    uint64_t naming = places_naming(overrider->overrides, spec, is_result, number);
    ValueType type =
        is_result ? spec->results.items[number].type : spec->parameters.items[number].type;
    Piece whole = {.value = number, .width = type.lanes * type.lane_bits};
    whole.extended = whole.width;
    for (size_t i = 0; i < usual->count; i++) {
        Piece piece = usual->items[i];
        if (piece.value != number)
            continue;
        whole.extended = MAXIMUM(whole.extended, piece.extended);
        if (!naming && ((piece.place == PLACE_BUFFER &&
                         !find_buffer(overrider, overrider->usual->buffers.items[piece.number],
                                      &piece.number)) ||
                        !add(overrider, pieces, piece)))
            return false;
    }
    if (!naming)
        return true;
    const Override *place = &overrider->overrides->places.items[__builtin_ctzll(naming)];
    if (naming & (naming - 1))
        return reject(overrider, place, "the value has another place under another name");
    for (unsigned i = 0; i < place->count; i++)
        if (!exists(overrider, place->registers[i]))
            return reject(overrider, place, "32-bit code has no such register");
    return place->in_memory ? place_in_memory(overrider, place, whole, is_result, pieces)
                            : place_in_registers(overrider, place, whole, pieces);
}

static void apply_scratch(const Overrider *overrider) {
    const Spec *spec = overrider->spec;
    const Scratch *scratch = &overrider->overrides->scratch;
    Placement *placement = overrider->placement;
    SavedRegisters *saved = &placement->saved;
    if (*overrider->overrides->scratch_text) {
        *saved = (SavedRegisters){~scratch->generals & low_bits(GENERAL_REGISTERS) & ~(1U << RSP),
                                  0, ~scratch->vectors, ~scratch->masks & low_bits(MASK_REGISTERS)};
        placement->keeps_stack = true;
        for (size_t i = 0; i < placement->buffers.count; i++)
            placement->buffers.items[i].is_writable &= placement->buffers.items[i].holds_results;
    }
    Scratch results = {0};
    for (size_t i = 0; i < placement->results.count; i++)
        scratch_add(&results, placement->results.items[i].place,
                    placement->results.items[i].number);
    bool returns_pointer = false;
    for (size_t i = 0; i < placement->buffers.count; i++)
        returns_pointer |= placement->buffers.items[i].is_returned;
    for (size_t i = 0; i < spec->parameters.count; i++)
        returns_pointer |= spec->parameters.items[i].is_struct_return;
    results.generals |= (uint32_t)returns_pointer << spec->convention->result_generals.number[0];
    saved->generals &= ~results.generals;
    saved->xmm &= ~results.vectors;
    saved->vectors &= ~results.vectors;
    saved->masks &= ~results.masks;
}

static void apply_spare(const Overrider *overrider) {
    Placement *placement = overrider->placement;
    unsigned word = overrider->spec->convention->pointer_bytes;
    placement->spare = overrider->overrides->spare;
    for (unsigned i = 0; i < placement->spare.count; i++)
        if (placement->spare.spans[i].end > word + placement->stack_size)
            placement->stack_size = placement->spare.spans[i].end - word;
}

bool overrides_choose_call(const Overrides *overrides, Spec *spec, Error *error) {
    if (!overrides->call || spec->convention == convention_of(spec->target, overrides->call))
        return true;
    if (spec->convention != convention_of(spec->target, CALL_C))
        return FAIL(error, ERROR_UNSUPPORTED, "--convention is %s, but the source asks for %s",
                    call_kind_name(overrides->call), spec->convention->name);
    spec->states_marks = false; // they were set for the C convention
    return spec_set_target(spec, spec->target, overrides->call, error);
}

bool overrides_apply(const Overrides *overrides, const Spec *spec, bool has_meaning,
                     Placement *placement, Error *error) {
    if (!overrides_exist(overrides))
        return true;
    bool is_placed[SPEC_MAX_PARAMETERS];
    for (unsigned i = 0; i < spec->parameters.count; i++)
        is_placed[i] = places_naming(overrides, spec, false, i) != 0;
    Placement usual = *placement;
    usual.stack_alignment = stack_area_alignment(spec, is_placed, &usual);
    *placement = (Placement){.stack_size = usual.stack_size,
                             .stack_alignment = usual.stack_alignment,
                             .saved = usual.saved,
                             .is_overridden = true};
    Overrider overrider = {overrides, spec, &usual, placement, error};
    bool ok = true;
    for (unsigned i = 0; ok && i < spec->results.count; i++)
        ok = place_value(&overrider, true, i);
    for (unsigned i = 0; ok && i < spec->parameters.count; i++)
        ok = place_value(&overrider, false, i);
    ok = ok && clashes_resolve(spec, is_placed, has_meaning, placement, error);
    if (ok) {
        stack_area_settle(spec, is_placed, &usual, placement);
        apply_spare(&overrider);
        apply_scratch(&overrider);
    }
    placement_free(&usual);
    return ok;
}
