// Picks the printer for a Routine.
#include "formats/emit/routine_parts.h"

#include "formats/text/escape.h"
#include "support/text.h"

#include <inttypes.h>
#include <string.h>

enum { NAME_LIMIT = 200 };

static bool is_reserved(const char *name) {
    static const char words[] =
        " alignas alignof asm auto bool break case char const constexpr continue default do double"
        " else enum extern false float for goto if inline int linux long main nullptr register"
        " restrict return short signed sizeof static static_assert struct switch thread_local true"
        " typedef typeof union unix unsigned void volatile while NULL size_t ";
    char padded[NAME_LIMIT + 3];
    snprintf(padded, sizeof padded, " %s ", name);
    return strstr(words, padded) || starts_with(name, "__") || starts_with(name, "_mm") ||
           (name[0] == '_' && name[1] >= 'A' && name[1] <= 'Z');
}

bool routine_check_name(const char *name, Error *error) {
    size_t length = strlen(name);
    if (length > NAME_LIMIT)
        return FAIL(error, ERROR_LIMIT, "a function's name has at most %d characters", NAME_LIMIT);
    if (length == 0 || strspn(name, IDENTIFIER_CHARACTERS) != length || strchr("0123456789", *name))
        return FAIL(error, ERROR_INPUT,
                    "a function's name is letters, digits and _, and does not start with a digit");
    if (is_reserved(name))
        return FAIL(error, ERROR_INPUT, "C reserves the name %s; choose another", name);
    return true;
}

void print_constant_lanes(FILE *out, const PoolConstant *constant, unsigned per_line,
                          const char *line_break) {
    unsigned size = constant->lane_bits / 8;
    for (unsigned lane = 0; lane < constant->size / size; lane++) {
        uint64_t value = 0;
        memcpy(&value, &constant->bytes[(size_t)lane * size], size);
        if (lane > 0)
            fputs(lane % per_line ? ", " : line_break, out);
        fprintf(out, value < 128 ? "%" PRIu64 : "0x%" PRIx64, value);
    }
}

// The closing full stop keeps a backslash in the text from continuing a C comment.
static bool print_heading(const char *heading, const char *marker, FILE *out) {
    while (heading && *heading) {
        size_t length = strcspn(heading, "\n");
        char *line = strndup(heading, length);
        if (!line)
            return false;
        fprintf(out, "%s ", marker);
        escape_controls(out, line);
        fputs(length && heading[length - 1] == '\\' ? ".\n" : "\n", out);
        free(line);
        heading += length + (heading[length] == '\n');
    }
    return true;
}

static bool routine_print(const Routine *routine, const EmitOptions *options, FILE *out,
                          Error *error) {
    bool is_c = options->format == EMIT_C || options->format == EMIT_C_ASM;
    if (is_c && !routine_check_c(routine, options, error))
        return false;
    if (!*options->name || strpbrk(options->name, "\n\r"))
        return FAIL(error, ERROR_INPUT,
                    "assembly cannot spell an empty name or a line break in one");
    LaneNotes notes;
    const char *marker = is_c ? "//" : "#";
    bool ok = lane_notes_make(routine, options->inputs, &notes, error) &&
              ((print_heading(options->heading, marker, out) &&
                print_heading(notes.legend, marker, out)) ||
               FAIL_OUT_OF_MEMORY(error));
    if (ok && is_c)
        ok = print_c(routine, options, &notes, out, error);
    else if (ok)
        print_assembly(routine, options, &notes, out);
    lane_notes_free(&notes);
    return ok;
}

char *routine_text(const Routine *routine, const EmitOptions *options, Error *error) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    bool ok = out ? routine_print(routine, options, out, error) : FAIL_OUT_OF_MEMORY(error);
    if (out && (ferror(out) | fclose(out)))
        ok = FAIL_OUT_OF_MEMORY(error);
    if (ok)
        return text;
    free(text);
    return NULL;
}
