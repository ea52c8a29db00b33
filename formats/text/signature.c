// Reads a function's signature, in vshuf's, LLVM's or C's spelling of the types.
#include "formats/text/signature.h"

#include "formats/text/scan.h"
#include "formats/text/type_text.h"

#include <stdio.h>

enum { NAME_SIZE = 64, MAX_VECTOR_BYTES = 256, MAX_ALIGNMENT = 4096 };

typedef struct {
    SpecParameter parameter;
    char name[NAME_SIZE];
    bool is_void;
} Declaration;

static bool expected(const char *cursor, const char *what, Error *error) {
    scan_space(&cursor);
    return FAIL(error, ERROR_INPUT,
                "--signature: expected %s %s%.20s%s; write it like 'v4f32(v4f32, ptr, i32)'", what,
                *cursor ? "at '" : "at the end", cursor, *cursor ? "'" : "");
}

static bool scan_c_integer(const char **cursor, unsigned *bits) {
    static const struct {
        const char *word;
        unsigned bits; // 0 where another word decides
    } words[] = {{"unsigned", 0}, {"signed", 0},     {"int", 0},        {"char", 8},
                 {"short", 16},   {"long", 64},      {"size_t", 64},    {"i1", 1},
                 {"__mmask8", 8}, {"__mmask16", 16}, {"__mmask32", 32}, {"__mmask64", 64},
                 {"int8_t", 8},   {"int16_t", 16},   {"int32_t", 32},   {"int64_t", 64},
                 {"uint8_t", 8},  {"uint16_t", 16},  {"uint32_t", 32},  {"uint64_t", 64}};
    *bits = 0;
    for (size_t i = 0; i < LENGTH(words);) {
        if (!scan_word(cursor, words[i].word)) {
            i++;
            continue;
        }
        *bits = words[i].bits ? words[i].bits : *bits ? *bits : 32;
        i = 0;
    }
    return *bits > 0;
}

static bool scan_base_type(const char **cursor, Declaration *declaration, Error *error) {
    ValueType *type = &declaration->parameter.type;
    VectorType vector = {.lanes = 1};
    bool lanes_open;
    const char *start = *cursor;
    if (scan_word(cursor, "void")) {
        declaration->is_void = true;
    } else if (scan_word(cursor, "ptr")) {
        *type = POINTER_TYPE;
    } else if (scan_type(cursor, &vector, &lanes_open)) {
        *type = value_type_of_vector(vector);
        if (vector.lanes == 0 || vector.lanes > MAX_VECTOR_BYTES * 8 / vector.lane_bits)
            return expected(start, "a vector of up to 256 bytes", error);
    } else if (scan_c_integer(cursor, &type->lane_bits)) {
        type->lanes = 1;
    } else if (scan_element(cursor, &vector)) {
        *type = value_type_of_vector(vector);
        type->lanes = 1;
        type->is_vector = false;
    } else {
        return expected(start, "a type", error);
    }
    return true;
}

static bool scan_amount(const char **cursor, uint64_t *amount) {
    bool bracketed = scan_text(cursor, "(");
    return scan_number(cursor, amount) && (!bracketed || scan_text(cursor, ")"));
}

static bool scan_declaration(const char **cursor, Declaration *declaration, Error *error) {
    *declaration = (Declaration){0};
    SpecParameter *parameter = &declaration->parameter;
    scan_word(cursor, "const");
    if (!scan_base_type(cursor, declaration, error))
        return false;
    for (const char *start = *cursor;; start = *cursor) {
        if (scan_text(cursor, "*")) {
            parameter->type = POINTER_TYPE;
            declaration->is_void = false;
        } else if (scan_word(cursor, "noalias") || scan_word(cursor, "restrict") ||
                   scan_word(cursor, "__restrict")) {
            parameter->noalias = true;
        } else if (scan_word(cursor, "align")) {
            uint64_t *bytes = &parameter->alignment;
            if (!scan_amount(cursor, bytes) || *bytes > MAX_ALIGNMENT || *bytes & (*bytes - 1))
                return expected(start, "an alignment that is a power of two up to 4096", error);
        } else if (scan_word(cursor, "dereferenceable")) {
            if (!scan_amount(cursor, &parameter->dereferenceable))
                return expected(start, "a number of bytes", error);
        } else if (scan_word(cursor, "zeroext")) {
            parameter->extension = EXTEND_ZERO;
        } else if (scan_word(cursor, "signext")) {
            parameter->extension = EXTEND_SIGN;
        } else if (!scan_word(cursor, "const") && !scan_word(cursor, "noundef")) {
            break;
        }
    }
    if (parameter->type.kind != VALUE_INTEGER)
        parameter->extension = EXTEND_NONE;
    scan_space(cursor);
    *cursor += **cursor == '%' || **cursor == '@';
    const char *name = *cursor;
    while (is_word_character(**cursor))
        ++*cursor;
    snprintf(declaration->name, NAME_SIZE, "%.*s", (int)(*cursor - name), name);
    return true;
}

static bool scan_parameters(const char **cursor, Spec *spec, Error *error) {
    if (!scan_text(cursor, "("))
        return expected(*cursor, "'('", error);
    if (scan_text(cursor, ")"))
        return true;
    do {
        Declaration declaration;
        const char *start = *cursor;
        if (!scan_declaration(cursor, &declaration, error))
            return false;
        if (declaration.is_void)
            return (spec->parameters.count == 0 && scan_text(cursor, ")")) ||
                   expected(start, "a parameter that is not void", error);
        declaration.parameter.name = declaration.name;
        spec_add_parameter(spec, &declaration.parameter);
    } while (scan_text(cursor, ","));
    return scan_text(cursor, ")") || expected(*cursor, "',' or ')'", error);
}

bool signature_parse(const char *text, Spec *spec, Error *error) {
    Declaration result;
    scan_word(&text, "define");
    scan_space(&text);
    bool result_first = *text != '(';
    if ((result_first && !scan_declaration(&text, &result, error)) ||
        !scan_parameters(&text, spec, error))
        return false;
    if (!result_first && !scan_text(&text, "->"))
        return expected(text, "'->' and the result's type", error);
    if (!result_first && !scan_declaration(&text, &result, error))
        return false;
    scan_text(&text, ";");
    if (!scan_end(&text))
        return expected(text, "nothing more", error);
    SpecByte zeros[MAX_VECTOR_BYTES];
    for (size_t i = 0; i < LENGTH(zeros); i++)
        zeros[i] = spec_byte(spec->terms, term_constant(spec->terms, 8, 0));
    if (!result.is_void)
        spec_add_result(spec, result.parameter.type, result.parameter.extension, zeros);
    return spec_complete(spec, error);
}
