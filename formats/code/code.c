// Tells which form machine code is in, and hands it to that form's reader.
#include "formats/code/code.h"

#include "formats/code/assembly/assembler.h"
#include "formats/code/disassembly.h"
#include "formats/code/hex.h"
#include "formats/code/listings/nasm.h"
#include "formats/code/listings/readers.h"
#include "formats/code/object/layout.h"
#include "formats/code/object/load.h"
#include "support/file.h"
#include "support/text.h"

#include <stdio.h>
#include <string.h>

// Dumped code does not show where it lay. A JIT that has constants aligns them.
enum { DUMP_ALIGNMENT = 64, NAMES_LISTED = 8 };

static bool has_magic(const Buffer *content, const char *magic) {
    return content->size >= strlen(magic) && memcmp(content->data, magic, strlen(magic)) == 0;
}

static const char *foreign_format(const Buffer *content) {
    static const char windows[] =
        "a linked Windows file, but only objects are read; give the .obj or .lib file";
    static const struct {
        const char *magic, *description;
    } formats[] = {
        {"MZ\x90", windows},
        {"MZx", windows},
        {"BC\xC0\xDE", "LLVM bitcode, not machine code; give it as the source, or compile it with "
                       "llc (or without -flto)"},
        {"\x1F\x8B", "compressed; unpack it with gunzip"},
    };
    for (size_t i = 0; i < LENGTH(formats); i++)
        if (has_magic(content, formats[i].magic))
            return formats[i].description;
    return NULL;
}

static bool add_bytes(const void *bytes, size_t size, uint64_t alignment, Image *image,
                      Error *error) {
    if (size == 0)
        return FAIL(error, ERROR_INPUT, "%s: there is no code", image->path);
    Section section = {.name = ".text", .kind = SECTION_CODE, .size = size, .alignment = alignment};
    section.bytes = (uint8_t *)bytes;
    if (!layout_add(image, &section, error))
        return false;
    image->bare_end = section.address + size;
    Symbol symbol = {.name = CODE_DEFAULT_FUNCTION,
                     .address = section.address,
                     .size = size,
                     .is_function = true};
    return image_add_symbol(image, &symbol) || FAIL_OUT_OF_MEMORY(error);
}

// Whether the line has one of the words, then a quote, and then a character that is normalized.
static bool has_loose_data(const char *line, const char *end) {
    static const char *const words[] = {".ascii", ".asciz", ".string", "db ", "db\t", "db\xC2"};
    static const char *const loose[] = {"\xC2\xA0", "\xEF\xBB\xBF"};
    const char *quote = line + strcspn(line, "\"'`\n");
    bool is_data = false;
    for (size_t i = 0; quote < end && i < LENGTH(words); i++)
        for (const char *at = line; at < quote; at++)
            is_data |= starts_with_any_case(at, words[i]);
    const char *last = is_data ? memrchr(quote, *quote, (size_t)(end - quote)) : NULL;
    for (size_t i = 0; last && i < LENGTH(loose); i++)
        if (memmem(quote, (size_t)(last - quote), loose[i], strlen(loose[i])))
            return true;
    return false;
}

// In a string, what pasting leaves behind could as well be meant as bytes.
static bool check_strings(const Buffer *content, const char *path, Error *error) {
    const char *line = content->size > 0 && strpbrk(content->data, "\xC2\xEF") ? content->data : "";
    for (unsigned number = 1; *line; number++) {
        const char *end = strchrnul(line, '\n');
        if (has_loose_data(line, end))
            return FAIL(error, ERROR_INPUT,
                        "%s:%u: a no-break space in a string could be data, or a trace of pasting; "
                        "write a plain space, or its bytes as numbers",
                        path, number);
        line = end + (*end != '\0');
    }
    return true;
}

static bool read_text(Buffer *content, const AssemblyOptions *options, Image *image, Error *error) {
    if (!check_strings(content, image->path, error) || !text_normalize(content, image->path, error))
        return false;
    const PrintoutReader *reader = printout_reader_for(content->data);
    if (reader)
        return printout_read(reader, content->data, options->expected, image, error);
    if (hex_is_text(content->data)) {
        Buffer bytes = {0};
        image->target = options->expected;
        bool done = hex_read(image->path, content->data, image->target.bits, &bytes, error) &&
                    add_bytes(bytes.data, bytes.size, DUMP_ALIGNMENT, image, error);
        buffer_free(&bytes);
        return done;
    }
    if (disassembly_is_text(content->data))
        return disassembly_read(content->data, image, error);
    return nasm_is_text(content->data) ? nasm_read(content->data, options->expected, image, error)
                                       : assemble(content->data, options, image, error);
}

