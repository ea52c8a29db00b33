// Reads places in code as objdump and vshuf print them, and lists a function's loops.
#include "cli/emu/part.h"

#include "emu/explain/outline.h"
#include "formats/code/code.h"
#include "support/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { LOOPS_LISTED = 10 };

static bool read_number(const char *text, int base, uint64_t *number) {
    char *end;
    *number = strtoull(text, &end, base);
    return isxdigit((unsigned char)*text) && end > text && !*end;
}

// What objdump's addresses count from: a linked file's base, or an object's section.
static bool find_origin(const EmuOptions *options, const Image *image, uint64_t *origin,
                        Error *error) {
    size_t count = 0;
    *origin = image_base(image);
    for (size_t i = 0; i < image->sections.count && !image->fixed_distances; i++)
        if (image->sections.items[i].kind == SECTION_CODE && image->sections.items[i].size) {
            *origin = image->sections.items[i].address;
            count++;
        }
    const Symbol *function = count > 1 ? code_function(image, options->function, error) : NULL;
    if (function)
        *origin = image_section_at(image, function->address)->address;
    return count <= 1 || function;
}

static bool read_address(const EmuOptions *options, const Image *image, char *text,
                         uint64_t *address, Error *error) {
    char *plus = strrchr(text, '+');
    uint64_t offset = 0;
    if (!plus && !image_symbol(image, text) && read_number(text, 16, &offset)) {
        bool found = find_origin(options, image, address, error);
        *address += offset;
        return found;
    }
    if (plus && !read_number(plus + 1, starts_with_any_case(plus + 1, "0x") ? 16 : 10, &offset))
        return FAIL(error, ERROR_INPUT, "write a place as 0x4a10, f+0x20 or +0x20");
    if (plus)
        *plus = '\0';
    const Symbol *symbol = code_function(image, *text ? text : options->function, error);
    *address = symbol ? symbol->address + offset : 0;
    return symbol;
}

static bool read_line(const Image *image, const char *text, bool is_last, uint64_t *address,
                      Error *error) {
    uint64_t number;
    if (!read_number(text, 10, &number))
        return FAIL(error, ERROR_INPUT, "write it as 12..20");
    const SourceLine *best = NULL;
    for (size_t i = 0; i < image->lines.count; i++) {
        const SourceLine *line = &image->lines.items[i];
        if (is_last ? line->line <= number && (!best || line->line >= best->line)
                    : line->line >= number && (!best || line->line < best->line))
            best = line;
    }
    if (!best)
        return FAIL(error, ERROR_INPUT, "%s",
                    image->lines.count ? "there is no instruction there"
                                       : "the file has no lines; use --range");
    // The last line's code ends where that of another begins.
    const Section *section = image_section_at(image, best->address);
    *address = is_last && section ? section->address + section->size : best->address;
    if (is_last && best + 1 < image->lines.items + image->lines.count)
        *address = MINIMUM(*address, best[1].address);
    return true;
}

static bool choose_range(const EmuOptions *options, const Image *image, ByteRange *part,
                         Error *error) {
    const char *given = options->range ? options->range : options->lines;
    char *first = strdup(given), *second = first ? strstr(first, "..") : NULL;
    uint64_t end = 0;
    if (second)
        *second = '\0';
    CodeOutline outline = {0};
    bool read = (first || FAIL_OUT_OF_MEMORY(error)) &&
                (second || FAIL(error, ERROR_INPUT, "give a start and an end, as in %s",
                                options->range ? "0x4a10..0x4a58" : "12..20")) &&
                (options->range ? read_address(options, image, first, &part->address, error) &&
                                      read_address(options, image, second + 2, &end, error)
                                : read_line(image, first, false, &part->address, error) &&
                                      read_line(image, second + 2, true, &end, error)) &&
                (end > part->address || FAIL(error, ERROR_INPUT, "the range is empty")) &&
                code_outline_around(&outline, image, part->address, error);
    part->size = end - part->address;
    if (!read)
        error_locate(error, "--%s %s", options->range ? "range" : "lines", given);
    free(outline.items);
    free(first);
    return read;
}

