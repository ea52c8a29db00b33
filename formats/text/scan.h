// Steps through a C string. Each function takes a cursor, and moves it only past what it accepts.
#ifndef VSHUF_FORMATS_TEXT_SCAN_H
#define VSHUF_FORMATS_TEXT_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// These skip white space first, and ignore case.
bool scan_text(const char **cursor, const char *text);
bool scan_word(const char **cursor, const char *word); // not if a longer word starts with it
bool scan_end(const char **cursor);

// Decimal, or hexadecimal after "0x". Too large a number gives UINT64_MAX.
bool scan_number(const char **cursor, uint64_t *value);

// Digits of one base, with no space or prefix before them.
bool scan_digits(const char **cursor, unsigned base, uint64_t *value);

void scan_space(const char **cursor);

// A letter, a digit or an underscore, in any locale.
bool is_word_character(char c);

// The number of them at the start of `text`.
static inline size_t word_length(const char *text) {
    size_t length = 0;
    while (is_word_character(text[length]))
        length++;
    return length;
}

// Whether the first `length` characters of `text` are one of the words in `list`, which has a
// space between words. Ignores case.
bool is_listed(const char *text, size_t length, const char *list);

// Whether the line, up to its line break, only opens or closes a block of code in Markdown.
bool is_markdown_fence(const char *line);

// Cuts the next line off `*rest`, in place. NULL after the last.
char *take_line(char **rest);

#endif
