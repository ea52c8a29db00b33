// Chooses the objects to link, and runs the linker's passes over them.
#include "formats/code/object/link.h"

#include <string.h>

static bool defines_root(const Object *object, Roots roots) {
    for (size_t i = 0; i < object->symbols.count; i++) {
        const ObjectSymbol *symbol = &object->symbols.items[i];
        for (size_t j = 0; symbol->place != SYMBOL_UNDEFINED && j < roots.count; j++) {
            size_t length = strcspn(roots.names[j], "#"); // "f#2" is the second of that name
            const char *name = source_name(symbol);
            if (strncmp(name, roots.names[j], length) == 0 && !name[length])
                return true;
        }
    }
    return false;
}

// If no object defines a root, all are linked, so that the message can list what there is.
static bool choose_inputs(Linker *linker, Roots roots) {
    size_t *pending = calloc(linker->count + 1, sizeof *pending), count = 0;
    if (!pending)
        return FAIL_OUT_OF_MEMORY(linker->error);
    for (size_t i = 0; linker->count > 1 && i < linker->count; i++)
        if (defines_root(linker->inputs[i].object, roots))
            pending[count++] = i;
    for (size_t i = 0; i < (count ? count : linker->count); i++)
        linker->inputs[count ? pending[i] : i].is_needed = true;
    while (count > 0) {
        const Object *object = linker->inputs[pending[--count]].object;
        for (size_t i = 0; i < object->symbols.count; i++) {
            const Export *export = link_find_export(linker, &object->symbols.items[i]);
            if (export && !linker->inputs[export->input].is_needed) {
                linker->inputs[export->input].is_needed = true;
                pending[count++] = export->input;
            }
        }
    }
    free(pending);
    return true;
}

static bool run_passes(Linker *linker, Roots roots) {
    if (!link_collect_exports(linker) || !choose_inputs(linker, roots))
        return false;
    for (size_t i = 0; i < linker->count; i++)
        if (linker->inputs[i].is_needed && !link_add_sections(linker, &linker->inputs[i]))
            return false;
    return link_list_symbols(linker) && link_relocate(linker);
}

bool link_objects(const Object *objects, size_t count, Roots roots, Image *image, Error *error) {
    Linker linker = {.count = count, .image = image, .error = error};
    if (!(linker.inputs = calloc(count + 1, sizeof *linker.inputs)))
        return FAIL_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        linker.inputs[i].object = &objects[i];
    if (count > 0) {
        image->target = objects->target;
        image->fixed_distances = objects->is_linked;
        image->fixed_addresses = objects->has_fixed_addresses;
    }
    bool done = run_passes(&linker, roots);
    for (size_t i = 0; i < count; i++) {
        free(linker.inputs[i].pieces.items);
        free(linker.inputs[i].first_piece);
    }
    free(linker.inputs);
    free(linker.exports.items);
    free(linker.stand_ins.sections.items);
    free(linker.slots.sections.items);
    key_table_free(&linker.export_names);
    key_table_free(&linker.stand_ins.keys);
    key_table_free(&linker.slots.keys);
    return done;
}
