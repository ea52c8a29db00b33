// Writes a sweep's cases as source files, and in words.
#include "formats/text/mask/mask_text.h"
#include "jobs/sweep/case.h"
#include "jobs/sweep/expression/writer.h"

#include <inttypes.h>
#include <stdio.h>

static void write_functions(SourceWriter *writer, CaseStyle style, SweepLanguage language,
                            const SweepCase *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        CaseExpression expression;
        char name[CASE_NAME_SIZE];
        case_expression(&cases[i], &expression);
        case_name(&cases[i], name);
        if (style.language == LANGUAGE_C)
            expression_limit_registers(&expression, 16, style.register_bytes);
        else
            expression_limit_registers(&expression, 8, 64);
        (language == LANGUAGE_C ? c_write_function : ir_write_function)(writer, &expression, name);
    }
}

bool cases_print_ir(CaseStyle style, const SweepCase *cases, size_t count, Buffer *text) {
    SourceWriter writer = {.text = text};
    WRITE(&writer, "target triple = \"%s\"\n", style.triple ? style.triple : SWEEP_DEFAULT_TRIPLE);
    write_functions(&writer, style, LANGUAGE_IR, cases, count);
    ir_write_declarations(&writer);
    return !writer.out_of_memory;
}

bool cases_print(CaseStyle style, const SweepCase *cases, size_t count, Buffer *text) {
    if (style.language == LANGUAGE_IR)
        return cases_print_ir(style, cases, count, text);
    Buffer functions = {0};
    SourceWriter writer = {.text = &functions};
    write_functions(&writer, style, LANGUAGE_C, cases, count);
    writer.text = text;
    c_write_declarations(&writer);
    bool ok = !writer.out_of_memory && buffer_append(text, functions.data, functions.size);
    buffer_free(&functions);
    return ok;
}

void case_name(const SweepCase *sweep_case, char name[CASE_NAME_SIZE]) {
    snprintf(name, CASE_NAME_SIZE, "f%" PRIu64, sweep_case->number);
}

bool case_describe(const SweepCase *sweep_case, Buffer *text) {
    SourceWriter writer = {.text = text};
    if (sweep_case->expression)
        formula_write(&writer, sweep_case->expression);
    for (unsigned stage = 0; stage < sweep_case->stage_count; stage++) {
        char type[TYPE_TEXT_SIZE], mask[MASK_TEXT_SIZE];
        type_text(sweep_case->stage[stage].type, type);
        mask_text(&sweep_case->stage[stage], mask);
        if (stage == 0)
            WRITE(&writer, "%s", mask);
        else
            WRITE(&writer, "; then with %c as %s %s", 'a' + sweep_case->other[stage], type, mask);
    }
    for (unsigned i = 0; i < 2; i++)
        formula_write_place(&writer, (char)('a' + i), sweep_case->input[i]);
    if (sweep_case->write_mask != WRITE_ALL)
        WRITE(&writer, "; %s-masked", sweep_case->write_mask == WRITE_MERGING ? "merge" : "zero");
    formula_write_place(&writer, 0, sweep_case->result);
    return !writer.out_of_memory;
}
