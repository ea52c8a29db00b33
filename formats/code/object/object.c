// Builds the format-neutral description of an object file.
#include "formats/code/object/object.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void object_free(Object *object) {
    for (size_t i = 0; i < object->texts.count; i++)
        free(object->texts.items[i]);
    free((void *)object->texts.items);
    free(object->sections.items);
    free(object->symbols.items);
    free(object->relocations.items);
    *object = (Object){0};
}

// Names can share bytes in a file without bound, so their sum is limited as well as each.
static bool admit_name(Object *object, const char *name, Error *error) {
    size_t length = strnlen(name, OBJECT_NAME_LIMIT + 1);
    object->name_bytes += length;
    if (length > OBJECT_NAME_LIMIT)
        return FAIL(error, ERROR_LIMIT, "a name is longer than the limit of %d bytes",
                    OBJECT_NAME_LIMIT);
    return object->name_bytes <= OBJECT_NAMES_LIMIT ||
           FAIL(error, ERROR_LIMIT, "the names fill more than the limit of %d MiB",
                OBJECT_NAMES_LIMIT >> 20);
}

const char *object_text(Object *object, Error *error, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        text = NULL;
    va_end(arguments);
    if (text && ARRAY_PUSH(&object->texts, text))
        return admit_name(object, text, error) ? text : NULL;
    free(text);
    error_set(error, ERROR_SYSTEM, "out of memory");
    return NULL;
}

bool object_add_section(Object *object, ObjectSection section, Error *error) {
    return admit_name(object, section.name, error) &&
           (ARRAY_PUSH(&object->sections, section) || FAIL_OUT_OF_MEMORY(error));
}

bool object_add_symbol(Object *object, ObjectSymbol symbol, Error *error) {
    if (object->symbols.count >= OBJECT_SYMBOL_LIMIT)
        return FAIL(error, ERROR_LIMIT, "more than the limit of %d symbols; split the file",
                    OBJECT_SYMBOL_LIMIT);
    return admit_name(object, symbol.name, error) &&
           (ARRAY_PUSH(&object->symbols, symbol) || FAIL_OUT_OF_MEMORY(error));
}

bool object_add_relocation(Object *object, ObjectRelocation relocation, Error *error) {
    if (object->relocations.count >= OBJECT_RELOCATION_LIMIT)
        return FAIL(error, ERROR_LIMIT, "more than the limit of %d relocations; split the file",
                    OBJECT_RELOCATION_LIMIT);
    return ARRAY_PUSH(&object->relocations, relocation) || FAIL_OUT_OF_MEMORY(error);
}

bool object_field(const Object *object, const ObjectRelocation *relocation, int64_t *value) {
    const ObjectSection *section = &object->sections.items[relocation->section];
    uint64_t bits = 0, size = relocation->size;
    if (size == 0 || size > sizeof bits || !table_fits(section->size, relocation->offset, size, 1))
        return false;
    if (section->bytes)
        memcpy(&bits, section->bytes + relocation->offset, size);
    uint64_t sign = UINT64_C(1) << (8 * size - 1);
    *value = (int64_t)((bits ^ sign) - sign);
    return true;
}
