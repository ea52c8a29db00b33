// Reads the RUN lines of an LLVM test file, and tells which of them compile it for a modelled
// target.
#ifndef VSHUF_FORMATS_TEXT_LIT_LIT_H
#define VSHUF_FORMATS_TEXT_LIT_LIT_H

#include "semantics/convention/target.h"
#include "semantics/x86/subtarget/subtarget.h"
#include "support/array.h"

enum { LIT_REASON_SIZE = 200 };

// One llc command of a RUN line, or a line that has none.
typedef struct {
    unsigned line;
    size_t lowerings; // the test's functions if it runs llc for x86, followed or not; else 0
    char skipped[LIT_REASON_SIZE]; // why the line is not followed; else empty
    char *options; // llc's, quoted for a shell, less those that name its input and output
    Target target;
    LlcSettings settings;
} RunLine;

typedef ARRAY(RunLine) RunLines;

// Changes the text. False when memory runs out; the caller frees the lines either way.
bool lit_read(char *text, RunLines *lines);
void lit_free(RunLines *lines);

#endif