static bool find_loops(const Image *image, uint64_t address, CodeLoops *loops, Error *error) {
    CodeOutline outline = {0};
    bool found = code_outline_around(&outline, image, address, error) &&
                 (code_outline_loops(&outline, loops) || FAIL_OUT_OF_MEMORY(error));
    free(outline.items);
    return found;
}

static void list_loops(Error *error, const Image *image, const Symbol *function,
                       const CodeLoops *loops) {
    for (size_t i = 0; i < MINIMUM(loops->count, LOOPS_LISTED); i++) {
        ByteRange loop = loops->items[i];
        const SourceLine *line = image_line_at(image, loop.address);
        size_t length = strlen(error->message);
        char place[64];
        if (line)
            snprintf(place, sizeof place, "line %u", line->line);
        else
            snprintf(place, sizeof place, "+0x%" PRIx64 "..+0x%" PRIx64,
                     loop.address - function->address,
                     loop.address + loop.size - function->address);
        snprintf(error->message + length, sizeof error->message - length, "%s--loop %zu (%s)%s",
                 i ? ", " : "; there is ", i + 1, place,
                 i + 1 == LOOPS_LISTED && loops->count > LOOPS_LISTED ? ", ..." : "");
    }
}

static bool choose_loop_at(const EmuOptions *options, const Image *image, CodeLoops *loops,
                           ByteRange *part, Error *error) {
    char *text = strdup(options->loop);
    uint64_t address;
    bool found = (text || FAIL_OUT_OF_MEMORY(error)) &&
                 read_address(options, image, text, &address, error) &&
                 find_loops(image, address, loops, error);
    free(text);
    for (size_t i = 0; found && i < loops->count; i++)
        if (address - loops->items[i].address < loops->items[i].size) {
            *part = loops->items[i];
            return true;
        }
    return found && FAIL(error, ERROR_INPUT, "no innermost loop holds that address");
}

static bool choose_loop(const EmuOptions *options, const Image *image, CodeLoops *loops,
                        ByteRange *part, Error *error) {
    uint64_t number;
    if (!read_number(options->loop, 10, &number))
        return choose_loop_at(options, image, loops, part, error);
    const Symbol *function = code_function(image, options->function, error);
    if (!function || !find_loops(image, function->address, loops, error))
        return false;
    if (number - 1 < loops->count) {
        *part = loops->items[number - 1];
        return true;
    }
    error_set(error, ERROR_INPUT, "%.200s has no such loop", function->name);
    list_loops(error, image, function, loops);
    return false;
}

static bool go_on(void *context, const Instruction *instruction, Error *error) {
    (void)context, (void)instruction, (void)error;
    return true;
}

static bool choose_function(const EmuOptions *options, const Image *image, CodeLoops *loops,
                            ByteRange *part, Error *error) {
    const Symbol *function = code_function(image, options->function, error);
    if (!function)
        return false;
    Stepper stepper = {.image = image, .pc = part->address = function->address};
    if (stepper_walk(&stepper, go_on, NULL, error))
        return true;
    if (stepper.transfer != TRANSFER_NONE && find_loops(image, part->address, loops, &(Error){0})) {
        size_t length = strlen(error->message);
        snprintf(error->message + length, sizeof error->message - length,
                 ", so choose a part with --range");
        list_loops(error, image, function, loops);
    }
    return false;
}

bool part_choose(const EmuOptions *options, const Image *image, ByteRange *part, Error *error) {
    *part = (ByteRange){0};
    if (options->range || options->lines)
        return choose_range(options, image, part, error);
    CodeLoops loops = {0};
    bool chosen =
        (options->loop ? choose_loop : choose_function)(options, image, &loops, part, error);
    if (!chosen && options->loop)
        error_locate(error, "--loop %s", options->loop);
    free(loops.items);
    return chosen;
}
