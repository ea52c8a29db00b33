// Small questions about C strings, and tables of names.
#ifndef VSHUF_SUPPORT_TEXT_H
#define VSHUF_SUPPORT_TEXT_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool starts_with_any_case(const char *text, const char *prefix) {
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

// Past spaces and tabs.
static inline const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t");
}

// Cuts them off the end, in place.
static inline void trim_blanks(char *text) {
    for (char *end = text + strlen(text); end > text && strchr(" \t\f\v", end[-1]);)
        *--end = '\0';
}

// What a reader does with a name that its input may use.
typedef enum {
    TREAT_REFUSED, // as is any name that no table has
    TREAT_MODELLED,
    TREAT_HARMLESS,
    TREAT_DOUBTED, // may excuse code in ways that are not modelled: it can be proved, not refuted
} Treatment;

// A table of these ends in a row of zeros.
typedef struct {
    Treatment treatment;
    const char *reason;
    const char *names; // between spaces; one that ends in * is a prefix
} TreatedNames;

static inline bool names_include(const char *names, const char *name, size_t length) {
    for (size_t size; *names; names += size + (names[size] == ' ')) {
        size = strcspn(names, " ");
        bool is_prefix = names[size - 1] == '*';
        if ((is_prefix ? size - 1 <= length : size == length) &&
            memcmp(names, name, size - is_prefix) == 0)
            return true;
    }
    return false;
}

// The first row that has the name, or else the last.
static inline const TreatedNames *treatment_of(const TreatedNames *table, const char *name,
                                               size_t length) {
    while (table->names && !names_include(table->names, name, length))
        table++;
    return table;
}

#endif
