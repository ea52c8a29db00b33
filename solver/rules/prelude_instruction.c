// Writes instructions as SMT-LIB functions, by running their meanings on variables.
#include "solver/rules/prelude_parts.h"

#include "semantics/x86/register_form.h"
#include "solver/smt/smtlib.h"
#include "support/array.h"

#include <string.h>

// Bits that the ISA leaves undefined come from one more parameter, in the order they were made.
typedef struct {
    const RegisterForm *form;
    const Terms *terms;
    unsigned junk_bits;
    bool has_floats;
} PreludeFunction;

static bool is_undefined(TermNode node) {
    return node.kind == TERM_VARIABLE && node.value >= TERM_FRESH_NAMES;
}

static void survey(PreludeFunction *function) {
    for (Term term = 1; term < terms_count(function->terms); term++) {
        TermNode node = term_node(function->terms, term);
        function->has_floats |= node.kind == TERM_APPLY;
        function->junk_bits += is_undefined(node) ? node.width : 0;
    }
}

static void write_variable(FILE *out, TermNode variable, const void *context) {
    const PreludeFunction *function = context;
    const char *name = "junk";
    unsigned low = 0;
    if (is_undefined(variable)) {
        for (Term term = 1; term < terms_count(function->terms); term++) {
            TermNode node = term_node(function->terms, term);
            low += is_undefined(node) && node.value < variable.value ? node.width : 0;
        }
    } else {
        name = function->form->parameter[variable.value / VECTOR_MAX_BYTES].name;
        low = 8 * (variable.value % VECTOR_MAX_BYTES);
    }
    fprintf(out, "((_ extract %u %u) %s)", low + variable.width - 1, low, name);
}

static void write_signature(FILE *out, const PreludeFunction *function) {
    const RegisterForm *form = function->form;
    fprintf(out, "%s (", form->name);
    for (unsigned i = 0; i < form->parameter_count; i++)
        fprintf(out, "%s(%s (_ BitVec %u))", i ? " " : "", form->parameter[i].name,
                form->parameter[i].bits);
    if (function->junk_bits)
        fprintf(out, " (junk (_ BitVec %u))", function->junk_bits);
    fprintf(out, ") (_ BitVec %u)", form->result_bits);
}

static bool write_body(FILE *out, Terms *terms, const PreludeFunction *function,
                       const Vector *result) {
    unsigned word_bits = MINIMUM(64, 8 * result->size), words = 8 * result->size / word_bits;
    bool ok = true;
    fputs(words > 1 ? " (concat" : "", out);
    for (unsigned i = words; ok && i-- > 0;) {
        fputc(' ', out);
        ok = smtlib_write_term(out, terms, vector_lane(terms, result, word_bits, i), write_variable,
                               function);
    }
    fputs(words > 1 ? ")" : "", out);
    return ok;
}

static bool visit_form(Terms *terms, const RegisterForm *form, const PreludeVisitor *visitor) {
    terms_clear(terms);
    Vector result = register_form_result(terms, form);
    PreludeFunction function = {.form = form, .terms = terms};
    survey(&function);
    if (function.has_floats) // no rule could say anything true of uninterpreted arithmetic
        return true;

    // The signature, a NUL, then the definition.
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return FAIL_OUT_OF_MEMORY(visitor->error);
    write_signature(out, &function);
    fputc('\0', out);
    fputs("(define-fun ", out);
    write_signature(out, &function);
    bool ok = visitor->signatures_only || write_body(out, terms, &function, &result);
    fputc(')', out);
    ok &= !ferror(out) && !terms_failed(terms);
    if (fclose(out) != 0 || !ok) {
        free(text);
        return FAIL_OUT_OF_MEMORY(visitor->error);
    }
    for (char *line_end = memchr(text, '\n', size); line_end; line_end = strchr(line_end, '\n'))
        *line_end = ' ';
    ok = visitor->visit(visitor->context, form->name, text, text + strlen(text) + 1);
    free(text);
    return ok;
}

static bool visit_mnemonic(ZydisMnemonic mnemonic, const PreludeVisitor *visitor) {
    RegisterForm *forms = malloc(MNEMONIC_MAX_FORMS * sizeof *forms);
    Terms *terms = terms_new();
    bool ok = (forms && terms) || FAIL_OUT_OF_MEMORY(visitor->error);
    unsigned count = ok ? register_forms(mnemonic, forms) : 0;
    for (unsigned i = 0; ok && i < count; i++)
        ok = !visitor->wants(visitor->context, forms[i].name) ||
             visit_form(terms, &forms[i], visitor);
    terms_free(terms);
    free(forms);
    return ok;
}

bool prelude_visit_instructions(const char *stem, const PreludeVisitor *visitor) {
    for (ZydisMnemonic mnemonic = 1; mnemonic <= ZYDIS_MNEMONIC_MAX_VALUE; mnemonic++)
        if (definition_find(mnemonic) &&
            (!stem || strcmp(stem, ZydisMnemonicGetString(mnemonic)) == 0) &&
            !visit_mnemonic(mnemonic, visitor))
            return false;
    return true;
}
