// Assembly text as a list of statements.
#ifndef VSHUF_FORMATS_CODE_ASSEMBLY_LISTING_H
#define VSHUF_FORMATS_CODE_ASSEMBLY_LISTING_H

#include "formats/code/assembly/statement.h"
#include "support/array.h"

enum { LISTING_STATEMENT_LIMIT = 4000000 };

typedef struct {
    const char *name; // for messages
    ARRAY(Statement) statements;
    // Comments after a semicolon, as the statements that GNU as would take them for. Only an
    // assembler can tell whether they are valid ones, which would leave the text ambiguous.
    ARRAY(Statement) remarks;
    const char *const
        *shown;       // NULL, or by line number the user's text that each line was made from
    bool is_intel;    // and does not say so
    bool is_stripped; // has no section or alignment directives
    bool has_macros;  // or conditionals, so statements may not take effect where they stand
} Listing;

// Cuts up `text`, which the listing then points into. Refuses what is not x86 assembly.
// In a command's argument, a semicolon always parts statements. Either way, the caller frees the
// listing.
bool listing_read(const char *name, char *text, bool is_argument, Listing *listing, Error *error);

void listing_free(Listing *listing);

// NULL past the end.
static inline const Statement *listing_at(const Listing *listing, size_t index) {
    return index < listing->statements.count ? &listing->statements.items[index] : NULL;
}

#endif
