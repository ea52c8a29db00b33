// Reads what V8 prints under --print-wasm-code or --print-opt-code, by its bytes.
#include "formats/code/listings/readers.h"

#include "formats/code/code.h"
#include "formats/text/scan.h"
#include "support/text.h"

typedef enum { V8_OUTSIDE, V8_HEADER, V8_INSTRUCTIONS, V8_TABLES, V8_RELOCATIONS } V8Part;

typedef struct {
    Printout *printout;
    V8Part part;
    const char *name, *index; // from the header
    bool is_open;             // a unit has begun
    uint64_t start;           // its address
    uint64_t size;            // as stated, or 0
    ARRAY(uint64_t) relocated;
} V8Reader;

typedef struct {
    uint64_t address, offset;
    const char *bytes, *text;
    size_t digits;
} V8Row;

// "0x7206959a6c7     7  c5f169ca             vpunpckhwd xmm1,xmm1,xmm2". Newer versions may name a
// block, as "B2", after the address.
static bool scan_row(const char *at, V8Row *row) {
    if (!starts_with_any_case(at, "0x") || !scan_number(&at, &row->address) ||
        at == skip_blanks(at))
        return false;
    at = skip_blanks(at);
    if (*at == 'B' && at[1] >= '0' && at[1] <= '9') {
        const char *next = skip_blanks(at + strcspn(at, " \t\n"));
        bool is_block =
            hex_word_length(next) && hex_word_length(skip_blanks(next + hex_word_length(next)));
        at = is_block ? next : at;
    }
    if (!hex_word_length(at) || !scan_digits(&at, 16, &row->offset))
        return false;
    row->bytes = skip_blanks(at);
    row->digits = hex_word_length(row->bytes);
    row->text = skip_blanks(row->bytes + row->digits);
    return row->digits > 0;
}

// A row alone could be a debugger's, with a byte where V8 has the offset and two blanks.
static bool recognizes(const char *line) {
    V8Row row;
    return starts_with_any_case(line, "--- WebAssembly code ---") ||
           starts_with_any_case(line, "--- Optimized code ---") ||
           starts_with_any_case(line, "Instructions (size = ") ||
           (scan_row(line, &row) && row.bytes[-2] == ' ' && !hex_word_length(row.text) &&
            !strchr("\n", *row.text));
}

static bool end_unit(V8Reader *reader) {
    Printout *printout = reader->printout;
    if (!reader->is_open)
        return true;
    size_t size = printout_unit(printout)->bytes.size;
    if (reader->size ? size != reader->size : size == 0)
        return PRINTOUT_FAIL(printout, "the code has %zu of its %zu bytes; copy all of its lines",
                             size, (size_t)reader->size);
    if (reader->relocated.count > 0)
        qsort(reader->relocated.items, reader->relocated.count, sizeof(uint64_t),
              compare_addresses);
    printout_find_mode(printout);
    bool done = printout_find_fields(printout, reader->relocated.items, reader->relocated.count);
    *reader = (V8Reader){.printout = printout,
                         .relocated.items = reader->relocated.items,
                         .relocated.capacity = reader->relocated.capacity};
    return done;
}

static bool begin_unit(V8Reader *reader) {
    Buffer name = {0};
    bool done = reader->name    ? buffer_print(&name, "%s", reader->name)
                : reader->index ? buffer_print(&name, "wasm-function[%s]", reader->index)
                                : !reader->size || buffer_print(&name, CODE_DEFAULT_FUNCTION);
    done = done ? printout_begin(reader->printout, name.data, name.size, false)
                : FAIL_OUT_OF_MEMORY(reader->printout->error);
    buffer_free(&name);
    reader->is_open = done;
    reader->part = V8_INSTRUCTIONS;
    return done;
}

static bool read_row(V8Reader *reader, const V8Row *row) {
    enum { CODE_ALIGNMENT = 64 };
    Printout *printout = reader->printout;
    if (!reader->is_open && !begin_unit(reader))
        return false;
    PrintedUnit *unit = printout_unit(printout);
    if (unit->rows.count == 0) {
        reader->start = row->address;
        unit->alignment = 1U << __builtin_ctzll(row->address | CODE_ALIGNMENT);
    }
    if (reader->part != V8_INSTRUCTIONS || row->address != reader->start + unit->bytes.size)
        return PRINTOUT_FAIL(printout,
                             "this address does not follow from the bytes before it; copy "
                             "all the lines of the code, each once");
    return printout_add_row(printout, row->text, NULL) &&
           printout_add_bytes(printout, row->bytes, row->digits);
}

// Any other line holds no code: one that did would leave a gap in the addresses, or the size short.
static bool read_line(V8Reader *reader, const char *line) {
    V8Row row;
    uint64_t number = 0;
    const char *at = line;
    if (starts_with(line, "--- ")) {
        bool done = end_unit(reader);
        reader->name = reader->index = NULL;
        reader->part =
            strcasestr(line, "code ---") && !strcasestr(line, "End code") ? V8_HEADER : V8_OUTSIDE;
        return done;
    }
    if (scan_text(&at, "Instructions (size =") && scan_number(&at, &number)) {
        bool done = end_unit(reader);
        reader->size = number;
        return done && begin_unit(reader);
    }
    if (scan_text(&at, "RelocInfo (size"))
        reader->part = V8_RELOCATIONS;
    else if (reader->part == V8_RELOCATIONS && reader->is_open && starts_with_any_case(line, "0x"))
        return !scan_number(&at, &number) ||
               ARRAY_PUSH(&reader->relocated, number - reader->start) ||
               FAIL_OUT_OF_MEMORY(reader->printout->error);
    else if (scan_text(&at, "Safepoints (") || scan_text(&at, "Source positions:"))
        reader->part = V8_TABLES;
    else if (reader->part != V8_TABLES && scan_row(line, &row))
        return read_row(reader, &row);
    else if (!reader->is_open && (scan_text(&at, "name:") || scan_text(&at, "name =")))
        reader->name = *skip_blanks(at) ? skip_blanks(at) : NULL;
    else if (!reader->is_open && scan_text(&at, "index:"))
        reader->index = skip_blanks(at);
    else if (!reader->size && reader->part != V8_TABLES && reader->part != V8_HEADER &&
             (reader->is_open ? !strchr("-[];#", *line) : starts_with_any_case(line, "0x")))
        return PRINTOUT_FAIL(reader->printout,
                             "'%.200s' is not a row of V8's, with an address, an offset and bytes",
                             line);
    return true;
}

static bool read_lines(Printout *printout, char *text) {
    V8Reader reader = {.printout = printout};
    bool done = true;
    for (char *line; done && (line = printout_next_line(printout, &text));)
        done = read_line(&reader, line);
    done = done && end_unit(&reader);
    free(reader.relocated.items);
    return done;
}

const PrintoutReader v8_reader = {recognizes, read_lines, "give the code's bytes alone, as hex"};