static bool read_any(Buffer *content, const AssemblyOptions *options, Roots roots, Image *image,
                     Error *error) {
    const char *extension = strrchr(image->path, '.');
    if (object_has_magic(content->data, content->size)) {
        bool loaded = object_load_for(content->data, content->size, roots, image, error);
        if (!loaded)
            error_locate(error, "%s", image->path);
        return loaded;
    }
    if (extension && strcmp(extension, ".bin") == 0) {
        image->target = options->expected;
        return add_bytes(content->data, content->size, DUMP_ALIGNMENT, image, error);
    }
    if (foreign_format(content))
        return FAIL(error, ERROR_INPUT, "%s: this is %s", image->path, foreign_format(content));
    return read_text(content, options, image, error);
}

static bool begin(const char *name, Image *image, Error *error) {
    *image = (Image){.path = strdup(name)};
    return image->path || FAIL_OUT_OF_MEMORY(error);
}

static bool end(bool done, Image *image) {
    if (done) {
        image_sort_symbols(image);
    } else {
        image_free(image);
        *image = (Image){0};
    }
    return done;
}

bool code_read_file(const char *path, Image *image, Error *error) {
    return code_read_functions(path, NULL, 0, (Target){0}, image, error);
}

bool code_read_memory_for(const char *name, const void *data, size_t size, Target expected,
                          Image *image, Error *error) {
    Buffer content = {0};
    AssemblyOptions options = {.expected = expected};
    options.is_argument =
        strcmp(name, CODE_ARGUMENT) == 0 || size == 0 || !memchr(data, '\n', size);
    bool done = begin(name, image, error) &&
                (buffer_append(&content, data, size) || FAIL_OUT_OF_MEMORY(error)) &&
                read_any(&content, &options, (Roots){0}, image, error);
    buffer_free(&content);
    return end(done, image);
}

bool code_read_memory(const char *name, const void *data, size_t size, Image *image, Error *error) {
    return code_read_memory_for(name, data, size, (Target){0}, image, error);
}

bool code_from_bytes(const char *name, const uint8_t *bytes, size_t size, uint64_t alignment,
                     Image *image, Error *error) {
    return end(begin(name, image, error) && add_bytes(bytes, size, alignment, image, error), image);
}

bool code_read_functions(const char *path, const char *const *names, size_t count, Target expected,
                         Image *image, Error *error) {
    Buffer content = {0};
    bool done = begin(file_display_name(path), image, error) &&
                file_read(path, FILE_SIZE_LIMIT, &content, error) &&
                read_any(&content, &(AssemblyOptions){.expected = expected}, (Roots){names, count},
                         image, error);
    buffer_free(&content);
    return end(done, image);
}

static bool has_code(const Image *image) {
    for (size_t i = 0; i < image->sections.count; i++)
        if (image->sections.items[i].kind == SECTION_CODE && image->sections.items[i].size > 0)
            return true;
    return false;
}

const Symbol *code_function(const Image *image, const char *name, Error *error) {
    const Symbol *named = name ? image_symbol(image, name) : NULL;
    const Section *home = named ? image_section_at(image, named->address) : NULL;
    if (named && (named->is_function || (home && home->kind == SECTION_CODE)))
        return named;
    if (name && image_refusal(image, name)) {
        error_set(error, ERROR_INPUT, "%s: %.200s %s", image->path, name,
                  image_refusal(image, name));
        return NULL;
    }

    char choices[NAMES_LISTED * 64] = "";
    const Symbol *only = NULL;
    size_t count = 0;
    for (size_t i = 0; i < image->symbols.count; i++) {
        const Symbol *symbol = &image->symbols.items[i];
        if (!symbol->is_function)
            continue;
        only = symbol;
        if (++count <= NAMES_LISTED)
            snprintf(choices + strlen(choices), sizeof choices - strlen(choices), "%s%.60s",
                     count > 1 ? ", " : "", symbol->name);
    }
    const char *more = count > NAMES_LISTED ? ", ..." : "";
    if (count == 0)
        error_set(error, ERROR_INPUT, "%s: there is no %s in it", image->path,
                  has_code(image) ? "named function" : "code");
    else if (name)
        error_set(error, ERROR_INPUT, "%s: there is no function %.200s; it has %s%s", image->path,
                  name, choices, more);
    else if (count > 1)
        error_set(error, ERROR_INPUT,
                  "%s: there are %zu functions (%s%s); choose one with --function", image->path,
                  count, choices, more);
    return !name && count == 1 ? only : NULL;
}
