// Reads a function's signature, in vshuf's, LLVM's or C's spelling of the types.
#include "formats/text/signature.h"

#include "formats/text/declaration.h"
#include "formats/text/scan.h"

static bool scan_parameters(const char **cursor, Spec *spec, Error *error) {
    if (!scan_text(cursor, "("))
        return signature_expected(*cursor, "'('", error);
    if (scan_text(cursor, ")"))
        return true;
    do {
        Declaration declaration;
        const char *start = *cursor;
        if (!scan_declaration(cursor, spec->target, true, &declaration, error))
            return false;
        if (declaration.is_void)
            return (spec->parameters.count == 0 && scan_text(cursor, ")")) ||
                   signature_expected(start, "a parameter that is not void", error);
        declaration.parameter.name = declaration.name;
        spec_add_parameter(spec, &declaration.parameter);
    } while (scan_text(cursor, ","));
    return scan_text(cursor, ")") || signature_expected(*cursor, "',' or ')'", error);
}

bool signature_parse(const char *text, Spec *spec, Error *error) {
    Declaration result;
    scan_word(&text, "define");
    scan_space(&text);
    bool result_first = *text != '(';
    if ((result_first && !scan_declaration(&text, spec->target, false, &result, error)) ||
        !scan_parameters(&text, spec, error))
        return false;
    if (!result_first && !scan_text(&text, "->"))
        return signature_expected(text, "'->' and the result's type", error);
    if (!result_first && !scan_declaration(&text, spec->target, false, &result, error))
        return false;
    scan_idle_words(&text);
    scan_text(&text, ";");
    scan_idle_words(&text);
    if (!scan_end(&text))
        return signature_expected(text, "nothing more", error);
    SpecByte zeros[DECLARATION_MAX_BYTES];
    for (size_t i = 0; i < LENGTH(zeros); i++)
        zeros[i] = spec_byte(spec->terms, term_constant(spec->terms, 8, 0));
    if (!result.is_void)
        spec_add_result(spec, result.parameter.type, result.parameter.extension, zeros);
    return spec_complete(spec, error);
}
