// The image's own data in a run. Each section has a symbolic address, of which only the alignment
// is known, so that no proof rests on where the reader happened to put it.
#include "solver/symbolic/executor.h"

#include "support/bits.h"

#include <string.h>

enum { POINTER_BYTES = 8 };

static int compare_addresses(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

bool image_memory_hold_pointer(const Image *image, uint64_t address) {
    return image->pointers.count > 0 &&
           bsearch(&address, image->pointers.items, image->pointers.count, sizeof address,
                   compare_addresses);
}

static Term section_base(SymbolicRun *run, const Section *section) {
    uint32_t number = (uint32_t)(section - run->given.image->sections.items);
    size_t i = 0;
    while (i < run->sections_used.count && run->sections_used.items[i] != number)
        i++;
    if (i == run->sections_used.count)
        run->out_of_memory |= !ARRAY_PUSH(&run->sections_used, number);
    return role_variable(run->terms, 64, ROLE_SECTION, number);
}

uint64_t image_memory_find_object(const Image *image, const SpecObject *object) {
    if (object->kind == OBJECT_LOCAL)
        return 0;
    const Symbol *symbol = image_symbol(image, object->name);
    for (size_t i = 0; !symbol && i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        if (section->kind == SECTION_EXTERNAL && strcmp(section->name, object->name) == 0)
            return section->address;
    }
    return symbol ? symbol->address : 0;
}

static Term offset_by(Terms *terms, Term base, uint64_t offset) {
    return term_add(terms, base, term_constant(terms, 64, offset));
}

bool image_memory_forbid_writing(const SymbolicRun *run, Term base) {
    const Image *image = run->given.image;
    const SpecObject *object = base_object(run->spec, base);
    const Section *home =
        object ? image_section_at(image, image_memory_find_object(image, object)) : NULL;
    return home ? home->kind == SECTION_CONSTANT || home->kind == SECTION_CODE
                : role_of(run->terms, base, NULL) == ROLE_SECTION;
}

bool image_memory_relocate(SymbolicRun *run, uint64_t address, Term *symbolic, Error *error) {
    Terms *terms = run->terms;
    const Image *image = run->given.image;
    const Section *section = image_section_at(image, address);
    if (!section)
        return FAIL(error, ERROR_UNSUPPORTED, "the address that it names is outside every section");
    Term base = section_base(run, section);
    *symbolic = offset_by(terms, base, address - section->address);
    for (uint32_t i = 0; i < run->spec->objects.count; i++) {
        const SpecObject *object = &run->spec->objects.items[i];
        uint64_t start = image_memory_find_object(image, object);
        bool inside = section->kind == SECTION_EXTERNAL ? image_section_at(image, start) == section
                                                        : address - start < object->size;
        if (start == 0 || !inside)
            continue;
        Term in_object =
            offset_by(terms, role_variable(terms, 64, ROLE_OBJECT, i), address - start);
        // A constant is read from the image, whose copy of it may be wrong.
        if (object->kind == OBJECT_CONSTANT) {
            run_assume(run, term_eq(terms, in_object, *symbolic));
            continue;
        }
        bool falls_short = section->alignment < object->alignment || start % object->alignment ||
                           section->address + section->size - start < object->size;
        if (section->kind != SECTION_EXTERNAL && falls_short)
            return FAIL(error, ERROR_UNSUPPORTED,
                        "the code defines %s smaller or less aligned than the source does",
                        object->name);
        *symbolic = in_object;
        return true;
    }
    if (section->kind == SECTION_EXTERNAL)
        return FAIL(error, ERROR_UNSUPPORTED, "it uses a symbol that the code does not define: %s",
                    section->name);
    // In a linked file the section may start off its alignment.
    uint64_t alignment = MAXIMUM(section->alignment, 1);
    caller_memory_assume_aligned(run, offset_by(terms, base, -(section->address % alignment)),
                                 alignment);
    return true;
}

static bool section_byte(SymbolicRun *run, const Section *section, uint64_t offset, Term *byte,
                         Error *error) {
    if (offset >= section->size || section->kind == SECTION_WRITABLE) {
        *byte = term_fresh(run->terms, 8);
        return true;
    }
    *byte = term_constant(run->terms, 8, section->bytes ? section->bytes[offset] : 0);
    const Image *image = run->given.image;
    for (unsigned back = 0; image->pointers.count && back < POINTER_BYTES && back <= offset;
         back++) {
        uint64_t start = offset - back, target;
        if (!section->bytes || !image_memory_hold_pointer(image, section->address + start))
            continue;
        if (section->size - start < POINTER_BYTES)
            return FAIL(error, ERROR_UNSUPPORTED, "32-bit addresses in data are not modelled");
        memcpy(&target, section->bytes + start, sizeof target);
        if (!image_memory_relocate(run, target, byte, error))
            return false;
        *byte = term_extract(run->terms, *byte, 8 * back, 8);
        break;
    }
    return true;
}

static bool is_source_constant(const Spec *spec, const char *name) {
    for (size_t i = 0; i < spec->objects.count; i++)
        if (spec->objects.items[i].kind == OBJECT_CONSTANT &&
            strcmp(spec->objects.items[i].name, name) == 0)
            return true;
    return false;
}

// Whether bytes [first, last] of the section will be the same after linking.
static bool survives_linking(const SymbolicRun *run, const Section *section, uint64_t first,
                             uint64_t last, Error *error) {
    const Image *image = run->given.image;
    uint64_t entry = section->entry_size;
    // Entries of single bytes are the characters of strings, which move whole.
    if (entry == 1 ? !section->bytes || memchr(section->bytes + first, 0, last - first)
                   : entry > 1 && first / entry != last / entry)
        return FAIL(error, ERROR_UNSUPPORTED,
                    "it reads across entries of %s, which a linker may reorder", section->name);
    for (size_t i = 0; image->has_weak_data && i < image->symbols.count; i++) {
        const Symbol *symbol = &image->symbols.items[i];
        if (symbol->is_weak && symbol->address <= section->address + last &&
            symbol->address + symbol->size > section->address + first &&
            !is_source_constant(run->spec, symbol->name))
            return FAIL(error, ERROR_UNSUPPORTED,
                        "it reads %s, which is weak and may be replaced; verify the linked file",
                        symbol->name);
    }
    return true;
}

bool image_memory_load(SymbolicRun *run, const Access *access, Location location, Term *bytes,
                       Error *error) {
    uint32_t number = 0;
    role_of(run->terms, location.base, &number);
    const Section *section = &run->given.image->sections.items[number];
    for (unsigned i = 0; i < access->size && section->kind == SECTION_WRITABLE; i++)
        run_forbid(run, access, i, false, access_enabled(run->terms, access, i), NO_TERM,
                   "in a writable section, which is not constant");
    run->read_constants = true;

    // The rest of the last alignment block cannot fault, though it may hold anything.
    uint64_t block = MINIMUM(MAXIMUM(section->alignment, 1), PAGE_BYTES);
    uint64_t end = round_up(section->address + section->size, block);
    Starts starts;
    if (!run_confine(run, access, location, 0, (int64_t)(end - section->address), false,
                     "outside the constants", &starts, error))
        return false;
    uint64_t first = (uint64_t)starts.origin, last = first + starts.values.bits + access->size - 1;
    if (first < section->size &&
        !survives_linking(run, section, first, MINIMUM(last, section->size - 1), error))
        return false;
    Term items[1 << INDEX_MAX_BITS];
    for (unsigned byte = 0; byte < access->size; byte++) {
        for (unsigned i = 0; i < starts.values.count; i++) {
            uint64_t offset = (uint64_t)starts.origin + index_value(&starts.values, i) + byte;
            if (!section_byte(run, section, offset, &items[i], error))
                return false;
        }
        bytes[byte] = term_select(run->terms, starts.values.selector, items, starts.values.count);
    }
    return true;
}
