// Reads what Go's compiler and assembler print under -S, by the bytes after each symbol.
#include "formats/code/listings/readers.h"

#include "formats/text/scan.h"
#include "support/text.h"

#include <ctype.h>

#define COPY_ALL "copy the whole output of go build -gcflags=-S"

typedef struct {
    Printout *printout;
    bool has_symbol;
    bool is_kept; // a variable's first value is of no use, and nor is debug information
} GoReader;

// "0x0004 00004 (main.go:15)\tRET". The offset is there in hexadecimal, and then in decimal.
static bool scan_row(const char **cursor, uint64_t *offset) {
    const char *at = *cursor;
    uint64_t again = 0;
    if (!starts_with_any_case(at, "0x") || !scan_number(&at, offset))
        return false;
    at = skip_blanks(at);
    if (!scan_digits(&at, 10, &again) || again != *offset || *(at = skip_blanks(at)) != '(')
        return false;
    // A path may have parentheses too, so the place ends at a line number.
    for (; *at && *at != '\n'; at++) {
        if (*at == ')' && strchr(" \t", at[1]) &&
            (isdigit((unsigned char)at[-1]) || strchr("]>", at[-1]))) {
            *cursor = skip_blanks(at + 1);
            return true;
        }
    }
    return false;
}

// In "main.Zip STEXT nosplit size=5 args=0x20", where "STEXT" starts. A name may have spaces, or be
// empty.
static const char *find_kind(const char *line, uint64_t *size) {
    const char *end = strchrnul(line, '\n');
    const char *kind = NULL;
    const char *found = NULL;
    for (const char *at = line; at < end; at++) {
        const char *number = at;
        if ((at > line && !strchr(" \t", at[-1])) || strchr(" \t", *at))
            continue;
        size_t length = strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
        if (*at == 'S' && length > 3 && strchr(" \t", at[length]))
            kind = at;
        else if (kind && scan_text(&number, "size=") && scan_digits(&number, 10, size))
            found = kind;
    }
    return found;
}

static bool recognizes(const char *line) {
    uint64_t number = 0;
    const char *end = strchrnul(line, '\n');
    if (strchr("#;/", *line))
        return false;
    return scan_row(&line, &number) ||
           (memmem(line, (size_t)(end - line), "STEXT", 5) && find_kind(line, &number)) ||
           (starts_with(line, "TEXT") && memmem(line, (size_t)(end - line), "(SB)", 4));
}

// Rows without bytes of their own share an offset with the next instruction.
static bool read_row(GoReader *reader, uint64_t offset, const char *text) {
    Printout *printout = reader->printout;
    PrintedUnit *unit = printout_unit(printout);
    if (!reader->is_kept || unit->is_constant || unit->bytes.size > 0)
        return PRINTOUT_FAIL(printout, "this row has no STEXT line before it; " COPY_ALL);
    if (unit->rows.count > 0 && unit->rows.items[unit->rows.count - 1].offset > offset)
        return PRINTOUT_FAIL(printout, "this row is out of order; " COPY_ALL);
    if (unit->rows.count > 0 && unit->rows.items[unit->rows.count - 1].offset == offset)
        unit->rows.count--;
    if (!printout_add_row(printout, text, NULL))
        return false;
    unit->rows.items[unit->rows.count - 1].offset = offset;
    return true;
}

// "0x0010 c5 f9 62 c1 c3     ..b..". A wider gap, or the size, tells the bytes from the characters.
static bool read_bytes(GoReader *reader, uint64_t offset, const char *at) {
    enum { BYTES_PER_LINE = 16 };
    PrintedUnit *unit = printout_unit(reader->printout);
    if (offset != unit->bytes.size)
        return PRINTOUT_FAIL(reader->printout, "the bytes before these are missing; " COPY_ALL);
    for (int count = 0; count < BYTES_PER_LINE && unit->bytes.size < unit->size; count++, at += 3) {
        if (!*at || hex_word_length(at + 1) != 2)
            break;
        if (!printout_add_bytes(reader->printout, at + 1, 2))
            return false;
    }
    return true;
}

// "rel 4+4 t=R_PCREL main.table+16". Older versions give the type as a number that varies.
static bool read_relocation(GoReader *reader, const char *at) {
    Printout *printout = reader->printout;
    uint64_t offset = 0, size = 0, addend = 0;
    if (!scan_number(&at, &offset) || !scan_text(&at, "+") || !scan_number(&at, &size) ||
        !scan_text(&at, "t=") || size > sizeof(uint64_t))
        return PRINTOUT_FAIL(printout, "this is not a relocation as Go prints it; " COPY_ALL);
    if (size == 0) // a note for the linker
        return true;
    size_t type_length = strcspn(at, " \t");
    const char *name = skip_blanks(at + type_length);
    const char *plus = strrchr(name, '+');
    const char *number = plus ? plus + 1 + (plus[1] == '-') : "";
    bool is_absolute = is_listed(at, type_length, "R_ADDR");
    bool is_known = (is_absolute || is_listed(at, type_length, "R_PCREL R_CALL")) && plus > name &&
                    scan_digits(&number, 10, &addend) && !*number && addend <= INT32_MAX;
    PrintedField field = {offset, (unsigned)size, size == 4 && !is_absolute ? 4 : 0, NULL};
    Buffer expression = {0};
    bool done = !is_known ||
                (printout_quote(&expression, name, (size_t)(plus - name)) &&
                 buffer_print(&expression, "%c%u", plus[1] == '-' ? '-' : '+', (unsigned)addend));
    done = done ? printout_add_field(printout, field, expression.data)
                : FAIL_OUT_OF_MEMORY(printout->error);
    buffer_free(&expression);
    return done;
}

