// Concrete values for everything that a run leaves open.
#include "solver/prove/evidence/valuation.h"

#include "solver/prove/evidence/seeded_bits.h"
#include "support/random.h"

#define STACK_BLOCK ((uint64_t)0x7F000000)
#define ZONE_SLACK ((uint64_t)1 << 20)

enum { FIRST_CROWDED_SEED = 6, CROWDED_PERIOD = 3, FIRST_SHORT_SEED = 8, SHORT_VALUES = 256 };

// Each pointer has a zone of its own: above 4 GiB, so that a truncated one is noticed, or with
// 32-bit addresses above 2 GiB, so that a signed one is.
typedef struct {
    uint64_t first, bytes;
    uint64_t reach_start, reach_bytes; // around them, clear of the stack and the image
} Zones;

static Zones zones_of(const SymbolicRun *run) {
    if (terms_address_bits(run->terms) == 64)
        return (Zones){0x200000000000, 1ULL << 32, 0x100000000000, 0x200000000000};
    Zones zones = {0x90000000, 1 << 26, 0x8A000000, 0x60000000};
    size_t count = run->spec->parameters.count + run->given.placement->buffers.count +
                   run->spec->objects.count;
    while (zones.bytes > ZONE_SLACK && zones.bytes * count > 0x50000000)
        zones.bytes /= 2;
    return zones;
}

void valuation_reset(Valuation *valuation, const SymbolicRun *run, uint64_t seed) {
    valuation->run = run;
    valuation->seed = seed;
    valuation->memory.count = 0;
    term_map_clear(&valuation->done);
}

void valuation_free(Valuation *valuation) {
    term_map_free(&valuation->done);
    free(valuation->memory.items);
}

static uint64_t random_bits(const Valuation *valuation, uint64_t key) {
    return seeded_bits(valuation->seed, key);
}

// Where an address variable is, or the start of its zone.
static uint64_t home_of(const SymbolicRun *run, Role role, uint32_t number) {
    if (role == ROLE_STACK)
        return STACK_BLOCK + run->given.stack_residue;
    if (role == ROLE_SECTION)
        return run->given.image->sections.items[number].address;
    uint64_t in_image = 0, zone = number + (role == ROLE_POINTER ? 0 : run->spec->parameters.count);
    if (role == ROLE_OBJECT) {
        in_image = image_memory_find_object(run->given.image, &run->spec->objects.items[number]);
        zone += run->given.placement->buffers.count;
    }
    Zones zones = zones_of(run);
    return in_image ? in_image : zones.first + zone * zones.bytes;
}

// The byte at `offset` of the elements that start at a key. Limits stay limits.
static uint8_t element_byte(const Valuation *valuation, const SpecElements *elements, uint64_t key,
                            uint64_t offset) {
    unsigned size = elements->bits / 8, byte = offset % size;
    uint64_t value = 0, low = (uint64_t)elements->values.low;
    uint64_t last = value_set_last(elements->values);
    for (unsigned i = 0; i < size; i++)
        value |= (random_bits(valuation, key + offset - byte + i) & 0xFF) << 8 * i;
    if (((value - low) & low_bits(elements->bits)) > last)
        value = low + ((uint8_t)value == 0      ? 0
                       : (uint8_t)value == 0xFF ? last
                                                : value % (last + 1));
    return (uint8_t)(value >> 8 * byte);
}

static const SpecElements *elements_of(const Spec *spec, uint64_t parameter) {
    for (size_t i = spec->elements.count; i-- > 0;)
        if (spec->elements.items[i].parameter == parameter)
            return &spec->elements.items[i];
    return NULL;
}

// Some of the later seeds put all the buffers that may overlap within a few elements of each other.
static bool is_crowded(const Valuation *valuation, Term variable) {
    const Spec *spec = valuation->run->spec;
    uint32_t number;
    return valuation->seed >= FIRST_CROWDED_SEED && valuation->seed % CROWDED_PERIOD == 0 &&
           role_of(spec->terms, variable, &number) == ROLE_POINTER &&
           !base_is_exclusive(spec, variable) && !spec->parameters.items[number].apart &&
           !elements_of(spec, number);
}

static uint64_t crowded_address(const Valuation *valuation, uint32_t number, uint64_t alignment) {
    Zones zones = zones_of(valuation->run);
    uint64_t places = 2U << valuation->seed / CROWDED_PERIOD % 7;
    uint64_t place = scramble(scramble(valuation->seed) + number) % places;
    return zones.first - zones.bytes + place * alignment % ZONE_SLACK;
}

