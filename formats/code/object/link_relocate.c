// Fills in the fields that relocations name, and records what each depends on. Makes the GOT's
// slots, and stand-ins for what is undefined or not modelled.
#include "formats/code/object/layout.h"
#include "formats/code/object/link.h"

#include "support/buffer.h"

#include <string.h>

// Where a symbol turned out to be.
typedef struct {
    uint64_t address;
    uint32_t section; // NO_SECTION for a number
    SymbolBinding binding;
    bool is_named;
} Resolved;

static Resolved start_of(const Linker *linker, uint32_t section) {
    return (Resolved){linker->image->sections.items[section].address, section, BINDING_FIXED, true};
}

// Sets `*is_new` if the caller must now add the section.
static bool find_made(Linker *linker, MadeSections *made, const void *key, size_t size,
                      uint32_t *section, bool *is_new) {
    uint32_t number;
    if (!key_table_add(&made->keys, key, size, &number))
        return FAIL_OUT_OF_MEMORY(linker->error);
    *is_new = number == made->sections.count;
    if (*is_new && !ARRAY_PUSH(&made->sections, (uint32_t)linker->image->sections.count))
        return FAIL_OUT_OF_MEMORY(linker->error);
    *section = made->sections.items[number];
    return true;
}

// For the undefined symbol `name` or, given a refusal, for what is not modelled.
static bool stand_in(Linker *linker, const char *refusal, const char *name, Resolved *resolved) {
    Buffer key = {0};
    uint32_t section;
    bool is_new;
    bool done = (buffer_print(&key, "%c%s%s%s", refusal ? '?' : '=', refusal ? refusal : "",
                              refusal && *name ? " " : "", name) ||
                 FAIL_OUT_OF_MEMORY(linker->error)) &&
                find_made(linker, &linker->stand_ins, key.data, key.size, &section, &is_new) &&
                (!is_new ||
                 layout_add_external(linker->image, key.data + 1, refusal != NULL, linker->error));
    buffer_free(&key);
    if (done)
        *resolved = start_of(linker, section);
    return done;
}

// `meant` is how far from a section's symbol the thing referred to lies.
static bool resolve(Linker *linker, const LinkInput *input, uint32_t index, uint64_t meant,
                    Resolved *resolved) {
    const ObjectSymbol *symbol = &input->object->symbols.items[index];
    const Export *export = symbol->refusal ? NULL : link_find_export(linker, symbol);
    if (export && export->is_ambiguous)
        return stand_in(linker, "one of the archive's several definitions of", source_name(symbol),
                        resolved);
    if (export) {
        input = &linker->inputs[export->input];
        symbol = &input->object->symbols.items[export->symbol];
    }
    if (symbol->refusal || symbol->place == SYMBOL_UNDEFINED || symbol->is_indirect)
        return stand_in(linker, symbol->refusal, source_name(symbol), resolved);
    *resolved = (Resolved){symbol->value, NO_SECTION, symbol->binding, !symbol->is_section};
    if (symbol->place == SYMBOL_NUMBER)
        return true;
    const ObjectSection *home = &input->object->sections.items[symbol->section];
    meant = symbol->is_section ? meant : 0;
    resolved->section =
        link_find_piece(linker, input, symbol->section, symbol->value + meant, &resolved->address);
    resolved->address -= meant;
    return resolved->section != NO_SECTION ||
           stand_in(linker, home->refusal ? home->refusal : "an address outside", home->name,
                    resolved);
}

static bool record(Linker *linker, uint32_t home, Relocation relocation, uint64_t value) {
    const Section *section = &linker->image->sections.items[home];
    if (section->bytes && relocation.size <= sizeof value)
        memcpy(section->bytes + (relocation.address - section->address), &value, relocation.size);
    return ARRAY_PUSH(&linker->image->relocations, relocation) || FAIL_OUT_OF_MEMORY(linker->error);
}

static Relocation relocation_to(Resolved target, uint64_t address, uint64_t size) {
    return (Relocation){.address = address,
                        .size = size,
                        .symbol = target.is_named ? target.address : 0,
                        .target = target.section,
                        .origin = NO_SECTION,
                        .binding = target.binding};
}

// Replaces a symbol with the slot that holds its address. Slots have no fixed order.
static bool find_slot(Linker *linker, Resolved *resolved) {
    Image *image = linker->image;
    uint64_t key[] = {resolved->address, resolved->section, resolved->binding};
    uint32_t section;
    bool is_new;
    if (!find_made(linker, &linker->slots, key, sizeof key, &section, &is_new))
        return false;
    Section slot = {.name = ".got",
                    .kind = SECTION_CONSTANT,
                    .size = image->target.bits / 8,
                    .alignment = image->target.bits / 8,
                    .bytes = (uint8_t *)&resolved->address,
                    .is_piece = true};
    if (is_new && !(layout_add_piece(image, &slot, linker->error) &&
                    record(linker, section, relocation_to(*resolved, slot.address, slot.size),
                           resolved->address)))
        return false;
    *resolved = start_of(linker, section);
    return true;
}

