// Reads lines that start with an address, as Visual Studio, WinDbg, x64dbg, gdb, lldb and tracers
// print them: by their bytes if they have them, else by their text.
#include "formats/code/listings/readers.h"

#include "formats/code/assembly/dialect.h"
#include "formats/text/scan.h"
#include "support/text.h"

#include <ctype.h>
#include <inttypes.h>

#define WITH_BYTES "have the debugger show the code's bytes, so that they can be judged"

enum { LONGEST_INSTRUCTION = 15, SHORTEST_ADDRESS = 6 };

typedef struct {
    Printout *printout;
    bool has_bytes, has_text;
    ARRAY(uint64_t) addresses; // of the unit's rows, ascending
} DebuggerReader;

// "00007FF6A1B21040", "0x401000", "00007ff6`a1b21040" or "07FF6A1B21040h".
static bool scan_address(const char **cursor, uint64_t *address) {
    const char *at = *cursor + (starts_with_any_case(*cursor, "0x") ? 2 : 0);
    const char *start = at;
    uint64_t low = 0;
    if (!scan_digits(&at, 16, address))
        return false;
    if (*at == '`' && (at++, scan_digits(&at, 16, &low)))
        *address = *address << 32 | low;
    bool is_long = at - start >= SHORTEST_ADDRESS;
    at += tolower((unsigned char)*at) == 'h';
    if (is_word_character(*at) || !(is_long || start != *cursor))
        return false;
    *cursor = at;
    return true;
}

// Moves past "=> 0x401004 <f+4>:" and the like. Bare digits before a colon would be a label.
static bool scan_row(const char **cursor, uint64_t *address, bool *has_colon) {
    const char *at = *cursor;
    if (starts_with(at, "=>") || starts_with(at, "->"))
        at = skip_blanks(at + 2);
    bool is_prefixed = starts_with_any_case(at, "0x");
    if (!isdigit((unsigned char)*at) && strspn(at, "0123456789abcdefABCDEF") < 8)
        return false;
    if (!scan_address(&at, address))
        return false;
    const char *next = skip_blanks(at);
    const char *close = *next == '<' ? memmem(next, strcspn(next, "\n"), ">:", 2) : NULL;
    at = close ? close + 1 : at;
    *has_colon = *at == ':';
    if (*has_colon ? !is_prefixed : next == at && *at != '|')
        return false;
    *cursor = skip_blanks(at + *has_colon);
    return true;
}

// The number of digits in the next group of bytes. A mnemonic is no such group, but for one.
static size_t byte_digits(const char *at) {
    size_t length = strspn(at, "0123456789abcdefABCDEF");
    return length % 2 == 0 && strchr(" \t\n:|", at[length]) && !is_listed(at, length, "fadd")
               ? length
               : 0;
}

// With a colon and bytes, it is a dump that objdump's reader takes; with bytes alone, it is hex.
static bool recognizes(const char *line) {
    uint64_t address = 0;
    bool has_colon = false;
    if (!scan_row(&line, &address, &has_colon) || (has_colon && byte_digits(line)))
        return false;
    const char *start = line;
    for (line += strspn(line, " \t|"); byte_digits(line);) {
        line += byte_digits(line);
        line += strspn(line, " \t:|");
    }
    bool is_column = line[-1] == '|' && line - start > 1; // of characters, from hexdump -C
    return isalpha((unsigned char)*line) && isalpha((unsigned char)line[1]) && !is_column;
}

// "jne 0x401010 <f+16>", or "jne f+10h (07FF6A1B21050h)".
static bool find_address(const char *operand, const char *end, uint64_t *address) {
    const char *open = memrchr(operand, '(', (size_t)(end - operand));
    return scan_address(&operand, address) ||
           (open && scan_address(&(const char *){open + 1}, address));
}

static bool print_branch(DebuggerReader *reader, const PrintedRow *row, uint64_t target,
                         Buffer *out) {
    bool is_listed_row = bsearch(&target, reader->addresses.items, reader->addresses.count,
                                 sizeof target, compare_addresses);
    return buffer_print(out, "%.*s ", (int)strcspn(row->shown, " \t"), row->shown) &&
           (is_listed_row
                ? buffer_print(out, ".L%zu_%" PRIx64, reader->printout->units.count, target)
                : printout_unknown(out, row->line));
}

