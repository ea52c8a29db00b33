// The reader of each kind of printout, and what they share.
#ifndef VSHUF_FORMATS_CODE_LISTINGS_READERS_H
#define VSHUF_FORMATS_CODE_LISTINGS_READERS_H

#include "formats/code/listings/printout.h"

#include <string.h>

typedef struct {
    // Whether a line, from its first non-blank up to its line break, is of this kind and no other.
    bool (*recognizes)(const char *line);
    // Cuts up the text, which the printout then points into. On failure, its line is at fault.
    bool (*read)(Printout *printout, char *text);
    const char *advice; // for an instruction that the assembler refuses
} PrintoutReader;

extern const PrintoutReader v8_reader, go_reader, dotnet_reader, debugger_reader;

// The reader that recognizes one of the first lines, or NULL.
const PrintoutReader *printout_reader_for(const char *text);

// Cuts up `text`. The image has its path, and nothing else yet. Leaves the symbols sorted.
bool printout_read(const PrintoutReader *reader, char *text, Target expected, Image *image,
                   Error *error);

// The next line that is not blank or a Markdown fence, trimmed, or NULL. Counts the lines.
char *printout_next_line(Printout *printout, char **text);

// The length of the word at `at` if it is all hexadecimal digits, or 0.
static inline size_t hex_word_length(const char *at) {
    size_t length = strspn(at, "0123456789abcdefABCDEF");
    return strchr(" \t\n", at[length]) ? length : 0;
}

#endif
