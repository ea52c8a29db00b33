// Reads the directives of a lit test: joins its RUN lines, and applies the substitutions that do
// not depend on where the test is run.
#ifndef VSHUF_FORMATS_TEXT_LIT_SCRIPT_H
#define VSHUF_FORMATS_TEXT_LIT_SCRIPT_H

#include <stdbool.h>

// Gets the shell text of the RUN line that starts on `line`, and may change it. A line with `%if`
// comes twice: as if every condition held, and as if none did. False when memory runs out.
typedef bool ScriptSink(void *context, unsigned line, char *command);

// Changes the text. False when memory runs out.
bool script_read(char *text, ScriptSink *sink, void *context);

#endif
