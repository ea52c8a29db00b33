// Collects a printout's units, and writes them for the assembler.
#include "formats/code/listings/printout.h"

#include "formats/code/code.h"
#include "formats/text/scan.h"
#include "support/key_table.h"
#include "support/text.h"

void printout_free(Printout *printout) {
    for (size_t i = 0; i < printout->units.count; i++) {
        PrintedUnit *unit = &printout->units.items[i];
        for (size_t j = 0; j < unit->rows.count; j++)
            free(unit->rows.items[j].source);
        for (size_t j = 0; j < unit->fields.count; j++)
            free(unit->fields.items[j].expression);
        free(unit->rows.items);
        free(unit->fields.items);
        free(unit->name);
        buffer_free(&unit->bytes);
    }
    free(printout->units.items);
}

bool printout_begin(Printout *printout, const char *name, size_t length, bool is_constant) {
    PrintedUnit unit = {.line = printout->line, .is_constant = is_constant, .alignment = 1};
    if ((!name || (unit.name = strndup(name, length))) && ARRAY_PUSH(&printout->units, unit))
        return true;
    free(unit.name);
    return FAIL_OUT_OF_MEMORY(printout->error);
}

PrintedUnit *printout_unit(const Printout *printout) {
    return printout->units.count ? &printout->units.items[printout->units.count - 1] : NULL;
}

bool printout_add_row(Printout *printout, const char *shown, const char *source) {
    if (printout->units.count == 0 && !printout_begin(printout, NULL, 0, false))
        return false;
    PrintedUnit *unit = printout_unit(printout);
    PrintedRow row = {printout->line, unit->bytes.size, shown, NULL};
    if ((!source || (row.source = strdup(source))) && ARRAY_PUSH(&unit->rows, row))
        return true;
    free(row.source);
    return FAIL_OUT_OF_MEMORY(printout->error);
}

bool printout_add_bytes(Printout *printout, const char *digits, size_t count) {
    if (count % 2 != 0)
        return PRINTOUT_FAIL(printout, "'%.*s' is not whole bytes", (int)MINIMUM(count, 60),
                             digits);
    for (size_t i = 0; i < count; i += 2) {
        uint64_t value = 0;
        scan_digits(&(const char *){(char[]){digits[i], digits[i + 1], '\0'}}, 16, &value);
        if (!buffer_append(&printout_unit(printout)->bytes, &(uint8_t){(uint8_t)value}, 1))
            return FAIL_OUT_OF_MEMORY(printout->error);
    }
    return true;
}

bool printout_add_field(Printout *printout, PrintedField field, const char *expression) {
    if ((!expression || (field.expression = strdup(expression))) &&
        ARRAY_PUSH(&printout_unit(printout)->fields, field))
        return true;
    free(field.expression);
    return FAIL_OUT_OF_MEMORY(printout->error);
}

bool printout_quote(Buffer *out, const char *name, size_t length) {
    bool done = buffer_print(out, "\"");
    for (size_t i = 0; done && i < length; i++)
        done = buffer_print(out, strchr("\"\\@%", name[i]) ? "%%%02X" : "%c", name[i]);
    return done && buffer_print(out, "\"");
}

bool printout_unknown(Buffer *out, unsigned line) {
    return buffer_print(out, "\"" PRINTOUT_UNKNOWN " line %u\"", line);
}

typedef struct {
    Printout *printout;
    Buffer *out;
    unsigned line;
} PrintoutWriter;

static bool move_to_line(PrintoutWriter *writer, unsigned line) {
    for (; writer->line < line; writer->line++)
        if (!buffer_print(writer->out, "\n"))
            return false;
    return true;
}

static bool write_field(PrintoutWriter *writer, const PrintedField *field) {
    Buffer *out = writer->out;
    return buffer_print(out, ".%ubyte ", field->size) &&
           (field->expression ? buffer_print(out, "%s", field->expression)
                              : printout_unknown(out, writer->line)) &&
           (!field->end || buffer_print(out, " - . - %u", field->end)) && buffer_print(out, "; ");
}

static int compare_fields(const void *a, const void *b) {
    const PrintedField *first = a, *second = b;
    return (first->offset > second->offset) - (first->offset < second->offset);
}

