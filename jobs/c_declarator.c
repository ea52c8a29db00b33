// Has clang print a function back, and keeps what comes before its body.
#include "jobs/c_file.h"

#include "formats/text/scan.h"
#include "support/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

void c_declarator_free(CDeclarator *declarator) {
    buffer_free(&declarator->text);
    buffer_free(&declarator->result_type);
}

// The function's own name within a symbol of C, or of C++ outside any namespace; else empty.
static void plain_name(const char *symbol, char *name, size_t size) {
    char *start = (char *)symbol;
    size_t length = starts_with(symbol, "_Z") ? strtoul(symbol + 2, &start, 10) : strlen(symbol);
    snprintf(name, size, "%.*s", length < size ? (int)length : 0, start);
    for (const char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '_')
            *name = '\0';
}

// The first line of the one definition among what was printed; NULL if there are none or several.
static char *find_definition(char *printed, const char *name) {
    char *found = NULL, *rest;
    bool follows_heading = false;
    for (char *line = strtok_r(printed, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        size_t length = strlen(line);
        if (follows_heading && length > 2 && strcmp(line + length - 2, " {") == 0) {
            if (found)
                return NULL;
            found = line;
            line[length - 2] = '\0';
        }
        follows_heading = starts_with(line, "Printing ") &&
                          starts_with(line + strlen("Printing "), name) &&
                          strcmp(line + strlen("Printing ") + strlen(name), ":") == 0;
    }
    return found;
}

// Removes each text from `opening` up to the end of `closing`, and a space after it.
static void remove_all(char *text, const char *opening, const char *closing) {
    for (char *start, *end; (start = strstr(text, opening)) && (end = strstr(start, closing));) {
        end += strlen(closing);
        end += *end == ' ';
        memmove(start, end, strlen(end) + 1);
    }
}

// Removes each of these words, and a space after it.
static void remove_words(char *text, const char *words) {
    for (char *at = text; *at;) {
        size_t length = word_length(at);
        if (length == 0 || !names_include(words, at, length)) {
            at += length + !length;
            continue;
        }
        length += at[length] == ' ';
        memmove(at, at + length, strlen(at + length) + 1);
    }
}

// What stands before a function's name, made fit to declare a variable that is then written.
static char *variable_type(char *text) {
    remove_all(text, "[[", "]]");
    char *end;
    while (starts_with(text, "__attribute__((") && !starts_with(text, "__attribute__((__vector") &&
           (end = strstr(text, ")) ")))
        text = end + strlen(")) ");
    remove_words(text, "extern inline constexpr");
    char *pointer = strrchr(text, '*');
    remove_words(pointer ? pointer : text, "const volatile");
    return text;
}

static char *find_name(char *line, const char *name) {
    for (char *at = line; (at = strstr(at, name)); at++)
        if (at > line && strchr(" *", at[-1]) && at[strlen(name)] == '(')
            return at;
    return NULL;
}

static bool split_definition(char *line, const char *name, const char *new_name,
                             CDeclarator *declarator) {
    remove_all(line, "__attribute__((target(", "\")))");
    remove_words(line, "register"); // the body may take a parameter's address
    char *at = find_name(line, name);
    if (!at)
        return true;
    if (!buffer_print(&declarator->text, "%.*s%s%s", (int)(at - line), line, new_name,
                      at + strlen(name)))
        return false;
    char *trailing = strstr(at, " -> ");
    at[at[-1] == ' ' ? -1 : 0] = '\0';
    return buffer_print(&declarator->result_type, "%s",
                        variable_type(trailing ? trailing + strlen(" -> ") : line));
}

bool c_file_declarator(const char *path, COptions options, const char *symbol, const char *new_name,
                       CDeclarator *declarator, Error *error) {
    char name[256];
    Buffer printed = {0};
    *declarator = (CDeclarator){0};
    plain_name(symbol, name, sizeof name);
    if (!*name)
        return true;
    if (!c_file_print(path, options, name, &printed, error))
        return false;
    char *line = printed.data ? find_definition(printed.data, name) : NULL;
    bool ok = !line || split_definition(line, name, new_name ? new_name : name, declarator);
    buffer_free(&printed);
    return ok || FAIL_OUT_OF_MEMORY(error);
}
