// Pairs the source's globals with the image's symbols.
#include "solver/symbolic/image_address.h"

#include <string.h>

uint64_t image_memory_find_object(const Image *image, const SpecObject *object) {
    if (object->kind == OBJECT_LOCAL)
        return 0;
    const Symbol *symbol = image_symbol(image, object->name);
    // Stand-ins come after all that is defined.
    for (size_t i = image->sections.count; !symbol && i-- > 0;) {
        const Section *section = &image->sections.items[i];
        if (section->kind == SECTION_EXTERNAL && !section->is_unmodelled &&
            strcmp(section->name, object->name) == 0)
            return section->address;
    }
    return symbol ? symbol->address : 0;
}

// One of the source's globals, and where the image has it.
typedef struct {
    const SpecObject *object;
    uint32_t number;
    uint64_t start;
} PlacedGlobal;

static bool find_in(const SymbolicRun *run, const Section *section, uint32_t number,
                    PlacedGlobal *global) {
    const SpecObject *object = &run->spec->objects.items[number];
    *global = (PlacedGlobal){object, number, image_memory_find_object(run->given.image, object)};
    return global->start && global->start - section->address < section->size;
}

// Were it not so, to say where the global is could contradict the source, and prove anything.
static bool is_as_declared(const SymbolicRun *run, const Section *section, PlacedGlobal global) {
    const SpecObject *object = global.object;
    if (section->kind == SECTION_EXTERNAL)
        return true;
    if (section->alignment < object->alignment || global.start % MAXIMUM(object->alignment, 1) ||
        section->address + section->size - global.start < object->size)
        return false;
    PlacedGlobal other;
    for (uint32_t i = 0; i < run->spec->objects.count; i++)
        if (i != global.number && find_in(run, section, i, &other) &&
            (object->kind == OBJECT_GLOBAL || other.object->kind == OBJECT_GLOBAL) &&
            (other.start - global.start < object->size ||
             global.start - other.start < other.object->size))
            return false;
    return true;
}

static bool check_declared(const SymbolicRun *run, const Section *section, PlacedGlobal global,
                           Error *error) {
    return global.object->kind == OBJECT_CONSTANT || is_as_declared(run, section, global) ||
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

// An offset from a section may be meant for any global in it: b[n - 1] names the bytes before b.
// So the address is taken from the nearest, and the others are stated to be where they are.
static bool tie_neighbours(SymbolicRun *run, const Section *section, PlacedGlobal chosen,
                           Error *error) {
    PlacedGlobal other;
    for (uint32_t i = 0; i < run->spec->objects.count; i++) {
        if (i == chosen.number || !find_in(run, section, i, &other) ||
            other.object->kind != OBJECT_GLOBAL)
            continue;
        if (!check_declared(run, section, other, error))
            return false;
        run_assume(run, term_eq(run->terms, from_global(run->terms, other, other.start),
                                from_global(run->terms, chosen, other.start)));
    }
    return true;
}

bool image_globals_address(SymbolicRun *run, uint32_t number, const Relocation *relocation,
                           uint64_t address, Term *term, bool *is_in_source, Error *error) {
    Terms *terms = run->terms;
    const Section *section = &run->given.image->sections.items[number];
    uint64_t symbol = relocation ? relocation->symbol : 0, meant = symbol ? symbol : address;
    PlacedGlobal global, chosen = {0};
    *is_in_source = false;
    for (uint32_t i = 0; i < run->spec->objects.count; i++) {
        if (!find_in(run, section, i, &global))
            continue;
        bool is_meant = gap(global, meant) == 0 || global.start == symbol;
        *is_in_source |= is_meant;
        // A constant is read from the image, whose copy of it may be wrong.
        if (global.object->kind == OBJECT_CONSTANT) {
            if ((is_meant || !symbol) && is_as_declared(run, section, global))
                run_assume(run, term_eq(terms, from_global(terms, global, global.start),
                                        from_section(run, number, global.start)));
        } else if ((is_meant || (!symbol && section->kind == SECTION_WRITABLE)) &&
                   (!chosen.object || gap(global, meant) < gap(chosen, meant))) {
            chosen = global;
        }
    }
    *term =
        chosen.object ? from_global(terms, chosen, address) : from_section(run, number, address);
    return !chosen.object || (check_declared(run, section, chosen, error) &&
                              (symbol || tie_neighbours(run, section, chosen, error)));
}

bool image_globals_fix(SymbolicRun *run, Error *error) {
    const Image *image = run->given.image;
    for (uint32_t i = 0; i < run->spec->objects.count; i++) {
        uint64_t start = image_memory_find_object(image, &run->spec->objects.items[i]);
        const Section *section = image_section_at(image, start);
        PlacedGlobal global;
        if (!section || section->kind == SECTION_EXTERNAL || !find_in(run, section, i, &global))
            continue;
        if (!check_declared(run, section, global, error))
            return false;
        if (is_as_declared(run, section, global))
            run_assume(run, term_eq(run->terms, from_global(run->terms, global, start),
                                    term_constant(run->terms, 64, start)));
    }
    return true;
}
