// Keeps users' text as text in what we write. Bytes that are not UTF-8 become U+FFFD.
#ifndef VSHUF_FORMATS_TEXT_ESCAPE_H
#define VSHUF_FORMATS_TEXT_ESCAPE_H

#include <jansson.h>
#include <stdio.h>

// For element content and quoted attributes, in JUnit, SVG and HTML.
void escape_xml(FILE *out, const char *text);

// For running text and table cells, on one line. Do not put it between backticks.
void escape_markdown(FILE *out, const char *text);

// One word for a POSIX shell, quoted only if it needs to be. Every byte is kept.
void escape_shell(FILE *out, const char *text);

// For a terminal or a one-line comment: control characters become \xNN.
void escape_controls(FILE *out, const char *text);

// Like json_string, which refuses invalid UTF-8. NULL only when memory runs out.
json_t *escape_json(const char *text);

#endif