static bool has_relocation(const PrintedUnit *unit, size_t start, size_t end) {
    for (size_t i = 0; i < unit->fields.count; i++)
        if (unit->fields.items[i].offset >= start && unit->fields.items[i].offset < end)
            return true;
    return false;
}

// Without its relocation, a row that names a symbol would refer to the next instruction.
static bool check_relocations(Printout *printout, const PrintedUnit *unit) {
    for (size_t i = 0; i < unit->rows.count; i++) {
        const PrintedRow *row = &unit->rows.items[i];
        size_t end = i + 1 < unit->rows.count ? row[1].offset : unit->size;
        if (end > row->offset && strstr(row->shown, "(SB)") &&
            !is_listed(row->shown, word_length(row->shown), "text funcdata nop") &&
            !has_relocation(unit, row->offset, end)) {
            printout->line = row->line;
            return PRINTOUT_FAIL(printout, "this row's rel line is missing; " COPY_ALL);
        }
    }
    return true;
}

static bool end_symbol(GoReader *reader) {
    Printout *printout = reader->printout;
    const PrintedUnit *unit = printout_unit(printout);
    if (!reader->is_kept || unit->is_constant)
        return true;
    unsigned line = printout->line;
    printout->line = unit->line;
    if (unit->bytes.size != unit->size)
        return PRINTOUT_FAIL(printout, "%.200s has %zu of its %zu bytes; " COPY_ALL, unit->name,
                             unit->bytes.size, unit->size);
    for (size_t i = 0; i < unit->rows.count; i++) {
        const PrintedRow *row = &unit->rows.items[i];
        if (strcmp(row->shown, "RET") == 0 &&
            (row->offset >= unit->size || (uint8_t)unit->bytes.data[row->offset] != 0xC3))
            return PRINTOUT_FAIL(printout, "%.200s is not x86 code; build with GOARCH=amd64",
                                 unit->name);
    }
    printout->line = line;
    return check_relocations(printout, unit);
}

// Go's linker aligns a constant to the largest power of two that fits in it, but not a string.
static unsigned alignment_of(const char *name, const char *attributes, uint64_t size) {
    enum { LARGEST_ALIGNMENT = 32 };
    const char *stated = strstr(attributes, "align=");
    uint64_t alignment = 0;
    if (stated && scan_text(&stated, "align=") && scan_number(&stated, &alignment) && alignment)
        return 1U << __builtin_ctzll(alignment | LARGEST_ALIGNMENT);
    if (size == 0 || starts_with(name, "go:string.") || starts_with(name, "go.string.") ||
        starts_with(name, "type:.namedata."))
        return 1;
    return 1U << (63 - __builtin_clzll(MINIMUM(size, LARGEST_ALIGNMENT)));
}

static bool begin_symbol(GoReader *reader, const char *line, const char *kind, uint64_t size) {
    bool is_constant = starts_with(kind, "SRODATA");
    size_t length = (size_t)(kind - line);
    while (length > 0 && strchr(" \t", line[length - 1]))
        length--;
    reader->has_symbol = true;
    // Metadata for the runtime is repeated in each package, and no kernel reads it.
    reader->is_kept = length > 0 && (starts_with(kind, "STEXT") ||
                                     (is_constant && (!strstr(kind, "dupok") || *line == '$')));
    if (!reader->is_kept)
        return true;
    if (!printout_begin(reader->printout, line, length, is_constant))
        return false;
    printout_unit(reader->printout)->size = size;
    printout_unit(reader->printout)->alignment = is_constant ? alignment_of(line, kind, size) : 1;
    return true;
}

static bool read_line(GoReader *reader, const char *line) {
    const char *at = line;
    uint64_t number = 0;
    if (scan_row(&at, &number))
        return read_row(reader, number, at);
    if (reader->has_symbol && starts_with_any_case(line, "0x") && scan_number(&at, &number))
        return !reader->is_kept || read_bytes(reader, number, at);
    if (reader->has_symbol && starts_with(line, "rel") && strchr(" \t", line[3]))
        return !reader->is_kept || read_relocation(reader, line + 3);
    const char *kind = find_kind(line, &number);
    if (kind)
        return end_symbol(reader) && begin_symbol(reader, line, kind, number);
    // "# main" names the package. Before the first symbol may stand the command, or its remarks.
    if (*line == '#' || (!reader->has_symbol && !starts_with(line, "TEXT")))
        return true;
    return PRINTOUT_FAIL(reader->printout,
                         "'%.200s' is not from Go's -S, and Go code is judged by the bytes that -S "
                         "prints; " COPY_ALL,
                         line);
}

static bool read_lines(Printout *printout, char *text) {
    GoReader reader = {.printout = printout};
    for (char *line; (line = printout_next_line(printout, &text));)
        if (!read_line(&reader, line))
            return false;
    return end_symbol(&reader);
}

const PrintoutReader go_reader = {recognizes, read_lines,
                                  "copy the output for one package at a time"};
