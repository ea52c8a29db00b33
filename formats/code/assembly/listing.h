// Assembly text as a list of statements, and its translation into input that GNU as accepts.
#ifndef VSHUF_FORMATS_CODE_ASSEMBLY_LISTING_H
#define VSHUF_FORMATS_CODE_ASSEMBLY_LISTING_H

#include "support/array.h"
#include "support/buffer.h"
#include "support/error.h"

enum { LISTING_STATEMENT_LIMIT = 4000000 };

// With a statement's index after it, the label that marks where that statement's code starts.
#define LISTING_MARK "__vshuf_statement_"

typedef enum { STATEMENT_LABEL, STATEMENT_DIRECTIVE, STATEMENT_INSTRUCTION } StatementKind;

typedef struct {
    StatementKind kind; // an assignment is a directive, and a macro's use an instruction
    unsigned line;
    char *text; // trimmed, without its comment or a label's colon
} Statement;

typedef struct {
    const char *name; // for messages
    ARRAY(Statement) statements;
    bool is_intel;    // at the start
    bool is_stripped; // has no section or alignment directives
} Listing;

// Cuts up `text`, which the listing then points into. Refuses what is not x86-64 assembly for ELF.
// Either way, the caller frees `listing->statements.items`.
bool listing_read(const char *name, char *text, Listing *listing, Error *error);

// Statement i becomes line i + 2 of `source`. `*data_assumed` tells if data had to be placed.
bool listing_translate(const Listing *listing, Buffer *source, bool *data_assumed, Error *error);

// Whether the statement starts with one of the words in `list`; see is_listed.
bool statement_is(const Statement *statement, const char *list);

// What follows its first word.
const char *statement_operands(const Statement *statement);

// Fails with a hint if the statement shows that the text is of a kind that cannot be judged.
bool statement_check(const Statement *statement, Error *error);

// The same for a line that starts with '#' or ';', which could otherwise pass as a comment.
bool comment_check(const char *line, Error *error);

#endif