static uint64_t seeded_value(const Valuation *valuation, Term variable) {
    const SymbolicRun *run = valuation->run;
    uint32_t number;
    Role role = role_of(run->terms, variable, &number);
    uint64_t random = random_bits(valuation, term_node(run->terms, variable).value);
    unsigned parameter, byte;
    if (spec_is_argument_byte(run->spec, variable, &parameter, &byte)) {
        const SpecElements *elements = elements_of(run->spec, parameter);
        if (elements)
            return element_byte(valuation, elements, term_node(run->terms, variable).value - byte,
                                byte);
        if (valuation->seed == 0)
            return 0x40 * parameter + parameter / 4 * 0x10 + byte + 1;
    }
    TermBounds bounds;
    if (role == ROLE_BOUNDED && term_bounds(run->terms, variable, &bounds)) {
        uint64_t count = (uint64_t)bounds.high - (uint64_t)bounds.low + 1;
        // Under a short stride, all of a buffer's rows are filled in one style.
        if (valuation->seed >= FIRST_SHORT_SEED && valuation->seed % 4 == 1 && bounds.high >= 0) {
            uint64_t least = (uint64_t)MAXIMUM(bounds.low, 0);
            return least + (random >> 8) % MINIMUM((uint64_t)bounds.high - least + 1, SHORT_VALUES);
        }
        return (uint64_t)bounds.low + (valuation->seed % 2 == 0 ? 0
                                       : count                  ? random % count
                                                                : random);
    }
    if (role < ROLE_POINTER)
        return random;
    uint64_t home = home_of(run, role, number), residue;
    if (home < zones_of(run).first)
        return home;
    uint64_t alignment = caller_memory_alignment(
        run, (Location){.base = role_variable(run->terms, 64, role, number)}, NO_TERM, &residue);
    if (is_crowded(valuation, variable))
        return crowded_address(valuation, number, alignment) + residue;
    uint64_t wander = valuation->seed == 0 ? 0 : (random >> 8) % PAGE_BYTES;
    return home + residue + wander / alignment * alignment;
}

uint8_t valuation_memory(const Valuation *valuation, uint64_t address) {
    for (size_t i = 0; i < valuation->memory.count; i++)
        if (valuation->memory.items[i].address == address)
            return valuation->memory.items[i].value;
    const SymbolicRun *run = valuation->run;
    Zones zones = zones_of(run);
    const SpecElements *elements =
        elements_of(run->spec, (address - zones.first + zones.bytes / 2) / zones.bytes);
    if (!elements)
        return (uint8_t)random_bits(valuation, address);
    Term pointer = role_variable(run->terms, 64, ROLE_POINTER, elements->parameter);
    Term adopted = term_map_get(&valuation->done, pointer);
    uint64_t start;
    if (!adopted || !term_value(run->terms, adopted, &start))
        start = seeded_value(valuation, pointer);
    return element_byte(valuation, elements, start, address - start);
}

static Term replace(void *context, Term original, Term rewritten) {
    Valuation *valuation = context;
    Terms *terms = valuation->run->terms;
    TermNode node = term_node(terms, rewritten);
    uint64_t address;
    if (node.kind == TERM_VARIABLE && role_of(terms, original, NULL) != ROLE_CHOICE)
        return term_like(terms, original, seeded_value(valuation, original));
    if (node.kind == TERM_APPLY && node.value == SPEC_MEMORY &&
        term_value(terms, node.argument[0], &address))
        return term_like(terms, original, valuation_memory(valuation, address));
    return rewritten;
}

Term valuation_apply(Valuation *valuation, Term term) {
    Terms *terms = valuation->run->terms;
    return term_rewrite(terms, term_folded(terms, term), &valuation->done, replace, valuation);
}

bool valuation_value(Valuation *valuation, Term term, uint64_t *value) {
    return term_value(valuation->run->terms, valuation_apply(valuation, term), value);
}

uint64_t valuation_or_zero(Valuation *valuation, Term term) {
    uint64_t value;
    return valuation_value(valuation, term, &value) ? value : 0;
}

bool valuation_holds(Valuation *valuation, Term condition) {
    return term_is(valuation->run->terms, valuation_apply(valuation, condition), 1);
}

