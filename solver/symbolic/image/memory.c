// Reads the image's own data in a run.
#include "solver/symbolic/image/address.h"

#include "support/bits.h"

#include <string.h>

bool image_memory_forbid_writing(const SymbolicRun *run, Term base) {
    const Image *image = run->given.image;
    const SpecObject *object = base_object(run->spec, base);
    const Section *home =
        object ? image_section_at(image, image_memory_find_object(image, object)) : NULL;
    return home ? home->kind == SECTION_CONSTANT || home->kind == SECTION_CODE
                : role_of(run->terms, base, NULL) == ROLE_SECTION;
}

const char *image_memory_doubt(const SymbolicRun *run, Term base, uint64_t offset) {
    const Image *image = run->given.image;
    uint32_t number;
    if (run->image_facts.may_hide_variable)
        return "the code uses data without a name, which may be one of the source's globals";
    if (!image->fixed_distances || role_of(run->terms, base, &number) != ROLE_SECTION)
        return NULL;
    const Section *own = &image->sections.items[number];
    const Section *reached = image_section_at(image, own->address + offset);
    return reached && reached != own ? "an index leads from one section into another" : NULL;
}

static uint64_t number_at(const Section *section, uint64_t offset, uint64_t size) {
    uint64_t value = 0;
    if (section->bytes && size <= sizeof value)
        memcpy(&value, section->bytes + offset, size);
    return size == 4 ? (uint64_t)(int32_t)value : value;
}

static void note_extension(SymbolicRun *run, Term extended, Term value) {
    WideField field = {term_folded(run->terms, extended), term_folded(run->terms, value)};
    for (size_t i = 0; i < run->image_facts.fields.count; i++)
        if (run->image_facts.fields.items[i].extended == field.extended)
            return;
    if (field.extended == field.value)
        return;
    run->out_of_memory |= !ARRAY_PUSH(&run->image_facts.fields, field);
    run_assume(run, term_eq(run->terms, extended, value));
}

static bool field_of(SymbolicRun *run, const Section *section, const Relocation *relocation,
                     Term *field, Error *error) {
    Terms *terms = run->terms;
    uint64_t number = number_at(section, relocation->address - section->address, relocation->size);
    if (!image_field_value(run, relocation, number, field, error))
        return false;
    if (relocation->size == 8)
        return true;
    Term value = *field;
    *field = term_extract(terms, value, 0, 32);
    if (run->given.image->target.bits == 32)
        return true;
    note_extension(run, term_sign_extend(terms, *field, 64), value);
    if (relocation->origin == NO_SECTION && number <= INT32_MAX)
        note_extension(run, term_zero_extend(terms, *field, 64), value);
    return true;
}

static bool section_byte(SymbolicRun *run, const Section *section, uint64_t offset, Term *byte,
                         Error *error) {
    if (offset >= section->size || section->kind == SECTION_WRITABLE) {
        *byte = term_fresh(run->terms, 8);
        return true;
    }
    const Relocation *relocation =
        image_relocation_in(run->given.image, section->address + offset, 1);
    if (!relocation) {
        *byte = term_constant(run->terms, 8, section->bytes ? section->bytes[offset] : 0);
        return true;
    }
    if (!field_of(run, section, relocation, byte, error))
        return false;
    *byte = term_extract(run->terms, *byte,
                         8 * (unsigned)(section->address + offset - relocation->address), 8);
    return true;
}

static Term entry_of(Terms *terms, const Term *bytes, unsigned size) {
    Vector vector = {.size = size};
    memcpy(vector.byte, bytes, size * sizeof *bytes);
    return term_folded(terms,
                       term_sign_extend(terms, vector_lane(terms, &vector, 8 * size, 0), 64));
}

bool image_memory_entry(SymbolicRun *run, const Section *section, uint64_t offset, unsigned size,
                        Term *entry, Error *error) {
    Term bytes[sizeof(uint64_t)];
    for (unsigned i = 0; i < size; i++)
        if (!section_byte(run, section, offset + i, &bytes[i], error))
            return false;
    *entry = entry_of(run->terms, bytes, size);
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
    // Whether the neighbour is another entry or a fault depends on the rest of the program.
    if (section->is_piece && location.index == NO_TERM && !access->enabled &&
        (location.offset >= section->size || access->size > section->size - location.offset))
        return FAIL(error, ERROR_UNSUPPORTED,
                    "it reads across entries of %s, which a linker may reorder", section->name);
    Term items[1 << INDEX_MAX_BITS];
    for (unsigned byte = 0; byte < access->size; byte++) {
        for (unsigned i = 0; i < starts.values.count; i++) {
            uint64_t offset = (uint64_t)starts.origin + index_value(&starts.values, i) + byte;
            if (!section_byte(run, section, offset, &items[i], error))
                return false;
        }
        bytes[byte] = term_select(run->terms, starts.values.selector, items, starts.values.count);
    }
    if (starts.values.count > 1 && (access->size == 4 || access->size == 8)) {
        TableRead table = {entry_of(run->terms, bytes, access->size), number, access->size,
                           starts.origin, starts.values};
        run->out_of_memory |= !ARRAY_PUSH(&run->image_facts.tables, table);
    }
    return true;
}