static bool check_fields(Printout *printout, PrintedUnit *unit) {
    if (unit->fields.count > 0)
        qsort(unit->fields.items, unit->fields.count, sizeof(PrintedField), compare_fields);
    size_t end = 0;
    for (size_t i = 0; i < unit->fields.count; i++) {
        const PrintedField *field = &unit->fields.items[i];
        printout->line = unit->line;
        if (field->offset < end || field->offset > unit->bytes.size ||
            field->size > unit->bytes.size - field->offset ||
            (field->size != 4 && field->size != 8))
            return PRINTOUT_FAIL(printout, "the relocation at offset %zu does not fit the bytes",
                                 field->offset);
        end = field->offset + field->size;
    }
    return true;
}

static bool write_content(PrintoutWriter *writer, const PrintedUnit *unit) {
    size_t row = 0, field = 0, offset = 0;
    for (bool done = true; done;) {
        const PrintedRow *next = row < unit->rows.count ? &unit->rows.items[row] : NULL;
        size_t stop = MINIMUM(next ? next->offset : SIZE_MAX, unit->bytes.size);
        stop = MINIMUM(stop, field < unit->fields.count ? unit->fields.items[field].offset : stop);
        if (offset < stop) {
            for (const char *lead = ".byte "; done && offset < stop; lead = ",")
                done = buffer_print(writer->out, "%s%u", lead, (uint8_t)unit->bytes.data[offset++]);
            done = done && buffer_print(writer->out, "; ");
        } else if (next && (next->offset <= offset || offset == unit->bytes.size)) {
            done = move_to_line(writer, next->line) &&
                   (!next->source || buffer_print(writer->out, "%s; ", next->source));
            row++;
        } else if (field < unit->fields.count) {
            done = write_field(writer, &unit->fields.items[field]);
            offset += unit->fields.items[field++].size;
        } else {
            return unit->size <= offset ||
                   buffer_print(writer->out, ".zero %zu; ", unit->size - offset);
        }
    }
    return false;
}

static bool write_unit(PrintoutWriter *writer, const PrintedUnit *unit, size_t index) {
    Buffer *out = writer->out;
    const char *name = unit->name ? unit->name : CODE_DEFAULT_FUNCTION;
    const char *kind = unit->is_constant ? "rodata" : "text";
    // Each has a section to itself, as nothing is known of what lay next to it.
    return move_to_line(writer, unit->line) &&
           buffer_print(out, ".section .%s.%zu; .balign %u; ", kind, index, unit->alignment) &&
           (unit->is_constant ||
            (buffer_print(out, ".type ") && printout_quote(out, name, strlen(name)) &&
             buffer_print(out, ",@function; "))) &&
           printout_quote(out, name, strlen(name)) && buffer_print(out, ": ") &&
           write_content(writer, unit) && (unit->name || buffer_print(out, "ret; "));
}

// A JIT may compile a function twice. Neither then keeps the bare name: they are f#1 and f#2.
static bool number_duplicates(Printout *printout) {
    size_t count = printout->units.count;
    KeyTable names = {0};
    struct {
        uint32_t name;       // of this unit
        size_t total, taken; // of the name with this number
    } *uses = calloc(count + 1, sizeof *uses);
    bool done = uses != NULL;
    for (size_t i = 0; done && i < count; i++) {
        const char *name = printout->units.items[i].name;
        done = key_table_add(&names, name ? name : "", name ? strlen(name) + 1 : 1, &uses[i].name);
        uses[uses[i].name].total++;
    }
    for (size_t i = 0; done && i < count; i++) {
        PrintedUnit *unit = &printout->units.items[i];
        Buffer name = {0};
        if (uses[uses[i].name].total > 1 && unit->name) {
            size_t number = ++uses[uses[i].name].taken;
            // Go names a number's constant by its value, in each package, so the first will do.
            if (unit->is_constant && (*unit->name != '$' || number == 1))
                continue;
            if (!(done = buffer_print(&name, "%s#%zu", unit->name, number)))
                break;
            free(unit->name);
            unit->name = name.data;
        }
    }
    key_table_free(&names);
    free(uses);
    return done;
}

bool printout_write(Printout *printout, Buffer *source) {
    PrintoutWriter writer = {printout, source, 1};
    bool done =
        number_duplicates(printout) &&
        buffer_print(source, printout->is_att ? ".att_syntax; " : ".intel_syntax noprefix; ");
    for (size_t i = 0; done && i < printout->units.count; i++) {
        if (!check_fields(printout, &printout->units.items[i]))
            return false;
        done = write_unit(&writer, &printout->units.items[i], i);
    }
    return (done && buffer_print(source, "\n")) || FAIL_OUT_OF_MEMORY(printout->error);
}
