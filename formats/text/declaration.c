// Reads a type, its qualifiers and a declarator.
#include "formats/text/declaration.h"

#include "formats/text/scan.h"
#include "formats/text/type_text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MAX_ALIGNMENT = 4096 };

bool signature_expected(const char *cursor, const char *what, Error *error) {
    scan_space(&cursor);
    return FAIL(error, ERROR_INPUT,
                "--signature: expected %s %s%.20s%s; write it like 'v4f32(v4f32, ptr, i32)'", what,
                *cursor ? "at '" : "at the end", cursor, *cursor ? "'" : "");
}

static bool scan_listed(const char **cursor, const char *list) {
    scan_space(cursor);
    size_t length = word_length(*cursor);
    bool found = length > 0 && is_listed(*cursor, length, list);
    *cursor += found ? length : 0;
    return found;
}

static bool scan_comment(const char **cursor) {
    const char *at = *cursor, *end = NULL;
    if (scan_text(&at, "//"))
        end = at + strcspn(at, "\n");
    else if (scan_text(&at, "/*") && (end = strstr(at, "*/")))
        end += 2;
    *cursor = end ? end : *cursor;
    return end != NULL;
}

void scan_idle_words(const char **cursor) {
    while (scan_comment(cursor) || scan_text(cursor, "\"C\"") ||
           scan_listed(cursor, "const volatile register extern static inline __inline __inline__ "
                               "noexcept noundef")) {
    }
}

static bool scan_restrict(const char **cursor) {
    return scan_listed(cursor, "noalias restrict __restrict __restrict__");
}

// C's callers extend a narrow integer, and clang's callees rely on it.
static bool scan_c_integer(const char **cursor, Target target, SpecParameter *parameter) {
    unsigned word = target.bits == 32 ? 32 : 64;
    const struct {
        const char *words;
        unsigned bits;       // 0 where another word decides
        Extension extension; // likewise
    } kinds[] = {
        {"unsigned", 0, EXTEND_ZERO},
        {"signed int", 0, EXTEND_NONE},
        {"bool _Bool", 1, EXTEND_ZERO},
        {"char int8_t __int8", 8, EXTEND_NONE},
        {"uint8_t __mmask8", 8, EXTEND_ZERO},
        {"short int16_t __int16", 16, EXTEND_NONE},
        {"uint16_t __mmask16", 16, EXTEND_ZERO},
        {"int32_t uint32_t __int32 __mmask32", 32, EXTEND_NONE},
        {"int64_t uint64_t __int64 __mmask64", 64, EXTEND_NONE},
        {"size_t ssize_t ptrdiff_t intptr_t uintptr_t", word, EXTEND_NONE},
        {"long", target.system == SYSTEM_WINDOWS ? 32 : word, EXTEND_NONE},
    };
    unsigned bits = 0, longs = 0;
    Extension extension = EXTEND_SIGN;
    for (size_t i = 0; i < LENGTH(kinds);) {
        if (!scan_listed(cursor, kinds[i].words)) {
            i++;
            continue;
        }
        bits = kinds[i].bits ? kinds[i].bits : bits ? bits : 32;
        longs += i == LENGTH(kinds) - 1;
        bits = longs > 1 ? 64 : bits;
        extension = kinds[i].extension ? kinds[i].extension : extension;
        scan_idle_words(cursor);
        i = 0;
    }
    parameter->type = (ValueType){VALUE_INTEGER, bits, .lanes = bits > 0};
    parameter->extension = bits > 0 && bits < 32 ? extension : EXTEND_NONE;
    return bits > 0;
}

// Leaves a type without lanes for a name that it does not know, which may yet be pointed to.
static bool scan_base_type(const char **cursor, Declaration *declaration, Error *error) {
    ValueType *type = &declaration->parameter.type;
    VectorType vector = {.lanes = 1};
    bool lanes_open;
    if (scan_text(cursor, "std::") || scan_listed(cursor, "struct union class"))
        scan_space(cursor);
    const char *start = *cursor, *element_end = start;
    if (scan_word(cursor, "void")) {
        declaration->is_void = true;
    } else if (scan_word(cursor, "ptr")) {
        *type = POINTER_TYPE;
    } else if (scan_word(cursor, "i1")) {
        *type = (ValueType){VALUE_INTEGER, 1, .lanes = 1};
    } else if (scan_type(cursor, &vector, &lanes_open)) {
        *type = value_type_of_vector(vector);
        if (vector.lanes == 0 || vector.lanes > DECLARATION_MAX_BYTES * 8 / vector.lane_bits)
            return signature_expected(start, "a vector of up to 256 bytes", error);
    } else if (scan_c_integer(cursor, declaration->target, &declaration->parameter)) {
        if (scan_listed(cursor, "double __int128"))
            *type = (ValueType){0};
    } else if (scan_element(&element_end, &vector) && !is_word_character(*element_end)) {
        *cursor = element_end;
        *type = value_type_of_vector(vector);
        type->lanes = 1;
        type->is_vector = false;
    } else {
        if (scan_word(cursor, "enum"))
            *type = (ValueType){VALUE_INTEGER, 32, .lanes = 1};
        scan_space(cursor);
        if (word_length(*cursor) == 0)
            return signature_expected(start, "a type", error);
        *cursor += word_length(*cursor);
    }
    if (scan_listed(cursor, "_Complex __complex__"))
        *type = (ValueType){0};
    return true;
}

