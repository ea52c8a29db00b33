// Pairs the source's globals with the image's symbols.
#include "solver/symbolic/image/globals.h"

#include "semantics/spec/proof.h"
#include "semantics/term/rewrite.h"
#include "solver/symbolic/image/address.h"

#include <string.h>

uint64_t image_memory_find_object(const Image *image, const SpecObject *object) {
    if (object->kind == OBJECT_LOCAL)
        return 0;
    const Symbol *symbol = image_symbol(image, object->name);
    if (symbol && ((object->home == HOME_ANY_FILE && symbol->is_static) ||
                   (object->home == HOME_OWN_FILE && symbol->hides_static)))
        symbol = NULL;
    // Stand-ins come after all that is defined.
    for (size_t i = image->sections.count; !symbol && i-- > 0;) {
        const Section *section = &image->sections.items[i];
        if (section->kind == SECTION_EXTERNAL && !section->is_unmodelled &&
            strcmp(section->name, object->name) == 0)
            return section->address;
    }
    return symbol ? symbol->address : 0;
}

bool image_globals_find(const SymbolicRun *run, uint32_t number, PlacedGlobal *global) {
    const Image *image = run->given.image;
    const SpecObject *object = &run->spec->objects.items[number];
    uint64_t start = image_memory_find_object(image, object);
    const Symbol *symbol = start ? image_symbol(image, object->name) : NULL;
    *global = (PlacedGlobal){object, start ? image_section_at(image, start) : NULL, number, start,
                             symbol ? symbol->binding : BINDING_FIXED};
    return global->section;
}

bool image_globals_move_with(const SymbolicRun *run, PlacedGlobal global, const Section *section) {
    if (global.binding == BINDING_WEAK || section->kind == SECTION_EXTERNAL ||
        global.section->kind == SECTION_EXTERNAL)
        return false;
    return global.section == section || run->given.image->fixed_distances;
}

// Were it not so, to say where the global is could contradict the source, and prove anything.
static bool is_as_declared(const SymbolicRun *run, PlacedGlobal global) {
    const SpecObject *object = global.object;
    const Section *section = global.section;
    if (section->kind == SECTION_EXTERNAL)
        return true;
    if (section->alignment < object->alignment || global.start % MAXIMUM(object->alignment, 1) ||
        section->address + section->size - global.start < object->size)
        return false;
    PlacedGlobal other;
    for (uint32_t i = 0; i < run->spec->objects.count; i++)
        if (i != global.number && image_globals_find(run, i, &other) && other.section == section &&
            (object->kind == OBJECT_GLOBAL || other.object->kind == OBJECT_GLOBAL) &&
            (other.start - global.start < object->size ||
             global.start - other.start < other.object->size))
            return false;
    return true;
}

static bool check_declared(const SymbolicRun *run, PlacedGlobal global, Error *error) {
    return global.object->kind == OBJECT_CONSTANT || is_as_declared(run, global) ||
           FAIL(error, ERROR_UNSUPPORTED,
                "the code defines %s smaller or less aligned than the source does",
                global.object->name);
}

static Term from_global(Terms *terms, PlacedGlobal global, uint64_t address) {
    return term_add(terms, role_variable(terms, 64, ROLE_OBJECT, global.number),
                    term_constant(terms, 64, address - global.start));
}

static Term from_section(SymbolicRun *run, uint32_t number, uint64_t address) {
    uint64_t offset = address - run->given.image->sections.items[number].address;
    return term_add(run->terms, image_section_base(run, number),
                    term_constant(run->terms, 64, offset));
}

static uint64_t gap(PlacedGlobal global, uint64_t address) {
    return address < global.start ? global.start - address
           : address - global.start < global.object->size
               ? 0
               : address - global.start - global.object->size + 1;
}

bool image_globals_tie(SymbolicRun *run, PlacedGlobal global) {
    if (!is_as_declared(run, global))
        return false;
    if (global.binding == BINDING_INTERPOSABLE && global.object->kind == OBJECT_GLOBAL)
        run->image_facts.assumptions |= ASSUMED_NO_INTERPOSING;
    uint32_t section = (uint32_t)(global.section - run->given.image->sections.items);
    run_assume(run, term_eq(run->terms, from_global(run->terms, global, global.start),
                            from_section(run, section, global.start)));
    return true;
}

// An address without a symbol may be meant for any global nearby, so all are stated to be where
// they are.
static bool tie_neighbours(SymbolicRun *run, const Section *section, Error *error) {
    PlacedGlobal other;
    for (uint32_t i = 0; i < run->spec->objects.count; i++)
        if (image_globals_find(run, i, &other) && other.object->kind == OBJECT_GLOBAL &&
            other.binding == BINDING_FIXED && image_globals_move_with(run, other, section) &&
            !image_globals_tie(run, other) && other.section == section)
            return check_declared(run, other, error);
    return true;
}

