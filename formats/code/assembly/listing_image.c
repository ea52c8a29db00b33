// Relates the assembler's object to the listing that it came from.
#include "formats/code/assembly/listing_image.h"

#include "formats/code/assembly/dialect.h"
#include "formats/code/assembly/listing_translate.h"
#include "formats/text/scan.h"
#include "support/text.h"

static int compare_lines(const void *a, const void *b) {
    const SourceLine *first = a;
    const SourceLine *second = b;
    if (first->address != second->address)
        return first->address < second->address ? -1 : 1;
    return (first->line > second->line) - (first->line < second->line);
}

static bool add_line(const Listing *listing, Image *image, uint64_t address,
                     const Statement *statement) {
    const char *text = listing->shown ? listing->shown[statement->line] : statement->text;
    if (!text)
        return true;
    SourceLine line = {address, statement->line, strdup(text)};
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
        if ((at = strstr(at, LISTING_MARK)) && scan_text(&at, LISTING_MARK) &&
            scan_digits(&at, 10, &index) && index < listing->statements.count) {
            done =
                done && add_line(listing, image, symbol.address, &listing->statements.items[index]);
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

static const Statement *first_use(const Listing *listing, const char *name) {
    for (size_t i = 0; i < listing->statements.count; i++) {
        const Statement *statement = &listing->statements.items[i];
        const char *use = strstr(statement->text, name);
        if (use && !is_word_character(use[strlen(name)]))
            return statement;
    }
    return NULL;
}

// The assembler takes any word that it does not know for another file's symbol.
static const char *undefined_problem(const Listing *listing, const char *name) {
    size_t digits = strspn(name, "0123456789ABCDEF");
    if (starts_with(name, ".L"))
        return "is not defined, so the listing lacks its constants or labels; copy the whole "
               "output of the compiler's -S, or give the object file";
    const char *problem = NULL;
    if (listing->is_intel && digits > 0 && strcmp(name + digits, "h") == 0)
        problem = "would be read as a symbol; start a number with a digit, as in 0FFh";
    else if ((listing->is_stripped || listing->is_intel) && is_register_name(name, strlen(name)))
        problem =
            "would be read as a symbol; there is no such register, or AT&T syntax needs its %";
    const Statement *use = problem ? first_use(listing, name) : NULL;
    return use && !strcasestr(use->text, "rip") && !strchr(use->text, '@') ? problem : NULL;
}

static bool check_complete(const Listing *listing, const Image *image, Error *error) {
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        const char *problem =
            section->kind == SECTION_EXTERNAL ? undefined_problem(listing, section->name) : NULL;
        const Statement *use = problem ? first_use(listing, section->name) : NULL;
        if (problem)
            return FAIL(error, ERROR_INPUT, "%s:%u: %.100s %s", listing->name, use ? use->line : 1,
                        section->name, problem);
    }
    return true;
}

// A template's label starts with its result's type, which may have brackets of its own.
static size_t length_before_parameters(const char *label) {
    static const char vector[] = "__vector(";
    const char *at = label;
    while (*at && *at != '(')
        at += starts_with(at, vector) ? strlen(vector) : 1;
    return (size_t)(at - label);
}

// "blend(float __vector(4))" becomes "blend", unless it is overloaded.
static void shorten_names(Image *image) {
    Symbol *symbols = image->symbols.items;
    size_t count = image->symbols.count;
    for (size_t i = 0; i < count; i++) {
        char *name = symbols[i].name;
        size_t length = length_before_parameters(name);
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

bool listing_finish_image(const Listing *listing, Image *image, Error *error) {
    if (!collect_lines(listing, image, error))
        return false;
    image_sort_symbols(image);
    if (listing->is_stripped)
        shorten_names(image);
    return check_complete(listing, image, error);
}