typedef struct {
    Valuation *valuation;
    Solver *solver;
} Adoption;

// Arguments come first, so an address is known by the time that its byte is.
static void adopt_node(void *context, Term term, TermNode node) {
    const Adoption *adoption = context;
    Valuation *valuation = adoption->valuation;
    bool is_memory = node.kind == TERM_APPLY && node.value == SPEC_MEMORY;
    uint64_t value, address;
    if ((!is_memory && node.kind != TERM_VARIABLE) || !solver_value(adoption->solver, term, &value))
        return;
    if (!is_memory)
        term_map_set(&valuation->done, term, term_like(valuation->run->terms, term, value));
    else if (valuation_value(valuation, node.argument[0], &address) &&
             !ARRAY_PUSH(&valuation->memory, (MemoryByte){address, (uint8_t)value}))
        terms_lack_memory(valuation->run->terms);
}

void valuation_adopt(Valuation *valuation, Solver *solver, Term condition) {
    TermMap seen = {0};
    term_visit(valuation->run->terms, condition, &seen, adopt_node, &(Adoption){valuation, solver});
    if (valuation->done.failed)
        terms_lack_memory(valuation->run->terms);
    term_map_free(&seen);
}

static Term lies_within(Terms *terms, Term address, uint64_t start, uint64_t size) {
    return term_ult(terms, term_sub(terms, address, term_constant(terms, 64, start)),
                    term_constant(terms, 64, size));
}

static Term at_home(const SymbolicRun *run, Role role, uint32_t number) {
    uint64_t home = home_of(run, role, number);
    return lies_within(run->terms, role_variable(run->terms, 64, role, number), home,
                       home < zones_of(run).first ? 1 : PAGE_BYTES);
}

static Term pointer_layout(const SymbolicRun *run, uint32_t number, PointerFreedom freedom) {
    Terms *terms = run->terms;
    Term pointer = role_variable(terms, 64, ROLE_POINTER, number);
    if (freedom == POINTERS_APART || base_is_exclusive(run->spec, pointer))
        return at_home(run, ROLE_POINTER, number);
    if (freedom == POINTERS_ANYWHERE)
        return term_constant(terms, 1, 1);
    Term allowed =
        lies_within(terms, pointer, zones_of(run).first - zones_of(run).bytes, ZONE_SLACK);
    for (uint32_t i = 0; i < run->spec->objects.count; i++) {
        const SpecObject *object = &run->spec->objects.items[i];
        if (object->kind == OBJECT_GLOBAL)
            allowed =
                term_or(terms, allowed,
                        lies_within(terms, pointer, home_of(run, ROLE_OBJECT, i), object->size));
    }
    return allowed;
}

Term valuation_layout(const SymbolicRun *run, PointerFreedom freedom) {
    Terms *terms = run->terms;
    const Spec *spec = run->spec;
    Zones zones = zones_of(run);
    Term layout = at_home(run, ROLE_STACK, 0);
    if (freedom != POINTERS_APART)
        layout = term_or(
            terms, layout,
            lies_within(terms, run->entry.general[RSP], zones.first - 2 * zones.bytes, PAGE_BYTES));
    for (uint32_t i = 0; i < run->given.placement->buffers.count; i++)
        layout = term_and(terms, layout, at_home(run, ROLE_BUFFER, i));
    for (uint32_t i = 0; i < spec->parameters.count; i++)
        if (spec->parameters.items[i].type.kind == VALUE_POINTER)
            layout = term_and(terms, layout, pointer_layout(run, i, freedom));
    if (freedom == POINTERS_ANYWHERE)
        return layout;
    for (uint32_t i = 0; i < spec->objects.count; i++)
        layout = term_and(terms, layout, at_home(run, ROLE_OBJECT, i));
    for (size_t i = 0; i < run->sections_used.count; i++)
        layout = term_and(terms, layout, at_home(run, ROLE_SECTION, run->sections_used.items[i]));
    // A computed address must keep clear of the stack and the image.
    for (size_t i = 0; i < run->ranges.count; i++) {
        Location start = run->ranges.items[i].start;
        if (start.index != NO_TERM && !base_object(spec, start.base))
            layout = term_and(terms, layout,
                              lies_within(terms, location_address(terms, start, 0),
                                          zones.reach_start, zones.reach_bytes));
    }
    return layout;
}