// Narrows [*start, *end) to an operand that lies at an address of the process, if there is one.
static bool find_fixed_operand(const char *text, const char **start, const char **end) {
    uint64_t address = 0;
    const char *rip = strstr(text, "(%rip)");
    if (rip) {
        for (*start = rip; *start > text && !strchr(" \t,*", (*start)[-1]);)
            --*start;
        *end = rip + strlen("(%rip)");
        return true;
    }
    *start = strchr(text, '[');
    *end = *start ? strrchr(*start, ']') : NULL;
    if (!*end)
        return false;
    const char *inside = skip_blanks(*start + 1);
    bool is_per_thread = *start - text >= 3 && is_listed(*start - 3, 3, "fs: gs:");
    ++*end;
    return !is_per_thread && (scan_word(&inside, "rip") || find_address(inside, *end, &address));
}

// Debuggers that print 1B for 27 also print 10 for 16, and names that are no symbols.
static bool check_words(Printout *printout, const char *text, const char *end) {
    int depth = 0;
    for (const char *at = text; at < end; at += !is_word_character(*at)) {
        const char *word = at;
        depth += (*at == '[') - (*at == ']');
        while (is_word_character(*at))
            at++;
        size_t length = (size_t)(at - word);
        bool is_number = isdigit((unsigned char)*word) && (word == text || word[-1] != '{');
        if (is_number && !starts_with_any_case(word, "0x") &&
            tolower((unsigned char)at[-1]) != 'h' &&
            (strspn(word, "0123456789") < length || (*word == '0' && length > 1)))
            return PRINTOUT_FAIL(printout, "the base of %.*s is in doubt; " WITH_BYTES,
                                 (int)MINIMUM(length, 60), word);
        if (depth > 0 && length > 0 && !is_number && !is_register_name(word, length))
            return PRINTOUT_FAIL(printout, "%.*s is a name, and not an address; " WITH_BYTES,
                                 (int)MINIMUM(length, 60), word);
    }
    return true;
}

static bool respell(DebuggerReader *reader, const PrintedRow *row, Buffer *out) {
    Printout *printout = reader->printout;
    const char *text = row->shown;
    const char *operands = skip_blanks(text + strcspn(text, " \t"));
    const char *last = text + strlen(text);
    const char *start = last, *end = last;
    uint64_t target = 0;
    bool is_branch = tolower((unsigned char)*text) == 'j' || starts_with_any_case(text, "call") ||
                     starts_with_any_case(text, "loop");
    scan_word(&operands, "short");
    operands = skip_blanks(operands);
    if (is_branch && *operands != '*' && !strcasestr(operands, "ptr ") &&
        find_address(operands, last, &target))
        return print_branch(reader, row, target, out) || FAIL_OUT_OF_MEMORY(printout->error);
    if (!find_fixed_operand(text, &start, &end))
        start = end = last;
    if (!check_words(printout, text, start) || !check_words(printout, end, last))
        return false;
    const char *open = printout->is_att ? "" : printout->target.bits == 64 ? "[rip + " : "[";
    return (buffer_append(out, text, (size_t)(start - text)) &&
            (start == end ||
             (buffer_print(out, "%s", open) && printout_unknown(out, row->line) &&
              buffer_print(out, "%s%s", printout->is_att ? "(%rip)" : "]", end)))) ||
           FAIL_OUT_OF_MEMORY(printout->error);
}

// Only now are the targets of branches known.
static bool end_unit(DebuggerReader *reader) {
    Printout *printout = reader->printout;
    PrintedUnit *unit = printout_unit(printout);
    unsigned line = printout->line;
    printout_find_mode(printout);
    for (size_t i = 0; reader->has_text && i < unit->rows.count; i++) {
        PrintedRow *row = &unit->rows.items[i];
        Buffer source = {0};
        printout->line = row->line;
        bool done = (buffer_print(&source, ".L%zu_%" PRIx64 ": ", printout->units.count,
                                  reader->addresses.items[i]) ||
                     FAIL_OUT_OF_MEMORY(printout->error)) &&
                    respell(reader, row, &source);
        row->source = source.data;
        if (!done || !printout_hide_address(printout, i))
            return false;
    }
    printout->line = line;
    reader->has_bytes = reader->has_text = false;
    reader->addresses.count = 0;
    return printout_find_fields(printout, NULL, 0);
}

