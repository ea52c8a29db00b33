// Turns assembly text into an image, through GNU as under limits.
#include "formats/code/assembly/assembler.h"

#include "formats/code/assembly/listing.h"
#include "formats/code/object/elf_loader.h"
#include "formats/text/scan.h"
#include "support/file.h"
#include "support/process.h"
#include "support/text.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum {
    MEBIBYTE = 1 << 20,
    BASE_CPU_SECONDS = 2, // and one more for each MiB of text
    BASE_MEMORY = 512 * MEBIBYTE,
    BASE_OUTPUT = 64 * MEBIBYTE,
    CLOCK_SECONDS_PER_CPU_SECOND = 30,
};

#define TOO_MUCH "look for a huge .zero, .fill, .org or .rept"

// Restates the assembler's first error in terms of the user's own lines.
static bool report_failure(const Listing *listing, char *messages, Error *error) {
    if (strstr(messages, "out of memory") || strstr(messages, "emory exhausted"))
        return FAIL(error, ERROR_LIMIT, "%s: the assembler reached its memory limit; " TOO_MUCH,
                    listing->name);
    const char *first = "it stopped without a message";
    for (char *line; (line = take_line(&messages));) {
        const char *cause = strcasestr(line, "error: ");
        if (!cause) {
            first = strstr(line, "Assembler messages") ? first : line;
            continue;
        }
        cause += strlen("error: ");
        const char *at = line;
        uint64_t number = 0;
        if (!scan_text(&at, "{standard input}:") || !scan_digits(&at, 10, &number) ||
            number - 2 >= listing->statements.count)
            return FAIL(error, ERROR_INPUT, "%s: %.300s", listing->name, cause);
        const Statement *statement = &listing->statements.items[number - 2];
        if (strstr(cause, statement->text))
            return FAIL(error, ERROR_INPUT, "%s:%u: %.300s", listing->name, statement->line, cause);
        return FAIL(error, ERROR_INPUT, "%s:%u: %.300s, in '%.200s'", listing->name,
                    statement->line, cause, statement->text);
    }
    return FAIL(error, ERROR_INPUT, "%s: the assembler failed: %.300s", listing->name, first);
}

static bool run_in(const char *directory, const Listing *listing, const Buffer *source,
                   Buffer *object, Error *error) {
    char path[PATH_MAX + sizeof "/code.o"];
    snprintf(path, sizeof path, "%s/code.o", directory);
    Command command = {
        .arguments = (const char *[]){"as", "--64", "--no-warn", "-o", path, NULL},
        .environment = (const char *[]){"LC_ALL=C", NULL},
        .input = source->data,
        .input_size = source->size,
        .cpu_seconds = BASE_CPU_SECONDS + (unsigned)(source->size / MEBIBYTE),
        .memory_bytes = BASE_MEMORY + 32 * source->size,
        .output_bytes = BASE_OUTPUT + 2 * source->size,
    };
    command.seconds = (double)command.cpu_seconds * CLOCK_SECONDS_PER_CPU_SECOND;
    ProcessResult result;
    bool done = process_run(&command, &result, error);
    if (done)
        done = result.status == 0 ? file_read(path, command.output_bytes, object, error)
                                  : report_failure(listing, result.errors.data, error);
    else if (error->kind == ERROR_TIMEOUT)
        error_set(error, ERROR_LIMIT, "%s: the assembler reached its time limit of %u s; " TOO_MUCH,
                  listing->name, command.cpu_seconds);
    else if (error->kind == ERROR_LIMIT)
        error_set(error, ERROR_LIMIT,
                  "%s: the assembler reached its output limit of %zu MiB; " TOO_MUCH, listing->name,
                  command.output_bytes / MEBIBYTE);
    else
        error_locate(error, "%s: assembly text needs GNU as, from binutils", listing->name);
    process_result_free(&result);
    unlink(path);
    return done;
}

// The assembler must seek in its output and deletes it first, so a real file it has to be.
static bool run_assembler(const Listing *listing, const Buffer *source, Buffer *object,
                          Error *error) {
    const char *parent = secure_getenv("TMPDIR");
    parent = parent && *parent ? parent : P_tmpdir;
    char directory[PATH_MAX];
    snprintf(directory, sizeof directory, "%s/vshuf-XXXXXX", parent);
    if (!mkdtemp(directory))
        return FAIL(error, ERROR_SYSTEM, "cannot make a directory in %s: %s; set TMPDIR", parent,
                    strerror(errno));
    bool done = run_in(directory, listing, source, object, error);
    rmdir(directory);
    return done;
}