bool image_globals_address(SymbolicRun *run, uint32_t number, const Relocation *relocation,
                           uint64_t address, Term *term, bool *is_in_source, Error *error) {
    const Section *section = &run->given.image->sections.items[number];
    uint64_t symbol = relocation ? relocation->symbol : 0, meant = symbol ? symbol : address;
    PlacedGlobal global, chosen = {0};
    bool lacks_variable = false;
    *is_in_source = false;
    for (uint32_t i = 0; i < run->spec->objects.count; i++) {
        if (!image_globals_find(run, i, &global))
            lacks_variable |= global.object->kind == OBJECT_GLOBAL;
        // Only its symbol leads to the definition that replaces a weak one.
        if (global.section != section ||
            (global.binding == BINDING_WEAK && global.start != symbol &&
             global.object->kind == OBJECT_GLOBAL))
            continue;
        bool is_meant = gap(global, meant) == 0 || global.start == symbol;
        *is_in_source |= is_meant;
        // A constant is read from the image, whose copy of it may be wrong.
        if (global.object->kind == OBJECT_CONSTANT) {
            if (is_meant || !symbol)
                image_globals_tie(run, global);
        } else if ((is_meant || (!symbol && section->kind == SECTION_WRITABLE)) &&
                   (!chosen.object || gap(global, meant) < gap(chosen, meant))) {
            chosen = global;
        }
    }
    run->image_facts.may_hide_variable |=
        lacks_variable && section->kind == SECTION_WRITABLE && !(symbol && *is_in_source);
    *term = chosen.object ? from_global(run->terms, chosen, address)
                          : from_section(run, number, address);
    if (chosen.object && !check_declared(run, chosen, error))
        return false;
    if (chosen.object && chosen.start != symbol && chosen.binding != BINDING_FIXED)
        image_globals_tie(run, chosen);
    return symbol || tie_neighbours(run, section, error);
}

bool image_globals_fix(SymbolicRun *run, Error *error) {
    PlacedGlobal global;
    for (uint32_t i = 0; i < run->spec->objects.count; i++) {
        if (!image_globals_find(run, i, &global) || global.section->kind == SECTION_EXTERNAL)
            continue;
        if (!check_declared(run, global, error))
            return false;
        if (is_as_declared(run, global))
            run_assume(run, term_eq(run->terms, from_global(run->terms, global, global.start),
                                    term_constant(run->terms, 64, global.start)));
    }
    return true;
}

static bool check_start(const SymbolicRun *run, PlacedGlobal global, Error *error) {
    const Section *section = global.section;
    uint64_t start = global.start - section->address, wanted;
    for (uint64_t i = 0; i < MINIMUM(global.object->size, section->size - start); i++) {
        SpecByte byte = run->spec->bytes.items[global.object->first_byte + i];
        unsigned actual = section->bytes ? section->bytes[start + i] : 0;
        if (term_is(run->terms, byte.undef, 0) && term_is(run->terms, byte.poison, 0) &&
            term_value(run->terms, byte.value, &wanted) && wanted != actual)
            return FAIL(error, ERROR_UNSUPPORTED,
                        "byte %zu of %s starts as 0x%02x in the code, but as 0x%02x in the source",
                        (size_t)i, global.object->name, actual, (unsigned)wanted);
    }
    return true;
}

static void visit_bytes(const SymbolicRun *run, size_t first, size_t count, TermMap *seen) {
    for (size_t i = first; i < first + count; i++)
        term_visit(run->terms, run->spec->bytes.items[i].value, seen, NULL, NULL);
}

// Whether a result or a stored value may hold a constant's address, which may lead to others.
static bool hands_out_constant(const SymbolicRun *run, bool *does, Error *error) {
    const Spec *spec = run->spec;
    TermMap seen = {0};
    for (size_t i = 0; i < spec->results.count; i++)
        visit_bytes(run, spec->results.items[i].first_byte,
                    value_bytes(spec->results.items[i].type), &seen);
    for (size_t i = 0; i < spec->accesses.count; i++)
        if (spec->accesses.items[i].is_store)
            visit_bytes(run, spec->accesses.items[i].first_byte, spec->accesses.items[i].size,
                        &seen);
    *does = false;
    for (uint32_t i = 0; i < spec->objects.count; i++) {
        Term address = address_low(run->terms, role_variable(run->terms, 64, ROLE_OBJECT, i));
        *does |= spec->objects.items[i].kind == OBJECT_CONSTANT &&
                 term_map_get(&seen, term_folded(run->terms, address));
    }
    bool failed = seen.failed;
    term_map_free(&seen);
    return !failed || FAIL_OUT_OF_MEMORY(error);
}

static bool check_starts(const SymbolicRun *run, ObjectKind kind, Error *error) {
    PlacedGlobal global;
    for (uint32_t i = 0; i < run->spec->objects.count; i++) {
        const SpecObject *object = &run->spec->objects.items[i];
        if (object->kind == kind && object->has_bytes && image_globals_find(run, i, &global) &&
            global.section->kind != SECTION_EXTERNAL && !check_start(run, global, error))
            return false;
    }
    return true;
}

// What the function itself reads of a constant is in the proof. What its caller may read is not.
bool image_globals_check_start(const SymbolicRun *run, Error *error) {
    Error ignored;
    bool is_handed_out = false;
    return check_starts(run, OBJECT_GLOBAL, error) &&
           (check_starts(run, OBJECT_CONSTANT, &ignored) ||
            (hands_out_constant(run, &is_handed_out, error) &&
             (!is_handed_out || check_starts(run, OBJECT_CONSTANT, error))));
}
