// Chooses the reader for a printout, and has what it read assembled.
#include "formats/code/listings/readers.h"

#include "formats/code/assembly/assembler.h"
#include "formats/text/scan.h"
#include "support/text.h"

const PrintoutReader *printout_reader_for(const char *text) {
    enum { LINES_SEARCHED = 200 };
    static const PrintoutReader *const readers[] = {&v8_reader, &go_reader, &dotnet_reader,
                                                    &debugger_reader};
    for (int i = 0; *text && i < LINES_SEARCHED; i++) {
        text = skip_blanks(text);
        if (starts_with(text, "/*") || starts_with(text, ".text") || starts_with(text, ".file"))
            return NULL; // assembly, which may quote a printout in a comment
        for (size_t j = 0; j < LENGTH(readers); j++)
            if (readers[j]->recognizes(text))
                return readers[j];
        text = strchrnul(text, '\n');
        text += *text == '\n';
    }
    return NULL;
}

static bool assemble_printout(const Printout *printout, size_t lines, Buffer *source,
                              const char *advice, Image *image) {
    const char **shown = (const char **)calloc(lines + 2, sizeof *shown);
    if (!shown)
        return FAIL_OUT_OF_MEMORY(printout->error);
    for (size_t i = 0; i < printout->units.count; i++) {
        const PrintedUnit *unit = &printout->units.items[i];
        for (size_t j = 0; j < unit->rows.count; j++)
            if (*unit->rows.items[j].shown)
                shown[unit->rows.items[j].line] = unit->rows.items[j].shown;
    }
    AssemblyOptions options = {.expected = printout->target, .shown = shown, .advice = advice};
    bool done = assemble(source->data, &options, image, printout->error);
    free((void *)shown);
    image->data_assumed = printout->data_assumed;
    image->is_excerpt = true;
    for (size_t i = 0; i < image->sections.count; i++)
        image->sections.items[i].is_unmodelled |=
            starts_with(image->sections.items[i].name, PRINTOUT_UNKNOWN);
    return done;
}

bool printout_read(const PrintoutReader *reader, char *text, Target expected, Image *image,
                   Error *error) {
    Printout printout = {.target = target_completed(expected, (Target){.bits = 64}),
                         .error = error};
    Buffer source = {0};
    bool done = reader->read(&printout, text);
    size_t lines = printout.line;
    done = done && printout_write(&printout, &source);
    if (!done)
        error_locate(error, "%s:%u", image->path, printout.line);
    done = done && assemble_printout(&printout, lines, &source, reader->advice, image);
    buffer_free(&source);
    printout_free(&printout);
    return done;
}

char *printout_next_line(Printout *printout, char **text) {
    for (char *line; (line = take_line(text));) {
        printout->line++;
        line += strspn(line, " \t");
        trim_blanks(line);
        if (*line && !is_markdown_fence(line))
            return line;
    }
    return NULL;
}