static int compare_lines(const void *a, const void *b) {
    const SourceLine *first = a;
    const SourceLine *second = b;
    if (first->address != second->address)
        return first->address < second->address ? -1 : 1;
    return (first->line > second->line) - (first->line < second->line);
}

static bool add_line(Image *image, uint64_t address, const Statement *statement) {
    SourceLine line = {address, statement->line, strdup(statement->text)};
    if (!line.text || !ARRAY_PUSH(&image->lines, line)) {
        free(line.text);
        return false;
    }
    for (char *tab = line.text; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    return true;
}

// Turns the marks among the symbols into source lines.
static bool collect_lines(const Listing *listing, Image *image, Error *error) {
    bool done = true;
    size_t kept = 0;
    for (size_t i = 0; i < image->symbols.count; i++) {
        Symbol symbol = image->symbols.items[i];
        const char *at = symbol.name;
        uint64_t index = 0;
        if (scan_text(&at, LISTING_MARK) && scan_digits(&at, 10, &index) &&
            index < listing->statements.count) {
            done = done && add_line(image, symbol.address, &listing->statements.items[index]);
            free(symbol.name);
        } else {
            image->symbols.items[kept++] = symbol;
        }
    }
    image->symbols.count = kept;
    if (image->lines.count > 0)
        qsort(image->lines.items, image->lines.count, sizeof(SourceLine), compare_lines);
    return done || FAIL_OUT_OF_MEMORY(error);
}

static unsigned first_use(const Listing *listing, const char *name) {
    for (size_t i = 0; i < listing->statements.count; i++) {
        const Statement *statement = &listing->statements.items[i];
        const char *use = strstr(statement->text, name);
        if (use && !is_word_character(use[strlen(name)]))
            return statement->line;
    }
    return 1;
}

// No other file can define a local label, so one that is undefined was left out of the listing.
static bool check_complete(const Listing *listing, const Image *image, Error *error) {
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        if (section->kind == SECTION_EXTERNAL && starts_with(section->name, ".L"))
            return FAIL(
                error, ERROR_INPUT,
                "%s:%u: %.100s is not defined, so the listing lacks its constants or "
                "labels; copy the whole output of the compiler's -S, or give the object file",
                listing->name, first_use(listing, section->name), section->name);
    }
    return true;
}

// "blend(float __vector(4))" becomes "blend", unless it is overloaded.
static void shorten_names(Image *image) {
    Symbol *symbols = image->symbols.items;
    size_t count = image->symbols.count;
    for (size_t i = 0; i < count; i++) {
        char *name = symbols[i].name;
        size_t length = strcspn(name, "(");
        if (!symbols[i].is_function || length == 0 || !name[length])
            continue;
        bool is_shared = i > 0 && strncmp(symbols[i - 1].name, name, length) == 0 &&
                         strchr("(", symbols[i - 1].name[length]);
        for (size_t next = i + 1;
             !is_shared && next < count && strncmp(symbols[next].name, name, length + 1) == 0;
             next++)
            is_shared = symbols[next].is_function;
        if (!is_shared)
            name[length] = '\0';
    }
    image_sort_symbols(image);
}

static bool load(const Listing *listing, const Buffer *object, Image *image, Error *error) {
    if (!elf_load(object->data, object->size, image, error)) {
        error_locate(error, "%s", listing->name);
        return false;
    }
    if (!collect_lines(listing, image, error))
        return false;
    image_sort_symbols(image);
    if (listing->is_stripped)
        shorten_names(image);
    return check_complete(listing, image, error);
}

bool assemble(char *text, Image *image, Error *error) {
    Listing listing;
    Buffer source = {0};
    Buffer object = {0};
    bool done = listing_read(image->path, text, &listing, error) &&
                listing_translate(&listing, &source, &image->data_assumed, error) &&
                run_assembler(&listing, &source, &object, error) &&
                load(&listing, &object, image, error);
    buffer_free(&object);
    buffer_free(&source);
    free(listing.statements.items);
    return done;
}