static bool follows_last_row(const DebuggerReader *reader, uint64_t address) {
    size_t count = reader->addresses.count;
    if (count == 0)
        return true;
    const PrintedUnit *unit = printout_unit(reader->printout);
    uint64_t last = reader->addresses.items[count - 1];
    return reader->has_bytes ? address == reader->addresses.items[0] + unit->bytes.size
                             : address > last && address - last <= LONGEST_INSTRUCTION;
}

static bool read_row(DebuggerReader *reader, uint64_t address, char *at) {
    Printout *printout = reader->printout;
    bool has_columns = *at == '|';
    if (!follows_last_row(reader, address))
        return PRINTOUT_FAIL(printout,
                             "this address does not follow the instruction before it; copy "
                             "all the lines of the code, each once");
    if (!printout_add_row(printout, "", NULL) ||
        !(ARRAY_PUSH(&reader->addresses, address) || FAIL_OUT_OF_MEMORY(printout->error)))
        return false;
    at += strspn(at, " \t|");
    bool has_bytes = byte_digits(at) > 0;
    for (size_t digits; (digits = byte_digits(at)); at += strspn(at, " \t:")) {
        if (!printout_add_bytes(printout, at, digits))
            return false;
        at += digits;
    }
    at += strspn(at, " \t|");
    at[strcspn(at, ";#|")] = '\0';
    trim_blanks(at);
    PrintedUnit *unit = printout_unit(printout);
    unit->rows.items[unit->rows.count - 1].shown = at;
    reader->has_bytes |= has_bytes;
    reader->has_text |= !has_bytes;
    printout->is_att |= !has_bytes && strchr(at, '%');
    if (!has_bytes &&
        (has_columns || reader->has_bytes || !(isalpha((unsigned char)*at) || *at == '{')))
        return PRINTOUT_FAIL(printout, "'%.200s' has no bytes; " WITH_BYTES, at);
    return !(reader->has_bytes && reader->has_text) ||
           PRINTOUT_FAIL(printout, "only some of the lines have bytes; " WITH_BYTES);
}

// gdb's heading, WinDbg's "module!f:", lldb's "module`f:", or "f:".
static bool read_heading(DebuggerReader *reader, const char *line) {
    const char *name = line;
    if (!scan_text(&name, "Dump of assembler code for function ")) {
        size_t module = strcspn(line, "!`(");
        name += line[module] && line[module] != '(' ? module + 1 : 0;
    }
    size_t length = strcspn(name, "(");
    length -= !name[length] && length > 0;
    if (strstr(name, "+0x") || starts_with_any_case(line, "Dump of assembler code from"))
        return true; // inside a function
    return end_unit(reader) && printout_begin(reader->printout, name, length, false);
}

static bool is_chatter(const char *line) {
    static const char *const starts[] = {
        "End of assembler dump", "(gdb)", "(lldb)", "---", ";", "#", "//"};
    for (size_t i = 0; i < LENGTH(starts); i++)
        if (starts_with_any_case(line, starts[i]))
            return true;
    size_t prompt = strspn(line, "0123456789:"); // WinDbg's "0:000>"
    return prompt > 0 && line[prompt] == '>';
}

static bool read_lines(Printout *printout, char *text) {
    DebuggerReader reader = {.printout = printout};
    bool done = true;
    for (char *line; done && (line = printout_next_line(printout, &text));) {
        const char *at = line;
        uint64_t address = 0;
        bool has_colon = false;
        if (scan_row(&at, &address, &has_colon))
            done = read_row(&reader, address, line + (at - line));
        else if (!is_chatter(line))
            done = line[strlen(line) - 1] == ':'
                       ? read_heading(&reader, line)
                       : PRINTOUT_FAIL(printout,
                                       "'%.200s' has no address; leave out source lines, "
                                       "and all else but the instructions",
                                       line);
    }
    done = done && end_unit(&reader);
    free(reader.addresses.items);
    return done;
}

const PrintoutReader debugger_reader = {recognizes, read_lines, WITH_BYTES};