// All of a linked file's sections move together, so any serves for an address between them.
static Resolved resolve_address(const Linker *linker, uint64_t address, uint32_t otherwise) {
    const Section *section = image_section_at(linker->image, address);
    bool is_own = section && section->kind != SECTION_EXTERNAL;
    return (Resolved){.section =
                          is_own ? (uint32_t)(section - linker->image->sections.items) : otherwise};
}

// A concrete run that follows the field finds the stand-in too.
static bool refuse(Linker *linker, uint32_t home, const ObjectRelocation *source, uint64_t address,
                   const char *refusal) {
    const Section *section = &linker->image->sections.items[home];
    uint64_t size = MINIMUM(source->size, section->address + section->size - address);
    Resolved unknown;
    if (!stand_in(linker, refusal, "", &unknown))
        return false;
    uint64_t value = unknown.address - (source->origin == FROM_FIELD ? address + size : 0);
    return record(linker, home, relocation_to(unknown, address, size), value);
}

static bool apply(Linker *linker, const LinkInput *input, const ObjectRelocation *source) {
    uint64_t field = 0, addend = (uint64_t)source->addend;
    uint32_t home = link_find_piece(linker, input, source->section, source->offset, &field);
    if (input->object->sections.items[source->section].refusal || source->size == 0)
        return true;
    const Section *section = home == NO_SECTION ? NULL : &linker->image->sections.items[home];
    if (!section || field - section->address >= section->size ||
        (!source->refusal && !table_fits(section->size, field - section->address, source->size, 1)))
        return FAIL_DAMAGED(linker->error, "object", "a relocation's place");
    if (source->refusal || !section->bytes)
        return refuse(linker, home, source, field,
                      source->refusal ? source->refusal
                                      : "an address in a section without content");

    Resolved target, origin = {.section = NO_SECTION};
    if (source->target == TO_ADDRESS)
        target = resolve_address(linker, addend, home);
    else if (!resolve(linker, input, source->symbol,
                      source->target == TO_SYMBOL ? addend + source->bias : 0, &target))
        return false;
    if (target.binding == BINDING_INTERPOSABLE && !source->is_dynamic)
        target.binding = BINDING_FIXED;
    if (source->origin == FROM_FIELD)
        origin = (Resolved){.address = field, .section = home};
    if ((source->target == TO_SLOT && !find_slot(linker, &target)) ||
        (source->origin == FROM_SYMBOL &&
         !resolve(linker, input, source->origin_symbol, 0, &origin)))
        return false;
    uint64_t value = target.address + addend - origin.address;
    if (origin.binding > BINDING_INTERPOSABLE)
        return refuse(linker, home, source, field, "a distance from a replaceable symbol");
    if (source->size == 4 && (int64_t)value != (int32_t)value)
        return refuse(linker, home, source, field, "an address that overflows its field");
    Relocation relocation = relocation_to(target, field, source->size);
    relocation.origin = origin.section;
    return record(linker, home, relocation, value);
}

static int compare_relocations(const void *a, const void *b) {
    uint64_t left = ((const Relocation *)a)->address, right = ((const Relocation *)b)->address;
    return (left > right) - (left < right);
}

static bool sort_relocations(Linker *linker) {
    Image *image = linker->image;
    Relocation *all = image->relocations.items;
    size_t kept = 0;
    if (image->relocations.count > 0)
        qsort(all, image->relocations.count, sizeof *all, compare_relocations);
    for (size_t i = 0; i < image->relocations.count; i++) {
        Relocation *last = kept > 0 ? &all[kept - 1] : NULL;
        if (!last || last->address + last->size <= all[i].address) {
            all[kept++] = all[i];
            continue;
        }
        Resolved unknown;
        if (!stand_in(linker, "a field with several relocations", "", &unknown))
            return false;
        *last = relocation_to(unknown, last->address,
                              MAXIMUM(last->size, all[i].address + all[i].size - last->address));
    }
    image->relocations.count = kept;
    return true;
}

bool link_relocate(Linker *linker) {
    for (size_t i = 0; i < linker->count; i++) {
        const LinkInput *input = &linker->inputs[i];
        for (size_t j = 0; input->is_needed && j < input->object->relocations.count; j++)
            if (!apply(linker, input, &input->object->relocations.items[j]))
                return false;
    }
    return sort_relocations(linker);
}