static bool scan_amount(const char **cursor, uint64_t *amount) {
    bool bracketed = scan_text(cursor, "(");
    return scan_number(cursor, amount) && (!bracketed || scan_text(cursor, ")"));
}

static void make_pointer(Declaration *declaration) {
    declaration->parameter.type = POINTER_TYPE;
    declaration->is_void = false;
}

static bool scan_qualifiers(const char **cursor, Declaration *declaration, Error *error) {
    SpecParameter *parameter = &declaration->parameter;
    for (;;) {
        scan_idle_words(cursor);
        const char *start = *cursor, *after = start;
        if (scan_text(cursor, "*") || scan_text(cursor, "&")) {
            make_pointer(declaration);
            parameter->noalias = false; // it was said of what this points to
        } else if (scan_restrict(cursor)) {
            parameter->noalias = true;
        } else if (scan_word(&after, "align") && !scan_text(&after, ",") &&
                   !scan_text(&after, ")")) {
            uint64_t *bytes = &parameter->alignment;
            *cursor = after;
            if (!scan_amount(cursor, bytes) || *bytes > MAX_ALIGNMENT || *bytes & (*bytes - 1))
                return signature_expected(start, "an alignment that is a power of two up to 4096",
                                          error);
        } else if (scan_word(cursor, "dereferenceable")) {
            if (!scan_amount(cursor, &parameter->dereferenceable))
                return signature_expected(start, "a number of bytes", error);
        } else if (scan_word(cursor, "zeroext")) {
            parameter->extension = EXTEND_ZERO;
        } else if (scan_word(cursor, "signext")) {
            parameter->extension = EXTEND_SIGN;
        } else {
            return true;
        }
    }
}

static void scan_name(const char **cursor, Declaration *declaration) {
    scan_space(cursor);
    bool is_marked = **cursor == '%' || **cursor == '@';
    *cursor += is_marked;
    size_t length = is_marked || !isdigit((unsigned char)**cursor) ? word_length(*cursor) : 0;
    snprintf(declaration->name, sizeof declaration->name, "%.*s", (int)length, *cursor);
    *cursor += length;
}

// Past the bracket that closes the one before the cursor.
static bool scan_to_closing(const char **cursor, Error *error) {
    for (unsigned depth = 1; depth > 0; ++*cursor) {
        if (!**cursor)
            return signature_expected(*cursor, "a closing bracket", error);
        depth += (**cursor == '(' || **cursor == '[') - (**cursor == ')' || **cursor == ']');
    }
    return true;
}

// An array is a pointer, and its length promises nothing unless it is `static`.
static bool scan_array(const char **cursor, Declaration *declaration, Error *error) {
    uint64_t bytes = value_bytes(declaration->parameter.type), length;
    bool is_static = false;
    for (bool is_first = true; scan_text(cursor, "["); is_first = false) {
        make_pointer(declaration);
        declaration->parameter.noalias &= !is_first;
        for (bool more = true; more;) {
            if (scan_restrict(cursor))
                declaration->parameter.noalias = true;
            else if (scan_word(cursor, "static"))
                is_static = true;
            else
                more = scan_word(cursor, "const");
        }
        const char *start = *cursor, *end = start;
        bool is_known = bytes > 0 && scan_number(&end, &length) && scan_text(&end, "]") &&
                        !__builtin_mul_overflow(bytes, length, &bytes);
        if (is_static && !is_known)
            return signature_expected(start, "a plain number of elements of a known type", error);
        if (!scan_to_closing(cursor, error))
            return false;
    }
    if (is_static)
        declaration->parameter.dereferenceable = bytes;
    return true;
}

// As in "int16_t (*block)[64]" and "void (*callback)(int)".
static bool scan_nested_pointer(const char **cursor, Declaration *declaration, Error *error) {
    if (!scan_qualifiers(cursor, declaration, error))
        return false;
    scan_name(cursor, declaration);
    if (!scan_text(cursor, ")"))
        return signature_expected(*cursor, "')'", error);
    while (scan_text(cursor, "[") || scan_text(cursor, "("))
        if (!scan_to_closing(cursor, error))
            return false;
    return true;
}

bool scan_declaration(const char **cursor, Target target, bool is_parameter,
                      Declaration *declaration, Error *error) {
    *declaration = (Declaration){.target = target};
    SpecParameter *parameter = &declaration->parameter;
    scan_idle_words(cursor);
    const char *start = *cursor;
    if (!scan_base_type(cursor, declaration, error) || !scan_qualifiers(cursor, declaration, error))
        return false;
    scan_name(cursor, declaration);
    if (is_parameter && !(!*declaration->name && scan_text(cursor, "(")
                              ? scan_nested_pointer(cursor, declaration, error)
                              : scan_array(cursor, declaration, error)))
        return false;
    scan_idle_words(cursor);
    if (parameter->type.kind != VALUE_INTEGER)
        parameter->extension = EXTEND_NONE;
    return parameter->type.lanes > 0 || declaration->is_void ||
           signature_expected(start, "a type", error);
}
