// Hands a file, or each member of an archive, to its format's reader, and links the result.
#include "formats/code/object/load.h"

#include "formats/code/object/archive.h"
#include "formats/code/object/coff/coff.h"
#include "formats/code/object/elf/elf.h"
#include "formats/code/object/mach_o/mach_o.h"

#include <string.h>

typedef struct {
    bool (*has_magic)(const uint8_t *bytes, size_t size);
    bool (*read)(const uint8_t *bytes, size_t size, Object *object, Error *error);
} ObjectFormat;

static const ObjectFormat formats[] = {
    {elf_has_magic, elf_read},
    {mach_o_has_magic, mach_o_read},
    {coff_has_magic, coff_read},
};

static const ObjectFormat *format_of(const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < LENGTH(formats); i++)
        if (formats[i].has_magic(bytes, size))
            return &formats[i];
    return NULL;
}

bool object_has_magic(const void *bytes, size_t size) {
    return archive_has_magic(bytes, size) || format_of(bytes, size);
}

static bool read_object(Objects *objects, const uint8_t *bytes, size_t size, Error *error) {
    const ObjectFormat *format = format_of(bytes, size);
    if (!format)
        return FAIL(error, ERROR_INPUT, "this is no object file");
    return (ARRAY_PUSH(objects, (Object){0}) || FAIL_OUT_OF_MEMORY(error)) &&
           format->read(bytes, size, &objects->items[objects->count - 1], error);
}

static bool suits_archive(const Objects *objects, Error *error) {
    const Object *first = objects->items, *last = first + objects->count - 1;
    if (last->is_linked)
        return FAIL(error, ERROR_INPUT, "this member is a linked file; extract it with ar x");
    if (last->target.bits != first->target.bits || last->target.system != first->target.system)
        return FAIL(error, ERROR_INPUT,
                    "this member is for another target than %s; extract one with ar x",
                    first->name);
    return true;
}

static bool is_bitcode(const ArchiveMember *member) {
    return member->size >= 4 && (memcmp(member->bytes, "BC\xC0\xDE", 4) == 0 ||
                                 memcmp(member->bytes, "\xDE\xC0\x17\x0B", 4) == 0);
}

// A member in no object format, such as Rust's metadata, defines nothing for a linker either. One
// of bitcode could define anything.
static bool read_member(void *context, const ArchiveMember *member, Error *error) {
    Objects *objects = context;
    if (!format_of(member->bytes, member->size) && !is_bitcode(member))
        return true;
    bool done = (!is_bitcode(member) ||
                 FAIL(error, ERROR_INPUT,
                      "this member is LLVM bitcode, not machine code; build without -flto, or "
                      "extract an object with ar x")) &&
                read_object(objects, member->bytes, member->size, error) &&
                suits_archive(objects, error);
    if (!done) {
        error_locate(error, "%.*s", (int)member->name_length, member->name);
        return false;
    }
    Object *object = &objects->items[objects->count - 1];
    object->name = object_text(object, error, "%.*s", (int)member->name_length, member->name);
    return object->name;
}

bool object_load_for(const void *bytes, size_t size, Roots roots, Image *image, Error *error) {
    Objects objects = {0};
    bool done =
        (archive_has_magic(bytes, size) ? archive_walk(bytes, size, read_member, &objects, error)
                                        : read_object(&objects, bytes, size, error)) &&
        link_objects(objects.items, objects.count, roots, image, error);
    for (size_t i = 0; i < objects.count; i++)
        object_free(&objects.items[i]);
    free(objects.items);
    return done;
}

bool object_load(const void *bytes, size_t size, Image *image, Error *error) {
    return object_load_for(bytes, size, (Roots){0}, image, error);
}
