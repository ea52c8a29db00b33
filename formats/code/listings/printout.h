// What a JIT, a compiler or a debugger printed, as functions and constants. Each reader fills this
// in, and it is then written as text for the assembler, line for line.
#ifndef VSHUF_FORMATS_CODE_LISTINGS_PRINTOUT_H
#define VSHUF_FORMATS_CODE_LISTINGS_PRINTOUT_H

#include "semantics/code/image.h"
#include "support/buffer.h"
#include "support/error.h"

#include <Zydis/Zydis.h>

// An instruction, or a label.
typedef struct {
    unsigned line;
    size_t offset;     // of its bytes, which end where the next row's start
    const char *shown; // as printed
    char *source;      // for the assembler, if it has no bytes
} PrintedRow;

// Bytes that are not to be taken as printed.
typedef struct {
    size_t offset;
    unsigned size;
    unsigned end;     // if not 0, the field holds a distance from this many bytes past its start
    char *expression; // for the assembler, or NULL for an address that is not shown
} PrintedField;

typedef struct {
    char *name; // NULL for a snippet, which may leave out its `ret`
    unsigned line;
    bool is_constant;
    unsigned alignment;
    size_t size; // if more than its bytes, the rest is zero
    Buffer bytes;
    ARRAY(PrintedRow) rows;
    ARRAY(PrintedField) fields;
} PrintedUnit;

typedef struct {
    ARRAY(PrintedUnit) units;
    unsigned line; // being read, or at fault
    Target target; // a reader changes it only where the text shows it
    bool is_att, data_assumed;
    Error *error;
} Printout;

// How the symbol for an address of the printing process starts.
#define PRINTOUT_UNKNOWN "unlisted memory at the address on"

#define PRINTOUT_FAIL(printout, ...) FAIL((printout)->error, ERROR_INPUT, __VA_ARGS__)

void printout_free(Printout *printout);

// Starts a function or a constant. The rest add to it, and start a snippet if there is none.
bool printout_begin(Printout *printout, const char *name, size_t length, bool is_constant);
PrintedUnit *printout_unit(const Printout *printout);

// `shown` must outlive the printout. A row of bytes has no `source`.
bool printout_add_row(Printout *printout, const char *shown, const char *source);
bool printout_add_bytes(Printout *printout, const char *digits, size_t count);
bool printout_add_field(Printout *printout, PrintedField field, const char *expression);

// Appends a symbol as the assembler reads it, whatever characters it has.
bool printout_quote(Buffer *out, const char *name, size_t length);

// Appends the symbol for an address that the line does not show.
bool printout_unknown(Buffer *out, unsigned line);

// Takes the mode from the registers in the last unit's text.
void printout_find_mode(Printout *printout);

// If that row of the last unit, which has no bytes, loads the address of something in the process,
// makes its source load an unknown one.
bool printout_hide_address(Printout *printout, size_t index);

// Decodes the last unit's bytes at an offset. Its status is Zydis's.
ZyanStatus printout_decode(const Printout *printout, size_t offset, size_t size,
                           ZydisDecodedInstruction *decoded);

// Checks the last unit's bytes against its rows, and makes a field of each reference to something
// outside it. `relocated` has the sorted offsets of immediates that are known to be addresses.
bool printout_find_fields(Printout *printout, const uint64_t *relocated, size_t count);

// For qsort and bsearch.
static inline int compare_addresses(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

// Line n of `source` stands for line n of the input.
bool printout_write(Printout *printout, Buffer *source);

#endif
