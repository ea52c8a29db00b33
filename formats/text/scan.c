// Steps through a C string.
#include "formats/text/scan.h"

#include <string.h>
#include <strings.h>

void scan_space(const char **cursor) {
    while (**cursor == ' ' || (**cursor >= '\t' && **cursor <= '\r'))
        ++*cursor;
}

bool is_word_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

bool scan_text(const char **cursor, const char *text) {
    scan_space(cursor);
    size_t length = strlen(text);
    if (strncasecmp(*cursor, text, length) != 0)
        return false;
    *cursor += length;
    return true;
}

bool scan_word(const char **cursor, const char *word) {
    const char *after = *cursor;
    if (!scan_text(&after, word) || is_word_character(*after))
        return false;
    *cursor = after;
    return true;
}

bool scan_end(const char **cursor) {
    scan_space(cursor);
    return **cursor == '\0';
}

static unsigned digit_value(char c) {
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    if (c >= 'a' && c <= 'f')
        return (unsigned)(c - 'a' + 10);
    return c >= 'A' && c <= 'F' ? (unsigned)(c - 'A' + 10) : 16;
}

bool scan_digits(const char **cursor, unsigned base, uint64_t *value) {
    const char *start = *cursor;
    for (*value = 0; digit_value(**cursor) < base; ++*cursor) {
        unsigned digit = digit_value(**cursor);
        *value = *value > (UINT64_MAX - digit) / base ? UINT64_MAX : *value * base + digit;
    }
    return *cursor != start;
}

bool scan_number(const char **cursor, uint64_t *value) {
    const char *after = *cursor;
    unsigned base = scan_text(&after, "0x") ? 16 : 10;
    if (!scan_digits(&after, base, value))
        return false;
    *cursor = after;
    return true;
}

bool is_listed(const char *text, size_t length, const char *list) {
    while (*list) {
        const char *end = strchrnul(list, ' ');
        if ((size_t)(end - list) == length && strncasecmp(list, text, length) == 0)
            return true;
        list = end + (*end == ' ');
    }
    return false;
}

bool is_markdown_fence(const char *line) {
    if (strncmp(line, "```", 3) != 0)
        return false;
    line += strspn(line, "`");
    size_t length = strcspn(line, " \t\n");
    char after = line[length + strspn(line + length, " \t")];
    return (after == '\0' || after == '\n') &&
           (length == 0 || is_listed(line, length,
                                     "asm assembly x86asm x86 gas nasm masm s text txt plaintext "
                                     "console c cpp go"));
}

char *take_line(char **rest) {
    return *rest && **rest ? strsep(rest, "\n") : NULL;
}
