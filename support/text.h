// Small questions about C strings.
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

#endif
