// Reads the qualified name out of a symbol in the Itanium C++ ABI's mangling, which Rust uses too.
#include "formats/code/listings/mangled.h"

#include "formats/text/scan.h"
#include "support/text.h"

#include <stdio.h>

enum { QUALIFIED_SIZE = 512, RUST_HASH_LENGTH = 17 };

static bool is_rust_hash(const char *at, size_t length) {
    return length == RUST_HASH_LENGTH && *at == 'h' &&
           strspn(at + 1, "0123456789abcdef") >= RUST_HASH_LENGTH - 1;
}

// "ns::flip" from "_ZN2ns4flipEDv4_i". False for operators, constructors and the like.
static bool qualified_name(const char *at, char name[QUALIFIED_SIZE]) {
    if (!starts_with(at, "_Z"))
        return false;
    at += strlen("_Z");
    bool is_nested = *at == 'N';
    at += is_nested ? 1 + strspn(at + 1, "rVKRO") : 0;
    size_t size = 0;
    do {
        uint64_t length = 0;
        at += *at == 'L'; // static
        if (!scan_digits(&at, 10, &length) || length > strlen(at) ||
            size + length + 3 > QUALIFIED_SIZE)
            return false;
        if (!is_rust_hash(at, length))
            size += (size_t)snprintf(name + size, QUALIFIED_SIZE - size, "%s%.*s", size ? "::" : "",
                                     (int)length, at);
        at += length;
    } while (is_nested && *at != 'E' && *at != 'I');
    return size > 0;
}

// Past "<3, T<int>>".
static const char *skip_template_arguments(const char *at) {
    for (int depth = 0; *at == '<' || (*at && depth > 0); at++)
        depth += (*at == '<') - (*at == '>');
    return at;
}

// As "flip", "flip(int)", "void flip<3>(int)", or Rust's "flip::h0123456789abcdef".
static bool is_label_of(const char *label, const char *name) {
    for (const char *at = label; (at = strstr(at, name)); at++) {
        const char *rest = at + strlen(name);
        // Only a template's label starts with its result's type.
        if (at > label && (at[-1] != ' ' || *rest != '<'))
            continue;
        rest = skip_template_arguments(rest);
        if (!*rest || *rest == '(' ||
            (starts_with(rest, "::") && is_rust_hash(rest + 2, strlen(rest + 2))))
            return true;
    }
    return false;
}

bool mangled_is_called(const char *symbol, const char *name) {
    char qualified[QUALIFIED_SIZE];
    return strcmp(symbol, name) == 0 ||
           (qualified_name(symbol, qualified) && strcmp(qualified, name) == 0);
}

const Symbol *mangled_counterpart(const Image *image, const char *wanted) {
    char name[QUALIFIED_SIZE];
    const Symbol *found = NULL;
    bool is_mangled = qualified_name(wanted, name);
    for (size_t i = 0; i < image->symbols.count; i++) {
        const Symbol *symbol = &image->symbols.items[i];
        if (!symbol->is_function || !(is_mangled ? is_label_of(symbol->name, name)
                                                 : mangled_is_called(symbol->name, wanted)))
            continue;
        if (found)
            return NULL;
        found = symbol;
    }
    return found;
}

bool mangled_share_name(const char *first, const char *second) {
    char name[QUALIFIED_SIZE];
    bool is_mangled = qualified_name(second, name);
    return mangled_is_called(first, is_mangled ? name : second);
}
